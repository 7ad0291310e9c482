"""Neighbour search on any columns: rough distances in float32, exact ones where it matters.

Most columns add a² + b² - 2ab. Dense ones get their products from BLAS, and sparse ones from an
inverted index. Columns with missing values or several categories are compared directly. The sums
are carried from one step to the next.
"""

from dataclasses import dataclass
from itertools import pairwise
from typing import Self

import numpy as np
from scipy import sparse

from featsift.core.features import Features, Matrix, dense
from featsift.numeric.compressed import Compressed
from featsift.numeric.neighbours.distances import Exact, add_differences, add_sparse_products
from featsift.numeric.neighbours.filtering import Rough, Scratch, vote_filtered
from featsift.numeric.neighbours.lanes import padded
from featsift.numeric.neighbours.voting import Answers, Copies, Sets, Steps, Voting

DENSE_FROM = 0.1  # the share of non-zero rows from which BLAS beats the inverted index
FEW_COLUMNS = 3  # up to which a plain loop beats BLAS
QUERIES_AT_ONCE = 128
COLUMNS_AT_ONCE = 256  # a sum of short sums rounds less than one long sum
ROUNDING = float(np.finfo(np.float32).eps)
HUGE = 1e15  # scaled values are clipped here; the error bound then sends all rows to the exact sum


class MixedSearch:
    """The columns split by kind, each kind still in the order of the ranking."""

    def __init__(
        self,
        train: Features,
        queries: Matrix,
        columns: np.ndarray,
        weights: np.ndarray,
        steps: Steps,
        voting: Voting,
    ) -> None:
        ranked = RankedColumns.of(train, queries, columns, weights)
        self.steps, self.voting, self.exact = steps, voting, ranked.exact()
        sets = Sets.find(self.exact.train, steps.ends, steps.ks + voting.most_left_out)
        self.copies = Copies.of(sets, voting)
        self.answers = Answers.of(self.exact.queries, steps, voting, sets)
        n_rows, n_steps = train.shape[0], len(steps.ks)

        missing = train.incomplete[columns] | (
            np.isnan(ranked.queries.sum(axis=0)) & ~ranked.nominal
        )
        is_direct = missing | (ranked.nominal & ~train.two_valued[columns])
        is_sparse = np.zeros(len(columns), bool)
        if not isinstance(ranked.train, np.ndarray):
            is_sparse = ~is_direct & (ranked.train.count_nonzero(axis=0) < DENSE_FROM * n_rows)
        is_dense = ~is_direct & ~is_sparse
        # Step s adds the columns of a kind from its bounds[s] up to bounds[s + 1].
        self.dense_bounds = _bounds(is_dense, steps)
        self.sparse_bounds = _bounds(is_sparse, steps)
        self.direct_bounds = _bounds(is_direct, steps)

        dense_rows, dense_queries = ranked.centred(np.flatnonzero(is_dense))
        row_norms, query_norms = self._dense_norms(dense_rows), self._dense_norms(dense_queries)
        most_sparse = 0
        if is_sparse.any():
            sparse_rows, sparse_queries = ranked.sparse(np.flatnonzero(is_sparse))
            self.postings = Compressed.of(sparse_rows)
            self.sparse_queries = Compressed.of(sparse_queries.tocsr())
            row_norms += self._sparse_norms(sparse_rows)
            query_norms += self._sparse_norms(sparse_queries)
            most_sparse = np.bincount(sparse_queries.indices).max(initial=0)
        if is_direct.any():
            self.direct_rows, self.direct_queries = ranked.direct(np.flatnonzero(is_direct))
            self.direct_weights = weights[is_direct].astype(np.float32)
            self.direct_nominal = ranked.nominal[is_direct]

        # Each term rounds by a share of a² + b², and a neighbour at distance d has b² <= 2a² + 2d.
        n_dense, n_direct = np.array(self.dense_bounds[1:]), np.array(self.direct_bounds[1:])
        longest_sum = COLUMNS_AT_ONCE + n_dense // COLUMNS_AT_ONCE + FEW_COLUMNS * n_steps
        rates = 2 * ROUNDING * (np.minimum(n_dense, longest_sum) + n_direct + most_sparse + 8)
        padded_norms = np.full((n_steps, padded(n_rows)), np.inf, np.float32)
        padded_norms[:, :n_rows] = row_norms
        self.rough = Rough(
            rows=dense_rows,
            queries=dense_queries,
            row_norms=padded_norms,
            query_norms=query_norms.astype(np.float32),
            errors=rates[:, None] * (1.5 * query_norms + n_direct[:, None]) + 1e-30,
            rates=rates,
            n_nominal=int(np.append(ranked.nominal & (weights == 1), False).argmin()),
        )

    def vote(self, chosen: np.ndarray, votes: np.ndarray) -> None:
        """Add the votes for the chosen queries, of shape (steps, chosen, labels + 1)."""
        width = self.rough.row_norms.shape[1]
        buffers = np.zeros((2, min(len(chosen), QUERIES_AT_ONCE), width), np.float32)
        only_k_varies = len(self.steps.ks) > 1 and self.steps.ends[0] == self.steps.ends[-1]
        scratch = Scratch.of(width, len(buffers[0]) if only_k_varies else 0)
        for first in range(0, len(chosen), QUERIES_AT_ONCE):
            part = slice(first, first + QUERIES_AT_ONCE)
            block = chosen[part]
            sums, products = buffers[:, : len(block)]
            sums.fill(0)
            scratch.remembered.fill(np.nan)
            for step, (start, end) in enumerate(pairwise(self.dense_bounds)):
                if end - start > FEW_COLUMNS:
                    self._add_dense(sums, products, block, start, end)
                    start = end
                self._add_others(sums, block, step)
                vote_filtered(
                    sums,
                    block,
                    step,
                    start,
                    end,
                    self.rough,
                    self.exact,
                    self.steps,
                    self.voting,
                    self.copies,
                    self.answers,
                    scratch,
                    votes[step, part],
                )

    def _add_dense(
        self, sums: np.ndarray, products: np.ndarray, block: np.ndarray, start: int, end: int
    ) -> None:
        n_rows = self.rough.rows.shape[1]
        for part in _parts(start, end):
            weights = -2 * self.rough.queries[part].take(block, axis=1)
            np.matmul(weights.T, self.rough.rows[part], out=products[:, :n_rows])
            sums += products

    def _add_others(self, sums: np.ndarray, block: np.ndarray, step: int) -> None:
        start, end = self.sparse_bounds[step : step + 2]
        if start < end:
            add_sparse_products(sums, self.sparse_queries, block, self.postings, start, end)
        part = slice(*self.direct_bounds[step : step + 2])
        if part.start < part.stop:
            add_differences(
                sums,
                self.direct_queries[part].take(block, axis=1),
                self.direct_rows[part],
                self.direct_weights[part],
                self.direct_nominal[part],
            )

    def _dense_norms(self, columns: np.ndarray) -> np.ndarray:
        """The squared norm of each row's dense columns, at each step."""
        gained = np.zeros((len(self.steps.ks), columns.shape[1]))
        for norms, (start, end) in zip(gained, pairwise(self.dense_bounds), strict=True):
            for part in _parts(start, end):
                norms += np.einsum("ij,ij->j", columns[part], columns[part])
        return gained.cumsum(axis=0)

    def _sparse_norms(self, columns: sparse.csc_array) -> np.ndarray:
        """The same for the sparse columns."""
        squares = np.square(columns.data)
        gained = [
            np.bincount(columns.indices[first:end], squares[first:end], columns.shape[0])
            for first, end in pairwise(columns.indptr[self.sparse_bounds])
        ]
        return np.cumsum(gained, axis=0)


