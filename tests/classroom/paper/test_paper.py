"""`assign --paper`."""

import math
import re
from collections import Counter
from pathlib import Path

import pytest
from pytest import approx
from support.classes import roster
from support.documents import assert_the_arithmetic_holds, read, word_xml
from support.tables import random_frame

import xltree
from xltree import FileError, InputError
from xltree.planner.criteria import CRITERIA

SPREADSHEETS = re.compile(r"(?i)sheet|\bcells?\b|excel|xlsx|countif|sumproduct|dropdown|\bData\b|\bLevel\b")


def files(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def entropy(classes):
    return -sum(count / len(classes) * math.log2(count / len(classes)) for count in Counter(classes).values())


def test_each_solution_solves_its_own_question(tmp_path):
    done = xltree.assign("weather", tmp_path / "task", roster(tmp_path, ["a", "b"]), paper=True)
    written = files(done.folder)
    theirs = {f"{folder}/{student}.docx" for folder in ("students", "keys") for student in "ab"}
    assert set(written) == {"questions.docx", "grading/assignment.json", *theirs}
    questions = [read(written[f"students/{student}.docx"]) for student in "ab"]
    assert questions[0].tables[0] != questions[1].tables[0]
    for student, question in zip("ab", questions):
        assert not question.pictures and not any(side for one in question.equations for side in one.sides)
        (_, _, (headings, *rows)), solution = question.tables[0], read(written[f"keys/{student}.docx"])
        for column, name in enumerate(headings[1:-1], 1):
            branches = [[row[-1] for row in rows if row[column] == value] for value in {row[column] for row in rows}]
            gain = entropy([row[-1] for row in rows]) - sum(len(one) / len(rows) * entropy(one) for one in branches)
            assert solution.result(f"Gain({name})", "1") == approx(gain, abs=0.00051)
    assert read(written[done.hand_out]).texts == questions[0].texts + questions[1].texts
    assert word_xml(written[done.hand_out]).count(b"pageBreakBefore") == 1


@pytest.mark.parametrize("criterion", CRITERIA, ids=str)
def test_every_criterion_on_a_long_table_with_test_records(criterion, tmp_path):
    frame = random_frame(3, records=100, classes=0 if criterion.numeric else 2, labelled=1, numeric=1)
    options = {"criterion": str(criterion), "test": 0.3, "levels": 2, "example": True}
    done = xltree.assign(frame, tmp_path, paper=True, **options)
    question, solution = (read((tmp_path / folder / "question.docx").read_bytes()) for folder in ("students", "keys"))
    assert [len(rows) - 1 for _, _, rows in question.tables if rows[0][0] == "No."] == [24, 20]
    assert sum("To fit on paper" in notice for notice in done.notices) == 2
    assert not SPREADSHEETS.search(question.text + solution.text)
    assert_the_arithmetic_holds(solution)


def test_a_rerun_changes_nothing_and_a_late_student_joins_the_pile(tmp_path):
    def assign(students, **options):
        return xltree.assign("loan", tmp_path / "task", roster(tmp_path, students), levels=1, **options)

    before = files(assign(["a"], paper=True).folder)
    assert assign(["a"], paper=True).written == () and files(tmp_path / "task") == before
    done = assign(["a", "late"], paper=True)
    after = files(done.folder)
    assert (done.written, done.kept) == (("late",), ("a",))
    assert all(after[name] == before[name] for name in ("students/a.docx", "keys/a.docx"))
    assert "(late)" in read(after["questions.docx"]).text
    with pytest.raises(InputError, match="on paper, so it is marked by hand"):
        xltree.grade(done.folder, done.folder / "keys", tmp_path / "marks")
    with pytest.raises(FileError, match="a different assignment"):
        assign(["a"])
    worksheets = files(assign(["a"], force=True).folder)
    assert not [name for name in worksheets if name.endswith(".docx")]


def test_a_question_on_measures_alone_gives_the_tree(tmp_path):
    written = files(xltree.assign("lending", tmp_path, paper=True, ask="measures", positive="No").folder)
    question, solution = (read(written[f"{folder}/question.docx"]) for folder in ("students", "keys"))
    assert question.pictures and "The positive class is No." in question.text and "Grow" not in question.text
    assert "With No as the positive class" in solution.text
    assert_the_arithmetic_holds(solution)


@pytest.mark.parametrize("clash", ["--one-file", "--practice"])
def test_clashes(run, clash):
    status, _, error = run("assign", "loan", "--paper", clash, "-o", "task")
    assert status == 2 and f"Leave {clash} out" in error and not Path("task").exists()
