"""What a tree is worth: payoffs, the naive rule and lift, against sums over the records made here."""

import random

import numpy as np
import pandas
import pytest
from pytest import approx
from support.engines import formualizer, formulas, gnumeric, libreoffice, mismatches, warnings
from support.shapes import beside, edited, rows
from support.tables import random_frame

import xltree
from xltree.lesson_files import TEMPLATES


def scored(tree, records, positive):
    predictions = tree.predict(records)
    return list(zip(predictions[f"P({positive})"].round(9), records.iloc[:, -1] == positive))


def total(records, cut_off, tp=0, fp=0, fn=0, tn=0):
    return sum([[tn, fp], [fn, tp]][is_positive][score > cut_off] for score, is_positive in records)


@pytest.mark.parametrize("seed", range(12))
def test_no_cut_off_beats_the_one_chosen_and_the_test_records_have_no_say(seed):
    rng, frame = random.Random(seed), random_frame(seed, 180, classes=2 + seed % 2, missing=0.2 * (seed > 5))
    payoff = {"tp": rng.randint(1, 90), "fp": -rng.randint(0, 60), "fn": -rng.randint(0, 9), "tn": rng.randint(0, 9)}
    training, validation, test = frame[:90], frame[90:135] if seed % 3 else None, frame[135:]
    options = {"payoff": payoff, "positive": "c1", "max_depth": 3, "validation": validation}
    options |= {"algorithm": "c45", "max_depth": 1 + seed % 2} if seed > 5 else {}
    tree = xltree.tree(training, test=test, **options)
    found, choosing = tree.to_dict()["payoff"], scored(tree, training if validation is None else validation, "c1")
    best = max(total(choosing, cut_off, **payoff) for cut_off in [-1, *(score for score, _ in choosing)])
    assert total(choosing, found["cut_off"], **payoff) == best
    for name, records in (("training", training), ("test", test)):
        expected = [total(scored(tree, records, "c1"), cut_off, **payoff) for cut_off in (found["cut_off"], -1, 1)]
        assert [found[name][key] for key in ("total", "everyone", "no_one")] == expected
    assert xltree.tree(training, test=test[:9], **options).to_dict()["payoff"]["cut_off"] == found["cut_off"]


def test_in_the_lesson_the_most_accurate_cut_off_loses_money():
    payoff = xltree.tree("lending").to_dict()["payoff"]
    assert payoff["theory"] == 400 / (400 + 100)
    assert all(payoff[side]["as_predicted"] < 0 < payoff[side]["total"] for side in ("training", "test"))


@pytest.mark.parametrize("engine", [formualizer, libreoffice])
def test_the_sheet_follows_new_payoffs_and_an_edit_of_data(engine, tmp_path):
    built = xltree.build("lending", tmp_path / "t.xlsx").path
    frame = pandas.read_csv(TEMPLATES / "lending.csv")
    frame.loc[0, "Repays"] = {"Yes": "No", "No": "Yes"}[frame.loc[0, "Repays"]]
    fresh = xltree.tree(frame, test=TEMPLATES / "lending-test.csv", max_depth=2, payoff="TP=100,FP=-150,FN=-20")
    expected = fresh.to_dict()["payoff"]
    edited(built, built, "Data", {"E2": frame.loc[0, "Repays"]})
    (values,) = engine([edited(built, built, "Decisions", {"C6": -150, "B7": -20})])
    best = [beside(values, "Decisions", "Scores above the best cut-off", column) for column in "BCD"]
    assert best == approx([expected["cut_off"], expected["training"]["total"], expected["test"]["total"]])
    assert beside(values, "Decisions", "Scores above the cut-off that theory gives") == approx(150 / 270)
    assert list(values.values()).count("act") == len(expected["act_on"]) == 4 and not warnings(values)


@pytest.mark.parametrize(
    "engine", [formualizer, gnumeric, *(pytest.param(slow, marks=pytest.mark.wide) for slow in (libreoffice, formulas))]
)
def test_every_kind_of_tree_recalculates(engine, tmp_path):
    cases = [
        ("loan", {"payoff": "TP=0"}),
        ("employees", {"payoff": "TP=0.5,FP=-2.25", "max_depth": 1}),
        ("golf-missing", {"payoff": "TP=1,FN=-1", "test": 0.3}),
        (random_frame(4, 60, missing=0.2), {"payoff": "TP=10,FP=-30", "algorithm": "c45", "max_depth": 1}),
        (random_frame(4, 90, missing=0.2), {"payoff": "TP=1,FP=-1", "algorithm": "c45", "levels": 0}),
        ("weather", {"payoff": "TP=9,FP=-9", "prune": "validation", "levels": 1}),
        ("loan", {"payoff": "TN=1", "max_depth": 0}),
    ]
    paths = [xltree.build(name, tmp_path / f"{n}.xlsx", **options).path for n, (name, options) in enumerate(cases)]
    assert mismatches(paths[:2] if engine is formulas else paths, engine) == []


def test_the_curve_is_level_between_scores(tmp_path):
    """So that it reads the true total at 0.5."""
    sheet = rows(xltree.build("lending", tmp_path / "t.xlsx").path, "Decisions")
    corners = sheet[sheet.index(["The corners of the curve"]) + 2 :]
    assert np.interp(0.5, *np.array(corners)[::-1, :2].T) == 175 * 100 - 48 * 400


def test_lift_and_the_naive_rule_by_hand():
    """A fifth of the records score 3/4, and hold 3 of the 7 positives. The others score 1/4."""
    frame = pandas.DataFrame({"a": ["p"] * 4 + ["q"] * 16, "y": ["yes"] * 3 + ["no"] + ["yes"] * 4 + ["no"] * 12})
    figures = xltree.tree(frame, test=frame[:4]).to_dict()
    found = [1.5, 3, *(3 + tenths / 2 for tenths in range(1, 9))]
    assert figures["training"]["lift"] == approx([count / 7 / (tenths / 10) for tenths, count in enumerate(found, 1)])
    assert (figures["training"]["naive_accuracy"], figures["test"]["naive_accuracy"]) == (13 / 20, 1 / 4)


@pytest.mark.parametrize(
    ("source", "payoff", "words"),
    [
        ("loan", "TP=lots", "as in TP=90"),
        ("loan", "win=3", "as in TP=90"),
        ("loan", "TP=1,tp=2", "as in"),
        ("loan", "FP=400,FN=100", "A cost needs a minus sign"),
        ("rent", "TP=1", "needs classes"),
    ],
)
def test_payoffs_that_cannot_be_used(source, payoff, words):
    with pytest.raises(xltree.InputError, match=words):
        xltree.tree(source, payoff=payoff)
