"""The machinery's tables and their columns. The other modules here give them formulas.

Each level has a fixed number of slots, handed out in order to the nodes that it splits.
"""

from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate

from xltree.live_workbook.capacity import Capacity
from xltree.live_workbook.choices import OVERRIDES
from xltree.live_workbook.criteria import ChosenCriterion, offered_criteria
from xltree.live_workbook.machinery.cell_text import CellText
from xltree.live_workbook.pasted import Pasted
from xltree.live_workbook.settings import Settings
from xltree.live_workbook.tables import DECIMAL, NUMBER, PACKED, PHRASE, WORD, Columns, Kind, Working, joined, working
from xltree.xlsx.sheet import Sheet

_LEAD_SPAN = 16


class Choices(Working):
    """Settings, as numbers."""

    def __init__(self, sheet: Sheet) -> None:
        super().__init__(sheet, 1)
        criteria = [formulas.criterion for formulas in offered_criteria()]
        self.criterion = ChosenCriterion(self.column("Criterion")[0], criteria)
        self.by_errors = self.column("By errors")[0]
        self.max_depth = self.column("Greatest depth")[0]
        self.min_size = self.column("Least size")[0]
        self.header_rows = self.column("Header rows")[0]
        self.trusted = self.column("Within limits")[0]


class Totals(Working):
    def __init__(self, sheet: Sheet) -> None:
        super().__init__(sheet, 1)
        self.width = self.column("Columns")[0]
        self.target = self.column("Class column")[0]
        self.classes = self.column("Classes")[0]
        self.records = self.column("Records")[0]
        self.left_out = self.column("Left out")[0]


class DataColumns(Working):
    """A row for each column of Data."""

    def __init__(self, sheet: Sheet, capacity: Capacity) -> None:
        super().__init__(sheet, capacity.columns)
        self.number = self.column("No.")
        self.heading = self.column("Heading", WORD)
        self.name = self.column("Name", WORD)
        self.cells = self.column("Cells")
        self.filled = self.column("Filled")
        self.exception = self.column("Exception")
        self.role = self.column("Use", WORD)
        self.cut_at = self.column("Cut at", WORD)
        self.order = self.column("Order", WORD)
        self.ordered = self.column("Ordered")
        self.known = self.column("Known")
        self.numbers = self.column("Numbers")
        self.no_numbers = self.column("Like NaN")
        self.all_numbers = self.column("All numbers")
        self.is_number = self.column("Is number")
        self.different = self.column("Different")
        self.has_gaps = self.column("Has gaps")
        self.candidate = self.column("Candidate")
        self.words = self.column("Name's words", WORD)
        self.identifier = self.column("Identifier")
        self.used = self.column("Used")
        self.tried = self.column("Has trials")
        self.is_dated = self.column("Is dated")
        self.least = self.column("Least", NUMBER)
        self.most = self.column("Most", NUMBER)
        self.decimals = self.column("Decimals")
        self.lift = self.column("Raise a cut by", NUMBER)
        self.keys = self.columns("Key", capacity.labels, WORD)
        self.labels = self.columns("Label", capacity.labels, WORD)
        self.ordered_labels = self.columns("Ordered label", capacity.labels, WORD)
        self.ordered_keys = self.columns("Ordered key", capacity.labels, WORD)


class DataCells(Working):
    """A row for each record of Data, and in each group of columns one for each of Data's."""

    def __init__(self, sheet: Sheet, capacity: Capacity) -> None:
        super().__init__(sheet, capacity.records)
        self.number = self.column("No.")
        self.row = self.column("Row")
        self.tidied = self.columns("Cell", capacity.columns, WORD)
        self.values = self.columns("Number", capacity.columns, NUMBER)
        self.keys = self.columns("Key", capacity.columns, WORD)
        self.firsts = self.columns("First", capacity.columns)
        self.serials = self.columns("Less its place", capacity.columns)


class Records(Working):
    def __init__(self, sheet: Sheet, capacity: Capacity) -> None:
        super().__init__(sheet, capacity.records)
        self.number = self.column("No.")
        self.filled = self.column("Filled")
        self.counts = self.column("Counts")
        self.actual = self.column("Class")
        self.packed = self.columns("Packed", capacity.packs, PACKED)
        self.codes = self.columns("Code", capacity.columns)
        self.all_codes = self.column("Codes", PHRASE)
        self.pattern = self.column("Pattern")
        self.pattern_squared = self.column("Pattern²")
        levels = range(1, capacity.levels + 1)
        self.slots = Columns([self.column(f"Slot {level}") for level in levels])
        self.nodes = Columns([self.column(f"Node {level}") for level in levels])
        self.leaf = self.column("Leaf")
        self.predicted = self.column("Predicted")


