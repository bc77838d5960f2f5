"""What is pasted into a live workbook is read as `build` reads it, or raises a warning."""

import random

import pandas
import pytest
from support.engines import libreoffice_german, warnings
from support.pasting import (
    FIRST_ROW,
    MEDIUM,
    SMALL,
    STATUS,
    as_csv,
    assert_is_planned,
    column,
    exception,
    override,
    pasted,
    quickly,
)
from support.shapes import beside

import xltree
from xltree.table.spelling import MISSING_MARKS

CLASSES = ["yes", "no", "no", "yes", "no", "yes", "yes", "no"]
SHUFFLED = random.Random(0).sample(range(1, 9), 8)
SCATTERED = [1042, 7, 311, 96, 5000, 18, 733, 264]


def table_of(columns, classes=CLASSES):
    return [[*columns, "Shift", "y"], *map(list, zip(*columns.values(), "aabbabab", classes))]


@pytest.mark.parametrize(
    ("columns", "identifiers"),
    [
        ({"CustomerID": SCATTERED, "PAID": SCATTERED, "Order no.": SCATTERED}, ["CustomerID", "Order no."]),
        ({"Seat": SHUFFLED, "Age (years)": SHUFFLED, "id": [n + 0.5 for n in range(8)]}, ["Seat"]),
        ({"Year": range(2001, 2009), "Fell": [n + 2000 for n in SHUFFLED], "Name": list("ABCDEFGH")}, ["Year", "Name"]),
    ],
)
def test_identifiers(medium, tmp_path, columns, identifiers):
    # The record without a class has its say: without it, Seat and Year would not count up.
    table = table_of(columns, [*CLASSES[:3], "", *CLASSES[4:]])
    values = quickly(pasted(medium, tmp_path / "ids.xlsx", Data=table))
    assert_is_planned(values, table)
    kinds = dict(zip(column(values, "Settings", "A", 15), column(values, "Settings", "B", 15)[: MEDIUM["columns"]]))
    assert [name for name, kind in kinds.items() if kind == "an identifier"] == identifiers


def test_numbers_as_text_missing_marks_and_spellings(medium, tmp_path):
    numbers = ["1.50", " 2", 3, "-4.25", "1e1", "nan", "NA", "0.5"]
    labels = ["red", "Red ", "r ed", "red.", "007", 7, "007", "?"]
    mixed = table_of({"n": numbers, "colour": labels})
    marks = [["a", "y"], *([mark, "x"] for mark in sorted(MISSING_MARKS)), *[["na", "z"], ["b", "z"], ["b", "x"]] * 3]
    paths = [pasted(medium, tmp_path / f"{n}.xlsx", Data=table) for n, table in enumerate((mixed, marks))]
    for values, table in zip([*libreoffice_german(paths[:1]), *map(quickly, paths)], (mixed, mixed, marks)):
        assert_is_planned(values, table)


def test_row_1_is_what_settings_says_and_a_doubt_is_a_warning(medium, tmp_path):
    def grown(table, first_row):
        return quickly(pasted(medium, tmp_path / "row.xlsx", Data=table, Settings={FIRST_ROW: first_row}))

    header, *records = table_of({"colour": list("rgrgrggr")})
    assert_is_planned(grown(records, "a record"), records, header=False)
    assert grown(records, "a header")[STATUS].startswith("⚠ Row 1 of Data looks like a record")
    assert_is_planned(grown(records, "surely a header"), records)
    assert grown([header, *records], "a record")[STATUS].startswith("⚠ Row 1 of Data looks like a header")


def test_exceptions_go_by_name(medium, tmp_path):
    table = table_of({"Seat": SHUFFLED, "Size": [3, 1, 2, 3, 1, 2, 2, 3], "Pay": [f"{n}K" for n in SCATTERED]})
    settings = exception(MEDIUM, 0, "Size", "use as labels") | exception(MEDIUM, 1, "Gone", "ignore")
    settings |= exception(MEDIUM, 2, "seat", "use") | exception(MEDIUM, 3, "Pay", "use as labels")
    values = quickly(pasted(medium, tmp_path / "named.xlsx", Data=table, Settings=settings))
    assert_is_planned(values, table, categorical=["Size", "Pay"], use="Seat")
    assert "Pay is an identifier" in values[STATUS]
    assert column(values, "Settings", "E", 24)[:3] == ["✓ Applied", "✗ Not on Data", "✓ Applied"]


def one_column(*cells):
    return [["a", "class"], *([cell, "xy"[number % 2]] for number, cell in enumerate(cells))]


