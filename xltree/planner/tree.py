"""The tree as the planner hands it on."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from typing import NamedTuple

import numpy as np

from xltree.arrays import Array
from xltree.planner.conditions import Condition, Path, narrowed
from xltree.planner.splits import NO_BRANCH, Router, Split
from xltree.planner.tally import Tally
from xltree.table.model import Column, Table

ROOT_ID = "1"


def child_id(parent_id: str, branch: int) -> str:
    return f"{parent_id}.{branch + 1}"


class Stop(Enum):
    """Why a node is a leaf. stopping.py says when each applies."""

    EMPTY = auto()
    PURE = auto()
    NO_ATTRIBUTE = auto()
    MAX_DEPTH = auto()
    MIN_SPLIT = auto()
    MIN_PURITY = auto()
    NO_SPLIT = auto()
    MIN_GAIN = auto()
    PRUNED = auto()


class Node(NamedTuple):
    tally: Tally
    prediction: float
    stop: Stop | None = None
    split: Split | None = None
    children: tuple["Node", ...] = ()
    scores: Array | None = None  # attribute × the criterion's reported scores; NaN where it was no candidate
    serial: int = 0  # its position in the grown tree, level by level, which pruning does not change

    @property
    def searched(self) -> bool:
        """Whether a split was sought here, with or without success."""
        return self.scores is not None

    @property
    def candidates(self) -> Array:
        """Which attributes were tried."""
        assert self.scores is not None
        return np.asarray(~np.isnan(self.scores[:, 0]))

    def as_leaf(self) -> "Node":
        return Node(self.tally, self.prediction, Stop.PRUNED, serial=self.serial)


@dataclass(frozen=True, eq=False)
class Place:
    """A node where it stands in a tree."""

    node: Node
    table: Table
    id: str = ROOT_ID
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
            Place(child, self.table, child_id(self.id, branch), self.depth + 1, self, condition)
            for branch, (child, condition) in enumerate(zip(self.node.children, conditions))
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
            place = waiting.pop()
            yield place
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

    @property
    def table(self) -> Table:
        """The training records, as prepared."""
        return self.root.table

    @cached_property
    def leaves(self) -> list[Place]:
        return [place for place in self.root.walk() if not place.children]

    @cached_property
    def asked(self) -> list[str]:
        """The attributes that it splits on, in the table's order."""
        names = {place.column.name for place in self.places if place.children}
        return [name for name in self.table.attribute_names if name in names]

    @property
    def depth(self) -> int:
        return self.places[-1].depth

    def trace(self, table: Table) -> Iterator[Array]:
        """Where each record stands, as a position in `places`, at the root and after each question."""
        router = Router([place.node.split for place in self.places])
        attributes = table.coded_like(self.table).attributes
        nodes, moving = np.zeros(len(table), np.intp), np.arange(len(table))
        yield nodes
        for _ in range(self.depth):
            branches = router.route(attributes, moving, nodes[moving])
            has_branch = branches != NO_BRANCH
            moving, nodes = moving[has_branch], nodes.copy()
            nodes[moving] = 1 + router.first_child[nodes[moving]] + branches[has_branch]
            yield nodes

    def reach(self, table: Table) -> Array:
        """Where each record stops: at a leaf, or where its value has no branch."""
        return deque(self.trace(table), maxlen=1).pop()
