"""What a Level sheet tells a student who meets it for the first time."""

import pytest
from support.shapes import rows, text

import xltree


def test_the_two_class_columns_are_explained_in_the_first_row(tmp_path):
    """The paper's ranges are A3:D4 and B3:E4."""
    (_, lead), *_ = rows(xltree.build("loan", tmp_path / "loan.xlsx", counts="dcount").path, "Level 1")
    assert "No reads columns A to D" in lead and "B to E, and so counts Yes" in lead


@pytest.mark.parametrize(
    ("lesson", "options", "sheet", "words"),
    [
        ("employees", {}, "Level 1", "as many records as its count says"),
        ("admissions", {"prune": "early"}, "Level 1", "does not lower the validation errors"),
        ("weather", {"criterion": "goodness"}, "Rules", "the impurity here is the error rate"),
    ],
)
def test_what_differs_from_the_plain_method_is_said(lesson, options, sheet, words, tmp_path):
    assert words in text(xltree.build(lesson, tmp_path / "t.xlsx", **options).path, sheet)
