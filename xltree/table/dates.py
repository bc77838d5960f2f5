"""Dates and times as people write them."""

import datetime
import math
import re
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from xltree.choices import DateReading
from xltree.quantities import DAY_ZERO, FIRST_DAY_SHOWN, SECONDS_A_DAY, Precision, Quantity, to_the_millisecond
from xltree.table.grid import Raw
from xltree.table.model import Column

ORDERS = (DateReading.DAY_FIRST, DateReading.MONTH_FIRST, DateReading.YEAR_FIRST)
_MONTH_NAMES = (
    *("january", "february", "march", "april", "may", "june"),
    *("july", "august", "september", "october", "november", "december"),
)
MONTHS = {word: number for number, name in enumerate(_MONTH_NAMES, 1) for word in (name, name[:3])} | {"sept": 9}
# As in Excel, a year of two digits is from 1930 to 2029.
_FIRST_YEAR = 1930
AN_HOUR = 1 / 24

_CLOCK = r"(?P<hours>\d{1,3}|\d{4}(?=:\d\d:)):(?P<minutes>[0-5]\d)(?::(?P<seconds>[0-5]\d(?:[.,]\d+)?))?"
_HALF = r"(?: ?(?P<half>[ap])\.?m\.?)?"
_WEEKDAY, _YEAR = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?", r"(?P<year>[1-9]\d{3}|\d\d)"
_DAY, _MONTH = r"(?P<day>\d\d?)(?:st|nd|rd|th)?", r"(?P<month>[a-z]{3,9})\.?"


class Form(Enum):
    """Ways of writing that a column cannot mix, since one of them would then be misread."""

    PLAIN_DATE = auto()  # 2024-03-15 or 15 March 2024
    NUMBERED_DATE = auto()  # 3/4/2024
    DOTTED_DATE = auto()  # 3.4.2024
    SHORT_TIME = auto()  # 59:30, which beside 1:02:10 would be minutes and seconds
    LONG_TIME = auto()
    HALF_DAY_TIME = auto()  # 9:30 PM

    @property
    def quantity(self) -> Quantity:
        return Quantity.DATES if self in (Form.PLAIN_DATE, Form.NUMBERED_DATE, Form.DOTTED_DATE) else Quantity.TIMES


class Written(NamedTuple):
    form: Form
    readings: tuple[float, ...]  # in days, under each of ORDERS; NaN where that gives no day of the calendar


_COULD_BE_ONE = re.compile(r"\d\D+\d")
_TIME_AFTER_A_DATE = re.compile(rf"(?:,? \+?|t){_CLOCK}{_HALF}$", re.ASCII)
_PLAIN_DATES = [
    re.compile(r"(?P<year>[1-9]\d{3})(?P<mark>[-/.])(?P<month>\d\d?)(?P=mark)(?P<day>\d\d?)", re.ASCII),
    re.compile(rf"{_WEEKDAY}{_DAY}\.?[- /]{_MONTH},?[- /]{_YEAR}", re.ASCII),
    re.compile(rf"{_WEEKDAY}{_MONTH} {_DAY},? {_YEAR}", re.ASCII),
]
_NUMBERED_DATE = re.compile(rf"(?P<first>\d\d?)(?P<mark>[-/.])(?P<second>\d\d?)(?P=mark){_YEAR}", re.ASCII)
_WHOLE_DAYS = re.compile(r"(-?\d{1,5}) days?", re.ASCII)  # before the hours of a duration, as Python writes it
_TIMES = [
    re.compile(rf"(?P<sign>-?){_CLOCK}{_HALF}", re.ASCII),
    re.compile(r"(?P<minutes>\d\d?):(?P<seconds>[0-5]\d[.,]\d+)", re.ASCII),
    # How an ods file holds a duration of a day or more.
    re.compile(r"(?P<sign>-?)pt(?P<hours>\d{1,6})h(?P<minutes>\d\d)m(?P<seconds>\d\d(?:\.\d+)?)s", re.ASCII),
]


def read_date(value: Raw) -> Written | None:
    """None if it is neither a date nor a time. A date needs its year, so that 3-5 and Oct-14 stay labels."""
    if not isinstance(value, str) or not _COULD_BE_ONE.search(value):
        return None
    text = " ".join(value.lower().split())
    if clock := _TIME_AFTER_A_DATE.search(text):
        day = _read_day(text[: clock.start()])
        return _with_time(day, clock) if day else None
    for pattern in _TIMES:
        if clock := pattern.fullmatch(text):
            return _with_time(Written(_time_form(clock), (0,) * len(ORDERS)), clock)
    return _read_day(text)


