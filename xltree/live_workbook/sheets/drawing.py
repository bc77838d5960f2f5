"""Drawing: the tree from the top down, to the depth that fits a screen.

Every box has its fixed cells. Unseen codes in the thin rows between them turn on lines and colours.
"""

from dataclasses import dataclass
from itertools import pairwise

from xltree.emitter.styles import class_style
from xltree.live_workbook.machinery.placing import BOXES_ACROSS, Grid, place_nodes, planned_places
from xltree.live_workbook.sheets.view import View
from xltree.planner.tree import Place
from xltree.xlsx.cells import Area
from xltree.xlsx.formulas import Expression, Formula, Value, sentence
from xltree.xlsx.sheet import Sheet

# A box is two columns, so that a line can run down its middle. A third keeps it from the next.
_WIDTHS = (6.8, 6.8, 0.8)
_ACROSS, _DOWN = 1, 2
_LINES = {_ACROSS: "edge-top", _DOWN: "edge-left", _ACROSS + _DOWN: "edge-top edge-left"}
_QUESTION, _UNFINISHED = 10, 9  # a leaf's code is the first plus its class
_THIN, _TWO_LINES, _THREE_LINES = 8, 27, 41
_WRAPPED = "sentence size=10"
_GOES_ON, _BETWEEN_COUNTS = " ↓", " · "
_LEGEND = "Each box counts its records: {classes}. Where a box has ↓, Tree shows the rest."


def write_drawing(view: View) -> Sheet:
    sheet = view.open("Drawing", "The tree, from the top down", "As many levels as fit side by side.")
    grid, places = place_nodes(view.machinery), planned_places(view.start.tree)
    classes = _joined(view, [f"{name:$}" for name in view.machinery.class_names.cells(0)])
    legend = f'IF({view.trusted}=0,"",{sentence(_LEGEND, classes=Expression(classes))})'
    sheet.say(Formula(legend, _LEGEND.format(classes=_BETWEEN_COUNTS.join(view.classes))), "lead")
    top, right = sheet.row, BOXES_ACROSS * len(_WIDTHS)
    for depth in range(grid.nodes[0].rows):
        _Level(view, sheet, grid, places, depth).write()
    whole = Area(sheet, top, 1, sheet.row - 1, right)
    for code, style in _LINES.items():
        sheet.highlight(whole, f"{whole.corner}={code}", style)
    sheet.widths = dict(enumerate(_WIDTHS * BOXES_ACROSS, 1))
    return sheet


def _joined(view: View, each_class: list[str]) -> str:
    later = (
        f'IF({view.class_count}>{code},"{_BETWEEN_COUNTS}"&{text},"")' for code, text in enumerate(each_class[1:], 1)
    )
    return "&".join([each_class[0], *later])


@dataclass(frozen=True)
class _Level:
    """Five rows: the fork, the answers, the boxes' captions and counts, and the stems under them."""

    view: View
    sheet: Sheet
    grid: Grid
    places: dict[Place, int]
    depth: int

    def write(self) -> None:
        sheet, top = self.sheet, self.sheet.row
        stems = top + 4
        sheet.skip(5)
        sheet.heights |= {top: _THIN, stems: _THIN, top + 1: _TWO_LINES, top + 2: _THREE_LINES, top + 3: 16}
        standing = {across: place for place, across in self.places.items() if place.depth == self.depth}
        for across in range(1, BOXES_ACROSS + 1):
            if self.depth:
                self._write_fork(top, across, across in standing)
            self._write_box(top + 1, across, standing.get(across))
        boxes, code = Area(sheet, top + 2, 1, top + 3, BOXES_ACROSS * len(_WIDTHS)), f"{sheet.cell(stems, 1):$r}"
        styles = {_QUESTION + 1 + place: class_style(place) for place in range(self.view.machinery.capacity.classes)}
        for wanted, style in ({_QUESTION: "question", _UNFINISHED: "warning"} | styles).items():
            sheet.highlight(boxes, f"{code}={wanted}", style)

    def _node(self, across: int) -> str:
        return f"{self.grid.nodes[across - 1][self.depth]:$}"

    def _join(self, across: int) -> Formula:
        """Whether a line runs from this place towards the next."""
        if not across:
            return Formula("0", 0)
        parents = (place for place in self.places if place.depth == self.depth - 1 and self._has_drawn_children(place))
        pairs = (pair for parent in parents for pair in pairwise(self.places[child] for child in parent.children))
        return Formula(
            f"{self.grid.joins[across - 1][self.depth]:$}", sum(one <= across < other for one, other in pairs)
        )

    def _has_drawn_children(self, place: Place) -> bool:
        return bool(place.children) and place.children[0] in self.places

    def _write_fork(self, row: int, across: int, has_box: bool) -> None:
        onward = self._join(across)
        middle = Formula(f"{onward.text}+IF({self._node(across)}=0,0,{_DOWN})", int(onward.value) + _DOWN * has_box)
        for step, code in enumerate((self._join(across - 1), middle, onward)):
            self.sheet.put(row, _left(across) + step, code, "unseen")

    def _write_box(self, top: int, across: int, place: Place | None) -> None:
        def text(row: int, formula: str, value: Value, style: str) -> None:
            self.sheet.put(row, _left(across), Formula(f'IF({node}=0,"",{formula})', value), f"{style} centre", 2)

        def code(step: int, formula: str, value: int) -> None:
            self.sheet.put(top + 3, _left(across) + step, Formula(f"IF({node}=0,0,{formula})", value), "unseen")

        view, nodes, node = self.view, self.view.machinery.nodes, self._node(across)
        asks, goes_on = nodes.asks.pick(node), f"{self.grid.depth}>{self.depth}"
        name = view.machinery.columns.name.pick(asks)
        question = f'{name}&IF(RIGHT({name},1)="?","","?")&IF({goes_on},"","{_GOES_ON}")'
        caption = view.unless_unfinished(node, f"IF({asks}=0,{view.prediction(node)},{question})")
        counts = _joined(view, [count.pick(node) for count in nodes.counts])
        text(
            top,
            nodes.answer.pick(node),
            place.branch.answer if place and place.branch else "",
            f"{_WRAPPED} italic quiet",
        )
        text(top + 1, caption, self._caption(place) if place else "", f"{_WRAPPED} bold")
        text(top + 2, counts, _BETWEEN_COUNTS.join(map(str, place.node.tally.counts)) if place else "", "shrink")
        colour = (
            f"IF({nodes.unfinished.pick(node)}=1,{_UNFINISHED},{_QUESTION}+IF({asks}=0,{nodes.majority.pick(node)},0))"
        )
        code(0, colour, _QUESTION + (0 if place.children else int(place.node.prediction) + 1) if place else 0)
        code(1, f"IF(AND({asks}>0,{goes_on}),{_DOWN},0)", _DOWN if place and self._has_drawn_children(place) else 0)

    def _caption(self, place: Place) -> Value:
        if not place.children:
            return place.prediction
        return place.column.name.removesuffix("?") + "?" + ("" if self._has_drawn_children(place) else _GOES_ON)


def _left(across: int) -> int:
    return (across - 1) * len(_WIDTHS) + 1
