"""Worksheets with weights, with missing values, and under C4.5's average gain."""

import json
from pathlib import Path

import pytest
from support.classes import assigned, graded_quickly, mistakes
from support.engines import formualizer, mismatches
from support.shapes import text
from support.students import Habits, Student
from support.tables import write_csv

import xltree
from xltree.classroom.migrations import migrated


@pytest.mark.parametrize("counts", ["countifs", "dcount"])
def test_a_weighted_tables_key_sums_weights_and_gets_full_marks(counts, tmp_path):
    task = assigned(tmp_path, "abc", "employees", counts=counts, levels=2)
    assert mismatches([task.folder / "keys" / "a.xlsx"], formualizer) == []
    assert ("SUMIFS" if counts == "countifs" else "DSUM") in text(task.worksheet("a"), "Instructions")
    marks = xltree.grade(task.folder, task.folder / "keys", tmp_path / "out")
    assert [row["score"] for row in marks] == [row["max_score"] for row in marks]


def test_a_worksheet_keeps_missing_as_a_value_and_says_so(tmp_path):
    done = xltree.assign("golf-missing", tmp_path / "task")
    assert any("value of its own" in notice for notice in done.notices)
    assert "value of its own" in text(tmp_path / "task" / "students" / "worksheet.xlsx", "Instructions")


def test_the_highest_ratio_with_too_little_gain_is_a_mistake_under_c45(tmp_path):
    """Rare cuts off a few records cleanly. Zone gains far more, in six branches."""
    labels = {"a": "yyyyyyyn", "b": "yyyyyynn", "c": "yyyynnnn", "d": "yynnnnnn", "e": "ynnnnnnn", "f": "nnnnnnnn"}
    records = [
        [zone, "rare" if position < 2 and zone < "e" and zone != "c" else "common", "pq"[position % 2], label]
        for zone in labels
        for position, label in enumerate(labels[zone])
    ]
    table = write_csv(tmp_path / "t.csv", [["Zone", "Rare", "Other", "Class"], *records])
    task = assigned(tmp_path, [f"s{number}" for number in range(40)], table, algorithm="c45", levels=1)
    lost = {}
    for habits in (Habits(), Habits(ignores_average=True)):
        work = {student: Student(task, task.records(student), habits).cells for student in task.ids}
        lost[habits.ignores_average] = [
            student for student, row in graded_quickly(task, work).items() if row["score"] < row["max_score"]
        ]
    assert lost[False] == [] and lost[True]
    assert all("average" in advice for advice in mistakes(task, lost[True][0]))


def test_an_assignment_set_under_the_old_c45_keeps_its_rule():
    path = Path(__file__).parents[2] / "stored" / "format-1" / "numbers" / "grading" / "assignment.json"
    stored = json.loads(path.read_text())
    assert stored["options"]["algorithm"] == "c45"
    options = migrated(stored)["options"]
    assert (options["algorithm"], options["criterion"]) == ("id3", "gain-ratio")
