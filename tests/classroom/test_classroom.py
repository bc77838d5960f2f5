"""Worksheets filled in as students would, saved by LibreOffice, and graded."""

import csv
import json
import math
import re
import shutil
import zipfile
from pathlib import Path

import openpyxl
import pytest
from pytest import approx
from support.engines import libreoffice, mismatches, read_values, save_with_libreoffice
from support.shapes import beside, rows, text
from support.tables import CASES, write_csv

import xltree
from xltree import FileError, InputError
from xltree.lesson_files import TEMPLATES

FORMAT_1 = Path(__file__).parents[1] / "stored" / "format-1"


def roster(folder, ids):
    return write_csv(folder / "roster.csv", [["id", "name"], *([own, f"Student {own}"] for own in ids)])


def assigned(folder, ids, source="loan", **options):
    folder.mkdir(exist_ok=True)
    xltree.assign(source, folder / "task", roster(folder, ids), **options)
    return folder / "task"


def form(task):
    return json.loads((task / "grading" / "assignment.json").read_text())["form"]


def solved(task, student, typed=False):
    """The student's worksheet with the key's answers in its framed cells."""
    book = openpyxl.load_workbook(task / "students" / f"{student}.xlsx")
    key = openpyxl.load_workbook(task / "keys" / f"{student}.xlsx", data_only=typed)
    for sheet in book.worksheets[2:]:
        for cell in (
            cell for row in sheet for cell in row if cell.value is None and cell.fill.fgColor.rgb == "FFFFFBEA"
        ):
            cell.value = key[sheet.title][cell.coordinate].value
    return book


def graded(task, books, kind="xlsx", **options):
    drafts = task.parent / "drafts"
    drafts.mkdir(exist_ok=True)
    for number, book in enumerate(books):
        book.save(drafts / f"my work ({number}).xlsx")
    save_with_libreoffice(sorted(drafts.iterdir()), task.parent / kind, kind)
    return {row["id"]: row for row in xltree.grade(task, task.parent / kind, task.parent / f"out-{kind}", **options)}


def mistakes(task, student, kind="xlsx"):
    listed = rows(task.parent / f"out-{kind}" / "feedback" / f"{student}.xlsx", "Feedback")
    return {row[0]: row[4] for row in listed if len(row) > 4 and "!" in str(row[0])}


SETTINGS = [
    ("loan", {}),
    ("loan", {"counts": "countifs", "criterion": "gini", "example": True}),
    ("loan", {"algorithm": "cart"}),
    ("loan-approval", {"counts": "dcount"}),
    ("loan-numeric", {}),
    ("weather-numeric", {"algorithm": "c45", "counts": "dcount"}),
    ("weather", {"ask": "scores,splits", "points": "splits=3"}),
    ("rent", {}),
    ("admissions", {}),
    (CASES / "three.csv", {"counts": "dcount"}),
]


def test_all_right_scores_full_marks_and_untouched_scores_nothing(tmp_path):
    tasks = [
        assigned(tmp_path / str(n), ["full", "none"], source, **options) for n, (source, options) in enumerate(SETTINGS)
    ]
    drafts = []
    for number, task in enumerate(tasks):
        solved(task, "full").save(tmp_path / f"full{number}.xlsx")
        drafts += [
            tmp_path / f"full{number}.xlsx",
            shutil.copy(task / "students" / "none.xlsx", tmp_path / f"none{number}.xlsx"),
        ]
    save_with_libreoffice(drafts, tmp_path / "handed")
    for task in tasks:
        full, none = xltree.grade(task, tmp_path / "handed", task.parent / "out")[:2]
        assert (full["status"], full["score"], full["typed"]) == ("graded", full["max_score"], 0), task
        assert (none["status"], none["score"]) == ("graded", 0), task
    keys = [
        shutil.copy(task / "keys" / "full.xlsx", tmp_path / f"key{number}.xlsx") for number, task in enumerate(tasks)
    ]
    assert mismatches(keys, libreoffice) == []


