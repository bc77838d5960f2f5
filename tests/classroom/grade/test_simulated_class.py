"""A class of simulated students, over every criterion, both layouts, labels and numbers."""

import math
import random
import statistics
from collections import Counter
from itertools import product

import pytest
from pytest import approx
from support.classes import assigned, graded, graded_quickly, mistakes, with_formulas
from support.students import Habits, Student
from support.tables import random_rows, write_csv

from xltree.planner.criteria import CRITERIA

IDS = [f"s{number}" for number in range(12)]
NEIGHBOUR = dict(zip(IDS, IDS[1:] + IDS[:1]))
LAYOUTS = ["countifs", "dcount"]
CHOICES = ("thresholds", "splits", "leaves")

HONEST_STYLES = [
    Habits(),
    Habits(decimals=2),
    Habits(decimals=3, types=True),
    Habits(guard="blank"),
    Habits(rounds_shares=True),
]
# With a word of its advice, and the criteria under which it can show.
MISCONCEPTIONS = [
    (Habits(base=math.e), "natural logarithm", ("entropy", "gain-ratio")),
    (Habits(base=10), "base 10", ("entropy", "gain-ratio")),
    (Habits(base=0.5), "minus sign", ("entropy",)),
    (Habits(guard=None), "zero", ("entropy", "gain-ratio")),
    (Habits(weighs=False), "weight", tuple(map(str, CRITERIA))),
    (Habits(picks_worst=True), "worst", tuple(map(str, CRITERIA))),
    (Habits(forgets_node=True), "whole table", ("entropy", "gini")),
]


def settings():
    """Each has a seed of its own. One for each criterion is in the quick run."""
    for seed, (criterion, numbers, layout) in enumerate(product(CRITERIA, (0, 1), LAYOUTS)):
        is_quick = seed % 4 == seed // 4 % 4
        name = f"{criterion}-{['labels', 'numbers'][numbers]}-{layout}"
        yield pytest.param((criterion, numbers, layout, seed), id=name, marks=() if is_quick else pytest.mark.wide)


@pytest.fixture(scope="module", params=list(settings()))
def task(request, tmp_path_factory):
    criterion, numbers, layout, seed = request.param
    folder = tmp_path_factory.mktemp("class")
    classes = 0 if criterion.numeric else 2 + seed % 3 // 2
    table = random_rows(
        seed, 16 + 3 * (seed % 10), labelled=3 - numbers, numeric=numbers, classes=classes, awkward=False
    )
    if criterion.numeric:
        table[1:] = [[*row[:-1], round(100 + 20 * row[-1], 1) + 0.05] for row in table[1:]]
    source = write_csv(folder / "table.csv", table)
    return assigned(folder, IDS, source, criterion=str(criterion), counts=layout, seed=seed, levels=2)


def students(task, habits):
    return {student: Student(task, task.records(student), habits) for student in IDS}


def grade(task, simulated):
    return graded_quickly(task, {student: work.cells for student, work in simulated.items()})


def test_any_reasonable_style_gets_full_marks(task):
    styles = {student: HONEST_STYLES[number % len(HONEST_STYLES)] for number, student in enumerate(IDS)}
    rows = grade(task, {student: Student(task, task.records(student), styles[student]) for student in IDS})
    assert [(row["score"], row["review"]) for row in rows.values()] == [(rows["s0"]["max_score"], "")] * len(IDS)


def test_one_misconception_costs_the_same_on_every_variant_and_is_named_once(task):
    for habits, word, criteria in MISCONCEPTIONS:
        if task.options["criterion"] not in criteria:
            continue
        rows = grade(task, students(task, habits))
        costs = [row["max_score"] - row["score"] for row in rows.values()]
        assert max(costs) <= rows["s0"]["max_score"] / 4 and max(costs) - min(costs) <= 1, word
        assert not any(row["review"] for row in rows.values()), word
        for student, cost in zip(IDS, costs):
            ((advice, charged),) = mistakes(task, student).items()
            assert word in advice and charged == approx(cost, abs=0.01) and cost > 1


