"""Which files may be replaced, and what a failed write leaves."""

from pathlib import Path

import openpyxl
import pytest

BUILT = Path("output", "loan.xlsx")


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
