"""Which node each row of Tree and of Rules shows."""

from typing import NamedTuple

from xltree.live_workbook.machinery.layout import Machinery
from xltree.live_workbook.tables import Column, working


class Order(NamedTuple):
    tree_nodes: Column
    rule_nodes: Column


def write_order(machinery: Machinery) -> Order:
    nodes, table = machinery.nodes, working(machinery.views, "Tree and Rules", 1 + sum(machinery.capacity.branches))
    position, tree_nodes = table.column("Row").count_up(), table.column("Tree's node")
    is_leaf, so_far, rule_nodes = table.column("Is leaf"), table.column("Leaves so far"), table.column("Rule's node")
    shown = f"IF({machinery.trusted}=0,0,{nodes.size[0]:$})"
    node = tree_nodes.fill_down(f"IF({position}>{shown},0,SUMIF({nodes.order:$},{position},{nodes.number:$}))")
    is_leaf.fill_down(f"IF({node}=0,0,IF({nodes.asks.pick(node)}=0,1,0))")
    # A sum, since a chain of hundreds of cells, each adding to the last, makes LibreOffice's lookups miss.
    so_far.fill_down(f"IF({is_leaf[0]}=0,0,SUM({is_leaf.so_far(0)}))")
    rule_nodes.fill_down(f"IF({position}>{shown},0,SUMIF({so_far:$},{position},{tree_nodes:$}))")
    return Order(tree_nodes, rule_nodes)
