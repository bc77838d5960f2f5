"""Files as people save them."""

import csv
import datetime
import random
import re
import zipfile
from pathlib import Path

import openpyxl
import pandas
import pytest
from engines import save_with_libreoffice
from shapes import root, shape, text
from tables import REAL, needs_real_files, write_csv

import xltree
from xltree import InputError
from xltree.lesson_files import TEMPLATES
from xltree.table import limits


def lesson_rows(name):
    return list(csv.reader((TEMPLATES / f"{name}.csv").read_text().splitlines()))


def joined(table, separator=",", end="\n"):
    return "".join(separator.join(row) + end for row in table)


@pytest.fixture
def read(tmp_path):
    def read(content, **options):
        path = tmp_path / "table.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return xltree.tree(path, **options)

    return read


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


@pytest.mark.parametrize(
    ("encoding", "words"),
    [("cp1252", ["Größe", "groß", "schön", "Käufer"]), ("cp1251", ["Погода", "солнечно", "дождь", "Играть"]),
     ("gbk", ["天气", "晴天", "下雨", "打球"]), ("shift_jis", ["天気", "晴れ", "くもり", "あそぶ"])],
)  # fmt: skip
def test_legacy_encodings(read, encoding, words):
    name, one, other, target = words
    content = joined([[name, target], *[[one, "a"], [other, "b"]] * 6]).encode(encoding)
    assert shape(read(content).to_dict()["tree"]) == (name, {one: "a", other: "b"})


