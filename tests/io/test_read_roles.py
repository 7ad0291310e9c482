import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from pyarrow import parquet
from scipy import io, sparse
from sklearn.datasets import dump_svmlight_file

from featsift import InputError, read_dataset


@pytest.fixture
def table(file):
    """Write a CSV file with the given columns and a numeric feature x."""

    def write(name="a.csv", **columns):
        frame = pd.DataFrame(columns, dtype=object)
        frame.insert(0, "x", np.arange(len(frame)) / 2)
        return file(name, frame.to_csv(index=False))

    return write


@pytest.mark.parametrize(
    ("targets", "names"),
    [
        ("tag_*", ["tag_a", "tag_b"]),
        ("tag_b, tag_a", ["tag_a", "tag_b"]),
        ("p,q", ["p,q"]),
        (["t*"], ["t*"]),
        ("last:2", ["p,q", "t*"]),
        ("TAG_A", ["tag_a"]),
        ("Tag_*", ["tag_a", "tag_b"]),
    ],
)
def test_ways_to_name_targets(table, targets, names):
    path = table(**{name: [0, 1] for name in ["tag_a", "tag_b", "p,q", "t*"]})
    assert read_dataset(path, targets).target_names == names


def test_unknown_or_absent_targets(table):
    path = table(rock=[0, 1])
    with pytest.raises(InputError, match=r"'rokc'.*Did you mean 'rock'"):
        read_dataset(path, "rokc")
    with pytest.raises(InputError, match=r"which columns are the targets.*'x', 'rock'"):
        read_dataset(path)
    with pytest.raises(InputError, match="9 columns, and there are 2"):
        read_dataset(path, "last:9")


@pytest.mark.parametrize(
    "values",
    [[1, 0, 1], ["Yes", "no", "yes"], ["TRUE", "FALSE", "TRUE"], ["+1", "-1", "+1"], list("yny")],
)
def test_spellings_of_a_label(table, values):
    data = read_dataset(table(y=values), "y")
    assert (data.task, data.Y.dtype, data.Y.tolist()) == ("binary", np.uint8, [[1], [0], [1]])
    assert data.target_names == ["y"]
    assert data.notes[0].lower() == f"the positive class of 'y' is '{values[0]}'.".lower().replace(
        "+", ""
    )
    assert read_dataset(table(y=values), "y", task="multilabel").task == "multilabel"


@pytest.mark.parametrize(("common", "rare"), [("good", "bad"), ("bad", "good"), (2, 1), (0.5, 7.5)])
def test_of_two_classes_the_rarer_is_the_positive_one(table, common, rare):
    path = table(y=[common, rare, "", common])
    data = read_dataset(path, "y")
    assert (data.task, data.target_names, data.Y.tolist()) == (
        "binary",
        [f"y={rare}"],
        [[0], [1], [0]],
    )
    assert f"positive class of 'y' is '{rare}'" in data.notes[0]
    assert read_dataset(path, "y", task="multiclass").Y.shape == (3, 2)


def test_binary_takes_one_target_of_two_values(table):
    path = table(a=["p;q", "p", "p"], b=list("pqr"))
    assert [read_dataset(path, "a", task=t).task for t in (None, "binary")] == [
        "multilabel",
        "binary",
    ]
    with pytest.raises(InputError, match="'b' has 3 values: 'p', 'q', 'r'"):
        read_dataset(path, "b", task="binary")
    with pytest.raises(InputError, match="takes one target; got 'a', 'b'"):
        read_dataset(path, "a,b", task="binary")


def test_ticks_and_blanks(table):
    data = read_dataset(table(a=["x", "", "x"], b=["", "x", ""]), "a,b")
    assert data.Y.tolist() == [[1, 0], [0, 1], [1, 0]]


@pytest.mark.parametrize("tick", ["Subscribed", "x", 1])
def test_one_tick_box_as_the_target(table, tick):
    data = read_dataset(table(y=[tick, "", tick]), "y")
    assert (data.task, data.Y.tolist()) == ("binary", [[1], [0], [1]])
    assert "empty means no" in data.notes[-1]


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        (["ash"] * 3, "Every row has the class 'y=ash'"),
        ([1] * 3, "Every row has the"),
        ([0] * 3, "No row has the class 'y'"),
        (["no"] * 3, "No row has the class 'y'"),
        (["a;b"] * 3, "Every row has the label 'a', 'b'"),
        ([2.5, 2.5, ""], "'y' is the same in every row"),
        ([""] * 3, "No row with a target"),
        ([f"tree {at % 30}" for at in range(40)], "30 classes in 40 rows"),
    ],
)
def test_a_target_that_teaches_nothing_is_refused(table, cells, message):
    with pytest.raises(InputError, match=message):
        read_dataset(table(y=cells), "y")


