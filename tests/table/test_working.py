"""Working, totals and second headings that touch the table."""

import random
import re
from itertools import zip_longest

import pytest
from support.tables import random_rows
from support.texts import joined, lesson_rows

from xltree import InputError

LABELS, NUMBERS = ([row[-5:] for row in lesson_rows(lesson)] for lesson in ("weather", "weather-numeric"))
COUNTS = [["Value", "yes", "no", "Total", "Entropy"], ["Sunny", "2", "3", "5", "0.971"], ["Rain", "3", "2", "5", "0.9"]]
MARKS = [line.split() for line in ("Hours Sleep Mark", "2 6 41", "8 7 88", "3 5 47", "6 8 75", "4 6 58", "7 7 81")]
SHAPES = [[colour, shape, size, colour[0]] for colour in ("Red", "Blue") for shape in "OX" for size in ("Big", "Small")]


def said(tree):
    return " ".join(tree.notices)


@pytest.mark.parametrize("table", [LABELS, NUMBERS])
@pytest.mark.parametrize(
    "working",
    [
        COUNTS,
        [[*row[:4], ""] for row in COUNTS],
        [["Gain", "0.029", "0.152", "0.048", "0.94"]],
        [["Count", "14", "14", "14", "14"]],
        [["", "", "", "Entropy", "0.94"]],
        [["", "", "", "Yes", "9"], ["", "", "", "No", "5"]],
    ],
)
def test_working_right_below_is_left_out(read, table, working):
    tree = read(joined(table + working))
    assert tree.to_dict()["tree"] == read(joined(table)).to_dict()["tree"]
    assert "Read A1:E15." in tree.notices and "A16:E" in said(tree)


@pytest.mark.parametrize("table", [LABELS, NUMBERS])
def test_working_right_above_is_left_out(read, table):
    tree = read(joined(COUNTS + table))
    assert tree.to_dict()["tree"] == read(joined(table)).to_dict()["tree"]
    assert "Read A4:E18." in tree.notices


def test_a_row_that_may_be_working_stops_the_reading(read):
    with pytest.raises(InputError, match="--range A1:E15 or --range A1:E16"):
        read(joined([*NUMBERS, [NUMBERS[1][0], "2", "3", "0.971", ""]]))


def test_a_scale_that_ends_in_numbers_is_kept(read):
    rows = [["Pets", "Town", "Buys"], *zip(["none", "many"] * 3 + ["1", "2"], "pqpqpqpq", "ynnyynny")]
    tree = read(joined(rows))
    assert tree.to_dict()["records"] == 8 and "--range A1:C7" in said(tree)


@pytest.mark.parametrize(
    ("is_left", "ranges"), [(False, "A1:E15 or --range A1:J15"), (True, "F1:J15 or --range A1:J15")]
)
def test_working_right_beside_stops_the_reading(read, is_left, ranges):
    pairs = zip(LABELS, COUNTS + [[""] * 5] * 12)
    with pytest.raises(InputError, match=ranges):
        read(joined([side + row if is_left else row + side for row, side in pairs]), target=LABELS[0][-1])


def count_tables(table, rng, height):
    """A student's counts for one attribute after another, until there are so many rows."""
    header, *records = table
    classes, rows = sorted({record[-1] for record in records}), []
    last, is_named = rng.choice(["Entropy", "Gini", "H", "entropy(S)", "Info gain"]), rng.random() < 0.5
    while len(rows) < height:
        column = rng.randrange(len(header) - 1)
        rows.append([header[column] if is_named else "Value", *classes, "Total", last])
        for value in sorted({record[column] for record in records}):
            counts = [sum(record[column] == value and record[-1] == name for record in records) for name in classes]
            rows.append([value, *map(str, counts), str(sum(counts)), f"{rng.random():.3f}"])
        rows += rng.choice([[], [["Gain", *[""] * len(classes), "", f"{rng.random():.3f}"]]])
    rows = rows[:height]
    return rows[:-1] if rows[-1][-1] == last else rows  # headings with nothing under them


def helper_columns(table, rng):
    classes = [record[-1] for record in table[1:]]
    headings = rng.choice(
        [["Predicted", "Correct?"], ["Prediction"], ["p", "log2(p)", "-p*log2(p)"], ["P(yes)", "P(no)"]]
    )
    if headings[0].startswith("Pred"):
        return [headings, *([rng.choice(classes), rng.choice("01")][: len(headings)] for _ in classes)]
    return [headings, *([f"{rng.random():.2f}" for _ in headings] for _ in classes)]


