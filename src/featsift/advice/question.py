"""From a user's options to the methods, the measure and the size that they stand for."""

import re
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any, NamedTuple

from sklearn.base import BaseEstimator, clone

from featsift.core.errors import InputError
from featsift.core.task import Task
from featsift.evaluation.folder import make_importable
from featsift.evaluation.measures import Measure, suitable_measures
from featsift.evaluation.protocol import Method
from featsift.evaluation.registry import LEARNERS, SELECTORS, find_method
from featsift.numeric.ranking import count_of, count_of_percent

# Settings of built-in methods that differ from those in a study.
SETTINGS: dict[str, dict[str, Any]] = {
    "PLS-cv": {"max_components": 30},
    "FLS": {"max_steps": 150, "penalty": 60},
}


class Approach(NamedTuple):
    """A selector, and the learner that judges its subsets."""

    selector: Method
    learner: Method


@dataclass(frozen=True)
class Question:
    approaches: list[Approach]  # the folds choose among them
    measure: Measure
    keep: int | None
    folds: int
    groups: str | None
    time: str | None
    tested: bool  # whether some rows are a test set
    seed: int


def approaches_for(task: Task, selector: Any, learner: Any) -> list[Approach]:
    """The task's own approaches, with a user's selector or learner in place of theirs."""
    make_importable()
    pairs = list(task.approaches)
    if learner is not None:
        name = _method(learner, LEARNERS, task, "--learner").name
        suited = (own_selector for own_selector, own_learner in pairs if own_learner == name)
        pairs = [(next(suited, task.selectors[-1]), learner)]
    return [
        Approach(
            _method(own if selector is None else selector, SELECTORS, task, "--selector"),
            _method(judge, LEARNERS, task, "--learner"),
        )
        for own, judge in pairs
    ]


def measure_for(task: Task, name: str | None) -> Measure:
    return suitable_measures([name or task.deciding_measure], task, "--measure")[0]


def size_of(keep: str | float | None, n_features: int) -> int | None:
    """A count, or a share as 0.2 or "20%"."""
    if not isinstance(keep, str):
        return None if keep is None else count_of(keep, n_features)
    if match := re.fullmatch(r"\s*(\d*[.,]?\d+)\s*(%?)\s*", keep):
        digits, percent_sign = match.groups()
        if digits.isdigit() and not percent_sign:
            return count_of(int(digits), n_features)
        percent = Fraction(digits.replace(",", ".")) * (1 if percent_sign else 100)
        if 0 < percent <= 100:
            return count_of_percent(percent, n_features)
    raise InputError(f"--keep takes a count, or a share up to 100%, such as 20%; got {keep!r}.")


def _method(given: Any, registry: dict[str, Method], task: Task, option: str) -> Method:
    if isinstance(given, BaseEstimator):
        kind, params = type(given), clone(given).get_params(deep=False)
        if params.get("random_state", 0) is None:  # it then gets the seed
            del params["random_state"]
        return Method(f"{kind.__module__}.{kind.__name__}", params=params, name=kind.__name__)
    if not isinstance(given, str):
        raise InputError(f"{option} takes a name, an import path or an estimator; got {given!r}.")
    name = next((known for known in registry if known.casefold() == given.casefold()), given)
    method = find_method(name, registry, task.kind, option)
    if method.neighbours:
        return method.with_params(**{method.neighbours: "auto"})
    return replace(method, params=method.params | SETTINGS.get(name, {}))
