"""Data and Test, the sheets to paste into. They hold nothing but the user's own cells, so all can be cleared."""

import math
from dataclasses import dataclass

from xltree.table.model import Column, Table
from xltree.words import shorten
from xltree.xlsx.cells import Area
from xltree.xlsx.formulas import Value, listed
from xltree.xlsx.sheet import Sheet
from xltree.xlsx.theme import formatted, look

_LONGEST_TEXT = 1000


@dataclass(frozen=True)
class Pasted:
    """Its cells are read only through INDEX, so that they can be moved, sorted and deleted."""

    sheet: Sheet
    records: int
    columns: int

    @property
    def area(self) -> str:
        """Far larger than the capacity, so that deleting rows or columns leaves enough."""
        return f"{Area(self.sheet, 1, 1, 5 * self.records + 10, 4 * self.columns):$}"

    def cell(self, row: object, column: object) -> str:
        return f"INDEX({self.area},{row},{column})"

    @property
    def has_moved(self) -> str:
        """A row or column that is inserted before the first pushes the area along, and is not in it."""
        return f"ROW({self.cell(1, 1)})+COLUMN({self.cell(1, 1)})>2"

    @property
    def has_shrunk(self) -> str:
        return f"OR(ROWS({self.area})<{self.records + 2},COLUMNS({self.area})<{self.columns + 1})"

    @property
    def is_too_wide(self) -> str:
        return f"NOT(AND({listed(f'ISBLANK({self.cell(row, self.columns + 1)})' for row in (1, 2))}))"


def write_pasted(name: str, table: Table | None, records: int, columns: int) -> Pasted:
    sheet = Sheet(name, frozen=(1, 0), grid=True)
    sheet.widths = dict.fromkeys(range(1, columns + 1), 16)
    if not table:
        sheet.cell(1, 1)  # a sheet needs a cell
        return Pasted(sheet, records, columns)
    sheet.headings(list(table.by_name))
    styles = [formatted("left", column.cell_format) for column in table.columns]
    for position, style in enumerate(styles, 1):
        sheet.widths[position] = max(sheet.widths[position], len(look(style).format) + 2)
    for record in zip(*map(_cells, table.columns)):
        line = sheet.line()
        for column, value in enumerate(record, 1):
            if value != "":
                line.at(column).add(value, styles[column - 1])
    return Pasted(sheet, records, columns)


def _cells(column: Column) -> list[Value]:
    if column.numeric:
        return ["" if math.isnan(value) else value for value in column.data.tolist()]
    return [shorten(column.labels[code], _LONGEST_TEXT) for code in column.data.tolist()]
