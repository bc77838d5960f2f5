"""Variants, late students, and running `assign` again."""

import csv
import shutil
from collections import Counter
from pathlib import Path

import pytest
from support.classes import assigned, roster
from support.shapes import rows
from support.students import Student
from support.tables import CASES

import xltree
from xltree import FileError, InputError
from xltree.lesson_files import TEMPLATES


def test_variants_differ_and_a_late_student_changes_nobody_elses(tmp_path):
    ids = [f"s{number}" for number in range(45)]
    first, second = assigned(tmp_path / "1", ids), assigned(tmp_path / "2", ["late", *ids])
    tables = [first.records(student) for student in ids]
    assert tables == [second.records(student) for student in ids]
    assert len({str(sorted(table)) for table in tables}) == len(ids)
    trees = [Student(first, table).tree for table in tables]
    assert max(Counter(tree.shape for tree in trees).values()) <= len(ids) / 3
    assert len({tree.question for tree in trees}) == 3
    before = (first.folder / "keys" / "s0.xlsx").read_bytes()
    done = xltree.assign("loan", first.folder, roster(tmp_path, ["late", *ids]))
    assert done.written == ("late",) and (first.folder / "keys" / "s0.xlsx").read_bytes() == before
    with pytest.raises(FileError, match="may have been handed out"):
        xltree.assign("loan", first.folder, roster(tmp_path, ids), seed=1)
    xltree.assign("loan", first.folder, roster(tmp_path, ["new"]), seed=1, force=True)
    assert [path.name for path in (first.folder / "students").iterdir()] == ["new.xlsx"]


def test_only_a_built_in_lesson_is_varied_without_a_roster(tmp_path):
    original = sorted(row[1:] for row in csv.reader((TEMPLATES / "loan.csv").read_text().splitlines()[1:]))
    for source, same in (("loan", False), (shutil.copy(TEMPLATES / "loan.csv", tmp_path), True)):
        xltree.assign(source, tmp_path / str(same))
        assert (
            sorted(row[1:5] for row in rows(tmp_path / str(same) / "students" / "worksheet.xlsx", "Data")[1:])
            == original
        ) == same


def test_too_few_variants_and_bad_rosters(tmp_path):
    with pytest.raises(InputError, match="not enough distinct variants"):
        assigned(tmp_path, range(500), CASES / "zero_one.csv")
    with pytest.raises(InputError, match="row 4: the id a is there twice"):
        assigned(tmp_path, "aba")
    assert not (tmp_path / "task").exists()


def test_a_deleted_worksheet_is_written_again_with_the_same_table(tmp_path):
    task = assigned(tmp_path, "abc")
    records, key = task.records("b"), (task.folder / "keys" / "b.xlsx").read_bytes()
    task.worksheet("b").unlink()
    done = xltree.assign("loan", task.folder, tmp_path / "roster.csv")
    assert (done.written, done.kept) == (("b",), ("a", "c"))
    assert task.records("b") == records and (task.folder / "keys" / "b.xlsx").read_bytes() == key


@pytest.mark.parametrize("renames", range(8))
def test_a_run_that_is_stopped_during_the_renames_is_finished_by_the_next(tmp_path, monkeypatch, renames):
    original, done = Path.replace, []

    def interrupted(draft, place):
        if len(done) == renames:
            raise KeyboardInterrupt
        done.append(original(draft, place))

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Path, "replace", interrupted)
        assigned(tmp_path, "abc")
    task = assigned(tmp_path, "abc")
    assert len([path for path in task.folder.rglob("*") if path.is_file()]) == 8
    assert [row["score"] for row in xltree.grade(task.folder, task.folder / "keys", tmp_path / "out")] == [40] * 3
