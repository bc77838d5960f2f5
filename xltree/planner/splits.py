"""A node's question, and the way that records take through it."""

import math
from collections.abc import Sequence
from functools import cached_property
from itertools import chain
from typing import NamedTuple

import numpy as np

from xltree.arrays import Array
from xltree.planner.conditions import Condition, Path, condition_on
from xltree.table.model import Column

# For a record that stops; and for one that goes down every branch.
NO_BRANCH, SHARED = -1, -2
# The branches of a number.
BELOW, ABOVE, MISSING_APART = 0, 1, 2


class Split(NamedTuple):
    attribute: int  # its position among the table's attributes
    branches: int
    threshold: float = math.nan
    missing_branch: int = NO_BRANCH  # for a number; SHARED holds for labels too
    sides: tuple[int, ...] = ()  # for a two-way split of labels, each label's branch

    @property
    def numeric(self) -> bool:
        return not math.isnan(self.threshold)

    def conditions(self, column: Column, path: Path = ()) -> list[Condition]:
        """One for each branch. A subset leaves out the labels that `path` has ruled out."""
        if column.numeric:
            name, quantity = column.name, column.quantity
            sides = [
                Condition(name, high=self.threshold, missing=self.missing_branch == BELOW, quantity=quantity),
                Condition(name, low=self.threshold, missing=self.missing_branch == ABOVE, quantity=quantity),
            ]
            return [*sides, Condition.missing_number(column.name)] if self.branches > MISSING_APART else sides
        if not self.sides:
            return [Condition(column.name, (label,)) for label in column.labels[: self.branches]]
        earlier = condition_on(path, column.name)
        possible = set(earlier.labels or ()) if earlier else set(column.labels)
        subsets: tuple[list[str], list[str]] = ([], [])
        for label, side in zip(column.labels, self.sides):
            if label in possible:
                subsets[side].append(label)
        return [Condition(column.name, tuple(subset)) for subset in subsets]

    def without_missing(self) -> "Split":
        """For a node that no missing number can reach, since a question above has sent those elsewhere."""
        if self.missing_branch == NO_BRANCH:
            return self
        return self._replace(branches=2, missing_branch=NO_BRANCH)

    def sharing(self, has_missing: bool) -> "Split":
        """With missing values shared, in place of the last branch if they have one."""
        return Split(self.attribute, self.branches - has_missing, self.threshold, SHARED, self.sides)

    def route(self, values: Array) -> Array:
        """The branch of each training value, where none is shared."""
        if not self.numeric:
            return np.array(self.sides)[values] if self.sides else values
        branches = (values > self.threshold).view(np.int8)
        if self.missing_branch > BELOW:
            branches[np.isnan(values)] = self.missing_branch
        return branches


_NO_QUESTION = Split(attribute=-1, branches=0)


class Router:
    """Sends records down many nodes' splits at once. A leaf has None. Its arrays follow the nodes."""

    def __init__(self, splits: Sequence[Split | None]) -> None:
        questions = [split or _NO_QUESTION for split in splits]
        *numbers, all_sides = zip(*questions)
        self.attribute, self.branches, self.threshold, self.missing_branch = map(np.array, numbers)
        self.first_child = np.cumsum(self.branches) - self.branches
        self._narrow_attribute = self.attribute.astype(np.int16)
        self._asked_anywhere = set(numbers[0]) - {_NO_QUESTION.attribute}
        self._shares = SHARED in self.missing_branch
        # All the subsets' sides in one array, which ends with the side of a label that has none.
        self._sides = np.array([*chain.from_iterable(all_sides), NO_BRANCH])
        self._side_counts = np.array(list(map(len, all_sides)))
        self._first_side = np.cumsum(self._side_counts) - self._side_counts

    @cached_property
    def parents(self) -> Array:
        """For each of the nodes' children."""
        return np.repeat(np.arange(len(self.branches)), self.branches)

    def route(self, attributes: Sequence[Column], rows: Array, nodes: Array) -> Array:
        """The branch that each record takes at its node, or NO_BRANCH where it stops, or SHARED."""
        branches = np.full(len(rows), NO_BRANCH)
        asked = self._narrow_attribute.take(nodes)
        for attribute in self._asked_anywhere:
            column, chosen = attributes[attribute], np.flatnonzero(asked == attribute)
            route = self._route_numbers if column.numeric else self._route_labels
            branches[chosen] = route(column.data.take(rows.take(chosen)), nodes.take(chosen))
            if self._shares and not column.numeric:
                branches[chosen[column.missing[rows[chosen]]]] = SHARED
        return branches

    def _route_numbers(self, values: Array, nodes: Array) -> Array:
        return np.where(np.isnan(values), self.missing_branch[nodes], values > self.threshold[nodes])

    def _route_labels(self, codes: Array, nodes: Array) -> Array:
        side_counts = self._side_counts[nodes]
        by_subset = self._sides[np.where(codes < side_counts, self._first_side[nodes] + codes, -1)]
        by_label = np.where(codes < self.branches[nodes], codes, NO_BRANCH)
        return np.where(side_counts > 0, by_subset, by_label)