def _pack_headings(heading: str, capacity: Capacity) -> list[str]:
    return [heading + "′" * pack for pack in range(capacity.packs)]


class Trials(Working):
    """Each of its measures has a group for each level, with a column for each of Data's.

    For a number, a row is a record, which tries its own value. For labels, a row is one label in one slot.
    """

    def __init__(self, sheet: Sheet, capacity: Capacity) -> None:
        def by_level(heading: str, kind: Kind) -> Columns:
            levels, columns = range(1, capacity.levels + 1), range(1, capacity.columns + 1)
            return joined(self.group([f"{heading} {level}/{column}" for column in columns], kind) for level in levels)

        super().__init__(sheet, max(capacity.records, max(capacity.slots) * capacity.values))
        self.slot = self.column("Slot")
        self.label = self.column("Label")
        self.masses = by_level("Mass", DECIMAL)
        self.branches = [by_level(heading, PACKED) for heading in _pack_headings("Branch", capacity)]
        self.rests = [by_level(heading, PACKED) for heading in _pack_headings("Rest", capacity)]


class Slots(Working):
    """In each group of columns, one for each column of Data."""

    def __init__(self, sheet: Sheet, capacity: Capacity, rows: int) -> None:
        super().__init__(sheet, rows)
        count = capacity.columns
        self.level = self.column("Level")
        self.number = self.column("Slot")
        self.node = self.column("Node")
        self.records = self.column("Records")
        self.before = self.column("Mass before", DECIMAL)
        self.tolerance = self.column("Tie in mass", NUMBER)
        self.best = self.column("Best")
        self.wanted = self.column("Wanted")
        self.chosen = self.column("Chosen")
        self.branches = self.column("Branches")
        self.end = self.column("Last branch")
        self.attribute = self.column("Column")
        self.cut = self.column("Cut")
        self.threshold = self.column("Threshold", NUMBER)
        self.scores = self.columns("Score", count, DECIMAL)
        self.leading = self.columns("Leads", count)
        self.masses = self.columns("Mass", count, DECIMAL)
        self.filled = self.columns("Filled", count)
        self.split_infos = self.columns("Split info", count, DECIMAL)
        self.thresholds = self.columns("Threshold", count, NUMBER)
        self.least = self.columns("Least mass", count, DECIMAL)
        self.statistics = self.columns("Fixed cut", count, NUMBER)
        self.cuts = self.columns("Cut", count)
        self.nexts = self.columns("Next", count)
        self.known, self.missing, self.below, self.above = (
            [self.columns(heading, count, PACKED) for heading in _pack_headings(side, capacity)]
            for side in ("Known", "Missing", "Below", "Above")
        )


class Nodes(Working):
    def __init__(self, sheet: Sheet, capacity: Capacity, rows: int) -> None:
        super().__init__(sheet, rows)
        self.number = self.column("No.")
        self.depth = self.column("Depth")
        self.from_slot = self.column("From slot")
        self.parent = self.column("Parent")
        self.exists = self.column("Exists")
        self.question = self.column("Parent asks")
        self.position = self.column("Branch no.")
        self.name = self.column("Name", WORD)
        self.answer = self.column("Answer", WORD)
        self.branch = self.column("Branch", PHRASE)
        self.records = self.column("Records")
        self.counts = self.columns("Count", capacity.classes)
        self.majority = self.column("Class")
        self.why_leaf = self.column("Why leaf", PHRASE)
        self.queue = self.column("In line")
        self.slot = self.column("Slot")
        self.asks = self.column("Asks")
        self.threshold = self.column("Threshold", NUMBER)
        self.branches = self.column("Branches")
        self.first_child = self.column("First child")
        self.unfinished = self.column("Unfinished")
        self.size = self.column("Size")
        self.order = self.column("Order")
        self.asked = self.column("Asked above", WORD)
        self.path = self.column("Path", PHRASE)