def test_spreadsheets(tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"] = "Just a cover"
    sheet = book.create_sheet("Week 3")
    sheet["B1"], sheet["H5"], sheet["I5"] = "Weather", "Entropy", 0.94
    for row, cells in enumerate(lesson_rows("weather-numeric"), 4):
        for column, cell in enumerate(cells, 2):
            sheet.cell(row, column, {"TRUE": True, "FALSE": False}.get(cell, int(cell) if cell.isdigit() else cell))
    for cells in (
        [],
        [None, "Value", "yes", "no", "Entropy"],
        [None, "sunny", 2, 3, 0.97],
        [None, "rainy", 3, 2, 0.97],
    ):
        sheet.append(cells)
    book.save(path := tmp_path / "weather.xlsx")
    others = [save_with_libreoffice([path], tmp_path, kind)[0] for kind in ("xls", "ods")]
    frame = pandas.read_csv(TEMPLATES / "weather-numeric.csv")
    assert [root(own) for own in (path, *others)] == [root(frame)] * 3
    assert shape(root(frame))[1]["rainy"] == ("windy", {"False": "yes", "True": "no"})
    with pytest.raises(InputError, match="Did you mean 'Week 3'"):
        root(path, sheet="Weak 3")


def test_dates_and_merged_cells(tmp_path):
    book = openpyxl.Workbook()
    for day, group, label in ((1, "p", "a"), (1, None, "a"), (2, "q", "b"), (2, None, "b")):
        book.active.append([datetime.datetime(2020, 1, day), group, label])
    book.active.insert_rows(1)
    book.active["A1"], book.active["B1"], book.active["C1"] = "Day", "Group", "y"
    book.active.merge_cells("B2:B3")
    book.active.merge_cells("B4:B5")
    book.save(path := tmp_path / "t.xlsx")
    assert shape(root(path)) == ("Day", {"2020-01-01": "a", "2020-01-02": "b"})
    assert shape(root(path, ignore="Day")) == ("Group", {"p": "a", "q": "b"})


def test_arff_keeps_declared_values_in_their_order(read):
    arff = "% a note\n@RELATION r\n"
    arff += "@attribute 'the sky' {never, blue, 'dark grey'}\n@attribute y {no, yes}\n@data\n"
    tree = read(arff + "'dark grey',yes\nblue,no\n'dark grey',yes\n").to_dict()["tree"]
    assert [(child["branch"]["value"], child["records"]) for child in tree["children"]] == [
        ("never", 0),
        ("blue", 1),
        ("dark grey", 2),
    ]
    assert list(tree["counts"]) == ["no", "yes"]


@pytest.mark.parametrize(
    ("separator", "low", "high", "cut"),
    [(";", "1,5", "2,5", 2), (";", "1.000,5", "2.000,5", 1500.5), (",", '"1,000.5"', '"2,000.5"', 1500.5),
     (",", '"$1,000"', '"$3,000"', 2000), (";", "1 000", "3 000", 2000), (",", "10%", "20%", 0.15),
     (",", "−3", "1e1", 3.5)],
)  # fmt: skip
def test_numbers_as_people_write_them(read, separator, low, high, cut):
    tree = read(joined([["x", "y"], [low, "a"], [high, "b"], [low, "a"]], separator)).to_dict()["tree"]
    assert tree["children"][0]["branch"] == {"op": "<=", "value": cut}


def test_a_unit_on_every_number_is_no_label(read):
    tree = read(column(*(f"{income}K" for income in (60, 125, 70, 220, 75, 95))))
    assert tree.to_dict()["tree"]["children"][0]["branch"] == {"op": "<=", "value": 85}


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


def test_a_dataframes_types_are_kept():
    frame = pandas.DataFrame({"code": pandas.Categorical([3, 1, 2, 3]), "y": [True, False, True, True]})
    tree = xltree.tree(frame, positive=True, max_depth=frame["y"].sum())
    assert list(branches(tree)) == ["3", "1", "2"]
    assert tree.predict(frame)["Predicted"].equals(frame["y"].rename("Predicted"))
    assert list(branches(xltree.tree(frame.assign(code=frame["code"].cat.as_ordered())))) == ["1", "2", "3"]
    with pytest.warns(UserWarning) as caught:
        tree.predict(pandas.DataFrame({"code": [4]}))
    assert "code has '4', which no training record has" in str(caught[0].message)


def test_an_ambiguous_number_is_not_guessed(read):
    content = "x;y\n1.500;a\n2.500;b\n"
    with pytest.raises(InputError, match=r"row 2: .*'1\.500', which could mean 1\.5 or 1500.*--decimal"):
        read(content)
    assert read(content, decimal="comma").to_dict()["tree"]["children"][0]["branch"]["value"] == 2000


def branches(tree):
    return {child["branch"]["value"]: child["records"] for child in tree.to_dict()["tree"]["children"]}


def column(*values):
    return joined([["Kind", "Result"], *([value, "ab"[row % 2]] for row, value in enumerate(values))])


def test_spellings(read):
    tree = read(column("Café", "Cafe\u0301", "café", "New York", "new  york", "Ｎew York"))
    assert branches(tree) == {"Café": 3, "New York": 3}
    assert any("'café' as 'Café'" in notice for notice in tree.notices)
    assert branches(read(column("AA", "Aa", "aa", "Aa"))) == {"AA": 1, "Aa": 2, "aa": 1}
    assert branches(read(column("x", "X", "y", "y"), keep_case=True)) == {"x": 1, "X": 1, "y": 2}


def test_what_is_missing_and_what_is_a_number(read):
    assert branches(read(column("None", "", "?", "NA", "N/A", "None"))) == {"None": 2, "?": 4}
    assert branches(read(column(*["2", "3", "4", "5more"] * 2))) == {"2": 2, "3": 2, "4": 2, "5more": 2}
    with pytest.raises(InputError, match="row 4: the column Kind has '3O' among numbers"):
        read(column("10", "25", "3O", "41", "55", "62"))


def test_identifiers(read):
    table = [["No", "Name", "Weight", "y"], *([str(n + 1), f"name{n}", str(60 + n * n), "ab"[n % 2]] for n in range(6))]
    assert read(joined(table)).to_dict()["attributes"] == ["Weight"]
    assert read(joined(table), use="No,Name").to_dict()["attributes"] == ["No", "Name", "Weight"]
    assert read(joined([row[1::2] for row in table])).to_dict()["attributes"] == ["Name"]


def test_a_saved_index_is_an_identifier_and_an_age_is_not(read):
    table = [["", "Age", "y"], *([str(n * n % 17), str(20 + n), "ab"[n > 3]] for n in range(8))]
    assert read(joined(table)).to_dict()["attributes"] == ["Age"]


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


GAPS = "Age,Team,y\n10,p,a\n20,p,a\n,p,b\n60,q,b\n90,q,a\n,q,b\n900,,a\n"


@pytest.mark.parametrize(
    ("options", "ages"),
    [
        ({"missing": "fill"}, [10, 20, 60, 60, 90, 60, 900]),
        ({"fill": "mean"}, [10, 20, 216, 60, 90, 216, 900]),
        ({"fill": "mode"}, [10, 20, 10, 60, 90, 10, 900]),
        ({"fill_by": "Team"}, [10, 20, 15, 60, 90, 75, 900]),
        ({"missing": "fill", "valid": "Age=0..120"}, [10, 20, 40, 60, 90, 40, 40]),
        ({"missing": "drop"}, [10, 20, 60, 90]),
        ({"bins": "Age=20,89:young,middle,old"}, ["young", "young", "[missing]", "middle", "old", "[missing]", "old"]),
        (
            {"bins": "Age=2 widths", "valid": "Age=..100"},
            ["Low", "Low", "[missing]", "High", "High", "[missing]", "[missing]"],
        ),
    ],
)
def test_preparing(tmp_path, options, ages):
    (source := tmp_path / "t.csv").write_text(GAPS)
    header, *records = openpyxl.load_workbook(
        xltree.build(source, tmp_path / "t.xlsx", **options).path, data_only=True
    )["Data"].values
    last = max(at for at, name in enumerate(header) if re.fullmatch(r"Age( \(\w+\))?", name))
    assert [record[last] for record in records[: len(ages)]] == ages


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("", {}, "is empty"),
        (bytes(range(256)) * 9, {}, "neither text nor a spreadsheet"),
        (b"PK\x03\x04" + b"x" * 200, {}, "damaged, cut short"),
        (b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"), {}, "password"),
        ("a,b,y\n", {}, "no records"),
        ("word\nother\nthird\n", {}, "two or more columns"),
        ("a,b,y\np,q,r\np,q,s\np,q", {}, "row 4: 2 cells.*cut short"),
        ("a,b,y\np,q,r\np,1,5,s\np,q,r\n", {}, "row 3: 4 cells"),
        ('a,b,y\np,q,r\np,q,"s\np,q,r\n', {}, "row 3: a quote mark"),
        ("a,y\n\xe9,r\n".encode("latin-1"), {"encoding": "utf-8"}, "not utf-8 text"),
        (GAPS, {"target": "Teem"}, "Did you mean 'Team'"),
        (GAPS, {"target": 9}, "numbered from 1 to 3"),
        (GAPS, {"max_dept": 1}, "Did you mean 'max_depth'"),
        (GAPS, {"fill_by": "y"}, "cannot be the target"),
        (GAPS, {"bins": "Age=5,3"}, "rising"),
        (GAPS, {"split": "1.9=Age"}, "node 1.9"),
        ("x,y\na,1.5\nb,2.5\n", {}, "--algorithm cart.*--bins"),
    ],
)
def test_bad_input_names_its_cause(read, content, options, message):
    with pytest.raises(InputError, match=message):
        read(content, **options)


