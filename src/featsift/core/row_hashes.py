"""Telling equal rows by a hash: the sum of their cells' hashes, each times a number per column."""

import numpy as np
import pandas as pd
from scipy import sparse

from featsift.core.features import column_blocks


def row_hashes(
    values: np.ndarray | sparse.sparray, columns: list[int] | None = None, *, shuffled: bool = False
) -> np.ndarray:
    """Only `columns` count, if given. With `shuffled`, each column's cells go to random rows."""
    random, (n_rows, n_columns) = np.random.default_rng(0), values.shape
    factors = pd.util.hash_array(np.arange(n_columns)) | 1
    if columns is not None:
        factors[~np.isin(np.arange(n_columns), columns)] = 0
    sums = np.zeros(n_rows, np.uint64)
    if not isinstance(values, np.ndarray):
        cells = values.tocoo()
        rows = random.integers(n_rows, size=cells.nnz) if shuffled else cells.row
        np.add.at(sums, rows, _cell_hashes(cells.data) * factors[cells.col])
        return sums
    for block in column_blocks(values):
        hashes = _cell_hashes(values[:, block].ravel()).reshape(n_rows, -1)
        sums += (random.permuted(hashes, axis=0) if shuffled else hashes) @ factors[block]
    return sums


def _cell_hashes(cells: np.ndarray) -> np.ndarray:
    """A hash goes by the bits, so zeros and NaNs lose their signs first. A zero's hash is 0."""
    return pd.util.hash_array(np.where(np.isnan(cells), np.nan, cells + 0.0))
