"""The typed table that every later stage works on."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from xltree.arrays import Array

MISSING = "?"


@dataclass(frozen=True, eq=False)
class Column:
    """Numbers, with NaN for missing; or positions in `labels`, where MISSING is a label like any other."""

    name: str
    data: Array
    labels: tuple[str, ...] = ()
    declared: int = 0  # this many labels come first and stay, whether or not a record has them

    @property
    def numeric(self) -> bool:
        return self.data.dtype.kind == "f"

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


def first_seen(codes: Array) -> Array:
    """The distinct codes, in order of first appearance."""
    never = len(codes)
    first_rows = np.full(int(codes.max(initial=0)) + 1, never)
    # Written from the last row up, so that each code keeps its earliest. Sorting the rows would be slower.
    first_rows[codes[::-1]] = np.arange(len(codes))[::-1]
    return np.argsort(first_rows)[: np.count_nonzero(first_rows < never)]
