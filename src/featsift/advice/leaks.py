"""Columns that give the target away."""

from typing import NamedTuple

import numpy as np

from featsift.advice.similarity import correlations_with_targets
from featsift.advice.trial import Trial
from featsift.core.features import Matrix
from featsift.core.prepared import Prepared
from featsift.evaluation.measures import MEASURES
from featsift.evaluation.protocol import Method
from featsift.io.wording import shown
from featsift.numeric.trees.sample import order_by_single_split

N_SUSPECTS = 5
GIVES_AWAY = 0.97  # of the way from the baseline to a perfect score
FEWEST_TELLING_ROWS = 20  # a rarer label can match a rare word by chance


class Leak(NamedTuple):
    """Both parts are in words."""

    target: str
    evidence: str


def leaks_of_one_target(trial: Trial, learners: list[Method], first: int) -> dict[int, Leak]:
    """Return the columns that are nearly enough alone.

    The suspects are the `first` of the ranking and the best by a single split, since a selector
    would pass over a second leak. They are tried on one fold, and on all if they pass.
    """
    fold, measure = trial.fold(0), MEASURES[trial.data.task.deciding_measure]
    suspects = order_by_single_split(fold.features, fold.Y_train)[:N_SUSPECTS].tolist()
    baseline = trial.baseline(fold, measure)
    enough = baseline + GIVES_AWAY * (1 - baseline)
    leaks = {}
    for column in dict.fromkeys([first, *suspects]):
        alone = np.array([column])
        for learner in learners:
            if trial.score(fold, learner, alone, [1], measure)[0] >= enough:
                scores = [trial.score(each, learner, alone, [1], measure) for each in trial.folds()]
                if np.mean(scores) >= enough:
                    leaks[column] = Leak("the target", f"{measure.title} {np.mean(scores):.3f}")
                    break
    return leaks


def leaks_of_several_targets(data: Prepared, ranks: Matrix, names: list[str]) -> dict[int, Leak]:
    """Return the columns that nearly copy one of the targets. A model for each would be slow."""
    n_telling = np.count_nonzero(np.median(data.Y, axis=0) != data.Y, axis=0)
    correlations = correlations_with_targets(data, ranks) * (n_telling >= FEWEST_TELLING_ROWS)
    closest, highest = correlations.argmax(axis=1), correlations.max(axis=1)
    return {
        column: Leak(shown(names[closest[column]]), f"rank correlation {highest[column]:.3f}")
        for column in np.flatnonzero(highest**2 >= GIVES_AWAY).tolist()
    }
