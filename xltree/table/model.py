"""The typed table that every later stage works on."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from xltree.arrays import Array
from xltree.choices import DateReading
from xltree.quantities import Quantity

MISSING = "?"
# Counts that need not be whole are rounded, so that those which are equal on paper compare as equal.
COUNT_DECIMALS = 12


class Notation(NamedTuple):
    """How a column's numbers were written, so that other records can be read the same way."""

    unit: tuple[str, str] = ("", "")  # before and after
    sign: str = ""  # of a currency, or %
    decimal_mark: str = ""  # if its numbers showed which
    date_order: DateReading | None = None  # if its dates were such as 3/4/2024

    def __str__(self) -> str:
        return "".join(self.unit).strip() or self.sign


@dataclass(frozen=True, eq=False)
class Column:
    """Numbers, with NaN for missing; or positions in `labels`, where MISSING is a label like any other."""

    name: str
    data: Array
    labels: tuple[str, ...] = ()
    declared: int = 0  # this many labels come first and stay, whether or not a record has them
    notation: Notation = field(default_factory=Notation)
    quantity: Quantity = Quantity.NUMBERS  # if it has no labels

    @property
    def numeric(self) -> bool:
        return self.data.dtype.kind == "f"

    @cached_property
    def cell_format(self) -> str:
        return self.quantity.cell_format(self.data)

    @cached_property
    def missing(self) -> Array:
        if self.numeric:
            return np.asarray(np.isnan(self.data))
        if MISSING not in self.labels:
            return np.zeros(len(self.data), bool)
        return np.asarray(self.data == self.labels.index(MISSING))

    def take(self, rows: Array) -> "Column":
        return replace(self, data=self.data[rows])

    def compact(self) -> "Column":
        """Keep only the labels in use, in the order in which they first appear."""
        if self.numeric:
            return self
        used = [code for code in first_seen(self.data).tolist() if code >= self.declared]
        if used == list(range(self.declared, len(self.labels))):
            return self
        return self.relabel([*self.labels[: self.declared], *(self.labels[code] for code in used)])

    def relabel(self, leading: Sequence[str]) -> "Column":
        """Renumber so that `leading` are the first labels; any others in use follow."""
        used = np.flatnonzero(np.bincount(self.data, minlength=1)).tolist()
        labels = tuple(dict.fromkeys([*leading, *(self.labels[code] for code in used)]))
        position = {label: code for code, label in enumerate(labels)}
        codes = np.array([position.get(label, 0) for label in self.labels], dtype=np.intp)
        return replace(self, data=codes[self.data], labels=labels)


@dataclass(frozen=True, eq=False)
class Table:
    columns: tuple[Column, ...]
    target_name: str
    attribute_names: tuple[str, ...]
    weight_name: str | None = None  # of the column that says how many records each row stands for

    def __len__(self) -> int:
        return len(self.columns[0].data)

    def __getitem__(self, name: str) -> Column:
        return self.by_name[name]

    @cached_property
    def by_name(self) -> dict[str, Column]:
        return {column.name: column for column in self.columns}

    @property
    def target(self) -> Column:
        return self[self.target_name]

    @property
    def weights(self) -> Array | None:
        return self[self.weight_name].data if self.weight_name else None

    @property
    def amounts(self) -> Array:
        """The weights, even where each row is one record."""
        return np.ones(len(self)) if self.weights is None else self.weights

    @cached_property
    def records(self) -> float:
        """How many the rows stand for."""
        return len(self) if self.weights is None else as_count(float(self.weights.sum()))

    def count(self, chosen: Array) -> float:
        """The records in the rows that a mask picks."""
        return int(chosen.sum()) if self.weights is None else as_count(float(self.weights[chosen].sum()))

    @cached_property
    def has_whole_weights(self) -> bool:
        return self.weights is None or not np.any(self.weights % 1)

    @cached_property
    def attributes(self) -> tuple[Column, ...]:
        return tuple(self[name] for name in self.attribute_names)

    def with_columns(self, changed: Iterable[Column]) -> "Table":
        columns = self.by_name | {column.name: column for column in changed}
        return replace(self, columns=tuple(columns.values()))

    def take(self, rows: Array) -> "Table":
        return self.with_columns(column.take(rows) for column in self.columns)

    def compact(self) -> "Table":
        return self.with_columns(column.compact() for column in (*self.attributes, self.target))

    def coded_like(self, training: "Table") -> "Table":
        """The same records, with each label under the number that it has in `training`."""
        labelled = [column for column in (*training.attributes, training.target) if not column.numeric]
        return self.with_columns(self[column.name].relabel(column.labels) for column in labelled)


def as_count(total: float) -> float:
    """A sum of weights. A whole one is an int, so that it is printed as one."""
    count = round(total, COUNT_DECIMALS)
    return int(count) if count % 1 == 0 else count


def first_seen(codes: Array) -> Array:
    """The distinct codes, in order of first appearance."""
    return np.asarray(codes[first_rows(codes)], np.intp)


def first_rows(codes: Array) -> Array:
    """Where each code first appears, in rising order."""
    never = len(codes)
    rows = np.full(int(codes.max(initial=0)) + 1, never)
    # Written from the last row up, so that each code keeps its earliest. Sorting the rows would be slower.
    rows[codes[::-1]] = np.arange(len(codes))[::-1]
    return np.sort(rows[rows < never])
