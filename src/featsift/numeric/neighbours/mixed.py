"""Neighbour search on any columns: rough distances in float32, exact ones where it matters.

Most columns add a² + b² - 2ab. Dense ones get their products from BLAS, and sparse ones from an
inverted index. Columns with missing values or several categories are compared directly. The sums
are carried from one size to the next.
"""

from itertools import groupby, pairwise
from typing import NamedTuple, Self

import numpy as np
from scipy import sparse
from scipy.linalg import get_blas_funcs

from featsift.core.features import Features, Matrix
from featsift.numeric.compressed import Compressed
from featsift.numeric.neighbours.distances import add_differences, add_sparse_products
from featsift.numeric.neighbours.filtering import (
    Candidates,
    Rough,
    list_candidates,
    list_doubts,
    vote_candidates,
)
from featsift.numeric.neighbours.lanes import LANES
from featsift.numeric.neighbours.ranked_columns import COLUMNS_AT_ONCE, RankedColumns, short_runs
from featsift.numeric.neighbours.voting import Answers, Copies, Sets, Steps, Voting

DENSE_FROM = 0.1  # the share of non-zero rows from which BLAS beats the inverted index
FEWEST_QUERIES, SUMS_AT_ONCE = 128, 1 << 18  # in a block
# With so many dense columns for each row, float32 sums would leave most distances in doubt.
FLOAT64_FROM = 16


class Kinds(NamedTuple):
    """An array for each kind of column."""

    dense: np.ndarray
    sparse: np.ndarray
    direct: np.ndarray


class Size(NamedTuple):
    """The steps that use the same columns, and so differ in k alone."""

    n_columns: int
    steps: list[int]  # by rising k
    rough: Rough
    # The columns of each kind that the size before did not have:
    dense: slice
    sparse: slice
    direct: slice


