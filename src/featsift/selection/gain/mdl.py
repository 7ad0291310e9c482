"""Information gain of every feature for every label, with MDL discretisation (Fayyad and Irani).

Each column is sorted once for all labels and folded into groups of equal values. Entropies come
from a table of n·ln n, and cuts are sought on class boundaries only.
"""

from collections.abc import Iterator
from math import log, log2
from typing import NamedTuple, Self

import numpy as np
from scipy import sparse
from scipy.special import xlogy

from featsift.core.features import Features
from featsift.core.progress import progress
from featsift.numeric.compressed import Compressed
from featsift.numeric.kernel import kernel, subkernel

LN2 = log(2)
LOG2_OF_7 = log2(3**2 - 2)
POSITIVE, NEGATIVE = 1, 2  # bits for the classes in a group
CELLS_AT_ONCE = 1 << 22


class Groups(NamedTuple):
    """One column's groups of equal values, in rising order, and then its missing values."""

    of_cell: np.ndarray
    sizes: np.ndarray
    positives: np.ndarray  # (labels, groups)


class Boundaries(NamedTuple):
    """What lies before each place where a column may be cut, for one label."""

    rows: np.ndarray
    positives: np.ndarray
    groups: np.ndarray


class Scratch(NamedTuple):
    """Room for the work on one column."""

    groups: Groups
    boundaries: Boundaries
    pending: np.ndarray  # a stack of the right ends of the intervals still to be split

    @classmethod
    def of(cls, columns: Compressed, n_labels: int) -> Self:
        length = int(np.diff(columns.starts).max()) + 3
        of_cell, sizes = np.empty((2, length), np.uint32)
        groups = Groups(of_cell, sizes, np.empty((n_labels, length), np.uint32))
        return cls(groups, Boundaries(*np.zeros((3, length), np.uint32)), np.empty(length, int))


