"""Grids, tuning, imported rankings, time order, and packing a study."""

import shutil
import subprocess
import zipfile

import numpy as np
import pandas as pd
import pytest
from workspace import ROOT, SCORES, Workspace, tagged_table

import featsift as fs
from featsift.report.results import Results
from featsift.study.steps.import_rankings import _order

FIRST = """
import numpy as np

class First:
    def __init__(self, column):
        self.column = column

    def fit(self, X, Y):
        self.order_ = np.roll(np.arange(X.shape[1]), -self.column)
"""
NAMES = ["a", "b b", "c", "d"]


def test_a_rival_ranks_on_the_exported_folds_and_scores_as_it_would_inside(work):
    table = tagged_table().assign(day=np.arange(60)[::-1] // 2)
    table.loc[3, "tag_1"] = None  # so that later rows are not in their place among those kept
    table.to_csv(work / "own.csv", index=False)
    work.write("mine.py", FIRST)
    own = {"name": "own", "path": "own.csv", "targets": "tag_*", "k": 3, "time": "day"}
    selectors = [
        "mRMR",
        {"name": "theirs", "rankings": "theirs/{dataset}-{fold}.txt", "first_index": 1},
        {"name": "grid", "class": "mine.First", "grid": {"column": [0, 2]}},
        {"name": "tuned", "class": "mine.First", "tune": {"column": [0, 2, 4]}},
    ]
    work.configure(datasets=[own], selectors=selectors, sizes={"counts": [2, 3]}, baselines=[])
    assert "There is no file theirs/own-0.txt" in work.run(
        SCORES, "reports/s/folds.csv", fails=True
    )

    assert pd.read_csv(work / "reports/s/features.csv").name.tolist() == [*"uvabwx"]
    for fold, rows in pd.read_csv(work / "reports/s/folds.csv").groupby("fold"):
        train, test = (table.iloc[rows.row[rows.set == part]] for part in ("train", "test"))
        assert train.day.max() < test.day.min()
        order = fs.MRMR().fit(train.iloc[:, :6], train.filter(like="tag_")).order_
        work.write(f"theirs/own-{fold}.txt", "".join(f"{i + 1:16.7e}" for i in order[:3]))
    work.run()
    scores = {name: rows.value.tolist() for name, rows in work.scores().groupby("selector")}
    assert scores["theirs"] == scores["mRMR"]
    assert scores["tuned"] == scores["grid (column=2)"] != scores["grid (column=0)"]
    chosen = pd.read_parquet(work / "results/studies/s/summary/records/tuning.parquet")
    assert chosen.value.tolist() == ["2"] * 3


@pytest.mark.parametrize(
    ("text", "first_index"),
    [
        ("2 0 1", None),
        ("3,1,2\r\n", 1),
        ("[3; 1; 2]", 1),
        ("3.0\n1.0\n2.0", 1),
        ("c\na\nb b\n", None),
    ],
)
def test_the_forms_of_an_imported_ranking(text, first_index):
    assert _order(text, NAMES, first_index).tolist() == [2, 0, 1]


@pytest.mark.parametrize(
    ("text", "first_index", "message"),
    [
        ("3 1 2", None, "may start at 1"),
        ("4 1 2 3", 0, "index 4, but with first_index: 0"),
        ("0 1", 1, "index 0, but with first_index: 1"),
        ("0 1 1", 0, "'b b' twice"),
        ("0.9 0.1", 0, "'0.9' is neither"),
        (" \n", 0, "empty"),
    ],
)
def test_a_doubtful_imported_ranking_is_refused(text, first_index, message):
    with pytest.raises(ValueError, match=message):
        _order(text, NAMES, first_index)


@pytest.mark.slow
def test_imported_rankings_are_refused_once_their_folds_change(work):
    def rank_elsewhere():
        for fold in range(3):
            work.write(f"theirs/{fold}.txt", "0 1 2 3 4 5")

    selectors = [{"name": "theirs", "rankings": "theirs/{fold}.txt"}]
    study = {"datasets": [work.dataset("own")], "selectors": selectors, "baselines": []}
    rank_elsewhere()
    work.configure(**study)
    work.run(SCORES)
    work.configure(**study, seed=7)
    assert "first imported for other folds" in work.run(SCORES, fails=True)
    rank_elsewhere()
    work.run(SCORES)


@pytest.mark.slow
def test_a_packed_study_reproduces_its_scores_elsewhere(tmp_path):
    for folder in ("author", "private", "reviewer"):
        (tmp_path / folder).mkdir()
    work = Workspace(tmp_path / "author")
    tagged_table(5).to_csv(tmp_path / "private/far.csv", index=False)
    (tmp_path / "private/far.txt").write_text("0 1 2")
    (tmp_path / "private/own.txt").write_text("2 1 0")
    work.write("pkg/__init__.py", "")
    work.write("pkg/mine.py", FIRST)
    datasets = [
        work.dataset("own"),
        {"name": "far", "path": "../private/far.csv", "targets": "tag_*"},
    ]
    selectors = [
        {"name": "mine", "class": "pkg.mine.First", "params": {"column": 1}},
        {"name": "theirs", "rankings": f"{tmp_path}/private/{{dataset}}.txt"},
    ]
    work.configure(datasets=datasets, selectors=selectors)
    packing = "pack", "--configfile", "study.yaml"
    assert "Run it first" in work.featsift(*packing, fails=True)
    work.run()
    work.featsift(*packing)

    with zipfile.ZipFile(work / "s.zip") as archive:
        archive.extractall(tmp_path / "reviewer")
    expected = (work / SCORES).read_bytes()
    shutil.rmtree(tmp_path / "private")
    shutil.rmtree(work.folder)
    there = Workspace(tmp_path / "reviewer/s")
    subprocess.run(["sha256sum", "--check", "--quiet", "SHA256SUMS"], cwd=there.folder, check=True)
    assert "private" not in (there / "featsift.yaml").read_text()
    assert f"numpy=={np.__version__}\n" in (there / "requirements.txt").read_text()
    there.featsift("run", SCORES)
    assert (there / SCORES).read_bytes() == (there / "original/scores.csv").read_bytes() == expected


def test_wild_values_and_copies_do_not_decide_a_study_of_ones_own_table(work):
    table = pd.read_csv(ROOT / "tests/advice/cases/wild-value.csv")
    table.loc[20, "y"] = 1e6
    pd.concat([table, table[100:140]]).to_csv(work / "own.csv", index=False)
    own = {"name": "own", "path": "own.csv", "targets": "y"}
    as_it_is = own | {"name": "raw", "tame_wild_values": False}
    study = {"selectors": ["FLS"], "sizes": {"counts": [2]}, "measures": ["r2"], "baselines": []}
    work.configure(datasets=[own, as_it_is], **study)
    work.run(SCORES, "reports/s/folds.csv")

    r2 = work.scores().groupby("dataset").value.min()
    assert r2["raw"] < 0 < 0.9 < r2["own"]
    folds = pd.read_csv(work / "reports/s/folds.csv").query("dataset == 'own' and set == 'test'")
    fold_of_row = folds.set_index("row").fold.sort_index()
    assert 20 not in fold_of_row
    assert fold_of_row.loc[100:139].tolist() == fold_of_row.iloc[-40:].tolist()
    (profile, _) = Results.load(work / "results/studies/s/summary").study.datasets
    assert "'x0' is 9999 in row 8" in " ".join(profile.notes)
