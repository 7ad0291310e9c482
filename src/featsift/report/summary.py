"""The sentences that open the page and the manuscript, all computed from the results."""

from collections.abc import Iterable, Iterator

import numpy as np
import pandas as pd

from featsift.evaluation.protocol import ALL_FEATURES
from featsift.evaluation.statistics.significance import smallest_p
from featsift.io.wording import counted
from featsift.report.findings import Findings
from featsift.report.results import Study
from featsift.report.tests import ALPHA, where
from featsift.report.wording import (
    at_size,
    in_prose,
    p_equals,
    score,
    signed_percent,
    size_range,
    title,
)


def scope(study: Study) -> str:
    return (
        f"{counted(len(study.compared), 'selector')} on"
        f" {counted(len(study.datasets), 'data set')},"
        f" at {size_range(study)}, scored with {_names(study, study.learners)} by {study.split}."
    )


def cautions(study: Study) -> Iterator[str]:
    if study.rank_on == "all-rows":
        yield (
            "These scores are optimistic: the features were ranked on all rows, test rows included."
        )
    if optimistic := [name for name in study.methods if name in study.optimistic]:
        yield (
            f"The scores of {_names(study, optimistic)} are optimistic: one imported ranking"
            " serves all folds of a data set, so it has probably seen their test rows."
        )
    for selector, settings in study.grids.items():
        if not settings.keys() & set(study.methods):
            yield (
                f"{study.label(selector)} is not compared with the other selectors, since it has"
                f" {counted(len(settings), 'setting')}. To compare it, tune it or name a setting"
                " under report: methods."
            )
    if synthetic := [profile.name for profile in study.datasets if profile.synthetic]:
        yield f"Synthetic data, not real: {_names(study, synthetic)}."


def power_note(n_datasets: int) -> str:
    least = smallest_p(n_datasets)
    hopeless = f", so no pair can differ significantly at {ALPHA}" if least >= ALPHA else ""
    shown = f"{least:.3g}" if least > 0.01 else f"{least:.2g}"
    datasets = counted(n_datasets, "data set")
    return f"With {datasets} Wilcoxon's p cannot fall below {shown}{hopeless}."


def summarise(findings: Findings) -> list[str]:
    """Say what was found, for the leading learner and measure."""
    if not findings.leaders(findings.learner, findings.measure):
        return [f"{title(findings.measure)} is undefined on this data, so nothing is ranked."]
    if len(findings.study.datasets) == 1:
        return list(_one_dataset(findings))
    parts = _standing, _significance, _elsewhere, _baselines
    paragraphs = [" ".join(part(findings)) for part in parts]
    return [*draw_sentences(findings), *filter(None, paragraphs)]


def draw_sentences(findings: Findings) -> Iterator[str]:
    """Of the first selector that has draws. The tables have the others."""
    study = findings.study
    tests = where(findings.tests.draws, learner=findings.learner, measure=findings.measure)
    if tests.empty:
        return
    selector = tests["selector"].iloc[0]
    draws = where(tests, selector=selector)
    size = draws["size"].iloc[0]
    gains = where(draws, size=size)["gain"]
    yield (
        f"Over {len(gains)} draws, {study.label(selector)}'s gain in {title(findings.measure)}"
        f" over {study.label(study.reference)} {at_size(size)} runs from"
        f" {signed_percent(gains.min())} to {signed_percent(gains.max())}, with a mean of"
        f" {signed_percent(gains.mean())}."
    )
    if smallest_p(len(study.datasets)) < ALPHA:
        significant = draws[draws["p"] < ALPHA]
        wins = _most_at_one_size(significant[significant["effect"] > 0])
        losses = _most_at_one_size(significant[significant["effect"] < 0])
        yield f"At any one size, it wins at p < {ALPHA} in {wins} and loses in {losses}."


def _most_at_one_size(draws: pd.DataFrame) -> str:
    if draws.empty:
        return "no draw"
    return f"at most {counted(draws['size'].value_counts().max(), 'draw')}"


def _names(study: Study, names: Iterable[str]) -> str:
    return in_prose(map(study.label, names))


def _standing(findings: Findings) -> Iterator[str]:
    study = findings.study
    if len(study.compared) < 2:
        return
    ranks = findings.ranks(findings.learner, findings.measure)
    leaders = findings.leaders(findings.learner, findings.measure)
    yield (
        f"{_names(study, leaders)} {'has' if len(leaders) == 1 else 'tie for'} the best average"
        f" rank in {title(findings.measure)} under {study.label(findings.learner)}:"
        f" {ranks.min():.2f} among {len(ranks)} selectors."
    )
    if study.reference not in leaders:
        yield f"That of {study.label(study.reference)} is {ranks[study.reference]:.2f}."


