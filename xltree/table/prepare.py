"""Preparing columns: check the range, fill what is missing, cut into bins. Learned from training records alone."""

import math
import re
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from xltree.arrays import Array
from xltree.errors import InputError
from xltree.options import Options
from xltree.table.limits import MAX_CLASSES
from xltree.table.model import MISSING, Column, Table
from xltree.table.spelling import find_name, fold, match_name, tidy
from xltree.table.statistics import safe_decimals, sheet_round, statistic
from xltree.words import listing, number, plural

_BIN_NAMES = {2: ("Low", "High"), 3: ("Low", "Medium", "High"), 4: ("Lowest", "Low", "High", "Highest")}


@dataclass(frozen=True)
class Valid:
    column: str
    low: float = -math.inf
    high: float = math.inf
    labels: tuple[str, ...] = ()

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
        if math.isinf(self.low) or math.isinf(self.high):
            return f"at most {number(self.high)}" if math.isinf(self.low) else f"at least {number(self.low)}"
        return f"{number(self.low)} to {number(self.high)}"


@dataclass(frozen=True)
class Fill:
    column: str
    kind: str
    decimals: int
    overall: float | str
    by: str | None
    groups: dict[str, float | str]  # only the groups that have a known value

    def apply(self, table: Table) -> Column:
        column = table[self.column]
        by = table[self.by] if self.by else Column("", np.zeros(len(table), np.intp), ("",))
        fills = [self.groups.get(label, self.overall) for label in by.labels]
        if not column.numeric:
            column = column.relabel([*column.labels, *map(str, fills)])
            fills = [column.labels.index(str(label)) for label in fills]
        return replace(column, data=np.where(column.missing, np.array(fills)[by.data], column.data)).compact()


@dataclass(frozen=True)
class Bins:
    column: str
    kind: str  # percentiles, widths or points
    shares: tuple[float, ...]  # how far each cut lies through the records, or through the range
    decimals: int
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
    steps: list[Step] = [_valid(_attribute(table, name), spec) for name, spec in options.valid.items()]
    checked = Recipe(tuple(steps)).apply(table)
    for step in steps:
        if outside := int(np.sum(checked[step.column].missing & ~table[step.column].missing)):
            notices.append(f"{step.column}: {plural(outside, 'value')} outside {step}, treated as missing.")
    gaps = [column for column in checked.attributes if column.missing.any()]
    if gaps:
        counted = listing(f"{column.name} ({column.missing.sum():,})" for column in gaps)
        treatment = {"category": "count as a value of their own", "fill": "were filled in", "drop": "were dropped"}
        notices.append(f"Missing values in {counted} {treatment[options.missing]}. See --missing.")
    if options.missing == "drop" and gaps:
        complete = ~np.any([column.missing for column in gaps], axis=0)
        if not complete.any():
            raise InputError("Every record has a missing value, so --missing drop leaves none. Use --missing fill.")
        notices.append(f"Left out {plural(int(np.sum(~complete)), 'record')} with a missing value.")
        table, checked = table.take(complete).compact(), checked.take(complete)
    if options.missing == "fill":
        by = _grouping(checked, options.fill_by)
        # The grouping column comes last, so that the others are grouped by what was really recorded.
        columns = sorted((column for column in checked.attributes if not column.missing.all()), key=lambda c: c is by)
        fills = [_fill(column, options.fill, None if column is by else by) for column in columns]
        steps += fills
        checked = Recipe(tuple(fills)).apply(checked)
    steps += [_bins(checked[find_name(name, list(table.by_name))], spec) for name, spec in options.bins.items()]
    for step in (step for step in steps if isinstance(step, Bins)):
        notices.append(f"{step.column} was cut at {listing(map(number, step.cuts))}, into {listing(step.names)}.")
    return Recipe(tuple(steps)), table


def _attribute(table: Table, typed: str) -> Column:
    name = find_name(typed, list(table.by_name))
    if name not in table.attribute_names:
        raise InputError(
            f"{name} is not an attribute, so it cannot be prepared. Choose {listing(table.attribute_names, 'or')}."
        )
    return table[name]


