"""Pruning that weighs each node as a leaf against the subtree under it, from the bottom up."""

import math
from collections.abc import Callable
from functools import cache
from statistics import NormalDist
from typing import Literal, NamedTuple

import numpy as np

from xltree.arrays import Array
from xltree.planner.criteria import TIE
from xltree.planner.splits import NO_BRANCH
from xltree.planner.tree import Node, Stop, Tally
from xltree.planner.weka import EPSILON
from xltree.table.model import Table

CONFIDENCE = 0.25
Z = NormalDist().inv_cdf(1 - CONFIDENCE)
# Weka prefers the smaller tree unless the larger is better by more than this.
PESSIMISTIC_MARGIN = 0.1

Verdict = Literal["keep", "prune", "raise"]


class Decision(NamedTuple):
    """One node weighed, with a part for each of its children. A leaf has no parts and no verdict."""

    as_leaf: float
    result: Node
    errors: float  # of the result
    parts: tuple["Decision", ...] = ()
    verdict: Verdict | None = None
    as_subtree: float = 0.0
    raised: Node | None = None  # the largest branch, given all of the node's records
    as_raised: float = math.inf
    again: "Decision | None" = None  # the raised branch, weighed in its new place


def prune_by(node: Node, errors: Callable[[Node], tuple[float, float]]) -> Decision:
    """Make a leaf of each node that does no worse than the pruned subtree under it.

    `errors` gives a node's errors as a leaf, and its errors on the records that stop at it for want of a branch.
    """
    as_leaf, stopped = errors(node)
    if not node.children:
        return Decision(as_leaf, node, as_leaf)
    parts = tuple([prune_by(child, errors) for child in node.children])
    as_subtree = stopped + sum([part.errors for part in parts])
    if as_leaf <= as_subtree * (1 + TIE):
        return Decision(as_leaf, node.as_leaf(), as_leaf, parts, "prune", as_subtree)
    return Decision(as_leaf, _with_results(node, parts), as_subtree, parts, "keep", as_subtree)


def _with_results(node: Node, parts: tuple[Decision, ...]) -> Node:
    return node._replace(children=tuple([part.result for part in parts]))


def corrected_rate(tally: Tally) -> float:
    return (tally.errors + 0.5) / tally.records if tally.records else 0.0


@cache
def pessimistic_errors(tally: Tally) -> float:
    """C4.5's upper confidence limit on the errors of a leaf."""
    records, rate = tally.records, corrected_rate(tally)
    if not records:
        return 0.0
    if not tally.errors:
        return float(records * (1 - CONFIDENCE ** (1 / records)))
    spread = Z * math.sqrt(rate * (1 - rate) / records + Z * Z / (4 * records * records))
    return records * (rate + Z * Z / (2 * records) + spread) / (1 + Z * Z / records)


def prune_pessimistically(node: Node, table: Table, rows: Array, raising: bool) -> Decision:
    as_leaf = pessimistic_errors(node.tally)
    if not node.split:
        return Decision(as_leaf, node, as_leaf)
    # Raising a leaf is the same as becoming one. And under a split that takes the missing numbers aside,
    # other splits have no branch for them.
    has_subtree = raising and any(child.split for child in node.children)
    branch = _branches(node, table, rows) if has_subtree else None
    decided = []
    for side, child in enumerate(node.children):
        own = rows[branch == side] if branch is not None and child.split else rows
        decided.append(prune_pessimistically(child, table, own, raising))
    parts = tuple(decided)
    as_subtree, raised, as_raised = sum([part.errors for part in parts]), None, math.inf
    if branch is not None and node.split.missing_branch == NO_BRANCH:
        _, largest = max([(part.result.tally.records, side) for side, part in enumerate(parts)])
        if parts[largest].result.split:
            raised = _add_records(parts[largest].result, table, rows[branch != largest], node.prediction)
            as_raised = _leaf_errors(raised)
    margin = PESSIMISTIC_MARGIN + EPSILON
    if as_leaf <= min(as_subtree, as_raised) + margin:
        return Decision(as_leaf, node.as_leaf(), as_leaf, parts, "prune", as_subtree, raised, as_raised)
    if raised and as_raised <= as_subtree + margin:
        again = prune_pessimistically(raised, table, rows, raising)
        return Decision(as_leaf, again.result, again.errors, parts, "raise", as_subtree, raised, as_raised, again)
    return Decision(as_leaf, _with_results(node, parts), as_subtree, parts, "keep", as_subtree, raised, as_raised)


def _branches(node: Node, table: Table, rows: Array) -> Array:
    assert node.split
    return node.split.route(table.attributes[node.split.attribute].data[rows])


def _leaf_errors(node: Node) -> float:
    return sum(map(_leaf_errors, node.children)) if node.children else pessimistic_errors(node.tally)


def _add_records(node: Node, table: Table, rows: Array, if_empty: float) -> Node:
    """The same questions, asked of more records."""
    if not len(rows):
        return node if node.tally.records else node._replace(prediction=if_empty)
    more = np.bincount(table.target.data[rows], minlength=len(node.tally.counts)).tolist()
    tally = Tally(node.tally.records + len(rows), tuple([old + new for old, new in zip(node.tally.counts, more)]))
    if not node.split:
        return Node(tally, tally.majority, Stop.PRUNED, serial=node.serial)
    branch = _branches(node, table, rows)
    children = [_add_records(own, table, rows[branch == at], tally.majority) for at, own in enumerate(node.children)]
    return Node(tally, tally.majority, None, node.split, tuple(children), node.scores, node.serial)
