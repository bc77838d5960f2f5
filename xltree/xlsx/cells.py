"""Cells, areas, and long columns. In an f-string, each stands for its address."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from xltree.arrays import Array
from xltree.xlsx.addresses import address
from xltree.xlsx.formulas import Content, Formula, Value

if TYPE_CHECKING:
    from xltree.xlsx.sheet import Sheet

# Stands for the row in a formula that fills a whole column.
ROW = "\x03"
# As a span: up to the sheet's last column.
REST = 0


class Area(NamedTuple):
    sheet: "Sheet"
    top: int
    left: int
    bottom: int
    right: int

    def address(self, anchor: str = "") -> str:
        first, last = address(self.top, self.left, anchor), address(self.bottom, self.right, anchor)
        return first if first == last else f"{first}:{last}"

    def __format__(self, anchor: str) -> str:
        return self.sheet.prefix + self.address(anchor)

    @property
    def single(self) -> bool:
        return (self.top, self.left) == (self.bottom, self.right)

    @property
    def corner(self) -> "Cell":
        """The address of its top left cell, to which a highlight's condition refers."""
        return Cell(self.sheet, self.top, self.left)

    def item(self, position: object) -> str:
        """The nth cell of a line. Gnumeric's INDEX takes no single cell, and needs both coordinates in a row."""
        if self.single:
            return f"IF({position}=1,{self:$},NA())"
        if self.top == self.bottom:
            return f"INDEX({self:$},1,{position})"
        return f"INDEX({self:$},{position})"

    def find(self, value: object, anchor: str = "$") -> str:
        """The position of the first cell that holds `value`."""
        return f"IF({self:{anchor}}={value},1,NA())" if self.single else f"MATCH({value},{self:{anchor}},0)"


@dataclass(eq=False, slots=True)
class Cell:
    sheet: "Sheet"
    row: int
    column: int
    value: Value | None = None
    formula: str = ""
    style: str = ""
    span: int = 1
    link: "Cell | None" = None

    def set(self, content: Content) -> "Cell":
        if isinstance(content, Formula):
            self.formula, self.value = self.sheet.resolve(content.text), content.value
        else:
            self.formula, self.value = "", content
        return self

    def set_formula(self, formula: str) -> "Cell":
        """Its value stays."""
        self.formula = self.sheet.resolve(formula)
        return self

    @property
    def stored(self) -> Value:
        """The value of a cell that is known to have one."""
        assert self.value is not None
        return self.value

    def copy(self) -> Formula:
        """What another cell needs to repeat this one."""
        return Formula(f"{self}", self.stored)

    def to(self, last: "Cell") -> Area:
        return Area(self.sheet, self.row, self.column, last.row, last.column)

    @property
    def area(self) -> Area:
        return self.to(self)

    @property
    def address(self) -> str:
        return address(self.row, self.column)

    def __format__(self, anchor: str) -> str:
        return self.sheet.prefix + address(self.row, self.column, anchor)


def across(cells: Sequence[Cell]) -> Area:
    return cells[0].to(cells[-1])


def set_formulas(cells: Sequence[Cell], formulas: Sequence[object]) -> None:
    """A cell in place of a formula is repeated."""
    for cell, formula in zip(cells, formulas, strict=True):
        cell.set_formula(format(formula))


def first_largest(names: Area, values: Area) -> str:
    """A formula for the name beside the largest value."""
    return f"{names:$}" if names.single else names.item(values.find(f"MAX({values})", anchor=""))


class FilledDown(NamedTuple):
    """A formula that stands for a run of cells in one column, as if copied down from the first. It stores no values.

    The file holds it once, so a program opens many such cells far sooner than as many formulas. But one that has ROW
    for its row's number is written out in every cell.
    """

    area: Area
    formula: str
    style: str


@dataclass(eq=False)
class Strip:
    """A long column of cells, held as its distinct values and a code for each row. None leaves a cell empty."""

    head: Cell
    values: Sequence[Value | None]
    codes: Array
    style: str = ""
    formula: str = ""  # with ROW for the row's number

    @property
    def area(self) -> Area:
        head = self.head
        return Area(head.sheet, head.row + 1, head.column, head.row + len(self.codes), head.column)

    @property
    def here(self) -> str:
        """This column's cell in the same row, for another strip's formula."""
        return address(ROW, self.head.column)

    def value_at(self, row: int) -> Value | None:
        place = row - self.head.row - 1
        return self.values[self.codes[place]] if 0 <= place < len(self.codes) else None

    def cells(self, rows: range) -> list[Cell]:
        """Those of its cells that lie in these rows."""
        sheet, formula = self.head.sheet, self.head.sheet.resolve(self.formula)
        return [
            Cell(sheet, row, self.head.column, value, formula.replace(ROW, str(row)), self.style)
            for row in rows
            if (value := self.value_at(row)) is not None
        ]

    @cached_property
    def _anchored(self) -> str:
        return format(self.area, "$")

    def __format__(self, anchor: str) -> str:
        return self._anchored
