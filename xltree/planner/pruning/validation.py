"""How a tree's nodes fare on records that it was not grown from."""

from dataclasses import dataclass

import numpy as np

from xltree.arrays import Array
from xltree.planner.tree import Tree
from xltree.table.model import Table


@dataclass(frozen=True, eq=False)
class NodeErrors:
    """Arrays follow `tree.places`. For a numeric target, errors are squared differences."""

    as_leaf: Array  # on the records that reach the node, if it predicts for them all
    stopped: Array  # the errors of those that stop at a split because their value has no branch


def node_errors(tree: Tree, table: Table, power: int = 1) -> NodeErrors:
    """A record that is shared counts at each node by its weight there. Each error is raised to `power`."""
    count = len(tree.nodes)
    actual = table.coded_like(tree.table).target
    predictions = np.array([node.prediction for node in tree.nodes])
    as_leaf, stopped = np.zeros(count), np.zeros(count)
    for flow, stays in tree.flows(table):
        gaps = actual.data[flow.rows] - predictions[flow.nodes]
        errors = flow.amounts * (gaps ** (2 * power) if actual.numeric else gaps != 0)
        as_leaf += np.bincount(flow.nodes, errors, count)
        stopped += np.bincount(flow.nodes[stays], errors[stays], count)
    is_split = np.array([bool(node.children) for node in tree.nodes])
    return NodeErrors(as_leaf, stopped * is_split)
