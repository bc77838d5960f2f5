"""A tree as SVG, with its labels as text. It needs no library, so it also runs in a browser."""

import textwrap
from collections.abc import Collection
from dataclasses import dataclass
from typing import NamedTuple

from xltree.emitter.styles import node_style
from xltree.planner.drawing import Box, Part, caption
from xltree.planner.tree import Node, Place, Stop, Tree
from xltree.render.markup import escaped, isolated
from xltree.words import amount, plural, shorten
from xltree.xlsx.autofit import text_width
from xltree.xlsx.theme import PALETTE, look

FONTS = "'Segoe UI', 'Helvetica Neue', 'DejaVu Sans', Arial, 'Noto Sans', 'Liberation Sans', sans-serif"
# In pixels. The viewer chooses the font, so a digit gets the room that it takes in the widest of those.
_FONT_SIZE, _DIGIT, _LINE, _PADDING, _GAP, _STEM = 12, 7.6, 16, 6, 10, 14
_BOLD_WIDENS = 1.12
_MOST_CLASSES = 4
_INK, _NAVY, _SLATE, _ORANGE = (f"#{PALETTE[name]}" for name in ("ink", "navy", "slate", "orange"))


class Drawing(NamedTuple):
    svg: str
    width: int
    height: int
    title: str


class _Line(NamedTuple):
    label: str
    after: str = ""  # our own text, such as a count
    colour: str = _INK
    bold: bool = False

    @property
    def width(self) -> float:
        return _DIGIT * text_width(self.label + self.after) * (_BOLD_WIDENS if self.bold else 1)


@dataclass(eq=False)
class _Shape:
    """A node's box, and the answer that stands over it."""

    place: Place
    lines: list[_Line]
    answer: list[_Line]
    children: list["_Shape"]
    centre: float = 0
    top: float = 0

    @property
    def width(self) -> float:
        return max(line.width for line in self.lines) + 2 * _PADDING

    @property
    def height(self) -> float:
        return len(self.lines) * _LINE + 2 * _PADDING


def so_far(tree: Tree, split: Collection[str]) -> Tree:
    """The tree while it grows: only the nodes with these ids have been split. The others are drawn as waiting."""

    def cut(place: Place) -> Node:
        if place.children and place.id not in split:
            return place.node.as_leaf()._replace(stop=Stop.UNLISTED)
        return place.node._replace(children=tuple(map(cut, place.children)))

    return Tree(Place(cut(tree.root), tree.table))


def draw_part(
    part: Part, title: str, highlight: str = "", numbered: bool = False, has_buttons: bool = False
) -> Drawing:
    """`highlight` is a node's id. With `numbered`, each box shows its own. In a web page, each can be a button."""
    top = _shape(part.top, numbered)
    width = round(_spread(top, _GAP / 2) + _GAP / 2)
    levels = [[top]]
    while below := [child for shape in levels[-1] for child in shape.children]:
        levels.append(below)
    elements, bottom = [], 0.0
    for above, level in zip([[], *levels], levels):
        fork = bottom + _STEM
        level_top = fork + max(len(shape.answer) for shape in level) * _LINE + _STEM if above else _GAP / 2
        for shape in level:
            shape.top = level_top
        elements += [_branches(parent, fork) for parent in above if parent.children]
        bottom = level_top + max(shape.height for shape in level)
    elements += [_node(shape, shape.place.id == highlight, has_buttons) for level in levels for shape in level]
    height = round(bottom + _GAP / 2)
    role = f'role="group" style="--width:{width}"' if has_buttons else 'role="img"'
    opening = (
        f'<svg xmlns="http://www.w3.org/2000/svg" {role} width="{width}" height="{height}" direction="ltr" '
        f'viewBox="0 0 {width} {height}" font-family="{FONTS}" font-size="{_FONT_SIZE}" text-anchor="middle">'
    )
    background = f'<rect width="{width}" height="{height}" fill="white"/>'
    svg = "\n".join([opening, f"<title>{escaped(title)}</title>", background, *elements, "</svg>"])
    return Drawing(svg, width, height, title)


