"""Reads a class list: a course system's export as it was downloaded, or any table of ids and names."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import dropwhile, product
from typing import Any, NamedTuple

from xltree.classroom.course_systems.known import SYSTEMS
from xltree.classroom.course_systems.roster import Item, Member, Roster
from xltree.classroom.course_systems.system import System
from xltree.errors import InputError
from xltree.files.reading import is_frame, read_input
from xltree.options import Options
from xltree.table.grid import Grid
from xltree.table.numbers import parse_number
from xltree.table.others import load_as_typed
from xltree.table.readers.dispatch import read_grids
from xltree.table.spelling import find_names, fold, match_name, tidy
from xltree.words import listing, plural

# A header may stand under a title, or under Excel's `sep=` line.
_TOP_ROWS, _SAMPLE_ROWS = 3, 200
_DECIMAL_COMMA = re.compile(r"[\d. ]+,\d\d?")


class _Row(dict[str, str]):
    """Its headings match whatever their capitals, which vary between a system's versions."""

    def __init__(self, headings: Sequence[str], cells: Sequence[str], place: str) -> None:
        super().__init__(zip(map(fold, headings), cells))
        self.place = place

    def __getitem__(self, heading: str) -> str:
        return super().__getitem__(fold(heading))

    def get(self, heading: str, default: Any = "") -> Any:
        return super().get(fold(heading), default)


@dataclass(frozen=True)
class _Export:
    grid: Grid
    system: System | None
    headings: list[str]
    rows: list[_Row]
    translations: dict[str, str] = field(default_factory=dict)

    def named(self, typed: Sequence[str]) -> list[str]:
        """The headings that an option names, as the file has them; but given in English."""
        english = {own: heading for heading, own in self.translations.items()}
        exported = [self.translations.get(heading, heading) for heading in self.headings]
        return [english.get(heading, heading) for heading in find_names(typed, exported)]

    def present(self, headings: Sequence[str]) -> list[str]:
        return [heading for heading in headings if match_name(heading, self.headings)]

    def id_in(self, row: _Row, heading: str) -> str:
        prefixes = {fold(name): prefix for name, prefix in self.system.prefixes.items()} if self.system else {}
        return re.sub(f"^{prefixes.get(fold(heading), '')}", "", row[heading])


class _Columns(NamedTuple):
    ids: list[str]  # the one that serves as the id comes first
    names: list[str]


def read_roster(given: Any, options: Options, earlier: Roster, notices: list[str]) -> Roster:
    """Those who are on the `earlier` list keep the ids that they have there."""
    export = _read_export(given, options, earlier)
    rows, pretend = _students(export)
    if not rows:
        raise InputError(f"{export.grid.name} lists no students. Download the class list again.")
    columns = _Columns(_id_headings(export, rows, options, earlier), _name_headings(export, options, earlier))
    roster = Roster(_members(export, rows, columns, earlier), columns.ids[0], export.system)
    roster = replace(roster, name_headings=columns.names, translations=export.translations)
    notices += _notices(export, roster, columns, pretend)
    return _with_items(roster, export, rows)


def _read_export(given: Any, options: Options, earlier: Roster) -> _Export:
    source = given if is_frame(given) else read_input(given)
    grid = next(read_grids(source, Options(encoding=options.encoding)))
    sample = [[tidy(cell) for cell in grid.row(row)] for row in range(min(_SAMPLE_ROWS, len(grid)))]
    for top, system in product(range(min(_TOP_ROWS, len(grid))), SYSTEMS):
        headings = sample[top]
        translations = {} if _is_export_of(system, headings) else system.translate(headings, sample[top + 1 :])
        english = {own: heading for heading, own in translations.items()}
        headings = [english.get(heading, heading) for heading in headings]
        if _is_export_of(system, headings):
            columns = dict(zip(headings, range(len(headings))))
            return replace(_gather(grid, system, columns, range(top + 1, len(grid))), translations=translations)
    known_headings = [options.id_column or earlier.id_heading, *(options.name_column or ["name"])]
    found = load_as_typed(source, options, known_headings)
    return _gather(found.grid, None, found.columns, found.rows.tolist())


def _gather(grid: Grid, system: System | None, columns: dict[str, int], rows: Sequence[int]) -> _Export:
    def read(row: int) -> _Row:
        cells = [tidy(grid.columns[column].at(row)) for column in columns.values()]
        return _Row(list(columns), cells, f"{grid.name}, row {grid.row_numbers[row]}")

    return _Export(grid, system, list(columns), [read(row) for row in rows])


def _is_export_of(system: System, headings: list[str]) -> bool:
    """A column called id is the instructor's own word, unless it is the system's."""
    if match_name("id", headings) and not match_name("id", list(system.ids)):
        return False
    return all(any(re.fullmatch(sign, heading, re.IGNORECASE) for heading in headings) for sign in system.signs)


