"""Neighbour search where every column has two values, so that distances are small integers.

Up to a constant, a distance is the row's norm less twice its overlap with the query. The overlap is
carried from one step to the next. It only lowers distances, so the k-th least norm, the *radius*,
bounds the k-th distance. Where the two meet, the votes of the many rows within it are ready.
"""

from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple, Self

import numpy as np
from scipy import sparse

from featsift.core.features import Features, Matrix, compact
from featsift.numeric.compressed import Compressed
from featsift.numeric.kernel import kernel, subkernel
from featsift.numeric.neighbours.lanes import LANES, append_rows, at_most, kth_bound, padded
from featsift.numeric.neighbours.voting import (
    Answers,
    Copies,
    Sets,
    Steps,
    Voting,
    add_all,
    add_row,
    add_votes,
)

FREQUENT = 1 / 16  # from this share of the rows on, adding a whole column beats visiting its ones


class Index(NamedTuple):
    """The training rows, with each column's rarer value as the 1."""

    postings: Compressed  # the rows that have each column
    slots: np.ndarray  # a frequent column's place in `frequent`, else -1
    frequent: np.ndarray  # (slots, rows): 2 where the row has the column
    norms: np.ndarray  # (steps, rows): the ones among the step's columns
    radius: np.ndarray  # (steps,)
    inner_votes: np.ndarray  # (steps, labels + 1): the votes of the rows within the radius

    @classmethod
    def of(cls, ones: sparse.csc_array, steps: Steps, voting: Voting) -> Self:
        n_rows, n_steps = ones.shape[0], len(steps.ks)
        gained = [
            np.bincount(ones.indices[first:end], minlength=n_rows)
            for first, end in pairwise(ones.indptr[np.append(0, steps.ends)])
        ]
        counted = np.cumsum(gained, axis=0)
        beyond = counted[-1].max() + 1  # the norm of the padding, which no search reaches
        norms = np.full((n_steps, padded(n_rows + 1)), beyond, np.min_scalar_type(-beyond - 2))
        norms[:, :n_rows] = counted

        needed = zip(counted, steps.ks + voting.most_left_out, strict=True)
        radius = np.array([np.bincount(norm).cumsum().searchsorted(k) for norm, k in needed])
        inner = np.where(
            counted <= radius[:, None], np.arange(n_steps, dtype=np.int32)[:, None], -1
        )
        inner_votes = voting.summed(inner, 0 if voting.exactly_k else n_steps)

        is_frequent = np.diff(ones.indptr) > FREQUENT * n_rows
        twos = np.full(ones.nnz, 2, np.int8)
        by_column = sparse.csr_array(
            (twos, ones.indices, ones.indptr), shape=(ones.shape[1], norms.shape[1])
        )
        frequent = by_column[np.flatnonzero(is_frequent)].toarray()
        slots = np.where(is_frequent, is_frequent.cumsum() - 1, -1)
        return cls(Compressed.of(ones), slots, frequent, norms, radius, inner_votes)


@dataclass(frozen=True)
class BinarySearch:
    """An inverted index, and the queries' ones."""

    index: Index
    queries: Compressed
    steps: Steps
    voting: Voting
    copies: Copies
    answers: Answers

    @classmethod
    def of(
        cls, train: Features, queries: Matrix, columns: np.ndarray, steps: Steps, voting: Voting
    ) -> Self | None:
        """Index the columns, or return None if any has a third value or a missing one."""
        if not (train.two_valued & ~train.incomplete)[columns].all():
            return None
        mostly_high = train.values.sum(axis=0) / train.shape[0] > (train.low + train.high) / 2
        common = np.nan_to_num(np.where(mostly_high, train.high, train.low))[columns]
        rare = np.where(mostly_high, train.low, train.high)[columns]
        ones = _less(train.values, columns, common)
        asked = (ones if queries is train.values else _less(queries, columns, common)).tocsr()
        if (asked.data != (rare - common)[asked.indices]).any():
            return None
        sets = Sets.find(Compressed.of(ones.tocsr()), steps.ends, steps.ks + voting.most_left_out)
        return cls(
            index=Index.of(ones, steps, voting),
            queries=Compressed.of(asked),
            steps=steps,
            voting=voting,
            copies=Copies.of(sets, voting),
            answers=Answers.of(Compressed.of(asked), steps, voting, sets),
        )

    def vote(self, chosen: np.ndarray, votes: np.ndarray) -> None:
        """Add the votes for the chosen queries, of shape (steps, chosen, labels + 1)."""
        overlaps, distances = np.empty_like(self.index.norms, shape=(2, self.index.norms.shape[1]))
        scratch = Scratch(overlaps, distances, np.empty(len(distances), np.uint32))
        _vote(
            self.index,
            self.queries,
            chosen,
            self.steps,
            self.voting,
            self.copies,
            self.answers,
            scratch,
            votes,
        )


