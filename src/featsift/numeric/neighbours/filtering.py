"""From rough distances to votes.

Rough float32 distances settle all rows but those within rounding error of the k-th, and only those
need an exact distance. One scan lists each query's few candidates, and these serve every smaller k
too. The stages are kernels of their own, since one large kernel takes far longer to compile.
"""

from typing import NamedTuple, Self

import numpy as np

from featsift.numeric.kernel import kernel, subkernel
from featsift.numeric.neighbours.lanes import (
    LANES,
    append_rows,
    at_most,
    float_of,
    key_of,
    kth_bound,
    lower,
)
from featsift.numeric.neighbours.voting import Answers, Copies, LeftOut, Voting, add_all, add_votes

TIE = 1e-12  # distances within this relative difference are equal
FAR = 0x7F800000  # the key of infinity
CLOSE = 1 << 19  # floats whose keys differ by this much are within about 6%
LARGEST = 3e38  # about the largest finite float32


class Rough(NamedTuple):
    """The squared norms in a² + b² - 2ab at one size, and the precision of that sum.

    A rough distance d is off by at most errors[query] + rate·d.
    """

    row_norms: np.ndarray  # infinite for the padding
    query_norms: np.ndarray
    errors: np.ndarray
    rate: float
    is_whole: bool  # exact distances are whole numbers, since all columns are nominal


class Candidates(NamedTuple):
    """The rows that may vote for a block of queries. Query i has starts[i] up to starts[i + 1]."""

    starts: np.ndarray
    rows: np.ndarray
    rough: np.ndarray  # the distances
    exact: np.ndarray  # 0 until it is needed

    @classmethod
    def room_for(cls, n_queries: int, n_rows: int) -> Self:
        """All rows may tie. Memory that is never written to costs nothing."""
        most = n_queries * n_rows + 1
        starts = np.zeros(n_queries + 1, np.int64)
        return cls(starts, np.empty(most, np.uint32), np.empty(most, np.float32), np.empty(most))


