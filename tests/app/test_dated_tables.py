"""Dates on the page."""

from support.requests import Client

TABLE = b"Hired,Stays\n1/1/2024,yes\n2/1/2024,yes\n6/1/2024,no\n9/1/2024,no\n"


def test_a_button_settles_the_order_of_day_and_month():
    client = Client().give("table", hires_csv=TABLE)
    buttons = [control for control in client.controls if (control["tag"], control.get("name")) == ("button", "dates")]
    assert {"day-first", "month-first"} <= {button["value"] for button in buttons}
    client.do("set", "dates", "month-first").do("go", value="table")
    assert "Dates or times" in client.text and not client.problems
    assert "Hired <= 2024-04-01 12:00" in client.do("go", value="tree").text
    assert "<= 2024-04-01 12:00" in client.do("go", value="workbook").do("sheet", value="Level 1").text
