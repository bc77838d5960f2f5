"""grades.xlsx: a row a student, and where the class lost its points."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from xltree.classroom.grade.follow_through import Mark
from xltree.xlsx.cells import Cell, Formula, Sheet, across
from xltree.xlsx.writer import workbook_bytes

_MOST_MISTAKES = 15


def write_gradebook(
    rows: Sequence[Mapping[str, Any]], points: Mapping[str, float], marks: Sequence[Sequence[Mark]]
) -> bytes:
    grades = Sheet("Grades", frozen=(1, 1))
    grades.headings(list(rows[0]))
    columns: dict[str, list[Cell]] = {name: [] for name in rows[0]}
    for row in rows:
        line = grades.line("rule")
        for name, value in row.items():
            columns[name].append(
                line.add(value if value != "" else None, "left|0.00" if name in (*points, "score") else "left")
            )
        if row["score"] is not None:
            # So that a step adjusted here carries into the score.
            columns["score"][-1].set(
                Formula(f"ROUND(SUM({across([columns[step][-1] for step in points])}),2)", row["score"])
            )
    status = columns["status"]
    grades.highlight(across(status), f'{status[0]}<>"graded"', "crossed")
    steps = Sheet("Steps")
    steps.open("Where the class lost points", "Among the worksheets that were graded, the most missed step first.")
    steps.skip()
    steps.headings(["Step"], ["Points", "Class mean", "Missed"])
    earned = {step: [row[step] for row in rows if row[step] is not None] for step in points}
    means = {step: sum(own) / len(own) for step, own in earned.items() if own and points[step]}
    for step in sorted(means, key=lambda own: means[own] / points[own]):
        line = steps.line()
        line.add(step)
        worth, mean = (
            line.add(points[step]),
            line.add(Formula(f"AVERAGE({across(columns[step]):$})", means[step]), "decimal"),
        )
        line.add(Formula(f"1-{mean}/{worth}", 1 - means[step] / points[step]), "percent")
    steps.block("The commonest mistakes")
    steps.headings(["Step"], ["Students"])
    named = (
        {
            (mark.step, mark.advice if "Your own" not in mark.advice else "Another slip.")
            for mark in own
            if not mark.right
        }
        for own in marks
    )
    for (step, advice), students in Counter(pair for own in named for pair in sorted(own)).most_common(_MOST_MISTAKES):
        line = steps.line()
        line.add(step)
        line.add(students, "count")
        line.add(advice, "indent spill")
    return workbook_bytes([grades, steps])
