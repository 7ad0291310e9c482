import tracemalloc
from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd
import plain_rivals as plain
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import linalg, sparse
from scipy.spatial.distance import cdist

import featsift as fs
from featsift.selection.information.grro import MAX_FEATURES

CRITERIA = {
    fs.MRMR: plain.mrmr,
    fs.JMI: plain.jmi,
    fs.D2F: plain.d2f,
    fs.PMU: plain.pmu,
    fs.SCLS: plain.scls,
    fs.LRFS: plain.lrfs,
}
RIVALS = [*CRITERIA, fs.PPTMI, fs.GRRO, fs.ReliefF]

awkward = st.builds(
    plain.mixed_data,
    seed=st.integers(0, 10**6),
    zeros=st.sampled_from([0, 0.5, 0.92]),
    missing=st.sampled_from([0, 0.05]),
)
few = settings(max_examples=15)


@pytest.mark.parametrize("rival", CRITERIA)
@few
@given(awkward, st.integers(2, 4), st.sampled_from([1, 3, 100]))
def test_greedy_order_equals_the_plain_version(rival, data, n_bins, max_steps):
    X, Y, nominal = data
    columns, labels = plain.binned(X, nominal, n_bins), list(map(tuple, Y.T))
    fitted = rival(n_bins=n_bins, max_steps=max_steps, nominal=nominal).fit(X, Y)
    assert fitted.order_.tolist() == plain.forward(CRITERIA[rival], columns, labels, max_steps)


@few
@given(awkward, st.integers(1, 6))
def test_pptmi_equals_the_plain_version(data, min_rows):
    X, Y, nominal = data
    sets = list(map(tuple, Y))
    common = {each for each, size in Counter(sets).items() if size >= min_rows}
    rows = [i for i, each in enumerate(sets) if each in common or len(common) < 2]
    *columns, classes = (tuple(c[i] for i in rows) for c in [*plain.binned(X, nominal, 2), sets])
    fitted = fs.PPTMI(min_rows=min_rows, nominal=nominal).fit(X, Y)
    assert fitted.order_.tolist() == plain.forward(plain.mrmr, columns, [classes])


def test_pptmi_prunes_nothing_if_every_label_set_is_rare():
    X, Y, _ = plain.mixed_data(0)
    unpruned = fs.PPTMI(min_rows=1).fit(X, Y).order_
    assert fs.PPTMI(min_rows=1000).fit(X, Y).order_.tolist() == unpruned.tolist()


@few
@given(awkward, st.sampled_from([0.1, 100]), st.sampled_from([0, 0.1, 0.3]))
def test_grro_equals_scipy_on_plain_tables(data, alpha, beta):
    X, Y, nominal = data
    Y = np.c_[Y, np.zeros(len(Y), np.uint8)]
    F = plain.binned(X, nominal, 2)
    C = [[plain.mi(f, tuple(label)) for label in Y.T] for f in F]
    G = np.array([[plain.mi(f, s) for s in F] for f in F])
    np.fill_diagonal(G, np.maximum(G.diagonal(), 1))
    R = np.nan_to_num(cdist(Y.T, Y.T, "cosine"))
    Z = linalg.solve_sylvester(np.eye(len(F)) + alpha * G, beta * R, C)
    fitted = fs.GRRO(alpha=alpha, beta=beta, nominal=nominal).fit(X, Y)
    np.testing.assert_allclose(fitted.scores_, Z.sum(axis=1), atol=1e-10)


def test_grro_survives_a_singular_system():
    X = np.random.default_rng(0).random((30, 4))
    assert np.abs(fs.GRRO(alpha=0, beta=1).fit(X, X[:, 0] > 0.5).scores_).max() < 10


def test_grro_refuses_too_many_features():
    X = np.random.default_rng(0).random((4, MAX_FEATURES + 1))
    with pytest.raises(fs.InputError, match=r"at most 5000 .* has 5001"):
        fs.GRRO().fit(X, [0, 1, 0, 1])


@few
@given(awkward, st.integers(3, 10), st.sampled_from([20, 50]))
def test_relieff_equals_the_plain_version(data, k, max_samples):
    X, Y, nominal = data
    queries = np.random.default_rng(7).choice(len(X), max_samples, replace=False)
    ours = fs.ReliefF(n_neighbors=k, max_samples=max_samples, random_state=7, nominal=nominal)
    expected = plain.relieff(X, Y, nominal, k, queries)
    np.testing.assert_allclose(ours.fit(X, Y).scores_, expected, atol=1e-12)


def test_relieff_settles_tied_neighbours_by_row_order():
    random = np.random.default_rng(0)
    X = random.integers(1, 4, (60, 6)) * (random.random((60, 6)) < 0.2) / 10
    Y, nominal = random.integers(0, 2, (60, 3)), np.zeros(6, bool)
    expected = plain.relieff(X, Y, nominal, 10, range(60))
    np.testing.assert_allclose(fs.ReliefF(nominal=nominal).fit(X, Y).scores_, expected, atol=1e-12)


