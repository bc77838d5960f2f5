"""The drawing on the Tree sheet."""

import openpyxl
from support.shapes import nodes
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
