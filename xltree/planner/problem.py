"""A training table, and the rules to grow its tree by."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from xltree.arrays import Array
from xltree.options import Options
from xltree.planner.algorithms import Algorithm, criterion_for
from xltree.planner.criteria import Criterion
from xltree.planner.tree import ROOT_ID
from xltree.table.model import Table
from xltree.table.spelling import find_name


def node_id(typed: str) -> str:
    return ROOT_ID if typed.lower() == "root" else typed


class SortedColumn(NamedTuple):
    rows: Array  # by rising value, with the missing last
    values: Array  # in that order
    ranks: Array  # each row's place in that order


@dataclass(frozen=True, eq=False)
class Problem:
    table: Table
    options: Options
    # If the table's attributes are yes-or-no questions about other attributes, which of those each is about.
    made_from: Sequence[int] = ()
    _sorted: dict[int, SortedColumn] = field(default_factory=dict, init=False)

    @property
    def algorithm(self) -> Algorithm:
        return self.options.algorithm

    @cached_property
    def criterion(self) -> Criterion:
        return self.options.criterion or criterion_for(self.table.target.numeric)

    @property
    def all_rows(self) -> Array:
        return np.arange(len(self.table))

    @cached_property
    def min_split(self) -> int:
        """The fewest records in a node that is split."""
        if self.algorithm.two_large_branches:
            return max(self.options.min_split, 2 * self.options.min_leaf)
        return self.options.min_split

    @cached_property
    def forced_splits(self) -> dict[str, int]:
        """The attribute that --split gives each node, by the node's id."""
        names = self.table.attribute_names
        return {
            node_id(node): names.index(find_name(attribute, names, "attribute", numbered=False))
            for node, attribute in self.options.split.items()
        }

    def sorted_column(self, attribute: int) -> SortedColumn:
        """Sorted once, for every node."""
        if attribute not in self._sorted:
            values = self.table.attributes[attribute].data
            rows = np.argsort(values)
            ranks = np.empty_like(rows)
            ranks[rows] = np.arange(len(rows))
            self._sorted[attribute] = SortedColumn(rows, values[rows], ranks)
        return self._sorted[attribute]
