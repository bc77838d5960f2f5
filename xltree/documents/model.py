"""A document in no particular format, already cut to the width of a page."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from xltree.documents.maths import EQUALS, Maths, Row, Terms, row, width
from xltree.render.svg import Drawing
from xltree.xlsx.autofit import text_width

# What fits between the margins of both A4 and Letter: in pixels, and in the digits of an equation and of a table.
PAGE_PIXELS, _EQUATION_ROOM, TABLE_ROOM = 624, 64, 88
_INDENT = 4
# Longer text in a cell is folded.
_WIDEST_COLUMN, _NARROWEST_FOLDED, _CELL_PADDING = 64, 14, 3
_MOST_ROWS_KEPT_TOGETHER = 20


@dataclass(frozen=True)
class Heading:
    text: str
    level: int = 1  # 0 is a title
    new_page: bool = False


@dataclass(frozen=True)
class Paragraph:
    text: str
    lead: str = ""  # in bold, before the text
    is_note: bool = False
    introduces: bool = False  # whether it must stay on one page with what follows


@dataclass(frozen=True)
class Bullets:
    items: Sequence[str]


@dataclass(frozen=True)
class Equation:
    lines: Sequence[Row]


@dataclass(frozen=True)
class Table:
    headings: Sequence[str]
    rows: Sequence[Sequence[str]]
    numbers: Collection[int] = ()  # the columns that are set to the right
    marked: Collection[int] = ()  # the rows that stand out

    @property
    def fits_on_a_page(self) -> bool:
        return len(self.rows) <= _MOST_ROWS_KEPT_TOGETHER

    @cached_property
    def widths(self) -> list[float]:
        """Of the columns. Text is folded, the widest first, until the table fits or can be no narrower."""
        columns = list(zip(self.headings, *self.rows))
        wanted = [max(1.1 * text_width(heading), *map(_room_for, cells), 1) for heading, *cells in columns]
        numbers = [max(map(text_width, columns[at][1:])) if at in self.numbers else 0 for at in range(len(columns))]
        for most in range(_WIDEST_COLUMN, _NARROWEST_FOLDED - 1, -2):
            widths = [max(min(text, most), number) + _CELL_PADDING for text, number in zip(wanted, numbers)]
            if sum(widths) <= TABLE_ROOM:
                break
        return widths


@dataclass(frozen=True)
class Picture:
    drawing: Drawing  # its title is the caption


Block = Heading | Paragraph | Bullets | Equation | Table | Picture


@dataclass(frozen=True)
class Document:
    title: str
    blocks: Sequence[Block]
    has_page_numbers: bool = True


def _room_for(text: str) -> float:
    """Other scripts come from other fonts, which are often wider."""
    return text_width(text) * (1 if text.isascii() else 1.3)


def note(text: str) -> Paragraph:
    return Paragraph(text, is_note=True)


def introduction(text: str) -> Paragraph:
    return Paragraph(text, introduces=True)


def equation(name: Maths, *sides: Terms) -> Equation:
    """name = side = side, on as many lines as it needs. Neither Word nor a browser can be trusted to break it."""
    lines, room = [[name]], _EQUATION_ROOM - width(name)
    for first, *others in sides:
        for term in (row(EQUALS, first), *others):
            if width(term) > room:
                lines.append([])
                room = _EQUATION_ROOM - _INDENT
            lines[-1].append(term)
            room -= width(term)
    return Equation([row(*line) for line in lines])


def fitted(table: Table) -> list[Table]:
    """A table that is too wide goes on underneath, with its first column again."""
    first, *others = table.widths
    pieces, room = [[0]], TABLE_ROOM - first
    for column, needed in enumerate(others, 1):
        if needed > room + 1e-9 and len(pieces[-1]) > 1:
            pieces.append([0])
            room = TABLE_ROOM - first
        pieces[-1].append(column)
        room -= needed
    return [
        replace(
            table,
            headings=[table.headings[column] for column in piece],
            rows=[[cells[column] for column in piece] for cells in table.rows],
            numbers=[position for position, column in enumerate(piece) if column in table.numbers],
        )
        for piece in pieces
    ]
