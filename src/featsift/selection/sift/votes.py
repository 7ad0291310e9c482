"""The vote of each query's nearest rows, and how it would gain from moving each of them.

Only the rows within a query's radius vote, so all that follows the distances is sparse.
"""

from math import ceil

import numpy as np
from scipy import sparse

from featsift.numeric.compressed import Compressed
from featsift.numeric.kernel import kernel, subkernel

NEIGHBOURS = 48  # about as many voters lie within a query's radius
N_PROBES = 512  # the voters from which the radius is estimated
TIED = 1e-5  # a voter that is no further inside the radius than this lies on it
SMOOTHING = 0.002  # added to a share of the votes before its logarithm is taken


def closeness_of(
    distances: np.ndarray, query_groups: np.ndarray, voter_groups: np.ndarray
) -> sparse.csr_array:
    """Return how far each voter lies inside each query's radius, but for the query's own group."""
    n_queries, n_voters = distances.shape
    stride = ceil(n_voters / N_PROBES)
    probes = distances[:, ::stride].copy()
    probes[query_groups[:, None] == voter_groups[::stride]] = probes.max()
    place = min(NEIGHBOURS, n_voters // 2) // stride
    probes.partition(place)
    radii = probes[:, place]

    cells = np.flatnonzero(distances < radii[:, None] - TIED)
    queries, voters = np.divmod(cells, n_voters)
    closeness = radii[queries] - distances.ravel()[cells]
    allowed = query_groups[queries] != voter_groups[voters]
    starts = np.searchsorted(queries[allowed], np.arange(n_queries + 1))
    return sparse.csr_array((closeness[allowed], voters[allowed], starts), distances.shape)


def vote_slopes(
    closeness: sparse.csr_array, query_labels: sparse.csr_array, voter_labels: sparse.csr_array
) -> sparse.csr_array:
    """Return what each query's likelihood would gain if each of its voters were further away.

    Votes weigh by closeness. The likelihood is the mean over the query's own labels of
    log(share of the votes + SMOOTHING), and a voter's usefulness is its slope along that voter's
    weight. What closeness already foretells of the usefulness is taken out: otherwise every
    feature would gain by its variance alone, from making the vote sharper.
    """
    slopes = closeness.copy()
    if closeness.nnz:
        _fill_slopes(
            slopes.data,
            closeness.data,
            Compressed.pattern_of(closeness),
            Compressed.pattern_of(query_labels),
            Compressed.pattern_of(voter_labels),
            float(closeness.data.mean()),
            np.zeros(voter_labels.shape[1]),
            np.zeros(voter_labels.shape[1]),
        )
    return slopes


@kernel
def _fill_slopes(
    slopes: np.ndarray,
    closeness: np.ndarray,
    neighbours: Compressed,
    query_labels: Compressed,
    voter_labels: Compressed,
    mean_closeness: float,
    votes: np.ndarray,
    worth: np.ndarray,
) -> None:
    """`votes` and `worth` are scratch space, with a cell for each label."""
    starts, voters, _ = neighbours
    label_starts, labels, _ = voter_labels
    for query in range(len(starts) - 1):
        first, last = starts[query], starts[query + 1]
        for label in range(len(votes)):
            votes[label] = worth[label] = 0

        total = 0.0
        for pair in range(first, last):
            total += closeness[pair]
            for cell in range(label_starts[voters[pair]], label_starts[voters[pair] + 1]):
                votes[labels[cell]] += closeness[pair]
        first_own, last_own = query_labels.starts[query], query_labels.starts[query + 1]
        for cell in range(first_own, last_own):
            label = query_labels.indices[cell]
            worth[label] = 1 / (votes[label] / total + SMOOTHING) / (last_own - first_own)
        for pair in range(first, last):
            usefulness = 0.0
            for cell in range(label_starts[voters[pair]], label_starts[voters[pair] + 1]):
                usefulness += worth[labels[cell]]
            slopes[pair] = usefulness

        _remove_trend(slopes[first:last], closeness[first:last], total)
        # The mean over all queries keeps a tight neighbourhood from outweighing the others.
        spread = total / (last - first) + mean_closeness
        for pair in range(first, last):
            slopes[pair] *= -closeness[pair] / total / spread


@subkernel
def _remove_trend(values: np.ndarray, closeness: np.ndarray, total: float) -> None:
    """Leave the residuals of a line through the values over closeness, weighted by closeness."""
    mean_value = centre = 0.0
    for at in range(len(values)):
        mean_value += closeness[at] / total * values[at]
        centre += closeness[at] / total * closeness[at]
    covariance, variance = 0.0, total * (TIED * TIED)
    for at in range(len(values)):
        offset = closeness[at] - centre
        covariance += closeness[at] * offset * (values[at] - mean_value)
        variance += closeness[at] * (offset * offset)
    for at in range(len(values)):
        values[at] -= mean_value + covariance / variance * (closeness[at] - centre)
