"""Looks that mean the same on every sheet."""

from xltree.planner.tree import Place, Stop
from xltree.xlsx.cells import Cell
from xltree.xlsx.formulas import Expression, Formula, Value
from xltree.xlsx.sheet import Line, Sheet
from xltree.xlsx.theme import PALETTE, look, overlaid

# Beside a number that no formula gives.
COMPUTED = "computed by xltree"

_CLASS_COLOURS = sum(name.startswith("class") for name in PALETTE)


def class_style(position: int) -> str:
    return f"class{position % _CLASS_COLOURS}"


def node_style(place: Place) -> str:
    """A leaf has its class's colour."""
    if place.children or place.node.stop is Stop.UNLISTED or place.table.target.numeric:
        return "question"
    return class_style(int(place.node.prediction))


def add_derived(line: Line, formula: str, value: Value, style: str) -> Cell:
    """With no formula, the value is set in italics, as computed by xltree."""
    return line.add(Formula(formula, value), style) if formula else line.add(value, f"fixed {style}")


def in_text(count: Cell) -> Expression:
    """A count within a sentence, where a fraction would show all its digits. `words.amount` gives the same."""
    return Expression(f"{count}" if isinstance(count.stored, int) else f"FIXED({count}+1E-9,2,TRUE)")


def show_fractions(sheet: Sheet) -> None:
    """Counts are shown as whole numbers, unless weights or sharing have made them fractions."""
    for cell in sheet:
        if (
            isinstance(cell.value, float)
            and abs(cell.value - round(cell.value)) > 1e-9
            and look(cell.style).format == "0"
        ):
            cell.style = overlaid(cell.style, "", "0.00")