class Levels(Working):
    """The sums of the records' slots and nodes on each level. A formula reads one before it counts with that column."""

    def __init__(self, sheet: Sheet, capacity: Capacity) -> None:
        super().__init__(sheet, capacity.levels)
        self.number = self.column("Level")
        self.slots = self.column("Sum of slots")
        self.nodes = self.column("Sum of nodes")
        self.used = self.column("Slots used")


class OverrideKeys(Working):
    def __init__(self, sheet: Sheet) -> None:
        super().__init__(sheet, OVERRIDES)
        self.node = self.column("Node", WORD)
        self.attribute = self.column("Column")


def machinery_sheet(subject: str, lead: str) -> Sheet:
    sheet = Sheet(f"Machinery - {subject}")
    sheet.line().add(f"Machinery: {subject}", "title")
    sheet.line().add(lead, "lead", _LEAD_SPAN)
    return sheet


@dataclass(eq=False)
class Machinery:
    settings: Settings
    capacity: Capacity
    data: Pasted

    def __post_init__(self) -> None:
        self._lay_out_reading()
        self._lay_out_growing()

    def _lay_out_reading(self) -> None:
        capacity = self.capacity
        sheet = machinery_sheet("settings", "Settings as numbers, and what is wrong with each column of Data.")
        self.choices = Choices(sheet)
        self.text = CellText(working(sheet, "Reading a cell", 1))
        self.excepted = working(sheet, "Exceptions", capacity.columns).column("Column")
        sheet.section("Overrides")
        self.overrides = OverrideKeys(sheet)
        self.class_choices = working(sheet, "Dropdown", capacity.columns + 1).column("Class choices", WORD)

        sheet = machinery_sheet("columns", "What kind each column of Data is, and its labels in order.")
        self.totals = Totals(sheet)
        self.class_names = working(sheet, "The classes", 1).columns("Class", capacity.classes, WORD)
        self.label_codes = working(sheet, "The labels' codes", 1).columns("Label", capacity.labels)
        sheet.section("The columns")
        self.columns = DataColumns(sheet, capacity)

        lead = "Each cell of Data: tidied, as a number, as a key that matches exactly, and whether that key is new."
        self.cells = DataCells(machinery_sheet("cells", lead), capacity)
        lead = "Each record's codes (a label's place, a number's rank), and its slot and node on each level."
        self.records = Records(machinery_sheet("records", lead), capacity)

    def _lay_out_growing(self) -> None:
        lead = (
            "For each level/column, each record tries its own number; or each Slot tries each Label. Branch packs the "
            "class counts up to that number, or with that label. Rest packs those above it, or holds n log₂n for a "
            "label. Mass is records × impurity."
        )
        self.trials = Trials(machinery_sheet("trials", lead), self.capacity)
        lead = "A slot for each node that is split: its winner, then each column's score and best threshold there."
        self.slots = Slots(machinery_sheet("splits", lead), self.capacity, self.slot_rows[-1].stop)
        lead = "The root, then each level's branches: their counts, and why each is split or is a leaf."
        self.nodes = Nodes(machinery_sheet("nodes", lead), self.capacity, self.node_rows[-1].stop)
        self.records.sheet.section("Each level, which is idle while its sums are 0")
        self.levels = Levels(self.records.sheet, self.capacity)
        self.views = machinery_sheet("views", "Which node, value or threshold each row of the other sheets shows.")
        for table in (self.cells, self.records, self.trials, self.slots, self.nodes):
            table.freeze_headings()

    @property
    def sheets(self) -> list[Sheet]:
        tables = (self.choices, self.columns, self.cells, self.records, self.trials, self.slots, self.nodes)
        return [*(table.sheet for table in tables), self.views]

    @cached_property
    def slot_rows(self) -> list[range]:
        """For each level."""
        return _ranges(self.capacity.slots)

    @cached_property
    def node_rows(self) -> list[range]:
        """For each depth."""
        return _ranges([1, *self.capacity.branches])

    @property
    def trusted(self) -> str:
        """1 while the table is within the limits, else 0."""
        return f"{self.choices.trusted:$}"


def _ranges(sizes: list[int]) -> list[range]:
    """With an empty row between them. LibreOffice works out a run of like formulas together, and so would find a
    circle in one that spans two levels."""
    starts = accumulate((size + 1 for size in sizes), initial=0)
    return [range(start, start + size) for start, size in zip(starts, sizes)]
