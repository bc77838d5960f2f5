"""Looks that mean the same on every sheet."""

from xltree.planner.tree import Place
from xltree.xlsx.cells import Cell
from xltree.xlsx.formulas import Formula, Value
from xltree.xlsx.sheet import Line
from xltree.xlsx.theme import PALETTE

# Beside a number that no formula gives.
COMPUTED = "computed by xltree"

_CLASS_COLOURS = sum(name.startswith("class") for name in PALETTE)


def class_style(position: int) -> str:
    return f"class{position % _CLASS_COLOURS}"


def node_style(place: Place) -> str:
    """A leaf has its class's colour."""
    if place.children or place.table.target.numeric:
        return "question"
    return class_style(int(place.node.prediction))


def add_derived(line: Line, formula: str, value: Value, style: str) -> Cell:
    """With no formula, the value is set in italics, as computed by xltree."""
    return line.add(Formula(formula, value), style) if formula else line.add(value, f"fixed {style}")
