"""Every ordinary edit of Data is counted or raises a warning. LibreOffice makes them, so that references move."""

import pytest
from support.editing import after_edits
from support.pasting import MAX_DEPTH, STATUS, assert_is_planned, column

import xltree

ROOM = {"records": 12, "columns": 6, "values": 3, "classes": 3, "levels": 3, "splits": 2}
RECORD = [[11, "No", "Married", "High", "Yes"]]
COLUMN = [["Pet"], *[["cat"], ["dog"]] * 5]
# The loan lesson stands in A1:E11, with an ID in A.
COUNTED = [
    [("insert_rows", 12), ("type_in", "A12", RECORD), ("insert_rows", 2), ("type_in", "A2", [[0, *RECORD[0][1:]]])],
    [("delete_rows", 11), ("delete_rows", 2), ("delete_columns", 1)],
    [("delete_columns", 5), ("insert_columns", 2), ("type_in", "B1", COLUMN)],
    [("insert_columns", 6), ("type_in", "F1", COLUMN)],
    [("sort", "A1:E11", 4), ("show_only", "A1:E11", 2, "No")],
    [
        ("cut_and_paste", "A2:E2", "A12"),
        ("cut_and_paste", "A3:E12", "A2"),
        ("cut_and_paste", "A1:A11", "F1"),
        ("cut_and_paste", "B1:B11", "A1"),
        ("cut_and_paste", "F1:F11", "B1"),
    ],
]
WARNED = [
    [("insert_rows", 1), ("type_in", "A1", RECORD)],
    [("insert_columns", 1), ("type_in", "A1", COLUMN)],
    [("delete_rows", 1)],
    [("sort", "A1:E11", 4, False, False)],
    [("cut_and_paste", "A1:E11", "B2")],
    [("cut_and_paste", "A2:E2", "A12")],
    [("cut_and_paste", "A:A", "F1")],
    [("delete_columns", 1, 30)],
]


@pytest.mark.wide
def test_each_edit_is_counted_or_warns(tmp_path):
    path = xltree.live("loan", tmp_path / "live.xlsx", **ROOM).path
    jobs = [(path, "Data", edit) for edit in (*COUNTED, *WARNED)]
    *results, shallow, viewed = after_edits(
        [*jobs, (path, "Settings", [("type_in", MAX_DEPTH, [[1]])]), (path, "Node", [("type_in", "B4", [["1.2"]])])]
    )
    assert_is_planned(shallow, "loan", max_depth=1)
    assert viewed["Node", "A6"] == "Node 1.2: Income = Average" and viewed["Node", "F19"] == 4
    for values in results[: len(COUNTED)]:
        columns = filter(None, (column(values, "Data", letter, 1) for letter in "ABCDEF"))
        assert_is_planned(values, list(map(list, zip(*columns, strict=True))))
    for values, edit in zip(results[len(COUNTED) :], WARNED):
        assert values[STATUS].startswith("⚠") and values["Tree", "A3"] == values[STATUS], edit
