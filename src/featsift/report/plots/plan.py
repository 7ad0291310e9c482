"""Which figures a study gets. The page reads this too, so nothing here imports matplotlib.

A new kind of figure is a plan here and a drawing function in `figures.PLOTS`.
"""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from featsift.report.findings import Findings
from featsift.report.papers.wider import answerable
from featsift.report.results import Study
from featsift.report.scores import MAX_GAIN
from featsift.report.sensitivity import settings_of
from featsift.report.tests import ALPHA
from featsift.report.wording import (
    in_prose,
    optimism_note,
    over_sizes,
    slug,
    title,
    which_is_better,
)

Section = Literal["claims", "tests", "scores", "sizes", "settings", "data"]


class FigurePlan(NamedTuple):
    kind: str
    section: Section  # of the page
    subject: dict[str, str]  # the drawing function's arguments
    caption: str

    @property
    def name(self) -> str:
        return slug(self.kind, *self.subject.values())


def plan_figures(findings: Findings) -> list[FigurePlan]:
    """Return the plans, the most important first."""
    planners = _paper, _critical_differences, _scores, _sensitivity, _by_size, _draws, _searches
    return [plan for planner in planners for plan in planner(findings)]


def is_crowded(study: Study) -> bool:
    """Tell whether there are too many selectors for error bars, or for one column of a page."""
    return len(study.compared) > 6


def critical_difference_note(findings: Findings) -> str:
    study = findings.study
    return (
        f"A bar joins selectors that Nemenyi's test cannot tell apart at {ALPHA}, since their ranks"
        " differ by less than the critical difference (CD). Those outside the shading differ from"
        f" {study.label(study.reference)} by the Bonferroni-Dunn test.{optimism_note(study)}"
    )


def _paper(findings: Findings) -> Iterator[FigurePlan]:
    for question in answerable(findings.study):
        yield FigurePlan(
            "forest",
            "claims",
            {"question": question.name},
            f"The claim: {question.statement} Above each panel is the gain on the new sets."
            " A square is one data set's gain, with its 95% interval over the folds. A diamond"
            " spans that of the gain on a typical data set; under six sets give only a stroke."
            " Within the shading, a difference is too small to matter.",
        )
    if findings.study.paper != "plscf":
        return
    for number, measure in enumerate(("sse_train", "sse_test"), 1):
        if measure in findings.study.measures:
            yield FigurePlan(
                "scaled",
                "claims",
                {"measure": measure},
                f"Figure {number}: {title(measure)}, scaled on each data set from the best"
                " selector (0) to the worst (1). The scaling hides how small a gap is.",
            )


def _critical_differences(findings: Findings) -> Iterator[FigurePlan]:
    for test in findings.overall.friedman.itertuples():
        yield FigurePlan(
            "critical-difference",
            "tests",
            {"learner": test.learner, "measure": test.measure},
            f"Average ranks in {title(test.measure)} under {findings.study.label(test.learner)}."
            f" {critical_difference_note(findings)}",
        )


def _scores(findings: Findings) -> Iterator[FigurePlan]:
    study = findings.study
    trivial = in_prose(study.label(name) for name in study.methods if name in study.trivial)
    for measure in study.measures:
        caption = f"{title(measure)} under {study.label(findings.learner)}"
        if len(findings.scores.sizes) > 1:
            kind = "curves"
            caption += f" against the subset size, as the mean by {study.split}."
            caption += f" {trivial} is drawn only where it is in range." if trivial else ""
        else:
            kind = "scores"
            caption += f", {over_sizes(study)}. Bars are standard deviations over the folds."
        caption += f" {which_is_better(measure)}{optimism_note(study)}"
        yield FigurePlan(kind, "scores", {"learner": findings.learner, "measure": measure}, caption)


def _sensitivity(findings: Findings) -> Iterator[FigurePlan]:
    study = findings.study
    for selector in study.grids:
        parameters = settings_of(study, selector).columns
        if parameters.empty:
            continue
        names = in_prose(map(study.label, parameters))
        for measure in study.measures:
            readings = {
                1: f"The band is the standard deviation over the folds. {which_is_better(measure)}",
                2: "Darker is better, on each data set's own scale.",
            }
            reading = readings.get(
                len(parameters),
                "A circle is one setting's average rank among all settings, over the data sets."
                " The line joins the means of the settings that share a value.",
            )
            yield FigurePlan(
                "sensitivity",
                "settings",
                {"selector": selector, "learner": findings.learner, "measure": measure},
                f"Sensitivity of {study.label(selector)} to {names}: {title(measure)} under"
                f" {study.label(findings.learner)}, {over_sizes(study)}. {reading}",
            )


def _by_size(findings: Findings) -> Iterator[FigurePlan]:
    study = findings.study
    if len(findings.scores.sizes) == 1:
        return
    for learner in findings.tests.pairwise["learner"].unique():
        yield FigurePlan(
            "ranks",
            "sizes",
            {"learner": learner},
            f"Average rank over the data sets at each size, under {study.label(learner)}; 1, at the"
            " top, is best.",
        )
        yield FigurePlan(
            "gain",
            "sizes",
            {"learner": learner},
            f"Mean relative gain over {study.label(study.reference)} under {study.label(learner)};"
            f" above zero is better. A selector is left out if it passes ±{MAX_GAIN:.0%} on some"
            " data set."
            + ("" if is_crowded(study) else " Bars are standard errors over the data sets."),
        )


def _draws(findings: Findings) -> Iterator[FigurePlan]:
    study = findings.study
    redrawn = findings.tests.draws[["learner", "selector"]].drop_duplicates()
    for learner, selector in redrawn.to_numpy():
        yield FigurePlan(
            "draws",
            "sizes",
            {"learner": learner, "selector": selector},
            f"Each point is one draw of {study.label(selector)}: its mean relative gain over"
            f" {study.label(study.reference)} across the data sets, under {study.label(learner)}."
            f" Wilcoxon's test at {ALPHA} decides what is significant.",
        )


def _searches(findings: Findings) -> Iterator[FigurePlan]:
    study, traces = findings.study, findings.records("traces")
    if traces is None:
        return
    for dataset, selector in traces[["dataset", "selector"]].drop_duplicates().to_numpy():
        if selector in study.compared:
            yield FigurePlan(
                "trace",
                "data",
                {"dataset": dataset, "selector": selector},
                f"The search of {study.label(selector)} on the first split of"
                f" {study.label(dataset)}: the merit and the error with each candidate, in the"
                " order of testing.",
            )
