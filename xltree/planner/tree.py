"""The tree as the planner hands it on."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from typing import NamedTuple

import numpy as np

from xltree.arrays import Array
from xltree.planner.splits import NO_BRANCH, Condition, Path, Router, Split, narrowed
from xltree.table.model import Column, Table


class Stop(Enum):
    """Why a node is a leaf."""

    EMPTY = auto()
    PURE = auto()
    MAX_DEPTH = auto()
    MIN_SPLIT = auto()
    MIN_PURITY = auto()
    NO_ATTRIBUTE = auto()
    NO_SPLIT = auto()
    MIN_GAIN = auto()
    PRUNED = auto()


class Tally(NamedTuple):
    """The target over a group of records: class counts, or a mean and a variance."""

    records: int
    counts: tuple[int, ...] = ()
    mean: float = 0.0
    variance: float = 0.0

    @property
    def majority(self) -> int:
        return self.counts.index(max(self.counts))

    @property
    def errors(self) -> int:
        return self.records - max(self.counts)

    @property
    def pure(self) -> bool:
        return self.errors == 0 if self.counts else self.variance == 0

    def prediction(self, if_empty: float = 0) -> float:
        """The position of the majority class, or the mean."""
        if not self.records:
            return if_empty
        return self.majority if self.counts else self.mean


def tallies(target: Column, rows: Array, groups: Array, count: int) -> list[Tally]:
    """One tally for each of `count` groups; `groups` says which of them each row is in."""
    values = target.data[rows]
    if not target.numeric:
        classes = len(target.labels)
        counts = np.bincount(groups * classes + values, minlength=count * classes).reshape(count, classes)
        return [Tally(sum(row), tuple(row)) for row in counts.tolist()]
    records, means, variances, _ = moments(values, groups, count)
    return [Tally(n, (), mean, spread) for n, mean, spread in zip(records.tolist(), means.tolist(), variances.tolist())]


def moments(values: Array, groups: Array, count: int) -> tuple[Array, Array, Array, Array]:
    """Each group's size, mean and variance, and each value's deviation.

    Sums run over differences from one of the group's own values, so 1e9 ± 1 keeps its digits and equal values give 0.
    """
    records = np.bincount(groups, minlength=count)
    origin = np.zeros(count)
    origin[groups] = values
    offsets = values - origin[groups]
    shift = np.bincount(groups, offsets, count) / np.maximum(records, 1)
    deviations = offsets - shift[groups]
    return records, origin + shift, np.bincount(groups, deviations**2, count) / np.maximum(records, 1), deviations


class Node(NamedTuple):
    tally: Tally
    prediction: float
    stop: Stop | None = None
    split: Split | None = None
    children: tuple["Node", ...] = ()
    # For each attribute: impurity, gain, split info and gain ratio; NaN where it was no candidate.
    scores: Array | None = None
    serial: int = 0  # its position in the grown tree, level by level, which pruning does not change

    def as_leaf(self) -> "Node":
        return Node(self.tally, self.prediction, Stop.PRUNED, serial=self.serial)


@dataclass(frozen=True, eq=False)
class Place:
    """A node where it stands in a tree."""

    node: Node
    table: Table
    id: str = "1"
    depth: int = 0
    parent: "Place | None" = None
    branch: Condition | None = None

    @cached_property
    def path(self) -> Path:
        return narrowed(self.parent.path, self.branch) if self.parent and self.branch else ()

    @property
    def column(self) -> Column:
        assert self.node.split
        return self.table.attributes[self.node.split.attribute]

    @cached_property
    def children(self) -> tuple["Place", ...]:
        split = self.node.split
        if not split:
            return ()
        conditions = split.conditions(self.column, self.path if split.sides else ())
        return tuple(
            Place(child, self.table, f"{self.id}.{position}", self.depth + 1, self, condition)
            for position, (child, condition) in enumerate(zip(self.node.children, conditions), 1)
        )

    @property
    def prediction(self) -> str | float:
        target = self.table.target
        return self.node.prediction if target.numeric else target.labels[int(self.node.prediction)]

    @property
    def evidence(self) -> "Place":
        """The node whose records decide this one's prediction: itself, or its parent if it is empty."""
        return self.parent.evidence if self.parent and not self.node.tally.records else self

    def walk(self) -> Iterator["Place"]:
        """Each node, then everything under it."""
        waiting = [self]
        while waiting:
            yield (place := waiting.pop())
            waiting += reversed(place.children)


@dataclass(frozen=True, eq=False)
class Tree:
    root: Place

    @cached_property
    def places(self) -> list[Place]:
        """Level by level, so that a node's children stand together and after it."""
        places = [self.root]
        for place in places:
            places += place.children
        return places

    @cached_property
    def leaves(self) -> list[Place]:
        return [place for place in self.root.walk() if not place.children]

    @property
    def depth(self) -> int:
        return self.places[-1].depth

    def trace(self, table: Table) -> Iterator[Array]:
        """Where each record stands, as a position in `places`, at the root and after each question."""
        router = Router([place.node.split for place in self.places])
        first_child = 1 + np.cumsum(router.branches) - router.branches
        attributes = table.coded_like(self.root.table).attributes
        nodes, moving = np.zeros(len(table), np.intp), np.arange(len(table))
        yield nodes
        for _ in range(self.depth):
            branch = router.route(attributes, moving, nodes[moving])
            moving, nodes = moving[branch != NO_BRANCH], nodes.copy()
            nodes[moving] = first_child[nodes[moving]] + branch[branch != NO_BRANCH]
            yield nodes

    def reach(self, table: Table) -> Array:
        """Where each record stops: at a leaf, or where its value has no branch."""
        for nodes in self.trace(table):
            last = nodes
        return last
