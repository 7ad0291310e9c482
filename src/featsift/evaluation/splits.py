"""Dividing rows into training and test rows. A scheme is a function that returns the splits."""

from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np
from sklearn.model_selection import GroupKFold, GroupShuffleSplit

from featsift.core.errors import InputError
from featsift.core.inner_folds import inner_folds
from featsift.core.prepared import Prepared
from featsift.evaluation.protocol import Scheme
from featsift.evaluation.stratification import iterative_stratification

MOST_GIVEN_FOLDS = 1000


@dataclass(frozen=True, eq=False)
class Split:
    """Each array has an entry for every row of the data."""

    train: np.ndarray  # masks; a row may be in neither
    test: np.ndarray
    groups: np.ndarray | None = None
    times: np.ndarray | None = None

    @classmethod
    def testing(cls, test: np.ndarray) -> Self:
        """Train on all other rows."""
        return cls(~test, test)

    @property
    def structure(self) -> dict[str, np.ndarray]:
        """The training rows' groups and times, as the keywords that an estimator's `fit` takes."""
        columns = {"groups": self.groups, "times": self.times}
        return {name: column[self.train] for name, column in columns.items() if column is not None}

    def on_all_rows(self) -> Self:
        return replace(self, train=np.ones_like(self.train), test=np.zeros_like(self.test))

    def inner(self, n_folds: int, classes: np.ndarray | None = None) -> list[Self]:
        """Split the training rows again, with their groups or time order. `classes` are theirs."""
        rows, splits = np.flatnonzero(self.train), []
        for fold in inner_folds(len(rows), n_folds, strata=classes, **self.structure):
            train, test = np.zeros((2, len(self.train)), bool)
            train[rows], test[rows] = fold.training, fold.validation
            splits.append(replace(self, train=train, test=test))
        return splits


class Splits(NamedTuple):
    splits: list[Split]
    description: str  # such as "10-fold cross-validation"


def make_splits(
    data: Prepared, scheme: Scheme, seed: int, originals: np.ndarray | None = None
) -> Splits:
    """Split the rows as the scheme says. With `originals`, random splits keep copies together."""
    groups, times = _column(data, scheme.groups), _column(data, scheme.time)
    if scheme.given_test:
        splits, description = given_test(data)
    elif (fold_of_row := _column(data, scheme.given_folds)) is not None:
        splits, description = given_folds(fold_of_row)
    elif times is not None:
        splits, description = forward_in_time(times, scheme)
    elif originals is not None and groups is None:
        return with_copies_together(data, scheme, seed, originals)
    elif scheme.stratify:
        splits, description = stratified(data, groups, scheme, seed)
    else:
        splits, description = shuffled(len(data.Y), groups, scheme, seed)
    if not splits or not all(split.train.any() and split.test.any() for split in splits):
        raise InputError(f"{len(data.Y)} rows are too few: a split came out empty.")
    return Splits([replace(split, groups=groups, times=times) for split in splits], description)


def given_test(data: Prepared) -> Splits:
    if "is_test" not in data.aside:
        raise InputError("It has no test rows of its own. Name their file as test.")
    return Splits([Split.testing(data.aside["is_test"] == 1)], "a given training and test set")


def given_folds(fold_of_row: np.ndarray) -> Splits:
    folds = np.unique(fold_of_row)
    if not 2 <= len(folds) <= MOST_GIVEN_FOLDS:
        raise InputError(
            f"The column of folds needs 2 to {MOST_GIVEN_FOLDS} values, but it has {len(folds)}."
        )
    return Splits([Split.testing(fold_of_row == fold) for fold in folds], "given folds")


