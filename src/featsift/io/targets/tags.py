"""Targets whose cells are lists: of tags, or of a 0 or 1 for each label."""

import re
from collections import Counter

import numpy as np

from featsift.core.errors import InputError
from featsift.core.task import TaskName
from featsift.io.columns.spellings import usual_spellings
from featsift.io.limits import require_shape
from featsift.io.raw import RawTable, by_row
from featsift.io.targets.column import MOST_CLASSES, Labels, TargetColumn
from featsift.io.wording import counted, shown

_BIT = r"(?:[01](?:\.0?)?|(?i:true|false))"


def has_tags(table: RawTable, position: int, tag_separator: str | None) -> bool:
    """Tell whether a target's cells are lists of tags."""
    return bool(tag_separator or find_separator(TargetColumn(table, position)))


def has_numbers_as_tags(table: RawTable, position: int, task: TaskName | None) -> bool:
    """Tell whether a column has lists of numbers such as 3;12, which must not be read as one."""
    if position not in table.categories or position in table.declared:
        return False
    lists = r"\d+([;|] ?\d+)+|\d+(, ?\d\d?){2,}"
    if task == "multilabel":
        lists += r"|\d+(, ?\d+)+"  # otherwise a number with a decimal comma
    return bool(table.categories[position].str.fullmatch(lists).any())


def label_for_each_position(column: TargetColumn) -> Labels | None:
    """Read lists of 0 and 1 that have one length, such as [0, 1, 0]. They are no tags 0 and 1."""
    if not column.is_text or not len(cells := column.text.categories):
        return None
    items = cells.str.strip("[]() ").str.replace(r"\s*[;,|]\s*|\s+", ";", regex=True)
    lengths = items.str.count(";") + 1
    if not items.str.fullmatch(rf"{_BIT}?(?:;{_BIT}?)+").all() or lengths.nunique() > 1:
        return None
    require_shape(len(column.table), lengths[0])
    bits = np.array([[item[:1].lower() for item in each.split(";")] for each in items])
    on, complete = np.isin(bits, ("1", "t")), (bits != "").all(axis=1)
    column.table.notes.append(
        f"Made {counted(lengths[0], 'label')} of {shown(column.name)}, one for each position."
    )
    names = [f"{column.name}[{at}]" for at in range(lengths[0])]
    return Labels(on[column.text.codes].T, names, by_row(complete, column.text) == 1)


def find_separator(column: TargetColumn) -> str | None:
    """Return what parts the tags. A comma may be part of a class's name, so it needs evidence."""
    if not column.is_text:
        return None
    if column.is_list:
        return ";"
    for separator in ";|":
        if any(separator in level for level in column.levels):
            return separator
    if all(re.fullmatch(r"""\[(['"].*)?\]""", level) for level in column.levels):
        return ","
    # A tag may stand anywhere in a list. The parts of "Yes, often" and "Bath, UK" keep their place.
    lists = [[part.strip(" []") for part in level.split(",")] for level in column.levels]
    leading = {parts[0] for parts in lists} - {""}
    return "," if any(leading.intersection(parts[1:]) for parts in lists) else None


def _split(cell: str, separator: str) -> set[str]:
    if cell.startswith("[") and cell.endswith("]"):  # a list, as Python and JSON write it
        return {tag.strip(" '\"") for tag in cell[1:-1].split(separator)} - {""}
    return {tag.strip() for tag in cell.split(separator)} - {""}


def label_for_each_tag(column: TargetColumn, separator: str, *, prefixed: bool) -> Labels:
    text, notes = column.text, column.table.notes
    lists = [_split(cell, separator) for cell in text.categories]
    rows_with: Counter[str] = Counter()
    for own, n_rows in zip(lists, text.value_counts(), strict=True):
        rows_with.update(dict.fromkeys(sorted(own), n_rows))
    n_fractions = sum(bool(re.fullmatch(r"-?\d+\.\d+(e-?\d+)?", tag)) for tag in rows_with)
    if n_fractions > max(MOST_CLASSES, len(text) / 2):
        raise InputError(f"{shown(column.name)} holds lists of amounts. Give each a column.")
    counts = np.array(list(rows_with.values()))
    spellings = usual_spellings(list(rows_with), counts, column.name, notes)
    usual = dict(zip(rows_with, spellings, strict=True))
    tags = {tag: at for at, tag in enumerate(sorted(set(spellings), key=_numbers_by_size))}
    require_shape(len(text), len(tags))
    has_tag = np.zeros((len(tags), len(lists) + 1), bool)  # the last column serves empty cells
    for code, own in enumerate(lists):
        has_tag[[tags[usual[tag]] for tag in own], code] = True

    note = f"Made {counted(len(tags), 'label')} of {shown(column.name)}, one for each tag"
    if not column.is_list:
        note += f" between {separator!r}"
    if empty := int(text.isna().sum()):
        note += f"; {counted(empty, 'empty cell')} counted as no tags"
    notes.append(f"{note}.")
    names = [f"{column.name}={tag}" if prefixed else tag for tag in tags]
    return Labels(has_tag[:, text.codes], names, np.ones(len(text), bool))


def _numbers_by_size(tag: str) -> tuple[int, str]:
    """Sort words first, and then numbers with 9 before 10."""
    return len(tag) if tag.isdigit() else 0, tag
