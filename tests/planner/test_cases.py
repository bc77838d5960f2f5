"""Small situations that trip up other tools."""

import pytest
from pytest import approx
from support.shapes import nodes, root, rows, scores, shape, text
from support.tables import CASES

import xltree


@pytest.fixture
def built(tmp_path):
    return lambda name, **options: xltree.build(CASES / f"{name}.csv", tmp_path / "case.xlsx", **options)


def case(name, **options):
    return root(CASES / f"{name}.csv", **options)


def sizes(node):
    return {child["branch"]["value"]: child["records"] for child in node["children"]}


def test_awkward_labels():
    assert scores(case("awkward_labels"), "gain") == approx({"Age": 0.5, "Crowd": 1})
    assert sizes(case("awkward_labels")) == {"None": 1, "Some": 1, "?": 1, "A*": 1}
    assert sizes(case("awkward_labels", split="1=Age")) == {"<=30": 2, ">40": 1, "> 3X": 1}


def test_names_are_set_aside():
    tree = xltree.tree(CASES / "id.csv")
    assert tree.to_dict()["attributes"] == ["Shift"]
    assert any("identifies" in notice and "Name" in notice for notice in tree.notices)
    assert case("id", use="Name")["attribute"] == "Name"


def test_measured_numbers_are_no_identifier():
    assert shape(case("threshold")) == ("X", {("<=", 35): "no", (">", 35): "yes"})
    assert shape(case("threshold", algorithm="j48")) == ("X", {("<=", 30): "no", (">", 30): "yes"})


@pytest.mark.parametrize("algorithm", ["id3", "cart"])
def test_zero_and_one_are_classes(algorithm):
    assert case("zero_one", algorithm=algorithm)["counts"] == {"1": 2, "0": 2}


def test_xor():
    assert shape(case("xor")) == ("A", {"a": ("B", {"p": "no", "q": "yes"}), "b": ("B", {"p": "yes", "q": "no"})})
    assert shape(case("xor", min_gain=0.001)) == "no"


def test_zero_gain_is_never_negative(built):
    assert str(scores(case("float_gain"), "gain")["A"]) == "0.0"
    assert all(
        value >= 0 for row in rows(built("float_gain").path, "Level 1") for value in row if not isinstance(value, str)
    )


def test_a_tie_is_named(built):
    assert case("tie")["attribute"] == "Tea"
    assert "Tea and Cake tie" in text(built("tie").path, "Level 1")


def test_equal_records_with_different_classes(built):
    assert shape(case("clash")) == ("A", {"a": "yes", "b": "no"})
    reason = (
        "no attribute is left, so it is a leaf that predicts yes. The classes tie, and a tie goes to the first class."
    )
    assert reason in text(built("clash").path, "Level 1")


def test_an_empty_branch_takes_its_parents_majority():
    small = ("Colour", {"red": "yes", "blue": "no", "green": "yes"})
    assert shape(case("empty_branch")) == ("Size", {"s": small, "l": "no"})
    assert sizes(case("empty_branch")["children"][0])["green"] == 0


def test_three_classes():
    assert scores(case("three"), "gain")["A"] == approx(1.584963)
    assert [len(node["children"]) for node in nodes(case("three", algorithm="cart")) if node["children"]] == [2, 2]


def test_a_subset_of_codes():
    tree = case("subset", algorithm="cart", categorical="Code")
    assert shape(tree) == ("Code", {frozenset("02"): "yes", frozenset("1"): "no"})


def test_missing_is_a_branch():
    assert sizes(case("missing")) == {"a": 3, "b": 2, "?": 1}


def test_gain_against_ratio():
    assert case("gain_vs_ratio")["attribute"] == "Zone"
    tree = case("gain_vs_ratio", criterion="gain-ratio")
    assert tree["attribute"] == "Card"
    assert scores(tree, "gain_ratio") == approx({"Zone": 0.5, "Card": 0.574995})


def test_wekas_average_gain_filter(built):
    assert case("avg_gain_filter", algorithm="c45")["attribute"] == "B"
    tree = case("avg_gain_filter", criterion="gain-ratio")
    assert tree["attribute"] == "A"
    assert scores(tree, "gain_ratio") == approx({"A": 0.544032, "B": 0.529462}, abs=1e-6)
    weka = built("avg_gain_filter", algorithm="j48")
    assert weka.to_dict()["tree"]["attribute"] == "B"
    assert "A has a higher gain ratio, but its gain is below average." in text(weka.path, "Level 1")