@pytest.mark.parametrize("seed", range(120))
def test_working_of_any_size_on_any_side_is_left_out_or_the_tables_range_is_offered(read, seed):
    rng = random.Random(seed)
    made_up = random_rows(seed, rng.choice([30, 90]), labelled=3, numeric=seed % 2, awkward=False)
    table = rng.choice([LABELS, NUMBERS, [list(map(str, row)) for row in made_up]])
    place = rng.choice(["right", "right", "left", "below", "above"])
    working = count_tables(table, rng, rng.choice([8, len(table) - 1, len(table), len(table) + 9, 60]))
    if place == "right" and rng.random() < 0.3:
        working = helper_columns(table, rng)
    if place in ("below", "above"):
        rows = table + working if place == "below" else working + table
        rows = [(row + [""] * 5)[: len(table[0])] for row in rows]
    else:
        parts = (table, working) if place == "right" else (working, table)
        rows = [
            (one or [""] * len(parts[0][0])) + (other or [""] * len(parts[1][0])) for one, other in zip_longest(*parts)
        ]
    options, right = {"target": table[0][-1]} if rng.random() < 0.5 else {}, read(joined(table)).to_dict()["tree"]
    try:
        tree = read(joined(rows), **options)
    except InputError as error:
        offered = re.findall(r"--range (\w+:\w+)", str(error))
        tree = read(joined(rows), range=offered[place == "above"], **options)
    assert tree.to_dict()["tree"] == right


@pytest.mark.parametrize("last", ["Capital gain", "Weight gain", "Prediction", "Total", "Value"])
def test_a_last_column_that_only_sounds_like_working_is_read(read, last):
    table = [[*LABELS[0][:4], last], *([*row[:4], {"yes": "up", "no": "down"}[row[4]]] for row in LABELS[1:])]
    assert "Read A1:E15." in read(joined(table)).notices


@pytest.mark.parametrize("first", ["Gain", "Gini", "P(win)", "Entropy"])
def test_one_full_column_named_like_a_measure_is_an_attribute(read, first):
    table = [[first, *LABELS[0]], *([f"0.{number % 5}", *row] for number, row in enumerate(LABELS[1:]))]
    assert first in read(joined(table)).to_dict()["attributes"]


def test_the_heading_of_working_below_goes_with_it(read):
    assert "Read A1:E15." in read(joined([*LABELS, ["Feature", "Level", "Pos", "Neg", "E"], *COUNTS[1:]])).notices


def test_a_nodes_records_copied_out_below_are_not_counted_twice(read):
    sunny = [row for row in LABELS if row[0] == "sunny"]
    assert read(joined([*LABELS, ["Sunny days", "", "", "", ""], LABELS[0], *sunny])).to_dict()["records"] == 14
    with pytest.raises(InputError, match="--range A1:E15 or --range A1:E21"):
        read(joined([*LABELS, [""] * 5, *sunny]))


@pytest.mark.parametrize(
    ("name", "made"), [("IsYes", lambda row: str(int(row[4] == "yes"))), ("outlook&play", lambda row: row[0] + row[4])]
)
def test_a_column_made_from_the_class_stops_the_reading(read, name, made):
    table = joined([[*LABELS[0], name], *([*row, made(row)] for row in LABELS[1:])])
    with pytest.raises(InputError, match=f"--ignore '{name}'"):
        read(table, target="play")
    with pytest.raises(InputError, match="--target 'play'"):
        read(table)
    assert read(table, target="play", use=name).to_dict()["tree"]["attribute"] == name


def test_records_may_still_lack_their_class(read):
    assert (
        read(joined(LABELS[:7] + [[*row[:4], ""] for row in LABELS[7:]]), target=LABELS[0][-1]).to_dict()["records"]
        == 6
    )


def test_text_among_numbers_mentions_the_range(read):
    with pytest.raises(InputError, match=r"among numbers.*--range"):
        read(joined([*MARKS, ["so far", "6", "50"]]), algorithm="cart")


@pytest.mark.parametrize("foot", [["5 6.5 65"], ["30 39 390", "5 6.5 65"], ["5 6.5 65", "30 39 390"]])
def test_unlabelled_sums_and_means_are_left_out(read, foot):
    table = joined(MARKS + [line.split() for line in foot])
    assert read(table, algorithm="cart").to_dict()["records"] == 6
    assert read(table, algorithm="cart", range="A1:C9").to_dict()["records"] == 6 + len(foot)


def test_round_means_could_be_a_record(read):
    with pytest.raises(InputError, match="--range A1:B7 or --range A1:B8"):
        read(joined([[hours, mark] for hours, _, mark in MARKS] + [["5", "65"]]), algorithm="cart")


def test_a_first_record_may_have_labels_of_its_own(read):
    tree = read(joined([["Colour", "Shape", "Size", "Class"], ["Green", "Triangle", "Medium", "C"], *SHAPES]))
    assert tree.to_dict()["records"] == 9 and "Row 2 was kept" in said(tree)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("Colour Shape Size Class", "x1 x2 x3 y"),
        ("x1 x2 x3 y", "Colour Shape Size Class"),
        ("Colour Shape Size Class", "nominal nominal ordinal class"),
        ("Colour Shape Size Class", "Color Forma Talla Clase"),
    ],
)
def test_a_second_heading_is_left_out_unless_in_the_range(read, first, second):
    table = joined([first.split(), second.split(), *SHAPES])
    assert read(table).to_dict()["records"] == 8
    assert read(table, range="A1:D10").to_dict()["records"] == 9
