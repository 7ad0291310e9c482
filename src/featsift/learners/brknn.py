"""Binary relevance k nearest neighbours."""

from collections.abc import Iterator, Sequence
from typing import Literal

import numpy as np
from sklearn.utils import check_random_state

from featsift.core.encoding import Nominal
from featsift.core.errors import require_choice, require_count
from featsift.core.features import Matrix
from featsift.learners.base import PredictedRows
from featsift.learners.neighbours import NeighbourLearner
from featsift.numeric.kernel import kernel
from featsift.numeric.label_counts import count_labels
from featsift.numeric.neighbours.search import neighbour_votes, require_rows
from featsift.numeric.ranking import best_of

K_GRID = (*range(1, 29, 2), *range(29, 100, 10))
MOST_ROWS_TO_TUNE_ON = 20_000


class BRkNN(NeighbourLearner):
    """Let the nearest training rows vote on each label. All rows tied with the k-th vote too.

    Parameters
    ----------
    n_neighbors : int or "auto"
        "auto" takes the k of 1, 3, ..., 29, 39, ..., 99 with the best F by leave-one-out. If `fit`
        has groups, a row's whole group is left out; if it has times, only earlier rows vote.
    variant : {"plain", "a", "b"}
        "plain" predicts the labels with a confidence of at least 0.5; "a" adds the best label if
        there is none; "b" predicts as many labels as the neighbours have on average.
    label_ties : {"frequent", "random"}
        Of labels tied at the cut, prefer those more common in training, or follow one permutation
        drawn at `fit`.
    nominal : "auto" or array of bool of shape (n_features,)
    random_state : int, RandomState or None

    Attributes
    ----------
    n_neighbors_ : int
        The k in use.

    References
    ----------
    Spyromitros, Tsoumakas and Vlahavas (2008). An empirical study of lazy multilabel
    classification algorithms. The arithmetic is that of Mulan 1.5.

    Examples
    --------
    >>> X, Y = [[0], [1], [8], [9]], [[1, 0], [1, 0], [1, 1], [1, 1]]
    >>> BRkNN(n_neighbors=2).fit(X, Y).predict([[2], [7]]).tolist()
    [[1, 0], [1, 1]]
    """

    def __init__(
        self,
        n_neighbors: int | Literal["auto"] = 10,
        *,
        variant: Literal["plain", "a", "b"] = "b",
        label_ties: Literal["frequent", "random"] = "frequent",
        nominal: Nominal = "auto",
        random_state: int | np.random.RandomState | None = None,
    ) -> None:
        self.n_neighbors = n_neighbors
        self.variant = variant
        self.label_ties = label_ties
        self.nominal = nominal
        self.random_state = random_state

    def _prepare(self) -> None:
        require_choice("variant", self.variant, ("plain", "a", "b"))
        require_choice("label_ties", self.label_ties, ("frequent", "random"))
        n_rows, n_labels = self._labels.shape
        if self.label_ties == "random":
            self._priority = check_random_state(self.random_state).permutation(n_labels)
        else:
            self._priority = most_frequent_first(self._labels)
        self.n_neighbors_ = self._best_k() if self.n_neighbors == "auto" else self.n_neighbors
        require_count("n_neighbors", self.n_neighbors_, 1)
        require_rows(self.n_neighbors_, n_rows)

    def _best_k(self) -> int:
        n_rows, n_features = self._features.shape
        sample = np.linspace(0, n_rows - 1, min(n_rows, MOST_ROWS_TO_TUNE_ON)).round().astype(int)
        fewest_voters = self._fewest_voters()
        grid = [k for k in K_GRID if k <= fewest_voters] or [1]
        steps, summed_f = [(n_features, k) for k in grid], np.zeros(len(grid))
        for rows, by_k, n_voters in self._held_out_votes(sample, np.arange(n_features), steps):
            truth = self._labels[rows]
            for at, votes in enumerate(by_k):
                summed_f[at] += count_labels(truth, self._decide(votes, n_voters)).by_row.f.sum()
        return grid[best_of(summed_f / len(sample))]

    def _predict_blocks(
        self, queries: Matrix, order: np.ndarray, sizes: Sequence[int], confidences: bool
    ) -> Iterator[PredictedRows]:
        n_rows, steps = len(self._labels), [(size, self.n_neighbors_) for size in sizes]
        for rows, by_size in neighbour_votes(self._features, self._labels, queries, order, steps):
            votes, shape = by_size.reshape(len(sizes) * len(rows), -1), (len(sizes), len(rows), -1)
            predicted = self._decide(votes, n_rows).reshape(shape)
            for subset, of_size in enumerate(by_size):
                confidence = _confidence(of_size, n_rows) if confidences else None
                yield PredictedRows(subset, rows, predicted[subset], confidence)

    def _decide(self, votes: np.ndarray, n_rows: int) -> np.ndarray:
        if self._one_class:
            counts = np.ones(len(votes), np.int64)
        elif self.variant == "b":
            counts = _mean_label_count(votes, n_rows)
        else:
            counts = (_confidence(votes, n_rows) >= 0.5).sum(axis=1)
            if self.variant == "a":
                counts = counts.clip(min=1)
        predicted = np.empty((len(votes), len(self._priority)), np.uint8)
        _mark_most_voted(votes, counts, self._priority, predicted)
        return predicted


def most_frequent_first(Y: np.ndarray) -> np.ndarray:
    """Label indices by falling frequency; among equals the earlier comes first."""
    return np.argsort(-Y.sum(axis=0, dtype=np.int32), kind="stable")


def _confidence(votes: np.ndarray, n_rows: int) -> np.ndarray:
    """(1/n + votes) / (q/n + neighbours)."""
    counts = n_rows * votes.astype(np.int64)
    return (1 + counts[:, :-1]) / (votes.shape[1] - 1 + counts[:, -1:])


def _mean_label_count(votes: np.ndarray, n_rows: int) -> np.ndarray:
    """floor(all votes / (q/n + neighbours) + 1/2), in integers."""
    n_labels, n_neighbours = votes.shape[1] - 1, votes[:, -1].astype(np.int64)
    total = np.einsum("ij->i", votes) - n_neighbours  # several times as fast as `sum`
    divisor = n_labels + n_rows * n_neighbours
    return (2 * n_rows * total + divisor) // (2 * divisor)


@kernel
def _mark_most_voted(
    votes: np.ndarray, counts: np.ndarray, priority: np.ndarray, predicted: np.ndarray
) -> None:
    """Bisect for the fewest votes that still win: counting vectorises, and sorting does not."""
    n_labels = len(priority)
    for row in range(len(counts)):
        of_row, chosen, wanted = votes[row], predicted[row], counts[row]
        low, cut, n_above = np.int32(0), of_row[n_labels], np.int32(0)
        while low < cut and n_above < wanted:
            middle, above = np.int32((low + cut) >> 1), np.int32(0)
            for label in range(n_labels):
                above = np.int32(above + (of_row[label] > middle))
            if above > wanted:
                low = middle + 1
            else:
                cut, n_above = middle, above
        for label in range(n_labels):
            chosen[label] = of_row[label] > np.int32(cut)
        for label in priority:
            if n_above == wanted:
                break
            if of_row[label] == cut:
                chosen[label], n_above = 1, n_above + 1