def test_the_cap_on_steps_is_never_below_the_size_asked_for():
    X, Y, _ = plain.mixed_data(3)
    full = fs.D2F().fit(X, Y).order_[:6].tolist()
    assert fs.D2F(max_steps=1).fit(X, Y).order_[:6].tolist() != full
    assert fs.D2F(6, max_steps=1).fit(X, Y).order_[:6].tolist() == full


def test_lrfs_with_one_label_is_mrmr():
    X, Y, _ = plain.mixed_data(0, n_labels=1)
    assert fs.LRFS().fit(X, Y).order_.tolist() == fs.MRMR().fit(X, Y).order_.tolist()


@pytest.mark.parametrize("rival", RIVALS)
@pytest.mark.parametrize("zeros", [0, 0.92])
def test_form_scale_and_offset_do_not_matter(rival, zeros):
    X, Y, nominal = plain.mixed_data(1, n_rows=200, zeros=zeros, missing=0.02)
    order = rival(nominal=nominal).fit(X, Y).order_.tolist()
    assert order[-1] == 7  # the constant column
    for same in sparse.csr_array(X), X * 1e-9, X + 1e9:
        assert rival(nominal=nominal).fit(same, Y).order_.tolist() == order
    frame = pd.DataFrame(X).astype(dict.fromkeys(np.flatnonzero(nominal), "category"))
    assert rival().fit(frame, Y).order_.tolist() == order


@pytest.mark.parametrize("rival", RIVALS)
def test_the_input_is_left_alone_and_its_layout_does_not_matter(rival):
    X, Y, _ = plain.mixed_data(2)
    by_columns = np.asfortranarray(X)
    order = rival().fit(by_columns, np.asfortranarray(Y)).order_
    np.testing.assert_array_equal(by_columns, X)
    np.testing.assert_array_equal(order, rival().fit(X, Y).order_)


@pytest.mark.parametrize("rival", RIVALS)
@pytest.mark.parametrize(
    ("X", "Y"),
    [
        (np.ones((5, 3)), np.eye(5)),
        (np.zeros((5, 3)), np.eye(5)),
        (np.full((5, 3), np.nan), np.eye(5)),
        (np.eye(5, 3), np.zeros((5, 2))),
        (np.eye(1, 3), np.ones((1, 2))),
    ],
)
def test_data_without_information_gives_a_finite_answer(rival, X, Y):
    fitted = rival().fit(X, Y)
    assert sorted(fitted.order_) == [0, 1, 2]
    assert np.isfinite(getattr(fitted, "scores_", 0)).all()


@pytest.mark.parametrize("selector", [fs.D2F(max_steps=20), fs.ReliefF(max_samples=20)])
def test_wide_sparse_data_stays_sparse(selector):
    X = sparse.random_array((5000, 20_000), density=0.001, format="csr", rng=0)
    Y = np.random.default_rng(0).integers(0, 2, (5000, 3))
    selector.fit(X[:50, :500], Y[:50])  # compiles
    tracemalloc.start()
    selector.fit(X, Y)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 30e6  # a byte for each cell would be 100e6


@pytest.mark.parametrize(
    ("selector", "message"),
    [
        (fs.MRMR(n_bins=1), "n_bins .* from 2; got 1"),
        (fs.JMI(max_steps=0.5), "max_steps .* got 0.5"),
        (fs.PPTMI(min_rows=0), "min_rows .* got 0"),
        (fs.GRRO(alpha=-1), "alpha .* got -1"),
        (fs.GRRO(beta=np.nan), "beta .* got nan"),
        (fs.ReliefF(max_samples=0), "max_samples .* got 0"),
        (fs.ReliefF(n_neighbors=70), "70.* 50"),
    ],
)
def test_bad_parameters_are_named(selector, message):
    X, Y, _ = plain.mixed_data(0)
    with pytest.raises(fs.InputError, match=message):
        selector.fit(X, Y)


def test_relieff_on_sparse_data_with_some_full_columns():
    random = np.random.default_rng(0)
    X = random.normal(size=(30, 40))
    X[:, 5:] *= random.random((30, 35)) < 0.08
    Y, nominal = random.integers(0, 2, (30, 3)), np.zeros(40, bool)
    expected = plain.relieff(X, Y, nominal, 10, range(30))
    np.testing.assert_allclose(fs.ReliefF(nominal=nominal).fit(X, Y).scores_, expected, atol=1e-12)


@pytest.mark.parametrize("rival", [*CRITERIA, fs.PPTMI, fs.GRRO])
def test_a_category_of_many_values_leads_only_if_it_tells(rival):
    table = pd.read_csv(Path(__file__).parents[1] / "advice/cases/weak-category.csv")
    X, y = table.drop(columns="y"), table.y
    assert X.columns[rival().fit(X, y).order_[0]] == "balance"
    by_region = X.region.str[1:].astype(int) % 2
    assert X.columns[rival().fit(X, by_region).order_[0]] == "region"
