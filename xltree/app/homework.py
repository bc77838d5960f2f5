"""Setting homework, whose folder is a zip in memory."""

import io
import re
import tempfile
import zipfile
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path, PurePosixPath
from typing import Any

from xltree.app.controls import as_lines
from xltree.app.desk import Desk, unzipped
from xltree.app.state import Slot, State
from xltree.classroom.assign.assigning import Assigned, add_students, assign, to_hand_out
from xltree.classroom.assignment import Assignment
from xltree.classroom.steps import TEST_STEPS, USUAL_STEPS, Step
from xltree.classroom.storage import MANIFEST, read_assignment
from xltree.errors import InputError
from xltree.files.reading import InputFile
from xltree.files.seal import sealed_zip
from xltree.files.writing import digest
from xltree.options import Group, Options, parse_settings
from xltree.table.spelling import find_names

HOMEWORK_GROUPS = (Group.ASSIGNING, Group.ROSTER)
_ROSTER_OPTIONS = ("id_column", "name_column", "encoding")
# A browser numbers a file that it has downloaded before.
_ENDING = re.compile(r"(-class-of-\d+)?(-keep)?( ?\(\d+\))?\.zip$")


@dataclass(frozen=True, eq=False)
class Kept:
    """The file that the instructor keeps."""

    file: InputFile
    assignment: Assignment
    contents: dict[str, bytes]  # by their paths within the assignment's folder

    @property
    def stem(self) -> str:
        """What the names of this homework's files begin with."""
        return _ENDING.sub("", self.file.name)

    @property
    def hand_out(self) -> InputFile:
        """One file, or a zip of them."""
        place, stem = to_hand_out(self.assignment), self.stem
        within = {path: content for path, content in self.contents.items() if f"{path}/".startswith(f"{place}/")}
        if not within:
            raise InputError(f"{self.file.name} has lost the files to hand out. Restore it from a copy.")
        if len(within) > 1:
            by_name = {PurePosixPath(path).name: content for path, content in within.items()}
            return InputFile(f"{stem}-hand-out.zip", sealed_zip(by_name))
        ((path, content),) = within.items()
        return InputFile(f"{stem}-hand-out{PurePosixPath(path).suffix}", content)


@lru_cache(2)
def open_kept(file: InputFile) -> Kept:
    assignment, contents = read_assignment(file).assignment, unzipped(file)
    folder = next(path for path in contents if path.endswith(MANIFEST)).removesuffix(MANIFEST)
    inside = {path.removeprefix(folder): content for path, content in contents.items() if path.startswith(folder)}
    return Kept(file, assignment, inside)


def kept_on(desk: Desk) -> Kept | None:
    file = desk.file(Slot.KEPT)
    return open_kept(file) if file else None


def asked_steps(desk: Desk) -> set[Step]:
    named = find_names(as_lines(desk.state.settings.get("ask")), list(Step), "step")
    return set(map(Step, named)) or set(USUAL_STEPS)


def make_homework(desk: Desk) -> None:
    if desk.state.is_unsaved and desk.state.is_handed_out:
        raise InputError(
            "Download the file to keep first. Without it, what you downloaded to hand out cannot be marked."
        )
    settings, stream = desk.settings(*HOMEWORK_GROUPS), io.BytesIO()
    if "ask" in settings and not desk.study.test:
        # The steps on test records are not offered without any.
        settings["ask"] = [step for step in asked_steps(desk) if step not in TEST_STEPS]
    done = assign(desk.lesson, stream, desk.file(Slot.ROSTER), progress=desk.progress, **settings)
    # Its code pairs what is handed out with what is kept.
    code = digest(read_assignment(stream.getvalue()).manifest)[:4]
    _keep(desk, InputFile(f"{desk.lesson.name}-{code}-keep.zip", stream.getvalue()), done, desk.study.notices)
    desk.state.made_from = desk.summary(*HOMEWORK_GROUPS)
    forget_marking(desk.state)


def roster_settings(desk: Desk) -> dict[str, Any]:
    return {name: desk.state.settings.get(name) for name in _ROSTER_OPTIONS}


def forget_marking(state: State) -> None:
    """Other homework has other submissions, and another column in the gradebook."""
    state.marking = {}
    for slot in (Slot.SUBMISSIONS, Slot.NEWER_ROSTER):
        state.files.pop(slot, None)


def add_late_students(desk: Desk, roster: InputFile) -> None:
    kept = kept_on(desk)
    assert kept
    options = Options(**parse_settings(roster_settings(desk)))
    with tempfile.TemporaryDirectory() as scratch:
        # zipfile keeps every name inside the folder.
        zipfile.ZipFile(io.BytesIO(sealed_zip(kept.contents))).extractall(scratch)
        folder = Path(scratch)
        done = add_students(folder, roster, options, desk.progress)
        files = {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}
    was_current, zipped = desk.state.made_from == desk.summary(*HOMEWORK_GROUPS), sealed_zip(files)
    students = read_assignment(zipped).assignment.students
    _keep(desk, InputFile(f"{kept.stem}-class-of-{len(students)}-keep.zip", zipped), done, ())
    # So that making the homework again would not leave them out.
    desk.put(Slot.ROSTER, roster)
    if was_current:
        desk.state.made_from = desk.summary(*HOMEWORK_GROUPS)
    desk.state.homework_notices.insert(0, f"Students added or renamed: {len(done.written)}. Keep the new file.")


def _keep(desk: Desk, file: InputFile, done: Assigned, shown_elsewhere: tuple[str, ...]) -> None:
    desk.put(Slot.KEPT, file)
    state = desk.state
    state.homework_notices = [notice for notice in done.notices if notice not in shown_elsewhere]
    state.is_unsaved, state.is_handed_out, state.book = True, False, ""