@kernel
def list_candidates(
    sums: np.ndarray,
    chosen: np.ndarray,
    set_of_query: np.ndarray,
    is_searched: np.ndarray,
    rough: Rough,
    k: int,
    listed: np.ndarray,
    left_out: LeftOut,
    keys: np.ndarray,
    minima: np.ndarray,
    candidates: Candidates,
) -> None:
    """List the rows up to a little beyond the k-th, given the sums of -2ab.

    The k-th least of the minima of a few groups of rows bounds the k-th distance closely. Of a set
    of equal queries, only the first gets candidates.
    """
    row_norms, query_norms, errors, rate, _ = rough
    starts, rows, distances, exact = candidates
    n_rows, count = len(row_norms), 0
    n_groups = (4 * k + LANES - 1) // LANES * LANES
    n_groups = n_groups if n_groups < n_rows else n_rows
    for at in range(len(chosen)):
        query = chosen[at]
        own_set = set_of_query[query]
        if own_set < 0 or not is_searched[own_set]:
            if own_set >= 0:
                is_searched[own_set] = True
            query_norm = query_norms[query]
            for row in range(n_rows):
                keys[row] = key_of(abs(sums[at, row] + row_norms[row] + query_norm))
            for place in range(left_out.starts[query], left_out.ends[query]):
                keys[left_out.rows[place]] = FAR

            for group in range(n_groups):
                minima[group] = FAR
            group = 0
            for first in range(0, n_rows, LANES):
                lower(minima, group, keys, first)
                group = group + LANES if group + LANES < n_groups else 0
            least, most = FAR, 0
            for group in range(n_groups):
                least = minima[group] if minima[group] < least else least
                most = minima[group] if minima[group] > most else most
            most = most if most < FAR else FAR - 1
            bound = float_of(kth_bound(minima, n_groups, k, least, most, CLOSE))
            farthest = bound + 3 * (errors[query] + rate * bound)
            limit = key_of(farthest if farthest < LARGEST else LARGEST)

            for first in range(0, n_rows, LANES):
                word = at_most(keys, first, limit) & listed[first // LANES]
                count = append_rows(word, first, rows, count)
            for candidate in range(starts[at], count):
                distances[candidate], exact[candidate] = float_of(keys[rows[candidate]]), 0
        starts[at + 1] = count


@kernel
def list_doubts(
    candidates: Candidates,
    chosen: np.ndarray,
    rough: Rough,
    k: int,
    keys: np.ndarray,
    bands: np.ndarray,
    doubts: np.ndarray,
) -> int:
    """Find each query's band of rough distances that may truly be the k-th, as a row of `bands`.

    If a band decides who votes, its candidates need exact distances. Each that lacks one becomes
    a row of `doubts`: the query, the training row and the candidate. Returns their number.
    """
    starts, rows, distances, exact = candidates
    n_doubts = 0
    for at in range(len(chosen)):
        query, first, count = chosen[at], starts[at], starts[at + 1] - starts[at]
        bands[at, 0] = bands[at, 1] = LARGEST
        if count <= k:
            continue
        least, most = FAR, 0
        for place in range(count):
            keys[place] = key = key_of(distances[np.uint64(first + place)])
            least, most = key if key < least else least, key if key > most else most
        for place in range(LANES):
            keys[np.uint64(count + place)] = FAR
        bound, kth_key = kth_bound(keys, count, k, least, most, 0), 0
        for place in range(count):
            admitted = keys[place] if keys[place] <= bound else 0
            kth_key = admitted if admitted > kth_key else kth_key

        kth, error = float_of(kth_key), rough.errors[query]
        slack = 3 * (error + rough.rate * kth)
        low, high, n_near = kth - slack, kth + slack, 0
        bands[at, 0], bands[at, 1] = low, high
        if rough.is_whole and 3 * (error + rough.rate * float_of(most)) < 0.1:
            continue  # whole numbers in so narrow a band are equal
        for place in range(count):
            n_near += float_of(keys[place]) <= high
        if n_near > k:
            for candidate in range(first, first + count):
                if low <= distances[candidate] <= high and exact[candidate] == 0:
                    doubts[n_doubts, 0], doubts[n_doubts, 1] = query, rows[candidate]
                    doubts[n_doubts, 2] = candidate
                    n_doubts += 1
    return n_doubts


@kernel
def vote_candidates(
    candidates: Candidates,
    bands: np.ndarray,
    chosen: np.ndarray,
    step: int,
    k: int,
    voting: Voting,
    copies: Copies,
    answers: Answers,
    voters: np.ndarray,
    precise: np.ndarray,
    votes: np.ndarray,
) -> None:
    """Let the candidates below each band vote, and those in it that exact distances admit."""
    starts, rows, distances, exact = candidates
    for at in range(len(chosen)):
        query, tally = chosen[at], votes[at]
        own_set = answers.set_of_query[step, query]
        if own_set >= 0 and answers.votes[own_set, -1]:
            add_all(answers.votes[own_set], tally)
            continue
        low, high, count = bands[at, 0], bands[at, 1], 0
        for candidate in range(np.uint64(starts[at]), np.uint64(starts[at + 1])):
            rough, if_in_band = distances[candidate], exact[candidate]
            voters[count], precise[count] = rows[candidate], -1 if rough < low else if_in_band
            count += rough <= high
        if count > k:
            count = _settle(precise, count, k, voting.exactly_k, voters)
        add_votes(voting, copies, step, query, voters, count, tally)
        if own_set >= 0:
            add_all(tally, answers.votes[own_set])


@subkernel
def _settle(distances: np.ndarray, length: int, k: int, exactly_k: bool, voters: np.ndarray) -> int:
    """Keep the voters that exact distances admit, and return their number."""
    kth, n_within = -np.inf, 0
    while n_within < k:  # few distinct distances are in doubt, so step from one to the next
        following = np.inf
        for at in range(length):
            following = distances[at] if kth < distances[at] < following else following
        kth, n_within = following, 0
        for at in range(length):
            n_within += not distances[at] > kth

    low, high = kth * (1 - TIE), kth * (1 + TIE)
    places_for_ties = k if exactly_k else 2 * length
    for at in range(length):
        places_for_ties -= distances[at] < low
    count = 0
    for at in range(length):
        tied = low <= distances[at] <= high
        if distances[at] < low or (tied and places_for_ties > 0):
            voters[count] = voters[at]
            count += 1
            places_for_ties -= tied
    return count
