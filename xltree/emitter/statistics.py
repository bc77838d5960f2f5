"""The mean, median or mode of some records, as a formula. A median or a mode may need helper columns on Data."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from xltree.arrays import Array
from xltree.choices import Statistic
from xltree.emitter.records import Records, Test, row_meets
from xltree.table.model import COUNT_DECIMALS, Column
from xltree.table.statistics import AROUND_HALF, Rounding, records_up_to
from xltree.xlsx.cells import Strip
from xltree.xlsx.formulas import literal
from xltree.xlsx.theme import formatted


@dataclass(frozen=True, eq=False)
class Selection:
    """Some of the records."""

    name: str  # for the helper columns' headings
    tests: Sequence[Test]
    weights: Array  # of every row; 0 for one that does not pass them


def rounded_by(rounding: Rounding, formula: str) -> str:
    lifted = f"{formula}+{literal(rounding.lift)}" if rounding.lift else formula
    if rounding.units == 1:
        return f"ROUND({lifted},{rounding.decimals})"
    return f"ROUND(({lifted})*{rounding.units},{rounding.decimals})/{rounding.units}"


def statistic_formula(data: Records, kind: Statistic, column: Column, among: Selection, rounding: Rounding) -> str:
    strip = data.prepared[column.name]
    if kind is Statistic.MEAN:
        return rounded_by(rounding, data.mean(strip, among.tests))
    if kind is Statistic.MEDIAN and data.weight_in(among.tests):
        ranks = _add_ranks(data, column, among)
        low, high = (ranks.value_at(f"{ranks.records}*{half}") for half in AROUND_HALF)
        return rounded_by(rounding, f"({low}+{high})/2")
    if kind is Statistic.MEDIAN:
        return rounded_by(rounding, f"MEDIAN({_add_selected(data, column, among) if among.tests else strip})")

    # MODE takes the first of a tie and fails when nothing repeats, so count each value's repeats instead.
    is_inside, values = _is_inside(strip, among), _selected(column, among)
    _, codes = np.unique(values, return_inverse=True)
    repeats = np.where(np.isnan(values), np.nan, np.bincount(codes, among.weights).round(COUNT_DECIMALS)[codes])
    formula = f'IF({is_inside},{data.count([*among.tests, Test(strip, "=", 0, strip.here)])},"")'
    times = data.add_numbers(f"{column.name} repeats, {among.name}", repeats, "quiet", formula, gap="")
    modes = np.where(repeats == np.nanmax(repeats), values, np.nan)
    formula = f'IF({times.here}="","",IF({times.here}=MAX({times}),{strip.here},""))'
    commonest = data.add_numbers(
        f"{column.name} commonest, {among.name}", modes, formatted("quiet", column.cell_format), formula, gap=""
    )
    return f"MIN({commonest})"


@dataclass(frozen=True)
class _Ranks:
    """MEDIAN and PERCENTILE know no weights. These two columns stand in for them."""

    values: Strip
    up_to: Strip  # the records with this value or a lower one

    @property
    def records(self) -> str:
        return f"MAX({self.up_to})"

    def value_at(self, rank: str) -> str:
        return f'SMALL({self.values},MIN(COUNT({self.values}),1+COUNTIF({self.up_to},"<"&{rank})))'


def _add_ranks(data: Records, column: Column, among: Selection) -> _Ranks:
    strip, values, selected = data.prepared[column.name], _selected(column, among), _add_selected(data, column, among)
    ranks = np.where(np.isnan(values), np.nan, records_up_to(values, among.weights))
    up_to_here = data.count([*among.tests, Test(strip, "<=", 0, strip.here)])
    formula = f'IF({selected.here}="","",{up_to_here})'
    heading = f"{column.name} records up to it, {among.name}"
    return _Ranks(selected, data.add_numbers(heading, ranks, "quiet", formula, gap=""))


def weighted_quantiles(data: Records, column: Column, among: Selection) -> Callable[[object], str]:
    """Adds the columns that it needs, and gives the formula for a share."""
    ranks = _add_ranks(data, column, among)

    def quantile(share: object) -> str:
        position = f"(({ranks.records}-1)*{share}+1)"
        low, high = ranks.value_at(f"INT{position}"), ranks.value_at(f"(INT{position}+1)")
        return f"{low}+({position}-INT{position})*({high}-{low})"

    return quantile


def _is_inside(strip: Strip, among: Selection) -> str:
    return row_meets(among.tests, f"ISNUMBER({strip.here})")


def _selected(column: Column, among: Selection) -> Array:
    return np.where(among.weights > 0, column.data, np.nan)


def _add_selected(data: Records, column: Column, among: Selection) -> Strip:
    strip = data.prepared[column.name]
    formula = f'IF({_is_inside(strip, among)},{strip.here},"")'
    return data.add_numbers(
        f"{column.name}, {among.name}",
        _selected(column, among),
        formatted("quiet", column.cell_format),
        formula,
        gap="",
    )
