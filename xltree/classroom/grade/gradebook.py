"""grades.csv and grades.xlsx: a row a student, and where the class lost its points."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from xltree.classroom.assignment import Assignment
from xltree.classroom.grade.marks import Mistake
from xltree.classroom.grade.results import Result
from xltree.classroom.grade.scoring import Score
from xltree.classroom.grade.statuses import Status
from xltree.classroom.steps import Step
from xltree.table.spelling import tidy
from xltree.words import shorten
from xltree.xlsx.cells import REST, Area, Cell, across
from xltree.xlsx.formulas import Formula
from xltree.xlsx.sheet import Sheet
from xltree.xlsx.theme import formatted
from xltree.xlsx.writer import workbook_bytes

_MOST_MISTAKES, _LONGEST_NOTE = 15, 5_000


def grade_row(assignment: Assignment, result: Result) -> dict[str, Any]:
    """The keys are the CSV's headings."""
    score = result.score if result.status is Status.GRADED else None
    return {
        "id": result.id,
        "name": result.name,
        "score": score.total if score else None,
        "max_score": assignment.max_score,
        "status": result.status.value,
        **{step.value: score.points[step] if score else None for step in assignment.points},
        "typed": result.typed if score else None,
        "file": tidy(result.file),
        "notes": shorten(tidy(" ".join(result.notes)), _LONGEST_NOTE),
        "review": shorten(tidy(" ".join(result.review)), _LONGEST_NOTE),
    }


def commonest_mistakes(results: Sequence[Result]) -> list[tuple[Mistake, int]]:
    return Counter(loss.mistake for score in _scores(results) for loss in score.losses).most_common()


def _scores(results: Sequence[Result]) -> list[Score]:
    return [result.score for result in results if result.score and result.status is Status.GRADED]


def write_gradebook(assignment: Assignment, results: Sequence[Result]) -> bytes:
    grades, steps = Sheet("Grades", frozen=(1, 1)), Sheet("Steps")
    step_columns = _write_grades(grades, assignment, [grade_row(assignment, result) for result in results])
    scores = _scores(results)
    steps.open("Where the class lost points", "Among the worksheets that were graded, the most missed step first.")
    steps.skip()
    steps.headings(["Step"], ["Points", "Class mean", "Missed"])
    worth = {step: points for step, points in assignment.points.items() if points and scores}
    means = {step: sum(score.points[step] for score in scores) / len(scores) for step in worth}
    for step in sorted(worth, key=lambda step: means[step] / worth[step]):
        line = steps.line()
        line.add(step.value)
        points = line.add(worth[step])
        mean = line.add(Formula(f"AVERAGE({step_columns[step]:$})", means[step]), "decimal")
        line.add(Formula(f"1-{mean}/{points}", 1 - means[step] / worth[step]), "percent")

    steps.block("The commonest mistakes", "In the words of the students' feedback.")
    steps.headings(["Step"], ["Students"])
    first_step = {loss.mistake: loss.marks[0].step for score in scores for loss in score.losses}
    for mistake, students in commonest_mistakes(results)[:_MOST_MISTAKES]:
        line = steps.line()
        line.add(first_step[mistake].value)
        line.add(students, "count")
        line.add(mistake.advice, "indent sentence", REST)
    return workbook_bytes([grades, steps])


def _write_grades(sheet: Sheet, assignment: Assignment, rows: Sequence[dict[str, Any]]) -> dict[Step, Area]:
    """Gives each step's column."""
    sheet.headings(list(rows[0]))
    columns: dict[str, list[Cell]] = {key: [] for key in rows[0]}
    for row in rows:
        line = sheet.line("rule")
        for key, value in row.items():
            is_points = key == "score" or key in assignment.points
            columns[key].append(
                line.add(None if value == "" else value, formatted("left", "0.00" if is_points else ""))
            )
        if row["score"] is not None:
            # So that a step adjusted here carries into the score.
            points = across([columns[step][-1] for step in assignment.points])
            columns["score"][-1].set_formula(f"ROUND(SUM({points}),2)")
    statuses, reviews = across(columns["status"]), across(columns["review"])
    sheet.highlight(statuses, f'{statuses.corner}<>"{Status.GRADED}"', "crossed")
    sheet.highlight(reviews, f'{reviews.corner}<>""', "winner")
    return {step: across(columns[step]) for step in assignment.points}
