"""Gradient boosting on binned columns, with all the trees of a model in one compiled call.

A library spends longer on setting up each small tree than on growing it. The growing is the usual
kind (Ke et al., 2017): sums of gradients for each bin, the best leaf split first, and the larger
child's sums found by subtraction. A gradient and its hessian are held as one complex number, so
that one addition sums both. Bin 0 holds the missing values.

A tree is a list of splits: split s moves some rows of an earlier leaf to the new leaf s + 1.
Everything is a plain loop, because array expressions take numba seconds to compile.
"""

import math

import numpy as np

from featsift.numeric.kernel import kernel, subkernel

CATEGORY_SMOOTHING = 5.0  # added to a category's hessian when categories are put in order
LEAST_GAIN = 1e-9


@kernel
def grow_trees(
    codes: np.ndarray,
    n_bins: np.ndarray,
    unordered: np.ndarray,
    target: np.ndarray,
    scores: np.ndarray,
    logistic: bool,
    rate: float,
    penalty: float,
    least_weight: float,
    free_leaves: int,
    least_chi_squared: float,
    allowed: np.ndarray,
    parents: np.ndarray,
    columns: np.ndarray,
    moves: np.ndarray,
    values: np.ndarray,
    gains: np.ndarray,
) -> None:
    """Fill the last five arrays, which `Trees` describes, and add the trees to `scores`.

    A tree grows beyond `free_leaves` only while its splits are significant.
    """
    n_rows, n_columns = codes.shape
    n_trees, n_leaves = values.shape
    width = moves.shape[2]
    sums = np.empty((n_leaves, n_columns, width), np.complex128)
    slopes = np.empty(n_rows, np.complex128)
    rows, spare = np.empty(n_rows, np.int64), np.empty(n_rows, np.int64)
    start, stop = np.empty(n_leaves, np.int64), np.empty(n_leaves, np.int64)
    slot = np.empty(n_leaves, np.int64)  # where in `sums` each leaf is
    order = np.empty(width, np.int64)
    best_gain, best_column = np.empty(n_leaves, np.float64), np.empty(n_leaves, np.int64)
    best_move = np.empty((n_leaves, width), np.uint8)

    for tree in range(n_trees):
        variance = 1.0 if logistic else 0.0
        for row in range(n_rows):
            rows[row] = row
            if logistic:
                chance = 1 / (1 + math.exp(-scores[row]))
                slopes[row] = complex(target[row] - chance, chance * (1 - chance))
            else:
                slopes[row] = complex(target[row] - scores[row], 1.0)
                variance += slopes[row].real ** 2 / n_rows
        start[0], stop[0], slot[0] = 0, n_rows, 0
        parent = n_grown = start[0]  # a literal 0 would make numba compile subkernels twice
        while n_grown < n_leaves:
            new = n_grown
            if new:
                for each in range(new - 1, -1, -1):
                    if each == new - 1 or best_gain[each] >= best_gain[parent]:
                        parent = each
                needed = least_chi_squared * variance if new >= free_leaves else 0.0
                if best_gain[parent] <= needed + LEAST_GAIN:
                    break
                column = best_column[parent]
                parents[tree, new - 1], columns[tree, new - 1] = parent, column
                gains[column] += best_gain[parent]
                for code in range(width):
                    moves[tree, new - 1, code] = best_move[parent, code]
                _divide(codes, column, moves[tree, new - 1], rows, spare, start, stop, parent, new)
            n_grown += 1

            smaller = new
            slot[new] = new
            if stop[parent] - start[parent] < stop[new] - start[new]:
                smaller = parent
                slot[new], slot[parent] = slot[parent], new
            _add_up(codes, n_bins, slopes, rows[start[smaller] : stop[smaller]], sums[new])
            if new:
                _subtract(sums[slot[parent + new - smaller]], sums[new], n_bins)
            for each in range(parent, new + 1, max(new - parent, 1)):  # the one or two new leaves
                if n_grown < n_leaves:
                    best_gain[each], best_column[each] = _best_split(
                        sums[slot[each]],
                        n_bins,
                        unordered,
                        allowed[tree],
                        penalty,
                        least_weight,
                        order,
                        best_move[each],
                    )

        for each in range(n_grown):
            total = 0j
            for code in range(n_bins[0]):
                total += sums[slot[each], 0, code]
            value = values[tree, each] = rate * total.real / (total.imag + penalty)
            for place in range(start[each], stop[each]):
                scores[rows[place]] += value


@kernel
def add_trees(
    codes: np.ndarray,
    parents: np.ndarray,
    columns: np.ndarray,
    moves: np.ndarray,
    values: np.ndarray,
    scores: np.ndarray,
) -> None:
    """Add the value of each row's leaf in each tree to `scores`."""
    n_rows, n_leaves = len(scores), values.shape[1]
    rows, spare = np.empty(n_rows, np.int64), np.empty(n_rows, np.int64)
    start, stop = np.empty(n_leaves, np.int64), np.empty(n_leaves, np.int64)
    for tree in range(len(values)):
        for row in range(n_rows):
            rows[row] = row
        start[0], stop[0] = 0, n_rows
        n_grown = 1
        for new in range(1, n_leaves):
            parent, column = parents[tree, new - 1], columns[tree, new - 1]
            if parent >= 0:
                _divide(codes, column, moves[tree, new - 1], rows, spare, start, stop, parent, new)
                n_grown += 1
        for each in range(n_grown):
            for place in range(start[each], stop[each]):
                scores[rows[place]] += values[tree, each]


