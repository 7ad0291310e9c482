"""Equal-frequency discretisation, into a form that stays sparse."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy import sparse

from featsift.core.errors import require_count
from featsift.core.features import Features
from featsift.numeric.compressed import stored_columns
from featsift.numeric.kernel import kernel, subkernel


class DiscreteFeatures(NamedTuple):
    """Discrete features. One bin of each is *implicit*: it holds the rows that no other does."""

    members: sparse.csr_array  # (n_rows, n_bins): which rows are in each explicit bin
    starts: np.ndarray  # feature f owns the bins from starts[f] up to starts[f + 1]

    def of_rows(self, rows: np.ndarray) -> "DiscreteFeatures":
        """Keep the bins, and only these rows."""
        return DiscreteFeatures(self.members[rows], self.starts)

    def of_features(self, mask: np.ndarray) -> "DiscreteFeatures":
        sizes = np.diff(self.starts)
        return DiscreteFeatures(
            self.members[:, np.repeat(mask, sizes)], np.append(0, sizes[mask].cumsum())
        )


def discretise(features: Features, n_bins: int) -> DiscreteFeatures:
    """Cut numeric features into `n_bins` bins of about equal size.

    Each value of a nominal feature is a bin, and so are a feature's missing values.
    """
    require_count("n_bins", n_bins, 2)
    n_rows = features.shape[0]
    columns = stored_columns(features.values)
    ordered = columns.data.copy()
    for start, stop in pairwise(columns.indptr.tolist()):
        ordered[start:stop].sort()  # numpy sorts several times faster than a kernel can
    most_bins = np.where(features.nominal, n_rows, min(n_bins, n_rows))
    numbers, starts = _number_bins(columns.data, ordered, columns.indptr, most_bins, n_rows)
    columns.data = numbers
    columns.eliminate_zeros()
    rows = columns.tocsr()
    ones, bin_of_cell = np.ones(rows.nnz, bool), rows.data - 1
    members = sparse.csr_array((ones, bin_of_cell, rows.indptr), shape=(n_rows, starts[-1]))
    return DiscreteFeatures(members, starts)


@kernel
def _number_bins(
    values: np.ndarray, ordered: np.ndarray, bounds: np.ndarray, most_bins: np.ndarray, n_rows: int
) -> tuple[np.ndarray, np.ndarray]:
    """Return each stored value's bin, counted from 1 over all features, or 0 if it is implicit.

    The implicit bin is that of the zeros which are not stored, or else the largest.
    """
    numbers = np.zeros(len(values), np.int32)
    starts = np.zeros(len(bounds), np.int64)
    tops, totals = np.empty(n_rows + 1), np.empty(n_rows + 1, np.int64)
    for feature in range(len(most_bins)):
        start, stop = bounds[feature], bounds[feature + 1]
        n_zeros = n_rows - (stop - start)
        n_bins = _distinct_values(ordered[start:stop], n_zeros, tops, totals)
        if n_bins > most_bins[feature]:
            n_bins = _merge_evenly(tops, totals, n_bins, most_bins[feature])
        if n_bins == 0 or totals[n_bins - 1] < n_rows:
            tops[n_bins], totals[n_bins] = np.nan, n_rows
            n_bins += 1

        implicit = _bin_of(0.0, tops, n_bins) if n_zeros else _largest(totals, n_bins)
        for at in range(start, stop):
            own = _bin_of(values[at], tops, n_bins)
            number = starts[feature] + own + (1 if own < implicit else 0)
            numbers[at] = 0 if own == implicit else number
        starts[feature + 1] = starts[feature] + n_bins - 1
    return numbers, starts


@subkernel
def _distinct_values(
    ordered: np.ndarray, n_zeros: int, tops: np.ndarray, totals: np.ndarray
) -> int:
    """Write the distinct known values, and the number of rows up to each. Return how many."""
    n_distinct, total, at = 0, 0, 0
    while True:
        value = ordered[at] if at < len(ordered) else np.nan
        if n_zeros and not value < 0:
            value, total, n_zeros = 0.0, total + n_zeros, 0
        elif np.isnan(value):
            return n_distinct
        else:
            total, at = total + 1, at + 1
        if n_distinct == 0 or value != tops[n_distinct - 1]:
            n_distinct += 1
        tops[n_distinct - 1], totals[n_distinct - 1] = value, total


@subkernel
def _merge_evenly(tops: np.ndarray, totals: np.ndarray, n_distinct: int, n_bins: int) -> int:
    """Keep the cut between values that is nearest to each quantile. Return the number of bins."""
    n_known, last = totals[n_distinct - 1], n_distinct - 1
    cuts, n_cuts, cut = np.empty(n_bins, np.int64), 0, 0
    for k in range(1, n_bins):
        while cut + 1 < last and (totals[cut] + totals[cut + 1]) * n_bins <= 2 * k * n_known:
            cut += 1
        if n_cuts == 0 or cuts[n_cuts - 1] != cut:
            cuts[n_cuts] = cut
            n_cuts += 1
    cuts[n_cuts] = last
    for kept in range(n_cuts + 1):
        tops[kept], totals[kept] = tops[cuts[kept]], totals[cuts[kept]]
    return n_cuts + 1


@subkernel
def _bin_of(value: float, tops: np.ndarray, n_bins: int) -> int:
    """Return the first bin whose top is not below the value; the last for a missing value."""
    first = 0
    while n_bins > 1:
        half = n_bins // 2
        first += 0 if value <= tops[first + half - 1] else half
        n_bins -= half
    return first


@subkernel
def _largest(totals: np.ndarray, n_bins: int) -> int:
    largest, size = 0, totals[0]
    for each in range(1, n_bins):
        if totals[each] - totals[each - 1] > size:
            largest, size = each, totals[each] - totals[each - 1]
    return largest
