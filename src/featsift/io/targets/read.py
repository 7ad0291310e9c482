"""Settling the task, and gathering the targets of all columns."""

from dataclasses import dataclass
from itertools import compress

import numpy as np
import pandas as pd

from featsift.core.errors import InputError
from featsift.core.task import TASKS, TaskName
from featsift.io.limits import require_shape
from featsift.io.raw import RawTable, by_row
from featsift.io.targets.column import TargetColumn
from featsift.io.targets.labels import labels_of
from featsift.io.targets.tags import find_separator
from featsift.io.wording import counted, listed, shown


@dataclass(frozen=True)
class Targets:
    """The targets of all rows. Those of a row that is not `known` mean nothing."""

    Y: np.ndarray
    names: list[str]
    task: TaskName
    known: np.ndarray


def read_targets(
    table: RawTable, positions: list[int], task: TaskName | None, tag_separator: str | None
) -> Targets:
    """Return the targets, and add what was decided to the table's notes."""
    require_shape(len(table), len(positions))
    columns = [TargetColumn(table, position) for position in positions]
    if task is None and not tag_separator:
        if len(columns) == 1 and _is_binary(columns[0]):
            task = "binary"
        elif _are_amounts(columns):
            task = "regression"
    if task == "binary":
        _require_two_classes(columns)
    if task == "regression":
        Y = np.column_stack([_amounts(column) for column in columns])
        return Targets(Y, [c.name for c in columns], "regression", ~np.isnan(Y).any(axis=1))

    parts = [labels_of(column, task, tag_separator, len(columns) == 1) for column in columns]
    Y = np.ascontiguousarray(np.concatenate([part.on for part in parts]).T).view(np.uint8)
    filled = np.array([part.known for part in parts])
    if task != "multiclass" and (boxes := _tick_boxes(columns) & ~filled.all(axis=1)).any():
        names = listed([column.name for column in compress(columns, boxes)])
        table.notes.append(f"Read {names} as ticked or empty, so empty means no.")
        filled[boxes] = True
    known = np.logical_and.reduce(filled)
    if task == "multiclass" and (wrong := known & (Y.sum(axis=1) != 1)).any():
        row = int(wrong.argmax())
        raise InputError(
            f"task is multiclass, but {table.place(row)} has {Y[row].sum()} labels, not one."
        )
    if task is None:
        task = "multiclass" if len(parts) == 1 and parts[0].are_classes else "multilabel"
    return Targets(Y, [name for part in parts for name in part.names], task, known)


def require_variation(targets: Targets, Y: np.ndarray, notes: list[str]) -> None:
    """Refuse targets that are the same in all the rows `Y`. Among others, such a label may stay."""
    is_constant = (Y[0] == Y).all(axis=0)
    names = [name for name, constant in zip(targets.names, is_constant, strict=True) if constant]
    kind = "class" if TASKS[targets.task].has_classes else "label"
    if TASKS[targets.task].is_numeric:
        if names:
            raise InputError(
                f"{listed(names)} is the same in every row, so nothing can be learned."
            )
    elif not is_constant.all():
        if names:
            notes.append(f"Kept {listed(names)}, though no row differs from another in it.")
    elif not Y.any():
        raise InputError(f"No row has the {kind} {listed(names)}, so nothing can be learned.")
    else:
        on = [name for name, value in zip(targets.names, Y[0], strict=True) if value]
        raise InputError(f"Every row has the {kind} {listed(on)}, so nothing can be learned.")


def _tick_boxes(columns: list[TargetColumn]) -> np.ndarray:
    """Mask of the columns that never say no. An empty one counts only if all others are boxes."""
    never_no = np.array([column.has_only_ticks for column in columns])
    has_values = np.array([len(column.levels) > 0 for column in columns])
    return never_no if never_no.all() and has_values.any() else never_no & has_values


def _is_binary(column: TargetColumn) -> bool:
    if column.yes is not None:
        return True
    n_values = len(column.text.categories) if column.is_text else len(column.levels)
    return n_values == 2 and find_separator(column) is None


def _require_two_classes(columns: list[TargetColumn]) -> None:
    if len(columns) > 1:
        names = listed([column.name for column in columns])
        raise InputError(f"task is binary, which takes one target; got {names}.")
    (column,) = columns
    if column.yes is None and len(classes := column.text.categories.tolist()) != 2:
        raise InputError(
            f"task is binary, but {shown(column.name)} has {counted(len(classes), 'value')}: "
            f"{listed(classes)}."
        )


def _are_amounts(columns: list[TargetColumn]) -> bool:
    """Decide between regression and labels, or ask where either could be meant."""
    numbers = [c for c in columns if not c.is_text and c.yes is None]
    if not numbers:
        return False
    names, notes = listed([c.name for c in numbers]), numbers[0].table.notes
    if all(c.may_be_classes for c in numbers):
        if len(columns) > 1:
            first = numbers[0]
            values = listed([f"{level:g}" for level in np.sort(first.levels)])
            raise InputError(
                f"The target {shown(first.name)} holds {values}, which may be classes or amounts. "
                "Set task to multilabel (a label for each value) or to regression."
            )
        notes.append(
            f"Took the whole numbers in {names} as classes; set task to regression if they are "
            "amounts."
        )
        return False
    if texts := [c.name for c in columns if c.is_text]:
        raise InputError(
            f"The targets mix amounts ({names}) with classes ({listed(texts)}). Choose one kind."
        )
    if all(c.is_whole for c in numbers):
        notes.append(
            f"Took the whole numbers in {names} as amounts; set task to multiclass if they are "
            "classes."
        )
    return True


def _amounts(column: TargetColumn) -> np.ndarray:
    if not column.is_text:
        return column.values
    numbers = pd.to_numeric(column.text.categories, errors="coerce")
    if (wrong := ~np.isfinite(numbers)).any():
        raise InputError(
            f"Regression needs numbers, but in {shown(column.name)}, "
            f"{column.table.first_cell(column.text, wrong)}."
        )
    return by_row(numbers, column.text)
