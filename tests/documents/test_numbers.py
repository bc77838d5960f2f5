"""The documents' numbers, read back from both formats, against the books and against the grown tree."""

import pytest
from pytest import approx
from support.documents import assert_the_arithmetic_holds, read
from support.tables import random_case, random_frame, textbook_case

import xltree
from xltree.documents.equations import EQUATIONS
from xltree.emitter.criteria import FORMULAS
from xltree.planner.algorithms import ALGORITHMS
from xltree.planner.criteria import CRITERIA


def shown(value):
    return approx(value, abs=0.00051)


def assert_it_is_the_planners(grown, found):
    """The scores and counts are those that the search kept while it grew the tree, and not the Explanation's."""
    problem = grown.study.model.problem
    criterion, table = problem.criterion, problem.table
    places = {place.id: place for place in grown.study.model.grown.places}
    assert_the_arithmetic_holds(found)
    compared = 0
    for node, section, (headings, *rows) in found.tables:
        if node and headings[0] == "Before the split" and "Records" in headings:
            assert float(rows[0][headings.index("Records")]) == approx(places[node].node.tally.records, abs=0.0051)
        if section != "The comparison":
            continue
        for name, *cells in rows:
            for score, value in zip(criterion.reported, places[node].node.scores[table.attribute_names.index(name)]):
                heading = FORMULAS[criterion].columns[score].heading
                if heading in headings:
                    assert float(cells[headings.index(heading) - 1].replace("−", "-")) == shown(value)
                    worked = [one for one in found.equations if (one.node, one.section) == (node, name)]
                    assert [one for one in worked if one.name.startswith(f"{heading}(")][-1].result == shown(value)
                    compared += 1
    name, measure = ("RMSE", "rmse") if criterion.numeric else ("Accuracy", "accuracy")
    (on_training,) = (one for one in found.equations if (one.section, one.name) == ("On the training records", name))
    assert on_training.result == shown(grown.to_dict()["training"][measure])
    return compared


def test_each_criterion_has_equations_up_to_the_score_that_decides():
    assert list(EQUATIONS) == CRITERIA
    for criterion, equations in EQUATIONS.items():
        assert {criterion.picks_attribute, criterion.picks_trial} <= set(equations.scores) <= set(criterion.scores)


@pytest.mark.parametrize("criterion", CRITERIA, ids=str)
def test_both_formats_have_the_planners_numbers(criterion):
    frame = random_frame(1, records=20, classes=0 if criterion.numeric else 3, labelled=2, numeric=1)
    grown = xltree.tree(frame, criterion=str(criterion), algorithm="cart", max_depth=2)
    page, word = read(grown.to_html()), read(grown.to_docx())
    assert assert_it_is_the_planners(grown, page) >= 6
    assert assert_it_is_the_planners(grown, word) >= 6
    assert (word.texts, word.tables, word.pictures) == (page.texts, page.tables, page.pictures)


@pytest.mark.parametrize("algorithm", ALGORITHMS, ids=str)
def test_each_algorithm_with_missing_values(algorithm):
    grown = xltree.tree(random_frame(2, records=60, missing=0.1), algorithm=str(algorithm), levels=2)
    assert assert_it_is_the_planners(grown, read(grown.to_html()))


@pytest.mark.parametrize("case", [random_case, textbook_case])
@pytest.mark.parametrize("seed", [*range(4), *(pytest.param(seed, marks=pytest.mark.wide) for seed in range(4, 60))])
def test_seeded_tables_and_options(case, seed, tmp_path):
    source, options = case(seed, tmp_path)
    grown = xltree.tree(source, **options)
    assert_it_is_the_planners(grown, read(grown.to_html()))


@pytest.mark.parametrize(
    ("lesson", "options", "expected"),
    [
        ("weather", {}, {"Entropy(sunny)": 0.971, "Gain(outlook)": 0.247, "Gain(windy)": 0.048}),
        ("golf-missing", {}, {"Gain(outlook)": 0.199, "Split info(outlook)": 1.809, "Gain ratio(outlook)": 0.110}),
        ("employees", {}, {"Gain(department)": 0.049, "Gain(age)": 0.425, "Gain(salary)": 0.538}),
        ("loan-approval", {}, {"Error rate(Age)": 0.333, "Error rate(House)": 0.2}),
        ("loan-numeric", {"algorithm": "cart"}, {"Impurity(Income)": 0.3}),
        # Nine cuts leave two days on each side, and log₂ 9 / 14 is 0.226.
        ("weather-numeric", {"algorithm": "j48"}, {"MDL cost(temperature)": 0.226}),
    ],
)
def test_the_books_values_at_the_root(lesson, options, expected):
    found = read(xltree.tree(lesson, **options).to_html())
    assert {name: found.result(name, "1") for name in expected} == expected
    assert_the_arithmetic_holds(found)


def test_a_planted_slip_is_found():
    page = xltree.tree("weather").to_html().replace(b"<mn>0.971</mn>", b"<mn>0.974</mn>", 1)
    with pytest.raises(AssertionError):
        assert_the_arithmetic_holds(read(page))
