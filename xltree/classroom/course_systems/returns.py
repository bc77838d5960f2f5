"""What goes back to a course system: upload.csv, and the names of the files in a zip for its students."""

import re
from collections.abc import Mapping
from dataclasses import replace
from pathlib import PurePosixPath

from xltree.classroom.course_systems.downloads import Upload
from xltree.classroom.course_systems.roster import Item, Member, Roster
from xltree.classroom.course_systems.system import SCORES
from xltree.errors import InputError, suggest
from xltree.render.csv_text import as_csv
from xltree.table.spelling import fold, tidy
from xltree.words import listing, number, plural

UPLOAD = "upload.csv"

_UNSAFE_IN_A_FOLDER = re.compile(r'[_/\\:*?"<>|]|^[.~]')
_NEWER_EXPORT = "If the column is newer than the class list, download that again and give it with --roster."


def choose_item(roster: Roster, typed: str | None, title: str, notices: list[str]) -> Item | None:
    """The column that the scores go in. `title` is the assignment's."""
    system, items = roster.system, roster.items
    if not roster.members:
        if typed:
            raise InputError("--item needs a class list. Give the course system's export with --roster.")
        return None
    if not system:
        return Item(typed, typed) if typed else None
    if system.is_one_item or (len(items) == 1 and not typed):
        return items[0]
    if typed:
        return _item_named(typed, roster)
    if not items and system.is_mapped_by_hand:
        return Item(title, title)
    if items:
        choices = listing((f"'{name}'" for name in item_names(items)), "or", most=len(items))
        notices.append(f"There is no {UPLOAD} until --item names the column for the scores: {choices}.")
    else:
        notices.append(f"There is no {UPLOAD}, since the class list has no column for marks. {_NEWER_EXPORT}")
    return None


def item_names(items: list[Item]) -> list[str]:
    """Their titles, but whole headings where two share one."""
    titles = [fold(item.title) for item in items]
    return [item.title if titles.count(fold(item.title)) == 1 else item.heading for item in items]


def _item_named(typed: str, roster: Roster) -> Item:
    assert roster.system
    wanted = fold(tidy(typed))
    matches = [item for item in roster.items if wanted in (fold(item.heading), fold(item.title))]
    if len(matches) == 1:
        return matches[0]
    if matches:
        headings = listing((f"'{item.heading}'" for item in matches), "or")
        raise InputError(f"Several columns are called '{typed}'. Give --item the whole heading: {headings}.")
    if roster.system.is_mapped_by_hand:
        return Item(typed, typed)
    suggestion = f"{suggest(typed, item_names(roster.items))} " if roster.items else ""
    raise InputError(f"The class list has no column for marks called '{typed}'. {suggestion}{_NEWER_EXPORT}")


def upload_csv(
    roster: Roster, item: Item, scores: Mapping[str, float], max_score: float, notices: list[str]
) -> bytes | None:
    """A row only for each student who has a score: an empty cell would erase a grade."""
    if not item.maximum and roster.system and not roster.system.is_mapped_by_hand:
        notices.append(f"There is no {UPLOAD}, since '{item.title}' is not worth any points. Give --out-of if it is.")
        return None
    if not item.maximum:
        notices.append(
            f"The class list does not give the maximum of '{item.title}', so the scores in {UPLOAD} are out of "
            f"{number(max_score)}. For another maximum, use --out-of."
        )
        item = replace(item, maximum=max_score)
    assert item.maximum is not None
    listed = [member for member in roster.members if member.cells]
    members = [member for member in listed if member.id in scores and member.id not in item.exempt]
    scale = item.maximum / (max_score or 1)
    if exempt := [student for student in item.exempt if student in scores]:
        notices.append(f"Not in {UPLOAD}, as they are excused or their mark is locked: {listing(exempt)}.")
    if unlisted := scores.keys() - {member.id for member in listed}:
        notices.append(f"Not in {UPLOAD}, as they are not on the class list: {listing(sorted(unlisted))}.")
    if not members:
        notices.append(f"There is no {UPLOAD}, since nobody on the class list has a score.")
        return None
    headings = _upload_headings(roster, listed)

    def cell(member: Member, heading: str) -> str:
        if heading == SCORES:
            return number(round(scores[member.id] * scale, 2)).replace(".", roster.decimal_mark)
        stand_ins = roster.system.stand_ins if roster.system else {}
        return member.cells[heading] if heading in member.cells else stand_ins[heading].format(name=member.name)

    notices.append(f"{UPLOAD} has {plural(len(members), 'score')} for '{item.title}', out of {number(item.maximum)}.")
    if item.has_marks:
        notices.append(f"'{item.title}' holds marks already, which those would replace.")
    return as_csv(
        [roster.as_exported(item.heading if heading == SCORES else heading) for heading in headings],
        ([cell(member, heading) for heading in headings] for member in members),
        roster.separator,
        roster.system.encoding if roster.system else "utf-8",
    )


def _upload_headings(roster: Roster, members: list[Member]) -> list[str]:
    """An id that some students lack is left out: Moodle gives a row with no id to the student above it."""
    system = roster.system
    if not system:
        return [roster.id_heading, SCORES]
    headings = []
    for heading in system.upload:
        is_held = all(heading in (member.ids if heading in system.ids else member.cells) for member in members)
        if is_held or heading == SCORES or heading in system.stand_ins:
            headings.append(heading)
    if not set(headings) & set(system.ids):
        raise InputError(
            f"No id in the class list is given for every student, as {UPLOAD} needs. Export their emails too."
        )
    return headings


def name_back(upload: Upload) -> str:
    """The path that the file was downloaded under, for a workbook."""
    first, last = upload.path[0], upload.path[-1]
    is_folder = len(upload.path) > 1 and not first.lower().endswith(".zip")
    path = PurePosixPath(first, last) if is_folder else PurePosixPath(first)
    return str(path.with_suffix(".xlsx"))


def name_to(roster: Roster, member: Member, file_name: str) -> str | None:
    """The path under which the system gives this student a file, if it can without an upload of theirs."""
    if not roster.system or not roster.system.folder or not roster.key_of(member):
        return None
    name = _UNSAFE_IN_A_FOLDER.sub(" ", member.name).strip() or "Participant"
    return f"{roster.system.folder.format(name=name, key=roster.key_of(member))}/{file_name}"