@pytest.mark.parametrize(
    ("words", "table"),
    [
        ("15 records, or has a stray cell. Delete some rows", one_column(*"pq" * 8)),
        (
            "5 columns. Delete some, or make a larger workbook with `xltree live --columns N`",
            [list("abcdey"), list("pppppx"), list("qqqqqy")],
        ),
        ("3 values", one_column(*"pqrs" * 2)),
        (
            "2 classes. Pick another on Settings, or make a larger workbook with `xltree live --classes N`",
            [["a", "class"], ["p", "x"], ["p", "y"], ["q", "z"]],
        ),
        ("text among its numbers", one_column(1.5, 2, 3, 4, 5, "6?", 7)),
        ("numbers as text", one_column("1,5", "2,5", 3, "1,5")),
        ("numbers as text", one_column(*(f"{n}K" for n in range(60, 68)))),
        ("only in capitals", one_column("AA", "Aa", "aa")),
        ("only in capitals", one_column("AA", "Aa", "BB")),
        ("after 200 characters", one_column("x" * 200 + "a", "x" * 200 + "b", "c")),
        ("Data is empty", []),
        ("no heading in row 1", [["A title"], ["a", "y"], ["p", "x"]]),
        ("Most records have no class", [["a", "y", "note"], ["p", "x", "see me"], ["q", "y"], ["p", "x"]]),
        ("nothing to predict", [["y"], ["x"], ["z"]]),
        ("Text to Columns", [["a,y"], ["p,x"], ["q,z"]]),
        ("looks like a record", one_column(1.5, 2, 3, 4, 5, "6?", 7)[1:]),
    ],
)
def test_each_limit_warns_and_shows_no_tree(small, tmp_path, words, table):
    values = quickly(pasted(small, tmp_path / "past.xlsx", Data=table))
    assert values[STATUS].startswith("⚠") and words in values[STATUS]
    assert values["Tree", "A3"] == values[STATUS] and ("Tree", "A5") not in values
    assert set(column(values, "Paths", "B", 2)) <= {"⚠", ""}
    assert not [cell for cell, value in values.items() if str(value).startswith("#")]


def test_what_is_left_over_from_another_table_is_pointed_out(small, tmp_path):
    table = [["Age", "n", "y"], ["old", 1, "x"], ["young", 2, "z"], ["young", 1, "z"]]
    settings = override(SMALL, 0, "1", "Age") | override(SMALL, 1, "1.1", "windy")
    case = {"B7": "sunny", "B8": "hot"}
    values = quickly(pasted(small, tmp_path / "stale.xlsx", Data=table, Settings=settings, Predict=case))
    assert values["Tree", "A3"] == "✓ The tree predicts y from 3 records. What if? on Settings forces 1 node."
    assert column(values, "Settings", "C", 33) == ["✓ Applied", "✗ Not applied: Data has no such column"]
    assert values["Predict", "A3"].startswith("⚠ The case does not fit")
    marks = ["⚠ sunny is not a value of Age.", "⚠ hot is not a plain number, which n needs."]
    assert column(values, "Predict", "C", 7) == marks
    assert beside(values, "Predict", "Rule").startswith("None. The case reaches no leaf")


def test_test_records_and_a_new_case_are_read_as_the_training_records_were(medium, tmp_path):
    training = [["n", "c", "y"], *([n, "pq"[n % 2], "low" if n < 4 else "uv"[n % 2]] for n in [*range(10), 0, 5])]
    test = [["y", "c", "n"], ["low", "p", "3.5"], ["u", "Q ", 9], ["w", "p", 8], ["", "new", 7], ["v", "q", "NA"]]
    path = pasted(medium, tmp_path / "test.xlsx", Data=training, Test=test, Predict={"B7": "8", "B8": "Q"})
    values = quickly(path)
    expected = xltree.tree(as_csv(training)).predict(pandas.DataFrame(test[1:], columns=test[0]))
    assert column(values, "Test results", "B", 15) == list(expected["Predicted"])
    assert column(values, "Test results", "E", 15) == list(expected["Leaf"])
    matrix = [[values["Test results", f"{letter}{row}"] for letter in "ABCD"] for row in range(7, 11)]
    assert matrix == [["low", 1, 0, 0], ["u", 0, 0, 1], ["v", 1, 0, 0], ["another class", 0, 1, 0]]
    assert values["Test results", "A3"].endswith("compare: 4. Stopped early, at a value with no branch: 2.")
    assert values["Test results", "B11"] == 1 / 4 and values["Predict", "B14"] == "v" and not warnings(values)


@pytest.mark.parametrize(
    ("words", "test"),
    [
        ("no column n", [["m", "y"], [1, "x"]]),
        ("Row 3 of Test has text", [["n"], [1], ["60K"]]),
        (f"{SMALL['records']} records", [["n"], *[[1]] * 16]),
    ],
)
def test_test_records_that_cannot_be_read_get_no_prediction(small, tmp_path, words, test):
    values = quickly(pasted(small, tmp_path / "test.xlsx", Data=[["n", "y"], [1, "x"], [5, "z"]], Test=test))
    assert words in warnings(values)["Test results", "A3"] and not column(values, "Test results", "B", 14)
