"""Finds the table in a grid: past titles, margins, notes and other work."""

import math
from dataclasses import dataclass

import numpy as np

from xltree.arrays import Array
from xltree.errors import InputError
from xltree.table import limits
from xltree.table.grid import Cells, Grid
from xltree.table.numbers import is_number
from xltree.table.spelling import MISSING_MARKS, distinct_names, fold, match_name, tidy
from xltree.table.totals import total_rows
from xltree.words import listing, plural, shorten
from xltree.xlsx.addresses import column_letters

_MAX_NAME = 200


class NoTable(InputError):
    """This grid holds nothing like a table, though another sheet may."""


@dataclass(frozen=True, eq=False)
class Located:
    grid: Grid
    rows: Array
    columns: dict[str, int]
    has_header: bool
    notices: list[str]

    def cells(self, name: str) -> Cells:
        column = self.grid.columns[self.columns[name]]
        return Cells(column.codes[self.rows], column.values, column.declared)

    def address(self, name: str, record: int) -> str:
        return f"{self.grid.name}, {self.grid.address(int(self.rows[record]), self.columns[name])}"


def locate(grid: Grid, header: bool | None, known_names: list[str], narrowest: int = 2) -> Located:
    """`known_names` are columns that the user has named: a first row that holds one is the header."""
    filled = np.array([column.codes > 0 for column in grid.columns]).T
    if not filled.size:
        raise NoTable(f"{grid.name} is empty. Save the table in it and try again.")
    notices = list(grid.notices)
    if grid.bare:
        rows, columns, header = np.arange(len(filled)), list(range(len(grid.columns))), True
    else:
        top = _top_row(grid, filled, narrowest)
        columns = _columns(grid, filled, top, notices)
        rows = _rows(grid, filled[:, columns], columns, top, notices)
        if top:
            notices.append(f"The table starts at row {grid.row_numbers[top]}; what stands above it was left out.")
        if grid.separator:
            _check_widths(grid, rows, filled)
        if header is None:
            header = _has_header(grid, rows, columns, known_names)
    typed = [shorten(tidy(grid.columns[column].at(rows[0])), _MAX_NAME) if header else "" for column in columns]
    names = distinct_names(name or f"Column {position}" for position, name in enumerate(typed, 1))
    if not header:
        notices.append(
            f"The first row is a record, so the columns are called Column 1 to Column {len(names)}. "
            "If it is a header, use --header."
        )
    else:
        notices += [] if grid.bare else [f"Row {grid.row_numbers[rows[0]]} names the columns."]
        if renamed := [new for old, new in zip(typed, names) if old != new]:
            notices.append(f"Empty or repeated headings were named {listing(renamed)}.")
        rows = _without_headers(grid, rows, columns, notices)
    if not len(rows):
        raise NoTable(f"{grid.name} has a header but no records. Add records, or use --no-header.")
    if len(rows) > limits.MAX_RECORDS:
        raise InputError(f"{grid.name} {limits.TOO_MANY_RECORDS}")
    if len(columns) > limits.MAX_COLUMNS:
        raise InputError(f"{grid.name} {limits.TOO_MANY_COLUMNS}")
    return Located(grid, rows, dict(zip(names, columns)), header, notices)


def _top_row(grid: Grid, filled: Array, narrowest: int) -> int:
    """The first row about as wide as those after it."""
    counts = filled.sum(axis=1)
    gaps = np.flatnonzero(np.diff(grid.row_numbers) > 1) + 1
    narrowest = max(narrowest, min(2, int(np.median(counts))))
    for row in np.flatnonzero(counts >= narrowest).tolist():
        after = slice(row + 1, row + 13)
        if row + 1 == len(counts):
            return int(row)
        usual = np.median(counts[after])
        if 2 * counts[row] <= usual or (grid.separator and _is_short_line(grid, row, counts, after)):
            continue
        # A few narrow rows, a gap, then something longer and wider: details of an export.
        gap = next(iter(gaps[gaps > row]), len(counts))
        widest, below = counts[row:gap].max(), counts[gap : gap + 12]
        if widest <= 3 and gap - row <= 8 and len(below) > 1 and np.median(below) > widest:
            continue
        if _names_groups(grid, filled, row):
            continue
        return int(row)
    raise NoTable(
        f"{grid.name} has no table of two or more columns. "
        "Separate the attributes and the class with commas, semicolons or tabs."
    )


