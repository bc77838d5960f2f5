"""The drawing on the Tree sheet."""

import openpyxl
import pytest
from support.engines import formualizer, warnings
from support.shapes import edited, leaves, nodes, rows, text
from support.tables import write_csv

import xltree


def test_a_wide_tree_is_drawn_in_parts_that_fit_a_page_and_link_to_the_working(tmp_path):
    table = [["a", "b", "y"], *([f"p{n % 30}", f"q{n % 7}", "xy"[n % 30 * (n % 7) % 2]] for n in range(210))]
    built = xltree.build(write_csv(tmp_path / "wide.csv", table), tmp_path / "wide.xlsx", split="1=a")
    book = openpyxl.load_workbook(built.path, data_only=True)
    sheet = book["Tree"]
    assert sheet.page_setup.fitToWidth == 1 and sum(column.width for column in sheet.column_dimensions.values()) < 190
    boxes = [cell for row in sheet for cell in row if str(cell.value).startswith("Node ")]
    assert {cell.value[5:] for cell in boxes} == {node["id"] for node in nodes(built.to_dict()["tree"])}
    for cell in boxes:
        name, address = cell.hyperlink.location.split("!")
        assert book[name.strip("'")][address].value.split(":")[0] == cell.value


@pytest.mark.parametrize("value", [lambda n: f"value {chr(97 + n)}", float], ids=["wide", "deep"])
def test_a_dozen_leaves_take_one_page(value, tmp_path):
    table = [["x", "y"], *([value(n), ["one class", "another class"][n % 2]] for n in range(12) for _ in range(2))]
    built = xltree.build(write_csv(tmp_path / "t.csv", table), tmp_path / "t.xlsx")
    page = openpyxl.load_workbook(built.path)["Tree"].page_setup
    assert len(leaves(built.to_dict()["tree"])) == 12 and "Part" not in text(built.path, "Tree")
    assert (page.fitToWidth, page.fitToHeight) == (1, 1) and text(built.path, "Tree").count("class 2") >= 12


def test_zero_counts_are_left_out_and_empty_branches_share_a_box_that_watches_them_all(tmp_path):
    table = [["a", "b", "y"], ["p", "u", "yes"], ["p", "u", "yes"], ["p", "v", "no"]]
    table += [["q", label, "no"] for label in "uuvwx"]
    path = xltree.build(write_csv(tmp_path / "t.csv", table), tmp_path / "t.xlsx", split="1=a").path
    assert rows(path, "Tree")[-4:] == [
        ["u", "v", "w or x"],
        ["Node 1.1.1", "Node 1.1.2", "Node 1.1.3 and 1 more"],
        ["yes", "no", "yes"],
        ["yes 2", "no 1", "no records"],
    ]
    (values,) = formualizer([edited(path, tmp_path / "e.xlsx", "Data", {"B10": "p", "C10": "x", "D10": "yes"})])
    assert "⚠ yes" in [warning for (sheet, _), warning in warnings(values).items() if sheet == "Tree"]
