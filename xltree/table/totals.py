"""Rows of totals and statistics, which stand among the records but are none."""

import re

import numpy as np

from xltree.arrays import Array
from xltree.table.grid import Cells
from xltree.table.numbers import is_number, parse_number

_TOTAL = re.compile(r"((.* )?(sub-?)?totals?|sum|summe|gesamt|jumlah|合计|总计):?", re.IGNORECASE)
# These are ordinary labels too, as in an Average income.
_STATISTIC = re.compile(
    r"(count|average|avg|mean|median|min(imum)?|max(imum)?|sd|st(andar)?d\.? ?dev\w*):?", re.IGNORECASE
)
_MOST_AT_THE_FOOT = 10


def total_rows(cells: list[Cells], rows: Array, row_numbers: Array) -> list[int]:
    """`rows` are the table's, the first of them perhaps its header."""
    if len(rows) < 4:
        return []
    named = set()
    for column in cells:
        uses = np.bincount(column.codes[rows[1:]], minlength=len(column.values))
        words = (
            code
            for code, value in enumerate(column.values[:5000])
            if isinstance(value, str) and _TOTAL.fullmatch(value)
        )
        for code in words:
            # A label such as "Total" on many full records is a label.
            own = rows[1:][column.codes[rows[1:]] == code].tolist()
            named |= {
                row
                for row in own[:1000]
                if _only_numbers(cells, row, column) and (uses[code] == 1 or _has_gaps(cells, row))
            }
    return sorted(named | set(_at_the_foot(cells, rows, row_numbers, named)))


def _only_numbers(cells: list[Cells], row: int, but: Cells | None = None) -> bool:
    return all(not column.codes[row] or is_number(column.at(row)) for column in cells if column is not but)


def _has_gaps(cells: list[Cells], row: int) -> bool:
    return not all(column.codes[row] for column in cells)


def _at_the_foot(cells: list[Cells], rows: Array, row_numbers: Array, named: set[int]) -> list[int]:
    found: list[int] = []
    for row in rows[:2:-1][:_MOST_AT_THE_FOOT].tolist():
        first = next((column for column in cells if column.codes[row] and not is_number(column.at(row))), cells[0])
        is_unique = np.count_nonzero(first.codes[rows] == first.codes[row]) == 1
        if not (
            row in named
            or (_STATISTIC.fullmatch(str(first.at(row))) and is_unique and _only_numbers(cells, row, first))
        ):
            break
        found.append(row)
    if not found:
        return [int(rows[-1])] * _is_sum(cells, rows)
    stands_apart = row_numbers[found[-1]] - row_numbers[found[-1] - 1] > 1
    return found if len(found) > 1 or stands_apart or _has_gaps(cells, found[0]) else []


def _is_sum(cells: list[Cells], rows: Array) -> bool:
    """Whether the last row is an unlabelled sum of those above."""
    filled = [column for column in cells if column.codes[rows[-1]]]
    if len(rows) < 6 or not _only_numbers(cells, int(rows[-1])):
        return False
    for column in filled:
        # In a full row of small counts, a sum can be a coincidence; one far above every record cannot.
        sample = [parse_number(column.at(row), ".") for row in (*rows[1:20], rows[-1])]
        if not sample[-1] > 2 * np.nanmax([*sample[: min(19, len(rows) - 2)], 0]):
            return False
        values = np.array([parse_number(value, ".") for value in column.values])[column.codes[rows]]
        if not np.isclose(np.nansum(values[:-1]), values[-1], rtol=1e-6):
            return False
    return True
