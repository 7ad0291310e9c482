"""Which columns cannot be features: dates, identifiers and row counters."""

import re

import numpy as np
import pandas as pd

from featsift.core.features import dense
from featsift.io.raw import RawTable
from featsift.io.wording import listed

_ID_NAME = re.compile(
    r"(?i:(.*[ _.-])?id([ _.-].*)?|index|row|nr\.?|#|unnamed: \d+|"
    r"respondent|participant|subject|record)|[Nn]o\.?|.*[a-z](Id|ID)"
)
_DATE_NAME = re.compile(r"(?i:(.*[ _.-])?(date|datetime|timestamp))|.*[a-z]Date")
_TIME_NAME = re.compile(r"(?i:(.*[ _.-])?(time|ts|at|created|updated))|.*[a-z](Time|At)")
_QUANTITY_NAME = re.compile(
    r"[xt]|(.*[^a-z])?(year|yr|quarter|month|week|day|hour|minute|second|time|period|age|dose|"
    r"step|level|temp(erature)?|depth|distance|size|length|width|height|weight)s?([^a-z].*)?",
    re.IGNORECASE,
)
_YEARS = (1800, 2200)
_SPREADSHEET_DAYS = (20_000, 60_000)  # counted from 1900
_COMPACT_DATES = (1900_01_01, 2100_01_01)
_UNIX_TIMES = [(5e8 * per_second, 4e9 * per_second) for per_second in (1, 1e3, 1e6, 1e9)]
_FEW = 10  # so few values, or rows, fit any pattern by chance


def usable_features(table: RawTable, positions: list[int], insisted: set[int]) -> list[int]:
    """Leave out the dates, identifiers and counters that the user does not insist on."""
    first_rows = dense(table.values[:3])
    starts_missing = np.isnan(first_rows[0])
    empty = [at for at in positions if starts_missing[at] and np.isnan(table.column(at)).all()]
    if empty:
        table.notes.append(f"Found no values in {listed([table.names[at] for at in empty])}.")

    # The first rows rule out most columns at once, which matters in wide tables.
    rising = np.diff(np.sort(first_rows, axis=0), axis=0) > 0
    may_count = (first_rows % 1 == 0).all(axis=0) & rising.all(axis=0)
    times, identifiers, counters, steps = [], [], [], []
    for at in sorted(set(positions) - insisted - set(empty)):
        if _is_time(table, at):
            times.append(at)
        elif _is_identifier(table, at):
            identifiers.append(at)
        elif may_count[at] and _counts_rows(table, at):
            if _is_quantity(table, at):
                steps.append(at)
            else:
                counters.append(at)
    for left_out, reason in (
        (times, "dates and times are not features"),
        (identifiers, "most values occur once, as in an identifier or free text"),
        (counters, "a counter of the rows tells only their order; set numeric to keep it"),
    ):
        if left_out:
            table.notes.append(
                f"Left out {listed([table.names[at] for at in left_out])}: {reason}."
            )
    if steps:
        table.notes.append(
            f"Kept {listed([table.names[at] for at in steps])} as a quantity; name it in drop if "
            "it only counts the rows."
        )
    unusable = {*times, *identifiers, *counters}
    features = [at for at in positions if at not in unusable]
    _note_possible_identifiers(table, [at for at in features if at not in insisted])
    return features


def _is_time(table: RawTable, position: int) -> bool:
    """Numbers count as times only under a name that says so."""
    if position in table.categories:
        return position in table.times
    if _DATE_NAME.fullmatch(table.names[position]):
        ranges = [_SPREADSHEET_DAYS, _COMPACT_DATES, *_UNIX_TIMES]
    elif _TIME_NAME.fullmatch(table.names[position]):
        ranges = _UNIX_TIMES
    else:
        return False
    column = table.column(position)
    return any(low <= np.nanmin(column) and np.nanmax(column) <= high for low, high in ranges)


def _is_identifier(table: RawTable, position: int) -> bool:
    is_text = position in table.categories
    if is_text and len(table.categories[position]) < min(max(3, len(table)), _FEW + 1):
        return False
    if not is_text and not _ID_NAME.fullmatch(table.names[position]):
        return False
    column = table.column(position)
    values, counts = np.unique(column[~np.isnan(column)], return_counts=True)
    if (values != np.round(values)).any():
        return False
    once = np.count_nonzero(counts == 1)
    differs_in_every_row = len(table) > 2 and once == len(table)
    return bool(differs_in_every_row or (len(values) > _FEW and 2 * once > counts.sum()))


def _counts_rows(table: RawTable, position: int) -> bool:
    """Tell consecutive whole numbers in any order, or in the rows' order with some deleted."""
    column = table.column(position)
    if table.is_test is not None:
        column = column[~table.is_test]  # the test rows may start counting again
    if position in table.categories or len(column) <= _FEW:
        return False
    if np.ptp(column) == len(column) - 1:
        column = np.sort(column)
    steps = np.diff(column) if column[0] < column[-1] else -np.diff(column)
    return bool((steps >= 1).all() and np.median(steps) == 1 and (column % 1 == 0).all())


def _is_quantity(table: RawTable, position: int) -> bool:
    """Only its name, or a run of years, can tell a quantity in steps of 1 from a row counter."""
    name, column = table.names[position], table.column(position)
    words = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)
    are_years = _YEARS[0] <= np.nanmin(column) and np.nanmax(column) <= _YEARS[1]
    return bool(are_years or _QUANTITY_NAME.fullmatch(words))


def _note_possible_identifiers(table: RawTable, positions: list[int]) -> None:
    """Point out numbers that repeat, but are named like an identifier."""
    doubtful = [
        table.names[at]
        for at in positions
        if at not in table.categories
        and _ID_NAME.fullmatch(table.names[at])
        and len(pd.unique(table.column(at))) > _FEW
    ]
    if doubtful:
        table.notes.append(
            f"Kept {listed(doubtful)} as numbers; name any that is an identifier in drop."
        )
