"""`verify` finds what is wrong, and nothing else."""

import io
import random
import re
import subprocess
import sys
import zipfile

import openpyxl
import pytest
from support.engines import rewrite_part, save_with_libreoffice
from support.needs import need
from support.shapes import edited
from support.tables import write_csv

import xltree
from xltree import FileError
from xltree.xlsx.archive import sheet_parts

SMALL = {"records": 15, "columns": 5, "values": 3, "classes": 2, "levels": 2, "splits": 2}


@pytest.fixture
def loan(tmp_path):
    return xltree.build("loan", tmp_path / "loan.xlsx").path


@pytest.fixture
def live(tmp_path):
    return xltree.live("loan", tmp_path / "live.xlsx", **SMALL).path


def plant(path, sheet, right, wrong, times=1):
    with zipfile.ZipFile(path) as archive:
        part = sheet_parts(archive)[sheet]
        assert right in archive.read(part).decode()
    rewrite_part(path, part, lambda xml: xml.replace(right, wrong, times))


def found(path):
    return [str(mismatch) for mismatch in xltree.verify(path).mismatches]


def test_a_path_bytes_and_a_stream_verify_alike(loan):
    verification = xltree.verify(loan)
    assert verification.ok and verification.formulas > 100
    assert xltree.verify(loan.read_bytes()) == xltree.verify(io.BytesIO(loan.read_bytes())) == verification


def test_a_wrong_stored_number_is_found_and_does_not_spread(loan):
    plant(loan, "Level 1", "<v>3</v>", "<v>999</v>")
    assert found(loan) == ["Level 1!F4: stores 999, but its formula gives 3"]


def test_a_wrong_stored_text_is_found(loan):
    plant(loan, "Tree", "<v>Income?</v>", "<v>Age?</v>")
    (mismatch,) = xltree.verify(loan).mismatches
    assert (mismatch.sheet, mismatch.stored, mismatch.recalculated) == ("Tree", "Age?", "Income?")


@pytest.mark.parametrize(("formula", "result"), [("SUM(F4:G6)", "10"), ("1/0", "'#DIV/0!'"), ('"5%"', "'5%'")])
def test_a_wrong_formula_is_found(loan, formula, result):
    plant(loan, "Level 1", "<f>SUM(F4:G4)", f"<f>{formula}")
    assert f"Level 1!H4: stores 3, but its formula gives {result}" in found(loan)


def test_a_wrong_formula_for_text_is_found(loan):
    plant(loan, "Summary", '"✓ The tree holds', '"✓ The tree folds')
    assert [mismatch.cell for mismatch in xltree.verify(loan).mismatches] == ["A3"]


def test_a_wrong_stored_value_in_a_live_workbook_is_found(live):
    assert found(live) == []
    plant(live, "Tree", "<v>Income</v>", "<v>Age</v>")
    assert found(live) == ["Tree!C5: stores 'Age', but its formula gives 'Income'"]


def test_a_wrong_formula_in_a_live_workbooks_machinery_is_found(live):
    """The machinery stores nothing, so the fault shows on the sheets that it feeds."""
    plant(live, "Machinery - nodes", "COUNTIFS(", "0*COUNTIFS(", times=1000)
    assert any(mismatch.startswith("Tree!") for mismatch in found(live))


def test_the_default_live_workbook_verifies(tmp_path):
    assert found(xltree.live(output=tmp_path / "live.xlsx").path) == []


@pytest.mark.parametrize("counts", ["countifs", "dcount"])
@pytest.mark.parametrize("labels", [["10%", "100%", "10 or so"], ["a_b", "axb", "a__b"], ["a\\b", "ab", "a\\\\b"]])
def test_sqls_wildcards_are_ordinary_characters(labels, counts, tmp_path):
    records = list(zip(labels, ["y_s", "yes", "y_s"]))
    source = write_csv(tmp_path / "t.csv", [["my_x", "y%"], *records, *records])
    path = xltree.build(source, tmp_path / "t.xlsx", counts=counts, header=True).path
    assert found(path) == []
    if counts == "countifs":
        assert found(save_with_libreoffice([path], tmp_path / "saved")[0]) == []


def test_workbooks_saved_by_libreoffice_verify(loan, live, tmp_path):
    for path in save_with_libreoffice([loan, live], tmp_path / "saved"):
        assert found(path) == []


def test_a_workbook_saved_by_gnumeric_verifies(loan, tmp_path):
    subprocess.run([need("ssconvert"), "--recalc", loan, tmp_path / "saved.xlsx"], check=True, capture_output=True)
    assert found(tmp_path / "saved.xlsx") == []


def test_a_workbook_with_no_stored_values_does_not_pass(loan, tmp_path):
    unsaved = edited(loan, tmp_path / "edited.xlsx", "Data", {})
    assert "Level 1!F4: stores no value, but its formula gives 3" in found(unsaved)


def test_what_cannot_be_verified_says_why(loan, tmp_path):
    openpyxl.Workbook().save(tmp_path / "empty.xlsx")
    with pytest.raises(FileError, match=re.escape(f"{tmp_path / 'empty.xlsx'} has no formulas")):
        xltree.verify(tmp_path / "empty.xlsx")
    with pytest.raises(FileError, match="not an xlsx workbook"):
        xltree.verify(b"a,y\np,q\n")
    plant(loan, "Level 1", "<f>SUM(F4:G4)", "<f>[1]Other!A1")
    with pytest.raises(FileError, match="cannot be recalculated"):
        xltree.verify(loan)


def test_damage_never_gives_a_traceback(loan):
    whole, rng, refused = loan.read_bytes(), random.Random(0), 0
    with zipfile.ZipFile(loan) as archive:
        parts = archive.namelist()

    def garbled(xml):
        position = rng.randrange(len(xml))
        return xml[:position] + rng.choice(["", "9", '"', "<"]) + xml[position + rng.choice([1, 3, 9999]) :]

    for _ in range(60):
        loan.write_bytes(whole)
        rewrite_part(loan, rng.choice(parts), garbled)
        for damaged in (loan, whole[: rng.randrange(len(whole))]):
            try:
                xltree.verify(damaged)
            except FileError:
                refused += 1
    assert refused > 70


def test_only_verifying_imports_formualizer(tmp_path):
    code = "import sys, xltree; xltree.build('loan'); xltree.verify; print('formualizer' in sys.modules)"
    finished = subprocess.run([sys.executable, "-c", code], cwd=tmp_path, capture_output=True, text=True)
    assert finished.stdout == "False\n"