@subkernel
def _divide(
    codes: np.ndarray,
    column: int,
    move: np.ndarray,
    rows: np.ndarray,
    spare: np.ndarray,
    start: np.ndarray,
    stop: np.ndarray,
    parent: int,
    new: int,
) -> None:
    """Give the end of the parent's stretch of `rows` to the new leaf, with no branch to predict."""
    staying, moving = start[parent], 0
    for place in range(start[parent], stop[parent]):
        row = rows[np.uint64(place)]
        moves = move[codes[np.uint64(row), np.uint64(column)]]
        rows[np.uint64(staying)] = spare[np.uint64(moving)] = row
        staying += 1 - moves
        moving += moves
    for place in range(moving):
        rows[np.uint64(staying + place)] = spare[place]
    start[new], stop[new], stop[parent] = staying, stop[parent], staying


@subkernel
def _add_up(
    codes: np.ndarray, n_bins: np.ndarray, slopes: np.ndarray, rows: np.ndarray, sums: np.ndarray
) -> None:
    for column in range(len(n_bins)):
        for code in range(n_bins[column]):
            sums[column, code] = 0
    for place in range(len(rows)):
        row = np.uint64(rows[place])
        slope = slopes[row]
        for column in range(len(n_bins)):
            sums[column, codes[row, column]] += slope


@subkernel
def _subtract(whole: np.ndarray, part: np.ndarray, n_bins: np.ndarray) -> None:
    for column in range(len(n_bins)):
        for code in range(n_bins[column]):
            whole[column, code] -= part[column, code]


@subkernel
def _best_split(
    sums: np.ndarray,
    n_bins: np.ndarray,
    unordered: np.ndarray,
    allowed: np.ndarray,
    penalty: float,
    least_weight: float,
    order: np.ndarray,
    move: np.ndarray,
) -> tuple[float, int]:
    """Return the gain and the column of a leaf's best split, and mark the bins that it moves."""
    total = 0j
    for code in range(n_bins[0]):
        total += sums[0, code]
    unsplit = total.real * total.real / (total.imag + penalty)
    best, best_column = unsplit, 0
    if total.imag < 2 * least_weight:
        return 0.0, 0

    for column in range(len(n_bins)):
        if not allowed[column]:
            continue
        bins, count = sums[column], n_bins[column]
        has_missing = bins[0].imag > LEAST_GAIN
        # Numbers are tried with the missing values first and, if there are any, last.
        for shift in range(2 if has_missing and not unordered[column] else 1):
            for place in range(count):
                order[place] = place + shift
            if shift:
                order[count - 1] = 0
            if unordered[column]:
                _sort_by_mean(bins, order, count)

            left, cut, weight_before = 0j, -1, 0.0
            for place in range(count - 1):
                left += bins[np.uint64(order[place])]
                right = total - left
                if left.imag < least_weight or right.imag < least_weight:
                    continue
                left_weight, right_weight = left.imag + penalty, right.imag + penalty
                squares = left.real**2 * right_weight + right.real**2 * left_weight
                if squares > (best + LEAST_GAIN) * left_weight * right_weight:
                    best = squares / (left_weight * right_weight)
                    cut, weight_before = place, left.imag
            if cut >= 0:
                best_column = column
                for place in range(count):
                    move[order[place]] = place > cut
                if not has_missing:  # later ones follow the majority
                    move[0] = weight_before < total.imag / 2
    return best - unsplit, best_column


@subkernel
def _sort_by_mean(bins: np.ndarray, order: np.ndarray, count: int) -> None:
    """The best division of categories is a cut in the order of their mean gradients."""
    for code in range(count):
        mean = bins[code].real / (bins[code].imag + CATEGORY_SMOOTHING)
        place = code
        while place:
            before = bins[order[place - 1]]
            if before.real <= (mean + LEAST_GAIN) * (before.imag + CATEGORY_SMOOTHING):
                break
            order[place] = order[place - 1]
            place -= 1
        order[place] = code


@kernel
def find_edges(ordered: np.ndarray, n_known: np.ndarray, edges: np.ndarray) -> None:
    """Cut each sorted column into bins of about as many rows. A frequent value gets its own bin.

    `ordered` and `edges` have a row for each column. Edges that are not needed stay as they are.
    """
    for column in range(len(ordered)):
        values, n_rows = ordered[column], n_known[column]
        n_steps = 0
        for row in range(1, n_rows):
            n_steps += values[row] > values[row - 1]
        n_edges = first = 0
        for row in range(1, n_rows):
            if values[row] > values[row - 1]:
                edges_left = edges.shape[1] - n_edges
                full = (row - first) * (edges_left + 1) >= n_rows - first
                share = min(row + (n_rows - first) // (edges_left + 1), n_rows - 1)
                frequent = values[share] == values[row]
                if edges_left and (full or frequent or n_steps <= edges_left):
                    edges[column, n_edges] = values[row - 1] / 2 + values[row] / 2
                    n_edges, first = n_edges + 1, row
                n_steps -= 1


@kernel
def find_bins(values: np.ndarray, edges: np.ndarray, codes: np.ndarray) -> None:
    """Set each code to 1 + the number of its column's edges below the value, or 0 if missing."""
    for row in range(values.shape[0]):
        for column in range(values.shape[1]):
            value, below, span = values[row, column], 0, edges.shape[1]
            while span > 1:
                half = span // 2
                below += half * (edges[column, np.uint64(below + half - 1)] < value)
                span -= half
            below += edges[column, below] < value
            codes[row, column] = 0 if math.isnan(value) else 1 + below
