"""Following a record down the tree by formula, one node at a time."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

from xltree.emitter.book import Book
from xltree.emitter.labels import MISSING_TEXT
from xltree.emitter.records import FAR
from xltree.emitter.sheets.rules.node_table import NodeTable
from xltree.planner.conditions import Condition
from xltree.xlsx.cells import Area
from xltree.xlsx.formulas import Value, listed
from xltree.xlsx.sheet import Sheet
from xltree.xlsx.theme import formatted

# In the Value column of a branch that takes a range of numbers.
_IN_RANGE = "[a number]"


@dataclass(frozen=True)
class Routes:
    """A row for each value that leads from one node to another. Nodes go by their number in the node table."""

    nodes: NodeTable
    first_column: Area
    has_ranges: bool

    @property
    def count(self) -> int:
        return self.first_column.bottom - self.first_column.top + 1

    def answer(self, node: object, values: Mapping[str, str]) -> str:
        """The record's value for the node's question; empty at a leaf."""
        question = self.nodes.look_up(self.nodes.root.asks_number, node)
        return f'CHOOSE(1+{question},"",{listed(values[name] for name in self.nodes.tree.asked)})'

    def next_node(self, node: object, answer: object) -> str:
        """A child's number is above its parent's, and a value with no branch sums to 0, so MAX stays put."""
        start, value, end, above, up_to = (self.first_column._replace(left=n, right=n) for n in range(1, 6))
        from_here = f"{end:$},{start:$},{node}"
        found = [f"SUMIFS({from_here},{value:$},{answer})"]
        if self.has_ranges:
            found.append(f'SUMIFS({from_here},{above:$},"<"&{answer},{up_to:$},">="&{answer})')
        return f'IF({answer}="",{node},MAX({node},{listed(found)}))'


def write_routes(book: Book, sheet: Sheet, nodes: NodeTable) -> Routes:
    has_ranges = any(book.problem.table[name].numeric for name in nodes.tree.asked)
    if nodes.tree.asked:
        sheet.block(
            "The branches that each step looks up",
            "Nodes are numbered as at the foot of Rules. A case whose value has no row here stays where it is.",
        )
        sheet.headings(["From no.", "Value", "To no."], ["Above", "Up to"] if has_ranges else [])
    top = sheet.row
    for place in nodes.tree.places[1:]:
        assert place.parent and place.branch
        for value, bounds in _ways(book, place.branch):
            line = sheet.line()
            line.add_all([nodes.rows[place.parent].number.value, value, nodes.rows[place].number.value], "left")
            for bound in bounds:
                if math.isfinite(bound):
                    line.add(bound, formatted("right", place.branch.quantity.cell_format(bound)))
                else:
                    line.add(math.copysign(FAR, bound), formatted("right quiet", '"any";"any"'))
    return Routes(nodes, Area(sheet, top, 1, sheet.row - 1, 1), has_ranges)


def _ways(book: Book, branch: Condition) -> list[tuple[Value, tuple[float, ...]]]:
    """Each value that takes the branch, with its bounds if it is a range."""
    if branch.labels is not None:
        return [(book.data.legends[branch.attribute][label], ()) for label in branch.labels]
    ways: list[tuple[Value, tuple[float, ...]]] = []
    if branch.is_bound:
        ways.append((_IN_RANGE, (branch.low, branch.high)))
    if branch.missing:
        ways.append((MISSING_TEXT, ()))
    return ways
