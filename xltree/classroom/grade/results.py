"""What each file comes to, and from that each student's one result."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import PurePosixPath

from xltree.classroom.assignment import NOBODY, Assignment, Student
from xltree.classroom.exercise import Exercise
from xltree.classroom.form import KEY_MARK
from xltree.classroom.grade.feedback import FeedbackWriter
from xltree.classroom.grade.marking import mark_paper
from xltree.classroom.grade.pages import Page, read_pages
from xltree.classroom.grade.papers import Paper, Registry
from xltree.classroom.grade.review import Evidence, Reviewer
from xltree.classroom.grade.scoring import Score, score_marks
from xltree.classroom.grade.statuses import Status, Ungradable
from xltree.classroom.grade.submissions import Handed
from xltree.classroom.storage import Stored
from xltree.table.spelling import tidy
from xltree.words import listing, number, plural


@dataclass(eq=False)
class Result:
    file: str
    status: Status
    notes: list[str] = field(default_factory=list)
    id: str = ""
    name: str = ""
    score: Score | None = None
    typed: int = 0  # numbers in place of formulas
    review: list[str] = field(default_factory=list)
    feedback: bytes = b""
    evidence: Evidence | None = None


@dataclass(frozen=True, eq=False)
class Grader:
    stored: Stored
    typed_credit: float

    @property
    def assignment(self) -> Assignment:
        return self.stored.assignment

    @cached_property
    def _exercises(self) -> dict[Student, Exercise]:
        return {student: self.assignment.exercise(student.table) for student in self.assignment.students}

    @cached_property
    def _registry(self) -> Registry:
        return Registry(self.assignment)

    @cached_property
    def _feedback(self) -> FeedbackWriter:
        return FeedbackWriter(self.assignment, self.stored.blank)

    def grade_file(self, file: Handed) -> Result:
        result = Result(file.name, Status.GRADED)
        try:
            pages = read_pages(file)
            student, front = self._registry.identify(pages)
            result.id, result.name = self._signature(student, front)
            self._mark(result, student, self._registry.paper(student, pages))
        except Ungradable as fault:
            result.status, result.notes = fault.status, [fault.reason]
            return result
        if str(front.values.get("A1")).startswith(KEY_MARK):
            result.notes.append("This file is the answer key.")
        if not result.id and result.score:
            result.status = Status.NO_ID
            result.notes = [f"the student id is empty; it would score {number(result.score.total)}"]
        return result

    def review(self, results: list[Result]) -> None:
        reviewer = Reviewer(
            self.assignment, self._exercises, [result.evidence for result in results if result.evidence]
        )
        for result in results:
            if result.evidence and (finding := reviewer.review(result.evidence)):
                result.review.append(finding)

    def _signature(self, student: Student, front: Page) -> tuple[str, str]:
        if student.id != NOBODY:
            return student.id, student.name
        form = self.assignment.form
        return tidy(front.values.get(form.student, "")), tidy(front.values.get(form.name, ""))

    def _mark(self, result: Result, student: Student, paper: Paper) -> None:
        marked = mark_paper(self.assignment, self._exercises[student], paper)
        result.score = score_marks(marked.marks, self.assignment.points, self.typed_credit)
        result.evidence = Evidence.of(self.assignment, student, paper, marked, result.score)
        result.typed = sum(mark.is_typed for mark in marked.marks)
        result.notes = list(marked.remarks)
        if result.typed:
            result.notes.append(f"{plural(result.typed, 'number')} typed in place of a formula.")
        whose = (
            f"{self.assignment.title}: {result.name} ({result.id})"
            if result.name
            else f"{self.assignment.title}: {result.id}"
        )
        result.feedback = self._feedback.write(whose, paper, marked.marks, result.score, marked.remarks)


def by_student(assignment: Assignment, results: list[Result]) -> list[Result]:
    """One result for each student, then one for each file that belongs to nobody."""
    names = {student.id: student.name for student in assignment.students if student.id != NOBODY}
    files: defaultdict[str, list[Result]] = defaultdict(list, {student: [] for student in names})
    for result in results:
        if result.id:
            files[result.id].append(result)
    unclaimed = []
    for result in (result for result in results if not result.id):
        # A file that cannot be read may still say in its name whose it is.
        words = {*re.split(r"[^\w@+-]+|_", result.file), PurePosixPath(result.file).stem}
        owners = [student for student in names if student in words]
        if len(owners) == 1 and not files[owners[0]]:
            result.id, result.name = owners[0], names[owners[0]]
            files[result.id].append(result)
        else:
            unclaimed.append(result)
    return [_one_result(student, names.get(student, ""), theirs) for student, theirs in files.items()] + unclaimed


def _one_result(student: str, name: str, files: list[Result]) -> Result:
    if len(files) == 1:
        return files[0]
    if not files:
        return Result("", Status.MISSING, [], student, name)
    notes = [
        f"{result.file}: would score {number(result.score.total)}."
        if result.score
        else f"{result.file}: {result.status}."
        for result in files
    ]
    return Result(listing(result.file for result in files), Status.DUPLICATE, notes, student, files[0].name)
