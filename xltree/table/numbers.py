"""Numbers as people write them: decimal commas, thousands separators, a currency or percent sign."""

import re
from collections.abc import Sequence

import numpy as np

from xltree.arrays import Array
from xltree.choices import DecimalMark
from xltree.table.grid import Raw

MARKS = {DecimalMark.POINT: ".", DecimalMark.COMMA: ","}
NO_UNIT = ("", "")

_SIGN = "[$€£¥₹%]"
_PLAIN = re.compile(r"(?:-?(?:0|[1-9]\d{0,14})(?:\.\d+)?\n)*+", re.ASCII)
# Before the number, one letter outside ASCII: a currency sign that is not listed, or that a code page has garbled.
_WITH_UNIT = re.compile(r"((?![$€£¥₹−])[^\x00-\x7f] ?|)-?\d[\d.,]*( ?(?![%€$£])[^\d\s.,][^\d]{0,7}|)")
_WRITTEN = str.maketrans("−’\xa0\u202f\u2009０１２３４５６７８９．", "-'   0123456789.")


def _pattern(mark: str) -> re.Pattern[str]:
    group = "[, ']" if mark == "." else "[. ']"
    # A leading zero, or more digits than a spreadsheet keeps, makes a code and not a quantity.
    whole = rf"0|[1-9]\d{{0,14}}|[1-9]\d{{0,2}}(?:{group}\d{{2,3}})*{group}\d{{3}}"
    digits = rf"(?:{whole})(?:\{mark}\d*)?|\{mark}\d+"
    return re.compile(rf"(?P<sign>[-+]?){_SIGN}? ?(?P<digits>-?(?:{digits})(?:[eE][-+]?\d+)?) ?{_SIGN}?", re.ASCII)


_PATTERNS = {mark: _pattern(mark) for mark in MARKS.values()}


def parse_number(value: Raw, mark: str) -> float:
    """The number, or NaN if it is none under this decimal mark."""
    if not isinstance(value, str):
        return value
    found = _PATTERNS[mark].fullmatch(value.translate(_WRITTEN))
    if not found or (found["sign"] and found["digits"].startswith("-")):
        return np.nan
    ungrouped = re.sub(rf"[^-+\deE{mark}]", "", found["digits"])
    parsed = float(found["sign"] + ungrouped.replace(mark, "."))
    # As a spreadsheet holds it, so that a table means the same in xlsx and in CSV.
    return float(f"{parsed / 100:.15g}") if "%" in value else parsed


def is_number(value: Raw) -> bool:
    return any(not np.isnan(parse_number(value, mark)) for mark in _PATTERNS)


def parse_numbers(values: Sequence[Raw], mark: str) -> Array:
    """Numbers cut to a spreadsheet's 15 digits, so that Python and the formulas compare the same values."""
    texts = [value for value in values if isinstance(value, str)]
    if _are_plain(texts, mark):
        parsed = np.array(values, dtype=float)
    else:
        parsed = np.array([parse_number(value, mark) for value in values], dtype=float)
    if len(texts) < len(values) or max(map(len, texts), default=0) > 15:
        return fifteen_digits(parsed)
    return np.asarray(parsed + 0.0)  # which turns -0 into 0


def _are_plain(texts: list[str], mark: str) -> bool:
    """Whether NumPy can read them all as they stand. One match over all of them is much quicker than one each."""
    lines = "\n".join([*texts, ""])
    if lines.count("\n") != len(texts) or (mark != "." and "." in lines):
        return False
    return bool(_PLAIN.fullmatch(lines))


def fifteen_digits(values: Array) -> Array:
    return np.array([f"{value + 0.0:.15g}" for value in values.tolist()], dtype=float)


def common_unit(values: Sequence[Raw]) -> tuple[str, str]:
    """What stands before and after the number in every one of many values, such as the K of 125K."""
    if len(values) < 6:
        return NO_UNIT
    unit = unit_of(values[0])
    if unit != NO_UNIT and all(unit_of(value) == unit for value in values):
        return unit
    return NO_UNIT


def unit_of(value: Raw) -> tuple[str, str]:
    found = _WITH_UNIT.fullmatch(value) if isinstance(value, str) else None
    return (found[1], found[2]) if found else NO_UNIT


def signs(values: Sequence[Raw]) -> set[str]:
    """The currency and percent signs among the values."""
    return set(re.findall(_SIGN, "".join([value for value in values if isinstance(value, str)])))
