"""What the text in a column means: missing values, numbers, dates or categories."""

import re
import unicodedata
from collections import defaultdict
from functools import partial

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from featsift.core.errors import InputError
from featsift.io.columns.times import DATE_OR_TIME
from featsift.io.formats import numerals
from featsift.io.raw import RawTable, by_row
from featsift.io.wording import listed, shown

_PROBE = 200  # cells
_TRUTH_WORDS = pa.array(["true", "false", "yes", "no"])


def interpret(table: RawTable, positions: list[int], as_text: set[int], missing: list[str]) -> None:
    """Settle the type of each column, in place. Those in `as_text` become categories."""
    markers = pa.array(missing, pa.string())
    marker_numbers = np.fmin(*(numerals.written_numbers(markers, mark) for mark in ".,"))
    changed: dict[int, np.ndarray | pd.Categorical] = {}
    columns_by_marker = defaultdict(list)  # of the markers that could also be values
    for at in positions:
        if at in table.declared or at in table.times or at in table.lists:
            if missing and len(marked := table.categories[at].intersection(missing)):
                changed[at] = table.text(at).remove_categories(marked)
        elif at in table.categories or at in as_text:
            text = _tidy(table.text(at), missing)
            numbers = None if at in as_text else _numbers(table, at, text)
            if numbers is None:
                changed[at] = text
                doubtful = ["NA"] if "NA" in table.categories.get(at, ()) else []
            else:
                changed[at] = np.where(np.isin(numbers, marker_numbers), np.nan, numbers)
                doubtful = text.categories.intersection(numerals.MISSING_AMONG_NUMBERS)
            for marker in doubtful:
                columns_by_marker[marker].append(table.names[at])
        elif missing and (marked := np.isin(table.column(at), marker_numbers)).any():
            changed[at] = np.where(marked, np.nan, table.column(at))
        if isinstance(table.values, np.ndarray):  # put at once, so that no second table piles up
            table.put(changed)
            changed.clear()
    table.put(changed)
    for marker, names in columns_by_marker.items():
        table.notes.append(f"Read {shown(marker)} in {listed(names)} as missing.")


def _tidy(text: pd.Categorical, missing: list[str]) -> pd.Categorical:
    """Trim the values, and join those that look alike or are one truth value in two cases."""
    levels = pa.array(text.categories, pa.string())
    markers = pa.array([*numerals.MISSING, *missing])
    names = pc.utf8_trim_whitespace(levels)
    if pc.string_is_ascii(names).false_count:
        names = pa.array([unicodedata.normalize("NFC", name) for name in names.to_pylist()])
    names = pc.if_else(pc.is_in(names, markers), None, names)
    lower = pc.ascii_lower(names)
    if not pc.is_in(lower.drop_null(), _TRUTH_WORDS).false_count:
        names = names.take(pc.index_in(lower, lower))
    if names.equals(levels):
        return text
    categories = names.drop_null().unique().sort()
    codes = np.append(pc.index_in(names, categories).fill_null(-1), -1)
    return pd.Categorical.from_codes(codes[text.codes], pd.Index(categories.to_pandas()))


