"""Forward selection by least squares on all targets at once."""

from typing import Literal

import numpy as np

from featsift.core.encoding import Nominal
from featsift.core.errors import require_count, require_positive
from featsift.core.features import Features
from featsift.core.progress import progress
from featsift.core.task import holds_labels
from featsift.numeric.linear.forward import (
    EXACT_FIT,
    LeastSquares,
    column_price,
    extended_bic,
    step_limit,
)
from featsift.numeric.linear.standardised import Standardised
from featsift.numeric.ranking import best_first, best_of
from featsift.selection.any_target import AnyTargetSelector
from featsift.selection.base import Ranking

SURE_GAIN = 2  # times the price that the extended BIC puts on a column


class ForwardLeastSquares(AnyTargetSelector):
    """Add the feature that most lowers the squared error of a linear fit to all the targets.

    Labels and classes are fitted as 0/1 columns, so common ones weigh more. Numeric targets are
    standardised, so their units do not matter. The selector's own size has the least extended BIC.

    Parameters
    ----------
    n_features_to_select : int, float or None
        A count, a share, or None for the selector's own size.
    task : {"auto", "labels", "regression"}
        "auto" takes text, categories, 0/1, -1/+1 and one column of up to 10 different integers as
        labels, and other numbers as quantities.
    max_steps : int or None
        The most greedy steps; the other features follow by what they would gain next. None allows
        steps x (steps + n_targets) x n_features <= 1e10, which is every step for about 2,000
        features, and about 400 steps for 50,000.
    penalty : float
        On few rows, the best of many gains is mostly luck. Above 0, only a step whose gain is
        beyond doubt follows least squares, and the others follow ridge regression with this
        penalty on standardised features. The rare levels of a category pay more.
    nominal : "auto" or array of bool of shape (n_features,)
        Which columns are nominal.

    Attributes
    ----------
    order_ : ndarray of shape (n_features,)

    Examples
    --------
    >>> X = np.random.default_rng(0).normal(size=(200, 6))
    >>> ForwardLeastSquares().fit(X, X[:, [1, 4]] > 0).get_support(indices=True).tolist()
    [1, 4]
    """

    def __init__(
        self,
        n_features_to_select: float | None = None,
        *,
        task: Literal["auto", "labels", "regression"] = "auto",
        max_steps: int | None = None,
        penalty: float = 0.0,
        nominal: Nominal = "auto",
    ) -> None:
        super().__init__(n_features_to_select, nominal=nominal)
        self.task = task
        self.max_steps = max_steps
        self.penalty = penalty

    def _rank(self, features: Features, Y: np.ndarray) -> Ranking:
        if self.max_steps is not None:
            require_count("max_steps", self.max_steps, 1)
        require_positive("penalty", self.penalty, or_zero=True)
        data = Standardised.of(features, Y)
        n_columns, varied = len(data.varying), data.target_squares > 0
        weights = data.target_squares if holds_labels(Y) else varied
        weights = weights / (weights.sum() or 1)
        fit = LeastSquares(data, np.sqrt(weights))
        ridge = (
            LeastSquares(data, np.sqrt(weights), self._penalties(data)) if self.penalty else None
        )
        gains = fit.gains()
        gains_alone = gains
        errors = [fit.errors]
        n_steps = self.max_steps or step_limit(n_columns, Y.shape[1])
        for _ in progress(range(n_steps), "Forward least squares"):
            if gains.max() <= EXACT_FIT:
                break
            column = best_of(gains)
            if ridge:
                if not _beyond_doubt(fit, gains[column]):
                    column = _steadiest(ridge, fit, np.flatnonzero(np.isfinite(gains)))
                ridge.add(column)
            fit.add(column)
            errors.append(fit.errors)
            gains = fit.gains()
        # Columns with nothing left to add, such as all beyond the rank, go by their gain alone.
        rest = best_first(gains_alone)
        rest = rest[best_first(np.maximum(gains[rest], EXACT_FIT))]
        shares = np.array(errors)[:, varied] / weights[varied]
        n_kept = extended_bic(shares, np.arange(len(errors)), data.n_rows, n_columns).argmin()
        order = np.array([*fit.added, *rest], np.intp)
        return Ranking(*data.design.feature_order(order, int(n_kept)))

    def _penalties(self, data: Standardised) -> np.ndarray:
        """An indicator is scaled as if half the rows had it, so that rare levels pay the most."""
        penalties = np.full(len(data.varying), float(self.penalty))
        indicators = data.design.is_indicator & data.varying
        penalties[indicators] *= (data.factors[indicators] / 2) ** 2
        return penalties


def _beyond_doubt(fit: LeastSquares, gain: float) -> bool:
    n_rows, n_added = fit.data.n_rows, len(fit.added)
    share_left = max(1 - gain / fit.errors.sum(), EXACT_FIT)
    evidence = -(n_rows - n_added) * np.log(share_left)
    price = column_price(n_rows, len(fit.data.varying))
    return n_added < n_rows / 4 and evidence > SURE_GAIN * price


def _steadiest(ridge: LeastSquares, fit: LeastSquares, free: np.ndarray) -> int:
    """The `free` column with the best gain in the ridge regression, after two corrections.

    Ridge regression gains by a near copy of an added column, so columns count by what is their own.
    And the best of a category's L indicators gains about 2·log L times the noise by chance.
    """
    feature_of = fit.data.design.feature_of
    n_indicators = np.bincount(feature_of)[feature_of[free]]
    by_chance = 2 * np.log(n_indicators) * ridge.errors.sum() / fit.data.n_rows
    gains = (ridge.gains()[free] - by_chance) * np.sqrt(fit.unexplained[free])
    return int(free[best_of(gains)])
