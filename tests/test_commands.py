"""The command line, lesson files, and what happens to files."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

import openpyxl
import pytest
from engines import rewrite_part
from shapes import rows, text
from tables import random_rows, write_csv

import xltree
from xltree import progress

BUILT = Path("output", "loan.xlsx")


def test_build_writes_the_sheets_in_order(run):
    status, printed, notices = run("build", "loan")
    assert status == 0 and "1.2  Income = Average  [No: 1, Yes: 3]  split on Marital status" in printed
    assert f"Wrote {BUILT}" in notices
    sheets = ["Summary", "Data", "Level 1", "Level 2", "Tree", "Rules", "Predict", "Evaluation"]
    assert openpyxl.load_workbook(BUILT).sheetnames == sheets


def test_json_is_all_that_is_printed(run):
    data = json.loads(run("build", "loan", "--json")[1])
    assert data == json.loads(run("tree", "loan", "--json")[1]) == xltree.tree("loan").to_dict()
    assert (data["target"], data["records"], data["attributes"]) == (
        "Default",
        10,
        ["Homeowner", "Marital status", "Income"],
    )
    assert data["tree"]["children"][0] == {
        "id": "1.1",
        "branch": {"op": "=", "value": "High"},
        "records": 3,
        "counts": {"No": 3, "Yes": 0},
        "prediction": "No",
        "children": [],
    }


def test_verify(run):
    run("build", "loan")
    assert run("verify", BUILT)[0] == 0
    rewrite_part(BUILT, "xl/worksheets/sheet3.xml", lambda xml: xml.replace("<v>3</v>", "<v>999</v>", 1))
    status, printed, _ = run("verify", BUILT)
    assert status == 1 and "Level 1!F4: stores 999, but its formula gives 3" in printed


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


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("biuld loan", "Did you mean 'build'"),
        ("build lone", "Did you mean 'loan'"),
        ("build absent.csv", "Cannot read absent.csv"),
        ("build loan --critrion gini", "Did you mean '--criterion'"),
        ("build loan --criterion ginni", "Did you mean 'gini'"),
        ("build loan --max-depth two", "a whole number"),
        ("build loan -o tree.txt", "ends in .xlsx"),
        ("build", "SOURCE"),
        ("verify absent.xlsx", "Cannot read"),
    ],
)
def test_bad_usage_is_one_line_and_writes_nothing(run, arguments, message):
    status, printed, error = run(*arguments.split())
    assert (status, printed, error.count("\n")) == (2, "", 1) and message in error
    assert list(Path().iterdir()) == []


def test_only_an_untouched_workbook_is_replaced(run):
    assert run("build", "loan")[0] == run("build", "loan", "--criterion", "gini")[0] == 0
    openpyxl.load_workbook(BUILT).save(BUILT)
    saved = BUILT.read_bytes()
    status, _, error = run("build", "loan")
    assert status == 2 and "--force" in error and BUILT.read_bytes() == saved
    assert run("build", "loan", "--force")[0] == 0 and BUILT.read_bytes() != saved


def test_the_input_is_never_replaced(run):
    run("build", "loan")
    status, _, error = run("build", BUILT, "--force")
    assert status == 2 and "is the input" in error


@pytest.mark.parametrize("lock", ["~$loan.xlsx", ".~lock.loan.xlsx#"])
def test_an_open_workbook_is_left_alone(run, lock):
    run("build", "loan")
    BUILT.with_name(lock).touch()
    assert "is open in Excel" in run("build", "loan")[2]


@pytest.mark.parametrize(
    ("failing", "error", "status", "message"),
    [
        ("xltree.xlsx.writer.rows_xml", KeyboardInterrupt, 130, "Stopped"),
        ("pathlib.Path.replace", PermissionError, 2, "open in Excel"),
    ],
)
def test_a_failed_write_leaves_the_old_file_and_nothing_else(run, monkeypatch, failing, error, status, message):
    def fail(*_):
        raise error

    run("build", "loan")
    before = BUILT.read_bytes()
    monkeypatch.setattr(failing, fail)
    outcome = run("build", "loan", "--criterion", "gini")
    assert outcome[0] == status and message in outcome[2]
    assert list(BUILT.parent.iterdir()) == [BUILT] and BUILT.read_bytes() == before


def test_users_text_stays_text(run):
    table = [["=NOW()", "Note", "#N/A"], *[["=1+1", "=HYPERLINK(1)", "#REF!"], ["@x", "_x0041_", "-y"]] * 2]
    run("build", write_csv("t.csv", table), "--ignore", "Note", "--header")
    book = openpyxl.load_workbook("output/t.xlsx")
    assert {cell.data_type for row in book["Data"]["B1:D5"] for cell in row} == {"s"}
    cells = [cell for sheet in book for row in sheet for cell in row]
    assert not [
        cell for cell in cells if cell.data_type == "e" or (cell.data_type == "f" and cell.value in ("=NOW()", "=1+1"))
    ]
    assert ["=NOW()", "=1+1", "[=1+1]", 2] in rows("output/t.xlsx", "Summary")


def test_only_the_working_depends_on_the_size_of_the_workbook(run):
    source = write_csv("big.csv", random_rows(1, 2500, 3, 3, awkward=False))
    status, printed, notices = run("build", source, "--algorithm", "cart")
    assert status == 0 and printed == run("tree", source, "--algorithm", "cart")[1]
    assert "--max-depth" in notices and "--max-depth" in text("output/big.xlsx", "Summary")
    rules = [row for row in rows("output/big.xlsx", "Rules") if len(row) > 3 and str(row[1]).startswith("IF ")]
    assert sum(row[3] for row in rules) == 2500 and any(row[-1] == "computed by xltree" for row in rules)


def test_levels_past_the_hard_limit_are_refused_before_writing(run):
    source = write_csv("big.csv", random_rows(1, 40_000, 3, 3, awkward=False))
    status, _, error = run("build", source, "--levels", "all", "--algorithm", "cart")
    assert status == 2 and "would fit" in error and not Path("output").exists()


def test_progress_shows_on_a_terminal_only(monkeypatch, capsys):
    monkeypatch.setattr(progress, "_QUIET_SECONDS", progress._TICK)
    for is_terminal in (True, False):
        monkeypatch.setattr(sys.stderr, "isatty", lambda answer=is_terminal: answer)
        with progress.shown():
            for _ in progress.steps([1], "Marking"):
                time.sleep(4 * progress._TICK)
        assert ("Marking 1 of 1" in capsys.readouterr().err) == is_terminal


def test_a_console_without_the_labels_letters_still_gets_the_tree(tmp_path):
    source = write_csv(tmp_path / "t.csv", [["天气", "y"], *[["晴", "a"], ["雨", "b"]] * 2])
    command, narrow = [sys.executable, "-m", "xltree", "tree", source], os.environ | {"PYTHONIOENCODING": "cp1252"}
    assert b"\\u6674" in subprocess.run(command, env=narrow, capture_output=True, check=True).stdout
    printed = subprocess.run([*command, "--json"], env=narrow, capture_output=True, check=True).stdout
    assert json.loads(printed)["attributes"] == ["天气"]


def test_help_does_not_load_the_heavy_libraries():
    code = "import sys, xltree.cli; xltree.cli._parsers(); print({'numpy', 'openpyxl', 'pandas'} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "set()\n"
