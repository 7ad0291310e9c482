"""Who may vote, and how the votes of a query's neighbours are added up.

With few sparse columns most rows are copies of each other, and thousands tie for the k-th place.
Copies are equally far from any query, so a search lists only the first few of a large set, and
where all tied rows vote, the set's votes are summed once beforehand. Copies among the queries
get one search between them.
"""

from typing import NamedTuple, Self

import numpy as np

from featsift.numeric.compressed import Compressed
from featsift.numeric.kernel import kernel, subkernel
from featsift.numeric.neighbours.lanes import LANES, padded

# Odd constants that scatter the bits of a hash (from SplitMix64).
GOLDEN, MIX = np.uint64(0x9E3779B97F4A7C15), np.uint64(0xBF58476D1CE4E5B9)
HALF_WORD = np.uint64(32)
MOST_QUERY_SETS = 1000  # at one step, which bounds the memory for their answers


class Steps(NamedTuple):
    """The searches to make: step s uses the first ends[s] columns, and ks[s] neighbours."""

    ends: np.ndarray
    ks: np.ndarray


class LeftOut(NamedTuple):
    """The training rows that must not vote: for query i, those from starts[i] up to ends[i]."""

    rows: np.ndarray
    starts: np.ndarray
    ends: np.ndarray

    @classmethod
    def of(cls, n_queries: int, groups: np.ndarray | None) -> Self:
        if groups is None:
            return cls(*np.zeros((3, n_queries), np.uint32))
        sizes = np.bincount(groups)
        rows, ends = np.argsort(groups, kind="stable"), sizes.cumsum()[groups]
        return cls(*np.array([rows, ends - sizes[groups], ends], np.uint32))


class Voting(NamedTuple):
    """The training rows' labels, and the rules."""

    labels: Compressed
    n_labels: int
    exactly_k: bool  # among tied rows the earlier wins; else all of them vote
    left_out: LeftOut
    most_left_out: int

    @classmethod
    def of(cls, Y: np.ndarray, exactly_k: bool, n_queries: int, groups: np.ndarray | None) -> Self:
        """With `groups`, numbered from 0, the queries are the training rows."""
        left_out = LeftOut.of(n_queries, groups)
        return cls(
            labels=Compressed.pattern_of(Y),
            n_labels=Y.shape[1],
            exactly_k=exactly_k,
            left_out=left_out,
            most_left_out=int((left_out.ends - left_out.starts).max()),
        )

    def summed(self, set_of_row: np.ndarray, n_sets: int) -> np.ndarray:
        """The votes of sets of rows. `set_of_row` is (steps, rows), and -1 for a row in none."""
        votes = np.zeros((n_sets, self.n_labels + 1), np.int32)
        if n_sets:
            _sum_sets(self.labels, set_of_row, votes)
        return votes


