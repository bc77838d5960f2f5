"""The class list."""

from typing import Any

from xltree.errors import InputError
from xltree.options import Options
from xltree.table.others import load_as_typed
from xltree.table.spelling import find_name, match_name, tidy


def read_roster(roster: Any) -> dict[str, str]:
    """Each student's name, by id."""
    found = load_as_typed(roster, Options(), ["id", "name"])
    columns = list(found.columns)
    id_column, name_column = find_name("id", columns), match_name("name", columns)
    ids, names = found.cells(id_column), found.cells(name_column) if name_column else None
    students: dict[str, str] = {}
    for record in range(len(found.rows)):
        student, place = tidy(ids.at(record)), found.address(id_column, record)
        if not student:
            raise InputError(f"{place}: the id is empty. Give each student an id of their own.")
        if student in students:
            raise InputError(f"{place}: the id {student} is there twice. Give each student an id of their own.")
        students[student] = tidy(names.at(record)) if names else ""
    return students
