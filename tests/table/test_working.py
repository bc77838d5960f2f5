"""Working, totals and second headings that touch the table."""

import pytest
from support.texts import joined, lesson_rows

from xltree import InputError

LABELS, NUMBERS = ([row[-5:] for row in lesson_rows(lesson)] for lesson in ("weather", "weather-numeric"))
COUNTS = [["Value", "Yes", "No", "Total", "Entropy"], ["Sunny", "2", "3", "5", "0.971"], ["Rain", "3", "2", "5", "0.9"]]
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
