"""Measures of classes on all folds' predictions together, where single folds cannot define them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from featsift.evaluation.fold import Fold
from featsift.evaluation.measures import MEASURES
from featsift.evaluation.predictions import PredictedLabels
from featsift.evaluation.run import Score, SplitResult
from featsift.evaluation.splits import Split


def needs_pooling(fold: Fold) -> bool:
    """Whether most folds test one class only, and so cannot define a measure such as ROC AUC."""
    if not fold.data.task.has_classes:
        return False
    classes = fold.data.task.y_of(fold.data.Y)
    n_with_one_class = sum(np.ptp(classes[split.test]) == 0 for split in fold.splits)
    return n_with_one_class > len(fold.splits) / 2


def folds_for_pooling(fold: Fold) -> Iterator[Fold]:
    """All folds, each training on the same number of rows of each class.

    Else a fold that tests a class has learned that it is rarer, and guessing scores far below
    chance. Folds in time stay as they are, since their shares do not depend on their test rows.
    """
    splits = fold.splits
    if fold.split.times is None:
        classes = fold.data.task.y_of(fold.data.Y)
        splits = _balanced(splits, classes, np.random.default_rng(fold.seeds.of_split()))
    return (Fold(fold.data, splits, number, fold.seeds) for number in range(len(splits)))


def _balanced(
    splits: Sequence[Split], classes: np.ndarray, random: np.random.Generator
) -> list[Split]:
    """Drop training rows at random. A class that some fold lacks altogether is left alone."""
    trains = np.array([split.train for split in splits])
    for each in np.unique(classes):
        in_training = trains & (classes == each)
        if fewest := in_training.sum(axis=1).min():
            for train, rows in zip(trains, in_training, strict=True):
                train[random.permutation(np.flatnonzero(rows))[fewest:]] = False
    return [replace(split, train=train) for split, train in zip(splits, trains, strict=True)]


def pooled_scores(results: Sequence[SplitResult]) -> list[list[Score]]:
    """Give each fold's pooled measures of classes their value on all folds' predictions together.

    The results are of one learner, with their predictions kept.
    """
    by_size = zip(*(result.predictions.values() for result in results), strict=True)
    together = [PredictedLabels.pooled(folds) for folds in by_size]
    scores = []
    for result in results:
        of_size = dict(zip((size for _, size in result.predictions), together, strict=True))
        scores.append(
            [_pooled(score, of_size[max(1, score.n_features)]) for score in result.scores]
        )
    return scores


def _pooled(score: Score, predictions: PredictedLabels) -> Score:
    measure = MEASURES[score.measure]
    return score._replace(value=float(measure.function(predictions))) if measure.pooled else score
