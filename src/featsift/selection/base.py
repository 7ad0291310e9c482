"""What all selectors share: an order of the features, and a place to stop."""

from abc import abstractmethod
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.feature_selection import SelectorMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from featsift.core.encoding import Nominal
from featsift.core.errors import InputError
from featsift.core.estimator import (
    TableEstimator,
    as_labels,
    as_numbers,
    as_table,
    is_foreign_frame,
    refuse_quantities,
)
from featsift.core.features import Features
from featsift.numeric.ranking import best_first, count_of


class Ranking(NamedTuple):
    """A selector's answer."""

    order: np.ndarray  # all column indices, best first
    n_kept: int | None = None  # its own stopping point; one without a rule keeps half
    scores: np.ndarray | None = None

    @classmethod
    def by(cls, scores: np.ndarray, n_kept: int | None = None) -> Self:
        """Rank by falling score."""
        return cls(best_first(scores), n_kept, scores)

    @classmethod
    def constant_last(
        cls, scores: np.ndarray, constant: np.ndarray, n_kept: int | None = None
    ) -> Self:
        """Rank by falling score, but put the columns of the mask `constant` last."""
        return cls(best_first(np.where(constant, np.nan, scores)), n_kept, scores)


class Selector(SelectorMixin, TableEstimator):
    """A selector for labels or classes. A subclass writes `_rank`.

    Parameters
    ----------
    n_features_to_select : int, float or None
        A count, a share, or None for the selector's own stopping point.
    nominal : "auto" or array of bool of shape (n_features,)
        Which columns are nominal. "auto": categorical, text, boolean and two-valued ones.

    Attributes
    ----------
    order_ : ndarray of shape (n_features,)
        All column indices, best first.
    n_features_ : int
        How many of them are selected.
    scores_ : ndarray of shape (n_features,)
        Each feature's score, if the selector has scores.
    """

    def __init__(
        self, n_features_to_select: float | None = None, *, nominal: Nominal = "auto"
    ) -> None:
        self.n_features_to_select = n_features_to_select
        self.nominal = nominal

    @abstractmethod
    def _rank(self, features: Features, Y: np.ndarray) -> Ranking:
        """Rank the features for targets of shape (n_rows, n_targets)."""

    def _targets(self, y: Any, n_rows: int) -> np.ndarray:
        refuse_quantities(y, n_rows)
        labels, classes = as_labels(y, n_rows)
        if classes is not None and len(classes) == 2:  # the first only repeats the second
            return labels[:, 1:].copy()
        return labels

    def fit(
        self, X: Any, y: Any, groups: ArrayLike | None = None, times: ArrayLike | None = None
    ) -> Self:
        """Rank the columns of X, of shape (n_rows, n_features), for the targets y.

        A selector with inner folds keeps each of the rows' `groups` together, and never validates
        on `times` before those that it trained on.
        """
        features = self._learn_features(X, groups, times)
        return self.resume(features, self._targets(y, features.shape[0]))

    def resume(self, features: Features, Y: np.ndarray, **known: Any) -> Self:
        """Rank encoded features. `known` is what a workflow has cached, for `_rank` to reuse."""
        n_features, size = features.shape[1], self.n_features_to_select
        asked = None if size is None else count_of(size, n_features)
        order, n_kept, scores = self._rank(features, Y, **known)
        if scores is not None and np.isnan(scores).all():
            raise InputError(f"All scores of {type(self).__name__} are NaN.")
        own = count_of(0.5, n_features) if n_kept is None else max(1, int(n_kept))
        self.order_, self.n_features_ = order, asked or own
        if scores is not None:
            self.scores_ = scores
        return self

    def records(self) -> dict[str, dict[str, list[Any]]]:
        """Small tables about the fit that a report can show, by kind, as a list per column."""
        return {}

    def transform(self, X: Any) -> Any:
        """Keep the selected columns. A DataFrame keeps its names, index and categories."""
        if not isinstance(X, pd.DataFrame) and not is_foreign_frame(X):
            return super().transform(X)
        support = self.get_support()
        validate_data(self, as_table(X), skip_check_array=True, reset=False)
        if is_foreign_frame(X):
            return X.select(self.get_feature_names_out().tolist())
        return X.iloc[:, support]

    def _get_support_mask(self) -> np.ndarray:
        check_is_fitted(self, "order_")
        mask = np.zeros(len(self.order_), bool)
        mask[self.order_[: self.n_features_]] = True
        return mask


class RegressionSelector(Selector):
    """A selector for one or several numeric targets."""

    def _targets(self, y: Any, n_rows: int) -> np.ndarray:
        return as_numbers(y, n_rows)
