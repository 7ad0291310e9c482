import os
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from scipy.spatial.distance import cdist
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score
from sklearn.preprocessing import minmax_scale
from tables import random_table, seeds
from workspace import ROOT

import featsift as fs
from featsift.core.inner_folds import inner_folds
from featsift.learners.brknn import K_GRID

LINE = np.arange(12.0)[:, None]


@pytest.mark.parametrize("present", [0, 1])
def test_neighbours_with_no_labels_or_all_predict_just_that(present):
    Y = np.full((12, 3), present)
    np.testing.assert_array_equal(fs.BRkNN(5).fit(LINE, Y).predict(LINE), Y)


def test_tied_labels_go_by_frequency_or_by_one_permutation():
    Y = np.array([[1, 0, 0], [0, 1, 0], *[[0, 1, 1]] * 10])
    assert fs.BRkNN(2).fit(LINE, Y).predict([[0.5]]).tolist() == [[0, 1, 0]]
    drawn = (fs.BRkNN(2, label_ties="random", random_state=seed) for seed in range(20))
    assert {int(model.fit(LINE, Y).predict([[0.5]]).argmax()) for model in drawn} == {0, 1}


@given(seeds, st.sampled_from(["plain", "a", "b"]))
def test_predictions_follow_from_the_confidences(seed, variant):
    X, _, Y = random_table(seed)
    model = fs.BRkNN(5, variant=variant).fit(X[10:], Y[10:])
    priority = np.argsort(np.argsort(-Y[10:].sum(axis=0, dtype=int), kind="stable"))
    for predicted, confidence in zip(model.predict(X), model.predict_proba(X), strict=True):
        count = {"plain": sum(confidence >= 0.5), "a": max(1, sum(confidence >= 0.5))}
        best = np.lexsort((priority, -confidence))[: count.get(variant, predicted.sum())]
        assert set(np.flatnonzero(predicted)) == set(best)


@given(seeds, st.sampled_from([fs.BRkNN(4, label_ties="random", random_state=0), fs.MLkNN(4)]))
def test_neither_other_rows_nor_the_order_of_columns_matter(seed, model):
    X, _, Y = random_table(seed)
    together = model.fit(X[8:], Y[8:]).predict(X[:8])
    model.fit(X[8:, ::-1], Y[8:])
    np.testing.assert_array_equal([model.predict(row[None, ::-1])[0] for row in X[:8]], together)


def test_numpys_simd_paths_do_not_matter():
    code = (
        "import featsift as fs; from tables import random_table\n"
        "for X, _, Y in map(random_table, range(20)):\n"
        "    print([m.fit(X, Y).predict(X).tolist() for m in (fs.BRkNN(5), fs.MLkNN())])\n"
        "    print(fs.IGBR().fit(X, Y).order_)"
    )
    extensions = np.show_config("dicts")["SIMD Extensions"].get("found", [])
    outputs = {
        subprocess.check_output(
            [sys.executable, "-c", code],
            cwd=ROOT / "tests",
            env=os.environ | {"NPY_DISABLE_CPU_FEATURES": disabled},
        )
        for disabled in ("", " ".join(extensions))
    }
    assert len(outputs) == 1


def test_auto_picks_the_k_with_the_best_leave_one_out_f():
    random = np.random.default_rng(0)
    X = np.vstack([np.eye(2), np.eye(2), random.random((36, 2))])  # no row alone sets a range
    Y = (X + 0.3 * random.normal(size=X.shape) > 0.5).astype(int)

    def left_out(k):
        fits = (fs.BRkNN(k).fit(np.delete(X, i, 0), np.delete(Y, i, 0)) for i in range(40))
        predicted = [fit.predict(row[None])[0] for fit, row in zip(fits, X, strict=True)]
        return f1_score(Y, np.array(predicted), average="samples", zero_division=1)

    scores = {k: left_out(k) for k in K_GRID if k < 40}
    assert scores[fs.BRkNN("auto").fit(X, Y).n_neighbors_] == pytest.approx(max(scores.values()))


def test_mlknn_leaves_a_row_out_of_its_own_search_but_not_its_duplicate():
    random = np.random.default_rng(0)
    X, Y = random.random((400, 3)), random.integers(0, 2, (400, 2))
    assert np.abs(fs.MLkNN(1).fit(X, Y).predict_proba(X) - 0.5).max() < 0.15
    twice = fs.MLkNN(1).fit(np.vstack([X, X]), np.vstack([Y, Y]))
    np.testing.assert_allclose(twice.predict_proba(X), Y, atol=0.01)


def test_mlknn_posteriors_agree_with_predict_on_clean_clusters():
    X, Y = np.vstack([LINE, LINE + 100]), np.repeat(np.eye(2, dtype=int), 12, axis=0)
    model = fs.MLkNN(3).fit(X, Y)
    np.testing.assert_array_equal(model.predict(X), Y)
    np.testing.assert_array_equal(model.predict_proba(X) > 0.5, Y)


@pytest.mark.parametrize("learner", [fs.BRkNN, fs.MLkNN])
def test_k_above_the_number_of_rows_is_refused_with_both_numbers(learner):
    with pytest.raises(ValueError, match=r"k = 13 .* 12 "):
        learner(13).fit(LINE, np.eye(12))


@pytest.mark.parametrize("model", [fs.BRkNN(3), fs.MLkNN(3), fs.LogisticBR(100)])
def test_a_column_of_classes_gives_one_class_a_row(model):
    classes = np.repeat(["low", "middle", "top"], 4)
    assert model.fit(LINE, classes).predict([[0], [5.5], [11]]).tolist() == ["low", "middle", "top"]


