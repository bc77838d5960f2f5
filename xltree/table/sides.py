"""Hand working right beside the table, with no empty column to part them. It stops the reading."""

import re
from collections.abc import Sequence

import numpy as np

from xltree.arrays import Array
from xltree.table.edges import two_readings
from xltree.table.grid import Cells, Grid
from xltree.table.numbers import is_number, parse_number
from xltree.table.spelling import fold, match_name, tidy
from xltree.table.working import known_values, names_a_measure
from xltree.words import listing

_SAMPLE_ROWS, _MOST_SHORT_ROWS = 500, 200
# Whole headings only: Capital gain and Pixel entropy are attributes.
_MEASURE = re.compile(
    r"(?i)((weighted|info(rmation|\.)?) )?(entrop(y|ie|[ií]a)|gain( ratio)?|gini( index)?|impurity|split info)"
    r"( ?\(.*\))?|p ?\(.+\)|(-? ?p\w?[ *×·]*)?log[2₂]?( ?\(?p\w?\)?|\(.+\))|log[2₂]"
)
_PREDICTED = re.compile(r"(?i).*\b(pred(ict(ed|ion))?|guess)\b.*")
_STEP = re.compile(
    r"(?i)[ehn]?|p\w?|values?|levels?|attributes?|features?|counts?|totals?|sum|weight(ed)?|share|midpoint|threshold"
    r"|(left|right|below|above) \w+|(correct|right|match|error)\??"
)


def check_for_measures(grid: Grid, rows: Array, columns: list[int], known_names: Sequence[str]) -> None:
    """Columns at an edge that look like the steps of a calculation, and are plainly that together."""
    sample = rows[:_SAMPLE_ROWS]
    for from_the_edge in (columns[::-1], columns):
        cells = [grid.columns[column] for column in from_the_edge]
        width = _width_of_steps(cells, sample)
        side, others = sorted(from_the_edge[:width]), sorted(from_the_edge[width:])
        # One full column, such as Gini, is as likely an attribute; unless it follows the class.
        follows_class = width == 1 and side > others and _holds_known_name(grid, rows, others[-1:], side, known_names)
        is_plain = any(_predicts(column, cells[width:], sample) for column in cells[:width]) or (
            (width > 1 or follows_class) and _shows_measures(cells[:width], cells[width:], sample)
        )
        if is_plain and not _holds_known_name(grid, rows, side, others, known_names):
            records = rows[grid.filled[rows][:, others].any(axis=1)]
            why = f"{listing(filter(None, _headings(grid, rows, side)), most=6)} may be working, so "
            raise two_readings(grid, grid.area(records, others), grid.area(rows, columns), why)


def _width_of_steps(cells: list[Cells], rows: Array) -> int:
    """From the edge."""
    width = 0
    while width < len(cells) - 2 and _may_be_step(cells[width], cells[width + 1 :], rows):
        width += 1
    return width


def _may_be_step(column: Cells, further_in: list[Cells], rows: Array) -> bool:
    """Counts stand under the table's own headings and labels."""
    heading = tidy(column.at(rows[0]))
    if any(pattern.fullmatch(heading) for pattern in (_STEP, _MEASURE, _PREDICTED)):
        return True
    return _is_borrowed(heading, further_in, rows) or _is_borrowed(heading.split()[-1], further_in, rows[1:])


def _is_borrowed(text: str, columns: list[Cells], rows: Array) -> bool:
    labels = (value for column in columns for value in known_values(column, rows) if isinstance(value, str))
    return not is_number(text) and fold(text) in map(fold, labels)


def _predicts(column: Cells, table: list[Cells], rows: Array) -> bool:
    if not _PREDICTED.fullmatch(tidy(column.at(rows[0]))):
        return False
    return any(known_values(column, rows[1:]) <= known_values(other, rows[1:]) for other in table[:3])


def _shows_measures(side: list[Cells], table: list[Cells], rows: Array) -> bool:
    """A word such as Entropy; or counts under two of the table's labels."""
    if any(_MEASURE.fullmatch(tidy(value)) for column in side for value in known_values(column, rows)):
        return True
    under_labels = [column for column in side if _is_borrowed(tidy(column.at(rows[0])), table, rows[1:])]
    # Columns of 0 and 1 under labels are only another coding of them.
    numbers = [parse_number(value, ".") for column in under_labels for value in known_values(column, rows[1:])]
    return len(under_labels) > 1 and any(number > 1 for number in numbers)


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
    if is_named_as_working or used[1:].any(axis=0).sum() > (1 if is_much_shorter else 2):
        # Working may also be the longer of the two.
        larger = beside if used.sum() > grid.filled[rows][:, others].sum() else table
        raise two_readings(grid, larger, grid.area(rows, sorted(from_the_edge)))
    if is_much_shorter:
        notices.append(f"{beside} ends long before the table does. If it is no part of it, use --range {table}.")
