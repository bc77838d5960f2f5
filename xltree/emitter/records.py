"""A sheet of records (Data, Validation or Test), and the formulas that count them."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from xltree.arrays import Array
from xltree.emitter.labels import MISSING_TEXT, Legend
from xltree.planner.splits import Condition, Path
from xltree.table.model import Column, Table
from xltree.table.spelling import distinct_names
from xltree.words import shorten
from xltree.xlsx.cells import Area, Sheet, Strip, Value, literal
from xltree.xlsx.limits import MAX_TEXT

SPARE_ROWS = 30
# Beyond every number that xltree reads.
FAR = 1e99


class Test(NamedTuple):
    """One condition on one column. `operand` is the formula for `value`, when a cell holds it."""

    strip: Strip
    op: str
    value: Value
    operand: str = ""

    @property
    def criterion(self) -> str:
        """As COUNTIFS takes it. A number is joined on, so that it gets the program's own decimal mark."""
        if self.op == "=":
            return self.operand or literal(self.value)
        if self.operand or isinstance(self.value, float):
            return f'"{self.op}"&{self.operand or literal(self.value)}'
        return literal(f"{self.op}{self.value}")

    def comparisons(self, subject: str) -> list[str]:
        """As operators take it. They rank text above every number, so a lower bound needs an upper one."""
        comparison = f"{subject}{self.op}{self.operand or literal(self.value)}"
        return [comparison, f"{subject}<={literal(FAR)}"] if self.op == ">" else [comparison]


def arguments(tests: Sequence[Test]) -> str:
    return ",".join(f"{test.strip},{test.criterion}" for test in tests)


