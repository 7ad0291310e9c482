import tracemalloc

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from plain_regression import kept, mostly_zero, planted, standardise
from scipy import sparse

import featsift as fs
from featsift.numeric.linear.forward import step_limit


def sse(X, Y, columns):
    A = np.column_stack([np.ones(len(X)), standardise(X)[:, columns]])
    return ((Y - A @ np.linalg.lstsq(A, Y)[0]) ** 2).sum()


def plain_order(X, Y, n_steps):
    order = []
    for _ in range(n_steps):
        rest = (j for j in range(X.shape[1]) if j not in order)
        order.append(min(rest, key=lambda j: sse(X, Y, [*order, j])))
    return order


def order_of(X, y, **params):
    return fs.ForwardLeastSquares(**params).fit(X, y).order_.tolist()


@given(st.integers(0, 999), st.sampled_from([(50, 8, 1), (40, 8, 3), (14, 25, 2)]))
def test_numbers_are_standardised_and_labels_are_not(seed, shape):
    X, Y = planted(seed, *shape)
    assert order_of(X, Y)[:8] == plain_order(X, standardise(Y), 8)
    labels = np.quantile(Y, 0.7) < Y
    assert order_of(X, labels)[:8] == plain_order(X, labels * 1.0, 8)


@pytest.mark.parametrize("shape", [(200, 20), (40, 60)])
def test_sparse_data(shape):
    X, Y = mostly_zero(0, *shape)
    assert order_of(sparse.csr_array(X), Y)[:10] == plain_order(X, Y, 10)


def test_every_way_to_write_classes():
    X, Y = planted(0, 90, 8)
    codes = np.digitize(Y[:, 0], np.quantile(Y, [0.3, 0.6]))
    indicators, names = np.eye(3)[codes], np.array(["low", "mid", "high"])[codes]
    expected = plain_order(X, indicators, 8)
    ways = [names, names.tolist(), pd.Series(names), pd.Series(codes, dtype="category")]
    for y in [*ways, indicators, sparse.csr_array(indicators), 2 * indicators - 1]:
        assert order_of(X, y) == expected
    assert order_of(X, codes, task="labels") == expected
    assert order_of(X, codes) == expected
    assert order_of(X, codes, task="regression") == plain_order(X, codes, 8) != expected


def test_after_the_last_step_the_rest_follow_by_their_gain():
    X, Y = planted(0, 50, 10)
    start = plain_order(X, Y, 3)
    rest = sorted(set(range(10)) - set(start), key=lambda j: sse(X, Y, [*start, j]))
    assert order_of(X, Y, max_steps=3) == start + rest


def test_the_step_limit():
    assert step_limit(2000, 100) == 2000
    steps = step_limit(50_000, 20)
    assert steps * (steps + 20) * 50_000 <= 1e10 < (steps + 1) * (steps + 21) * 50_000


@pytest.mark.parametrize("shape", [(200, 20), (60, 500)])
def test_it_stops_at_the_planted_features(shape):
    rng = np.random.default_rng(0)
    X = rng.normal(size=shape)
    y = X[:, [3, 7, 11]] @ [4, 3, 2] + rng.normal(size=len(X))
    assert kept(fs.ForwardLeastSquares().fit(X, y)) == [3, 7, 11]


def test_wide_sparse_data_stays_sparse():
    X = sparse.random_array((2000, 10_000), density=0.002, rng=0, format="csr")
    tracemalloc.start()
    fs.ForwardLeastSquares(max_steps=20).fit(X, X[:, :50].sum(axis=1))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2000 * 10_000


@given(st.integers(0, 999))
def test_with_a_penalty_doubtful_steps_are_those_of_ridge_regression(seed):
    random = np.random.default_rng(seed)
    X, y = random.normal(size=(30, 200)), random.normal(size=30)
    scaled, centred = (X - X.mean(axis=0)) / X.std(axis=0, ddof=1), y - y.mean()

    def objective(columns):
        A = scaled[:, columns]
        return -centred @ A @ np.linalg.solve(A.T @ A + 60 * np.eye(len(columns)), A.T @ centred)

    order = order_of(X, y, penalty=60)
    rest = set(range(200)) - set(order[:4])

    def discounted_gain(column):
        own_share = sse(X, scaled[:, column], order[:4]) / 29
        return (objective(order[:4]) - objective([*order[:4], column])) * np.sqrt(own_share)

    assert order[4] == max(rest, key=discounted_gain)


def test_with_a_penalty_a_near_copy_does_not_pass_a_weak_column():
    for random in map(np.random.default_rng, range(10)):
        X = random.normal(size=(300, 10))
        X[:, 9] = X[:, 0] + 0.01 * random.normal(size=300)
        y = X[:, 0] + 0.25 * X[:, 1] + random.normal(size=300)
        assert set(order_of(X, y, penalty=60)[:2]) != {0, 9}


def test_a_penalty_does_not_hide_a_sure_contrast():
    random = np.random.default_rng(0)
    X = random.normal(size=(80, 30))
    X[:, 7] = X[:, 3] + 0.05 * random.normal(size=80)
    y = X[:, 3] + 15 * (X[:, 3] - X[:, 7]) + 0.1 * random.normal(size=80)
    assert order_of(X, y, penalty=60)[:2] == [3, 7]


def test_with_a_penalty_a_category_of_many_levels_does_not_win_by_chance():
    places = []
    for random in map(np.random.default_rng, range(10)):
        X = pd.DataFrame(random.normal(size=(600, 4))).add_prefix("x")
        X["region"] = pd.Categorical(random.integers(60, size=600))
        y = X.x0 + 0.3 * X.x1 + random.normal(size=600) > 2
        places.append(order_of(X, y, penalty=60).index(4))
    assert min(places) >= 2
