"""The nodes being split. A whole level is searched at once, so the cost in Python does not grow with the nodes."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from xltree.arrays import Array
from xltree.planner.problem import Problem
from xltree.planner.tally import Moments, moments

NONE = -1
# With more labels in a node, only the cuts through their sorted order are tried.
MOST_LABELS_FOR_ALL_SUBSETS = 10

_RANK_BITS = 24
# The most numbers that one attribute's trials may hold at a time.
_MOST_SUMS = 4_000_000


@dataclass(frozen=True, eq=False)
class Frontier:
    """Some nodes, and their records in the order of the nodes."""

    problem: Problem
    rows: Array
    nodes: Array  # the node of each row
    count: int

    @classmethod
    def of_one_node(cls, problem: Problem, rows: Array) -> "Frontier":
        return cls(problem, rows, np.zeros(len(rows), np.intp), 1)

    @cached_property
    def records(self) -> Array:
        return np.bincount(self.nodes, minlength=self.count)

    @cached_property
    def starts(self) -> Array:
        return np.asarray(np.cumsum(self.records) - self.records)

    def rows_of(self, node: int) -> Array:
        start = self.starts[node]
        return self.rows[start : start + self.records[node]]

    @cached_property
    def unit(self) -> Array:
        """What an impurity of 1 means at each node. A numeric target is scaled, so ties do not depend on its unit."""
        return self._moments.variances if self.problem.criterion.numeric else np.ones(self.count)

    @cached_property
    def totals(self) -> Array:
        return self.sums(self.nodes, self.count)

    @cached_property
    def impurity(self) -> Array:
        return np.asarray(self.problem.criterion.impurity.of(self.totals))

    def sums(self, groups: Array, group_count: int) -> Array:
        """The target summed over each group, in the form that the criteria take."""
        if self.problem.criterion.numeric:
            powers = (None, self._scaled, self._scaled**2)
            return np.array([np.bincount(groups, weights, group_count) for weights in powers], float)
        classes = len(self.problem.table.target.labels)
        counts = np.bincount(self._target * group_count + groups, minlength=classes * group_count)
        return counts.reshape(classes, group_count).astype(float)

    def in_order(self, attribute: int) -> tuple[Array, Array]:
        """The records of each node by rising value: their rows and their values."""
        column = self.problem.sorted_column(attribute)
        # One sort of node and rank together. The type is named because a browser's default integer has 32 bits.
        keys = self.nodes.astype(np.int64, copy=False) << _RANK_BITS | column.ranks[self.rows]
        ranks = np.sort(keys) & (2**_RANK_BITS - 1)
        return column.rows[ranks], column.values[ranks]

    def running_sums(self, rows: Array) -> Array:
        """Column i sums the first i of `rows`, which are the frontier's rows in another order."""
        target = self.problem.table.target
        if target.numeric:
            by_row = np.empty(len(target.data))
            by_row[self.rows] = self._scaled
            parts = np.array([np.ones(len(rows)), by_row[rows], by_row[rows] ** 2])
        else:
            parts = target.data[rows] == np.arange(len(target.labels))[:, None]
        running = np.zeros((len(parts), len(rows) + 1))
        np.cumsum(parts, axis=1, out=running[:, 1:])
        return running

    @cached_property
    def _target(self) -> Array:
        return np.asarray(self.problem.table.target.data[self.rows])

    @cached_property
    def _moments(self) -> Moments:
        return moments(self._target, self.nodes, self.count)

    @cached_property
    def _scaled(self) -> Array:
        """A numeric target, in standard deviations from its node's mean."""
        variances = self._moments.variances
        return np.asarray(self._moments.deviations / np.sqrt(np.where(variances > 0, variances, 1))[self.nodes])


def batches(problem: Problem, rows: Array, nodes: Array, wanted: Array) -> Iterator[tuple[Array, Frontier]]:
    """Frontiers over the `wanted` nodes, each small enough to search in memory. `nodes` is sorted."""
    branches = max(2, *(len(column.labels) for column in problem.table.attributes))
    if problem.algorithm.two_way:
        branches = max(2 * branches, 2 ** min(branches, MOST_LABELS_FOR_ALL_SUBSETS))
    size = max(1, _MOST_SUMS // (branches * max(3, len(problem.table.target.labels))))
    for start in range(0, len(wanted), size):
        batch = wanted[start : start + size]
        position = np.full(nodes[-1] + 1, NONE)
        position[batch] = np.arange(len(batch))
        inside = position[nodes] != NONE
        yield batch, Frontier(problem, rows[inside], position[nodes[inside]], len(batch))
