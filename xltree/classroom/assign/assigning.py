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
from xltree.options import Group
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
    study = make_study(source, options, progress, Group.ASSIGNING, Group.ROSTER)
    destination, notices = Output.to(output, force, [*study.inputs, *paths_of(roster)]), list(study.notices)
    folder = destination.path
    earlier = read_assignment(folder) if folder and not force and (folder / MANIFEST).exists() else None
    before = earlier.assignment if earlier else None
    if study.options.paper:
        study = cut_to_fit(study, notices)
    assignment = _set_or_resume(study, roster, before, folder, notices, progress)

    handouts = Printouts(assignment) if assignment.options.paper else Handouts(assignment)
    paths = _paths(assignment)
    kept_files = _kept_files(assignment, before, folder) if before and folder else set()
    wanting = [student for student in assignment.students if not kept_files.issuperset(paths[student.id])]
    files: dict[str, bytes] = {}
    for student in counted(wanting, "Worksheet", progress):
        theirs = zip(paths[student.id], handouts.key_and_worksheet(student))
        files |= {path: content for path, content in theirs if path not in kept_files}
    if isinstance(handouts, Printouts):
        hand_out = _ALL_QUESTIONS
        if files or not (folder and (folder / hand_out).is_file()):
            files[hand_out] = handouts.all_questions()
    else:
        hand_out = _add_class_files(files, handouts, kept_files, folder)
        assignment = _with_form(handouts, files, before, folder)
    _write(destination, assignment, files, earlier)

    notices += _for_late_students(assignment, is_replaced=before is not None and _SHARED in files)
    written = tuple(student.id for student in wanting)
    kept = tuple(student for student in paths if student not in written)
    return Assigned(folder, written, kept, tuple(notices), hand_out)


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


def _paths(assignment: Assignment) -> dict[str, list[str]]:
    """Each student's key and, if they have one of their own, worksheet."""
    folders = [_KEYS] if assignment.options.one_file else [_KEYS, _WORKSHEETS]
    ids = [student.id for student in assignment.students]
    names = file_names(ids, ".docx", unnamed="question") if assignment.options.paper else file_names(ids)
    return {student: [f"{folder}/{name}" for folder in folders] for student, name in names.items()}


def _kept_files(assignment: Assignment, earlier: Assignment, folder: Path) -> set[str]:
    """Those that are there, and still right."""
    paths = _paths(earlier)
    unchanged = [before for before, now in zip(earlier.students, assignment.students) if before.name == now.name]
    kept = [path for student in unchanged for path in paths[student.id]]
    if len(assignment.students) + len(assignment.spares) == len(earlier.students) + len(earlier.spares):
        kept.append(_SHARED)
    return {path for path in kept if (folder / path).is_file()}


def _add_class_files(files: dict[str, bytes], handouts: Handouts, kept: set[str], folder: Path | None) -> str:
    """What takes the worksheets to a whole class at once, if anything can. Gives what is to be handed out."""
    assignment, paths = handouts.assignment, _paths(handouts.assignment)
    if assignment.options.one_file:
        if _SHARED not in kept:
            files[_SHARED] = handouts.shared_worksheet()
        return _SHARED
    worksheets = {}
    for member in assignment.roster.members:
        if name := name_to(assignment.roster, member, _WORKSHEET):
            _, path = paths[member.id]
            worksheets[name] = read_bytes(folder / path) if folder and path in kept else files[path]
    if not worksheets:
        return _WORKSHEETS
    files[_HANDOUT] = sealed_zip(worksheets)
    return _HANDOUT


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
        paths = _paths(read_assignment(folder).assignment)
    except FileError:
        return []
    return [_SHARED, _HANDOUT, _ALL_QUESTIONS, BLANK, *(path for theirs in paths.values() for path in theirs)]
