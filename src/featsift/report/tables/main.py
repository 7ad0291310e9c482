"""The tables of data sets by methods that a paper prints: the scores, and the running times."""

import math
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from featsift.report.findings import Findings
from featsift.report.formats import Table, mark_best
from featsift.report.wording import (
    MISSING,
    fixed,
    optimism_note,
    over_sizes,
    score,
    slug,
    title,
    which_is_better,
)


def main_tables(findings: Findings) -> Iterator[Table]:
    for learner in findings.study.learners:
        for measure in findings.study.measures:
            yield main_table(findings, learner, measure)


def main_table(findings: Findings, learner: str, measure: str) -> Table:
    study = findings.study
    means = findings.scores.mean(learner, measure)[study.methods].to_numpy()
    deviations = findings.scores.deviation(learner, measure)[study.methods].to_numpy()
    ranked = np.isin(study.methods, study.compared)
    rows = []
    for dataset, mean, deviation in zip(study.dataset_names, means, deviations, strict=True):
        cells = _score_cells(mean, deviation, ranked)
        merit = findings.merit_if_ranked(measure, mean)
        rows.append([study.label(dataset), *mark_best(cells, merit)])

    footer = _footer(findings, learner, measure)
    note = f"Mean ± standard deviation by {study.split}, {over_sizes(study)}."
    note += f" {which_is_better(measure)}"
    if len(study.compared) > 1:
        note += " The best selector, by its unrounded score, is bold."
    if study.unranked:
        note += " Baselines are not ranked."
    if footer:
        note += f" Wins, ties and losses are those of {study.label(study.reference)}."
    return Table(
        slug("main", learner, measure),
        f"{title(measure)} under {study.label(learner)}",
        note + optimism_note(study),
        ["Data set", *map(study.label, study.methods)],
        rows,
        footer=footer,
    )


def time_tables(findings: Findings) -> Iterator[Table]:
    """The time of one ranking. Imported rankings have none."""
    study = findings.study
    seconds = findings.results.rankings.groupby(["dataset", "selector"])["seconds"].median()
    times = seconds.unstack("selector").reindex(study.dataset_names, columns=study.compared)
    times = times.dropna(axis="columns", how="all")
    if times.empty:
        return

    def row(name: str, values: NDArray) -> list[str]:
        return [name, *mark_best(map(_seconds, values), -values)]

    yield Table(
        "times",
        "Running times in seconds",
        "The median CPU time of ranking the features once, on one core. The shortest is bold.",
        ["Data set", *map(study.label, times.columns)],
        list(map(row, map(study.label, times.index), times.to_numpy())),
        footer=[row("Total", times.sum().to_numpy())] if len(times) > 1 else [],
    )


def _score_cells(mean: NDArray, deviation: NDArray, ranked: NDArray) -> list[str]:
    """Give a row four decimals, as papers do, or else four digits, so that its cells line up."""
    size, decimals = np.fmax.reduce(np.abs(mean[ranked])), None
    if size >= 1:
        decimals = max(0, 3 - math.floor(math.log10(size)))
    elif size >= 0.001 or size == 0:
        decimals = 4
    return [score(*pair, decimals) for pair in zip(mean.tolist(), deviation.tolist(), strict=True)]


def _footer(findings: Findings, learner: str, measure: str) -> list[list[str]]:
    study, footer = findings.study, []
    if len(study.compared) > 1:
        ranks = findings.ranks(learner, measure).reindex(study.methods)
        footer.append(["Average rank", *mark_best(map(fixed, ranks), -ranks)])
    tallies = [findings.tallies.get((learner, measure, name), MISSING) for name in study.methods]
    if set(tallies) != {MISSING}:
        footer.append(["Win/tie/loss", *tallies])
    return footer


def _seconds(value: float) -> str:
    """Show two or three significant digits, since times vary from run to run."""
    if not math.isfinite(value):
        return MISSING
    if value < 0.0001:
        return "<0.0001"
    return fixed(value, min(4, max(0, 2 - math.floor(math.log10(value)))))