def _students(export: _Export) -> tuple[list[_Row], int]:
    """Their rows, and how many pretend students were left out."""
    system, rows = export.system, export.rows
    if not system:
        return rows, 0
    if system.has_rows_above:
        rows = list(dropwhile(lambda row: not row[system.key], rows))
    real = [row for row in rows if not system.is_pretend(row)]
    return real, len(rows) - len(real)


def _id_headings(export: _Export, rows: list[_Row], options: Options, earlier: Roster) -> list[str]:
    """First the one that most earlier ids are in; else the best that tells every student apart."""
    headings = export.present(list(export.system.ids) if export.system else [earlier.id_heading])
    if options.id_column:
        chosen, *_ = export.named([options.id_column])
        return [chosen, *(heading for heading in headings if export.system and fold(heading) != fold(chosen))]
    headings = headings or export.present(["id"])
    if not headings:
        raise InputError(
            f"{export.grid.name} has no column 'id', and is not a course system's export that xltree knows. "
            f"Choose --id-column and --name-column from: {listing(export.headings, 'or')}."
        )
    known = {member.id for member in earlier.members}

    def merit(heading: str) -> tuple[int, bool]:
        ids = {export.id_in(row, heading) for row in rows} - {""}
        return len(ids & known), len(ids) == len(rows)

    return sorted(headings, key=merit, reverse=True)


def _name_headings(export: _Export, options: Options, earlier: Roster) -> list[str]:
    if options.name_column:
        return export.named(options.name_column)
    choices = [earlier.name_headings, *(export.system.names if export.system else [["name"]])]
    return next((list(choice) for choice in choices if choice and export.present(choice) == list(choice)), [])


def _members(export: _Export, rows: list[_Row], columns: _Columns, earlier: Roster) -> list[Member]:
    earlier_ids = {pair: member.id for member in earlier.members for pair in member.ids.items()}
    earlier_names = {member.id: member.name for member in earlier.members}
    copied = export.present(export.system.upload) if export.system else columns.ids
    members: dict[str, Member] = {}
    for row in rows:
        ids = {heading: student for heading in columns.ids if (student := export.id_in(row, heading))}
        if not ids:
            raise InputError(f"{row.place}: the id is empty. Give each student an id of their own.")
        student = next((earlier_ids[pair] for pair in ids.items() if pair in earlier_ids), next(iter(ids.values())))
        if student in members:
            raise InputError(f"{row.place}: the id {student} is there twice. Give each student an id of their own.")
        name = tidy(" ".join(row[heading] for heading in columns.names)) or earlier_names.get(student, "")
        members[student] = Member(student, name, ids, {heading: row[heading] for heading in copied})
    return list(members.values())


def _with_items(roster: Roster, export: _Export, students: list[_Row]) -> Roster:
    system = export.system
    if not system:
        return roster
    matches = [found for heading in export.headings if (found := re.fullmatch(system.item, heading, re.IGNORECASE))]
    maxima = [
        system.maximum(export.rows, found.string) if system.maximum else found.groupdict().get("maximum", "")
        for found in matches
    ]
    mark = "," if any(map(_DECIMAL_COMMA.fullmatch, maxima)) else "."
    items = []
    for found, written in zip(matches, maxima):
        maximum = parse_number(written, mark)
        has_marks = any(math.isfinite(parse_number(row[found.string], mark)) for row in students)
        exempt = [member.id for member, row in zip(roster.members, students) if system.is_exempt(row, found.string)]
        title = roster.as_exported(found["title"])
        items.append(Item(found.string, title, maximum if maximum > 0 else None, has_marks, exempt))
    return replace(roster, items=items, decimal_mark=mark, separator=";" if export.grid.separator == ";" else ",")


def _notices(export: _Export, roster: Roster, columns: _Columns, pretend: int) -> list[str]:
    file, kind = export.grid.name, export.system.export if export.system else "a class list"
    students, ids = plural(len(roster.members), "student"), roster.as_exported(roster.id_heading)
    if names := listing(f"'{roster.as_exported(heading)}'" for heading in columns.names):
        notices = [f"{file} is {kind} of {students}, with ids from '{ids}' and names from {names}."]
    else:
        notices = [
            f"{file} is {kind} of {students}, with ids from '{ids}' and no names. Give --name-column, since it may "
            "take a name to tell who uploaded a file."
        ]
    if pretend:
        notices.append(f"Left out {plural(pretend, 'test student')}.")
    notices += [f"{file}: {notice}" for notice in export.grid.notices]
    accented = [member.name for member in roster.members if not member.name.isascii()]
    if export.grid.notices and accented:
        notices.append(f"Check these names: {listing(accented, most=4)}.")
    return notices
