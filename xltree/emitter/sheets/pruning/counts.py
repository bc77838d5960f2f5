"""How a row on Pruning begins: with a node's name, and its training records."""

from dataclasses import dataclass

from xltree.emitter.book import Book
from xltree.emitter.target import GroupCells
from xltree.planner.conditions import describe
from xltree.planner.tree import Place
from xltree.words import shorten
from xltree.xlsx.cells import Cell, across
from xltree.xlsx.formulas import Formula, not_a_warning
from xltree.xlsx.sheet import Line

# The tables share their columns with the drawing, so a name takes several.
NAME_SPAN = 4
HEADING = "heading right sentence"
_LONGEST_NAME = 110


def path_name(place: Place) -> str:
    """The conditions that lead to a node; of many, the last."""
    if not place.parent:
        return "All records"
    if len(whole := describe(place.path)) <= _LONGEST_NAME:
        return whole
    last_two = describe(place.turns[-2:])
    last = last_two if len(last_two) <= _LONGEST_NAME else shorten(str(place.branch), _LONGEST_NAME)
    return f"… {last}" if place.depth > 1 else last


def add_name(line: Line, name: str, style: str = "") -> None:
    line.add(not_a_warning(name), f"left sentence {style}", NAME_SPAN)


@dataclass(frozen=True)
class Counts:
    book: Book
    classes: list[Cell]  # the headings over the counts

    @classmethod
    def headed(cls, book: Book, line: Line) -> "Counts":
        """Starts a row of headings."""
        line.add("Conditions", "heading left", NAME_SPAN)
        line.add("Node", "heading left")
        classes = line.add_all(list(book.target.classes.values()), "heading right")
        line.add_all(["Records", "Mean", "Variance"] if book.target.numeric else ["Records"], "heading right")
        return cls(book, classes)

    def add(self, line: Line, place: Place) -> GroupCells:
        """Carries a row on from its name."""
        line.add(place.id, "quiet small")
        sources = self.book.target.add_sources(line, place.node.tally)
        self.book.count_node(sources, place, self.classes)
        if self.book.target.numeric:
            return GroupCells.of_moments(sources)
        records = line.add(Formula(f"SUM({across(sources)})", place.node.tally.records), "count")
        # A row that needs the impurity adds it.
        return GroupCells(sources, records, impurity=records, classes=across(self.classes))
