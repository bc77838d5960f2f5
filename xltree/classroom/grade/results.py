"""What each file comes to."""

from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property

from xltree.classroom.assignment import NOBODY, Assignment, Student
from xltree.classroom.course_systems.downloads import Upload, Uploader
from xltree.classroom.course_systems.roster import Roster
from xltree.classroom.exercise import Exercise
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
from xltree.words import capitalised, name_and_id, number, plural


@dataclass(eq=False)
class Result:
    file: str
    status: Status
    notes: list[str] = field(default_factory=list)
    id: str = ""  # whose worksheet it is, until owners.py says whose result it is
    name: str = ""
    score: Score | None = None
    typed: int = 0  # numbers in place of formulas
    is_doubtful: bool = False  # whether its notes name a mark that the instructor may want to change
    review: list[str] = field(default_factory=list)
    feedback: bytes = b""
    evidence: Evidence | None = None
    upload: Upload | None = None

    @property
    def uploader(self) -> Uploader | None:
        return self.upload.uploader if self.upload else None

    @property
    def attempt(self) -> datetime | None:
        return self.upload.attempt if self.upload else None


@dataclass(frozen=True, eq=False)
class Grader:
    stored: Stored
    roster: Roster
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

    def grade_file(self, file: Handed, upload: Upload | None) -> Result:
        result = Result(file.name, Status.GRADED, upload=upload)
        try:
            pages = read_pages(file)
            student, front = self._registry.identify(pages)
            result.id, result.name = self._signature(student, front)
            self._mark(result, student, self._registry.paper(student, pages))
        except Ungradable as fault:
            result.status, result.notes = fault.status, [f"{capitalised(fault.reason)}."]
            return result
        if self.assignment.form.key_mark in str(front.values.get("A1")):
            result.notes.append("This file is the answer key.")
        if not result.id and result.score:
            result.status = Status.NO_ID
            result.notes = [f"The student id is empty or unknown. It would score {number(result.score.total)}."]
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
        typed, name = tidy(front.values.get(form.student, "")), tidy(front.values.get(form.name, ""))
        if not self.roster.members:
            return typed, name
        listed = (member.id for member in self.roster.members if typed.lower() in map(str.lower, member.ids.values()))
        return next(listed, ""), name

    def _mark(self, result: Result, student: Student, paper: Paper) -> None:
        marked = mark_paper(self.assignment, self._exercises[student], paper)
        result.score = score_marks(marked.marks, self.assignment.points, self.typed_credit)
        result.evidence = Evidence.of(self.assignment, student, paper, marked, result.score)
        result.typed = sum(mark.is_typed for mark in marked.marks)
        result.notes, result.is_doubtful = [*marked.doubts, *marked.remarks], bool(marked.doubts)
        if result.typed:
            result.notes.append(f"{plural(result.typed, 'number')} typed in place of a formula.")
        whose = f"{self.assignment.title}: {name_and_id(result.name, result.id)}"
        result.feedback = self._feedback.write(whose, paper, marked.marks, result.score, marked.remarks)
