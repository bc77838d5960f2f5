"""Worksheets and their keys."""

import re
import shutil
import zipfile

import openpyxl
import pytest
from pytest import approx
from support.classes import assigned, solved
from support.engines import formualizer, libreoffice, mismatches, save_with_libreoffice
from support.shapes import rows, text
from support.tables import CASES, REAL, write_csv

import xltree
from xltree import InputError

SETTINGS = [
    ("loan", {}),
    ("loan", {"algorithm": "cart"}),
    ("loan-approval", {"counts": "dcount"}),
    ("loan-numeric", {}),
    ("weather-numeric", {"algorithm": "c45", "counts": "dcount"}),
    ("rent", {}),
    ("admissions", {}),
    ("loan", {"counts": "countifs", "criterion": "gini", "example": True}),
    ("weather", {"ask": "scores,splits", "points": "splits=3"}),
    ("weather-numeric", {"ask": "counts,leaves", "min_leaf": 2}),
    ("weather", {"algorithm": "cart", "criterion": "gain-ratio", "levels": 2}),
    ("rent", {"counts": "dcount", "test": 0.25}),
    (CASES / "three.csv", {"counts": "dcount"}),
]


def test_all_right_scores_full_marks_and_untouched_scores_nothing(tmp_path):
    tasks = [
        assigned(tmp_path / str(number), ["full", "none"], source, **options)
        for number, (source, options) in enumerate(SETTINGS)
    ]
    drafts, keys = [], []
    for number, task in enumerate(tasks):
        solved(task.folder, "full").save(tmp_path / f"full{number}.xlsx")
        drafts += [
            tmp_path / f"full{number}.xlsx",
            shutil.copy(task.worksheet("none"), tmp_path / f"none{number}.xlsx"),
        ]
        keys.append(shutil.copy(task.folder / "keys" / "full.xlsx", tmp_path / f"key{number}.xlsx"))
    saved = save_with_libreoffice(drafts, tmp_path / "handed")
    for task, of_full, of_none in zip(tasks, saved[::2], saved[1::2]):
        full = xltree.grade(task.folder, of_full, task.folder.parent / "out")[0]
        none = xltree.grade(task.folder, of_none, task.folder.parent / "out")[1]
        assert (full["status"], full["score"], full["typed"]) == ("graded", full["max_score"], 0), task.folder
        assert (none["status"], none["score"]) == ("graded", 0), task.folder
    assert mismatches(keys, formualizer) == []


def test_the_key_is_the_tree_of_the_students_own_data(tmp_path):
    task = assigned(tmp_path, "abcdef", "weather")
    header = task.sheet_rows("a", "Data")[0][1:6]
    for student in "abcdef":
        tree = xltree.tree(write_csv(tmp_path / "own.csv", [header, *task.records(student)])).to_dict()["tree"]
        sheet = rows(task.folder / "keys" / f"{student}.xlsx", "Level 1")
        assert ["Best split", tree["attribute"]] in sheet
        gains = {row[0]: row[9] for row in sheet if len(row) > 9 and row[0] in tree["scores"]}
        assert gains == approx({name: scores["gain"] for name, scores in tree["scores"].items()})
        assert sorted(gains.values())[-1] > sorted(gains.values())[-2]
        assert any(child["children"] for child in tree["children"])


@pytest.mark.parametrize(("source", "options"), SETTINGS[:7])
def test_a_worksheet_gives_nothing_away(tmp_path, source, options):
    """Students with different data and different winners get the very same bytes, but for Data and their name."""
    task, parts, keys = assigned(tmp_path, "abcdef", source, **options), [], set()
    listed_cuts = {question["threshold"] for question in task.questions if not question["has_box"]}
    for student in "abcdef":
        with zipfile.ZipFile(task.worksheet(student)) as archive:
            names = [name for name in archive.namelist() if not re.search(r"sheet[12]\.xml|core", name)]
            parts.append({name: archive.read(name) for name in names})
        keys.add(str(rows(task.folder / "keys" / f"{student}.xlsx", "Level 1")))
        book = openpyxl.load_workbook(task.worksheet(student), data_only=True)
        assert {sheet.sheet_state for sheet in book} == {"visible"} and not book.defined_names
        for sheet in book.worksheets[2 : 2 + task.options["max_depth"]]:
            # A DCOUNT criteria row asks for the 1s of the block's column on Data.
            numbers = {value for row in sheet.values for value in row if isinstance(value, int | float)}
            assert numbers <= {1, *listed_cuts}
        members = [column[1:] for column in book["Data"].columns if "In block" in column[0].value]
        assert members and not any(cell.value for column in members for cell in column)
    assert len(keys) == 6 and all(part == parts[0] for part in parts)


