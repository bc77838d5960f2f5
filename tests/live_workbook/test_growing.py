"""Tables pasted into a live workbook give the planner's tree, node for node."""

import random
from itertools import pairwise, product

import pytest
from pytest import approx
from scipy.stats import entropy
from sklearn.datasets import load_iris
from support.engines import libreoffice
from support.pasting import (
    CRITERION,
    CUT_AT,
    FIRST_ROW,
    MAX_DEPTH,
    MEDIUM,
    MIN_SIZE,
    SMALL,
    STATUS,
    TARGET,
    as_csv,
    assert_is_planned,
    column,
    exception,
    override,
    pasted,
    planned_tree,
    quickly,
    rows_of,
    shown_tree,
)
from support.shapes import beside
from support.tables import CASES, REAL, needs_real_files, random_rows

import xltree
from xltree.live_workbook.capacity import Capacity

CRITERIA = {"entropy": "entropy", "gain ratio": "gain-ratio", "Gini": "gini", "error": "error"}
# Labels that a spreadsheet changes as they are pasted, or that the workbook warns of.
NOT_PASTED_AS_TYPED = {"AA", "Aa", "aa", "007", "7", "1e3", "50%", "0.5", "#DIV/0!", "#N/A", "long " * 70 + "one"}


def seeded_case(seed):
    """Labels and numbers, with ties and gaps; the settings for it; and the same as options."""
    rng = random.Random(seed)
    while True:
        sizes = rng.choice([9, 20, 40]), rng.randint(0, 2), rng.randint(1, 2), rng.randint(2, 3)
        table = random_rows(rng.random(), *sizes, missing=rng.choice([0, 0.15]))
        if NOT_PASTED_AS_TYPED.isdisjoint(value for row in table[1:] for value in row):
            break
    table[0] = [*(f"x{number}" for number in range(len(table[0]) - 1)), "y"]
    title, cut_at = list(CRITERIA)[seed % 4], ["best", "mean", "best", "median", "best"][seed % 5]
    settings = {CRITERION: title, CUT_AT: cut_at, MAX_DEPTH: MEDIUM["levels"]}
    return table, settings, {"criterion": CRITERIA[title], "thresholds": cut_at, "max_depth": MEDIUM["levels"]}


def test_seeded_tables(medium, tmp_path):
    cases = [seeded_case(seed) for seed in range(16)]
    paths = [
        pasted(medium, tmp_path / f"{seed}.xlsx", Data=table, Settings=settings)
        for seed, (table, settings, _) in enumerate(cases)
    ]
    for values, (table, _, options) in zip([*libreoffice(paths[:2]), *map(quickly, paths[2:])], cases):
        assert_is_planned(values, table, **options)


def test_a_pass_mark_gives_two_pure_leaves(medium, tmp_path):
    table = rows_of((CASES / "pass_mark.csv").read_text())
    values = quickly(pasted(medium, tmp_path / "marks.xlsx", Data=table))
    fails, passes = ([score for score, result in table[1:] if result == word] for word in ("no", "yes"))
    middle = (max(fails) + min(passes)) / 2
    assert shown_tree(values, 2)[1:] == [
        ("Node 1.1", "<=", middle, "", "no", [len(fails), 0]),
        ("Node 1.2", ">", middle, "", "yes", [0, len(passes)]),
    ]


def test_classes_that_take_two_packs_and_formulas_that_are_all_shared(tmp_path, monkeypatch):
    monkeypatch.setattr(Capacity, "writes_masses_out", False)  # as in a workbook far larger than the default
    room = {"records": 30, "columns": 3, "values": 4, "classes": 11, "levels": 4, "splits": 8}
    table = random_rows(3, records=30, labelled=1, numeric=1, classes=11, missing=0.1, awkward=False)
    done = xltree.live(as_csv(table), tmp_path / "live.xlsx", criterion="gain-ratio", max_depth=4, **room)
    assert done.capacity.packs == 2 and xltree.verify(done.path).ok


MIXED = [
    ["a", "n", "b", "y"],
    *([f"p{n % 3}", n * 7 % 11 + 0.5, f"q{n % 4 // 2}", "uv"[n * n % 7 % 2]] for n in range(24)),
]


@pytest.mark.parametrize(
    ("settings", "options"),
    [
        ({MAX_DEPTH: 1}, {"max_depth": 1}),
        ({MIN_SIZE: 10, TARGET: "b"}, {"min_split": 10, "target": "b"}),
        (exception(MEDIUM, 0, "a", "ignore") | {MAX_DEPTH: 3}, {"ignore": "a", "max_depth": 3}),
        (
            override(MEDIUM, 0, "Node 1", "b") | override(MEDIUM, 1, "1.2", "n") | {MAX_DEPTH: 3},
            {"split": {"1": "b", "1.2": "n"}, "max_depth": 3},
        ),
    ],
)
def test_settings(medium, tmp_path, settings, options):
    assert_is_planned(quickly(pasted(medium, tmp_path / "set.xlsx", Data=MIXED, Settings=settings)), MIXED, **options)


def test_a_typed_threshold_is_the_only_cut(medium, tmp_path):
    values = quickly(pasted(medium, tmp_path / "cut.xlsx", Data=MIXED, Settings=exception(MEDIUM, 3, "n", cut_at=3)))
    binned = planned_tree(xltree.tree(as_csv(MIXED), bins={"n": "3"}).to_dict()["tree"])
    tree = shown_tree(values, 2)
    assert [(node[0], *node[3:]) for node in tree] == [(node[0], *node[3:]) for node in binned]
    assert {value for _, op, value, *_ in tree if op in ("<=", ">")} == {3}