class Scratch(NamedTuple):
    """Room for one query, with a place for each training row."""

    overlaps: np.ndarray  # doubled
    distances: np.ndarray
    voters: np.ndarray


def _less(values: Matrix, columns: np.ndarray, common: np.ndarray) -> sparse.csc_array:
    """Return some columns less their common values, which leaves a sparse matrix."""
    if isinstance(values, np.ndarray):
        return sparse.csc_array(compact(values.take(columns, axis=1) - common))
    chosen = values.tocsc()[:, columns]
    moved = np.flatnonzero(common)
    if not len(moved):
        return chosen
    shifted = sparse.csc_array(chosen[:, moved].toarray() - common[moved])
    source = np.arange(len(columns))
    source[moved] = len(columns) + np.arange(len(moved))
    return sparse.hstack([chosen, shifted], format="csc")[:, source]


@kernel
def _vote(
    index: Index,
    queries: Compressed,
    chosen: np.ndarray,
    steps: Steps,
    voting: Voting,
    copies: Copies,
    answers: Answers,
    scratch: Scratch,
    votes: np.ndarray,
) -> None:
    overlaps, distances, voters = scratch
    n_rows, beyond, left_out = len(distances), index.norms[0, -1], voting.left_out
    for at in range(len(chosen)):
        query, n_seen = chosen[at], 0
        columns = queries.indices[queries.starts[query] : queries.starts[query + 1]]
        absent_rows = left_out.rows[left_out.starts[query] : left_out.ends[query]]
        for row in range(n_rows):
            overlaps[row] = 0
        for step in range(len(steps.ks)):
            tally, own_set = votes[step, at], answers.set_of_query[step, query]
            if own_set >= 0 and answers.votes[own_set, -1]:
                add_all(answers.votes[own_set], tally)
                continue
            k, before = steps.ks[step], step - 1
            same_columns = step > 0 and steps.ends[before] == steps.ends[step]
            if same_columns and steps.ks[before] <= k <= votes[before, at, -1]:
                add_all(votes[before, at], tally)  # the ties at the smaller k reach this far
                continue

            while n_seen < len(columns) and columns[n_seen] < steps.ends[step]:
                _add_overlap(index, columns[n_seen], overlaps)
                n_seen += 1
            norms, radius = index.norms[step], index.radius[step]
            for row in range(n_rows):
                distances[row] = norms[row] - overlaps[row]
            for absent in absent_rows:
                distances[absent] = beyond
            least = -n_seen if n_seen < beyond else -beyond
            limit = kth_bound(distances, n_rows, k, least, radius, 0)

            counted = -1  # rows up to that norm are in the tally
            if limit == radius and not voting.exactly_k:
                counted = radius
                add_all(index.inner_votes[step], tally)
                for absent in absent_rows:
                    if norms[absent] <= radius:
                        add_row(voting.labels, absent, -1, tally)

            n_voters, sure = 0, limit - 1 if voting.exactly_k else limit
            for first in range(0, n_rows, LANES):
                word = at_most(distances, first, sure) & ~at_most(norms, first, counted)
                word &= copies.listed[step, first // LANES]
                n_voters = append_rows(word, first, voters, n_voters)
            if voting.exactly_k:  # the earliest rows at the limit fill the places left
                first = 0
                while n_voters < k:
                    word = at_most(distances, first, limit) & ~at_most(distances, first, sure)
                    n_voters = append_rows(word, first, voters, n_voters)
                    first += LANES
                n_voters = k
            add_votes(voting, copies, step, query, voters, n_voters, tally)
            if own_set >= 0:
                add_all(tally, answers.votes[own_set])


@subkernel
def _add_overlap(index: Index, column: int, overlaps: np.ndarray) -> None:
    if index.slots[column] >= 0:
        twos = index.frequent[index.slots[column]]
        for row in range(len(overlaps)):
            overlaps[row] += twos[row]
    else:
        postings = index.postings
        for posting in range(postings.starts[column], postings.starts[column + 1]):
            overlaps[postings.indices[posting]] += 2
