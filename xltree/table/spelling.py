"""When two pieces of text are the same label or name."""

import datetime
import math
import numbers
import re
import unicodedata
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from xltree.errors import InputError, suggest
from xltree.table.grid import Raw
from xltree.words import number

ERROR_VALUES = frozenset({"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!", "#CALC!"})
MISSING_MARKS = frozenset({"", "?", "??", "???", "NA", "N/A", "n/a"}) | ERROR_VALUES

_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u200b\u2060\ufeff\ufffe\uffff\ud800-\udfff]")


def raw_cell(value: Any) -> Raw:
    """A spreadsheet's or a DataFrame's value, as text or a number."""
    if value is None:
        return ""
    if isinstance(value, str):
        return value
    if isinstance(value, bool | np.bool_):
        return "True" if value else "False"
    if isinstance(value, numbers.Integral):
        # A longer one is a code, whose last digits a float would lose.
        return float(value) if abs(int(value)) < 10**15 else str(value)
    if isinstance(value, numbers.Real):
        return "" if math.isnan(value) else float(str(value))
    if isinstance(value, datetime.datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    # python-calamine's type, known by its name so that reading a CSV does not wait for that import.
    if type(value).__name__ == "CellError":
        return str(value.value)
    return str(value)


def tidy(value: Raw) -> str:
    """Text as it is shown: one Unicode form, single spaces, nothing invisible."""
    if not isinstance(value, str):
        return number(value)
    return " ".join(unicodedata.normalize("NFC", _INVISIBLE.sub("", value)).split())


def fold(text: str, keep_case: bool = False) -> str:
    """What is left of a label without its spaces, Unicode form and case."""
    if not text.isascii():
        # Superscripts and fractions keep their form: 10² is not 102.
        plain = (char if unicodedata.category(char) == "No" else unicodedata.normalize("NFKC", char) for char in text)
        text = unicodedata.normalize("NFC", "".join(plain))
    text = "".join(text.split())
    return text if keep_case else text.casefold()


def distinct_names(names: Iterable[str]) -> list[str]:
    """Number the names that repeat an earlier one."""
    taken: dict[str, str] = {}
    for name in names:
        unique, repeat = name, 1
        while fold(unique) in taken:
            repeat += 1
            unique = f"{name} ({repeat})"
        taken[fold(unique)] = unique
    return list(taken.values())


def match_name(typed: str, names: Sequence[str]) -> str | None:
    if typed in names:
        return typed
    folded = fold(tidy(typed))
    return next((name for name in names if fold(name) == folded), None)


def find_name(typed: str, names: Sequence[str], kind: str = "column", numbered: bool = True) -> str:
    """The name meant by `typed`, which may also be its position from 1."""
    if found := match_name(typed, names):
        return found
    if numbered and typed.isdecimal():
        count = len(names)
        if 1 <= int(typed) <= count:
            return names[int(typed) - 1]
        raise InputError(f"There is no {kind} {typed}. They are numbered from 1 to {count}.")
    suggestion = suggest(typed, names)
    raise InputError(f"There is no {kind} '{typed}'. {suggestion}")


def find_names(typed: Iterable[str], names: Sequence[str], kind: str = "column") -> list[str]:
    """Columns given singly or with commas between; a name may hold a comma itself."""
    items: list[str] = []
    for text in typed:
        items += [text] if match_name(text, names) else text.split(",")
    return [find_name(item.strip(), names, kind) for item in items if item.strip()]
