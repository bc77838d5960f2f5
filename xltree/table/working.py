"""Hand working that touches the table, with no empty row or column to part them."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from xltree.arrays import Array
from xltree.table.edges import is_all_names, two_readings
from xltree.table.grid import Cells, Grid, Raw
from xltree.table.numbers import is_number
from xltree.table.spelling import MISSING_MARKS, match_name, tidy

_MOST_ROWS = 40  # of working, so that a long table is only looked at near its ends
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


def without_working(
    grid: Grid, rows: Array, columns: list[int], known_names: Sequence[str], notices: list[str]
) -> Array:
    """The rows without working above or below them. Working beside them stops the reading."""
    rows = _without_head(grid, rows, columns, notices)
    rows = _without_foot(grid, rows, columns, notices)
    for from_the_edge in (columns[::-1], columns):
        _check_side(grid, rows, from_the_edge, known_names, notices)
    return rows


def _values(column: Cells, rows: Array) -> set[Raw]:
    return {column.values[code] for code in np.unique(column.codes[rows]).tolist()} - MISSING_MARKS


def _holds_labels(column: Cells, records: Array) -> bool:
    """Two or more words, which repeat. A number may well follow names, or a lone word such as none."""
    if any(map(is_number, _values(column, records[:_FEWEST_RECORDS]))):
        return False
    values = _values(column, records)
    return 1 < len(values) < 0.8 * len(records) and not any(map(is_number, values))


def _likeness(cells: list[Cells], records: Array, row: int) -> _Likeness:
    clashes = familiar = 0
    records = records[-_SAMPLE_RECORDS:]
    for column in cells:
        value, seen = column.at(row), _values(column, records)
        if value in MISSING_MARKS or not seen:
            continue
        if value in seen:
            familiar += not is_number(value) or len(seen) <= 2  # 0 and 1 are labels too
        elif is_number(value):
            clashes += _holds_labels(column, records)
        else:
            clashes += _names_a_measure(value) or all(map(is_number, seen))
    return _Likeness(clashes, familiar, has_gaps=not all(column.is_filled(row) for column in cells))


def _names_a_measure(value: Raw) -> bool:
    return isinstance(value, str) and bool(_MEASURE.fullmatch(value))


def _without_head(grid: Grid, rows: Array, columns: list[int], notices: list[str]) -> Array:
    """The true header stands right under numbers, in columns that hold labels from there on."""
    cells = [grid.columns[column] for column in columns]
    for start in range(2, min(_MOST_ROWS, len(rows) - _FEWEST_RECORDS)):
        header, records = int(rows[start]), rows[start + 1 :]
        if not all(_is_last_use(column, header, records[:_SAMPLE_RECORDS]) for column in cells):
            continue
        under_numbers = [column for column in cells if any(map(is_number, _values(column, rows[1:start])))]
        if not any(_holds_labels(column, records) for column in under_numbers) or not is_all_names(grid, header):
            continue
        if start > len(records):
            raise two_readings(grid, grid.area(rows[:start], columns), grid.area(rows[start:], columns))
        notices.append(_left_out(grid.area(rows[:start], columns)))
        return rows[start:]
    return rows


def _is_last_use(column: Cells, row: int, below: Array) -> bool:
    return column.is_filled(row) and column.codes[row] not in column.codes[below]


def _without_foot(grid: Grid, rows: Array, columns: list[int], notices: list[str]) -> Array:
    cells = [grid.columns[column] for column in columns]
    end = min(_first_stranger(column, rows) for column in cells)
    if end == len(rows):
        return rows
    # The working's own headings hold no number, and none of the records' labels.
    while end > _FEWEST_RECORDS + 1 and _is_heading(cells, rows, end - 1):
        end -= 1
    foot = [_likeness(cells, rows[1:end], row) for row in rows[end:].tolist()]
    table, whole = grid.area(rows[:end], columns), grid.area(rows, columns)
    has_records = any(row.familiar and not row.clashes and not row.has_gaps for row in foot)
    starts_clearly = foot[0].may_be_working or not foot[0].familiar
    if starts_clearly and any(row.is_working for row in foot) and not has_records and len(foot) < end:
        notices.append(_left_out(grid.area(rows[end:], columns)))
        return rows[:end]
    if any(row.is_working or (row.may_be_working and not has_records) for row in foot):
        raise two_readings(grid, table, whole)
    if not has_records:
        number = grid.row_numbers[rows[end]]
        notices.append(f"Row {number} is unlike those above it. If the records end before it, use --range {table}.")
    return rows


def _first_stranger(column: Cells, rows: Array) -> int:
    """The position of the column's first number after labels, or first word such as Gain, if that is near the foot."""
    first = max(_FEWEST_RECORDS + 1, len(rows) - _MOST_ROWS)
    starts_with_words = not any(map(is_number, _values(column, rows[1 : _FEWEST_RECORDS + 1])))
    for position in range(first, len(rows)):
        value, above = column.at(rows[position]), rows[1:position]
        if starts_with_words and is_number(value):
            return position if _holds_labels(column, above) else len(rows)
        if _names_a_measure(value):
            is_label = any(map(_names_a_measure, _values(column, above[-_SAMPLE_RECORDS:])))
            return len(rows) if is_label else position
    return len(rows)


def _is_heading(cells: list[Cells], rows: Array, position: int) -> bool:
    row = int(rows[position])
    if any(is_number(column.at(row)) for column in cells):
        return False
    likeness = _likeness(cells, rows[1:position], row)
    # A record may have only new labels too, but not those of another column, as Yes and No over counts are.
    labels = set().union(*(_values(column, rows[1:position][-_SAMPLE_RECORDS:]) for column in cells))
    borrows_labels = any(column.at(row) in labels for column in cells)
    return not likeness.familiar and (likeness.clashes > 0 or likeness.has_gaps or borrows_labels)


def _check_side(
    grid: Grid, rows: Array, from_the_edge: list[int], known_names: Sequence[str], notices: list[str]
) -> None:
    """Working beside a table ends well before the table does."""
    most_rows = max(0, min(_MOST_ROWS, len(rows) - 3))
    width = next(place for place, column in enumerate(from_the_edge) if grid.filled[rows[most_rows:], column].any())
    side, others = sorted(from_the_edge[:width]), sorted(from_the_edge[width:])
    used = grid.filled[rows[:most_rows]][:, side]
    if len(others) < 2 or not used[1:].any():
        return
    headings, other_headings = ([tidy(grid.columns[column].at(rows[0])) for column in part] for part in (side, others))
    if any(match_name(name, headings) and not match_name(name, other_headings) for name in known_names):
        return  # the last records may simply have no class yet
    height = int(np.flatnonzero(used.any(axis=1))[-1]) + 1
    is_much_shorter = 2 * height <= len(rows)
    is_named_as_working = any(
        _names_a_measure(heading) or (heading in other_headings and heading and not is_number(heading))
        for heading in headings
    )
    beside, table = grid.area(rows[:height], side), grid.area(rows, others)
    if is_named_as_working or (is_much_shorter and used[1:].any(axis=0).sum() > 1):
        # Working may also be the longer of the two.
        larger = beside if used.sum() > grid.filled[rows][:, others].sum() else table
        raise two_readings(grid, larger, grid.area(rows, sorted(from_the_edge)))
    if is_much_shorter:
        notices.append(f"{beside} ends long before the table does. If it is no part of it, use --range {table}.")


def _left_out(area: str) -> str:
    return f"Left out as working, since it is unlike the records: {area}. --range overrides that."
