"""The columns of a search, best first, in the forms that its distances need."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import DTypeLike
from scipy import sparse

from featsift.core.features import Features, Matrix, dense
from featsift.numeric.compressed import Compressed
from featsift.numeric.neighbours.distances import Scales, dense_distances, sparse_distances
from featsift.numeric.neighbours.lanes import padded

COLUMNS_AT_ONCE = 256  # a sum of short sums rounds less than one long sum
HUGE = 1e15  # scaled values are clipped here; the error bound then sends all rows to the exact sum


@dataclass(frozen=True)
class RankedColumns:
    """The columns as they are, and on a scale of 1 as a pair: the training rows and the queries."""

    rows: Matrix
    queries: Matrix  # dense if the training rows are, else sparse
    stored_rows: Compressed  # the same two, for kernels
    stored_queries: Compressed
    scales: Scales
    high: np.ndarray

    @classmethod
    def of(cls, train: Features, queries: Matrix, columns: np.ndarray, weights: np.ndarray) -> Self:
        rows = _gathered(train.values, columns)
        asked = rows if queries is train.values else _gathered(queries, columns)
        if isinstance(rows, np.ndarray):
            asked = dense(asked)
        elif isinstance(asked, np.ndarray):
            asked = sparse.csr_array(asked)
        low, high = train.low[columns], train.high[columns]
        span = np.where(low < high, high - low, np.inf)
        scales = Scales(low, span, weights, train.nominal[columns])
        return cls(rows, asked, _stored(rows), _stored(asked), scales, high)

    def distances(self, pairs: np.ndarray, n_columns: int) -> np.ndarray:
        """Exact squared distances over the first columns, for rows that start (query, row)."""
        found = np.empty(len(pairs))
        if isinstance(self.rows, np.ndarray):
            dense_distances(self.queries, self.rows, pairs, self.scales, n_columns, found)
        else:
            sparse_distances(
                self.stored_queries, self.stored_rows, pairs, self.scales, n_columns, found
            )
        return found

    def centred(self, columns: np.ndarray, dtype: DTypeLike) -> list[np.ndarray]:
        """Arrays of shape (columns, rows), padded. Centring keeps norms, and so errors, small."""
        (n_rows, _), (n_queries, _) = self.rows.shape, self.queries.shape
        rows = queries = np.zeros((len(columns), padded(n_rows)), dtype)
        if self.queries is not self.rows:
            queries = np.empty((len(columns), n_queries), dtype)
        all_factors = self.scales.weights / self.scales.span
        for part in short_runs(slice(0, len(columns))):  # a block stays in the processor's cache
            some = columns[part]
            values, factors = _dense_copy(self.rows, some), all_factors[some]
            centre = values.mean(axis=0)
            values -= centre
            values *= factors
            rows[part, :n_rows] = values.T
            if queries is not rows:
                values, two = _dense_copy(self.queries, some), self.scales.nominal[some]
                values[:, two] = self._known(values[:, two], some[two])
                queries[part] = ((values - centre) * factors).clip(-HUGE, HUGE).T
        return [rows, queries]

    def sparse(self, columns: np.ndarray) -> list[sparse.csc_array]:
        parts = [sparse.csc_array(values[:, columns]) for values in (self.rows, self.queries)]
        factors = self.scales.weights / self.scales.span
        for part in parts:
            of_cell = np.repeat(columns, np.diff(part.indptr))
            part.data = _clipped(self._known(part.data, of_cell) * factors[of_cell])
        return parts

    def direct(self, columns: np.ndarray) -> list[np.ndarray]:
        """Arrays of shape (columns, rows): scaled numbers, and small codes for categories."""
        low, span, weights, nominal = self.scales
        both = np.hstack([_dense_copy(values, columns).T for values in (self.rows, self.queries)])
        for values, column in zip(both, columns, strict=True):
            if nominal[column]:
                codes = np.searchsorted(np.unique(values), values)
                values[:] = np.where(np.isnan(values), np.nan, codes)
            else:
                values[:] = (values - low[column]) / span[column] * weights[column]
        return [_clipped(part) for part in np.hsplit(both, [self.rows.shape[0]])]

    def _known(self, values: np.ndarray, columns: np.ndarray) -> np.ndarray:
        """In a column of two categories, anything else lies halfway: equally far from both."""
        low, high = self.scales.low[columns], self.high[columns]
        other = self.scales.nominal[columns] & (values != low) & (values != high)
        return np.where(other, (low + high) / 2, values)


def short_runs(columns: slice) -> list[slice]:
    firsts = range(columns.start, columns.stop, COLUMNS_AT_ONCE)
    return [slice(first, min(first + COLUMNS_AT_ONCE, columns.stop)) for first in firsts]


def _gathered(values: Matrix, columns: np.ndarray) -> Matrix:
    """A copy of some columns, stored row by row with rising indices."""
    if isinstance(values, np.ndarray):
        return values.take(columns, axis=1)
    return values[:, columns].tocsc().tocsr()  # faster than sorting each row


def _dense_copy(values: Matrix, columns: np.ndarray) -> np.ndarray:
    if isinstance(values, np.ndarray):
        return values.take(columns, axis=1)
    return values[:, columns].toarray()


def _clipped(values: np.ndarray) -> np.ndarray:
    return np.ascontiguousarray(values.clip(-HUGE, HUGE), np.float32)


def _stored(values: Matrix) -> Compressed:
    if not isinstance(values, np.ndarray):
        return Compressed.of(values)
    n_rows, n_columns = values.shape
    starts = np.arange(n_rows + 1) * n_columns
    return Compressed.pattern(starts, np.empty(0))._replace(values=values.ravel())
