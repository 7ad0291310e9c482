"""The claims and tables of the PLSCF paper."""

import math
from pathlib import Path

import pandas as pd

from featsift.evaluation.statistics.significance import smallest_p
from featsift.report.findings import Findings
from featsift.report.formats import Table, mark_best
from featsift.report.papers.claims import (
    LEVELS,
    Claim,
    Replication,
    Verdict,
    absence_claims,
    coverage,
    decide,
)
from featsift.report.results import Study
from featsift.report.summary import power_note
from featsift.report.tests import where
from featsift.report.wording import OWN_SIZE, fixed, in_prose, p_value, score, slug

PAPER = "Zeng, Du, Zhu, Nie, Yu and Yu (2018), Feature Correlation-Based Partial Least Squares Feature Selection Method"  # noqa: E501
ERRORS = {"sse_test": "test", "sse_train": "training"}
RIVALS = ["CFS", "SVM"]
LEARNERS = ["PLS-q2", "PLS-cv"]
NEEDS = ["PLSCF", *RIVALS, *ERRORS, *LEARNERS, OWN_SIZE]
DATASETS = ["mxzk", "mxpc", "airquality", "casp", "slump", "housing", "ccpp"]
OWN_OBJECTIVE = "The training SSE under PLS-q2 is PLSCF's own objective, which favours it."


def replicate(findings: Findings, published: Path) -> Replication:
    """Judge the claims. Nothing is read from `published`: the paper's text has no usable table."""
    study = findings.study
    errors = [
        lower_error(
            where(findings.tests_between("PLSCF", rival), measure=measure), len(study.datasets)
        )
        for measure in ERRORS
        for rival in RIVALS
    ]
    speed = Claim(
        "CFS and SVM run faster than PLSCF.",
        ["not testable"],
        "Run times here measure this implementation, not the paper's.",
    )
    limits = [
        coverage(study, DATASETS),
        power_note(len(study.datasets)),
        "The paper's translation lacks its tables, names no targets and gives numbers that"
        " contradict each other, so only the direction of its claims can be checked.",
        OWN_OBJECTIVE,
    ]
    return Replication(
        PAPER,
        _headline(findings, errors[: len(RIVALS)]),
        [*errors, speed, *absence_claims(study)],
        limits,
        [_table_1(study), *(_table_2(findings, name) for name in study.learners), _times(findings)],
    )


def lower_error(tests: pd.DataFrame, n_datasets: int) -> Claim:
    """Judge PLSCF against one rival on one error, from the test under each learner."""
    verdicts: list[Verdict] = []
    for alpha in LEVELS:
        effect = tests["effect"].where(tests["p"] < alpha, 0)
        verdict = decide(held=(effect > 0).all(), contradicted=(effect < 0).all())
        verdicts.append(verdict if smallest_p(n_datasets) < alpha else "not testable")
    tallies = [
        f"Under {test.learner} it is lower on {test.wins} and higher on {test.losses} of"
        f" {n_datasets} data sets (p = {p_value(test.p)})."
        for test in tests.itertuples()
    ]
    measure, rival = tests[["measure", "rival"]].iloc[0]
    return Claim(
        f"PLSCF's {ERRORS[measure]} error is lower than {rival}'s.",
        verdicts,
        " ".join(tallies),
        "Held if Wilcoxon's test favours PLSCF under every learner; contradicted if it favours the"
        " rival under every learner; not testable at a level that so few data sets cannot reach.",
    )


def _headline(findings: Findings, claims: list[Claim]) -> list[str]:
    verdicts = [claim.verdict for claim in claims]
    answer = verdicts[0].capitalize()
    if len(set(verdicts)) > 1:
        answer = ". ".join(f"Against {r}: {v}" for r, v in zip(RIVALS, verdicts, strict=True))
    tallies = []
    for learner in findings.study.learners:
        tests = (
            where(findings.tests_between("PLSCF", r), learner=learner, measure="sse_test")
            for r in RIVALS
        )
        wins = (f"{test['rival'].item()} on {test['wins'].item()}" for test in tests)
        tallies.append(f"under {learner} it beats {in_prose(wins)}")
    n_datasets = len(findings.study.datasets)
    return [
        f"Is PLSCF's test error lower than CFS's and SVM's? {answer}.",
        f"Of {n_datasets} data sets, {'; '.join(tallies)}.",
    ]


def _table_1(study: Study) -> Table:
    return Table(
        "table-1-datasets",
        "Table 1: the data sets",
        "The paper names no targets; these are this study's.",
        ["Data set", "Target", "Rows", "Features"],
        [
            [p.name, in_prose(p.target_names, 3), str(p.n_rows), str(len(p.feature_names))]
            for p in study.datasets
        ],
        n_keys=2,
    )


def _table_2(findings: Findings, learner: str) -> Table:
    study, scores, rows = findings.study, findings.scores, []
    methods = [*study.compared, *study.unranked]
    n_features = scores.n_features.loc[OWN_SIZE][methods].to_numpy()
    training, test = (
        _errors(findings, learner, name, methods) for name in ("sse_train", "sse_test")
    )
    for place, dataset in enumerate(study.dataset_names):
        sizes = [fixed(n, 1) for n in n_features[place]]
        cells = zip(methods, sizes, training[place], test[place], strict=True)
        rows += [[dataset, *row] for row in cells]
    return Table(
        slug("table-2-errors", learner),
        f"Table 2: errors and subset sizes under {learner}",
        f"Mean ± standard deviation, by {findings.study.split}, with targets scaled to [0, 1]."
        " The best selector is bold.",
        ["Data set", "Method", "Features", "Training SSE", "Test SSE"],
        rows,
        n_keys=2,
    )


def _errors(findings: Findings, learner: str, measure: str, methods: list[str]) -> list[list[str]]:
    """Return the cells of each data set, with the best selector's in bold."""
    means = findings.scores.mean(learner, measure)[methods].to_numpy()
    deviations = findings.scores.deviation(learner, measure)[methods].to_numpy()
    n_selectors = len(findings.study.compared)
    return [
        mark_best(map(score, mean, deviation), -mean[:n_selectors])
        for mean, deviation in zip(means, deviations, strict=True)
    ]


def _times(findings: Findings) -> Table:
    study = findings.study
    fits = findings.results.rankings.groupby(["dataset", "selector"], observed=True)
    seconds = fits["seconds"].median().to_dict()
    return Table(
        "table-2-run-times",
        "Table 2: run times",
        "The median CPU time of one selection, in milliseconds. It varies from run to run.",
        ["Data set", *study.compared],
        [
            [d, *(fixed(1000 * seconds.get((d, s), math.nan), 1) for s in study.compared)]
            for d in study.dataset_names
        ],
    )
