"""A training table, and the rules to grow its tree by."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from xltree.arrays import Array
from xltree.choices import Missing
from xltree.errors import InputError
from xltree.options import Options
from xltree.planner.algorithms import Algorithm, AverageGain, criterion_for
from xltree.planner.criteria import GAIN, Criterion
from xltree.planner.flow import Flow
from xltree.planner.tally import tally_of
from xltree.planner.tree import ROOT_ID
from xltree.quantities import Quantity
from xltree.table.dates import example_of, typed_cut
from xltree.table.model import Table
from xltree.table.numbers import parse_number
from xltree.table.spelling import find_name, match_name

MOST_LABELS_FOR_ALL_SUBSETS = 10


def node_id(typed: str) -> str:
    return ROOT_ID if typed.lower() == "root" else typed


def for_a_fold(options: Options) -> Options:
    """Node numbers below the root mean something else in each fold's tree."""
    return replace(options, split={node: name for node, name in options.split.items() if node_id(node) == ROOT_ID})


class SortedColumn(NamedTuple):
    values: Array  # the distinct ones, rising, with NaN last
    ranks: Array  # each row's place among them


class Forced(NamedTuple):
    attribute: int
    threshold: float | None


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

    @property
    def everyone(self) -> Flow:
        return Flow.at_one_node(self.all_rows, self.table.weights)

    @property
    def shares_missing(self) -> bool:
        return self.options.missing is Missing.SHARE and not self.table.target.numeric

    @cached_property
    def has_unknown(self) -> list[bool]:
        """For each attribute: whether it has missing values to share. In a trial they stand as its last branch."""
        return [
            self.shares_missing and bool(column.missing.any() and not column.missing.all())
            for column in self.table.attributes
        ]

    @cached_property
    def is_fractional(self) -> bool:
        """Whether a count may be other than whole."""
        return not self.table.has_whole_weights or any(self.has_unknown)

    @property
    def average_gain(self) -> AverageGain | None:
        """The rule has no effect where the gain itself decides."""
        return None if self.criterion.picks_attribute is GAIN else self.algorithm.average_gain

    @cached_property
    def most_labels_for_all_subsets(self) -> int:
        """With more labels in a node, only the cuts through their sorted order are tried."""
        return 2 if self.algorithm.orders_as_r and len(self.table.target.labels) <= 2 else MOST_LABELS_FOR_ALL_SUBSETS

    @cached_property
    def least_loss(self) -> float:
        """Under --cp, a node that gets no more than this wrong cannot be worth a split."""
        return -1 if self.options.cp is None else self.options.cp * tally_of(self.table, self.all_rows).loss

    @cached_property
    def one_record(self) -> float:
        """The unit of the lowest limits, 1 a branch and 2 a node. So weights that add up to 1 still give a tree."""
        return 1 if self.table.weights is None else min(1, float(self.table.weights.min()))

    @cached_property
    def min_leaf(self) -> float:
        """The fewest records in a branch that counts as one."""
        return self.options.min_leaf if self.options.min_leaf > 1 else self.one_record

    @property
    def limits_branches(self) -> bool:
        """Whether a branch can be too small. A shared record leaves less than a whole one in a branch."""
        return self.options.min_leaf > 1 or any(self.has_unknown)

    @cached_property
    def min_split(self) -> float:
        """The fewest records in a node that is split."""
        least = self.options.min_split if self.options.min_split > 2 else 2 * self.one_record
        return max(least, 2 * self.min_leaf) if self.algorithm.two_large_branches else least

    @cached_property
    def forced_splits(self) -> dict[str, Forced]:
        """What --split gives each node, by the node's id."""
        return {node_id(node): self._forced(typed) for node, typed in self.options.split.items()}

    def forced_among(self, nodes: Iterable[tuple[int, str]]) -> dict[int, Forced]:
        """The same by number, for nodes that are given with their ids."""
        return {node: self.forced_splits[name] for node, name in nodes if name in self.forced_splits}

    def _forced(self, typed: str) -> Forced:
        names = self.table.attribute_names
        name, sign, cut = typed.replace("≤", "<=").rpartition("<=")
        if not sign or match_name(typed, names):
            return Forced(names.index(find_name(typed, names, "attribute", numbered=False)), None)
        attribute = names.index(find_name(name.strip(), names, "attribute", numbered=False))
        column = self.table.attributes[attribute]
        if column.quantity is Quantity.NUMBERS:
            threshold, advice = parse_number(cut.strip(), "."), "Give a number for the threshold, such as 97.5."
        else:
            threshold, advice = typed_cut(cut, column), f"Write the threshold as in {example_of(column)}."
        if not math.isfinite(threshold):
            raise InputError(f"--split cannot read '{typed}'. {advice}")
        if not column.numeric:
            raise InputError(
                f"--split cannot read '{typed}'. A threshold needs a column of numbers, as in Income<=97.5."
            )
        return Forced(attribute, threshold)

    @cached_property
    def narrow_labels(self) -> dict[int, Array]:
        """Each attribute that has labels, in so few bytes that it stays in the processor's cache."""
        labelled = ((attribute, column) for attribute, column in enumerate(self.table.attributes) if not column.numeric)
        return {attribute: column.data.astype(np.min_scalar_type(len(column.labels))) for attribute, column in labelled}

    def sorted_column(self, attribute: int) -> SortedColumn:
        """Sorted once, for every node."""
        if attribute not in self._sorted:
            values, ranks = np.unique(self.table.attributes[attribute].data, return_inverse=True)
            self._sorted[attribute] = SortedColumn(values, ranks.astype(np.min_scalar_type(len(values))))
        return self._sorted[attribute]
