"""Finds the table in a grid: past titles, margins, notes and other work."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from xltree.arrays import Array
from xltree.errors import InputError
from xltree.option_values import CellRange
from xltree.options import Options
from xltree.table.edges import end_of_table, table_columns, top_row
from xltree.table.grid import Cells, Grid
from xltree.table.header import column_names, has_header, numbered_names, rows_under_header, without_second_heading
from xltree.table.limits import MAX_COLUMNS, MAX_RECORDS, too_many_columns, too_many_records, too_many_values
from xltree.table.readers.dispatch import read_grids
from xltree.table.sides import check_for_measures, check_for_short_columns
from xltree.table.spelling import match_name, tidy
from xltree.table.totals import named_totals, note_rows, total_rows, unlabelled_totals
from xltree.table.working import without_foot, without_head
from xltree.words import listing, plural


class NoTable(InputError):
    """This grid holds nothing like a table, though another sheet may."""


@dataclass(frozen=True)
class Sought:
    """What is known of the table beforehand."""

    names: Sequence[str]  # a first row that holds one of these is the header
    is_training: bool  # other tables may have one column, and every row of theirs is a record
    most_values: float = math.inf


@dataclass(frozen=True, eq=False)
class Located:
    grid: Grid
    rows: Array
    columns: dict[str, int]
    has_header: bool
    notices: list[str]
    range_notice: str = ""  # the one of the notices that only says which cells were read

    @property
    def range_advice(self) -> str:
        """To end a message whose cause may be working that was read as part of the table."""
        return "" if self.grid.bare else " If more than the table was read, give its cells with --range."

    def cells(self, name: str) -> Cells:
        return self.grid.columns[self.columns[name]].take(self.rows)

    def address(self, name: str, record: int) -> str:
        source, place = self.grid.name, self.grid.address(int(self.rows[record]), self.columns[name])
        return f"{source}, {place}"


def find_table(source: Any, options: Options, sought: Sought) -> Located:
    """The table in the first of the source's grids that has one."""
    refusals = []
    for grid in read_grids(source, options, sought.most_values, () if sought.is_training else sought.names):
        try:
            return _locate(grid, options, sought)
        except NoTable as refusal:
            refusals.append(refusal)
    raise refusals[0]


def _locate(grid: Grid, options: Options, sought: Sought) -> Located:
    if not len(grid):
        raise NoTable(f"{grid.name} is empty. Save the table in it and try again.")
    notices, range_notice = list(grid.notices), ""
    if grid.bare:
        if options.range:
            raise InputError(f"{grid.name} declares its own columns, so it takes no --range. Use --ignore.")
        rows, columns = np.arange(len(grid)), list(range(len(grid.columns)))
    else:
        rows, columns = _within(grid, options.range) if options.range else _block(grid, sought, notices)
        range_notice = f"Read {grid.area(rows, columns)}."
        notices.insert(len(grid.notices), range_notice)
    cells = [grid.columns[column] for column in columns]
    header = True if grid.bare or grid.has_header else options.header
    if header is None:
        header = has_header(grid, cells, rows, sought.names)
    if header:
        if sought.is_training and not grid.bare:
            notices.append(f"Row {grid.row_numbers[rows[0]]} names the columns.")
        names = column_names(cells, rows[0], notices)
        if not grid.bare and not options.range:
            rows = without_second_heading(grid, cells, rows, sought.is_training, notices)
        rows = rows_under_header(grid, cells, rows, notices)
    else:
        names = numbered_names(len(columns), notices)
    _check_size(grid.name, len(rows), len(columns), sought.most_values)
    return Located(grid, rows, dict(zip(names, columns)), header, notices, range_notice)


def _within(grid: Grid, cells: CellRange) -> tuple[Array, list[int]]:
    """The rows and columns of a range that hold anything."""
    inside = np.flatnonzero((grid.row_numbers >= cells.top) & (grid.row_numbers <= cells.bottom))
    filled = grid.filled[inside, cells.left - 1 : cells.right]
    if not filled.any():
        raise NoTable(f"{grid.name} has nothing in {cells}. Check --range, and --sheet.")
    return inside[filled.any(axis=1)], (cells.left - 1 + np.flatnonzero(filled.any(axis=0))).tolist()


