"""Grows the tree: the choices, the root, each slot, and each record's way down.

A formula reads only its own level's part of a table, since a whole column would make it depend on itself.
It looks nothing up with MATCH down a column: deep in a chain of formulas, LibreOffice can remember a miss made
before the column was worked out.
"""

from xltree.emitter.criteria import FORMULAS
from xltree.emitter.stopping import STOPS, NodeFacts
from xltree.emitter.target import has_one_class
from xltree.live_workbook.machinery.layout import Machinery
from xltree.live_workbook.machinery.reading import column_named
from xltree.live_workbook.machinery.slot import Slot, majority
from xltree.live_workbook.node_names import as_name, node_name
from xltree.xlsx.cells import Cell
from xltree.xlsx.formulas import added, first_that_holds, literal

_SPLIT, _NO_NODE = '"split"', '"–"'


def write_growing(machinery: Machinery) -> None:
    _write_choices(machinery)
    _write_root(machinery)
    for level, rows in enumerate(machinery.slot_rows):
        for row in rows:
            Slot(machinery, level, row).write()
    for depth, rows in enumerate(machinery.node_rows):
        for node in rows:
            _write_decision(machinery, depth, node)
            _write_children(machinery, depth, node)
    for row in range(machinery.records.rows):
        _write_way_down(machinery, row)


def _write_choices(machinery: Machinery) -> None:
    settings, choices, overrides = machinery.settings, machinery.choices, machinery.overrides
    typed = f'SUBSTITUTE({settings.criterion},"-"," ")'
    titles = [FORMULAS[criterion].title for criterion in choices.criterion.offered]
    choices.criterion.number.set_formula(
        added(f'{number}*({typed}="{title}")' for number, title in enumerate(titles, 1))
    )
    choices.max_depth.set_formula(f"IF(ISNUMBER({settings.max_depth}),{settings.max_depth},999)")
    choices.min_size.set_formula(f"IF(ISNUMBER({settings.min_size}),{settings.min_size},2)")
    for row in range(overrides.rows):
        key = overrides.node[row].set_formula(as_name(settings.overrides.node[row]))
        # Only a node's first override counts.
        so_far = f"COUNTIF({overrides.node.part(range(row + 1))},{key})"
        column = column_named(machinery, settings.overrides.attribute[row])
        overrides.attribute[row].set_formula(f"IF({so_far}>1,0,{column})")


def _write_root(machinery: Machinery) -> None:
    nodes = machinery.nodes
    nodes.exists[0].set(1)
    nodes.depth[0].set(0)
    nodes.name[0].set(node_name("1"))
    nodes.branch[0].set("All records")
    nodes.order[0].set(1)
    nodes.path[0].set_formula('""')
    for code, cell in enumerate(nodes.counts.cells(0), 1):
        cell.set_formula(f"COUNTIF({machinery.records.actual:$},{code})")
    nodes.majority[0].set_formula(majority(nodes.counts.along(0)))


def _write_decision(machinery: Machinery, depth: int, node: int) -> None:
    """Whether a node is split, and if so in which slot."""
    nodes, records, first = machinery.nodes, machinery.records, machinery.node_rows[depth].start
    counts = nodes.counts.along(node)
    nodes.number[node].set(node - first + 1)
    size = nodes.records[node].set_formula(f"SUM({counts})")
    inside = f"{records.nodes[depth - 1]:$},{node + 1}" if depth else f"{records.counts:$},1"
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
    why = nodes.why_leaf[node].set_formula(first_that_holds([(f"{nodes.exists[node]}=0", _NO_NODE), *reasons], _SPLIT))
    so_far = nodes.why_leaf.part(range(first, node + 1))
    nodes.slot[node].set_formula(f"IF({why}={_SPLIT},COUNTIF({so_far},{_SPLIT}),0)")


def _write_children(machinery: Machinery, depth: int, node: int) -> None:
    """What a node asks, where its children are, and how many nodes lie under it."""
    nodes, values = machinery.nodes, machinery.capacity.values
    slot, asks, exists = nodes.slot[node], nodes.asks[node], nodes.exists[node]
    if depth == machinery.capacity.levels:
        asks.set(0)
        nodes.first_child[node].set(0)
        nodes.size[node].set_formula(f"{exists}")
        return
    slots = machinery.slot_rows[depth]
    asks.set_formula(f"IF(OR({slot}=0,{slot}>{len(slots)}),0,{machinery.slots.attribute.part(slots).item(slot)})")
    nodes.first_child[node].set_formula(f"IF({asks}=0,0,{_before_children(machinery, depth, slot)}+1)")
    sizes = nodes.size.part(machinery.node_rows[depth + 1])
    below = added(sizes.item(f"({slot}-1)*{values}+{branch}") for branch in range(1, values + 1))
    nodes.size[node].set_formula(f"{exists}+IF({asks}=0,0,{below})")


def _before_children(machinery: Machinery, level: int, slot: Cell) -> str:
    """The row in the node table before the first branch of a level's slot."""
    return f"{machinery.node_rows[level + 1].start}+({slot}-1)*{machinery.capacity.values}"


def _write_way_down(machinery: Machinery, row: int) -> None:
    """A record's slot on every level, and the node that it leads to."""
    records, nodes = machinery.records, machinery.nodes
    above = counts = records.counts[row]  # 1 for a record that counts, which is the root's row too
    for level, (slot, node) in enumerate(zip(records.slots.cells(row), records.nodes.cells(row))):
        level_rows = machinery.node_rows[level]
        position = f"{above}-{level_rows.start}" if level else f"{above}"
        asks = nodes.asks.part(level_rows).item(position)
        slot.set_formula(f"IF({above}=0,0,{nodes.slot.part(level_rows).item(position)})")
        branch = f"MAX(1,MIN({machinery.capacity.values},{records.codes.along(row).item(asks)}))"
        above = node.set_formula(f"IF({slot}=0,0,IF({asks}=0,0,{_before_children(machinery, level, slot)}+{branch}))")
    leaf = records.leaf[row].set_formula(f"MAX({counts},{records.nodes.along(row)})")
    records.predicted[row].set_formula(f"IF({leaf}=0,0,{nodes.majority.pick(leaf)})")