def _shape(box: Box, numbered: bool) -> _Shape:
    place = box.place
    lines = [_Line(shorten(place.id, 24), colour=_SLATE)] if numbered else []
    if place.node.stop is Stop.UNLISTED:
        lines.append(_Line("to be split", colour=_SLATE))
    else:
        lines += [_Line(text, bold=True) for text in _folded(caption(place))]
    lines += _counts(place)
    if box.is_cut_off:
        lines.append(_Line(f"… {plural(Tree(place).leaf_count, 'leaf', 'leaves')}", colour=_SLATE))
    answer = _folded(place.branch.answer) if place.branch and box.level else []
    children = [_shape(child, numbered) for child in box.children]
    return _Shape(place, lines, [_Line(text, colour=_NAVY) for text in answer], children)


def _folded(text: str) -> list[str]:
    return textwrap.wrap(text, 20, max_lines=3, placeholder="…") or [""]


def _counts(place: Place) -> list[_Line]:
    tally = place.node.tally
    counts = list(zip(place.table.target.labels, tally.counts))
    if len(counts) > 2:
        counts = [(label, count) for label, count in counts if count]
    if not 0 < len(counts) <= _MOST_CLASSES:
        return [_Line(f"n = {amount(tally.records)}")]
    return [_Line(shorten(label, 16), f": {amount(count)}") for label, count in counts]


def _spread(shape: _Shape, left: float) -> float:
    """Give each subtree its own strip from `left` on, with its top over its middle branch. Gives the right edge."""
    room = max([shape.width, *(line.width for line in shape.answer)]) + _GAP
    if not shape.children:
        shape.centre = left + room / 2
        return left + room
    right = left
    for child in shape.children:
        right = _spread(child, right)
    count = len(shape.children)
    shape.centre = (shape.children[(count - 1) // 2].centre + shape.children[count // 2].centre) / 2
    overhang = max(0.0, left + room / 2 - shape.centre)
    _shift(shape, overhang)
    return max(right + overhang, shape.centre + room / 2)


def _shift(shape: _Shape, distance: float) -> None:
    shape.centre += distance
    for child in shape.children:
        _shift(child, distance)


def _branches(parent: _Shape, fork: float) -> str:
    """The line down to each child leaves a gap for its answer."""
    first, last = parent.children[0], parent.children[-1]
    strokes = [
        f"M{parent.centre:.1f} {parent.top + parent.height:g}V{fork:g}M{first.centre:.1f} {fork:g}H{last.centre:.1f}"
    ]
    for child in parent.children:
        answer_top = child.top - _STEM / 2 - len(child.answer) * _LINE
        strokes.append(f"M{child.centre:.1f} {fork:g}V{answer_top:g}M{child.centre:.1f} {child.top:g}v-{_STEM / 2:g}")
    return f'<path d="{"".join(strokes)}" fill="none" stroke="{_NAVY}"/>'


def _node(shape: _Shape, is_highlighted: bool, is_button: bool) -> str:
    fill, edge = f"#{look(node_style(shape.place)).fill}", f'stroke="{_NAVY}"'
    if shape.place.node.stop is Stop.UNLISTED:
        fill, edge = "white", f'stroke="{_SLATE}" stroke-dasharray="4 3"'
    if is_highlighted:
        fill, edge = f"#{PALETTE['gold']}", f'stroke="{_ORANGE}" stroke-width="3"'
    frame = (
        f'<rect x="{shape.centre - shape.width / 2:.1f}" y="{shape.top:g}" width="{shape.width:.1f}" '
        f'height="{shape.height:g}" rx="6" fill="{fill}" {edge}/>'
    )
    answer = _texts(shape.answer, shape.centre, shape.top - _STEM / 2 - len(shape.answer) * _LINE)
    as_button = f' role="button" tabindex="0" aria-pressed="{str(is_highlighted).lower()}"' if is_button else ""
    texts = _texts(shape.lines, shape.centre, shape.top + _PADDING)
    return f'<g data-node="{shape.place.id}"{as_button}>{answer}{frame}{texts}</g>'


def _texts(lines: list[_Line], centre: float, top: float) -> str:
    texts = []
    for position, line in enumerate(lines):
        weight = ' font-weight="bold"' if line.bold else ""
        where = f'x="{centre:.1f}" y="{top + position * _LINE + _FONT_SIZE:g}"'
        texts.append(f'<text {where} fill="{line.colour}"{weight}>{isolated(line.label)}{line.after}</text>')
    return "".join(texts)
