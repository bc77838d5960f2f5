"""The same trees as scikit-learn's."""

import numpy as np
import pandas
import pytest
from pytest import approx
from sklearn import datasets
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor
from support.shapes import nodes, root
from support.tables import random_frame

import xltree


def assert_like_scikit_learn(frame, estimator, **options):
    """At every node, the best split that scikit-learn finds for those records is just as good."""

    def check(node, records):
        stump = estimator(max_depth=1).fit(records.drop(columns="y"), records["y"]).tree_
        assert node["records"] == len(records)
        assert bool(node["children"]) == (stump.node_count > 1) or node["id"].count(".") == options.get("max_depth")
        if node["children"]:
            theirs = np.dot(stump.impurity[1:], stump.n_node_samples[1:]) / len(records)
            assert node["scores"][node["attribute"]]["impurity"] == approx(theirs, rel=1e-6, abs=1e-7)
            values, branch = records[node["attribute"]], node["children"][0]["branch"]
            left = (values <= branch["value"]) | (values.isna() & branch.get("missing", False))
            check(node["children"][0], records[left])
            check(node["children"][1], records[~left])

    check(root(frame, algorithm="cart", **options), frame)


@pytest.mark.parametrize("name", ["iris", "wine", "breast_cancer", "diabetes"])
def test_cart_on_public_data(name):
    frame = getattr(datasets, f"load_{name}")(as_frame=True).frame.rename(columns={"target": "y"}).round(5)
    assert_like_scikit_learn(
        frame, DecisionTreeRegressor if name == "diabetes" else DecisionTreeClassifier, max_depth=5
    )


@pytest.mark.parametrize("seed", range(8))
def test_cart_on_random_tables(seed):
    frame = random_frame(seed, 80, [0, 2, 3, 2][seed % 4], labelled=0, numeric=3, missing=0.1 if seed > 3 else 0)
    assert_like_scikit_learn(frame, DecisionTreeClassifier if seed % 4 else DecisionTreeRegressor)


def test_cart_without_ties_is_the_same_tree_and_the_same_pruning_path():
    rng = np.random.RandomState(1)
    frame = pandas.DataFrame(rng.rand(300, 3).round(4), columns=list("abc"))
    frame["y"] = frame["a"] * 3 + np.sin(6 * frame["b"]) + rng.randn(300) / 3
    ours = xltree.tree(frame, algorithm="cart", min_leaf=8)
    theirs = DecisionTreeRegressor(min_samples_leaf=8).fit(frame[list("abc")], frame["y"])
    cuts = [node["children"][0]["branch"]["value"] for node in nodes(ours.to_dict()["tree"]) if node["children"]]
    assert cuts == approx(theirs.tree_.threshold[theirs.tree_.feature >= 0], abs=1e-6)
    assert list(ours.predict(frame)["Predicted"]) == approx(theirs.predict(frame[list("abc")]))
    sequence = ours.study.model.subtrees
    assert sequence.totals(sequence.costs) == approx(
        theirs.cost_complexity_pruning_path(frame[list("abc")], frame["y"]).impurities
    )
