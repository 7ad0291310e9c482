"""Text with a row to a line, and commas, semicolons, tabs, bars or blanks between the cells.

The first lines give the delimiter and the header. Arrow then reads the rows, a block at a time.
"""

import csv
import io
import itertools
import re
from collections.abc import Iterator, Set
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv as arrow_csv

from featsift.core.errors import InputError
from featsift.io.formats.cell_table import Batch, CellTable
from featsift.io.formats.layout import SAMPLE_ROWS, Layout, Row, find_layout, usual_width
from featsift.io.formats.lines import blocks
from featsift.io.formats.numerals import MISSING, is_number
from featsift.io.limits import require_within
from featsift.io.wording import counted, shown

_DELIMITERS = ",;\t|"
_EXCEL_HINT = re.compile(r'"?sep=([\t !#-/:-@^|~])"?\s*')
_POINT_OR_THOUSANDS = re.compile(r"-?[1-9]\d{0,2}\.\d{3}")
_BLOCK = 2**22  # characters for each 200 columns
_LONGEST_ROW = 2**24  # characters, past which a quote counts as never closed
_QUOTED = r'"[^"]*(?:""[^"]*)*"'
_SAMPLE_LENGTH = 2**15  # characters, past which twenty lines must do


def open_delimited(
    path: Path, encoding: str | None, columns: list[str] | None, decimal: str | None
) -> CellTable:
    """Work out the delimiter and the header from the first lines."""
    lines = _first_lines(path, encoding)
    comments = _blank_comments(lines)
    if lines and (hint := _EXCEL_HINT.fullmatch(lines[0])):
        delimiter, lines[0] = hint[1], "\n"
    else:
        delimiter = _find_delimiter(lines)
    rows, ends = _sample(lines, delimiter)
    if delimiter == " " and rows[comments:] and rows[comments][:1] == ["#"]:
        del rows[comments][0]  # a header as NumPy writes it
    layout = find_layout(rows, columns)
    if decimal is None:
        _question_decimal_mark(rows, ends, delimiter, layout)
    skipped = ends[layout.first_row - 1] if layout.first_row else 0
    decimal = decimal or layout.decimal
    body = _Body(path, encoding, delimiter, decimal or ".", layout, skipped, _amounts(rows, layout))
    return CellTable(layout.names, body.batches, decimal, delimiter, layout.notes)


def _first_lines(path: Path, encoding: str | None) -> list[str]:
    lines, length = [], 0
    texts = blocks(path, encoding, _SAMPLE_LENGTH)
    for line in itertools.chain.from_iterable(map(io.StringIO, texts)):
        require_within("columns", max(map(line.count, _DELIMITERS)))
        lines.append(line)
        length += len(line)
        if len(lines) == SAMPLE_ROWS or (len(lines) >= 20 and length > _SAMPLE_LENGTH):
            break
    return lines


def _blank_comments(lines: list[str]) -> int:
    """Blank the opening comment lines, but not the last if it must be the header. Count them."""
    count = next((at for at, line in enumerate(lines) if not re.match(r"#[# \n]", line)), 0)
    if count and any(map(is_number, re.split(rf"[{_DELIMITERS}\s]", lines[count]))):
        count -= 1
    lines[:count] = ["\n"] * count
    return count


def _question_decimal_mark(
    rows: list[Row], ends: list[int], delimiter: str, layout: Layout
) -> None:
    """Commas between cells go with decimal points, and semicolons with decimal commas."""
    if delimiter == "," and layout.decimal == ",":
        layout.notes.append("Read the commas within numbers as decimal marks.")
    if delimiter == ";" and layout.decimal is None:
        for row, line in zip(rows[layout.first_row :], ends[layout.first_row :], strict=True):
            if cell := next(filter(_POINT_OR_THOUSANDS.fullmatch, row), None):
                raise InputError(
                    f"line {line} has {shown(cell)}, where the point may mark decimals or "
                    "thousands. Set decimal to '.' or ','."
                )


def _amounts(rows: list[Row], layout: Layout) -> set[int]:
    """Return the columns that are no padded codes, going by their first cells.

    Those have a fraction, a lone digit, or several lengths and no leading zero.
    """
    body = [row for row in rows[layout.first_row :] if len(row) == layout.width]
    cells = pa.array([cell for row in body for cell in row], pa.string())

    def matches(pattern: str) -> np.ndarray:
        return np.asarray(pc.match_substring_regex(cells, pattern)).reshape(-1, layout.width)

    plain = matches(r"^(-?(0|[1-9]\d{0,14})([.,]\d+)?(e[-+]?\d+)?|NA|\?|)$").all(axis=0)
    telling = matches(r"^\d$|[.,-]").any(axis=0)
    lengths = np.asarray(pc.binary_length(cells)).reshape(-1, layout.width)
    uneven = np.any(matches(r"\d") & (lengths < lengths.max(axis=0, initial=0)), axis=0)
    return set(np.flatnonzero((plain & (telling | uneven))[layout.margin :]).tolist())


def _sample(lines: list[str], delimiter: str) -> tuple[list[Row], list[int]]:
    """Return the rows, and the line in which each ends."""
    if delimiter == " ":
        lines = [line.replace("\t", " ").strip() + "\n" for line in lines]
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    rows, ends = [], []
    with suppress(csv.Error):  # it is met again, with its line, when the rows are read
        for row in reader:
            rows.append([cell.strip() for cell in row])
            ends.append(reader.line_num)
    return rows, ends


