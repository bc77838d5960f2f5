"""Works out a workbook's formulas afresh with formualizer, which loads none of their stored results."""

from collections.abc import Iterable
from typing import Any, cast

from openpyxl.utils.cell import coordinate_to_tuple

from xltree.errors import XltreeError
from xltree.xlsx.archive import MAX_UNPACKED_BYTES
from xltree.xlsx.disguise import disguised, undisguised
from xltree.xlsx.stored import CellKey, Result

_LOAD_LIMITS = dict.fromkeys(("max_input_bytes", "max_expanded_bytes", "max_part_bytes"), MAX_UNPACKED_BYTES)
_ERROR_TEXTS = {
    "Div": "#DIV/0!",
    "Na": "#N/A",
    "Name": "#NAME?",
    "Null": "#NULL!",
    "Num": "#NUM!",
    "Ref": "#REF!",
    "Value": "#VALUE!",
}


class CannotRecalculate(Exception):
    """formualizer refuses the workbook, for the reason given."""


def recalculate(workbook: bytes, cells: Iterable[CellKey]) -> dict[CellKey, Result]:
    """What each of `cells` gives."""
    book = _evaluated(disguised(workbook))
    return {(sheet, address): _result(book.get_value(sheet, *coordinate_to_tuple(address))) for sheet, address in cells}


def _evaluated(workbook: bytes) -> Any:
    try:
        import formualizer
    except ImportError:
        raise XltreeError("verify needs the `formualizer` package. Install it, or install xltree again.") from None
    try:
        book = formualizer.load_workbook_bytes(workbook, load_limits=_LOAD_LIMITS)
        book.set_temporal_egress("serial")  # a date stays the number that the file stores
        book.evaluate_all()
    except (OSError, RuntimeError, formualizer.ExcelEvaluationError, formualizer.FormualizerHostError) as error:
        raise CannotRecalculate(" ".join(str(error).split())) from None
    return book


def _result(value: Any) -> Result:
    if isinstance(value, str):
        return undisguised(value)
    if isinstance(value, dict):
        kind = value["kind"]
        return _ERROR_TEXTS.get(kind, f"#{kind.upper()}!")
    return cast(Result, value)
