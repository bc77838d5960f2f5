"""CSV that a spreadsheet opens rightly, and in which text stays text."""

import csv
import io
from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any

from xltree.table.numbers import is_number
from xltree.words import number

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def as_csv(
    header: Sequence[str], rows: Iterable[Sequence[Any]], separator: str = ",", encoding: str = "utf-8-sig"
) -> bytes:
    """By default with a byte-order mark, so that Excel reads it as UTF-8."""
    text = io.StringIO()
    writer = csv.writer(text, delimiter=separator)
    inert = cache(_inert)
    writer.writerow(map(inert, header))
    writer.writerows(map(inert, row) for row in rows)
    return text.getvalue().encode(encoding)


def _inert(value: Any) -> Any:
    """An apostrophe stops a spreadsheet from running text as a formula."""
    if isinstance(value, float):
        return number(value)
    would_run = isinstance(value, str) and value.startswith(_FORMULA_STARTS) and len(value) > 1
    return f"'{value}" if would_run and not is_number(value) else value
