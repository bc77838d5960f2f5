"""The machinery's tables and their columns. The other modules here give them formulas.

Each level has a fixed number of slots, handed out in order to the nodes that it splits.
"""

from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, pairwise

from xltree.live_workbook.capacity import Capacity
from xltree.live_workbook.criteria import ChosenCriterion, offered_criteria
from xltree.live_workbook.settings import OVERRIDES, Settings
from xltree.live_workbook.tables import Column, Columns, Listing
from xltree.xlsx.cells import Area
from xltree.xlsx.sheet import Sheet


class Totals(Listing):
    def __init__(self, sheet: Sheet) -> None:
        super().__init__(sheet, 1)
        self.width = self.column("Columns")[0]
        self.target = self.column("Class column")[0]
        self.classes = self.column("Classes")[0]
        self.records = self.column("Records")[0]
        self.left_out = self.column("Left out")[0]


class DataColumns(Listing):
    """A row for each column of Data."""

    def __init__(self, sheet: Sheet, capacity: Capacity) -> None:
        super().__init__(sheet, capacity.columns)
        self.number = self.column("No.")
        self.cells = self.column("Cells")
        self.filled = self.column("Filled")
        self.name = self.column("Name")
        self.known = self.column("Known")
        self.numbers = self.column("Numbers")
        self.different = self.column("Different")
        self.is_number = self.column("Is number")
        self.candidate = self.column("Candidate")
        self.identifier = self.column("Identifier")
        self.used = self.column("Used")
        self.cut = self.column("Cut")
        self.branches = self.column("Branches")
        self.rows_to_here = self.column("Rows to here")
        self.keys = self.columns("Key", capacity.labels)
        self.labels = self.columns("Label", capacity.labels)


class DataRows(Listing):
    """A row for each row of Data."""

    def __init__(self, sheet: Sheet, capacity: Capacity) -> None:
        super().__init__(sheet, capacity.records)
        self.number = self.column("No.")
        self.filled = self.column("Filled")
        self.counts = self.column("Counts")
        self.actual = self.column("Class")
        self.all_codes = self.column("Codes")
        self.pattern = self.column("Pattern")
        self.pattern_squared = self.column("Pattern²")
        self.nodes = self.columns("Node", capacity.levels)
        self.slots = self.columns("Slot", capacity.levels)
        self.leaf = self.column("Leaf")
        self.predicted = self.column("Predicted")
        self.cells = self.columns("Cell", capacity.columns)
        self.keys = self.columns("Key", capacity.columns)
        self.firsts = self.columns("First", capacity.columns)
        self.codes = self.columns("Code", capacity.columns)


class Choices(Listing):
    """Settings, as numbers."""

    def __init__(self, sheet: Sheet) -> None:
        super().__init__(sheet, 1)
        criteria = [formulas.criterion for formulas in offered_criteria()]
        self.criterion = ChosenCriterion(self.column("Criterion")[0], criteria)
        self.max_depth = self.column("Greatest depth")[0]
        self.min_size = self.column("Least size")[0]


class OverrideKeys(Listing):
    def __init__(self, sheet: Sheet) -> None:
        super().__init__(sheet, OVERRIDES)
        self.node = self.column("Node")
        self.attribute = self.column("Column")


class Slots(Listing):
    def __init__(self, sheet: Sheet, capacity: Capacity) -> None:
        super().__init__(sheet, sum(capacity.slots))
        self.level = self.column("Level")
        self.number = self.column("Slot")
        self.node = self.column("Node")
        self.records = self.column("Records")
        self.before = self.column("Before")
        self.best = self.column("Best")
        self.wanted = self.column("Wanted")
        self.attribute = self.column("Column")
        self.branches = self.column("Branches")


class Counts(Listing):
    """A row for each slot, column and value. A column's scores stand in its first row."""

    def __init__(self, sheet: Sheet, capacity: Capacity) -> None:
        super().__init__(sheet, sum(capacity.slots) * capacity.rows_a_slot)
        self.slot = self.column("Slot")
        self.attribute = self.column("Column")
        self.value = self.column("Value")
        self.counts = self.columns("Count", capacity.classes)
        self.records = self.column("Records")
        self.impurity = self.column("Impurity")
        self.share_term = self.column("Share term")
        self.branches = self.column("Rows")
        self.weighted = self.column("Weighted")
        self.gain = self.column("Gain")
        self.split_info = self.column("Split info")
        self.score = self.column("Score")
        self.rank = self.column("Rank")


