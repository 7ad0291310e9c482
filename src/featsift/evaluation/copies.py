"""Rows that are exact copies of others. A model that has seen a row gets its copy right."""

import numpy as np
import pandas as pd

from featsift.core.features import Matrix, column_blocks
from featsift.core.prepared import Prepared

COPIES_BY_CHANCE = 0.1  # if chance explains this share of the copies, rows repeat by nature


def originals(data: Prepared) -> np.ndarray:
    """For each row, the first row that it copies, or else itself.

    Rows that repeat by nature are no copies. They do if the same features often come with another
    target, or if rows repeat as well once each column is shuffled.
    """
    features = _fingerprints(data.X, shuffled=False)
    targets = _fingerprints(data.Y, shuffled=False)
    rows, first = np.arange(len(data.Y)), _first_alike(features, targets)
    is_copy = first != rows
    by_chance = COPIES_BY_CHANCE * is_copy.sum()
    if not is_copy.any() or ((_first_alike(features) != rows) & ~is_copy).sum() >= by_chance:
        return rows
    shuffled = _first_alike(_fingerprints(data.X, shuffled=True), targets)
    return first if (shuffled != rows).sum() < by_chance else rows


def copied_rows(data: Prepared) -> np.ndarray:
    """Mask of the rows that copy an earlier one."""
    return originals(data) != np.arange(len(data.Y))


def _first_alike(*fingerprints: np.ndarray) -> np.ndarray:
    keys = np.column_stack(fingerprints)
    _, first, kind_of_row = np.unique(keys, axis=0, return_index=True, return_inverse=True)
    return first[kind_of_row]


def _fingerprints(values: Matrix, shuffled: bool) -> np.ndarray:
    """A hash of each row: the sum of its cells' hashes, each times a number for its column."""
    random, n_rows = np.random.default_rng(0), values.shape[0]
    factors = pd.util.hash_array(np.arange(values.shape[1])) | 1
    sums = np.zeros(n_rows, np.uint64)
    if not isinstance(values, np.ndarray):
        cells = values.tocoo()
        rows = random.integers(n_rows, size=cells.nnz) if shuffled else cells.row
        np.add.at(sums, rows, pd.util.hash_array(cells.data) * factors[cells.col])
        return sums
    for block in column_blocks(values):
        hashes = pd.util.hash_array(values[:, block].ravel() + 0.0).reshape(n_rows, -1)
        sums += (random.permuted(hashes, axis=0) if shuffled else hashes) @ factors[block]
    return sums
