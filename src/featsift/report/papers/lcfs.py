"""The claims of the LCFS paper, each with its rule."""

from pathlib import Path

import pandas as pd

from featsift.evaluation.protocol import ALL_FEATURES
from featsift.evaluation.statistics.significance import smallest_p
from featsift.numeric.ranking import DECIMALS
from featsift.report.findings import Findings
from featsift.report.papers.claims import (
    LEVELS,
    Claim,
    Replication,
    Verdict,
    absence_claims,
    coverage,
    decide,
)
from featsift.report.papers.lcfs_tables import LEARNER, MEASURES, METHODS, SMALL, PaperComparison
from featsift.report.scores import Scores
from featsift.report.summary import power_note
from featsift.report.wording import direction, in_prose

PAPER = "Spolaôr, Monard, Lee and Tsoumakas (2014), Label Construction for Multi-label Feature Selection"  # noqa: E501
NEEDS = [*METHODS, ALL_FEATURES, "General_B", LEARNER, *MEASURES, *SMALL]
DATASETS = ["cal500", "corel5k", "corel16k001", "emotions", "fapesp"]
DATASETS += ["genbase", "llog", "magtag5k", "scene", "yeast"]
_QUORUM = 1 / 4  # of a claim's tests: what the paper's own main result reaches at 0.05


def replicate(findings: Findings, published: Path) -> Replication:
    comparison, study = PaperComparison(findings, published), findings.study
    small = comparison.against_igbr[comparison.against_igbr["size"].isin(SMALL)]
    main = beats_igbr(small, len(study.datasets))
    claims = [
        main,
        _ranks_best(comparison.ranks),
        _no_method_differs(comparison.ranks),
        _beats_general_b(findings.scores),
        _mostly(
            comparison.marks,
            "as good",
            ["corel5k", "corel16k001", "fapesp", "genbase", "llog"],
            "at least as good as all features",
        ),
        _mostly(
            comparison.marks, "worse", ["magtag5k", "scene"], "over 5% worse than all features"
        ),
        *absence_claims(study),
    ]
    limits = [
        coverage(study, DATASETS),
        power_note(len(study.datasets)),
        "The paper's folds and random label pairs are unknown, and it does not say whether it"
        " ranked the features inside the folds.",
        "The paper tuned k on all rows with all features, which favours all-features.",
    ]
    headline = [
        f"Does RS-X beat IG-BR on small subsets? {main.verdict.capitalize()}.",
        main.evidence,
    ]
    tables = [comparison.table_3(), comparison.table_4(), comparison.table_5()]
    if not comparison.marks.empty:
        tables.append(comparison.table_6())
    return Replication(PAPER, headline, claims, limits, tables)


def beats_igbr(tests: pd.DataFrame, n_datasets: int) -> Claim:
    """Judge the main claim from Table V's tests at 10% to 40%."""
    verdicts: list[Verdict] = []
    tallies, needed = [], _QUORUM * len(tests)
    for alpha in LEVELS:
        effects = tests["effect"][tests["p"] < alpha]
        wins, losses = (effects > 0).sum(), (effects < 0).sum()
        verdict = decide(held=wins - losses >= needed, contradicted=losses - wins >= needed)
        verdicts.append(verdict if smallest_p(n_datasets) < alpha else "not testable")
        theirs = tests["paper_winner"][pd.to_numeric(tests["paper_alpha"]) <= alpha]
        tallies.append(
            f"{wins} and loses {losses} at {alpha}"
            f" (the paper: {(theirs == 'RS-X').sum()} and {(theirs == 'IG-BR').sum()})"
        )
    return Claim(
        "With up to 40% of the features, RS-X gives better classifiers than IG-BR.",
        verdicts,
        f"Of {len(tests)} Wilcoxon tests, RS-X significantly wins {', and wins '.join(tallies)}.",
        "Held if significant wins outnumber significant losses by a quarter of the tests, as they"
        " do in the paper; contradicted if the reverse is true.",
    )


def _ranks_best(ranks: pd.DataFrame) -> Claim:
    small = ranks[ranks["size"].isin(SMALL)]
    firsts = {method: sum(method in best for best in small["best"]) for method in METHODS}
    ours = firsts.pop("RS-X")
    most = max(firsts.values())
    return Claim(
        "With up to 40% of the features, RS-X most often has the best average rank.",
        [decide(held=ours > most, contradicted=ours < most)],
        f"It is best or tied for best in {ours} of {len(small)} cells"
        f" (the paper: {(small['paper_best'] == 'RS-X').sum()}), against {most} for"
        f" {in_prose(method for method, n in firsts.items() if n == most)}.",
        "Held if it is best in more cells than any other method; contradicted if another leads."
        " As in the paper, this is a count and not a test.",
    )


def _no_method_differs(ranks: pd.DataFrame) -> Claim:
    rejected = [int((ranks["p"] < alpha).sum()) for alpha in LEVELS]
    return Claim(
        "Compared all at once, none of the five methods is significantly better.",
        [decide(held=False, contradicted=n >= _QUORUM * len(ranks)) for n in rejected],
        f"Friedman's test finds a difference in {rejected[0]} of {len(ranks)} cells at {LEVELS[0]}"
        f" (the paper: none), and in {rejected[1]} at {LEVELS[1]}.",
        "Contradicted if a quarter of the tests find a difference. A lack of significance does not"
        " show that the methods are equal, so it is inconclusive.",
    )


def _beats_general_b(scores: Scores) -> Claim:
    merit = pd.concat([direction(name) * scores.by_size(LEARNER, name) for name in MEASURES])
    leads = merit[METHODS].sub(merit["General_B"], axis="index")
    better = leads.round(DECIMALS).to_numpy() > 0
    return Claim(
        "Most classifiers built on selected features beat General_B.",
        [decide(held=better.mean() > 0.5, contradicted=better.mean() < 0.5)],
        f"{better.sum():,} of {better.size:,} scores ({better.mean():.0%}) are better.",
        "Held if more than half are better, over all data sets, methods, sizes and measures;"
        " contradicted if fewer are.",
    )


def _mostly(marks: pd.DataFrame, grade: str, datasets: list[str], meaning: str) -> Claim:
    """Judge a claim that Table VI has one mark on certain data sets."""
    statement = f"With up to 40% of the features, RS-X is {meaning} on {in_prose(datasets)}."
    cells = marks[marks["dataset"].isin(datasets)]
    if cells.empty:
        return Claim(statement, ["not testable"], "The study has none of these data sets.")
    groups = (cells["mark"] == grade).groupby(cells["dataset"], sort=False)
    most = groups.mean() > 0.5
    tallies = (f"{hits.sum()} of {len(hits)} on {dataset}" for dataset, hits in groups)
    return Claim(
        statement,
        [decide(held=most.all(), contradicted=not most.any())],
        f"Marks of Table VI that say so: {in_prose(tallies)}.",
        "Held if most marks say so on each of these sets that is present; contradicted if on none.",
    )
