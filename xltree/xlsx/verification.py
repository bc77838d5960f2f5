"""Recalculates a workbook with `formulas`, and compares each formula's result with its stored value."""

import io
import math
import operator
import re
import statistics
import warnings
import zipfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import redirect_stderr
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import openpyxl
from openpyxl.utils.escape import unescape
from openpyxl.utils.exceptions import InvalidFileException

from xltree.errors import FileError, XltreeError
from xltree.files.reading import read_bytes

Values = Mapping[tuple[str, str], Any]

_BOUND = re.compile(r"(<=|>)(-?\d+(?:[.,]\d+)?(?:[eE][-+]\d+)?)")
_OPERATORS = {
    "<=": operator.le,
    ">=": operator.ge,
    "<>": operator.ne,
    "<": operator.lt,
    ">": operator.gt,
    "=": operator.eq,
}


@dataclass(frozen=True)
class Mismatch:
    sheet: str
    cell: str
    stored: Any
    recalculated: Any

    def __str__(self) -> str:
        stored = "no value" if self.stored is None else repr(self.stored)
        return f"{self.sheet}!{self.cell}: stores {stored}, but its formula gives {self.recalculated!r}"


@dataclass(frozen=True)
class Verification:
    formulas: int
    mismatches: tuple[Mismatch, ...]

    @property
    def ok(self) -> bool:
        return not self.mismatches


def verify(workbook: str | Path) -> Verification:
    """Recalculate a workbook, and list the formulas whose stored value is not what they give."""
    path = Path(workbook)
    read_bytes(path)  # the usual messages for a file that is absent or too large
    try:
        stored = stored_results(path)
    except (zipfile.BadZipFile, KeyError, ValueError, OSError, InvalidFileException):
        raise FileError(f"{path} is not an xlsx workbook. Give one that `xltree build` wrote.") from None
    if not stored:
        raise FileError(f"{path} has no formulas to verify. Give a workbook that `xltree build` wrote.")
    return compare(stored, recalculate(path))


def _cells(path: Path, results: bool) -> Iterator[tuple[tuple[str, str], Any]]:
    book = openpyxl.load_workbook(path, read_only=True, data_only=results)
    try:
        for sheet in book.worksheets:
            for row in sheet.iter_rows():
                yield from (((sheet.title, cell.coordinate), cell) for cell in row if cell.value is not None)
    finally:
        book.close()


def stored_values(path: Path) -> dict[tuple[str, str], Any]:
    values = ((key, cell.value) for key, cell in _cells(path, results=True))
    return {key: unescape(value) if isinstance(value, str) else value for key, value in values}


def stored_results(path: Path) -> dict[tuple[str, str], Any]:
    """The stored value of each formula, but for sheets that store none, as a live workbook's machinery does not."""
    values = stored_values(path)
    results = {key: values.get(key) for key, cell in _cells(path, results=False) if cell.data_type == "f"}
    storing = {sheet for (sheet, _), value in results.items() if value is not None}
    return {key: value for key, value in results.items() if key[0] in storing or not storing}


def compare(stored: Values, recalculated: Values) -> Verification:
    wrong = (
        Mismatch(*key, value, recalculated.get(key))
        for key, value in stored.items()
        if not _same(value, recalculated.get(key))
    )
    return Verification(len(stored), tuple(wrong))


def _same(stored: Any, result: Any) -> bool:
    if isinstance(stored, int | float) and isinstance(result, int | float):
        return math.isclose(stored, result, rel_tol=1e-9, abs_tol=1e-6)
    # Each program spells the number in a criterion such as <=0.00007 in its own way.
    one, other = (_BOUND.fullmatch(value) if isinstance(value, str) else None for value in (stored, result))
    if one and other and one[1] == other[1]:
        return math.isclose(float(one[2].replace(",", ".")), float(other[2].replace(",", ".")), rel_tol=1e-11)
    # A reader cannot tell empty text from no value.
    return bool(stored == result or (stored in (None, "") and result in (None, "")))


def recalculate(path: Path) -> dict[tuple[str, str], Any]:
    try:
        with warnings.catch_warnings(action="ignore"):
            import formulas
            import schedula
            from formulas.functions import wrap_func

            functions = formulas.get_functions()
    except ImportError:
        raise XltreeError("verify needs the `formulas` package. Install xltree with its extra, '.[verify]'.") from None
    for name, summarise in (("DCOUNT", len), ("DAVERAGE", statistics.fmean), ("DVARP", statistics.pvariance)):
        functions[name] = wrap_func(_database_function(summarise, schedula.EMPTY, formulas.XlError("#DIV/0!")))
    # It draws its own progress bars, whether or not anyone is watching.
    with warnings.catch_warnings(action="ignore"), redirect_stderr(io.StringIO()):
        solution = formulas.ExcelModel().loads(str(path)).finish().calculate()
    book = openpyxl.load_workbook(path, read_only=True)
    names = {name.upper(): name for name in book.sheetnames}
    book.close()
    results = {}
    for key, cells in solution.items():
        if (found := re.fullmatch(r"'\[.*\](.*)'!([A-Z]+\d+)", str(key))) and found[1].upper() in names:
            value = cells.value[0, 0]
            value = None if value is schedula.EMPTY else value.item() if hasattr(value, "item") else value
            results[names[found[1].upper()], found[2]] = value
    return results


def _database_function(summarise: Callable[[list[float]], float], empty: Any, error: Any) -> Callable[..., Any]:
    """`formulas` has none. This one takes what xltree writes, one row of criteria, and matches as Excel does."""

    def function(database: Any, field: Any, criteria: Any) -> Any:
        (headings, *records), (names, wanted) = database.tolist(), criteria.tolist()
        columns = {str(name).casefold(): position for position, name in enumerate(headings)}
        for name, criterion in zip(names, wanted):
            if criterion is not empty:
                column, meets = columns[str(name).casefold()], _criterion(criterion)
                records = [record for record in records if meets(record[column])]
        values = [value for record in records if isinstance(value := record[columns[field.casefold()]], int | float)]
        return summarise(values) if values or summarise is len else error

    return function


def _criterion(criterion: Any) -> Callable[[Any], bool]:
    if not isinstance(criterion, str):
        return lambda value: bool(value == criterion)
    sign = next((sign for sign in _OPERATORS if criterion.startswith(sign)), "")
    text = criterion[len(sign) :].casefold()
    if not sign:
        return lambda value: isinstance(value, str) and value.casefold().startswith(text)
    if re.fullmatch(r"-?[\d.]+(e[-+]?\d+)?", text):
        return lambda value: _OPERATORS[sign](value, float(text)) if isinstance(value, int | float) else sign == "<>"
    return lambda value: _OPERATORS[sign](value.casefold(), text) if isinstance(value, str) else sign == "<>"