def _is_short_line(grid: Grid, row: int, counts: Array, after: slice) -> bool:
    """A title that happens to hold the separator. A header with a name too few is an error instead."""
    usual = np.median(grid.widths[after])
    return bool(grid.widths[row] != usual and counts[row + 1] == usual and _all_unique_text(grid, row + 1))


def _names_groups(grid: Grid, filled: Array, row: int) -> bool:
    """A row with gaps or repeats, above a full row of names."""
    cells = [cell for cell in grid.row(row) if cell != ""]
    sparse = len(set(cells)) < filled[row + 1].sum() - (not filled[row, np.argmax(filled[row + 1])])
    return bool(sparse and len(filled) > row + 5 and _all_unique_text(grid, row + 1))


def _all_unique_text(grid: Grid, row: int) -> bool:
    used = [column for column in grid.columns if column.codes[row]]
    return all(not is_number(column.at(row)) and column.codes[row] not in column.codes[row + 1 :] for column in used)


def _columns(grid: Grid, filled: Array, top: int, notices: list[str]) -> list[int]:
    """The table's columns. Past an empty column, only those that run as far down as the table belong to it."""
    gaps = np.flatnonzero(np.diff(grid.row_numbers[top:]) > 1) + 1
    body = filled[top : top + next(iter(gaps[gaps > 2]), len(filled))]
    used = np.flatnonzero(body.any(axis=0))
    groups = np.split(used, np.flatnonzero(np.diff(used) > 1) + 1)
    main = max(groups, key=lambda group: body[:, group].sum())
    height = body[:, main].any(axis=1).sum()
    kept = [group for group in groups if body[:, group].any(axis=1).sum() >= 0.8 * height]
    columns = [
        column
        for column in np.concatenate(kept).tolist()
        if body[0, column] or body[:, column].sum() > height / 2 or (grid.separator and column < grid.widths[top] - 1)
    ]
    if aside := [column_letters(column + 1) for column in used.tolist() if column not in columns]:
        notices.append(f"What stands beside the table, in column {listing(aside)}, was left out.")
    return columns


def _rows(grid: Grid, filled: Array, columns: list[int], top: int, notices: list[str]) -> Array:
    """The header and the records: down to where, after an empty row, other work begins."""
    counts = filled.sum(axis=1)
    rows = top + np.flatnonzero(counts[top:])
    cells = [grid.columns[column] for column in columns]
    uses = [np.bincount(column.codes[rows]) for column in cells]
    lone = np.sum([use[column.codes[rows]] * (column.codes[rows] > 0) for column, use in zip(cells, uses)], axis=0) == 1
    notes = [row for row in rows[lone].tolist() if row > top and len(columns) > 1 and _is_note(grid, row, cells)]
    notes = sorted({*notes, *total_rows(cells, rows, grid.row_numbers)})
    starts = np.flatnonzero(np.diff(grid.row_numbers[rows]) > 1) + 1
    for start, end in zip(starts, [*starts[1:], len(rows)]):
        block = [row for row in rows[start : min(end, start + 20)].tolist() if row not in notes]
        # A gap after every row is only the file's spacing.
        if not block or start < 4 or len(starts) > len(rows) / 2:
            continue
        titled = int(rows[start]) in notes or int(rows[start - 1]) in notes
        repeats_header = all(column.codes[block[0]] == column.codes[top] for column in cells)
        if titled if repeats_header else not _continues(cells, rows[:start], block):
            notices.append(f"The table ends at row {grid.row_numbers[rows[start - 1]]}; what follows was left out.")
            rows = rows[:start]
            break
    if inside := [grid.row_numbers[row] for row in notes if row <= rows[-1]]:
        notices.append(f"Left out as a note or a total: row {listing(inside)}.")
    return np.setdiff1d(rows, notes, assume_unique=True)


def _is_note(grid: Grid, row: int, cells: list[Cells]) -> bool:
    """For a row whose one cell holds something found nowhere else in its column."""
    if grid.separator and grid.widths[row] < len(cells):
        return True
    return len(cells) > 2 and bool(cells[0].codes[row])


