"""Turns one column's cells into numbers or labels."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress

import numpy as np

from xltree.arrays import Array
from xltree.errors import InputError
from xltree.options import Options
from xltree.table import limits
from xltree.table.grid import Raw
from xltree.table.locate import Located
from xltree.table.model import MISSING, Column, first_seen
from xltree.table.numbers import MARKS, common_unit, parse_numbers, signs
from xltree.table.spelling import MISSING_MARKS, fold, tidy
from xltree.words import listing, number, shorten

_NOT_A_NUMBER = frozenset({"nan", "NaN", "NAN", "null", "NULL", "na", "[missing]"})
_OPEN_ENDED = re.compile(r"[<>≤≥]=? ?\d+|\d+ ?(\+|-? ?(or ?)?(more|less|plus))|more|less", re.IGNORECASE)


@dataclass(eq=False)
class RawColumn:
    """A column's distinct values in order of appearance, and each record's position among them."""

    name: str
    values: list[Raw]
    codes: Array
    declared: tuple[str, ...] | None

    @classmethod
    def of(cls, found: Located, name: str) -> "RawColumn":
        cells = found.cells(name)
        used = first_seen(cells.codes)
        position = np.zeros(len(cells.values), np.intp)
        position[used] = np.arange(len(used))
        return cls(name, [cells.values[code] for code in used.tolist()], position[cells.codes], cells.declared)

    @cached_property
    def known(self) -> Array:
        """Which values could be numbers, being no mark for a missing one."""
        marks = MISSING_MARKS | _NOT_A_NUMBER
        return np.array([value not in marks for value in self.values])

    @cached_property
    def _known_values(self) -> list[Raw]:
        return list(compress(self.values, self.known.tolist()))

    @cached_property
    def unit(self) -> tuple[str, str]:
        return common_unit(self._known_values)

    @cached_property
    def readings(self) -> dict[str, Array]:
        """The values as numbers under each decimal mark."""
        known = self._known_values
        if any(self.unit):
            known = [str(value).removeprefix(self.unit[0]).removesuffix(self.unit[1]) for value in known]
        has_comma = any("," in value for value in known if isinstance(value, str))
        readings = {mark: np.full(len(self.values), np.nan) for mark in MARKS.values()}
        readings["."][self.known] = parse_numbers(known, ".")
        # With no comma in it, only a column like 1.234 and 1.234.567 can be read the other way.
        if has_comma or all(re.fullmatch(r"[^.]*(\.\d{3})*\D*", value) for value in known if isinstance(value, str)):
            readings[","][self.known] = parse_numbers(known, ",")
        return readings

    def unread(self, mark: str) -> Array:
        return np.asarray(self.known & np.isnan(self.readings[mark]))

    @cached_property
    def marks(self) -> list[str]:
        """The decimal marks under which every value is a number."""
        return [mark for mark in MARKS.values() if self.known.any() and not self.unread(mark).any()]


class Typist:
    """Types the columns of one file, which share a decimal mark."""

    def __init__(self, found: Located, options: Options) -> None:
        self.found, self.options = found, options
        self.raw = {name: RawColumn.of(found, name) for name in found.columns}
        self.notices: list[str] = []

    def typed(self, name: str) -> Column:
        raw = self.raw[name]
        if raw.declared is not None:
            return self.labels(name)
        if raw.marks:
            return self.numbers(name)
        if self._is_mostly_numbers(raw):
            self._refuse_stray(raw, f" If the column holds labels, use --categorical '{name}'; or --ignore it.")
        return self.labels(name)

    def as_typed(self, name: str) -> Column:
        """A column that only stands on Data, so nothing in it is merged or refused."""
        raw = self.raw[name]
        if raw.marks and np.nanmax(np.abs(raw.readings[raw.marks[0]])) < limits.MAX_MAGNITUDE:
            return Column(name, raw.readings[raw.marks[0]][raw.codes])
        return Column(name, raw.codes, tuple(map(tidy, raw.values)))

    def numbers(self, name: str) -> Column:
        raw = self.raw[name]
        if raw.known.any() and not raw.marks:
            self._refuse_stray(raw, " The whole column must hold numbers here.")
        mark = self._mark(raw)
        values = raw.readings[mark]
        if np.any(too_large := np.abs(values) >= limits.MAX_MAGNITUDE):
            raise InputError(f"{self._cell(raw, too_large)}, too large to compute with. Correct or empty the cell.")
        if len(units := signs(raw.values)) > 1:
            raise InputError(f"The column {name} mixes {listing(sorted(units))}. Write its numbers in one unit.")
        if units == {"%"} and not all("%" in str(value) for value, known in zip(raw.values, raw.known) if known):
            raise InputError(f"The column {name} has % on some numbers only. Write them all alike.")
        if any(raw.unit):
            self.notices.append(f"{name} was read as numbers, without its unit, {''.join(raw.unit).strip()}.")
        if mark == "," and "." not in raw.marks:
            self.notices.append(f"{name} was read with decimal commas.")
        return Column(name, values[raw.codes])

    def labels(self, name: str, known: Sequence[str] = ()) -> Column:
        """`known` are the training table's labels, whose spelling other records take."""
        raw = self.raw[name]
        declared = raw.declared or ()
        texts = [tidy(value) for value in (*declared, *raw.values)]
        texts = [MISSING if text in MISSING_MARKS and text not in declared else text for text in texts]
        uses = [0] * len(declared) + np.bincount(raw.codes).tolist()
        words = set(known or texts) - {MISSING}
        folded = {fold(word) for word in words}
        case_matters = len(folded) < len({fold(word, keep_case=True) for word in words})
        keep_case = self.options.keep_case or (case_matters and bool(len(folded) == 1 or known or declared))
        spellings: defaultdict[str, dict[str, int]] = defaultdict(dict)
        keys = [_key(text, keep_case) for text in texts]
        for key, text, used in zip(keys, texts, uses):
            spellings[key][text] = spellings[key].get(text, 0) + used
        trained = {_key(label, keep_case): label for label in known}
        labels = {key: trained.get(key) or max(group, key=group.__getitem__) for key, group in spellings.items()}
        merged = [
            f"{listing(repr(text) for text in group if text != labels[key])} as {labels[key]!r}"
            for key, group in spellings.items()
            if len(group) > 1
        ]
        if merged:
            self.notices.append(f"{name}: read {listing(merged, most=6)}. --keep-case keeps capitals apart.")
        position = {key: code for code, key in enumerate(labels)}
        codes = np.array([position[key] for key in keys[len(declared) :]])
        return Column(name, codes[raw.codes], tuple(labels.values()), len(set(keys[: len(declared)])))

    def _mark(self, raw: RawColumn) -> str:
        if len(raw.marks) < 2 or np.array_equal(raw.readings["."], raw.readings[","], equal_nan=True):
            return next(iter(raw.marks), ".")
        if self.options.decimal:
            return MARKS[self.options.decimal]
        shown = {other.marks[0] for other in self.raw.values() if len(other.marks) == 1}
        if len(shown) == 1:
            return shown.pop()
        has_comma = any("," in str(value) for value in raw.values)
        if self.found.grid.separator == "," or not (has_comma or self.found.grid.separator == ";"):
            if has_comma:
                self.notices.append(f"{raw.name}: commas separate thousands. If they are decimal, use --decimal comma.")
            return "."
        differs = raw.known & (raw.readings["."] != raw.readings[","])
        either = listing((number(reading[np.argmax(differs)]) for reading in raw.readings.values()), "or")
        raise InputError(
            f"{self._cell(raw, differs)}, which could mean {either}. Say which with --decimal point or --decimal comma."
        )

    def _is_mostly_numbers(self, raw: RawColumn) -> bool:
        unread = min(map(raw.unread, MARKS.values()), key=np.count_nonzero)
        numbers, texts = np.count_nonzero(raw.known & ~unread), np.count_nonzero(unread)
        if numbers < 4 or np.mean(unread[raw.codes]) > 0.4:
            return False
        if numbers <= 12:
            stray = [value for value, is_text in zip(raw.values, unread) if is_text]
            is_scale = all(_OPEN_ENDED.fullmatch(str(value)) for value in stray)
            return not is_scale and bool(np.sum(unread[raw.codes]) <= max(1, 0.05 * len(raw.codes)))
        return bool(texts <= max(5, 0.2 * numbers))

    def _refuse_stray(self, raw: RawColumn, other_fix: str) -> None:
        unread = min(map(raw.unread, MARKS.values()), key=np.count_nonzero)
        raise InputError(f"{self._cell(raw, unread)} among numbers. Correct or empty the cell.{other_fix}")

    def _cell(self, raw: RawColumn, wrong: Array) -> str:
        record = int(np.argmax(wrong[raw.codes]))
        value = shorten(tidy(raw.values[raw.codes[record]]), 40)
        return f"{self.found.address(raw.name, record)}: the column {raw.name} has '{value}'"


def _key(label: str, keep_case: bool) -> str:
    """A full stop after a word makes no new label either."""
    key = fold(label, keep_case)
    return key[:-1] if key.endswith(".") and key[-3:-1].isalpha() and len(key) > 2 else key


def numbers_as_labels(column: Column) -> Column:
    values, codes = np.unique(column.data, return_inverse=True)
    labels = tuple(MISSING if np.isnan(value) else number(value) for value in values.tolist())
    return Column(column.name, codes, labels).compact()
