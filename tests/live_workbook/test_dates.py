"""`xltree tree` takes dates and times for labels. Pasted, they are numbers, so they must raise a warning."""

import openpyxl
import pytest
from support.editing import after_edits
from support.engines import gnumeric, libreoffice, libreoffice_german
from support.pasting import SMALL, STATUS, as_csv, assert_is_planned, exception, pasted, quickly

import xltree

WARNING = "⚠ When seems to hold dates or times"
# No guess from the values could tell any of these from ordinary numbers.
LONG_AGO, TIMES = [900, 907, 907, 930, 99_941], [0.25, 0.3, 0.3, 0.5, 0.75]
DATED = [
    *((LONG_AGO, shown) for shown in ("mm-dd-yy", "yyyy-mm-dd", "dd.mm.yy", "d-mmm", "mmmm yyyy", "m/d/yy h:mm")),
    (LONG_AGO, r"[$-F800]dddd\,\ mmmm\ dd\,\ yyyy"),
    ([1, 1, "6+", 1, 46_086], "d-mmm"),
    *(([-14_142, -13_619, -13_619, -13_330, -12_684], shown) for shown in ("yyyy-mm-dd", "d mmm yyyy")),
    *((LONG_AGO, shown) for shown in ("mmmm", "d mmm", "mmm yy", "dd.mm")),
    (TIMES, "h AM/PM"),
    (TIMES, "hh.mm"),
    (TIMES, "[mm]"),
    (TIMES, "h:mm"),
    (TIMES, "[h]:mm:ss"),
]
PLAIN = [
    *((LONG_AGO, shown) for shown in ("General", "#,##0.00", r"#,##0\ [$€-407]", "0.00E+00")),
    ([1_200_000, 1_300_000, 1_300_000, 2_345_678, 2_900_000], "#,##0"),
    ([25_001, 25_008, 25_008, 25_031, 25_042], "General"),
    ([36_251, 38_412, 38_412, 45_122, 49_801], "General"),
    ([1_900, 1_903, 1_903, 1_904, 1_905], "General"),
    ([-9e-5, 0, 0, 0, 0], r"#,##0.00;-#,##0.00;\-"),
    ([-9, -7, -7, -3, -1], "General"),
    ([1e-7, 2e-7, 2e-7, 3e-6, 4e-6], "0.00E+00"),
    (TIMES, "0%"),
    (TIMES, "# ?/?"),
    ([12.5, 31.2, 31.2, 450.75, 999.96], '0.0 "km/h"'),
    ([12.5, 31.2, 31.2, 450.75, 999.96], '"Rs. "0'),
]


def table_of(values, name="When"):
    return [[name, "y"], *map(list, zip(values, "xxxzz"))]


def shown_as(original, path, values, number_format):
    book = openpyxl.load_workbook(pasted(original, path, Data=table_of(values)))
    for cell in book["Data"]["A"][1:]:
        cell.number_format = number_format
    book.save(path)
    return path


@pytest.mark.wide
@pytest.mark.parametrize("engine", [libreoffice, libreoffice_german])
def test_libreoffice_tells_dates_from_numbers_by_their_format(small, tmp_path, engine):
    cases = [*DATED, *PLAIN]
    results = engine([shown_as(small, tmp_path / f"{number}.xlsx", *case) for number, case in enumerate(cases)])
    assert [case for case, values in zip(cases, results) if values[STATUS].startswith(WARNING)] == DATED
    assert [case for case, values in zip(cases, results) if values[STATUS].startswith("✓")] == PLAIN


def test_a_program_that_matches_wildcards_as_excel_does_goes_by_cell(small, tmp_path):
    dated, plain = gnumeric([shown_as(small, tmp_path / f"{shown}.xlsx", LONG_AGO, shown) for shown in ("d-mmm", "0")])
    assert dated[STATUS].startswith(WARNING) and plain[STATUS].startswith("✓")


@pytest.mark.wide
def test_dates_that_are_keyed_in_warn_at_once_even_among_plain_numbers(small):
    columns = [["1964-03-20", "1851-07-01"] * 5, ["6:30", "8"] * 5, [*"11122233", "3/4", "99999"]]
    edits = [[("key_in", f"B{row}", text) for row, text in enumerate(["When", *cells], 1)] for cells in columns]
    for values in after_edits([(small, "Data", edit) for edit in edits]):
        assert values[STATUS].startswith(WARNING) and values["Tree", "A3"] == values[STATUS]


def test_a_program_that_sees_no_formats_warns_of_any_days_of_a_lifetime(small, tmp_path):
    table = table_of([25_000, 25_007, 25_007, 25_030, 25_040])
    assert quickly(pasted(small, tmp_path / "dates.xlsx", Data=table))[STATUS].startswith(WARNING)
    used = pasted(small, tmp_path / "used.xlsx", Data=table, Settings=exception(SMALL, 0, "When", "use"))
    assert_is_planned(quickly(used), table)


@pytest.mark.parametrize(("name", "first"), [("When", 46_001), ("Birth date", 25_000)])
def test_an_unknown_format_still_warns_of_recent_or_named_days(small, tmp_path, name, first):
    path = pasted(small, tmp_path / "days.xlsx", Data=table_of([first + days for days in (0, 7, 7, 30, 41)], name))
    assert gnumeric([path])[0][STATUS].startswith(f"⚠ {name} seems to hold dates")


def test_a_starting_table_of_numbers_like_days_does_not_warn(tmp_path):
    table = table_of([36_001, 41_000, 41_000, 45_000, 49_501], "Income")
    assert_is_planned(quickly(xltree.live(as_csv(table), tmp_path / "live.xlsx", **SMALL).path), table)
