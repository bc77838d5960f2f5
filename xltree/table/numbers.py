"""Numbers as people write them: decimal commas, thousands separators, a currency or percent sign."""

import re
from collections.abc import Sequence

import numpy as np

from xltree.arrays import Array
from xltree.table.grid import Raw

MARKS = {"point": ".", "comma": ","}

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
    return re.compile(rf"([-+]?){_SIGN}? ?(-?(?:{digits})(?:[eE][-+]?\d+)?) ?{_SIGN}?", re.ASCII)


_PATTERNS = {mark: _pattern(mark) for mark in MARKS.values()}


def parse_number(value: Raw, mark: str) -> float:
    """The number, or NaN if it is none under this decimal mark."""
    if not isinstance(value, str):
        return value
    found = _PATTERNS[mark].fullmatch(value.translate(_WRITTEN))
    if not found or (found[1] and found[2].startswith("-")):
        return np.nan
    digits = float(found[1] + re.sub(rf"[^-+\deE{mark}]", "", found[2]).replace(mark, "."))
    # As a spreadsheet holds it, so that a table means the same in xlsx and in CSV.
    return float(f"{digits / 100:.15g}") if "%" in value else digits


def is_number(value: Raw) -> bool:
    return any(not np.isnan(parse_number(value, mark)) for mark in _PATTERNS)


def parse_numbers(values: Sequence[Raw], mark: str) -> Array:
    """Numbers cut to a spreadsheet's 15 digits, so that Python and the formulas compare the same values."""
    texts = [value for value in values if isinstance(value, str)]
    joined = "\n".join([*texts, ""])
    plain = joined.count("\n") == len(texts) and _PLAIN.fullmatch(joined) and (mark == "." or "." not in joined)
    parsed = np.array(values if plain else [parse_number(value, mark) for value in values], dtype=float)
    if len(texts) < len(values) or max(map(len, texts), default=0) > 15:
        return fifteen_digits(parsed)
    return np.asarray(parsed + 0.0)


def fifteen_digits(values: Array) -> Array:
    return np.array([f"{value + 0.0:.15g}" for value in values.tolist()], dtype=float)


def common_unit(values: Sequence[Raw]) -> tuple[str, str]:
    """What stands before and after the number in every one of many values, such as the K of 125K."""
    shapes = (_WITH_UNIT.fullmatch(value) if isinstance(value, str) else None for value in values)
    first = next(shapes, None)
    alike = (
        first
        and any(first.groups())
        and len(values) >= 6
        and all(own and own.groups() == first.groups() for own in shapes)
    )
    return (first[1], first[2]) if first and alike else ("", "")


def signs(values: Sequence[Raw]) -> set[str]:
    """The currency and percent signs among the values."""
    return set(re.findall(_SIGN, "".join(value for value in values if isinstance(value, str))))
