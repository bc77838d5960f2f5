"""Why a node is split as it is, as data."""

import pytest
from pytest import approx
from support.tables import CASES

import xltree
from xltree.planner.criteria import GAIN
from xltree.planner.explain import explain
from xltree.planner.explanation import Barred, Won


def at_root(source, **options):
    model = xltree.tree(source, **options).study.model
    return next(explain(model.problem, model.grown))[0]


@pytest.mark.parametrize(
    ("lesson", "winner", "how", "tied"),
    [
        ("weather", "outlook", Won.OUTRIGHT, ["outlook"]),
        ("loan-numeric", "Homeowner", Won.AS_FIRST_COLUMN, ["Homeowner", "Income"]),
        ("loan-approval", "House", Won.BY_TIE_BREAK, ["House", "Credit"]),
    ],
)
def test_how_the_winner_won(lesson, winner, how, tied):
    victory = at_root(lesson).victory
    assert (victory.winner.name, victory.how, [candidate.name for candidate in victory.tied]) == (winner, how, tied)


def test_a_forced_split_still_names_the_winner():
    explanation = at_root("loan", split="1=Homeowner")
    assert (explanation.forced, explanation.used.name, explanation.victory.winner.name) == (True, "Homeowner", "Income")
    assert explanation.used.entry.scores[GAIN] == approx(0.881291 - 0.689660, abs=1e-6)


def test_why_a_higher_ratio_lost():
    victory = at_root(CASES / "avg_gain_filter.csv", algorithm="j48").victory
    assert [reason for _, reason in victory.barred] == [Barred.BELOW_AVERAGE_GAIN]
