"""The table of nodes: the root, each level's branches, and whether each is split."""

from xltree.emitter.stopping import STOPS, NodeFacts
from xltree.emitter.target import has_one_class
from xltree.live_workbook.machinery.cell_text import GAP
from xltree.live_workbook.machinery.layout import Machinery
from xltree.live_workbook.machinery.thresholds_text import spelt
from xltree.live_workbook.node_names import node_name
from xltree.live_workbook.tables import Column
from xltree.planner.conditions import AND, IS_BOUNDED, IS_LABEL, IS_MISSING
from xltree.planner.splits import MISSING_APART
from xltree.planner.tree import ROOT_ID
from xltree.xlsx.cells import Area, Cell
from xltree.xlsx.formulas import Expression, first_that_holds, literal, sentence

ROOT_BRANCH = "All records"
TO_SPLIT = '"to be split"'

_NO_NODE, _MISSING = '"–"', '"missing"'


def number_branches(machinery: Machinery, column: object, asked: object) -> str:
    """A number has a third branch for missing values, unless a question above has sent those elsewhere."""
    was_asked = f'ISNUMBER(FIND(":"&{column}&":",{asked}))'
    return f"2+IF({was_asked},0,{machinery.columns.has_gaps.pick(column)})"


def answer(machinery: Machinery, column: object, branch: object, threshold: object, as_date: object) -> str:
    """A branch's label, without the attribute's name."""
    label = machinery.columns.labels.pick(column, branch)
    side = f'IF({branch}={MISSING_APART + 1},{_MISSING},CHOOSE({branch},"<= ","> ")&{spelt(threshold, as_date)})'
    return f"IF({machinery.columns.is_number.pick(column)}=1,{side},IF({label}={GAP},{_MISSING},{label}))"


def write_root(machinery: Machinery) -> None:
    nodes = machinery.nodes
    nodes.number.count_up()
    for column, value in ((nodes.exists, 1), (nodes.depth, 0), (nodes.parent, 0), (nodes.order, 1)):
        column[0].set(value)
    nodes.name[0].set(node_name(ROOT_ID))
    nodes.branch[0].set(ROOT_BRANCH)
    nodes.asked[0].set(":")
    nodes.path[0].set_formula('""')
    nodes.answer[0].set_formula('""')
    for code, cell in enumerate(nodes.counts.cells(0), 1):
        cell.set_formula(f"COUNTIF({machinery.records.actual:$},{code})")
    nodes.majority[0].set_formula(_majority(nodes.counts.along(0)))


def _majority(counts: Area) -> str:
    return counts.find(f"MAX({counts})", anchor="")


def write_branches(machinery: Machinery, level: int, as_dates: Column) -> None:
    """The children of a level's slots, which share the next depth's rows in order.

    `as_dates` has each slot's threshold, if it is a date or a time.
    """

    def fill(column: Column, formula: str, otherwise: str = "0") -> Cell:
        return column.fill_down(f"IF({slot}=0,{otherwise},{formula})", rows)

    def of_slot(column: Column) -> str:
        return column.part(slot_rows).item(slot)

    def of_parent(column: Column) -> str:
        return column.pick_within(machinery.node_rows[level], parent)

    nodes, slots, records = machinery.nodes, machinery.slots, machinery.records
    rows, slot_rows = machinery.node_rows[level + 1], machinery.slot_rows[level]
    row, number = rows.start, nodes.number[rows.start]
    place, ends = f"({number}-{row})", f"{slots.end.part(slot_rows):$}"
    taken = f'SUMIF({slots.attribute.part(slot_rows):$},">0",{slots.branches.part(slot_rows):$})'
    slot = nodes.from_slot.fill_down(f'IF({place}>{taken},0,COUNTIF({ends},"<"&{place})+1)', rows)
    nodes.depth.fill_down(f"{level + 1}", rows)
    fill(nodes.exists, "1")
    parent, question = fill(nodes.parent, of_slot(slots.node)), fill(nodes.question, of_slot(slots.attribute))
    position = fill(nodes.position, f"{place}-{of_slot(slots.end)}+{of_slot(slots.branches)}")
    fill(nodes.name, f'{of_parent(nodes.name)}&"."&{position}', '""')
    said = fill(nodes.answer, answer(machinery, question, position, *map(of_slot, (slots.threshold, as_dates))), '""')
    condition = fill(nodes.branch, _condition(machinery, question, position, said), '""')
    fill(nodes.path, f"{of_parent(nodes.path)}&{literal(AND)}&{condition}" if level else f"{condition}", '""')
    fill(nodes.asked, f'{of_parent(nodes.asked)}&{question}&":"', '""')
    for code, column in enumerate(nodes.counts, 1):
        counted = f"COUNTIFS({records.nodes[level]:$},{number},{records.actual:$},{code})"
        fill(column, f"IF({machinery.levels.nodes[level]:$}=0,0,{counted})")
    fill(nodes.majority, f"IF({nodes.records[row]}=0,{of_parent(nodes.majority)},{_majority(nodes.counts.along(row))})")
    fill(nodes.order, f"{of_parent(nodes.order)}+1+{over_elder_siblings(machinery, level + 1, nodes.size)}")


