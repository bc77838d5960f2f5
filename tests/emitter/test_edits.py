"""What a workbook does when a student changes it."""

import random

import pandas
import pytest
from pytest import approx
from sklearn import metrics
from support.engines import formualizer, formulas, gnumeric, libreoffice, stored_results, warnings
from support.shapes import beside, edited, nodes, root
from support.tables import random_rows, write_csv

import xltree
from xltree.lesson_files import TEMPLATES
from xltree.xlsx.verification import compare


def record(row, *values):
    return {f"{column}{row}": value for column, value in zip("BCDEF", values)}


@pytest.mark.parametrize("engine", [formulas, formualizer, libreoffice, gnumeric])
@pytest.mark.parametrize("counts", ["countifs", "dcount"])
def test_counts_follow_edits_as_a_fresh_plan_would(engine, counts, tmp_path):
    frame = pandas.read_csv(TEMPLATES / "loan.csv")
    frame.loc[8, "Homeowner"] = "Yes"
    frame.loc[10] = [11, "No", "Single", "Low", "No"]
    fresh = xltree.build(frame, tmp_path / "fresh.xlsx", counts=counts).path
    built = xltree.build("loan", tmp_path / "loan.xlsx", counts=counts).path
    changes = {"B10": "Yes"} | record(12, "No", "Single", "Low", "No")
    (values,) = engine([edited(built, tmp_path / "edited.xlsx", "Data", changes)])
    working = {key: value for key, value in stored_results(fresh).items() if key[0] != "Summary"}
    assert compare(working, values).mismatches == ()
    assert warnings(values) == {}


@pytest.mark.wide
def test_each_way_of_going_stale_is_flagged_where_it_happens(tmp_path):
    cases = [
        (
            "loan",
            {},
            {"E3": "Yes", "E7": "Yes", "E10": "Yes", "E4": "Yes"},
            "Level 1",
            "The best split is now Homeowner",
        ),
        ("loan", {}, record(12, "No", "Single", "High", "Yes"), "Level 1", "no longer pure"),
        ("loan", {}, {"E6": "No"}, "Level 2", "now predicts No"),
        ("loan", {}, {"E3": "Yes"}, "Level 1", "should now be a leaf"),
        ("loan", {}, {"C2": "Widowed"}, "Level 1", "no longer add up"),
        ("loan", {}, {"B2": None}, "Level 1", "no longer add up"),
        ("loan", {}, {"E2": "Maybe"}, "Summary", "never seen"),
        ("loan", {}, {"A2": None}, "Summary", "does not count every record"),
        ("loan", {}, record(42, "No", "Single", "Low", "No"), "Summary", "below the spare rows"),
        ("loan", {}, record(900, "No", "Single", "Low", "No"), "Summary", "below the spare rows"),
        ("loan", {"levels": 1}, {"C3": "Single", "C9": "Married"}, "Summary", "not shown"),
        ("loan", {"min_split": 5}, record(12, "No", "Single", "Average", "Yes"), "Level 1", "might now be split"),
        ("loan-numeric", {}, {"D3": 101}, "Level 2", "The mean has moved"),
        ("rent", {}, {"E2": 790}, "Level 2", "has moved"),
        ("weather-numeric", {}, {"D2": 86}, "Summary", "not shown"),
        ("admissions", {}, {"G4": "No", "G5": "Yes", "G6": "Yes", "G7": "No"}, "Summary", "Do not trust"),
    ]
    paths = []
    for number, (lesson, options, changes, _, _) in enumerate(cases):
        built = xltree.build(lesson, tmp_path / "built.xlsx", **options).path
        paths.append(edited(built, tmp_path / f"{number}.xlsx", "Data", changes))
    for (*_, sheet, words), values in zip(cases, libreoffice(paths)):
        found = warnings(values)
        assert any(name == sheet and words in warning for (name, _), warning in found.items()), (words, found)
        assert ("Summary", "A3") in found
        assert not [value for value in values.values() if str(value).startswith(("#", "Err:"))]
        if sheet.startswith("Level"):
            assert any(name == "Tree" for name, _ in found)


def outline(node):
    """What a workbook lays out, whatever the order of the branches."""
    branches = sorted((str(child["branch"]), outline(child)) for child in node["children"])
    return (node["attribute"], branches) if branches else (node["prediction"], [])


