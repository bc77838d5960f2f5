"""Decides whether a column holds numbers or labels, and reads it so."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from xltree.arrays import Array
from xltree.errors import InputError
from xltree.options import Options
from xltree.table.labels import read_labels
from xltree.table.limits import MAX_MAGNITUDE
from xltree.table.locate import Located
from xltree.table.model import Column
from xltree.table.numbers import MARKS, NO_UNIT, signs
from xltree.table.raw_column import RawColumn
from xltree.table.spelling import tidy
from xltree.words import listing, number, shorten


@dataclass(eq=False)
class Typist:
    """Types the columns of one file, which share a decimal mark."""

    found: Located
    options: Options
    notices: list[str] = field(default_factory=list)

    @cached_property
    def raw(self) -> dict[str, RawColumn]:
        return {name: RawColumn.of(name, self.found.cells(name)) for name in self.found.columns}

    def typed(self, name: str) -> Column:
        """As numbers or as labels, whichever the column holds."""
        raw = self.raw[name]
        if raw.declared is not None:
            return self.labels(name)
        if raw.marks:
            return self.numbers(name)
        if raw.is_mostly_numbers:
            place, value = self._first_cell(raw, raw.strays)
            raise InputError(
                f"{place}: the column {name} has '{value}' among numbers. Correct or empty the cell. "
                f"If the column holds labels, use --categorical '{name}'; or --ignore it."
            )
        return self.labels(name)

    def as_typed(self, name: str) -> Column:
        """A column that only stands on Data, so nothing in it is merged or refused."""
        raw = self.raw[name]
        if raw.marks:
            values = raw.readings[raw.marks[0]]
            if np.nanmax(np.abs(values)) < MAX_MAGNITUDE:
                return Column(name, values[raw.codes])
        return Column(name, raw.codes, tuple(map(tidy, raw.values)))

    def labels(self, name: str, trained: Sequence[str] = ()) -> Column:
        return read_labels(self.raw[name], trained, self.options.keep_case, self.notices)

    def numbers(self, name: str) -> Column:
        raw = self.raw[name]
        self._check_all_numbers(raw)
        mark = self._decimal_mark(raw)
        values = raw.readings[mark]
        self._check_magnitudes(raw, values)
        _check_signs(raw)
        if raw.unit != NO_UNIT:
            unit = "".join(raw.unit).strip()
            self.notices.append(f"{name} was read as numbers, without its unit, {unit}.")
        if raw.marks == [","]:
            self.notices.append(f"{name} was read with decimal commas.")
        return Column(name, values[raw.codes])

    def _check_all_numbers(self, raw: RawColumn) -> None:
        if raw.known.any() and not raw.marks:
            name = raw.name
            place, value = self._first_cell(raw, raw.strays)
            raise InputError(
                f"{place}: the column {name} has '{value}' among numbers. Correct or empty the cell. "
                "The whole column must hold numbers here."
            )

    def _check_magnitudes(self, raw: RawColumn, values: Array) -> None:
        too_large = np.abs(values) >= MAX_MAGNITUDE
        if too_large.any():
            name = raw.name
            place, value = self._first_cell(raw, too_large)
            raise InputError(
                f"{place}: the column {name} has '{value}', too large to compute with. Correct or empty the cell."
            )

    def _decimal_mark(self, raw: RawColumn) -> str:
        """What the column itself shows, or else the user's word, the other columns or the file's separator."""
        if len(raw.marks) == 1:
            return raw.marks[0]
        if not raw.marks or np.array_equal(raw.readings["."], raw.readings[","], equal_nan=True):
            return "."
        if self.options.decimal:
            return MARKS[self.options.decimal]
        shown_by_others = {other.marks[0] for other in self.raw.values() if len(other.marks) == 1}
        if len(shown_by_others) == 1:
            return shown_by_others.pop()
        return self._mark_by_separator(raw)

    def _mark_by_separator(self, raw: RawColumn) -> str:
        name, separator = raw.name, self.found.grid.separator
        has_comma = any("," in str(value) for value in raw.values)
        if separator == ";" or (has_comma and separator != ","):
            raise self._ambiguous_number(raw)
        if has_comma:
            self.notices.append(f"{name}: commas separate thousands. If they are decimal, use --decimal comma.")
        return "."

    def _ambiguous_number(self, raw: RawColumn) -> InputError:
        differs = raw.known & (raw.readings["."] != raw.readings[","])
        name, first = raw.name, np.argmax(differs)
        place, value = self._first_cell(raw, differs)
        with_point, with_comma = number(raw.readings["."][first]), number(raw.readings[","][first])
        return InputError(
            f"{place}: the column {name} has '{value}', which could mean {with_point} or {with_comma}. "
            "Say which with --decimal point or --decimal comma."
        )

    def _first_cell(self, raw: RawColumn, is_wrong: Array) -> tuple[str, str]:
        """Where the first record with a wrong value stands, and that value."""
        record = int(np.argmax(is_wrong[raw.codes]))
        return self.found.address(raw.name, record), shorten(tidy(raw.values[raw.codes[record]]), 40)


def _check_signs(raw: RawColumn) -> None:
    name, used = raw.name, signs(raw.values)
    if len(used) > 1:
        units = listing(sorted(used))
        raise InputError(f"The column {name} mixes {units}. Write its numbers in one unit.")
    if used == {"%"} and not all("%" in str(value) for value in raw.known_values):
        raise InputError(f"The column {name} has % on some numbers only. Write them all alike.")
