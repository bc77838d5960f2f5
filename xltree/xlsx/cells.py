"""What sheets are described in.

A formula is an f-string of handles: `f"SUM({first.to(last)})/{total:$}"`. After the colon, `$` anchors a handle,
`$c` only its column and `$r` only its row. The sheet's name appears only when the formula stands on another sheet.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from xltree.arrays import Array
from xltree.xlsx.addresses import column_letters

Value = str | float

WARNING = "⚠"
# Stands for the row in a formula that fills a whole column.
ROW = "\x03"
# As a span: up to the sheet's last column.
REST = 0

# In an xlsx file _x0041_ means the letter A, and programs disagree on where.
ESCAPE_LIKE = re.compile("_(?=x[0-9A-Fa-f]{4}_)")

_OPEN, _CLOSE = "\x01", "\x02"
_LITERAL_PIECE = 120


class Formula(NamedTuple):
    text: str
    value: Value  # the planner's own result


Content = Value | Formula | None


def literal(value: Value) -> str:
    """A value as it is written in a formula. Long text is joined from pieces that Excel accepts."""
    if not isinstance(value, str):
        return f"{value + 0.0:.15G}"
    pieces = [value] if len(value.encode("utf-16-le")) <= 500 else _pieces(value)
    return ESCAPE_LIKE.sub('_"&"', "&".join('"' + piece.replace('"', '""') + '"' for piece in pieces))


def _pieces(text: str) -> list[str]:
    return [text[start : start + _LITERAL_PIECE] for start in range(0, len(text), _LITERAL_PIECE)]


_ANCHORS = {"": ("", ""), "$": ("$", "$"), "$c": ("$", ""), "$r": ("", "$")}


def _address(row: int | str, column: int, anchor: str) -> str:
    on_column, on_row = _ANCHORS[anchor]
    return f"{on_column}{column_letters(column)}{on_row}{row}"


class Area(NamedTuple):
    sheet: "Sheet"
    top: int
    left: int
    bottom: int
    right: int

    def address(self, anchor: str = "") -> str:
        first, last = _address(self.top, self.left, anchor), _address(self.bottom, self.right, anchor)
        return first if first == last else f"{first}:{last}"

    def __format__(self, anchor: str) -> str:
        return self.sheet.prefix + self.address(anchor)

    @property
    def single(self) -> bool:
        return (self.top, self.left) == (self.bottom, self.right)

    def item(self, position: object) -> str:
        """The nth cell of a line. Gnumeric's INDEX takes no single cell, and needs both coordinates in a row."""
        if self.single:
            return f"IF({position}=1,{self:$},NA())"
        return f"INDEX({self:$},{'1,' * (self.top == self.bottom)}{position})"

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

    def to(self, last: "Cell") -> Area:
        return Area(self.sheet, self.row, self.column, last.row, last.column)

    @property
    def area(self) -> Area:
        return self.to(self)

    @property
    def address(self) -> str:
        return _address(self.row, self.column, "")

    def __format__(self, anchor: str) -> str:
        return self.sheet.prefix + _address(self.row, self.column, anchor)

    def copy(self) -> Formula:
        assert self.value is not None
        return Formula(f"{self}", self.value)


def across(cells: Sequence[Cell]) -> Area:
    return cells[0].to(cells[-1])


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
        return _address(ROW, self.head.column, "")

    @cached_property
    def _anchored(self) -> str:
        return format(self.area, "$")

    def __format__(self, anchor: str) -> str:
        return self._anchored


@dataclass(frozen=True)
class Chart:
    title: str
    corner: Cell
    x_title: str
    y_title: str
    series: Sequence[tuple[str, Area, Area]]  # name, x or categories, y
    kind: str = "lines"  # lines, points or bars
    unit_square: bool = False


CHART_ROWS, CHART_WIDTH = 18, 62


