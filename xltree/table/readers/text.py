"""Delimited text."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain

import chardet

from xltree.errors import InputError
from xltree.table.grid import Grid, gather

_SEPARATORS = "\t;,|"
_END = "\0end"


def text_stream(name: str, content: bytes, encoding: str | None) -> io.TextIOWrapper:
    encoding = (
        encoding
        or chardet.detect(content, encoding_era=chardet.EncodingEra.MODERN_WEB, max_bytes=len(content))["encoding"]
    )
    if not encoding:
        raise InputError(f"{name} is neither text nor a spreadsheet. Save the table as CSV or xlsx.")
    try:
        return io.TextIOWrapper(io.BytesIO(content), encoding, newline="")
    except LookupError:
        raise InputError(f"There is no encoding '{encoding}'. Try utf-8, cp1252 or gbk.") from None


def read_delimited(name: str, lines: Iterable[str], opening: str) -> Grid:
    try:
        separator = _separator(opening)
        return replace(gather(name, _closed(name, _rows(chain(lines, [_END]), separator))), separator=separator)
    except csv.Error as error:
        raise InputError(f'{name} is not a table ({error}). Look for a quote mark (") that never closes.') from None


def _rows(lines: Iterable[str], separator: str) -> Iterator[list[str]]:
    if separator == " ":
        lines = (line.replace("\t", " ").strip() for line in lines)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


def _closed(name: str, rows: Iterator[list[str]]) -> Iterator[list[str]]:
    """All rows but the end mark, which an unclosed quote swallows along with the rest of the file."""
    last, number = next(rows), 1
    for row in rows:
        yield last
        last, number = row, number + 1
    if last != [_END]:
        raise InputError(f'{name}, row {number}: a quote mark (") never closes. Close it or remove it.')


def _separator(opening: str) -> str:
    """The one that cuts the most rows into the same number of cells, which titles and notes do not disturb."""
    if named := re.match(r'"?sep=(.)', opening):
        return named[1]
    lines = [line for line in opening.splitlines()[:200] if line.strip()]

    def even_rows(separator: str) -> int:
        widths = Counter(len(row) for row in _rows(lines, separator) if len(row) > 1)
        return max(widths.values(), default=0)

    best = max(_SEPARATORS, key=even_rows)
    return " " if even_rows(" ") > 2 * even_rows(best) and even_rows(best) < max(2, len(lines) / 4) else best
