"""Which columns repeat which."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.stats import rankdata

from featsift.core.features import Matrix, dense
from featsift.core.prepared import Prepared
from featsift.core.task import holds_labels

REPEATS, COPIES = 0.9, 0.999  # rank correlations
MOST_ROWS = 10_000
MOST_CELLS = 4_000_000  # of the table of correlations
FEWEST_COMPARED = 20  # of the best columns, with all others


class Twins(NamedTuple):
    """For each place in a ranking, the most similar column before it, or -1, and how similar."""

    places: np.ndarray
    correlations: np.ndarray


def find_twins(ranks: Matrix, order: np.ndarray, n_kept: int) -> tuple[Twins, Twins]:
    """Return the twins among the kept columns, and those among all of the best columns."""
    n_compared = max(FEWEST_COMPARED, MOST_CELLS // len(order))
    ordered = ranks[:, order]
    earlier = np.tril(_correlations(ordered, ordered[:, :n_compared]), -1)
    return _best(earlier[:, :n_kept], REPEATS), _best(earlier, COPIES)


def correlations_with_targets(data: Prepared, ranks: Matrix) -> np.ndarray:
    """Absolute rank correlations, of the shape (n_features, n_targets)."""
    Y = data.Y[_sample(data)]
    return _correlations(ranks, Y if holds_labels(Y) else rankdata(Y, axis=0))  # 0/1 are ranks


def _sample(data: Prepared) -> slice:
    """Sparse rows all count, since in a sample rare words would seem to copy each other."""
    step = 1 + len(data.Y) // MOST_ROWS if isinstance(data.X, np.ndarray) else 1
    return slice(None, None, step)


def _best(correlations: np.ndarray, least: float) -> Twins:
    highest = correlations.max(axis=1)
    return Twins(np.where(highest >= least, correlations.argmax(axis=1), -1), highest)


def feature_ranks(data: Prepared) -> Matrix:
    """Missing values take the middle rank. Sparse values stay as they are."""
    if not isinstance(data.X, np.ndarray):
        values = data.X.copy()
        values.data = np.nan_to_num(values.data)
        return values
    values = data.X[_sample(data)].copy()
    for column in np.flatnonzero(data.declared):  # numbered as they appear, whatever their names
        values[:, column] = pd.factorize(values[:, column], use_na_sentinel=False)[0]
    missing = np.isnan(values)
    ranks = rankdata(np.where(missing, np.inf, values), axis=0)
    return np.where(missing, 0, ranks - (np.count_nonzero(~missing, axis=0) + 1) / 2)


def _correlations(values: Matrix, others: Matrix) -> np.ndarray:
    """The absolute correlation of each column of one matrix with each of the other."""
    (means, spreads), (other_means, other_spreads) = _moments(values), _moments(others)
    covariances = dense(values.T @ others) / values.shape[0] - np.outer(means, other_means)
    return abs(covariances) / np.outer(spreads, other_spreads)


def _moments(values: Matrix) -> tuple[np.ndarray, np.ndarray]:
    """Each column's mean and standard deviation, which is infinite for a constant one."""
    means = values.sum(axis=0) / values.shape[0]
    variances = (values * values).sum(axis=0) / values.shape[0] - means**2
    return means, np.sqrt(np.where(variances > 1e-12 * means**2, variances, np.inf))
