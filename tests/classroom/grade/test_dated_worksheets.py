"""Worksheets whose table has dates and times."""

import datetime

import pytest
from support.classes import assigned, graded, solved, wrong_cells
from support.dated import dated_rows
from support.pasting import as_csv


@pytest.mark.parametrize(
    ("options", "kind"),
    [
        ({"test": 0.2, "ask": "counts,splits,predictions"}, "xlsx"),
        pytest.param({"thresholds": "mean"}, "ods", marks=pytest.mark.wide),
        pytest.param({"thresholds": "median", "counts": "dcount"}, "xlsx", marks=pytest.mark.wide),
    ],
)
def test_the_keys_answers_get_full_marks_and_a_changed_date_is_noticed(options, kind, tmp_path):
    task = assigned(tmp_path, ["a", "b"], as_csv(dated_rows(1, 20)), levels=2, **options)
    right, changed = (solved(task.folder, student) for student in "ab")
    changed["Data"]["B2"].value += datetime.timedelta(1)
    rows = graded(task, [right, changed], kind)
    assert rows["a"]["score"] == rows["a"]["max_score"]
    assert "not those handed out" in rows["b"]["notes"]


def test_a_mean_may_be_given_to_the_day_but_not_days_off(tmp_path):
    days = [datetime.date(2024, 1, 1) + datetime.timedelta(days) for days in (0, 3, 10, 40, 47, 61, 62)]
    task = assigned(tmp_path, ["a", "b"], as_csv([["Hired", "y"], *zip(days, "aaabbab")]), thresholds="mean", levels=1)
    box, books = task.form["blocks"][0]["parts"][0]["threshold"], []
    for student, days_off in (("a", 0), ("b", -2)):
        mean = sum(record[0].toordinal() for record in task.records(student)) // len(task.records(student))
        books.append(solved(task.folder, student))
        books[-1]["Level 1"][box] = datetime.date.fromordinal(mean + days_off)
    rows = graded(task, books)
    assert rows["a"]["score"] == rows["a"]["max_score"] > rows["b"]["score"]
    assert wrong_cells(task, "b")[f"Level 1!{box}"][1].startswith(str(datetime.date.fromordinal(mean)))


def test_a_threshold_that_is_text_is_named_as_the_cause(tmp_path):
    task = assigned(tmp_path, ["a"], as_csv(dated_rows(0, 12)), thresholds="median", levels=1)
    box, book = task.form["blocks"][0]["parts"][0]["threshold"], solved(task.folder, "a")
    book["Level 1"][box] = "19.04.2024"
    assert f"Level 1!{box} holds text" in graded(task, [book])["a"]["notes"]