def typed_date(text: Raw, quantity: Quantity) -> float:
    """One that stands alone, as a threshold does. NaN if it is not of that quantity, or could mean several days."""
    written = read_date(text)
    if not written or written.form.quantity is not quantity:
        return math.nan
    readings = {days for days in written.readings if not math.isnan(days)}
    return readings.pop() if len(readings) == 1 else math.nan


def could_be_minutes(written: Written | None, column: Column) -> bool:
    """Whether it is such as 25:00, beside a column of races or laps, whose sheet may well show them just so."""
    if not written or written.form is not Form.SHORT_TIME or np.nanmax(column.data, initial=0) >= AN_HOUR:
        return False
    has_seconds = np.any(np.rint(column.data * SECONDS_A_DAY) % 60 > 0)
    return bool(has_seconds or written.readings[0] >= AN_HOUR)


def typed_cut(text: str, column: Column) -> float:
    """For an option. It is NaN too where it could be minutes and seconds."""
    return math.nan if could_be_minutes(read_date(text), column) else typed_date(text, column.quantity)


def example_of(column: Column) -> str:
    """For a message about one that cannot be read."""
    if column.quantity is Quantity.DATES:
        return "2024-03-15"
    return column.quantity.spell(float(np.nanmax(column.data, initial=0)), Precision.SECOND)


def past_midnight(written: Written | None) -> Written | None:
    """Among times. A spreadsheet holds 26:00 as 02:00 on 1 January 1900, which it counts as day 1."""
    if not written or written.form is not Form.PLAIN_DATE or not 2 <= written.readings[0] < FIRST_DAY_SHOWN:
        return written
    return Written(Form.LONG_TIME, (to_the_millisecond(written.readings[0] - 1),) * len(ORDERS))


@lru_cache(10_000)  # many timestamps share a day
def _read_day(text: str) -> Written | None:
    if found := _WHOLE_DAYS.fullmatch(text):
        return Written(Form.LONG_TIME, (float(found[1]),) * len(ORDERS))
    for pattern in _PLAIN_DATES:
        if found := pattern.fullmatch(text):
            days = _days(found["year"], found["month"], found["day"])
            return None if math.isnan(days) else Written(Form.PLAIN_DATE, (days,) * len(ORDERS))
    found = _NUMBERED_DATE.fullmatch(text)
    return _numbered_date(*found.group("first", "mark", "second", "year")) if found else None


def _numbered_date(first: str, mark: str, second: str, last: str) -> Written | None:
    has_three_pairs = len(first) == len(second) == len(last) == 2
    if mark != "/" and len(last) == 2 and not has_three_pairs:
        return None  # 1.2.10 is a version or a section
    year_first = _days(first, second, last) if has_three_pairs else math.nan
    readings = (_days(last, second, first), _days(last, first, second), year_first)
    form = Form.DOTTED_DATE if mark == "." else Form.NUMBERED_DATE
    return None if all(map(math.isnan, readings)) else Written(form, readings)


def _with_time(day: Written, clock: re.Match[str]) -> Written | None:
    time = _part_of_a_day(clock)
    if math.isnan(time):
        return None
    exact = {days: to_the_millisecond(days + time) for days in set(day.readings) if not math.isnan(days)}
    return Written(day.form, tuple([exact.get(days, math.nan) for days in day.readings]))


def _days(year: str, month: str, day: str) -> float:
    whole_year = _FIRST_YEAR + (int(year) - _FIRST_YEAR) % 100 if len(year) == 2 else int(year)
    try:
        return float((datetime.date(whole_year, MONTHS.get(month) or int(month), int(day)) - DAY_ZERO).days)
    except ValueError:
        return math.nan


def _time_form(found: re.Match[str]) -> Form:
    if found.groupdict().get("half"):
        return Form.HALF_DAY_TIME
    return Form.LONG_TIME if found["seconds"] else Form.SHORT_TIME


def _part_of_a_day(found: re.Match[str]) -> float:
    parts = found.groupdict()
    hours, minutes = int(parts.get("hours", 0)), int(parts["minutes"])
    seconds = float((parts["seconds"] or "0").replace(",", "."))
    if half := parts.get("half"):
        if hours > 12:
            return math.nan
        hours = hours % 12 + (12 if half == "p" else 0)
    days = ((hours * 60 + minutes) * 60 + seconds) / SECONDS_A_DAY
    return -days if parts.get("sign") else days
