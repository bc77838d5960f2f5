"""Formulas as text.

A formula is an f-string of cells and areas: `f"SUM({first.to(last)})/{total:$}"`. After the colon, `$` anchors one,
`$c` only its column and `$r` only its row. Its sheet's name appears only when the formula stands on another sheet.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from string import Formatter
from typing import NamedTuple

Value = str | float

WARNING = "⚠"
HARD_SPACE = "\N{NO-BREAK SPACE}"  # Gnumeric drops a plain one from the start of a cell
# In an xlsx file _x0041_ means the letter A, and programs disagree on where.
ESCAPE_LIKE = re.compile("_(?=x[0-9A-Fa-f]{4}_)")

_ADDRESS = re.compile(r"\b[A-Z]{1,3}\d+\b")
_TEXT_OR_ANCHOR = re.compile(r'"[^"]*"|\$')
_LONGEST_LITERAL_BYTES, _LITERAL_PIECE = 500, 120


class Formula(NamedTuple):
    text: str
    value: Value  # its result, worked out without it


Content = Value | Formula | None


class Expression(NamedTuple):
    """A piece of a formula, where plain text would be taken for words."""

    text: str

    def __format__(self, anchor: str) -> str:
        return self.text


def literal(value: Value) -> str:
    """A value as it is written in a formula. Long text is joined from pieces that Excel accepts."""
    if not isinstance(value, str):
        return f"{value + 0.0:.15G}"
    pieces = [value]
    if len(value.encode("utf-16-le")) > _LONGEST_LITERAL_BYTES:
        pieces = [value[start : start + _LITERAL_PIECE] for start in range(0, len(value), _LITERAL_PIECE)]
    quoted = "&".join('"' + piece.replace('"', '""') + '"' for piece in pieces)
    return ESCAPE_LIKE.sub('_"&"', quoted)


def constant(text: str) -> Formula:
    return Formula(literal(text), text)


def sentence(template: str, **blanks: object) -> str:
    """A formula that gives the sentence. A blank that is a Cell or an Expression is filled in by the spreadsheet."""
    parts, words = [], ""
    for text, name, _, _ in Formatter().parse(template):
        words += text
        blank = blanks[name] if name else ""
        if isinstance(blank, str):
            words += blank
            continue
        if words:
            parts.append(literal(words))
        parts.append(format(blank))
        words = ""
    if words or not parts:
        parts.append(literal(words))
    return "&".join(parts)


def first_that_holds(cases: Iterable[tuple[str, str]], otherwise: str) -> str:
    """Nested IFs. A case is a condition and its result."""
    formula = otherwise
    for condition, result in reversed(list(cases)):
        formula = f"IF({condition},{result},{formula})"
    return formula


def listed(arguments: Iterable[object]) -> str:
    """As a function's arguments."""
    return ",".join(map(format, arguments))


def added(terms: Iterable[object]) -> str:
    return "+".join(map(format, terms))


def cells_read(formula: str) -> list[str]:
    """The addresses in a formula, without their anchors. Of an area, its two corners."""
    return _ADDRESS.findall(_TEXT_OR_ANCHOR.sub("", formula))


class Failure(NamedTuple):
    """One way in which an edit can make a sheet untrue, and the sentence that then warns of it."""

    condition: str
    message: str
    blanks: Mapping[str, object] = {}


def guarded(failures: Sequence[Failure], fine: str, on_error: str) -> str:
    """A formula that gives `fine` until a failure's condition holds, and then that failure's warning."""
    warnings = [(failure.condition, sentence(f"{WARNING} {failure.message}", **failure.blanks)) for failure in failures]
    return f"IFERROR({first_that_holds(warnings, fine)},{literal(f'{WARNING} {on_error}')})"


def not_a_warning(text: str) -> str:
    """Users' own words may begin with the sign."""
    return f"{HARD_SPACE}{text}" if text.startswith(WARNING) else text


def is_warning(cell: object) -> str:
    return f'LEFT({cell},1)="{WARNING}"'
