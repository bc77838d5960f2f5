"""Where each node goes in a top-down drawing that is never wider than a page."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field

from xltree.planner.rules import prediction_text
from xltree.planner.tree import Place, Stop, Tree
from xltree.words import shorten

# A formula has to watch them all.
_MOST_IN_A_BOX = 100


@dataclass(eq=False)
class Box:
    place: Place
    level: int = 0
    centre: float = 0  # in slots from the left
    children: list["Box"] = field(default_factory=list)

    @property
    def is_cut_off(self) -> bool:
        return bool(self.place.children) and not self.children

    def walk(self) -> list["Box"]:
        boxes = [self]
        for box in boxes:
            boxes += box.children
        return boxes


@dataclass(frozen=True, eq=False)
class Part:
    top: Box
    slots: int


Branching = Callable[[Place], tuple[Place, ...]]


def all_branches(place: Place) -> tuple[Place, ...]:
    return place.children


def empty_leaves(place: Place) -> list[Place]:
    """Branches that have no records. They all predict alike, so one box can stand for them."""
    return [child for child in place.children if not child.node.tally.records and not child.children][:_MOST_IN_A_BOX]


def without_repeated_empties(place: Place) -> tuple[Place, ...]:
    repeated = set(empty_leaves(place)[1:])
    return tuple(child for child in place.children if child not in repeated)


def parts(
    tree: Tree,
    most_slots: int,
    most_levels: int,
    most_parts: int,
    branching: Branching = all_branches,
    matters: Callable[[Place], bool] = lambda place: True,
) -> list[Part]:
    """A node that does not fit in its part heads a later one, and one with too many branches heads several.

    The branches of a node that does not matter get only the room that is left over, and no part of their own.
    """
    drawn: list[Part] = []
    waiting = [tree.root]
    for place in waiting:
        for branches in _evenly(branching(place), most_slots):
            if len(drawn) == most_parts:
                return drawn
            top = Box(place, children=[Box(child, 1) for child in branches])
            _expand(top, most_slots, most_levels, lambda place: branching(place) if matters(place) else ())
            _expand(top, most_slots, most_levels, lambda place: () if matters(place) else branching(place))
            drawn.append(_packed(top))
            waiting += (box.place for box in top.walk() if box.is_cut_off and matters(box.place))
    return drawn


def part_title(part: Part, number: int, branching: Branching = all_branches) -> str:
    place, shown = part.top.place, part.top.children
    title = f"Part {number}: node {place.id}"
    if len(shown) < len(branching(place)):
        title = f"Part {number}: node {place.id}, branches {shown[0].place.id} to {shown[-1].place.id}"
    elif place.branch:
        condition = place.branch._replace(attribute=shorten(place.branch.attribute, 24))
        title = f"Part {number}: node {place.id}, {condition}"
    return shorten(title, 70)


def _evenly(branches: tuple[Place, ...], most: int) -> list[tuple[Place, ...]]:
    """In as few pieces of at most `most` as will do."""
    if len(branches) <= most:
        return [branches]
    size = math.ceil(len(branches) / math.ceil(len(branches) / most))
    return [branches[start : start + size] for start in range(0, len(branches), size)]


def whole(tree: Tree, most_slots: int) -> Part:
    """As much of the tree as fits in one part."""
    top = Box(tree.root, children=[Box(child, 1) for child in tree.root.children])
    _expand(top, most_slots, most_slots, all_branches)
    return Part(top, _place(top, 0))


def caption(place: Place) -> str:
    """A split's question, or a leaf's prediction."""
    if place.node.stop is Stop.UNLISTED:
        return "…"
    if place.children:
        return shorten(place.column.name, 80).removesuffix("?") + "?"
    return shorten(prediction_text(place.prediction), 80)


def _expand(top: Box, most_slots: int, most_levels: int, branching: Branching) -> None:
    boxes = [box for box in top.walk()[1:] if not box.children]
    slots = len(boxes)
    for box in boxes:
        branches = branching(box.place)
        if branches and slots + len(branches) - 1 <= most_slots and box.level < most_levels:
            slots += len(branches) - 1
            box.children = [Box(child, box.level + 1) for child in branches]
            boxes += box.children


def _place(box: Box, slot: int) -> int:
    """Put the leaves in the slots from `slot` on and each parent over its middle branch; give the next free slot."""
    if not box.children:
        box.centre = slot + 0.5
        return slot + 1
    for child in box.children:
        slot = _place(child, slot)
    _centre_over_branches(box)
    return slot


def _centre_over_branches(box: Box) -> None:
    count = len(box.children)
    box.centre = (box.children[(count - 1) // 2].centre + box.children[count // 2].centre) / 2


def _packed(top: Box) -> Part:
    """With subtrees as close as their boxes allow, so that a leaf may stand over its neighbour's branches."""
    _pack(top)
    _shift(top, 0.5 - min(box.centre for box in top.walk()))
    return Part(top, math.ceil(max(box.centre for box in top.walk()) + 0.5))


def _pack(box: Box) -> None:
    rightmost: dict[int, float] = {}  # on each level, among the branches placed so far
    for child in box.children:
        _pack(child)
        below = child.walk()
        _shift(
            child, max((rightmost[low.level] + 1 - low.centre for low in below if low.level in rightmost), default=0)
        )
        rightmost |= {low.level: low.centre for low in below}
    if box.children:
        _centre_over_branches(box)


def _shift(top: Box, slots: float) -> None:
    for box in top.walk():
        box.centre += slots
