"""Tree: the drawing, made of cells and their borders."""

from dataclasses import replace

from xltree.emitter.book import Book
from xltree.emitter.sheets.rules.node_table import NodeRow, NodeTable
from xltree.planner.drawing import Box, Part, caption, parts
from xltree.planner.tree import Place
from xltree.words import shorten
from xltree.xlsx.autofit import text_width
from xltree.xlsx.cells import WARNING, Area, Cell, Content, Formula, Sheet, across, literal
from xltree.xlsx.theme import class_style

# A slot is ten narrow columns, of which a box takes eight. Lines run along the columns' edges.
_SLOT, _BOX = 10, 8
_ROWS_A_LEVEL = 7
_PAGE_WIDTH, _MOST_LEVELS, _MOST_PARTS = 205, 4, 80
_MOST_CLASSES_LISTED = 6


def write_tree(book: Book, sheet: Sheet, nodes: NodeTable) -> None:
    tree = nodes.tree
    texts = [str(_counts(book, nodes.rows[place], place).value) for place in tree.places[:200]]
    texts += [f"{caption(place)}.." for place in tree.places[:200]]
    texts += [shorten(place.branch.answer, 20) for place in tree.places[:200] if place.branch]
    box_width = min(26, max(12.5, *(text_width(text) + 2 for text in texts)))
    drawn = parts(tree, int(_PAGE_WIDTH // (box_width * _SLOT / _BOX)), _MOST_LEVELS, _MOST_PARTS)
    slots = max(part.slots for part in drawn)
    sheet.widths = dict.fromkeys(range(1, slots * _SLOT + 1), box_width / _BOX)
    heads: dict[Place, Part] = {}
    for part in reversed(drawn):
        heads[part.top.place] = part
    lead = sheet.about
    if (
        any(box.is_cut_off and box.place not in heads for part in drawn for box in part.top.walk())
        or len(drawn) == _MOST_PARTS
    ):
        lead += f" The drawing stops after {len(drawn)} parts; Rules has every node."
    if not all(row.live for row in nodes.rows.values()):
        lead += " Counts in italics were computed by xltree, and do not follow Data."
    sheet.open(f"The decision tree for {book.problem.table.target_name}", lead)
    sheet.least_width = 70
    drawing = _Drawing(book, sheet, nodes, {place: drawn.index(part) + 1 for place, part in heads.items()})
    for position, part in enumerate(drawn, 1):
        drawing.draw(part, position if len(drawn) > 1 else 0)
    for cell, position in drawing.continuations:
        cell.link = drawing.titles[position]
    sheet.highlight(Area(sheet, 1, 1, sheet.row, slots * _SLOT), f'LEFT(A1,1)="{WARNING}"', "warning")


def _counts(book: Book, row: NodeRow, place: Place) -> Formula:
    tally, group = place.node.tally, row.group
    if book.measure.numeric:
        return Formula(f'"n = "&{group.records}', f"n = {tally.records}")
    if len(tally.counts) > _MOST_CLASSES_LISTED:
        text = f'{row.prediction}&": "&MAX({across(group.sources)})&" of "&{group.records}'
        return Formula(text, f"{row.prediction.value}: {max(tally.counts)} of {tally.records}")
    labels = [" · " * bool(position) + shorten(label, 24) + " " for position, label in enumerate(book.measure.classes)]
    # After a class that ends in a digit, a colon keeps the count apart from it.
    labels = [
        label[:-1] + ": " if any(name[-1].isdigit() for name in book.measure.classes) else label for label in labels
    ]
    text = "&".join(f"{literal(label)}&{cell}" for label, cell in zip(labels, group.sources))
    return Formula(text, "".join(f"{label}{count}" for label, count in zip(labels, tally.counts)))


class _Drawing:
    def __init__(self, book: Book, sheet: Sheet, nodes: NodeTable, part_of: dict[Place, int]) -> None:
        self.book, self.sheet, self.nodes, self.part_of = book, sheet, nodes, part_of
        self.titles: dict[int, Cell] = {}
        self.continuations: list[tuple[Cell, int]] = []

    def draw(self, part: Part, position: int) -> None:
        sheet, place = self.sheet, part.top.place
        if position:
            title = f"Part {position}: node {place.id}"
            if place.branch:
                title += f", {replace(place.branch, attribute=shorten(place.branch.attribute, 24))}"
            if len(part.top.children) < len(place.children):
                first, last = (part.top.children[end].place.id for end in (0, -1))
                title = f"Part {position}: node {place.id}, branches {first} to {last}"
            self.titles[position] = sheet.block(shorten(title, 70), "section")
        top, boxes = sheet.row + 1, part.top.walk()
        for box in boxes:
            self._box(box, top + box.level * _ROWS_A_LEVEL)
        sheet.row = top + boxes[-1].level * _ROWS_A_LEVEL + 4

    def _edge(self, row: int, column: int, side: str) -> None:
        cell = self.sheet.cells.get((row, column)) or self.sheet.put(row, column, None)
        cell.style = f"edge-{side} {cell.style}"

    def _box(self, box: Box, top: int) -> None:
        sheet, place, row = self.sheet, box.place, self.nodes.rows[box.place]
        middle = _middle(box)
        left = middle - _BOX // 2
        fill = "question" if place.children or self.book.measure.numeric else class_style(int(place.node.prediction))
        counts = _counts(self.book, row, place)
        grown = self.book.nodes.get(place.node.serial)
        name = sheet.put(top, left, f"Node {shorten(place.id, 40)}", f"{fill} centre small link", _BOX)
        name.link = grown.home if grown else row.number
        number_format = " decimal centre" + self.book.measure.format if self.book.measure.numeric else ""
        sheet.put(top + 1, left, self._heading(place, row), f"{fill} centre bold{number_format}", _BOX)
        sheet.put(
            top + 2, left, counts if row.live else counts.value, f"{fill} centre" + " fixed" * (not row.live), _BOX
        )
        for line, sides in enumerate((["top"], [], ["bottom"]), top):
            for side in ("left", "right", *sides):
                self._edge(line, left, side)
        if box.level and place.branch:
            sheet.put(top - 1, left, shorten(place.branch.answer, 56), "centre italic quiet", _BOX)
        if box.children:
            self._connect(box, top + 3)
        elif place.children:
            part = self.part_of.get(place)
            more = sheet.put(top + 3, left, f"↓ Part {part}" if part else "↓ See Rules", "centre link", _BOX)
            more.link = row.number
            sheet.heights[more.row] = 15  # beside it, a sibling's connector would make the row thin
            if part:
                self.continuations.append((more, part))

    def _heading(self, place: Place, row: NodeRow) -> Content:
        title: Formula = Formula(literal(caption(place)), caption(place))
        if self.book.measure.numeric and not place.children:
            title = row.prediction.copy()
        if not row.checks:
            return title if row.live and self.book.measure.numeric else title.value
        stale = ",".join(f'LEFT({check},1)="{WARNING}"' for check in row.checks)
        return Formula(f"IF(OR({stale}),{literal(f'{WARNING} {caption(place)}')},{title.text})", title.value)

    def _connect(self, box: Box, row: int) -> None:
        for line in (row, row + 1, row + 2):
            self.sheet.heights.setdefault(line, 6)
        self._edge(row, _middle(box), "left")
        self._edge(row + 1, _middle(box), "left")
        for column in range(_middle(box.children[0]), _middle(box.children[-1])):
            self._edge(row + 2, column, "top")
        for child in box.children:
            self._edge(row + 2, _middle(child), "left")
        self.sheet.heights[row + 2] = 10


def _middle(box: Box) -> int:
    """The column whose left edge is the box's centre."""
    return round(box.centre * _SLOT) + 1
