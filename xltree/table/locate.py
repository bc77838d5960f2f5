"""Finds the table in a grid: past titles, margins, notes and other work."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from xltree.arrays import Array
from xltree.errors import InputError
from xltree.options import Options
from xltree.table.edges import check_widths, table_columns, table_rows, top_row
from xltree.table.grid import Cells, Grid
from xltree.table.header import column_names, has_header, numbered_names, rows_under_header
from xltree.table.limits import MAX_COLUMNS, MAX_RECORDS, too_many_columns, too_many_records
from xltree.table.readers.dispatch import read_grids


class NoTable(InputError):
    """This grid holds nothing like a table, though another sheet may."""


@dataclass(frozen=True)
class Sought:
    """What is known of the table beforehand."""

    names: Sequence[str]  # a first row that holds one of these is the header
    fewest_columns: int
    reports_header_row: bool


@dataclass(frozen=True, eq=False)
class Located:
    grid: Grid
    rows: Array
    columns: dict[str, int]
    has_header: bool
    notices: list[str]

    def cells(self, name: str) -> Cells:
        return self.grid.columns[self.columns[name]].take(self.rows)

    def address(self, name: str, record: int) -> str:
        source, place = self.grid.name, self.grid.address(int(self.rows[record]), self.columns[name])
        return f"{source}, {place}"


def find_table(source: Any, options: Options, sought: Sought) -> Located:
    """The table in the first of the source's grids that has one."""
    refusals = []
    for grid in read_grids(source, options):
        try:
            return locate(grid, options.header, sought)
        except NoTable as refusal:
            refusals.append(refusal)
    raise refusals[0]


def locate(grid: Grid, header: bool | None, sought: Sought) -> Located:
    """`header` is the user's word on whether there is one."""
    source = grid.name
    if not len(grid):
        raise NoTable(f"{source} is empty. Save the table in it and try again.")
    notices = list(grid.notices)
    rows, columns = _block(grid, sought.fewest_columns, notices)
    cells = [grid.columns[column] for column in columns]
    if grid.bare:
        header = True
    elif header is None:
        header = has_header(grid, cells, rows, sought.names)
    if header:
        if sought.reports_header_row and not grid.bare:
            number = grid.row_numbers[rows[0]]
            notices.append(f"Row {number} names the columns.")
        names = column_names(cells, rows[0], notices)
        rows = rows_under_header(grid, cells, rows, notices)
    else:
        names = numbered_names(len(columns), notices)
    _check_size(source, len(rows), len(columns))
    return Located(grid, rows, dict(zip(names, columns)), header, notices)


def _block(grid: Grid, fewest_columns: int, notices: list[str]) -> tuple[Array, list[int]]:
    """The table's rows, with any header, and its columns."""
    if grid.bare:
        return np.arange(len(grid)), list(range(len(grid.columns)))
    top = top_row(grid, fewest_columns)
    if top is None:
        source = grid.name
        raise NoTable(
            f"{source} has no table of two or more columns. "
            "Separate the attributes and the class with commas, semicolons or tabs."
        )
    columns = table_columns(grid, top, notices)
    rows = table_rows(grid, top, columns, notices)
    if top > 0:
        number = grid.row_numbers[top]
        notices.append(f"The table starts at row {number}; what stands above it was left out.")
    if grid.separator:
        check_widths(grid, rows)
    return rows, columns


def _check_size(source: str, records: int, columns: int) -> None:
    if not records:
        raise NoTable(f"{source} has a header but no records. Add records, or use --no-header.")
    if records > MAX_RECORDS:
        raise too_many_records(source)
    if columns > MAX_COLUMNS:
        raise too_many_columns(source)