def test_the_key_is_the_tree_of_the_students_own_data(tmp_path):
    task = assigned(tmp_path, "abcdef", "weather")
    for student in "abcdef":
        header, *records = rows(task / "students" / f"{student}.xlsx", "Data")
        tree = xltree.tree(write_csv(tmp_path / "own.csv", [row[1:6] for row in (header, *records)])).to_dict()["tree"]
        sheet = rows(task / "keys" / f"{student}.xlsx", "Level 1")
        assert ["Best split", tree["attribute"]] in sheet
        gains = {row[0]: row[9] for row in sheet if len(row) > 9 and row[0] in tree["scores"]}
        assert gains == approx({name: own["gain"] for name, own in tree["scores"].items()})
        assert sorted(gains.values())[-1] > sorted(gains.values())[-2]
        assert any(child["children"] for child in tree["children"])


def work_by_hand(book, blocks, root):
    """Choose `root`, and carry on rightly from there, with the formulas that a student might write."""
    records = [dict(zip("ABCDE", row)) for row in book["Data"].iter_rows(min_row=2, values_only=True)]
    columns, classes = {"Homeowner": "B", "Marital status": "C", "Income": "D"}, ["No", "Yes"]
    values = {"B": ["Yes", "No"], "C": ["Single", "Married", "Divorced"], "D": ["High", "Average", "Low"]}

    def entropy(group):
        shares = [sum(own["E"] == label for own in group) / len(group) for label in classes] if group else []
        return -sum(share * math.log2(share) for share in shares if share)

    def fill_row(sheet, row, tests):
        for address, label in zip(row["sources"], classes):
            sheet[address] = "=COUNTIFS(" + ",".join(f'Data!{c}:{c},"{v}"' for c, v in [*tests, ("E", label)]) + ")"
        sheet[row["records"]] = "=" + "+".join(row["sources"])
        for term, count in zip(row["terms"], row["sources"]):
            sheet[term] = f"=IFERROR(ROUND(-{count}/{row['records']}*LN({count}/{row['records']})/LN(2),3),0)"
        sheet[row["impurity"]] = "=" + "+".join(row["terms"])

    def fill(block, group, path, choice):
        sheet, impurity = book[block["sheet"]], {}
        fill_row(sheet, block["before"], path)
        for (name, column), part in zip(columns.items(), block["parts"]):
            if column not in dict(path):
                for row, value in zip(part["rows"], values[column]):
                    fill_row(sheet, row, [*path, (column, value)])
                weighted = "+".join(f"{row['records']}*{row['impurity']}" for row in part["rows"])
                sheet[part["impurity"]] = f"=({weighted})/{block['before']['records']}"
                sheet[part["gain"]] = f"={block['before']['impurity']}-{part['impurity']}"
                branches = [own for value in values[column] if (own := [r for r in group if r[column] == value])]
                impurity[name] = sum(len(own) * entropy(own) for own in branches) + 99 * (len(branches) < 2)
        choice = sheet[block["choice"]] = choice or min(impurity, key=impurity.get)
        for row, value in zip(block["parts"][list(columns).index(choice)]["rows"], values[columns[choice]]):
            own = [record for record in group if record[columns[choice]] == value]
            divides = len({(record["B"], record["C"], record["D"]) for record in own}) > 1
            if entropy(own) and not path and divides:
                sheet[row["leaf"]], deeper = "split again", blocks.pop()
                book[deeper["sheet"]][deeper["naming"][0][0]], book[deeper["sheet"]][deeper["naming"][0][1]] = (
                    choice,
                    value,
                )
                fill(deeper, own, [(columns[choice], value)], None)
            else:
                sheet[row["leaf"]] = max(classes, key=[record["E"] for record in own or group].count)

    fill(blocks[0], records, [], root)
    return book


