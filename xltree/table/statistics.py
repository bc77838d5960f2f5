"""Statistics that become cut points, computed so that a formula gives the very same number."""

import math
from decimal import ROUND_HALF_UP, Context, Decimal
from typing import NamedTuple

import numpy as np

from xltree.arrays import Array
from xltree.choices import Statistic
from xltree.quantities import SECONDS_A_DAY, Quantity
from xltree.table.model import COUNT_DECIMALS, Column
from xltree.words import number

KEPT_DIGITS, SAFE_DIGITS = 15, 12
# 08:00 is a third of a day, which no rounding keeps. So a cut among times is raised by a tenth of a millisecond.
DATE_DECIMALS, HAIR = 10, 1e-9
FINEST_PART = 200  # of a rounded statistic's last digit; a smaller difference is the noise of floats
NEARLY_HALF = 0.4725  # of a last digit; added before rounding, it takes up all but the noise of floats
AROUND_HALF = (0.499999999, 0.500000001)  # a sum of fractional weights may miss one half by rounding
_WIDE = Context(prec=400, rounding=ROUND_HALF_UP)


def magnitude(size: float) -> int:
    return math.floor(math.log10(size)) if size else 0


class Rounding(NamedTuple):
    """Of a column's statistics. Without it, a mean could fall a hair short of an equal value."""

    decimals: int
    lift: float = 0  # added first
    units: int = 1  # to each 1 of the values; the decimals are those of such a unit

    def of(self, value: float) -> float:
        return float(number(sheet_round((value + self.lift) * self.units, self.decimals) / self.units))


def bin_rounding(column: Column) -> Rounding:
    if column.quantity is not Quantity.NUMBERS:
        return Rounding(DATE_DECIMALS, lift=HAIR if _has_times(column) else 0)
    largest = float(np.nanmax(np.abs(column.data), initial=0))
    return Rounding(SAFE_DIGITS - magnitude(largest))


def cut_rounding(column: Column) -> Rounding:
    """A threshold is raised by its last digit if the values have more, so that rounding never takes it below one.

    So times are divided alike whether or not they are known for times, which in a live workbook they may not be.
    """
    rounding, fractions = bin_rounding(column), column.data[column.data % 1 > 0]
    last_digit = 10.0**-rounding.decimals
    if rounding.lift or np.all(np.abs(fractions - fractions.round(rounding.decimals)) < last_digit / FINEST_PART):
        return rounding
    return rounding._replace(lift=last_digit)


def fill_rounding(column: Column) -> Rounding:
    """A time that is filled in has to equal the same time in another record."""
    return Rounding(3, units=SECONDS_A_DAY) if _has_times(column) else bin_rounding(column)


def _has_times(column: Column) -> bool:
    return column.quantity is not Quantity.NUMBERS and bool(np.any(column.data % 1 > 0))


def sheet_round(value: float, decimals: int) -> float:
    """A spreadsheet's ROUND."""
    return float(_WIDE.quantize(Decimal(f"{value:.15g}"), Decimal(1).scaleb(-decimals))) + 0.0


def statistic(kind: Statistic, values: Array, weights: Array | None, rounding: Rounding) -> float:
    """The mean, median or mode of values, none of them missing. A tied mode takes the lowest."""
    match kind:
        case Statistic.MEAN:
            return rounding.of(float(np.average(values, weights=weights)))
        case Statistic.MEDIAN:
            return rounding.of(_median(values, weights))
        case Statistic.MODE:
            distinct, codes = np.unique(values, return_inverse=True)
            return float(distinct[commonest(codes, weights)])


def _median(values: Array, weights: Array | None) -> float:
    """The value at which half of the records are passed. If that falls between two values, it is midway."""
    if weights is None:
        return float(np.median(values))
    ranks = records_up_to(values, weights)
    return float(sum(values[ranks >= ranks.max() * half].min() for half in AROUND_HALF) / 2)


def commonest(codes: Array, weights: Array | None) -> int:
    return int(np.argmax(np.bincount(codes, weights).round(COUNT_DECIMALS)))


def records_up_to(values: Array, weights: Array) -> Array:
    """For each value, the records that have it or a lower one."""
    _, codes = np.unique(values, return_inverse=True)
    return np.asarray(np.cumsum(np.bincount(codes, weights)).round(COUNT_DECIMALS)[codes])


def quantile(values: Array, weights: Array | None, share: float) -> float:
    """As a spreadsheet's PERCENTILE would give it, were each row repeated as its weight says."""
    if weights is None:
        return float(np.quantile(values, share))
    ranks, rising = records_up_to(values, weights), np.sort(values)
    position = (float(ranks.max()) - 1) * share + 1
    lower = math.floor(position)
    low, high = (rising[min(len(values) - 1, int(np.sum(ranks < nth)))] for nth in (lower, lower + 1))
    return float(low + (position - lower) * (high - low))
