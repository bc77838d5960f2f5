"""Each kind of source."""

import csv
import datetime
import io
import re

import openpyxl
import pandas
import pytest
from support.engines import save_with_libreoffice
from support.shapes import root, shape
from support.tables import REAL, needs_real_files, write_csv
from support.texts import joined, lesson_rows

import xltree
from xltree import InputError
from xltree.files.reading import InputFile
from xltree.lesson_files import TEMPLATES
from xltree.options import resolve
from xltree.table.load import load_table
from xltree.table.others import load_as_typed, load_like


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
    assert [root(source) for source in (path, *others)] == [root(frame)] * 3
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
    assert shape(root(path)) == ("Day", {("<=", "2020-01-01 12:00"): "a", (">", "2020-01-01 12:00"): "b"})
    assert shape(root(path, ignore="Day")) == ("Group", {"p": "a", "q": "b"})


def test_dates_before_1900_are_refused_rather_than_all_taken_for_midnight(tmp_path):
    def saved(*days):
        book = openpyxl.Workbook()
        for row in (["When", "Debt", "y"], *zip(days, (-1, -1), "ab")):
            book.active.append([None, *row])
        book.save(path := tmp_path / "t.xlsx")
        return path

    times = shape(root(saved(datetime.time(0), datetime.time(9))))
    assert times == ("When", {("<=", "04:30"): "a", (">", "04:30"): "b"})
    with pytest.raises(InputError, match="cell B3: a date before 1900"):
        root(path := saved(datetime.date(1914, 8, 12), datetime.date(1861, 4, 12)))
    with pytest.raises(InputError, match="cell B3 seems to be a date before 1900"):
        root(save_with_libreoffice([path], tmp_path, "xls")[0])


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


def test_a_workbooks_own_data_sheet_reads_back(tmp_path):
    source = write_csv(tmp_path / "loan.csv", lesson_rows("loan"))
    assert root(xltree.build(source, tmp_path / "loan.xlsx").path) == root(source)


@pytest.mark.parametrize("in_memory", [bytes, io.BytesIO, lambda content: InputFile("loan", content)])
@pytest.mark.parametrize("kind", ["csv", "xlsx"])
def test_a_file_in_memory_reads_as_its_path_does(in_memory, kind, tmp_path):
    path = TEMPLATES / "loan.csv" if kind == "csv" else xltree.build("loan", tmp_path / "loan.xlsx").path
    content, options = path.read_bytes(), resolve()
    expected, expected_notices = load_table(path, options)
    table, notices = load_table(in_memory(content), options)
    assert notices == expected_notices
    for records in (table, load_like(in_memory(content), expected, options, labelled=True)[0].compact()):
        assert [(column.name, column.labels, list(column.data)) for column in records.columns] == [
            (column.name, column.labels, list(column.data)) for column in expected.columns
        ]
    assert load_as_typed(in_memory(content), options, ["ID"]).cells("Income").at(0) == "High"


def test_only_the_training_table_reports_its_header_row():
    options, path = resolve(), TEMPLATES / "loan.csv"
    table, notices = load_table(path, options)
    assert "Row 1 names the columns." in notices
    assert load_like(path, table, options, labelled=True)[2] == ["loan.csv: Read A1:E11."]
