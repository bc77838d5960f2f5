"""What a student's entry in a cell stands for."""

import math
import re
from collections.abc import Iterable

from xltree.classroom.tolerance import Tolerance
from xltree.quantities import Quantity
from xltree.table.dates import read_date, typed_date
from xltree.table.numbers import parse_number
from xltree.table.spelling import fold, tidy
from xltree.xlsx.formulas import Value

_ERROR = re.compile(r"#[A-Z/0]+[!?]|#N/A|Err:\d+")
_DATE = re.compile(r"(?P<year>\d{4})-0?(?P<month>\d\d?)-0?(?P<day>\d\d?)")
_READ_FROM_A_CELL = re.compile(r"\d{4}-\d\d-\d\d|(\d{4}-\d\d-\d\d |.* days?, )?\d\d?:\d\d:[\d.]+|-?PT.*")
# What people put where there is nothing to put.
_NOTHING = frozenset({"", "-", "–", "—", "n/a", "na"})
_LARGEST = 1e100


def number_in(entry: Value | None) -> float | None:
    """Text counts too, for a number typed with the other decimal mark."""
    if entry is None:
        return None
    if not isinstance(entry, str):
        return entry if abs(entry) < _LARGEST else None
    readings = (parse_number(entry.strip(), mark) for mark in ".,")
    return next((number for number in readings if math.isfinite(number) and abs(number) < _LARGEST), None)


def value_in(entry: Value | None, quantity: Quantity) -> float | None:
    """A threshold, or a record's number. A cell that is shown as a date or time has been read as text."""
    days = typed_date(entry or "", quantity)
    return days if math.isfinite(days) else number_in(entry)


def is_date_as_text(entry: Value | None) -> bool:
    """Whether the cell surely holds text, since a real date or time is read in one form only."""
    return isinstance(entry, str) and read_date(entry) is not None and not _READ_FROM_A_CELL.fullmatch(entry)


def is_error(entry: Value | None) -> bool:
    return isinstance(entry, str) and bool(_ERROR.fullmatch(entry))


def is_blank(entry: Value | None) -> bool:
    return entry is None or (isinstance(entry, str) and entry.strip().lower() in _NOTHING)


def same_label(entry: Value | None, label: Value) -> bool:
    if entry == label:
        return True
    if entry is None:
        return False
    typed, wanted = _bare(entry), _bare(label)
    return typed == wanted or _is_date_of(typed, wanted)


def position_of(entry: Value | None, labels: Iterable[Value]) -> int | None:
    """An exact match comes before one that ignores capitals, spaces and brackets."""
    choices = list(labels)
    if entry in choices:
        return choices.index(entry)
    return next((position for position, label in enumerate(choices) if same_label(entry, label)), None)


def is_among(entry: Value | None, allowed: Iterable[Value], tolerance: Tolerance) -> bool:
    """For predictions, which are classes or means."""
    number = number_in(entry)
    for value in allowed:
        if isinstance(value, float) and number is not None:
            if tolerance.accepts(number, value):
                return True
        elif same_label(entry, value):
            return True
    return False


def _bare(value: Value) -> str:
    return fold(tidy(value)).strip("[]")


def _is_date_of(typed: str, label: str) -> bool:
    """Whether a spreadsheet has turned a pick such as 1-2 into this date."""
    date, numbers = _DATE.fullmatch(typed), re.fullmatch(r"0?(\d+)[-/.]0?(\d+)", label)
    if not date or not numbers:
        return False
    return set(numbers.groups()) in ({date["month"], date["day"]}, {date["month"], date["year"]})