def _block(grid: Grid, sought: Sought, notices: list[str]) -> tuple[Array, list[int]]:
    """The table's rows, with any header, and its columns."""
    top = top_row(grid, fewest_columns=2 if sought.is_training else 1)
    if top is None:
        raise NoTable(
            f"{grid.name} has no table of two or more columns. "
            "Separate the attributes and the class with commas, semicolons or tabs."
        )
    if not sought.is_training and _is_short_header(grid, top - 1, sought.names):
        top -= 1
    columns = table_columns(grid, top, sought.names, notices)
    cells = [grid.columns[column] for column in columns]
    rows = top + np.flatnonzero(grid.filled[top:, columns].any(axis=1))
    notes = set(note_rows(grid, cells, rows, sought.is_training))
    if sought.is_training:
        notes.update(total_rows(cells, rows, grid.row_numbers))
    end = end_of_table(grid, columns, rows, notes, may_be_new=not sought.is_training)
    if top > 0:
        notices.append(f"The table starts at row {grid.row_numbers[rows[0]]}; what stands above it was left out.")
    if end < len(rows):
        notices.append(f"What stands below the table, in {grid.area(rows[end:], columns)}, was left out.")
    notes = {row for row in notes if row <= rows[end - 1]}
    rows = np.setdiff1d(rows[:end], sorted(notes), assume_unique=True)
    unlabelled = unlabelled_totals(grid, rows, columns, may_ask=sought.is_training)
    if sought.is_training:
        notes.update(unlabelled)
        rows = without_head(grid, rows[: len(rows) - len(unlabelled)], columns, notices)
        check_for_measures(grid, rows, columns, sought.names)
        rows = without_foot(grid, rows, columns, notices)
        check_for_short_columns(grid, rows, columns, sought.names, notices)
    elif numbers := listing(grid.row_numbers[row] for row in sorted(named_totals(cells, rows).union(unlabelled))):
        notices.append(f"Kept as a record, though it looks like a total: row {numbers}. If it is one, delete it.")
    if numbers := listing(grid.row_numbers[row] for row in sorted(notes)):
        notices.append(f"Left out as a note or a total: row {numbers}.")
    if grid.separator:
        _check_widths(grid, rows)
    return rows, columns


def _is_short_header(grid: Grid, row: int, known_names: Sequence[str]) -> bool:
    """A line of known names is no title, though an unquoted 52,000 makes the lines under it wider."""
    if row < 0 or not grid.separator:
        return False
    line, below = (
        [match_name(tidy(cell), known_names) for cell in grid.row(at) if cell != ""] for at in (row, row + 1)
    )
    return all(line) and not any(below)


def _check_widths(grid: Grid, rows: Array) -> None:
    """A line with a cell too few or too many would put its values under the wrong headings."""
    last_used = len(grid.columns) - np.argmax(grid.filled[rows, ::-1], axis=1)
    widths, needed = grid.widths[rows], int(last_used[0])
    wrong = np.flatnonzero((widths < needed) | (last_used > widths[0]))
    if not len(wrong):
        return
    width, number, first_number = int(widths[wrong[0]]), grid.row_numbers[rows[wrong[0]]], grid.row_numbers[rows[0]]
    if width > needed:
        advice = 'Give each column a heading, and put "quotes" around any value that holds the separator.'
    else:
        advice = "Add the missing cells, even if empty; if this is the last row, the file may be cut short."
    cells = plural(width, "cell")
    raise InputError(f"{grid.name}, row {number}: {cells}, where row {first_number} has {needed}. {advice}")


def _check_size(source: str, records: int, columns: int, most_values: float) -> None:
    if not records:
        raise NoTable(f"{source} has a header but no records. Add records, or use --no-header.")
    if records > MAX_RECORDS:
        raise too_many_records(source)
    if columns > MAX_COLUMNS:
        raise too_many_columns(source)
    if records * columns > most_values:
        raise too_many_values(source)
