"""Values so far outside their column's bulk that one of them would decide a whole score."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from featsift.core.dataset import Dataset
from featsift.core.features import SPARSE_UP_TO, Matrix, column_blocks, compact, dense
from featsift.core.prepared import Prepared
from featsift.io.wording import counted, shown

ROWS_PER_EXTREME = 200  # one row in so many, at each end, is outside a column's bulk
# How far outside the bulk, in widths of the bulk.
WILD_FEATURE, WILD_TARGET = 3, 10
EXTREME_TARGET = 1  # such a target bears out the far values of its row: they are no slips


class Tamed(NamedTuple):
    data: Prepared  # all rows, with the wild values of features pulled in
    has_wild_target: np.ndarray  # mask of the rows to leave out
    notes: list[str]


def tame(data: Prepared, dataset: Dataset, training: np.ndarray) -> Tamed:
    """Only the rows of the mask `training` set the bulk, and only they are left out.

    `dataset` is what `data` was made from. It gives the notes their names and row numbers.
    """
    notes, row_numbers = [], 1 + dataset.source_rows
    has_wild_target, has_extreme_target = np.zeros((2, len(data.Y)), bool)
    if data.task.is_numeric:
        has_extreme_target = (_pulled_in(data.Y, training, EXTREME_TARGET) != data.Y).any(axis=1)
        wild = (_pulled_in(data.Y, training, WILD_TARGET) != data.Y) & training[:, None]
        has_wild_target = wild.any(axis=1)
        if wild.any():
            worst = _worst(data.Y, wild, dataset.target_names, row_numbers)
            notes.append(
                f"Judged without {counted(int(has_wild_target.sum()), 'row')} with a wild target, "
                f"which would outweigh all others: {worst}."
            )
    columns, values = _filled_columns(data.X)
    widths = np.where(data.declared[columns], np.inf, WILD_FEATURE)
    tamed = _pulled_in(values, training, widths)
    if tamed is not values:
        tamed[has_extreme_target] = values[has_extreme_target]
    wild = (tamed != values) & ~np.isnan(values)
    if wild.any():
        names = [dataset.feature_names[column] for column in columns]
        notes.append(
            f"Judged with {counted(int(wild.sum()), 'wild value')} pulled in to the range of "
            f"the other rows: {_worst(values, wild, names, row_numbers)}."
        )
        data = replace(data, X=_with_columns(data.X, columns, tamed))
    return Tamed(data, has_wild_target, notes)


def _filled_columns(X: Matrix) -> tuple[np.ndarray, np.ndarray]:
    """Return the columns to check, and their values. In sparse data, a rare count is not wild."""
    if isinstance(X, np.ndarray):
        return np.arange(X.shape[1]), X
    columns = np.flatnonzero(X.count_nonzero(axis=0) > SPARSE_UP_TO * X.shape[0])
    return columns, dense(X[:, columns])


def _with_columns(X: Matrix, columns: np.ndarray, values: np.ndarray) -> Matrix:
    if isinstance(X, np.ndarray):
        return values
    order = np.arange(X.shape[1])
    order[columns] = X.shape[1] + np.arange(len(columns))
    return compact(sparse.hstack([X, sparse.csr_array(values)], format="csr")[:, order])


def _pulled_in(values: np.ndarray, training: np.ndarray, widths: ArrayLike) -> np.ndarray:
    """Move the cells far outside their column's bulk to its edge. With none, return `values`."""
    tamed, widths = values, np.broadcast_to(widths, values.shape[1])
    for block in column_blocks(values):
        cells = values[:, block]
        ordered = np.sort(cells[training], axis=0)
        n_known = np.count_nonzero(~np.isnan(ordered), axis=0)
        extreme = np.minimum(1 + n_known // ROWS_PER_EXTREME, n_known // 10)
        columns = np.arange(cells.shape[1])
        low, high = ordered[extreme, columns], ordered[n_known - 1 - extreme, columns]
        reach = widths[block] * np.where(low < high, high - low, np.inf)
        wild = (cells < low - reach) | (cells > high + reach)
        if wild.any():
            tamed = values.copy() if tamed is values else tamed
            tamed[:, block] = np.where(wild, cells.clip(low, high), cells)
    return tamed


def _worst(values: np.ndarray, wild: np.ndarray, names: list[str], row_numbers: np.ndarray) -> str:
    """Name the cell that is farthest out, for its column."""
    rows, columns = np.nonzero(wild)
    affected, places = np.unique(columns, return_inverse=True)
    others = np.where(wild[:, affected], np.nan, values[:, affected])
    middles, spreads = np.nanmean(others, axis=0), np.nanstd(others, axis=0)
    worst = np.argmax(abs(values[rows, columns] - middles[places]) / spreads[places])
    row, column = rows[worst], columns[worst]
    cell = f"{shown(names[column])} is {values[row, column]:.10g} in row {row_numbers[row]}"
    return cell if len(rows) == 1 else f"the farthest out is where {cell}"
