"""Marking the submissions against the file that was kept."""

import io
from dataclasses import dataclass
from functools import lru_cache

from xltree.app.controls import as_lines
from xltree.app.desk import Desk, Watcher
from xltree.app.homework import roster_settings
from xltree.app.state import Slot
from xltree.classroom.grade.grading import Grades, grade
from xltree.errors import InputError
from xltree.files.reading import InputFile
from xltree.options import flag


@dataclass(frozen=True, eq=False)
class Marks:
    grades: Grades
    file: InputFile  # all that `grade` writes, zipped


def marks_on(desk: Desk) -> Marks | None:
    kept, submissions = desk.file(Slot.KEPT), desk.file(Slot.SUBMISSIONS)
    if not kept or not submissions:
        return None
    typed = desk.state.marking | {name: ",".join(as_lines(value)) for name, value in roster_settings(desk).items()}
    settings = tuple(sorted((name, text) for name, text in typed.items() if text))
    return _marks(kept, submissions, desk.file(Slot.NEWER_ROSTER), settings, Watcher(desk.progress))


@lru_cache(2)
def _marks(
    kept: InputFile,
    submissions: InputFile,
    roster: InputFile | None,
    settings: tuple[tuple[str, str], ...],
    watcher: Watcher,
) -> Marks:
    typed, stream = dict(settings), io.BytesIO()
    grades = grade(
        kept,
        submissions,
        stream,
        roster=roster,
        id_column=typed.get("id_column"),
        name_column=typed.get("name_column"),
        encoding=typed.get("encoding"),
        item=typed.get("item"),
        out_of=_number("out_of", typed["out_of"]) if "out_of" in typed else None,
        typed_credit=_number("typed_credit", typed.get("typed_credit", "1")),
        progress=watcher.progress,
    )
    return Marks(grades, InputFile("marks.zip", stream.getvalue()))


def _number(control: str, typed: str) -> float:
    try:
        return float(typed)
    except ValueError:
        raise InputError(f"{flag(control)} needs a number, not '{typed}'.") from None