def _continues(cells: list[Cells], above: Array, block: list[int]) -> bool:
    """Whether a block reads as more records: full rows, with numbers under numbers and some labels met before."""
    filled = np.array([column.codes[block] > 0 for column in cells])
    if 2 * filled.sum(axis=0).mean() <= len(cells) and len(cells) > 2:
        return False
    familiar = strange = 0
    for column in cells:
        seen = column.codes[above[1:][-200:]]
        values = [column.values[code] for code in set(seen.tolist())]
        known = [value for value in values if value not in MISSING_MARKS]
        first = column.at(block[0])
        if first in MISSING_MARKS or not known:
            continue
        if all(map(is_number, known)):
            familiar, strange = familiar + is_number(first), strange + (not is_number(first))
        elif len(values) < len(seen):
            # Sorted records bring new labels after a gap, but those repeat; a heading does not.
            repeats = np.count_nonzero(column.codes == column.codes[block[0]]) > 1
            met = first in values or (repeats and not is_number(first))
            familiar, strange = familiar + bool(met), strange + (not met)
    return familiar >= strange


def _check_widths(grid: Grid, rows: Array, filled: Array) -> None:
    """A row with a cell too few or too many would put its values under the wrong headings."""
    last_used = filled.shape[1] - np.argmax(filled[rows, ::-1], axis=1)
    widths = grid.widths[rows]
    needed = int(last_used[0])
    wrong = np.flatnonzero((widths < needed) | (last_used > widths[0]))
    if len(wrong):
        row = wrong[0]
        fix = "Add the missing cells, even if empty; if this is the last row, the file may be cut short."
        if widths[row] > needed:
            fix = 'Give each column a heading, and put "quotes" around any value that holds the separator.'
        raise InputError(
            f"{grid.name}, row {grid.row_numbers[rows[row]]}: {plural(int(widths[row]), 'cell')}, "
            f"where row {grid.row_numbers[rows[0]]} has {needed}. {fix}"
        )


def _has_header(grid: Grid, rows: Array, columns: list[int], known_names: list[str]) -> bool:
    """Weigh, column by column, how well the first row would pass for a record."""
    first = [tidy(grid.columns[column].at(rows[0])) for column in columns]
    if len(rows) == 1 or any(match_name(name, first) for name in known_names if not is_number(name)):
        return True
    if len(first) > 2 and first in ([str(start + step) for step in range(len(first))] for start in (0, 1)):
        return True
    # A few whole copies of the first row may be the headers of files that were joined, so they are no evidence.
    copies = _copies_of_first(grid, rows[:5000], columns)
    others = rows[:5000][~copies] if not copies[1] and copies.mean() < 0.3 else rows[1:5000]
    odds = [_header_odds(name, grid.columns[column], others) for name, column in zip(first, columns)]
    if abs(sum(odds)) < 1 and min(odds) < 0:
        raise InputError(
            f"{grid.name}: row {grid.row_numbers[rows[0]]} ({listing(first, most=6)}) could be a header or a record. "
            "Say which with --header or --no-header."
        )
    return sum(odds) >= 0


def _header_odds(first: str, column: Cells, rows: Array) -> float:
    """The log of how much likelier this first cell is as a name than as a value."""
    uses = np.bincount(column.codes[rows])
    below = [value for code in np.flatnonzero(uses)[:200] if (value := column.values[code]) not in MISSING_MARKS]
    if not first or not below:
        return 0.0
    if first in MISSING_MARKS:
        return -2.0
    if sum(map(is_number, below)) > 0.8 * len(below):
        return -2.0 if is_number(first) else 6.0
    if first in map(tidy, below):
        return -2.5
    if fold(first) in {fold(tidy(value)) for value in below}:
        return 0.0
    # A record brings a new label about as often as the others do.
    return -math.log((np.count_nonzero(uses == 1) + 0.25) / (len(rows) + 1))


def _copies_of_first(grid: Grid, rows: Array, columns: list[int]) -> Array:
    codes = (grid.columns[column].codes for column in columns)
    return np.asarray(np.all([own[rows] == own[rows[0]] for own in codes], axis=0))


def _without_headers(grid: Grid, rows: Array, columns: list[int], notices: list[str]) -> Array:
    codes = [grid.columns[column].codes for column in columns]
    is_header = _copies_of_first(grid, rows, columns)
    # Unless the header's words are the table's labels too.
    if grid.bare or any(np.any(column[rows[~is_header]] == column[rows[0]]) for column in codes if column[rows[0]]):
        return rows[1:]
    if is_header.sum() > 1:
        notices.append(f"Left out as a repeat of the header: row {listing(grid.row_numbers[rows[is_header]][1:])}.")
    return np.asarray(rows[~is_header])
