"""What the user typed never runs as a formula."""

import openpyxl
from support.shapes import rows
from support.tables import write_csv


def test_users_text_stays_text(run):
    table = [["=NOW()", "Note", "#N/A"], *[["=1+1", "=HYPERLINK(1)", "#REF"], ["@x", "_x0041_", "-y"]] * 2]
    run("build", write_csv("t.csv", table), "--ignore", "Note", "--header")
    book = openpyxl.load_workbook("output/t.xlsx")
    assert {cell.data_type for row in book["Data"]["B1:D5"] for cell in row} == {"s"}
    cells = [cell for sheet in book for row in sheet for cell in row]
    assert not [
        cell for cell in cells if cell.data_type == "e" or (cell.data_type == "f" and cell.value in ("=NOW()", "=1+1"))
    ]
    assert ["=NOW()", "=1+1", "[=1+1]", 2] in rows("output/t.xlsx", "Summary")