@dataclass(eq=False)
class Sheet:
    name: str
    about: str = ""
    cells: dict[tuple[int, int], Cell] = field(default_factory=dict)
    strips: list[Strip] = field(default_factory=list)
    row_styles: dict[int, str] = field(default_factory=dict)
    highlights: list[tuple[Area, str, str]] = field(default_factory=list)  # where, when, and the style
    dropdowns: list[tuple[Area, str, str]] = field(default_factory=list)  # where, the list, and what else brings
    checks: list[Cell] = field(default_factory=list)
    charts: list[Chart] = field(default_factory=list)
    widths: dict[int, float] = field(default_factory=dict)
    heights: dict[int, float] = field(default_factory=dict)
    block_starts: list[int] = field(default_factory=list)  # rows where a printed page may begin
    frozen: tuple[int, int] = (0, 0)
    least_width: float = 0
    grid: bool = False
    row: int = 1  # the next free row

    def __post_init__(self) -> None:
        self.quoted = self.name if self.name.isalpha() else "'" + self.name.replace("'", "''") + "'"
        self.prefix = f"{_OPEN}{self.quoted}!{_CLOSE}"

    def resolve(self, formula: str) -> str:
        return formula.replace(self.prefix, "").replace(_OPEN, "").replace(_CLOSE, "")

    def put(self, row: int, column: int, content: Content, style: str = "", span: int = 1) -> Cell:
        cell = self.cells[row, column] = Cell(self, row, column, style=style, span=span).set(content)
        return cell

    def line(self, style: str = "") -> "Line":
        """Start the next free row. `style` runs across the whole sheet."""
        if style:
            self.row_styles[self.row] = style
        self.row += 1
        return Line(self, self.row - 1)

    def skip(self, rows: int = 1) -> None:
        self.row += rows

    def open(self, title: str, lead: str = "") -> None:
        self.line().add(title, "title")
        self.say(lead or self.about, "lead")
        self.least_width = 105

    def say(self, sentence: Content, style: str = "sentence") -> Cell:
        return self.line().add(sentence, style, REST)

    def block(self, title: Content, style: str = "band") -> Cell:
        """Leave a gap and start something that should stay together on a page."""
        self.skip()
        self.block_starts.append(self.row)
        return self.line(style if style == "band" else "").add(title, style)

    def headings(self, left: Sequence[Value], right: Sequence[Value] = ()) -> list[Cell]:
        """A table's headings: over text, then over numbers."""
        line = self.line()
        return [line.add(text, "heading left") for text in left] + [line.add(text, "heading right") for text in right]

    def highlight(self, area: Area, condition: str, style: str) -> None:
        self.highlights.append((area, self.resolve(condition), style))

    def offer(self, area: Area, choices: Area | Sequence[str], otherwise: str = "stop") -> None:
        """A dropdown. Anything else typed there brings a "stop", a "warning", or with "" nothing."""
        source = f"{choices:$}" if isinstance(choices, Area) else '"' + ",".join(choices) + '"'
        self.dropdowns.append((area, self.resolve(source), otherwise))

    def chart(self, chart: Chart) -> None:
        self.charts.append(chart)
        self.row = max(self.row, chart.corner.row + CHART_ROWS)

    @property
    def home(self) -> Cell:
        return Cell(self, 1, 1)

    def __iter__(self) -> Iterator[Cell]:
        return iter(self.cells.values())


@dataclass
class Line:
    """Writes one row from left to right."""

    sheet: Sheet
    row: int
    column: int = 1

    def add(self, content: Content, style: str = "", span: int = 1) -> Cell:
        cell = self.sheet.put(self.row, self.column, content, style, span)
        self.column += span
        return cell

    def at(self, column: int) -> "Line":
        self.column = column
        return self

    def check(self, failures: Sequence[tuple[str, str]], fine: Formula | str, style: str = "check") -> Cell:
        """Reads `fine` until a failure's condition holds, and then warns with that failure's text formula."""
        text, value = fine if isinstance(fine, Formula) else (literal(fine), fine)
        for condition, message in reversed(failures):
            warning = f'"{WARNING} {message[1:]}' if message.startswith('"') else f'"{WARNING} "&{message}'
            text = f"IF({condition},{warning},{text})"
        cell = self.add(
            Formula(f'IFERROR({text},"{WARNING} A cell that this depends on is in error.")', value), style, REST
        )
        self.sheet.checks.append(cell)
        return cell
