"""Where each node goes in a top-down drawing that is never wider than a page."""

import math
from dataclasses import dataclass, field

from xltree.planner.rules import prediction_text
from xltree.planner.tree import Place, Stop, Tree
from xltree.words import shorten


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


def parts(tree: Tree, most_slots: int, most_levels: int, most_parts: int) -> list[Part]:
    """A node that does not fit in its part heads a later one, and one with too many branches heads several."""
    drawn: list[Part] = []
    waiting = [tree.root]
    for place in waiting:
        for branches in _evenly(place.children, most_slots):
            if len(drawn) == most_parts:
                return drawn
            top = Box(place, children=[Box(child, 1) for child in branches])
            _expand(top, most_slots, most_levels)
            drawn.append(Part(top, _place(top, 0)))
            waiting += (box.place for box in top.walk() if box.is_cut_off)
    return drawn


def _evenly(branches: tuple[Place, ...], most: int) -> list[tuple[Place, ...]]:
    """In as few pieces of at most `most` as will do."""
    if len(branches) <= most:
        return [branches]
    size = math.ceil(len(branches) / math.ceil(len(branches) / most))
    return [branches[start : start + size] for start in range(0, len(branches), size)]


def whole(tree: Tree, most_slots: int) -> Part:
    """As much of the tree as fits in one part."""
    top = Box(tree.root, children=[Box(child, 1) for child in tree.root.children])
    _expand(top, most_slots, most_slots)
    return Part(top, _place(top, 0))


def caption(place: Place) -> str:
    """A split's question, or a leaf's prediction."""
    if place.node.stop is Stop.UNLISTED:
        return "…"
    if place.children:
        return shorten(place.column.name, 80).removesuffix("?") + "?"
    return shorten(prediction_text(place.prediction), 80)


def _expand(top: Box, most_slots: int, most_levels: int) -> None:
    slots, boxes = len(top.children), list(top.children)
    for box in boxes:
        branches = box.place.children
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
    count = len(box.children)
    box.centre = (box.children[(count - 1) // 2].centre + box.children[count // 2].centre) / 2
    return slot
