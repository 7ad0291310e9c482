"""Linear models that grow by a column at a time, and know what every other column would gain."""

from math import isqrt

import numpy as np
from scipy.linalg.blas import dger

from featsift.numeric.linear.standardised import Standardised

WORK_LIMIT = 10**10  # on steps x (steps + targets) x columns
COLLINEAR = 1e-9  # the share of its variance below which a column has nothing new to offer
EXACT_FIT = 1e-12  # the share of a target's variance that is taken for rounding error


def step_limit(n_columns: int, n_targets: int = 1) -> int:
    """Return how many greedy steps are affordable. It is all of them up to about 2,000 columns."""
    steps = (isqrt(n_targets**2 + 4 * WORK_LIMIT // n_columns) - n_targets) // 2
    return min(n_columns, max(1, steps))


def extended_bic(errors: np.ndarray, sizes: np.ndarray, n_rows: int, n_columns: int) -> np.ndarray:
    """BIC = n·Σ log SSE + k·(q·log n + 2·log M), for each of several models.

    `errors`, of shape (n_models, q), are shares of the targets' variance. The term in M pays for
    the search. A model with over n/2 columns can fit anything, and scores infinity.
    """
    fit = n_rows * np.log(np.maximum(errors, EXACT_FIT)).sum(axis=1)
    price = column_price(n_rows, n_columns, errors.shape[1])
    return np.where(sizes <= n_rows / 2, fit + price * sizes, np.inf)


def column_price(n_rows: int, n_columns: int, n_targets: int = 1) -> float:
    """What the extended BIC charges for each column of a model."""
    return n_targets * np.log(n_rows) + 2 * np.log(n_columns)


class LeastSquares:
    """Least squares on the columns added so far.

    Adding a column is one step of a Cholesky factorisation of the correlation matrix. The step
    takes that column out of all the others, whose gains can then be read off without a fit.

    Parameters
    ----------
    data : Standardised
    spreads : ndarray of shape (n_targets,)
        The length given to each centred target. Errors are in these units.
    penalty : float, or ndarray of shape (n_columns,)
        On the squared coefficients of standardised columns. It counts as part of the error.
    """

    def __init__(
        self, data: Standardised, spreads: np.ndarray, penalty: float | np.ndarray = 0.0
    ) -> None:
        self.data = data
        self.added: list[int] = []
        self.errors = spreads**2  # of each target, the penalty included
        self._candidates = data.varying
        # Of each column, once the added ones are taken out: its square, and its target products.
        self._squares = data.varying + penalty / data.dof  # columns have length 1 here
        self._products = np.ascontiguousarray(data.target_correlations() * spreads)
        self._cholesky = np.empty((0, len(self._candidates)))

    @property
    def unexplained(self) -> np.ndarray:
        """The share of each column's variance that the added ones leave, plus its penalty."""
        return self._squares

    def gains(self) -> np.ndarray:
        """Return the fall in error from adding each column; -inf if it cannot be added."""
        gains = self._gains(np.maximum(self._squares, COLLINEAR))
        return np.where(self._candidates, gains, -np.inf)

    def add(self, column: int) -> None:
        """Add a column whose gain is finite."""
        self._cholesky = _with_room(self._cholesky, len(self.added))
        earlier, length = self._cholesky[: len(self.added)], np.sqrt(self._squares[column])
        row = (self.data.correlations(column) - earlier[:, column] @ earlier) / length
        loadings = self._products[column] / length
        self._cholesky[len(self.added)] = row
        self.added.append(column)
        self.errors = self.errors - loadings**2
        dger(-1.0, loadings, row, a=self._products.T, overwrite_a=True)
        self._squares -= row**2
        self._candidates[column] = False
        self._candidates &= self._squares > COLLINEAR

    def _gains(self, squares: np.ndarray) -> np.ndarray:
        return np.einsum("ct,ct->c", self._products, self._products) / squares


class Ridge(LeastSquares):
    """Ridge regression on the columns added so far. Gains are in the error without the penalty.

    That error is the objective less penalty·|w|², so a gain also needs the change in |w|². A new
    column's coefficient moves the others along that column's own regression on them.
    """

    def __init__(self, data: Standardised, spreads: np.ndarray, penalty: float) -> None:
        super().__init__(data, spreads, penalty)
        self.penalty = penalty / data.dof
        self._coefficients = np.empty((0, len(spreads)))
        # Of every column on the added ones.
        self._regressions = np.empty((0, len(self._candidates)))

    @property
    def sse(self) -> float:
        return self.errors.sum() - self.penalty * np.sum(self._coefficients**2)

    def add(self, column: int) -> None:
        count, square = len(self.added), self._squares[column]
        self._regressions = _with_room(self._regressions, count)
        along = self._regressions[:count, column].copy()
        coefficient = self._products[column] / square
        self._coefficients = np.vstack(
            [self._coefficients - np.outer(along, coefficient), coefficient]
        )
        super().add(column)
        slopes = self._cholesky[count] / np.sqrt(square)
        self._regressions[count] = slopes
        if count:
            dger(-1.0, slopes, along, a=self._regressions[:count].T, overwrite_a=True)

    def _gains(self, squares: np.ndarray) -> np.ndarray:
        along, new = self._regressions[: len(self.added)], self._products / squares[:, None]
        growth = np.einsum("ct,ct->c", new, new) * (1 + np.einsum("kc,kc->c", along, along))
        growth -= 2 * np.einsum("ct,ct->c", new, along.T @ self._coefficients)
        return super()._gains(squares) + self.penalty * growth


def _with_room(rows: np.ndarray, used: int) -> np.ndarray:
    """Return the array if it has a free row, and otherwise a copy of twice the height."""
    if used < len(rows):
        return rows
    taller = np.empty((max(16, 2 * used), rows.shape[1]))
    taller[:used] = rows
    return taller
