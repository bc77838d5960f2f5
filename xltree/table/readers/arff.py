"""Weka's ARFF, cut into words as Weka cuts it: at spaces and commas, with quotes, braces and % comments."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain

from xltree.choices import DateReading
from xltree.errors import InputError
from xltree.table.grid import Declared, Grid, Raw, Role, gather
from xltree.table.spelling import distinct_names

_OPENING = re.compile(r"(?:\s*+%.*+\n)*+\s*+@relation\b", re.IGNORECASE)
_WORD = re.compile(r"""'((?:\\.|[^'\\])*)'?|"((?:\\.|[^"\\])*)"?|(%.*)|([{}]|[^\s,{}%'"]+)""")
_IS_PLAIN = re.compile(r"""[^{}%'"]*""")
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}
_NUMERIC = ("numeric", "real", "integer")
_USUAL_DATE_FORMAT = "yyyy-MM-dd'T'HH:mm:ss"
_DATE_ORDERS = {"d": DateReading.DAY_FIRST, "M": DateReading.MONTH_FIRST, "y": DateReading.YEAR_FIRST}


class _Quoted(str):
    """A word that stood in quotes, and so is no brace."""


class _Fault(Exception):
    """What is wrong with a line."""


@dataclass(frozen=True)
class _Attribute:
    name: str
    labels: dict[str, None] | None = None  # in their order; empty for any text
    date_format: str = ""

    @property
    def declared(self) -> Declared:
        labels = None if self.labels is None else tuple(self.labels)
        if not self.date_format:
            return Declared(labels)
        first_unit = next((letter for letter in self.date_format if letter in _DATE_ORDERS), "")
        return Declared(labels, is_date=True, date_order=_DATE_ORDERS.get(first_unit))

    @property
    def unstated(self) -> Raw:
        """What a sparse record has where it says nothing."""
        return 0.0 if self.labels is None else next(iter(self.labels), "")

    def read(self, word: str) -> Raw:
        if word == "?":
            return ""
        if self.labels is None:
            return _number(word)
        if self.labels and word not in self.labels:
            raise _Fault(f"'{word}' is not among the values declared for {self.name}")
        return str(word)


def is_arff(opening: str) -> bool:
    return bool(_OPENING.match(opening.replace("\r", "\n")))


def read_arff(name: str, lines: Iterable[str], most_values: float) -> Grid:
    line_number = 0

    def each_line() -> Iterator[list[str]]:
        nonlocal line_number
        for line in lines:
            line_number += 1
            if words := _words(line):
                yield words

    try:
        worded = each_line()
        attributes = _attributes(worded)
        header = distinct_names([*(attribute.name for attribute in attributes), "Weight"])
        grid = gather(name, chain([header], (_record(attributes, words) for words in worded)), most_values)
    except _Fault as fault:
        raise InputError(
            f"{name} is not valid ARFF. Line {line_number}: {fault}. Correct it, or save it as CSV."
        ) from None
    declared = [attribute.declared for attribute in attributes]
    has_weights = set(grid.columns[-1].values) - {"", header[-1], 1.0}
    return grid.declaring([*declared, Declared(role=Role.WEIGHT)] if has_weights else declared)


def _words(line: str) -> list[str]:
    if _IS_PLAIN.fullmatch(line):
        return line.replace(",", " ").split()
    words: list[str] = []
    for found in _WORD.finditer(line.rstrip("\r\n")):
        single, double, comment, bare = found.groups()
        if comment is None:
            text = re.sub(r"\\(.)", lambda escape: _ESCAPES.get(escape[1], escape[1]), single or double or "")
            words.append(bare or _Quoted(text.strip()))
    return words


def _is_brace(word: str, brace: str) -> bool:
    return word == brace and not isinstance(word, _Quoted)


def _attributes(lines: Iterator[list[str]]) -> list[_Attribute]:
    """Reads up to @data."""
    attributes: list[_Attribute] = []
    for keyword, *words in lines:
        if keyword.lower() == "@data" and attributes:
            return attributes
        if keyword.lower() == "@attribute" and len(words) > 1:
            attributes.append(_attribute(*words))
        elif keyword.lower() != "@relation":
            raise _Fault("here should stand @attribute, with a name and a type, or @data")
    raise _Fault("there is no @data")


def _attribute(name: str, kind: str, *rest: str) -> _Attribute:
    if _is_brace(kind, "{") and rest and _is_brace(rest[-1], "}"):
        return _Attribute(str(name), dict.fromkeys(map(str, rest[:-1])))
    if kind.lower() in _NUMERIC:
        return _Attribute(str(name))
    if kind.lower() == "string":
        return _Attribute(str(name), {})
    if kind.lower() == "date":
        return _Attribute(str(name), {}, str(rest[0]) if rest else _USUAL_DATE_FORMAT)
    raise _Fault(f"{name} needs the type numeric, string or date, or its values in braces")


def _record(attributes: list[_Attribute], words: list[str]) -> list[Raw]:
    """Its values, then its weight."""
    weight = 1.0
    if len(words) > 3 and _is_brace(words[-3], "{") and _is_brace(words[-1], "}"):
        words, weight = words[:-3], _number(words[-2])
    if _is_brace(words[0], "{") and _is_brace(words[-1], "}"):
        stated = dict(zip(words[1:-1:2], words[2:-1:2]))
        values = [
            attribute.read(stated.pop(str(position))) if str(position) in stated else attribute.unstated
            for position, attribute in enumerate(attributes)
        ]
        if stated or len(words) % 2:
            raise _Fault("a sparse record needs pairs of an attribute's number and its value")
        return [*values, weight]
    if len(words) != len(attributes):
        raise _Fault(f"it has {len(words)} values for {len(attributes)} attributes")
    return [*(attribute.read(word) for attribute, word in zip(attributes, words)), weight]


def _number(word: str) -> float:
    try:
        return float(word)
    except ValueError:
        raise _Fault(f"'{word}' is not a number") from None