def test_a_number_comes_with_a_few_cuts_among_them_the_sources_best(tmp_path):
    source = write_csv(tmp_path / "t.csv", [["x", "y"], *([n * 1.5, "ab"[n >= 37]] for n in range(190))])
    xltree.assign(source, tmp_path / "task")
    sheet = rows(tmp_path / "task" / "keys" / "worksheet.xlsx", "Level 1")
    assert len({row[0] for row in sheet if row and str(row[0]).startswith("x <=")}) == 3
    assert ["Best cut of x", "x <= 54.75"] in sheet and ["Best split", "x <= 54.75"] in sheet


@pytest.mark.parametrize("counts", ["countifs", "dcount"])
def test_the_syntax_shown_gives_the_first_count_once_its_blanks_are_filled(tmp_path, counts):
    task = assigned(tmp_path, "a", counts=counts)
    book = openpyxl.load_workbook(task.worksheet("a"))
    pattern = next(cell.value for row in book["Instructions"] for cell in row if str(cell.value).startswith("="))
    blanks = {"‹column›": "Data!$B$2:$B$15", "‹value›": "B7", "‹class›": "C5", "‹criteria›": "A3:D4"}
    address = task.form["blocks"][0]["parts"][0]["rows"][0]["sources"][0]
    book["Level 1"][address] = re.sub("‹.*?›", lambda blank: blanks[blank[0]], pattern)
    book.save(tmp_path / "filled.xlsx")
    expected = sum(record[0] == "Yes" and record[-1] == "No" for record in task.records("a"))
    assert libreoffice([tmp_path / "filled.xlsx"])[0]["Level 1", address] == expected


@pytest.mark.wide
def test_practice_marks_agree_with_grading(tmp_path):
    practice, real = (assigned(tmp_path / str(flag), "a", "admissions", practice=flag) for flag in (True, False))
    assert "not for grading" in text(practice.worksheet("a"), "Instructions")
    address = real.form["blocks"][0]["parts"][0]["scores"]["gain"]
    truth = solved(real.folder, "a", typed=True)["Level 1"][address].value
    entries = [truth, round(truth, 2), round(truth, 3), truth + 0.001, truth + 0.002, round(truth, 2) + 0.01]
    is_graded_right = []
    for number, entry in enumerate(entries):
        for task in (practice, real):
            book = solved(task.folder, "a", typed=True)
            book["Level 1"][address] = entry
            book.save(task.folder.parent / f"{number}.xlsx")
        row = xltree.grade(real.folder, real.folder.parent / f"{number}.xlsx", tmp_path / "out")[0]
        is_graded_right.append(row["scores"] == 10)
    sheets = libreoffice([practice.folder.parent / f"{number}.xlsx" for number in range(len(entries))])
    crosses = [[value for value in sheet.values() if str(value).startswith("✗")] for sheet in sheets]
    assert [not found for found in crosses] == is_graded_right == [True, True, True, True, False, False]
    assert crosses[-1] == [f"✗ {address}: weight each row by its records"]
    assert sum(value == "✓" for (sheet, _), value in sheets[0].items() if sheet == "Level 2") > 10
    with pytest.raises(InputError, match="practice"):
        xltree.grade(practice.folder, tmp_path, tmp_path / "out")


@pytest.mark.parametrize("lesson", xltree.lessons())
def test_every_lesson_can_be_set(lesson, tmp_path):
    task = assigned(tmp_path, "abc", lesson)
    assert {
        row["score"] == row["max_score"] for row in xltree.grade(task.folder, task.folder / "keys", tmp_path / "out")
    } == {True}


@pytest.mark.usefixtures("real_files")
@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("mushroom.data", {"target": 1}),
        ("car.data", {}),
        ("drug200.csv", {"algorithm": "cart"}),
        ("buys_computer_le30.csv", {}),
        ("saopaulo_decimal_comma.csv", {"algorithm": "cart"}),
    ],
)
def test_real_files_can_be_set(name, options, tmp_path):
    task = assigned(tmp_path, "ab", REAL / name, **options)
    assert {
        row["score"] == row["max_score"] for row in xltree.grade(task.folder, task.folder / "keys", tmp_path / "out")
    } == {True}
    assert mismatches([task.folder / "keys" / "a.xlsx"], formualizer) == []


def test_a_tie_that_no_variant_avoids_is_accepted(tmp_path):
    """Two attributes say the same in every record, as iris's petals nearly do."""
    table = [["p", "q", "r", "y"], *([f"a{n % 2}", f"b{n % 2}", f"c{n % 3}", "uv"[n % 2]] for n in range(60))]
    task = assigned(tmp_path, "abc", write_csv(tmp_path / "t.csv", table))
    assert [row["score"] for row in xltree.grade(task.folder, task.folder / "keys", tmp_path / "out")] == [40] * 3
