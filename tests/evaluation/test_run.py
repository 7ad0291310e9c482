from functools import partial

import numpy as np
import pytest
from sklearn import metrics
from sklearn.base import BaseEstimator
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import PredefinedSplit, cross_val_predict

import featsift as fs
from featsift.core.dataset import Dataset
from featsift.core.prepared import Prepared
from featsift.evaluation.fold import Fold, Ranked
from featsift.evaluation.pooling import folds_for_pooling, pooled_scores
from featsift.evaluation.protocol import Method, Scheme, Sizes, Tuning
from featsift.evaluation.registry import LEARNERS, TRIVIAL
from featsift.evaluation.run import run_split, without_selection
from featsift.evaluation.splits import Split, make_splits

LINEAR = Method("sklearn.linear_model.LinearRegression", name="linear")
seen = []


class Prefers(BaseEstimator):
    """Puts one column first, and notes what it was given."""

    def __init__(self, column=0, cv=None):
        self.column, self.cv = column, cv

    def fit(self, X, y, groups=None):
        seen.append({"X": X.copy(), "groups": groups, "cv": self.cv})
        self.scores_ = np.where(np.arange(X.shape[1]) == self.column, 1, self.column * 0.0)
        X[:], y[:] = 0, 0


def prefers(**more):
    return Method(f"{__name__}.Prefers", name="mine", **more)


def prices(n_rows, **scheme):
    random = np.random.default_rng(0)
    X = random.normal(size=(n_rows, 3))
    Y = 4e5 + 1e5 * X[:, [1]] + 2e4 * random.normal(size=(n_rows, 1))
    aside = {"owner": np.arange(n_rows) % 7}
    data = Prepared.of(Dataset(X, Y, [], [], "regression", aside=aside))
    splits = make_splits(data, Scheme(**scheme), 0).splits
    return data, [Fold(data, splits, number) for number in range(len(splits))]


def values(fold, measures):
    result = run_split(fold, Ranked(np.arange(3), 3), [LINEAR], Sizes(), measures)
    return [score.value for score in result.scores]


@pytest.mark.parametrize("ill", [np.arange(100) < 50, np.isin(np.arange(100), [0, 10, 20, 30])])
def test_noise_scores_chance_where_folds_of_one_class_are_pooled(ill):
    splits = [Split.testing(np.arange(100) // 10 == patient) for patient in range(10)]

    def pooled_area(learner, seed):
        X = np.random.default_rng(seed).normal(size=(100, 3))
        data = Prepared.of(Dataset(X, ill.view(np.uint8)[:, None], [], [], "binary"))
        scored = partial(run_split, learners=[learner], measures=["roc_auc"], keep_predictions=True)
        folds = folds_for_pooling(Fold(data, splits))
        results = [scored(fold, without_selection(fold, learner)) for fold in folds]
        return pooled_scores(results)[0][0].value

    assert pooled_area(TRIVIAL["General_B"], 0) == 0.5
    areas = [pooled_area(LEARNERS["logistic"], seed) for seed in range(12)]
    assert np.mean(areas) == pytest.approx(0.5, abs=0.1)


def test_errors_are_in_the_targets_units_unless_they_are_called_scaled():
    data, (fold, _) = prices(100, folds=2)
    train, test = fold.split.train, fold.split.test
    pair = data.Y[test], LinearRegression().fit(data.X[train], data.Y[train]).predict(data.X[test])
    rmse = metrics.root_mean_squared_error(*pair)
    expected = [rmse, rmse / np.ptp(data.Y[train]), metrics.mean_absolute_error(*pair)]
    assert values(fold, ["rmse", "scaled_rmse", "mae"]) == pytest.approx(expected)
    assert values(fold, ["r2"]) == pytest.approx([metrics.r2_score(*pair)])


@pytest.mark.parametrize("n_folds", [6, 20])
def test_r2_is_pooled_over_small_folds(n_folds):
    data, folds = prices(20, folds=n_folds)
    fold_of_row = np.argmax([fold.split.test for fold in folds], axis=0)
    predicted = cross_val_predict(
        LinearRegression(), data.X, data.Y, cv=PredefinedSplit(fold_of_row)
    )
    mean = np.mean([values(fold, ["r2"]) for fold in folds])
    assert mean == pytest.approx(metrics.r2_score(data.Y, predicted))


def test_counts_are_capped_by_the_features():
    _, (fold, _) = prices(100, folds=2)
    result = run_split(fold, Ranked(np.arange(3), 3), [LINEAR], Sizes(counts=(1, 5, 50)), ["r2"])
    assert [score.n_features for score in result.scores] == [1, 3]


def test_tuning_finds_the_best_setting_from_the_training_rows_and_their_groups():
    data, folds = prices(100, folds=3, groups="owner")
    settings = tuple({"column": column} for column in range(3))
    seen.clear()
    tuned = prefers(tuning=Tuning(settings, LINEAR, Sizes(counts=(1,)), "rmse"))
    ranking = run_split(folds[0], tuned).ranking
    assert ranking.order[0] == 1
    assert ranking.records["tuning"] == {"parameter": ["column"], "value": ["1"]}
    assert len(seen) == 3 * 3 + 1
    for fit in seen:
        assert not np.isin(fit["X"], data.X[folds[0].split.test]).any()
        for training, validation in fit["cv"]:
            assert set(fit["groups"][training]).isdisjoint(fit["groups"][validation])


def test_a_selector_that_writes_to_its_input_changes_no_score():
    _, (fold, _) = prices(100, folds=2)
    before = values(fold, ["rmse"])
    run_split(fold, prefers())
    assert values(fold, ["rmse"]) == before


def test_a_selector_whose_scores_are_all_nan_is_named():
    _, (fold, _) = prices(100, folds=2)
    with pytest.raises(fs.InputError, match=r"mine .*Prefers.* NaN"):
        run_split(fold, prefers(params={"column": np.nan}))