def are_siblings(machinery: Machinery, depth: int) -> str:
    parents, rows = machinery.nodes.parent, machinery.node_rows[depth]
    return f"({parents.part(rows):$}={parents[rows.start]})"


def over_elder_siblings(machinery: Machinery, depth: int, column: Column) -> str:
    """The sum of a column over the branches before a node's own."""
    numbers, rows = machinery.nodes.number, machinery.node_rows[depth]
    are_elder = f"({numbers.part(rows):$}<{numbers[rows.start]})*{are_siblings(machinery, depth)}"
    return f"SUMPRODUCT({are_elder}*{column.part(rows):$})"


def over_children(machinery: Machinery, depth: int, column: Column) -> str:
    nodes, below = machinery.nodes, machinery.node_rows[depth + 1]
    return (
        f"SUMIF({nodes.parent.part(below):$},{nodes.number[machinery.node_rows[depth].start]},{column.part(below):$})"
    )


def _condition(machinery: Machinery, column: Cell, branch: Cell, said: Cell) -> str:
    columns = machinery.columns
    missing, bounded, equal = (
        sentence(form, attribute=Expression(columns.name.pick(column)), answer=said)
        for form in (IS_MISSING, IS_BOUNDED, IS_LABEL)
    )
    of_number = f"IF({branch}={MISSING_APART + 1},{missing},{bounded})"
    of_label = f"IF({columns.labels.pick(column, branch)}={GAP},{missing},{equal})"
    return f"IF({columns.is_number.pick(column)}=1,{of_number},{of_label})"


def write_decisions(machinery: Machinery, depth: int) -> None:
    """Whether each node at a depth is split, in which slot, and with what result."""

    def of_slot(column: Column) -> str:
        return column.part(machinery.slot_rows[depth]).item(slot)

    nodes, slots, rows = machinery.nodes, machinery.slots, machinery.node_rows[depth]
    row, exists = rows.start, nodes.exists[rows.start]
    why = _write_reasons(machinery, depth)
    queue = nodes.queue.fill_down(f"IF({why}={TO_SPLIT},COUNTIF({nodes.why_leaf.so_far(row)},{TO_SPLIT}),0)", rows)
    if depth == machinery.capacity.levels:
        nodes.asks.fill_down("0", rows)
        nodes.unfinished.fill_down(f"MIN(1,{queue})", rows)
        nodes.size.fill_down(f"{exists}", rows)
        return
    slot = nodes.slot.fill_down(f"IF({queue}>{machinery.capacity.slots[depth]},0,{queue})", rows)
    asks = nodes.asks.fill_down(f"IF({slot}=0,0,{of_slot(slots.attribute)})", rows)
    nodes.unfinished.fill_down(f"IF({slot}=0,MIN(1,{queue}),IF({of_slot(slots.chosen)}={asks},0,1))", rows)
    nodes.threshold.fill_down(f'IF({asks}=0,"",{of_slot(slots.threshold)})', rows)
    branches = nodes.branches.fill_down(f"IF({asks}=0,0,{of_slot(slots.branches)})", rows)
    above_children = machinery.node_rows[depth + 1].start
    nodes.first_child.fill_down(f"IF({asks}=0,0,{above_children}+{of_slot(slots.end)}-{branches}+1)", rows)
    nodes.size.fill_down(f"{exists}+IF({asks}=0,0,{over_children(machinery, depth, nodes.size)})", rows)


def _write_reasons(machinery: Machinery, depth: int) -> Cell:
    nodes, records, rows = machinery.nodes, machinery.records, machinery.node_rows[depth]
    counts = nodes.counts.along(rows.start)
    size = nodes.records.fill_down(f"SUM({counts})", rows)
    inside = f"{records.nodes[depth - 1] if depth else records.counts:$},{nodes.number[rows.start]}"
    patterns, squares = f"SUMIF({inside},{records.pattern:$})", f"SUMIF({inside},{records.pattern_squared:$})"
    facts = NodeFacts(
        records=size,
        counts=counts,
        is_pure=has_one_class(counts, size),
        min_split=f"{machinery.choices.min_size:$}",
        depth=depth,
        max_depth=f"{machinery.choices.max_depth:$}",
        # Only if all of its records have one pattern of values is n × Σx² equal to (Σx)².
        is_indivisible=f"{size}*{squares}={patterns}^2",
    )
    reasons = [
        (stop.condition(facts), literal(stop.clause)) for stop in STOPS.values() if stop.clause and stop.condition
    ]
    no_node = (f"{nodes.exists[rows.start]}=0", _NO_NODE)
    return nodes.why_leaf.fill_down(first_that_holds([no_node, *reasons], TO_SPLIT), rows)
