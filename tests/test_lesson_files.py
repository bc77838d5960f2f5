"""Lesson files, built in and copied."""

from pathlib import Path

import pytest

import xltree


def test_a_copied_lesson_can_be_edited_and_overridden(run):
    assert [line.split()[0] for line in run("lessons")[1].splitlines()] == list(xltree.lessons())
    assert run("lessons", "admissions", "-o", "mine")[0] == 0
    assert run("tree", "mine/admissions.toml")[1] == run("tree", "admissions")[1]
    lesson = Path("mine/admissions.toml")
    lesson.write_text("max-depth = 0\n" + lesson.read_text())
    assert "1 leaf" in run("tree", lesson)[1] and "3 leaves" in run("tree", lesson, "--max-depth", 1)[1]
    assert run("lessons", "admissions", "-o", "mine")[0] == 2 and lesson.read_text().startswith("max-depth")


@pytest.mark.parametrize(
    ("lesson", "message"),
    [
        ("data = 'x.csv'\nmax-dept = 2", "Did you mean 'max_depth'"),
        ("format = 2", "Upgrade xltree"),
        ("title = 'x'", "names no table"),
        ("data = x", "not valid TOML"),
    ],
)
def test_bad_lesson_files(run, lesson, message):
    Path("lesson.toml").write_text(lesson)
    status, _, error = run("tree", "lesson.toml")
    assert status == 2 and message in error
