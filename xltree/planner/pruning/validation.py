"""How a tree's nodes fare on records that it was not grown from."""

from dataclasses import dataclass

import numpy as np

from xltree.arrays import Array
from xltree.planner.tree import Tree
from xltree.table.model import Table


@dataclass(frozen=True, eq=False)
class NodeErrors:
    """Arrays follow `tree.places`. For a numeric target, errors are squared differences."""

    records: Array  # that reach the node
    as_leaf: Array  # their errors, if the node predicts for them all
    stopped: Array  # the errors of those that stop at a split because their value has no branch


def node_errors(tree: Tree, table: Table) -> NodeErrors:
    count = len(tree.places)
    actual = table.coded_like(tree.root.table).target
    predictions = np.array([place.node.prediction for place in tree.places])

    def errors(nodes: Array, chosen: Array) -> Array:
        gaps = actual.data[chosen] - predictions[nodes[chosen]]
        return np.bincount(nodes[chosen], gaps**2 if actual.numeric else gaps != 0, count)

    records, as_leaf, previous = np.zeros(count, np.intp), np.zeros(count), np.full(len(table), -1)
    for nodes in tree.trace(table):
        records += np.bincount(nodes[nodes != previous], minlength=count)
        as_leaf += errors(nodes, nodes != previous)
        previous = nodes
    is_split = np.array([bool(place.children) for place in tree.places])
    return NodeErrors(records, as_leaf, errors(previous, is_split[previous]))
