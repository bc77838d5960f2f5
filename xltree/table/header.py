"""Whether a table's first row names its columns, and what they are then called."""

import math
import re
from collections.abc import Sequence

import numpy as np

from xltree.arrays import Array
from xltree.errors import InputError
from xltree.table.grid import Cells, Grid
from xltree.table.numbers import is_number
from xltree.table.spelling import MISSING_MARKS, distinct_names, fold, match_name, tidy
from xltree.words import listing, shorten

_LONGEST_NAME = 200
_SAMPLE_ROWS, _SAMPLE_VALUES = 5_000, 200
# In a smaller table, a first record may well share no value with the others.
FEWEST_TO_JUDGE = 6
# A column with this share of numbers holds numbers.
MOSTLY = 0.8
# As log odds of a heading: about 400 to 1.
_TEXT_OVER_NUMBERS = 6.0
# Among fewer, one record may well have labels that are all its own.
_MANY_RECORDS = 30
_CODE = re.compile(r"[a-z]{1,4}[ _]?\d+")
_TYPE_OR_UNIT = re.compile(
    r"[(\[].*[)\]]|\w+(/\w+)+|nominal|ordinal|binary|boolean|categor\w+|discrete|string|text"
    r"|class|target|label|attribute|feature|input|output"
)


def has_header(grid: Grid, cells: list[Cells], rows: Array, known_names: Sequence[str]) -> bool:
    """Weigh, column by column, how well the first row would pass for a record."""
    first = [tidy(column.at(rows[0])) for column in cells]
    holds_known_name = any(match_name(name, first) for name in known_names if not is_number(name))
    if len(rows) == 1 or holds_known_name or _numbers_the_columns(first):
        return True
    records = _records_to_compare(cells, rows[:_SAMPLE_ROWS])
    judged = sorted(set(range(len(cells))) - _in_a_numbering(first)) or range(len(cells))
    odds = [_header_odds(first[place], cells[place], records) for place in judged]
    if abs(sum(odds)) < 1 and min(odds) < 0:
        source, number, texts = grid.name, grid.row_numbers[rows[0]], listing(first, most=6)
        raise InputError(
            f"{source}: row {number} ({texts}) could be a header or a record. Say which with --header or --no-header."
        )
    return sum(odds) >= 0


def _numbers_the_columns(texts: list[str]) -> bool:
    from_zero = [str(number) for number in range(len(texts) + 1)]
    return len(texts) > 2 and texts in (from_zero[:-1], from_zero[1:])


def _in_a_numbering(texts: list[str]) -> set[int]:
    """The places of three or more whole numbers that count up, as questions and years do in a header."""
    numbers = [int(text) if re.fullmatch("[0-9]{1,4}", text) else -2 for text in texts]
    starts = [place for place, first in enumerate(numbers) if numbers[place + 1 : place + 3] == [first + 1, first + 2]]
    return {start + step for start in starts for step in range(3)}


def _records_to_compare(cells: list[Cells], rows: Array) -> Array:
    """A few whole copies of the first row may be the headers of files that were joined, so they are no evidence."""
    is_copy = copies_of_first(cells, rows)
    if not is_copy[1] and is_copy.mean() < 0.3:
        return np.asarray(rows[~is_copy])
    return rows[1:]


def _header_odds(first: str, column: Cells, records: Array) -> float:
    """The log of how much likelier this first cell is as a name than as a value."""
    uses = np.bincount(column.codes[records])
    values = [column.values[code] for code in np.flatnonzero(uses)[:_SAMPLE_VALUES]]
    below = [value for value in values if value not in MISSING_MARKS]
    if not first or not below:
        return 0.0
    if first in MISSING_MARKS:
        return -2.0
    if sum(map(is_number, below)) > MOSTLY * len(below):
        return -2.0 if is_number(first) else _TEXT_OVER_NUMBERS
    if first in map(tidy, below):
        return -2.5
    if fold(first) in {fold(tidy(value)) for value in below}:
        return 0.0
    # A record brings a new label about as often as the others do.
    return -math.log((np.count_nonzero(uses == 1) + 0.25) / (len(records) + 1))


def copies_of_first(cells: list[Cells], rows: Array) -> Array:
    return np.asarray(np.all([column.codes[rows] == column.codes[rows[0]] for column in cells], axis=0))


def column_names(cells: list[Cells], header_row: int, notices: list[str]) -> list[str]:
    headings = [shorten(tidy(column.at(header_row)), _LONGEST_NAME) for column in cells]
    names = distinct_names(heading or _numbered_name(position) for position, heading in enumerate(headings, 1))
    if new_names := listing(name for heading, name in zip(headings, names) if name != heading):
        notices.append(f"Empty or repeated headings were named {new_names}.")
    return names


def numbered_names(count: int, notices: list[str]) -> list[str]:
    notices.append(
        f"The first row is a record, so the columns are called Column 1 to Column {count}. "
        "If it is a header, use --header."
    )
    return [_numbered_name(position) for position in range(1, count + 1)]


def _numbered_name(position: int) -> str:
    return f"Column {position}"


def without_second_heading(grid: Grid, cells: list[Cells], rows: Array, is_training: bool, notices: list[str]) -> Array:
    """Without a row of codes, units or types under the header: one in which no cell would pass for a value."""
    records = rows[2:_SAMPLE_ROWS]
    if len(records) + 1 < FEWEST_TO_JUDGE:
        return rows
    filled = [column for column in cells if column.is_filled(rows[1])]
    odds = [_header_odds(tidy(column.at(rows[1])), column, records) for column in filled]
    # A new record may well have only new labels.
    if min(odds) <= -0.1 or (sum(odds) if is_training else max(odds)) < _TEXT_OVER_NUMBERS:
        return rows
    number = grid.row_numbers[rows[1]]
    is_short_table = len(records) < _MANY_RECORDS and max(odds) < _TEXT_OVER_NUMBERS
    if is_short_table and not any(_reads_as_heading(column, rows) for column in filled):
        notices.append(
            f"Row {number} was kept, though no other record has its labels. If it holds headings, delete it."
        )
        return rows
    notices.append(f"Left out as a second row of headings: row {number}.")
    return np.delete(rows, 1)


def _reads_as_heading(column: Cells, rows: Array) -> bool:
    """Whether the second cell spells out a code; or, unlike the third, is a code, a type, or like the heading."""
    heading, second, third = (fold(tidy(column.at(row))) for row in rows[:3])

    def is_telling(text: str) -> bool:
        return (
            text[:4] == heading[:4] or is_number(text) or bool(_CODE.fullmatch(text) or _TYPE_OR_UNIT.fullmatch(text))
        )

    stands_under_code = bool(_CODE.fullmatch(heading))
    return (stands_under_code or is_telling(second)) and not is_telling(third)


def rows_under_header(grid: Grid, cells: list[Cells], rows: Array, notices: list[str]) -> Array:
    """Without the header's repeats, unless its words are the table's labels too."""
    if grid.bare:
        return rows[1:]
    is_header = copies_of_first(cells, rows)
    records = np.asarray(rows[~is_header])
    if any(column.is_filled(rows[0]) and column.codes[rows[0]] in column.codes[records] for column in cells):
        return rows[1:]
    if numbers := listing(grid.row_numbers[rows[is_header]][1:]):
        notices.append(f"Left out as a repeat of the header: row {numbers}.")
    return records
