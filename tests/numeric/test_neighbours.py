import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from tables import random_table, seeds, two_valued

from featsift.core.features import Features, compact
from featsift.numeric.neighbours.search import neighbour_votes


def slow_distances(train, queries, nominal, scale):
    total = np.zeros((len(queries), len(train)))
    for column, asked, is_nominal in zip(train.T, queries.T, nominal, strict=True):
        a, b = np.meshgrid(asked, column, indexing="ij")
        if len(np.unique(column)) == 1:  # it would add the same to every distance
            continue
        if is_nominal:
            total += a != b
            continue
        low, high = np.fmin.reduce(column), np.fmax.reduce(column)
        span = high - low if high > low else np.inf
        known = (np.where(np.isnan(a), b, a) - low) / span
        farthest = np.nan_to_num(np.maximum(known, 1 - known), nan=1)
        unit = 1 if scale else np.nan_to_num(high - low)
        total += (unit * np.where(np.isnan(a + b), farthest, (a - b) / span)) ** 2
    return total


def slow_votes(distances, Y, k, exactly_k):
    kth = np.sort(distances, axis=1)[:, [k - 1]]
    nearer = distances < kth * (1 - 1e-12)
    tied = ~nearer & (distances <= kth * (1 + 1e-12))
    if exactly_k:
        tied &= tied.cumsum(axis=1) <= k - nearer.sum(axis=1, keepdims=True)
    return (nearer | tied) @ np.column_stack([Y, np.ones(len(Y), int)])


def check(train, Y, queries, nominal, order, steps, exactly_k, scale=True, groups=None):
    features = Features.of(compact(train), nominal, detect=False)
    asked = None if queries is None else compact(queries)
    blocks = neighbour_votes(
        features, Y, asked, order, steps, exactly_k=exactly_k, scale=scale, groups=groups
    )
    votes = np.concatenate([block for _, block in blocks], axis=1)
    for (size, k), found in zip(steps, votes, strict=True):
        best = order[:size]
        rows = train if queries is None else queries
        distances = slow_distances(train[:, best], rows[:, best], nominal[best], scale)
        if queries is None:
            own = np.arange(len(train)) if groups is None else groups
            distances[own[:, None] == own] = np.inf
        np.testing.assert_array_equal(found, slow_votes(distances, Y, k, exactly_k))


@settings(max_examples=400)
@given(seeds, st.booleans(), st.booleans())
def test_votes_equal_those_of_a_plain_search(seed, exactly_k, leave_one_out):
    X, categorical, Y = random_table(seed)
    random = np.random.default_rng(seed)
    n_train, n_features = len(X) * 3 // 4, X.shape[1]
    train, queries = X[:n_train], None if leave_one_out else X[n_train:]
    sizes = np.sort(random.integers(1, n_features + 1, 3))
    steps = [(size, random.choice([1, 3, 10, n_train - 1])) for size in sizes]
    nominal = categorical | (two_valued(train) & (random.random() < 0.8))
    check(train, Y[:n_train], queries, nominal, random.permutation(n_features), steps, exactly_k)


@settings(max_examples=60)
@given(seeds, st.booleans(), st.booleans())
def test_columns_can_keep_their_own_units(seed, exactly_k, leave_one_out):
    X, nominal, Y = random_table(seed)
    n_train, order = len(X) * 3 // 4, np.arange(X.shape[1])
    queries = None if leave_one_out else X[n_train:]
    check(X[:n_train], Y[:n_train], queries, nominal, order, [(len(order), 3)], exactly_k, False)


@settings(max_examples=150)
@given(seeds, st.booleans(), st.sampled_from(["others", "rows", "groups"]))
def test_many_copies_of_few_rows(seed, exactly_k, asked):
    random = np.random.default_rng(seed)
    n_values, density = random.choice([1, 2, 50]), random.choice([0.03, 0.2, 0.6])
    X = random.integers(1, n_values + 1, (260, 9)) * (random.random((260, 9)) < density) * 1.0
    X[random.random(X.shape) < random.choice([0, 0, 0.03])] = np.nan
    Y = (random.random((200, 70)) < 0.1).view(np.uint8)
    steps = [(size, random.choice([1, 4, 12])) for size in (1, 2, 3, 4, 4, 9)]
    groups = random.permutation(200) // 6 if asked == "groups" else None
    queries, nominal = X[200:] if asked == "others" else None, random.random(9) < random.random()
    check(X[:200], Y, queries, nominal, random.permutation(9), steps, exactly_k, groups=groups)


@pytest.mark.parametrize("n_features", [240, 250, 260, 600])
def test_long_binary_rows_do_not_overflow(n_features):
    random = np.random.default_rng(0)
    X, Y = (random.random((700, n_features)) < 0.45).astype(float), np.eye(128, dtype=np.uint8)
    steps = [(5, 3), (n_features, 3)]
    check(X[:128], Y, X, np.ones(n_features, bool), np.arange(n_features), steps, False)


@pytest.mark.parametrize("far", [1e4, 1e30])
def test_queries_far_outside_the_training_range(far):
    X, Y = np.random.default_rng(0).normal(size=(100, 4)), np.eye(100, dtype=np.uint8)
    check(X, Y, X[:9] * [far, 1, 1, 1], np.zeros(4, bool), np.arange(4), [(4, 5)], False)


@pytest.mark.parametrize("exactly_k", [False, True])
@pytest.mark.parametrize("n_values", [2, 5])
def test_several_k_on_the_same_columns(n_values, exactly_k):
    random = np.random.default_rng(0)
    X, Y = random.integers(0, n_values, (300, 6)) / 7, np.eye(300, dtype=np.uint8)
    steps = [(6, k) for k in (1, 3, 5, 20, 2, 2, 40)]
    check(X, Y, None, np.zeros(6, bool), np.arange(6), steps, exactly_k)


@pytest.mark.parametrize("exactly_k", [False, True])
@pytest.mark.parametrize("n_rows", [40, 100], ids=["in float64", "in float32"])
def test_wide_rows_with_near_ties_are_summed_in_parts(n_rows, exactly_k):
    random = np.random.default_rng(0)
    X = np.repeat(random.normal(size=(n_rows // 5, 1500)), 5, axis=0)
    X += 1e-7 * random.normal(size=X.shape)
    steps = [(300, 7), (512, 3), (1500, 7), (1500, 2)]
    order, Y = random.permutation(1500), np.eye(n_rows, dtype=np.uint8)
    check(X, Y, None, np.zeros(1500, bool), order, steps, exactly_k)