def _valid(column: Column, spec: str) -> Valid:
    if not column.numeric:
        allowed = [match_name(label.strip(), column.labels) or tidy(label) for label in spec.split(",")]
        if not set(allowed) & set(column.labels):
            raise InputError(f"--valid allows no label of {column.name}. List the right ones, with commas between.")
        return Valid(column.name, labels=tuple(allowed))
    try:
        low, high = re.split(r"\.\.|,|:", spec)
        valid = Valid(column.name, float(low.strip() or "-inf"), float(high.strip() or "inf"))
    except ValueError:
        valid = Valid(column.name)
    if not valid.low <= valid.high or (math.isinf(valid.low) and math.isinf(valid.high)):
        raise InputError(f"--valid cannot read '{spec}'. Give the lowest and highest values: '{column.name}=1..4'.")
    return valid


def _grouping(table: Table, typed: str | None) -> Column | None:
    if not typed:
        return None
    if find_name(typed, list(table.by_name)) == table.target_name:
        raise InputError("--fill-by cannot be the target, which would leak the class into the attributes.")
    by = _attribute(table, typed)
    if by.numeric:
        raise InputError(
            f"--fill-by needs a column of labels. To take {by.name} as one, add --categorical '{by.name}'."
        )
    return by


def _fill(column: Column, kind: str, by: Column | None) -> Fill:
    decimals = safe_decimals(column.data) if column.numeric else 0

    def typical(rows: Array) -> float | str:
        values = column.data[rows]
        return statistic(kind, values, decimals) if column.numeric else column.labels[np.argmax(np.bincount(values))]

    known = ~column.missing
    members = {label: known & (by.data == code) for code, label in enumerate(by.labels)} if by else {}
    groups = {label: typical(rows) for label, rows in members.items() if rows.any() and label != MISSING}
    return Fill(
        column.name, kind if column.numeric else "mode", decimals, typical(known), by.name if by else None, groups
    )


def _bins(column: Column, spec: str) -> Bins:
    if not column.numeric or column.missing.all():
        raise InputError(f"--bins needs a column of numbers, and {column.name} is not read as one.")
    known = column.data[~column.missing]
    where, _, named = spec.partition(":")
    kind, places = _cut_places(where.strip().lower())
    if not places or sorted(set(places)) != places or len(places) >= MAX_CLASSES:
        raise InputError(
            f"--bins cannot read '{where}'. Give rising percentiles (25%,75%), rising points (80,110), "
            f"'3 widths' or '4 quantiles', for 2 to {MAX_CLASSES} bins."
        )
    decimals = safe_decimals(known)
    exact = np.quantile(known, places) if kind == "percentiles" else known.min() + np.ptp(known) * np.array(places)
    cuts = tuple(places if kind == "points" else (sheet_round(cut, decimals) for cut in exact.tolist()))
    names = tuple(map(tidy, named.split(","))) if named else _bin_names(kind, cuts)
    if len({fold(name) for name in names} - {"", MISSING}) != len(cuts) + 1 or len(names) != len(cuts) + 1:
        raise InputError(f"--bins makes {len(cuts) + 1} bins of {column.name}. Give that many different names.")
    return Bins(column.name, kind, tuple(places), decimals, cuts, names)


def _cut_places(where: str) -> tuple[str, list[float]]:
    if equal := re.fullmatch(r"(\d{1,3}) ?(width|quantile)s?", where):
        count = int(equal[1])
        return "widths" if equal[2] == "width" else "percentiles", [step / count for step in range(1, count)]
    items = [item.strip() for item in where.split(",")]
    try:
        if all(item.endswith("%") and 0 < float(item[:-1]) < 100 for item in items):
            return "percentiles", [float(item[:-1]) / 100 for item in items]
        return "points", [float(item) for item in items] if all(math.isfinite(float(item)) for item in items) else []
    except ValueError:
        return "points", []


def _bin_names(kind: str, cuts: tuple[float, ...]) -> tuple[str, ...]:
    """Only fixed cuts are named by their numbers: the others move when Data is edited."""
    if kind != "points":
        return _BIN_NAMES.get(len(cuts) + 1) or tuple(f"Bin {position + 1}" for position in range(len(cuts) + 1))
    middle = (f"over {number(low)} to {number(high)}" for low, high in pairwise(cuts))
    return (f"up to {number(cuts[0])}", *middle, f"over {number(cuts[-1])}")
