"""Stopping early: from the root down, a node is split only if that lowers its errors on the validation records."""

from xltree.planner.criteria import TIE
from xltree.planner.pruning.bottom_up import Decision, Verdict
from xltree.planner.pruning.validation import NodeErrors
from xltree.planner.tree import Node, Place, Tree


def decide_early(tree: Tree, errors: NodeErrors) -> dict[Place, Decision]:
    """For each split that comes up, the node as a leaf against its branches as leaves."""
    decisions, waiting = {}, [tree.root]
    for place in waiting:
        if not place.children:
            continue
        node = place.node
        parts = [Decision.of_leaf(child, float(errors.as_leaf[child.serial])) for child in node.children]
        decision = Decision.to_keep(node, float(errors.as_leaf[node.serial]), parts, float(errors.stopped[node.serial]))
        if decision.as_leaf <= decision.as_subtree * (1 + TIE):
            decisions[place] = decision.pruned()
        else:
            decisions[place] = decision
            waiting += place.children
    return decisions


def stopped_early(place: Place, decisions: dict[Place, Decision]) -> Node:
    if place not in decisions:
        return place.node
    if decisions[place].verdict is Verdict.PRUNE:
        return place.node.as_leaf()
    return place.node._replace(children=tuple(stopped_early(child, decisions) for child in place.children))
