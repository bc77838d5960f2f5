"""The tree as grown, with the cut branches greyed. It lies on its side, to share its columns with the tables."""

from dataclasses import dataclass

from xltree.emitter.book import Book
from xltree.emitter.styles import node_style
from xltree.planner.drawing import Box, caption, part_title, parts
from xltree.planner.model import Model
from xltree.planner.pruning.outcome import Fate
from xltree.planner.tree import Place, Tree
from xltree.words import plural, shorten
from xltree.xlsx.formulas import not_a_warning
from xltree.xlsx.sheet import Sheet

_MOST_SLOTS, _MOST_LEVELS, _MOST_PARTS = 20, 4, 4
# A slot is a box's two rows and a gap. A level is a column of branches and one of boxes.
_ROW_HEIGHTS, _LONGEST = (14, 12, 4), 20
_NOTES = {Fate.KEPT: "kept", Fate.MADE_A_LEAF: "was {question}", Fate.REPLACED: "a branch is raised", Fate.CUT: "cut"}


def write_grown_tree(book: Book, sheet: Sheet, model: Model) -> None:
    def stays_split(place: Place) -> bool:
        return book.fate(place) in (Fate.KEPT, Fate.REPLACED)

    drawn = parts(model.grown, _MOST_SLOTS, _MOST_LEVELS, _MOST_PARTS, matters=stays_split)
    sheet.block("The tree as grown", "Read it from the left. What pruning cuts is grey.")
    final = {place.node.serial: place for place in model.tree.places}
    part_of = {part.top.place: number for number, part in reversed(list(enumerate(drawn, 1)))}
    drawing = _Drawing(book, sheet, final, part_of)
    for number, part in enumerate(drawn, 1):
        if number > 1:
            sheet.section(part_title(part, number))
        drawing.draw(part.top)


@dataclass(frozen=True)
class _Drawing:
    book: Book
    sheet: Sheet
    final: dict[int, Place]  # by serial
    part_of: dict[Place, int]

    def draw(self, box: Box) -> int:
        """A leaf takes the next free slot, and a split stands level with its middle branch. Gives its first row."""
        sheet, place, column = self.sheet, box.place, 2 * box.level + 1
        rows = [self.draw(child) for child in box.children]
        row = rows[(len(rows) - 1) // 2] if rows else self._next_slot()
        self._box(place, row, column)
        pen = "" if self.book.fate(place) is Fate.KEPT else "cut"
        for child, child_row in zip(box.children, rows):
            assert child.place.branch
            answer = not_a_warning(shorten(child.place.branch.answer, _LONGEST))
            sheet.put(child_row, column + 1, answer, f"small centre edge-bottom {pen}")
        for between in range(rows[0] + 1, rows[-1] + 1) if rows else ():
            cell = sheet.cell(between, column + 1)
            cell.style = f"{cell.style} edge-left {pen}"
        if box.is_cut_off:
            sheet.put(row, column + 1, self._beyond(place), f"small spill indent {pen}")
        return row

    def _next_slot(self) -> int:
        top = self.sheet.row
        self.sheet.heights.update(enumerate(_ROW_HEIGHTS, top))
        self.sheet.skip(len(_ROW_HEIGHTS))
        return top

    def _box(self, place: Place, row: int, column: int) -> None:
        """Its second line says what the colours do."""
        fate, final = self.book.fate(place), self.final.get(place.node.serial)
        note = _NOTES[fate].format(question=shorten(caption(place), _LONGEST))
        style = f"centre edge-left edge-right {{edge}} {node_style(final) if final else 'cut'}"
        heading = not_a_warning(shorten(caption(final or place), _LONGEST))
        self.sheet.put(row, column, heading, style.format(edge="edge-top") + (" bold" if final else ""))
        self.sheet.put(row + 1, column, note, style.format(edge="edge-bottom") + " small")

    def _beyond(self, place: Place) -> str:
        if place in self.part_of:
            return f"→ Part {self.part_of[place]}"
        return f"… {plural(Tree(place).leaf_count, 'leaf', 'leaves')}"
