"""The drawing, made of cells and their borders."""

from dataclasses import dataclass, field

from xltree.emitter.book import Book
from xltree.emitter.sheets.rules.node_table import NodeRow, NodeTable
from xltree.emitter.sheets.tree.counts import empty_counts, node_counts
from xltree.emitter.styles import node_style
from xltree.planner.drawing import Box, Part, caption, empty_leaves, part_title, parts, without_repeated_empties
from xltree.planner.tree import Place
from xltree.words import listing, shorten
from xltree.xlsx.autofit import text_width
from xltree.xlsx.cells import Area, Cell
from xltree.xlsx.formulas import (
    WARNING,
    Content,
    Formula,
    constant,
    is_warning,
    listed,
    literal,
    not_a_warning,
)
from xltree.xlsx.sheet import Sheet

# A slot is ten narrow columns, of which a box takes eight. Lines run along the columns' edges.
_SLOT, _BOX = 10, 8
_ROWS_A_LEVEL = 7
_PAGE_WIDTH, _MOST_LEVELS, _MOST_PARTS = 205, 4, 80
# So many leaves are drawn on one page however deep they lie, in narrower boxes if need be.
_LEAVES_ON_ONE_PAGE, _WIDEST_PAGE = 12, 250
_NARROWEST_BOX, _WIDEST_BOX, _NODES_MEASURED = 12.5, 26, 200


def write_tree(book: Book, sheet: Sheet, nodes: NodeTable) -> None:
    box_width = _box_width(book, nodes)
    drawn = _parts(nodes, box_width)
    columns = _SLOT * max(part.slots for part in drawn)
    sheet.widths = dict.fromkeys(range(1, columns + 1), min(box_width / _BOX, _WIDEST_PAGE / columns))
    sheet.one_page = len(drawn) == 1
    part_of: dict[Place, int] = {}
    for number, part in enumerate(drawn, 1):
        part_of.setdefault(part.top.place, number)

    lead = [sheet.about]
    cut_off = (box.place for part in drawn for box in part.top.walk() if box.is_cut_off)
    if len(drawn) == _MOST_PARTS or any(place not in part_of for place in cut_off):
        lead.append(f"The drawing stops after {len(drawn)} parts. Rules has the other nodes.")
    if not nodes.is_whole:
        lead.append("A node marked … is split again, in a part of the tree that is not listed.")
    if not all(row.live for row in nodes.rows.values()):
        lead.append("Counts in italics were computed by xltree, and do not follow Data.")
    sheet.open(f"The decision tree for {book.target.name}", " ".join(lead))
    sheet.least_width = 70

    drawing, titles = _Drawing(book, sheet, nodes, part_of), {}
    for number, part in enumerate(drawn, 1):
        if len(drawn) > 1:
            titles[number] = sheet.section(part_title(part, number, without_repeated_empties))
        drawing.draw(part)
    for cell, number in drawing.continuations.items():
        cell.link = titles[number]
    sheet.highlight(Area(sheet, 1, 1, sheet.row, columns), is_warning(sheet.home), "warning")


