"""Tables of ranks and tests. All but the draws are of the scores averaged over the sizes."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from featsift.io.wording import counted
from featsift.report.findings import Findings
from featsift.report.formats import Bold, Table, bold_if, mark_best
from featsift.report.scores import MAX_GAIN
from featsift.report.tests import ALPHA, where
from featsift.report.wording import (
    MISSING,
    fixed,
    optimism_note,
    over_sizes,
    p_value,
    signed_percent,
    size_range,
    slug,
    tally,
    title,
)

_WILCOXON = (
    "The effect is the rank-biserial correlation, from -1 to 1, and p is that of the exact"
    " two-sided Wilcoxon test over the data sets."
)
_WILCOXON_HEADER = ["Win/tie/loss", "Effect", "p", "Holm p"]


def overview_tables(findings: Findings) -> Iterator[Table]:
    """Per learner, the ranks and tests of all measures."""
    study = findings.study
    if len(study.compared) > 1 and len(study.datasets) > 1:
        for learner in study.learners:
            yield rank_table(findings, learner)
            yield from _friedman_tables(findings, learner)
            yield wilcoxon_table(findings, learner)


def detail_tables(findings: Findings) -> Iterator[Table]:
    if len(findings.study.datasets) > 1:
        yield from _pairwise_tables(findings)
        yield from _baseline_tables(findings)
    yield from gain_tables(findings)


def rank_table(findings: Findings, learner: str) -> Table:
    study = findings.study
    ranks = [findings.ranks(learner, measure) for measure in study.measures]
    columns = [mark_best(map(fixed, column), -column) for column in ranks]
    return Table(
        slug("ranks", learner),
        f"Average ranks under {study.label(learner)}",
        f"Over {counted(len(study.datasets), 'data set')}, {over_sizes(study)}. Rank 1 is best."
        + optimism_note(study),
        ["Selector", *map(title, study.measures)],
        list(zip(map(study.label, study.compared), *columns, strict=True)),
    )


def wilcoxon_table(findings: Findings, learner: str) -> Table:
    study, rivals = findings.study, findings.study.compared[1:]
    cells = {}
    for test in where(findings.overall.reference, learner=learner).itertuples():
        text = p_value(test.p_holm)
        if test.p_holm < ALPHA:
            text = Bold(f"{text} ({'+' if test.effect > 0 else '−'})")
        cells[test.rival, test.measure] = text
    reference = study.label(study.reference)
    return Table(
        slug("wilcoxon", learner),
        f"Wilcoxon tests of {reference} against each rival, under {study.label(learner)}",
        f"Exact two-sided p over the data sets, with Holm's correction for"
        f" {counted(len(rivals), 'rival')}. At {ALPHA}, {reference} is significantly better (+) or"
        f" worse (−).{optimism_note(study)}",
        ["Rival", *map(title, study.measures)],
        [
            [study.label(rival), *(cells.get((rival, name), MISSING) for name in study.measures)]
            for rival in rivals
        ],
    )


def gain_tables(findings: Findings) -> Iterator[Table]:
    if len(findings.study.compared) > 1:
        yield from (gain_table(findings, learner) for learner in findings.study.learners)


def gain_table(findings: Findings, learner: str) -> Table:
    """Each method's mean relative gain over the first selector, and its average rank."""
    study = findings.study
    methods = [*findings.standing, *study.unranked]
    header, columns = ["Method"], [list(map(study.label, methods))]
    for measure in study.measures:
        gains = mean_gain(findings, learner, measure)[methods]
        ranks = findings.ranks(learner, measure).reindex(methods)
        header += [f"{title(measure)} gain", f"{title(measure)} rank"]
        columns.append(mark_best(map(signed_percent, gains), gains[findings.standing]))
        columns.append(mark_best(map(fixed, ranks), -ranks))
    return Table(
        slug("gain", learner),
        f"Gain over {study.label(study.reference)} and average rank, under {study.label(learner)}",
        f"Means over {counted(len(study.datasets), 'data set')}, at {size_range(study)}. A gain is"
        " relative, and positive is better for every measure. It is left out if it passes"
        f" ±{MAX_GAIN:.0%} on some data set, which would swamp the others. Rank 1 is best;"
        " baselines are not ranked.",
        header,
        list(zip(*columns, strict=True)),
    )


def mean_gain(findings: Findings, learner: str, measure: str) -> pd.Series:
    """Return each method's relative gain over all sizes and data sets; NaN where it explodes."""
    return findings.scores.bounded_gain(learner, measure).groupby("dataset").mean().mean()


