"""Score one selector's subsets, or one baseline, with one learner on a fold's test rows."""

import csv
from collections.abc import Sequence
from pathlib import Path

from featsift.evaluation.fold import Fold
from featsift.evaluation.pooling import folds_for_pooling, needs_pooling, pooled_scores
from featsift.evaluation.run import Score, SplitResult, run_split, without_selection
from featsift.study.settings import ScoreSettings
from featsift.study.stored import fold_file, load_fold, load_rankings, read_json


def run(
    settings: ScoreSettings,
    fold: int,
    data: Path,
    splits: Path,
    scores: Path,
    rankings: Path | None = None,
    imported: Path | None = None,
    k: Path | None = None,
    files: Sequence[Path] = (),  # the learner opens them itself
) -> None:
    current, ranked = load_fold(data, splits, fold, settings.seeds), rankings or imported
    if not needs_pooling(current):
        results = _each_draw(settings, current, ranked, k, keep=False)
        _write(settings, fold, [result.scores for result in results], scores)
    elif fold == 0:  # this call does all folds
        folds = folds_for_pooling(current)
        by_fold = [_each_draw(settings, each, ranked, k, keep=True) for each in folds]
        by_draw = [pooled_scores(of_draw) for of_draw in zip(*by_fold, strict=True)]
        for number, of_fold in enumerate(zip(*by_draw, strict=True)):
            _write(settings, number, of_fold, scores)


def _each_draw(
    settings: ScoreSettings, fold: Fold, ranked: Path | None, k: Path | None, keep: bool
) -> list[SplitResult]:
    learner = settings.learner
    if k:
        chosen = read_json(fold_file(k, fold.number, ".json"))["k"]
        learner = learner.with_params(**{str(learner.neighbours): chosen})
    draws = (
        load_rankings(ranked, fold.number).draws if ranked else [without_selection(fold, learner)]
    )
    return [
        run_split(
            fold, ranking, [learner], settings.sizes, settings.measures, keep_predictions=keep
        )
        for ranking in draws
    ]


def _write(
    settings: ScoreSettings, fold: int, by_draw: Sequence[list[Score]], folder: Path
) -> None:
    keys = settings.seeds.dataset, settings.selector, settings.learner.name
    with fold_file(folder, fold, ".csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(
            (*keys, draw, fold, score.percent, score.n_features, score.measure, score.value)
            for draw, scores in enumerate(by_draw)
            for score in scores
        )
