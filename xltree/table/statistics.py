"""Statistics that become cut points, computed so that a formula gives the very same number."""

import math
from decimal import ROUND_HALF_UP, Context, Decimal

import numpy as np

from xltree.arrays import Array
from xltree.choices import Statistic

SAFE_DIGITS = 12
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


def statistic(kind: Statistic, values: Array, decimals: int) -> float:
    """The mean, median or mode of values, none of them missing. A tied mode takes the lowest."""
    match kind:
        case Statistic.MEAN:
            return sheet_round(float(np.mean(values)), decimals)
        case Statistic.MEDIAN:
            return sheet_round(float(np.median(values)), decimals)
        case Statistic.MODE:
            distinct, uses = np.unique(values, return_counts=True)
            return float(distinct[np.argmax(uses)])
