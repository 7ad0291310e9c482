"""Choosing an approach and a size from cross-validated scores. Higher scores are better here."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

SMALL_SIZES = (1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 15, 20, 30, 50, 70)
FINE_STEPS, COARSE_STEPS = (100, 150, 200, 300, 500, 700), (100, 200, 500)
FEW = 10  # every size up to this is tried
# The loss that is accepted for a smaller size, as shares of the best score's lead on the baseline.
LEAST_TOLERANCE, MOST_TOLERANCE, UNANIMOUS_TOLERANCE = 0.0075, 0.01, 0.05
HEAD_START = 0.03  # of that lead, for the first approach; but at most a standard error
MANY_COLUMNS = 40  # more is tolerated if the best score takes more columns than this
STEADY = 0.8  # the agreement of the folds below which a few columns are a gamble
IDLE = 0.002  # of that lead: what the last columns must add
N_RESAMPLES = 200
CLEAR_LEAD = 2.5  # standard errors
ROUNDING = 1e-12


class Choice(NamedTuple):
    approach: int  # its place among those tried
    size: int
    n_needed: int  # for the score; any further columns are kept in reserve


def candidate_sizes(n_features: int, fine: bool) -> list[int]:
    """Every size for a narrow table; else round numbers, and all features."""
    if n_features <= 12:
        return list(range(1, n_features + 1))
    steps = FINE_STEPS if fine else COARSE_STEPS
    sizes = [*SMALL_SIZES, *(size * 10**power for power in range(6) for size in steps)]
    return [*(size for size in sizes if size < 0.9 * n_features), n_features]


def standard_error(scores: np.ndarray) -> np.ndarray:
    """Of the mean over the folds, which are the first axis."""
    return scores.std(axis=0, ddof=1) / np.sqrt(len(scores))


def chosen_shares(fold_orders: np.ndarray, size: int) -> np.ndarray:
    """For each column, the share of the folds that have it among their best `size`."""
    n_folds, n_features = fold_orders.shape
    return np.bincount(fold_orders[:, :size].ravel(), minlength=n_features) / n_folds


def agreement(fold_orders: np.ndarray, size: int) -> float:
    """The mean share of the folds that choose each of the `size` most chosen columns."""
    return float(np.sort(chosen_shares(fold_orders, size))[-size:].mean())


@dataclass(frozen=True, eq=False)
class SizeRule:
    """Takes `leads` on the baseline's mean, of the shape (folds, approaches, sizes).

    For several targets it is the plain rule of one standard error. An upper bound on the error
    keeps more columns there and gains no score, and the other refinements are tuned on one target.
    """

    sizes: list[int]
    agreements: np.ndarray | None = None  # (approaches, sizes); None for the plain rule

    def choose(self, leads: np.ndarray) -> Choice:
        """The approach with the best score, and its smallest size that is nearly as good."""
        means = leads.mean(axis=0)
        approach = self._best_approach(leads)
        best = int(means[approach].argmax())
        lead, error = means[approach, best], float(standard_error(leads[:, approach, best]))
        losses = lead - means[approach] - ROUNDING
        tolerance = self._tolerance(lead, error, self.sizes[best])
        place = int(np.argmax(losses <= tolerance))
        size = self.sizes[place]
        if self.agreements is None:
            return Choice(approach, size, size)

        # A few columns that every fold chooses stand, unless more are clearly better.
        agreements = self.agreements[approach]
        tolerance = max(tolerance, min(2 * error, UNANIMOUS_TOLERANCE * lead))
        for few, loss, agreed in zip(self.sizes, losses, agreements, strict=True):
            if few <= min(size, FEW) and agreed == 1 and loss <= tolerance:
                return Choice(approach, few, few)
        if agreements[place] >= STEADY:
            return Choice(approach, size, size)
        safe_size = min(FEW, (self.sizes[-1] + 1) // 2)
        return Choice(approach, max(size, safe_size), size)

    def unbiased_lead(self, leads: np.ndarray) -> float:
        """The lead to expect of what `choose` picks, without the luck of being the best of many.

        Folds are drawn with replacement; the choice is made on those, and judged on the others.
        This is the bootstrap bias correction of Tsamardinos, Greasidou and Borboudakis (2018).
        """
        n_folds, judged = len(leads), []
        for drawn in np.random.default_rng(0).integers(n_folds, size=(N_RESAMPLES, n_folds)):
            left_out = np.bincount(drawn, minlength=n_folds) == 0
            choice = self.choose(leads[drawn])
            chosen = leads[:, choice.approach, self.sizes.index(choice.size)]
            judged.append(np.where(left_out, chosen, np.nan))
        return float(np.nanmean(judged, axis=0).mean())  # so that each fold counts once

    def _best_approach(self, leads: np.ndarray) -> int:
        """The first is trees, whose columns serve more kinds of model. So it wins a close race."""
        means = leads.mean(axis=0)
        approach, place = divmod(int(means.argmax()), len(self.sizes))
        if self.agreements is None:
            return approach
        head_start = min(HEAD_START * means.max(), standard_error(leads[:, approach, place]))
        return 0 if means[0].max() + head_start >= means.max() else approach

    def _tolerance(self, lead: float, error: float, best_size: int) -> float:
        """One standard error, within bounds.

        On few rows it would excuse a large loss, and on many keep columns for next to nothing.
        """
        if lead <= CLEAR_LEAD * error:  # such a lead is no yardstick
            return error
        if self.agreements is None:
            return max(error, LEAST_TOLERANCE * lead)
        excess = max(1, best_size / MANY_COLUMNS)
        least, most = LEAST_TOLERANCE * excess**0.5, MOST_TOLERANCE * excess
        return float(np.clip(error, least * lead, most * lead))


def without_idle_tail(choice: Choice, gains: np.ndarray, shares: np.ndarray) -> Choice:
    """Shorten a subset to columns that every fold has in it, if the others add nothing.

    A fold may rank a useful column late, and so call for a size that the final ranking has no need
    of. `gains` and `shares` are in that ranking's order. Its gains flatter every column, so an idle
    one is idle indeed.
    """
    if choice.size > len(gains):
        return choice
    scores = gains[: choice.size].cumsum()
    size = 1 + int(np.argmax(scores >= scores[-1] - IDLE * abs(scores[-1])))
    if shares[:size].min() < 1:
        return choice
    return Choice(choice.approach, size, min(size, choice.n_needed))


def steady_error(scores: np.ndarray, place: int) -> float:
    """The standard error at one of the sizes.

    A few folds can agree by luck, so it is never put below the median of the neighbouring sizes.
    """
    errors = standard_error(scores)
    return float(max(errors[place], np.median(errors[max(place - 2, 0) : place + 3])))
