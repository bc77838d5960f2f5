"""The target on the sheets: how a group of records is read from Data, and what it predicts."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from xltree.emitter.labels import Legend
from xltree.emitter.records import Records, Test
from xltree.planner.criteria import Score
from xltree.planner.tally import Tally
from xltree.planner.tree import Place
from xltree.table.model import Column
from xltree.xlsx.cells import Area, Cell, across, first_largest, set_formulas
from xltree.xlsx.formulas import Failure, Value, literal
from xltree.xlsx.sheet import Line
from xltree.xlsx.theme import formatted

NO_MEAN = "–"


@dataclass(eq=False)
class GroupCells:
    """The row of a branch or a node."""

    sources: list[Cell]  # what is read from Data: a count for each class; or records, mean and variance
    records: Cell
    impurity: Cell  # under `error`, the number of errors
    classes: Area | None = None  # the headings over the counts
    terms: Sequence[Cell] = ()
    rule: Cell | None = None
    scores: dict[Score, Cell] = field(default_factory=dict)  # those that each branch has

    @classmethod
    def of_moments(cls, sources: list[Cell]) -> "GroupCells":
        records, _, variance = sources
        return cls(sources, records, variance)

    @property
    def counts(self) -> Area:
        return across(self.sources)

    @property
    def mean(self) -> Cell:
        return self.sources[1]


class Target(ABC):
    name: str
    numeric: bool
    classes: Legend  # each as it stands on Data
    number_format = ""  # for numbers in the target's unit, where the usual one will not do

    def style(self, words: str) -> str:
        """For a number in the target's unit."""
        return formatted(words, self.number_format)

    @abstractmethod
    def add_sources(self, line: Line, tally: Tally, style: str = "") -> list[Cell]:
        """With their values, and as yet no formulas."""

    @abstractmethod
    def count(self, sources: Sequence[Cell], data: Records, tests: list[Test], heads: Sequence[Cell] = ()) -> None:
        """Make `sources` live, with COUNTIFS and its kin. `heads` name the classes, if any cells do."""

    @abstractmethod
    def prediction(self, group: GroupCells) -> str: ...

    @abstractmethod
    def is_pure(self, group: GroupCells) -> str: ...

    @abstractmethod
    def stored_prediction(self, place: Place) -> Value: ...

    @abstractmethod
    def other_prediction(self, leaf: Place, prediction: Cell) -> Failure:
        """That a leaf no longer predicts what its rule says."""

    def prediction_or(self, group: GroupCells, if_empty: object | None) -> str:
        if if_empty is None:
            return self.prediction(group)
        return f"IF({group.records}=0,{if_empty},{self.prediction(group)})"


class ClassTarget(Target):
    numeric = False

    def __init__(self, column: Column, legend: Legend) -> None:
        self.name = column.name
        self.classes = {label: legend[label] for label in column.labels}

    def add_sources(self, line: Line, tally: Tally, style: str = "") -> list[Cell]:
        return line.add_all(tally.counts, f"{style} count")

    def count(self, sources: Sequence[Cell], data: Records, tests: list[Test], heads: Sequence[Cell] = ()) -> None:
        for position, (cell, label) in enumerate(zip(sources, self.classes)):
            operand = f"{heads[position]:$r}" if heads else ""
            cell.set_formula(data.count([*tests, data.is_class(label, operand)]))

    def prediction(self, group: GroupCells) -> str:
        assert group.classes
        return first_largest(group.classes, group.counts)

    def is_pure(self, group: GroupCells) -> str:
        return has_one_class(group.counts, group.records)

    def stored_prediction(self, place: Place) -> Value:
        return self.classes[str(place.prediction)]

    def other_prediction(self, leaf: Place, prediction: Cell) -> Failure:
        changed = f"{prediction}<>{literal(self.stored_prediction(leaf))}"
        return Failure(changed, "This leaf now predicts {prediction}. Build again.", {"prediction": prediction})


class NumberTarget(Target):
    numeric = True

    def __init__(self, column: Column) -> None:
        self.name, self.classes = column.name, {}
        self.variance = float(column.data.var()) if np.ptp(column.data) else 1
        self.number_format = _variance_format(self.variance)

    def add_sources(self, line: Line, tally: Tally, style: str = "") -> list[Cell]:
        records = line.add(tally.records, f"{style} count")
        mean = tally.mean if tally.records else NO_MEAN
        return [records, *line.add_all([mean, tally.variance], self.style(f"{style} decimal"))]

    def count(self, sources: Sequence[Cell], data: Records, tests: list[Test], heads: Sequence[Cell] = ()) -> None:
        records, mean, _ = sources
        variance = f"{data.squared_gaps(tests, f'{mean}')}/{records}"
        set_moments(sources, data.count([*tests, data.has_target]), data.mean(data.target, tests), variance)

    def prediction(self, group: GroupCells) -> str:
        return f"{group.mean}"

    def is_pure(self, group: GroupCells) -> str:
        # The mean of equal values can be off in its last digit.
        return f"SQRT({group.impurity})<=1E-15*ABS(SUM({group.mean}))*SQRT({group.records})"

    def stored_prediction(self, place: Place) -> Value:
        return place.prediction

    def other_prediction(self, leaf: Place, prediction: Cell) -> Failure:
        mean = leaf.node.prediction
        slack = 1e-12 * abs(mean) + 1e-9 * self.variance**0.5
        moved = f"ABS({prediction}-{literal(mean)})>{slack:.1G}"
        return Failure(moved, "The mean in this leaf's rule has moved. Build again.")


def target_of(column: Column, legends: dict[str, Legend]) -> Target:
    return NumberTarget(column) if column.numeric else ClassTarget(column, legends[column.name])


def has_one_class(counts: Area, records: Cell) -> str:
    return f"MAX({counts})={records}"


def set_moments(sources: Sequence[Cell], count: str, mean: str, variance: str) -> None:
    records = sources[0]
    set_formulas(sources, [count, f'IF({records}=0,"{NO_MEAN}",{mean})', f"IF({records}=0,0,{variance})"])


def _variance_format(variance: float) -> str:
    if variance > 1e4:
        return "#,##0.000"
    if 0 < variance < 0.1:
        # Three decimals would show it as 0.000.
        return "0." + "0" * min(20, 2 - math.floor(math.log10(variance)))
    return ""
