"""A sheet of records (Data, Validation or Test), and the formulas that count them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from xltree.arrays import Array
from xltree.emitter.labels import MISSING_TEXT, Legend, stored_cells
from xltree.planner.conditions import Condition, Path
from xltree.table.model import COUNT_DECIMALS, Column, Table
from xltree.table.spelling import distinct_names
from xltree.words import shorten
from xltree.xlsx.cells import Area, Strip
from xltree.xlsx.formulas import Value, listed, literal
from xltree.xlsx.limits import MAX_TEXT
from xltree.xlsx.sheet import Line, Sheet
from xltree.xlsx.theme import formatted

SPARE_ROWS = 30
_WIDTH_WITH_DATES = 16
# Beyond every number that xltree reads.
FAR = 1e99
# For a column whose formula needs cells that do not stand yet.
PENDING = "pending"


class Test(NamedTuple):
    """One condition on one column. `operand` is the formula for `value`, when a cell holds it."""

    strip: Strip
    op: str
    value: Value
    operand: str = ""
    weighs: bool = False  # whether its column holds the weights to add up, in place of the table's own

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
    return listed(f"{test.strip},{test.criterion}" for test in tests)


def row_meets(tests: Sequence[Test], *more: str) -> str:
    """For a strip's formula: whether the record in its own row passes every test, and meets `more`."""
    comparisons = [comparison for test in tests for comparison in test.comparisons(test.strip.here)]
    return f"AND({listed(dict.fromkeys([*more, *comparisons]))})"