def _significance(findings: Findings) -> Iterator[str]:
    study, subject = findings.study, {"learner": findings.learner, "measure": findings.measure}
    for test in where(findings.overall.friedman, **subject).itertuples():
        # The F form is undefined where all data sets give the same order.
        p = test.p if np.isnan(test.p_iman_davenport) else test.p_iman_davenport
        outcome = "that the selectors differ" if p < ALPHA else "no significant difference"
        yield f"Friedman's test finds {outcome} ({p_equals(p)})."

    tests = where(findings.overall.reference, **subject)
    if tests.empty:
        return
    n_datasets = int(tests[["wins", "ties", "losses"]].iloc[0].sum())
    if smallest_p(n_datasets) >= ALPHA:
        yield power_note(n_datasets)
        return
    significant = tests[tests["p_holm"] < ALPHA]
    sides = {"better": significant["effect"] > 0, "worse": significant["effect"] < 0}
    outcomes = []
    for side, rows in sides.items():
        if rows.sum() == len(tests) > 2:
            outcomes.append(f"significantly {side} than all {len(tests)} others")
        elif rows.any():
            outcomes.append(
                f"significantly {side} than {_names(study, significant['rival'][rows])}"
            )
    opening = (
        f"By Wilcoxon's test with Holm's correction at {ALPHA}, {study.label(study.reference)}"
    )
    if outcomes:
        yield f"{opening} is {', and '.join(outcomes)}."
    elif smallest_p(n_datasets) * len(tests) >= ALPHA:
        yield f"{opening} cannot differ from any of {len(tests)} rivals on {n_datasets} data sets."
    else:
        yield f"{opening} differs significantly from no other selector."


def _elsewhere(findings: Findings) -> Iterator[str]:
    """Say whether the other measures and learners agree with the leading ones."""
    study = findings.study
    if len(study.compared) < 2:
        return
    leaders = findings.leaders(findings.learner, findings.measure)
    dissent: dict[str, list[str]] = {}
    for measure in study.measures[1:]:
        others = findings.leaders(findings.learner, measure)
        if others and others != leaders:
            dissent.setdefault(_winner(study, others), []).append(title(measure))
    if dissent:
        parts = (f"in {in_prose(titles)} goes to {winner}" for winner, titles in dissent.items())
        yield f"The best rank {'; that '.join(parts)}."
    elif len(study.measures) > 1:
        yield "No other measure puts another selector first."
    for learner in study.learners[1:]:
        others = findings.leaders(learner, findings.measure)
        if others and others != leaders:
            yield (
                f"Under {study.label(learner)} the best rank in {title(findings.measure)} goes to"
                f" {_winner(study, others)}."
            )


def _winner(study: Study, leaders: list[str]) -> str:
    names = in_prose(map(study.label, leaders), 4)
    return names if len(leaders) == 1 else f"{names} in a tie"


def _baselines(findings: Findings) -> Iterator[str]:
    study, best = findings.study, findings.standing[0]
    subject = {"learner": findings.learner, "measure": findings.measure, "selector": best}
    parts = []
    for test in where(findings.overall.baselines, **subject).itertuples():
        rival = "all features" if test.rival == ALL_FEATURES else study.label(test.rival)
        ties = f" (and ties on {test.ties})" if test.ties else ""
        parts.append(f"{rival} on {test.wins or 'none'}{ties}")
    if parts:
        n_datasets = len(study.datasets)
        yield f"Of the {n_datasets} data sets, {study.label(best)} beats {in_prose(parts)}."


def _one_dataset(findings: Findings) -> Iterator[str]:
    study, learner, measure = findings.study, findings.learner, findings.measure
    leaders = findings.leaders(learner, measure)
    if len(study.compared) > 1:
        yield (
            f"{_names(study, leaders)} {'is' if len(leaders) == 1 else 'tie for'} the best of the"
            f" {len(study.compared)} selectors. With one data set there is no test of significance."
        )
    mean = findings.scores.mean(learner, measure).iloc[0]
    deviation = findings.scores.deviation(learner, measure).iloc[0]
    best = leaders[0]
    baselines = [f"{score(mean[name])} for {study.label(name)}" for name in study.unranked]
    averaged = ", averaged over the sizes," if len(findings.scores.sizes) > 1 else ""
    yield (
        f"With the features of {study.label(best)}, {study.label(learner)}'s {title(measure)}"
        f"{averaged} is {score(mean[best], deviation[best])}"
        + (f", against {in_prose(baselines)}." if baselines else ".")
    )