def _parts(nodes: NodeTable, box_width: float) -> list[Part]:
    first, *others = parts(nodes.tree, _LEAVES_ON_ONE_PAGE, _LEAVES_ON_ONE_PAGE, 2, without_repeated_empties)
    if not others:
        return [first]
    slots = int(_PAGE_WIDTH // (box_width * _SLOT / _BOX))
    return parts(nodes.tree, slots, _MOST_LEVELS, _MOST_PARTS, without_repeated_empties)


def _box_width(book: Book, nodes: NodeTable) -> float:
    texts = []
    for place in nodes.tree.places[:_NODES_MEASURED]:
        # The caption is bold, and so a little wider.
        texts += [str(node_counts(book, nodes.rows[place], place).value), f"{caption(place)}.."]
        if place.branch:
            texts.append(shorten(place.branch.answer, 20))
    return min(_WIDEST_BOX, max(_NARROWEST_BOX, max(map(text_width, texts)) + 2))


def _sharing_a_box(place: Place) -> list[Place]:
    empties = empty_leaves(place.parent) if place.parent and not place.node.tally.records else []
    return empties if place in empties else [place]


@dataclass(eq=False)
class _Drawing:
    book: Book
    sheet: Sheet
    nodes: NodeTable
    part_of: dict[Place, int]  # the number of the part that each node heads
    continuations: dict[Cell, int] = field(default_factory=dict)  # the cells that lead on, and to which part

    def draw(self, part: Part) -> None:
        top, boxes = self.sheet.row + 1, part.top.walk()
        for box in boxes:
            self._box(box, top + box.level * _ROWS_A_LEVEL)
        self.sheet.row = top + boxes[-1].level * _ROWS_A_LEVEL + 4

    def _box(self, box: Box, top: int) -> None:
        place, left = box.place, _middle(box) - _BOX // 2
        self._fill_box(place, top, left)
        for row in (top, top + 1, top + 2):
            self._edge(row, left, "left")
            self._edge(row, left, "right")
        self._edge(top, left, "top")
        self._edge(top + 2, left, "bottom")
        if box.level and place.branch:
            answers = listing((alike.branch.answer for alike in _sharing_a_box(place) if alike.branch), "or")
            self.sheet.put(top - 1, left, not_a_warning(shorten(answers, 160)), "centre italic quiet", _BOX)
        if box.children:
            self._connect(box, top + 3)
        elif place.children:
            self._lead_on(place, top + 3, left)

    def _fill_box(self, place: Place, top: int, left: int) -> None:
        sheet, target, row = self.sheet, self.book.target, self.nodes.rows[place]
        style, grown = f"{node_style(place)} centre", self.book.nodes.get(place.node.serial)
        _, *others = _sharing_a_box(place)
        node = shorten(place.id, 40)
        title = f"Node {node} and {len(others)} more" if others else f"Node {node}"
        name = sheet.put(top, left, title, f"{style} small link", _BOX)
        name.link = grown.home if grown else row.number
        heading_style = target.style(f"decimal {style} bold") if target.numeric else f"{style} bold"
        sheet.put(top + 1, left, self._heading(place, row), heading_style, _BOX)
        rows = [self.nodes.rows[alike] for alike in (place, *others)]
        counts = empty_counts(rows) if others else node_counts(self.book, row, place)
        if row.live:
            sheet.put(top + 2, left, counts, style, _BOX)
        else:
            sheet.put(top + 2, left, counts.value, f"{style} fixed", _BOX)

    def _heading(self, place: Place, row: NodeRow) -> Content:
        is_mean = self.book.target.numeric and not place.children
        heading = row.prediction.copy() if is_mean else constant(not_a_warning(caption(place)))
        checks = [check for alike in _sharing_a_box(place) for check in self.nodes.rows[alike].checks]
        if not checks:
            return heading if row.live and self.book.target.numeric else heading.value
        is_stale = f"OR({listed(map(is_warning, checks))})"
        return Formula(f"IF({is_stale},{literal(f'{WARNING} {caption(place)}')},{heading.text})", heading.value)

    def _lead_on(self, place: Place, row: int, left: int) -> None:
        part = self.part_of.get(place)
        cell = self.sheet.put(row, left, f"↓ Part {part}" if part else "↓ See Rules", "centre link", _BOX)
        cell.link = self.nodes.rows[place].number
        self.sheet.heights[row] = 15  # beside it, a sibling's connector would make the row thin
        if part:
            self.continuations[cell] = part

    def _connect(self, box: Box, top: int) -> None:
        fork = top + 2
        for row in (top, top + 1):
            self.sheet.heights.setdefault(row, 6)
            self._edge(row, _middle(box), "left")
        self.sheet.heights[fork] = 10
        for column in range(_middle(box.children[0]), _middle(box.children[-1])):
            self._edge(fork, column, "top")
        for child in box.children:
            self._edge(fork, _middle(child), "left")

    def _edge(self, row: int, column: int, side: str) -> None:
        cell = self.sheet.cell(row, column)
        cell.style = f"edge-{side} {cell.style}"


def _middle(box: Box) -> int:
    """The column whose left edge is the box's centre."""
    return round(box.centre * _SLOT) + 1
