"""Dates and times are cut at thresholds, however they are written."""

import datetime
import io
import math
import re

import openpyxl
import pandas
import pytest
from pytest import approx
from support.dated import dated_rows, days_of, in_days
from support.engines import save_with_libreoffice
from support.pasting import as_csv
from support.shapes import nodes, root, shape

import xltree
from xltree import InputError

DAYS = [datetime.date(*day) for day in ((2023, 12, 25), (2024, 1, 9), (2024, 2, 1), (2024, 2, 3), (2024, 10, 2))]
BY_DAY = ("When", {("<=", "2024-02-02"): "a", (">", "2024-02-02"): "b"})


def table(values, classes="aaabb", name="When"):
    return as_csv([[name, "y"], *zip(values, classes, strict=True)])


def threshold(source, **options):
    return root(source, header=True, **options)["children"][0]["branch"]["value"]


@pytest.mark.parametrize(
    "written",
    ["%Y-%m-%d", "%Y/%m/%d", "%d/%m/%Y", "%m/%d/%Y", "%m/%d/%y", "%d/%m/%y", "%d.%m.%Y", "%d.%m.%y", "%d-%m-%Y",
     "%d-%b-%y", "%d %B %Y", "%b %d, %Y", "%A, %B %d, %Y", "%Y-%m-%dT00:00:00", "%m/%d/%Y 12:00 AM"],
)  # fmt: skip
def test_each_way_of_writing_a_day_gives_the_same_tree(written):
    assert shape(root(table([day.strftime(written) for day in DAYS]))) == BY_DAY


@pytest.mark.parametrize(
    ("values", "halfway"),
    [
        (["0:05", "9:00", "9:40", "10:01", "23:59"], "09:50:30"),
        (["12:05 AM", "9:00 am", "11:40 a.m.", "12:20 PM", "1:00 PM"], "12:00"),
        (["0:59:30", "1:02:10", "23:00:00", "27:00:00", "1000:00:00"], "25:00"),
        (["0:58.1", "0:59.9", "1:02.35", "1:02.37", "2:10.0"], "00:01:02.360"),
        (["0:58,1", "0:59,9", "1:02,2", "1:02,8", "2:10,0"], "00:01:02.500"),
        (
            ["22:00:00", "23:00:00", "1900-01-01", "1900-01-01 02:00:00", "1900-01-02"],
            "25:00",
        ),  # as xlsx gives 24:00 on
        (["-1 days +22:00:00", "0 days 01:00:00", "23:00:00", "1 day, 3:00:00", "2 days 00:00:00"], "25:00"),
        (["-2:00", "-1:30", "-1:00", "0:00", "3:00"], "-00:30"),
        (["1861-04-12", "1865-04-09", "1899-12-29", "1900-01-02", "1914-07-28"], "1899-12-31"),
        (["1/5/30", "3/25/69", "12/30/99", "1/1/00", "5/5/29"], "1999-12-31"),
        (["2024-03-14", "2024-03-15 8:00", "2024-03-15 23:00", "2024-03-16 2:00", "2024-03-17"], "2024-03-16 00:30"),
        (["1.2.2024", "2.2.2024", "3.2.2024", "1.3.2024", "1.4.2024"], "2024-02-16 12:00"),
    ],
)
def test_the_threshold_is_halfway(values, halfway):
    assert threshold(table(values)) == halfway


@pytest.mark.parametrize(
    "values",
    [
        ["1-2", "3-5", "6-8", "9-11", "12-14"],
        ["Oct-14", "May-9", "14-Oct", "Mar-24", "Jan-25"],
        ["1.2.10", "1.3.11", "2.1.10", "2.2.12", "3.1.10"],
        ["2:1", "2:2", "1:1", "16:9", "4:3"],
        ["8 AM", "9 AM", "10 AM", "1 PM", "2 PM"],
        [f"2024-03-1{day}T10:00:00+01:00" for day in range(5)],
        ["2024-10-14", "2024-05-09", "15-19", "20-24", "0-4"],  # ranges, of which a spreadsheet made two into dates
    ],
)
def test_labels_that_are_only_like_dates_stay_labels(values):
    assert shape(root(table(values), header=True)) == ("When", dict(zip(values, "aaabb")))


@pytest.mark.parametrize("options", [{"categorical": "When"}, {"dates": "labels"}])
def test_an_option_makes_labels_of_them(options):
    assert shape(root(table(DAYS), **options)) == ("When", dict(zip(map(str, DAYS), "aaabb")))


def test_a_target_of_dates_is_a_class():
    assert shape(root(as_csv([["x", "Due"], *zip("ppq", [DAYS[0], DAYS[0], DAYS[1]])]), header=True)) == (
        "x",
        {"p": "2023-12-25", "q": "2024-01-09"},
    )


