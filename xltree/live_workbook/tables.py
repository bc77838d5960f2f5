"""Tables whose cells exist before their formulas do, since a live workbook's parts all refer to one another.

Rows count from 0 here, and from 1 in formulas. Machinery stores no values: it is worked out when the file is opened.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from xltree.xlsx.cells import Area, Cell
from xltree.xlsx.formulas import Formula, Value
from xltree.xlsx.sheet import Sheet


@dataclass(frozen=True)
class Column:
    head: Cell
    rows: int

    def __getitem__(self, row: int) -> Cell:
        return self.head.sheet.cell(self.head.row + 1 + row, self.head.column)

    def __format__(self, anchor: str) -> str:
        return format(self.area, anchor)

    @property
    def area(self) -> Area:
        return self.part(range(self.rows))

    def part(self, rows: range) -> Area:
        head = self.head
        return Area(head.sheet, head.row + 1 + rows[0], head.column, head.row + 1 + rows[-1], head.column)

    def pick(self, row: object) -> str:
        """A formula for the cell in the row that another formula gives."""
        return self.area.item(row)

    def fill(self, formula: Callable[[int], str], rows: range | None = None) -> None:
        for row in rows or range(self.rows):
            self[row].set_formula(formula(row))

    def show(self, formula: Callable[[int], str], values: Sequence[Value], style: str = "") -> None:
        """For a column that people read, and that so stores its values. The rows past them store empty text."""
        for row in range(self.rows):
            self[row].set(Formula(formula(row), values[row] if row < len(values) else "")).style = style


@dataclass(frozen=True)
class Columns:
    """Several side by side: one for each class, say."""

    each: list[Column]

    def __getitem__(self, position: int) -> Column:
        return self.each[position]

    def __iter__(self) -> Iterator[Column]:
        return iter(self.each)

    @property
    def heads(self) -> list[Cell]:
        return [column.head for column in self.each]

    def cells(self, row: int) -> list[Cell]:
        return [column[row] for column in self.each]

    def along(self, row: int) -> Area:
        return self.each[0].part(range(row, row + 1))._replace(right=self.each[-1].head.column)

    def pick(self, row: object, position: object) -> str:
        whole = self.each[0].area._replace(right=self.each[-1].head.column)
        return f"INDEX({whole:$},{row},{position})"


class Listing:
    """Takes the sheet's next rows. Columns are then added from left to right."""

    def __init__(self, sheet: Sheet, rows: int) -> None:
        self.sheet, self.rows = sheet, rows
        self._headings = sheet.line("heading")
        sheet.skip(rows)

    def column(self, heading: str) -> Column:
        return Column(self._headings.add(heading), self.rows)

    def columns(self, heading: str, count: int) -> Columns:
        return Columns([self.column(f"{heading} {number}") for number in range(1, count + 1)])

    def freeze_headings(self) -> None:
        self.sheet.frozen = (self._headings.row, 0)