class Nodes(Listing):
    def __init__(self, sheet: Sheet, capacity: Capacity) -> None:
        super().__init__(sheet, 1 + sum(capacity.slots) * capacity.values)
        self.number = self.column("No.")
        self.exists = self.column("Exists")
        self.depth = self.column("Depth")
        self.name = self.column("Name")
        self.branch = self.column("Branch")
        self.path = self.column("Path")
        self.records = self.column("Records")
        self.majority = self.column("Class")
        self.why_leaf = self.column("Why leaf")
        self.slot = self.column("Slot")
        self.asks = self.column("Asks")
        self.first_child = self.column("First child")
        self.size = self.column("Size")
        self.order = self.column("Order")
        self.counts = self.columns("Count", capacity.classes)


class Order(Listing):
    """What each row of the sheets that people read shows."""

    def __init__(self, sheet: Sheet, rows: int) -> None:
        super().__init__(sheet, rows)
        self.tree_node = self.column("Node")
        self.is_leaf = self.column("Is leaf")
        self.leaves_so_far = self.column("Leaves so far")
        self.rule_node = self.column("Rule's node")
        self.attribute = self.column("Column")
        self.value = self.column("Value")


@dataclass(frozen=True, eq=False)
class Machinery:
    settings: Settings
    capacity: Capacity
    pasted: Area
    totals: Totals
    columns: DataColumns
    class_choices: Column
    class_names: Columns
    records: DataRows
    choices: Choices
    overrides: OverrideKeys
    slots: Slots
    counts: Counts
    nodes: Nodes
    order: Order

    @property
    def sheets(self) -> list[Sheet]:
        tables = (self.columns, self.records, self.slots, self.counts, self.nodes, self.order)
        return [table.sheet for table in tables]

    @cached_property
    def slot_rows(self) -> list[range]:
        """For each level."""
        return _ranges(self.capacity.slots)

    @cached_property
    def node_rows(self) -> list[range]:
        """For each depth."""
        return _ranges([1, *(slots * self.capacity.values for slots in self.capacity.slots)])

    def count_rows(self, slot: int) -> range:
        return range(slot * self.capacity.rows_a_slot, (slot + 1) * self.capacity.rows_a_slot)


def _ranges(sizes: list[int]) -> list[range]:
    return [range(start, end) for start, end in pairwise(accumulate(sizes, initial=0))]


def _sheet(name: str, title: str, lead: str, frozen: tuple[int, int] = (0, 0)) -> Sheet:
    sheet = Sheet(name, frozen=frozen)
    sheet.open(title, lead)
    return sheet


def lay_out_machinery(settings: Settings, data: Sheet, capacity: Capacity) -> Machinery:
    # Far larger than the capacity, and read only through INDEX, so that deleting rows or columns leaves enough.
    pasted = Area(data, 1, 1, 5 * capacity.records + 10, 4 * capacity.columns)

    lead = "What kind each column of Data is, and its values in the order in which they first appear."
    sheet = _sheet("Machinery - columns", "Machinery: the columns", lead)
    totals = Totals(sheet)
    sheet.skip()
    columns = DataColumns(sheet, capacity)
    sheet.skip()
    class_choices = Listing(sheet, capacity.columns + 1).column("Class choices")
    class_names = Listing(sheet, 1).columns("Class", capacity.classes)

    lead = "A row for each row of Data: its cells tidied, keys that match exactly, codes, and its node on each level."
    records = DataRows(_sheet("Machinery - records", "Machinery: the records", lead, frozen=(3, 1)), capacity)

    lead = "A slot for each node that is split, with its best attribute and any that overrides it."
    sheet = _sheet("Machinery - splits", "Machinery: the splits", lead)
    choices = Choices(sheet)
    sheet.skip()
    overrides = OverrideKeys(sheet)
    sheet.skip()
    slots = Slots(sheet, capacity)

    lead = "For each slot, column and value: the class counts and the impurity; for each column, its score."
    counts = Counts(_sheet("Machinery - counts", "Machinery: the counts", lead, frozen=(3, 0)), capacity)
    lead = "The root, then a row for each branch that each slot could have."
    nodes = Nodes(_sheet("Machinery - nodes", "Machinery: the nodes", lead, frozen=(3, 0)), capacity)
    lead = "Which node each row of Tree and of Rules shows, and which value each row of Node."
    order = Order(_sheet("Machinery - order", "Machinery: the order of rows", lead), nodes.rows)

    reading = (pasted, totals, columns, class_choices, class_names, records)
    return Machinery(settings, capacity, *reading, choices, overrides, slots, counts, nodes, order)
