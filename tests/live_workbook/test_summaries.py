"""A row of totals or a column of counts raises a warning where `xltree tree` takes it for one, and not elsewhere."""

import pytest
from support.pasting import SMALL, STATUS, as_csv, assert_is_planned, exception, pasted, quickly

import xltree
from xltree.live_workbook.machinery.spellings import spellings
from xltree.live_workbook.start import COUNT_NAME
from xltree.table.totals import STATISTIC_WORD, TOTAL_WORD

SALES = [["Shop", "Sold", "y"], *([shop, sold, int(sold > 4)] for shop, sold in zip("pqpqpq", [3, 8, 6, 2, 7, 4]))]
COUNTED = [["a", "y", "Freq"], ["p", "x", 9], ["p", "z", 1], ["q", "x", 1], ["q", "z", 9]]


def test_the_spellings_are_those_of_the_patterns():
    for pattern, some in (
        (TOTAL_WORD, {"* sub-totals:", "sum"}),
        (STATISTIC_WORD, {"std. dev*"}),
        (COUNT_NAME, {"freq."}),
    ):
        words = spellings(pattern)
        assert some <= set(words) and all(pattern.fullmatch(word.replace("*", "x")) for word in words)


@pytest.mark.parametrize("foot", [["Grand Total", 30, 3], ["Average", 5, ""], ["", 30, 3]])
def test_a_row_of_totals_warns(small, tmp_path, foot):
    assert xltree.tree(as_csv([*SALES, foot])).to_dict()["tree"]["records"] == 6
    values = quickly(pasted(small, tmp_path / "totals.xlsx", Data=[*SALES, foot]))
    assert values[STATUS] == "⚠ Row 8 of Data looks like a total or a statistic, not a record. Delete it."


def test_one_full_row_named_average_is_a_record(small, tmp_path):
    table = [*SALES, ["Average", 5, 1]]
    assert_is_planned(quickly(pasted(small, tmp_path / "label.xlsx", Data=table)), table)


SHAPES = [["Colour", "Shape", "y"], *([colour, shape, colour[0]] for colour in ("Red", "Blue") for shape in "OXOX")]


@pytest.mark.parametrize(
    ("table", "row"),
    [
        ([SHAPES[0], ["x1", "x2", "class"], *SHAPES[1:]], 2),
        ([*SHAPES, ["Source:", "", "the book"]], 10),
        ([["n", "y"], [1, "x"], [2, "z"], [2, "z"], [7, "x"], [3, "Mean"]], 6),
        ([["n", "y"], *([n * n, n % 2] for n in range(8)), [17.5, 0.5]], 10),
    ],
)
def test_a_row_that_is_no_record_warns(medium, tmp_path, table, row):
    values = quickly(pasted(medium, tmp_path / "odd.xlsx", Data=table))
    assert values[STATUS].startswith(f"⚠ Row {row} of Data has a class of its own")


def test_a_rare_class_is_no_odd_row(medium, tmp_path):
    table = [*SHAPES, ["Green", "O", "G"]]
    assert_is_planned(quickly(pasted(medium, tmp_path / "rare.xlsx", Data=table)), table)


def test_a_column_of_counts_warns_until_it_is_used(small, tmp_path):
    with pytest.raises(xltree.InputError, match="Freq seems to say how many records"):
        xltree.tree(as_csv(COUNTED))
    values = quickly(pasted(small, tmp_path / "counts.xlsx", Data=COUNTED))
    assert values[STATUS].startswith("⚠ Freq seems to say how many records") and "--weight" in values[STATUS]
    values = quickly(pasted(small, tmp_path / "used.xlsx", Data=COUNTED, Settings=exception(SMALL, 0, "Freq", "use")))
    assert_is_planned(values, COUNTED, use="Freq")
