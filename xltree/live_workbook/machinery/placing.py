"""Where each node stands in the drawing: as many levels as fit side by side, each parent over its branches."""

from dataclasses import dataclass

from xltree.live_workbook.machinery.layout import Machinery
from xltree.live_workbook.machinery.nodes import are_siblings, over_children, over_elder_siblings
from xltree.live_workbook.tables import Column, Columns, working
from xltree.planner.tree import Place, Tree

BOXES_ACROSS, _MOST_LEVELS = 12, 4


@dataclass(frozen=True)
class Grid:
    """A row for each depth, and a column for each place across."""

    depth: str  # the greatest that is drawn
    nodes: Columns  # the node there, or 0
    joins: Columns  # 1 where a line runs on from it towards the next


def place_nodes(machinery: Machinery) -> Grid:
    nodes, depths = machinery.nodes, machinery.node_rows[: _MOST_LEVELS + 1]
    table = working(machinery.views, "Drawing: the boxes side by side, if it ended at each depth", len(depths))
    widths = table.column("Boxes")
    for depth, rows in enumerate(depths):
        above = range(depths[max(0, depth - 1)].stop)
        leaves = f"+SUMIF({nodes.asks.part(above)},0,{nodes.exists.part(above)})" if depth else ""
        widths[depth].set_formula(f"SUM({nodes.exists.part(rows)}){leaves}")
    fitting = f'IF({machinery.trusted}=0,-1,COUNTIF({widths},"<={BOXES_ACROSS}")-1)'
    deepest = f"{working(machinery.views, 'Drawing: its depth', 1).column('Depth')[0].set_formula(fitting):$}"
    across, reach = _write_places(machinery, depths, deepest)

    table = working(machinery.views, "Drawing: each depth's boxes and lines", len(depths))
    grid = Grid(deepest, table.columns("Node", BOXES_ACROSS), table.columns("Join", BOXES_ACROSS))
    for depth, rows in enumerate(depths):
        for place, (node, join) in enumerate(zip(grid.nodes.cells(depth), grid.joins.cells(depth)), 1):
            node.set_formula(f"SUMIF({across.part(rows):$},{place},{nodes.number.part(rows):$})")
            join.set_formula(f"SUMPRODUCT(({across.part(rows):$}<={place})*({reach.part(rows):$}>{place}))")
    return grid


def _write_places(machinery: Machinery, depths: list[range], deepest: str) -> tuple[Column, Column]:
    """Each node's place across, and its next sibling's."""
    nodes, table = machinery.nodes, working(machinery.views, "Drawing: each node", depths[-1].stop)
    widths, lefts, across, reach = map(table.column, ("Width", "Boxes before", "Across", "Next sibling"))
    for depth, rows in enumerate(depths):
        row = rows.start
        below = "1" if rows is depths[-1] else f"MAX(1,{over_children(machinery, depth, widths)})"
        width = widths.fill_down(f"IF({depth}>{deepest},0,IF({nodes.exists[row]}=0,0,{below}))", rows)
        left = f"INT(({BOXES_ACROSS}-{width})/2)"
        if depth:
            parents = lefts.pick_within(depths[depth - 1], nodes.parent[row])
            left = f"{parents}+{over_elder_siblings(machinery, depth, widths)}"
        lefts.fill_down(f"IF({width}=0,0,{left})", rows)
        across.fill_down(f"IF({width}=0,0,{lefts[row]}+INT(({width}+1)/2))", rows)
        is_next = f"({nodes.number.part(rows):$}={nodes.number[row]}+1)*{are_siblings(machinery, depth)}"
        reach.fill_down(f"IF({width}=0,0,SUMPRODUCT({is_next}*{across.part(rows):$}))", rows)
    return across, reach


def planned_places(tree: Tree) -> dict[Place, int]:
    """The same for the planner's tree: each node that is drawn, and its place across from 1."""

    def width(place: Place, deepest: int) -> int:
        return 1 if place.depth == deepest else max(1, sum(width(child, deepest) for child in place.children))

    def put(place: Place, left: int) -> None:
        places[place] = left + (width(place, deepest) + 1) // 2
        for child in place.children if place.depth < deepest else ():
            put(child, left)
            left += width(child, deepest)

    deepest = max(depth for depth in range(_MOST_LEVELS + 1) if width(tree.root, depth) <= BOXES_ACROSS)
    places: dict[Place, int] = {}
    put(tree.root, (BOXES_ACROSS - width(tree.root, deepest)) // 2)
    return places
