"""Following a record down the tree by formula, one node at a time."""

import math
from collections.abc import Mapping

from xltree.emitter.book import Book
from xltree.emitter.labels import MISSING_TEXT
from xltree.emitter.records import FAR
from xltree.emitter.sheets.rules.node_table import NodeTable
from xltree.planner.splits import Condition
from xltree.xlsx.cells import Area, Cell, Sheet, Value

# In the Value column of a branch that takes a range of numbers.
_IN_RANGE = "[a number]"


class Routes:
    """A row for each value that leads from one node to another. Nodes go by their number in the node table."""

    def __init__(self, book: Book, sheet: Sheet, nodes: NodeTable) -> None:
        self.book, self.nodes = book, nodes
        self.has_ranges = any(book.problem.table[name].numeric for name in nodes.asked)
        self.count = 0
        if not nodes.asked:
            return
        sheet.block("The branches that each step looks up")
        sheet.say(
            "Nodes are numbered as at the foot of Rules. A case whose value has no row here stays where it is.", "lead"
        )
        top = sheet.headings(["From no.", "Value", "To no."], ["Above", "Up to"] if self.has_ranges else [])[0].row + 1
        for place in nodes.tree.places[1:]:
            assert place.parent and place.branch
            for value, bounds in self._ways(place.branch):
                line = sheet.line()
                for content in (nodes.rows[place.parent].number.value, value, nodes.rows[place].number.value):
                    line.add(content, "left")
                for bound in bounds:
                    line.add(max(-FAR, min(FAR, bound)), "right" if math.isfinite(bound) else 'right quiet|"any";"any"')
        self.count = sheet.row - top
        self._from, self._value, self._to, self._above, self._up_to = (
            f"{Area(sheet, top, column, sheet.row - 1, column):$}" for column in range(1, 6)
        )

    def _ways(self, branch: Condition) -> list[tuple[Value, tuple[float, ...]]]:
        if branch.labels is not None:
            return [(self.book.data.legends[branch.attribute][label], ()) for label in branch.labels]
        ways: list[tuple[Value, tuple[float, ...]]] = [(MISSING_TEXT, ())] if branch.missing else []
        return ways if branch.only_missing else [(_IN_RANGE, (branch.low, branch.high)), *ways]

    def look_up(self, of_root: Cell, node: object) -> str:
        """What the node table has for a node, in the column of one of the root's cells."""
        return self.nodes.column(of_root).item(node)

    def answer(self, node: object, values: Mapping[str, str]) -> str:
        """The record's value for the node's question; empty at a leaf."""
        choices = ",".join(values[name] for name in self.nodes.asked)
        return f'CHOOSE(1+{self.look_up(self.nodes.root.asks_number, node)},"",{choices})'

    def next_node(self, node: object, answer: object) -> str:
        """A child's number is above its parent's, and a value with no branch sums to 0, so MAX stays put."""
        from_here = f"SUMIFS({self._to},{self._from},{node},"
        by_range = f',{from_here}{self._above},"<"&{answer},{self._up_to},">="&{answer})' if self.has_ranges else ""
        return f'IF({answer}="",{node},MAX({node},{from_here}{self._value},{answer}){by_range}))'