def test_the_node_viewer_scores_each_attribute_and_lists_the_best_thresholds(medium, tmp_path):
    settings = override(MEDIUM, 0, "1", "b") | {MAX_DEPTH: 3}
    values = quickly(
        pasted(medium, tmp_path / "node.xlsx", Data=MIXED, Settings=settings, Node={"B4": "1.2", "B9": "n"})
    )
    node = xltree.tree(as_csv(MIXED), split={"1": "b"}, max_depth=3).to_dict()["tree"]["children"][1]
    gains = dict(zip(column(values, "Node", "A", 20), column(values, "Node", "I", 20)))
    assert {name: gains[name] for name in "an"} == approx({name: node["scores"][name]["gain"] for name in "an"})

    def impurity(threshold):
        sides = [[row[3] for row in inside if (row[1] <= threshold) is below] for below in (True, False)]
        return sum(len(side) * entropy([side.count(label) for label in "uv"], base=2) for side in sides) / len(inside)

    inside = [row for row in MIXED[1:] if row[2] == "q1"]
    tried = [(low + high) / 2 for low, high in pairwise(sorted({row[1] for row in inside}))]
    best = sorted(tried, key=lambda threshold: round(impurity(threshold), 9))[:5]
    assert column(values, "Node", "A", 11)[:5] == best
    assert column(values, "Node", "D", 11)[:5] == approx(list(map(impurity, best)))


def test_a_tree_that_outgrows_its_room_is_shown_as_far_as_it_is_known(small, tmp_path):
    parity = [["a", "b", "c", "y"], *([*(f"v{bit}" for bit in f"{n:03b}"), "xy"[n.bit_count() % 2]] for n in range(8))]
    values = quickly(pasted(small, tmp_path / "deep.xlsx", Data=parity))
    assert values[STATUS].startswith("⚠ The tree goes beyond 2 levels") and "Maximum depth to 2" in values[STATUS]
    assert column(values, "Tree", "C", 5) == ["a", *["b", "⚠ unfinished", "⚠ unfinished"] * 2]
    assert all(text.startswith("⚠") for text in (*column(values, "Rules", "B", 5), *column(values, "Paths", "A", 2)))

    wide = [["a", "b", "y"], *([a, b, "xy"[(b == "u") == (a == "q")]] for a in "pqr" for b in "uv")]
    values = quickly(pasted(small, tmp_path / "wide.xlsx", Data=wide, Settings=override(SMALL, 0, "1", "a")))
    assert values[STATUS].startswith("⚠ The tree goes beyond 2 splits")
    assert [text for text in column(values, "Tree", "C", 5) if text] == ["a", "b", "b", "⚠ unfinished"]


def contact_lenses():
    """Cendrowska's 24 cases, from the rules that they were made by."""

    def lenses(age, sight, astigmatic, tears):
        is_too_old = (age, sight, astigmatic) == ("presbyopic", "myope", "no")
        if tears == "reduced" or is_too_old or (age != "young" and (sight, astigmatic) == ("hypermetrope", "yes")):
            return "none"
        return "hard" if astigmatic == "yes" else "soft"

    ages = ["young", "pre-presbyopic", "presbyopic"]
    cases = product(ages, ["myope", "hypermetrope"], ["no", "yes"], ["reduced", "normal"])
    return [["age", "sight", "astigmatic", "tears", "lenses"], *([*case, lenses(*case)] for case in cases)]


@needs_real_files
@pytest.mark.wide
def test_the_default_file_holds_the_classic_tables(tmp_path):
    def real(name, encoding="utf-8", separator=","):
        return rows_of((REAL / name).read_text(encoding), separator)

    iris = load_iris()
    flowers = [[*sizes, str(iris.target_names[kind])] for sizes, kind in zip(iris.data.tolist(), iris.target)]
    no_header = {FIRST_ROW: "a record"}
    cancer = no_header | {TARGET: "Column 1", MAX_DEPTH: 6}, {"header": False, "target": "1", "max_depth": 6}
    default = xltree.live(output=tmp_path / "default.xlsx").path
    # For speed, the small tables go into a file that has less room in every way.
    less = xltree.live(output=tmp_path / "less.xlsx", records=24, columns=11, values=4, levels=4, splits=4).path
    cases = [
        (default, [[*iris.feature_names, "species"], *flowers], {}, {}),
        (default, real("drug200.csv"), {}, {}),
        (default, real("breast-cancer.data"), *cancer),
        (less, contact_lenses(), {}, {}),
        (less, real("weather_tabs.txt", separator="\t"), {}, {}),
        (less, real("watermelon3_gbk.csv", "gbk"), {}, {}),
        (less, real("restaurant_aima.csv"), no_header, {"header": False}),
    ]
    for path, table, settings, options in cases:
        assert_is_planned(
            quickly(pasted(path, tmp_path / "full.xlsx", Data=table, Settings=settings)), table, **options
        )


def test_a_new_record_that_is_halfway_on_paper_goes_below_everywhere(small, tmp_path):
    cases = [(-100.1, 100.3, 0.1), (-3000 / 7, 15000 / 7, 6000 / 7), (4 / 7, 8 / 7, 6 / 7), (-8 / 3, -2 / 3, -5 / 3)]
    tables = [[["x", "y"], [low, "p"], [low, "p"], [high, "q"], [high, "q"]] for low, high, _ in cases]
    tests = [[["x", "y"], [middle, "p"]] for *_, middle in cases]
    paths = [pasted(small, tmp_path / f"{n}.xlsx", Data=tables[n], Test=tests[n]) for n in range(len(cases))]
    for values, table, test in zip(libreoffice(paths), tables, tests):
        assert assert_is_planned(values, table, test=as_csv(test))["test"]["accuracy"] == 1
        assert beside(values, "Test results", "Accuracy") == 1
