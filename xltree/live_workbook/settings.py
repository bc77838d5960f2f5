"""Settings: what the user chooses. The cells that report back are filled in once the machinery stands."""

from dataclasses import dataclass
from enum import Enum

from xltree.choices import Statistic
from xltree.emitter.criteria import FORMULAS
from xltree.live_workbook.capacity import Capacity
from xltree.live_workbook.criteria import offered_criteria
from xltree.live_workbook.node_names import node_name
from xltree.live_workbook.start import Role, Start
from xltree.live_workbook.tables import Listing
from xltree.xlsx.cells import REST, Cell
from xltree.xlsx.formulas import Value
from xltree.xlsx.sheet import Other, Sheet
from xltree.xlsx.theme import formatted

LAST_COLUMN, NO_LIMIT = "(the last column)", "no limit"
OVERRIDES = 10
# As text, so that a pick such as 1.2 or 10-14 does not turn into a number or a date.
TEXT_INPUT = formatted("input left", "@")

_DEEPEST_OFFERED = 60


class Limit(Enum):
    RECORDS = "Records"
    COLUMNS = "Columns"
    CLASS = "Class"
    CLASSES = "Classes"
    NUMBERS = "Numbers"
    VALUES = "Values"
    SPELLING = "Spelling"
    CHOICES = "Choices"
    SPLITS = "Splits"
    LEVELS = "Levels"


class ColumnSettings(Listing):
    def __init__(self, sheet: Sheet, rows: int) -> None:
        super().__init__(sheet, rows)
        self.name = self.column("Column")
        self.role = self.column("Use")
        self.cut_at = self.column("Cut numbers at")
        self.taken_as = self.column("Taken as")
        self.threshold = self.column("Threshold")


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
    columns: ColumnSettings
    overrides: Overrides
    limits: dict[Limit, Cell]


def write_settings(start: Start, capacity: Capacity) -> Settings:
    def add_choice(label: str, value: Value, about: str) -> Cell:
        line = sheet.labelled(label)
        cell = line.add(value, "input left")
        line.add(about, "lead indent", REST)
        return cell

    sheet, table, options = Sheet("Settings"), start.table, start.problem.options
    sheet.open(
        "A decision tree that regrows itself",
        "Clear Data and paste any table into it, with its header in row 1 from A1. Every other sheet follows.",
    )
    status = sheet.say(None, "check bold")
    sheet.block("How to grow the tree")
    chosen_target = LAST_COLUMN if table.target is table.columns[-1] else table.target_name
    target = add_choice("Class column", chosen_target, "The column to predict.")
    criterion = add_choice("Criterion", FORMULAS[start.problem.criterion].title, "How a split is scored.")
    depth = NO_LIMIT if options.max_depth is None else options.max_depth
    max_depth = add_choice("Maximum depth", depth, "The most questions on a path.")
    min_size = add_choice("Minimum size", options.min_split, "A node with fewer records is not split.")
    sheet.offer(criterion.area, [formulas.title for formulas in offered_criteria()])
    sheet.offer(max_depth.area, [NO_LIMIT, *map(str, range(min(capacity.levels, _DEEPEST_OFFERED) + 1))])
    sheet.offer(min_size.area, ["2", "3", "4", "5", "10", "20", "50"], Other.QUERIED)

    columns, overrides = _write_columns(sheet, start, capacity), _write_overrides(sheet, start)
    sheet.block("Limits")
    limits = {limit: sheet.labelled(limit.value).add(None, "check", REST) for limit in Limit}
    sheet.checks += [status, *limits.values()]
    sheet.widths |= {1: 24, 2: 22, 3: 16, 4: 24, 5: 14}
    return Settings(
        sheet=sheet,
        status=status,
        target=target,
        criterion=criterion,
        max_depth=max_depth,
        min_size=min_size,
        columns=columns,
        overrides=overrides,
        limits=limits,
    )


def _write_columns(sheet: Sheet, start: Start, capacity: Capacity) -> ColumnSettings:
    sheet.block(
        "The columns", "A column of numbers is cut once, at its mean, at its median, or at a threshold that you type."
    )
    columns = ColumnSettings(sheet, capacity.columns)
    for row in range(capacity.columns):
        role = start.roles[row] if row < len(start.roles) else Role.AUTOMATIC
        columns.role[row].set(role.value).style = "input left"
        columns.cut_at[row].set(start.statistic.value).style = "input left"
    sheet.offer(columns.role.area, list(Role))
    sheet.offer(columns.cut_at.area, [Statistic.MEAN, Statistic.MEDIAN], Other.TAKEN)
    return columns


def _write_overrides(sheet: Sheet, start: Start) -> Overrides:
    sheet.block("What if?", "Pick a node and an attribute to split it on instead. Empty the row to go back.")
    overrides = Overrides(sheet)
    for row in range(OVERRIDES):
        overrides.node[row].style = overrides.attribute[row].style = TEXT_INPUT
    for row, (node, forced) in zip(range(OVERRIDES), start.problem.forced_splits.items()):
        overrides.node[row].set(node_name(node))
        overrides.attribute[row].set(start.table.attribute_names[forced.attribute])
    return overrides
