"""The mean, median or mode of some records, as a formula. A median or a mode may need helper columns on Data."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from xltree.arrays import Array
from xltree.choices import Statistic
from xltree.emitter.records import Records, Test, row_meets
from xltree.table.model import Column


@dataclass(frozen=True, eq=False)
class Selection:
    """Some of the records."""

    name: str  # for the helper columns' headings
    tests: Sequence[Test]
    inside: Array  # which records pass them


def statistic_formula(data: Records, kind: Statistic, column: Column, among: Selection, decimals: int) -> str:
    strip = data.prepared[column.name]
    if kind is Statistic.MEAN:
        return f"ROUND({data.mean(strip, among.tests)},{decimals})"
    if kind is Statistic.MEDIAN and not among.tests:
        return f"ROUND(MEDIAN({strip}),{decimals})"
    is_inside = row_meets(among.tests, f"ISNUMBER({strip.here})")
    values = np.where(among.inside, column.data, np.nan)
    if kind is Statistic.MEDIAN:
        formula = f'IF({is_inside},{strip.here},"")'
        selected = data.add_numbers(f"{column.name}, {among.name}", values, "quiet", formula, gap="")
        return f"ROUND(MEDIAN({selected}),{decimals})"

    # MODE takes the first of a tie and fails when nothing repeats, so count each value's repeats instead.
    _, codes, uses = np.unique(values, return_inverse=True, return_counts=True)
    repeats = np.where(np.isnan(values), np.nan, uses[codes])
    formula = f'IF({is_inside},{data.count([*among.tests, Test(strip, "=", 0, strip.here)])},"")'
    times = data.add_numbers(f"{column.name} repeats, {among.name}", repeats, "quiet", formula, gap="")
    modes = np.where(repeats == np.nanmax(repeats), values, np.nan)
    formula = f'IF({times.here}="","",IF({times.here}=MAX({times}),{strip.here},""))'
    commonest = data.add_numbers(f"{column.name} commonest, {among.name}", modes, "quiet", formula, gap="")
    return f"MIN({commonest})"
