"""What Excel would refuse or offer to repair. openpyxl checks little of it."""

import math
import re
from collections.abc import Sequence

from xltree.errors import XltreeError
from xltree.xlsx.cells import ROW, Strip
from xltree.xlsx.formulas import Value
from xltree.xlsx.sheet import Sheet

MAX_ROWS, MAX_COLUMNS = 1_048_576, 16_384
MAX_TEXT, MAX_FORMULA, MAX_LITERAL = 32_767, 8_192, 255
MAX_NESTING, MAX_ARGUMENTS, MAX_LINKS = 64, 255, 65_530

_CONTROL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_LITERAL = re.compile('"((?:[^"]|"")*)"')


class ExcelLimitError(XltreeError):
    def __init__(self, where: str, fault: str) -> None:
        super().__init__(
            f"Excel could not open this workbook, so none was written: {where} has {fault}. "
            "Make the tree smaller with --max-depth or --ignore, or shorten the longest labels."
        )


def _length(text: str) -> int:
    """Excel counts UTF-16 units."""
    return len(text) if text.isascii() else len(text.encode("utf-16-le", "surrogatepass")) // 2


def _value_fault(value: Value | None) -> str | None:
    if isinstance(value, str):
        if len(value) > MAX_TEXT // 2 and _length(value) > MAX_TEXT:
            return f"text of more than {MAX_TEXT:,} characters"
        return "a control character" if _CONTROL.search(value) else None
    return None if value is None or math.isfinite(value) else "a number that is not finite"


def _formula_fault(formula: str) -> str | None:
    if _CONTROL.search(formula):
        return "a control character"
    if len(formula) < 2 * MAX_NESTING:
        return None
    if _length(formula) >= MAX_FORMULA:
        return f"a formula of more than {MAX_FORMULA:,} characters"
    if any(_length(text.replace('""', '"')) > MAX_LITERAL for text in _LITERAL.findall(formula)):
        return f"text of more than {MAX_LITERAL} characters inside a formula"
    if formula.count("(") <= MAX_NESTING and formula.count(",") < MAX_ARGUMENTS:
        return None
    arguments = [1]
    for mark in re.findall("[(),]", _LITERAL.sub("", formula)):
        if mark == "(":
            arguments.append(1)
        elif mark == ")":
            arguments.pop()
        else:
            arguments[-1] += 1
        if len(arguments) > MAX_NESTING + 1 or arguments[-1] > MAX_ARGUMENTS:
            return f"a formula of more than {MAX_NESTING} levels or {MAX_ARGUMENTS} arguments"
    return None


def _sheet_fault(sheet: Sheet) -> str | None:
    if not 0 < _length(sheet.name) <= 31 or re.search(r"[\[\]:*?/\\]|^'|'$", sheet.name):
        return "a name that is too long or has one of []:*?/\\"
    if sheet.bottom > MAX_ROWS or sheet.last_column > MAX_COLUMNS:
        return f"more than {MAX_ROWS:,} rows or {MAX_COLUMNS:,} columns"
    if sum(cell.link is not None for cell in sheet) > MAX_LINKS:
        return f"more than {MAX_LINKS:,} links"
    for cell in sheet:
        for step in range(1, cell.span):
            covered = sheet.cells.get((cell.row, cell.column + step))
            if covered and (covered.span > 1 or covered.value is not None):
                return f"overlapping cells at {covered.address}"
    if any("!" in _LITERAL.sub("", highlight.condition) for highlight in sheet.highlights):
        return "a conditional format that refers to another sheet"
    lists = [dropdown.source for dropdown in sheet.dropdowns if dropdown.source.startswith('"')]
    if any(_length(choices) > MAX_LITERAL + 2 for choices in lists):
        return f"a dropdown list of more than {MAX_LITERAL} characters"
    last_formulas = (run.formula.replace(ROW, str(run.area.bottom)) for run in sheet.filled_down)
    faults = [*map(_strip_fault, sheet.strips), *map(_formula_fault, last_formulas)]
    return next(filter(None, faults), None)


def _strip_fault(strip: Strip) -> str | None:
    doubtful = (value for value in strip.values if not (isinstance(value, float) and math.isfinite(value)))
    longest_formula = strip.head.sheet.resolve(strip.formula).replace(ROW, str(strip.area.bottom))
    return next(filter(None, map(_value_fault, doubtful)), None) or _formula_fault(longest_formula)


def enforce(sheets: Sequence[Sheet]) -> None:
    if len({sheet.name.casefold() for sheet in sheets}) < len(sheets):
        raise ExcelLimitError("it", "two sheets of one name")
    for sheet in sheets:
        if fault := _sheet_fault(sheet):
            raise ExcelLimitError(f"the sheet {sheet.name}", fault)
        for cell in sheet:
            if fault := _value_fault(cell.value) or (cell.formula and _formula_fault(cell.formula)):
                raise ExcelLimitError(f"{sheet.name}!{cell.address}", fault)