def test_general_b_predicts_as_many_frequent_labels_as_a_row_has():
    Y = [[0, 1, 1], [0, 0, 1], [1, 1, 0], [0, 0, 1]]  # 1.5 labels a row round up
    assert fs.GeneralB().fit(LINE[:4], Y).predict(LINE[:1]).tolist() == [[0, 1, 1]]


@pytest.mark.parametrize("density", [0.1, 1])
@pytest.mark.parametrize(("tol", "within"), [(1e-7, 1e-3), (1e-2, 0.02)])
def test_logistic_equals_scikit_learns(density, tol, within):
    random = np.random.default_rng(0)
    X = sparse.random_array((500, 20), density=density, rng=random).toarray() * 7
    scores = X @ random.normal(size=(20, 3)) + random.normal(size=(500, 3))
    Y = np.column_stack(
        [scores > np.quantile(scores, [0.5, 0.9, 0.99], axis=0).diagonal(), [0] * 500]
    )
    ours, scaled = fs.LogisticBR(tol=tol).fit(X, Y).predict_proba(X), minmax_scale(X)
    for label in range(3):
        theirs = LogisticRegression(tol=1e-10, max_iter=999).fit(scaled, Y[:, label])
        np.testing.assert_allclose(ours[:, label], theirs.predict_proba(scaled)[:, 1], atol=within)
    assert ours[:, 3].max() < 1e-9


def plain_posteriors(X, Y, queries, groups, k):
    """ML-kNN as its paper prints it, on Euclidean distances."""

    def votes(distances):
        return Y[np.argsort(distances, axis=1, kind="stable")[:, :k]].sum(axis=1)

    among = votes(np.where(groups[:, None] == groups, np.inf, cdist(X, X)))
    asked, joint = votes(cdist(queries, X)), []
    for has in Y == 0, Y == 1:
        seen = ((among == asked[:, None]) & has).sum(axis=1)
        n_with = has.sum(axis=0)
        joint.append((1 + n_with) / (2 + len(Y)) * (1 + seen) / (k + 1 + n_with))
    return joint[1] / sum(joint)


@pytest.mark.parametrize("group_size", [1, 7])
def test_ml_knn_without_scaling_and_with_groups(group_size):
    random = np.random.default_rng(0)
    groups = np.arange(140) // group_size
    X = (random.normal(size=(140, 4)) * 0.1 + random.normal(size=(140, 4))[groups]) * [1, 5, 0.1, 2]
    X[:, 3] = 7 * (X[:, 3] > 0)
    Y = (X[:, :3] + random.normal(size=(140, 3))[groups] > 0).astype(int)
    model = fs.MLkNN(5, scale=False).fit(X, Y, groups=groups)
    expected = plain_posteriors(X, Y, X + 0.3, groups, 5)
    np.testing.assert_allclose(model.predict_proba(X + 0.3), expected)


def test_ml_knn_with_times_counts_the_votes_of_earlier_rows_only():
    random = np.random.default_rng(0)
    times = np.arange(180) // 3
    X = random.normal(size=(60, 2))[times] + 1e-3 * random.normal(size=(180, 2))
    Y = (random.random((60, 2)) < 0.4).astype(int)[times]
    queries = random.normal(size=(20, 2))

    def votes(rows, among):
        return Y[among][cdist(rows, X[among]).argsort(axis=1)[:, :5]].sum(axis=1)

    periods = inner_folds(180, 5, times=times)
    counted = np.vstack([votes(X[later], earlier) for earlier, later in periods])
    truth = np.vstack([Y[later] for _, later in periods])
    asked, joint = votes(queries, slice(None)), []
    for value in 0, 1:
        seen = ((counted == asked[:, None]) & (truth == value)).sum(axis=1)
        prior = (1 + (value == Y).sum(axis=0)) / (2 + 180)
        joint.append(prior * (1 + seen) / (6 + (truth == value).sum(axis=0)))
    model = fs.MLkNN(5, scale=False).fit(X, Y, times=times)
    np.testing.assert_allclose(model.predict_proba(queries), joint[1] / sum(joint))


def test_a_group_that_leaves_too_few_neighbours_is_named():
    with pytest.raises(fs.InputError, match="outside a group of 9"):
        fs.MLkNN(5).fit(LINE, LINE > 5, groups=np.arange(12) < 9)


@pytest.mark.parametrize("key", ["groups", "times"])
def test_tuning_k_does_not_learn_from_repeats_of_a_row(key):
    random = np.random.default_rng(0)
    X = random.normal(size=(150, 2))
    y = X[:, 0] + 1.5 * random.normal(size=150) > 0
    X, y = X.repeat(3, axis=0) + 1e-3 * random.normal(size=(450, 2)), y.repeat(3)
    given = {key: np.arange(450) // 3}
    folds = inner_folds(450, 150 if key == "groups" else 5, **given)
    grid = [k for k in K_GRID if k <= folds[0].training.sum()]
    right = np.zeros(len(grid))
    for training, validation in folds:
        span = np.ptp(X if key == "groups" else X[training], axis=0)
        nearest = y[training][cdist(X[validation] / span, X[training] / span).argsort(axis=1)]
        right += [((nearest[:, :k].mean(axis=1) > 0.5) == y[validation]).sum() for k in grid]
    assert fs.BRkNN("auto").fit(X, y).n_neighbors_ == 1
    assert fs.BRkNN("auto").fit(X, y, **given).n_neighbors_ == grid[right.argmax()] > 1