@pytest.mark.parametrize("classes", [["ash", "elm", "oak"], [-1, 0, 1], list("nxy")])
def test_classes_become_labels_and_it_is_said(table, classes):
    data = read_dataset(table(y=classes * 3), "y")
    assert (data.task, data.target_names) == ("multiclass", [f"y={c}" for c in classes])
    np.testing.assert_equal(data.Y, np.tile(np.eye(3), (3, 1)))
    assert "one for each class" in data.notes[-1]


def test_task_settles_whole_numbers(table):
    path = table(a=[0, 1, 2] * 10, b=[0, 1] * 15, c=range(0, 90, 3))
    assert read_dataset(path, "a", task="regression").Y[:3].tolist() == [[0], [1], [2]]
    assert read_dataset(path, "b", task="multiclass").target_names == ["b=0", "b=1"]
    assert read_dataset(path, "a,b", task="multilabel").target_names == ["a=0", "a=1", "a=2", "b"]
    assert read_dataset(table("b.csv", y=[*range(0, 110, 10)] * 3), "y").task == "regression"
    assert "as amounts" in read_dataset(path, "c").notes[0]
    with pytest.raises(InputError, match="classes or amounts"):
        read_dataset(path, "a,b")


@pytest.mark.parametrize("separator", [";", "|", ", "])
def test_tags(table, separator):
    data = read_dataset(table(y=[f"rock{separator}jazz", "jazz", "", "folk"]), "y")
    assert (data.task, data.target_names) == ("multilabel", ["folk", "jazz", "rock"])
    assert data.Y.tolist() == [[0, 1, 1], [0, 1, 0], [0, 0, 0], [1, 0, 0]]


def test_a_comma_in_a_class_parts_no_tags_unless_asked(table):
    assert read_dataset(table(y=["Bath, UK", "York, UK"] * 2), "y").task == "binary"
    data = read_dataset(table(y=["1,2", "10", "2"]), "y", tag_separator=",")
    assert data.target_names == ["1", "2", "10"]


@pytest.mark.parametrize(
    ("cells", "names"),
    [
        (["No", "Yes, often", "Yes, rarely"], ["y=No", "y=Yes, often", "y=Yes, rarely"]),
        (["a, b", "b, c", "a, c"], ["a", "b", "c"]),
        (["['a']", "['b']", "[]"], ["a", "b"]),
        (["[0, 5]", "[6, 7]", "[8, 9]"], ["y=[0, 5]", "y=[6, 7]", "y=[8, 9]"]),
    ],
)
def test_commas_part_tags_only_where_the_parts_change_places(table, cells, names):
    assert read_dataset(table(y=cells * 2), "y").target_names == names


def test_tags_that_differ_in_case_are_one(table):
    data = read_dataset(table(y=["rock;jazz", "Rock", "rock", "jazz"]), "y")
    assert (data.target_names, data.Y.tolist()) == (
        ["jazz", "rock"],
        [[1, 1], [0, 1], [0, 1], [1, 0]],
    )
    assert data.notes[0] == "Joined spellings in 1 row of 'y': read 'Rock' as 'rock'."


def test_tags_as_a_parquet_list(tmp_path):
    pd.DataFrame({"x": [1, 2], "y": [[3, 12], [3]]}).to_parquet(tmp_path / "a.parquet")
    data = read_dataset(tmp_path / "a.parquet", "y")
    assert (data.task, data.target_names) == ("multilabel", ["3", "12"])


@pytest.mark.parametrize(
    ("cells", "names", "Y"),
    [
        ([[0, 1, 1], [1, 0, 0], None], ["y[0]", "y[1]", "y[2]"], [[0, 1, 1], [1, 0, 0]]),
        ([[True, False], [None, True], [False, True]], ["y[0]", "y[1]"], [[1, 0], [0, 1]]),
        (["[0, 1]", "[1, 1]", "[0 0]"], ["y[0]", "y[1]"], [[0, 1], [1, 1], [0, 0]]),
        ([["a"], [], ["b"]], ["a", "b"], [[1, 0], [0, 0], [0, 1]]),
        ([["a", None], ["b"], None], ["a", "b"], [[1, 0], [0, 1], [0, 0]]),
        ([[0, 1], [1], []], ["0", "1"], [[1, 1], [0, 1], [0, 0]]),
    ],
)
def test_lists_as_the_target(tmp_path, cells, names, Y):
    parquet.write_table(pa.table({"x": [1, 5, 2], "y": cells}), tmp_path / "a.parquet")
    for source in tmp_path / "a.parquet", pd.DataFrame({"x": [1, 5, 2], "y": cells}):
        data = read_dataset(source, "y")
        assert (data.task, data.target_names, data.Y.tolist()) == ("multilabel", names, Y)


