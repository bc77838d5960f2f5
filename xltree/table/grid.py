"""A file's cells before anything is known about them: each column's distinct values, and a code for every cell."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from functools import cached_property
from itertools import compress, count, islice, zip_longest
from typing import NamedTuple

import numpy as np

from xltree.arrays import Array
from xltree.choices import DateReading
from xltree.table.limits import MAX_COLUMNS, MAX_RECORDS, too_many_columns, too_many_records, too_many_values
from xltree.xlsx.addresses import column_letters

Raw = str | float
Row = Sequence[Raw]

# Titles, notes and margins may take some rows and columns beyond the table's limits.
_MOST_ROWS, _MOST_COLUMNS = MAX_RECORDS + 1_000, MAX_COLUMNS + 10
_WITH_MARGINS = 1.2
_CHUNK = 500


class Role(Enum):
    TARGET = auto()
    IGNORED = auto()
    WEIGHT = auto()


class Declared(NamedTuple):
    """What a source says of a column."""

    labels: tuple[str, ...] | None = None  # set if it holds labels; with those that have a fixed order
    is_number: bool = False
    is_date: bool = False  # or a time; it holds labels only if they cannot be read as those
    date_order: DateReading | None = None
    role: Role | None = None


@dataclass(frozen=True, eq=False)
class Cells:
    """One column. Code 0 is the empty cell."""

    codes: Array
    values: list[Raw]
    declared: Declared = field(default_factory=Declared)

    def at(self, row: int) -> Raw:
        return self.values[int(self.codes[row])]

    def is_filled(self, row: int) -> bool:
        return bool(self.codes[row])

    def take(self, rows: Array) -> "Cells":
        return replace(self, codes=self.codes[rows])


@dataclass(eq=False)
class Grid:
    """The rows that hold anything, with their numbers in the file."""

    name: str
    columns: list[Cells]
    row_numbers: Array
    widths: Array  # of the rows as written, with their empty cells
    separator: str = ""  # set for delimited text only
    bare: bool = False  # a header and records, with nothing around them to recognise
    has_header: bool = False  # whether its format says so
    notices: list[str] = field(default_factory=list)

    def __len__(self) -> int:
        return len(self.row_numbers)

    @cached_property
    def filled(self) -> Array:
        """By row and column, whether the cell holds anything."""
        return np.array([column.codes > 0 for column in self.columns]).T

    @cached_property
    def filled_counts(self) -> Array:
        return np.asarray(self.filled.sum(axis=1))

    @cached_property
    def rows_after_gaps(self) -> Array:
        return after_gaps(self.row_numbers)

    def row(self, row: int) -> list[Raw]:
        return [column.at(row) for column in self.columns]

    def address(self, row: int, column: int) -> str:
        number = self.row_numbers[row]
        if self.bare:
            return f"record {row}"
        if self.separator:
            return f"row {number}"
        letters = column_letters(column + 1)
        return f"cell {letters}{number}"

    def area(self, rows: Sequence[int] | Array, columns: Sequence[int] | Array) -> str:
        """From the first of these to the last, as a spreadsheet names it."""
        top, bottom = self.row_numbers[rows[0]], self.row_numbers[rows[-1]]
        return f"{column_letters(int(columns[0]) + 1)}{top}:{column_letters(int(columns[-1]) + 1)}{bottom}"

    def take(self, rows: Array) -> "Grid":
        columns = [column.take(rows) for column in self.columns]
        return replace(self, columns=columns, row_numbers=self.row_numbers[rows], widths=self.widths[rows])

    def declaring(self, each_column: Iterable[Declared]) -> "Grid":
        """For a source that states its columns, so that nothing about them has to be recognised."""
        columns = [replace(cells, declared=declared) for cells, declared in zip(self.columns, each_column)]
        return replace(self, columns=columns, bare=True)


def after_gaps(numbers: Array) -> Array:
    """The positions at which rising whole numbers skip one or more."""
    return np.asarray(np.flatnonzero(np.diff(numbers) > 1) + 1)


def gather(name: str, rows: Iterable[Row], most_values: float) -> Grid:
    """Take rows a chunk at a time, so that memory follows the distinct values and limits stop the reading early."""
    columns: list[_GrowingColumn] = []
    row_numbers: list[int] = []
    widths: list[int] = []
    values = 0
    for numbers, chunk in _chunks(rows):
        _add_rows(columns, _within_columns(name, chunk), rows_before=len(row_numbers))
        row_numbers += numbers
        widths += map(len, chunk)
        if len(row_numbers) > _MOST_ROWS:
            raise too_many_records(name)
        values += len(chunk) * sum(bool(column.pieces[-1].any()) for column in columns)
        if values > _WITH_MARGINS * most_values:
            raise too_many_values(name)
    trimmed = [_trimmed(column.cells()) for column in columns]
    # A row of nothing but spaces is only now seen to be empty.
    kept = np.flatnonzero(np.any([column.codes > 0 for column in trimmed], axis=0))
    return Grid(name, [column.take(kept) for column in trimmed], np.array(row_numbers)[kept], np.array(widths)[kept])


def _new_codebook() -> defaultdict[Raw, int]:
    """Gives each value the next code when it is first looked up."""
    return defaultdict(count(1).__next__, {"": 0})


@dataclass(eq=False)
class _GrowingColumn:
    codebook: defaultdict[Raw, int] = field(default_factory=_new_codebook)
    pieces: list[Array] = field(default_factory=list)

    def add(self, values: Row) -> None:
        self.pieces.append(np.fromiter(map(self.codebook.__getitem__, values), np.int32, len(values)))

    def add_empty(self, rows: int) -> None:
        self.pieces.append(np.zeros(rows, np.int32))

    def cells(self) -> Cells:
        return Cells(np.concatenate(self.pieces), list(self.codebook))


def _chunks(rows: Iterable[Row]) -> Iterator[tuple[Sequence[int], Sequence[Row]]]:
    """The rows that hold anything, and their numbers."""
    source, first = iter(rows), 1
    while chunk := list(islice(source, _CHUNK)):
        numbers: Sequence[int] = range(first, first + len(chunk))
        first += len(chunk)
        if not all(map(any, chunk)):
            is_filled = [row.count("") < len(row) for row in chunk]
            numbers, chunk = list(compress(numbers, is_filled)), list(compress(chunk, is_filled))
        if chunk:
            yield numbers, chunk


def _within_columns(name: str, rows: Sequence[Row]) -> Sequence[Row]:
    if max(map(len, rows)) <= _MOST_COLUMNS:
        return rows
    if any(cell != "" for row in rows for cell in row[_MOST_COLUMNS:]):
        raise too_many_columns(name)
    return [row[:_MOST_COLUMNS] for row in rows]


def _add_rows(columns: list[_GrowingColumn], rows: Sequence[Row], rows_before: int) -> None:
    values_by_column = list(zip_longest(*rows, fillvalue=""))
    while len(columns) < len(values_by_column):
        columns.append(_GrowingColumn())
        columns[-1].add_empty(rows_before)
    for column, values in zip(columns, values_by_column):
        column.add(values)
    for column in columns[len(values_by_column) :]:
        column.add_empty(len(rows))


def _trimmed(cells: Cells) -> Cells:
    values = [value.strip() if isinstance(value, str) else value for value in cells.values]
    if values == cells.values:
        return cells
    codebook = _new_codebook()
    new_codes = np.array([codebook[value] for value in values], np.int32)
    return Cells(new_codes[cells.codes], list(codebook))
