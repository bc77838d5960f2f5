"""Hand working right beside the table, with no empty column to part them. It stops the reading."""

import re
from collections.abc import Sequence

import numpy as np

from xltree.arrays import Array
from xltree.table.edges import two_readings
from xltree.table.grid import Cells, Grid
from xltree.table.numbers import is_number
from xltree.table.spelling import match_name, tidy
from xltree.table.working import known_values, names_a_measure

_SAMPLE_ROWS, _MOST_SHORT_ROWS = 500, 200
# Whole headings only: Capital gain and Pixel entropy are attributes.
_MEASURE = re.compile(
    r"(?i)((weighted|info(rmation|\.)?) )?(entrop(y|ie|[ií]a)|gain( ratio)?|gini( index)?|impurity|split info)"
    r"( ?\(.*\))?|p ?\(.+\)|(-? ?p\w?[ *×·]*)?log[2₂]?( ?\(?p\w?\)?|\(.+\))|log[2₂]"
)
_PREDICTED = re.compile(r"(?i)(pred(ict(ed|ion))?|guess)\b.*")
_STEP = re.compile(
    r"(?i)|p\w?|n|values?|attributes?|counts?|totals?|sum|weight(ed)?|share|(correct|right|match|error)\??"
)


def check_for_measures(grid: Grid, rows: Array, columns: list[int], known_names: Sequence[str]) -> None:
    """Columns at an edge that all look like steps of a calculation, and one of which is plainly that."""
    sample = rows[:_SAMPLE_ROWS]
    for from_the_edge in (columns[::-1], columns):
        cells = [grid.columns[column] for column in from_the_edge]
        width = 0
        while width < len(cells) - 2 and _may_be_working(cells[width], cells[width + 1 :], sample):
            width += 1
        side, others = sorted(from_the_edge[:width]), sorted(from_the_edge[width:])
        is_plain = any(_is_working(column, cells[width:], sample) for column in cells[:width])
        if is_plain and not _holds_known_name(grid, rows, side, others, known_names):
            records = rows[grid.filled[rows][:, others].any(axis=1)]
            raise two_readings(grid, grid.area(records, others), grid.area(rows, columns))


def _is_working(column: Cells, further_in: list[Cells], rows: Array) -> bool:
    heading, values = tidy(column.at(rows[0])), known_values(column, rows[1:])
    if _PREDICTED.fullmatch(heading):
        return any(values <= known_values(other, rows[1:]) for other in further_in[:3])
    return any(_MEASURE.fullmatch(text) for text in (heading, *values) if isinstance(text, str))


def _may_be_working(column: Cells, further_in: list[Cells], rows: Array) -> bool:
    """Counts stand under the table's own headings and labels."""
    heading = tidy(column.at(rows[0]))
    if any(pattern.fullmatch(heading) for pattern in (_STEP, _MEASURE, _PREDICTED)):
        return True
    return not is_number(heading) and any(heading in known_values(other, rows) for other in further_in)


def _holds_known_name(grid: Grid, rows: Array, side: list[int], others: list[int], names: Sequence[str]) -> bool:
    headings, other_headings = _headings(grid, rows, side), _headings(grid, rows, others)
    return any(match_name(name, headings) and not match_name(name, other_headings) for name in names)


def _headings(grid: Grid, rows: Array, columns: list[int]) -> list[str]:
    return [tidy(grid.columns[column].at(rows[0])) for column in columns]


def check_for_short_columns(
    grid: Grid, rows: Array, columns: list[int], known_names: Sequence[str], notices: list[str]
) -> None:
    """Working in any language shows by ending well before the table does."""
    for from_the_edge in (columns[::-1], columns):
        _check_side(grid, rows, from_the_edge, known_names, notices)


def _check_side(
    grid: Grid, rows: Array, from_the_edge: list[int], known_names: Sequence[str], notices: list[str]
) -> None:
    most_rows = max(0, min(_MOST_SHORT_ROWS, len(rows) - 3))
    width = next(place for place, column in enumerate(from_the_edge) if grid.filled[rows[most_rows:], column].any())
    side, others = sorted(from_the_edge[:width]), sorted(from_the_edge[width:])
    used = grid.filled[rows[:most_rows]][:, side]
    if len(others) < 2 or not used[1:].any():
        return
    if _holds_known_name(grid, rows, side, others, known_names):
        return  # the last records may simply have no class yet
    headings, other_headings = _headings(grid, rows, side), _headings(grid, rows, others)
    height = int(np.flatnonzero(used.any(axis=1))[-1]) + 1
    is_much_shorter = 2 * height <= len(rows)
    is_named_as_working = any(
        names_a_measure(heading) or (heading in other_headings and heading and not is_number(heading))
        for heading in headings
    )
    beside, table = grid.area(rows[:height], side), grid.area(rows, others)
    if is_named_as_working or (is_much_shorter and used[1:].any(axis=0).sum() > 1):
        # Working may also be the longer of the two.
        larger = beside if used.sum() > grid.filled[rows][:, others].sum() else table
        raise two_readings(grid, larger, grid.area(rows, sorted(from_the_edge)))
    if is_much_shorter:
        notices.append(f"{beside} ends long before the table does. If it is no part of it, use --range {table}.")
