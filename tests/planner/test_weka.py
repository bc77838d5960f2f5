"""The same trees as Weka's J48 and Id3."""

import random
import re
import subprocess
from pathlib import Path

import pytest
from pytest import approx
from support.engines import formualizer, mismatches
from support.needs import lacking, need
from support.shapes import nodes, root, text
from support.tables import random_rows

import xltree

WEKA, EXAMPLES = Path("/usr/share/java/weka.jar"), Path("/usr/share/doc/weka/examples")


def need_weka():
    if not WEKA.exists():
        lacking("Debian's weka package is not installed")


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

    def outcome(node):
        """Weka prints two decimals."""
        records, errors = node["records"], node["records"] - node["counts"][node["prediction"]]
        return node["prediction"], approx(records, abs=0.0051), approx(errors, abs=0.0051)

    return list(as_weka(tree, outcome))


def write_arff(path, table, weights=None):
    header, *records = table
    kinds = [
        "numeric" if float in map(type, column) else "{" + ",".join(sorted({*column, "unused"} - {""})) + "}"
        for column in zip(*records)
    ]
    lines = ["@relation r", *(f"@attribute {name} {kind}" for name, kind in zip(header, kinds)), "@data"]
    for number, record in enumerate(records):
        weight = f",{{{weights[number]}}}" if weights else ""
        lines.append(",".join("?" if value == "" else str(value) for value in record) + weight)
    path.write_text("\n".join(lines))
    return path


@pytest.mark.parametrize(
    "name",
    [
        *("iris", "diabetes", "glass", "ionosphere", "credit-g", "contact-lenses", "weather.numeric"),
        *("weather.nominal", "vote", "soybean", "labor", "breast-cancer"),
    ],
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


@pytest.mark.parametrize("seed", range(12))
def test_j48_with_missing_values_and_weights(seed, tmp_path):
    rng = random.Random(seed)
    shape = rng.choice([40, 150, 500]), rng.randint(1, 3), rng.randint(0, 2), rng.randint(2, 3)
    table = random_rows(seed, *shape, missing=rng.choice([0.05, 0.2]), awkward=False)
    weights = [rng.choice([0.5, 1, 1, 3]) for _ in table] if seed % 3 == 0 else None
    path = write_arff(tmp_path / "table.arff", table, weights)
    theirs, ours = [((), {}), (("-U",), {"prune": "none"})][seed % 2]
    assert j48(path, **ours) == weka("J48", path, *theirs)


@pytest.mark.wide
def test_diabetes_fits_whole_and_a_raised_subtree_recalculates(tmp_path):
    need_weka()
    diabetes = xltree.build(EXAMPLES / "diabetes.arff", tmp_path / "diabetes.xlsx", algorithm="j48")
    credit = xltree.build(
        EXAMPLES / "credit-g.arff", tmp_path / "credit.xlsx", algorithm="j48", max_depth=6, levels="all"
    )
    assert not any("shows the working of" in notice for notice in diabetes.notices)
    assert "after raising" in text(credit.path, "Pruning")
    assert mismatches([diabetes.path, credit.path], formualizer) == []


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
        assert node["scores"][node["attribute"]]["gain"] == approx(
            max(figures["gain"] for figures in node["scores"].values())
        )
