"""Decides whether a column holds numbers or labels, and reads it so."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from xltree.arrays import Array
from xltree.errors import InputError
from xltree.options import Options
from xltree.table.grid import Role
from xltree.table.labels import read_labels
from xltree.table.limits import MAX_MAGNITUDE
from xltree.table.locate import Located
from xltree.table.magnitudes import Sizes
from xltree.table.model import Column, Notation
from xltree.table.numbers import MARKS, NO_UNIT, signs, unit_of
from xltree.table.raw_column import RawColumn
from xltree.table.spelling import ERROR_VALUES, fold, match_name, tidy
from xltree.words import listing, number, shorten

# Units that multiply a number.
_SCALE = re.compile(r"(?i)%|(k|m|mm|mn|mio\.?|b|bn|million|thousand|tsd\.?|万|千|亿) ?[$€£¥₹]?")


@dataclass(eq=False)
class Typist:
    """Types the columns of one file, which share a decimal mark."""

    found: Located
    options: Options
    notices: list[str] = field(default_factory=list)

    @cached_property
    def raw(self) -> dict[str, RawColumn]:
        marks = {fold(tidy(mark)) for typed in self.options.missing_marks for mark in typed.split(",")}
        return {name: RawColumn.of(name, self.found.cells(name), marks) for name in self.found.columns}

    def with_role(self, role: Role) -> list[str]:
        """The columns to which the file itself gives it."""
        return [name for name, raw in self.raw.items() if raw.declared.role is role]

    def report_errors(self, names: Iterable[str]) -> None:
        for raw in (self.raw[name] for name in names):
            if not ERROR_VALUES.isdisjoint(raw.values):
                place, value = self.first_cell(raw, np.array([value in ERROR_VALUES for value in raw.values]))
                self.notices.append(f"{raw.name} has errors, which count as missing. The first is {value} in {place}.")

    def typed(self, name: str) -> Column:
        """As numbers or as labels, whichever the column holds."""
        raw = self.raw[name]
        if raw.declared.labels is not None:
            return self.labels(name)
        if raw.marks or raw.declared.is_number:
            return self.numbers(name)
        if raw.is_mostly_numbers:
            place, value = self.first_cell(raw, raw.strays)
            raise InputError(
                f"{place}: the column {name} has '{value}' among numbers. Correct or empty the cell. "
                f"If it means missing, use --missing-marks '{value}'; if these are labels, --categorical '{name}'."
                + self.found.range_advice
            )
        return self.labels(name)

    def as_typed(self, name: str) -> Column:
        """A column that only stands on Data, so nothing in it is merged or refused."""
        raw = self.raw[name]
        if raw.marks:
            values = raw.readings[raw.marks[0]]
            if np.nanmax(np.abs(values)) < MAX_MAGNITUDE:
                return Column(name, values[raw.codes])
        return Column(name, raw.codes.astype(np.intp), tuple(map(tidy, raw.values)))

    def labels(self, name: str, trained: Sequence[str] = ()) -> Column:
        return read_labels(self.raw[name], trained, self.options.keep_case, self.notices)

    def numbers(self, name: str, trained: Column | None = None) -> Column:
        """`trained` is the training table's column, whose notation other records must share."""
        raw = replace(self.raw[name], trained_unit=trained.notation.unit) if trained else self.raw[name]
        self._check_all_numbers(raw, trained)
        mark = self._decimal_mark(raw, trained.notation.decimal_mark if trained else "")
        values = raw.readings[mark]
        self._check_magnitudes(raw, values)
        notation = Notation(raw.unit, _sign(raw), mark if len(raw.marks) == 1 else "")
        if trained:
            self._check_scale(raw, values, str(notation), trained)
            self._check_sizes(raw, mark, trained)
        if raw.unit != NO_UNIT:
            unit = "".join(raw.unit).strip()
            self.notices.append(f"{name} was read as numbers, without its unit, {unit}.")
        if raw.marks == [","]:
            self.notices.append(f"{name} was read with decimal commas.")
        return Column(name, values[raw.codes], notation=notation)

    def _check_scale(self, raw: RawColumn, values: Array, unit: str, trained: Column) -> None:
        """65000 after 60K, or 45 after 40%, would be predicted on another scale. A spreadsheet holds 45% as 0.45."""
        trained_unit = str(trained.notation)
        if _SCALE.fullmatch(trained_unit):
            is_share = np.array([trained_unit == "%" and isinstance(value, float) for value in raw.values])
            lacks_unit = np.array([trained_unit.lower() not in str(value).lower() for value in raw.values])
            is_wrong = raw.known & lacks_unit & ~(is_share & (values <= 1))
        elif trained_unit:
            is_wrong = raw.known & (unit not in ("", trained_unit))
        else:
            were_shares = unit == "%" and np.nanmax(trained.data, initial=0) <= 1
            is_wrong = raw.known & (bool(_SCALE.fullmatch(unit)) and not were_shares)
        if is_wrong.any():
            raise self._wrong_unit(raw, is_wrong, trained)

    def _wrong_unit(self, raw: RawColumn, is_wrong: Array, trained: Column) -> InputError:
        place, value = self.first_cell(raw, is_wrong)
        unit = str(trained.notation)
        advice = f"are in {unit}. Write it so." if unit else "have no unit. Write it as they do."
        return InputError(f"{place}: {raw.name} has '{value}', but the training records {advice}")

    def _check_sizes(self, raw: RawColumn, mark: str, trained: Column) -> None:
        """With no unit to show it, 85 after 0.8, or 52.000 after 61000, is told only by its size."""
        values, sizes = raw.readings[mark], Sizes.of(trained.data)
        if not sizes or not sizes.outside(values).any():
            return
        could_be_either = any(not sizes.outside(raw.readings[other]).any() for other in raw.marks)
        if could_be_either and not self.options.decimal:
            raise self._ambiguous_number(raw)
        place, value = self.first_cell(raw, sizes.outside(values))
        lowest, highest = number(np.nanmin(trained.data)), number(np.nanmax(trained.data))
        fault = f"{raw.name} has '{value}', far outside the training records' {lowest} to {highest}"
        # A unit says what the scale is, and --valid what becomes of such numbers.
        has_unit = raw.unit != NO_UNIT or trained.notation.sign == "%"
        is_settled = has_unit or could_be_either or any(match_name(name, [raw.name]) for name in self.options.valid)
        if not is_settled and (slip := sizes.slip(values)):
            both = np.concatenate([trained.data, values])
            valid = f"{raw.name}={number(np.nanmin(both))}..{number(np.nanmax(both))}"
            raise InputError(
                f"{place}: {fault}. The column would fit at {slip} its size, so it seems to be on another scale. "
                f"Write it as they do; a cell shown as 35% holds 0.35. If it is right as it is, add --valid '{valid}'."
            )
        self.notices.append(f"{fault}.")

    def _check_all_numbers(self, raw: RawColumn, trained: Column | None) -> None:
        if raw.known.any() and not raw.marks:
            name = raw.name
            place, value = self.first_cell(raw, raw.strays)
            if trained and unit_of(value) != NO_UNIT:
                raise self._wrong_unit(raw, raw.strays, trained)
            raise InputError(
                f"{place}: the column {name} has '{value}' among numbers. Correct or empty the cell. "
                "The whole column must hold numbers here."
            )

    def _check_magnitudes(self, raw: RawColumn, values: Array) -> None:
        too_large = np.abs(values) >= MAX_MAGNITUDE
        if too_large.any():
            name = raw.name
            place, value = self.first_cell(raw, too_large)
            raise InputError(
                f"{place}: the column {name} has '{value}', too large to compute with. Correct or empty the cell."
            )

    def _decimal_mark(self, raw: RawColumn, trained_mark: str) -> str:
        """What the column itself shows, or else the user's word, the other columns, the training or the separator."""
        if len(raw.marks) == 1:
            return raw.marks[0]
        if not raw.marks or np.array_equal(raw.readings["."], raw.readings[","], equal_nan=True):
            return "."
        if self.options.decimal:
            return MARKS[self.options.decimal]
        shown_by_others = {other.marks[0] for other in self.raw.values() if len(other.marks) == 1}
        if len(shown_by_others) == 1:
            return shown_by_others.pop()
        return trained_mark or self._mark_by_separator(raw)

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
        place, value = self.first_cell(raw, differs)
        with_point, with_comma = number(raw.readings["."][first]), number(raw.readings[","][first])
        return InputError(
            f"{place}: the column {name} has '{value}', which could mean {with_point} or {with_comma}. "
            "Say which with --decimal point or --decimal comma."
        )

    def first_cell(self, raw: RawColumn, is_wrong: Array) -> tuple[str, str]:
        """Where the first record with a wrong value stands, and that value."""
        record = int(np.argmax(is_wrong[raw.codes]))
        return self.found.address(raw.name, record), shorten(tidy(raw.values[raw.codes[record]]), 40)


def _sign(raw: RawColumn) -> str:
    name, used = raw.name, signs(raw.values)
    if len(used) > 1:
        units = listing(sorted(used))
        raise InputError(f"The column {name} mixes {units}. Write its numbers in one unit.")
    if used == {"%"} and not all("%" in str(value) for value in raw.known_values):
        raise InputError(f"The column {name} has % on some numbers only. Write them all alike.")
    return "".join(used)
