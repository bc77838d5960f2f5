"""What the sheets say of pruning and of held-out weights."""

import openpyxl
import pandas
import pytest
from pytest import approx
from support.engines import formualizer, libreoffice, warnings
from support.shapes import beside, edited, leaves, nodes, root, rows, text
from support.tables import random_frame, random_rows, write_csv

import xltree


def test_a_level_sheet_says_which_splits_are_pruned_away(tmp_path):
    path = xltree.build("weather", tmp_path / "weather.xlsx", leaves=1).path
    assert "Pruning removes it" in text(path, "Level 1") and "The tree uses this split" not in text(path, "Level 1")


def worked(path):
    """The nodes that the Level sheets work."""
    book = openpyxl.load_workbook(path, data_only=True)
    titles = (str(cell.value) for sheet in book if sheet.title.startswith("Level") for cell in sheet["A"])
    return {title[5:].partition(":")[0] for title in titles if title.startswith("Node ") and ":" in title}


def splits(tree):
    return {node["id"] for node in nodes(tree) if node["children"]}


def test_the_working_is_of_the_nodes_that_stay_unless_levels_are_asked_for(tmp_path):
    kept = xltree.build("admissions", tmp_path / "kept.xlsx")
    assert worked(kept.path) == splits(kept.to_dict()["tree"]) == {"1", "1.2"}
    assert "computed by xltree" not in text(kept.path, "Pruning")
    grown = xltree.build("admissions", tmp_path / "grown.xlsx", levels="all")
    assert worked(grown.path) >= splits(root("admissions", prune="none"))


WAYS = [*({"prune": way} for way in ("pessimistic", "validation", "cost", "cv", "early")), {"leaves": 3}]
WAYS += [{"algorithm": "j48"}, {"algorithm": "rpart", "cp": 0.05, "min_split": 4}]


@pytest.mark.parametrize("options", WAYS, ids=str)
def test_the_chart_comes_first_and_marks_the_tree_that_is_kept(options, tmp_path):
    built = xltree.build(random_frame(3, records=45), tmp_path / "t.xlsx", target="y", **options)
    sheet, kept = openpyxl.load_workbook(built.path, data_only=True)["Pruning"], leaves(built.to_dict()["tree"])
    (chart,) = sheet._charts
    assert chart.anchor._from.row < 8
    assert sheet[chart.series[-1].xVal.numRef.f.partition("!")[2]].value == len(kept)
    errors = sum(leaf["records"] - max(leaf["counts"].values()) for leaf in kept)
    assert next(row[2] for row in rows(built.path, "Pruning") if row[:1] == ["Kept"]) == errors
    assert xltree.verify(built.path).ok


def test_cut_branches_are_grey_and_decisions_are_named_by_their_conditions(tmp_path):
    path = xltree.build("weather", tmp_path / "weather.xlsx", leaves=1).path
    colours = {cell.value: cell.font.color.rgb for row in openpyxl.load_workbook(path)["Pruning"] for cell in row}
    assert colours["humidity?"] == colours["windy?"] != colours["was outlook?"]
    path = xltree.build("weather", tmp_path / "pessimistic.xlsx", prune="pessimistic").path
    decided = [row[0] for row in rows(path, "Pruning") if "keep" in row]
    assert decided == ["outlook = sunny", "outlook = rainy", "All records"]


def test_an_edit_under_working_that_is_left_out_warns(tmp_path):
    """Both records are in one leaf, whose counts stay as they are."""
    table = [["a", "b", "y"], *[["p", "u", "no"]] * 9, *[["q", "u", "yes"]] * 4, *[["q", "v", "yes"]] * 4]
    source = write_csv(tmp_path / "t.csv", [*table, ["q", "v", "no"]])
    built = xltree.build(source, tmp_path / "t.xlsx", prune="pessimistic")
    assert worked(built.path) == {"1"}
    (values,) = formualizer([edited(built.path, tmp_path / "edited.xlsx", "Data", {"C11": "v", "C15": "u"})])
    assert "not shown" in beside(values, "Summary", "Unshown working") and ("Summary", "A3") in warnings(values)


def test_so_does_an_edit_of_validation_records_whose_errors_are_values(tmp_path):
    source = write_csv(tmp_path / "t.csv", random_rows(1, 300, 0, 2, awkward=False))
    path = xltree.build(source, tmp_path / "t.xlsx", algorithm="cart", prune="cost").path
    (values,) = formualizer([edited(path, tmp_path / "edited.xlsx", "Validation", {"B5": 12345})])
    assert beside(values, "Summary", "Unshown working").startswith("⚠ Validation has changed")


def test_the_scale_of_fractional_weights_does_not_change_the_limit(tmp_path):
    def limit(table, **options):
        path = xltree.build(table, tmp_path / "t.xlsx", target="y", algorithm="cart", prune="cv", **options).path
        return next(row[1] for row in rows(path, "Pruning") if row[:1] == ["Limit"])

    table = random_frame(3, records=80)
    assert limit(table.assign(share=1 / 80), weight="share") == approx(limit(table) / 80)


def test_holding_out_counted_records_is_said():
    assert any("both sides" in notice for notice in xltree.tree("employees", test=0.3).notices)
    assert not any("both sides" in notice for notice in xltree.tree("employees").notices)


def test_a_typed_true_is_the_label_true(tmp_path):
    table = pandas.DataFrame({"windy": ["false", "false", "false", "true"], "play": ["yes", "yes", "yes", "no"]})
    path = xltree.build(table, tmp_path / "t.xlsx").path
    (values,) = libreoffice([edited(path, tmp_path / "typed.xlsx", "Predict", {"B7": True})])
    assert beside(values, "Predict", "play") == "no"
