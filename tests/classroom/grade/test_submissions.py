"""What comes back, in all its states, and what `grade` writes."""

import csv
import errno
import io
import shutil
import zipfile
from pathlib import Path

import openpyxl
import pytest
from support.classes import assigned, roster, solved

import xltree


def test_each_kind_of_trouble_has_its_own_status(run, tmp_path):
    ids = ["fine", "absent", "twice", "cut", "data", "moved", "unsaved", "../up", "=1+1"]
    task, handed = assigned(tmp_path, ids), tmp_path / "handed"
    other = assigned(tmp_path / "other", ["fine"], seed=5)
    changed, moved = (
        openpyxl.load_workbook(task.folder / "students" / f"{student}.xlsx") for student in ("data", "moved")
    )
    changed["Data"]["E2"] = "Yes" if changed["Data"]["E2"].value == "No" else "No"
    moved["Level 2"].insert_rows(5)
    handed.mkdir()
    for name, book in (("1", changed), ("2", moved), ("3", solved(task.folder, "unsaved"))):
        book.save(handed / f"{name}.xlsx")
    with zipfile.ZipFile("all.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for path in handed.iterdir():
            archive.write(path, f"Some One_123_file/{path.name}")
        for number, path in enumerate(
            [
                *(task.folder / "keys").glob("_*"),
                *[task.folder / "students" / "twice.xlsx"] * 2,
                task.folder / "students" / "fine.xlsx",
            ]
        ):
            archive.write(path, f"{number}.bin")
        archive.write(other.folder / "students" / "fine.xlsx", "last year.xlsx")
        archive.writestr("cut.xlsx", (task.folder / "students" / "cut.xlsx").read_bytes()[:3000])
        archive.writestr("../=huge.xlsx", b"0" * 11 * 2**20)
        archive.writestr("essay.pdf", "%PDF")
        archive.writestr("__MACOSX/._0.bin", "litter")
    assert run("grade", task.folder, "all.zip", "-o", "out")[0] == 0
    header, *table = csv.reader(Path("out/grades.csv").read_text("utf-8-sig").splitlines())
    assert header[:10] == [
        "id",
        "name",
        "score",
        "max_score",
        "status",
        "counts",
        "impurities",
        "scores",
        "splits",
        "leaves",
    ]
    assert [(row[0], row[4], row[2]) for row in table] == [
        ("fine", "graded", "0"),
        ("absent", "missing", ""),
        ("twice", "duplicate", ""),
        ("cut", "corrupt", ""),
        ("data", "changed data", ""),
        ("moved", "moved cells", ""),
        ("unsaved", "no stored values", ""),
        ("../up", "graded", "40"),
        ("'=1+1", "graded", "40"),
        ("", "foreign", ""),
        ("", "oversized", ""),
        ("", "foreign", ""),
    ]
    assert len(list(Path("out/feedback").iterdir())) == 3
    assert {cell.data_type for cell in openpyxl.load_workbook("out/grades.xlsx")["Grades"]["A"]} <= {"s", "n"}
    assert run("grade", task.folder, "all.zip", "-o", "out")[0] == 0
    Path("out/grades.csv").write_text("adjusted")
    status, _, error = run("grade", task.folder, "all.zip", "-o", "out")
    assert status == 2 and "--force" in error and Path("out/grades.csv").read_text() == "adjusted"


@pytest.mark.parametrize("name", ["./work.xlsx", "class/./work.xlsx", "../work.xlsx", "J../work.xlsx"])
def test_dots_in_a_zips_paths_do_not_hide_a_submission(tmp_path, name):
    task, work = assigned(tmp_path, "a"), tmp_path / "all.zip"
    with zipfile.ZipFile(work, "w") as archive:
        for student in (name, "./.hidden/copy.xlsx", "./~$work.xlsx"):
            archive.writestr(student, (task.folder / "students" / "a.xlsx").read_bytes())
    assert [(row["id"], row["status"]) for row in xltree.grade(task.folder, work, tmp_path / "out")] == [
        ("a", "graded")
    ]


def test_grading_again_removes_stale_feedback_and_keeps_the_instructors_copies(tmp_path):
    task, out = assigned(tmp_path, "ab"), tmp_path / "out"
    xltree.grade(task.folder, task.folder / "students", out)
    shutil.copy(out / "grades.csv", out / "grades.before.csv")
    shutil.copy(out / "feedback" / "a.xlsx", out / "feedback" / "a, first try.xlsx")
    (task.folder / "students" / "b.xlsx").unlink()
    xltree.grade(task.folder, task.folder / "students", out)
    assert (out / "grades.before.csv").is_file()
    assert {path.name for path in (out / "feedback").iterdir()} == {"a.xlsx", "a, first try.xlsx"}


@pytest.mark.parametrize(
    ("method", "of_file", "error", "message"),
    [
        ("read_bytes", "students/a.xlsx", PermissionError(), "open in Excel"),
        ("read_bytes", "students/a.xlsx", OSError(errno.EIO, "Input/output error"), "Input/output error"),
        ("read_bytes", "out/grades.xlsx", PermissionError(), "open in Excel"),
        ("open", ".tmp", OSError(errno.ENOSPC, "No space left on device"), "No space left"),
    ],
)
def test_a_locked_file_or_a_full_disk_stops_grading_and_blames_nobody(
    run, monkeypatch, method, of_file, error, message
):
    task = assigned(Path(), "a")
    assert run("grade", task.folder, task.folder / "keys", "-o", "out")[0] == 0
    before, original = {path: path.read_bytes() for path in Path("out").rglob("*.*")}, getattr(Path, method)

    def failing(path, *arguments, **keywords):
        if path.as_posix().endswith(of_file):
            raise error
        return original(path, *arguments, **keywords)

    with monkeypatch.context() as patch:
        patch.setattr(Path, method, failing)
        status, _, said = run("grade", task.folder, task.folder / "students", "-o", "out")
    assert (status, said.count("\n")) == (2, 1) and message in said
    assert {path: path.read_bytes() for path in Path("out").rglob("*.*")} == before


def test_a_whole_class_goes_round_in_memory(tmp_path, monkeypatch):
    class_list = roster(tmp_path, "ab").read_bytes()
    monkeypatch.chdir(tmp_path)
    task, handed_in, marks = io.BytesIO(), io.BytesIO(), io.BytesIO()
    assert xltree.assign("loan", task, class_list).written == ("a", "b")
    with zipfile.ZipFile(handed_in, "w") as archive:
        archive.writestr("mine.xlsx", zipfile.ZipFile(task).read("keys/a.xlsx"))
    rows = xltree.grade(task.getvalue(), handed_in.getvalue(), marks)
    assert [(row["id"], row["score"]) for row in rows] == [("a", 40), ("b", None)]
    assert zipfile.ZipFile(marks).namelist() == ["feedback/a.xlsx", "grades.xlsx", "grades.csv"]
    assert [path.name for path in tmp_path.iterdir()] == ["roster.csv"]
