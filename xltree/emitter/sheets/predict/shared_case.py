"""A case that lacks a value goes down every branch. This table says how much of it ends at each node."""

import numpy as np

from xltree.emitter.book import Book
from xltree.emitter.sharing import part_taking_branch
from xltree.emitter.sheets.rules.node_table import NodeTable
from xltree.emitter.wording import branch_name
from xltree.table.model import Table
from xltree.xlsx.cells import Area, Cell, across
from xltree.xlsx.formulas import Formula
from xltree.xlsx.sheet import Sheet


def write_shared_case(
    book: Book, sheet: Sheet, nodes: NodeTable, case: Table, values: dict[str, Cell]
) -> tuple[Area, list[float]]:
    """Gives the column of what ends at each node, in the order of the node table, and its values."""
    tree = nodes.tree
    reaching, ending = np.zeros(len(tree.places)), np.zeros(len(tree.places))
    for flow, stays in tree.flows(case):
        reaching[flow.nodes], ending[flow.nodes[stays]] = flow.amounts, flow.amounts[stays]
    sheet.block(
        "How much of the case gets where",
        "Where its value is missing, the case is shared among the branches as the training records were.",
    )
    sheet.headings(["Node", "Branch"], ["Gets here", "Ends here"])
    lines, gets_here = {place: sheet.line() for place in tree.places}, {}
    for (place, line), amount in zip(lines.items(), reaching.tolist()):
        line.add_all([place.id, branch_name(place, 60)], "left")
        gets_here[place] = line.add(amount, "term")
        if place.parent and place.branch:
            records, parents = (nodes.rows[node].group.records for node in (place, place.parent))
            value = f"{values[place.branch.attribute]:$}"
            part = part_taking_branch(book.data, place.branch, value, f"IF({parents}=0,0,{records}/{parents})")
            gets_here[place].set_formula(f"{gets_here[place.parent]}*{part}")
    ends_here = []
    for (place, line), amount in zip(lines.items(), ending.tolist()):
        onward = f"-SUM({across([gets_here[child] for child in place.children])})" if place.children else ""
        ends_here.append(line.add(Formula(f"MAX(0,{gets_here[place]}{onward})", amount), "decimal"))
    return across(ends_here), ending.tolist()
