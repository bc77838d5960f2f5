"""Tree: the drawing, made of cells and their borders."""

from dataclasses import dataclass, field

from xltree.emitter.book import Book
from xltree.emitter.sheets.rules.node_table import NodeRow, NodeTable
from xltree.emitter.styles import in_text, node_style
from xltree.planner.drawing import Box, Part, caption, parts
from xltree.planner.tree import Place
from xltree.words import amount, shorten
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
    sentence,
)
from xltree.xlsx.sheet import Sheet

# A slot is ten narrow columns, of which a box takes eight. Lines run along the columns' edges.
_SLOT, _BOX = 10, 8
_ROWS_A_LEVEL = 7
_PAGE_WIDTH, _MOST_LEVELS, _MOST_PARTS = 205, 4, 80
_MOST_CLASSES_LISTED = 6
_NARROWEST_BOX, _WIDEST_BOX, _NODES_MEASURED = 12.5, 26, 200


def write_tree(book: Book, sheet: Sheet, nodes: NodeTable) -> None:
    box_width = _box_width(book, nodes)
    drawn = parts(nodes.tree, int(_PAGE_WIDTH // (box_width * _SLOT / _BOX)), _MOST_LEVELS, _MOST_PARTS)
    columns = _SLOT * max(part.slots for part in drawn)
    sheet.widths = dict.fromkeys(range(1, columns + 1), box_width / _BOX)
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
            titles[number] = sheet.section(shorten(_title(part, number), 70))
        drawing.draw(part)
    for cell, number in drawing.continuations.items():
        cell.link = titles[number]
    sheet.highlight(Area(sheet, 1, 1, sheet.row, columns), is_warning(sheet.home), "warning")


def _box_width(book: Book, nodes: NodeTable) -> float:
    texts = []
    for place in nodes.tree.places[:_NODES_MEASURED]:
        # The caption is bold, and so a little wider.
        texts += [str(_counts(book, nodes.rows[place], place).value), f"{caption(place)}.."]
        if place.branch:
            texts.append(shorten(place.branch.answer, 20))
    return min(_WIDEST_BOX, max(_NARROWEST_BOX, max(map(text_width, texts)) + 2))


def _title(part: Part, number: int) -> str:
    place, shown = part.top.place, part.top.children
    if len(shown) < len(place.children):
        return f"Part {number}: node {place.id}, branches {shown[0].place.id} to {shown[-1].place.id}"
    if place.branch:
        condition = place.branch._replace(attribute=shorten(place.branch.attribute, 24))
        return f"Part {number}: node {place.id}, {condition}"
    return f"Part {number}: node {place.id}"


def _counts(book: Book, row: NodeRow, place: Place) -> Formula:
    tally, group, classes = place.node.tally, row.group, book.target.classes
    if book.target.numeric:
        return Formula(sentence("n = {records}", records=in_text(group.records)), f"n = {amount(tally.records)}")
    if len(classes) > _MOST_CLASSES_LISTED:
        most = f"ROUND(MAX({group.counts}),2)" if book.problem.is_fractional else f"MAX({group.counts})"
        formula = f'{row.prediction}&": "&{most}&" of "&{in_text(group.records)}'
        return Formula(formula, f"{row.prediction.value}: {amount(max(tally.counts))} of {amount(tally.records)}")
    # After a class that ends in a digit, a colon keeps the count apart from it.
    gap = ": " if any(name[-1].isdigit() for name in classes) else " "
    first, *others = [shorten(name, 24) + gap for name in classes]
    labels = [not_a_warning(first), *(f" · {label}" for label in others)]
    formula = "&".join(f"{literal(label)}&{in_text(cell)}" for label, cell in zip(labels, group.sources))
    return Formula(formula, "".join(f"{label}{amount(count)}" for label, count in zip(labels, tally.counts)))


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
            self.sheet.put(top - 1, left, not_a_warning(shorten(place.branch.answer, 56)), "centre italic quiet", _BOX)
        if box.children:
            self._connect(box, top + 3)
        elif place.children:
            self._lead_on(place, top + 3, left)

    def _fill_box(self, place: Place, top: int, left: int) -> None:
        sheet, target, row = self.sheet, self.book.target, self.nodes.rows[place]
        style, grown = f"{node_style(place)} centre", self.book.nodes.get(place.node.serial)
        name = sheet.put(top, left, f"Node {shorten(place.id, 40)}", f"{style} small link", _BOX)
        name.link = grown.home if grown else row.number
        heading_style = target.style(f"decimal {style} bold") if target.numeric else f"{style} bold"
        sheet.put(top + 1, left, self._heading(place, row), heading_style, _BOX)
        counts = _counts(self.book, row, place)
        if row.live:
            sheet.put(top + 2, left, counts, style, _BOX)
        else:
            sheet.put(top + 2, left, counts.value, f"{style} fixed", _BOX)

    def _heading(self, place: Place, row: NodeRow) -> Content:
        is_mean = self.book.target.numeric and not place.children
        heading = row.prediction.copy() if is_mean else constant(not_a_warning(caption(place)))
        if not row.checks:
            return heading if row.live and self.book.target.numeric else heading.value
        is_stale = f"OR({listed(map(is_warning, row.checks))})"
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
