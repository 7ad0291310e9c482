"""ReliefF for several labels."""

import numpy as np

from featsift.core.encoding import Nominal
from featsift.core.errors import require_count
from featsift.core.features import Features
from featsift.core.progress import progress
from featsift.numeric.neighbours.search import require_rows
from featsift.selection.base import Ranking, Selector
from featsift.selection.relief.differences import Space, nearest_rows, summed_differences

QUERIES_AT_ONCE = 256


class ReliefF(Selector):
    """Multi-label ReliefF: good features differ between neighbours when their labels do.

    Parameters
    ----------
    n_features_to_select : int, float or None
        A count, a share, or None for half.
    n_neighbors : int or None
        Neighbours per row. None is 10, or all other rows if there are fewer.
    max_samples : int
        With more rows than this, a sample of this size seeks its neighbours among all rows.
    random_state : int, Generator or None
        Draws that sample.
    nominal : "auto" or array of bool of shape (n_features,)
        Which columns are nominal.

    Attributes
    ----------
    scores_ : ndarray of shape (n_features,)
        The weights, from -1 to 1. A constant column scores 0, and comes last in `order_`.

    References
    ----------
    Petković, Kocev and Džeroski (2018). Feature ranking with Relief for multi-label
    classification: does distance matter? Discovery Science.

    Examples
    --------
    >>> X = np.random.default_rng(0).random((200, 5))
    >>> Y = np.c_[(X[:, 1] > 0.5) ^ (X[:, 3] > 0.5), X[:, 3] > 0.8]
    >>> ReliefF(2).fit(X, Y).get_support(indices=True).tolist()
    [1, 3]
    """

    def __init__(
        self,
        n_features_to_select: float | None = None,
        *,
        n_neighbors: int | None = None,
        max_samples: int = 2500,
        random_state: int | np.random.Generator | None = None,
        nominal: Nominal = "auto",
    ) -> None:
        super().__init__(n_features_to_select, nominal=nominal)
        self.n_neighbors = n_neighbors
        self.max_samples = max_samples
        self.random_state = random_state

    def _rank(self, features: Features, Y: np.ndarray) -> Ranking:
        n_rows, n_features = features.shape
        k, queries = self._n_neighbors(n_rows), self._queries(n_rows)
        space = Space.of(features)
        blocks = np.array_split(queries, 1 + len(queries) // QUERIES_AT_ONCE)
        nearest = [nearest_rows(space, block, k) for block in progress(blocks, "ReliefF")]
        firsts, seconds = np.repeat(queries, k), np.concatenate(nearest).ravel()
        weights = pair_weights(hamming_distances(Y, firsts, seconds))
        scores = np.zeros(n_features)
        scores[~features.constant] = summed_differences(space, firsts, seconds, weights)
        return Ranking.constant_last(scores, features.constant)

    def _n_neighbors(self, n_rows: int) -> int:
        if self.n_neighbors is None:
            return min(10, n_rows - 1)
        require_count("n_neighbors", self.n_neighbors, 1)
        require_rows(self.n_neighbors, n_rows, n_left_out=1)
        return self.n_neighbors

    def _queries(self, n_rows: int) -> np.ndarray:
        require_count("max_samples", self.max_samples, 1)
        if n_rows <= self.max_samples:
            return np.arange(n_rows)
        random = np.random.default_rng(self.random_state)
        return random.choice(n_rows, self.max_samples, replace=False)


def hamming_distances(Y: np.ndarray, firsts: np.ndarray, seconds: np.ndarray) -> np.ndarray:
    """Return the share of labels in which each pair of rows differs."""
    packed = np.packbits(Y, axis=1)
    return np.bitwise_count(packed[firsts] ^ packed[seconds]).sum(axis=1) / Y.shape[1]


def pair_weights(d: np.ndarray) -> np.ndarray:
    """Return the w for which Σ w·diff is RReliefF's Σ d·diff / Σ d - Σ (1 - d)·diff / Σ (1 - d).

    d holds the label distances of the pairs. A mean over no weight counts as 0.
    """
    return d / (d.sum() or 1) - (1 - d) / ((1 - d).sum() or 1)
