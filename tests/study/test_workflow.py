import json
import shutil

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import cross_val_predict
from workspace import SCORES, tagged_table

import featsift as fs
from featsift.evaluation.pooling import folds_for_pooling
from featsift.evaluation.protocol import Seeds
from featsift.report.results import Results
from featsift.study.stored import load_fold

NOISY = """
import os
import time

import numpy as np

generator = np.random.default_rng(0)

class Noisy:
    def fit(self, X, Y):
        with open("processes", "a") as file:
            print(os.getpid(), file=file)
        time.sleep(0.01)
        self.scores_ = np.random.random(X.shape[1]) + generator.random(X.shape[1])

def drawn(X, label):
    return np.random.random(X.shape[1])
"""


def rankings(work):
    return pd.read_parquet(work / "results/studies/s/summary/rankings.parquet")


@pytest.mark.slow
def test_cores_change_nothing_and_jobs_share_warm_workers(work):
    (work / "noisy.py").write_text(NOISY)
    regression = {"datasets": ["diabetes"], "selectors": ["PLSCF", "SVM"], "sizes": "own"}
    work.configure(
        {"name": "r", **regression},
        datasets=["synthetic-mixed", "synthetic-sparse", "wine"],
        selectors=[
            "IG-BR",
            {"name": "RS-X", "draws": 2},
            {"name": "n", "class": "noisy.Noisy"},
            {"name": "drawn", "class": "IG-BR", "params": {"score_func": "noisy.drawn"}},
        ],
        learners=["BRkNN-b", {"name": "tree", "class": "sklearn.tree.ExtraTreeClassifier"}],
    )
    targets, results = [SCORES, "reports/r/scores.csv"], []
    for cores in (1, 8):
        work.run(*targets, "--resources", "processors=3", cores=cores)
        results.append([(work / target).read_bytes() for target in targets])
        for folder in ("results", "reports"):
            shutil.rmtree(work / folder)
    assert results[0] == results[1]
    assert results[0][0].startswith(
        b"dataset,selector,learner,draw,fold,percent,n_features,measure,value\n"
    )
    assert 1 + 2 <= len(set((work / "processes").read_text().split())) <= 1 + 3


def test_scores_equal_those_of_the_library_on_the_users_folds(work):
    dataset = work.dataset("own", folds="part")
    table = tagged_table().assign(part=np.arange(60) % 3 + 1)
    table.to_csv(work / "own.csv", index=False)
    work.configure(datasets=[dataset], selectors=["CS-A"], measures=["macro_f", "coverage"])
    work.run()
    scores = work.scores().query("selector == 'CS-A'").set_index(["fold", "measure"]).value
    X, Y = table.iloc[:, :6], table.filter(like="tag_")
    for fold in range(3):
        test = table.part == fold + 1
        order = fs.LCFS(setting="CS-A").fit(X[~test], Y[~test]).order_
        parts = X[~test], Y[~test], X[test], Y[test]
        expected = fs.score_subsets(
            fs.BRkNN(3), *parts, order, [3], measures=["macro_f", "coverage"]
        )
        assert scores[fold].tolist() == pytest.approx(expected.iloc[0].tolist())


@pytest.mark.parametrize(
    ("targets", "selectors"), [("tag_*", ["IG-BR", "LS-X", "Sift"]), ("a", ["PLSCF", "CFS", "SVM"])]
)
@pytest.mark.slow
def test_the_test_rows_cannot_change_what_is_selected(work, targets, selectors):
    dataset = work.dataset("own", test="test.csv", targets=targets, k="auto")
    work.configure(datasets=[dataset], selectors=selectors, sizes="own")
    found, scores = [], []
    for seed in (1, 2):
        table = tagged_table(seed)
        table.iloc[:, :6] *= 10**seed
        table.to_csv(work / "test.csv", index=False)
        work.run()
        records = Results.load(work / "results/studies/s/summary").records
        k = list(records["neighbours"].n_neighbors) if targets == "tag_*" else []
        ranked = rankings(work)
        found.append([list(map(list, ranked.order)), list(ranked.n_kept), k])
        scores.append(work.scores().value.tolist())
    assert found[0] == found[1]
    assert scores[0] != scores[1]


@pytest.mark.slow
def test_ranking_on_all_rows_gives_one_order_and_the_page_warns(work):
    work.configure(datasets=[work.dataset("own")], selectors=["IG-BR", "LS-X"], rank_on="all-rows")
    work.run("all")
    table = tagged_table()
    expected = fs.LCFS(setting="LS-X").fit(table.iloc[:, :6], table.iloc[:, 6:]).order_
    assert all(
        (order == expected).all() for order in rankings(work).query("selector == 'LS-X'").order
    )
    assert "optimistic" in (work / "reports/s/index.html").read_text()


