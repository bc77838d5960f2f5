"""The node that is picked on Node: its records, the rows of its table, and the best thresholds of one number."""

from dataclasses import dataclass

from xltree.live_workbook.machinery.columns import column_named
from xltree.live_workbook.machinery.growing import side_of_cut
from xltree.live_workbook.machinery.layout import Machinery
from xltree.live_workbook.machinery.nodes import number_branches
from xltree.live_workbook.machinery.packing import plain_mass
from xltree.live_workbook.machinery.search import lowest, midpoint
from xltree.live_workbook.machinery.thresholds_text import write_as_dates
from xltree.live_workbook.node_names import as_name
from xltree.live_workbook.tables import DECIMAL, NUMBER, PHRASE, Column, Columns, highest, working
from xltree.xlsx.cells import Cell
from xltree.xlsx.formulas import added, listed

THRESHOLDS_SHOWN = 5


@dataclass(frozen=True)
class PickedNode:
    """Its formulas are anchored cells."""

    node: str  # its row among the nodes, or 0
    slot: str  # its row among the slots, or 0 if it is not split
    inside: Column  # 1 for each of its records


@dataclass(frozen=True)
class BranchRows:
    """For each row of Node's table, the column of Data and the branch that it shows, or 0."""

    attribute: Column
    branch: Column
    counts: Columns
    as_dates: Column  # for each column of Data: its threshold at the node, if that is a date or a time


@dataclass(frozen=True)
class BestThresholds:
    column: str  # of Data, or 0
    tried: str  # how many it has
    lacking: str  # how many of the node's records have no value for it
    threshold: Column  # empty text past the last
    shown: Column  # the same, but as text if it is a date or a time
    below: Column
    above: Column
    impurity: Column


def find_node(machinery: Machinery, picked: Cell) -> PickedNode:
    nodes, table = machinery.nodes, working(machinery.views, "The node on Node", 1)
    named = f"SUMPRODUCT(({nodes.name:$}={as_name(picked)})*{nodes.number:$})"
    node = f"{table.column('Node')[0].set_formula(f'IF({machinery.trusted}=0,0,{named})'):$}"
    starts = listed(rows.start for rows in machinery.slot_rows)
    slot_row = f"CHOOSE(1+{nodes.depth.pick(node)},{starts})+{nodes.slot.pick(node)}"
    slot = f"{table.column('Slot')[0].set_formula(f'IF({node}=0,0,IF({nodes.asks.pick(node)}=0,0,{slot_row}))'):$}"
    records = machinery.records
    inside = working(machinery.views, "Its records", records.rows).column("Inside")
    is_inside = f"IF({node}=1,{records.counts[0]},COUNTIF({records.nodes.along(0)},{node}))"
    inside.fill_down(f"IF({slot}=0,0,{is_inside})")
    return PickedNode(node, slot, inside)


def list_branches(machinery: Machinery, picked: PickedNode) -> BranchRows:
    columns, capacity, records, slot = machinery.columns, machinery.capacity, machinery.records, picked.slot
    table = working(machinery.views, "Its attributes", capacity.columns)
    number, sizes, ends = table.column("Column").count_up(), table.column("Rows"), table.column("Rows to here")
    # A number with no threshold here still gets a row.
    sides = number_branches(machinery, number, machinery.nodes.asked.pick(picked.node))
    of_number = f'IF({machinery.slots.thresholds.pick(slot, number)}="",1,{sides})'
    size = f"IF({columns.is_number[0]}=1,{of_number},{columns.different[0]})"
    sizes.fill_down(f"IF({slot}*{columns.used[0]}=0,0,{size})")
    ends.fill_down(f"SUM({sizes.so_far(0)})")
    threshold = table.column("Threshold", NUMBER).fill_down(
        f'IF({sizes[0]}=0,"",{machinery.slots.thresholds.pick(slot, number)})'
    )
    as_dates = write_as_dates(machinery, table, number, threshold)

    title = f"Where each record is counted: its row of the table × {capacity.classes}, plus its class"
    marks = working(machinery.views, title, records.rows).columns("Column", capacity.columns)
    for column, (mark, code) in enumerate(zip(marks, records.codes.cells(0))):
        size, side = f"{sizes[column]:$}", side_of_cut(machinery, code, machinery.slots.cuts[column].pick(slot))
        row = f"{ends[column]:$}-{size}+IF({columns.is_number[column]:$}=1,MIN({size},{side}),{code})"
        mark.fill_down(f"IF({picked.inside[0]}*{size}=0,0,({row})*{capacity.classes}+{records.actual[0]})")

    table = working(machinery.views, "The rows of its table", capacity.columns * capacity.values)
    position = table.column("Row").count_up()
    rows = BranchRows(
        table.column("Column"), table.column("Branch"), table.columns("Count", capacity.classes), as_dates
    )
    attribute = rows.attribute.fill_down(f'IF({position}>MAX({ends:$}),0,COUNTIF({ends:$},"<"&{position})+1)')
    rows.branch.fill_down(f"IF({attribute}=0,0,{position}-{ends.pick(attribute)}+{sizes.pick(attribute)})")
    for place, counts in enumerate(rows.counts, 1):
        counts.fill_down(f"IF({attribute}=0,0,COUNTIF({marks.area:$},{position}*{capacity.classes}+{place}))")
    return rows


