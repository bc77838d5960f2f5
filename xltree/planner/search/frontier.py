"""The nodes being split. A whole level is searched at once, so the cost in Python does not grow with the nodes."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from xltree.arrays import Array
from xltree.options import Options
from xltree.planner.criteria import CRITERIA, Criterion
from xltree.planner.tree import moments
from xltree.table.model import Table

_RANK_BITS = 24


class Problem:
    """A training table and the rules to grow by."""

    def __init__(self, table: Table, options: Options) -> None:
        self.table, self.options = table, options
        self.criterion: Criterion = CRITERIA[options.criterion or ("variance" if table.target.numeric else "gini")]
        self.min_split = max(options.min_split, 2 * options.min_leaf if options.weka_rules else 0)
        self._orders: dict[int, tuple[Array, Array, Array]] = {}

    def order(self, attribute: int) -> tuple[Array, Array, Array]:
        """The rows by rising value with the missing last, their values, and each row's place in that order."""
        if attribute not in self._orders:
            values = self.table.attributes[attribute].data
            rows = np.argsort(values)
            ranks = np.empty_like(rows)
            ranks[rows] = np.arange(len(rows))
            self._orders[attribute] = rows, values[rows], ranks
        return self._orders[attribute]


@dataclass(frozen=True, eq=False)
class Frontier:
    """Some nodes, none of them empty, and their records in the order of the nodes."""

    problem: Problem
    rows: Array
    nodes: Array
    count: int

    @cached_property
    def records(self) -> Array:
        return np.bincount(self.nodes, minlength=self.count)

    @cached_property
    def starts(self) -> Array:
        return np.asarray(np.cumsum(self.records) - self.records)

    @cached_property
    def _target(self) -> Array:
        return np.asarray(self.problem.table.target.data[self.rows])

    @cached_property
    def _standardised(self) -> tuple[Array, Array]:
        _, _, variances, deviations = moments(self._target, self.nodes, self.count)
        return deviations / np.sqrt(np.where(variances > 0, variances, 1))[self.nodes], variances

    @cached_property
    def unit(self) -> Array:
        """What an impurity of 1 means at each node. A numeric target is scaled, so ties do not depend on its unit."""
        return self._standardised[1] if self.problem.criterion.numeric else np.ones(self.count)

    def sums(self, groups: Array, count: int) -> Array:
        """The target summed over each group, in the form that the criteria take."""
        if self.problem.criterion.numeric:
            scaled = self._standardised[0]
            return np.array([np.bincount(groups, weights, count) for weights in (None, scaled, scaled**2)], float)
        classes = len(self.problem.table.target.labels)
        return np.bincount(self._target * count + groups, minlength=classes * count).reshape(classes, count) * 1.0

    @cached_property
    def totals(self) -> Array:
        return self.sums(self.nodes, self.count)

    @cached_property
    def impurity(self) -> Array:
        return self.problem.criterion.impurity(self.totals)

    def in_order(self, attribute: int) -> tuple[Array, Array]:
        """The records of each node by rising value: their rows and their values."""
        rows, values, ranks = self.problem.order(attribute)
        places = np.sort(self.nodes << _RANK_BITS | ranks[self.rows]) & (2**_RANK_BITS - 1)
        return rows[places], values[places]

    def running_sums(self, rows: Array) -> Array:
        """Column i sums the first i of `rows`, which are the frontier's rows in another order."""
        target = self.problem.table.target
        if target.numeric:
            by_row = np.empty(len(target.data))
            by_row[self.rows] = self._standardised[0]
            parts = np.array([np.ones(len(rows)), by_row[rows], by_row[rows] ** 2])
        else:
            parts = target.data[rows] == np.arange(len(target.labels))[:, None]
        running = np.zeros((len(parts), len(rows) + 1))
        np.cumsum(parts, axis=1, out=running[:, 1:])
        return running
