"""What a target column holds, and the labels that it can give."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from featsift.io.raw import RawTable

_YES = {"1", "+1", "1.0", "yes", "true"}
_SPELLINGS = [  # of yes and of no; a letter counts only beside its partner
    (_YES, {"0", "0.0", "no", "false"}),
    (_YES, {"-1", "-1.0"}),
    ({"y", "yes"}, {"n", "no"}),
    ({"t"}, {"f"}),
    ({"x"}, set()),
]
MOST_CLASSES = 20  # whole numbers with more distinct values than this are taken as amounts


@dataclass(frozen=True)
class Labels:
    """What one column gives."""

    on: np.ndarray  # (n_labels, n_rows)
    names: list[str]
    known: np.ndarray
    are_classes: bool = False


class TargetColumn:
    """One target column of a table."""

    def __init__(self, table: RawTable, position: int) -> None:
        self.table, self.position, self.name = table, position, table.names[position]
        self.is_text = position in table.categories
        self.is_list = position in table.lists

    @property
    def values(self) -> np.ndarray:
        return self.table.column(self.position)

    @cached_property
    def levels(self) -> np.ndarray:
        """The distinct texts, or numbers."""
        if self.is_text:
            return self.table.categories[self.position].to_numpy()
        distinct = pd.unique(self.values)
        return distinct[~np.isnan(distinct)]

    @cached_property
    def yes(self) -> list[float] | None:
        """The numbers or codes that mean yes, or None if this is no yes-or-no column."""
        if not self.is_text:
            others = self.values[(self.values != 1) & ~np.isnan(self.values)]
            return [1] if (others == 0).all() or (others == -1).all() else None
        if self.is_list:
            return None
        words = [level.strip().lower() for level in self.levels]
        for yes, no in _SPELLINGS:
            if set(words) <= yes | no:
                return [code for code, word in enumerate(words) if word in yes]
        is_tick_box = len(words) == 1 and np.isnan(self.values).any()
        return [0] if is_tick_box else None

    @cached_property
    def text(self) -> pd.Categorical:
        return self.table.text(self.position).remove_unused_categories()

    @property
    def has_only_ticks(self) -> bool:
        return self.yes is not None and len(self.yes) >= len(self.levels)

    @property
    def is_whole(self) -> bool:
        return not self.is_text and not (self.values > np.floor(self.values)).any()

    @property
    def may_be_classes(self) -> bool:
        """Whether these are few whole numbers, and no scale such as 0, 10, ..., 100."""
        most = min(MOST_CLASSES, max(2, len(self.table) // 2))
        if not self.is_whole or len(self.levels) > most:
            return False
        return len(self.levels) <= 10 or math.gcd(*map(int, self.levels)) == 1
