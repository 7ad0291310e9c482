"""Multi-label k nearest neighbours."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from featsift.core.encoding import Nominal
from featsift.core.errors import InputError, require_choice, require_count
from featsift.core.features import Matrix
from featsift.learners.base import PredictedRows
from featsift.learners.neighbours import NeighbourLearner
from featsift.numeric.kernel import kernel
from featsift.numeric.neighbours.search import neighbour_votes, require_rows


class MLkNN(NeighbourLearner):
    """Apply Bayes' rule to the number of a row's k neighbours that have each label.

    Exactly k rows are neighbours; among tied rows the earlier wins. The likelihoods are counted on
    the first prediction, by a search for every training row. That leaves out the row itself or, if
    `fit` has groups, its whole group. If it has times, only earlier rows vote.

    Parameters
    ----------
    n_neighbors : int
    smoothing : float
        What is added to each count.
    scale : bool
        Whether columns are scaled to a range of 1, as in Mulan. False is the plain Euclidean
        distance of the authors' MATLAB code.
    nominal : "auto" or array of bool of shape (n_features,)

    References
    ----------
    Zhang and Zhou (2007). ML-KNN: a lazy learning approach to multi-label learning.

    Examples
    --------
    >>> X, Y = [[0], [1], [2], [7], [8], [9]], [[1, 0]] * 3 + [[0, 1]] * 3
    >>> MLkNN(n_neighbors=2).fit(X, Y).predict([[3], [6]]).tolist()
    [[1, 0], [0, 1]]
    """

    def __init__(
        self,
        n_neighbors: int = 10,
        *,
        smoothing: float = 1.0,
        scale: bool = True,
        nominal: Nominal = "auto",
    ) -> None:
        self.n_neighbors = n_neighbors
        self.smoothing = smoothing
        self.scale = scale
        self.nominal = nominal

    def _prepare(self) -> None:
        if not self.smoothing > 0:
            raise InputError(f"smoothing must be above 0; got {self.smoothing!r}.")
        require_count("n_neighbors", self.n_neighbors, 1)
        require_rows(self.n_neighbors, len(self._labels), self._most_left_out())
        require_choice("scale", self.scale, (True, False))
        if not self.scale:  # a number with just two values then counts in its own units too
            numbers = self._features.two_valued & ~self._encoding.declared
            self._features = replace(self._features, nominal=self._features.nominal & ~numbers)
        # Kept by subset, so that scoring subsets does not pay for a search on all features.
        self._posteriors: dict[tuple[bytes, tuple[int, ...]], np.ndarray] = {}

    def _predict_blocks(
        self, queries: Matrix, order: np.ndarray, sizes: Sequence[int], confidences: bool
    ) -> Iterator[PredictedRows]:
        key, steps = (order.tobytes(), tuple(sizes)), [(size, self.n_neighbors) for size in sizes]
        if key not in self._posteriors:
            self._posteriors[key] = self._learn_posteriors(order, steps)
        labels = np.arange(self._labels.shape[1])
        first_of_label = labels * (self.n_neighbors + 1)
        blocks = neighbour_votes(
            self._features, self._labels, queries, order, steps, exactly_k=True, scale=self.scale
        )
        for rows, by_size in blocks:
            for subset, votes in enumerate(by_size):
                posterior = self._posteriors[key][subset].take(first_of_label + votes[:, :-1])
                if self._one_class:
                    predicted = labels == posterior.argmax(axis=1, keepdims=True)
                else:
                    predicted = posterior > 0.5
                confidence = posterior if confidences else None
                yield PredictedRows(subset, rows, predicted.view(np.uint8), confidence)

    def _learn_posteriors(self, order: np.ndarray, steps: Sequence[tuple[int, int]]) -> np.ndarray:
        """P(label | votes), of shape (subsets, labels, k + 1)."""
        n_rows, n_labels = self._labels.shape
        k, extra = self.n_neighbors, self.smoothing
        counts = np.zeros((2, len(steps), n_labels, k + 1), np.int32)
        blocks = self._held_out_votes(
            np.arange(n_rows), order, steps, exactly_k=True, scale=self.scale
        )
        for rows, votes, _ in blocks:
            _count_votes(votes, self._labels[rows], counts)
        totals = counts.sum(axis=-1, keepdims=True)
        n_with_label = self._labels.sum(axis=0, dtype=np.int64)
        n_absent_or_present = np.array([n_rows - n_with_label, n_with_label])[:, None, :, None]
        prior = (extra + n_absent_or_present) / (2 * extra + n_rows)
        likelihood = (extra + counts) / (extra * (k + 1) + totals)
        absent, present = prior * likelihood
        return present / (present + absent)


@kernel
def _count_votes(votes: np.ndarray, truth: np.ndarray, counts: np.ndarray) -> None:
    for subset in range(len(votes)):
        for row in range(len(truth)):
            for label in range(truth.shape[1]):
                counts[truth[row, label], subset, label, np.uint32(votes[subset, row, label])] += 1
