"""The tree as a picture, for slides and notebooks."""

import io
import textwrap
import warnings
from typing import Any

from matplotlib import rc_context
from matplotlib.figure import Figure
from matplotlib.font_manager import fontManager
from matplotlib.ft2font import FT2Font

from xltree.errors import InputError
from xltree.planner.drawing import Box, caption, whole
from xltree.planner.tree import Tree
from xltree.words import shorten
from xltree.xlsx.autofit import text_width
from xltree.xlsx.theme import PALETTE, class_style, look

_MOST_LEAVES = 64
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
    texts = {box: _lines(box) for box in boxes}
    answers = {box: _folded(box.place.branch.answer) for box in boxes if box.place.branch}
    every = "\n".join([*answers.values(), *(line for lines in texts.values() for line in lines)]).splitlines()
    slot, levels = _INCHES_A_LETTER * max(map(text_width, every)) + 0.4, boxes[-1].level + 1
    # Labels are never read as mathematics, and stay text in an SVG.
    settings: Any = {"text.parse_math": False, "svg.fonttype": "none", "svg.hashsalt": "xltree", "font.size": 10}
    with rc_context(settings | {"font.family": _fonts("".join(every), kind)}), warnings.catch_warnings(action="ignore"):
        figure = Figure((part.slots * slot, levels * _INCHES_A_LEVEL - 0.3))
        axes = figure.add_axes((0, 0, 1, 1), xlim=(0, part.slots), ylim=(levels - 0.62, -0.38))
        axes.set_axis_off()
        navy = f"#{PALETTE['navy']}"
        for box in boxes:
            is_class = not box.place.children and isinstance(box.place.prediction, str)
            fill = look(class_style(int(box.place.node.prediction)) if is_class else "question").fill
            frame = {"boxstyle": "round,pad=0.45", "facecolor": f"#{fill}", "edgecolor": navy}
            axes.text(
                box.centre, box.level, "\n".join(texts[box]), ha="center", va="center", bbox=frame, linespacing=1.4
            )
            for child in box.children:
                fork = box.level + 0.42
                axes.plot([box.centre] * 2 + [child.centre] * 2, [box.level, fork, fork, child.level], color=navy, lw=1)
                blank = {"facecolor": "white", "edgecolor": "none", "pad": 1}
                axes.text(
                    child.centre, box.level + 0.6, answers[child], ha="center", va="center", style="italic", bbox=blank
                )
        picture = io.BytesIO()
        dots = min(200, int(16_000 / max(figure.get_size_inches())))
        figure.savefig(picture, format=kind, dpi=dots, metadata={"Date": None} if kind == "svg" else None)
    return picture.getvalue()


def _folded(text: str) -> str:
    return textwrap.fill(shorten(text, 40), 20, max_lines=2, placeholder="…")


def _lines(box: Box) -> list[str]:
    place, tally = box.place, box.place.node.tally
    counts = [f"{shorten(label, 16)}: {count}" for label, count in zip(place.table.target.labels, tally.counts)]
    lines = [
        _folded(caption(place)),
        " · ".join(counts) if 0 < len(counts) <= 4 and len("".join(counts)) < 34 else f"n = {tally.records}",
    ]
    return lines + [f"… {sum(not own.children for own in place.walk()):,} leaves"] * box.is_cut_off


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