def test_day_and_month_in_either_order_are_settled_by_an_option_or_another_column():
    values = ["1/1/2024", "2/1/2024", "3/1/2024", "5/1/2024", "9/1/2024"]
    with pytest.raises(InputError, match=r"'2/1/2024', which could mean 2024-01-02 or 2024-02-01.*--dates day-first"):
        root(table(values))
    assert threshold(table(values), dates="day-first") == "2024-01-04"
    assert threshold(table(values), dates="month-first") == "2024-03-31 12:00"
    beside_another = as_csv([["When", "Paid", "y"], *zip(values, ["1/25/2024"] * 5, "aaabb")])
    assert threshold(beside_another) == "2024-03-31 12:00"


def test_a_year_of_two_digits_that_may_come_first_is_asked_about():
    values = ["24/03/15", "24/03/16", "24/03/18", "24/03/20", "24/04/02"]
    with pytest.raises(InputError, match=r"could mean 2015-03-24 or 2024-03-15.*--dates year-first"):
        root(table(values))
    assert threshold(table(values), dates="year-first") == "2024-03-19"


@pytest.mark.parametrize(
    ("values", "message"),
    [
        (["13/1/2024", "1/14/2024", "1/2/2024", "1/3/2024", "1/4/2024"], "mixes '13/1/2024' with '1/14/2024'"),
        (["2024-04-03", "13/4/2024", "2024-05-04", "15/4/2024", "16/4/2024"], "mixes '13/4/2024' with '2024-04-03'"),
        (["58:10", "59:30", "1:02:10", "1:05:00", "1:10:00"], "mixes '1:02:10' with '58:10'"),
        (["9:00 AM", "11:00 AM", "1:00", "2:00", "3:00"], "mixes '1:00' with '9:00 AM'"),
        (["0", "2027-01-02", "2027-03-05", "0", "9"], "mixes '0' with '2027-01-02'"),
        ([*DAYS[:4], "2024-02-31"], "has '2024-02-31' among dates"),
        ([*DAYS[:4], "unknown"], "has 'unknown' among dates"),
    ],
)
def test_a_mixture_that_would_be_misread_is_refused(values, message):
    with pytest.raises(InputError, match=message):
        root(table(values), header=True)


@pytest.mark.parametrize(
    ("name", "written", "step", "is_left_out"),
    [
        ("Date", "%d/%m/%Y", 2, True),  # though its day and month could be either way round
        ("Completion time", "%Y-%m-%d %H:%M", 0.3, True),
        ("Hired", "%Y-%m-%d", 1, True),  # it counts up by one
        ("Hire date", "%Y-%m-%d", 2, False),
        ("Seen", "%Y-%m-%d %H:%M", 0.3, False),
    ],
)
def test_dates_that_only_say_when_a_record_was_made_are_identifiers(name, written, step, is_left_out):
    days = [(datetime.datetime(2024, 3, 1) + datetime.timedelta(step * n)).strftime(written) for n in range(6)]
    tree = xltree.tree(as_csv([[name, "x", "y"], *zip(days, "ppqqpq", "aaabbb")])).to_dict()
    assert tree["attributes"] == (["x"] if is_left_out else [name, "x"])


def test_spreadsheets_and_frames_give_the_tree_of_the_text(tmp_path):
    rows = dated_rows(1, 30, missing=0.1)
    rows = [
        [row[0] if place == 0 else datetime.timedelta(hours=5 * (place % 9)), *row] for place, row in enumerate(rows)
    ]
    rows[0][0] = "Took"
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append([None if value == "" else value for value in row])
    book.save(path := tmp_path / "t.xlsx")
    saved = [save_with_libreoffice([path], tmp_path, kind)[0] for kind in ("xls", "ods")]
    frame = pandas.DataFrame(rows[1:], columns=rows[0]).astype({"Took": "timedelta64[ns]"})
    frame["Seen"] = pandas.to_datetime(frame["Seen"])
    text = as_csv([rows[0], *([f"{row[0].total_seconds() // 3600:.0f}:00", *row[1:]] for row in rows[1:])])
    assert {node.get("attribute") for node in nodes(root(text))} >= {"Took", "Hired", "Arrives"}
    assert [root(source) for source in (path, *saved, frame)] == [root(text)] * 4


@pytest.mark.parametrize("value", [1e99, -1e99])
def test_a_huge_number_that_is_shown_as_a_time_gets_an_error(tmp_path, value):
    book = openpyxl.Workbook()
    book.active["A1"], book.active["A1"].number_format = value, "[h]:mm"
    book.save(path := tmp_path / "t.xlsx")
    with pytest.raises(InputError, match="Save it again"):
        root(path)


def test_arff_says_which_of_day_and_month_comes_first():
    def arff(written):
        records = "1/2/2020,a\n3/2/2020,b\n"
        return f"@relation r\n@attribute When date '{written}'\n@attribute y {{a,b}}\n@data\n{records}".encode()

    assert [threshold(arff(written)) for written in ("d/M/yyyy", "M/d/yyyy")] == ["2020-02-02", "2020-02-01"]


