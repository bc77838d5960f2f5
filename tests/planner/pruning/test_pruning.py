"""Cutting a grown tree back."""

import numpy as np
import pandas
import pytest
from pytest import approx
from sklearn import metrics
from sklearn.tree import DecisionTreeRegressor
from support.shapes import leaves, nodes, root
from support.tables import random_frame

import xltree


@pytest.mark.parametrize("seed", range(5))
def test_reduced_error_pruning_leaves_no_cut_that_would_help(seed):
    table = random_frame(seed, 150)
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
    best = min(reversed(fitted), key=lambda estimator: metrics.mean_squared_error(y[200:], estimator.predict(x[200:])))
    ours = xltree.predict(table[:200], table[200:], algorithm="cart", prune="cost", validation=table[200:])
    assert list(ours["Predicted"]) == approx(best.predict(x[200:]))
