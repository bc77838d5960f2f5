"""The table as it was found, and the part that each column plays."""

from enum import StrEnum, auto
from typing import Any

from xltree.app.controls import as_lines
from xltree.app.desk import Desk
from xltree.errors import InputError
from xltree.options import OPTIONS, Group, resolve
from xltree.table.load import find_training_table
from xltree.table.locate import Located
from xltree.table.model import Table
from xltree.table.spelling import find_names


class Part(StrEnum):
    TARGET = auto()
    LABELS = auto()
    NUMBERS = auto()
    WEIGHT = auto()
    IGNORED = auto()


PART_WORDS = {
    Part.TARGET: "To predict",
    Part.LABELS: "Labels",
    Part.NUMBERS: "Numbers",
    Part.WEIGHT: "Counts the records",
    Part.IGNORED: "Left out",
}
# The options that name a column with each part.
_OPTIONS_OF: dict[str, list[str]] = {
    Part.TARGET: ["target"],
    Part.LABELS: ["use", "categorical"],
    Part.NUMBERS: ["use"],
    Part.WEIGHT: ["weight"],
    Part.IGNORED: ["ignore"],
}


def find(desk: Desk) -> Located:
    """Even where something else is wrong, so that it can be put right beside the table."""
    settings = {name: value for name, value in desk.state.settings.items() if OPTIONS[name].group is Group.READING}
    return find_training_table(desk.lesson.data, resolve(settings), for_workbook=True)


def part_of(table: Table, name: str) -> Part:
    if name == table.target_name:
        return Part.TARGET
    if name == table.weight_name:
        return Part.WEIGHT
    if name not in table.attribute_names:
        return Part.IGNORED
    return Part.NUMBERS if table[name].numeric else Part.LABELS


def give_part(settings: dict[str, Any], columns: list[str], column: str, part: str) -> None:
    """With no part, the column goes back to what it is recognised as."""
    for option in ("target", "weight", "use", "categorical", "ignore"):
        named: list[str] = []
        for typed in as_lines(settings.pop(option, None)):
            try:
                named += [name for name in find_names([typed], columns) if name != column]
            except InputError:
                named.append(typed)  # it stays, with its error
        if option in _OPTIONS_OF.get(part, []):
            named.append(column)
        if named:
            settings[option] = named if OPTIONS[option].repeats else named[-1]
