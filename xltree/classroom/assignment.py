"""An assignment: the task, where its answers stand, and who has which table."""

import hashlib
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property

from xltree.classroom.course_systems.roster import Roster
from xltree.classroom.exercise import Exercise
from xltree.classroom.form import Form
from xltree.classroom.questions import Question
from xltree.classroom.steps import Step
from xltree.classroom.tolerance import Tolerances
from xltree.emitter.labels import Legend, legends
from xltree.options import Options
from xltree.planner.problem import Problem
from xltree.table.model import Column, Table

# The id on the one worksheet of an assignment without a roster.
NOBODY = ""
CODE_PREFIX = "XLT-"

_RESERVED_ON_WINDOWS = re.compile(r"(?i)(con|prn|aux|nul|com\d|lpt\d)(\..*)?")
_UNSAFE_IN_A_NAME = re.compile(r"[^\w.@+-]|^[.+@-]|\.$")


@dataclass(frozen=True, eq=False)
class Student:
    id: str
    name: str
    code: str  # stands in the worksheet, so that it is known whatever its file is called
    table: Table
    late_code: str = ""  # what they type in place of an id, in a single worksheet that was written before they came


@dataclass(frozen=True, eq=False)
class Assignment:
    title: str
    table: Table  # the original, prepared, with only its attributes and its target
    test: Table | None
    options: Options  # its max_depth is the number of Level sheets
    questions: list[Question]
    points: dict[Step, float]  # the steps asked, in order
    sizes: range  # how many records a student's table may have
    form: Form = field(default_factory=Form)
    students: list[Student] = field(default_factory=list)
    roster: Roster = field(default_factory=Roster)
    # With one worksheet for the class: its code until an id is typed, and its variants for those who come late.
    code: str = ""
    spares: list[Student] = field(default_factory=list)

    def exercise(self, table: Table) -> Exercise:
        return Exercise(Problem(table, self.options), self.questions)

    def column_of(self, question: int) -> Column:
        return self.table.attributes[self.questions[question].split.attribute]

    @cached_property
    def legends(self) -> dict[str, Legend]:
        return legends([self.table, self.test] if self.test else [self.table])

    @cached_property
    def tolerances(self) -> Tolerances:
        return Tolerances.for_table(self.table)

    @property
    def max_score(self) -> float:
        return sum(self.points.values())

    @property
    def blocks_by_level(self) -> list[int]:
        """Enough for whichever question wins, and never more than there can be mixed nodes."""
        levels = self.options.max_depth or 0
        widths = []
        for question in self.questions:
            widths += [question.split.branches] * (levels if question.has_box else 1)
        widths.sort(reverse=True)
        blocks, most = [1], max(1, self.sizes[-1] // 2)
        for depth in range(levels - 1):
            blocks.append(min(most, blocks[-1] * (widths[depth] if depth < len(widths) else 1)))
        return blocks[:levels]


def file_names(ids: Iterable[str], suffix: str = ".xlsx", unnamed: str = "worksheet") -> dict[str, str]:
    """Names that are safe everywhere, and distinct where capitals are ignored. Earlier ids keep theirs."""
    names, taken = {}, set()
    for student in ids:
        stem = unnamed if student == NOBODY else _UNSAFE_IN_A_NAME.sub("_", student)[:60]
        is_unfit = stem != student or _RESERVED_ON_WINDOWS.fullmatch(stem) or stem.casefold() in taken
        if student != NOBODY and is_unfit:
            stem = f"{stem.replace('.', '_')}-{hashlib.sha256(student.encode()).hexdigest()[:6]}"
        taken.add(stem.casefold())
        names[student] = stem + suffix
    return names