def test_a_list_whose_type_has_a_fixed_length(tmp_path):
    y = pa.array([[0, 1], [1, 1]], pa.list_(pa.float32(), 2))
    parquet.write_table(pa.table({"x": [1, 5], "y": y}), tmp_path / "a.parquet")
    assert read_dataset(tmp_path / "a.parquet", "y").Y.tolist() == [[0, 1], [1, 1]]


def test_rows_left_out_are_counted(table):
    path = table(a=[1, -200, 3, 4, 5], g=list("pqrst"), y=[1, 1, "", 0, 1], z=[0] * 4 + [1])
    data = read_dataset(
        path, "y,z", missing=[-200], drop_incomplete=True, drop_unlabelled=True, aside="g"
    )
    assert (data.X["a"].tolist(), data.aside["g"].tolist()) == ([1, 5], ["p", "t"])
    assert data.notes == (
        "Left out 1 row whose target is missing.",
        "Left out 1 row with a missing value.",
        "Left out 1 row with no label.",
        "Kept 'y', though no row differs from another in it.",
    )


def test_identifiers_dates_and_codes(table):
    path = table(
        who=list("abcd"),
        user_id=[7, 3, 9, 4],
        day=["31/01/2020", "1/2/2020"] * 2,
        zip=["00712", "10115"] * 2,
        grade=[1, 2, 3, 3],
        y=[0, 1] * 2,
    )
    data = read_dataset(path, "y", nominal="grade")
    assert data.feature_names == ["x", "zip", "grade"]
    assert data.X["zip"][0] == "00712"
    assert data.nominal.tolist() == [False, True, True]
    assert any("'who', 'user_id'" in note and "identifier" in note for note in data.notes)
    assert "who" in read_dataset(path, "y", nominal="who").feature_names


def test_a_survey_export(table):
    path = table(
        Respondent=["", *range(101, 130)],
        sent=["Monday, 3 June 2024", "2024/01/02 3:04:05 PM GMT+1"] * 15,
        comment=["ok"] * 10 + [f"it took {days} days" for days in range(20)],
        turn=range(1, 31),
        created_at=range(1_700_000_000, 1_700_003_000, 100),
        by_email=["Email", "", ""] * 10,
        by_phone=["", 1, 1] * 10,
        score=[1, "", 2] * 10,
        y=[0, 1] * 15,
    )
    data = read_dataset(path, "y")
    assert data.feature_names == ["x", "by_email", "by_phone", "score"]
    np.testing.assert_equal(data.X.iloc[:2, 1:].to_numpy(), [[1, 0, 1], [0, 1, np.nan]])
    assert data.notes == (
        "Left out 'sent', 'created_at': dates and times are not features.",
        "Left out 'Respondent', 'comment': most values occur once, as in an identifier or free "
        "text.",
        "Left out 'turn': a counter of the rows tells only their order; set numeric to keep it.",
        "Read 'by_email', 'by_phone' as ticked or empty, so empty means no.",
        "The positive class of 'y' is '1'.",
    )


@pytest.mark.parametrize(
    ("cells", "is_counter"),
    [
        (range(20), True),
        (range(1020, 1000, -1), True),
        (np.random.default_rng(0).permutation(20), True),
        ([*range(1, 9), *range(11, 20), 30, 31, 32], True),
        (np.arange(20) ** 2, False),
        ([*range(10), *range(10)], False),
        ([0, 1, *range(19, 1, -2), *range(19, 1, -2)], False),
    ],
)
def test_a_row_counter_is_left_out(table, cells, is_counter):
    path = table(Order=cells, y=[0, 1] * 10)
    assert read_dataset(path, "y").feature_names == (["x"] if is_counter else ["x", "Order"])
    assert read_dataset(path, "y", numeric="Order").X["Order"].tolist() == list(cells)


