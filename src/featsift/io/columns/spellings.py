"""Joining the spellings of one category, such as Oslo, OSLO and Ｏｓｌｏ."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence

import numpy as np
import pandas as pd

from featsift.io.raw import RawTable
from featsift.io.wording import counted, listed, shown

_RARE = 0.1  # a spelling with at most this share of the usual one's rows is a slip
# A blank between digits counts, since 1 12 is not 11 2.
_IGNORED = re.compile(r"(?<!\d) | (?!\d)|[\0\u200b\ufeff]|(?<=\w)\.$")
_GENOTYPE = re.compile(r"(?:([a-z])/?\1[;,]?)+")  # as in aa, a/a or aabb, once folded


def join_spellings(table: RawTable, positions: list[int]) -> None:
    """Give each category of the text columns its usual spelling, in place."""
    joined: dict[int, np.ndarray | pd.Categorical] = {}
    for at in positions:
        if at not in table.categories or not _alike(table.categories[at].tolist()):
            continue
        text = table.text(at)
        counts = np.bincount(text.codes[text.codes >= 0], minlength=len(text.categories))
        usual = usual_spellings(text.categories.tolist(), counts, table.names[at], table.notes)
        categories = text.categories.intersection(usual)
        codes = np.append(categories.get_indexer(usual), -1)[text.codes]
        joined[at] = pd.Categorical.from_codes(codes, categories)
    table.put(joined)


def usual_spellings(
    values: Sequence[str], counts: np.ndarray, column: str, notes: list[str]
) -> list[str]:
    """Return the usual spelling of each value, given how many rows have it, and add notes."""
    usual, doubtful = list(values), []
    for group in _alike(values):
        group.sort(key=lambda at: -counts[at])
        distinct: list[int] = []
        for at in group:
            for other in distinct:
                if _is_same(values[at], values[other], counts[at] <= _RARE * counts[other]):
                    usual[at] = values[other]
                    break
            else:
                distinct.append(at)
        if len(distinct) > 1:
            doubtful += sorted(values[at] for at in distinct)

    if changed := [at for at, value in enumerate(values) if value != usual[at]]:
        changes = (f"{shown(values[at])} as {shown(usual[at])}" for at in changed)
        rows, examples = counted(int(counts[changed].sum()), "row"), listed(changes, 5, show=str)
        notes.append(f"Joined spellings in {rows} of {shown(column)}: read {examples}.")
    if doubtful:
        notes.append(
            f"Kept apart {counted(len(doubtful), 'value')} of {shown(column)} whose case may "
            f"matter: {listed(doubtful)}."
        )
    return usual


def _alike(values: Sequence[str]) -> list[list[int]]:
    """Return the groups of positions whose values differ only in case, width or spacing."""
    groups = defaultdict(list)
    for at, value in enumerate(values):
        groups[_squeezed(value).casefold()].append(at)
    return [group for group in groups.values() if len(group) > 1]


def _squeezed(value: str) -> str:
    """Remove differences of width and spacing, invisible characters and a closing full stop."""
    if value.isascii() and value.isalnum():
        return value
    words = " ".join(unicodedata.normalize("NFKC", value).split())
    return _IGNORED.sub("", words)


def _is_same(value: str, other: str, is_rare: bool) -> bool:
    """Case tells genotypes and codes apart, but not the ways in which people type a word."""
    if _squeezed(value) == _squeezed(other):
        return True
    if _GENOTYPE.fullmatch(_squeezed(value).casefold()):
        return False
    return is_rare or (_is_word(value) and _is_word(other))


def _is_word(value: str) -> bool:
    letters = re.sub(r"[\s'_-]", "", value)
    is_usual_case = value in (value.lower(), value.upper(), value.title(), value.capitalize())
    return is_usual_case and letters.isalpha() and len(set(letters.casefold())) > 2