def _numbers(table: RawTable, at: int, text: pd.Categorical) -> np.ndarray | None:
    """Return the numbers that a column spells, or None if it holds categories or times."""
    name, levels = shown(table.names[at]), pa.array(text.categories, pa.string())
    if len(levels) and not pc.match_substring_regex(levels, r"\p{Nd}").true_count:
        return None
    counts = np.bincount(text.codes + np.intp(1), minlength=len(levels) + 1)[1:]
    counts[text.categories.isin(numerals.MISSING_AMONG_NUMBERS)] = 0
    if _cells_matching(levels, counts, DATE_OR_TIME) > 0.9 * counts.sum():
        table.times.add(at)
        return None

    if len(levels) > 10 * _PROBE and _has_few_numbers(levels, counts):
        return None
    bare, units = numerals.split_units(levels)
    unit = _shared_unit(units)
    cells = bare if unit else levels
    readings = {mark: numerals.written_numbers(cells, mark) for mark in ".,"}
    fit = {mark: counts[~np.isnan(values)].sum() for mark, values in readings.items()}
    mark = max(fit, key=lambda each: (fit[each], each == table.decimal))
    numbers = readings[mark]
    words = np.isnan(numbers) & (counts > 0)
    if _are_categories(counts[words], counts[~np.isnan(numbers)]):
        if 2 * counts[units != ""].sum() > counts.sum() and not unit:
            mixed = listed(sorted(set(units) - {""}))
            table.notes.append(f"Did not read {name} as numbers: it mixes the units {mixed}.")
        return None

    first = partial(table.first_cell, text)
    if words.any():
        raise InputError(
            f"{name} holds numbers, but {first(words)}. Correct it, add it to missing, or name "
            "the column in nominal or drop."
        )
    if unit == "%" and (unmarked := (units == "") & (abs(numbers) > 0)).any():
        raise InputError(
            f"{name} holds percentages, but {first(unmarked)}, which may be a share of 1 or of "
            "100. Write it with %."
        )
    if not (numbers > np.floor(numbers)).any() and _are_codes(levels, counts):
        table.notes.append(f"Took {name} as categories: it has leading zeros or very long codes.")
        return None
    has_comma = text.categories.str.contains(",")
    unsettled = table.decimal is None and fit["."] == fit[","]
    if unsettled and (differs := has_comma & (abs(readings["."] - readings[","]) > 0)).any():
        raise InputError(
            f"In {name}, {first(differs)}, where the comma may mark decimals or thousands. Set "
            "decimal to ',' or '.'."
        )
    if mark == "," and table.decimal != "," and has_comma.any():
        table.notes.append(f"Read the commas in {name} as decimal marks.")
    if unit:
        table.notes.append(f"Read {name} as numbers in {shown(unit)}.")
    return by_row(numbers, text)


def _are_categories(of_words: np.ndarray, of_numbers: np.ndarray) -> bool:
    """Judge a column by how many cells have each of its words, and each of its numbers."""
    n_words, n_numbers = of_words.sum(), of_numbers.sum()
    if len(of_words) <= 3 and len(of_numbers) > 20:  # however many cells say "not measured"
        return False
    if len(of_words) > 10:
        return n_numbers < 9 * n_words
    return n_numbers <= n_words


def _has_few_numbers(levels: pa.Array, counts: np.ndarray) -> bool:
    """Tell by a sample of the cells, to spare a column of identifiers the full reading."""
    cells = np.linspace(0, counts.sum(), _PROBE, endpoint=False)
    bare, _ = numerals.split_units(levels.take(counts.cumsum().searchsorted(cells, "right")))
    return bool(np.isnan([numerals.written_numbers(bare, mark) for mark in ".,"]).mean() > 0.9)


def _shared_unit(units: np.ndarray) -> str:
    """Return the unit that most values have, if none has another."""
    named = units[units != ""]
    singular = {re.sub(r"(?<=\w{3})s$", "", unit) for unit in set(named)}  # 1 year, 2 years
    return max(named) if len(singular) == 1 and 2 * len(named) > len(units) else ""


def _are_codes(levels: pa.Array, counts: np.ndarray) -> bool:
    """Tell postcodes and the like from amounts, of which a stray one may have a leading zero."""
    coded = _cells_matching(levels, counts, numerals.CODE)
    one_length = len(np.unique(np.asarray(pc.binary_length(levels))[counts > 0])) == 1
    return coded > 0 if one_length else coded > 0.1 * counts.sum()


def _cells_matching(levels: pa.Array, counts: np.ndarray, pattern: str) -> int:
    return counts[np.asarray(pc.match_substring_regex(levels, pattern))].sum()
