"""A node's question, and the condition that each of its branches stands for."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from xltree.arrays import Array
from xltree.table.model import MISSING, Column, Table
from xltree.words import listing, number

NO_BRANCH = -1


@dataclass(frozen=True, slots=True)
class Condition:
    """The values of one attribute that are let through: some labels, or the numbers in (low, high]."""

    attribute: str
    labels: tuple[str, ...] | None = None
    low: float = -math.inf
    high: float = math.inf
    missing: bool = False  # whether a missing number is let through too

    @property
    def only_missing(self) -> bool:
        return self.low >= self.high and self.missing

    def __and__(self, other: "Condition") -> "Condition":
        if self.labels is not None and other.labels is not None:
            return Condition(self.attribute, tuple(filter(set(other.labels).__contains__, self.labels)))
        low, high = max(self.low, other.low), min(self.high, other.high)
        return Condition(self.attribute, None, low, high, self.missing and other.missing)

    def __or__(self, sibling: "Condition") -> "Condition":
        if self.labels is not None and sibling.labels is not None:
            return Condition(self.attribute, self.labels + sibling.labels)
        ranges = [own for own in (self, sibling) if not own.only_missing]
        low, high = min(own.low for own in ranges), max(own.high for own in ranges)
        return Condition(self.attribute, None, low, high, self.missing or sibling.missing)

    def mask(self, column: Column) -> Array:
        if self.labels is not None:
            return np.array([label in self.labels for label in column.labels])[column.data]
        return np.asarray((column.data > self.low) & (column.data <= self.high) | (column.missing & self.missing))

    @property
    def answer(self) -> str:
        """The branch's label, without the attribute's name."""
        if self.labels is not None:
            return listing(("missing" if label == MISSING else label for label in self.labels), "or", most=10**6)
        if self.only_missing:
            return "missing"
        bounds = [f"{op} {number(x)}" for op, x in ((">", self.low), ("<=", self.high)) if math.isfinite(x)]
        return (" and ".join(bounds) or "is a number") + " or missing" * self.missing

    def __str__(self) -> str:
        if self.labels == (MISSING,) or self.only_missing:
            return f"{self.attribute} is missing"
        if self.labels is not None:
            return f"{self.attribute} = {self.answer}"
        if math.isfinite(self.low) and math.isfinite(self.high):
            return f"{number(self.low)} < {self.attribute} <= {number(self.high)}" + " or missing" * self.missing
        return f"{self.attribute} {self.answer}"


# At most one condition an attribute, in the order in which they were first asked.
Path = tuple[Condition, ...]


def narrowed(path: Path, condition: Condition) -> Path:
    merged = {old.attribute: old for old in path}
    merged[condition.attribute] = (
        merged[condition.attribute] & condition if condition.attribute in merged else condition
    )
    return tuple(merged.values())


def meeting(table: Table, path: Path) -> Array:
    """Which records meet every condition."""
    return np.asarray(np.all([np.ones(len(table), bool), *(own.mask(table[own.attribute]) for own in path)], axis=0))


def describe(path: Path) -> str:
    """Brackets keep one condition's "or" apart from the "and" between conditions."""
    texts = [str(condition) for condition in path]
    return " and ".join(f"({text})" if " or " in text and len(path) > 1 else text for text in texts) or "all records"


class Split(NamedTuple):
    attribute: int  # its position among the table's attributes
    branches: int
    threshold: float = math.nan
    missing_branch: int = NO_BRANCH  # for a number
    sides: tuple[int, ...] = ()  # for a two-way split of labels, each label's branch

    def conditions(self, column: Column, path: Path = ()) -> list[Condition]:
        if column.numeric:
            bounds = [(-math.inf, self.threshold), (self.threshold, math.inf), (math.inf, math.inf)][: self.branches]
            return [
                Condition(column.name, None, *ends, side == self.missing_branch) for side, ends in enumerate(bounds)
            ]
        if not self.sides:
            return [Condition(column.name, (label,)) for label in column.labels]
        possible = next((set(old.labels or ()) for old in path if old.attribute == column.name), set(column.labels))
        placed = [(label, side) for label, side in zip(column.labels, self.sides) if label in possible]
        return [Condition(column.name, tuple(label for label, side in placed if side == own)) for own in (0, 1)]

    def without_missing(self) -> "Split":
        """For a node that no missing number can reach, since a question above has sent those elsewhere."""
        return self._replace(branches=2, missing_branch=NO_BRANCH) if self.missing_branch != NO_BRANCH else self

    def route(self, values: Array) -> Array:
        """The branch of each training value."""
        if math.isnan(self.threshold):
            return np.array(self.sides)[values] if self.sides else values
        above = (values > self.threshold).view(np.int8)
        if self.missing_branch > 0:
            above[np.isnan(values)] = self.missing_branch
        return above


class Router:
    """Sends records down many nodes' splits at once. A leaf has None."""

    def __init__(self, splits: Sequence[Split | None]) -> None:
        filled = [split or Split(-1, 0) for split in splits]
        self.attribute, self.branches, self.threshold, self.missing_branch = (
            np.array([split[field] for split in filled]) for field in range(4)
        )
        self.labels = np.array([len(split.sides) for split in filled])
        self.first_side = np.cumsum(self.labels) - self.labels
        self.sides = np.array([side for split in filled for side in split.sides] + [NO_BRANCH])

    def route(self, attributes: Sequence[Column], rows: Array, nodes: Array) -> Array:
        """The branch that each record takes at its node, or NO_BRANCH where it stops."""
        branch = np.full(len(rows), NO_BRANCH)
        asked = self.attribute[nodes]
        for position in np.flatnonzero(np.bincount(asked + 1)[1:]).tolist():
            here = np.flatnonzero(asked == position)
            values, node = attributes[position].data[rows[here]], nodes[here]
            if attributes[position].numeric:
                branch[here] = np.where(np.isnan(values), self.missing_branch[node], values > self.threshold[node])
            else:
                side = self.sides[np.where(values < self.labels[node], self.first_side[node] + values, -1)]
                own = np.where(values < self.branches[node], values, NO_BRANCH)
                branch[here] = np.where(self.labels[node] > 0, side, own)
        return branch
