"""`fs.select`, as it is called from Python."""

import json

import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy import sparse
from sklearn.feature_selection import SelectKBest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import r2_score

import featsift as fs
from featsift.advice import cleaning


def table_of(n_rows=200, seed=0):
    """`y` follows from `b` and, less so, from `d`."""
    random = np.random.default_rng(seed)
    table = pd.DataFrame(random.normal(size=(n_rows, 5)), columns=[*"abcde"])
    return table.assign(y=2 * table.b + table.d + 0.3 * random.normal(size=n_rows))


@pytest.fixture(scope="module")
def answer():
    table = table_of()
    near = table.b + 0.25 * np.random.default_rng(1).normal(size=200)
    return fs.select(table.assign(**{"<i>near</i>": near}), targets="y")


def test_it_says_why_each_column_stays_or_goes(answer):
    columns = answer.columns.set_index("name")
    assert answer.selected == ["b", "d"] == columns.index[columns.kept].tolist()
    assert columns.adds["b"] > columns.adds["d"] > 0.1 > columns.adds.iloc[2:].max()
    lead = answer.estimate.all_features - answer.estimate.baseline
    assert columns.adds.sum() == pytest.approx(lead)
    assert columns.chosen_share.tolist() == [1, 1, 0, 0, 0, 0]
    assert columns.repeats.dropna().to_dict() == {"<i>near</i>": "b"}
    assert answer.sizes.n_features.tolist() == [1, 2, 3, 4, 5, 6]
    assert json.loads(json.dumps(answer.to_dict(), allow_nan=False))["columns"][0]["name"] == "b"


def test_transform_finds_columns_by_name(answer):
    new = table_of(7, seed=1).iloc[::-1, ::-1]
    pd.testing.assert_frame_equal(answer.transform(new), new[["b", "d"]])
    assert answer.transform(pl.from_pandas(new)).columns == ["b", "d"]
    with pytest.raises(fs.InputError, match="lacks 'd'"):
        answer.transform(new.drop(columns="d"))


def test_a_notebook_shows_names_as_text(answer):
    shown = answer._repr_html_()
    assert "Keep 2 of 6 features" in shown
    assert "&lt;i&gt;near&lt;/i&gt;" in shown
    assert "<style" not in shown  # it would restyle the notebook


@pytest.mark.parametrize("store", [np.asarray, sparse.csr_array])
def test_arrays_keep_their_places_when_a_column_is_left_out(store):
    table = table_of()
    X = np.column_stack([np.arange(200), table[[*"abcde"]]])
    found = fs.select(store(X), table.y.to_numpy())
    assert found.selected == ["x2", "x4"]
    np.testing.assert_array_equal(
        sparse.csr_array(found.transform(store(X))).toarray(), X[:, [2, 4]]
    )


@pytest.mark.parametrize("outlier", [0, 1e4])
def test_test_rows_give_the_score_and_have_no_part_in_the_choice(outlier):
    train, test = table_of(), table_of(seed=1)
    test["y"] += 3 * test.a
    test.loc[test.index[0], "y"] += outlier
    found = fs.select(train, targets="y", test=test)
    pd.testing.assert_frame_equal(found.sizes, fs.select(train, targets="y").sizes)
    model = fs.PLS("cv").fit(train[["b", "d"]], train.y)
    assert found.expected_score == pytest.approx(r2_score(test.y, model.predict(test[["b", "d"]])))


@pytest.mark.slow
def test_time_order_exposes_a_column_that_only_drifts():
    random = np.random.default_rng(0)
    table = table_of(400).assign(day=pd.date_range("2024-01-01", periods=400))
    table["y"] += 2 * np.repeat(random.normal(size=40), 10)
    table["meter"] = random.random(400).cumsum()
    table = table.sample(frac=1, random_state=0)
    assert "meter" in fs.select(table, targets="y", drop="day").selected
    forward = fs.select(table, targets="y", time="day")
    assert (forward.selected, forward.split) == (["b", "d"], "5 folds forward in time")


def test_groups_may_be_an_array_and_methods_may_be_estimators():
    table = table_of()
    found = fs.select(
        table[[*"abcde"]],
        table.y > 0,
        groups=np.arange(200) // 4,
        selector=SelectKBest(k=1),
        learner=LogisticRegression(),
    )
    assert (found.selected, found.learner) == (["b", "d"], "LogisticRegression")
    assert "by groups" in found.split


def test_few_rows_of_a_class_mean_fewer_folds_or_a_refusal():
    table = table_of(60)
    X, rank = table[[*"abcde"]], table.y.rank()
    assert fs.select(X, rank <= 4).split.startswith("4-fold")
    with pytest.raises(fs.InputError, match="rarer classes need more rows"):
        fs.select(X, rank <= 2)


@pytest.mark.slow
def test_it_says_when_random_columns_do_as_well():
    random = np.random.default_rng(0)
    y = random.normal(size=200)
    answer = fs.select(y[:, None] + 2 * random.normal(size=(200, 40)), y, keep=20)
    assert any("Random columns do as well" in note for note in answer.notes)


@pytest.mark.slow
@pytest.mark.parametrize(("curved", "learner"), [(False, "PLS-cv"), (True, "quick-trees")])
def test_several_targets_get_trees_only_where_those_help(curved, learner):
    table = table_of(300)
    Y = np.column_stack([table.b, table.d]) ** (2 if curved else 1) + table[["y"]].to_numpy() / 10
    answer = fs.select(table[[*"abcde"]], Y)
    assert (sorted(answer.selected), answer.learner) == (["b", "d"], learner)


@pytest.mark.slow
def test_a_long_table_is_sampled_unless_a_class_is_rare(monkeypatch):
    monkeypatch.setattr(cleaning, "ENOUGH_ROWS", 100)
    monkeypatch.setattr(cleaning, "ENOUGH_OF_A_CLASS", 20)
    table = table_of(400)
    X, rank = table[[*"abcde"]], table.y.rank()
    assert "Judged on 100 rows, drawn at random." in fs.select(X, rank > 200).notes
    assert "Judged on 200 rows, drawn at random." in fs.select(X, rank > 360).notes


@pytest.mark.slow
def test_a_small_wide_table_keeps_a_weaker_column_that_clearly_helps():
    random = np.random.default_rng(0)
    X = random.normal(size=(40, 100))
    answer = fs.select(X, X[:, 3] + 0.15 * X[:, 8] + 0.01 * random.normal(size=40))
    assert answer.selected == ["x3", "x8"]


@pytest.mark.slow
def test_columns_that_stand_in_for_each_other_are_kept_in_reserve():
    random = np.random.default_rng(0)
    cause = random.normal(size=(60, 1))
    X = cause + 0.06 * random.normal(size=(60, 200))  # any one of them is enough
    answer = fs.select(X, cause[:, 0] + 0.7 * random.normal(size=60))
    assert len(answer.selected) == 10
    assert "the folds disagree" in answer.verdict()[0]
    assert answer.columns.reason[10].startswith("in reserve")


@pytest.mark.parametrize("store", [np.asarray, sparse.csr_array])
def test_a_column_that_gives_one_of_several_labels_away_is_named(store):
    table = table_of()
    Y = pd.DataFrame({"late": table.y > 0, "lost": table.a > 1, "rare": table.c.rank() <= 2})
    X = np.column_stack([table[[*"bde"]], 3 * Y.lost, Y.rare])
    notes = [note for note in fs.select(store(X), Y).notes if "alone gives" in note]
    assert [note.split(" (")[0] for note in notes] == ["'x3' alone gives 'lost' away"]
