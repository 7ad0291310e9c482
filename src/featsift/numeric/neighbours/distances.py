"""Squared distances between rows: exact for some pairs, or rough for all at once."""

from typing import NamedTuple

import numpy as np

from featsift.numeric.compressed import Compressed
from featsift.numeric.kernel import kernel, subkernel, summing_kernel


class Scales(NamedTuple):
    """How each column's differences count."""

    low: np.ndarray
    span: np.ndarray  # infinite for a constant column
    weights: np.ndarray  # at most 1
    nominal: np.ndarray


@subkernel
def difference(a: float, b: float, low: float, span: float, nominal: bool) -> float:
    """One column's difference. A missing number is as far from the other side as can be."""
    both_known = (a == a) & (b == b)
    scaled = (a - b if both_known else (a if a == a else b) - low) / span
    farthest = scaled if scaled > 1 - scaled else 1 - scaled
    if_missing = farthest if farthest == farthest else 1.0
    if_nominal = 1.0 if a != b else 0.0
    if_numeric = scaled if both_known else if_missing
    return if_nominal if nominal else if_numeric


@summing_kernel
def dense_distances(
    queries: np.ndarray,
    rows: np.ndarray,
    pairs: np.ndarray,
    scales: Scales,
    n_columns: int,
    distances: np.ndarray,
) -> None:
    """For each pair of a query and a row, the exact squared distance over the first columns."""
    low, span, weights, nominal = scales
    for pair in range(len(distances)):
        a, b, total = queries[pairs[pair, 0]], rows[pairs[pair, 1]], 0.0
        for at in range(n_columns):
            step = weights[at] * difference(a[at], b[at], low[at], span[at], nominal[at])
            total += step * step
        distances[pair] = total


@kernel
def sparse_distances(
    queries: Compressed,
    rows: Compressed,
    pairs: np.ndarray,
    scales: Scales,
    n_columns: int,
    distances: np.ndarray,
) -> None:
    """The same for sparse rows, by merging their rising column indices."""
    low, span, weights, nominal = scales
    for pair in range(len(distances)):
        query, row, total = pairs[pair, 0], pairs[pair, 1], 0.0
        i, j = queries.starts[query], rows.starts[row]
        while True:
            left = queries.indices[i] if i < queries.starts[query + 1] else n_columns
            right = rows.indices[j] if j < rows.starts[row + 1] else n_columns
            at = left if left < right else right
            if at >= n_columns:
                break
            a = queries.values[i] if left == at else 0.0
            b = rows.values[j] if right == at else 0.0
            step = weights[at] * difference(a, b, low[at], span[at], nominal[at])
            total += step * step
            i, j = np.uint32(i + (left == at)), np.uint32(j + (right == at))
        distances[pair] = total


@kernel
def add_sparse_products(
    sums: np.ndarray,
    queries: Compressed,
    chosen: np.ndarray,
    postings: Compressed,
    first: int,
    end: int,
) -> None:
    """Add -2ab for the columns from `first` to `end`, visiting only the rows that have them."""
    for at in range(len(chosen)):
        of_query, query = sums[at], chosen[at]
        for cell in range(queries.starts[query], queries.starts[query + 1]):
            column, weight = queries.indices[cell], np.float32(-2) * queries.values[cell]
            if first <= column < end:
                for posting in range(postings.starts[column], postings.starts[column + 1]):
                    of_query[postings.indices[posting]] += weight * postings.values[posting]


@kernel
def add_differences(
    sums: np.ndarray,
    queries: np.ndarray,
    columns: np.ndarray,
    weights: np.ndarray,
    nominal: np.ndarray,
) -> None:
    """Add the squares of `difference`, in loops plain enough to vectorise.

    A numeric column runs from 0 to its weight.
    """
    zero = np.float32(0)
    for at in range(len(sums)):
        of_query = sums[at]
        for position in range(len(columns)):
            a, column, top = queries[position, at], columns[position], weights[position]
            if nominal[position]:
                for row in range(len(column)):
                    of_query[row] += top * top if a != column[row] else zero
            elif a == a:
                farthest = a if a > top - a else top - a
                for row in range(len(column)):
                    b = column[row]
                    step = a - b if b == b else farthest
                    of_query[row] += step * step
            else:
                for row in range(len(column)):
                    b = column[row]
                    farthest = b if b > top - b else top - b
                    step = farthest if b == b else top
                    of_query[row] += step * step
