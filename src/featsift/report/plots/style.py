"""The look of all figures: sized for a journal's page, and legible without colour."""

from collections.abc import Sequence
from typing import Any

from featsift.evaluation.protocol import ALL_FEATURES, RANDOM
from featsift.report.mathematics import convert, has_formula, with_dollars
from featsift.report.results import Study

WIDTH = 3.45  # of one column. All lengths here are in inches
PAGE_WIDTH = 7.0
LINE = 0.14  # of text
STYLE: dict[str, Any] = {
    "font.family": ["STIXGeneral", "DejaVu Sans"],  # both come with matplotlib
    "font.size": 8,
    "text.parse_math": False,  # "$x$" is a name
    "mathtext.fontset": "stix",
    "figure.labelsize": 8,
    "axes.titlesize": 8,
    "axes.formatter.useoffset": False,
    "axes.formatter.limits": (-4, 5),
    "axes.titlepad": 3,
    "axes.titley": 1,
    "axes.linewidth": 0.5,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "lines.linewidth": 0.8,
    "lines.markersize": 2.8,
    "lines.markeredgewidth": 0.6,
    "legend.frameon": False,
    "legend.borderpad": 0,
    "legend.borderaxespad": 0.4,
    "legend.columnspacing": 1.2,
    "legend.handlelength": 2,
    "legend.handletextpad": 0.4,
    "legend.labelspacing": 0.2,
    "pdf.fonttype": 42,  # publishers refuse Type 3 fonts
    "savefig.dpi": 300,
    **{
        f"{axis}tick.{key}": value
        for axis in "xy"
        for key, value in {
            "labelsize": 7,
            "major.size": 2,
            "major.width": 0.5,
            "major.pad": 1.5,
        }.items()
    },
}

Look = dict[str, Any]
_REFERENCE: Look = {"color": "#d55e00", "marker": "o", "linewidth": 1.2, "zorder": 4}
_RIVAL: Look = {"linewidth": 0.6, "markerfacecolor": "white", "zorder": 3}
# Eleven colours and ten markers, so that each of 110 rivals has a pair of its own.
_COLOURS = ["#0072b2", "#009e73", "#e69f00", "#cc79a7", "#000000", "#56b4e9"]
_COLOURS += ["#882255", "#999933", "#332288", "#8c564b", "#44cccc"]
_MARKERS = "s^Dvx*<>ph"
_BASELINES: dict[str, Look] = {
    ALL_FEATURES: {"color": "0.25", "linestyle": (0, (5, 2))},
    RANDOM: {"color": "0.55", "linestyle": (0, (4, 1, 1, 1)), "marker": "+"},
}
_TRIVIAL: Look = {"color": "0.25", "linestyle": ":"}


def look(study: Study, method: str) -> Look:
    """Return a method's line and marker, which are the same in all of a study's figures."""
    if method not in study.selectors:
        return _BASELINES.get(method, _TRIVIAL)
    if method == study.reference:
        return _REFERENCE
    place = study.compared.index(method) - 1
    return _RIVAL | {
        "color": _COLOURS[place % len(_COLOURS)],
        "marker": _MARKERS[place % len(_MARKERS)],
        "linestyle": "-" if place < len(_COLOURS) else "--",
    }


def short(name: str, length: int = 22) -> str:
    """Cut the middle out of a long name, since names tend to differ at their ends."""
    name = " ".join(name.split())
    if len(name) <= length or has_formula(name):
        return name
    return f"{name[: length - 7]}…{name[-6:]}"


def printed(text: str) -> str:
    """Prepare text for a figure that parses mathematics, so that other dollars stay dollars."""
    return convert(text, lambda words: words.replace("$", r"\$"), with_dollars)


def printed_names(study: Study, names: Sequence[str], length: int = 32) -> list[str]:
    """Return the printed names, shortened unless two would then look alike."""
    labels = [" ".join(study.label(name).split()) for name in names]
    cut = [short(label, length) for label in labels]
    return list(map(printed, cut if len(set(cut)) == len(set(labels)) else labels))
