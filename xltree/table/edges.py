"""Where a table starts and ends among the other things in a grid."""

from enum import Enum, auto

import numpy as np

from xltree.arrays import Array
from xltree.errors import InputError
from xltree.table.grid import Cells, Grid, after_gaps
from xltree.table.numbers import is_number
from xltree.table.spelling import MISSING_MARKS
from xltree.table.totals import total_rows
from xltree.words import listing, plural
from xltree.xlsx.addresses import column_letters

_LOOK_AHEAD = 12  # rows that show what is usual below a row
_LOOK_BACK = 200  # records that show what is usual in a column
_BLOCK_SAMPLE = 20  # rows by which a block is judged


class _Evidence(Enum):
    """What one cell says on whether its row is another record."""

    FOR = auto()
    AGAINST = auto()
    NONE = auto()


def top_row(grid: Grid, fewest_columns: int) -> int | None:
    """The first row about as wide as those after it."""
    fewest_columns = max(fewest_columns, min(2, int(np.median(grid.filled_counts))))
    wide_enough: list[int] = np.flatnonzero(grid.filled_counts >= fewest_columns).tolist()
    for row in wide_enough:
        if row == len(grid) - 1 or not _stands_above_the_table(grid, row):
            return row
    return None


def _stands_above_the_table(grid: Grid, row: int) -> bool:
    return (
        _is_much_narrower(grid, row)
        or _is_short_line(grid, row)
        or _is_export_detail(grid, row)
        or _names_groups(grid, row)
    )


def _usual_below(measures: Array, row: int) -> float:
    return float(np.median(measures[row + 1 : row + 1 + _LOOK_AHEAD]))


def _is_much_narrower(grid: Grid, row: int) -> bool:
    return bool(2 * grid.filled_counts[row] <= _usual_below(grid.filled_counts, row))


def _is_short_line(grid: Grid, row: int) -> bool:
    """A title that happens to hold the separator. A header with a name too few is an error instead."""
    if not grid.separator:
        return False
    usual = _usual_below(grid.widths, row)
    return bool(grid.widths[row] != usual and grid.filled_counts[row + 1] == usual and _is_all_names(grid, row + 1))


def _is_export_detail(grid: Grid, row: int) -> bool:
    """One of a few narrow rows before a gap, after which comes something longer and wider."""
    end = _end_of_block(grid, row)
    widest = grid.filled_counts[row:end].max()
    below = grid.filled_counts[end : end + _LOOK_AHEAD]
    return bool(widest <= 3 and end - row <= 8 and len(below) > 1 and np.median(below) > widest)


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
    return bool(len(names) < names_needed and len(grid) > row + 5 and _is_all_names(grid, row + 1))


def _is_all_names(grid: Grid, row: int) -> bool:
    """Whether each of a row's cells is text that does not come again below."""
    used = [column for column in grid.columns if column.is_filled(row)]
    return all(not is_number(column.at(row)) and column.codes[row] not in column.codes[row + 1 :] for column in used)


def table_columns(grid: Grid, top: int, notices: list[str]) -> list[int]:
    """Past an empty column, only those that run as far down as the table belong to it."""
    body = grid.filled[top : _end_of_block(grid, top + 2)]
    used = np.flatnonzero(body.any(axis=0))
    groups = np.split(used, after_gaps(used))
    fullest = max(groups, key=lambda group: body[:, group].sum())
    height = _height(body, fullest)
    tall = np.concatenate([group for group in groups if _height(body, group) >= 0.8 * height])

    def belongs(column: int) -> bool:
        is_inside_the_line = bool(grid.separator) and column < grid.widths[top] - 1
        return bool(body[0, column] or body[:, column].sum() > height / 2 or is_inside_the_line)

    columns = [column for column in tall.tolist() if belongs(column)]
    if letters := listing(column_letters(column + 1) for column in used.tolist() if column not in columns):
        notices.append(f"What stands beside the table, in column {letters}, was left out.")
    return columns


def _height(body: Array, columns: Array) -> int:
    return int(body[:, columns].any(axis=1).sum())


def table_rows(grid: Grid, top: int, columns: list[int], notices: list[str]) -> Array:
    """The header and the records: down to where, after an empty row, other work begins."""
    cells = [grid.columns[column] for column in columns]
    rows = top + np.flatnonzero(grid.filled[top:, columns].any(axis=1))
    notes = {*_note_rows(grid, top, cells, rows), *total_rows(cells, rows, grid.row_numbers)}
    other_work = _start_of_other_work(grid, top, cells, rows, notes)
    if other_work is not None:
        rows = rows[:other_work]
        number = grid.row_numbers[rows[-1]]
        notices.append(f"The table ends at row {number}; what follows was left out.")
    if numbers := listing(grid.row_numbers[row] for row in sorted(notes) if row <= rows[-1]):
        notices.append(f"Left out as a note or a total: row {numbers}.")
    return np.setdiff1d(rows, sorted(notes), assume_unique=True)


