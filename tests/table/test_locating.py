"""Finding the table and its header in files as people save them."""

from pathlib import Path

import pytest
from support.shapes import branches, root, text
from support.texts import joined, lesson_rows

from xltree.lesson_files import TEMPLATES


def quoted(table):
    return [[f'"{cell}"' for cell in row] for row in table]


FORMS = {
    "semicolons and CRLF": lambda t: joined(t, ";", "\r\n"),
    "tabs and CR": lambda t: joined(t, "\t", "\r"),
    "bars": lambda t: joined(t, "|"),
    "aligned with spaces": lambda t: joined([[cell.ljust(18) for cell in row] for row in quoted(t)], " "),
    "padded": lambda t: joined(t, " , "),
    "quoted": lambda t: joined(quoted(t)),
    "byte-order mark": lambda t: joined(t).encode("utf-8-sig"),
    "UTF-16": lambda t: joined(t, "\t").encode("utf-16"),
    "sep line": lambda t: "sep=;\n" + joined(t, ";"),
    "title": lambda t: "My table, for week 3\n\n" + joined(t),
    "title with no gap": lambda t: "# notes, and more notes\n" + joined(t),
    "export details": lambda t: "Exported,2020-01-01\nBy,the office\n\n" + joined(t),
    "margins": lambda t: ",,,\n,Title,,\n" + joined([["", *row, ""] for row in t]) + ",,,,\n" * 3,
    "empty column inside": lambda t: joined([[*row[:2], "", *row[2:]] for row in t]),
    "gaps": lambda t: joined(t[:2]) + "\n" + joined(t[2:7]) + "  \n\n" + joined(t[7:]),
    "double spaced": lambda t: joined(t, end="\n\n"),
    "footer": lambda t: joined(t) + "Source: a textbook\n",
    "work below": lambda t: joined(t) + "\nValue,Yes,No,Entropy,Gain\nOne,1,2,0.9,0.1\nTwo,3,4,0.8,0.2\n",
    "header repeated": lambda t: joined(t[:6] + t[:1] + t[6:]),
    "group names": lambda t: joined([["Given", *[""] * (len(t[0]) - 2), "Outcome"], *t]),
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("lesson", ["loan", "loan-numeric", "loan-approval", "sunburn", "weather"])
def test_every_form_gives_the_same_tree(read, lesson, form):
    assert read(FORMS[form](lesson_rows(lesson))).to_dict()["tree"] == root(TEMPLATES / f"{lesson}.csv")


@pytest.mark.parametrize("lesson", ["loan", "loan-numeric", "loan-approval", "sunburn", "weather", "weather-numeric"])
def test_a_file_with_no_header_loses_no_record(read, lesson):
    table = lesson_rows(lesson)
    tree = read(joined(table[1:]))
    assert tree.to_dict()["records"] == len(table) - 1
    assert any("first row is a record" in notice for notice in tree.notices)


FLATS = [["Area", "Place", "Rent"], *([str(30 + 7 * n), "pq"[n % 2], str(500 + 90 * n)] for n in range(12))]


@pytest.mark.parametrize(
    "table",
    [
        [*FLATS, ["822", "", "11940"]],
        [*FLATS, ["Total", "", "11940"], ["Average", "", "995"]],
        [*FLATS, [], ["68.5", "Mean", "995"], ["25", "Std dev", "324"]],
        [*FLATS[:7], ["p Total", "", "4350"], *FLATS[7:], ["q Total", "", "7590"], ["Grand Total", "", "11940"]],
    ],
)
def test_totals_and_statistics_are_no_records(read, table):
    assert (
        read(joined(table), algorithm="cart").to_dict()["tree"]
        == read(joined(FLATS), algorithm="cart").to_dict()["tree"]
    )


def test_a_last_record_called_average_stays(read):
    assert branches(read("Income,Default\nHigh,0\nLow,1\nHigh,0\nLow,1\nAverage,1\n"))["Average"] == 1


def test_repeated_and_empty_headings(read):
    assert read("Size,size,,Class\nbig,p,r,yes\nbig,q,r,no\nbig,q,s,no\n").to_dict()["attributes"] == [
        "Size",
        "size (2)",
        "Column 3",
    ]


def test_assumptions_are_printed_and_stand_on_summary(run):
    Path("t.csv").write_text("Title\n\nID,Sky,y\n1,Blue,a\n2,blue,a\n3,grey,b\n4,grey,\n")
    _, _, printed = run("build", "t.csv")
    for words in (
        "starts at row 3",
        "target is the last column",
        "identifies a record: ID",
        "'blue' as 'Blue'",
        "Left out 1 record",
    ):
        assert words in printed and words in text("output/t.xlsx", "Summary")
