"""The one form in which kernels see features: a float matrix and what is known of its columns."""

from dataclasses import dataclass
from typing import Self, TypeAlias

import numpy as np
from scipy import sparse

from featsift.core.errors import InputError

Matrix: TypeAlias = np.ndarray | sparse.csr_array

SPARSE_UP_TO = 0.25  # the share of non-zero cells up to which a matrix is held sparse


@dataclass(frozen=True, eq=False)
class Features:
    """Training features. NaN is a missing value; nominal values are compared only for equality."""

    values: Matrix  # float64 (n_rows, n_features); dense or CSR by density alone, see `compact`
    nominal: np.ndarray
    low: np.ndarray  # of the known values; NaN where there are none
    high: np.ndarray
    two_valued: np.ndarray
    incomplete: np.ndarray  # has a missing value

    @classmethod
    def of(cls, values: Matrix, nominal: np.ndarray, *, detect: bool = True) -> Self:
        """Describe a compact matrix. With `detect`, two-valued columns are nominal as well."""
        describe = _describe_dense if isinstance(values, np.ndarray) else _describe_sparse
        low, high, inside, incomplete = describe(values)
        if (infinite := np.isinf(low) | np.isinf(high)).any():
            raise InputError(f"Column {infinite.argmax()} of X contains infinity.")
        two_valued = (low < high) & ~inside
        return cls(values, nominal | (two_valued & detect), low, high, two_valued, incomplete)

    @property
    def shape(self) -> tuple[int, int]:
        return self.values.shape

    @property
    def constant(self) -> np.ndarray:
        """Mask of the columns with fewer than two known values."""
        return ~(self.low < self.high)


def compact(matrix: np.ndarray | sparse.sparray | sparse.spmatrix) -> Matrix:
    """Return float64 values: canonical CSR if most are zero, else dense. Never alters the input.

    The form depends on the values alone, so dense and sparse input give the same results.
    """
    n_rows, n_columns = matrix.shape
    most = SPARSE_UP_TO * n_rows * n_columns
    if isinstance(matrix, np.ndarray):
        filled = matrix != 0
        if np.count_nonzero(filled) > most:
            return matrix.astype(np.float64, copy=False)
        starts, columns = nonzero_cells(filled)
        data = matrix[np.repeat(np.arange(n_rows), np.diff(starts)), columns].astype(np.float64)
        matrix = sparse.csr_array((data, columns, starts), shape=matrix.shape)
    values = sparse.csr_array(matrix, dtype=np.float64)
    if not (values.has_canonical_format and values.data.all()):
        values = values.copy()
        values.sum_duplicates()
        values.eliminate_zeros()
    if values.nnz > most:
        return values.toarray()
    values.indices, values.indptr = sparse.safely_cast_index_arrays(values, np.int32)
    return values


def nonzero_cells(flags: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return where each row starts, and the columns, of the ones in a matrix of 0/1 bytes."""
    n_rows, n_columns = flags.shape
    cells = np.flatnonzero(flags.view(bool))  # many times faster than a search in two dimensions
    return np.searchsorted(cells, np.arange(n_rows + 1) * n_columns), cells % n_columns


def dense(matrix: Matrix) -> np.ndarray:
    """Return the matrix as an array."""
    return matrix if isinstance(matrix, np.ndarray) else matrix.toarray()


def column_blocks(values: np.ndarray) -> list[slice]:
    """Slices of the columns, so that scratch arrays stay small."""
    width = max(1, 2**20 // len(values))
    return [slice(start, start + width) for start in range(0, values.shape[1], width)]


def _describe_dense(values: np.ndarray) -> tuple[np.ndarray, ...]:
    low, high = _reduce_rows(np.minimum, values), _reduce_rows(np.maximum, values)
    incomplete = np.isnan(low)
    if incomplete.any():
        low, high = _reduce_rows(np.fmin, values), _reduce_rows(np.fmax, values)
    # The first rows settle most columns, so few need the full pass.
    inside = np.count_nonzero((values[:32] > low) & (values[:32] < high), axis=0) > 0
    open_ = np.flatnonzero(~inside & (low < high))
    rest = values[:, open_]
    inside[open_] = ((rest > low[open_]) & (rest < high[open_])).any(axis=0)
    return low, high, inside, incomplete


def _reduce_rows(extreme: np.ufunc, values: np.ndarray) -> np.ndarray:
    """numpy pays for each row that it visits, so short rows are laid side by side first."""
    n_rows, n_columns = values.shape
    abreast = 1024 // n_columns
    if 1 < abreast <= n_rows and values.flags.c_contiguous:
        whole = n_rows - n_rows % abreast
        folded = extreme.reduce(values[:whole].reshape(-1, abreast * n_columns))
        values = np.vstack([folded.reshape(abreast, n_columns), values[whole:]])
    return extreme.reduce(values)


def _describe_sparse(values: sparse.csr_array) -> tuple[np.ndarray, ...]:
    n_rows, n_columns = values.shape
    columns, data = values.indices.astype(np.intp), values.data
    counts = np.bincount(columns, minlength=n_columns)
    has_zero = counts < n_rows
    if (data == 1).all():  # the usual sparse data, for which the counts say everything
        return 1.0 - has_zero, counts.clip(max=1.0), *np.zeros((2, n_columns), bool)
    low, high = np.where(has_zero, 0.0, np.nan), np.where(has_zero, 0.0, np.nan)
    np.fmin.at(low, columns, data)
    np.fmax.at(high, columns, data)
    inside = has_zero & (low < 0) & (high > 0)
    inside[columns[(data > low[columns]) & (data < high[columns])]] = True
    incomplete = np.zeros(n_columns, bool)
    incomplete[columns[np.isnan(data)]] = True
    return low, high, inside, incomplete