def rank_thresholds(machinery: Machinery, picked: PickedNode, named: Cell) -> BestThresholds:
    """Of the number that is named; or else of the one that the node asks about, or the first."""
    slots, gap, slot = machinery.slots, machinery.capacity.gap_code, picked.slot
    column = _number_to_show(machinery, picked, named)
    codes, masses, places = _rank_trials(machinery, picked, column)
    table = working(machinery.views, "Its best thresholds", THRESHOLDS_SHOWN)
    place = table.column("Place").count_up()
    record = table.column("Record").fill_down(f"SUMIF({places:$},{place},{machinery.records.number:$})")
    cut = table.column("Cut").fill_down(f"IF({record}=0,0,{codes.pick(record)})")
    after = table.column("Next").fill_down(lowest(f"{codes:$}", f"({codes:$}>{cut})", gap))
    low, high = table.column("Low", NUMBER), table.column("High", NUMBER)
    for values, code in ((low, cut), (high, after)):
        holder = highest(f"({codes:$}={code})*{machinery.records.number:$}")
        values.fill_down(f'IF(OR({record}=0,{code}={gap}),"",{machinery.cells.values.pick(holder, column)})')
    thresholds = table.column("Threshold", NUMBER)
    as_date = write_as_dates(machinery, table, column, thresholds[0])[0]
    best = BestThresholds(
        column=column,
        tried=f'COUNTIF({places:$},">0")',
        lacking=f"COUNTIF({codes:$},{gap})",
        threshold=thresholds,
        shown=table.column("Shown as", PHRASE),
        below=table.column("Below"),
        above=table.column("Above"),
        impurity=table.column("Impurity", DECIMAL),
    )
    middle = midpoint(f"{low[0]}", f"{high[0]}", machinery.columns.is_dated.pick(column))
    best.threshold.fill_down(f'IF({high[0]}="",{low[0]},{middle})')
    best.shown.fill_down(f'IF({as_date}="",{thresholds[0]},{as_date})')
    best.below.fill_down(f"SUMPRODUCT(({codes:$}>0)*({codes:$}<={cut}))")
    best.above.fill_down(f"SUMPRODUCT(({codes:$}>{cut})*({codes:$}<{gap}))")
    # The missing values' branch is the same in every trial, and is counted in the best one's mass.
    mass = f"{slots.masses.pick(slot, column)}-{slots.least.pick(slot, column)}+{masses.pick(record)}"
    best.impurity.fill_down(f'IF({record}=0,"",{plain_mass(mass)}/{slots.records.pick(slot)})')
    return best


def _number_to_show(machinery: Machinery, picked: PickedNode, named: Cell) -> str:
    slots, columns, slot = machinery.slots, machinery.columns, picked.slot
    searched = working(machinery.views, "Its numbers that have thresholds", columns.rows).column("Column")
    has_some = f"IF({slots.nexts.pick(slot, columns.number[0])}=0,0,{columns.number[0]})"
    searched.fill_down(f"IF({slot}=0,0,{has_some})")
    table, first = working(machinery.views, "The number on Node", 1), f"SMALL({searched},COUNTIF({searched},0)+1)"
    asks = f"IF({slot}=0,0,{searched.pick(slots.attribute.pick(slot))})"
    unnamed = f"IF(MAX({searched})=0,0,IF({asks}=0,{first},{asks}))"
    wanted = table.column("Wanted")[0].set_formula(f'IF({named}="",{unnamed},{column_named(machinery, named)})')
    return f"{table.column('Column')[0].set_formula(f'IF({wanted}=0,0,{searched.pick(wanted)})'):$}"


def _rank_trials(machinery: Machinery, picked: PickedNode, column: str) -> tuple[Column, Column, Column]:
    """For each record in the node: its code; and if it makes a trial, that trial's mass and place."""
    records, trials, slots = machinery.records, machinery.trials, machinery.slots
    table = working(machinery.views, "That number's trials", records.rows)
    codes, is_trial = table.column("Code"), table.column("Is trial")
    masses, places = table.column("Mass", DECIMAL), table.column("Place")
    code = codes.fill_down(f"IF({picked.inside[0]}*{column}=0,0,{records.codes.pick_along(0, column)})")
    position = f"{machinery.nodes.depth.pick(picked.node)}*{machinery.capacity.columns + 1}+{column}"
    below, above = (added(pack.pick_along(0, position) for pack in packs) for packs in (trials.branches, trials.rests))
    missing = added(pack.pick(picked.slot, column) for pack in slots.missing)
    is_first = f"SUMPRODUCT(({codes:$}={code})*({records.number:$}<{records.number[0]}))=0"
    is_trial.fill_down(f"IF({code}=0,0,IF(AND({below}>0,{above}+{missing}>0,{is_first}),1,0))")
    mass = masses.fill_down(f"IF({is_trial[0]}=0,0,{trials.masses.pick_along(0, position)})")
    tolerance = slots.tolerance.pick(picked.slot)
    beats = f"({masses:$}<{mass}+{tolerance}*(({codes:$}<{code})*2-1))"
    places.fill_down(f"IF({is_trial[0]}=0,0,1+SUMPRODUCT({is_trial:$}*{beats}))")
    return codes, masses, places
