"""A sheet's conditional colours, as far as they compare two values. That is how winners and mistakes are marked."""

import re

from xltree.xlsx.addresses import coordinates
from xltree.xlsx.cells import Area, Cell
from xltree.xlsx.formulas import Value

_OPERAND = r'\$?[A-Z]+\$?\d+|"[^"]*"'
_COMPARISON = re.compile(f"({_OPERAND})(=|<>)({_OPERAND})")


def highlight_at(cell: Cell) -> str:
    """The style words that hold at the cell."""
    for area, condition, style in cell.sheet.highlights:
        is_inside = area.top <= cell.row <= area.bottom and area.left <= cell.column <= area.right
        if is_inside and (found := _COMPARISON.fullmatch(condition)):
            left, sign, right = found.groups()
            if (_value(left, area, cell) == _value(right, area, cell)) == (sign == "="):
                return style
    return ""


def _value(operand: str, area: Area, cell: Cell) -> Value:
    """A reference is written for the area's corner, and moves with the cell unless it is anchored."""
    if operand.startswith('"'):
        return operand.strip('"')
    row, column = coordinates(operand.replace("$", ""))
    row += 0 if "$" in operand[1:] else cell.row - area.top
    column += 0 if operand.startswith("$") else cell.column - area.left
    value = cell.sheet.value_at(row, column)
    return "" if value is None else value
