"""Recalculates a workbook, and compares each formula's result with its stored value."""

import io
import math
import re
import zipfile
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from xltree.errors import FileError
from xltree.files.reading import is_path, read_input
from xltree.xlsx.archive import ARCHIVE_DAMAGE, unpacks_too_far
from xltree.xlsx.recalculation import CannotRecalculate, recalculate
from xltree.xlsx.stored import CellKey, Result, stored_results

_BOUND = re.compile(r"(?P<sign><=|>)(?P<number>-?\d+(?:[.,]\d+)?(?:[eE][-+]?\d+)?)")


@dataclass(frozen=True)
class Mismatch:
    sheet: str
    cell: str
    stored: Result
    recalculated: Result

    def __str__(self) -> str:
        sheet, cell, stored, recalculated = self.sheet, self.cell, _shown(self.stored), _shown(self.recalculated)
        if self.stored is None:
            return f"{sheet}!{cell}: stores no value, but its formula gives {recalculated}"
        return f"{sheet}!{cell}: stores {stored}, but its formula gives {recalculated}"


@dataclass(frozen=True)
class Verification:
    formulas: int
    mismatches: tuple[Mismatch, ...]

    @property
    def ok(self) -> bool:
        return not self.mismatches


def verify(workbook: Any) -> Verification:
    """Recalculate a workbook, and list the formulas whose stored value is not what they give.

    `workbook` is a path, bytes or a binary stream.
    """
    file = read_input(workbook)
    name = str(workbook) if is_path(workbook) else file.name
    try:
        return _verify(name, file.content)
    except ARCHIVE_DAMAGE:
        raise FileError(f"{name} is not an xlsx workbook. Give one that `xltree build` wrote.") from None
    except CannotRecalculate as reason:
        raise FileError(f"{name} cannot be recalculated ({reason}). Give one that `xltree build` wrote.") from None


def _verify(name: str, content: bytes) -> Verification:
    if unpacks_too_far(zipfile.ZipFile(io.BytesIO(content)), len(content)):
        raise FileError(f"{name} unpacks to too much to read. Give a workbook that `xltree build` wrote.")
    stored = stored_results(content)
    if not stored:
        raise FileError(f"{name} has no formulas to verify. Give a workbook that `xltree build` wrote.")
    return compare(stored, recalculate(content, stored))


def compare(stored: Mapping[CellKey, Result], recalculated: Mapping[CellKey, Result]) -> Verification:
    mismatches = []
    for (sheet, cell), value in stored.items():
        result = recalculated.get((sheet, cell))
        if not _agree(value, result):
            mismatches.append(Mismatch(sheet, cell, value, result))
    return Verification(len(stored), tuple(mismatches))


def _agree(stored: Result, result: Result) -> bool:
    if stored == result:
        return True
    if isinstance(stored, int | float) and isinstance(result, int | float):
        return math.isclose(stored, result, rel_tol=1e-9, abs_tol=1e-6)
    if isinstance(stored, str) and isinstance(result, str):
        return _with_points(stored) == _with_points(result) or _are_the_same_bound(stored, result)
    # A reader cannot tell empty text from no value.
    return stored in (None, "") and result in (None, "")


def _with_points(text: str) -> str:
    """A fraction within a sentence has the decimal mark of the computer that worked it out."""
    return re.sub(r"(?<=\d),(?=\d\d\b)", ".", text)


def _are_the_same_bound(stored: str, result: str) -> bool:
    """Each program spells the number in a criterion such as <=0.00007 in its own way."""
    one, other = _BOUND.fullmatch(stored), _BOUND.fullmatch(result)
    if not one or not other or one["sign"] != other["sign"]:
        return False
    return math.isclose(_limit(one), _limit(other), rel_tol=1e-11)


def _limit(bound: re.Match[str]) -> float:
    return float(bound["number"].replace(",", "."))


def _shown(result: Result) -> str:
    """Text in quotes, and a whole number without its `.0`."""
    return repr(result).removesuffix(".0")
