"""Edits made in LibreOffice itself, where references move with the cells. Each is counted, or raises the warning."""

import pytest
from support.editing import after_edits
from support.shapes import beside

import xltree

AGREES = [99, "No", "Married", "Low", "No"]  # with the tree, so only losing count of it could warn
CONTRADICTS = [99, "No", "Single", "High", "Yes"]
WARNS = None

# Each edit of the loan table's ten records, and how many the workbook then counts under its tick.
EDITS = {
    "a record above the first": ([("insert_rows", 2), ("type_in", "A2", [AGREES])], WARNS),
    "a record above the header": ([("insert_rows", 1), ("type_in", "A1", [AGREES])], WARNS),
    "a record in the middle": ([("insert_rows", 5), ("type_in", "A5", [AGREES])], 11),
    "one that contradicts the tree": ([("insert_rows", 5), ("type_in", "A5", [CONTRADICTS])], WARNS),
    "a record past the spare rows": ([("insert_rows", 42), ("type_in", "A42", [AGREES])], WARNS),
    "the first record deleted": ([("delete_rows", 2)], 9),
    "the spare rows deleted": ([("delete_rows", 12, 30)], 10),
    "and a record typed there": ([("delete_rows", 12, 30), ("type_in", "A12", [AGREES])], WARNS),
    "a column at A": ([("insert_columns", 1), ("type_in", "A1", [["New"], ["x"]])], WARNS),
    "a column at the end": ([("type_in", "F1", [["New"], ["x"]])], WARNS),
    "a column deleted": ([("delete_columns", 2)], WARNS),
    "sorted": ([("sort", "A1:E41", 4)], 10),
    "filtered": ([("show_only", "A1:E41", 5, "Yes")], 10),
    "the first record moved to the end": ([("cut_and_paste", "A2:E2", "A12")], 10),
    "a record moved far down": ([("cut_and_paste", "A3:E3", "A60")], WARNS),
    "all moved down, for a new first": ([("cut_and_paste", "A2:E41", "A3"), ("type_in", "A2", [AGREES])], WARNS),
    "one column moved down": ([("cut_and_paste", "B2:B41", "B3")], WARNS),
    "one cell deleted": ([("delete_cells", "B2")], WARNS),
}


@pytest.mark.parametrize("counts", ["countifs", "dcount"])
def test_an_edit_is_counted_or_warns(counts, tmp_path):
    path = xltree.build("loan", tmp_path / "loan.xlsx", counts=counts).path
    results = after_edits([(path, "Data", steps) for steps, _ in EDITS.values()])
    signs = {name: values["Summary", "A3"][0] for name, values in zip(EDITS, results)}
    assert signs == {name: "✓" if records else "⚠" for name, (_, records) in EDITS.items()}
    for (_, records), values in zip(EDITS.values(), results):
        assert records in (WARNS, beside(values, "Summary", "Records"))


CLERK = [99, "sales", "junior", "[26...30]", "[26K...30K]"]
RAINY_DAY = [99, "rain", 68, 80, "[false]", "Play"]
WEIGHTED_OR_SHARED = {
    "a weight changed": ("employees", [("type_in", "F3", [[41]])], 166),
    "a weighted row in the middle": ("employees", [("insert_rows", 5), ("type_in", "A5", [[*CLERK, 2]])], 167),
    "a row with no weight": ("employees", [("type_in", "A13", [CLERK])], WARNS),
    "a weight that is text": ("employees", [("type_in", "F3", [["forty"]])], WARNS),
    "a weight below 0": ("employees", [("type_in", "A13", [[*CLERK, -1]])], WARNS),
    "a weighted row above the first": ("employees", [("insert_rows", 2), ("type_in", "A2", [[*CLERK, 2]])], WARNS),
    "weighted rows sorted": ("employees", [("sort", "A1:F42", 6)], 165),
    "a record that could move a cut": ("golf-missing", [("type_in", "A16", [RAINY_DAY])], WARNS),
    "one in a row with no formulas": ("golf-missing", [("insert_rows", 5), ("type_in", "A5", [RAINY_DAY])], WARNS),
    "shared records sorted": ("golf-missing", [("sort", "A1:F45", 3)], 14),
}


def evaluated(values, lesson):
    """The records in the confusion matrix."""
    classes = ("senior", "junior") if lesson == "employees" else ("Play", "Dont")
    return sum(beside(values, "Evaluation", name, column) for name in classes for column in "BC")


@pytest.mark.parametrize("counts", ["countifs", pytest.param("dcount", marks=pytest.mark.wide)])
@pytest.mark.wide
def test_so_is_an_edit_of_weighted_or_shared_records(counts, tmp_path):
    paths = {
        lesson: xltree.build(lesson, tmp_path / f"{lesson}.xlsx", counts=counts, max_depth=2).path
        for lesson in ("employees", "golf-missing")
    }
    results = after_edits([(paths[lesson], "Data", steps) for lesson, steps, _ in WEIGHTED_OR_SHARED.values()])
    counted = {
        name: evaluated(values, lesson) if values["Summary", "A3"][0] == "✓" else WARNS
        for (name, (lesson, _, _)), values in zip(WEIGHTED_OR_SHARED.items(), results)
    }
    assert counted == {name: records for name, (_, _, records) in WEIGHTED_OR_SHARED.items()}
