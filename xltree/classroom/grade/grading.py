"""`xltree grade`: from the files handed in to a gradebook and feedback."""

import hashlib
import json
import re
from collections import Counter, defaultdict
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from xltree.classroom.assign import instructions
from xltree.classroom.assign.handouts import KEY_MARK
from xltree.classroom.assignment import BLANK, NOBODY, Assignment, Student, file_names, read_assignment
from xltree.classroom.grade.feedback import write_feedback
from xltree.classroom.grade.follow_through import Mark, same_label
from xltree.classroom.grade.gradebook import write_gradebook
from xltree.classroom.grade.marking import Marking, step_points
from xltree.classroom.grade.submissions import FOREIGN, Handed, Submission, Unreadable, find_files, read_submission
from xltree.emitter.labels import legends
from xltree.emitter.records import Records
from xltree.errors import FileError, InputError
from xltree.files.reading import as_path, read_bytes
from xltree.files.writing import write_files
from xltree.progress import steps
from xltree.render.predictions import as_csv
from xltree.table.spelling import tidy
from xltree.words import listing, number, plural
from xltree.xlsx.addresses import column_letters
from xltree.xlsx.cells import Sheet

GRADED, MISSING, DUPLICATE, NO_ID = "graded", "missing", "duplicate", "no id"
CHANGED, MOVED, UNCALCULATED = "changed data", "moved cells", "no stored values"

# What the last run wrote, so that only files nobody has touched since are replaced.
_WRITTEN = ".xltree-written.json"


@dataclass
class _Result:
    file: str
    status: str
    notes: list[str] = field(default_factory=list)
    id: str = ""
    name: str = ""
    points: dict[str, float] = field(default_factory=dict)
    marks: list[Mark] = field(default_factory=list)
    feedback: bytes = b""

    @property
    def score(self) -> float:
        return round(sum(self.points.values()), 2)


def grade(
    assignment: str | Path, submissions: str | Path, output: str | Path, *, typed_credit: float = 1, force: bool = False
) -> list[dict[str, Any]]:
    """Mark a folder or zip of worksheets against an assignment's folder, and give the rows of grades.csv."""
    if not 0 <= typed_credit <= 1:
        raise InputError(f"--typed-credit needs a share from 0 to 1, not {typed_credit}.")
    folder, out = as_path(assignment), as_path(output)
    task, codes = read_assignment(folder)
    if task.options.practice:
        raise InputError(f"{folder} holds practice worksheets, which show their answers. Assign without --practice.")
    grader = _Grader(task, codes, read_bytes(folder / BLANK), typed_credit)
    source = as_path(submissions)
    ours = [out / "feedback", out / "grades.csv", out / "grades.xlsx", folder / "grading"]
    files = list(find_files(source, skip=ours))
    if not files:
        raise FileError(f"{source} holds no files. Give the folder or zip with the students' workbooks.")
    results = _by_student(task, [grader.result(file) for file in steps(files, "Marking")])
    rows = [_row(task, result) for result in results]
    graded = [result for result in results if result.status == GRADED]
    names = file_names(list(dict.fromkeys([*(own.id for own in task.students), *(own.id for own in graded)])))
    contents = {out / "feedback" / names[result.id]: result.feedback for result in graded}
    contents[out / "grades.xlsx"] = write_gradebook(rows, task.points, [result.marks for result in graded])
    contents[out / "grades.csv"] = as_csv(list(rows[0]), (list(row.values()) for row in rows))
    _write(out, contents, force)
    return rows


def _write(out: Path, contents: dict[Path, bytes], force: bool) -> None:
    def digest(content: bytes) -> str:
        return hashlib.sha256(content).hexdigest()

    record = out / _WRITTEN
    earlier: dict[str, str] = {}
    with suppress(FileNotFoundError, NotADirectoryError, ValueError):  # with no record, every file is the user's
        earlier = json.loads(record.read_bytes())
    present = [path for path in (*out.glob("grades.*"), *out.glob("feedback/*.xlsx")) if path.is_file()]
    # By name too, so that the instructor's copy of a file is not taken for ours.
    untouched = {path for path in present if digest(path.read_bytes()) == earlier.get(path.relative_to(out).as_posix())}
    listed = json.dumps({path.relative_to(out).as_posix(): digest(content) for path, content in contents.items()})
    write_files(contents | {record: listed.encode()}, force, replaceable={record, *untouched})
    # Feedback for a submission that no longer counts would contradict the gradebook.
    for path in untouched - contents.keys():
        path.unlink()


