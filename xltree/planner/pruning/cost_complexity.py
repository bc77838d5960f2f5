"""The sequence of ever smaller trees that cutting the weakest link gives."""

import heapq
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from xltree.arrays import Array
from xltree.planner.criteria import Criterion
from xltree.planner.pruning.validation import NodeErrors
from xltree.planner.tree import Node, Tree


@dataclass(frozen=True, eq=False)
class Subtrees:
    """Step 0 is the largest tree, and the last step is its root alone. Arrays follow `tree.places`."""

    tree: Tree
    costs: Array  # a node's impurity or error rate, weighted by its share of the records
    leaf_from: Array  # the step at which a node becomes a leaf, or is cut off if that comes first
    gone_at: Array  # the step at which it is cut off
    alphas: Array  # for each step: the cost of a leaf from which on it is the best

    @property
    def steps(self) -> int:
        return int(self.leaf_from[0]) + 1

    @cached_property
    def leaves(self) -> Array:
        return self.totals(np.ones(len(self.costs)))

    def errors(self, by_node: NodeErrors) -> Array:
        """For each step."""
        return np.asarray(self.totals(by_node.as_leaf) + self.split_totals(by_node.stopped))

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
    tallies = [node.tally for node in tree.nodes]
    # Most nodes of a large tree are small, and have the same few counts.
    cost_of = {tally: tally.impurity(criterion.impurity) * tally.records / records for tally in set(tallies)}
    costs = [cost_of[tally] for tally in tallies]
    return subtrees_of(tree, np.array(costs), np.array(_alphas(tree, costs)), first_alpha=0)


def subtrees_of(tree: Tree, costs: Array, alphas: Array, first_alpha: float) -> Subtrees:
    """`alphas` has the α at which each node would become a leaf; minus infinity if it is one from the start."""
    parents = [0, *(node.serial for node in tree.nodes for _ in node.children)]
    lowered = alphas.tolist()
    for node, parent in enumerate(parents):
        lowered[node] = min(lowered[node], lowered[parent])  # a node goes with its parent, if not before
    rising = np.sort([alpha for alpha in lowered if alpha > -np.inf])
    # Cuts whose alphas are equal but for rounding happen in one step.
    step_alphas = rising[np.diff(rising, prepend=-np.inf) > 1e-12 * costs[0]]
    leaf_from = np.searchsorted(step_alphas, lowered, "right")
    gone_at = np.append(len(step_alphas) + 1, leaf_from[parents[1:]]).astype(np.intp)
    return Subtrees(tree, costs, leaf_from, gone_at, np.append(first_alpha, step_alphas))


def _alphas(tree: Tree, costs: list[float]) -> list[float]:
    """The cost for each leaf removed at which each node becomes a leaf."""
    alphas = [-np.inf] * len(costs)
    cuts_under: dict[int, list[_Cut]] = {}
    for node in reversed(tree.nodes):
        if not node.children:
            continue
        serial, children = node.serial, [child.serial for child in node.children]
        cuts = _merged([cuts_under.pop(child, []) for child in children])
        added, removed = costs[serial] - sum(costs[child] for child in children), len(children) - 1
        # A cut below that is dearer than this one never happens on its own.
        while cuts and -cuts[0].minus_alpha >= added / removed:
            dearer = heapq.heappop(cuts)
            added, removed = added + dearer.added_cost, removed + dearer.removed_leaves
        alphas[serial] = added / removed
        heapq.heappush(cuts, _Cut(-added / removed, added, removed))
        cuts_under[serial] = cuts
    return alphas


def _merged(heaps: list[list[_Cut]]) -> list[_Cut]:
    """The smaller go into the largest, so that no cut is moved often."""
    *smaller, largest = sorted(heaps, key=len)
    for heap in smaller:
        for cut in heap:
            heapq.heappush(largest, cut)
    return largest
