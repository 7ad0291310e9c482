"""One split of one data set: its rows, and the fitting of methods on them."""

import os
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, TypeAlias

import numpy as np

from featsift.core.errors import InputError
from featsift.core.features import Features, Matrix, compact
from featsift.core.prepared import Prepared
from featsift.evaluation.measures import Measure
from featsift.evaluation.methods import make_learner, make_selector, running
from featsift.evaluation.predicting import Problem, predict_labels, predict_numbers
from featsift.evaluation.predictions import Predictions, ranges, sum_of_squares
from featsift.evaluation.protocol import Method, Seeds
from featsift.evaluation.splits import Split
from featsift.learners.external import fit_with

Records: TypeAlias = dict[str, dict[str, list[Any]]]  # small tables by kind, as lists by column

# R² is pooled if a fold has fewer test rows, or a smaller share of all test rows' variance.
FEWEST_ROWS_FOR_R2 = 20
LEAST_VARIANCE_FOR_R2 = 0.25


@dataclass(frozen=True, eq=False)
class Ranked:
    """What a selector found on one fold."""

    order: np.ndarray  # column indices, best first; an imported ranking may list only the best
    n_kept: int  # its own size
    seconds: float = float("nan")  # of CPU time
    records: Records = field(default_factory=dict)  # what the selector declares about its fit


class Fold:
    """The training and test rows. Numeric targets are scaled to [0, 1] on the training rows."""

    def __init__(
        self, data: Prepared, splits: Sequence[Split], number: int = 0, seeds: Seeds | None = None
    ) -> None:
        """Take one of the splits. The others count only for measures that are pooled."""
        self.data, self.splits, self.number = data, splits, number
        self.split, self.seeds = splits[number], seeds or Seeds()
        Y, self._unit = data.Y, np.ones(data.Y.shape[1])
        if data.task.is_numeric:
            known = Y[self.split.train]
            self._unit = ranges(known)
            Y = (Y - known.min(axis=0)) / self._unit
        self.Y_train = Y.compress(self.split.train, axis=0)
        self.Y_test = Y.compress(self.split.test, axis=0)
        self._features: Features | None = None

    @property
    def features(self) -> Features:
        """Of the training rows."""
        if self._features is None:  # Python 3.11's cached_property would make threads take turns
            train = self.split.train
            rows = self.data.X if train.all() else self.data.X[np.flatnonzero(train)]
            self._features = Features.of(compact(rows), self.data.declared)
        return self._features

    def inner(self, n_folds: int) -> list["Fold"]:
        """Split the training rows again."""
        task = self.data.task
        splits = self.split.inner(n_folds, task.y_of(self.Y_train) if task.has_classes else None)
        return [Fold(self.data, splits, number, self.seeds) for number in range(len(splits))]

    def rank(self, selector: Method, draw: int = 0, **known: Any) -> Ranked:
        """Fit a selector. `known` holds parts of its work that are done already."""
        features, seed = self.features, self.seeds.of_selector(selector, draw, self.number)
        with running(selector, seed):
            estimator = self._informed(make_selector(selector, self.data.task, seed))
            start = cpu_seconds()
            if known:
                estimator.resume(features, self.Y_train, **known)
            else:
                X, Y = self._values_for(selector), self.Y_train.copy()
                fit_with(estimator, X, Y, self.split.structure)
            seconds = cpu_seconds() - start
        return Ranked(estimator.order_, int(estimator.n_features_), seconds, estimator.records())

    def with_tuned_k(self, learner: Method) -> Method:
        """Return the learner with the k that it chooses on all features, if its k is "auto"."""
        if learner.neighbours is None or not learner.tunes_k:
            return learner
        seed, y = self.seeds.of_learner(self.number), self.data.task.y_of(self.Y_train)
        with running(learner, seed):
            estimator = self._informed(make_learner(learner, self.data.task, seed))
            fit_with(estimator, self._values_for(learner), y, self.split.structure)
        chosen = int(getattr(estimator, f"{learner.neighbours}_"))
        return learner.with_params(**{learner.neighbours: chosen})

    def predict(
        self, learner: Method, order: np.ndarray, sizes: Sequence[int], measures: Sequence[Measure]
    ) -> Iterator[Predictions]:
        """Predict the test rows from the best features, for each of the rising sizes."""
        if len(order) < sizes[-1]:
            raise InputError(f"A ranking lists {len(order)} features, but a size is {sizes[-1]}.")
        seed, problem = self.seeds.of_learner(self.number), self._problem(learner)
        with running(learner, seed):
            estimator = self._informed(make_learner(learner, self.data.task, seed))
            if not self.data.task.is_numeric:
                yield from predict_labels(estimator, problem, order, sizes, measures)
                return
            squares = self._shared_squares() if any(m.pooled for m in measures) else None
            for predicted in predict_numbers(estimator, problem, order, sizes, measures):
                yield replace(predicted, unit=self._unit, shared_squares=squares)

    def _problem(self, learner: Method) -> Problem:
        task, X_test = self.data.task, self.data.X[np.flatnonzero(self.split.test)]
        classes = np.arange(max(2, self.data.Y.shape[1])) if task.has_classes else None
        y_train, y_test = task.y_of(self.Y_train), task.y_of(self.Y_test)
        X_train, structure = self._values_for(learner), self.split.structure
        return Problem(X_train, y_train, X_test, y_test, classes, task.positive, structure)

    def _shared_squares(self) -> np.ndarray | None:
        """An equal share of all test rows' sum of squares, if a fold's own cannot define R².

        With it, the mean of the folds' R² is the R² of all their predictions together.
        """
        tested = [self.data.Y[split.test] for split in self.splits]
        together = np.vstack(tested)
        squares = sum_of_squares(together)
        least = LEAST_VARIANCE_FOR_R2 * squares / len(together)
        if all(len(Y) >= FEWEST_ROWS_FOR_R2 and (Y.var(axis=0) >= least).all() for Y in tested):
            return None
        return squares / self._unit**2 / len(tested)

    def _values_for(self, method: Method) -> Matrix:
        """Foreign code gets a copy, which it may write to."""
        return self.features.values.copy() if method.is_foreign else self.features.values

    def _informed(self, estimator: Any) -> Any:
        """The estimator gets codes, so it must be told which columns are nominal."""
        if isinstance(estimator.get_params(deep=False).get("nominal"), str):
            estimator.set_params(nominal=self.features.nominal.copy())
        return estimator


def cpu_seconds() -> float:
    """The CPU time of this process, and of the processes that it has waited for."""
    times = os.times()
    return time.process_time() + times.children_user + times.children_system