def information_gain(features: Features, Y: np.ndarray) -> np.ndarray:
    """Return the gains in bits, of shape (n_features, n_labels), for 0/1 labels Y."""
    n_rows, n_labels = Y.shape
    counts = np.arange(n_rows + 1.0)
    n_log_n = xlogy(counts, counts)
    step = max(1, 4 * CELLS_AT_ONCE // n_rows)
    blocks = [slice(first, first + step) for first in range(0, n_labels, step)]
    labels = [Compressed.pattern_of(Y[:, block]) for block in blocks]
    gains = np.zeros((features.shape[1], n_labels))
    for part, columns in _sorted_columns(features):
        nominal = features.nominal[part]
        for block, of_block in zip(blocks, labels, strict=True):
            found = np.zeros(gains[part, block].shape)
            totals = np.bincount(of_block.indices, minlength=len(found.T))
            scratch = Scratch.of(columns, len(totals))
            _gains(columns, nominal, of_block, totals, n_log_n, scratch, found)
            gains[part, block] = found
    return gains


def _sorted_columns(features: Features) -> Iterator[tuple[np.ndarray | slice, Compressed]]:
    """Yield blocks of the columns that may gain, each column's cells by rising value, NaN last."""
    values, (n_rows, n_columns) = features.values, features.shape
    if isinstance(values, np.ndarray):
        varying, step = np.flatnonzero(~features.constant), max(1, CELLS_AT_ONCE // n_rows)
        for first in progress(range(0, len(varying), step), "Information gain", unit="block"):
            part = varying[first : first + step]
            block = np.ascontiguousarray(values.T[part])
            rising = block.argsort()
            order = Compressed.pattern(np.arange(len(block) + 1) * n_rows, rising.ravel())
            yield part, order._replace(values=np.take_along_axis(block, rising, axis=1).ravel())
        return
    starts, rows, cells = Compressed.of(sparse.csc_array(values))
    if (cells != cells[:1]).any():  # 0/1 data needs no sorting
        rising = np.lexsort((cells, np.repeat(np.arange(n_columns), np.diff(starts))))
        rows, cells = rows[rising], cells[rising]
    yield slice(None), Compressed(starts, rows, cells)


@kernel
def _gains(
    columns: Compressed,
    nominal: np.ndarray,
    labels: Compressed,
    totals: np.ndarray,
    n_log_n: np.ndarray,
    scratch: Scratch,
    gains: np.ndarray,
) -> None:
    groups, boundaries, pending = scratch
    n_rows = len(labels.starts) - 1
    for column in range(len(nominal)):
        start, stop = columns.starts[column], columns.starts[column + 1]
        rows, values = columns.indices[start:stop], columns.values[start:stop]
        n_groups = _group(rows, values, labels, totals, groups)
        if n_groups < 2:
            continue
        for label in range(len(totals)):
            if not 0 < totals[label] < n_rows:
                continue
            positives = groups.positives[label]
            n_bins = _find_boundaries(
                groups.sizes, positives, n_groups, nominal[column], boundaries
            )
            if not nominal[column]:
                n_bins = _discretise(boundaries, n_bins, pending, n_log_n)
            if n_bins > 1:
                gains[column, label] = _gain(boundaries, n_bins, n_rows, totals[label], n_log_n)


@subkernel
def _group(
    rows: np.ndarray, values: np.ndarray, labels: Compressed, totals: np.ndarray, groups: Groups
) -> int:
    """Count rows and positives per distinct value; return the number of values.

    Missing values form one further group. The zeros that a sparse column omits get what is left.
    """
    of_cell, sizes, positives = groups
    n_zeros = len(labels.starts) - 1 - len(rows)
    n_groups, zero_group, previous = 0, -1, np.nan
    for at in range(len(values)):
        value = values[at]
        if n_zeros and zero_group < 0 and not value < 0:
            zero_group, n_groups = n_groups, n_groups + 1
        known = value == value
        n_groups += known & (value != previous)
        of_cell[at] = n_groups - 1 if known else n_groups
        previous = value
    if n_zeros and zero_group < 0:
        zero_group, n_groups = n_groups, n_groups + 1

    for group in range(n_groups + 1):
        sizes[group] = 0
    for label in range(len(totals)):
        for group in range(n_groups + 1):
            positives[label, group] = 0
    for at in range(len(rows)):
        row, own = rows[at], of_cell[at]
        sizes[own] += 1
        for cell in range(labels.starts[row], labels.starts[row + 1]):
            positives[labels.indices[cell], own] += 1
    if n_zeros:
        sizes[zero_group] = n_zeros
        for label in range(len(totals)):
            left = totals[label]
            for group in range(n_groups + 1):
                left -= positives[label, group]
            positives[label, zero_group] = left
    return n_groups


@subkernel
def _find_boundaries(
    sizes: np.ndarray, positives: np.ndarray, n_groups: int, nominal: bool, boundaries: Boundaries
) -> int:
    """Store the boundaries after the one at 0, and return their number.

    Neighbouring numeric groups that are wholly of one class merge: no best cut lies between them.
    """
    n_boundaries, n_rows, n_positive, previous = 0, 0, 0, -1
    for group in range(n_groups):
        size, positive = sizes[group], positives[group]
        classes = (POSITIVE if positive > 0 else 0) | (NEGATIVE if positive < size else 0)
        n_boundaries += (classes != previous) | (classes == POSITIVE | NEGATIVE) | nominal
        n_rows, n_positive, previous = n_rows + size, n_positive + positive, classes
        last = np.uint32(n_boundaries)
        boundaries.rows[last] = n_rows
        boundaries.positives[last] = n_positive
        boundaries.groups[last] = group + 1
    return n_boundaries


@subkernel
def _discretise(
    boundaries: Boundaries, n_boundaries: int, pending: np.ndarray, n_log_n: np.ndarray
) -> int:
    """Split from left to right, keep the accepted boundaries, and return the number of bins."""
    first, n_bins, depth = 0, 0, 0
    pending[0] = n_boundaries
    while depth >= 0:
        last = pending[depth]
        cut = _accepted_cut(boundaries, first, last, n_log_n) if last - first > 1 else 0
        if cut:
            depth += 1
            pending[depth] = cut
        else:
            n_bins += 1
            boundaries.rows[n_bins] = boundaries.rows[last]
            boundaries.positives[n_bins] = boundaries.positives[last]
            first, depth = last, depth - 1
    return n_bins


@subkernel
def _accepted_cut(boundaries: Boundaries, first: int, last: int, n_log_n: np.ndarray) -> int:
    """The leftmost boundary of least entropy if the MDL criterion accepts it, else 0."""
    rows, positives = boundaries.rows[first : last + 1], boundaries.positives[first : last + 1]
    size, positive = np.uint64(rows[-1] - rows[0]), np.uint64(positives[-1] - positives[0])
    cut, highest, least = 0, -np.inf, np.inf
    for at in range(1, last - first):
        left, left_positive = np.uint64(rows[at] - rows[0]), np.uint64(positives[at] - positives[0])
        right, right_positive = size - left, positive - left_positive
        # The terms are summed in Weka's order, which settles ties as it does.
        fit = n_log_n[left - left_positive] + n_log_n[left_positive] - n_log_n[left]
        fit = fit + n_log_n[right - right_positive] + n_log_n[right_positive] - n_log_n[right]
        if fit > highest and -fit / (size * LN2) < least:
            cut, highest, least = at, fit, -fit / (size * LN2)

    left, left_positive = np.uint64(rows[cut] - rows[0]), np.uint64(positives[cut] - positives[0])
    whole = _entropy(size, positive, n_log_n)
    sides = _entropy(left, left_positive, n_log_n)
    sides += _entropy(size - left, positive - left_positive, n_log_n)
    # Whatever has any entropy has both classes, so Fayyad and Irani's k is 2 wherever it counts.
    delta = LOG2_OF_7 - 2 * (whole - sides)
    n_candidates = boundaries.groups[last] - boundaries.groups[first] - 1
    gain = whole - least
    return first + cut if gain > 0 and gain > (log2(n_candidates) + delta) / size else 0


@subkernel
def _entropy(size: np.uint64, positive: np.uint64, n_log_n: np.ndarray) -> float:
    return (n_log_n[size] - n_log_n[size - positive] - n_log_n[positive]) / (size * LN2)


@subkernel
def _gain(bins: Boundaries, n_bins: int, n_rows: int, total: int, n_log_n: np.ndarray) -> float:
    """Entropy less conditional entropy. Missing values spread over the bins by their sizes."""
    conditional, n_known = 0.0, bins.rows[n_bins]
    missing_positive = total - bins.positives[n_bins]
    for at in range(n_bins):
        size = np.uint64(bins.rows[at + 1] - bins.rows[at])
        positive = np.uint64(bins.positives[at + 1] - bins.positives[at])
        if n_known == n_rows:
            conditional += n_log_n[size] - n_log_n[size - positive] - n_log_n[positive]
        else:
            weight = size / n_known * n_rows
            share = (positive + size / n_known * missing_positive) / weight
            if 0 < share < 1:
                conditional -= weight * (share * log(share) + (1 - share) * log(1 - share))
    whole = n_log_n[n_rows] - n_log_n[n_rows - total] - n_log_n[total]
    return (whole - conditional) / (n_rows * LN2) if whole > conditional else 0.0
