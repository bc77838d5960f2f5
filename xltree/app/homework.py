"""Setting homework and marking it, with files that are zips in memory."""

import io
import tempfile
import zipfile
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path, PurePosixPath

from xltree.app.controls import as_lines
from xltree.app.desk import Desk, Watcher, unzipped
from xltree.app.state import Slot
from xltree.classroom.assign.assigning import Assigned, add_students, assign, to_hand_out
from xltree.classroom.assignment import Assignment
from xltree.classroom.grade.grading import Grades, grade
from xltree.classroom.steps import TEST_STEPS, USUAL_STEPS, Step
from xltree.classroom.storage import MANIFEST, fingerprint, read_assignment
from xltree.errors import InputError
from xltree.files.reading import InputFile
from xltree.files.seal import sealed_zip
from xltree.options import Group, Options, flag, parse_settings
from xltree.table.spelling import find_names

HOMEWORK_GROUPS = (Group.ASSIGNING, Group.ROSTER)
_ROSTER_OPTIONS = ("id_column", "name_column", "encoding")


@dataclass(frozen=True, eq=False)
class Kept:
    """The file that the instructor keeps."""

    file: InputFile
    assignment: Assignment
    contents: dict[str, bytes]  # by their paths within the assignment's folder

    @property
    def hand_out(self) -> InputFile:
        """One file, or a zip of them."""
        place, stem = to_hand_out(self.assignment), self.file.name.removesuffix(".zip").removesuffix("-keep")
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
    settings, stream = desk.settings(*HOMEWORK_GROUPS), io.BytesIO()
    if "ask" in settings and not desk.study.test:
        # The steps on test records are not offered without any.
        settings["ask"] = [step for step in asked_steps(desk) if step not in TEST_STEPS]
    done = assign(desk.lesson, stream, desk.file(Slot.ROSTER), progress=desk.progress, **settings)
    # Its code pairs what is handed out with what is kept.
    code = fingerprint(read_assignment(stream.getvalue()).assignment)[:4]
    _keep(desk, InputFile(f"{desk.lesson.name}-{code}-keep.zip", stream.getvalue()), done, desk.study.notices)
    desk.state.made_from = desk.summary(*HOMEWORK_GROUPS)


def add_late_students(desk: Desk, roster: InputFile) -> None:
    kept = kept_on(desk)
    assert kept
    options = Options(**parse_settings({name: desk.state.settings.get(name) for name in _ROSTER_OPTIONS}))
    with tempfile.TemporaryDirectory() as scratch:
        # zipfile keeps every name inside the folder.
        zipfile.ZipFile(io.BytesIO(sealed_zip(kept.contents))).extractall(scratch)
        folder = Path(scratch)
        done = add_students(folder, roster, options, desk.progress)
        files = {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}
    _keep(desk, InputFile(kept.file.name, sealed_zip(files)), done, ())
    desk.state.homework_notices.insert(0, f"Students added or renamed: {len(done.written)}. Keep the new file.")


def _keep(desk: Desk, file: InputFile, done: Assigned, shown_elsewhere: tuple[str, ...]) -> None:
    desk.put(Slot.KEPT, file)
    state = desk.state
    state.homework_notices = [notice for notice in done.notices if notice not in shown_elsewhere]
    state.is_unsaved, state.book = True, ""


@dataclass(frozen=True, eq=False)
class Marks:
    grades: Grades
    file: InputFile  # all that `grade` writes, zipped


def marks_on(desk: Desk) -> Marks | None:
    kept, submissions = desk.file(Slot.KEPT), desk.file(Slot.SUBMISSIONS)
    if not kept or not submissions:
        return None
    settings = tuple(sorted((name, typed) for name, typed in desk.state.marking.items() if typed))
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
