"""Grows the tree, a level at a time: which nodes are split, on what, and where each record then goes.

A formula reads only its own level's part of a table, since a whole column would make it depend on itself.
It looks nothing up with MATCH down a column: deep in a chain of formulas, LibreOffice can remember a miss made
before the column was worked out. And it reads a level's sum before any COUNTIFS or SUMIFS on that level, so that the
ranges are worked out first: LibreOffice miscounts if one such function has to wait for another.
"""

from xltree.live_workbook.machinery.layout import Machinery
from xltree.live_workbook.machinery.nodes import number_branches, write_branches, write_decisions, write_root
from xltree.live_workbook.machinery.packing import mass_of_counts, plain_mass, write_mass_tables
from xltree.live_workbook.machinery.search import Search
from xltree.live_workbook.machinery.thresholds_text import write_as_dates
from xltree.live_workbook.tables import Column, working
from xltree.planner.criteria import TIE
from xltree.planner.splits import ABOVE, BELOW, MISSING_APART
from xltree.xlsx.cells import Cell
from xltree.xlsx.formulas import literal


def write_growing(machinery: Machinery) -> None:
    records = machinery.records
    write_mass_tables(machinery)
    for row in range(machinery.trials.rows):
        slot, label = divmod(row, machinery.capacity.values)
        machinery.trials.slot[row].set(slot + 1)
        machinery.trials.label[row].set(label + 1)
    machinery.levels.number.count_up()
    machinery.levels.slots.fill(lambda level: f"SUM({records.slots[level]})")
    machinery.levels.nodes.fill(lambda level: f"SUM({records.nodes[level]})")
    machinery.levels.used.fill(lambda level: f"MAX({records.slots[level]})")
    shown = working(machinery.views, "Each slot's threshold, if it is a date or a time", machinery.slots.rows)
    as_dates = write_as_dates(machinery, shown, machinery.slots.attribute[0], machinery.slots.threshold[0])
    write_root(machinery)
    write_decisions(machinery, 0)
    for level in range(machinery.capacity.levels):
        for column in range(machinery.capacity.columns):
            Search(machinery, level, column).write()
        _write_slots(machinery, level)
        _write_way_down(machinery, level)
        write_branches(machinery, level, as_dates)
        write_decisions(machinery, level + 1)
    leaf = records.leaf.fill_down(f"MAX({records.counts[0]},{records.nodes.along(0)})")
    records.predicted.fill_down(f"IF({leaf}=0,0,{machinery.nodes.majority.pick(leaf)})")


def side_of_cut(machinery: Machinery, code: object, cut: object) -> str:
    """The branch that a number's code takes, from 1."""
    return f"IF({code}={machinery.capacity.gap_code},{MISSING_APART + 1},IF({code}<={cut},{BELOW + 1},{ABOVE + 1}))"


def _write_slots(machinery: Machinery, level: int) -> None:
    def fill(column: Column, needs: Cell, formula: str, otherwise: str = "0") -> Cell:
        return column.fill_down(f"IF({needs}=0,{otherwise},{formula})", rows)

    def of_node(column: Column) -> str:
        return column.pick_within(node_rows, node)

    slots, nodes, columns, overrides = machinery.slots, machinery.nodes, machinery.columns, machinery.overrides
    rows, node_rows = machinery.slot_rows[level], machinery.node_rows[level]
    row, number = rows.start, slots.number.count_up(rows)
    slots.level.fill_down(f"{level + 1}", rows)
    holder = f"SUMIF({nodes.slot.part(node_rows):$},{number},{nodes.number.part(node_rows):$})"
    node = slots.node.fill_down(f"IF({machinery.levels.slots[level]:$}=0,0,{holder})", rows)
    records = fill(slots.records, node, of_node(nodes.records))
    fill(slots.before, node, plain_mass(mass_of_counts([of_node(count) for count in nodes.counts], records)))
    # Errors are whole, and their tie-break is a small fraction that must not be taken for a tie.
    fill(slots.tolerance, node, f"{literal(TIE)}*IF({machinery.choices.by_errors:$}=1,1,{records})")
    best = fill(slots.best, node, f"IF(COUNT({slots.leading.along(row)})=0,0,MIN({slots.leading.along(row)}))")
    wanted = fill(slots.wanted, node, f"SUMIF({overrides.node:$},{of_node(nodes.name)},{overrides.attribute:$})")
    chosen = fill(
        slots.chosen, wanted, f"IF(ISNUMBER({slots.scores.pick_along(row, wanted)}),{wanted},{best})", f"{best}"
    )
    sides = number_branches(machinery, chosen, of_node(nodes.asked))
    fill(slots.branches, chosen, f"IF({columns.is_number.pick(chosen)}=1,{sides},{columns.different.pick(chosen)})")
    end = slots.end.fill_down(f"SUM({slots.branches.so_far(row)})", rows)
    attribute = slots.attribute.fill_down(f"IF({end}>{machinery.capacity.branches[level]},0,{chosen})", rows)
    fill(slots.cut, attribute, slots.cuts.pick_along(row, attribute))
    fill(slots.threshold, attribute, slots.thresholds.pick_along(row, attribute), '""')


def _write_way_down(machinery: Machinery, level: int) -> None:
    """Each record's slot on a level, and the node that it leads to."""
    records, nodes, rows = machinery.records, machinery.nodes, machinery.node_rows[level]
    above = records.nodes[level - 1][0] if level else records.counts[0]  # 1 if it counts, which is the root's row too
    slot = records.slots[level].fill_down(f"IF({above}=0,0,{nodes.slot.pick_within(rows, above)})")
    asks, first_child = nodes.asks.pick_within(rows, above), nodes.first_child.pick_within(rows, above)
    code, cut = records.codes.pick_along(0, asks), machinery.slots.cut.part(machinery.slot_rows[level]).item(slot)
    branch = f"IF({machinery.columns.is_number.pick(asks)}=1,{side_of_cut(machinery, code, cut)},MAX(1,{code}))"
    records.nodes[level].fill_down(f"IF({slot}=0,0,IF({asks}=0,0,{first_child}+{branch}-1))")
