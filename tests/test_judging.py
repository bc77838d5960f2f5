"""Measures, held-out records, pruning and predictions."""

import csv
import xml.dom.minidom

import numpy as np
import pandas
import pytest
from pytest import approx
from scipy import stats
from shapes import leaves, nodes, root, rows, text
from sklearn import metrics
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor
from tables import random_rows, write_csv

import xltree
from xltree.planner.sampling import folds


def frame(seed, records=120, classes=2, **more):
    header, *table = random_rows(seed, records, 2, 2, classes, awkward=False, **more)
    return pandas.DataFrame([[np.nan if value == "" else value for value in row] for row in table], columns=header)


@pytest.mark.parametrize("seed", range(6))
def test_measures_equal_scikit_learns(seed):
    table = frame(seed, classes=2 + seed % 2)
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
    table = frame(1, classes=0)
    tree = xltree.tree(table[:80], test=table[80:], algorithm="cart", max_depth=3)
    assert tree.to_dict()["test"]["rmse"] == approx(
        metrics.root_mean_squared_error(table["y"][80:], tree.predict(table[80:])["Predicted"])
    )


@pytest.mark.parametrize("mode", ["within", "whole"])
def test_chi_square_equals_scipys(mode):
    table = frame(3)
    tested = xltree.tree(table, simplify=mode, max_depth=3).study.simplified.tested
    tests = [test for rule in tested for test in rule.tests if test.expected.all()]
    assert len(tests) > 5
    for test in tests:
        theirs = stats.chi2_contingency(test.observed, correction=False)
        assert (test.chi_square, test.kept) == (approx(theirs.statistic), theirs.pvalue < 0.05)


def test_an_undefined_measure_says_so(tmp_path):
    table = frame(0)
    built = xltree.build(table, tmp_path / "t.xlsx", test=table[table["y"] == "c0"], positive="c1", max_depth=1)
    assert built.to_dict()["test"]["auc"] is None
    assert [row[2] for row in rows(built.path, "Evaluation") if row[:1] == ["Sensitivity (recall)"]] == ["undefined"]


def test_nothing_is_learned_from_test_records():
    table = frame(4, missing=0.1)
    numeric, labelled = (list(table.columns[:-1][(table.dtypes[:-1] == "float64") == own]) for own in (True, False))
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
    table = frame(5)
    assert root(table, test=0.3, seed=1) == root(table, test=0.3, seed=1) != root(table, test=0.3, seed=2)


def test_each_fold_is_a_tree_of_its_own():
    table, options = frame(6, missing=0.1), {"missing": "fill", "prune": "pessimistic"}
    tree = xltree.tree(table, folds=4, **options)
    fold = folds(tree.study.model.training, 4, 0)
    assert pandas.crosstab(fold, table["y"]).max().max() - pandas.crosstab(fold, table["y"]).min().min() <= 1
    own = [
        xltree.tree(table[fold != k], test=table[fold == k], **options).to_dict()["test"]["accuracy"] for k in range(4)
    ]
    result = tree.to_dict()["cross_validation"]
    assert [each["accuracy"] for each in result["folds"]] == own
    assert (result["mean"], result["standard_deviation"]) == approx((np.mean(own), np.std(own, ddof=1)))


@pytest.mark.parametrize("seed", range(5))
def test_reduced_error_pruning_leaves_no_cut_that_would_help(seed):
    table = frame(seed, 150)
    training, validation = table[:100], table[100:]
    tree = xltree.tree(training, prune="validation", validation=validation)
    predicted = tree.predict(validation)
    assert len(leaves(tree.to_dict()["tree"])) < len(leaves(root(training)))
    for node in (node for node in nodes(tree.to_dict()["tree"]) if node["children"]):
        here = predicted[(predicted["Leaf"] + ".").str.startswith(node["id"] + ".")]
        assert (here["y"] != here["Predicted"]).sum() < (here["y"] != node["prediction"]).sum()


def test_cost_pruning_keeps_scikit_learns_best_tree():
    rng = np.random.RandomState(0)
    table = pandas.DataFrame({"x": rng.permutation(300) * 2.5})
    table["y"] = np.sin(table["x"] / 100) + rng.randn(300) / 2
    x, y = table[["x"]], table["y"]
    alphas = DecisionTreeRegressor().cost_complexity_pruning_path(x[:200], y[:200]).ccp_alphas
    fitted = [DecisionTreeRegressor(ccp_alpha=alpha * (1 + 1e-9)).fit(x[:200], y[:200]) for alpha in alphas]
    best = min(reversed(fitted), key=lambda own: metrics.mean_squared_error(y[200:], own.predict(x[200:])))
    ours = xltree.predict(table[:200], table[200:], algorithm="cart", prune="cost", validation=table[200:])
    assert list(ours["Predicted"]) == approx(best.predict(x[200:]))


def test_rules_merge_their_bounds():
    table = pandas.DataFrame({"Income": [60, 65, 75, 90, 100, 120], "y": list("aabbaa")})
    assert xltree.tree(table).rules[1] == "IF 70 < Income <= 95 THEN y = b"


def test_importance_equals_scikit_learns(tmp_path):
    rng = np.random.RandomState(3)
    x = pandas.DataFrame(rng.rand(200, 2).round(3), columns=["a", "b"])
    y = np.where(x["a"] + x["b"] / 2 + rng.randn(200) / 9 > 0.7, "p", "q")
    sheet = rows(xltree.build(x.assign(y=y), tmp_path / "t.xlsx", algorithm="cart", max_depth=3).path, "Rules")
    theirs = DecisionTreeClassifier(max_depth=3).fit(x, y).feature_importances_
    assert [row[2] for name in "ab" for row in sheet if row[:1] == [name]] == approx(theirs)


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


def test_without_a_test_set_the_figures_are_called_training_figures(tmp_path):
    assert "come from the training records" in text(xltree.build("loan", tmp_path / "t.xlsx").path, "Evaluation")


def test_pictures_keep_labels_as_text(run):
    source = write_csv("t.csv", [["a<b", "y"], ["$x$", "<&>"], ["$x$", "<&>"], ["<=30", "no"], ["<=30", "no"]])
    assert run("tree", source, "--picture", "t.svg")[0] == run("tree", source, "--picture", "t.png")[0] == 0
    texts = [node.firstChild.data for node in xml.dom.minidom.parse("t.svg").getElementsByTagName("text")]
    assert {"a<b?", "$x$", "<=30", "<&>"} <= set(texts)
    with open("t.png", "rb") as stream:  # noqa: PTH123
        assert stream.read(4) == b"\x89PNG"
    assert xltree.tree(source)._repr_svg_().startswith("<svg")
