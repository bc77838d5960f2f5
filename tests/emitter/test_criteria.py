"""A new criterion is two records: one in the planner and one in the emitter."""

from dataclasses import replace

import pytest
from pytest import approx
from support.classes import assigned
from support.engines import formualizer, mismatches
from support.shapes import root, scores

import xltree
from xltree import InputError
from xltree.emitter.criteria import FORMULAS, GAIN, WEIGHTED, CriterionFormulas, ScoreColumn
from xltree.emitter.impurities import ByTerms
from xltree.emitter.stopping import STOPS
from xltree.planner import criteria as planner
from xltree.planner.criteria import Criterion, Impurity, Score, divided
from xltree.planner.tree import Stop

# Another impurity: 1 − Σp³.
CUBES = Impurity(
    mass=lambda counts: counts.sum(axis=0) - divided((counts**3).sum(axis=0), counts.sum(axis=0) ** 2),
    term=lambda shares: shares**3,
    from_terms=lambda terms: 1 - terms.sum(axis=0),
)
CUBIC = CriterionFormulas(
    Criterion("cubic", CUBES, (planner.IMPURITY, planner.GAIN), planner.GAIN, planner.GAIN),
    title="cubic",
    best="the lowest cubic impurity",
    impurity=ByTerms(
        heading="Cubic",
        task="Take the cubes of the shares from 1.",
        slips=[],
        term_heading="p³",
        term=lambda count, records: f"IF({count}=0,0,({count}/{records})^3)",
        of_terms=lambda terms: f"SUM({terms})",
        from_one=True,
    ),
    columns={planner.IMPURITY: WEIGHTED, planner.GAIN: GAIN},
)

# Another way to score a split: the gain for each branch that has records.
PER_BRANCH = Score("per_branch", lambda split: divided(split[planner.GAIN], (split.records > 0).sum(axis=0)))
THRIFTY = CriterionFormulas(
    Criterion("thrifty", planner.SHANNON, (planner.IMPURITY, planner.GAIN, PER_BRANCH), PER_BRANCH, PER_BRANCH),
    title="thrifty",
    best="the highest gain a branch",
    impurity=FORMULAS[planner.ENTROPY].impurity,
    columns={
        planner.IMPURITY: WEIGHTED,
        planner.GAIN: GAIN,
        PER_BRANCH: ScoreColumn(
            "Gain a branch",
            lambda split: f'{split[planner.GAIN]}/MAX(1,COUNTIF({split.records},">0"))',
            task="Divide it by the branches that have records.",
        ),
    },
)


@pytest.fixture(autouse=True)
def new_criteria(monkeypatch):
    for formulas in (CUBIC, THRIFTY):
        planner.CRITERIA.append(formulas.criterion)
        monkeypatch.setitem(FORMULAS, formulas.criterion, formulas)
    yield
    del planner.CRITERIA[-2:]


def test_each_criterion_and_each_reason_to_stop_has_its_record_in_the_emitter():
    assert list(FORMULAS) == planner.CRITERIA
    assert [*STOPS, Stop.PRUNED, Stop.UNLISTED] == list(Stop)
    assert len({formulas.title for formulas in FORMULAS.values()}) == len(FORMULAS)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"scores": (planner.IMPURITY,)}, "hold GAIN"),
        ({"scores": (planner.IMPURITY, planner.GAIN, PER_BRANCH)}, "a column for each score"),
        ({"impurity": Impurity(CUBES.mass)}, "terms on both sides"),
        ({"impurity": Impurity(CUBES.mass, numeric=True)}, "needs SPREAD"),
        ({"tie_break": planner.GAIN}, "a sentence for its tie-break"),
    ],
)
def test_records_that_would_give_a_wrong_sheet_cannot_be_made(change, message):
    with pytest.raises(ValueError, match=message):
        replace(CUBIC, criterion=replace(CUBIC.criterion, **change))


def test_the_tree_follows_the_new_scores():
    # Of Income's branches only Average is mixed, 1 to 3.
    assert scores(root("loan", criterion="cubic"), "impurity")["Income"] == approx(0.4 * (1 - 28 / 64))
    assert scores(root("weather", criterion="thrifty"), "per_branch")["humidity"] == approx(0.151836 / 2, abs=1e-6)


@pytest.mark.parametrize("criterion", ["cubic", "thrifty"])
@pytest.mark.parametrize("counts", ["countifs", "dcount"])
def test_workbooks_and_worksheets_follow(criterion, counts, tmp_path):
    options = {"algorithm": "id3", "criterion": criterion, "counts": counts}
    built = xltree.build("admissions", tmp_path / "built.xlsx", **options, prune="cost")
    task = assigned(tmp_path, "a", "weather-numeric", **options)
    assert mismatches([built.path, task.folder / "keys" / "a.xlsx"], formualizer) == []
    assert xltree.grade(task.folder, task.folder / "keys", tmp_path / "out")[0]["score"] == 44


def test_the_live_workbook_takes_a_new_impurity_and_refuses_a_score_that_it_lacks(tmp_path):
    room = {"records": 14, "columns": 5, "values": 3, "classes": 2, "levels": 2}
    assert xltree.verify(xltree.live("weather", tmp_path / "live.xlsx", criterion="cubic", **room).path).ok
    with pytest.raises(InputError, match="cannot score by thrifty"):
        xltree.live("weather", tmp_path / "live.xlsx", criterion="thrifty")


def test_a_criterion_without_formulas_writes_no_workbook(monkeypatch, tmp_path):
    monkeypatch.delitem(FORMULAS, CUBIC.criterion)
    with pytest.raises(KeyError):
        xltree.build("loan", tmp_path / "loan.xlsx", criterion="cubic")
    assert list(tmp_path.iterdir()) == []