@pytest.mark.wide
def test_no_edit_changes_the_tree_without_a_warning(tmp_path):
    paths, changed = [], []
    choices = [{}, {"criterion": "error"}, {"algorithm": "c45", "min_leaf": 2}, {"max_depth": 2, "min_gain": 0.1}]
    choices += [{"algorithm": "cart"}, {"algorithm": "j48"}, {"min_purity": 0.7}, {"thresholds": "median"}]
    for seed in range(32):
        rng, options = random.Random(seed), choices[seed % len(choices)]
        table = random_rows(seed, 30, labelled=3, numeric=int(seed % 8 == 7 or seed > 23), awkward=False)
        table = [[str(value).replace("c0", "no").replace("c1", "yes") for value in row] for row in table]
        built = xltree.build(write_csv(tmp_path / "table.csv", table), tmp_path / "built.xlsx", **options)
        # Late rows, so that labels keep the order in which they first appear.
        row, column = rng.randint(22, 30), rng.randrange(len(table[0]))
        value = table[row][column] = rng.choice(
            [other[column] for other in table[1:] if other[column] != table[row][column]]
        )
        fresh = root(write_csv(tmp_path / "table.csv", table), **options)
        changed.append(outline(fresh) != outline(built.to_dict()["tree"]))
        cell = {f"{'BCDEF'[column]}{row + 1}": value if value.isalpha() else float(value)}
        paths.append(edited(built.path, tmp_path / f"{seed}.xlsx", "Data", cell))
    flagged = [("Summary", "A3") in warnings(values) for values in formualizer(paths)]
    assert [seed for seed, (one, other) in enumerate(zip(changed, flagged)) if one and not other] == []
    assert sum(changed) > 8 and not all(flagged)


@pytest.mark.parametrize("engine", [formualizer, libreoffice, gnumeric])
def test_predict_follows_its_inputs(engine, tmp_path):
    built = xltree.build("weather-numeric", tmp_path / "weather.xlsx")
    cases = [
        (("sunny", 70, 75, "[TRUE]"), "yes", "1.1.1"),
        (("sunny", 70, 75.5, "[TRUE]"), "no", "1.1.2"),
        ((" RAINY", 70, 90, "TRUE"), "no", "1.3.2"),
        (("sunny", 70, None, "[TRUE]"), "no", "1.1"),
        (("s*", 70, 70, "?"), "yes", "1"),
    ]
    cases = cases[2:4] if engine is formulas else cases
    inputs = [dict(zip(("B7", "B8", "B9", "B10"), case)) for case, _, _ in cases]
    paths = [edited(built.path, tmp_path / f"{n}.xlsx", "Predict", cells) for n, cells in enumerate(inputs)]
    expected = [(label, node) for _, label, node in cases]
    assert [
        (beside(values, "Predict", "play"), beside(values, "Predict", "Node")) for values in engine(paths)
    ] == expected
    frame = pandas.DataFrame([case for case, _, _ in cases], columns=["outlook", "temperature", "humidity", "windy"])
    predicted = built.predict(frame.replace("[TRUE]", "TRUE"))
    assert list(zip(predicted["Predicted"], predicted["Leaf"])) == expected


def test_the_positive_class_and_the_cut_off_can_be_changed(tmp_path):
    built = xltree.build("admissions", tmp_path / "admissions.xlsx")
    path = edited(built.path, tmp_path / "edited.xlsx", "Evaluation", {"B4": "No", "B5": 0.3})
    (values,) = libreoffice([path])
    assert warnings(values) == {}
    for name, column in (("admissions.csv", "B"), ("admissions-test.csv", "F")):
        records = built.predict(TEMPLATES / name)
        actual, score = records["Admitted"] == "No", records["P(No)"]
        assert beside(values, "Evaluation", "Precision", column) == approx(metrics.precision_score(actual, score > 0.3))
        assert beside(values, "Evaluation", "Sensitivity (recall)", column) == approx(
            metrics.recall_score(actual, score > 0.3)
        )
        assert beside(values, "Evaluation", "Area under the ROC curve (AUC)", column) == approx(
            metrics.roc_auc_score(actual, score)
        )


def test_verdicts_follow_the_significance(tmp_path):
    built = xltree.build("sunburn", tmp_path / "sunburn.xlsx")
    (values,) = libreoffice([edited(built.path, tmp_path / "edited.xlsx", "Simplify", {"B4": 0.2})])
    assert beside(values, "Simplify", "It becomes") == "IF Hair = blonde and Lotion = no THEN Result = sunburned"
    assert warnings(values) == {}
    assert len(list(nodes(built.to_dict()["tree"]))) == 6
