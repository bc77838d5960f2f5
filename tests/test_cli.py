"""The command line: what it prints, and its exit status."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

import openpyxl
import pytest
from support.engines import rewrite_part
from support.tables import write_csv

import xltree
from xltree.cli import terminal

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


def test_progress_shows_on_a_terminal_only(monkeypatch, capsys):
    monkeypatch.setattr(terminal, "QUIET_SECONDS", terminal.TICK)
    for is_terminal in (True, False):
        monkeypatch.setattr(sys.stderr, "isatty", lambda answer=is_terminal: answer)
        with terminal.progress_shown() as progress:
            progress(xltree.Progress("Marking", 1, 1))
            time.sleep(4 * terminal.TICK)
        assert ("Marking 1 of 1" in capsys.readouterr().err) == is_terminal


def test_a_console_without_the_labels_letters_still_gets_the_tree(tmp_path):
    source = write_csv(tmp_path / "t.csv", [["天气", "y"], *[["晴", "a"], ["雨", "b"]] * 2])
    command, narrow = [sys.executable, "-m", "xltree", "tree", source], os.environ | {"PYTHONIOENCODING": "cp1252"}
    assert b"\\u6674" in subprocess.run(command, env=narrow, capture_output=True, check=True).stdout
    printed = subprocess.run([*command, "--json"], env=narrow, capture_output=True, check=True).stdout
    assert json.loads(printed)["attributes"] == ["天气"]


def test_help_does_not_load_the_heavy_libraries():
    command = [sys.executable, "-X", "importtime", "-m", "xltree", "build", "--help"]
    finished = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in finished.stderr.splitlines()}
    assert "entropy|gain-ratio" in finished.stdout and "xltree.options" in imported
    assert not {"numpy", "openpyxl", "pandas"} & imported
