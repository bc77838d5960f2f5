"""The same trees as the real programs."""

import os
import random
import re
import subprocess
from itertools import combinations
from pathlib import Path

import numpy as np
import pandas
import pytest
from engines import libreoffice, mismatches, need
from pytest import approx
from shapes import leaves, nodes, root, text
from sklearn import datasets
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor
from tables import random_rows

import xltree

WEKA, EXAMPLES = Path("/usr/share/java/weka.jar"), Path("/usr/share/doc/weka/examples")


def need_weka():
    if not WEKA.exists():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Debian's weka package is not installed")


def weka(classifier, path, *options):
    """Weka's tree, a line a branch: depth, test, and for a leaf its class, records and errors."""
    need_weka()
    command = [need("java"), "-XX:TieredStopAtLevel=1", "-cp", WEKA, f"weka.classifiers.trees.{classifier}"]
    printed = subprocess.run([*command, "-t", path, "-no-cv", "-v", *options], capture_output=True, text=True).stdout
    lines = []
    for line in re.search(r"(?s)(?:-{18}|Id3)\n+(.*?)\n\n", printed)[1].splitlines():
        test, leaf, label, records, errors = re.fullmatch(
            r"(.*?)(: (.*?)(?: \(([\d.]+)(?:/([\d.]+))?\))?)?", line
        ).groups()
        test = (
            re.sub(r"(<=|>) (-?[\d.]+)$", lambda m: f"{m[1]} {float(m[2]):g}", test.lstrip("| "))
            if " = " not in test
            else test.lstrip("| ")
        )
        outcome = (label, float(records), float(errors or 0)) if records else label if leaf else None
        lines.append((line.count("|  "), test, outcome))
    return lines


def as_weka(node, outcome, depth=0):
    if not node["children"] and not depth:
        yield 0, "", outcome(node)
    for child in node["children"]:
        op, value = child["branch"]["op"], child["branch"]["value"]
        test = f"{node['attribute']} {op} {value if op == '=' else format(round(value, 6), 'g')}"
        yield depth, test, None if child["children"] else outcome(child)
        yield from as_weka(child, outcome, depth + 1)


def j48(path, **options):
    tree = root(path, algorithm="j48", **options)
    return list(as_weka(tree, lambda n: (n["prediction"], n["records"], n["records"] - n["counts"][n["prediction"]])))


def write_arff(path, table):
    header, *records = table
    kinds = [
        "numeric" if isinstance(column[0], float) else "{" + ",".join(sorted({*column, "unused"})) + "}"
        for column in zip(*records)
    ]
    lines = ["@relation r", *(f"@attribute {name} {kind}" for name, kind in zip(header, kinds)), "@data"]
    path.write_text("\n".join(lines + [",".join(map(str, record)) for record in records]))
    return path


@pytest.mark.parametrize(
    "name",
    ["iris", "diabetes", "glass", "ionosphere", "credit-g", "contact-lenses", "weather.numeric", "weather.nominal"],
)
def test_j48_on_public_data(name):
    path = EXAMPLES / f"{name}.arff"
    expected = weka("J48", path)
    assert j48(path) == expected


@pytest.mark.parametrize("seed", range(16))
def test_j48_on_random_tables(seed, tmp_path):
    rng = random.Random(seed)
    table = random_rows(
        seed, rng.choice([12, 40, 300, 900]), rng.randint(1, 4), rng.randint(0, 3), rng.randint(2, 4), awkward=False
    )
    path = write_arff(tmp_path / "table.arff", table)
    theirs, ours = [((), {}), ((), {}), (("-U",), {"prune": "none"}), (("-M", "5"), {"min_leaf": 5})][seed % 4]
    assert j48(path, **ours) == weka("J48", path, *theirs)


def test_diabetes_fits_whole_and_a_raised_subtree_recalculates(tmp_path):
    need_weka()
    diabetes = xltree.build(EXAMPLES / "diabetes.arff", tmp_path / "diabetes.xlsx", algorithm="j48")
    credit = xltree.build(
        EXAMPLES / "credit-g.arff", tmp_path / "credit.xlsx", algorithm="j48", max_depth=6, levels="all"
    )
    assert not any("shows the working of" in notice for notice in diabetes.notices)
    assert "after raising" in text(credit.path, "Pruning")
    assert mismatches([diabetes.path, credit.path], libreoffice) == []


@pytest.mark.parametrize("seed", range(6))
def test_id3(seed, tmp_path):
    """Where gains tie, Weka's rounding decides, so its choice is forced on xltree and must be one of the tied."""
    path = (
        EXAMPLES / "contact-lenses.arff"
        if not seed
        else write_arff(tmp_path / "t.arff", random_rows(seed, 120, 4, awkward=False))
    )
    expected, position, choices = weka("Id3", path), [], {}
    for depth, test, _ in expected:
        position = [*position[:depth], (position[depth] if depth < len(position) else 0) + 1]
        choices[".".join(map(str, [1, *position[:-1]]))] = test.split(" = ")[0]
    tree = root(path, min_gain=1e-6, split=choices)
    assert list(as_weka(tree, lambda node: node["prediction"] if node["records"] else "null")) == expected
    for node in (node for node in nodes(tree) if node["children"]):
        assert node["scores"][node["attribute"]]["gain"] == approx(max(own["gain"] for own in node["scores"].values()))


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
    header, *records = random_rows(seed, 80, 0, 3, [0, 2, 3, 2][seed % 4], missing=0.1 * (seed > 3), awkward=False)
    frame = pandas.DataFrame([[np.nan if value == "" else value for value in row] for row in records], columns=header)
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
    sequence = ours.study.model.sequence
    assert sequence.totals(sequence.costs) == approx(
        theirs.cost_complexity_pruning_path(frame[list("abc")], frame["y"]).impurities
    )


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
