"""What the learners of labels share."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import ClassifierMixin
from sklearn.utils import Tags

from featsift.core.estimator import TableEstimator, as_labels, refuse_quantities
from featsift.core.features import Matrix


class PredictedRows(NamedTuple):
    """A block of rows, predicted from one subset of the features."""

    subset: int
    rows: np.ndarray
    predicted: np.ndarray  # uint8 (rows, labels)
    confidence: np.ndarray | None


class LabelLearner(ClassifierMixin, TableEstimator):
    """A classifier that predicts for nested subsets of the features at once.

    Fitted on a 0/1 matrix it predicts such a matrix. Fitted on one column of classes it predicts
    exactly one class for each row.
    """

    @abstractmethod
    def _prepare(self) -> None:
        """Check the parameters, and learn what does not depend on the subset."""

    @abstractmethod
    def _predict_blocks(
        self, queries: Matrix, order: np.ndarray, sizes: Sequence[int], confidences: bool
    ) -> Iterator[PredictedRows]:
        """Predict from the best columns of `order`, for each of the rising `sizes`."""

    def fit(
        self, X: Any, y: Any, groups: ArrayLike | None = None, times: ArrayLike | None = None
    ) -> Self:
        """Learn from X (n_rows, n_features) and labels (n_rows, n_labels) or classes (n_rows,).

        A learner that validates on its training rows respects their `groups` and `times`.
        """
        features = self._learn_features(X, groups, times)
        # The rows are used later, by when the caller may have changed its own array.
        self._features = replace(features, values=features.values.copy())
        refuse_quantities(y, features.shape[0])
        self._labels, classes = as_labels(y, features.shape[0])
        self._one_class = classes is not None
        self.classes_ = np.arange(self._labels.shape[1]) if classes is None else classes
        self._prepare()
        return self

    def predict_subsets(
        self, X: Any, order: np.ndarray, sizes: Sequence[int], *, confidences: bool = False
    ) -> list[PredictedRows]:
        """Predict all rows as if fitted on the best columns of `order`, for each rising size."""
        return self._whole(self._encode(X), order, sizes, confidences)

    def predict(self, X: Any) -> np.ndarray:
        """Return 0/1 labels of shape (n_rows, n_labels), or one class for each row."""
        predicted = self._on_all_features(X, False).predicted
        return self.classes_[predicted.argmax(axis=1)] if self._one_class else predicted.astype(int)

    def predict_proba(self, X: Any) -> np.ndarray:
        """Return each label's confidence, of shape (n_rows, n_labels). Classes sum to 1."""
        return np.asarray(self._on_all_features(X, True).confidence)

    def _on_all_features(self, X: Any, confidences: bool) -> PredictedRows:
        queries = self._encode(X)
        n_features = queries.shape[1]
        return self._whole(queries, np.arange(n_features), [n_features], confidences)[0]

    def _whole(
        self, queries: Matrix, order: np.ndarray, sizes: Sequence[int], confidences: bool
    ) -> list[PredictedRows]:
        """Put the blocks of each size together."""
        shape = len(sizes), queries.shape[0], len(self.classes_)
        predicted, confidence = np.empty(shape, np.uint8), np.empty(shape) if confidences else None
        for block in self._predict_blocks(queries, order, sizes, confidences):
            predicted[block.subset, block.rows] = block.predicted
            if confidence is not None:
                confidence[block.subset, block.rows] = block.confidence
        if confidence is not None and self._one_class:
            confidence /= confidence.sum(axis=2, keepdims=True)
        rows = np.arange(queries.shape[0])
        return [
            PredictedRows(at, rows, predicted[at], None if confidence is None else confidence[at])
            for at in range(len(sizes))
        ]

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_label = True
        return tags