def worth_of_level_1(task, row):
    """Its half of every step. A step that Level 2 does not call for is all Level 1's."""
    return row["max_score"] / 2 + task.data["points"].get("thresholds", 0) / 2


@pytest.mark.parametrize("habits", [Habits(levels=1), Habits(doctors=True)], ids=["stops", "doctors"])
def test_skipping_earns_no_more_than_the_work_done(task, habits):
    for row in grade(task, students(task, habits)).values():
        assert ("A miscount makes a leaf of" in row["notes"]) == (habits.doctors and bool(task.classes))
        assert 0.4 * row["max_score"] < row["score"] <= worth_of_level_1(task, row) + 0.01
        assert not row["review"]


def test_invented_counts_are_not_followed_through(task):
    """Level 2 has made-up counts, with every later formula filled in over them."""
    rng = random.Random(0)
    fillers = [lambda: 0, lambda: 1, lambda: rng.randint(0, 9)]
    work = {
        student: Student(task, task.records(student), Habits(invents=fillers[number % 3]))
        for number, student in enumerate(IDS)
    }
    for student in work.values():
        choices = [cell for cell in student.cells if task.form["asked"][cell[0]].get(cell[1]) in CHOICES]
        student.cells = {
            cell: entry for cell, entry in student.cells.items() if cell[0] == "Level 1" or cell not in choices
        }
    for row in grade(task, work).values():
        assert row["score"] <= worth_of_level_1(task, row) + row["max_score"] / 10


def test_a_classmates_values_earn_little_and_review_says_whose_they_are(task):
    pasted = {student: Student(task, task.records(NEIGHBOUR[student]), Habits(types=True)) for student in IDS}
    rows = grade(task, pasted)
    assert statistics.fmean(row["score"] / row["max_score"] for row in rows.values()) <= 0.4
    assert all(f"({NEIGHBOUR[student]})" in rows[student]["review"] for student in IDS)


def test_a_classmates_choices_are_lost_where_they_contradict_ones_own_numbers(task):
    honest = students(task, Habits())
    pasted = {student: Student(task, task.records(student), copied=honest[NEIGHBOUR[student]].tree) for student in IDS}
    rows = grade(task, pasted)
    differing = [student for student in IDS if honest[student].tree.shape != pasted[student].tree.shape]
    assert len(differing) >= len(IDS) / 3
    lost = [student for student in differing if rows[student]["score"] < rows[student]["max_score"]]
    named = [student for student in differing if f"({NEIGHBOUR[student]})" in rows[student]["review"]]
    # A copied pick may tie for the best, as is common under `error`; or be the worst, as by that misconception.
    assert len(lost) >= len(differing) * (0.5 if task.options["criterion"] == "error" else 0.85)
    assert len(lost) - 1 <= len(named) <= len(lost)


def test_no_tree_goes_to_more_than_a_third_of_the_class_and_tables_differ_in_size(task):
    trees = Counter(student.tree.shape for student in students(task, Habits()).values())
    assert max(trees.values()) <= len(IDS) / 3
    assert len({len(task.records(student)) for student in IDS}) > 2


@pytest.mark.parametrize("kind", ["xlsx", pytest.param("ods", marks=pytest.mark.wide)])
def test_libreoffice_gives_these_students_the_same_marks(kind, tmp_path):
    """It works out their formulas itself, errors included."""
    habits = [*HONEST_STYLES, *(case[0] for case in MISCONCEPTIONS)]
    task = assigned(
        tmp_path, IDS[: len(habits)], "weather-numeric", counts="countifs", algorithm="id3", criterion="gain-ratio"
    )
    work = {student: Student(task, task.records(student), habit).cells for student, habit in zip(IDS, habits)}
    expected = {student: row["score"] for student, row in graded_quickly(task, work).items()}
    rows = graded(task, [with_formulas(task, student, cells) for student, cells in work.items()], kind)
    assert {student: row["score"] for student, row in rows.items()} == expected
    assert list(expected.values()) == [44, 44, 44, 44, 44, 41.5, 41.5, 41.5, 41.5, 41.5, 41, 41.5]
