"""The sequence of ever smaller trees that cutting the weakest link gives."""

import heapq
from dataclasses import dataclass

import numpy as np

from xltree.arrays import Array
from xltree.planner.criteria import Criterion
from xltree.planner.explanation import score_group
from xltree.planner.tree import Node, Tree


@dataclass(frozen=True, eq=False)
class Sequence:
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


def weakest_links(tree: Tree, criterion: Criterion) -> Sequence:
    places, records = tree.places, tree.root.node.tally.records
    costs = [score_group(criterion, p.node.tally).impurity * p.node.tally.records / records for p in places]
    # For each node, the cuts under it as (−alpha, cost added, leaves removed), the dearest on top.
    cuts: dict[int, list[tuple[float, float, int]]] = {}
    alphas = [-np.inf] * len(places)
    for place in reversed(places):
        if not place.children:
            continue
        children = [child.node.serial for child in place.children]
        *smaller, below = sorted((cuts.pop(child, []) for child in children), key=len)
        for cut in (cut for heap in smaller for cut in heap):
            heapq.heappush(below, cut)
        added, removed = costs[place.node.serial] - sum(costs[child] for child in children), len(children) - 1
        # A cut below that is dearer than this one never happens on its own.
        while below and -below[0][0] >= added / removed:
            _, more, fewer = heapq.heappop(below)
            added, removed = added + more, removed + fewer
        alphas[place.node.serial] = added / removed
        heapq.heappush(below, (-added / removed, added, removed))
        cuts[place.node.serial] = below
    distinct = np.sort([-cut[0] for cut in cuts.get(0, [])])
    firsts = distinct[np.diff(distinct, prepend=-np.inf) > 1e-12 * costs[0]]
    leaf_from = np.searchsorted(firsts, alphas, "right")
    gone_at = np.full(len(places), len(firsts) + 1)
    for place in places[1:]:
        assert place.parent
        own = place.node.serial
        gone_at[own] = leaf_from[place.parent.node.serial]
        leaf_from[own] = min(leaf_from[own], gone_at[own])
    return Sequence(tree, np.array(costs), leaf_from, gone_at)
