"""Settings: what the user chooses. The cells that report back are filled in once the machinery stands."""

from dataclasses import dataclass
from enum import Enum

from xltree.emitter.criteria import FORMULAS
from xltree.live_workbook.capacity import Capacity
from xltree.live_workbook.choices import CUTS, OVERRIDES, FirstRow, Role
from xltree.live_workbook.criteria import offered_criteria
from xltree.live_workbook.node_names import node_name
from xltree.live_workbook.start import Start
from xltree.live_workbook.tables import Listing
from xltree.xlsx.cells import REST, Area, Cell
from xltree.xlsx.formulas import Value
from xltree.xlsx.sheet import Other, Sheet
from xltree.xlsx.theme import formatted

LAST_COLUMN, NO_LIMIT = "(the last column)", "no limit"
# As text, so that a pick such as 1.2 or 10-14 does not turn into a number or a date.
TEXT_INPUT = formatted("input left", "@")
STATUS_HEIGHT = 30  # two lines, for whatever it may come to say
# Rows do not grow with what is pasted, so a column of names is wide, and a still longer name shrinks.
NAME_WIDTH = 32

_DEEPEST_OFFERED = 60


class Limit(Enum):
    """While one of these warns, no tree is shown."""

    DATA = "Data"
    RECORDS = "Records"
    COLUMNS = "Columns"
    CLASS = "Class"
    CLASSES = "Classes"
    NUMBERS = "Numbers"
    VALUES = "Values"
    SPELLING = "Spelling"
    CHOICES = "Choices"
    WORKING = "Working"


class Caution(Enum):
    """While one of these warns, the tree is shown under the warning."""

    HEADER = "Header"
    TOTALS = "Totals"
    STRANGERS = "Odd rows"
    COUNTS = "Counts"
    DATES = "Dates"
    TEXT_DATES = "Dates as text"
    GAPS = "Gaps"
    SPLITS = "Splits"
    LEVELS = "Levels"


# The status gives the first warning. These come first, since what they find sets off the others too.
_CAUSES = (
    *(Limit.DATA, Limit.RECORDS, Limit.COLUMNS, Limit.CLASS),
    *(Caution.HEADER, Caution.TOTALS, Caution.COUNTS, Caution.TEXT_DATES),
)


class ColumnReport(Listing):
    def __init__(self, sheet: Sheet, rows: int) -> None:
        super().__init__(sheet, rows)
        self.name = self.column("Column")
        self.taken_as = self.column("Taken as")


class Exceptions(Listing):
    """They go by a column's name, so that they follow it when it moves and lapse when another table is pasted."""

    def __init__(self, sheet: Sheet, rows: int) -> None:
        super().__init__(sheet, rows)
        self.name = self.column("Column")
        self.role = self.column("Use")
        self.cut_at = self.column("Cut at")
        self.order = self.column("Order of labels")
        self.outcome = self.column("Outcome")


class Overrides(Listing):
    def __init__(self, sheet: Sheet) -> None:
        super().__init__(sheet, OVERRIDES)
        self.node = self.column("Node")
        self.attribute = self.column("Split on")
        self.outcome = self.column("Outcome")


@dataclass(frozen=True)
class Settings:
    sheet: Sheet
    status: Cell
    target: Cell
    criterion: Cell
    max_depth: Cell
    min_size: Cell
    cut_at: Cell
    first_row: Cell
    columns: ColumnReport
    exceptions: Exceptions
    overrides: Overrides
    checks: dict[Limit | Caution, Cell]

    @property
    def inputs(self) -> list[Area]:
        exceptions, overrides = self.exceptions, self.overrides
        return [
            self.target.to(self.first_row),
            exceptions.name[0].to(exceptions.order[exceptions.rows - 1]),
            overrides.node[0].to(overrides.attribute[overrides.rows - 1]),
        ]