def _note_rows(grid: Grid, top: int, cells: list[Cells], rows: Array) -> list[int]:
    """A note is a row's only cell, and holds something found nowhere else in its column."""
    if len(cells) < 2:
        return []
    is_lone = np.sum([_uses_of_each_cell(column.codes[rows]) for column in cells], axis=0) == 1
    return [row for row in rows[is_lone].tolist() if row > top and _is_placed_as_a_note(grid, cells, row)]


def _uses_of_each_cell(codes: Array) -> Array:
    """How often each cell's value occurs; 0 for an empty cell."""
    uses = np.bincount(codes, minlength=1)
    uses[0] = 0
    return np.asarray(uses[codes])


def _is_placed_as_a_note(grid: Grid, cells: list[Cells], row: int) -> bool:
    if grid.separator and grid.widths[row] < len(cells):
        return True
    return len(cells) > 2 and cells[0].is_filled(row)


def _start_of_other_work(grid: Grid, top: int, cells: list[Cells], rows: Array, notes: set[int]) -> int | None:
    """The position in `rows` of the first block that is not more records."""
    starts: list[int] = after_gaps(grid.row_numbers[rows]).tolist()
    if len(starts) > len(rows) / 2:
        return None  # a gap after every row is only the file's spacing
    for start, end in zip(starts, [*starts[1:], len(rows)]):
        block = [row for row in rows[start:end][:_BLOCK_SAMPLE].tolist() if row not in notes]
        if not block or start < 4:
            continue
        repeats_header = all(column.codes[block[0]] == column.codes[top] for column in cells)
        has_title = int(rows[start]) in notes or int(rows[start - 1]) in notes
        is_other_work = has_title if repeats_header else not _continues(cells, rows[:start], block)
        if is_other_work:
            return start
    return None


def _continues(cells: list[Cells], above: Array, block: list[int]) -> bool:
    """Whether a block reads as more records: full rows, with numbers under numbers and some labels met before."""
    filled_per_row = np.sum([column.codes[block] > 0 for column in cells], axis=0)
    if 2 * filled_per_row.mean() <= len(cells) and len(cells) > 2:
        return False
    records = above[1:][-_LOOK_BACK:]
    evidence = [_evidence(column, records, block[0]) for column in cells]
    return evidence.count(_Evidence.FOR) >= evidence.count(_Evidence.AGAINST)


def _evidence(column: Cells, records: Array, row: int) -> _Evidence:
    seen = [column.values[code] for code in set(column.codes[records].tolist())]
    known = [value for value in seen if value not in MISSING_MARKS]
    value = column.at(row)
    if value in MISSING_MARKS or not known:
        return _Evidence.NONE
    if all(map(is_number, known)):
        return _Evidence.FOR if is_number(value) else _Evidence.AGAINST
    if len(seen) == len(records):
        return _Evidence.NONE  # every record brings a new label
    # Sorted records bring new labels after a gap, but those repeat; a heading does not.
    repeats = np.count_nonzero(column.codes == column.codes[row]) > 1
    return _Evidence.FOR if value in seen or (repeats and not is_number(value)) else _Evidence.AGAINST


def check_widths(grid: Grid, rows: Array) -> None:
    """A line with a cell too few or too many would put its values under the wrong headings."""
    last_used = len(grid.columns) - np.argmax(grid.filled[rows, ::-1], axis=1)
    widths = grid.widths[rows]
    needed = int(last_used[0])
    wrong = np.flatnonzero((widths < needed) | (last_used > widths[0]))
    if not len(wrong):
        return
    width = int(widths[wrong[0]])
    source, cells = grid.name, plural(width, "cell")
    number, first_number = grid.row_numbers[rows[wrong[0]]], grid.row_numbers[rows[0]]
    if width > needed:
        raise InputError(
            f"{source}, row {number}: {cells}, where row {first_number} has {needed}. "
            'Give each column a heading, and put "quotes" around any value that holds the separator.'
        )
    raise InputError(
        f"{source}, row {number}: {cells}, where row {first_number} has {needed}. "
        "Add the missing cells, even if empty; if this is the last row, the file may be cut short."
    )
