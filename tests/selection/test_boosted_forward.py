import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import make_friedman1
from sklearn.linear_model import Ridge
from sklearn.preprocessing import StandardScaler

import featsift as fs
from featsift.numeric.trees.bins import Binned
from featsift.selection.trees import boosted_forward
from featsift.selection.trees.hints import RIDGE_PENALTY, Overlap


def test_it_finds_curved_and_joint_effects_and_stops_there():
    selector = fs.BoostedForward().fit(*make_friedman1(1000, 30, noise=1, random_state=0))
    assert set(selector.order_[:5]) == set(range(5))
    assert 5 <= selector.n_features_ <= 6


@pytest.mark.parametrize("seed", range(3))
def test_it_finds_a_pair_of_which_neither_says_anything_alone(seed):
    random = np.random.default_rng(seed)
    X = random.normal(size=(600, 100))
    y = (X[:, 17] > 0) ^ (X[:, 60] > 0) ^ (random.random(600) < 0.1)
    assert set(fs.BoostedForward().fit(X, y).order_[:2]) == {17, 60}


def test_it_passes_over_copies_and_near_copies():
    random = np.random.default_rng(0)
    X = random.normal(size=(800, 12))
    y = 3 * X[:, 0] + X[:, 1] + 0.5 * X[:, 2] + 0.3 * random.normal(size=800)
    X[:, 3:6] = X[:, :1] + 0.02 * random.normal(size=(800, 3))
    X[:, 6] = np.exp(X[:, 1])
    order = fs.BoostedForward().fit(X, y).order_.tolist()
    assert order[0] in (0, 3, 4, 5)
    assert (order[1:3], order[-1]) == ([1, 2], 6)


def test_a_category_of_many_levels_counts_only_if_it_tells():
    random = np.random.default_rng(0)
    table = pd.DataFrame(random.integers(300, size=(2000, 2)), columns=["noise", "shop"])
    weak = random.normal(size=2000)
    y = random.normal(size=300)[table.shop] + 0.4 * weak + random.normal(size=2000)
    selector = fs.BoostedForward().fit(table.astype("category").assign(weak=weak), y)
    assert selector.order_.tolist() == [1, 2, 0]


def test_groups_keep_it_from_choosing_what_only_tells_them_apart():
    random = np.random.default_rng(0)
    groups = np.repeat(np.arange(60), 15)
    X = np.column_stack([random.normal(size=(60, 6))[groups], random.normal(size=900)])
    y = 1.5 * random.normal(size=60)[groups] + X[:, 6]
    assert fs.BoostedForward().fit(X, y).order_[0] != 6
    assert fs.BoostedForward().fit(X, y, groups=groups).order_[0] == 6


def test_a_table_beyond_its_limits_is_still_ranked_in_full(monkeypatch):
    monkeypatch.setattr(boosted_forward, "MOST_COLUMNS", 10)
    X = np.random.default_rng(0).normal(size=(600, 50))
    order = fs.BoostedForward(max_rows=300).fit(X, X[:, 40] ** 2 + X[:, 30]).order_
    assert set(order[:2]) == {30, 40}
    assert sorted(order) == list(range(50))


def test_linear_gains_come_from_the_residuals_of_ridge_regression():
    random = np.random.default_rng(0)
    codes, y = random.integers(9, size=(50, 5)), random.normal(size=(50, 1))
    X = StandardScaler().fit_transform(codes)
    residuals = y.ravel() - Ridge(RIDGE_PENALTY).fit(X[:, :2], y.ravel()).predict(X[:, :2])

    overlap = Overlap(Binned(codes, np.full(5, 9), np.zeros(5, bool)), y)
    overlap.add(0)
    overlap.add(1)
    np.testing.assert_allclose(overlap.linear_gains(), (residuals @ X) ** 2 / 50)
