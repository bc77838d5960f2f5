"""`xltree assign`: from a table and a class list to a folder of worksheets and keys."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from xltree.classroom.assign.handouts import Handouts
from xltree.classroom.assign.planning import plan
from xltree.classroom.assign.roster import read_roster
from xltree.classroom.assign.variants import Variants
from xltree.classroom.assignment import NOBODY, Assignment, Student, file_names
from xltree.classroom.storage import BLANK, MANIFEST, Stored, fingerprint, manifest_bytes, read_assignment
from xltree.errors import FileError
from xltree.files.reading import as_path, is_path
from xltree.files.writing import Output, digest
from xltree.options import Group
from xltree.progress import OnProgress, counted, unwatched
from xltree.study import make_study

_KEYS, _WORKSHEETS = "keys", "students"


@dataclass(frozen=True)
class Assigned:
    folder: Path | None  # None if it went to a stream
    written: tuple[str, ...]  # the students' ids
    kept: tuple[str, ...]
    notices: tuple[str, ...]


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
    study = make_study(source, options, progress, Group.ASSIGNING)
    destination = Output.to(output, force, [*study.inputs, *([as_path(roster)] if is_path(roster) else [])])
    folder, notices = destination.path, list(study.notices)
    names = {NOBODY: ""} if roster is None else read_roster(roster)
    # A built-in lesson's solution is public.
    is_varied = roster is not None or study.lesson.is_built_in

    earlier = read_assignment(folder) if folder and not force and (folder / MANIFEST).exists() else None
    lists_cuts = not earlier or not any(question.has_box for question in earlier.assignment.questions)
    assignment = plan(study, is_varied, lists_cuts, notices)
    if earlier:
        _check_is_same(earlier.assignment, assignment, names, folder)
        assignment = earlier.assignment
    assignment = replace(assignment, students=_with_new_students(assignment, names, is_varied, progress))

    handouts, paths = Handouts(assignment), _paths(assignment)
    enrolled_before = {student.id for student in earlier.assignment.students} if earlier else set()
    kept_files = {
        path for student in enrolled_before for path in paths[student] if folder and (folder / path).is_file()
    }
    wanting = [student for student in assignment.students if not kept_files.issuperset(paths[student.id])]
    if wanting:
        files: dict[str, bytes] = {}
        for student in counted(wanting, "Worksheet", progress):
            files |= dict(zip(paths[student.id], handouts.key_and_worksheet(student)))
        _write(destination, handouts, {path: files[path] for path in files if path not in kept_files}, earlier)
    written = [student.id for student in wanting]
    return Assigned(
        folder, tuple(written), tuple(student for student in paths if student not in written), tuple(notices)
    )


def _check_is_same(earlier: Assignment, planned: Assignment, names: Mapping[str, str], folder: Path | None) -> None:
    was_anonymous = any(student.id == NOBODY for student in earlier.students)
    if fingerprint(earlier) != fingerprint(planned) or was_anonymous != (NOBODY in names):
        raise FileError(
            f"{folder} holds a different assignment, whose worksheets may have been handed out. "
            "Choose another folder, or replace it and its keys with --force."
        )


def _with_new_students(
    assignment: Assignment, names: Mapping[str, str], is_varied: bool, progress: OnProgress
) -> list[Student]:
    students, task = list(assignment.students), fingerprint(assignment)
    known = {student.id for student in students}
    new = [student for student in names if student not in known]
    variants = Variants(assignment, class_size=len(known) + len(new))
    for student in students if new else ():
        variants.reserve(student.table)
    for student_id in counted(new, "Variant", progress):
        code = "XLT-" + digest(f"{task}:{student_id}".encode())[:12].upper()
        table = variants.draw(student_id) if is_varied else assignment.table
        students.append(Student(student_id, names[student_id], code, table))
    return students


def _paths(assignment: Assignment) -> dict[str, tuple[str, str]]:
    """Each student's key and worksheet."""
    names = file_names(student.id for student in assignment.students)
    return {student: (f"{_KEYS}/{name}", f"{_WORKSHEETS}/{name}") for student, name in names.items()}


def _write(destination: Output, handouts: Handouts, files: dict[str, bytes], earlier: Stored | None) -> None:
    """The manifest goes last, so that it never lists a student whose files are not there."""
    assignment = handouts.assignment
    if earlier:
        if not assignment.form.has_cells_of(handouts.form):
            raise FileError(
                f"{destination.path} was laid out by another version of xltree. Put the new students in a new folder."
            )
        files[MANIFEST] = manifest_bytes(assignment)
        destination.write_folder(files, {MANIFEST: digest(earlier.manifest)})
        return
    stale = [path for path in _replaced_files(destination.path) if path not in files]
    files[BLANK] = handouts.blank()
    files[MANIFEST] = manifest_bytes(replace(assignment, form=handouts.form))
    destination.write_folder(files)
    destination.remove(stale)


def _replaced_files(folder: Path | None) -> Iterable[str]:
    """Those of an assignment that --force is replacing, which could no longer be graded."""
    if not folder or not (folder / MANIFEST).is_file():
        return []
    try:
        return [path for paths in _paths(read_assignment(folder).assignment).values() for path in paths]
    except FileError:
        return []
