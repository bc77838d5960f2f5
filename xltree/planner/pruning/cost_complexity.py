"""The sequence of ever smaller trees that cutting the weakest link gives."""

import heapq
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from xltree.arrays import Array
from xltree.planner.criteria import Criterion
from xltree.planner.tree import Node, Tree


@dataclass(frozen=True, eq=False)
class Subtrees:
    """Step 0 is the grown tree, and the last step is its root alone. Arrays follow `tree.places`."""

    tree: Tree
    costs: Array  # a node's impurity, weighted by its share of the records
    leaf_from: Array  # the step at which a node becomes a leaf, or is cut off if that comes first
    gone_at: Array  # the step at which it is cut off

    @property
    def steps(self) -> int:
        return int(self.leaf_from[0]) + 1

    def totals(self, values: Array) -> Array:
        """For each step, the sum of `values` over its leaves."""
        return self._until(self.gone_at, values) - self.split_totals(values)

    def split_totals(self, values: Array) -> Array:
        """For each step, the sum of `values` over its splits."""
        return self._until(self.leaf_from, values)

    def _until(self, ends: Array, values: Array) -> Array:
        return np.cumsum(np.bincount(ends, values, self.steps + 1)[::-1])[::-1][1:]

    def at(self, step: int) -> Node:
        def cut(node: Node) -> Node:
            if not node.split:
                return node
            if self.leaf_from[node.serial] <= step:
                return node.as_leaf()
            return node._replace(children=tuple(map(cut, node.children)))

        return cut(self.tree.root.node)


class _Cut(NamedTuple):
    """Making a leaf of a node. On a heap, the dearest comes first."""

    minus_alpha: float
    added_cost: float
    removed_leaves: int


def weakest_links(tree: Tree, criterion: Criterion) -> Subtrees:
    records = tree.root.node.tally.records
    tallies = [place.node.tally for place in tree.places]
    costs = [tally.impurity(criterion.impurity) * tally.records / records for tally in tallies]
    alphas, cuts = _alphas(tree, costs)
    # Cuts whose alphas are equal but for rounding happen in one step.
    rising = np.sort([-cut.minus_alpha for cut in cuts])
    step_alphas = rising[np.diff(rising, prepend=-np.inf) > 1e-12 * costs[0]]
    leaf_from = np.searchsorted(step_alphas, alphas, "right")
    gone_at = np.full(len(costs), len(step_alphas) + 1)
    for place in tree.places[1:]:
        assert place.parent
        serial = place.node.serial
        gone_at[serial] = leaf_from[place.parent.node.serial]
        leaf_from[serial] = min(leaf_from[serial], gone_at[serial])
    return Subtrees(tree, np.array(costs), leaf_from, gone_at)


def _alphas(tree: Tree, costs: list[float]) -> tuple[list[float], list[_Cut]]:
    """The cost for each leaf removed at which each node becomes a leaf; and the cuts that happen on their own."""
    alphas = [-np.inf] * len(costs)
    cuts_under: dict[int, list[_Cut]] = {}
    for place in reversed(tree.places):
        if not place.children:
            continue
        serial, children = place.node.serial, [child.node.serial for child in place.children]
        cuts = _merged([cuts_under.pop(child, []) for child in children])
        added, removed = costs[serial] - sum(costs[child] for child in children), len(children) - 1
        # A cut below that is dearer than this one never happens on its own.
        while cuts and -cuts[0].minus_alpha >= added / removed:
            dearer = heapq.heappop(cuts)
            added, removed = added + dearer.added_cost, removed + dearer.removed_leaves
        alphas[serial] = added / removed
        heapq.heappush(cuts, _Cut(-added / removed, added, removed))
        cuts_under[serial] = cuts
    return alphas, cuts_under.get(0, [])


def _merged(heaps: list[list[_Cut]]) -> list[_Cut]:
    """The smaller go into the largest, so that no cut is moved often."""
    *smaller, largest = sorted(heaps, key=len)
    for heap in smaller:
        for cut in heap:
            heapq.heappush(largest, cut)
    return largest
