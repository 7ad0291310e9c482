"""Joining training rows and test rows."""

import numpy as np
import pandas as pd

from featsift.core.errors import InputError
from featsift.core.row_hashes import row_hashes
from featsift.io.raw import RawTable, by_row
from featsift.io.wording import listed, shown


def in_same_order(test: RawTable, train: RawTable) -> RawTable:
    """Return the test table with its columns in the order of the training table's."""
    position = {name: at for at, name in enumerate(test.names)}
    if absent := [name for name in train.names if name not in position]:
        raise InputError(f"It lacks columns of the training file: {listed(absent)}.")
    return test.only([position[name] for name in train.names])


def append_rows(train: RawTable, test: RawTable, used: list[int]) -> None:
    """Add the test rows to the training table, with one code for each category in both."""
    recoded, united = {}, {}
    for at in used:
        if at in train.categories:
            own = train.categories[at]
            if at not in test.categories or not own.equals(test.categories[at]):
                text = test.text(at)
                united[at] = own.append(text.categories.difference(own))
                recoded[at] = text.set_categories(united[at])
        elif at in test.categories:
            text = test.text(at).remove_unused_categories()
            numbers = pd.to_numeric(text.categories, errors="coerce")
            if (wrong := np.isnan(numbers)).any():
                raise InputError(
                    f"{shown(train.names[at])} holds numbers in the training file, but "
                    f"{test.first_cell(text, wrong)}."
                )
            recoded[at] = by_row(numbers, text)
    test.put(recoded)
    train.categories.update(united)
    train.append(test)


def require_new_test_rows(table: RawTable, positions: list[int]) -> None:
    """Refuse test rows that are copies of training rows in these columns.

    With few distinct values rows repeat by nature, as the training rows then show among themselves.
    """
    assert table.is_test is not None
    hashes = pd.Series(row_hashes(table.values, positions))
    train, test = hashes[~table.is_test], hashes[table.is_test]
    copies = int(test.isin(train).sum())
    excess = copies / len(test) - train.duplicated(keep=False).mean()
    if excess > 0.5 or np.array_equal(np.sort(train), np.sort(test)):
        raise InputError(
            f"{copies:,} of the {len(test):,} test rows are training rows too, so a score on them "
            "would mean nothing. Give test rows that were held out."
        )
    if excess > 0.1:
        table.notes.append(f"Found {copies:,} of the test rows among the training rows too.")