def test_awkward_names_stay_text_and_absent_data_is_listed(work):
    names = ["=SUM(A1)", "../<b>{x} $y$", "NA"]
    datasets = [work.dataset("own {x}") | {"name": name} for name in names]
    selector = {
        "name": "a|b & 50%",
        "class": "sklearn.feature_selection.SelectKBest",
        "params": {"k": 2},
    }
    logistic = {"name": "lr", "class": "sklearn.linear_model.LogisticRegression"}
    work.configure(datasets=[*datasets, "fapesp"], selectors=[selector], learners=[logistic])
    work.run("all")
    scores = pd.read_csv(work / SCORES, keep_default_na=False)
    assert scores.dataset.unique().tolist() == ["'=SUM(A1)", *names[1:]]
    assert all(
        set(order[:2]) == {2, 3} for order in rankings(work).query("selector != 'Random'").order
    )
    page = (work / "reports/s/index.html").read_text()
    assert "fapesp" in page
    assert "&lt;b&gt;{x}" in page
    assert {path.name for path in work.folder.iterdir()} == {
        "own {x}.csv",
        "study.yaml",
        "results",
        "reports",
        ".snakemake",
    }
    assert "s/index.html" in (work / "reports/index.html").read_text()


def test_an_optional_data_set_is_used_when_it_is_supplied(work):
    (work / "data/raw").mkdir(parents=True)
    tagged_table().iloc[:, :6].to_csv(work / "data/raw/mxzk.csv", index=False)
    work.configure(datasets=["mxzk", "mxpc"], selectors=["CFS"], sizes="own")
    work.run()
    assert set(work.scores().dataset) == {"mxzk"}
    study = json.loads((work / "results/studies/s/summary/study.json").read_text())
    assert study["absent"] == ["mxpc"]


def test_the_workflow_is_a_module_under_other_rule_names(work):
    work.configure(datasets=[work.dataset("own", task="multilabel")], baselines=[])
    work.write(
        "Snakefile",
        f"""
module featsift:
    snakefile: "{work.root / "Snakefile"}"
    config: config

use rule * from featsift as fs_*

rule count:
    input: rules.fs_export_scores.output.scores
    output: "{{study}}.count"
    shell: "wc -l < {{input}} > {{output}}"
""",
    )
    work.root = work.folder
    assert "fs_rank_features" in work.run("s.count", "--force-use-threads")
    assert int((work / "s.count").read_text()) == 1 + 3 * 4


def test_classes_are_pooled_where_each_fold_tests_one_patient(work):
    table = tagged_table().iloc[:, :6].assign(patient=np.arange(60) // 10)
    table["ill"] = (table.patient < 2).astype(int)
    table["a"] += table.ill
    table.to_csv(work / "own.csv", index=False)
    own = {
        "name": "own",
        "path": "own.csv",
        "targets": "ill",
        "groups": "patient",
        "task": "binary",
    }
    weights = {"class_weight": {0: 1, 1: 5}}
    learner = {"name": "lr", "class": "sklearn.linear_model.LogisticRegression", "params": weights}
    work.configure(
        datasets=[own], learners=[learner], split={"folds": 6}, sizes=[100], baselines=[]
    )
    work.run()
    (masks,) = work.folder.glob("results/data/**/masks.npy")
    (data,) = work.folder.glob("results/data/*/prepared")
    folds = folds_for_pooling(load_fold(data, masks.parent, 0, Seeds(0, "own")))
    rows = [(np.flatnonzero(fold.split.train), np.flatnonzero(fold.split.test)) for fold in folds]
    for train, test in rows:
        assert np.bincount(table.ill[train]).tolist() == [30, 10]
        assert set(table.patient[train]).isdisjoint(table.patient[test])
    model, X = LogisticRegression(**weights), table.iloc[:, :6]
    chances = cross_val_predict(model, X, table.ill, cv=rows, method="predict_proba")[:, 1]
    areas = work.scores().query("measure == 'roc_auc'").value
    assert areas.tolist() == pytest.approx([roc_auc_score(table.ill, chances)] * 6)
    assert areas.max() < 1


def test_a_mistake_in_the_config_stops_the_run_before_any_job(work):
    work.configure(datasets=["digits"], selectors=["IGBR"])
    output = work.run(fails=True)
    assert "studies[0].selectors[0]" in output
    assert "Did you mean 'IG-BR'" in output
    assert not (work / "results").exists()
