"""Ranking and scoring one split. The workflow's rules and `select` do both through `run_split`."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from featsift.core.errors import InputError
from featsift.evaluation.fold import Fold, Ranked, cpu_seconds
from featsift.evaluation.measures import MEASURES, suitable_measures
from featsift.evaluation.predictions import Predictions
from featsift.evaluation.protocol import Method, Sizes, Tuning
from featsift.numeric.ranking import best_of, count_of_percent

OWN_SIZE = Sizes()


class Score(NamedTuple):
    learner: str
    percent: float | None
    n_features: int
    measure: str
    value: float


class SplitResult(NamedTuple):
    ranking: Ranked
    scores: list[Score]
    predictions: dict[tuple[str, int], Predictions]  # by learner and size, if they were kept


def run_split(
    fold: Fold,
    selector: Method | Ranked,
    learners: Sequence[Method] = (),
    sizes: Sizes = OWN_SIZE,
    measures: Sequence[str] = (),
    *,
    draw: int = 0,
    known: dict[str, Any] | None = None,
    keep_predictions: bool = False,
) -> SplitResult:
    """Rank the features on the training rows, and score each learner and size on the test rows.

    `selector` may be a ranking that was made before. `known` is passed on to `Fold.rank`.
    """
    if isinstance(selector, Ranked):
        ranking = selector
    elif selector.tuning:
        ranking = _rank_tuned(fold, selector, selector.tuning, draw)
    else:
        ranking = fold.rank(selector, draw, **(known or {}))

    chosen = suitable_measures(measures, fold.data.task)
    subsets = _subsets(sizes, fold.data.X.shape[1], ranking.n_kept)
    counts = sorted({count for _, count in subsets})
    scores, kept = [], {}
    for learner in learners:
        values = {}
        predictions = fold.predict(learner, ranking.order, counts, chosen)
        for count, predicted in zip(counts, predictions, strict=True):
            values[count] = [float(measure.function(predicted)) for measure in chosen]
            if keep_predictions:
                kept[learner.name, count] = predicted
        scores += [
            Score(learner.name, percent, count if learner.uses_features else 0, name, value)
            for percent, count in subsets
            for name, value in zip(measures, values[count], strict=True)
        ]
    return SplitResult(ranking, scores, kept)


def without_selection(fold: Fold, learner: Method) -> Ranked:
    """The ranking of a baseline: all features, or one for a learner that ignores them."""
    n_features = fold.data.X.shape[1] if learner.uses_features else 1
    return Ranked(np.arange(n_features), n_features)


def _subsets(sizes: Sizes, n_features: int, n_kept: int) -> list[tuple[float | None, int]]:
    """Each subset's percent, if it has one, and its number of features."""
    if sizes.percents:
        return [(p, count_of_percent(p, n_features)) for p in sorted(sizes.percents)]
    counts = {min(count, n_features) for count in sizes.counts} or {n_kept}
    return [(None, count) for count in sorted(counts)]


def _rank_tuned(fold: Fold, selector: Method, tuning: Tuning, draw: int) -> Ranked:
    """Rank with the setting that has the best mean score over inner folds and sizes."""
    start, inner_folds = cpu_seconds(), fold.inner(tuning.folds)
    candidates = [replace(selector.with_params(**each), tuning=None) for each in tuning.settings]
    learner = fold.with_tuned_k(tuning.learner)
    means = []
    for candidate in candidates:
        results = [
            run_split(inner, candidate, [learner], tuning.sizes, [tuning.measure], draw=draw)
            for inner in inner_folds
        ]
        values = pd.Series([score.value for result in results for score in result.scores])
        means.append(MEASURES[tuning.measure].sign * values.mean())
    if np.isnan(means).all():
        raise InputError(
            f"{selector.name} cannot be tuned: {tuning.measure} is undefined on the inner folds."
        )
    best = best_of(np.nan_to_num(means, nan=-np.inf, neginf=-np.inf))
    ranking, setting = fold.rank(candidates[best], draw), tuning.settings[best]
    chosen = {"parameter": list(setting), "value": [str(value) for value in setting.values()]}
    records = ranking.records | {"tuning": chosen}
    return replace(ranking, seconds=cpu_seconds() - start, records=records)