@pytest.mark.parametrize("kind", ["xlsx", "ods"])
def test_one_slip_costs_once(tmp_path, kind):
    ids = ["count", "root", "only-root", "ln", "mean", "zeros", "typed", "own"]
    task = assigned(tmp_path, ids, counts="countifs")
    cells, books = form(task), {own: solved(task, own, typed=own == "typed") for own in ids}
    root, first = cells["blocks"][0], cells["blocks"][0]["parts"][0]

    def not_the_best(student):
        best = beside(read_values(task / "keys" / f"{student}.xlsx"), "Level 1", "Best split")
        return "Homeowner" if best != "Homeowner" else "Income"

    def blank(student):
        return openpyxl.load_workbook(task / "students" / f"{student}.xlsx")

    books["count"]["Level 1"][first["rows"][0]["sources"][0]].value += "+1"
    books["root"] = work_by_hand(blank("root"), list(cells["blocks"]), not_the_best("root"))
    books["own"] = work_by_hand(blank("own"), list(cells["blocks"]), None)
    books["only-root"]["Level 1"][root["choice"]] = not_the_best("only-root")
    term = books["ln"]["Level 1"][root["before"]["terms"][0]]
    term.value = re.sub(r"LOG\((.*),2\)", r"LN(\1)", term.value)
    mean = root["parts"][1]
    books["mean"]["Level 1"][mean["impurity"]] = f"=AVERAGE({','.join(row['impurity'] for row in mean['rows'])})"
    for sheet, asked in cells["asked"].items():
        for address in asked:
            books["zeros"][sheet][address] = 0
    result = graded(task, books.values(), kind, typed_credit=0.5)
    assert list(mistakes(task, "count", kind)) == [f"Level 1!{first['rows'][0]['sources'][0]}"]
    assert result["count"]["score"] == approx(40 - 10 / 2 / 27, abs=0.006)
    for student in ("root", "only-root"):
        assert list(mistakes(task, student, kind)) == [f"Level 1!{root['choice']}"]
        assert result[student]["score"] == 40 - 6 / 2
    assert [why[:31] for why in mistakes(task, "ln", kind).values()] == ["This uses the natural logarithm"]
    assert [why[:25] for why in mistakes(task, "mean", kind).values()] == ["This is the plain average"]
    assert (result["zeros"]["score"], result["own"]["score"], result["own"]["typed"]) == (0, 40, 0)
    assert result["typed"]["score"] == 40 - 30 / 2 and result["typed"]["typed"] > 50
    assert "natural logarithm" in text(tmp_path / f"out-{kind}" / "grades.xlsx", "Steps")


def test_nonsense_is_not_followed_through_and_small_lapses_cost_little(tmp_path):
    task = assigned(tmp_path, ["blind", "misread", "unnamed"], "weather")
    cells = form(task)
    root, books = (
        cells["blocks"][0],
        {own: solved(task, own, typed=own == "unnamed") for own in ("blind", "misread", "unnamed")},
    )
    for block in cells["blocks"]:
        for row in (block["before"], *(row for part in block["parts"] for row in part["rows"])):
            books["blind"][block["sheet"]][row["sources"][0]], books["blind"][block["sheet"]][row["sources"][1]] = 1, 1
    books["unnamed"]["Level 2"][cells["blocks"][1]["naming"][0][1]] = None
    key = read_values(task / "keys" / "misread.xlsx")
    # Each mixed branch's minority is counted with its majority, so the branch looks pure and gets no block.
    row = next(
        row for part in root["parts"] for row in part["rows"] if key.get(("Level 1", row["leaf"])) == "split again"
    )
    books["misread"]["Level 1"][row["sources"][0]], books["misread"]["Level 1"][row["sources"][1]] = (
        key["Level 1", row["records"]],
        0,
    )
    for address in (*cells["blocks"][1]["naming"][0], *cells["blocks"][1]["before"]["sources"]):
        books["misread"]["Level 2"][address] = None
    result = graded(task, books.values())
    assert result["blind"]["score"] < 40 / 2 and result["unnamed"]["score"] == 40
    assert (
        list(mistakes(task, "misread")) == [f"Level 1!{own}" for own in row["sources"]]
        and result["misread"]["score"] > 39
    )


def test_either_side_of_a_tie_and_a_typed_id(tmp_path):
    xltree.assign(CASES / "tie.csv", task := tmp_path / "task")
    cells, books = form(task), [solved(task, "worksheet") for _ in range(3)]
    books[0]["Instructions"][cells["student"]], books[1]["Instructions"][cells["student"]] = "007", 12
    books[1]["Level 1"][cells["blocks"][0]["choice"]] = "Cake"
    result = graded(task, books)
    assert {own: (row["status"], row["score"]) for own, row in result.items()} == {
        "007": ("graded", 40),
        "12": ("graded", 40),
        "": ("no id", None),
    }