def _find_delimiter(lines: list[str]) -> str:
    """Choose what gives most rows one width, and then what gives most numbers."""
    fits = {}
    for delimiter in _DELIMITERS:
        if not any(delimiter in line for line in lines):
            continue
        rows, _ = _sample(lines, delimiter)
        if (width := usual_width(rows)) > 1:
            cells = [cell for row in rows[-10:] for cell in row[:50]]
            regular = sum(len(row) == width for row in rows) / len(rows)
            fits[delimiter] = regular, sum(map(is_number, cells)) / max(len(cells), 1), width
    return max(fits, key=fits.__getitem__, default=" ")


@dataclass(frozen=True)
class _Body:
    """The rows below the header."""

    path: Path
    encoding: str | None
    delimiter: str
    decimal: str
    layout: Layout
    skipped_lines: int
    amounts: set[int]

    def batches(self, may_be_floats: Set[int]) -> Iterator[Batch]:
        floats = {self.layout.margin + at for at in self.amounts & may_be_floats}
        for first_line, text in self._blocks_of_whole_rows():
            try:
                columns = self._parse(text, first_line, floats)
            except pa.ArrowInvalid:  # a cell among the amounts is no plain number
                columns = self._parse(text, first_line, set())
            yield Batch(columns[self.layout.margin :], _lines_of_rows(columns, text, first_line))

    def _blocks_of_whole_rows(self) -> Iterator[tuple[int, str]]:
        """Yield text with its first line's number. Arrow does not notice a quote left open."""
        size = _BLOCK * min(1 + self.layout.width // 200, 8)
        line, rest = 1, ""
        for block in blocks(self.path, self.encoding, size):
            if line <= self.skipped_lines:
                *above, block = block.split("\n", self.skipped_lines + 1 - line)
                line += len(above)
            text = _without_padding(rest + block, self.delimiter)
            end = _end_of_whole_rows(text, self.delimiter)
            if end:
                yield line, text[:end]
            line, rest = line + text.count("\n", 0, end), text[end:]
            if len(rest) > _LONGEST_ROW:
                break
        if rest:
            raise InputError(f"line {line}: a quote is not closed properly.")

    def _parse(self, text: str, first_line: int, floats: set[int]) -> list[pa.Array]:
        uneven: list[arrow_csv.InvalidRow] = []

        def set_aside(row: arrow_csv.InvalidRow) -> str:
            uneven.append(row)
            return "skip"

        types = {
            str(at): pa.float64() if at in floats else pa.string()
            for at in range(self.layout.width)
        }
        data = text.encode()
        table = arrow_csv.read_csv(
            pa.BufferReader(data),
            arrow_csv.ReadOptions(column_names=types, use_threads=False, block_size=len(data) + 1),
            arrow_csv.ParseOptions(
                delimiter=self.delimiter, ignore_empty_lines=False, invalid_row_handler=set_aside
            ),
            arrow_csv.ConvertOptions(
                check_utf8=False,
                column_types=types,
                decimal_point=self.decimal,
                null_values=MISSING,
            ),
        )
        if uneven:
            return self._parse(self._evened(text, first_line, uneven), first_line, floats)
        return table.combine_chunks().to_batches()[0].columns

    def _evened(self, text: str, first_line: int, uneven: list[arrow_csv.InvalidRow]) -> str:
        """Empty the blank rows and cut off surplus empty cells. Any other width is a fault."""
        text, pieces, done = "\n" + text, [], 1
        for row in uneven:
            start = text.index(f"\n{row.text}\n", done - 1) + 1
            surplus = row.actual_columns - row.expected_columns
            cells = row.text.rstrip(" ")
            if cells.strip(f' \t"{self.delimiter}') in ("", "```"):
                cells = ""
            elif surplus > 0 and cells.endswith(self.delimiter * surplus):
                cells = cells[:-surplus]
            else:
                line = first_line + text.count("\n", 1, start)
                cause = "should a cell be in quotes?" if surplus > 0 else "is the file cut off?"
                raise InputError(
                    f"line {line} has {counted(row.actual_columns, 'cell')}, but the table has "
                    f"{row.expected_columns}; {cause}"
                )
            pieces += [text[done:start], cells]
            done = start + len(row.text)
        return "".join(pieces) + text[done:]


def _without_padding(text: str, delimiter: str) -> str:
    """Remove the blanks that Arrow would misread: runs between cells, and any before a quote."""
    if delimiter == " ":
        text = text.replace("\t", " ")
        if '"' in text:
            return re.sub(rf"(?m)(?<![^ \n])({_QUOTED})|^ +| +$|( ) +", r"\1\2", text)
        return "\n".join(" ".join(filter(None, line.split(" "))) for line in text.split("\n"))
    if '"' in text and pc.match_substring_regex(text, f'{re.escape(delimiter)} +"').as_py():
        return re.sub(rf"(?<![^{re.escape(delimiter)}\n]) *({_QUOTED})", r"\1", text)
    return text


def _end_of_whole_rows(text: str, delimiter: str) -> int:
    """Return where the first row starts that has a quote left open, or else the text's length."""
    if '"' not in text:
        return len(text)
    between = re.escape(delimiter)
    plain = rf'[^"{between}\n][^{between}\n]*'
    cell = rf'(?:{_QUOTED}|(?:"[^"\n]*")?{plain}|)'
    rows = rf"^(?:{cell}(?:{between}{cell})*\n)*"
    if pc.match_substring_regex(text, rows + "$").as_py():  # many times quicker than re
        return len(text)
    return next(re.finditer(rows, text)).end()


def _lines_of_rows(columns: list[pa.Array], text: str, first_line: int) -> np.ndarray:
    """Return the line in which each row starts. A cell in quotes may span several."""
    heights = np.ones(len(columns[0]), int)
    if '"' in text and text.count("\n") > len(heights):
        for column in columns:
            if column.type == pa.string():
                heights += np.asarray(pc.count_substring(column, "\n"))
    return first_line + heights.cumsum() - heights
