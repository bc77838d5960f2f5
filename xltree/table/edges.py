"""Where a table starts and ends. What lies past a gap joins it only if it clearly continues it."""

import re
from collections.abc import Sequence
from enum import Enum, auto

import numpy as np

from xltree.arrays import Array
from xltree.errors import InputError
from xltree.table.grid import Cells, Grid, after_gaps
from xltree.table.header import copies_of_first
from xltree.table.numbers import is_number
from xltree.table.spelling import MISSING_MARKS, match_name, tidy

_LOOK_AHEAD = 12  # rows that show what is usual below a row
_LOOK_BACK = 200  # records that show what is usual in a column
_BLOCK_SAMPLE = 20  # rows by which a block is judged
_WORKING = re.compile(r"(?i).*(entrop|gain|gini|impurity|log|predict|correct|error|count|p ?\().*")


class _Past(Enum):
    """What lies past a gap."""

    MORE = auto()
    OTHER = auto()
    UNCLEAR = auto()


def two_readings(grid: Grid, shorter: str, longer: str, why: str = "") -> InputError:
    return InputError(
        f"{grid.name}: {why}the table could be {shorter} or {longer}. "
        f"Say which with --range {shorter} or --range {longer}."
    )


def top_row(grid: Grid, fewest_columns: int) -> int | None:
    """The first row about as wide as those after it."""
    fewest_columns = max(fewest_columns, min(2, int(np.median(grid.filled_counts))))
    wide_enough: list[int] = np.flatnonzero(grid.filled_counts >= fewest_columns).tolist()
    tests = (_is_much_narrower, _is_short_line, _is_export_detail, _names_groups)
    return next(
        (row for row in wide_enough if row == len(grid) - 1 or not any(test(grid, row) for test in tests)), None
    )


def _usual_below(measures: Array, row: int) -> float:
    return float(np.median(measures[row + 1 : row + 1 + _LOOK_AHEAD]))


def _is_much_narrower(grid: Grid, row: int) -> bool:
    """Only the cells under this row's own, and those that adjoin them, count: the others may be work beside it."""
    below = grid.filled[row : row + 1 + _LOOK_AHEAD]
    groups = [group for group in _column_groups(below) if below[0, group].any()]
    return all(2 * below[0, group].sum() <= _usual_below(below[:, group].sum(axis=1), 0) for group in groups)


def _is_short_line(grid: Grid, row: int) -> bool:
    """A title that happens to hold the separator. A header with a name too few is an error instead."""
    if not grid.separator:
        return False
    usual = _usual_below(grid.widths, row)
    return bool(grid.widths[row] != usual and grid.filled_counts[row + 1] == usual and is_all_names(grid, row + 1))


def _is_export_detail(grid: Grid, row: int) -> bool:
    """One of a few narrow rows before a gap, after which comes something longer and wider."""
    end = _end_of_block(grid, row)
    widest = grid.filled_counts[row:end].max()
    below = grid.filled_counts[end : end + _LOOK_AHEAD]
    return bool(widest <= 3 and end - row <= 8 and len(below) > end - row and np.median(below) > widest)


def _end_of_block(grid: Grid, row: int) -> int:
    """The first row after `row` that follows a gap."""
    later = grid.rows_after_gaps[grid.rows_after_gaps > row]
    return int(later[0]) if len(later) else len(grid)


def _names_groups(grid: Grid, row: int) -> bool:
    """A row with gaps or repeats, above a full row of names."""
    names_needed = grid.filled_counts[row + 1]
    first_column = np.argmax(grid.filled[row + 1])
    if not grid.filled[row, first_column]:
        names_needed -= 1  # a header may leave its corner empty
    names = {cell for cell in grid.row(row) if cell != ""}
    return bool(len(names) < names_needed and len(grid) > row + 5 and is_all_names(grid, row + 1))


