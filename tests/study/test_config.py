import json

import pytest
import yaml
from workspace import ROOT, tagged_table

from featsift.core.errors import InputError
from featsift.core.task import TASKS
from featsift.evaluation.measures import measures_for
from featsift.evaluation.protocol import Sizes
from featsift.evaluation.registry import LEARNERS, SELECTORS, TRIVIAL
from featsift.io.builtin import BUILTIN
from featsift.study.config import Config, DatasetConfig
from featsift.study.datasets import read_catalogue
from featsift.study.parse import parse_config
from featsift.study.plan import Plan
from featsift.study.project import CATALOGUE


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def plan(**study):
    return Plan({"studies": [{"name": "s", "datasets": ["digits"]} | study]})


@pytest.mark.parametrize(
    ("study", "parts"),
    [
        ({"selector": ["IG-BR"]}, ["studies[0].selector:", "Did you mean 'selectors'", "Allowed"]),
        ({"datasets": ["emotion"]}, ["studies[0].datasets[0]", "Did you mean 'emotions'"]),
        ({"datasets": [{"name": "x", "path": "no.csv"}]}, ["datasets[0].path", "no.csv"]),
        ({"datasets": [{"name": "digits", "k": 0}]}, ["datasets[0].k", "'auto'"]),
        ({"datasets": [{"name": "digits", "seed": 1}]}, ["datasets[0].seed", "unknown key"]),
        ({"datasets": ["digits", "diabetes"]}, ["'digits' has labels", "'diabetes'"]),
        ({"datasets": ["digits", "digits"]}, ["studies[0].datasets", "stands twice"]),
        ({"datasets": ["fapesp"]}, ["none is present", "data/raw/fapesp.arff"]),
        ({"selectors": ["PLSCF"]}, ["selectors[0]", "not known for labels", "IG-BR"]),
        ({"selectors": [{"name": "x", "class": "nowhere.X"}]}, ["selectors[0]", "nowhere.X"]),
        (
            {"selectors": [{"name": "RS-X", "params": {"pairs": 1}}]},
            ["[0].params.pairs", "n_pairs"],
        ),
        ({"learners": ["kNN"]}, ["learners[0]", "BRkNN-b"]),
        ({"measures": ["f1"]}, ["measures", "f_measure"]),
        ({"sizes": [0, 150]}, ["sizes[0]", "sizes[1]", "100"]),
        ({"sizes": [0.1, 0.2]}, ["studies[0].sizes", "[10, 20]", "{percent: [0.1, 0.2]}"]),
        ({"sizes": {"count": [1]}}, ["sizes.count", "Did you mean 'counts'"]),
        ({"sizes": {"counts": {"from": 5, "to": 2}}}, ["sizes.counts", "from must not exceed"]),
        ({"measures": ["r2"]}, ["'r2' does not suit a multilabel task"]),
        ({"selectors": [{"name": "GRRO", "grid": {"alfa": [1]}}]}, ["grid.alfa", "'alpha'"]),
        ({"selectors": [{"name": "x", "rankings": "x", "draws": 2}]}, ["imported rankings take"]),
        ({"report": {"methods": ["IGBR"]}}, ["report.methods", "Did you mean 'IG-BR'"]),
        ({"split": {"folds": 1}}, ["split.folds", "2"]),
        ({"rank_on": "test"}, ["rank_on", "'training-rows' or 'all-rows'"]),
        ({"name": "../up"}, ["studies[0].name", "letters"]),
    ],
)
def test_a_mistake_is_named_with_its_key_and_what_is_allowed(study, parts):
    with pytest.raises(InputError) as caught:
        plan(**study)
    for part in parts:
        assert part in str(caught.value)


@pytest.mark.parametrize(("targets", "task"), [("tag_*", "labels"), ("a", "regression")])
def test_the_task_follows_from_the_targets(targets, task):
    tagged_table().to_csv("own.csv", index=False)
    job = plan(datasets=[{"name": "own", "path": "own.csv", "targets": targets}]).job(
        "aggregate_metrics", {"study": "s"}
    )
    assert job.settings.study["task"] == task


@pytest.mark.parametrize("path", [*ROOT.glob("config/[!d]*.yaml"), ROOT / "config/demo.yaml"])
def test_the_shipped_configs_are_valid(path):
    config = yaml.safe_load(path.read_text())
    assert len(Plan(config).job("write_index", {}).after) == len(config["studies"])


def test_the_schema_is_that_of_the_model():
    stored = json.loads((ROOT / "workflow/schemas/config.schema.json").read_text())
    assert stored == Config.model_json_schema(), "run: make schema"


@pytest.mark.parametrize("task", TASKS.values(), ids=TASKS)
def test_a_tasks_defaults_suit_it(task):
    assert {*task.measures, task.deciding_measure} <= set(measures_for(task))
    methods = [SELECTORS[name] for name in task.selectors] + [TRIVIAL[task.baseline]]
    methods += [LEARNERS[name] for name in task.learners]
    assert {method.kind for method in methods} <= {task.kind, None}


@pytest.mark.parametrize(
    ("written", "sizes"),
    [
        ([20, 0.5], Sizes(percents=(0.5, 20))),
        ({"percent": [0.1, 0.2]}, Sizes(percents=(0.1, 0.2))),
        ({"counts": [10, 5]}, Sizes(counts=(5, 10))),
        ({"counts": {"from": 2, "to": 4}}, Sizes(counts=(2, 3, 4))),
        ({"counts": {"from": 5, "to": 15, "step": 5}}, Sizes(counts=(5, 10, 15))),
        ("own", Sizes()),
    ],
)
def test_the_forms_of_sizes(written, sizes):
    assert plan(sizes=written).studies[0].sizes == sizes


def test_the_catalogue_has_every_built_in_set_with_its_task():
    entries = [DatasetConfig(**entry) for entry in read_catalogue(CATALOGUE).values()]
    listed = {entry.builtin: entry.task for entry in entries if entry.builtin}
    assert listed == {name: make().task for name, make in BUILTIN.items()}


def test_the_catalogue_has_the_published_checksums_and_urls(shared):
    rows = (line.split("\t") for line in (shared / "data/sources.tsv").read_text().splitlines()[1:])
    sources = {row[0].split("/")[1]: (row[1], [url for url in row[2:4] if url]) for row in rows}
    files = [
        file for entry in read_catalogue(CATALOGUE).values() for file in entry.get("files", [])
    ]
    public = {file["name"]: (file["sha256"], file["urls"]) for file in files if "sha256" in file}
    assert len(public) == 70
    assert public == {name: sources[name] for name in public}


def test_a_parameter_with_an_exponent_is_a_number():
    selector = "{name: a, params: {b: {params: {c: 1e-3}}, d: e3}, grid: {e: [1e2, 1.5E-1, 2]}}"
    text = f"studies: [{{name: s, datasets: [digits], selectors: [{selector}]}}]"
    (parsed,) = parse_config(yaml.safe_load(text)).studies[0].selectors
    assert parsed.params == {"b": {"params": {"c": 0.001}}, "d": "e3"}
    assert parsed.grid == {"e": [100, 0.15, 2]}
