"""The nodes being split. A whole level is searched at once, so the cost in Python does not grow with the nodes."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from xltree.arrays import Array
from xltree.planner.flow import Flow
from xltree.planner.problem import Forced, Problem
from xltree.planner.tally import Moments, moments

NONE = -1

# A sorting key holds a node, a value's rank and a position in the frontier.
_RANK_BITS, _POSITION_BITS = 18, 26
# The most numbers that one attribute's trials may hold at a time.
_MOST_SUMS = 4_000_000


@dataclass(frozen=True, eq=False)
class Frontier:
    """Some nodes, and their records in the order of the nodes."""

    problem: Problem
    flow: Flow
    count: int
    forced: Mapping[int, Forced] = field(default_factory=dict)  # by node

    @classmethod
    def of_one_node(cls, problem: Problem, rows: Array) -> "Frontier":
        return cls(problem, problem.everyone.take(rows), 1)

    @property
    def rows(self) -> Array:
        return self.flow.rows

    @property
    def nodes(self) -> Array:
        return self.flow.nodes

    @cached_property
    def sizes(self) -> Array:
        """Each node's rows, whatever their weights."""
        return np.bincount(self.nodes, minlength=self.count)

    @cached_property
    def records(self) -> Array:
        return self.sizes if self.flow.weights is None else np.bincount(self.nodes, self.flow.weights, self.count)

    @cached_property
    def starts(self) -> Array:
        return np.asarray(np.cumsum(self.sizes) - self.sizes)

    def flow_of(self, node: int) -> Flow:
        return self.flow.take(slice(self.starts[node], self.starts[node] + self.sizes[node]))

    @cached_property
    def unit(self) -> Array:
        """What an impurity of 1 means at each node. A numeric target is scaled, so ties do not depend on its unit."""
        return self._moments.variances if self.problem.criterion.numeric else np.ones(self.count)

    @cached_property
    def totals(self) -> Array:
        return self.sums(np.zeros(len(self.nodes), np.int8), 1)[:, 0]

    @cached_property
    def impurity(self) -> Array:
        return np.asarray(self.problem.criterion.impurity.of(self.totals))

    def sums(self, branches: Array, branch_count: int) -> Array:
        """The target summed over each branch of each node, as class or moment × branch × node."""
        if self.problem.criterion.numeric:
            groups = np.multiply(branches, self.count, dtype=np.intp) + self.nodes
            sums = [np.bincount(groups, part, branch_count * self.count) for part in self._parts]
            return np.reshape(sums, (-1, branch_count, self.count))
        each_branch = len(self.problem.table.target.labels) * self.count
        groups = np.multiply(branches, each_branch, dtype=np.intp)
        groups += self._classes_and_nodes
        counts = np.bincount(groups, self.flow.weights, branch_count * each_branch)
        return counts.reshape(branch_count, -1, self.count).transpose(1, 0, 2).astype(float, order="C")

    def in_order(self, attribute: int) -> tuple[Array, Array]:
        """The records of each node by rising value: their positions in the frontier, and their values."""
        column = self.problem.sorted_column(attribute)
        keys = np.left_shift(column.ranks.take(self.rows), _POSITION_BITS, dtype=np.int64)
        keys |= self._nodes_and_positions
        keys.sort()
        positions = keys & (2**_POSITION_BITS - 1)
        keys >>= _POSITION_BITS
        keys &= 2**_RANK_BITS - 1
        return positions.astype(np.intp, copy=False), column.values.take(keys.astype(np.intp, copy=False))

    def running_sums(self, positions: Array) -> Array:
        """Column i sums the frontier's records at the first i of `positions`."""
        parts = self._parts.take(positions, axis=1)
        # Whole records are summed as integers, which is several times quicker.
        running = np.zeros((len(parts), len(positions) + 1), np.int32 if parts.dtype == bool else float)
        np.cumsum(parts, axis=1, dtype=running.dtype, out=running[:, 1:])
        return running

    @cached_property
    def _nodes_and_positions(self) -> Array:
        # The type is named because a browser's default integer has 32 bits.
        nodes = np.left_shift(self.nodes, _RANK_BITS + _POSITION_BITS, dtype=np.int64)
        return np.asarray(nodes | np.arange(len(nodes), dtype=np.int64))

    @cached_property
    def _classes_and_nodes(self) -> Array:
        return np.asarray(self._target * self.count + self.nodes)

    @cached_property
    def _parts(self) -> Array:
        """What each record adds to the sums."""
        if self.problem.criterion.numeric:
            parts = np.array([np.ones(len(self.rows)), self._scaled, self._scaled**2])
        else:
            parts = self._target == np.arange(len(self.problem.table.target.labels))[:, None]
        return np.asarray(parts if self.flow.weights is None else parts * self.flow.weights)

    @cached_property
    def _target(self) -> Array:
        return np.asarray(self.problem.table.target.data.take(self.rows))

    @cached_property
    def _moments(self) -> Moments:
        return moments(self._target, self.nodes, self.flow.weights, self.count)

    @cached_property
    def _scaled(self) -> Array:
        """A numeric target, in standard deviations from its node's mean."""
        variances = self._moments.variances
        return np.asarray(self._moments.deviations / np.sqrt(np.where(variances > 0, variances, 1))[self.nodes])


def batches(
    problem: Problem, flow: Flow, wanted: Array, forced: Mapping[int, Forced]
) -> Iterator[tuple[Array, Frontier]]:
    """Frontiers over the `wanted` nodes, each small enough to search in memory. The flow is sorted by node."""
    branches = max(2, *(len(column.labels) for column in problem.table.attributes))
    if problem.algorithm.two_way:
        branches = max(2 * branches, 2 ** min(branches, problem.most_labels_for_all_subsets))
    size = max(1, _MOST_SUMS // (branches * max(3, len(problem.table.target.labels))))
    for start in range(0, len(wanted), size):
        batch = wanted[start : start + size]
        position = np.full(flow.nodes[-1] + 1, NONE)
        position[batch] = np.arange(len(batch))
        renumbered = flow._replace(nodes=position.take(flow.nodes))
        given = {int(position[node]): split for node, split in forced.items() if node in batch}
        yield batch, Frontier(problem, renumbered.take(renumbered.nodes != NONE), len(batch), given)
