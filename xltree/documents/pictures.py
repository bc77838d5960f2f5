"""A tree in pictures that can be read on a page. A large one takes several."""

from collections.abc import Callable

from xltree.documents.model import PAGE_PIXELS, Block, Picture, note
from xltree.planner.drawing import Part, parts
from xltree.planner.tree import Tree
from xltree.render.svg import draw_part

# A picture is shrunk to the page, but its text should stay over six points.
_WIDEST = PAGE_PIXELS / 0.7
_SLOTS = (12, 10, 8, 6, 5, 4, 3, 2)
_MOST_LEVELS, _MOST_PICTURES = 4, 8


def whole_tree(tree: Tree, title: str) -> list[Block]:
    pieces = _widest_that_fit(lambda slots: parts(tree, slots, _MOST_LEVELS, _MOST_PICTURES + 1))
    pictures: list[Block] = [
        Picture(
            draw_part(part, f"{title}, continued at node {part.top.place.id}" if position else title, numbered=True)
        )
        for position, part in enumerate(pieces[:_MOST_PICTURES])
    ]
    if len(pieces) > _MOST_PICTURES:
        pictures.append(note(f"The tree has {tree.leaf_count:,} leaves, and only its upper part is drawn."))
    return pictures


def after_split(tree: Tree, node: str) -> list[Picture]:
    """The part of the tree so far in which this node has its branches."""

    def parts_with_node(slots: int) -> list[Part]:
        pieces = parts(tree, slots, _MOST_LEVELS, len(tree.places))
        return [part for part in pieces if any(box.place.id == node and box.children for box in part.top.walk())]

    return [
        Picture(draw_part(part, f"The tree after splitting node {node}", highlight=node, numbered=True))
        for part in _widest_that_fit(parts_with_node)[:_MOST_PICTURES]
    ]


def _widest_that_fit(parts_with: Callable[[int], list[Part]]) -> list[Part]:
    """`parts_with` takes the most leaves that a part may have side by side."""
    for slots in _SLOTS:
        pieces = parts_with(slots)
        if all(draw_part(part, "", numbered=True).width <= _WIDEST for part in pieces):
            break
    return pieces
