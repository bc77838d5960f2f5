"""Statistics that become cut points, computed so that a formula gives the very same number."""

import math
from decimal import ROUND_HALF_UP, Context, Decimal

import numpy as np

from xltree.arrays import Array
from xltree.choices import Statistic
from xltree.table.model import COUNT_DECIMALS

SAFE_DIGITS = 12
AROUND_HALF = (0.499999999, 0.500000001)  # a sum of fractional weights may miss one half by rounding
_WIDE = Context(prec=400, rounding=ROUND_HALF_UP)


def magnitude(size: float) -> int:
    return math.floor(math.log10(size)) if size else 0


def safe_decimals(values: Array) -> int:
    """Decimals to round a column's statistics to. Without that, a mean could fall a hair short of an equal value."""
    largest = float(np.nanmax(np.abs(values), initial=0))
    return SAFE_DIGITS - magnitude(largest)


def sheet_round(value: float, decimals: int) -> float:
    """A spreadsheet's ROUND."""
    return float(_WIDE.quantize(Decimal(f"{value:.15g}"), Decimal(1).scaleb(-decimals))) + 0.0


def statistic(kind: Statistic, values: Array, weights: Array | None, decimals: int) -> float:
    """The mean, median or mode of values, none of them missing. A tied mode takes the lowest."""
    match kind:
        case Statistic.MEAN:
            return sheet_round(float(np.average(values, weights=weights)), decimals)
        case Statistic.MEDIAN:
            return sheet_round(_median(values, weights), decimals)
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
