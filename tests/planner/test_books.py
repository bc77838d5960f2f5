"""The examples of the textbooks that docs/other-tools.md lists. The figures were worked out apart from xltree."""

from pathlib import Path
from unittest.mock import ANY

import pandas
import pytest
from pytest import approx
from support.shapes import leaves, root, scores
from support.tables import random_rows, with_weights

import xltree
from xltree import InputError

TABLES = Path(__file__).parents[1] / "textbooks"


def test_han_and_kambers_counts():
    tree = root("employees")
    assert tree["records"] == 165
    assert scores(tree, "gain") == approx({"department": 0.048607, "age": 0.424735, "salary": 0.537518}, abs=1e-6)


def test_quinlans_shared_record():
    tree = root("golf-missing", split="1=outlook")
    figures = [tree["scores"]["outlook"][score] for score in ("gain", "split_info", "gain_ratio")]
    assert figures == approx([0.199041, 1.809200, 0.110016], abs=1e-6)
    assert [child["records"] for child in tree["children"]] == approx([5 + 5 / 13, 3 + 3 / 13, 5 + 5 / 13])


def test_a_prediction_mixes_the_branches():
    """Sunny is 2 to 3 and rain 3 to 2, each with 5/13 of a day of play; overcast is all play."""
    new = pandas.DataFrame({"outlook": [None, "sunny"], "temp": 70, "humidity": 70, "windy": "true"})
    predicted = xltree.tree("golf-missing", split="1=outlook", max_depth=1).predict(new)
    assert list(predicted["P(Play)"]) == approx([9 / 14, (2 + 5 / 13) / (5 + 5 / 13)], abs=1e-4)


def test_quinlans_average_gain():
    tree = root("weather-numeric", algorithm="c45")
    assert (tree["attribute"], len(leaves(tree))) == ("outlook", 5)
    plain = root("weather-numeric", algorithm="id3", criterion="gain-ratio")
    assert (plain["attribute"], plain["children"][0]["branch"]["value"]) == ("temperature", 84)


def test_laroses_goodness():
    tree = root(TABLES / "credit_risk.csv", criterion="goodness")
    assert scores(tree, "goodness") == approx({"Assets": 0.625, "Savings": 0.5625, "Income": 0.5625})


def test_zhous_pre_pruning():
    options = {"prune": "early", "split": "1=脐部", "ignore": "编号"}
    validation = TABLES / "melons_validation.csv"
    result = xltree.tree(TABLES / "melons_train.csv", validation=validation, test=validation, **options).to_dict()
    assert (len(leaves(result["tree"])), result["test"]["accuracy"]) == (3, approx(5 / 7))


def test_a_forced_threshold():
    """Six borrowers earn up to 97.5, half of whom default, and none of the other four does."""
    tree = root("loan-numeric", criterion="gini", thresholds="best", split="1=Income<=97.5")
    assert (tree["children"][0]["records"], scores(tree, "impurity")["Income"]) == (6, approx(0.3))
    assert root("loan-numeric", split="1=Income<=72")["children"][0]["records"] == 2
    with pytest.raises(InputError, match="cannot divide"):
        root("loan-numeric", split="1=Income<=1")


def loosely(value):
    if isinstance(value, dict):
        return {key: loosely(item) for key, item in value.items()}
    if isinstance(value, list):
        return [loosely(item) for item in value]
    return approx(value, abs=1e-7) if isinstance(value, float) else value


OPTIONS = [{}, {"test": 0.3}, {"folds": 3}, {"prune": "cv"}, {"prune": "cost"}, {"missing": "fill", "min_leaf": 4}]


@pytest.mark.parametrize("seed", range(30))
def test_whole_weights_give_what_repeated_rows_give(seed):
    algorithm = ["id3", "c45", "j48", "cart", "rpart"][seed % 5]
    classes = 0 if seed % 10 > 7 else 3
    header, *rows = with_weights(random_rows(seed, 40, 2, 2, classes, missing=0.1 * (seed % 2), awkward=False), seed)
    weighted = pandas.DataFrame([[None if value == "" else value for value in row] for row in rows], columns=header)
    repeated = weighted.loc[weighted.index.repeat(weighted["Weight"])].drop(columns="Weight").reset_index(drop=True)
    options = {"algorithm": algorithm, **OPTIONS[seed // 5]}
    expected = loosely(xltree.tree(repeated, **options).to_dict()) | {"notices": ANY}
    assert xltree.tree(weighted, weight="Weight", **options).to_dict() == expected


def test_weights_that_add_up_to_one_give_the_same_splits():
    table = pandas.read_csv(Path(xltree.__file__).parents[1] / "templates" / "weather.csv")
    light = root(table.assign(share=1 / 14), weight="share", target=table.columns[-1])
    assert [(leaf["id"], leaf["prediction"]) for leaf in leaves(light)] == [
        (leaf["id"], leaf["prediction"]) for leaf in leaves(root(table))
    ]
