"""Tables on which a selection easily goes wrong. All are generated, and their target is `y`."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import featsift as fs

CASES = Path(__file__).parent / "cases"


def answer_to(name, **options):
    return fs.select(CASES / f"{name}.csv", targets="y", **options)


def said(answer, *words):
    return any(all(word in note for word in words) for note in answer.notes)


def test_a_rare_class_is_judged_by_roc_auc():
    answer = answer_to("rare-class")
    assert sorted(answer.selected) == ["x2", "x5", "x7"]
    assert (answer.measure, answer.beats_baseline) == ("roc_auc", True)
    assert answer.expected_score == pytest.approx(0.84, abs=0.03)


def test_average_precision_of_labels_is_refused_for_two_classes():
    with pytest.raises(fs.InputError, match="pr_auc"):
        answer_to("rare-class", measure="average_precision")


def test_a_category_of_many_levels_does_not_win_by_chance():
    answer = answer_to("weak-category")
    assert answer.ranking[0] == "balance"
    assert "region" not in answer.selected
    assert answer.ranking[-1] == "region"
    assert answer.expected_score == pytest.approx(0.91, abs=0.02)


def test_curved_and_joint_effects_are_judged_by_trees():
    answer = answer_to("rush-hours")
    assert sorted(answer.selected) == ["hour", "workday", "x1"]
    assert answer.expected_score == pytest.approx(0.95, abs=0.02)
    assert "judged by boosted trees" in str(answer)


def test_a_pair_that_tells_only_together():
    answer = answer_to("joint-pair")
    assert sorted(answer.selected) == ["x11", "x5"]
    assert answer.expected_score == pytest.approx(0.9, abs=0.02)


def test_a_wild_value_is_named_and_does_no_harm():
    answer = answer_to("wild-value")
    assert sorted(answer.selected) == ["x0", "x1"]
    assert answer.expected_score > 0.9
    assert said(answer, "'x0' is 9999 in row 8")


def test_so_is_a_wild_target():
    table = pd.read_csv(CASES / "prices.csv")
    table.loc[41, "y"] *= 1000
    table.loc[3, "y"] = np.nan  # which must not shift the row's number
    answer = fs.select(table, targets="y")
    assert (answer.selected, answer.beats_baseline) == (["x3"], True)
    assert said(answer, "wild target", "row 42")


def test_a_column_whose_being_empty_tells():
    assert answer_to("telling-blanks").selected == ["lab"]


def test_copied_rows_do_not_raise_the_score():
    answer = answer_to("copied-rows")
    assert not answer.beats_baseline
    assert answer.expected_score < 0.6
    assert said(answer, "215 rows", "copies")


@pytest.mark.parametrize("noise", [0, 0.1])
def test_rows_that_repeat_by_nature_all_count(noise):
    random = np.random.default_rng(0)
    flags = random.random((600, 3)) < 0.5
    table = pd.DataFrame(np.where(flags, "yes", "no"), columns=[*"abc"])
    answer = fs.select(table, (flags[:, 0] & flags[:, 2]) ^ (random.random(600) < noise))
    assert (sorted(answer.selected), answer.beats_baseline) == (["a", "c"], True)
    assert not said(answer, "copies")


def test_groups_reach_the_selector():
    answer = answer_to("patients", groups="patient")
    assert sorted(answer.selected) == ["x0", "x1", "x2"]
    assert answer.expected_score == pytest.approx(0.85, abs=0.03)


def test_r2_is_pooled_over_folds_of_one_row():
    answer = answer_to("twenty-rows", folds=20)
    assert sorted(answer.selected) == ["x0", "x1"]
    assert 0.98 < answer.expected_score < 1


def test_rmse_is_in_the_targets_units():
    answer = answer_to("prices", measure="rmse")
    assert answer.expected_score == pytest.approx(20_000, rel=0.1)
    assert answer.beats_baseline


def test_a_counter_a_leak_a_copy_and_a_stray_spelling():
    answer = answer_to("leaks")
    assert "Order" not in answer.ranking
    assert said(answer, "'refund' alone gives the target away")
    assert said(answer, "'x0_cm' copies 'x0'")
    assert said(answer, "'Left' as 'left'")
    assert answer.to_dict()["task"] == "binary"


def test_a_second_leak_is_named_too():
    table = pd.read_csv(CASES / "leaks.csv")
    answer = fs.select(table.assign(closed=table.y == "stayed"), targets="y")
    assert said(answer, "'refund' alone")
    assert said(answer, "'closed' alone")


@pytest.mark.parametrize("y", [np.ones(50), np.zeros((50, 2))], ids=["constant", "never on"])
def test_a_target_that_never_varies_is_refused(y):
    with pytest.raises(fs.InputError, match="nothing can be learned"):
        fs.select(np.random.default_rng(0).normal(size=(50, 3)), y)