class Records:
    def __init__(self, sheet: Sheet, table: Table, legends: dict[str, Legend], spare: int = 0) -> None:
        self.sheet, self.table, self.legends, self.spare = sheet, table, legends, spare
        self._header = sheet.line()
        self._names: list[str] = []
        sheet.frozen, sheet.grid = (self._header.row, 1), True
        first = table.columns[0]
        has_ids = first.name not in (*table.attribute_names, table.target_name) and _is_numbering(first)
        self.numbers = first.data if has_ids else np.arange(1.0, len(table) + 1)
        ids = np.concatenate([self.numbers, self.numbers.max() + np.arange(1, spare + 1)])
        name = first.name if has_ids else distinct_names([*table.by_name, "ID"])[-1]
        self.ids = self.add(name, ids.tolist(), np.arange(len(ids)), "quiet centre")
        self.raw = {column.name: self.add_column(column.name, column) for column in table.columns[has_ids:]}
        self.prepared = dict(self.raw)
        self._missing_as: dict[tuple[str, float], Strip] = {}
        self.database = self.ids.head.area
        self.close_database()

    def add(self, name: str, values: Sequence[Value | None], codes: Array, style: str = "", formula: str = "") -> Strip:
        """Spare rows stay empty."""
        self._names = distinct_names([*self._names, name])
        head = self._header.add(self._names[-1], "heading centre" if formula else "column-heading")
        if len(codes) < len(self.table) + self.spare:
            values, codes = [*values, "" if formula else None], np.append(codes, np.full(self.spare, len(values)))
        self.sheet.strips.append(Strip(head, values, codes, style or "centre", formula))
        return self.sheet.strips[-1]

    def add_numbers(self, name: str, numbers: Array, gap: Value | None, style: str = "", formula: str = "") -> Strip:
        distinct, codes = np.unique(numbers, return_inverse=True)
        values = distinct.tolist()
        if values and math.isnan(values[-1]):
            values[-1] = gap
        return self.add(name, values, codes, style, formula)

    def add_column(self, name: str, column: Column, formula: str = "") -> Strip:
        counted = column.name in (*self.table.attribute_names, self.table.target_name)
        if column.numeric:
            return self.add_numbers(name, column.data, MISSING_TEXT if counted else None, formula=formula)
        if counted:
            return self.add(name, [self.legends[column.name][x] for x in column.labels], column.data, formula=formula)
        return self.add(name, [shorten(label, MAX_TEXT // 2) or None for label in column.labels], column.data, "left")

    def values(self, column: Column) -> list[Value]:
        """An attribute's or the target's cells, as they stand on a sheet."""
        if column.numeric:
            return [MISSING_TEXT if math.isnan(value) else value for value in column.data.tolist()]
        return [self.legends[column.name][column.labels[code]] for code in column.data.tolist()]

    def add_missing_sides(self, column: Column) -> None:
        """COUNTIFS has no "or". With these two columns, "at most 5 or missing" is one comparison."""
        source = self.prepared[column.name].here
        for side, far in (("low", -FAR), ("high", FAR)):
            formula = f'IF({source}="","",IF(ISNUMBER({source}),{source},{literal(far)}))'
            numbers = np.where(column.missing, far, column.data)
            name = f"{column.name} (missing {side})"
            self._missing_as[column.name, far] = self.add_numbers(name, numbers, None, "quiet centre", formula)

    def close_database(self) -> None:
        """DCOUNT sees the columns added so far."""
        last = self.sheet.strips[-1].area
        self.database = Area(self.sheet, self.ids.head.row, 1, last.bottom, last.right)

    @property
    def target(self) -> Strip:
        return self.prepared[self.table.target_name]

    @property
    def has_target(self) -> Test:
        """For a numeric target. Every count tests the target, since `<>` alone would match empty rows."""
        return Test(self.target, ">", -FAR)

    def is_class(self, label: str, operand: str = "") -> Test:
        return Test(self.target, "=", self.legends[self.table.target_name][label], operand)

    def tests(self, path: Path) -> list[Test]:
        return [test for condition in path for test in self.condition(condition)]

    def condition(self, condition: Condition, operand: str = "") -> list[Test]:
        name = condition.attribute
        strip = self.prepared[name]
        if condition.labels is not None:
            stored = self.legends[name]
            if len(condition.labels) == 1:
                return [Test(strip, "=", stored[condition.labels[0]], operand)]
            return [Test(strip, "<>", value) for label, value in stored.items() if label not in condition.labels]
        if condition.only_missing:
            return [Test(strip, "=", MISSING_TEXT, operand)]
        bounds = ((">", condition.low, FAR), ("<=", condition.high, -FAR))
        return [
            Test(self._missing_as[name, far] if condition.missing else strip, op, bound, operand)
            for op, bound, far in bounds
            if math.isfinite(bound)
        ]

    def count(self, tests: Sequence[Test]) -> str:
        return f"COUNTIFS({arguments(tests)})"

    def mean(self, strip: Strip, tests: Sequence[Test]) -> str:
        return f"AVERAGEIFS({strip},{arguments(tests)})" if tests else f"AVERAGE({strip})"

    def squared_gaps(self, tests: Sequence[Test], centre: str) -> str:
        """The target's squared distances from `centre`, summed. Subtracting first keeps large values accurate."""
        factors = [f'{self.target}<>""', *(part for test in tests for part in test.comparisons(f"{test.strip}"))]
        return f"SUMPRODUCT({''.join(f'({factor})*' for factor in dict.fromkeys(factors))}({self.target}-{centre})^2)"

    def statistic(
        self, kind: str, column: Column, tests: Sequence[Test], inside: Array, where: str, decimals: int
    ) -> str:
        """A formula for a numeric column's mean, median or mode among the records `inside`, which `tests` picks out."""
        strip = self.prepared[column.name]
        if kind == "mean":
            return f"ROUND({self.mean(strip, tests)},{decimals})"
        if kind == "median" and not tests:
            return f"ROUND(MEDIAN({strip}),{decimals})"
        parts = [f"ISNUMBER({strip.here})", *(part for test in tests for part in test.comparisons(test.strip.here))]
        is_inside = f"AND({','.join(dict.fromkeys(parts))})"
        values = np.where(inside, column.data, np.nan)
        if kind == "median":
            own = self.add_numbers(f"{column.name}, {where}", values, "", "quiet", f'IF({is_inside},{strip.here},"")')
            return f"ROUND(MEDIAN({own}),{decimals})"
        # MODE takes the first of a tie and fails when nothing repeats, so count each value's repeats instead.
        _, codes, uses = np.unique(values, return_inverse=True, return_counts=True)
        repeats = np.where(np.isnan(values), np.nan, uses[codes])
        count = self.count([*tests, Test(strip, "=", 0, strip.here)])
        times = self.add_numbers(f"{column.name} repeats, {where}", repeats, "", "quiet", f'IF({is_inside},{count},"")')
        commonest = np.where(repeats == np.nanmax(repeats), values, np.nan)
        formula = f'IF({times.here}="","",IF({times.here}=MAX({times}),{strip.here},""))'
        return f"MIN({self.add_numbers(f'{column.name} commonest, {where}', commonest, '', 'quiet', formula)})"


def _is_numbering(column: Column) -> bool:
    if not column.numeric or column.missing.any():
        return False
    ids = column.data
    return bool(np.all((ids >= 1) & (ids < 1e7) & (ids % 1 == 0)) and len(np.unique(ids)) == len(ids))
