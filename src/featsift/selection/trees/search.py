"""The forward search: hints name a few candidates, and cross-validation decides among them."""

import numpy as np

from featsift.core.inner_folds import InnerFold
from featsift.core.progress import progress
from featsift.numeric.ranking import best_first, best_of
from featsift.numeric.trees.bins import Binned
from featsift.numeric.trees.boosting import residuals
from featsift.selection.trees.hints import (
    RESIDUAL_MODEL,
    Overlap,
    joint_pair,
    overall_gains,
    tree_gains,
)
from featsift.selection.trees.validation import Validation

FEWEST_STEPS = 10
PATIENCE = 3  # further steps that may bring no clear gain
SURVIVORS = 3  # of the first fold
# Leads in standard errors: to beat the favourite, to count towards the size, and to need no pair.
CLEAR_LEAD, USEFUL_LEAD, SURE_LEAD = 1.0, 2.0, 3.0
MOST_STEPS_BY_GAIN = 100
NOVELTY_POWER = 0.25
WEIGHTS = {"overall": 1.0, "residual": 0.7, "linear": 1.0}  # of the hints, for the favourite
N_CANDIDATES = {"overall": 2, "residual": 4, "linear": 1}


class ForwardSearch:
    """Orders the columns of a binned table."""

    def __init__(
        self, data: Binned, Y: np.ndarray, folds: list[InnerFold], groups: np.ndarray
    ) -> None:
        self.data, self.Y = data, Y
        self.validation = Validation(data, Y, folds, groups)
        self.overlap = Overlap(data, Y)
        self.overall = overall_gains(data, Y)
        self.chosen: list[int] = []
        self.free = np.ones(len(data.n_bins), bool)
        self.n_useful = 0  # how many were chosen when the loss last fell clearly

    def run(self, max_steps: int) -> list[int]:
        """Return all columns, best first."""
        pairs_may_help = True
        for _ in progress(range(max_steps), "Boosted forward selection"):
            if not self.free.any() or len(self.chosen) >= self._enough():
                break
            column, pair = self._best_column(), []
            if pairs_may_help and not self._beats([column], [], SURE_LEAD):
                pair = self._joint_pair()
                pairs_may_help = bool(pair)
            for each in pair or [column]:
                self._choose(each)
            useful = self.chosen[: self.n_useful]
            if pair or self.validation.clearly_better(self.chosen, useful, USEFUL_LEAD):
                self.n_useful = len(self.chosen)

        n_with_gain = int(np.count_nonzero(self.overall * self.free))
        for _ in range(min(MOST_STEPS_BY_GAIN, n_with_gain)):
            self._choose(best_of(np.where(self.free, self._novel(self.overall), -1)))
        rest = best_first(self._novel(self.overall))
        return [*self.chosen, *rest[self.free[rest]].tolist()]

    def _enough(self) -> int:
        return max(FEWEST_STEPS, self.n_useful + PATIENCE)

    def _best_column(self) -> int:
        """The hints' favourite, unless another candidate is clearly better.

        On few or noisy rows the least of several losses is mostly luck, and hints are steadier.
        """
        hints = {name: self._relative(gains) for name, gains in self._hints().items()}
        votes = sum(WEIGHTS[name] * gains for name, gains in hints.items())
        favourite = best_of(np.where(self.free, votes, -1))
        candidates = [favourite]
        for name, gains in hints.items():
            best = best_first(gains)[: N_CANDIDATES[name]].tolist()
            candidates += [each for each in best if gains[each] > 0 and each not in candidates]

        first_fold = [len(self.chosen) % self.validation.n_folds]
        candidates.sort(key=lambda column: self._loss_with(column, first_fold))
        rival = min(candidates[:SURVIVORS], key=self._loss_with)
        wins = self._beats([rival], [favourite], CLEAR_LEAD) and self._beats([rival], [], 0)
        return rival if wins else favourite

    def _loss_with(self, column: int, folds: list[int] | None = None) -> float:
        return self.validation.losses([*self.chosen, column], folds).mean()

    def _hints(self) -> dict[str, np.ndarray]:
        rows, scores = self.validation.rows, self.validation.scores(self.chosen)
        return {
            "overall": self._novel(self.overall),
            "residual": tree_gains(self.data.of_rows(rows), self.Y[rows], RESIDUAL_MODEL, scores),
            "linear": self._novel(self.overlap.linear_gains()),
        }

    def _joint_pair(self) -> list[int]:
        """Two columns may say everything together and nothing alone."""
        rows, scores = self.validation.rows, self.validation.scores(self.chosen)
        pair = joint_pair(self.data.of_rows(rows), residuals(self.Y[rows], scores))
        pair = [column for column in pair if self.free[column]]
        return [] if self._beats([], pair, SURE_LEAD) else pair

    def _beats(self, step: list[int], other: list[int], n_errors: float) -> bool:
        return self.validation.clearly_better(self.chosen + step, self.chosen + other, n_errors)

    def _novel(self, gains: np.ndarray) -> np.ndarray:
        """Discount each column for its likeness to a chosen one."""
        return gains * self.overlap.novelty**NOVELTY_POWER

    def _relative(self, gains: np.ndarray) -> np.ndarray:
        """Shares of the best free column's gain."""
        gains = gains * self.free
        return gains / (gains.max() or 1)

    def _choose(self, column: int) -> None:
        self.chosen.append(column)
        self.free[column] = False
        self.overlap.add(column)