def write_settings(start: Start, capacity: Capacity) -> Settings:
    def add_choice(label: str, value: Value, about: str, choices: list[str], other: Other = Other.REFUSED) -> Cell:
        line = sheet.labelled(label)
        cell = line.add(value, "input left")
        line.add(about, "lead indent", REST)
        if choices:
            sheet.offer(cell.area, choices, other)
        return cell

    sheet, table, options = Sheet("Settings"), start.table, start.problem.options
    sheet.open(
        "A decision tree that regrows itself",
        "Clear Data and paste any table into it at A1. Every other sheet follows.",
    )
    status = sheet.say(None, "check bold")
    sheet.heights[status.row] = STATUS_HEIGHT
    sheet.block("How to grow the tree")
    target = LAST_COLUMN if table.target is table.columns[-1] else table.target_name
    criterion, criteria = FORMULAS[start.problem.criterion].title, [formulas.title for formulas in offered_criteria()]
    depth = NO_LIMIT if options.max_depth is None else options.max_depth
    depths = [NO_LIMIT, *map(str, range(min(capacity.levels, _DEEPEST_OFFERED) + 1))]
    sizes, about_size = ["2", "3", "4", "5", "10", "20", "50"], "A node with fewer records is not split."
    about_cuts = "At each node: the best threshold, or the mean or median of its records."
    settings = Settings(
        sheet=sheet,
        status=status,
        target=add_choice("Class column", target, "The column to predict.", []),
        criterion=add_choice("Criterion", criterion, "How a split is scored.", criteria),
        max_depth=add_choice("Maximum depth", depth, "The most questions on a path.", depths),
        min_size=add_choice("Minimum size", options.min_split, about_size, sizes, Other.QUERIED),
        cut_at=add_choice("Cut numbers at", options.thresholds.value, about_cuts, list(CUTS)),
        first_row=add_choice("Row 1 is", start.first_row.value, "On Data, and on Test.", list(FirstRow)),
        columns=_write_columns(sheet, capacity),
        exceptions=_write_exceptions(sheet, start, capacity),
        overrides=_write_overrides(sheet, start),
        checks=_write_checks(sheet),
    )
    sheet.checks += [status, *settings.checks.values()]
    sheet.widths |= {1: NAME_WIDTH, 2: NAME_WIDTH, 3: 20, 4: 30, 5: 22}
    return settings


def _write_columns(sheet: Sheet, capacity: Capacity) -> ColumnReport:
    sheet.block("The columns")
    return ColumnReport(sheet, capacity.columns)


def _write_exceptions(sheet: Sheet, start: Start, capacity: Capacity) -> Exceptions:
    sheet.block(
        "Exceptions",
        "Pick a column, then say how to use it, where to cut it (you may type a threshold), "
        "or how its labels run, as in Low; Medium; High.",
    )
    exceptions = Exceptions(sheet, capacity.columns)
    for row in range(exceptions.rows):
        exceptions.name[row].style = exceptions.order[row].style = TEXT_INPUT
        exceptions.role[row].style = exceptions.cut_at[row].style = "input left"
    for row, (name, (role, order)) in enumerate(start.exceptions.items()):
        exceptions.name[row].set(name)
        exceptions.role[row].set(role.value if role else None)
        exceptions.order[row].set(order or None)
    sheet.offer(exceptions.role.area, list(Role))
    sheet.offer(exceptions.cut_at.area, list(CUTS), Other.TAKEN)
    return exceptions


def _write_overrides(sheet: Sheet, start: Start) -> Overrides:
    sheet.block("What if?", "Pick a node and an attribute to split it on instead. Empty the row to go back.")
    overrides = Overrides(sheet)
    for row in range(OVERRIDES):
        overrides.node[row].style = overrides.attribute[row].style = TEXT_INPUT
    for row, place in enumerate(place for place in start.tree.places if place.id in start.problem.forced_splits):
        overrides.node[row].set(node_name(place.id))
        overrides.attribute[row].set(place.column.name)
    return overrides


def _write_checks(sheet: Sheet) -> dict[Limit | Caution, Cell]:
    sheet.block("Checks")
    checks: list[Limit | Caution] = [*_CAUSES, *Limit, *Caution]
    cells = {check: sheet.labelled(check.value).add(None, "check", REST) for check in dict.fromkeys(checks)}
    sheet.heights |= {cell.row: STATUS_HEIGHT for cell in cells.values()}
    return cells
