"""Features in the order in which they enter the lasso."""

import warnings
from typing import NamedTuple

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import lars_path

from featsift.core.features import Features, dense
from featsift.core.progress import progress
from featsift.numeric.linear.forward import extended_bic, step_limit
from featsift.numeric.linear.standardised import Standardised
from featsift.numeric.ranking import best_first
from featsift.selection.base import Ranking, RegressionSelector

MOST_CELLS = 2**25  # of a dense copy of sparse data, which is what scikit-learn needs
ZERO = 1e-13  # a coefficient this small has left the path


class Entries(NamedTuple):
    """What one target's path says of each column."""

    penalties: np.ndarray
    chosen: np.ndarray  # mask of those that have entered by the best knot


class LassoPath(RegressionSelector):
    """Score each feature by the highest penalty at which the lasso uses it.

    Features and targets are standardised, and each target has its own path. The selector's own size
    is the number of features that have entered any path by its set of least extended BIC.

    Parameters
    ----------
    n_features_to_select : int, float or None
        A count, a share, or None for the selector's own size.
    nominal : "auto" or array of bool of shape (n_features,)
        Which columns are nominal.

    Attributes
    ----------
    order_ : ndarray of shape (n_features,)
    scores_ : ndarray of shape (n_features,)
        The penalty at entry, as a correlation, for the target where that is highest. A feature that
        never enters has its correlation with the residual at the last knot.

    References
    ----------
    Tibshirani (1996). Regression shrinkage and selection via the lasso.

    Efron, Hastie, Johnstone and Tibshirani (2004). Least angle regression.

    Examples
    --------
    >>> X = np.random.default_rng(0).normal(size=(100, 6))
    >>> LassoPath().fit(X, 2 * X[:, 4] + X[:, 1]).order_[:2].tolist()
    [4, 1]
    """

    def _rank(self, features: Features, Y: np.ndarray) -> Ranking:
        data = Standardised.of(features, Y, condense=True)
        targets = progress(range(Y.shape[1]), "LassoPath", unit="target")
        paths = [_entries(data, target) for target in targets]
        scores = data.design.feature_scores(np.max([path.penalties for path in paths], axis=0))
        chosen = data.design.feature_scores(np.any([path.chosen for path in paths], axis=0))
        return Ranking.constant_last(scores, features.constant, chosen.sum())


def _entries(data: Standardised, target: int) -> Entries:
    """Follow one target's path, with it and the columns scaled to a length of 1."""
    n_columns = len(data.varying)
    entries = Entries(np.zeros(n_columns), np.zeros(n_columns, bool))
    if not (data.target_squares[target] and data.varying.any()):
        return entries
    candidates = _candidates(data, target)
    centred = dense(data.columns[candidates]) - np.outer(data.offsets[candidates], data.ones)
    X = centred.T / np.sqrt(data.dof)
    y = data.targets[:, target] / np.sqrt(data.target_squares[target])
    penalties, coefficients = _knots(X, y)

    used = np.abs(coefficients) > ZERO
    entered = used.any(axis=1)
    residuals = y[:, None] - X[:, entered] @ coefficients[entered]
    last_correlations = np.abs(data.columns @ residuals[:, -1]) / np.sqrt(data.dof)
    entries.penalties[:] = np.minimum(last_correlations, penalties[-1])
    entries.penalties[candidates[entered]] = penalties[used[entered].argmax(axis=1) - 1]

    sizes = np.append(0, (used[:, :-1] | used[:, 1:]).sum(axis=0))  # on the way to each knot
    errors = _refitted_errors(penalties, residuals)
    best = extended_bic(errors[:, None], sizes, data.n_rows, n_columns).argmin()
    entries.chosen[candidates] = used[:, : best + 1].any(axis=1)
    return entries


def _candidates(data: Standardised, target: int) -> np.ndarray:
    """The columns that vary, but no copies; of large sparse data, those nearest the target."""
    # Only copies agree in two random projections. They would take turns on the path.
    directions = np.random.default_rng(0).normal(size=(len(data.ones), 2))
    projections = data.columns @ directions - np.outer(data.offsets, data.ones @ directions)
    keys = np.abs(projections / np.sqrt(data.dof)).round(9)
    _, firsts = np.unique(keys, axis=0, return_index=True)
    columns = np.sort(firsts[data.varying[firsts]])
    if isinstance(data.columns, np.ndarray):
        return columns
    strongest = best_first(np.abs(data.target_correlations()[columns, target]))
    return np.sort(columns[strongest[: max(100, MOST_CELLS // len(data.ones))]])


def _knots(X: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the penalty and the coefficients wherever a column enters or leaves."""
    n_rows, n_columns = X.shape
    limit = step_limit(n_columns)
    # Columns may leave and come back, so a whole path has more knots than there are columns.
    most_knots = limit if limit < n_columns else 8 * n_columns
    root = np.sqrt(n_rows)  # scikit-learn divides the penalty by the number of rows
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # of collinearity
        penalties, _, coefficients = lars_path(
            X * root, y * root, Gram="auto", method="lasso", max_iter=most_knots
        )
    return penalties, coefficients


def _refitted_errors(penalties: np.ndarray, residuals: np.ndarray) -> np.ndarray:
    """The error of least squares on the columns in use on the way to each knot.

    Between knots the residual moves in a straight line, which would reach that fit at penalty 0.
    """
    falls = penalties[:-1] - penalties[1:]
    stretch = np.divide(penalties[:-1], falls, out=np.ones_like(falls), where=falls > ZERO)
    refitted = residuals[:, :-1] + stretch * np.diff(residuals, axis=1)
    return np.append(1.0, np.square(refitted).sum(axis=0))