def forward_in_time(times: np.ndarray, scheme: Scheme) -> Splits:
    """Test each period after the first on all earlier ones, or test the last share of the rows."""
    n_times = len(np.unique(times))
    if scheme.test_share is not None:
        cut = np.quantile(times, 1 - scheme.test_share, method="inverted_cdf")
        description = f"a test on the last {100 * scheme.test_share:g}% in time"
        return Splits([Split.testing(times > cut)], description)
    if scheme.folds >= n_times:
        raise InputError(f"{scheme.folds} folds were asked for, but there are {n_times} times.")
    periods = inner_folds(len(times), scheme.folds, times=times)
    splits = [Split(period.training, period.validation) for period in periods]
    return Splits(splits, f"{len(splits)} folds forward in time")


def with_copies_together(
    data: Prepared, scheme: Scheme, seed: int, originals: np.ndarray
) -> Splits:
    """Split the distinct rows, and put each copy where its original is."""
    distinct, place = np.unique(originals, return_inverse=True)
    if len(distinct) == len(place):
        return make_splits(data, scheme, seed)
    splits, description = make_splits(replace(data, Y=data.Y[distinct]), scheme, seed)
    splits = [Split(split.train[place], split.test[place], groups=place) for split in splits]
    return Splits(splits, f"{description}, with copied rows kept together")


def shuffled(n_rows: int, groups: np.ndarray | None, scheme: Scheme, seed: int) -> Splits:
    """Random folds or hold-outs. The rows of a group stay together."""
    _require_enough(n_rows, groups, scheme)
    units = np.arange(n_rows) if groups is None else groups
    random = np.random.RandomState(seed)
    if scheme.test_share is None:
        splitter = GroupKFold(scheme.folds, shuffle=True, random_state=random)
    else:
        splitter = GroupShuffleSplit(1, test_size=scheme.test_share, random_state=random)
    splits = [
        Split.testing(np.bincount(test_rows, minlength=n_rows) > 0)
        for _ in range(scheme.repeats)
        for _, test_rows in splitter.split(units, groups=units)
    ]
    return Splits(splits, _in_words(scheme, groups))


def stratified(data: Prepared, groups: np.ndarray | None, scheme: Scheme, seed: int) -> Splits:
    """Random folds or hold-outs that spread each label, or each class, evenly."""
    if groups is not None:
        raise InputError("Rows can be split by groups or with stratification, but not both.")
    _require_enough(len(data.Y), groups, scheme)
    if scheme.test_share is None:
        shares, n_tests = np.full(scheme.folds, 1 / scheme.folds), scheme.folds
    else:
        shares, n_tests = np.array([scheme.test_share, 1 - scheme.test_share]), 1
    random, splits = np.random.RandomState(seed), []
    for _ in range(scheme.repeats):
        part_of_row = iterative_stratification(data.Y, shares, random)
        splits += [Split.testing(part_of_row == part) for part in range(n_tests)]
    return Splits(splits, f"{_in_words(scheme, groups)}, stratified")


def _column(data: Prepared, name: str | None) -> np.ndarray | None:
    if name is None:
        return None
    if n_missing := np.count_nonzero(data.aside[name] < 0):
        raise InputError(f"The column {name!r} has no value in {n_missing} row(s).")
    return data.aside[name]


def _require_enough(n_rows: int, groups: np.ndarray | None, scheme: Scheme) -> None:
    n_units, unit = (n_rows, "rows") if groups is None else (len(np.unique(groups)), "groups")
    share = scheme.test_share
    if share is None and scheme.folds > n_units:
        raise InputError(f"{scheme.folds} folds were asked for, but there are {n_units} {unit}.")
    if share is not None and n_units * (1 - share) < 1:
        raise InputError(f"A test share of {share} leaves none of {n_units} {unit} to train.")


def _in_words(scheme: Scheme, groups: np.ndarray | None) -> str:
    if scheme.test_share is None:
        words = f"{scheme.folds}-fold cross-validation"
        if scheme.repeats > 1:
            words = f"{scheme.repeats} repeats of {words}"
    else:
        percent = 100 * scheme.test_share
        noun = "splits" if scheme.repeats > 1 else "split"
        words = f"{scheme.repeats} random {100 - percent:g}/{percent:g} {noun}"
    return words if groups is None else f"{words} by groups"
