"""The tree as a picture, for slides and notebooks."""

import io
import textwrap
import warnings
from typing import Any

from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import fontManager
from matplotlib.ft2font import FT2Font

from xltree.emitter.styles import node_style
from xltree.errors import InputError
from xltree.planner.drawing import Box, caption, whole
from xltree.planner.tree import Tree
from xltree.words import amount, shorten
from xltree.xlsx.autofit import text_width
from xltree.xlsx.theme import PALETTE, look

_MOST_LEAVES = 64
_NAVY = f"#{PALETTE['navy']}"
_INCHES_A_LETTER, _INCHES_A_LEVEL = 0.08, 1.4


def draw(tree: Tree, kind: str) -> bytes:
    """`kind` is svg or png. A node whose branches do not fit says how many leaves lie under it."""
    if len(tree.root.children) > _MOST_LEAVES:
        raise InputError(
            f"The first split has {len(tree.root.children)} branches, and a picture holds {_MOST_LEAVES}. "
            f"Leave {tree.root.column.name} out with --ignore, or use --algorithm cart."
        )
    part = whole(tree, _MOST_LEAVES)
    boxes = part.top.walk()
    texts = [_text(box) for box in boxes] + [_answer(box) for box in boxes[1:]]
    lines = "\n".join(texts).splitlines()
    slot_inches, levels = _INCHES_A_LETTER * max(map(text_width, lines)) + 0.4, boxes[-1].level + 1
    # Labels are never read as mathematics, and stay text in an SVG.
    settings: Any = {"text.parse_math": False, "svg.fonttype": "none", "svg.hashsalt": "xltree", "font.size": 10}
    settings["font.family"] = _fonts("".join(lines), kind)
    with rc_context(settings), warnings.catch_warnings(action="ignore"):
        figure = Figure((part.slots * slot_inches, levels * _INCHES_A_LEVEL - 0.3))
        axes = figure.add_axes((0, 0, 1, 1), xlim=(0, part.slots), ylim=(levels - 0.62, -0.38))
        axes.set_axis_off()
        for box in boxes:
            _draw_box(axes, box)
        picture = io.BytesIO()
        dots = min(200, int(16_000 / max(figure.get_size_inches())))
        figure.savefig(picture, format=kind, dpi=dots, metadata={"Date": None} if kind == "svg" else None)
    return picture.getvalue()


def _draw_box(axes: Axes, box: Box) -> None:
    """With the lines down to its children, and their answers."""
    frame = {"boxstyle": "round,pad=0.45", "facecolor": f"#{look(node_style(box.place)).fill}", "edgecolor": _NAVY}
    axes.text(box.centre, box.level, _text(box), ha="center", va="center", bbox=frame, linespacing=1.4)
    fork, blank = box.level + 0.42, {"facecolor": "white", "edgecolor": "none", "pad": 1}
    for child in box.children:
        across, down = [box.centre, box.centre, child.centre, child.centre], [box.level, fork, fork, child.level]
        axes.plot(across, down, color=_NAVY, lw=1)
        axes.text(child.centre, box.level + 0.6, _answer(child), ha="center", va="center", color=_NAVY, bbox=blank)


def _folded(text: str) -> str:
    return textwrap.fill(shorten(text, 40), 20, max_lines=2, placeholder="…")


def _answer(box: Box) -> str:
    assert box.place.branch
    return _folded(box.place.branch.answer)


def _text(box: Box) -> str:
    place, tally = box.place, box.place.node.tally
    counts = [f"{shorten(label, 16)}: {amount(count)}" for label, count in zip(place.table.target.labels, tally.counts)]
    has_room = 0 < len(counts) <= 4 and len("".join(counts)) < 34
    lines = [_folded(caption(place)), " · ".join(counts) if has_room else f"n = {amount(tally.records)}"]
    if box.is_cut_off:
        lines.append(f"… {Tree(place).leaf_count:,} leaves")
    return "\n".join(lines)


def _fonts(text: str, kind: str) -> list[str]:
    """Installed fonts that between them have every letter. An SVG leaves that to its viewer."""
    families, lacking = [], set(map(ord, text))
    for font in sorted(fontManager.ttflist, key=lambda font: (font.name != "DejaVu Sans", font.name)):
        if not lacking:
            break
        if "Last Resort" not in font.name and (covered := lacking & FT2Font(font.fname).get_charmap().keys()):
            families.append(font.name)
            lacking -= covered
    if lacking and kind == "png":
        raise InputError(f"No installed font has the letter {chr(min(lacking))}. Ask for an .svg picture instead.")
    return [*families, "sans-serif"]
