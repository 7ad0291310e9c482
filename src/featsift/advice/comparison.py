"""Cross-validating every approach and size, and choosing among them."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from featsift.advice.question import Approach, Question
from featsift.advice.size_choice import (
    FEW,
    SizeRule,
    agreement,
    candidate_sizes,
    chosen_shares,
    without_idle_tail,
)
from featsift.advice.trial import Trial
from featsift.core.errors import InputError
from featsift.evaluation.fold import Fold
from featsift.evaluation.measures import MEASURES, Measure
from featsift.evaluation.protocol import RANDOM, Method
from featsift.evaluation.registry import SELECTORS
from featsift.evaluation.run import run_split

WORTH_A_TRY = 0.75  # of the linear model's error, which trees must get below


@dataclass(frozen=True, eq=False)
class Comparison:
    """Arrays of scores have a row for each fold."""

    approach: Approach
    best_scores: dict[str, float]  # of each learner that was tried
    sizes: list[int]
    size: int
    n_needed: int  # for the score; any further columns are kept in reserve
    scores: np.ndarray  # a column for each size
    random_scores: np.ndarray
    baseline_scores: np.ndarray
    unbiased_lead: float  # on the baseline, of whatever is chosen
    fold_orders: np.ndarray
    order: np.ndarray  # from all rows
    gains: np.ndarray  # of each of the first columns of `order`, on those before it


class _Results(NamedTuple):
    orders: np.ndarray  # (approaches, folds, columns)
    scores: np.ndarray  # (folds, approaches, sizes)


def compare(trial: Trial, question: Question) -> Comparison:
    """Choose the approach and the size on the folds, and rank the columns on all rows."""
    measure, n_features = question.measure, trial.data.X.shape[1]
    all_sizes_at_once = all(each.learner.neighbours for each in question.approaches)
    sizes = sorted({*candidate_sizes(n_features, fine=all_sizes_at_once), question.keep or 1})
    approaches = _worth_trying(trial, question.approaches)
    orders, scores = _cross_validate(trial, approaches, sizes, measure)
    # In turn, since a baseline from a library has the global generators seeded around it.
    baseline = np.array([trial.baseline(fold, measure) for fold in trial.folds()])

    rule = SizeRule([question.keep] if question.keep else sizes)
    if trial.has_one_target and not question.keep:
        agreements = [[agreement(of_folds, size) for size in sizes] for of_folds in orders]
        rule = SizeRule(sizes, np.array(agreements))
    leads = measure.sign * (scores[:, :, np.isin(sizes, rule.sizes)] - baseline.mean())
    choice = rule.choose(leads)
    approach, fold_orders = approaches[choice.approach], orders[choice.approach]

    order = trial.rank_on_all_rows(approach.selector)
    at_random, one_by_one = _check(trial, approach.learner, order, sizes, measure)
    gains = measure.sign * np.diff(one_by_one.mean(axis=0), prepend=baseline.mean())
    if not question.keep:
        choice = without_idle_tail(choice, gains, chosen_shares(fold_orders, choice.size)[order])

    best = measure.sign * (measure.sign * scores.mean(axis=0)).max(axis=1)
    return Comparison(
        approach=approach,
        best_scores={each.learner.name: top for each, top in zip(approaches, best, strict=True)},
        sizes=sizes,
        size=choice.size,
        n_needed=choice.n_needed,
        scores=scores[:, choice.approach],
        random_scores=at_random,
        baseline_scores=baseline,
        unbiased_lead=rule.unbiased_lead(leads),
        fold_orders=fold_orders,
        order=order,
        gains=gains,
    )


def _cross_validate(
    trial: Trial, approaches: list[Approach], sizes: list[int], measure: Measure
) -> _Results:
    selectors = {each.selector.name: each.selector for each in approaches}

    def on_fold(fold: Fold) -> tuple[list[np.ndarray], list[list[float]]]:
        ranked = {name: run_split(fold, each).ranking.order for name, each in selectors.items()}
        orders = [ranked[each.selector.name] for each in approaches]
        scores = [
            trial.score(fold, each.learner, order, sizes, measure)
            for each, order in zip(approaches, orders, strict=True)
        ]
        return orders, scores

    orders, scores = zip(*trial.on_folds("Cross-validating", on_fold), strict=True)
    if not np.isfinite(scores).all():
        raise InputError(f"{measure.title} is undefined on some fold. Choose another --measure.")
    return _Results(np.stack(orders, axis=1), np.array(scores))


def _check(
    trial: Trial, learner: Method, order: np.ndarray, sizes: list[int], measure: Measure
) -> tuple[np.ndarray, np.ndarray]:
    """Return each fold's scores of random columns, and of the first 1, 2, ... of `order`."""
    first_few = range(1, min(FEW, len(order)) + 1)

    def on_fold(fold: Fold) -> tuple[list[float], list[float]]:
        shuffled = run_split(fold, replace(SELECTORS[RANDOM], name=RANDOM)).ranking.order
        at_random = trial.score(fold, learner, shuffled, sizes, measure)
        return at_random, trial.score(fold, learner, order, first_few, measure)

    at_random, one_by_one = zip(*trial.on_folds("Checking the answer", on_fold), strict=True)
    return np.array(at_random), np.array(one_by_one)


def _worth_trying(trial: Trial, approaches: list[Approach]) -> list[Approach]:
    """Trees cost a model for each of several targets, so they must show promise on one fold."""
    if len(approaches) == 1 or trial.has_one_target:
        return approaches
    trees, linear = approaches
    fold, n_features = trial.fold(0), trial.data.X.shape[1]
    order = run_split(fold, linear.selector).ranking.order

    def shortfall(learner: Method, sizes: list[int]) -> float:
        measure = MEASURES[trial.data.task.deciding_measure]
        return 1 - max(trial.score(fold, learner, order, sizes, measure))

    to_beat = WORTH_A_TRY * shortfall(linear.learner, candidate_sizes(n_features, fine=False))
    return approaches if shortfall(trees.learner, [n_features]) < to_beat else [linear]
