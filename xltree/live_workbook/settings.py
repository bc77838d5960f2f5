"""Settings: what the user chooses. The cells that report back are filled in once the machinery stands."""

from xltree.live_workbook.capacity import Capacity
from xltree.live_workbook.start import AUTOMATIC, CRITERIA, IGNORE, LABELS, NO_LIMIT, USE, Start
from xltree.live_workbook.tables import Columns
from xltree.xlsx.cells import REST, Cell, Sheet, Value

OVERRIDES = 10
CHECKS = ("Records", "Columns", "Class", "Classes", "Numbers", "Values", "Spelling", "Choices", "Splits", "Levels")


class Settings:
    def __init__(self, start: Start, capacity: Capacity) -> None:
        sheet = self.sheet = Sheet("Settings")
        sheet.open(
            "A decision tree that regrows itself",
            "Clear Data and paste any table into it, with its header in row 1 from A1. Every other sheet follows.",
        )
        self.status = sheet.say(None, "check bold")
        sheet.block("How to grow the tree")
        options = start.options
        self.target = self._choice("Class column", start.target_choice, "The column to predict.")
        self.criterion = self._choice("Criterion", CRITERIA[options.criterion or "gini"], "How a split is scored.")
        depth = NO_LIMIT if options.max_depth is None else options.max_depth
        self.max_depth = self._choice("Maximum depth", depth, "The most questions on a path.")
        self.min_size = self._choice("Minimum size", options.min_split, "A node with fewer records is not split.")
        sheet.offer(self.criterion.area, list(CRITERIA.values()))
        sheet.offer(self.max_depth.area, [NO_LIMIT, *map(str, range(min(capacity.levels, 60) + 1))])
        sheet.offer(self.min_size.area, ["2", "3", "4", "5", "10", "20", "50"], otherwise="warning")
        sheet.block("The columns")
        sheet.say(
            "A column of numbers is cut once, at its mean, at its median, or at a threshold that you type.", "lead"
        )
        self.columns = Columns(sheet, capacity.columns, ["Column", "Use", "Cut numbers at", "Taken as", "Threshold"])
        for row in range(capacity.columns):
            self._input(self.columns.cell("Use", row), start.roles[row] if row < len(start.roles) else AUTOMATIC)
            self._input(self.columns.cell("Cut numbers at", row), start.statistic)
        sheet.offer(self.columns.down("Use"), [AUTOMATIC, IGNORE, USE, LABELS])
        sheet.offer(self.columns.down("Cut numbers at"), ["mean", "median"], otherwise="")
        sheet.block("What if?")
        sheet.say("Pick a node and an attribute to split it on instead. Empty the row to go back.", "lead")
        self.overrides = Columns(sheet, OVERRIDES, ["Node", "Split on", "Outcome"])
        given = list(start.overrides.items())
        for row in range(OVERRIDES):
            node, name = given[row] if row < len(given) else (None, None)
            self._input(self.overrides.cell("Node", row), node and f"Node {node}", "|@")
            self._input(self.overrides.cell("Split on", row), name, "|@")
        sheet.block("Limits")
        self.checks: dict[str, Cell] = {}
        for name in CHECKS:
            line = sheet.line()
            line.add(name, "label")
            self.checks[name] = line.add(None, "check", REST)
        sheet.checks += [self.status, *self.checks.values()]
        sheet.widths |= {1: 24, 2: 22, 3: 16, 4: 24, 5: 14}

    def _choice(self, label: str, value: Value, about: str) -> Cell:
        line = self.sheet.line()
        line.add(label, "label")
        cell = line.add(value, "input left")
        line.add(about, "lead indent", REST)
        return cell

    @staticmethod
    def _input(cell: Cell, value: Value | None, number_format: str = "") -> None:
        cell.value, cell.style = value, "input left" + number_format
