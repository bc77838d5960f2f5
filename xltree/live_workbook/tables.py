"""Tables whose cells exist before their formulas do, since a live workbook's parts all refer to one another.

Rows count from 0 here, and from 1 in formulas. Machinery stores no values: it is worked out when the file is opened.
Most of its formulas are written for the first of some rows and filled down, so all that stays put must be anchored.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from xltree.xlsx.addresses import address
from xltree.xlsx.cells import ROW, Area, Cell
from xltree.xlsx.formulas import Formula, Value
from xltree.xlsx.sheet import Sheet

_WIDEST_HEADING, _GAP_WIDTH = 15, 0.8


@dataclass(frozen=True)
class Column:
    head: Cell
    rows: int
    style: str = ""

    def __getitem__(self, row: int) -> Cell:
        return self.head.sheet.cell(self.head.row + 1 + row, self.head.column, self.style)

    def __format__(self, anchor: str) -> str:
        return format(self.area, anchor)

    @property
    def area(self) -> Area:
        return self.part(range(self.rows))

    @property
    def in_each_row(self) -> str:
        """For a formula that is filled down beside it, and is to be written out in each cell."""
        return self.head.sheet.prefix + address(ROW, self.head.column)

    def part(self, rows: range) -> Area:
        head = self.head
        return Area(head.sheet, head.row + 1 + rows[0], head.column, head.row + 1 + rows[-1], head.column)

    def pick(self, row: object) -> str:
        """A formula for the cell in the row that another formula gives."""
        return self.area.item(row)

    def pick_within(self, rows: range, row: object) -> str:
        """The same, for a formula that may depend on those rows alone."""
        return self.part(rows).item(f"{row}-{rows.start}" if rows.start else row)

    def so_far(self, row: int) -> str:
        """From this row down to whichever one the formula is filled to."""
        return f"{self[row]:$}:{self[row].address}"

    def fill(self, formula: Callable[[int], str], rows: range | None = None) -> None:
        for row in rows or range(self.rows):
            self[row].set_formula(formula(row))

    def fill_down(self, formula: str, rows: range | None = None) -> Cell:
        """`formula` is that of the first row, whose cell is given back."""
        rows = rows or range(self.rows)
        self.head.sheet.fill_down(self.part(rows), formula, self.style)
        return self[rows.start]

    def count_up(self, rows: range | None = None) -> Cell:
        """Number the rows from 1, and give the first one's cell."""
        rows = rows or range(self.rows)
        for number, row in enumerate(rows, 1):
            self[row].set(number)
        return self[rows.start]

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

    @property
    def area(self) -> Area:
        return self.each[0].area._replace(right=self.each[-1].head.column)

    def pick(self, row: object, position: object) -> str:
        return f"INDEX({self.area:$},{row},{position})"

    def pick_along(self, row: int, position: object) -> str:
        """For a formula that is filled down from `row`."""
        return f"INDEX({self.along(row):$c},1,{position})"


def highest(terms: str) -> str:
    """The largest of some arithmetic on ranges. With MAX in place of LARGE, Gnumeric would take one row of them."""
    return f"SUMPRODUCT(LARGE({terms},1))"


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


class Kind(NamedTuple):
    """How a column of machinery looks. Having no stored values, it cannot be fitted to them."""

    style: str
    width: float


WHOLE, PACKED, DECIMAL = Kind("count", 9), Kind("count", 17), Kind("decimal", 10)
NUMBER, WORD, PHRASE = Kind("right", 12), Kind("indent", 16), Kind("indent", 36)


class Working(Listing):
    """A table of machinery. An empty column follows each column, or each group that does not depend on itself.

    In a hard recalculation LibreOffice works on neighbouring columns at once, and reports a circle if one feeds another
    by way of a third cell.
    """

    def column(self, heading: str, kind: Kind = WHOLE) -> Column:
        return self.group([heading], kind)[0]

    def columns(self, heading: str, count: int, kind: Kind = WHOLE) -> Columns:
        return self.group([f"{heading} {number}" for number in range(1, count + 1)], kind)

    def group(self, headings: Sequence[str], kind: Kind) -> Columns:
        heads = self._headings.add_all(headings, "indent" if kind in (WORD, PHRASE) else "right")
        for head, heading in zip(heads, headings):
            self._widen(head, max(kind.width, min(len(heading) + 3, _WIDEST_HEADING)))
        self._widen(self._headings.add(None), _GAP_WIDTH)
        return Columns([Column(head, self.rows, kind.style) for head in heads])

    def _widen(self, head: Cell, width: float) -> None:
        self.sheet.widths[head.column] = max(self.sheet.widths.get(head.column, 0), width)


def joined(groups: Iterable[Columns]) -> Columns:
    """Several groups as one. A position along it counts the empty columns too."""
    return Columns([column for group in groups for column in group])


def working(sheet: Sheet, title: str, rows: int) -> Working:
    """A further table on a sheet of machinery, under a title."""
    sheet.section(title)
    return Working(sheet, rows)