def is_all_names(grid: Grid, row: int) -> bool:
    """Whether each of a row's cells is text that does not come again in the block below."""
    used, below = (
        [column for column in grid.columns if column.is_filled(row)],
        slice(row + 1, _end_of_block(grid, row + 1)),
    )
    return all(not is_number(column.at(row)) and column.codes[row] not in column.codes[below] for column in used)


def _column_groups(filled: Array) -> list[Array]:
    """The runs of columns between empty ones."""
    used = np.flatnonzero(filled.any(axis=0))
    return np.split(used, after_gaps(used))


def table_columns(grid: Grid, top: int, known_names: Sequence[str], notices: list[str]) -> list[int]:
    """The table is the first large block, of those that hold one of the `known_names` if any does."""
    body = grid.filled[top : _end_of_block(grid, top + 2)]
    groups = _column_groups(body)

    def headings(group: Array) -> list[str]:
        return [tidy(grid.columns[column].at(top)) for column in group]

    def has_known_name(group: Array) -> bool:
        return any(match_name(name, headings(group)) for name in known_names if not is_number(name))

    choices = [group for group in groups if has_known_name(group)] or groups
    largest = max(body[:, group].sum() for group in choices)
    main = next(group for group in choices if 2 * body[:, group].sum() >= largest)
    rows = np.flatnonzero(2 * body[:, main].sum(axis=1) > len(main))
    columns = main
    for group in (group for group in groups if group is not main):
        beside, both = _beside(body, rows, group, headings(group), headings(columns)), np.union1d(columns, group)
        if beside is _Past.MORE or (beside is _Past.UNCLEAR and has_known_name(group)):
            columns = both
        elif beside is _Past.UNCLEAR:
            raise two_readings(grid, grid.area(top + rows, columns), grid.area(top + rows, both))
        else:
            area = grid.area(top + np.flatnonzero(body[:, group].any(axis=1)), group)
            notices.append(f"What stands beside the table, in {area}, was left out.")

    def belongs(column: int) -> bool:
        """One that adjoins the table, with no heading and few cells, is a margin for remarks."""
        is_inside_the_line = bool(grid.separator) and column < grid.widths[top] - 1
        return bool(body[0, column] or body[rows, column].sum() > len(rows) / 2 or is_inside_the_line)

    for column in columns[~np.array([belongs(column) for column in columns])]:
        area = grid.area(top + np.flatnonzero(body[:, column]), [column])
        notices.append(f"What stands beside the table, in {area}, was left out.")
    return [column for column in columns.tolist() if belongs(column)]


def _beside(body: Array, rows: Array, group: Array, headings: list[str], tables_headings: list[str]) -> _Past:
    """More columns have headings of their own, and something in each of the table's rows and in no others."""
    is_used = np.asarray(body[:, group].any(axis=1))
    is_copy = any(heading and not is_number(heading) and heading in tables_headings for heading in headings)
    least_share = 0.8 if len(group) == 1 else 0.98
    if not len(rows) or not body[0, group].any() or is_used[rows].mean() < least_share or is_used[rows[-1] + 2 :].any():
        return _Past.OTHER
    if is_copy and 2 * len(set(headings) & set(tables_headings)) >= len(headings) > 1:
        return _Past.OTHER
    return _Past.UNCLEAR if any(map(_WORKING.fullmatch, headings)) else _Past.MORE


