"""Rows of notes, totals and statistics, which stand among the records but are none."""

import re
from collections.abc import Iterator
from itertools import takewhile

import numpy as np

from xltree.arrays import Array
from xltree.table.grid import Cells, Grid
from xltree.table.numbers import is_number, parse_number

_TOTAL = re.compile(r"((.* )?(sub-?)?totals?|sum|summe|gesamt|jumlah|合计|总计):?", re.IGNORECASE)
# These are ordinary labels too, as in an Average income.
_STATISTIC = re.compile(
    r"(count|average|avg|mean|median|min(imum)?|max(imum)?|sd|st(andar)?d\.? ?dev\w*):?", re.IGNORECASE
)
_MOST_AT_THE_FOOT = 10
_SAMPLE_VALUES, _MOST_TOTALS = 5_000, 1_000


def note_rows(grid: Grid, cells: list[Cells], rows: Array, in_first_column: bool) -> list[int]:
    """A note is a row's only cell, found nowhere else in its column: in a short line, or else in the first column."""
    if len(cells) < 2:
        return []
    is_lone = sum(_uses_of_each_cell(column.codes[rows]) for column in cells) == 1
    is_short = bool(grid.separator) & (grid.widths[rows] < len(cells))
    is_at_the_left = (in_first_column and len(cells) > 2) & (cells[0].codes[rows] > 0)
    return list(rows[1:][(is_lone & (is_short | is_at_the_left))[1:]].tolist())


def _uses_of_each_cell(codes: Array) -> Array:
    """How often each cell's value occurs; 0 for an empty cell."""
    uses = np.bincount(codes, minlength=1)
    uses[0] = 0
    return np.asarray(uses[codes])


def total_rows(cells: list[Cells], rows: Array, row_numbers: Array) -> list[int]:
    """`rows` are the table's, the first of them perhaps its header."""
    if len(rows) < 4:
        return []
    named = {row for column in cells for row in _named_totals(cells, column, rows[1:])}
    return sorted(named.union(_at_the_foot(cells, rows, row_numbers, named)))


def _named_totals(cells: list[Cells], column: Cells, records: Array) -> Iterator[int]:
    """The rows that have a word such as Total in this column, and nothing but numbers in the others."""
    for code, value in enumerate(column.values[:_SAMPLE_VALUES]):
        if not isinstance(value, str) or not _TOTAL.fullmatch(value):
            continue
        rows = records[column.codes[records] == code].tolist()
        for row in rows[:_MOST_TOTALS]:
            # A label such as "Total" on many full records is a label.
            if _only_numbers(cells, row, but=column) and (len(rows) == 1 or _has_gaps(cells, row)):
                yield row


def _only_numbers(cells: list[Cells], row: int, but: Cells | None = None) -> bool:
    return all(is_number(column.at(row)) for column in cells if column is not but and column.is_filled(row))


def _has_gaps(cells: list[Cells], row: int) -> bool:
    return not all(column.is_filled(row) for column in cells)


def _at_the_foot(cells: list[Cells], rows: Array, row_numbers: Array, named: set[int]) -> list[int]:
    """The totals and statistics that end the table, last first."""
    upwards = reversed(rows[3:][-_MOST_AT_THE_FOOT:].tolist())
    foot = list(takewhile(lambda row: row in named or _is_statistic(cells, rows, row), upwards))
    if not foot:
        return [int(rows[-1])] if _ends_in_a_sum(cells, rows) else []
    # One full row that adjoins the records is taken for a record.
    highest = foot[-1]
    stands_apart = row_numbers[highest] - row_numbers[highest - 1] > 1
    return foot if len(foot) > 1 or stands_apart or _has_gaps(cells, highest) else []


def _is_statistic(cells: list[Cells], rows: Array, row: int) -> bool:
    """Numbers, and a word such as Mean that no other row has in that column."""
    worded = next((column for column in cells if column.is_filled(row) and not is_number(column.at(row))), None)
    if worded is None or not _STATISTIC.fullmatch(str(worded.at(row))):
        return False
    is_unique = np.count_nonzero(worded.codes[rows] == worded.codes[row]) == 1
    return bool(is_unique) and _only_numbers(cells, row, but=worded)


def _ends_in_a_sum(cells: list[Cells], rows: Array) -> bool:
    """Whether the last row is an unlabelled sum of those above."""
    last = int(rows[-1])
    if len(rows) < 6 or not _only_numbers(cells, last):
        return False
    return all(_towers(column, rows) and _adds_up(column, rows) for column in cells if column.is_filled(last))


def _towers(column: Cells, rows: Array) -> bool:
    """In a full row of small counts, a sum can be a coincidence; one far above every record cannot."""
    sample = [parse_number(column.at(row), ".") for row in rows[1:-1][:19]]
    return bool(parse_number(column.at(rows[-1]), ".") > 2 * np.nanmax([*sample, 0]))


def _adds_up(column: Cells, rows: Array) -> bool:
    values = np.array([parse_number(value, ".") for value in column.values])[column.codes[rows]]
    return bool(np.isclose(np.nansum(values[:-1]), values[-1], rtol=1e-6))
