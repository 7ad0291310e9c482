"""From encoded features to the plain numbers that a linear model needs."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from scipy import sparse

from featsift.core.features import SPARSE_UP_TO, Features, Matrix, compact, dense

MOST_INDICATORS = 64  # for one feature
LEAST_ROWS = 5  # that an indicator needs, in a feature with more values than that


class KnownValues(NamedTuple):
    """The values that a nominal feature has in training."""

    values: np.ndarray  # rising
    indicated: np.ndarray  # the positions of those that get an indicator
    shares: np.ndarray  # of the known rows, for each indicator

    @classmethod
    def of(cls, column: np.ndarray) -> Self:
        values, counts = np.unique(column[~np.isnan(column)], return_counts=True)
        if len(values) == 2:
            indicated = np.array([1])
        elif len(values) <= MOST_INDICATORS:
            indicated = np.arange(len(values))
        else:
            n_common = np.clip(np.count_nonzero(counts >= LEAST_ROWS), 1, MOST_INDICATORS)
            indicated = np.sort(np.argsort(-counts, kind="stable")[:n_common])
        return cls(values, indicated, counts[indicated] / counts.sum())

    def indicators(self, column: np.ndarray) -> sparse.csr_array:
        """Return the 0/1 columns, with NaN in all of them where the value is unknown."""
        codes = np.searchsorted(self.values, column).clip(max=len(self.values) - 1)
        codes[self.values[codes] != column] = len(self.values)
        of_each_value = sparse.eye_array(len(self.values), format="csc")[:, self.indicated]
        of_unknown = sparse.csr_array(np.full((1, len(self.indicated)), np.nan))
        return sparse.vstack([of_each_value, of_unknown], format="csr")[codes]


@dataclass(frozen=True, eq=False)
class Design:
    """Fills missing values with training means, and turns nominal features into indicators.

    The columns keep the order of their features. A nominal feature of two values needs only one
    column. One of over 64 values gets indicators for its commonest only, since those of rare values
    would learn single rows by heart. A value that training did not have counts as missing.

    Examples
    --------
    >>> values = np.array([[1.0, 5], [np.nan, 6], [4, 7], [7, 5]])
    >>> design = Design.of(Features.of(values, nominal=np.array([False, True])))
    >>> design.matrix(values)[1].tolist(), design.feature_of.tolist()
    ([4.0, 0.0, 1.0, 0.0], [0, 1, 1, 1])
    """

    feature_of: np.ndarray  # for each column, the feature that it comes from
    means: np.ndarray  # of each column; exactly the value of a constant one, and 0 for an empty one
    levels: dict[int, KnownValues]  # of the features that become indicators

    @classmethod
    def of(cls, features: Features, coded: np.ndarray | None = None) -> Self:
        """Learn from the training rows.

        A two-valued feature stays the number that it is, unless the mask `coded` says that its
        values are category codes. That matters only if later rows bring a third value.
        """
        needs_indicators = ~features.two_valued if coded is None else coded | ~features.two_valued
        expanded = np.flatnonzero(features.nominal & ~features.constant & needs_indicators)
        columns = _columns(features.values, expanded)
        levels = dict(zip(expanded.tolist(), map(KnownValues.of, columns), strict=True))
        shares = [of_feature.shares for of_feature in levels.values()]
        widths = np.ones(features.shape[1], np.intp)
        widths[expanded] = [len(share) for share in shares]
        feature_of = np.repeat(np.arange(len(widths)), widths)
        means = _known_means(features)[feature_of]
        means[np.isin(feature_of, expanded)] = np.concatenate([[], *shares])
        return cls(feature_of, means, levels)

    @property
    def is_indicator(self) -> np.ndarray:
        """A mask of the columns."""
        return np.isin(self.feature_of, list(self.levels))

    def matrix(self, values: Matrix) -> Matrix:
        """Return the columns for encoded rows. This is `values` itself if nothing has to change."""
        return _fill_missing(self._expand(values) if self.levels else values, self.means)

    def feature_order(self, columns: np.ndarray, n_kept: int) -> tuple[np.ndarray, int]:
        """Turn a ranking of columns into one of all features; those not named come last.

        A feature stands where its best column does, and is kept if any of its columns is.
        """
        named = self.feature_of[columns]
        everything = np.concatenate([named, self.feature_of])
        first_places = np.sort(np.unique(everything, return_index=True)[1])
        return everything[first_places], len(np.unique(named[:n_kept]))

    def feature_scores(self, scores: np.ndarray) -> np.ndarray:
        """Give each feature the highest score among its columns."""
        return np.maximum.reduceat(scores, np.flatnonzero(np.diff(self.feature_of, prepend=-1)))

    def _expand(self, values: Matrix) -> Matrix:
        expanded = np.array(list(self.levels))
        columns = zip(_columns(values, expanded), self.levels.values(), strict=True)
        indicators = [levels.indicators(column) for column, levels in columns]
        is_indicator = self.is_indicator
        if isinstance(values, np.ndarray) and values.shape[1] > SPARSE_UP_TO * len(is_indicator):
            matrix = values[:, self.feature_of]
            matrix[:, is_indicator] = sparse.hstack(indicators).toarray()
            return matrix
        plain = sparse.csr_array(values[:, self.feature_of[~is_indicator]])
        places = np.argsort(np.argsort(is_indicator, kind="stable"))
        return compact(sparse.hstack([plain, *indicators], format="csr")[:, places])


def _columns(values: Matrix, features: np.ndarray) -> Iterator[np.ndarray]:
    """Yield the features' columns, dense, one at a time."""
    transposed = values[:, features].T
    if not isinstance(transposed, np.ndarray):
        transposed = transposed.tocsr()
    for place in range(len(features)):
        yield dense(transposed[place : place + 1])[0]


def _known_means(features: Features) -> np.ndarray:
    values, (n_rows, n_features) = features.values, features.shape
    if not features.incomplete.any():
        totals, n_missing = np.ones(n_rows) @ values, np.zeros(n_features, np.intp)
    elif isinstance(values, np.ndarray):
        missing = np.isnan(values)
        totals, n_missing = values.sum(axis=0, where=~missing), missing.sum(axis=0)
    else:
        missing = np.isnan(values.data)
        totals = np.bincount(values.indices[~missing], values.data[~missing], n_features)
        n_missing = np.bincount(values.indices[missing], minlength=n_features)
    means = np.clip(totals / np.maximum(n_rows - n_missing, 1), features.low, features.high)
    return np.where(np.isnan(means), 0.0, means)


def _fill_missing(matrix: Matrix, means: np.ndarray) -> Matrix:
    missing = np.isnan(matrix if isinstance(matrix, np.ndarray) else matrix.data)
    if not missing.any():
        return matrix
    if isinstance(matrix, np.ndarray):
        return np.where(missing, means, matrix)
    filled = matrix.copy()
    filled.data[missing] = means[filled.indices[missing]]
    return filled
