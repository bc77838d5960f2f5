"""Hand working right above or below the table, with no empty row to part them."""

import re
from typing import NamedTuple

import numpy as np

from xltree.arrays import Array
from xltree.table.edges import two_readings
from xltree.table.grid import Cells, Grid, Raw
from xltree.table.model import first_rows
from xltree.table.numbers import is_number
from xltree.table.spelling import MISSING_MARKS

_MOST_ROWS, _JUDGED_ROWS = 5_000, 40  # of working: how long it can be above the table, and how much of it is read
_FEWEST_RECORDS, _SAMPLE_RECORDS = 4, 200
_MEASURE = re.compile(r"(?i).{0,15}\b(entrop\w+|gain|gini|impurity)\b.{0,25}")  # a caption, and not prose


class _Likeness(NamedTuple):
    """How a row compares with the records."""

    clashes: int  # numbers among words, words among numbers, and new words such as Entropy
    familiar: int  # labels that records have too
    has_gaps: bool

    @property
    def is_working(self) -> bool:
        return self.clashes > self.familiar and (self.clashes > 1 or self.has_gaps)

    @property
    def may_be_working(self) -> bool:
        return self.clashes > self.familiar or (self.clashes > 0 and self.has_gaps)


def known_values(column: Cells, rows: Array) -> set[Raw]:
    return {column.values[code] for code in set(column.codes[rows].tolist())} - MISSING_MARKS


def _holds_labels(column: Cells, records: Array) -> bool:
    """Two or more words, which repeat. A number may well follow names, or a lone word such as none."""
    if any(map(is_number, known_values(column, records[:_FEWEST_RECORDS]))):
        return False
    values = known_values(column, records)
    return 1 < len(values) < 0.8 * len(records) and not any(map(is_number, values))


def _likeness(cells: list[Cells], records: Array, row: int) -> _Likeness:
    clashes = familiar = 0
    records = records[-_SAMPLE_RECORDS:]
    for column in cells:
        value, seen = column.at(row), known_values(column, records)
        if value in MISSING_MARKS or not seen:
            continue
        if value in seen:
            familiar += not is_number(value) or len(seen) <= 2  # 0 and 1 are labels too
        elif is_number(value):
            clashes += _holds_labels(column, records)
        else:
            clashes += names_a_measure(value) or all(map(is_number, seen))
    return _Likeness(clashes, familiar, has_gaps=not all(column.is_filled(row) for column in cells))


def names_a_measure(value: Raw) -> bool:
    return isinstance(value, str) and bool(_MEASURE.fullmatch(value))


def without_head(grid: Grid, rows: Array, columns: list[int], notices: list[str]) -> Array:
    """The true header stands right under numbers, in columns that hold labels from there on."""
    cells = [grid.columns[column] for column in columns]
    starts = [start for start in _possible_headers(cells, rows) if _turns_to_labels(cells, rows, start)]
    if not starts:
        return rows
    # The working has headings of its own, under which words and numbers still mix.
    start = min(starts, key=lambda start: sum(_is_mixed(column, rows[start + 1 :]) for column in cells))
    if 2 * start >= len(rows):
        raise two_readings(grid, grid.area(rows[:start], columns), grid.area(rows[start:], columns))
    notices.append(_left_out(grid.area(rows[:start], columns)))
    return rows[start:]


def _turns_to_labels(cells: list[Cells], rows: Array, start: int) -> bool:
    above, below = rows[1:start][-_SAMPLE_RECORDS:], rows[start + 1 :][:_SAMPLE_RECORDS]
    return any(_holds_labels(column, below) and any(map(is_number, known_values(column, above))) for column in cells)


def _is_mixed(column: Cells, rows: Array) -> bool:
    return len(set(map(is_number, known_values(column, rows[:_SAMPLE_RECORDS])))) > 1


def _possible_headers(cells: list[Cells], rows: Array) -> list[int]:
    """The positions of full rows of words, none of which comes again in its column."""
    positions = np.arange(2, min(_MOST_ROWS, len(rows) - _FEWEST_RECORDS))
    for column in cells:
        codes = column.codes[rows[: _MOST_ROWS + _SAMPLE_RECORDS]]
        positions = np.intersect1d(positions, len(codes) - 1 - first_rows(codes[::-1]), assume_unique=True)
        positions = positions[codes[positions] > 0]
    return [place for place in positions.tolist() if not any(is_number(column.at(rows[place])) for column in cells)]


def without_foot(grid: Grid, rows: Array, columns: list[int], notices: list[str]) -> Array:
    cells = [grid.columns[column] for column in columns]
    end = min(_first_stranger(column, rows) for column in cells)
    if end == len(rows):
        return rows
    # The working's own headings hold no number, and none of the records' labels.
    while end > _FEWEST_RECORDS + 1 and _is_heading(cells, rows, end - 1):
        end -= 1
    foot = [_likeness(cells, rows[1:end], row) for row in rows[end:][:_JUDGED_ROWS].tolist()]
    table, whole = grid.area(rows[:end], columns), grid.area(rows, columns)
    has_records = any(row.familiar and not row.clashes and not row.has_gaps for row in foot)
    starts_clearly = foot[0].may_be_working or not foot[0].familiar
    if starts_clearly and any(row.is_working for row in foot) and not has_records and len(rows) < 2 * end:
        notices.append(_left_out(grid.area(rows[end:], columns)))
        return rows[:end]
    if any(row.is_working or (row.may_be_working and not has_records) for row in foot):
        raise two_readings(grid, table, whole)
    if not has_records:
        number = grid.row_numbers[rows[end]]
        notices.append(f"Row {number} is unlike those above it. If the records end before it, use --range {table}.")
    return rows


def _first_stranger(column: Cells, rows: Array) -> int:
    """The position of the column's first number after labels, or first word such as Gain; else the number of rows."""
    first = _FEWEST_RECORDS + 1
    starts_with_words = not any(map(is_number, known_values(column, rows[1:first])))
    # Each value is looked at once, where it first stands.
    positions = first + first_rows(column.codes[rows[first:]])
    for position in sorted({*positions[:_SAMPLE_RECORDS].tolist(), *positions[-_SAMPLE_RECORDS:].tolist()}):
        value, above = column.at(rows[position]), rows[1:position][-_SAMPLE_RECORDS:]
        if starts_with_words and is_number(value):
            return position if _holds_labels(column, above) else len(rows)
        if names_a_measure(value):
            return len(rows) if any(map(names_a_measure, known_values(column, above))) else position
    return len(rows)


def _is_heading(cells: list[Cells], rows: Array, position: int) -> bool:
    row = int(rows[position])
    if any(is_number(column.at(row)) for column in cells):
        return False
    likeness = _likeness(cells, rows[1:position], row)
    # A record may have only new labels too, but not those of another column, as Yes and No over counts are.
    labels = set().union(*(known_values(column, rows[1:position][-_SAMPLE_RECORDS:]) for column in cells))
    borrows_labels = any(column.at(row) in labels for column in cells)
    has_many_new = sum(_holds_labels(column, rows[1:position][-_SAMPLE_RECORDS:]) for column in cells) > 2
    return not likeness.familiar and (likeness.clashes > 0 or likeness.has_gaps or borrows_labels or has_many_new)


def _left_out(area: str) -> str:
    return f"Left out as working, since it is unlike the records: {area}. --range overrides that."