@pytest.mark.parametrize(("source", "options"), SETTINGS[:1] + SETTINGS[2:6] + SETTINGS[7:9])
def test_a_worksheet_gives_nothing_away(tmp_path, source, options):
    """Students with different data and different winners get the very same bytes, but for Data and their name."""
    task, parts, winners = assigned(tmp_path, "abcdef", source, **options), [], set()
    for student in "abcdef":
        with zipfile.ZipFile(task / "students" / f"{student}.xlsx") as archive:
            parts.append(
                {
                    name: archive.read(name).decode()
                    for name in archive.namelist()
                    if not re.search(r"sheet[12]\.xml|core", name)
                }
            )
        winners.add(str(rows(task / "keys" / f"{student}.xlsx", "Level 1")))
        book = openpyxl.load_workbook(task / "students" / f"{student}.xlsx", data_only=True)
        assert {sheet.sheet_state for sheet in book} == {"visible"} and not book.defined_names
        for name in (name for name in book.sheetnames if name.startswith("Level")):
            # A DCOUNT criteria row asks for the 1s of the block's column on Data.
            assert {value for row in book[name].values for value in row if isinstance(value, int | float)} <= {1}
        assert not any(
            value
            for column in book["Data"].columns
            if "In block" in column[0].value
            for value in [cell.value for cell in column[1:]]
        )
    assert len(winners) == 6 and all(own == parts[0] for own in parts)


def test_variants_differ_and_a_late_student_changes_nobody_elses(tmp_path):
    ids = [f"s{number}" for number in range(30)]
    first, second = assigned(tmp_path / "1", ids), assigned(tmp_path / "2", ["late", *ids])
    tables = [[rows(task / "students" / f"{own}.xlsx", "Data") for own in ids] for task in (first, second)]
    assert tables[0] == tables[1]
    assert len({str(sorted(row[1:5] for row in table[1:])) for table in tables[0]}) == 30
    before = (first / "keys" / "s0.xlsx").read_bytes()
    done = xltree.assign("loan", first, roster(tmp_path, ["late", *ids]))
    assert done.written == ("late",) and (first / "keys" / "s0.xlsx").read_bytes() == before
    with pytest.raises(FileError, match="may have been handed out"):
        xltree.assign("loan", first, roster(tmp_path, ids), seed=1)
    xltree.assign("loan", first, roster(tmp_path, ["new"]), seed=1, force=True)
    assert [path.name for path in (first / "students").iterdir()] == ["new.xlsx"]


def test_only_a_built_in_lesson_is_varied_without_a_roster(tmp_path):
    original = sorted(row[1:] for row in csv.reader((TEMPLATES / "loan.csv").read_text().splitlines()[1:]))
    for source, same in (("loan", False), (shutil.copy(TEMPLATES / "loan.csv", tmp_path), True)):
        xltree.assign(source, tmp_path / str(same))
        assert (
            sorted(row[1:5] for row in rows(tmp_path / str(same) / "students" / "worksheet.xlsx", "Data")[1:])
            == original
        ) == same


def test_too_few_variants_and_bad_rosters(tmp_path):
    with pytest.raises(InputError, match="not enough distinct variants"):
        assigned(tmp_path, range(40), CASES / "zero_one.csv")
    with pytest.raises(InputError, match="row 4: the id a is there twice"):
        assigned(tmp_path, "aba")
    assert not (tmp_path / "task").exists()