@dataclass(eq=False)
class Records:
    header: Line
    table: Table
    legends: dict[str, Legend]
    spare: int
    numbered: bool
    numbers: Array  # each record's id
    raw: dict[str, Strip] = field(default_factory=dict)
    prepared: dict[str, Strip] = field(default_factory=dict)  # the column that the tree reads, for each name
    _database_columns: int = 0
    _missing_as: dict[tuple[str, float], Strip] = field(default_factory=dict)

    @classmethod
    def write(
        cls, sheet: Sheet, table: Table, legends: dict[str, Legend], spare: int = 0, numbered: bool = True
    ) -> "Records":
        """The table from the sheet's next row on, after a column of ids: its own, if its first column will serve.

        Formulas also reach over `spare` rows: ready for records if they are `numbered`, and else wholly empty.
        """
        header = sheet.line()
        sheet.frozen, sheet.grid = (header.row, 1), True
        columns = list(table.columns)
        if _is_numbering(table, columns[0]):
            ids = columns.pop(0)
        else:
            ids = Column(distinct_names([*table.by_name, "ID"])[-1], np.arange(1.0, len(table) + 1))
        records = cls(header, table, legends, spare, numbered, ids.data)
        spare_ids = ids.data.max() + np.arange(1, spare + 1) if numbered else []
        all_ids = [*ids.data.tolist(), *map(float, spare_ids)]
        records.add(ids.name, all_ids, np.arange(len(all_ids)), "quiet centre")
        for column in columns:
            records.raw[column.name] = records.prepared[column.name] = records.add_column(column.name, column)
        records.close_database()
        return records

    @property
    def sheet(self) -> Sheet:
        return self.header.sheet

    @property
    def ids(self) -> Strip:
        return self.sheet.strips[0]

    @property
    def target(self) -> Strip:
        return self.prepared[self.table.target_name]

    @property
    def weight(self) -> Strip | None:
        return self.raw[self.table.weight_name] if self.table.weight_name else None

    @property
    def total(self) -> str:
        """A formula for the number of records. A prepared target will not do, since its spare rows hold formulas."""
        return f"SUM({self.weight})" if self.weight else f"COUNTA({self.raw[self.table.target_name]})"

    def add(self, name: str, values: Sequence[Value | None], codes: Array, style: str = "", formula: str = "") -> Strip:
        """Spare rows stay empty."""
        earlier = [str(strip.head.value) for strip in self.sheet.strips]
        heading = distinct_names([*earlier, name])[-1]
        head = self.header.add(heading, "heading centre" if formula else "column-heading")
        if len(codes) < len(self.table) + self.spare:
            # The narrowest type, since a large table has a copy of every column here.
            codes = np.append(codes, np.full(self.spare, len(values))).astype(np.min_scalar_type(len(values)))
            values = [*values, "" if formula and self.numbered else None]
        strip = Strip(head, values, codes, style or "centre", formula)
        self.sheet.strips.append(strip)
        return strip

    def add_numbers(
        self, name: str, numbers: Array, style: str = "", formula: str = "", gap: Value | None = None
    ) -> Strip:
        """`gap` stands for NaN."""
        distinct, codes = np.unique(numbers.astype(float, copy=False), return_inverse=True)
        values = distinct.tolist()
        if values and math.isnan(values[-1]):
            values[-1] = gap
        return self.add(name, values, codes, style, formula)

    def add_column(self, name: str, column: Column, formula: str = "") -> Strip:
        is_counted = _is_counted(self.table, column)
        if column.numeric:
            style = formatted("centre", column.cell_format)
            return self.add_numbers(name, column.data, style, formula, gap=MISSING_TEXT if is_counted else None)
        if is_counted:
            legend = self.legends[column.name]
            return self.add(name, [legend[label] for label in column.labels], column.data, formula=formula)
        return self.add(name, [shorten(label, MAX_TEXT // 2) or None for label in column.labels], column.data, "left")

    def add_missing_sides(self, column: Column) -> None:
        """COUNTIFS has no "or". With these two columns, "at most 5 or missing" is one comparison."""
        source = self.prepared[column.name].here
        for heading, far in ((f"{column.name} (missing low)", -FAR), (f"{column.name} (missing high)", FAR)):
            formula = f'IF({source}="","",IF(ISNUMBER({source}),{source},{literal(far)}))'
            numbers = np.where(column.missing, far, column.data)
            self._missing_as[column.name, far] = self.add_numbers(heading, numbers, "quiet centre", formula)
            self.show_dates(self._missing_as[column.name, far], column)

    def show_dates(self, strip: Strip, column: Column) -> None:
        """For a strip that holds other things too: where it repeats the column's date, it is shown as one."""
        if not column.cell_format:
            return
        is_that_date = f"{strip.area.corner}={self.prepared[column.name].area.corner:$c}"
        self.sheet.highlight(strip.area, is_that_date, formatted("", column.cell_format))
        widths, position = self.sheet.widths, strip.head.column
        widths[position] = max(widths.get(position, _WIDTH_WITH_DATES), len(column.cell_format) + 2)

    def close_database(self) -> None:
        """DCOUNT sees the columns added so far."""
        self._database_columns = len(self.sheet.strips)

    @property
    def database(self) -> Area:
        return Area(self.sheet, self.header.row, 1, self.ids.area.bottom, self._database_columns)

    def values(self, column: Column) -> list[Value]:
        return stored_cells(column, self.legends)

    @property
    def has_target(self) -> Test:
        """For a numeric target. Every count tests the target, since `<>` alone would match empty rows."""
        return Test(self.target, ">", -FAR)

    def is_known(self, name: str) -> Test:
        strip = self.prepared[name]
        return Test(strip, "<>", MISSING_TEXT) if name in self.legends else Test(strip, ">", -FAR)

    def is_class(self, label: str, operand: str = "") -> Test:
        return Test(self.target, "=", self.legends[self.table.target_name][label], operand)

    def tests(self, path: Path) -> list[Test]:
        return [test for condition in path for test in self.condition(condition)]

    def condition(self, condition: Condition, operand: str = "") -> list[Test]:
        name = condition.attribute
        strip = self.prepared[name]
        if condition.labels is not None:
            legend = self.legends[name]
            if len(condition.labels) == 1:
                return [Test(strip, "=", legend[condition.labels[0]], operand)]
            return [Test(strip, "<>", stored) for label, stored in legend.items() if label not in condition.labels]
        if condition.only_missing:
            return [Test(strip, "=", MISSING_TEXT, operand)]
        bounds = ((">", condition.low, FAR), ("<=", condition.high, -FAR))
        return [
            Test(self._missing_as[name, far] if condition.missing else strip, op, bound, operand)
            for op, bound, far in bounds
            if math.isfinite(bound)
        ]

    def weight_in(self, tests: Sequence[Test]) -> Strip | None:
        return next((test.strip for test in tests if test.weighs), self.weight)

    def rounded(self, total: str, tests: Sequence[Test]) -> str:
        """A sum of weights, rounded if they need not be whole."""
        is_whole = self.table.has_whole_weights and not any(test.weighs for test in tests)
        return total if is_whole else f"ROUND({total},{COUNT_DECIMALS})"

    def count(self, tests: Sequence[Test]) -> str:
        weight, others = self.weight_in(tests), [test for test in tests if not test.weighs]
        if not weight:
            return f"COUNTIFS({arguments(tests)})" if tests else self.total
        return self.rounded(f"SUMIFS({weight},{arguments(others)})" if others else f"SUM({weight})", tests)

    def mean(self, strip: Strip, tests: Sequence[Test]) -> str:
        if weight := self.weight_in(tests):
            meets = _all_met([test for test in tests if not test.weighs])
            total = f"SUMPRODUCT({meets}1,{weight},{strip})" if meets else f"SUMPRODUCT({weight},{strip})"
            return f"{total}/{self.count([*tests, Test(strip, '>', -FAR)])}"
        return f"AVERAGEIFS({strip},{arguments(tests)})" if tests else f"AVERAGE({strip})"

    def squared_gaps(self, tests: Sequence[Test], centre: str) -> str:
        """The target's squared distances from `centre`, summed. Subtracting first keeps large values accurate."""
        factors = _all_met(tests, f'{self.target}<>""') + (f"{self.weight}*" if self.weight else "")
        return f"SUMPRODUCT({factors}({self.target}-{centre})^2)"


def _all_met(tests: Sequence[Test], *more: str) -> str:
    """Factors for SUMPRODUCT, each with a * after it."""
    comparisons = [comparison for test in tests for comparison in test.comparisons(f"{test.strip}")]
    return "".join(f"({factor})*" for factor in dict.fromkeys([*more, *comparisons]))


def _is_counted(table: Table, column: Column) -> bool:
    return column.name == table.target_name or column.name in table.attribute_names


def _is_numbering(table: Table, column: Column) -> bool:
    if _is_counted(table, column) or column.name == table.weight_name or not column.numeric or column.missing.any():
        return False
    ids = column.data
    return bool(np.all((ids >= 1) & (ids < 1e7) & (ids % 1 == 0)) and len(np.unique(ids)) == len(ids))
