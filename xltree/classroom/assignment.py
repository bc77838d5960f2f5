"""An assignment, and the file in its folder that holds everything grading needs."""

import hashlib
import json
import math
import re
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np

from xltree.classroom.exercise import Exercise, Question
from xltree.classroom.form import Form
from xltree.errors import FileError
from xltree.files.reading import read_bytes
from xltree.options import Options
from xltree.planner.search.frontier import Problem
from xltree.planner.splits import Split
from xltree.table.model import Column, Table

FORMAT = 1
MANIFEST, BLANK = Path("grading", "assignment.json"), Path("grading", "blank.xlsx")
NOBODY = ""

_STORED_OPTIONS = (
    "algorithm criterion thresholds max_depth min_split min_leaf min_purity min_gain counts seed example practice"
)
_RESERVED = re.compile(r"(?i)(con|prn|aux|nul|com\d|lpt\d)(\..*)?")


@dataclass(frozen=True, eq=False)
class Student:
    id: str  # NOBODY, for the one worksheet of an assignment without a roster
    name: str
    table: Table


@dataclass(frozen=True, eq=False)
class Assignment:
    title: str
    table: Table  # the original, prepared, with only its attributes and its target
    test: Table | None
    options: Options
    questions: list[Question]
    points: dict[str, float]  # the steps asked, in order
    form: Form = field(default_factory=Form)
    students: list[Student] = field(default_factory=list)

    def exercise(self, table: Table) -> Exercise:
        return Exercise(Problem(table, self.options), self.questions)

    def _definition(self) -> dict[str, Any]:
        return {
            "columns": [{"name": column.name, "labels": column.labels} for column in self.table.columns],
            "table": _cells(self.table),
            "test": _cells(self.test) if self.test else None,
            "test_labels": [column.labels for column in self.test.columns] if self.test else None,
            "options": {name: getattr(self.options, name) for name in _STORED_OPTIONS.split()},
            "questions": [
                {"name": own.name, "numeric": own.numeric} | {key: getattr(own.split, key) for key in _SPLIT_KEYS}
                for own in self.questions
            ],
            "points": self.points,
        }

    @property
    def digest(self) -> str:
        """The same whenever the same task is set, whoever it is set to."""
        return hashlib.sha256(json.dumps(self._definition()).encode()).hexdigest()

    def to_json(self, codes: dict[str, str]) -> bytes:
        students = [
            {"id": own.id, "name": own.name, "code": codes[own.id], "table": _cells(own.table)} for own in self.students
        ]
        data = {"format": FORMAT, "title": self.title, **self._definition(), "form": asdict(self.form)}
        return json.dumps(data | {"students": students}, separators=(",", ":")).encode()


_SPLIT_KEYS = ("attribute", "branches", "missing_branch", "sides")


def _cells(table: Table) -> list[list[float | None]]:
    return [[None if math.isnan(value) else value for value in column.data.tolist()] for column in table.columns]


def _table(names: list[str], labels: list[list[str]], cells: list[list[float | None]]) -> Table:
    columns = (
        Column(name, np.array(data, np.intp if own else float), tuple(own))
        for name, own, data in zip(names, labels, cells)
    )
    return Table(tuple(columns), names[-1], tuple(names[:-1]))


def read_assignment(folder: Path) -> tuple[Assignment, dict[str, str]]:
    """The assignment, and each student's worksheet code."""
    path = folder / MANIFEST
    if not path.is_file():
        raise FileError(f"{folder} has no {MANIFEST}. Give the folder that `xltree assign` wrote.")
    try:
        data = json.loads(read_bytes(path))
        if data["format"] != FORMAT:
            raise FileError(
                f"{path} has format {data['format']}, and this xltree reads format {FORMAT}. Upgrade xltree."
            )
        names, labels = ([column[key] for column in data["columns"]] for key in ("name", "labels"))
        questions = [
            Question(
                own["name"],
                Split(
                    own["attribute"],
                    own["branches"],
                    0.0 if own["numeric"] else math.nan,
                    own["missing_branch"],
                    tuple(own["sides"]),
                ),
            )
            for own in data["questions"]
        ]
        test = _table(names, data["test_labels"], data["test"]) if data["test"] else None
        assignment = Assignment(
            data["title"],
            _table(names, labels, data["table"]),
            test,
            Options(**data["options"]),
            questions,
            data["points"],
        )
        students = [Student(own["id"], own["name"], _table(names, labels, own["table"])) for own in data["students"]]
        codes = {own["id"]: own["code"] for own in data["students"]}
        return replace(assignment, form=Form.from_json(data["form"]), students=students), codes
    except (ValueError, KeyError, TypeError):
        raise FileError(f"{path} is damaged. Restore it from a copy.") from None


def worksheet_code(digest: str, student: str) -> str:
    """Stands in each worksheet, so that it is known whatever its file is called."""
    return "XLT-" + hashlib.sha256(f"{digest}:{student}".encode()).hexdigest()[:12].upper()


def file_names(ids: list[str]) -> dict[str, str]:
    """Names that are safe everywhere, and distinct where capitals are ignored. Earlier ids keep theirs."""
    names: dict[str, str] = {}
    taken = set()
    for student in ids:
        stem = re.sub(r"[^\w.@+-]|^[.+@-]|\.$", "_", student)[:60] if student != NOBODY else "worksheet"
        if student and (stem != student or _RESERVED.fullmatch(stem) or stem.casefold() in taken):
            stem = f"{stem.replace('.', '_')}-{hashlib.sha256(student.encode()).hexdigest()[:6]}"
        taken.add(stem.casefold())
        names[student] = f"{stem}.xlsx"
    return names
