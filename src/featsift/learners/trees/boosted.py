"""Gradient-boosted trees for classes, labels and numbers."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit
from sklearn.base import ClassifierMixin, RegressorMixin
from sklearn.utils import Tags

from featsift.core.encoding import Nominal
from featsift.core.errors import require_count, require_positive
from featsift.core.estimator import TableEstimator, as_labels, as_numbers, refuse_quantities
from featsift.core.features import Features, dense
from featsift.learners.trees.engines import LibraryEngine, QuickEngine
from featsift.numeric.trees.boosting import Settings, prior_score, spreads, standardised
from featsift.numeric.trees.categories import Categories
from featsift.numeric.trees.sample import promising_columns, sample_rows

N_FOLDS = 5  # for the mean targets of a category with many levels
QUICK_ROWS = 30_000
QUICK_COLUMNS = 300


class _Boosted(TableEstimator):
    def __init__(
        self,
        n_trees: int = 80,
        *,
        n_leaves: int = 32,
        learning_rate: float = 0.12,
        quick: bool = False,
        nominal: Nominal = "auto",
    ) -> None:
        self.n_trees = n_trees
        self.n_leaves = n_leaves
        self.learning_rate = learning_rate
        self.quick = quick
        self.nominal = nominal

    def _fit(self, features: Features, Y: np.ndarray) -> None:
        rows, self._columns = np.arange(len(Y)), np.arange(features.shape[1])
        if self.quick:
            rows = sample_rows(Y, QUICK_ROWS)
            self._columns = promising_columns(features, Y, QUICK_COLUMNS)
        sample, nominal = Y[rows], features.nominal[self._columns]
        # A sample favours rare classes, which must not raise their predicted chances.
        self._offsets = [prior_score(y) - prior_score(y[rows]) for y in Y.T]
        values = dense(features.values[np.ix_(rows, self._columns)])
        folds = self._folds_of(rows, N_FOLDS) if nominal.any() else []
        self._categories = Categories.of(values, nominal, sample, folds)
        self._engine: QuickEngine | LibraryEngine
        if self.quick:
            groups = None if self._groups is None else self._groups[rows]
            self._engine = QuickEngine(self._categories, sample, self._settings(), groups)
        else:
            self._engine = LibraryEngine(self._categories, sample, self._settings())

    def _settings(self) -> Settings:
        require_count("n_trees", self.n_trees, 1)
        require_count("n_leaves", self.n_leaves, 2)
        require_positive("learning_rate", self.learning_rate)
        rate = float(self.learning_rate)
        return Settings(self.n_trees, self.n_leaves, rate, free_leaves=4, leaf_share=0.02)

    def _scores(self, X: Any) -> np.ndarray:
        values = dense(self._encode(X)[:, self._columns])
        return self._engine.scores(self._categories.numbers(values)) + self._offsets


class BoostedClassifier(ClassifierMixin, _Boosted):
    """Gradient-boosted trees for classes or labels, with a model for each.

    Missing values go down whichever branch suits them. A category of up to 32 levels is divided
    freely; one of any more levels enters as each level's mean target, from other folds.

    Parameters
    ----------
    n_trees : int
    n_leaves : int
        The most in a tree. Beyond four, a leaf takes 50 rows or, if `quick`, a significant gain.
    learning_rate : float
    quick : bool
        False fits scikit-learn's histogram gradient boosting. True fits the same kind of model
        with far less overhead, on at most 30,000 rows and the 300 most promising columns.
    nominal : "auto" or array of bool of shape (n_features,)
        Which columns are nominal.

    Examples
    --------
    >>> X, y = [[x] for x in range(30)], ["low"] * 10 + ["middle"] * 10 + ["low"] * 10
    >>> BoostedClassifier(quick=True).fit(X, y).predict([[3], [15]]).tolist()
    ['low', 'middle']
    """

    def fit(
        self, X: Any, y: Any, groups: ArrayLike | None = None, times: ArrayLike | None = None
    ) -> Self:
        """Learn from X (n_rows, n_features) and labels (n_rows, n_labels) or classes (n_rows,)."""
        features = self._learn_features(X, groups, times)
        refuse_quantities(y, features.shape[0])
        labels, classes = as_labels(y, features.shape[0])
        self._one_class = classes is not None
        self.classes_ = np.arange(labels.shape[1]) if classes is None else classes
        self._two_classes = self._one_class and len(self.classes_) == 2
        self._fit(features, labels[:, 1:] if self._two_classes else labels)
        return self

    def predict_proba(self, X: Any) -> np.ndarray:
        """Return each label's probability, of shape (n_rows, n_labels). Classes sum to 1."""
        chances = expit(self._scores(X))
        if self._two_classes:
            return np.hstack([1 - chances, chances])
        return chances / chances.sum(axis=1, keepdims=True) if self._one_class else chances

    def predict(self, X: Any) -> np.ndarray:
        """Return 0/1 labels of shape (n_rows, n_labels), or one class for each row."""
        chances = self.predict_proba(X)
        if self._one_class:
            return self.classes_[chances.argmax(axis=1)]
        return (chances > 0.5).astype(int)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_label = True
        return tags


class BoostedRegressor(RegressorMixin, _Boosted):
    """Gradient-boosted trees with a model for each numeric target.

    The parameters are those of `BoostedClassifier`.
    """

    def fit(
        self, X: Any, y: Any, groups: ArrayLike | None = None, times: ArrayLike | None = None
    ) -> Self:
        """Learn from X of shape (n_rows, n_features) and y of shape (n_rows[, n_targets])."""
        features = self._learn_features(X, groups, times)
        Y = as_numbers(y, features.shape[0])
        self._flat = np.asarray(y).ndim == 1
        self._means, self._spreads = Y.mean(axis=0), spreads(Y)
        self._fit(features, standardised(Y))
        return self

    def predict(self, X: Any) -> np.ndarray:
        """Return (n_rows,) or (n_rows, n_targets), as y was in `fit`."""
        predicted = self._scores(X) * self._spreads + self._means
        return predicted[:, 0] if self._flat else predicted