@pytest.mark.parametrize(
    ("name", "first", "stays"),
    [
        ("Jahr", 1990, True),
        ("dose (mg)", 1, True),
        ("AgeInMonths", 6, True),
        ("t", 0, True),
        ("Passage", 1, False),
        ("day_id", 1, False),
        ("Customer", 1001, False),
    ],
)
def test_a_quantity_in_steps_of_one_is_no_row_counter(table, name, first, stays):
    data = read_dataset(table(**{name: range(first, first + 20)}, y=np.arange(20) / 3), "y")
    assert (name in data.feature_names) == stays
    assert any(repr(name) in note for note in data.notes)


def test_a_label_that_is_never_on_stays_among_others(table):
    path = table(a=[0, 1, 0], b=[0] * 3, c=[0] * 3)
    assert read_dataset(path, "a,b").notes == (
        "Kept 'b', though no row differs from another in it.",
    )
    with pytest.raises(InputError, match="No row has the label 'b', 'c'"):
        read_dataset(path, "b,c")


@pytest.mark.parametrize(
    ("usual", "other", "count", "is_joined"),
    [
        ("left", "Left", 1, True),
        ("Male", "MALE", 15, True),
        ("M", "m", 1, True),
        ("New York", "new  york", 1, True),
        ("New York", "NewYork", 15, True),
        ("A1", "Ａ１", 15, True),
        (">50K", ">50K.", 15, True),
        ("left", "left\u200b", 1, True),
        ("AA", "Aa", 15, False),
        ("AA", "aa", 1, False),
        ("AaBb", "aabb", 1, False),
        ("MW", "mW", 15, False),
        ("a 1 12", "a 11 2", 1, False),
    ],
)
def test_spellings_of_a_category_and_of_a_class(table, usual, other, count, is_joined):
    cells = [other] * count + [usual] * 20 + ["p", "q"] * 5
    data = read_dataset(table(c=cells, y=cells), "y")
    expected = [usual if is_joined and cell == other else cell for cell in cells]
    assert data.X["c"].tolist() == expected
    assert [data.target_names[at] for at in data.Y.argmax(axis=1)] == [f"y={e}" for e in expected]
    assert any(f"read {other!r} as {usual!r}" in note for note in data.notes) == is_joined
    assert read_dataset(table(c=cells, y=cells), "y", nominal="c").X["c"].tolist() == cells


def test_test_rows_that_are_training_rows_are_refused(table, file):
    path = table(a=np.arange(20) ** 2, y=[0, 1] * 10)
    header, *rows = path.read_text().splitlines()
    for copied in rows, rows[::-1], rows[3:9]:
        with pytest.raises(InputError, match=f"{len(copied)} of the .* are training rows too"):
            read_dataset(path, "y", test=file("b.csv", "\n".join([header, *copied])))
    path = file("a.svm", "1 1:2\n0 2:3\n1 1:2\n0 2:3\n")
    with pytest.raises(InputError, match="training rows too"):
        read_dataset(path, test=path)


def test_rows_that_repeat_by_nature_are_no_copies():
    frame = pd.DataFrame(np.random.default_rng(0).integers(2, size=(600, 4)), columns=list("abcy"))
    assert read_dataset(frame[:400], "y", test=frame[400:]).aside["is_test"].sum() == 200


def test_a_pair_shares_categories_and_tags(table):
    train = table("train.csv", c=["m", "z", "m"], y=["a;b", "a", "b"])
    test = table("test.csv", y=["c", "a"], c=["1", "1"])
    data = read_dataset(train, "y", test=test)
    assert data.X["c"].tolist() == ["m", "z", "m", "1", "1"]
    assert data.Y.tolist() == [[1, 1, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1], [1, 0, 0]]
    assert data.aside["is_test"].tolist() == [False] * 3 + [True] * 2
    with pytest.raises(InputError, match=r"other\.csv: It lacks .*'c'"):
        read_dataset(train, "y", test=table("other.csv", y=["a"]))


def test_libsvm_as_scikit_learn_writes_it(tmp_path):
    rng = np.random.default_rng(0)
    X, Y = rng.integers(-1, 3, (40, 5)) / 4, rng.random((40, 12)) < 0.15
    dump_svmlight_file(X, Y, str(tmp_path / "a.txt"), multilabel=True, comment="made up")
    data = read_dataset(tmp_path / "a.txt")
    np.testing.assert_equal(data.X.toarray(), X)
    np.testing.assert_equal(data.Y, Y)


