"""A sheet as it is described, row by row from the top."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property
from typing import NamedTuple

from xltree.xlsx.cells import REST, Area, Cell, FilledDown, Strip
from xltree.xlsx.formulas import HARD_SPACE, WARNING, Content, Failure, Formula, Value, constant, guarded, not_a_warning

CHART_ROWS, CHART_WIDTH = 18, 62
# Wide enough for a sentence.
PAGE_WIDTH = 105

# Around a sheet's name in a formula, until it is known on which sheet the formula stands.
_OPEN, _CLOSE = "\x01", "\x02"


class Plot(Enum):
    LINES = auto()
    STEPS = auto()  # lines with no markers
    POINTS = auto()
    BARS = auto()
    COLUMNS = auto()


class Role(Enum):
    """What a series is for, which decides how it is drawn."""

    DATA = auto()
    GUIDE = auto()  # a faint line to compare with
    MARK = auto()  # a point to draw the eye to


class Series(NamedTuple):
    name: str
    x: Area  # or the bars' names
    y: Area
    role: Role = Role.DATA


@dataclass(frozen=True)
class Chart:
    title: str
    corner: Cell
    x_title: str
    y_title: str
    series: Sequence[Series]
    plot: Plot = Plot.LINES
    unit_square: bool = False
    goes_below_zero: bool = False
    x_range: tuple[float, float] | None = None
    beside: int = 0  # how many charts of its size stand between it and its corner
    log_x: bool = False
    scale: float = 1  # of the usual width and height


class Highlight(NamedTuple):
    area: Area
    condition: str
    style: str


class Other(Enum):
    """What becomes of a value that is typed into a dropdown, and is not on its list."""

    REFUSED = auto()
    QUERIED = auto()
    TAKEN = auto()


class Dropdown(NamedTuple):
    area: Area
    source: str
    other: Other


@dataclass(eq=False)
class Sheet:
    name: str
    about: str = ""
    cells: dict[tuple[int, int], Cell] = field(default_factory=dict)
    strips: list[Strip] = field(default_factory=list)
    filled_down: list[FilledDown] = field(default_factory=list)
    row_styles: dict[int, str] = field(default_factory=dict)
    highlights: list[Highlight] = field(default_factory=list)
    dropdowns: list[Dropdown] = field(default_factory=list)
    checks: list[Cell] = field(default_factory=list)
    charts: list[Chart] = field(default_factory=list)
    widths: dict[int, float] = field(default_factory=dict)
    heights: dict[int, float] = field(default_factory=dict)
    block_starts: list[int] = field(default_factory=list)  # rows where a printed page may begin
    names: dict[str, Area] = field(default_factory=dict)  # defined for the whole workbook
    hidden: bool = False
    frozen: tuple[int, int] = (0, 0)  # rows and columns
    least_width: float = 0
    one_page: bool = False  # shrunk to print on one
    grid: bool = False
    row: int = 1  # the next free row

    @cached_property
    def quoted(self) -> str:
        return self.name if self.name.isalpha() else "'" + self.name.replace("'", "''") + "'"

    @cached_property
    def prefix(self) -> str:
        return f"{_OPEN}{self.quoted}!{_CLOSE}"

    def resolve(self, formula: str) -> str:
        """As it reads on this sheet, whose own name it then does without."""
        return formula.replace(self.prefix, "").replace(_OPEN, "").replace(_CLOSE, "")

    def put(self, row: int, column: int, content: Content, style: str = "", span: int = 1) -> Cell:
        cell = self.cells[row, column] = Cell(self, row, column, style=style, span=span).set(content)
        return cell

    def cell(self, row: int, column: int, style: str = "") -> Cell:
        """The cell that is there, or else a new one in this style."""
        return self.cells.get((row, column)) or self.put(row, column, None, style)

    def value_at(self, row: int, column: int) -> Value | None:
        if cell := self.cells.get((row, column)):
            return cell.value
        return next((strip.value_at(row) for strip in self.strips if strip.head.column == column), None)

    def fill_down(self, area: Area, formula: str, style: str = "") -> None:
        self.filled_down.append(FilledDown(area, self.resolve(formula), style))

    def line(self, style: str = "") -> "Line":
        """Start the next free row. `style` runs across the whole sheet."""
        if style:
            self.row_styles[self.row] = style
        self.row += 1
        return Line(self, self.row - 1)

    def labelled(self, label: str, row_style: str = "") -> "Line":
        """Start the next free row with a label."""
        line = self.line(row_style)
        line.add(label, "label")
        return line

    def skip(self, rows: int = 1) -> None:
        self.row += rows

    def open(self, title: str, lead: str = "") -> None:
        self.line().add(title, "title")
        self.say(lead or self.about, "lead")
        self.least_width = PAGE_WIDTH

    def say(self, sentence: Content, style: str = "sentence") -> Cell:
        return self.line().add(sentence, style, REST)

    def block(self, title: Content, lead: str = "") -> Cell:
        """Leave a gap, and start something that should stay together on a page, under a band."""
        self.start_block()
        cell = self.line("band").add(title, "band")
        if lead:
            self.say(lead, "lead")
        return cell

    def section(self, title: Content) -> Cell:
        """A block within a block."""
        self.start_block()
        return self.line().add(title, "section")

    def start_block(self, gap: int = 1) -> None:
        self.skip(gap)
        self.block_starts.append(self.row)

    def headings(self, left: Sequence[Value], right: Sequence[Value] = ()) -> list[Cell]:
        """A table's headings: over text, then over numbers."""
        line = self.line()
        return line.add_all(left, "heading left") + line.add_all(right, "heading right")

    def highlight(self, area: Area, condition: str, style: str) -> None:
        self.highlights.append(Highlight(area, self.resolve(condition), style))

    def offer(self, area: Area, choices: Area | Sequence[str], other: Other = Other.REFUSED) -> None:
        source = f"{choices:$}" if isinstance(choices, Area) else '"' + ",".join(choices) + '"'
        self.dropdowns.append(Dropdown(area, self.resolve(source), other))

    def chart(self, chart: Chart) -> None:
        self.charts.append(chart)
        self.row = max(self.row, chart.corner.row + round(CHART_ROWS * chart.scale))

    @property
    def home(self) -> Cell:
        return Cell(self, 1, 1)

    @property
    def bottom(self) -> int:
        areas = [strip.area for strip in self.strips] + [run.area for run in self.filled_down]
        return max([row for row, _ in self.cells] + [area.bottom for area in areas])

    @property
    def last_column(self) -> int:
        return max(cell.column + max(cell.span, 1) - 1 for cell in self)

    @property
    def check_areas(self) -> list[Area]:
        """For each column that has checks, the rows that they span. An area ends at a heading that looks like one."""
        if not self.checks:
            return []
        signs = [cell for cell in self if isinstance(cell.value, str) and cell.value.startswith(WARNING)]
        lookalikes = [cell for cell in signs if cell not in self.checks]
        rows_by_area = defaultdict(list)
        for cell in self.checks:
            lookalikes_above = sum(other.column == cell.column and other.row < cell.row for other in lookalikes)
            rows_by_area[cell.column, lookalikes_above].append(cell.row)
        return [Area(self, min(rows), column, max(rows), column) for (column, _), rows in rows_by_area.items()]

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

    def add_all(self, contents: Sequence[Content], style: str = "") -> list[Cell]:
        return [self.add(content, style) for content in contents]

    def at(self, column: int) -> "Line":
        self.column = column
        return self

    def check(self, failures: Sequence[Failure], fine: Formula | str, style: str = "check") -> Cell:
        """Reads `fine` until a failure's condition holds, and then warns."""
        formula, value = fine if isinstance(fine, Formula) else constant(fine)
        if str(value).startswith(WARNING):
            formula, value = f'"{HARD_SPACE}"&{formula}', not_a_warning(str(value))
        formula = guarded(failures, formula, on_error="A cell that this depends on is in error.")
        cell = self.add(Formula(formula, value), style, REST)
        self.sheet.checks.append(cell)
        return cell
