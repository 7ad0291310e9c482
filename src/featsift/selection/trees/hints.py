"""Cheap signs of which column may be worth adding next."""

import numpy as np
from scipy.special import chdtri

from featsift.numeric.ranking import best_first
from featsift.numeric.trees.bins import Binned
from featsift.numeric.trees.boosting import Settings, Trees

OVERALL_MODEL = Settings(n_trees=60, n_leaves=8, rate=0.1, column_share=0.5)
RESIDUAL_MODEL = Settings(n_trees=4, n_leaves=8, rate=0.3)
FINALISTS = 20  # columns are eliminated down to so many
MOST_ROWS_FOR_PAIRS = 4000
FALSE_PAIR_CHANCE = 0.01
RIDGE_PENALTY = 60  # on standardised columns


def tree_gains(
    data: Binned, Y: np.ndarray, settings: Settings, scores: np.ndarray | None = None
) -> np.ndarray:
    """Each column's gain in trees that start from `scores`, summed over the targets."""
    starts = [None] * Y.shape[1] if scores is None else list(scores.T)
    pairs = zip(Y.T, starts, strict=True)
    return np.sum([Trees.fit(data, y, settings, start).gains for y, start in pairs], axis=0)


def overall_gains(data: Binned, Y: np.ndarray) -> np.ndarray:
    """Each column's share of the gain, in the last of ever smaller models that it was part of.

    Each model keeps the best third of the columns, since joint effects show better among few.
    """
    columns, shares = np.arange(len(data.n_bins)), np.zeros(len(data.n_bins))
    while True:
        gains = tree_gains(data.of_columns(columns), Y, OVERALL_MODEL)
        shares[columns] = np.maximum(gains / (gains.sum() or 1), shares[columns])
        if len(columns) <= FINALISTS:
            return shares
        columns = np.sort(columns[best_first(gains)[: max(FINALISTS, len(columns) // 3)]])


def joint_pair(data: Binned, residuals: np.ndarray) -> list[int]:
    """Two columns whose being high or low together goes with the residuals beyond chance, or none.

    Each pair's product is tested against each target, and a matrix product does all pairs at once.
    """
    step = 1 + len(residuals) // MOST_ROWS_FOR_PAIRS
    codes, residuals = data.codes[::step], residuals[::step].astype(np.float32)
    sides = (codes > codes.mean(axis=0)).astype(np.float32)
    sides -= sides.mean(axis=0)
    squares, chi_squared = sides**2, np.zeros((codes.shape[1],) * 2)
    for errors in (residuals - residuals.mean(axis=0)).T:
        sums, variances = (sides.T * errors) @ sides, (squares.T * errors**2) @ squares
        chi_squared = np.maximum(chi_squared, np.triu(sums**2 / (variances + 1e-9), 1))
    n_tests = chi_squared.size / 2 * residuals.shape[1]
    if chi_squared.max() / data.rows_per_case < chdtri(1, FALSE_PAIR_CHANCE / n_tests):
        return []
    return list(divmod(int(chi_squared.argmax()), codes.shape[1]))


class Overlap:
    """What the chosen columns already say of each other column, by its bins' numbers."""

    def __init__(self, data: Binned, Y: np.ndarray) -> None:
        centred = data.codes - data.codes.mean(axis=0)
        lengths = np.linalg.norm(centred, axis=0)
        self._columns = centred / np.where(lengths > 0, lengths, 1)
        self._products = self._columns.T @ (Y - Y.mean(axis=0))
        self._penalty = RIDGE_PENALTY * data.rows_per_case / len(Y)
        self._chosen: list[int] = []
        self._correlations: list[np.ndarray] = []  # of each chosen column with all
        self.novelty = np.ones(len(lengths))  # 1 - the highest r² with one chosen column

    def add(self, column: int) -> None:
        correlations = self._columns[:, column] @ self._columns
        self._chosen.append(column)
        self._correlations.append(correlations)
        self.novelty = np.minimum(self.novelty, 1 - correlations**2).clip(min=0)

    def linear_gains(self) -> np.ndarray:
        """Each column's squared product with the residuals of ridge regression on the chosen.

        On few rows the penalty is heavy, and this is the steadiest of the hints.
        """
        n_chosen = len(self._chosen)
        correlations = np.reshape(self._correlations, (n_chosen, len(self.novelty)))
        gram = correlations[:, self._chosen] + self._penalty * np.eye(n_chosen)
        weights = np.linalg.solve(gram, self._products[self._chosen])
        return np.square(self._products - correlations.T @ weights).sum(axis=1)
