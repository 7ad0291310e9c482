"""A finished table, and how it is written as CSV and Markdown."""

import csv
import io
import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from featsift.numeric.ranking import DECIMALS
from featsift.report.mathematics import as_typed, convert, with_dollars

_FORMULA = re.compile(r"(?![+-][\d.]+(e[+-]\d+)?%?$)\s*[=+\-@]")
_MARKUP = re.compile(r"[\\`*\[\]<>|&$~]|(?<![^\W_])_|_(?![^\W_])")


class Bold(str):
    """A cell that stands out: the best of its row, say, or a significant result."""


@dataclass(frozen=True)
class Table:
    """Cells are plain text; each format escapes them in its own way."""

    name: str  # of its files
    title: str
    note: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    n_keys: int = 1  # the leading columns that say what a row is about
    prose: bool = False  # the other cells are words, to be set flush left and wrapped
    footer: Sequence[Sequence[str]] = ()  # rows that sum up the others


def bold_if(condition: object, text: str) -> str:
    return Bold(text) if condition else text


def mark_best(texts: Iterable[str], merit: ArrayLike) -> list[str]:
    """Make the best of several cells bold. The merits belong to the first cells; NaN is none."""
    cells, values = list(texts), np.asarray(merit, float).round(DECIMALS).tolist()
    known = [value for value in values if not math.isnan(value)]
    if len(known) > 1:
        best = max(known)
        for place, value in enumerate(values):
            if value == best:
                cells[place] = Bold(cells[place])
    return cells


def spreadsheet_text(text: str) -> str:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    return f"'{text}" if _FORMULA.match(text) else text


def write_csv(frame: pd.DataFrame, path: Path) -> None:
    """Write a long table for other programs. Names stay text in a spreadsheet."""
    for column in frame.select_dtypes("str"):
        safe = {text: spreadsheet_text(text) for text in frame[column].dropna().unique()}
        frame = frame.assign(**{column: frame[column].map(safe)})
    frame.to_csv(path, index=False, lineterminator="\n")


def to_csv(table: Table) -> str:
    text = io.StringIO()
    rows = (
        [spreadsheet_text(as_typed(cell)) for cell in row]
        for row in [table.header, *table.rows, *table.footer]
    )
    csv.writer(text, lineterminator="\n").writerows(rows)
    return text.getvalue()


def markdown_text(text: str) -> str:
    return convert(" ".join(text.split()), _escape_markup, with_dollars)


def _escape_markup(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", text)


def to_markdown(table: Table) -> str:
    def line(row: Sequence[str]) -> str:
        cells = (
            f"**{markdown_text(c)}**" if isinstance(c, Bold) else markdown_text(c) for c in row
        )
        return f"| {' | '.join(cells)} |"

    n_left = len(table.header) if table.prose else table.n_keys
    rule = "|" + ":--|" * n_left + "--:|" * (len(table.header) - n_left)
    caption = f"**{markdown_text(table.title)}.** {markdown_text(table.note)}".rstrip()
    body = map(line, [*table.rows, *table.footer])
    return "\n".join([caption, "", line(table.header), rule, *body, ""])
