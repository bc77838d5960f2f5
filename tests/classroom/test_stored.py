"""Folders that released versions wrote, and the worksheets handed out from them."""

import shutil
from pathlib import Path

import pytest
from support.classes import roster, solved
from support.courses import COURSES, people
from support.engines import save_with_libreoffice

import xltree

STORED = Path(__file__).parents[1] / "stored"


def test_worksheets_handed_out_under_format_1_are_still_graded(tmp_path):
    rows = xltree.grade(STORED / "format-1" / "task", STORED / "format-1" / "handed", tmp_path)
    assert [(row["id"], row["status"], row["score"]) for row in rows] == [("a", "graded", 54), ("b", "graded", 0)]


@pytest.mark.parametrize(
    ("stored", "lesson", "options"),
    [
        ("format-1/numbers", "weather-numeric", {}),
        ("format-1/rent", "rent", {"counts": "dcount"}),
        ("format-2/numbers", "weather-numeric", {}),
        ("format-3/measures", "lending", {"ask": "splits,measures", "points": "splits=30", "levels": 1}),
        ("format-3/dates", STORED / "dates.csv", {"levels": 1, "points": "splits=10"}),  # which were labels then
        ("format-4/dates", STORED / "dates.csv", {"levels": 1, "points": "splits=6"}),
    ],
)
def test_a_stored_folder_takes_a_late_student_and_gives_both_full_marks(stored, lesson, options, tmp_path):
    folder = shutil.copytree(STORED / stored, tmp_path / "task")
    done = xltree.assign(lesson, folder, roster(tmp_path, ["a", "late"]), **options)
    assert (done.written, done.kept) == (("late",), ("a",))
    for student in ("a", "late"):
        solved(folder, student).save(tmp_path / f"{student}.xlsx")
    save_with_libreoffice([tmp_path / "a.xlsx", tmp_path / "late.xlsx"], tmp_path / "handed")
    assert [row["score"] for row in xltree.grade(folder, tmp_path / "handed", tmp_path / "out")] == [44, 44]


def test_a_stored_folder_with_one_worksheet_for_a_canvas_class(tmp_path):
    folder, export = shutil.copytree(STORED / "format-2" / "canvas", tmp_path / "task"), COURSES["canvas"].export
    assert xltree.assign("weather", folder, export(people(5)), one_file=True, levels=1).written == ("004104",)
    xltree.grade(folder, STORED / "format-2" / "handed", tmp_path / "out", item="Week 3")
    assert (tmp_path / "out" / "upload.csv").read_text("utf-8").splitlines()[1:] == ['"Núñez, Zoë",4101,A,20']