@pytest.mark.parametrize("kind", ["csv", "arff", "xlsx"])
def test_damage_never_gives_a_traceback(read, kind, tmp_path):
    pandas.read_csv(TEMPLATES / "loan.csv").to_excel(tmp_path / "loan.xlsx", index=False)
    whole = {
        "csv": (TEMPLATES / "loan-numeric.csv").read_bytes(),
        "arff": b"@relation r\n@attribute x numeric\n@attribute y {p,q}\n@data\n1.5,p\n2.5,q\n",
        "xlsx": (tmp_path / "loan.xlsx").read_bytes(),
    }[kind]
    rng, refused = random.Random(0), 0
    for _ in range(150):
        at = rng.randrange(len(whole))
        try:
            read(whole[:at] + rng.choice([b"", b'"', b",", b"\n", b"\xff"]) + whole[at + rng.choice([1, 9, 9999]) :])
        except InputError:
            refused += 1
    assert refused > 20


def test_limits(read, tmp_path):
    with pytest.raises(InputError, match="more than 250,000 records"):
        read("a,y\n" + "p,q\nr,s\n" * limits.MAX_RECORDS)
    with pytest.raises(InputError, match="more than 250 columns"):
        read(joined([[f"c{n}" for n in range(251)], ["p"] * 251]))
    with pytest.raises(InputError, match="1,001 different labels"):
        read(column(*[f"v{n}" for n in range(1001)] * 2))
    with zipfile.ZipFile(bomb := tmp_path / "bomb.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/worksheets/sheet1.xml", b" " * 60 * 2**20)
    with pytest.raises(InputError, match="unpacks to 60 MB"):
        root(bomb)
    for cell, value, message in (("XFD1048576", "x", "reaches cell XFD1048576"), ("A2", "=1+1", "no stored results")):
        book = openpyxl.Workbook()
        book.active["A1"], book.active[cell] = "a", value
        book.save(path := tmp_path / "odd.xlsx")
        with pytest.raises(InputError, match=message):
            root(path)


@needs_real_files
def test_real_files():
    for entry in csv.DictReader((REAL / "index.tsv").read_text("utf-8").splitlines(), delimiter="\t"):
        tree = root(
            REAL / entry["file"],
            target=re.search(r"col (\d+)", entry["target_column"])[1],
            algorithm="cart",
            max_depth=0,
        )
        counts = {label: int(n) for label, n in re.findall(r"([^:; ]+):(\d+)", entry["class_counts"])}
        assert tree["records"] == int(entry["rows"]) - counts.pop("(blank)", 0)
        assert tree.get("counts", {}) == counts


def test_an_ods_cell_far_out_is_refused(tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"], book.active["AMA900000"] = "a", "stray"
    book.save(path := tmp_path / "far.xlsx")
    with pytest.raises(InputError, match="too far out"):
        root(save_with_libreoffice([path], tmp_path, "ods")[0])


def test_a_workbooks_own_data_sheet_reads_back(tmp_path):
    source = write_csv(tmp_path / "loan.csv", lesson_rows("loan"))
    assert root(xltree.build(source, tmp_path / "loan.xlsx").path) == root(source)
