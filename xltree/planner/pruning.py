"""Pruning that weighs each node as a leaf against the subtree under it, from the bottom up."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from statistics import NormalDist
from typing import Literal

import numpy as np

from xltree.planner.criteria import TIE
from xltree.planner.splits import NO_BRANCH
from xltree.planner.tree import Node, Place, Stop, Tally, tallies
from xltree.planner.weka import EPSILON
from xltree.table.model import Array, Table

CONFIDENCE = 0.25
Z = NormalDist().inv_cdf(1 - CONFIDENCE)
# Weka prefers the smaller tree unless the larger is better by more than this.
PESSIMISTIC_MARGIN = 0.1

Verdict = Literal["keep", "prune", "raise"]


@dataclass(frozen=True, eq=False, slots=True)
class Decision:
    """One node weighed. A leaf has no `parts` and no verdict."""

    place: Place
    as_leaf: float
    result: Node
    errors: float  # of the result
    parts: tuple["Decision", ...] = ()
    verdict: Verdict | None = None
    raised: tuple["Decision", ...] = ()  # the leaves of the largest branch, given all of the node's records
    again: "Decision | None" = None  # the raised branch, weighed in its new place
    stopped: float = 0.0  # errors on records that have no branch to take

    @property
    def as_subtree(self) -> float:
        return self.stopped + sum(part.errors for part in self.parts)

    @property
    def as_raised(self) -> float:
        return sum(leaf.errors for leaf in self.raised)


def prune_by(place: Place, errors: Callable[[Place], tuple[float, float]]) -> Decision:
    """Make a leaf of each node that does no worse than the pruned subtree under it.

    `errors` gives a node's errors as a leaf, and its errors on the records that stop at it as a split.
    """
    as_leaf, stopped = errors(place)
    if not place.children:
        return Decision(place, as_leaf, place.node, as_leaf)
    parts = tuple(map(prune_by, place.children, [errors] * len(place.children)))
    as_subtree = stopped + sum(part.errors for part in parts)
    if as_leaf <= as_subtree * (1 + TIE):
        return Decision(place, as_leaf, place.node.as_leaf(), as_leaf, parts, "prune", stopped=stopped)
    return Decision(place, as_leaf, _with_results(place.node, parts), as_subtree, parts, "keep", stopped=stopped)


def _with_results(node: Node, parts: tuple[Decision, ...]) -> Node:
    return node._replace(children=tuple(part.result for part in parts))


def corrected_rate(records: int, errors: int) -> float:
    return (errors + 0.5) / records if records else 0.0


@cache
def pessimistic_errors(records: int, errors: int) -> float:
    """C4.5's upper confidence limit on the errors of a leaf."""
    if not records:
        return 0.0
    if not errors:
        return float(records * (1 - CONFIDENCE ** (1 / records)))
    rate = corrected_rate(records, errors)
    spread = Z * math.sqrt(rate * (1 - rate) / records + Z * Z / (4 * records * records))
    return records * (rate + Z * Z / (2 * records) + spread) / (1 + Z * Z / records)


def _estimate(tally: Tally) -> float:
    return pessimistic_errors(tally.records, tally.errors)


def prune_pessimistically(place: Place, rows: Array, raising: bool) -> Decision:
    node, as_leaf = place.node, _estimate(place.node.tally)
    if not node.split:
        return Decision(place, as_leaf, node, as_leaf)
    shares = _divide(node, place.table, rows) if raising else [rows] * len(node.children)
    parts = tuple(map(prune_pessimistically, place.children, shares, [raising] * len(shares)))
    as_subtree = sum(part.errors for part in parts)
    largest = max(reversed(parts), key=lambda part: part.result.tally.records).result
    raised: tuple[Decision, ...] = ()
    as_raised = math.inf
    # Raising a leaf is the same as becoming one.
    if raising and largest.split and not _drops_missing(node):
        moved = Place(
            _refill(largest, place.table, rows, 0), place.table, place.id, place.depth, place.parent, place.branch
        )
        raised = tuple(prune_pessimistically(leaf, rows, False) for leaf in moved.walk() if not leaf.children)
        as_raised = sum(leaf.errors for leaf in raised)
    margin = PESSIMISTIC_MARGIN + EPSILON
    if as_leaf <= min(as_subtree, as_raised) + margin:
        return Decision(place, as_leaf, node.as_leaf(), as_leaf, parts, "prune", raised)
    if as_raised <= as_subtree + margin:
        again = prune_pessimistically(moved, rows, raising)
        return Decision(place, as_leaf, again.result, again.errors, parts, "raise", raised, again)
    return Decision(place, as_leaf, _with_results(node, parts), as_subtree, parts, "keep", raised)


def _drops_missing(node: Node) -> bool:
    """Whether this split takes the missing numbers aside, so that the splits under it have no branch for them."""
    return bool(node.split and node.split.missing_branch != NO_BRANCH)


def _divide(node: Node, table: Table, rows: Array) -> list[Array]:
    assert node.split
    branch = node.split.route(table.attributes[node.split.attribute].data[rows])
    return [rows[branch == side] for side in range(node.split.branches)]


def _refill(node: Node, table: Table, rows: Array, if_empty: float) -> Node:
    """The same questions, asked of other records."""
    tally = node.tally
    if len(rows) != tally.records:
        (tally,) = tallies(table.target, rows, np.zeros(len(rows), np.intp), 1)
    prediction = tally.prediction(if_empty)
    if not node.split:
        return node._replace(tally=tally, prediction=prediction, stop=node.stop if tally is node.tally else Stop.PRUNED)
    if tally is node.tally:
        return node
    children = [_refill(child, table, own, prediction) for child, own in zip(node.children, _divide(node, table, rows))]
    return node._replace(tally=tally, prediction=prediction, children=tuple(children))
