"""Delimited text."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain

from xltree.errors import InputError
from xltree.table.grid import Grid, gather
from xltree.table.spelling import match_name

_SEPARATORS = "\t;,|"
_SEPARATOR_LINE = re.compile(r'"?sep=(.)')
_SAMPLE_LINES = 200
# Read after the file's last line. A quote that never closes swallows it, along with the rest of the file.
_END_MARK = "\0end"


def read_delimited(
    name: str, lines: Iterable[str], opening: str, most_values: float, lone_names: Sequence[str] = ()
) -> Grid:
    try:
        separator = _separator(opening, lone_names)
        rows = _rows(chain(lines, [_END_MARK]), separator)
        return replace(gather(name, _before_the_end_mark(name, rows), most_values), separator=separator)
    except csv.Error as error:
        raise InputError(f'{name} is not a table ({error}). Look for a quote mark (") that never closes.') from None


def with_lines_split(grid: Grid, most_values: float) -> Grid:
    """Lines of CSV that were pasted into one column, or quoted whole, are read as that CSV."""
    used = [column for column in grid.columns if column.codes.any()]
    if len(used) != 1 or len(grid) < 2:
        return grid
    lines = [""] * int(grid.row_numbers[-1])
    for row, number in enumerate(grid.row_numbers.tolist()):
        lines[number - 1] = " ".join(str(used[0].at(row)).splitlines())
    sample = [line for line in lines if line][:_SAMPLE_LINES]
    in_header = [separator for separator in _SEPARATORS if separator in sample[0]]
    if all(_even_rows(sample, separator) < 0.9 * len(sample) for separator in in_header):
        return grid
    split = read_delimited(grid.name, lines, "\n".join(sample), most_values)
    return replace(split, notices=[*grid.notices, "Each cell holds a whole line, so the lines were split."])


def _rows(lines: Iterable[str], separator: str) -> Iterator[list[str]]:
    if separator == " ":
        lines = (line.replace("\t", " ").strip() for line in lines)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


def _before_the_end_mark(name: str, rows: Iterator[list[str]]) -> Iterator[list[str]]:
    last, number = next(rows), 1
    for row in rows:
        yield last
        last, number = row, number + 1
    if last != [_END_MARK]:
        raise InputError(f'{name}, row {number}: a quote mark (") never closes. Close it or remove it.')


def _separator(opening: str, lone_names: Sequence[str]) -> str:
    """The one that cuts the most rows into the same number of cells, which titles and notes do not disturb."""
    if named := _SEPARATOR_LINE.match(opening):
        return named[1]
    lines = [line for line in opening.splitlines()[:_SAMPLE_LINES] if line.strip()]
    even_rows = {separator: _even_rows(lines, separator) for separator in _SEPARATORS}
    best = max(even_rows, key=even_rows.__getitem__)
    # Labels hold spaces too, so spaces separate only where nothing else does.
    fits_few_rows = even_rows[best] < max(2, len(lines) / 4)
    if _even_rows(lines, " ") > 2 * even_rows[best] and fits_few_rows and not match_name(lines[0], lone_names):
        return " "
    return best


def _even_rows(lines: list[str], separator: str) -> int:
    widths = Counter(len(row) for row in _rows(lines, separator) if len(row) > 1)
    return max(widths.values(), default=0)