@pytest.mark.parametrize("seed", range(12))
def test_the_tree_is_that_of_the_numbers_which_a_spreadsheet_holds(seed):
    rows, options = dated_rows(seed, 40, missing=seed % 2 / 10), {"algorithm": ["id3", "cart", "c45"][seed % 3]}
    pairs = list(zip(nodes(root(as_csv(rows), **options)), nodes(root(as_csv(in_days(rows)), **options)), strict=True))
    assert len(pairs) > 4
    for dated, plain in pairs[1:]:
        assert (dated["id"], dated["counts"]) == (plain["id"], plain["counts"])
        if dated["branch"]["op"] in ("<=", ">"):
            days = days_of(dated["branch"]["value"])
            # A plain midpoint is rounded up to 13 digits, which leaves a date 8 decimals.
            as_plain = math.ceil(round(days * 1e8, 2)) / 1e8 if days > 1 else days
            assert as_plain == approx(plain["branch"]["value"], abs=1e-9)


@pytest.mark.parametrize("day", ["", "2024-03-15 "])
@pytest.mark.parametrize("thresholds", ["best", "mean", "median"])
def test_a_time_on_the_threshold_goes_below_it(day, thresholds):
    for minutes in range(10, 1430, 37):
        before, on, after = (f"{day}{(minutes + step) // 60:02}:{(minutes + step) % 60:02}" for step in (-7, 0, 7))
        tree = xltree.tree(table([before, after], "ab"), header=True, thresholds=thresholds)
        assert shape(tree.to_dict()["tree"]) == ("When", {("<=", on): "a", (">", on): "b"})
        assert list(tree.predict(pandas.DataFrame({"When": [on]}))["Predicted"]) == ["a"]


def test_a_time_that_is_filled_in_equals_the_same_time_elsewhere():
    for minutes in range(10, 1430, 37):
        times = [f"{(minutes + step) // 60}:{(minutes + step) % 60:02}" for step in (-7, 0, 7)]
        tree = root(table([*times, ""], "aaab"), header=True, fill="mean")
        assert [node["records"] for node in nodes(tree) if node["counts"]["b"]][-1] == 2


def test_options_take_dates():
    assert threshold(table(DAYS), split={"1": "When<=5 Jan 2024"}) == "2024-01-05"
    assert shape(root(table(DAYS), bins={"When": "2024-02-01"})) == (
        "When",
        {"up to 2024-02-01": "a", "over 2024-02-01": "b"},
    )
    times = table(["8:00", "9:00", "9:30", "9:31", "12:00"])
    assert shape(root(times, bins={"When": "9:30:Early,Late"})) == ("When", {"Early": "a", "Late": "b"})
    assert shape(root(times, valid={"When": "..9:30"}))[1]["?"] == "b"
    for option, typed in (("split", {"1": "When<=2024"}), ("bins", {"When": "3/4/2024"}), ("valid", {"When": "1..4"})):
        with pytest.raises(InputError, match=f"--{option} cannot read.*2024-03-15"):
            root(table(DAYS), **{option: typed})


def test_new_records_are_read_as_the_training_records_were():
    def predicted(written, *new):
        tree = xltree.tree(table([day.strftime(written) for day in DAYS]))
        return list(tree.predict(io.BytesIO(as_csv([["When"], *([day] for day in new)])))["Predicted"])

    assert predicted("%d/%m/%Y", "3/1/2024") == ["a"] and predicted("%m/%d/%Y", "3/1/2024") == ["b"]
    assert predicted("%m/%d/%Y", "2024-02-02", "3 Feb 2024") == ["a", "b"]
    with pytest.raises(InputError, match="'13/3/2024', but the training records were read with the month first"):
        predicted("%m/%d/%Y", "3/4/2024", "13/3/2024")
    for new, message in (("3/1/2024", "could mean"), ("45000", "have dates"), ("9:30", "have dates")):
        with pytest.raises(InputError, match=re.escape(message)):
            predicted("%Y-%m-%d", new)


def test_minutes_and_seconds_are_not_taken_for_hours_and_minutes():
    races = ["22:15", "24:00", "25:30", "28:00", "31:15"]
    trained = table([f"0:{race}" for race in races])
    with pytest.raises(InputError, match="'31:15', which could be hours or minutes"):
        root(trained, test=table(races))
    with pytest.raises(InputError, match="would fit at 60 times its size"):
        root(table(races), test=trained)
    with pytest.raises(InputError, match=r"--bins cannot read '25:00'.*00:31:15"):
        root(trained, bins={"When": "25:00"})
    assert xltree.tree(table(races), test=trained, valid={"When": "0:00.."}).to_dict()["test"]["accuracy"] == 0.6


@pytest.mark.parametrize("thresholds", ["mean", "median"])
def test_a_long_number_on_the_threshold_goes_below_it(thresholds):
    for middle in range(2, 30):
        tree = root(table([(middle + step) / 31 for step in (-1, 0, 1)], "aab"), header=True, thresholds=thresholds)
        assert [child["records"] for child in tree["children"]] == [2, 1]
