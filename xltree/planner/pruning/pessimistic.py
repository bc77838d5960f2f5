"""C4.5's pruning, which charges each leaf the upper confidence limit of its errors."""

import math
from functools import cache
from statistics import NormalDist

import numpy as np

from xltree.arrays import Array
from xltree.planner.algorithms import WEKA_EPSILON
from xltree.planner.problem import Problem
from xltree.planner.pruning.bottom_up import Decision, Verdict
from xltree.planner.splits import NO_BRANCH
from xltree.planner.tally import Tally
from xltree.planner.tree import Node, Stop
from xltree.table.model import Table

CONFIDENCE = 0.25
Z = NormalDist().inv_cdf(1 - CONFIDENCE)
# The smaller tree is preferred unless the larger is better by more than this.
MARGIN = 0.1
MARGIN_WITH_TOLERANCE = MARGIN + WEKA_EPSILON


def corrected_rate(tally: Tally) -> float:
    return (tally.errors + 0.5) / tally.records if tally.records else 0.0


@cache
def pessimistic_errors(tally: Tally) -> float:
    records, rate = tally.records, corrected_rate(tally)
    if not records:
        return 0.0
    if not tally.errors:
        return float(records * (1 - CONFIDENCE ** (1 / records)))
    spread = Z * math.sqrt(rate * (1 - rate) / records + Z * Z / (4 * records * records))
    return records * (rate + Z * Z / (2 * records) + spread) / (1 + Z * Z / records)


def prune_pessimistically(problem: Problem, node: Node, rows: Array) -> Decision:
    """`rows` are the node's records, which only raising needs."""
    as_leaf = pessimistic_errors(node.tally)
    if not node.split:
        return Decision.of_leaf(node, as_leaf)
    # Raising a leaf is the same as becoming one, so the records need not be followed to the last level.
    may_raise = problem.algorithm.raises_subtrees and any(child.split for child in node.children)
    branches = _branches(problem.table, node, rows) if may_raise else None
    parts = []
    for branch, child in enumerate(node.children):
        child_rows = rows[branches == branch] if branches is not None and child.split else rows
        parts.append(prune_pessimistically(problem, child, child_rows))
    decision = Decision.to_keep(node, as_leaf, parts)
    # Under a split that takes the missing numbers aside, other splits have no branch for them.
    if branches is not None and node.split.missing_branch == NO_BRANCH:
        decision = _try_raising(problem.table, decision, rows, branches)

    if as_leaf <= min(decision.as_subtree, decision.as_raised) + MARGIN_WITH_TOLERANCE:
        return decision.pruned()
    if decision.raised and decision.as_raised <= decision.as_subtree + MARGIN_WITH_TOLERANCE:
        again = prune_pessimistically(problem, decision.raised, rows)
        return decision._replace(result=again.result, errors=again.errors, verdict=Verdict.RAISE, again=again)
    return decision


def _try_raising(table: Table, decision: Decision, rows: Array, branches: Array) -> Decision:
    """Give the largest branch all of the node's records. Of equally large ones, the last."""
    node = decision.result
    _, largest = max([(child.tally.records, branch) for branch, child in enumerate(node.children)])
    if not node.children[largest].split:
        return decision
    raised = _with_more_records(table, node.children[largest], rows[branches != largest], node.prediction)
    return decision._replace(raised=raised, as_raised=_errors_of_leaves(raised))


def _branches(table: Table, node: Node, rows: Array) -> Array:
    assert node.split
    return node.split.route(table.attributes[node.split.attribute].data[rows])


def _errors_of_leaves(node: Node) -> float:
    return sum(map(_errors_of_leaves, node.children)) if node.children else pessimistic_errors(node.tally)


def _with_more_records(table: Table, node: Node, rows: Array, parents_majority: float) -> Node:
    """The same questions, asked of these records as well."""
    if not len(rows):
        return node if node.tally.records else node._replace(prediction=parents_majority)
    added = np.bincount(table.target.data[rows], minlength=len(node.tally.counts)).tolist()
    tally = Tally(node.tally.records + len(rows), tuple([old + new for old, new in zip(node.tally.counts, added)]))
    if not node.split:
        return Node(tally, tally.majority, Stop.PRUNED, serial=node.serial)
    branches = _branches(table, node, rows)
    children = [
        _with_more_records(table, child, rows[branches == branch], tally.majority)
        for branch, child in enumerate(node.children)
    ]
    return Node(tally, tally.majority, None, node.split, tuple(children), node.scores, node.serial)
