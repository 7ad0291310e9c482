"""Figures with the subset size along the bottom."""

import math

import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator
from numpy.typing import NDArray

from featsift.report.findings import Findings
from featsift.report.plots.panels import add_legend, dataset_panels, share_x_labels, small_panels
from featsift.report.plots.plan import is_crowded
from featsift.report.plots.style import look, printed, printed_names, short
from featsift.report.results import Study
from featsift.report.tests import where
from featsift.report.wording import title

_MARKERS_PER_LINE = 9


def score_curves(findings: Findings, learner: str, measure: str) -> Figure:
    """Every method's score on every data set."""
    study, scores = findings.study, findings.scores
    figure, axes = dataset_panels(study, size_axis_label(study), title(measure))
    by_size = scores.by_size(learner, measure)[study.methods]
    for panel, dataset in zip(axes, study.dataset_names, strict=True):
        x = _sizes(findings)
        if study.counts:  # capped by the data set's width
            x = scores.subset_sizes(dataset).to_numpy()
        lines = _draw(panel, study, x, by_size.xs(dataset, level="dataset"))
    if study.percents:
        share_x_labels(axes)
    return _named(figure, study, lines)


def gain_curves(findings: Findings, learner: str) -> Figure:
    """The baselines are left out: they would flatten the differences between the selectors."""
    study, x = findings.study, _sizes(findings)
    reference = printed(short(study.label(study.reference), 14))
    figure, axes = _measure_panels(study, f"Gain over {reference} (%)")
    for panel, measure in zip(axes, study.measures, strict=True):
        gains = 100 * findings.scores.bounded_gain(learner, measure)[study.compared]
        by_size = gains.groupby("size")
        means = by_size.mean()
        lines = _draw(panel, study, x, means)
        if not is_crowded(study):
            _error_bars(panel, study, x, means, by_size.sem())
    return _named(figure, study, lines)


def rank_curves(findings: Findings, learner: str) -> Figure:
    study, n_selectors = findings.study, len(findings.study.compared)
    figure, axes = _measure_panels(study, "Average rank")
    for panel, measure in zip(axes, study.measures, strict=True):
        rows = where(findings.tests.ranks, learner=learner, measure=measure)
        ranks = rows.pivot(index="size", columns="selector", values="rank")
        ranks = ranks.reindex(findings.scores.sizes, columns=study.compared)
        lines = _draw(panel, study, _sizes(findings), ranks)
        panel.set_ylim(n_selectors + 0.2, 0.8)
        panel.set_yticks(range(1, n_selectors + 1, math.ceil(n_selectors / 4)))
    return _named(figure, study, lines)


def size_axis_label(study: Study) -> str:
    return "Features kept (%)" if study.percents else "Number of features"


def _measure_panels(study: Study, y_label: str) -> tuple[Figure, list[Axes]]:
    titles = [title(measure) for measure in study.measures]
    figure, axes = small_panels(titles, size_axis_label(study), y_label, wide=is_crowded(study))
    share_x_labels(axes)
    return figure, axes


def _sizes(findings: Findings) -> NDArray:
    return np.array([float(size.removesuffix("%")) for size in findings.scores.sizes])


def _draw(panel: Axes, study: Study, x: NDArray, curves: pd.DataFrame) -> dict[str, Artist]:
    """Draw a line for each column, with the markers of different lines at different sizes."""
    n_sizes = np.isfinite(x).sum()
    every = 1 if n_sizes <= _MARKERS_PER_LINE else math.ceil(2 * n_sizes / _MARKERS_PER_LINE)
    lines: dict[str, Artist] = {}
    for place, (method, y) in enumerate(zip(curves, curves.to_numpy(float).T, strict=True)):
        style = look(study, method)
        if method in study.trivial:  # drawn only if in range, since it would flatten the others
            lines[method] = panel.add_artist(Line2D(x, y, **style))
        else:
            (lines[method],) = panel.plot(x, y, markevery=(place % every, every), **style)
        lines[method].set_in_layout(False)
    whole = bool(study.counts)
    panel.xaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10], integer=whole))
    return lines


def _error_bars(
    panel: Axes, study: Study, x: NDArray, means: pd.DataFrame, errors: pd.DataFrame
) -> None:
    """Draw all selectors' bars at once, side by side at each size."""
    n_selectors = means.shape[1]
    shifts = 0.008 * np.ptp(x) * (np.arange(n_selectors) - (n_selectors - 1) / 2)
    low, high = (means - errors).to_numpy().ravel(), (means + errors).to_numpy().ravel()
    colours = [look(study, selector)["color"] for selector in means] * len(x)
    panel.vlines(np.add.outer(x, shifts).ravel(), low, high, colours, linewidth=0.4, alpha=0.55)


def _named(figure: Figure, study: Study, lines: dict[str, Artist]) -> Figure:
    add_legend(figure, printed_names(study, list(lines)), list(lines.values()))
    return figure
