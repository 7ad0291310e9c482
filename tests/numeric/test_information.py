import numpy as np
import plain_rivals as plain
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from sklearn.metrics import mutual_info_score

from featsift.core.encoding import Encoding
from featsift.numeric.information.binning import discretise
from featsift.numeric.information.chance import ChanceCorrectedTable
from featsift.numeric.information.table import InformationTable

awkward = st.builds(
    plain.mixed_data,
    seed=st.integers(0, 10**6),
    n_rows=st.integers(1, 60),
    zeros=st.sampled_from([0, 0.5, 0.95]),
    missing=st.sampled_from([0, 0.05, 0.9]),
)


def bins_of(X, n_bins, nominal="auto"):
    return discretise(Encoding.of(X).features(X, nominal), n_bins)


def groups(codes):
    """The rows that share a code, whatever the codes are called."""
    return sorted(np.flatnonzero(np.equal(codes, code)).tolist() for code in set(codes))


def groups_in(bins, feature):
    own = bins.members[:, bins.starts[feature] : bins.starts[feature + 1]]
    return groups(own @ np.arange(1, own.shape[1] + 1))


@pytest.mark.parametrize(
    ("column", "n_bins", "expected"),
    [
        ([6, 1, 5, 2, 4, 300], 2, [1, 0, 1, 0, 0, 1]),
        ([6, 1, 5, 2, 4, 300], 3, [2, 0, 1, 0, 1, 2]),
        ([1, 2, 9, 9, 9, 9], 2, [0, 0, 1, 1, 1, 1]),
        ([0, 0, 0, 0, 0, 0, 1, 7], 2, [0, 0, 0, 0, 0, 0, 1, 1]),
        ([1, np.nan, 2, 3, 4], 2, [0, 2, 0, 1, 1]),
    ],
)
def test_bins_by_hand(column, n_bins, expected):
    assert groups_in(bins_of(np.c_[column], n_bins), 0) == groups(expected)


@given(awkward, st.integers(2, 6))
def test_bins_equal_the_plain_version(data, n_bins):
    X, _, nominal = data
    bins = bins_of(X, n_bins, nominal)
    for feature, codes in enumerate(plain.binned(X, nominal, n_bins)):
        assert groups_in(bins, feature) == groups(codes)


@given(awkward, st.integers(2, 4), st.integers(0, 8))
def test_table_equals_explicit_counting(data, n_bins, s):
    X, Y, nominal = data
    table, every = InformationTable(bins_of(X, n_bins, nominal), Y), np.ones(9, bool)
    F, L = plain.binned(X, nominal, n_bins), list(map(tuple, Y.T))
    for ours, theirs in [
        (table.entropy, plain.H),
        (table.relevance, lambda f: plain.relevance(f, L)),
        (table.relevance_to(1), lambda f: plain.mi(f, L[1])),
        (table.redundancy(s, every), lambda f: plain.mi(f, F[s])),
        (table.interaction(s, every), lambda f: sum(plain.interaction(f, F[s], y) for y in L)),
        (table.relevance_given_labels, lambda f: plain.lrfs(f, [], L)),
    ]:
        np.testing.assert_allclose(ours, list(map(theirs, F)), rtol=0, atol=1e-12)


def test_relevance_equals_scikit_learn_with_many_rows_and_labels():
    random = np.random.default_rng(0)
    X = random.integers(0, [2, 300], (70_000, 2))
    Y = np.tile(np.c_[X[:, 0], X[:, 1] > 20], 200).astype(np.uint8)
    table = InformationTable(bins_of(X, 2, np.ones(2, bool)), Y)
    nats = [200 * (mutual_info_score(f, Y[:, 0]) + mutual_info_score(f, Y[:, 1])) for f in X.T]
    np.testing.assert_allclose(table.relevance * np.log(2), nats, rtol=1e-12)


def test_a_constant_label_adds_exactly_nothing():
    X, Y, nominal = plain.mixed_data(0)
    bins = bins_of(X, 3, nominal)
    padded = np.c_[Y, np.zeros(len(Y), np.uint8), np.ones(len(Y), np.uint8)]
    assert (InformationTable(bins, padded).relevance == InformationTable(bins, Y).relevance).all()


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
def test_only_features_of_very_many_values_are_corrected_for_chance(form):
    random = np.random.default_rng(0)
    X = np.c_[np.arange(400), random.integers(0, 64, 400), np.zeros((400, 10))]
    Y, every = random.integers(0, 2, (400, 2), np.uint8), np.ones(12, bool)
    bins = bins_of(form(X), 2, every)
    counted, corrected = InformationTable(bins, Y), ChanceCorrectedTable(bins, Y)
    for ask in (
        lambda table: table.relevance,
        lambda table: table.redundancy(1, every),
        lambda table: table.conditional_relevance(1, every),
    ):
        assert ask(corrected)[0] == 0 < ask(counted)[0]  # an identifier tells nothing
        assert ask(corrected)[1] == ask(counted)[1]
