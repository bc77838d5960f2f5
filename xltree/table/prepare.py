"""Preparing columns: check the range, fill what is missing, cut into bins. Learned from training records alone."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from itertools import pairwise

import numpy as np

from xltree.arrays import Array
from xltree.choices import Missing, Statistic
from xltree.errors import InputError
from xltree.options import Options
from xltree.quantities import Quantity
from xltree.table.dates import example_of, typed_cut
from xltree.table.limits import MAX_CLASSES
from xltree.table.model import MISSING, Column, Table
from xltree.table.spelling import find_name, fold, match_name, tidy
from xltree.table.statistics import Rounding, bin_rounding, commonest, fill_rounding, quantile, statistic
from xltree.words import listing, plural

_BIN_NAMES = {2: ("Low", "High"), 3: ("Low", "Medium", "High"), 4: ("Lowest", "Low", "High", "Highest")}


class Cutting(StrEnum):
    """Where the cuts between bins go."""

    PERCENTILES = "percentiles"
    WIDTHS = "widths"
    POINTS = "points"


@dataclass(frozen=True)
class Valid:
    """Values outside a range, or outside a list of labels, become missing."""

    column: str
    low: float = -math.inf
    high: float = math.inf
    labels: tuple[str, ...] = ()
    quantity: Quantity = Quantity.NUMBERS

    def apply(self, table: Table) -> Column:
        column = table[self.column]
        if column.numeric:
            inside = (column.data >= self.low) & (column.data <= self.high)
            return replace(column, data=np.where(inside, column.data, np.nan))
        labels = tuple(label if label in self.labels else MISSING for label in column.labels)
        return Column(column.name, column.data, labels).relabel(()).compact()

    def __str__(self) -> str:
        if self.labels:
            return listing(self.labels, "or")
        spell = self.quantity.spell
        if math.isinf(self.low):
            return f"at most {spell(self.high)}"
        if math.isinf(self.high):
            return f"at least {spell(self.low)}"
        return f"{spell(self.low)} to {spell(self.high)}"


@dataclass(frozen=True)
class Fill:
    """A missing value becomes the typical one of its group, or of all the records."""

    column: str
    kind: Statistic
    rounding: Rounding
    overall: float | str
    by: str | None
    groups: dict[str, float | str]  # only the groups that have a known value

    def apply(self, table: Table) -> Column:
        column = table[self.column]
        if self.by:
            by = table[self.by]
            fills, group_codes = [self.groups.get(label, self.overall) for label in by.labels], by.data
        else:
            fills, group_codes = [self.overall], np.zeros(len(table), np.intp)
        if not column.numeric:
            column = column.relabel([*column.labels, *map(str, fills)])
            fills = [column.labels.index(str(label)) for label in fills]
        return replace(column, data=np.where(column.missing, np.array(fills)[group_codes], column.data)).compact()


@dataclass(frozen=True)
class Bins:
    """Numbers become the names of the bins that they fall in."""

    column: str
    kind: Cutting
    shares: tuple[float, ...]  # how far each cut lies through the records, or through the range
    rounding: Rounding
    cuts: tuple[float, ...]
    names: tuple[str, ...]

    def apply(self, table: Table) -> Column:
        column = table[self.column]
        codes = np.where(column.missing, len(self.names), np.searchsorted(self.cuts, column.data))
        return Column(column.name, codes, (*self.names, MISSING), declared=len(self.names)).compact()


Step = Valid | Fill | Bins


@dataclass(frozen=True, eq=False)
class Recipe:
    steps: tuple[Step, ...]

    def stages(self, table: Table) -> list[Table]:
        """The table as read, and after each step."""
        tables = [table]
        for step in self.steps:
            tables.append(tables[-1].with_columns([step.apply(tables[-1])]))
        return tables

    def apply(self, table: Table) -> Table:
        return self.stages(table)[-1]


def learn_recipe(table: Table, options: Options, notices: list[str]) -> tuple[Recipe, Table]:
    """The steps, and the records that stay for training, still as they were read."""
    checks = [_valid(_attribute(table, name), spec) for name, spec in options.valid.items()]
    prepared = _after(checks, table)
    _report_invalid(checks, table, prepared, notices)
    gaps = [column for column in prepared.attributes if column.missing.any()]
    if gaps:
        notices.append(_missing_notice(gaps, options.missing))
    if gaps and options.missing == Missing.DROP:
        complete = _complete_records(gaps, notices)
        table, prepared = table.take(complete).compact(), prepared.take(complete)
    fills = _learn_fills(prepared, options) if options.missing == Missing.FILL else []
    bins = _learn_bins(_after(fills, prepared), options.bins, notices)
    return Recipe((*checks, *fills, *bins)), table


def _after(steps: Sequence[Step], table: Table) -> Table:
    return Recipe(tuple(steps)).apply(table)


def _column(table: Table, typed: str) -> Column:
    return table[find_name(typed, list(table.by_name))]


def _attribute(table: Table, typed: str) -> Column:
    name = _column(table, typed).name
    if name not in table.attribute_names:
        attributes = listing(table.attribute_names, "or")
        raise InputError(f"{name} is not an attribute, so it cannot be prepared. Choose {attributes}.")
    return table[name]


def _valid(column: Column, spec: str) -> Valid:
    if column.quantity is not Quantity.NUMBERS:
        return _valid_dates(column, spec)
    return _valid_range(column.name, spec) if column.numeric else _valid_labels(column, spec)


def _valid_labels(column: Column, spec: str) -> Valid:
    name = column.name
    allowed = [match_name(label.strip(), column.labels) or tidy(label) for label in spec.split(",")]
    if set(allowed).isdisjoint(column.labels):
        raise InputError(f"--valid allows no label of {name}. List the right ones, with commas between.")
    return Valid(name, labels=tuple(allowed))


def _valid_range(name: str, spec: str) -> Valid:
    unreadable = InputError(f"--valid cannot read '{spec}'. Give the lowest and highest values: '{name}=1..4'.")
    try:
        lowest, highest = re.split(r"\.\.|,|:", spec)
        low, high = float(lowest.strip() or "-inf"), float(highest.strip() or "inf")
    except ValueError:
        raise unreadable from None
    if not low <= high or (math.isinf(low) and math.isinf(high)):
        raise unreadable
    return Valid(name, low, high)


def _valid_dates(column: Column, spec: str) -> Valid:
    name, quantity = column.name, column.quantity
    first, points, last = (part.strip() for part in spec.partition(".."))
    low = typed_cut(first, column) if first else -math.inf
    high = typed_cut(last, column) if last else math.inf
    if not points or not (first or last) or not low <= high:
        example = example_of(column)
        raise InputError(
            f"--valid cannot read '{spec}'. Give the first and last {quantity}, or one: '{name}=..{example}'."
        )
    return Valid(name, low, high, quantity=quantity)


def _report_invalid(checks: list[Valid], before: Table, after: Table, notices: list[str]) -> None:
    for allowed in checks:
        name = allowed.column
        if outside := int(np.sum(after[name].missing & ~before[name].missing)):
            values = plural(outside, "value")
            is_one_sided = math.isinf(allowed.low) != math.isinf(allowed.high)
            notices.append(f"{name}: {values} {'not' if is_one_sided else 'outside'} {allowed}, treated as missing.")


def _missing_notice(gaps: list[Column], treatment: Missing) -> str:
    columns = listing(f"{column.name} ({column.missing.sum():,})" for column in gaps)
    match treatment:
        case Missing.CATEGORY:
            return f"Missing values in {columns} count as a value of their own. See --missing."
        case Missing.FILL:
            return f"Missing values in {columns} were filled in. See --missing."
        case Missing.SHARE:
            return f"Records that lack a value in {columns} are shared among the branches. See --missing."
        case Missing.DROP:
            return f"Missing values in {columns} were dropped. See --missing."


def _complete_records(gaps: list[Column], notices: list[str]) -> Array:
    incomplete = np.any([column.missing for column in gaps], axis=0)
    if incomplete.all():
        raise InputError("Every record has a missing value, so --missing drop leaves none. Use --missing fill.")
    records = plural(int(incomplete.sum()), "record")
    notices.append(f"Left out {records} with a missing value.")
    return np.asarray(~incomplete)


def _learn_fills(table: Table, options: Options) -> list[Fill]:
    by = _grouping(table, options.fill_by) if options.fill_by else None
    columns = [column for column in table.attributes if not column.missing.all()]
    fills = [_fill(column, table.weights, options.fill, by) for column in columns if column is not by]
    # The grouping column comes last, so that the others are grouped by what was really recorded.
    if by and by in columns:
        fills.append(_fill(by, table.weights, options.fill, None))
    return fills


def _grouping(table: Table, typed: str) -> Column:
    if _column(table, typed).name == table.target_name:
        raise InputError("--fill-by cannot be the target, which would leak the class into the attributes.")
    by = _attribute(table, typed)
    if by.numeric:
        name = by.name
        raise InputError(f"--fill-by needs a column of labels. To take {name} as one, add --categorical '{name}'.")
    return by


def _fill(column: Column, weights: Array | None, kind_for_numbers: Statistic, by: Column | None) -> Fill:
    kind = kind_for_numbers if column.numeric else Statistic.MODE
    rounding = fill_rounding(column) if column.numeric else Rounding(0)
    known = ~column.missing

    def typical(rows: Array) -> float | str:
        values, amounts = column.data[rows], None if weights is None else weights[rows]
        return (
            statistic(kind, values, amounts, rounding) if column.numeric else column.labels[commonest(values, amounts)]
        )

    if by is None:
        return Fill(column.name, kind, rounding, typical(known), by=None, groups={})
    members = {label: known & (by.data == code) for code, label in enumerate(by.labels) if label != MISSING}
    groups = {label: typical(rows) for label, rows in members.items() if rows.any()}
    return Fill(column.name, kind, rounding, typical(known), by.name, groups)


def _learn_bins(table: Table, specs: Mapping[str, str], notices: list[str]) -> list[Bins]:
    steps = [_bins(_column(table, typed), table.weights, spec) for typed, spec in specs.items()]
    for step in steps:
        name, cuts, bins = step.column, listing(map(table[step.column].quantity.spell, step.cuts)), listing(step.names)
        notices.append(f"{name} was cut at {cuts}, into {bins}.")
    return steps


def _bins(column: Column, weights: Array | None, spec: str) -> Bins:
    name = column.name
    if not column.numeric or column.missing.all():
        raise InputError(f"--bins needs a column of numbers, and {name} is not read as one.")
    known = column.data[~column.missing]
    where, typed_names = _cuts_and_names(spec, column.quantity)
    kind, places = _cut_places(where, column)
    rounding = bin_rounding(column)
    cuts = _cuts(kind, places, known, None if weights is None else weights[~column.missing], rounding)
    names = tuple(map(tidy, typed_names.split(","))) if typed_names else _bin_names(kind, cuts, column.quantity)
    _check_bin_names(name, names, len(cuts) + 1)
    return Bins(name, kind, tuple(places), rounding, cuts, names)


def _cuts_and_names(spec: str, quantity: Quantity) -> tuple[str, str]:
    """A colon parts them, unless it is that of a time."""
    colon = ":" if quantity is Quantity.NUMBERS else r":(?!\d\d\b)"
    where, *names = re.split(colon, spec, maxsplit=1)
    return where, "".join(names)


def _cut_places(where: str, column: Column) -> tuple[Cutting, list[float]]:
    points = "80,110" if column.quantity is Quantity.NUMBERS else example_of(column)
    unreadable = InputError(
        f"--bins cannot read '{where}'. Give rising percentiles (25%,75%), rising points ({points}), "
        f"'3 widths' or '4 quantiles', for 2 to {MAX_CLASSES} bins."
    )
    try:
        kind, places = _parse_places(where.strip().lower(), column)
    except ValueError:
        raise unreadable from None
    are_rising = all(map(math.isfinite, places)) and places == sorted(set(places))
    if not are_rising or not 0 < len(places) < MAX_CLASSES:
        raise unreadable
    return kind, places


def _parse_places(where: str, column: Column) -> tuple[Cutting, list[float]]:
    if equal := re.fullmatch(r"(?P<count>\d{1,3}) ?(?P<kind>width|quantile)s?", where):
        count = int(equal["count"])
        kind = Cutting.WIDTHS if equal["kind"] == "width" else Cutting.PERCENTILES
        return kind, [step / count for step in range(1, count)]
    items = [item.strip() for item in where.split(",")]
    if all(item.endswith("%") and 0 < float(item[:-1]) < 100 for item in items):
        return Cutting.PERCENTILES, [float(item[:-1]) / 100 for item in items]
    return Cutting.POINTS, [
        float(item) if column.quantity is Quantity.NUMBERS else typed_cut(item, column) for item in items
    ]


def _cuts(
    kind: Cutting, places: list[float], values: Array, weights: Array | None, rounding: Rounding
) -> tuple[float, ...]:
    match kind:
        case Cutting.POINTS:
            return tuple(places)
        case Cutting.PERCENTILES:
            if weights is not None and np.any(weights % 1):
                raise InputError(
                    "--bins: percentiles need weights that are whole numbers. Give the cut points instead."
                )
            exact = np.array([quantile(values, weights, share) for share in places])
        case Cutting.WIDTHS:
            exact = values.min() + np.ptp(values) * np.array(places)
    return tuple(map(rounding.of, exact.tolist()))


def _check_bin_names(name: str, bin_names: tuple[str, ...], count: int) -> None:
    different = {fold(bin_name) for bin_name in bin_names} - {"", MISSING}
    if len(bin_names) != count or len(different) != count:
        raise InputError(f"--bins makes {count} bins of {name}. Give that many different names.")


def _bin_names(kind: Cutting, cuts: tuple[float, ...], quantity: Quantity) -> tuple[str, ...]:
    """Only fixed cuts are named by their numbers: the others move when Data is edited."""
    if kind != Cutting.POINTS:
        count = len(cuts) + 1
        return _BIN_NAMES.get(count) or tuple(f"Bin {position}" for position in range(1, count + 1))
    points = [quantity.spell(cut) for cut in cuts]
    first, last = points[0], points[-1]
    middle = [f"over {low} to {high}" for low, high in pairwise(points)]
    return (f"up to {first}", *middle, f"over {last}")
