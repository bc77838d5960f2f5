"""The step `measures`: accuracy, sensitivity, specificity and precision, from the student's own confusion matrix."""

import pytest
from pytest import approx
from support.classes import assigned, graded, graded_quickly, mistakes, solved
from support.students import Habits, Student

import xltree

STEPS = "counts,impurities,scores,splits,leaves,measures"


@pytest.fixture(scope="module")
def task(tmp_path_factory):
    students = ["right", "worst", "miscounts", "swaps", "invents"]
    return assigned(tmp_path_factory.mktemp("measures"), students, "lending", ask=STEPS, positive="No", levels=2)


def with_measures(task, cells, swaps=False):
    (tp, fn), (fp, tn) = ([cells["Test", address][1] for address in row] for row in task.form["confusion"])
    assert task.classes[0] == "No"
    sensitivity, precision = tp / (tp + fn), tp / (tp + fp) if tp + fp else None
    values = [(tp + tn) / (tp + fn + fp + tn), sensitivity, tn / (tn + fp), precision]
    if swaps:
        values[1], values[3] = precision, sensitivity
    addresses = [address for address, step in task.form["asked"]["Test"].items() if step == "measures"]
    return cells | {
        ("Test", address): ("", round(value, 3)) for address, value in zip(addresses, values) if value is not None
    }


def test_they_follow_through_from_a_matrix_that_is_earned(task):
    work = {name: Student(task, task.records(name), Habits(picks_worst=name == "worst")).cells for name in task.ids}
    corner = ("Test", task.form["confusion"][0][0])
    work["miscounts"][corner] = ("", work["miscounts"][corner][1] + 3)
    work["invents"] |= {("Test", address): ("", 200) for row in task.form["confusion"] for address in row}
    rows = graded_quickly(task, {name: with_measures(task, cells, name == "swaps") for name, cells in work.items()})
    earned = {name: row["measures"] for name, row in rows.items()}
    assert earned == {"right": 4, "worst": 4, "miscounts": 4, "swaps": approx(3), "invents": 0}
    assert rows["right"]["score"] == 54 and "another of the measures" in str(mistakes(task, "swaps"))


def test_the_keys_formulas_earn_full_marks(task):
    assert graded(task, [solved(task.folder, "right")])["right"]["score"] == 54


def test_they_are_asked_only_by_name_and_need_classes(tmp_path):
    assert "measures" not in assigned(tmp_path, "a", "lending").data["points"]
    with pytest.raises(xltree.InputError, match="measures need classes"):
        xltree.assign("rent", tmp_path / "rent", ask="measures", test=0.25)