def test_a_libsvm_pair_of_different_widths(file):
    data = read_dataset(file("a.svm", "+1 1:2\n-1 2:3\n"), test=file("b.svm", "-1 0:5 3:4\n"))
    assert data.X.toarray().tolist() == [[0, 2, 0, 0], [0, 0, 3, 0], [5, 0, 0, 4]]
    assert data.Y.ravel().tolist() == [1, 0, 0]


def test_libsvm_with_queries(file):
    train = file("a.txt", "2.5 qid:7 1:2 # a\n0 qid:7 2:3\n")
    data = read_dataset(train, test=file("b.txt", "1 qid:9 3:4\n"))
    assert data.X.toarray().tolist() == [[2, 0, 0], [0, 3, 0], [0, 0, 4]]
    assert (data.Y.ravel().tolist(), data.aside["qid"].tolist()) == ([2.5, 0, 1], [7, 7, 9])


def test_libsvm_with_a_line_of_counts(file):
    data = read_dataset(file("a.txt", "3 2 4\n0,3 0:1.5\n 1:2\n3 0:1 1:1\n"))
    assert data.X.toarray().tolist() == [[1.5, 0], [0, 2], [1, 1]]
    assert (data.target_names, data.Y.tolist()) == (["0", "3"], [[1, 1], [0, 0], [0, 1]])


def test_matlab_training_and_test_rows_are_joined(tmp_path):
    X, Y = np.arange(14.0).reshape(7, 2) / 4, np.array([[1, -1, 1, 1, -1, -1, 1], [-1] * 6 + [1]])
    variables = {"train_data": X[:4], "test_data": X[4:], "train_target": Y[:, :4]}
    io.savemat(tmp_path / "a.mat", variables | {"test_target": Y[:, 4:]})
    data = read_dataset(tmp_path / "a.mat")
    np.testing.assert_equal((data.X.to_numpy(), data.Y), (X, Y.T == 1))
    assert data.aside["is_test"].tolist() == [False] * 4 + [True] * 3


@pytest.mark.parametrize("pair", ["3:", "3", "x:1", "1000000000000:1", "1:2:3", "1:1 1:2"])
def test_a_bad_libsvm_pair_is_named_with_its_line(file, pair):
    with pytest.raises(InputError, match=r"a\.txt: line 2: "):
        read_dataset(file("a.txt", f"1,2 1:0.5\n2 {pair}\n"))


@pytest.mark.parametrize("form", [np.asarray, sparse.csc_array])
def test_matlab_targets_are_matched_to_the_rows(tmp_path, form):
    X, Y = np.arange(6.0).reshape(3, 2), np.array([[1, -1, 1], [-1, -1, 1], [1, 1, -1]])
    io.savemat(path := tmp_path / "a.mat", {"data": form(X), "target": Y[:2]})
    data = read_dataset(path)
    np.testing.assert_equal(data.Y, Y[:2].T == 1)
    assert sparse.issparse(data.X) == sparse.issparse(form(X))
    Y[0, 1] = 1
    io.savemat(path, {"data": form(X), "target": Y})
    with pytest.raises(InputError, match="square"):
        read_dataset(path)
    np.testing.assert_equal(read_dataset(path, "rows").Y, Y.T == 1)
    np.testing.assert_equal(read_dataset(path, "columns").Y, Y == 1)


def test_a_named_column_without_values_stays_and_it_is_said(table):
    data = read_dataset(table(blank=[""] * 3, y=[0, 1, 0]), "y")
    assert data.X["blank"].isna().all()
    assert data.notes[0] == "Found no values in 'blank'."


def test_numbers_do_not_become_categories_however_often_one_word_stands_among_them(table):
    path = table(lab=["not measured" if at % 4 else at / 7 for at in range(100)], y=[0, 1] * 50)
    with pytest.raises(InputError, match=r"'lab' holds numbers, but row 2 .* 'not measured'"):
        read_dataset(path, "y")
    assert read_dataset(path, "y", missing="not measured").X["lab"].count() == 25


def test_a_tick_box_among_other_targets_costs_no_rows(table):
    data = read_dataset(table(a=[0, 1, 1, 0, "", 1], b=["x", "", "", "x", "", ""]), "a,b")
    assert data.Y.tolist() == [[0, 1], [1, 0], [1, 0], [0, 1], [1, 0]]


def test_a_row_of_dashes_for_units_is_no_data(file):
    path = file("songs.csv", "age,spend,tags\n-,-,\n70,8.5,folk;rock\n57,4.5,pop\n")
    assert read_dataset(path, "tags").X["age"].tolist() == [70, 57]