def draw_tables(findings: Findings) -> Iterator[Table]:
    """How a random selector's result varies from one draw to the next."""
    study = findings.study
    groups = findings.tests.draws.groupby(["learner", "selector"], sort=False)
    for (learner, selector), tests in groups:
        rows = []
        for (measure, size), draws in tests.groupby(["measure", "size"], sort=False):
            gain, p, effect = (draws[column].to_numpy() for column in ("gain", "p", "effect"))
            spread = [signed_percent(share) for share in (gain.min(), gain.mean(), gain.max())]
            counts = [
                np.sum((p < alpha) & (sign * effect > 0))
                for alpha in (ALPHA, 0.1)
                for sign in (1, -1)
            ]
            shares = [f"{n} ({n / len(draws):.0%})" for n in counts]
            rows.append([title(measure), size, *spread, *shares])
        outcomes = [f"{word} at {a}" for a in (ALPHA, 0.1) for word in ("Wins", "Losses")]
        yield Table(
            slug("draws", learner, selector),
            f"{tests['draw'].nunique()} draws of {study.label(selector)} against"
            f" {study.label(study.reference)}",
            "A draw's gain is its mean relative gain over the data sets, under"
            f" {study.label(learner)}. Wins and losses count the draws that Wilcoxon's test finds"
            " significant, by the raw p.",
            ["Measure", "Size", "Least gain", "Mean", "Greatest", *outcomes],
            rows,
            n_keys=2,
        )


def _friedman_tables(findings: Findings, learner: str) -> Iterator[Table]:
    study = findings.study
    rows = [
        [
            title(test.measure),
            str(test.n_datasets),
            fixed(test.chi2),
            _p(test.p),
            "∞" if np.isnan(test.iman_davenport) else fixed(test.iman_davenport),
            fixed(test.critical_f),
            _p(test.p_iman_davenport),
            fixed(test.critical_difference),
            fixed(test.critical_difference_bonferroni_dunn),
        ]
        for test in where(findings.overall.friedman, learner=learner).itertuples()
    ]
    if rows:
        yield Table(
            slug("friedman", learner),
            f"Friedman tests of {len(study.compared)} selectors under {study.label(learner)}",
            "Friedman's χ² over N data sets, corrected for ties, and Iman and Davenport's F with"
            f" its critical value at {ALPHA}. CD is the least significant difference in average"
            " rank: Nemenyi's (N) for any pair, and Bonferroni-Dunn's (BD) against"
            f" {study.label(study.reference)}.",
            ["Measure", "N", "χ²", "p(χ²)", "F", "Critical F", "p(F)", "CD (N)", "CD (BD)"],
            rows,
        )


def _pairwise_tables(findings: Findings) -> Iterator[Table]:
    study = findings.study
    groups = findings.overall.reference.groupby(["learner", "measure"], sort=False)
    for (learner, measure), tests in groups:
        yield Table(
            slug("pairwise", learner, measure),
            f"{study.label(study.reference)} against each rival in {title(measure)}, under"
            f" {study.label(learner)}",
            f"{_WILCOXON} Holm's correction is for {counted(len(tests), 'rival')}. Nemenyi's and"
            " Bonferroni-Dunn's tests compare the average ranks.",
            ["Rival", *_WILCOXON_HEADER, "Nemenyi p", "Bonferroni-Dunn p"],
            [
                [
                    study.label(test.rival),
                    *_wilcoxon_cells(test),
                    _p(test.p_nemenyi),
                    _p(test.p_bonferroni_dunn),
                ]
                for test in tests.itertuples()
            ],
        )


def _baseline_tables(findings: Findings) -> Iterator[Table]:
    study = findings.study
    leading = where(findings.overall.baselines, measure=findings.measure)
    for learner, tests in leading.groupby("learner", sort=False):
        yield Table(
            slug("baselines", learner),
            f"Tests of {title(findings.measure)} against the baselines, under"
            f" {study.label(learner)}",
            f"{_WILCOXON} Holm's correction is for all selectors against one baseline.",
            ["Selector", "Against", *_WILCOXON_HEADER],
            [
                [study.label(test.selector), study.label(test.rival), *_wilcoxon_cells(test)]
                for test in tests.itertuples()
            ],
            n_keys=2,
        )


def _wilcoxon_cells(test: Any) -> list[str]:
    outcome = tally(test.wins, test.ties, test.losses)
    return [outcome, f"{test.effect:+z.2f}", _p(test.p), _p(test.p_holm)]


def _p(p: float) -> str:
    return bold_if(p < ALPHA, p_value(p))
