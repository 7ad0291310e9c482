"""Tables of named columns, as CSV, spreadsheets and Parquet hold them, and their way to numbers."""

import re
from collections.abc import Callable, Iterator, Set
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from featsift.core.errors import InputError
from featsift.io.formats.numerals import plain_numbers
from featsift.io.limits import require_shape
from featsift.io.raw import EXACT_INTEGERS, RawTable, stack_rows

_TOTAL = re.compile(r"(?i)((grand |sub)?totals?|sum|summe|gesamt)\s*:?")


class Batch(NamedTuple):
    """Consecutive rows."""

    columns: list[pa.Array]
    lines: np.ndarray | None = None  # each row's line in the file, if the format has lines

    @property
    def n_rows(self) -> int:
        return len(self.columns[0])

    def filter(self, mask: np.ndarray) -> "Batch":
        lines = None if self.lines is None else self.lines[mask]
        kept = pa.array(mask)
        return Batch([column.filter(kept) for column in self.columns], lines)


@dataclass(eq=False)
class CellTable:
    """A table that can be walked through more than once, with its cells as the user wrote them.

    `source` is told which columns it may give as floats, where that is quicker than as text.
    """

    names: list[str]  # "" where the header has none
    source: Callable[[Set[int]], Iterator[Batch]]
    decimal: str | None = None
    delimiter: str | None = None
    notes: list[str] = field(default_factory=list)
    tidy: bool = False  # the source has no empty rows or totals

    def __post_init__(self) -> None:
        self.unnamed = {at for at, name in enumerate(self.names) if not name}
        self.names = [name or f"Unnamed: {at}" for at, name in enumerate(self.names)]

    def batches(self, may_be_floats: Set[int] = frozenset()) -> Iterator[Batch]:
        """Yield the rows, without those that are empty and without a last row of totals."""
        batches = self.source(may_be_floats)
        return batches if self.tidy else self._tidied(batches)

    def _tidied(self, batches: Iterator[Batch]) -> Iterator[Batch]:
        last, n_rows = None, 0
        for batch in map(_without_empty_rows, batches):
            if batch.n_rows:
                if last is not None:
                    yield last
                last, n_rows = batch, n_rows + batch.n_rows
                require_shape(n_rows, len(self.names))
        if last is None:
            raise InputError("There are no rows below the header.")
        if last.lines is not None and _ends_in_totals(last.columns):
            self.notes.append(f"Left out the row of totals in line {last.lines[-1]}.")
            last = Batch([column[:-1] for column in last.columns], last.lines[:-1])
        yield last

    def only(self, positions: list[int]) -> Self:
        """Return a table of some columns, with the same rows."""

        def source(_: Set[int]) -> Iterator[Batch]:
            for batch in self.batches():
                yield Batch([batch.columns[at] for at in positions], batch.lines)

        return replace(self, names=[self.names[at] for at in positions], source=source, tidy=True)

    def columns(self) -> list[pa.ChunkedArray]:
        """Return the columns whole."""
        parts = [batch.columns for batch in self.batches()]
        return [pa.chunked_array(chunks) for chunks in zip(*parts, strict=True)]

    def to_raw(self, as_text: set[int]) -> RawTable:
        """Make numbers of the columns that plainly hold them, and codes of the others."""
        texts: dict[int, list[pa.Array]] = {at: [] for at in as_text}
        parts, lines = [], []
        for batch in self.batches(set(range(len(self.names))) - as_text):
            part = np.empty((batch.n_rows, len(self.names)), order="F")
            for at, column in enumerate(batch.columns):
                numbers = None if at in texts else self.numbers(column)
                if numbers is not None:
                    part[:, at] = numbers
                elif at in as_text or column.type != pa.float64():
                    texts.setdefault(at, []).append(column)
            parts.append(part)
            if batch.lines is not None:
                lines.append(batch.lines)
        # A column that is text in some batches only is read again, for the spelling of the others.
        if partly := [at for at, chunks in texts.items() if len(chunks) < len(parts)]:
            for at, column in zip(partly, self.only(partly).columns(), strict=True):
                texts[at] = column.chunks

        table = RawTable(self.names, stack_rows(parts), decimal=self.decimal, notes=self.notes)
        table.lines = np.concatenate(lines) if lines else None
        while texts:
            at, chunks = texts.popitem()
            put_text(table, at, pa.chunked_array(chunks))
        blank = {at for at in self.unnamed if np.isnan(table.column(at)).all()}
        return table.only([at for at in range(len(self.names)) if at not in blank])

    def numbers(self, column: pa.Array) -> np.ndarray | None:
        """Return a column as numbers, or None if it does not plainly hold them."""
        kind = column.type
        if kind == pa.float64():
            return column.to_numpy(zero_copy_only=False)
        if _is_string(kind):
            return plain_numbers(column, self.decimal)
        if not _is_numeric(kind):
            return None
        numbers = column.cast(pa.float64(), safe=False).to_numpy(zero_copy_only=False)
        if pa.types.is_integer(kind) and (abs(numbers) >= EXACT_INTEGERS).any():
            return None
        return numbers


