"""Pruning that weighs each node as a leaf against the subtree under it, from the bottom up."""

import math
from collections.abc import Callable
from enum import Enum, auto
from typing import NamedTuple

from xltree.planner.criteria import TIE
from xltree.planner.tree import Node


class Verdict(Enum):
    KEEP = auto()
    PRUNE = auto()
    RAISE = auto()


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

    @classmethod
    def of_leaf(cls, leaf: Node, errors: float) -> "Decision":
        return cls(errors, leaf, errors)

    @classmethod
    def to_keep(cls, node: Node, as_leaf: float, parts: list["Decision"], stopped: float = 0) -> "Decision":
        """The node stays, over whatever has become of its children."""
        as_subtree = stopped + sum([part.errors for part in parts])
        kept = node._replace(children=tuple([part.result for part in parts]))
        return cls(as_leaf, kept, as_subtree, tuple(parts), Verdict.KEEP, as_subtree)

    def pruned(self) -> "Decision":
        return self._replace(result=self.result.as_leaf(), errors=self.as_leaf, verdict=Verdict.PRUNE)


def prune_by(
    node: Node, as_leaf: Callable[[Node], float], stopped: Callable[[Node], float] = lambda node: 0
) -> Decision:
    """Make a leaf of each node that does no worse than the pruned subtree under it.

    `as_leaf` gives a node's errors as a leaf, and `stopped` those on the records that find no branch at it.
    """
    if not node.children:
        return Decision.of_leaf(node, as_leaf(node))
    parts = [prune_by(child, as_leaf, stopped) for child in node.children]
    decision = Decision.to_keep(node, as_leaf(node), parts, stopped(node))
    return decision.pruned() if decision.as_leaf <= decision.as_subtree * (1 + TIE) else decision
