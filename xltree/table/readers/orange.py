"""Orange's headings: three rows of names, types and roles; or one row of names with flags, as in cD#iris."""

import re
from dataclasses import replace

import numpy as np

from xltree.table.grid import Declared, Grid, Role
from xltree.table.spelling import tidy

_LABELS, _NUMBERS, _TIMES = ("d", "discrete"), ("c", "continuous"), ("t", "time")
_TEXTS = ("s", "string", "text", *_TIMES)
_ROLES = {
    **dict.fromkeys(("c", "class"), Role.TARGET),
    **dict.fromkeys(("m", "meta", "i", "ignore"), Role.IGNORED),
    **dict.fromkeys(("w", "weight"), Role.WEIGHT),
}
_FLAGGED = re.compile("(?P<role>[cmi]?)(?P<type>[DCST]?)(?<=.)#(?P<name>.+)")
_UNESCAPED_SPACE = re.compile(r"(?<!\\) ")
_MOST_TITLE_ROWS = 10


def as_orange_declares(grid: Grid) -> Grid:
    """The grid itself, if it has no such headings."""
    for top in range(min(_MOST_TITLE_ROWS, len(grid) - 2)):
        if declared := _declared_from(grid, top):
            return declared
    return grid


def _declared_from(grid: Grid, top: int) -> Grid | None:
    flagged = [_FLAGGED.fullmatch(tidy(heading)) for heading in grid.row(top)]
    if 2 * sum(map(bool, flagged)) > grid.filled_counts[top]:
        return _without_margins(_without_flags(grid.take(np.arange(top, len(grid))), flagged))
    second, third = ([tidy(cell) for cell in grid.row(top + below)] for below in (1, 2))
    # Either row may be left empty, and is then only a gap.
    empty, gaps = [""] * len(second), np.diff(grid.row_numbers[top : top + 3]) > 1
    if _are_types(second) and _are_roles(third):
        types, roles, first_record = second, third, top + 3
    elif _are_types(second) and gaps[1]:
        types, roles, first_record = second, empty, top + 2
    elif gaps[0] and _are_roles(second) and "class" in second:
        types, roles, first_record = empty, second, top + 2
    else:
        return None
    kept = np.array([top, *range(first_record, len(grid))])
    return _without_margins(grid.take(kept).declaring(map(_declared, types, roles)))


def _are_types(cells: list[str]) -> bool:
    """Each is a keyword, or a list of labels."""
    keywords = {*_LABELS, *_NUMBERS, *_TEXTS}
    return all(not cell or cell in keywords or " " in cell for cell in cells) and bool(keywords & {*cells})


def _are_roles(cells: list[str]) -> bool:
    """Records of single letters could pass for types, but not the mostly empty row under them for roles."""
    return "" in cells and all(word in _ROLES or "=" in word for cell in cells for word in cell.split())


def _without_margins(grid: Grid) -> Grid:
    return replace(grid, columns=[column for column in grid.columns if column.codes.any()])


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
        return Declared((), is_date=kind in _TIMES, role=role or Role.IGNORED)
    if kind in _NUMBERS or not kind:
        return Declared(is_number=bool(kind), role=role)
    listed = () if kind in _LABELS else _UNESCAPED_SPACE.split(kind)
    return Declared(tuple(label.replace("\\ ", " ") for label in listed), role=role)
