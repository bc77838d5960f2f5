"""`xltree assign`: from a table and a class list to a folder of worksheets, or questions on paper, and keys."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from xltree.classroom.assign.enrolling import enrol
from xltree.classroom.assign.handouts import Handouts
from xltree.classroom.assign.planning import plan
from xltree.classroom.assignment import Assignment, file_names
from xltree.classroom.course_systems.exports import read_roster
from xltree.classroom.course_systems.returns import name_to
from xltree.classroom.course_systems.roster import Roster
from xltree.classroom.paper.fitting import cut_to_fit
from xltree.classroom.paper.printouts import Printouts
from xltree.classroom.storage import BLANK, MANIFEST, Stored, fingerprint, manifest_bytes, read_assignment
from xltree.errors import FileError, InputError
from xltree.files.reading import paths_of, read_bytes
from xltree.files.seal import sealed_zip
from xltree.files.writing import Output, digest
from xltree.options import Group, Options
from xltree.progress import OnProgress, counted, unwatched
from xltree.study import Study, make_study

_KEYS, _WORKSHEETS, _HANDOUT = "keys", "students", "handout.zip"
_WORKSHEET = "worksheet.xlsx"
_SHARED = f"{_WORKSHEETS}/{_WORKSHEET}"
_ALL_QUESTIONS = "questions.docx"


@dataclass(frozen=True)
class Assigned:
    folder: Path | None  # None if it went to a stream
    written: tuple[str, ...]  # the students' ids
    kept: tuple[str, ...]
    notices: tuple[str, ...]
    hand_out: str  # the file or folder within it that the students get


def assign(
    source: Any,
    output: Any,
    roster: Any = None,
    *,
    force: bool = False,
    progress: OnProgress = unwatched,
    **options: Any,
) -> Assigned:
    """Write a worksheet and an answer key for each row of `roster`, or one pair without a roster."""
    folder = Output.to(output, force).path
    earlier = read_assignment(folder) if folder and not force and (folder / MANIFEST).exists() else None
    before = earlier.assignment if earlier else None
    if before and not options.get("dates"):
        options["dates"] = before.options.dates  # the table is read as it was then
    study = make_study(source, options, progress, Group.ASSIGNING, Group.ROSTER)
    destination, notices = Output.to(output, force, [*study.inputs, *paths_of(roster)]), list(study.notices)
    if study.options.paper:
        study = cut_to_fit(study, notices)
    assignment = _set_or_resume(study, roster, before, folder, notices, progress)
    return _write_what_is_wanting(assignment, earlier, destination, notices, progress)


def add_students(folder: Path, roster: Any, options: Options, progress: OnProgress) -> Assigned:
    """From a newer class list. The folder holds all of the task, so its source is not needed."""
    earlier, notices = read_assignment(folder), list[str]()
    if not earlier.assignment.roster.members:
        raise InputError("This homework was set without a class list, so a late student takes the same worksheet.")
    class_list = read_roster(roster, options, earlier.assignment.roster, notices)
    assignment = enrol(earlier.assignment, class_list, is_varied=True, progress=progress)
    return _write_what_is_wanting(assignment, earlier, Output(folder), notices, progress)


def to_hand_out(assignment: Assignment) -> str:
    """The file or folder, within the assignment's own, that the students get."""
    if assignment.options.paper:
        return _ALL_QUESTIONS
    if assignment.options.one_file:
        return _SHARED
    return _HANDOUT if _names_for_the_system(assignment) else _WORKSHEETS


def _write_what_is_wanting(
    assignment: Assignment, earlier: Stored | None, destination: Output, notices: list[str], progress: OnProgress
) -> Assigned:
    folder, before = destination.path, earlier.assignment if earlier else None
    handouts = Printouts(assignment) if assignment.options.paper else Handouts(assignment)
    paths = paths_by_student(assignment)
    kept_files = _kept_files(assignment, before, folder) if before and folder else set()
    wanting = [student for student in assignment.students if not kept_files.issuperset(paths[student.id])]
    files: dict[str, bytes] = {}
    for student in counted(wanting, "Worksheet", progress):
        theirs = zip(paths[student.id], handouts.key_and_worksheet(student))
        files |= {path: content for path, content in theirs if path not in kept_files}
    if isinstance(handouts, Printouts):
        if files or not (folder and (folder / _ALL_QUESTIONS).is_file()):
            files[_ALL_QUESTIONS] = handouts.all_questions()
    else:
        _add_class_files(files, handouts, kept_files, folder)
        assignment = _with_form(handouts, files, before, folder)
    _write(destination, assignment, files, earlier)

    notices += _for_late_students(assignment, is_replaced=before is not None and _SHARED in files)
    written = tuple(student.id for student in wanting)
    kept = tuple(student for student in paths if student not in written)
    return Assigned(folder, written, kept, tuple(notices), to_hand_out(assignment))


