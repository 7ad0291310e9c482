import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from tables import seeds

import featsift as fs
from featsift.core.dataset import Dataset
from featsift.core.prepared import Prepared
from featsift.evaluation import splits
from featsift.evaluation.copies import originals
from featsift.evaluation.fold import Fold
from featsift.evaluation.protocol import Method, Scheme, Sizes
from featsift.evaluation.run import run_split

Y = (np.random.default_rng(0).random((203, 4)) < [0.05, 0.1, 0.3, 0.6]).astype(np.uint8)


def split(Y, seed, groups=None, time=None, **scheme):
    aside = {name: c for name, c in (("groups", groups), ("time", time)) if c is not None}
    data = Prepared.of(Dataset(np.ones((len(Y), 1)), Y, [], [], "multilabel", aside=aside))
    return splits.make_splits(data, Scheme(**scheme, **{name: name for name in aside}), seed).splits


def make_splits(*arguments, **scheme):
    """The masks of the test rows."""
    return np.array([each.test for each in split(*arguments, **scheme)])


@given(seeds, st.integers(2, 10), st.booleans())
def test_each_row_is_tested_once_in_each_repeat(seed, folds, stratify):
    tests = make_splits(Y, seed, folds=folds, repeats=2, stratify=stratify).reshape(2, folds, -1)
    assert (tests.sum(axis=1) == 1).all()
    assert (tests[0] != tests[1]).any()
    assert stratify or np.ptp(tests.sum(axis=2)) <= 1


@given(seeds)
def test_stratification_spreads_each_label(seed):
    counts = make_splits(Y, seed, folds=5, stratify=True) @ Y.astype(int)
    assert np.ptp(counts[:, 0]) <= 1
    assert (np.ptp(counts, axis=0) <= 2).all()


@pytest.mark.parametrize("scheme", [{"folds": 4}, {"test_share": 0.3, "repeats": 3}])
def test_groups_stay_together(scheme):
    groups = np.arange(len(Y)) % 17
    for test in make_splits(Y, 0, groups=groups, **scheme):
        assert set(groups[test]).isdisjoint(groups[~test])


@given(seeds, st.sampled_from([{"folds": 4}, {"test_share": 0.3}]))
def test_training_comes_before_testing_in_time_also_in_inner_folds(seed, scheme):
    time = np.random.default_rng(seed).integers(0, 40, len(Y))
    outer = split(Y, 0, time=time, **scheme)
    assert len(outer) == scheme.get("folds", 1)
    assert outer[-1].test[time.argmax()]
    for each in outer:
        inner = each.inner(3)
        assert inner
        assert not any(((part.train | part.test) & ~each.train).any() for part in inner)
        for part in [each, *inner]:
            assert time[part.train].max() < time[part.test].min()


@pytest.mark.parametrize("stratify", [False, True])
def test_copied_rows_stay_together_and_other_data_is_split_as_ever(stratify):
    X = np.random.default_rng(0).normal(size=(len(Y), 3))
    rows = np.r_[: len(Y), :40, :20]
    scheme = Scheme(folds=4, stratify=stratify)
    copied = Prepared.of(Dataset(X[rows], Y[rows], [], [], "multilabel"))
    for each in splits.make_splits(copied, scheme, 0, originals(copied)).splits:
        assert set(rows[each.test]).isdisjoint(rows[each.train])
        assert all(set(rows[part.test]).isdisjoint(rows[part.train]) for part in each.inner(3))
    plain = Prepared.of(Dataset(X, Y, [], [], "multilabel"))
    distinct = splits.make_splits(plain, scheme, 0, originals(plain))
    expected = make_splits(Y, 0, folds=4, stratify=stratify)
    np.testing.assert_array_equal([each.test for each in distinct.splits], expected)


def test_inner_folds_keep_groups_together():
    groups = np.arange(len(Y)) % 17
    for outer in split(Y, 0, groups=groups, folds=3):
        for inner in outer.inner(3):
            assert set(groups[inner.test]).isdisjoint(groups[inner.train | outer.test])


def test_a_hold_out_has_its_share():
    assert make_splits(Y[:100], 0, test_share=0.3, repeats=2).sum(axis=1).tolist() == [30, 30]


def test_the_global_random_state_does_not_matter():
    first = make_splits(Y, 3)
    np.random.seed(1)  # noqa: NPY002
    assert (make_splits(Y, 3) == first).all()
    assert (make_splits(Y, 4) != first).any()


def test_more_folds_than_rows_are_refused_with_both_numbers():
    with pytest.raises(fs.InputError, match=r"10 folds.* 7 rows"):
        make_splits(Y[:7], 0)


def test_noise_scores_at_chance():
    random = np.random.default_rng(0)
    labels = random.integers(0, 2, (60, 4), np.uint8)
    data = Prepared.of(Dataset(random.normal(size=(60, 2000)), labels, [], [], "multilabel"))
    selector = Method("featsift.selection.gain.igbr.IGBR")
    scoring = [Method("featsift.BRkNN", params={"n_neighbors": 5})], Sizes(counts=(20,))
    every = split(labels, 0)
    results = [
        run_split(Fold(data, every, n), selector, *scoring, ["hamming_loss"]) for n in range(10)
    ]
    assert np.mean([each.scores[0].value for each in results]) == pytest.approx(0.5, abs=0.07)
