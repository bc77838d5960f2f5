"""Machinery that grows the tree. Each level hands out a fixed number of slots to the nodes that it splits.

A formula reads only its own level's part of a table, since a whole column would make it depend on itself.
It looks nothing up with MATCH down a column: deep in a chain of formulas, LibreOffice can remember a miss made
before the column was worked out.
"""

from collections.abc import Sequence
from itertools import accumulate, pairwise

from xltree.emitter.measures import entropy_term, impurity_formula
from xltree.live_workbook.machinery.reading import GAP, Reading
from xltree.live_workbook.settings import OVERRIDES
from xltree.live_workbook.start import CRITERIA
from xltree.live_workbook.tables import Columns, work
from xltree.planner.criteria import CLEAN_BRANCH_WEIGHT, TIE
from xltree.xlsx.cells import Cell, Sheet, literal

# A rank is the tie-break times this, less the column's number, so the highest rank also says whose it is.
_COLUMN_ROOM = 1000


def _ranges(sizes: list[int]) -> list[range]:
    return [range(*ends) for ends in pairwise(accumulate(sizes, initial=0))]


class Growing:
    def __init__(self, reading: Reading) -> None:
        self.reading, self.settings, self.capacity = reading, reading.settings, reading.capacity
        capacity, classes = self.capacity, ("Count", self.capacity.classes)
        self.slot_rows = _ranges(capacity.slots)
        self.node_rows = _ranges([1, *(slots * capacity.values for slots in capacity.slots)])
        self.block = capacity.columns * capacity.values
        sheet = Sheet("Machinery - splits")
        sheet.open(
            "Machinery: the splits",
            "A slot for each node that is split, with its best attribute and any that overrides it.",
        )
        self.chosen = Columns(sheet, 1, ["Criterion", "Greatest depth", "Least size"])
        sheet.skip()
        self.overrides = Columns(sheet, OVERRIDES, ["Node", "Column"])
        sheet.skip()
        facts = ["Level", "Slot", "Node", "Records", "Before", "Best", "Wanted", "Column", "Branches"]
        self.slots = Columns(sheet, self.slot_rows[-1].stop, facts)
        sheet = Sheet("Machinery - counts", frozen=(3, 0))
        sheet.open(
            "Machinery: the counts",
            "For each slot, column and value: the class counts and the impurity; for each column, its score.",
        )
        scores = ["Rows", "Weighted", "Gain", "Split info", "Score", "Rank"]
        self.counts = Columns(
            sheet,
            self.slots.rows * self.block,
            ["Slot", "Column", "Value", classes, "Records", "Impurity", "Share term", *scores],
        )
        sheet = Sheet("Machinery - nodes", frozen=(3, 0))
        sheet.open("Machinery: the nodes", "The root, then a row for each branch that each slot could have.")
        facts = [
            "No.",
            "Exists",
            "Depth",
            "Name",
            "Branch",
            "Path",
            "Records",
            "Class",
            "Why leaf",
            "Slot",
            "Asks",
            "First child",
            "Size",
            "Order",
        ]
        self.nodes = Columns(sheet, self.node_rows[-1].stop, [*facts, classes])
        self.criterion, self.max_depth, self.min_size = (f"{self.chosen.cell(name, 0):$}" for name in self.chosen.heads)
        self._choices()
        self._root()
        for level, slots in enumerate(self.slot_rows):
            for slot in slots:
                self._slot(level, slot)
                for column in range(capacity.columns):
                    self._attribute(level, slot, column)
                for value in range(capacity.values):
                    self._child(level, slot, value)
        for depth, rows in enumerate(self.node_rows):
            for node in rows:
                self._decide(depth, node)
        self._walk()

    def impurity(self, counts: Sequence[object], records: Cell) -> str:
        """By the criterion on Settings."""
        entropy, gini, error = (impurity_formula(name, counts, records) for name in ("entropy", "gini", "error"))
        return f"IF({self.criterion}<3,{entropy},IF({self.criterion}=3,{gini},{error}))"

    def _choices(self) -> None:
        settings, (criterion, depth, size) = self.settings, (self.chosen.cell(name, 0) for name in self.chosen.heads)
        typed = f'SUBSTITUTE({settings.criterion},"-"," ")'
        work(criterion, "+".join(f'{at}*({typed}="{name}")' for at, name in enumerate(CRITERIA.values(), 1)))
        work(depth, f"IF(ISNUMBER({settings.max_depth}),{settings.max_depth},999)")
        work(size, f"IF(ISNUMBER({settings.min_size}),{settings.min_size},2)")
        for row in range(OVERRIDES):
            node, name = (settings.overrides.cell(own, row) for own in ("Node", "Split on"))
            key, column = work(self.overrides.cell("Node", row), node_key(node)), self.reading.column_named(name)
            # Only a node's first override counts.
            earlier = f"COUNTIF({self.overrides.down('Node', 0, range(row + 1))},{key})"
            work(self.overrides.cell("Column", row), f"IF({earlier}>1,0,{column})")

    def _root(self) -> None:
        nodes, records = self.nodes, self.reading.records
        for name, value in (("Exists", 1), ("Depth", 0), ("Name", "Node 1"), ("Branch", "All records"), ("Order", 1)):
            nodes.cell(name, 0).value = value
        work(nodes.cell("Path", 0), '""')
        for code, cell in enumerate(nodes.cells("Count", 0), 1):
            work(cell, f"COUNTIF({records.down('Class'):$},{code})")
        work(nodes.cell("Class", 0), self._majority(0))

    def _majority(self, node: int) -> str:
        counts = self.nodes.along("Count", node)
        return counts.find(f"MAX({counts})", "")

    def _of_parent(self, level: int, slot: int, name: str, number: int = 0) -> str:
        """What the node table has for the node in a slot."""
        return self.nodes.down(name, number, self.node_rows[level]).item(self.slots.cell("Node", slot))

    def _slot(self, level: int, slot: int) -> None:
        own, counts = {name: self.slots.cell(name, slot) for name in self.slots.heads}, self.counts
        own["Level"].value, own["Slot"].value = level + 1, slot - self.slot_rows[level].start + 1
        block, values, idle = (
            range(slot * self.block, (slot + 1) * self.block),
            self.capacity.values,
            f"{own['Node']}=0",
        )
        slots, numbers = (self.nodes.down(name, 0, self.node_rows[level]) for name in ("Slot", "No."))
        work(own["Node"], f"SUMIF({slots:$},{own['Slot']},{numbers:$})")
        work(own["Records"], f"IF({idle},0,{self._of_parent(level, slot, 'Records')})")
        node_counts = [self._of_parent(level, slot, "Count", code) for code in range(self.capacity.classes)]
        work(own["Before"], f"IF({idle},0,{self.impurity(node_counts, own['Records'])})")
        ranks = counts.down("Rank", 0, block)
        work(own["Best"], f"IF({idle},0,MOD(-MAX({ranks}),{_COLUMN_ROOM}))")
        named, wanted = (self.overrides.down(name) for name in ("Node", "Column"))
        work(own["Wanted"], f"IF({idle},0,SUMIF({named:$},{self._of_parent(level, slot, 'Name')},{wanted:$}))")
        score = counts.down("Score", 0, block).item(f"({own['Wanted']}-1)*{values}+1")
        divides = f"ISNUMBER({score})"
        work(own["Column"], f"IF({own['Wanted']}=0,{own['Best']},IF({divides},{own['Wanted']},{own['Best']}))")
        work(own["Branches"], f"IF({own['Column']}=0,0,{self.reading.columns.pick('Branches', own['Column'])})")

    def _attribute(self, level: int, slot: int, column: int) -> None:
        counts, records, values = self.counts, self.reading.records, self.capacity.values
        rows = range(top := slot * self.block + column * values, top + values)
        first = {
            name: counts.cell(name, top)
            for name in ("Slot", "Column", "Rows", "Weighted", "Gain", "Split info", "Score", "Rank")
        }
        first["Slot"].value, first["Column"].value = slot + 1, column + 1
        total, number = f"{self.slots.cell('Records', slot):$}", self.slots.cell("Slot", slot).value
        work(first["Rows"], f"IF({total}=0,0,{self.reading.columns.cell('Branches', column):$})")
        where = f"{records.down('Slot', level):$},{number},{records.down('Code', column):$}"
        classes = f"{records.down('Class'):$}"
        for value, row in enumerate(rows, 1):
            counts.cell("Value", row).value = value
            idle, cells, size = f"{value}>{first['Rows']:$}", counts.cells("Count", row), counts.cell("Records", row)
            for code, cell in enumerate(cells, 1):
                work(cell, f"IF({idle},0,COUNTIFS({where},{value},{classes},{code}))")
            work(size, f"SUM({counts.along('Count', row)})")
            work(counts.cell("Impurity", row), f"IF({size}=0,0,{self.impurity(cells, size)})")
            work(counts.cell("Share term", row), entropy_term(size, total))
        sizes, impurities = counts.down("Records", 0, rows), counts.down("Impurity", 0, rows)
        scores = counts.down("Score", 0, range(slot * self.block, (slot + 1) * self.block))
        gain, info, score = first["Gain"], first["Split info"], first["Score"]
        work(first["Weighted"], f"IF({first['Rows']}=0,0,SUMPRODUCT({sizes},{impurities})/{total})")
        work(gain, f"MAX(0,{self.slots.cell('Before', slot):$}-{first['Weighted']})")
        work(info, f"SUM({counts.down('Share term', 0, rows)})")
        filled, mixed = f'COUNTIF({sizes},">0")', f'COUNTIF({impurities},">0")'
        work(score, f'IF({first["Rows"]}=0,"",IF({filled}<2,"",IF({self.criterion}=2,{gain}/{info},{gain})))')
        tie_break = (
            f"IF({self.criterion}=4,{CLEAN_BRANCH_WEIGHT}*({filled}-{mixed})-{mixed},0)*{_COLUMN_ROOM}-{column + 1}"
        )
        work(first["Rank"], f'IF({score}="","",IF({score}>=MAX({scores:$})-{literal(TIE)},{tie_break},""))')

    def _first_child(self, level: int, slot: object) -> str:
        """The row in the node table, from 1, before the first branch of a level's slot."""
        return f"{self.node_rows[level + 1].start}+({slot}-1)*{self.capacity.values}"

    def _child(self, level: int, slot: int, value: int) -> None:
        nodes, facts, values = self.nodes, self.reading.columns, self.capacity.values
        node = self.node_rows[level + 1].start + (slot - self.slot_rows[level].start) * values + value
        own, column = {name: nodes.cell(name, node) for name in nodes.heads}, f"{self.slots.cell('Column', slot):$}"

        def if_exists(cell: Cell, formula: str, otherwise: str = '""') -> None:
            work(cell, f"IF({own['Exists']:$c}=0,{otherwise},{formula})")

        work(own["Exists"], f"IF({value + 1}<={self.slots.cell('Branches', slot):$},1,0)")
        own["Depth"].value = level + 1
        if_exists(own["Name"], f'{self._of_parent(level, slot, "Name")}&".{value + 1}"')
        label = facts.pick("Label", column, value + 1)
        joined = f'IF({label}={GAP}," is missing",IF({facts.pick("Is number", column)}=1," "," = ")&{label})'
        if_exists(own["Branch"], f"{facts.pick('Name', column)}&{joined}")
        if_exists(
            own["Path"],
            f'{self._of_parent(level, slot, "Path")}&" and "&{own["Branch"]}' if level else f"{own['Branch']}",
        )
        block = range(slot * self.block, (slot + 1) * self.block)
        for code, cell in enumerate(nodes.cells("Count", node)):
            if_exists(cell, self.counts.down("Count", code, block).item(f"({column}-1)*{values}+{value + 1}"), "0")
        if_exists(
            own["Class"], f"IF({own['Records']}=0,{self._of_parent(level, slot, 'Class')},{self._majority(node)})", "0"
        )
        after = (
            f"{nodes.cell('Order', node - 1)}+{nodes.cell('Size', node - 1)}"
            if value
            else f"{self._of_parent(level, slot, 'Order')}+1"
        )
        if_exists(own["Order"], after, "0")

    def _decide(self, depth: int, node: int) -> None:
        """Whether a node is split, and if so in which slot."""
        nodes, records = self.nodes, self.reading.records
        own, counts = {name: nodes.cell(name, node) for name in nodes.heads}, nodes.along("Count", node)
        size, why, slot = own["Records"], own["Why leaf"], own["Slot"]
        own["No."].value = node - self.node_rows[depth].start + 1
        work(size, f"SUM({counts})")
        inside = f"{records.down('Node', depth - 1):$},{node + 1}" if depth else f"{records.down('Counts'):$},1"
        patterns, squares = (f"SUMIF({inside},{records.down(name):$})" for name in ("Pattern", "Pattern²"))
        reasons = {
            f"{own['Exists']}=0": "–",
            f"{size}=0": "it has no records",
            f"MAX({counts})={size}": "it is pure",
            f"{depth}>={self.max_depth}": "it is at the maximum depth",
            f"{size}<{self.min_size}": "it is below the minimum size",
            f"{size}*{squares}={patterns}^2": "no attribute can divide it",
        }
        work(why, "".join(f'IF({test},"{words}",' for test, words in reasons.items()) + '"split"' + ")" * len(reasons))
        earlier = nodes.down("Why leaf", 0, range(self.node_rows[depth].start, node + 1))
        work(slot, f'IF({why}="split",COUNTIF({earlier},"split"),0)')
        if depth == self.capacity.levels:
            own["Asks"].value = own["First child"].value = 0
            work(own["Size"], f"{own['Exists']}")
            return
        slots, below = self.slot_rows[depth], self.node_rows[depth + 1]
        work(own["Asks"], f"IF(OR({slot}=0,{slot}>{len(slots)}),0,{self.slots.down('Column', 0, slots).item(slot)})")
        work(own["First child"], f"IF({own['Asks']}=0,0,{self._first_child(depth, slot)}+1)")
        sizes = nodes.down("Size", 0, below)
        children = "+".join(
            sizes.item(f"({slot}-1)*{self.capacity.values}+{at + 1}") for at in range(self.capacity.values)
        )
        work(own["Size"], f"{own['Exists']}+IF({own['Asks']}=0,0,{children})")

    def _walk(self) -> None:
        """Each record's node and slot on every level."""
        records, nodes = self.reading.records, self.nodes
        for row in range(records.rows):
            counts, places = records.cell("Counts", row), records.cells("Node", row)
            for level, (slot, place) in enumerate(zip(records.cells("Slot", row), places)):
                here = f"{places[level - 1]}-{self.node_rows[level].start}" if level else f"{counts}"
                own_slot, asks = (nodes.down(name, 0, self.node_rows[level]).item(here) for name in ("Slot", "Asks"))
                work(slot, f"IF({places[level - 1] if level else counts}=0,0,{own_slot})")
                code = f"MAX(1,MIN({self.capacity.values},{records.along('Code', row).item(asks)}))"
                work(place, f"IF({slot}=0,0,IF({asks}=0,0,{self._first_child(level, slot)}+{code}))")
            leaf = work(records.cell("Leaf", row), f"MAX({counts},{records.along('Node', row)})")
            work(records.cell("Predicted", row), f"IF({leaf}=0,0,{nodes.pick('Class', leaf)})")


def node_key(cell: Cell) -> str:
    """A node as picked from a list, or typed as just its number."""
    return f'IF(LEFT(TRIM({cell}&""),4)="Node",TRIM({cell}),"Node "&SUBSTITUTE(TRIM({cell}&""),",","."))'
