"""A workbook counts dates and times as numbers, and shows them as dates and times."""

import datetime

import openpyxl
import pytest
from support.dated import dated_rows
from support.engines import formualizer, gnumeric, libreoffice, libreoffice_german, mismatches, warnings
from support.pasting import as_csv
from support.shapes import beside, edited

import xltree

OPTIONS = [
    {"test": 0.3},
    {"counts": "dcount", "thresholds": "median"},
    {"thresholds": "mean", "fill": "median"},
    {"algorithm": "j48", "test": 0.3},
    {"algorithm": "cart", "fill": "mean", "valid": {"Hired": "2023-12-21.."}},
    {"bins": {"Arrives": "3 quantiles", "Seen": "2 widths", "Hired": "2024-01-01"}},
    {"algorithm": "j48", "fill": "median"},
    {"algorithm": "cart", "test": 0.2},
    {"thresholds": "mode", "fill": "mode"},
]
ENGINES = [
    formualizer,
    *(pytest.param(each, marks=pytest.mark.wide) for each in (libreoffice, libreoffice_german, gnumeric)),
]


@pytest.mark.parametrize("engine", ENGINES)
def test_every_formula_gives_its_stored_value(engine, tmp_path):
    paths = [
        xltree.build(as_csv(dated_rows(seed, 21, missing=0.1)), tmp_path / f"{seed}.xlsx", **options).path
        for seed, options in enumerate(OPTIONS)
    ]
    assert mismatches(paths, engine) == []


@pytest.fixture
def built(tmp_path):
    rows = [["Hired", "y"], *zip(["2024-01-10", "2024-01-20", "2024-02-01", "2024-02-04"], "aaab")]
    return xltree.build(as_csv(rows), tmp_path / "t.xlsx").path


def test_records_and_thresholds_are_dates(built):
    book = openpyxl.load_workbook(built, data_only=True)
    assert book["Data"]["B2"].value == datetime.datetime(2024, 1, 10)
    for sheet in ("Level 1", "Predict"):
        values = [value for row in book[sheet].values for value in row]
        assert datetime.datetime(2024, 2, 2, 12) in values and 45324.5 not in values


def test_a_date_that_is_typed_on_predict_is_followed(built, tmp_path):
    cells = [cell for row in openpyxl.load_workbook(built)["Predict"] for cell in row]
    typed = next(cell.coordinate for cell in cells if cell.value == datetime.datetime(2024, 1, 10))
    cases = [edited(built, tmp_path / f"{day}.xlsx", "Predict", {typed: datetime.date(2024, 2, day)}) for day in (2, 3)]
    moved = edited(built, tmp_path / "moved.xlsx", "Data", {"B2": datetime.date(2024, 3, 1)})
    *predicted, after_the_edit = libreoffice([*cases, moved])
    assert [beside(values, "Predict", "y") for values in predicted] == ["a", "b"]
    assert warnings(after_the_edit) and not warnings(predicted[0])


def test_days_that_excel_cannot_show_are_numbers_in_cells(tmp_path):
    done = xltree.build(as_csv([["Born", "y"], ["1899-12-20", "a"], ["1950-01-01", "b"]]), tmp_path / "t.xlsx")
    assert openpyxl.load_workbook(done.path)["Data"]["B2"].value == -10
    assert any("days after 1899-12-30" in notice for notice in done.notices)