class _Grader:
    def __init__(self, assignment: Assignment, codes: dict[str, str], blank: bytes, typed_credit: float) -> None:
        self.assignment, self.form, self.blank, self.typed_credit = assignment, assignment.form, blank, typed_credit
        self.students = {codes[own.id]: own for own in assignment.students}
        self.sheets = [instructions.NAME, "Data", *self.form.landmarks]

    def result(self, file: Handed) -> _Result:
        try:
            submission = read_submission(file, self.sheets)
        except Unreadable as fault:
            return _Result(file.name, fault.status, [fault.reason])
        front = submission.values.get(instructions.NAME, {})
        student = next((self.students[value] for value in front.values() if value in self.students), None)
        if not student:
            return _Result(file.name, FOREIGN, ["not a worksheet of this assignment"])
        result = _Result(file.name, GRADED, [], student.id, student.name)
        if student.id == NOBODY:
            result.id, result.name = (tidy(front.get(own, "")) for own in (self.form.student, self.form.name))
        try:
            self._check(student, submission)
        except Unreadable as fault:
            result.status, result.notes = fault.status, [fault.reason]
            return result
        marking = Marking(self.assignment, self.assignment.exercise(student.table), submission)
        points = step_points(self.assignment, marking.marks, self.typed_credit)
        result.points, result.marks = {step: round(own, 4) for step, own in points.items()}, marking.marks
        result.notes += marking.remarks
        if typed := sum(mark.typed_in for mark in marking.marks):
            result.notes.append(f"{plural(typed, 'number')} typed in place of a formula.")
        summary = [f"Score: {number(result.score)} of {number(sum(self.assignment.points.values()))}"]
        summary.append(
            ", ".join(f"{step} {own:.4g} of {number(self.assignment.points[step])}" for step, own in points.items())
        )
        result.feedback = write_feedback(self.blank, submission, marking.marks, summary + result.notes)
        if str(front.get("A1", "")).startswith(KEY_MARK):
            result.notes.append("This file is the answer key.")
        if not result.id:
            result.status, result.notes = NO_ID, [f"the student id is empty; it would score {number(result.score)}"]
        return result

    def _check(self, student: Student, submission: Submission) -> None:
        if absent := [name for name in self.sheets if name not in submission.values]:
            raise Unreadable(MOVED, f"no sheet called {listing(absent, 'or')}")
        for name, landmarks in self.form.landmarks.items():
            values = submission.values[name]
            lost = {address: text for address, text in landmarks.items() if not same_label(values.get(address), text)}
            strays = {
                value
                for address, value in values.items()
                if address not in landmarks and address not in self.form.asked.get(name, ())
            }
            # One label typed over by accident moves nothing.
            if len(lost) > 2 or strays & set(lost.values()):
                address, text = next(iter(lost.items()))
                raise Unreadable(MOVED, f"{name}!{address} should read '{text}'")
        if self._records(submission, student) != self._expected(student):
            raise Unreadable(CHANGED, "the records on Data are not those handed out")
        for name, asked in self.form.asked.items():
            if unsaved := submission.uncalculated[name] & asked.keys():
                raise Unreadable(
                    UNCALCULATED, f"{name}!{min(unsaved)} has no result; open it in Excel or LibreOffice and save it"
                )

    def _expected(self, student: Student) -> Counter[tuple[str, ...]]:
        test = self.assignment.test
        data = Records(Sheet("Data"), student.table, legends([student.table, *([test] if test else [])]))
        return Counter(tuple(map(tidy, row)) for row in zip(*map(data.values, student.table.columns)))

    def _records(self, submission: Submission, student: Student) -> Counter[tuple[str, ...]]:
        """In any order, since sorting changes nothing. A full row straight under the table is a new record."""
        values, table = submission.values["Data"], student.table
        letters = [column_letters(column + 2) for column in range(len(table.columns))]
        rows = [tuple(tidy(values.get(f"{own}{row}", "")) for own in letters) for row in range(2, len(table) + 3)]
        return Counter(rows if all(rows[-1]) else rows[:-1])


def _by_student(assignment: Assignment, results: list[_Result]) -> list[_Result]:
    """One result for each student, then one for each file that belongs to nobody."""
    roster = {own.id: own for own in assignment.students if own.id != NOBODY}
    found: defaultdict[str, list[_Result]] = defaultdict(list, {own: [] for own in roster})
    unclaimed: list[_Result] = []
    for result in results:
        (found[result.id] if result.id else unclaimed).append(result)
    for result in list(unclaimed):
        # A file that cannot be read may still say in its name whose it is.
        words = re.split(r"[^\w@+-]+|_", result.file)
        owners = [own for own in roster if own in words or own == Path(result.file).stem]
        if len(owners) == 1 and not found[owners[0]]:
            result.id, result.name = owners[0], roster[owners[0]].name
            found[result.id].append(result)
            unclaimed.remove(result)
    merged = []
    for student, own in found.items():
        if len(own) == 1:
            merged += own
        elif not own:
            merged.append(_Result("", MISSING, [], student, roster[student].name))
        else:
            each = [
                f"{one.file}: {'would score ' + number(one.score) if one.status == GRADED else one.status}."
                for one in own
            ]
            merged.append(_Result(listing(one.file for one in own), DUPLICATE, each, student, own[0].name))
    return merged + unclaimed


def _row(assignment: Assignment, result: _Result) -> dict[str, Any]:
    graded = result.status == GRADED
    return {
        "id": result.id,
        "name": result.name,
        "score": result.score if graded else None,
        "max_score": sum(assignment.points.values()),
        "status": result.status,
        **{step: result.points[step] if graded else None for step in assignment.points},
        "typed": sum(mark.typed_in for mark in result.marks) if graded else None,
        "file": tidy(result.file),
        "notes": tidy(" ".join(result.notes)),
    }
