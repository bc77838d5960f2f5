"""The whole tree as one picture, for slides and notebooks."""

from xltree.errors import InputError
from xltree.planner.drawing import whole
from xltree.planner.tree import Tree
from xltree.render.svg import Drawing, draw_part

_MOST_LEAVES = 64


def draw_tree(tree: Tree, highlight: str = "", has_buttons: bool = False) -> Drawing:
    """A node whose branches do not fit says how many leaves lie under it. `highlight` is a node's id."""
    if len(tree.root.children) > _MOST_LEAVES:
        raise InputError(
            f"The first split has {len(tree.root.children)} branches, and a picture holds {_MOST_LEAVES}. "
            f"Leave {tree.root.column.name} out with --ignore, or use --algorithm cart."
        )
    title = f"A decision tree for {tree.table.target_name}"
    return draw_part(whole(tree, _MOST_LEAVES), title, highlight, has_buttons=has_buttons)


def draw(tree: Tree, kind: str) -> bytes:
    """`kind` is svg or png."""
    drawing = draw_tree(tree)
    if kind == "svg":
        return drawing.svg.encode()
    from xltree.render.png import png_bytes

    return png_bytes(drawing, instead="Ask for an .svg picture instead.")
