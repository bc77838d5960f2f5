"""Which node each row of Tree and of Rules shows."""

from xltree.live_workbook.machinery.layout import Machinery
from xltree.xlsx.cells import Cell


def write_order(machinery: Machinery, trusted: Cell) -> None:
    order, nodes = machinery.order, machinery.nodes
    shown, leaves = f"{trusted:$}*{nodes.size[0]:$}", order.leaves_so_far[order.rows - 1]
    for row in range(order.rows):
        position = row + 1
        node = order.tree_node[row].set_formula(f"IF({position}>{shown},0,{nodes.order.area.find(position)})")
        order.is_leaf[row].set_formula(f"IF({node}=0,0,IF({nodes.asks.pick(node)}=0,1,0))")
        # A sum, since a chain of hundreds of cells, each adding to the last, makes LibreOffice's lookups miss.
        order.leaves_so_far[row].set_formula(f"SUM({order.is_leaf[0]:$}:{order.is_leaf[row]})")
        nth_leaf = order.tree_node.pick(order.leaves_so_far.area.find(position))
        order.rule_node[row].set_formula(f"IF({position}>{leaves:$},0,{nth_leaf})")