def test_each_kind_of_trouble_has_its_own_status(run, tmp_path):
    ids = ["fine", "absent", "twice", "cut", "data", "moved", "unsaved", "../up", "=1+1"]
    task, handed = assigned(tmp_path, ids), tmp_path / "handed"
    other = assigned(tmp_path / "other", ["fine"], seed=5)
    changed, moved = (openpyxl.load_workbook(task / "students" / f"{own}.xlsx") for own in ("data", "moved"))
    changed["Data"]["E2"] = "Yes" if changed["Data"]["E2"].value == "No" else "No"
    moved["Level 2"].insert_rows(5)
    handed.mkdir()
    for name, book in (("1", changed), ("2", moved), ("3", solved(task, "unsaved"))):
        book.save(handed / f"{name}.xlsx")
    with zipfile.ZipFile("all.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for path in handed.iterdir():
            archive.write(path, f"Some One_123_file/{path.name}")
        for number, path in enumerate(
            [*(task / "keys").glob("_*"), *[task / "students" / "twice.xlsx"] * 2, task / "students" / "fine.xlsx"]
        ):
            archive.write(path, f"{number}.bin")
        archive.write(other / "students" / "fine.xlsx", "last year.xlsx")
        archive.writestr("cut.xlsx", (task / "students" / "cut.xlsx").read_bytes()[:3000])
        archive.writestr("../=huge.xlsx", b"0" * 11 * 2**20)
        archive.writestr("essay.pdf", "%PDF")
        archive.writestr("__MACOSX/._0.bin", "litter")
    assert run("grade", task, "all.zip", "-o", "out")[0] == 0
    header, *table = csv.reader(Path("out/grades.csv").read_text("utf-8-sig").splitlines())
    assert header[:10] == [
        "id",
        "name",
        "score",
        "max_score",
        "status",
        "counts",
        "impurities",
        "scores",
        "splits",
        "leaves",
    ]
    assert [(row[0], row[4], row[2]) for row in table] == [
        ("fine", "graded", "0"),
        ("absent", "missing", ""),
        ("twice", "duplicate", ""),
        ("cut", "corrupt", ""),
        ("data", "changed data", ""),
        ("moved", "moved cells", ""),
        ("unsaved", "no stored values", ""),
        ("../up", "graded", "40"),
        ("'=1+1", "graded", "40"),
        ("", "foreign", ""),
        ("", "oversized", ""),
        ("", "foreign", ""),
    ]
    assert len(list(Path("out/feedback").iterdir())) == 3
    assert {cell.data_type for cell in openpyxl.load_workbook("out/grades.xlsx")["Grades"]["A"]} <= {"s", "n"}
    assert run("grade", task, "all.zip", "-o", "out")[0] == 0
    Path("out/grades.csv").write_text("adjusted")
    status, _, error = run("grade", task, "all.zip", "-o", "out")
    assert status == 2 and "--force" in error and Path("out/grades.csv").read_text() == "adjusted"


@pytest.mark.parametrize("name", ["./work.xlsx", "class/./work.xlsx", "../work.xlsx", "J../work.xlsx"])
def test_dots_in_a_zips_paths_do_not_hide_a_submission(tmp_path, name):
    task, work = assigned(tmp_path, "a"), tmp_path / "all.zip"
    with zipfile.ZipFile(work, "w") as archive:
        for own in (name, "./.hidden/copy.xlsx", "./~$work.xlsx"):
            archive.writestr(own, (task / "students" / "a.xlsx").read_bytes())
    assert [(row["id"], row["status"]) for row in xltree.grade(task, work, tmp_path / "out")] == [("a", "graded")]


def test_grading_again_removes_stale_feedback_and_keeps_the_instructors_copies(tmp_path):
    task, out = assigned(tmp_path, "ab"), tmp_path / "out"
    xltree.grade(task, task / "students", out)
    shutil.copy(out / "grades.csv", out / "grades.before.csv")
    shutil.copy(out / "feedback" / "a.xlsx", out / "feedback" / "a, first try.xlsx")
    (task / "students" / "b.xlsx").unlink()
    xltree.grade(task, task / "students", out)
    assert (out / "grades.before.csv").is_file()
    assert {path.name for path in (out / "feedback").iterdir()} == {"a.xlsx", "a, first try.xlsx"}


def test_practice_marks_as_the_student_types(tmp_path):
    task = assigned(tmp_path, ["a"], "admissions", practice=True)
    assert "not for grading" in text(task / "students" / "a.xlsx", "Instructions")
    book = solved(task, "a", typed=True)
    book.save(tmp_path / "right.xlsx")
    address = form(task)["blocks"][1]["before"]["sources"][0]
    book["Level 2"][address] = 99
    book.save(tmp_path / "wrong.xlsx")
    right, wrong = libreoffice([tmp_path / "right.xlsx", tmp_path / "wrong.xlsx"])
    assert sum(value == "✓" for (sheet, _), value in right.items() if sheet == "Level 2") > 10
    crosses = [[value for value in own.values() if str(value).startswith("✗")] for own in (right, wrong)]
    assert crosses == [[], [f"✗ {address}: count this row's records again"]]
    with pytest.raises(InputError, match="practice"):
        xltree.grade(task, tmp_path, tmp_path / "out")


def test_a_folder_stored_in_format_1_is_still_graded(tmp_path):
    result = xltree.grade(FORMAT_1 / "task", FORMAT_1 / "handed", tmp_path)
    assert [(row["id"], row["status"], row["score"]) for row in result] == [("a", "graded", 54), ("b", "graded", 0)]
