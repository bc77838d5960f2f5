"""Files as people really have them, each with its right reading."""

from pathlib import Path

import pytest
from pytest import approx
from support.engines import formualizer, mismatches, read_values
from support.shapes import root, scores
from support.tables import write_csv

import xltree
from xltree import InputError

FILES = Path(__file__).parents[1] / "misread"
PLANTS = ["Soil", "Light", "Water"]


def read(name, **options):
    return xltree.tree(FILES / name, **options).to_dict()


def said(result):
    return " ".join(result["notices"])


@pytest.mark.parametrize(
    "name",
    [
        *("working_beside.xlsx", "side_by_side.xlsx", "working_below.xlsx", "code_row.xlsx", "query_row.csv"),
        *("errors.xlsx", "merged_down.ods", "one_column.xlsx", "orange3.tab", "table.md", "comment.arff"),
    ],
)
@pytest.mark.parametrize("options", [{}, {"target": "Grows"}])
def test_the_ten_plants_are_found(name, options):
    result = read(name, **options)
    assert (result["target"], result["attributes"]) == ("Grows", PLANTS)
    assert result["tree"]["counts"] == {"yes": 5, "no": 5}


def test_the_range_is_said_and_can_be_given():
    assert "Read A1:D11." in read("working_beside.xlsx")["notices"]
    assert "K2:O13" in said(read("side_by_side.xlsx"))
    assert read("working_below.xlsx", range="B1:D7")["records"] == 6
    assert read("working_below.xlsx", range="B1:D7")["attributes"] == ["Soil", "Light"]
    with pytest.raises(InputError, match="nothing in X90:Z99"):
        read("working_below.xlsx", range="X90:Z99")


def test_an_error_is_missing_with_a_notice(tmp_path):
    assert "error" in said(read("errors.xlsx"))
    table = write_csv(tmp_path / "t.csv", [["Size", "Class"], [1.5, "a"], ["#N/A", "b"], [4, "c"], [1, "a"]])
    assert [child["branch"]["value"] for child in root(table)["children"]] == [2.75, 2.75, "?"]


def test_merged_cells_read_alike_in_ods():
    assert read("merged_down.ods")["tree"] == read("merged_down.xlsx")["tree"]


def test_declared_columns_are_obeyed():
    assert "pH" in read("orange_num.tab")["attributes"]
    plants = read("plants.data", split="1=Soil")
    assert plants["attributes"] == ["Soil", "Light"]
    assert [child["branch"]["value"] for child in plants["tree"]["children"]] == ["1", "2", "3"]
    assert (read("quoted.arff")["records"], read("weights.arff")["records"]) == (10, 18)


@pytest.mark.parametrize("line_end", [b"\r", b"\r\n"])
def test_markdown_with_other_line_ends(line_end):
    assert root((FILES / "table.md").read_bytes().replace(b"\n", line_end)) == read("table.md")["tree"]


@pytest.mark.parametrize("above", [b"", b"\n\n", b"My plants\n", b"My plants\t\t\t\n\n"])
@pytest.mark.parametrize("between", [b"\n", b"\n\n"])
def test_oranges_headings_under_a_title_or_with_gaps(above, between):
    lines = (FILES / "orange3.tab").read_bytes().splitlines()
    assert root(above + between.join(lines[:4]) + b"\n" + b"\n".join(lines[4:])) == read("orange3.tab")["tree"]


def test_numbers_can_be_headings():
    assert read("numbered_questions.csv")["records"] == 12


def test_a_count_column_is_not_split_on_unasked():
    with pytest.raises(InputError, match=r"--weight 'Count'.*--use"):
        read("counts.csv", target="Faulty")
    tree = read("counts.csv", target="Faulty", weight="Count")["tree"]
    assert (tree["records"], tree["attribute"], scores(tree, "gain")["Shift"]) == (150, "Shift", approx(0.594969, 1e-6))


@pytest.mark.parametrize(("name", "format_name"), [("plants.sav", "SPSS"), ("table_body.tex", "LaTeX")])
def test_another_format_is_named(name, format_name):
    with pytest.raises(InputError, match=f"{format_name}.*CSV"):
        read(name)


def test_case_tells_genotypes_apart():
    assert len(read("gene.csv")["tree"]["children"]) == 4


def test_a_label_is_not_a_warning(tmp_path):
    path = xltree.build(FILES / "warning_sign.csv", tmp_path / "signs.xlsx").path
    assert read_values(path)["Summary", "A3"].startswith("✓")
    assert mismatches([path], formualizer) == []


@pytest.mark.parametrize(("last", "why"), [(["k"] * 8, "only one value"), (list("abcdefgh"), "identifies")])
def test_a_last_column_that_is_no_target(last, why, tmp_path):
    table = write_csv(tmp_path / "t.csv", [["Soil", "Grows", "Name"], *zip("ppqqppqq", "ynynyyyn", last)])
    with pytest.raises(InputError, match=f"{why}.*--target.*Grows"):
        xltree.tree(table, header=True)


def test_marks_and_order(tmp_path):
    rows = [["Essay", "In"], ["D", "n"], ["B", "y"], ["-", "n"], ["A", "y"], ["unknown", "n"], ["B", "y"]]
    tree = root(write_csv(tmp_path / "t.csv", rows), missing_marks="-,unknown", order="Essay=A,B,D", header=True)
    assert [(child["branch"]["value"], child["records"]) for child in tree["children"]] == [
        ("A", 1),
        ("B", 2),
        ("D", 1),
        ("?", 2),
    ]


@pytest.mark.parametrize("use", ["predict", "test", "validation"])
def test_new_records_on_another_scale_are_refused(use, tmp_path):
    for unit, bare in [("K", 65000), ("%", 45)]:
        rows = [["Income", "Buys"], *([f"{n}{unit}", "yes" if n > 50 else "no"] for n in (20, 30, 40, 60, 70, 80))]
        table, new = write_csv(tmp_path / "t.csv", rows), write_csv(tmp_path / "new.csv", [rows[0], [bare, "no"]])
        with pytest.raises(InputError, match=unit):
            xltree.tree(table).predict(new) if use == "predict" else xltree.tree(table, **{use: new})


def test_every_new_record_gets_a_row():
    assert len(xltree.tree(FILES / "average.csv").predict(FILES / "average_new.csv")) == 4
