"""What a column's numbers measure, and how they are shown. As in a spreadsheet, dates and times are counted in days."""

import datetime
from enum import IntEnum, StrEnum

import numpy as np

from xltree.arrays import Array
from xltree.words import number

DAY_ZERO = datetime.date(1899, 12, 30)
SECONDS_A_DAY = 86_400
# Excel shows no day before 1900, and counts a 29 February in that year.
FIRST_DAY_SHOWN = 61

_FIRST_DAY, _LAST_DAY = ((day - DAY_ZERO).days for day in (datetime.date.min, datetime.date.max))
_MILLISECONDS_A_DAY = 1000 * SECONDS_A_DAY


class Precision(IntEnum):
    """The finest unit that is shown, in milliseconds."""

    DAY = _MILLISECONDS_A_DAY
    MINUTE = 60_000
    SECOND = 1000
    MILLISECOND = 1


class Quantity(StrEnum):
    NUMBERS = "numbers"
    DATES = "dates"  # with or without a time of day
    TIMES = "times"  # of day, or durations

    def spell(self, value: float, precision: Precision | None = None) -> str:
        """By default, as precisely as the value needs."""
        if self is Quantity.NUMBERS or not _FIRST_DAY <= value < _LAST_DAY + 1:
            return number(value)
        milliseconds = round(value * _MILLISECONDS_A_DAY)
        precision = precision or next(unit for unit in Precision if milliseconds % unit == 0)
        if self is Quantity.TIMES:
            return ("-" if milliseconds < 0 else "") + _clock(abs(milliseconds), precision)
        days, rest = divmod(milliseconds, _MILLISECONDS_A_DAY)
        day = (DAY_ZERO + datetime.timedelta(days)).isoformat()
        return day if precision is Precision.DAY else f"{day} {_clock(rest, precision)}"

    def reported(self, value: float) -> float | str:
        """Where no format goes with it: a number stays one, and a date or time is spelt."""
        return value if self is Quantity.NUMBERS else self.spell(value)

    def cell_format(self, values: Array | float) -> str:
        """The number format that shows all of them in full. It is empty for numbers, and where Excel would show ###."""
        if self is Quantity.NUMBERS:
            return ""
        known = np.extract(np.isfinite(values), values)
        if np.any(known < (FIRST_DAY_SHOWN if self is Quantity.DATES else 0)):
            return ""
        milliseconds = np.rint(known * _MILLISECONDS_A_DAY)
        return next(
            number_format
            for number_format, (quantity, precision) in CELL_FORMATS.items()
            if quantity is self and not np.any(milliseconds % precision)
        )


CELL_FORMATS = {
    "yyyy-mm-dd": (Quantity.DATES, Precision.DAY),
    "yyyy-mm-dd hh:mm": (Quantity.DATES, Precision.MINUTE),
    "yyyy-mm-dd hh:mm:ss": (Quantity.DATES, Precision.SECOND),
    "yyyy-mm-dd hh:mm:ss.000": (Quantity.DATES, Precision.MILLISECOND),
    "[hh]:mm": (Quantity.TIMES, Precision.MINUTE),
    "[hh]:mm:ss": (Quantity.TIMES, Precision.SECOND),
    "[hh]:mm:ss.000": (Quantity.TIMES, Precision.MILLISECOND),
}


def to_the_millisecond(days: float) -> float:
    """The one number, in a spreadsheet's 15 digits, that stands for a date or time however it was arrived at."""
    return float(number(round(days * _MILLISECONDS_A_DAY) / _MILLISECONDS_A_DAY))


def _clock(milliseconds: int, precision: Precision) -> str:
    minutes, rest = divmod(milliseconds, Precision.MINUTE)
    text = f"{minutes // 60:02}:{minutes % 60:02}"
    if precision <= Precision.SECOND:
        text += f":{rest // 1000:02}"
    if precision is Precision.MILLISECOND:
        text += f".{rest % 1000:03}"
    return text
