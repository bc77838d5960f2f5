"""New records with their predictions."""

import csv

from support.tables import write_csv

import xltree


def test_the_command_predicts_whatever_the_order_of_columns(run):
    new = [
        ["Income", "Note", "marital status", "Homeowner"],
        ["Average", "=1+1", "single", "No"],
        ["Average", "", "Widowed", "No"],
        ["", "-5", "Married", "No"],
    ]
    status, _, notices = run("predict", "loan", write_csv("new.csv", new), "-o", "out.csv")
    assert status == 0 and "2 records had a value with no branch" in notices
    with open("out.csv", encoding="utf-8-sig", newline="") as stream:  # noqa: PTH123
        assert list(csv.reader(stream)) == [
            [*new[0], "Predicted", "Leaf", "P(No)", "P(Yes)"],
            ["Average", "'=1+1", "single", "No", "Yes", "1.2.1", "0", "1"],
            [*new[2], "Yes", "1.2", "0.25", "0.75"],
            [*new[3], "No", "1", "0.7", "0.3"],
        ]
    assert list(xltree.predict("loan", "new.csv")["Predicted"]) == ["Yes", "Yes", "No"]
    assert (
        "no column 'Income'"
        in run("predict", "loan", write_csv("bad.csv", [row[1:] for row in new]), "-o", "bad-out.csv")[2]
    )
