import numpy as np
import pytest

from featsift.advice.size_choice import Choice, SizeRule, agreement, without_idle_tail

SIZES = list(range(1, 11))


def leads(means, spread):
    """Two folds, with that standard error."""
    return np.array(means)[None] + spread * np.array([-1, 1])[:, None, None]


def rule(sizes, agreements=0.9):
    return SizeRule(sizes, np.broadcast_to(agreements, (2, len(sizes))))


@pytest.mark.parametrize(("spread", "size"), [(0, 4), (0.009, 3), (0.3, 2), (0.5, 1)])
def test_the_smallest_size_within_a_bounded_standard_error_wins(spread, size):
    curves = [[0.1, 0.2, 0.3, 0.4, 0.9], [0.98, 0.9905, 0.992, 0.997, 1.0]]
    assert rule(SIZES[:5]).choose(leads(curves, spread)) == (1, size, size)


@pytest.mark.parametrize(
    ("first", "spread", "approach"), [(0.98, 0.1, 0), (0.96, 0.1, 1), (0.98, 0.01, 1)]
)
def test_the_first_approach_wins_a_close_race(first, spread, approach):
    assert rule([1]).choose(leads([[first], [1.0]], spread)).approach == approach


def test_very_many_columns_must_lead_by_a_whole_standard_error():
    curve = leads([[0.7, 0.9, 1.0]], 0.2)
    assert rule([1, 10, 4000]).choose(curve).size == 10
    assert rule([1, 10, 20]).choose(curve).size == 20
    assert SizeRule([1, 10, 20]).choose(curve).size == 10


def test_very_many_columns_must_lead_by_more_than_a_hair():
    curve = leads([[0.7, 0.98, 1.0]], 0.001)
    assert rule([1, 10, 400]).choose(curve).size == 10
    assert rule([1, 10, 40]).choose(curve).size == 40


def test_agreement_is_on_sets_and_not_on_their_order():
    orders = np.array([[0, 1, 2, 3], [1, 0, 3, 2]])
    assert [agreement(orders, size) for size in (1, 2, 3)] == pytest.approx([0.5, 1, 5 / 6])


@pytest.mark.parametrize(("spread", "size"), [(0.03, 2), (0.02, 4)])
def test_columns_that_all_folds_choose_stand_unless_more_are_clearly_better(spread, size):
    chosen = rule([1, 2, 3, 4, 30], [1, 1, 0.8, 0.8, 1]).choose
    assert chosen(leads([[0.5, 0.95, 0.96, 1.0, 0.9]], spread)).size == size


@pytest.mark.parametrize(("n_features", "size"), [(600, 10), (11, 6)])
def test_where_folds_disagree_more_columns_are_kept_in_reserve(n_features, size):
    curve = leads([[0.5] + [1.0] * 10], 0.1)
    assert rule([*SIZES, n_features], 0.4).choose(curve) == (0, size, 2)


@pytest.mark.parametrize("each_rule", [SizeRule(SIZES), rule(SIZES)])
def test_the_bootstrap_cancels_the_luck_of_the_best_of_many(each_rule):
    noise = np.random.default_rng(0).normal(size=(100, 5, 2, 10))
    choices = [each_rule.choose(each) for each in noise]
    chosen = [each[:, c.approach, c.size - 1] for each, c in zip(noise, choices, strict=True)]
    assert np.mean(chosen) > 0.7
    assert abs(np.mean([each_rule.unbiased_lead(each) for each in noise])) < 0.15


def test_a_choice_that_every_fold_makes_is_not_marked_down():
    assert rule(SIZES[:3]).unbiased_lead(leads([[0.2, 0.9, 0.5]], 0.1)) == pytest.approx(0.9)


def test_only_idle_columns_at_the_end_are_cut_and_only_to_those_that_all_folds_have():
    gains = np.array([0.3, 0.0, 0.1, -0.01, 0.005, 0.2])

    def cut(size, shares=(1,) * 6):
        return without_idle_tail(Choice(0, size, size), gains, np.array(shares)).size

    assert [cut(size) for size in (5, 6, 20)] == [3, 6, 20]
    assert cut(5, [1, 0.6, 1, 1, 1, 1]) == 5