def end_of_table(grid: Grid, columns: list[int], rows: Array, notes: set[int], may_be_new: bool) -> int:
    """How many of `rows` are the table's. `may_be_new` says that records need not have the labels of those above."""
    cells = [grid.columns[column] for column in columns]
    starts: list[int] = after_gaps(grid.row_numbers[rows]).tolist()
    if len(starts) > len(rows) / 2:
        return len(rows)  # a gap after every row is only the file's spacing
    is_titled = False
    for start, end in zip(starts, [*starts[1:], len(rows)]):
        block = [row for row in rows[start:end][:_BLOCK_SAMPLE].tolist() if row not in notes]
        is_titled = is_titled or int(rows[start]) in notes
        if not block or start < 4:
            continue
        below = _below(cells, rows[:start], block, is_titled, may_be_new)
        if below is _Past.UNCLEAR:
            above = [row for row in rows[:start].tolist() if row not in notes]
            raise two_readings(grid, grid.area(above, columns), grid.area(rows[:end], columns))
        if below is _Past.OTHER:
            return start
    # With no gap above them, only a header of their own sets copied records apart.
    headers = np.flatnonzero(copies_of_first(cells, rows))
    for start in map(int, headers[headers > 4][:1]) if not may_be_new else ():
        block = [row for row in rows[start + 1 :][:_BLOCK_SAMPLE].tolist() if row not in notes]
        if _is_one_nodes_records(cells, rows[1:start], block):
            return start
    return len(rows)


def _is_copy(cells: list[Cells], above: Array, block: list[int]) -> bool:
    earlier = set(zip(*(column.codes[above].tolist() for column in cells)))
    return earlier.issuperset(zip(*(column.codes[block].tolist() for column in cells)))


def _is_one_nodes_records(cells: list[Cells], above: Array, block: list[int]) -> bool:
    """Records from above, which share a label that not all of those have."""
    has_one_label = (
        len(set(column.codes[block])) == 1 < len(set(column.codes[above[-_LOOK_BACK:]])) for column in cells
    )
    return len(block) > 1 and any(has_one_label) and _is_copy(cells, above, block)


def _below(cells: list[Cells], above: Array, block: list[int], is_titled: bool, may_be_new: bool) -> _Past:
    """More records are like those above, and have no title or header of their own."""
    has_header = all(column.codes[block[0]] == column.codes[above[0]] for column in cells)
    records, block = above[1:][-_LOOK_BACK:], block[has_header:]
    fits = np.array([_fits(column, records, block, may_be_new) for column in cells])
    is_like = (fits.min(axis=0) > _CLASHES) & (fits.sum(axis=0) >= 0)
    is_like &= 2 * np.sum([column.codes[block] > 0 for column in cells], axis=0) > (0 if may_be_new else len(cells) - 1)
    if not block or is_like.mean() <= 0.5 or (not is_like[0] and len(block) < _BLOCK_SAMPLE):
        return _Past.OTHER
    has_ids = any(len(np.unique(column.codes[above])) == len(above) for column in cells)
    if (has_header or is_titled or has_ids) and not may_be_new and _is_copy(cells, above, block):
        return _Past.OTHER  # a node's records, copied out to be worked on
    if not may_be_new and _is_one_nodes_records(cells, above[1:], block):
        return _Past.UNCLEAR
    return _Past.UNCLEAR if has_header or is_titled or is_like.mean() < 0.8 else _Past.MORE


_CLASHES, _IS_NEW, _SAYS_NOTHING, _FITS = -2, -1, 0, 1


def _fits(column: Cells, records: Array, block: list[int], may_be_new: bool) -> list[int]:
    """How well each of a block's cells would pass for one more of the column's."""
    seen = {column.values[code] for code in column.codes[records].tolist()} - MISSING_MARKS
    numbers = sum(map(is_number, seen))

    def fit(row: int) -> int:
        value = column.at(row)
        if value in seen:
            return _FITS
        if value in MISSING_MARKS or not seen:
            return _SAYS_NOTHING
        if numbers == len(seen):
            return _FITS if is_number(value) else _CLASHES
        if not numbers and is_number(value):
            return _CLASHES
        # Sorted records bring new labels after a gap, but those repeat; a heading does not.
        repeats = np.count_nonzero(column.codes[block] == column.codes[row]) > 1
        return _SAYS_NOTHING if may_be_new or repeats or len(seen) == len(records) else _IS_NEW

    return list(map(fit, block))