@dataclass(frozen=True)
class RankedColumns:
    """The columns in use, best first, and their float32 forms on a scale of 1.

    Each form is a pair: the training rows and the queries.
    """

    train: Matrix
    queries: Matrix  # dense if the training rows are, else sparse
    low: np.ndarray
    high: np.ndarray
    span: np.ndarray
    weights: np.ndarray
    nominal: np.ndarray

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
        return cls(rows, asked, low, high, span, weights, train.nominal[columns])

    def exact(self) -> Exact:
        return Exact(
            train=_compressed(self.train),
            queries=_compressed(self.queries),
            is_dense=isinstance(self.train, np.ndarray),
            low=self.low,
            span=self.span,
            weights=self.weights,
            nominal=self.nominal,
        )

    def centred(self, columns: np.ndarray) -> list[np.ndarray]:
        """Arrays of shape (columns, rows). Centring keeps the norms, and so the errors, small."""
        rows, factors = _dense_copy(self.train, columns), (self.weights / self.span)[columns]
        centre = rows.mean(axis=0)
        rows -= centre
        rows *= factors
        scaled = np.ascontiguousarray(rows.T, np.float32)
        if self.queries is self.train:
            return [scaled, scaled]
        asked, two = _dense_copy(self.queries, columns), self.nominal[columns]
        asked[:, two] = self._known(asked[:, two], columns[two])
        return [scaled, _clipped(((asked - centre) * factors).T)]

    def sparse(self, columns: np.ndarray) -> list[sparse.csc_array]:
        parts = [sparse.csc_array(values[:, columns]) for values in (self.train, self.queries)]
        factors = self.weights / self.span
        for part in parts:
            of_cell = np.repeat(columns, np.diff(part.indptr))
            part.data = _clipped(self._known(part.data, of_cell) * factors[of_cell])
        return parts

    def direct(self, columns: np.ndarray) -> list[np.ndarray]:
        """Arrays of shape (columns, rows): scaled numbers, and small codes for categories."""
        both = np.hstack([_dense_copy(values, columns).T for values in (self.train, self.queries)])
        for values, column in zip(both, columns, strict=True):
            if self.nominal[column]:
                codes = np.searchsorted(np.unique(values), values)
                values[:] = np.where(np.isnan(values), np.nan, codes)
            else:
                values[:] = (values - self.low[column]) / self.span[column] * self.weights[column]
        return [_clipped(part) for part in np.hsplit(both, [self.train.shape[0]])]

    def _known(self, values: np.ndarray, columns: np.ndarray) -> np.ndarray:
        """In a column of two categories, anything else lies halfway: equally far from both."""
        low, high = self.low[columns], self.high[columns]
        other = self.nominal[columns] & (values != low) & (values != high)
        return np.where(other, (low + high) / 2, values)


def _bounds(of_kind: np.ndarray, steps: Steps) -> list[int]:
    """How many columns of a kind are in use before the first step, and at each."""
    return [0, *np.flatnonzero(of_kind).searchsorted(steps.ends).tolist()]


def _parts(start: int, end: int) -> list[slice]:
    starts = range(start, end, COLUMNS_AT_ONCE)
    return [slice(first, min(first + COLUMNS_AT_ONCE, end)) for first in starts]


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


def _compressed(values: Matrix) -> Compressed:
    if not isinstance(values, np.ndarray):
        return Compressed.of(values)
    n_rows, n_columns = values.shape
    starts = np.arange(n_rows + 1) * n_columns
    return Compressed.pattern(starts, np.empty(0))._replace(values=values.ravel())
