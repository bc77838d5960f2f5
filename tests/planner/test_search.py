"""The search for the best split."""

from itertools import combinations

import numpy as np
import pandas
import pytest
from pytest import approx
from support.shapes import leaves, nodes, root


def test_regression_is_the_same_far_from_zero():
    rng = np.random.RandomState(2)
    frame = pandas.DataFrame({"x": rng.rand(200).round(3), "kind": rng.choice(list("pqrs"), 200)})
    frame["y"] = (np.sign(frame["x"] - 0.4) + (frame["kind"] == "q") * 0.5 + rng.randn(200) / 9).round(2)
    near, far = (root(frame.assign(y=frame["y"] + shift), algorithm="cart", max_depth=3) for shift in (0, 1e9))
    assert [node.get("branch") for node in nodes(far)] == [node.get("branch") for node in nodes(near)]
    assert far["scores"]["x"] == approx(near["scores"]["x"], rel=1e-6)
    assert [leaf["prediction"] - 1e9 for leaf in leaves(far)] == approx(
        [leaf["prediction"] for leaf in leaves(near)], abs=1e-6
    )


@pytest.mark.parametrize(("labels", "classes"), [(5, 3), (7, 4), (12, 2)])
def test_the_best_subset_is_the_best_of_all(labels, classes):
    rng = np.random.RandomState(labels)
    frame = pandas.DataFrame(
        {"x": rng.choice(list("abcdefghijkl"[:labels]), 300), "y": rng.choice(list("pqrs"[:classes]), 300)}
    )
    counts = pandas.crosstab(frame["x"], frame["y"]).to_numpy()

    def gini(group):
        return group.sum() - (group**2).sum() / group.sum()

    lefts = (counts[list(pick)].sum(axis=0) for size in range(1, labels) for pick in combinations(range(labels), size))
    best = min(gini(left) + gini(counts.sum(axis=0) - left) for left in lefts) / 300
    assert root(frame, algorithm="cart", max_depth=1)["scores"]["x"]["impurity"] == approx(best)