def _set_or_resume(
    study: Study, roster: Any, earlier: Assignment | None, folder: Path | None, notices: list[str], progress: OnProgress
) -> Assignment:
    """The assignment with all of its students. One that is in the folder already goes on as it was set."""
    if roster is not None:
        class_list = read_roster(roster, study.options, earlier.roster if earlier else Roster(), notices)
    elif study.options.one_file:
        raise InputError("--one-file needs the class list. Add --roster; without it there is one worksheet anyway.")
    else:
        class_list = Roster()
    # A built-in lesson's solution is public.
    is_varied = roster is not None or study.lesson.is_built_in
    planned = plan(study, is_varied, earlier, notices)
    if earlier:
        _check_is_same(earlier, replace(planned, roster=class_list), folder)
    return enrol(earlier or planned, class_list, is_varied, progress)


def _for_late_students(assignment: Assignment, is_replaced: bool) -> list[str]:
    late = [student for student in assignment.students if student.late_code]
    notices = [f"Tell {student.name or student.id} to type {student.late_code} in place of an id." for student in late]
    if is_replaced and assignment.options.one_file:
        notices.append(f"{_SHARED} is new, so attach it again. Copies of the old one can still be graded.")
    return notices


def _check_is_same(earlier: Assignment, planned: Assignment, folder: Path | None) -> None:
    if fingerprint(earlier) != fingerprint(planned) or bool(earlier.roster.members) != bool(planned.roster.members):
        raise FileError(
            f"{folder} holds a different assignment, whose worksheets may have been handed out. "
            "Choose another folder, or replace it and its keys with --force."
        )


def paths_by_student(assignment: Assignment) -> dict[str, list[str]]:
    """Each student's key and, if they have one of their own, worksheet."""
    folders = [_KEYS] if assignment.options.one_file else [_KEYS, _WORKSHEETS]
    ids = [student.id for student in assignment.students]
    names = file_names(ids, ".docx", unnamed="question") if assignment.options.paper else file_names(ids)
    return {student: [f"{folder}/{name}" for folder in folders] for student, name in names.items()}


def _kept_files(assignment: Assignment, earlier: Assignment, folder: Path) -> set[str]:
    """Those that are there, and still right."""
    paths = paths_by_student(earlier)
    unchanged = [before for before, now in zip(earlier.students, assignment.students) if before.name == now.name]
    kept = [path for student in unchanged for path in paths[student.id]]
    if len(assignment.students) + len(assignment.spares) == len(earlier.students) + len(earlier.spares):
        kept.append(_SHARED)
    return {path for path in kept if (folder / path).is_file()}


def _add_class_files(files: dict[str, bytes], handouts: Handouts, kept: set[str], folder: Path | None) -> None:
    """What takes the worksheets to a whole class at once, if anything can."""
    assignment, paths = handouts.assignment, paths_by_student(handouts.assignment)
    if assignment.options.one_file:
        if _SHARED not in kept:
            files[_SHARED] = handouts.shared_worksheet()
        return
    worksheets = {}
    for student, name in _names_for_the_system(assignment).items():
        _, path = paths[student]
        worksheets[name] = read_bytes(folder / path) if folder and path in kept else files[path]
    if worksheets:
        files[_HANDOUT] = sealed_zip(worksheets)


def _names_for_the_system(assignment: Assignment) -> dict[str, str]:
    """By id, where the course system can hand each student a file of their own."""
    roster = assignment.roster
    return {member.id: name for member in roster.members if (name := name_to(roster, member, _WORKSHEET))}


def _with_form(
    handouts: Handouts, files: dict[str, bytes], earlier: Assignment | None, folder: Path | None
) -> Assignment:
    """A new assignment gets what grading needs. One that goes on must have its answers where they were."""
    assignment = handouts.assignment
    if not earlier:
        files[BLANK] = handouts.blank()
        return replace(assignment, form=handouts.form)
    if files and not assignment.form.has_cells_of(handouts.form):
        raise FileError(f"{folder} was laid out by another version of xltree. Put the new students in a new folder.")
    return assignment


def _write(destination: Output, assignment: Assignment, files: dict[str, bytes], earlier: Stored | None) -> None:
    """The manifest goes last, so that it never lists a student whose files are not there."""
    stale = [] if earlier else [path for path in _replaced_files(destination.path) if path not in files]
    files[MANIFEST] = manifest_bytes(assignment)
    destination.write_folder(files, {MANIFEST: digest(earlier.manifest)} if earlier else {})
    destination.remove(stale)


def _replaced_files(folder: Path | None) -> Iterable[str]:
    """Those of an assignment that --force is replacing, which could no longer be graded."""
    if not folder or not (folder / MANIFEST).is_file():
        return []
    try:
        paths = paths_by_student(read_assignment(folder).assignment)
    except FileError:
        return []
    return [_SHARED, _HANDOUT, _ALL_QUESTIONS, BLANK, *(path for theirs in paths.values() for path in theirs)]
