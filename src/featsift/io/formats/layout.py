"""Where the table is among the first rows of a text file or a sheet, and what its columns are."""

import itertools
from collections import Counter
from dataclasses import dataclass

from featsift.core.errors import InputError
from featsift.io.formats.numerals import MISSING_AMONG_NUMBERS, decimal_mark, is_number
from featsift.io.limits import require_within
from featsift.io.wording import counted

SAMPLE_ROWS = 100
SAMPLE_COLUMNS = 200

Row = list[str]


@dataclass(frozen=True)
class Layout:
    """Of each row's `width` cells, the last are the named columns; any before are row names."""

    names: list[str]
    width: int
    first_row: int  # of the data, counted from 0 among the sample's rows
    decimal: str | None
    notes: list[str]

    @property
    def margin(self) -> int:
        """How many cells of a row come before the named columns."""
        return self.width - len(self.names)


def usual_width(rows: list[Row]) -> int:
    """Return the commonest number of cells in the rows that hold anything."""
    widths = Counter(len(row) for row in rows if any(row))
    return max(widths, key=lambda width: (widths[width], width), default=0)


def find_layout(rows: list[Row], columns: list[str] | None) -> Layout:
    """Find the header below any title, given the first rows with their cells trimmed."""
    if not (width := usual_width(rows)):
        raise InputError("There is no table in it.")
    require_within("columns", width)
    top = _top_row(rows, width)
    notes = []
    if any(map(any, rows[:top])):
        notes.append(f"Skipped {counted(top, 'line')} above the table.")
    body = [row for row in rows[top + 1 :] if len(row) == width and any(row)]
    numeric = _numeric_columns(body[1:] or body)
    header = _header_of_width(rows[top], top + 1, width, body)

    first_row = top + 1
    if columns is not None:
        if len(columns) != width:
            raise InputError(f"columns has {len(columns)} names, but the rows have {width} cells.")
        if header == columns or _words_over(header, numeric):
            notes.append("Replaced the file's header with the names in columns.")
        else:
            first_row = top
        names = columns
    elif not _is_header(header, body, numeric):
        first_row, names = top, [f"column{at + 1}" for at in range(width)]
        notes.append(f"Found no header, so named the columns column1 to column{width}.")
    else:
        names = header
        for at, row in enumerate(rows[first_row:][:2]):  # Qualtrics writes two such rows
            if len(row) != width or not _is_units(row, body[at + 1 :], numeric):
                break
            first_row += 1
        if count := first_row - top - 1:
            notes.append(
                f"Skipped {counted(count, 'row')} below the header, with units or names and no "
                "number."
            )
        if (len(rows[top]) < width and not names[0]) or _has_row_names(header, body):
            names = names[1:]
            notes.append("Left out the first column: it has no name and holds the rows' names.")
    cells = (cell for row in rows[first_row:] for cell in row[:SAMPLE_COLUMNS])
    return Layout(names, width, first_row, decimal_mark(cells), notes)


def _header_of_width(row: Row, line: int, width: int, body: list[Row]) -> Row:
    """Allow for a header that lacks one name, as R writes it, or ends in empty cells."""
    if len(row) == width - 1:
        last_column_is_filled = any(other[-1] for other in body)
        return ["", *row] if last_column_is_filled else [*row, ""]
    if len(row) < width or (len(row) > width and any(row[width - 1 :])):
        raise InputError(f"line {line} has {counted(len(row), 'cell')}, but most have {width}.")
    return row[:width]


def _top_row(rows: list[Row], width: int) -> int:
    """Return the first row that is about as full as the table, passing over names of groups."""
    filled = [sum(map(bool, row)) for row in rows]
    fullest = min(max(filled), width)
    enough = max(1, min(0.6 * fullest, fullest - 1))
    top = next(at for at, count in enumerate(filled) if count >= enough)
    while top + 2 < len(rows):
        below = next((at for at in range(top + 1, len(rows) - 1) if filled[at]), top)
        fuller_words = filled[below] > filled[top] and _is_all_words(rows[below])
        if filled[top] and not (fuller_words and _words_over_numbers(rows, below)):
            break
        top = max(below, top + 1)
    has_blank_names = top > 0 and filled[top - 1] > 1 and len(rows[top - 1]) == width
    if has_blank_names and not _words_over_numbers(rows, top) and not _is_all_words(rows[top]):
        return top - 1
    return top


def _words_over_numbers(rows: list[Row], at: int) -> bool:
    body = [row for row in rows[at + 1 :] if len(row) == len(rows[at])]
    return _words_over(rows[at], _numeric_columns(body)) > 0


def _is_word(cell: str) -> bool:
    return cell not in MISSING_AMONG_NUMBERS and not is_number(cell)


def _is_all_words(row: Row) -> bool:
    return not any(map(is_number, row))


def _numeric_columns(body: list[Row]) -> list[int]:
    """Return the columns, among the first and the last, that hold mostly numbers."""
    width = len(body[0]) if body else 0
    ends = sorted({*range(width)[:SAMPLE_COLUMNS], *range(width)[-10:]})
    cells = {at: [row[at] for row in body[:20]] for at in ends}
    return [at for at in ends if sum(map(is_number, cells[at])) > sum(map(_is_word, cells[at]))]


def _words_over(row: Row, numeric: list[int]) -> int:
    return sum(_is_word(row[at]) for at in numeric)


def _recurring(row: Row, body: list[Row]) -> int:
    """Count the words of a row that occur again below, as values do and names do not."""
    words = [at for at, cell in enumerate(row[:SAMPLE_COLUMNS]) if _is_word(cell)]
    return sum(any(other[at] == row[at] for other in body) for at in words)


def _is_units(row: Row, body: list[Row], numeric: list[int]) -> bool:
    if any(row) and set(row) <= {"", "-", "–"}:  # no column has a unit
        return True
    is_words = _is_all_words(row) and _words_over(row, numeric) > 0
    return is_words and len(numeric) > 1 and not _recurring(row, body)


def _is_header(row: Row, body: list[Row], numeric: list[int]) -> bool:
    """Names may be numbers too: wavelengths or years beside a word, or pandas' 0, 1, 2."""
    if _words_over(row, numeric):
        return True
    if _is_all_words(row):
        return 2 * _recurring(row, body) <= min(len(row), SAMPLE_COLUMNS)
    numbers = [cell for cell in row if is_number(cell)]
    if len(numbers) > 2 and numbers == [str(at) for at in range(len(numbers))]:
        return True
    words = [at for at, cell in enumerate(row) if _is_word(cell)]
    if not words or _recurring(row, body):
        return False
    whole = [int(cell) for cell in numbers if cell.isdecimal() and len(cell) < 10]
    steps = {b - a for a, b in itertools.pairwise(whole)}
    evenly_spaced = len(whole) == len(numbers) > 2 and len(steps) == 1 and steps != {0}
    return evenly_spaced or any(len({other[at] for other in body}) < len(body) / 2 for at in words)


def _has_row_names(header: Row, body: list[Row]) -> bool:
    first = [row[0] for row in body]
    is_name = all(cell.isdecimal() or _is_word(cell) for cell in first)
    return len(header) > 1 and not header[0] and is_name and len(set(first)) == len(first)
