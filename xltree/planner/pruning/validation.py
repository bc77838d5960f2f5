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


def node_errors(tree: Tree, table: Table) -> NodeErrors:
    count = len(tree.places)
    actual = table.coded_like(tree.table).target
    predictions = np.array([place.node.prediction for place in tree.places])

    def errors(nodes: Array, chosen: Array) -> Array:
        gaps = actual.data[chosen] - predictions[nodes[chosen]]
        return np.bincount(nodes[chosen], gaps**2 if actual.numeric else gaps != 0, count)

    as_leaf, previous = np.zeros(count), np.full(len(table), -1)
    for nodes in tree.trace(table):
        as_leaf += errors(nodes, chosen=nodes != previous)
        previous = nodes
    is_split = np.array([bool(place.children) for place in tree.places])
    return NodeErrors(as_leaf, stopped=errors(previous, chosen=is_split[previous]))
