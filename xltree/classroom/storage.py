"""The two files in an assignment's folder that hold everything grading needs."""

import io
import json
import math
import zipfile
from dataclasses import asdict, dataclass, replace
from enum import Enum
from typing import Any

import numpy as np

from xltree.classroom.assignment import Assignment, Student
from xltree.classroom.course_systems.known import SYSTEMS
from xltree.classroom.course_systems.roster import Item, Member, Roster
from xltree.classroom.form import Block, Form, Naming, Part, Row
from xltree.classroom.migrations import FORMAT, migrated
from xltree.classroom.questions import Question
from xltree.classroom.steps import Step
from xltree.errors import FileError, InputError
from xltree.files.reading import as_path, is_path, read_bytes, read_input
from xltree.files.writing import digest
from xltree.options import Options, parse_settings
from xltree.planner.splits import Split
from xltree.quantities import Quantity
from xltree.table.model import Column, Table
from xltree.xlsx.archive import ARCHIVE_DAMAGE

MANIFEST, BLANK = "grading/assignment.json", "grading/blank.xlsx"

_STORED_OPTIONS = (
    *("algorithm", "criterion", "thresholds", "counts"),
    *("max_depth", "min_split", "min_leaf", "min_purity", "min_gain", "positive"),
    *("seed", "example", "practice", "one_file", "paper"),
)


@dataclass(frozen=True)
class Stored:
    assignment: Assignment
    manifest: bytes
    blank: bytes  # a worksheet as it was handed out, which feedback is written on; empty for one on paper


def fingerprint(assignment: Assignment) -> str:
    """The same whenever the same task is set, whoever it is set to."""
    return digest(json.dumps(_task(assignment)).encode())


def manifest_bytes(assignment: Assignment) -> bytes:
    roster = assignment.roster
    data = {"format": FORMAT, "title": assignment.title, **_task(assignment)}
    data |= {
        "dates": assignment.options.dates,
        "sizes": [assignment.sizes[0], assignment.sizes[-1]],
        "form": asdict(assignment.form),
        "students": [_student_data(student) for student in assignment.students],
        "roster": asdict(replace(roster, system=None)) | {"system": roster.system.code if roster.system else None},
        "code": assignment.code,
        "spares": [_student_data(student) for student in assignment.spares],
    }
    return json.dumps(data, separators=(",", ":")).encode()


def read_assignment(given: Any) -> Stored:
    """From its folder, or from a zip of that folder."""
    name, manifest, blank = _read_files(given)
    try:
        data = json.loads(manifest)
        if data["format"] > FORMAT:
            raise FileError(
                f"{name} has format {data['format']}, and this xltree reads up to {FORMAT}. Upgrade xltree."
            )
        assignment = _assignment(migrated(data))
    except (ValueError, LookupError, TypeError, AttributeError, InputError):
        raise FileError(f"{MANIFEST} in {name} is damaged. Restore it from a copy.") from None
    if not blank and not assignment.options.paper:
        raise FileError(f"{name} has no {BLANK}. Restore it from a copy.")
    return Stored(assignment, manifest, blank)


def _read_files(given: Any) -> tuple[str, bytes, bytes]:
    if is_path(given) and not as_path(given).is_file():
        folder = as_path(given)
        if not (folder / MANIFEST).is_file():
            raise FileError(f"{folder} has no {MANIFEST}. Give the folder that `xltree assign` wrote.")
        blank = read_bytes(folder / BLANK) if (folder / BLANK).exists() else b""
        return str(folder), read_bytes(folder / MANIFEST), blank
    file = read_input(given)
    try:
        with zipfile.ZipFile(io.BytesIO(file.content)) as archive:
            (manifest,) = [name for name in archive.namelist() if name.endswith(MANIFEST)]
            beside = manifest.removesuffix(MANIFEST) + BLANK
            return file.name, archive.read(manifest), archive.read(beside) if beside in archive.namelist() else b""
    except ARCHIVE_DAMAGE:
        raise FileError(
            f"{file.name} is not an assignment. Give the one that you kept, which has the answer keys."
        ) from None