class Scratch(NamedTuple):
    """Room for the candidates of a block of queries, and for the work on one query."""

    candidates: Candidates
    doubts: np.ndarray
    keys: np.ndarray
    minima: np.ndarray
    voters: np.ndarray
    precise: np.ndarray

    @classmethod
    def of(cls, n_queries: int, n_rows: int) -> Self:
        return cls(
            candidates=Candidates.room_for(n_queries, n_rows),
            doubts=np.empty((n_queries * n_rows, 3), np.uint32),
            keys=np.empty(n_rows + LANES, np.int32),
            minima=np.empty(n_rows, np.int32),
            voters=np.empty(n_rows, np.uint32),
            precise=np.empty(n_rows),
        )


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
        self.ranked = ranked = RankedColumns.of(train, queries, columns, weights)
        self.ks, self.voting = steps.ks.tolist(), voting
        sets = Sets.find(ranked.stored_rows, steps.ends, steps.ks + voting.most_left_out)
        self.copies = Copies.of(sets, voting)
        self.answers = Answers.of(ranked.stored_queries, steps, voting, sets)
        self.is_searched = np.zeros(len(self.answers.votes), bool)

        n_rows, ends = train.shape[0], np.unique(steps.ends)
        kinds = _kinds(train, ranked, columns)
        counts = Kinds(*(np.flatnonzero(mask).searchsorted(ends) for mask in kinds))  # at each size
        dtype = np.float64 if counts.dense[-1] >= FLOAT64_FROM * n_rows else np.float32
        self.add_product = get_blas_funcs("gemm", dtype=dtype)
        self.dense_rows, self.dense_queries = ranked.centred(np.flatnonzero(kinds.dense), dtype)
        row_norms = _dense_norms(self.dense_rows, counts.dense)
        row_norms[:, n_rows:] = np.inf
        query_norms = _dense_norms(self.dense_queries, counts.dense)[:, : queries.shape[0]]
        most_sparse = 0
        if kinds.sparse.any():
            sparse_rows, sparse_queries = ranked.sparse(np.flatnonzero(kinds.sparse))
            self.postings = Compressed.of(sparse_rows)
            self.sparse_queries = Compressed.of(sparse_queries.tocsr())
            row_norms[:, :n_rows] += _sparse_norms(sparse_rows, counts.sparse)
            query_norms += _sparse_norms(sparse_queries, counts.sparse)
            most_sparse = np.bincount(sparse_queries.indices).max(initial=0)
        if kinds.direct.any():
            self.direct_rows, self.direct_queries = ranked.direct(np.flatnonzero(kinds.direct))
            self.direct_weights = weights[kinds.direct].astype(np.float32)
            self.direct_nominal = ranked.scales.nominal[kinds.direct]

        # Each term rounds by a share of a² + b², and a neighbour at distance d has b² <= 2a² + 2d.
        longest_sum = COLUMNS_AT_ONCE + counts.dense // COLUMNS_AT_ONCE + len(ends)
        rates = 2 * np.finfo(dtype).eps * np.minimum(counts.dense, longest_sum)
        rates += 2 * np.finfo(np.float32).eps * (counts.direct + most_sparse + 8)
        errors = rates[:, None] * (1.5 * query_norms + counts.direct[:, None]) + 1e-30
        row_norms, query_norms = row_norms.astype(np.float32), query_norms.astype(np.float32)
        n_leading_nominal = np.append(ranked.scales.nominal & (weights == 1), False).argmin()
        is_whole = ends <= n_leading_nominal
        new_dense, new_sparse, new_direct = map(_slices, counts)
        self.sizes = [
            Size(
                n_columns=ends[at],
                steps=of_size,
                rough=Rough(row_norms[at], query_norms[at], errors[at], rates[at], is_whole[at]),
                dense=new_dense[at],
                sparse=new_sparse[at],
                direct=new_direct[at],
            )
            for at, of_size in enumerate(_by_size(steps))
        ]

    def vote(self, chosen: np.ndarray, votes: np.ndarray) -> None:
        """Add the votes for the chosen queries, of shape (steps, chosen, labels + 1)."""
        width = self.dense_rows.shape[1]
        at_once = min(len(chosen), max(FEWEST_QUERIES, SUMS_AT_ONCE // width))
        scratch = Scratch.of(at_once, width)
        for first in range(0, len(chosen), at_once):
            part = slice(first, first + at_once)
            block = chosen[part]
            sums = np.zeros((len(block), width), self.dense_rows.dtype)
            for size in self.sizes:
                self._add_columns(size, block, sums)
                self._vote_at(size, block, sums, scratch, votes[:, part])

    def _add_columns(self, size: Size, block: np.ndarray, sums: np.ndarray) -> None:
        """Add -2ab for a size's new columns, or the whole square for the direct ones."""
        for part in short_runs(size.dense):
            rows, queries = self.dense_rows[part], self.dense_queries[part].take(block, axis=1)
            self.add_product(-2, rows.T, queries.T, 1, sums.T, trans_b=True, overwrite_c=True)
        if size.sparse.start < size.sparse.stop:
            first, end = size.sparse.start, size.sparse.stop
            add_sparse_products(sums, self.sparse_queries, block, self.postings, first, end)
        if size.direct.start < size.direct.stop:
            add_differences(
                sums,
                self.direct_queries[size.direct].take(block, axis=1),
                self.direct_rows[size.direct],
                self.direct_weights[size.direct],
                self.direct_nominal[size.direct],
            )

    def _vote_at(
        self, size: Size, block: np.ndarray, sums: np.ndarray, scratch: Scratch, votes: np.ndarray
    ) -> None:
        candidates, widest = scratch.candidates, size.steps[-1]
        list_candidates(
            sums.astype(np.float32, copy=False),
            block,
            self.answers.set_of_query[widest],
            self.is_searched,
            size.rough,
            self.ks[widest],
            self.copies.listed[widest],
            self.voting.left_out,
            scratch.keys,
            scratch.minima,
            candidates,
        )
        bands = np.empty((len(block), 2))
        for step in size.steps:
            k = self.ks[step]
            n_doubts = list_doubts(
                candidates, block, size.rough, k, scratch.keys, bands, scratch.doubts
            )
            if n_doubts:
                doubts = scratch.doubts[:n_doubts]
                candidates.exact[doubts[:, 2]] = self.ranked.distances(doubts, size.n_columns)
            vote_candidates(
                candidates,
                bands,
                block,
                step,
                k,
                self.voting,
                self.copies,
                self.answers,
                scratch.voters,
                scratch.precise,
                votes[step],
            )


def _kinds(train: Features, ranked: RankedColumns, columns: np.ndarray) -> Kinds:
    """A mask of the columns for each kind."""
    nominal = ranked.scales.nominal
    missing = train.incomplete[columns] | (np.isnan(ranked.queries.sum(axis=0)) & ~nominal)
    is_direct = missing | (nominal & ~train.two_valued[columns])
    is_sparse = np.zeros(len(columns), bool)
    if not isinstance(ranked.rows, np.ndarray):
        is_sparse = ~is_direct & (ranked.rows.count_nonzero(axis=0) < DENSE_FROM * train.shape[0])
    return Kinds(dense=~is_direct & ~is_sparse, sparse=is_sparse, direct=is_direct)


def _by_size(steps: Steps) -> list[list[int]]:
    """The steps that share their columns, each by rising k."""
    rising = np.lexsort((steps.ks, steps.ends)).tolist()
    return [list(same) for _, same in groupby(rising, steps.ends.item)]


def _slices(counts: np.ndarray) -> list[slice]:
    """What each of some rising counts adds to the one before."""
    return [slice(*pair) for pair in pairwise([0, *counts.tolist()])]


def _dense_norms(columns: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """The squared norm of each row's first columns, for each of the counts."""
    gained = np.zeros((len(counts), columns.shape[1]))
    for norms, new in zip(gained, _slices(counts), strict=True):
        for part in short_runs(new):
            norms += np.einsum("ij,ij->j", columns[part], columns[part])
    return gained.cumsum(axis=0)


def _sparse_norms(columns: sparse.csc_array, counts: np.ndarray) -> np.ndarray:
    """The same for sparse columns."""
    squares = np.square(columns.data)
    gained = [
        np.bincount(columns.indices[new], squares[new], columns.shape[0])
        for new in _slices(columns.indptr[counts])
    ]
    return np.cumsum(gained, axis=0)
