"""A file's cells before anything is known about them: each column's distinct values, and a code for every cell."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import count, islice, zip_longest

import numpy as np

from xltree.arrays import Array
from xltree.errors import InputError
from xltree.table import limits
from xltree.xlsx.addresses import column_letters

Raw = str | float

# Titles, notes and margins may take this many rows or columns beyond the table's own limit.
_EXTRA_ROWS, _EXTRA_COLUMNS = 1_000, 10
_CHUNK = 500


@dataclass(frozen=True, eq=False)
class Cells:
    """One column. Code 0 is the empty cell."""

    codes: Array
    values: list[Raw]
    declared: tuple[str, ...] | None = None  # set if the source says that these are labels; with any fixed order

    def at(self, row: int) -> Raw:
        return self.values[int(self.codes[row])]


@dataclass(eq=False)
class Grid:
    """The rows that hold anything, with their numbers in the file."""

    name: str
    columns: list[Cells]
    row_numbers: Array
    widths: Array
    separator: str = ""  # set for delimited text only
    bare: bool = False  # a header and records, with nothing around them to recognise
    notices: list[str] = field(default_factory=list)

    def row(self, row: int) -> list[Raw]:
        return [column.at(row) for column in self.columns]

    def address(self, row: int, column: int) -> str:
        if self.bare:
            return f"record {self.row_numbers[row] - 1}"
        if self.separator:
            return f"row {self.row_numbers[row]}"
        return f"cell {column_letters(column + 1)}{self.row_numbers[row]}"


def gather(name: str, rows: Iterable[Sequence[Raw]]) -> Grid:
    """Take rows a chunk at a time, so that memory follows the distinct values and limits stop the reading early."""
    numbered = ((number, row) for number, row in enumerate(rows, 1) if row.count("") < len(row))
    indexes: list[defaultdict[Raw, int]] = []
    pieces: list[list[Array]] = []
    row_numbers: list[int] = []
    widths: list[int] = []
    while chunk := list(islice(numbered, _CHUNK)):
        numbers, cells = zip(*chunk)
        widths += map(len, cells)
        if max(map(len, cells)) > limits.MAX_COLUMNS + _EXTRA_COLUMNS:
            cells = tuple(_within_columns(name, row) for row in cells)
        while len(indexes) < max(map(len, cells)):
            indexes.append(defaultdict(count(1).__next__, {"": 0}))
            pieces.append([np.zeros(len(row_numbers), np.int32)])
        columns = zip_longest(*cells, fillvalue="")
        for index, piece in zip(indexes, pieces):
            piece.append(np.fromiter(map(index.__getitem__, next(columns, [""] * len(cells))), np.int32, len(cells)))
        row_numbers += numbers
        if len(row_numbers) > limits.MAX_RECORDS + _EXTRA_ROWS:
            raise InputError(f"{name} {limits.TOO_MANY_RECORDS}")
    trimmed = [_trim(np.concatenate(piece), list(index)) for index, piece in zip(indexes, pieces)]
    filled = np.flatnonzero(np.any([column.codes > 0 for column in trimmed], axis=0))
    kept = [Cells(column.codes[filled], column.values) for column in trimmed]
    return Grid(name, kept, np.array(row_numbers)[filled], np.array(widths)[filled])


def _within_columns(name: str, row: Sequence[Raw]) -> Sequence[Raw]:
    most = limits.MAX_COLUMNS + _EXTRA_COLUMNS
    if any(cell != "" for cell in row[most:]):
        raise InputError(f"{name} {limits.TOO_MANY_COLUMNS}")
    return row[:most]


def _trim(codes: Array, values: list[Raw]) -> Cells:
    trimmed = [value.strip() if isinstance(value, str) else value for value in values]
    if trimmed == values:
        return Cells(codes, values)
    index: defaultdict[Raw, int] = defaultdict(count().__next__)
    return Cells(np.array([index[value] for value in trimmed], np.int32)[codes], list(index))