def put_text(table: RawTable, position: int, column: pa.ChunkedArray) -> None:
    """Store a column as text, and remember what its type says about it."""
    if pa.types.is_temporal(column.type):
        table.times.add(position)
    if pa.types.is_dictionary(column.type):
        table.declared.add(position)
    if _is_list(column.type):
        table.lists.add(position)
    table.put({position: _categories(as_strings(column))})


def as_strings(column: pa.ChunkedArray) -> pa.ChunkedArray:
    """Return any column as text. A list becomes its items with semicolons between them."""
    try:
        if _is_list(column.type):
            lists = column.cast(pa.list_(pa.string())).combine_chunks()
            filled = pa.ListArray.from_arrays(lists.offsets, lists.values.fill_null(""))
            return pa.chunked_array(
                [pc.if_else(lists.is_null(), None, pc.binary_join(filled, ";"))]
            )
        return column.cast(pa.string())
    except (pa.ArrowInvalid, pa.ArrowNotImplementedError):
        cells = [None if cell is None else str(cell) for cell in column.to_pylist()]
        return pa.chunked_array([cells], pa.string())


def _categories(column: pa.ChunkedArray) -> pd.Categorical:
    encoded = column.dictionary_encode().combine_chunks()
    order = pc.sort_indices(encoded.dictionary)
    categories = encoded.dictionary.take(order)
    n_empty = pc.equal(categories[:1], "").true_count  # it sorts first, and becomes missing
    rank = pc.subtract(pc.inverse_permutation(order.cast(pa.int32())), n_empty)
    codes = np.asarray(rank.take(encoded.indices).fill_null(-1))
    return pd.Categorical.from_codes(codes, pd.Index(categories[n_empty:].to_pandas()))


def _is_numeric(kind: pa.DataType) -> bool:
    """A column with no values counts too."""
    tests = pa.types.is_integer, pa.types.is_floating, pa.types.is_decimal, pa.types.is_null
    return any(test(kind) for test in tests)


def _is_string(kind: pa.DataType) -> bool:
    return pa.types.is_string(kind) or pa.types.is_large_string(kind)


def _is_list(kind: pa.DataType) -> bool:
    return isinstance(kind, pa.ListType | pa.LargeListType | pa.FixedSizeListType)


def _without_empty_rows(batch: Batch) -> Batch:
    empty = np.ones(batch.n_rows, bool)
    for column in batch.columns:
        if _is_string(column.type):
            empty &= np.asarray(pc.equal(pc.ascii_trim_whitespace(column), "").fill_null(True))
        else:
            empty &= np.asarray(column.is_null())
        if not empty.any():
            return batch
    return batch.filter(~empty)


def _ends_in_totals(columns: list[pa.Array]) -> bool:
    """Tell whether the last row has a word such as Total that no other row has.

    In a full row it could be a value, so there it counts only in the first column.
    """
    has_empty_cell = any(
        column[-1].as_py() in (None, "")
        for column in columns[:20]
        if column.type in (pa.string(), pa.float64())
    )
    for column in columns[: 20 if has_empty_cell else 1]:
        if _is_string(column.type) and _TOTAL.fullmatch((last := column[-1].as_py() or "").strip()):
            return len(column) > 2 and pc.equal(column, last).true_count == 1
    return False
