"""Records on their way down a tree. One that lacks a value may be shared among all the branches."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from xltree.arrays import Array
from xltree.planner.splits import SHARED, Router
from xltree.table.model import Column


class Flow(NamedTuple):
    """Some rows, and the node that each is at. A row that was shared stands once for each of its nodes."""

    rows: Array
    nodes: Array
    weights: Array | None = None  # None if each is one whole record

    @classmethod
    def at_one_node(cls, rows: Array, weights: Array | None) -> "Flow":
        return cls(rows, np.zeros(len(rows), np.intp), weights)

    @property
    def amounts(self) -> Array:
        """The weights, even where all are 1."""
        return np.ones(len(self.rows)) if self.weights is None else self.weights

    def take(self, chosen: Array | slice) -> "Flow":
        return Flow(self.rows[chosen], self.nodes[chosen], None if self.weights is None else self.weights[chosen])

    def where(self, is_kept: Array) -> "Flow":
        """Several times quicker than indexing each array with the mask."""
        return self.take(np.flatnonzero(is_kept))

    def by_node(self) -> "Flow":
        # NumPy sorts the narrowest integers the fastest.
        narrow = self.nodes.astype(np.min_scalar_type(int(self.nodes.max(initial=0))))
        return self.take(np.argsort(narrow, kind="stable"))


def flow_on(
    flow: Flow, router: Router, attributes: Sequence[Column], shares: Array | None = None
) -> tuple[Flow, Array]:
    """One question further, with the nodes' children numbered from 0; and which rows found no branch.

    `shares` says how much of a shared record each child gets. By default, it is what it gets of the others.
    """
    branches = router.route(attributes, flow.rows, flow.nodes)
    has_branch, is_shared = branches >= 0, branches == SHARED
    moved = Flow(flow.rows, router.first_child.take(flow.nodes) + branches, flow.weights)
    known = moved if has_branch.all() else moved.where(has_branch)
    if not is_shared.any():
        return known, ~has_branch
    pieces = _pieces(flow.where(is_shared), router, _shares_of(known, router) if shares is None else shares)
    together = Flow(
        np.append(known.rows, pieces.rows),
        np.append(known.nodes, pieces.nodes),
        np.append(known.amounts, pieces.amounts),
    )
    return together, ~has_branch & ~is_shared


def _shares_of(known: Flow, router: Router) -> Array:
    """Where no record has a value, the branches get equal shares."""
    parents = router.parents
    records = np.bincount(known.nodes, known.weights, len(parents))
    totals = np.bincount(parents, records)[parents]
    return np.where(totals > 0, records / np.where(totals > 0, totals, 1), 1 / router.branches[parents])


def _pieces(shared: Flow, router: Router, shares: Array) -> Flow:
    counts = router.branches[shared.nodes]
    owners = np.repeat(np.arange(len(counts)), counts)
    branches = np.arange(len(owners)) - (np.cumsum(counts) - counts)[owners]
    children = router.first_child[shared.nodes[owners]] + branches
    weights = shared.amounts[owners] * shares[children]
    return Flow(shared.rows[owners], children, weights).where(weights > 0)
