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
from xltree.planner.flow import Flow, flow_on
from xltree.planner.splits import SHARED, Router, Split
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
    FEW_ERRORS = auto()
    NO_SPLIT = auto()
    MIN_GAIN = auto()
    PRUNED = auto()
    UNLISTED = auto()  # only in a copy of a tree that is cut short to fit somewhere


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


@dataclass(eq=False)
class Place:
    """A node where it stands in a tree. It never changes; a frozen class would be much slower to make."""

    node: Node
    table: Table
    id: str = ROOT_ID
    depth: int = 0
    parent: "Place | None" = None
    branch: Condition | None = None

    @cached_property
    def path(self) -> Path:
        return narrowed(self.parent.path, self.branch) if self.parent and self.branch else ()

    @cached_property
    def turns(self) -> tuple[Condition, ...]:
        """Every branch on the way here. Where records are shared, their order matters."""
        return (*self.parent.turns, self.branch) if self.parent and self.branch else ()

    @property
    def share(self) -> float:
        """Of its parent's records; and so of each that is shared there."""
        records = self.parent.node.tally.records if self.parent else 0
        return self.node.tally.records / records if records else 0.0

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
            if place.node.split:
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
    def nodes(self) -> list[Node]:
        """In the order of `places`, and far quicker to list where no names or conditions are needed."""
        nodes = [self.root.node]
        for node in nodes:
            nodes += node.children
        return nodes

    @property
    def leaf_count(self) -> int:
        return sum(not node.children for node in self.nodes)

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

    @cached_property
    def depth(self) -> int:
        depth, level = 0, self.root.node.children
        while level:
            depth, level = depth + 1, tuple(child for node in level for child in node.children)
        return depth

    @property
    def shares_missing(self) -> bool:
        split = self.root.node.split
        return split is not None and split.missing_branch == SHARED

    @cached_property
    def _router(self) -> Router:
        return Router([node.split for node in self.nodes])

    def upper_part(self, most_nodes: int) -> "Tree":
        """Its first nodes, level by level, which keep their positions. The splits that do not fit are UNLISTED."""
        kept, room = set(), most_nodes - 1
        for place in self.places:
            room -= len(place.children)
            if room < 0:
                break
            kept.add(place)

        def cut(place: Place) -> Node:
            if place in kept or not place.children:
                return place.node._replace(children=tuple(map(cut, place.children)))
            return place.node.as_leaf()._replace(stop=Stop.UNLISTED)

        return self if room >= 0 else Tree(Place(cut(self.root), self.table))

    def flows(self, table: Table) -> Iterator[tuple[Flow, Array]]:
        """At each depth, the records that get so far, with nodes as positions in `places`; and which of them stay."""
        attributes = table.coded_like(self.table).attributes
        shares = np.array([place.share for place in self.places[1:]]) if self.shares_missing else None
        flow = Flow.at_one_node(np.arange(len(table)), table.weights)
        while len(flow.rows):
            below, stays = flow_on(flow, self._router, attributes, shares)
            yield flow, stays
            flow = below._replace(nodes=below.nodes + 1)

    def is_shared(self, table: Table, reached: Array) -> Array:
        """Which records go down every branch from the node that they have reached."""
        attributes = table.coded_like(self.table).attributes
        return np.asarray(self._router.route(attributes, np.arange(len(table)), reached) == SHARED)

    def trace(self, table: Table) -> Iterator[Array]:
        """Where each record stands, as a position in `places`, at the root and after each question."""
        router, attributes = self._router, table.coded_like(self.table).attributes
        nodes, moving = np.zeros(len(table), np.intp), np.arange(len(table))
        yield nodes
        for _ in range(self.depth):
            branches = router.route(attributes, moving, nodes[moving])
            has_branch = branches >= 0
            moving, nodes = moving[has_branch], nodes.copy()
            nodes[moving] = 1 + router.first_child[nodes[moving]] + branches[has_branch]
            yield nodes

    def reach(self, table: Table) -> Array:
        """Where each record stops: at a leaf, or where its value has no branch or is shared."""
        return deque(self.trace(table), maxlen=1).pop()