def _task(assignment: Assignment) -> dict[str, Any]:
    test = assignment.test
    return {
        "weight": assignment.table.weight_name,
        "columns": [_column_data(column) for column in assignment.table.columns],
        "table": _cells(assignment.table),
        "test": _cells(test) if test else None,
        "test_labels": [column.labels for column in test.columns] if test else None,
        "options": {name: _plain(getattr(assignment.options, name)) for name in _STORED_OPTIONS},
        "questions": [_question_data(question) for question in assignment.questions],
        "points": {step.value: float(points) for step, points in assignment.points.items()},
    }


def _column_data(column: Column) -> dict[str, Any]:
    """Students' codes follow from the fingerprint, so a column of an older format must give the same as it did."""
    data = {"name": column.name, "labels": column.labels}
    return data if column.quantity is Quantity.NUMBERS else data | {"quantity": column.quantity.value}


def _plain(setting: object) -> object:
    """A number stays one. Anything else is stored as it is typed."""
    if isinstance(setting, Enum) or not isinstance(setting, int | float | None):
        return str(setting)
    return setting


def _question_data(question: Question) -> dict[str, Any]:
    split = question.split
    threshold = split.threshold if split.numeric else None
    return {"name": question.name, "has_box": question.has_box, **split._asdict(), "threshold": threshold}


def _student_data(student: Student) -> dict[str, Any]:
    return vars(student) | {"table": _cells(student.table)}


def _cells(table: Table) -> list[list[float | None]]:
    return [[None if math.isnan(value) else value for value in column.data.tolist()] for column in table.columns]


def _assignment(data: dict[str, Any]) -> Assignment:
    names = [column["name"] for column in data["columns"]]
    labels = [column["labels"] for column in data["columns"]]
    quantities = [Quantity(column.get("quantity", Quantity.NUMBERS)) for column in data["columns"]]
    smallest, largest = data["sizes"]

    def table(cells: list[list[float | None]], all_labels: list[list[str]] = labels) -> Table:
        columns = tuple(
            Column(name, np.array(values, np.intp if of_column else float), tuple(of_column), quantity=quantity)
            for name, quantity, of_column, values in zip(names, quantities, all_labels, cells, strict=True)
        )
        return Table(columns, names[-1], tuple(name for name in names[:-1] if name != data["weight"]), data["weight"])

    def students(listed: list[dict[str, Any]]) -> list[Student]:
        return [replace(Student(**student), table=table(student["table"])) for student in listed]

    return Assignment(
        title=data["title"],
        table=table(data["table"]),
        test=table(data["test"], data["test_labels"]) if data["test"] else None,
        options=Options(**parse_settings(data["options"] | {"dates": data["dates"]})),
        questions=[_question(question) for question in data["questions"]],
        points={Step(step): points for step, points in data["points"].items()},
        sizes=range(smallest, largest + 1),
        form=_form(data["form"]),
        students=students(data["students"]),
        roster=_roster(data["roster"]),
        code=data["code"],
        spares=students(data["spares"]),
    )


def _roster(data: dict[str, Any]) -> Roster:
    systems = {system.code: system for system in SYSTEMS}
    return replace(
        Roster(**data),
        system=systems[data["system"]] if data["system"] else None,
        members=[Member(**member) for member in data["members"]],
        items=[Item(**item) for item in data["items"]],
    )


def _question(data: dict[str, Any]) -> Question:
    threshold = math.nan if data["threshold"] is None else data["threshold"]
    split = Split(data["attribute"], data["branches"], threshold, data["missing_branch"], tuple(data["sides"]))
    return Question(data["name"], split, data["has_box"])


def _form(data: dict[str, Any]) -> Form:
    asked = {sheet: {address: Step(step) for address, step in steps.items()} for sheet, steps in data["asked"].items()}
    return replace(Form(**data), blocks=[_block(block) for block in data["blocks"]], asked=asked)


def _block(data: dict[str, Any]) -> Block:
    parts = [replace(Part(**part), rows=[Row(**row) for row in part["rows"]]) for part in data["parts"]]
    naming = [Naming(**cells) for cells in data["naming"]]
    return replace(Block(**data), naming=naming, before=Row(**data["before"]), parts=parts)
