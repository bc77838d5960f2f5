"""Measures, held-out records and folds."""

import numpy as np
import pandas
import pytest
from pytest import approx
from sklearn import metrics
from support.shapes import root
from support.tables import random_frame

import xltree
from xltree.planner.sampling import folds


@pytest.mark.parametrize("seed", range(6))
def test_measures_equal_scikit_learns(seed):
    table = random_frame(seed, classes=2 + seed % 2)
    tree = xltree.tree(table[:80], test=table[80:], max_depth=2, positive="c1")
    figures, test = tree.to_dict()["test"], tree.predict(table[80:])
    actual, called = test["y"] == "c1", test["Predicted"] == "c1"
    assert figures["accuracy"] == approx(metrics.accuracy_score(test["y"], test["Predicted"]))
    assert figures["auc"] == approx(metrics.roc_auc_score(actual, test["P(c1)"]))
    assert figures["sensitivity"] == approx(metrics.recall_score(actual, called))
    assert figures["specificity"] == approx(metrics.recall_score(~actual, ~called))
    assert figures["precision"] == approx(metrics.precision_score(actual, called))
    assert figures["f_measure"] == approx(metrics.f1_score(actual, called))
    matrix = metrics.confusion_matrix(test["y"], test["Predicted"], labels=list(figures["confusion"]))
    assert [list(row.values()) for row in figures["confusion"].values()] == matrix.tolist()


def test_rmse_equals_scikit_learns():
    table = random_frame(1, classes=0)
    tree = xltree.tree(table[:80], test=table[80:], algorithm="cart", max_depth=3)
    assert tree.to_dict()["test"]["rmse"] == approx(
        metrics.root_mean_squared_error(table["y"][80:], tree.predict(table[80:])["Predicted"])
    )


def test_nothing_is_learned_from_test_records():
    table = random_frame(4, missing=0.1)
    numeric, labelled = (
        list(table.columns[:-1][(table.dtypes[:-1] == "float64") == is_number]) for is_number in (True, False)
    )
    options = {"test": 0.3, "missing": "fill", "bins": {numeric[0]: "3 quantiles"}, "prune": "cost", "use": numeric}
    table.insert(0, "ID", range(1, len(table) + 1))
    tree = xltree.tree(table, **options)
    held_out = table["ID"].isin(tree.study.test["ID"].data)
    assert table[held_out]["y"].value_counts().to_dict() == {"c0": 18, "c1": 18}
    table.loc[held_out, numeric] = 1000
    table.loc[held_out, labelled] = "new"
    changed = xltree.tree(table, **options)
    assert changed.to_dict()["tree"] == tree.to_dict()["tree"]
    assert changed.to_dict()["test"] != tree.to_dict()["test"]


def test_the_seed_decides_the_held_out_records():
    table = random_frame(5)
    assert root(table, test=0.3, seed=1) == root(table, test=0.3, seed=1) != root(table, test=0.3, seed=2)


def test_each_fold_is_a_tree_of_its_own():
    table, options = random_frame(6, missing=0.1), {"missing": "fill", "prune": "pessimistic"}
    tree = xltree.tree(table, folds=4, **options)
    numbered = xltree.tree(table.assign(row=range(len(table))), target="y", use=["row"]).study.model.training
    fold = np.zeros(len(table), int)
    for k, (_, held_out) in enumerate(folds(numbered, 4, 0)):
        fold[held_out["row"].data.astype(int)] = k
    assert pandas.crosstab(fold, table["y"]).max().max() - pandas.crosstab(fold, table["y"]).min().min() <= 1
    accuracies = [
        xltree.tree(table[fold != k], test=table[fold == k], **options).to_dict()["test"]["accuracy"] for k in range(4)
    ]
    result = tree.to_dict()["cross_validation"]
    assert [each["accuracy"] for each in result["folds"]] == accuracies
    assert (result["mean"], result["standard_deviation"]) == approx((np.mean(accuracies), np.std(accuracies, ddof=1)))
