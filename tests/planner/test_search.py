"""The search for the best split."""

from itertools import combinations

import numpy as np
import pandas
import pytest
from pytest import approx
from support.shapes import leaves, nodes, root

import xltree
from xltree.options import resolve
from xltree.planner.flow import Flow
from xltree.planner.problem import Problem
from xltree.planner.search.frontier import NONE, Frontier
from xltree.planner.search.scoring import try_attribute
from xltree.planner.search.shortlist import Shortlist
from xltree.table.model import Column, Table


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


def test_j48_prunes_a_tree_of_nearly_the_greatest_depth():
    """Blocks of alternating classes are peeled off one at a time."""
    blocks = np.arange(290).repeat(40)
    frame = pandas.DataFrame({"x": blocks + 0.5, "y": np.array(["a", "b"])[blocks % 2]})
    assert len(xltree.tree(frame, algorithm="j48").rules) == 290


@pytest.mark.parametrize("seed", range(24))
def test_the_shortlist_keeps_the_cut_that_scoring_them_all_finds(seed):
    """At many nodes at once: with ties, a class so rare that most gains tie, outliers, and a least branch."""
    rng = np.random.RandomState(seed)
    records, count = [(600, 60), (60_000, 2)][seed % 4 == 0]
    x = rng.randint(0, [4, records][seed % 2 == 0], records) / 2
    shares = [[0.5, 0.5], [0.5, 0.3, 0.2], [1 - 3 / records, 3 / records]][seed % 3]
    y = rng.choice(len(shares), records, p=shares)
    if is_numeric := seed >= 16:
        y = y * 1e6 + rng.standard_cauchy(records).round(1)
    columns = Column("x", x), Column("y", y, () if is_numeric else tuple("abc"[: len(shares)]))
    problem = Problem(Table(columns, "y", ("x",)), resolve({}, {"algorithm": "cart", "min_leaf": 1 + seed % 5}))
    frontier = Frontier(problem, Flow(np.arange(records), np.arange(records) * count // records), count)

    def thresholds(scored):
        return [None if best == NONE else scored.trials.split(best).threshold for best in scored.best]

    every_cut, shortlisted = try_attribute(frontier, 0), try_attribute(frontier, 0, Shortlist.if_possible(frontier))
    assert thresholds(shortlisted) == thresholds(every_cut)
    assert len(shortlisted.trials.nodes) < len(every_cut.trials.nodes) or seed % 3 == 2
