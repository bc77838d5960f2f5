"""Lift, for each tenth of the records with the highest scores first."""

from itertools import pairwise

from xltree.planner.evaluation.judging import DECILES, Judged
from xltree.xlsx.cells import Area, Cell, across
from xltree.xlsx.formulas import Formula
from xltree.xlsx.sheet import Sheet
from xltree.xlsx.theme import formatted

_LIFT = formatted("right", "0.00")


class LiftTable:
    """It stands above the curves' points, which it reads."""

    def __init__(self, sheet: Sheet, names: list[str]) -> None:
        sheet.block(
            "Lift",
            "Lift is the share of the positives found, over the share of the records taken. Taking records at random "
            "gives 1. Records with tied scores count in proportion.",
        )
        columns = ("positives found", "lift", "lift of this tenth")
        sheet.headings(["Highest scores first"], [f"{name}: {column}" for name in names for column in columns])
        self._lines = [sheet.line() for _ in DECILES]
        self._shares = [line.add(share, formatted("left", "0%")) for line, share in zip(self._lines, DECILES)]

    @property
    def shares(self) -> Area:
        return across(self._shares)

    def add(self, judged: Judged, called: Area, true_rates: Area) -> Area:
        """Gives the column with each tenth's own lift."""
        found = [
            line.add(Formula(_read_off(called, true_rates, share), value), "percent")
            for line, share, value in zip(self._lines, self._shares, judged.found_by_decile)
        ]
        for line, share, cell, lift in zip(self._lines, self._shares, found, judged.lifts):
            line.add(Formula(f"{cell}/{share:$c}", lift), _LIFT)
        formulas = [f"{found[0]}", *(f"({cell}-{above})" for above, cell in pairwise(found))]
        return across(
            [
                line.add(Formula(f"{formula}*{len(DECILES)}", lift), _LIFT)
                for line, formula, lift in zip(self._lines, formulas, judged.decile_lifts)
            ]
        )


def _read_off(called: Area, true_rates: Area, share: Cell) -> str:
    """The gains curve at a share of the records: on the straight line between the points on either side."""
    before = f'COUNTIF({called:$},"<"&{share:$c})'
    x1, x2, y1, y2 = (column.item(row) for column in (called, true_rates) for row in (before, f"{before}+1"))
    return f"{y1}+({y2}-{y1})*({share:$c}-{x1})/({x2}-{x1})"
