"""Pasted dates and times give the tree of `xltree tree`, whether or not the workbook knows them for what they are."""

import openpyxl
import pytest
from support.dated import HEADER, dated_rows, in_days
from support.editing import after_edits
from support.engines import formualizer, gnumeric, libreoffice, libreoffice_german, mismatches
from support.pasting import CUT_AT, MEDIUM, SMALL, STATUS, as_csv, assert_is_planned, column, exception, pasted, quickly
from support.shapes import beside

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


def as_dates():
    roles = zip(HEADER, ["use as dates", "use as times", "use as dates"])
    return {cell: value for row, role in enumerate(roles) for cell, value in exception(MEDIUM, row, *role).items()}


@pytest.mark.parametrize(("seed", "cut"), [(0, "best"), (1, "mean"), (2, "median")])
def test_dates_that_are_not_recognised_give_the_same_tree(medium, tmp_path, seed, cut):
    """formualizer sees no formats, as Excel for the web does not."""
    rows = dated_rows(seed, 21, missing=seed / 30)
    for table, status in ((rows, "⚠ Seen seems"), ([[row[1], row[-1]] for row in rows], "✓")):
        values = quickly(pasted(medium, tmp_path / "t.xlsx", Data=in_days(table), Settings={CUT_AT: cut}))
        assert_is_planned(values, table, status, thresholds=cut)


@pytest.mark.parametrize(
    "engine", [None, *(pytest.param(each, marks=pytest.mark.wide) for each in (libreoffice, libreoffice_german))]
)
def test_thresholds_are_shown_as_dates_and_times_where_settings_says_so(medium, tmp_path, engine):
    cases = [(dated_rows(seed, 21, missing=seed / 30), cut) for seed, cut in enumerate(["best", "mean", "median"])]
    paths = [
        pasted(medium, tmp_path / f"{cut}.xlsx", Data=in_days(rows), Settings=as_dates() | {CUT_AT: cut})
        for rows, cut in cases
    ]
    for values, (rows, cut) in zip(engine(paths) if engine else map(quickly, paths), cases):
        assert_is_planned(values, rows, thresholds=cut)
        lines = str(xltree.tree(as_csv(rows), thresholds=cut)).splitlines()[2:]
        branches = [line.split("  [")[0].split(maxsplit=1)[1] for line in lines]
        assert [text.lstrip("│ ") for text in column(values, "Tree", "B", 6)] == branches


@pytest.mark.parametrize("engine", [formualizer, pytest.param(libreoffice_german, marks=pytest.mark.wide)])
def test_a_starting_table_of_dates_is_shown_so(tmp_path, engine):
    path = xltree.live(as_csv(dated_rows(1, 20)), tmp_path / "live.xlsx", test=0.25, **MEDIUM).path
    assert mismatches([path], engine) == []
    assert openpyxl.load_workbook(path)["Data"]["A2"].is_date


def test_a_time_that_is_typed_on_the_threshold_goes_below_it(small, tmp_path):
    table, settings = table_of([130 / 1440] * 3 + [150 / 1440] * 2), exception(SMALL, 0, "When", "use as times")
    for typed, predicted in (("02:20", "x"), ("02:20:01", "z")):
        values = quickly(pasted(small, tmp_path / "t.xlsx", Data=table, Settings=settings, Predict={"B7": typed}))
        assert beside(values, "Predict", "Prediction") == predicted


@pytest.mark.parametrize(
    ("name", "first", "step"),
    [
        ("Date", 45_000, 2),
        ("Start time", 45_000, 0.3),
        ("Hire date", 45_000, 2),
        ("Time", 9_000, 0.3),
        ("Day", 9, 2),
    ],
)
def test_dates_are_identifiers_by_the_same_rule(small, tmp_path, name, first, step):
    table = [[name, "x", "y"], *([first + step * place, *pair] for place, pair in enumerate(zip("pppqqq", "aaabbb")))]
    assert_is_planned(quickly(pasted(small, tmp_path / "t.xlsx", Data=table)), table, status="")


@pytest.mark.parametrize(
    ("written", "warns"),
    [
        *((text, True) for text in ("2024-03-1{}", "1{}/3/2024 10:20", "1{}.03.24", "1{}-Mar-24", "March 1{}, 2024")),
        *(
            (text, True)
            for text in ("9:1{}", "1:1{} PM", "2024-03-1{}T10:20:00", "3/1{}/24, 9:05 a.m.", "{} days 01:00:00")
        ),
        *((text, False) for text in ("10-1{}", "2:{}", "555-123-456{}", "Mar-2{}", "Room 1{}", "Marker 1{} of 20")),
        *((text, False) for text in ("8:0{}-10:00", "1:10{}", "4-4-{}", "2024-03-1{}T10:00:00+01:00")),
    ],
)
def test_dates_as_text_warn(small, tmp_path, written, warns):
    table = [
        ["When", "x", "y"],
        *([written.format(place % 3), *pair] for place, pair in enumerate(zip("ppqq", "aabb"))),
    ]
    status = quickly(pasted(small, tmp_path / "t.xlsx", Data=table))[STATUS]
    assert status.startswith("⚠ When has dates or times as text") if warns else status.startswith("✓")


@pytest.mark.parametrize(
    ("role", "values", "typed"), [("times", TIMES, "8"), ("dates", [45_000 + days for days in LONG_AGO], "2023")]
)
def test_a_bare_number_is_no_date_or_time(small, tmp_path, role, values, typed):
    def status(sheet, cut_at="", **sheets):
        settings = exception(SMALL, 0, "When", f"use as {role}", cut_at)
        return quickly(pasted(small, tmp_path / "t.xlsx", Data=table_of(values), Settings=settings, **sheets))[
            sheet, "A3"
        ]

    assert status("Predict", Predict={"B7": typed}).startswith("⚠ The case does not fit")
    assert status("Test results", Test=[["When"], [int(typed)]]).startswith("⚠ Row 2 of Test")
    assert status("Test results", Test=[["When"], [values[0]]]).startswith("✓ Records predicted: 1")
    assert status("Predict", Predict={"B7": "?"}).startswith("✓")
    assert status("Settings", cut_at=200_000).startswith("⚠ The cut for When lies outside")


@pytest.mark.wide
def test_a_plain_number_among_announced_times_warns(small):
    columns = [["5:30", "6:00", odd, "7:30", "8:15"] * 2 for odd in ("5", "0:00")]
    edits = [[("key_in", f"B{row}", text) for row, text in enumerate(["When", *cells], 1)] for cells in columns]
    announced = pasted(small, small.with_stem("announced"), Settings=exception(SMALL, 0, "When", "use as times"))
    mixed, fine = after_edits([(announced, "Data", edit) for edit in edits])
    assert mixed[STATUS].startswith("⚠ When has values that do not fit") and fine[STATUS].startswith("✓")


def test_minutes_and_seconds_on_predict_are_not_taken_for_hours(small, tmp_path):
    table, settings = (
        table_of([minutes / 1440 for minutes in (1, 9, 9, 30, 55)]),
        exception(SMALL, 0, "When", "use as times"),
    )
    for typed, sign in (("0:45", "⚠"), ("0:01:00", "✓"), ("1:00:00", "✓"), ("2022-02-05 8:00:00", "⚠")):
        values = quickly(pasted(small, tmp_path / "t.xlsx", Data=table, Settings=settings, Predict={"B7": typed}))
        assert values["Predict", "A3"].startswith(sign), typed
