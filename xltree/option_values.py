"""Reads an option's value, whether typed, in a lesson file or from Python. A ValueError says what was needed."""

import math
import numbers
import os
import re
import sys
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from xltree.files.reading import is_frame, is_in_memory, read_input

Parser = Callable[[Any], Any]

AUTO, ALL = "auto", "all"


def text(value: Any) -> str:
    # NumPy's booleans are no numbers, and are known here only by name.
    if not isinstance(value, str | numbers.Real) and type(value).__name__ != "bool":
        raise ValueError("a name or a number")
    return str(value).strip()


def switch(value: Any) -> bool:
    if not isinstance(value, bool):
        raise ValueError("true or false")
    return value


def names(value: Any) -> tuple[str, ...]:
    is_several = isinstance(value, Iterable) and not isinstance(value, str)
    return tuple(map(text, value if is_several else [value]))


def pairs(value: Any) -> dict[str, str]:
    if isinstance(value, Mapping):
        return {text(key): ",".join(names(setting)) for key, setting in value.items()}
    parts = [item.partition("=") for item in names(value)]
    if not all(key.strip() and setting.strip() for key, _, setting in parts):
        raise ValueError("a name, then '=', then its setting")
    return {key.strip(): setting.strip() for key, _, setting in parts}


def _number(value: Any) -> float:
    try:
        return float(text(value))
    except ValueError:
        return math.nan


def whole(least: int) -> Parser:
    def parse(value: Any) -> int:
        number = _number(value)
        if not (number.is_integer() and number >= least):
            raise ValueError(f"a whole number, {least} or more")
        return int(number)

    return parse


def share(value: Any) -> float:
    if not 0 <= _number(value) <= 1:
        raise ValueError("a number from 0 to 1")
    return _number(value)


def amount(value: Any) -> float:
    if not 0 <= _number(value) < math.inf:
        raise ValueError("a number from 0 up")
    return _number(value)


@dataclass(frozen=True)
class Payoff:
    """What one record is worth in each cell of the 2×2 table."""

    tn: float = 0
    fp: float = 0
    fn: float = 0
    tp: float = 0

    @property
    def rewards_a_mistake(self) -> bool:
        return self.fp > self.tn or self.fn > self.tp

    def __str__(self) -> str:
        cells = reversed(vars(self).items())
        return ",".join(f"{cell.upper()}={worth:.15g}" for cell, worth in cells if worth) or "TP=0"


def payoffs(value: Any) -> Payoff:
    needed = "numbers for any of TP, FP, FN and TN, as in TP=90,FP=-10"
    if isinstance(value, Payoff):
        return value
    if isinstance(value, Mapping):
        parts = list(value.items())
    else:
        parts = [item.partition("=")[::2] for typed in names(value) for item in typed.replace(";", ",").split(",")]
    worth = {text(cell).lower(): _number(text(typed).replace("−", "-")) for cell, typed in parts}
    are_numbers = all(abs(number) < 1e15 for number in worth.values())
    if not worth or len(worth) < len(parts) or not are_numbers or worth.keys() - vars(Payoff()).keys():
        raise ValueError(needed)
    return Payoff(**worth)


def levels(value: Any) -> str | int:
    if value in (AUTO, ALL):
        return str(value)
    number = _number(value)
    if not (number.is_integer() and number >= 0):
        raise ValueError("auto, all or a number of levels")
    return int(number)


@dataclass(frozen=True)
class CellRange:
    """Rows and columns count from 1."""

    top: int
    left: int
    bottom: int
    right: int
    typed: str

    def __str__(self) -> str:
        return self.typed


def cell_range(value: Any) -> CellRange:
    typed = str(value).replace("$", "").replace(" ", "").upper()
    found = re.fullmatch(r"([A-Z]{1,3})(\d{0,7}):([A-Z]{1,3})(\d{0,7})", typed)
    if not found:
        raise ValueError("two corners, such as B4:F18")
    left, right = sorted(map(_column_number, (found[1], found[3])))
    top, bottom = sorted([int(found[2] or 1), int(found[4] or sys.maxsize)])
    return CellRange(top, left, bottom, right, typed)


def _column_number(letters: str) -> int:
    return sum((ord(letter) - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters)))


def records(value: Any) -> Any:
    """A share of the table, or the file or DataFrame that holds other records."""
    if isinstance(value, os.PathLike) or is_frame(value):
        return value
    if is_in_memory(value):
        return read_input(value)
    typed = text(value)
    if typed.endswith("%"):
        fraction = _number(typed[:-1]) / 100
    elif math.isnan(fraction := _number(typed)):
        return typed
    if not 0 < fraction < 1:
        raise ValueError("a file, or a fraction between 0 and 1 such as 0.3")
    return fraction
