"""Rows of notes, totals and statistics, which stand among the records but are none."""

import re
from collections.abc import Iterator
from itertools import takewhile

import numpy as np

from xltree.arrays import Array
from xltree.table.edges import two_readings
from xltree.table.grid import Cells, Grid
from xltree.table.numbers import is_number, parse_number

TOTAL_WORD = re.compile(r"((.* )?(sub-?)?totals?|sum|summe|gesamt|jumlah|合计|总计):?", re.IGNORECASE)
# These are ordinary labels too, as in an Average income.
STATISTIC_WORD = re.compile(
    r"(count|average|avg|mean|median|min(imum)?|max(imum)?|sd|st(andar)?d\.? ?dev\w*):?", re.IGNORECASE
)
_MOST_AT_THE_FOOT, _FEWEST_ADDED, _SAMPLE_ROWS = 10, 4, 100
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
    named = named_totals(cells, rows)
    return sorted(named.union(_at_the_foot(cells, rows, row_numbers, named)))


def named_totals(cells: list[Cells], rows: Array) -> set[int]:
    return {row for column in cells for row in _totals_named_in(cells, column, rows[1:])}


def _totals_named_in(cells: list[Cells], column: Cells, records: Array) -> Iterator[int]:
    """The rows that have a word such as Total in this column, and nothing but numbers in the others."""
    for code, value in enumerate(column.values[:_SAMPLE_VALUES]):
        if not isinstance(value, str) or not TOTAL_WORD.fullmatch(value):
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
        return []
    # One full row that adjoins the records is taken for a record.
    highest = foot[-1]
    stands_apart = row_numbers[highest] - row_numbers[highest - 1] > 1
    return foot if len(foot) > 1 or stands_apart or _has_gaps(cells, highest) else []


def _is_statistic(cells: list[Cells], rows: Array, row: int) -> bool:
    """Numbers, and a word such as Mean that no other row has in that column."""
    worded = next((column for column in cells if column.is_filled(row) and not is_number(column.at(row))), None)
    if worded is None or not STATISTIC_WORD.fullmatch(str(worded.at(row))):
        return False
    is_unique = np.count_nonzero(worded.codes[rows] == worded.codes[row]) == 1
    return bool(is_unique) and _only_numbers(cells, row, but=worded)


def unlabelled_totals(grid: Grid, rows: Array, columns: list[int], may_ask: bool) -> list[int]:
    """The last rows, if their numbers are the sums or the means of those above."""
    cells = [grid.columns[column] for column in columns]
    for end in range(max(_FEWEST_ADDED + 1, len(rows) - 2), len(rows)):
        above, foot = rows[:end], rows[end:].tolist()
        if not all(_is_sum(cells, above, row) or _is_mean(cells, above, row) for row in reversed(foot)):
            continue
        # Round means could be a record that happens to lie in the middle.
        is_clear = any(_is_sum(cells, above, row) or _has_finer_numbers(cells, above, row) for row in foot)
        if may_ask and not is_clear:
            raise two_readings(grid, grid.area(above, columns), grid.area(rows, columns))
        return list(foot)
    return []


def _numbered_cells(cells: list[Cells], row: int) -> list[Cells]:
    """The columns where a row has numbers, quickest to add first; none if it has any word but one like Mean."""
    filled = [column for column in cells if column.is_filled(row) and not STATISTIC_WORD.fullmatch(str(column.at(row)))]
    return sorted(filled, key=lambda column: len(column.values)) if _only_numbers(filled, row) else []


def _number(column: Cells, row: int) -> float:
    return parse_number(column.at(row), ".")


def _numbers(column: Cells, rows: Array) -> Array:
    used, positions = np.unique(column.codes[rows], return_inverse=True)
    numbers = np.array([parse_number(column.values[code], ".") for code in used.tolist()])[positions]
    return np.asarray(numbers[~np.isnan(numbers)])


def _sample(column: Cells, rows: Array) -> Array:
    return _numbers(column, rows[:: 1 + len(rows) // _SAMPLE_ROWS])


def _is_sum(cells: list[Cells], above: Array, row: int) -> bool:
    """In a full row of small counts, a sum can be a coincidence; one far above the records cannot."""
    numbered = _numbered_cells(cells, row)
    towers = all(_number(column, row) > 2 * _numbers(column, above[1:20]).max(initial=0) for column in numbered)
    adds_up = (np.isclose(_numbers(column, above).sum(), _number(column, row), rtol=1e-6) for column in numbered)
    return bool(numbered) and towers and all(adds_up)


def _is_mean(cells: list[Cells], above: Array, row: int) -> bool:
    numbered = _numbered_cells(cells, row)
    # A sample rules most rows out, which spares reading whole columns.
    if not all(_is_central(_number(column, row), _sample(column, above)) for column in numbered):
        return False
    varies = any(np.ptp(_sample(column, above)) for column in numbered)
    return varies and all(_equals_mean(column, above, row) for column in numbered)


def _is_central(value: float, sample: Array) -> bool:
    return len(sample) >= _FEWEST_ADDED and bool(abs(value - sample.mean()) <= sample.std() / 2 + 1e-9)


def _equals_mean(column: Cells, above: Array, row: int) -> bool:
    """A number with more decimals than the records have may be their mean, rounded."""
    value = _number(column, row)
    rounding = 0.51 * 10.0 ** -_decimals(value) if _has_finer_numbers([column], above, row) else 0
    return bool(np.isclose(_numbers(column, above).mean(), value, rtol=1e-9, atol=rounding))


def _has_finer_numbers(cells: list[Cells], above: Array, row: int) -> bool:
    return any(
        _decimals(_number(column, row)) > max(map(_decimals, _sample(column, above).tolist()))
        for column in _numbered_cells(cells, row)
    )


def _decimals(value: float) -> int:
    return len(np.format_float_positional(value).partition(".")[2])