class Sets(NamedTuple):
    """Large sets of rows that are equal in a step's columns, numbered across all steps."""

    of_row: np.ndarray  # (steps, rows): -1 for a row in none
    listed: np.ndarray  # (steps, words): a bit for each row, but the later ones of a set
    n_sets: int

    @classmethod
    def find(cls, rows: Compressed, ends: np.ndarray, n_listed: np.ndarray) -> Self:
        """Find those of over `n_listed` rows, by a 64-bit hash. Dense rows come without indices."""
        n_rows = len(rows.starts) - 1
        sets = cls.none(n_rows, len(ends))
        bits = rows._replace(values=rows.values.view(np.uint64))
        hashes, counters = np.zeros(n_rows, np.uint64), np.zeros((3, n_rows), np.int64)
        table = np.empty(2 << n_rows.bit_length(), np.int64)
        n_sets = _find_sets(bits, ends, n_listed, sets.listed, sets.of_row, hashes, counters, table)
        return sets._replace(n_sets=n_sets)

    @classmethod
    def none(cls, n_rows: int, n_steps: int) -> Self:
        listed = np.full((n_steps, padded(n_rows + 1) // LANES), -1, np.int64)
        return cls(np.full((n_steps, n_rows), -1, np.int32), listed, 0)


class Copies(NamedTuple):
    """The sets of copies among the training rows."""

    listed: np.ndarray  # (steps, words): a bit for each row that a search must look at
    set_of_row: np.ndarray  # (steps, rows): -1 for a row that votes by itself
    votes: np.ndarray  # (sets, labels + 1)
    last_query: np.ndarray  # (sets,): the latest that it voted for

    @classmethod
    def of(cls, sets: Sets, voting: Voting) -> Self:
        if voting.exactly_k:  # the later rows of a set never vote
            sets = sets._replace(of_row=np.full_like(sets.of_row, -1), n_sets=0)
        votes = voting.summed(sets.of_row, sets.n_sets)
        return cls(sets.listed, sets.of_row, votes, np.full(sets.n_sets, -1))


class Answers(NamedTuple):
    """The votes that sets of equal queries share."""

    set_of_query: np.ndarray  # (steps, queries): -1 for one that needs its own search
    votes: np.ndarray  # (sets, labels + 1): 0 until the first of a set is answered

    @classmethod
    def of(cls, queries: Compressed, steps: Steps, voting: Voting, in_training: Sets) -> Self:
        n_queries = len(queries.starts) - 1
        if not voting.most_left_out:
            least = np.full_like(steps.ks, 2 + n_queries // MOST_QUERY_SETS)
            sets = Sets.find(queries, steps.ends, least)
        elif voting.most_left_out == 1 and voting.exactly_k:
            # Leaving out a row that is not listed changes nothing.
            bits = np.unpackbits(in_training.listed.view(np.uint8), axis=1, bitorder="little")
            sets = in_training._replace(
                of_row=np.where(bits[:, :n_queries], -1, in_training.of_row)
            )
        else:
            sets = Sets.none(n_queries, len(steps.ks))
        return cls(sets.of_row, np.zeros((sets.n_sets, voting.n_labels + 1), np.int32))


@subkernel
def add_all(source: np.ndarray, votes: np.ndarray) -> None:
    for label in range(len(votes)):
        votes[label] += source[label]


@subkernel
def add_row(labels: Compressed, row: int, sign: int, votes: np.ndarray) -> None:
    """Add or take away one row's labels. The last cell counts the rows."""
    for cell in range(labels.starts[row], labels.starts[row + 1]):
        votes[labels.indices[cell]] += sign
    votes[-1] += sign


@subkernel
def add_votes(
    voting: Voting,
    copies: Copies,
    step: int,
    query: int,
    voters: np.ndarray,
    n_voters: int,
    votes: np.ndarray,
) -> None:
    """Add the voters' labels, and those of their copies."""
    labels, left_out = voting.labels, voting.left_out
    for at in range(n_voters):
        row = voters[at]
        own_set = copies.set_of_row[step, row]
        if own_set < 0:
            add_row(labels, row, 1, votes)
        elif copies.last_query[own_set] != query:
            copies.last_query[own_set] = query
            for label in range(len(votes)):
                votes[label] += copies.votes[own_set, label]
    for place in range(left_out.starts[query], left_out.ends[query]):
        row = left_out.rows[place]
        own_set = copies.set_of_row[step, row]
        if own_set >= 0 and copies.last_query[own_set] == query:
            add_row(labels, row, -1, votes)


@kernel
def _sum_sets(labels: Compressed, set_of_row: np.ndarray, votes: np.ndarray) -> None:
    for step in range(len(set_of_row)):
        for row in range(set_of_row.shape[1]):
            own_set = set_of_row[step, row]
            if own_set >= 0:
                for cell in range(labels.starts[row], labels.starts[row + 1]):
                    votes[own_set, labels.indices[cell]] += 1
                votes[own_set, -1] += 1


@kernel
def _find_sets(
    rows: Compressed,
    ends: np.ndarray,
    n_listed: np.ndarray,
    listed: np.ndarray,
    set_of_row: np.ndarray,
    hashes: np.ndarray,
    counters: np.ndarray,
    table: np.ndarray,
) -> int:
    """Number the sets of over `n_listed` copies, list only that many of each, and count the sets.

    A row's hash is the sum of its cells' scattered bits, so it grows from one step to the next.
    `table` is a hash table of each set's first row, and a power of two long.
    """
    n_hashed, first_copy, n_copies = counters[0], counters[1], counters[2]
    n_sets, last_slot = 0, len(table) - 1
    for step in range(len(ends)):
        for slot in range(len(table)):
            table[slot] = -1
        for row in range(len(hashes)):
            own_hash, n_cells = hashes[row], n_hashed[row]
            for cell in range(rows.starts[row] + n_cells, rows.starts[row + 1]):
                column = rows.indices[cell] if len(rows.indices) else n_cells
                if column >= ends[step]:
                    break
                mixed = rows.values[cell] + np.uint64(column + 1) * GOLDEN
                mixed = (mixed ^ mixed >> HALF_WORD) * MIX
                mixed = (mixed ^ mixed >> HALF_WORD) * MIX
                own_hash += mixed ^ mixed >> HALF_WORD
                n_cells += 1
            hashes[row], n_hashed[row] = own_hash, n_cells

            slot = own_hash & last_slot
            while table[slot] >= 0 and hashes[table[slot]] != own_hash:
                slot = (slot + 1) & last_slot
            if table[slot] < 0:
                table[slot], n_copies[row] = row, 0
            first = table[slot]
            first_copy[row] = first
            n_copies[first] += 1
            if n_copies[first] > n_listed[step]:
                listed[step, row // LANES] &= ~(1 << row % LANES)

        n_earlier_sets = n_sets
        for row in range(len(hashes)):
            if first_copy[row] < row:
                set_of_row[step, row] = set_of_row[step, first_copy[row]]
            elif n_copies[row] > n_listed[step]:
                set_of_row[step, row] = n_sets
                n_sets += 1
        if n_sets == n_earlier_sets:  # further columns only divide the sets
            break
    return n_sets
