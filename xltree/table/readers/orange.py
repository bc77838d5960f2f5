"""Orange's headings: three rows of names, types and roles; or one row of names with flags, as in cD#iris."""

import re
from dataclasses import replace

import numpy as np

from xltree.table.grid import Declared, Grid, Role
from xltree.table.spelling import tidy

_LABELS, _NUMBERS, _TEXTS = ("d", "discrete"), ("c", "continuous"), ("s", "string", "text", "t", "time")
_ROLES = {
    **dict.fromkeys(("c", "class"), Role.TARGET),
    **dict.fromkeys(("m", "meta", "i", "ignore"), Role.IGNORED),
    **dict.fromkeys(("w", "weight"), Role.WEIGHT),
}
_FLAGGED = re.compile("(?P<role>[cmi]?)(?P<type>[DCST]?)(?<=.)#(?P<name>.+)")
_UNESCAPED_SPACE = re.compile(r"(?<!\\) ")


def as_orange_declares(grid: Grid) -> Grid:
    """The grid itself, if it has no such headings."""
    if len(grid) < 3 or grid.row_numbers[0] != 1:
        return grid
    flagged = [_FLAGGED.fullmatch(tidy(heading)) for heading in grid.row(0)]
    if 2 * sum(map(bool, flagged)) > len(flagged):
        return _without_flags(grid, flagged)
    types, roles = (_cells_of_row(grid, number) for number in (2, 3))
    keywords = {*_LABELS, *_NUMBERS, *_TEXTS}
    # Records of single letters could pass for types, but not the mostly empty row under them for roles.
    are_types = all(not kind or kind in keywords or " " in kind for kind in types)
    are_roles = "" in roles and all(word in _ROLES or "=" in word for role in roles for word in role.split())
    if not are_types or not are_roles or not (keywords & {*types} or "class" in roles):
        return grid
    kept = np.flatnonzero((grid.row_numbers == 1) | (grid.row_numbers > 3))
    return grid.take(kept).declaring(map(_declared, types, roles))


def _cells_of_row(grid: Grid, number: int) -> list[str]:
    (found,) = np.nonzero(grid.row_numbers == number)
    return [tidy(cell) for cell in grid.row(int(found[0]))] if len(found) else [""] * len(grid.columns)


def _without_flags(grid: Grid, flagged: list[re.Match[str] | None]) -> Grid:
    columns, declared = [], []
    for column, found in zip(grid.columns, flagged):
        values = [found["name"] if found and value == found.string else value for value in column.values]
        columns.append(replace(column, values=values))
        declared.append(_declared(found["type"].lower(), found["role"]) if found else Declared())
    return replace(grid, columns=columns).declaring(declared)


def _declared(kind: str, flags: str) -> Declared:
    role = next((_ROLES[word] for word in flags.split() if word in _ROLES), None)
    if kind in _TEXTS:
        return Declared((), role=role or Role.IGNORED)
    if kind in _NUMBERS or not kind:
        return Declared(is_number=bool(kind), role=role)
    listed = () if kind in _LABELS else _UNESCAPED_SPACE.split(kind)
    return Declared(tuple(label.replace("\\ ", " ") for label in listed), role=role)
