"""From one target column to its labels."""

import numpy as np

from featsift.core.errors import InputError
from featsift.core.task import TaskName
from featsift.io.limits import require_shape
from featsift.io.targets.column import MOST_CLASSES, Labels, TargetColumn
from featsift.io.targets.tags import find_separator, label_for_each_position, label_for_each_tag
from featsift.io.wording import counted, listed, shown


def labels_of(
    column: TargetColumn, task: TaskName | None, tag_separator: str | None, alone: bool
) -> Labels:
    """Make labels of one column, which is the only target if it is `alone`."""
    if task == "binary":
        return _positive_class(column)
    if task == "multiclass" and alone and not column.is_list:
        return _label_for_each_class(column)
    if column.yes is not None and not (tag_separator and alone):
        values = column.values
        return Labels(np.isin(values, column.yes)[None], [column.name], ~np.isnan(values))
    if not tag_separator and (positions := label_for_each_position(column)):
        return positions
    if task != "multiclass" and (separator := tag_separator or find_separator(column)):
        return label_for_each_tag(column, separator, prefixed=not alone)
    return _label_for_each_class(column)


def _positive_class(column: TargetColumn) -> Labels:
    """Mark the rows that say yes or, if neither class does, those of the rarer class."""
    text, name, notes = column.text, column.name, column.table.notes
    if column.yes is not None:
        is_positive = np.isin(column.values, column.yes)
        if is_positive.any():
            notes.append(f"The positive class of {shown(name)} is {shown(text[is_positive][0])}.")
        return Labels(is_positive[None], [name], text.codes >= 0)
    n_first, n_second = text.value_counts()
    positive, negative = text.categories if n_first < n_second else text.categories[::-1]
    comparison = "as common as" if n_first == n_second else "rarer than"
    notes.append(
        f"The positive class of {shown(name)} is {shown(positive)}, which is {comparison} "
        f"{shown(negative)}."
    )
    return Labels((text == positive)[None], [f"{name}={positive}"], text.codes >= 0)


def _label_for_each_class(column: TargetColumn) -> Labels:
    text, classes = column.text, column.text.categories
    if len(classes) > max(MOST_CLASSES, len(text) / 2):
        raise InputError(
            f"The target {shown(column.name)} has {len(classes):,} classes in {len(text):,} rows, "
            "so there is nothing to learn. If it holds amounts, set task to regression; if lists "
            "of tags, set tag_separator."
        )
    require_shape(len(text), len(classes))
    column.table.notes.append(
        f"Made {counted(len(classes), 'label')} of {shown(column.name)}, one for each class: "
        f"{listed(list(classes))}."
    )
    labels = text.codes == np.arange(len(classes))[:, None]
    names = [f"{column.name}={name}" for name in classes]
    return Labels(labels, names, text.codes >= 0, are_classes=True)
