"""Rows that are exact copies of others. A model that has seen a row gets its copy right."""

import numpy as np

from featsift.core.prepared import Prepared
from featsift.core.row_hashes import row_hashes

COPIES_BY_CHANCE = 0.1  # if chance explains this share of the copies, rows repeat by nature


def originals(data: Prepared) -> np.ndarray:
    """For each row, the first row that it copies, or else itself.

    Rows that repeat by nature are no copies. They do if the same features often come with another
    target, or if rows repeat as well once each column is shuffled.
    """
    features = row_hashes(data.X)
    targets = row_hashes(data.Y)
    rows, first = np.arange(len(data.Y)), _first_alike(features, targets)
    is_copy = first != rows
    by_chance = COPIES_BY_CHANCE * is_copy.sum()
    if not is_copy.any() or ((_first_alike(features) != rows) & ~is_copy).sum() >= by_chance:
        return rows
    shuffled = _first_alike(row_hashes(data.X, shuffled=True), targets)
    return first if (shuffled != rows).sum() < by_chance else rows


def copied_rows(data: Prepared) -> np.ndarray:
    """Mask of the rows that copy an earlier one."""
    return originals(data) != np.arange(len(data.Y))


def _first_alike(*hashes: np.ndarray) -> np.ndarray:
    keys = np.column_stack(hashes)
    _, first, kind_of_row = np.unique(keys, axis=0, return_index=True, return_inverse=True)
    return first[kind_of_row]
