"""One column's values before it is typed, and the ways in which they could be read as numbers or dates."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from itertools import compress

import numpy as np

from xltree.arrays import Array
from xltree.choices import DateReading
from xltree.table.dates import ORDERS, Form, Written, past_midnight, read_date
from xltree.table.grid import Cells, Declared, Raw
from xltree.table.model import MISSING, first_seen
from xltree.table.numbers import MARKS, NO_UNIT, common_unit, parse_numbers
from xltree.table.spelling import MISSING_MARKS, fold, tidy

NO_NUMBER = MISSING_MARKS | {"nan", "NaN", "NAN", "null", "NULL", "na", "[missing]"}
# Texts are slips only among this many different numbers, and in up to this share of the records.
FEWEST_NUMBERS, MOST_STRAYS = 4, 0.4
_OPEN_ENDED = re.compile(r"[<>≤≥]=? ?\d+|\d+ ?(\+|-? ?(or ?)?(more|less|plus))|more|less", re.IGNORECASE)
_POINTS_COULD_GROUP = re.compile(r"[^.]*(\.\d{3})*\D*")


@dataclass(eq=False)
class RawColumn:
    """A column's distinct values in order of appearance, and each record's position among them."""

    name: str
    values: list[Raw]
    codes: Array
    declared: Declared
    trained_unit: tuple[str, str] = NO_UNIT  # for other records: what the training table's numbers had around them

    @classmethod
    def of(cls, name: str, cells: Cells, missing_marks: Collection[str]) -> "RawColumn":
        """`missing_marks` are the user's, folded."""
        used = first_seen(cells.codes)
        position = np.zeros(len(cells.values), np.min_scalar_type(len(used)))
        position[used] = np.arange(len(used))
        values = [cells.values[code] for code in used.tolist()]
        if missing_marks:
            values = [MISSING if fold(tidy(value)) in missing_marks else value for value in values]
        return cls(name, values, position[cells.codes], cells.declared)

    @cached_property
    def known(self) -> Array:
        """Which values could be numbers, being no mark for a missing one."""
        return np.array([value not in NO_NUMBER for value in self.values])

    @cached_property
    def known_values(self) -> list[Raw]:
        return list(compress(self.values, self.known.tolist()))

    @property
    def is_empty(self) -> bool:
        return not self.known.any() and not self.declared.labels

    @property
    def is_mostly_empty(self) -> bool:
        return bool(np.mean(self.known[self.codes]) < 0.5)

    @cached_property
    def unit(self) -> tuple[str, str]:
        return self.trained_unit if self.trained_unit != NO_UNIT else common_unit(self.known_values)

    @cached_property
    def readings(self) -> dict[str, Array]:
        """The values as numbers under each decimal mark."""
        values = self._without_unit()
        readings = {mark: np.full(len(self.values), np.nan) for mark in MARKS.values()}
        readings["."][self.known] = parse_numbers(values, ".")
        if _could_have_decimal_commas(values):
            readings[","][self.known] = parse_numbers(values, ",")
        return readings

    def _without_unit(self) -> list[Raw]:
        if self.unit == NO_UNIT:
            return self.known_values
        before, after = (part.strip() for part in self.unit)
        texts = [tidy(value).removeprefix(before) for value in self.known_values]
        if self.trained_unit != NO_UNIT and not after.lower().startswith("m"):  # m is milli, and M is mega
            texts, after = [text.lower() for text in texts], after.lower()
        return [text.removesuffix(after).strip() for text in texts]

    def _unread(self, mark: str) -> Array:
        return np.asarray(self.known & np.isnan(self.readings[mark]))

    @cached_property
    def marks(self) -> list[str]:
        """The decimal marks under which every value is a number."""
        return [mark for mark in MARKS.values() if self.known.any() and not self._unread(mark).any()]

    @cached_property
    def strays(self) -> Array:
        """Which values are no numbers, under the decimal mark that reads the most."""
        return min(map(self._unread, MARKS.values()), key=np.count_nonzero)

    @property
    def is_mostly_numbers(self) -> bool:
        return self.look_like_slips(self.strays)

    def look_like_slips(self, strays: Array) -> bool:
        """Whether these texts look like slips among the other values, rather than like labels."""
        numbers = np.count_nonzero(self.known & ~strays)
        stray_records = strays[self.codes]
        if numbers < FEWEST_NUMBERS or np.mean(stray_records) > MOST_STRAYS:
            return False
        if numbers > 12:
            return bool(np.count_nonzero(strays) <= max(5, 0.2 * numbers))
        is_scale = all(_OPEN_ENDED.fullmatch(str(value)) for value in compress(self.values, strays))
        return not is_scale and bool(np.sum(stray_records) <= max(1, 0.05 * len(self.codes)))

    @cached_property
    def dates(self) -> list[Written | None]:
        dates = list(map(read_date, self.values))
        has_times = any(written and written.form is Form.LONG_TIME for written in dates)
        return list(map(past_midnight, dates)) if has_times else dates

    @cached_property
    def dated(self) -> Array:
        """Which values are dates or times."""
        return np.array([written is not None for written in self.dates])

    @cached_property
    def is_all_dates(self) -> bool:
        """The first value spares a column of numbers from being read as dates, and this one of dates as numbers."""
        return any(map(read_date, self.known_values[:1])) and bool(self.dated[self.known].all())

    @cached_property
    def days(self) -> dict[DateReading, Array]:
        """The values as dates or times, under each order of day, month and year."""
        none = (np.nan,) * len(ORDERS)
        readings = np.array([written.readings if written else none for written in self.dates])
        return dict(zip(ORDERS, readings.T))


def _could_have_decimal_commas(values: list[Raw]) -> bool:
    """With no comma in it, only a column like 1.234 and 1.234.567 can be read that way."""
    texts = [value for value in values if isinstance(value, str)]
    return any("," in text for text in texts) or all(map(_POINTS_COULD_GROUP.fullmatch, texts))
