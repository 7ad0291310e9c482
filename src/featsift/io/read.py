"""Reading a data set from a file or a DataFrame."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from featsift.core.dataset import Dataset
from featsift.core.errors import InputError, did_you_mean, require_choice
from featsift.core.task import TASKS, TaskName
from featsift.io.columns.cells import interpret
from featsift.io.columns.inputs import (
    feature_matrix,
    fill_unticked,
    incomplete_rows,
    require_finite,
)
from featsift.io.columns.pair import append_rows, in_same_order, require_new_test_rows
from featsift.io.columns.roles import Names, Roles, as_list, find_columns
from featsift.io.columns.spellings import join_spellings
from featsift.io.columns.times import time_order
from featsift.io.columns.usable import usable_features
from featsift.io.companions import label_file
from featsift.io.formats import libsvm
from featsift.io.formats.arff_header import mulan_labels
from featsift.io.raw import EXACT_INTEGERS, RawTable
from featsift.io.source import Source
from featsift.io.targets.read import Targets, read_targets, require_variation
from featsift.io.targets.tags import has_numbers_as_tags, has_tags
from featsift.io.wording import counted, listed, shown


def read_dataset(
    source: Any,
    targets: Names | None = None,
    *,
    drop: Names = (),
    task: TaskName | None = None,
    labels: str | Path | None = None,
    aside: Names = (),
    time: str | None = None,
    columns: Names | None = None,
    missing: str | float | Sequence[str | float] = (),
    drop_incomplete: bool = False,
    drop_unlabelled: bool = False,
    nominal: Names = (),
    numeric: Names = (),
    sheet: str | int | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    tag_separator: str | None = None,
    test: Any = None,
) -> Dataset:
    """Read features and targets from CSV, a workbook, Parquet, ARFF, libsvm, MATLAB or a frame.

    Text formats may be compressed (.gz, .bz2, .xz, .zip). Whatever the reader decides or leaves
    out is a sentence in the result's ``notes``.

    Parameters
    ----------
    source : str, Path or DataFrame
        A frame, of pandas or polars, is read by the rules for a file and is never changed.
    targets : str or list of str, optional
        Names, patterns such as ``"tag_*"``, ``"first:N"`` or ``"last:N"``. By default, those that
        the label file or the data file names. Targets come in the file's order.
    drop : str or list of str
        Columns to leave out, given as `targets` are. So are `aside`, `nominal` and `numeric`.
    task : {"binary", "multiclass", "multilabel", "regression"}, optional
        By default it follows from the targets.
    labels : str or Path, optional
        A Mulan xml that names the labels. By default, the one beside an ARFF file.
    aside : str or list of str
        Columns to return in ``Dataset.aside``, such as groups or folds.
    time : str, optional
        A column of dates, times or numbers. ``Dataset.aside[time]`` gets numbers in its order.
    columns : list of str, optional
        Names for a table that has no header.
    missing : list of str or float
        Further markers of a missing value, such as -200.
    drop_incomplete, drop_unlabelled : bool
        Leave out the rows with a missing feature, or those with no label.
    nominal : str or list of str
        Columns to take as categories, whatever they hold, and in every spelling that they have.
    numeric : str or list of str
        Columns of numbers to keep, though they look like a row counter, an identifier or a date.
    sheet : str or int, optional
        A sheet's name, or its number from 1. By default, the first visible one with a table.
    decimal : {".", ","}, optional
        Needed only if the file does not show which it uses.
    encoding : str, optional
        UTF-8 by default.
    tag_separator : str, optional
        What parts the tags in a target column. ";", "|" and "," are found without it.
    test : str, Path or DataFrame, optional
        A table with the same columns. Its rows are appended, and marked in ``aside["is_test"]``.

    Returns
    -------
    Dataset

    Examples
    --------
    >>> import pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = pathlib.Path(folder, "songs.csv")
    ...     _ = path.write_text("tempo,key,genres\\n120,C,rock;pop\\n84,F,jazz\\n96,C,pop\\n")
    ...     data = read_dataset(path, "genres")
    >>> data.feature_names, data.target_names
    (['tempo', 'key'], ['jazz', 'pop', 'rock'])
    """
    _check_options(task, decimal, encoding)
    index_levels = as_list(aside) + as_list(time)
    training = Source(source, targets, columns, sheet, decimal, encoding, index_levels)
    testing = replace(training, data=test, name="test")
    named_targets = [] if training.orientation else [name for name in as_list(targets) if name]
    tags = named_targets if tag_separator or task == "multilabel" else []
    markers = as_list(missing)

    table = _load(training, nominal, tags)
    if test is not None:
        test_table = _load(testing, nominal, tags)
        with testing.named_in_errors():
            if training.is_libsvm and testing.is_libsvm:
                table, test_table = libsvm.widen(table, test_table), libsvm.widen(test_table, table)
            test_table = in_same_order(test_table, table)
        table.tag_separator = table.tag_separator or test_table.tag_separator
    tag_separator = tag_separator or table.tag_separator

    with training.named_in_errors():
        roles = Roles.of(
            table.names,
            targets=named_targets or _own_targets(table, label_file(training.path or "", labels)),
            drop=drop,
            aside=as_list(aside) + table.aside,
            nominal=nominal,
            numeric=numeric,
            time=time,
        )
        with_tags = [
            at for at in roles.targets if tag_separator or has_numbers_as_tags(table, at, task)
        ]
        interpret(table, roles.interpreted, roles.nominal.union(with_tags), markers)
        require_finite(table, roles.interpreted)
    if test is not None:
        with testing.named_in_errors():
            interpret(test_table, roles.interpreted, set(table.categories), markers)
            require_finite(test_table, roles.interpreted)
            append_rows(table, test_table, list({*roles.interpreted, *roles.aside}))

    with training.named_in_errors():
        features = _features(table, roles)
        whole_cells = [at for at in roles.targets if not has_tags(table, at, tag_separator)]
        join_spellings(table, sorted({*whole_cells, *features} - roles.nominal))
        if test is not None:
            require_new_test_rows(table, roles.targets + features)
        fill_unticked(table, features)
        found = read_targets(table, roles.targets, task, tag_separator)
        times = None if roles.time is None else time_order(table, roles.time)
        rows = _kept_rows(table, found, features, times, drop_incomplete, drop_unlabelled)
        Y = found.Y if rows.all() else found.Y[rows]
        require_variation(found, Y, table.notes)

        set_aside = {table.names[at]: _aside_column(table, at)[rows] for at in roles.aside}
        if times is not None:
            set_aside[str(time)] = times[rows]
        if table.is_test is not None:
            set_aside["is_test"] = table.is_test[rows]
        return Dataset(
            X=feature_matrix(table, rows, features),
            Y=Y,
            feature_names=[table.names[at] for at in features],
            target_names=found.names,
            task=found.task,
            notes=tuple(dict.fromkeys(table.notes)),
            aside=set_aside,
            target_columns=tuple(table.names[at] for at in roles.targets),
            rows=np.flatnonzero(rows),
        )


def _check_options(task: TaskName | None, decimal: str | None, encoding: str | None) -> None:
    if task is not None:
        require_choice("task", task, TASKS)
    if decimal is not None:
        require_choice("decimal", decimal, ".,")
    try:
        "x".encode(encoding or "utf-8")
    except LookupError:
        raise InputError(f"encoding must name one, such as cp1252; got {encoding!r}.") from None


def _load(source: Source, nominal: Names, tags: Names) -> RawTable:
    """Open a table. The columns in `nominal` and `tags` keep their spelling, even if numbers."""
    with source.named_in_errors():
        table = source.open()
        if isinstance(table, RawTable):
            return table
        named = find_columns(nominal, table.names, "nominal")
        return table.to_raw({*named, *find_columns(tags, table.names, "targets")})


def _own_targets(table: RawTable, xml: Path | None) -> list[str]:
    """Return the targets that the label file names or, failing that, the data file."""
    if xml is None:
        if not table.targets:
            raise InputError(
                "It does not say which columns are the targets. Set targets to names, a pattern, "
                f"first:N or last:N. The columns are {listed(table.names, 30)}."
            )
        return table.targets
    names, known = mulan_labels(xml), set(table.names)
    for name in names:
        if name not in known:
            hint = did_you_mean(name, table.names)
            raise InputError(f"{xml} names the label {shown(name)}, which is no column.{hint}")
    if table.targets and set(table.targets) != set(names):
        table.notes.append(f"Took the labels from {xml.name}, though the file's -C names others.")
    return names


def _features(table: RawTable, roles: Roles) -> list[int]:
    if texts := [table.names[at] for at in sorted(roles.numeric) if at in table.categories]:
        raise InputError(f"numeric names {listed(texts)}, which is read as text.")
    features = usable_features(table, roles.features, roles.nominal | roles.numeric)
    if not features:
        raise InputError(" ".join(["No column is left as a feature.", *table.notes]))
    return features


def _kept_rows(
    table: RawTable,
    found: Targets,
    features: list[int],
    times: np.ndarray | None,
    complete: bool,
    labelled: bool,
) -> np.ndarray:
    unwanted = {"whose target is missing": ~found.known}
    if times is not None:
        unwanted["whose time is missing"] = np.isnan(times)
    if complete:
        unwanted["with a missing value"] = incomplete_rows(table, features)
    if labelled:
        if TASKS[found.task].is_numeric:
            raise InputError("drop_unlabelled is for labels, and the task is regression.")
        unwanted["with no label"] = found.Y.sum(axis=1) == 0
    rows = np.ones(len(table), bool)
    for reason, mask in unwanted.items():
        if count := int(np.count_nonzero(mask & rows)):
            table.notes.append(f"Left out {counted(count, 'row')} {reason}.")
        rows &= ~mask
    if not rows.any() or not found.names:
        raise InputError(" ".join(["No row with a target is left.", *table.notes]))
    return rows


def _aside_column(table: RawTable, position: int) -> np.ndarray:
    """Return text as objects, and whole numbers as integers."""
    if position in table.categories:
        return np.asarray(table.text(position).astype(object))
    values = table.column(position)
    whole = (abs(values) < EXACT_INTEGERS).all() and (values == values.round()).all()
    return values.astype(np.int64) if whole else values
