"""Single slips, awkward but right work, predictions, and what the feedback says of them."""

import datetime
import math

import openpyxl
import pytest
from pytest import approx
from support.classes import assigned, feedback, graded, graded_quickly, mistakes, solved, wrong_cells
from support.engines import rewrite_part
from support.shapes import text
from support.students import Habits, Node, Student, Task
from support.tables import CASES, random_rows, write_csv

import xltree


def work_of(task, student, habits=None):
    return Student(task, task.records(student), habits)


def test_one_slip_costs_its_own_cell(tmp_path):
    task = assigned(tmp_path, ["count", "gain", "leaf", "root", "typed", "zeros"], counts="countifs")
    root, books = task.form["blocks"][0], {name: solved(task.folder, name, name == "typed") for name in task.ids}
    count, gain = root["before"]["sources"][0], root["parts"][0]["scores"]["gain"]
    books["count"]["Level 1"][count].value += "+1"
    books["gain"]["Level 1"][gain].value += "-0.003"
    winner = work_of(task, "leaf").tree
    pure = next(branch for branch, leaf in enumerate(winner.branches) if not isinstance(leaf, Node))
    leaf = root["parts"][winner.question]["rows"][pure]["leaf"]
    books["leaf"]["Level 1"][leaf] = "No" if winner.branches[pure] == "Yes" else "Yes"
    runner_up = work_of(task, "root", Habits(root_rank=1, levels=1)).tree.question
    books["root"]["Level 1"][root["choice"]] = task.name(runner_up)
    for sheet, asked in task.form["asked"].items():
        for address in asked:
            books["zeros"][sheet][address] = 0
    rows = graded(task, books.values(), typed_credit=0.5)
    for student, address in (("count", count), ("gain", gain), ("leaf", leaf), ("root", root["choice"])):
        assert list(wrong_cells(task, student)) == [f"Level 1!{address}"]
        assert sum(mistakes(task, student).values()) == approx(40 - rows[student]["score"], abs=0.006)
        assert student == "root" or not rows[student]["review"]
    assert rows["gain"]["score"] == approx(40 - 10 / 2 / 6, abs=0.006)
    assert rows["leaf"]["score"] == approx(40 - 4 / 2 / len(winner.branches), abs=0.006)
    assert (rows["root"]["score"], rows["typed"]["score"], rows["zeros"]["score"]) == (40 - 6 / 2, 40 - 30 / 2, 0)


def test_a_misread_record_is_followed_through(tmp_path):
    task = assigned(tmp_path, "abcdef", "weather")
    work = {}
    for student in task.ids:
        first, *others = task.records(student)
        misread = [*first[:-1], next(name for name in task.classes if name != first[-1])]
        work[student] = Student(task, [misread, *others], Habits(types=True, levels=1)).cells
    for row in graded_quickly(task, work).values():
        assert (row["impurities"], row["scores"], row["review"]) == (5, 5, "")
        assert 3 < row["counts"] < 5


def test_a_block_left_unnamed_is_known_by_its_counts(tmp_path):
    task = assigned(tmp_path, "a", "weather")
    cells = work_of(task, "a").cells
    del cells["Level 2", task.form["blocks"][1]["naming"][0]["answer"]]
    assert graded_quickly(task, {"a": cells})["a"]["score"] == 40


def test_either_side_of_a_tie_and_a_typed_id(tmp_path):
    xltree.assign(CASES / "tie.csv", tmp_path / "task")
    task, books = Task(tmp_path / "task"), [solved(tmp_path / "task", "worksheet") for _ in range(3)]
    books[0]["Instructions"][task.form["student"]], books[1]["Instructions"][task.form["student"]] = "007", 12
    books[1]["Level 1"][task.form["blocks"][0]["choice"]] = "Cake"
    outcomes = {student: (row["status"], row["score"]) for student, row in graded(task, books).items()}
    assert outcomes == {"007": ("graded", 40), "12": ("graded", 40), "": ("no id", None)}


@pytest.mark.parametrize("lesson", ["loan", "rent"])
def test_scratch_work_and_renamed_sheets_do_no_harm(tmp_path, lesson):
    task = assigned(tmp_path, ["totals", "renamed", "scribbled", "sorted"], lesson)
    books = {student: solved(task.folder, student, typed=student == "renamed") for student in task.ids}
    below = len(task.records("totals")) + 2
    for column in range(1, len(task.data["columns"]) + 2):
        books["totals"]["Data"].cell(below, column, "Total" if column == 1 else 12345)
    for number, sheet in enumerate(books["renamed"]):
        sheet.title = f"My sheet {number}"
    books["renamed"].create_sheet("Notes", 0)["A1"] = "to do"
    for sheet in books["scribbled"].worksheets[2:]:
        sheet["A1"], sheet["Z3"], sheet.cell(sheet.max_row + 2, 1).value = "mine", "=1/0", "Records"
    for row, record in enumerate(sorted(task.records("sorted"), key=str), 2):
        for column, value in enumerate(record, 2):
            books["sorted"]["Data"].cell(row, column, value)
    rows = graded(task, books.values())
    assert {student: row["score"] for student, row in rows.items()} == dict.fromkeys(
        task.ids, rows["totals"]["max_score"]
    )


def test_names_that_a_spreadsheet_would_convert(tmp_path):
    table = [
        ["2019", "1-2", "May 5", "y"],
        *([f"a{n % 2}", f"b{n % 3}", f"c{n % 5 % 2}", "uv"[n % 6 in (0, 1, 5)]] for n in range(24)),
    ]
    task = assigned(tmp_path, ["picked", "converted"], write_csv(tmp_path / "t.csv", table), header=True, levels=2)
    books = [solved(task.folder, "picked"), solved(task.folder, "converted", typed=True)]
    offered = [row[0].value for row in books[0]["Instructions"].iter_rows()]
    assert {"[2019]", "[1-2]", "[May 5]"} <= set(offered)
    as_typed = {"[2019]": 2019, "[1-2]": datetime.date(2027, 1, 2), "[May 5]": "May 5"}
    for block in task.form["blocks"]:
        for address in (block["choice"], *(cells["question"] for cells in block["naming"])):
            cell = books[1][block["sheet"]][address]
            cell.value = as_typed.get(cell.value)
    assert [row["score"] for row in graded(task, books).values()] == [40, 40]


def test_predictions_earn_only_by_following_from_the_students_tree(tmp_path):
    task = assigned(tmp_path, ["right", "worst", "treeless", "copied"], "admissions", seed=1)
    work = {
        student: work_of(task, student, Habits(picks_worst=student == "worst")).cells
        for student in ("right", "worst", "copied")
    }
    actual = [row[-2] for row in task.sheet_rows("right", "Test")[4 : 4 + len(task.form["predictions"])]]
    copy = {("Test", address): ("", name) for address, name in zip(task.form["predictions"], actual)}
    for row, addresses in enumerate(task.form["confusion"]):
        copy |= {
            ("Test", address): ("", actual.count(task.classes[row]) * (row == column))
            for column, address in enumerate(addresses)
        }
    assert sum(work["copied"][cell] != copy[cell] for cell in list(copy)[: len(actual)]) >= 2
    rows = graded_quickly(task, work | {"copied": work["copied"] | copy, "treeless": copy})
    earned = {student: row["predictions"] + row["confusion"] for student, row in rows.items()}
    assert earned == {"right": 10, "worst": 10, "treeless": 0, "copied": 0}


def test_the_instructor_is_told_where_a_copied_class_column_could_be_a_slip(tmp_path):
    table = [["a", "b", "y"], *(list(record) for record in ["pxu", "pzu", "qxv", "qzv"] * 2)]
    test = write_csv(tmp_path / "test.csv", [table[0], *(list(record) for record in ["pxu", "qzv", "pzv"])])
    xltree.assign(write_csv(tmp_path / "t.csv", table), tmp_path / "task", test=test)
    task = Task(tmp_path / "task")
    for student, last in (("follows", "u"), ("actual", "v")):
        entries = {
            ("Test", task.form["predictions"][2]): ("", last),
            ("Instructions", task.form["student"]): ("", student),
        }
        task.hand_in("", work_of(task, "").cells | entries, tmp_path / "work" / f"{student}.xlsx")
    fetched = {("Test", cell): (f"C{cell[1:]}", name) for cell, name in zip(task.form["predictions"], "uvv")}
    signature = {("Instructions", task.form["student"]): ("", "fetched")}
    task.hand_in("", work_of(task, "").cells | fetched | signature, tmp_path / "fetched.xlsx")
    assert xltree.grade(task.folder, tmp_path / "fetched.xlsx", tmp_path / "other")[0]["predictions"] == 0
    rows = xltree.grade(task.folder, tmp_path / "work", tmp_path / "out")
    assert {row["id"]: "a copy of the class column" in row["notes"] for row in rows} == {
        "follows": False,
        "actual": True,
    }
    assert {row["id"]: row["predictions"] for row in rows} == {"follows": 5, "actual": approx(5 * 2 / 3, abs=1e-3)}
    assert "in the work of actual." in " ".join(rows.notices)


def test_feedback_opens_with_the_score_and_tells_the_verdicts_apart(tmp_path):
    task = assigned(tmp_path, "a", counts="countifs")
    graded_quickly(task, {"a": work_of(task, "a", Habits(base=math.e)).cells})
    assert feedback(task, "a")[0] == ["Score: 37.5 of 40"]
    assert text(tmp_path / "out" / "feedback" / "a.xlsx", "Feedback").count("natural logarithm") == 1
    assert "natural logarithm" in text(tmp_path / "out" / "grades.xlsx", "Steps")
    book, before = openpyxl.load_workbook(tmp_path / "out" / "feedback" / "a.xlsx"), task.form["blocks"][0]["before"]
    cells = [book["Level 1"][address] for address in (before["records"], before["terms"][0], before["impurity"])]
    assert [cell.number_format[1] for cell in cells] == ["✓", "✗", "→"]
    assert len({cell.fill.fgColor.rgb for cell in cells}) == 3
    assert not [cell for sheet in book for row in sheet for cell in row if cell.data_type == "f"]


def test_a_filled_formula_is_quoted_as_its_own_cell_shows_it(tmp_path):
    task = assigned(tmp_path, "a", counts="countifs")
    first, second = task.form["blocks"][0]["before"]["terms"]
    cells = work_of(task, "a").cells | {("Level 1", first): ("FIRST", 7.0), ("Level 1", second): ("SECOND", 7.0)}
    task.hand_in("a", cells, path := tmp_path / "work" / "a.xlsx")
    shared = f'<f t="shared" ref="{first}:{second}" si="0">C6/$E6</f>'
    rewrite_part(
        path,
        "xl/worksheets/sheet3.xml",
        lambda xml: xml.replace("<f>FIRST</f>", shared).replace("<f>SECOND</f>", '<f t="shared" si="0"/>'),
    )
    xltree.grade(task.folder, path, tmp_path / "out")
    assert [wrong_cells(task, "a")[f"Level 1!{address}"][-1] for address in (first, second)] == ["=C6/$E6", "=D6/$E6"]


def test_a_few_misread_records_in_a_large_table_are_followed_through(tmp_path):
    table = random_rows(3, 150, labelled=1, numeric=2, awkward=False)
    task, work = assigned(tmp_path, "abc", write_csv(tmp_path / "t.csv", table), levels=1), {}
    for student in task.ids:
        records = task.records(student)
        misread = [[*record[:-1], next(name for name in task.classes if name != record[-1])] for record in records[:3]]
        work[student] = Student(task, misread + records[3:], Habits(types=True)).cells
    assert {(row["impurities"], row["scores"]) for row in graded_quickly(task, work).values()} == {(10, 10)}


@pytest.mark.parametrize("advice", ["by p as well", "the node's records", "Level 1's impurity"])
def test_other_misconceptions_are_named_and_have_the_one_price(tmp_path, advice):
    """Only the cells that the misconception touches are filled, so nothing follows from them."""
    task = assigned(tmp_path, "a", "weather")
    cells, root = work_of(task, "a").cells, task.form["blocks"][0]

    def value(block, address):
        return cells[block["sheet"], address][1]

    wrong = {}
    for block in task.form["blocks"]:
        parts = [part for part in block["parts"] if (block["sheet"], part["scores"]["gain"]) in cells]
        for part in parts if "Level" in advice else ():
            gain = value(root, root["before"]["impurity"]) - value(block, part["scores"]["impurity"])
            wrong[block["sheet"], part["scores"]["gain"]] = ("", gain)
        rows = [row for part in parts for row in part["rows"]] + [block["before"]] * bool(parts)
        for row in rows if "Level" not in advice else ():
            for source, term in zip(row["sources"], row["terms"]):
                whole = value(block, (block["before"] if "node" in advice else row)["records"])
                if share := value(block, source) and value(block, source) / whole:
                    wrong[block["sheet"], term] = ("", -math.log2(share) * (share if "node" in advice else 1))
    graded_quickly(task, {"a": cells | wrong})
    ((said, cost),) = mistakes(task, "a").items()
    assert advice in said and cost == approx(2.5)


def test_picking_by_gain_where_the_ratio_decides_is_named(tmp_path):
    task, named = assigned(tmp_path, [f"s{number}" for number in range(12)], "weather", algorithm="c45", levels=1), []
    root, work = task.form["blocks"][0], {student: work_of(task, student).cells for student in task.ids}
    for student, cells in work.items():
        gains = [cells["Level 1", part["scores"]["gain"]][1] for part in root["parts"]]
        by_gain = ("", task.name(gains.index(max(gains))))
        named += [student] if by_gain != cells["Level 1", root["choice"]] else []
        cells["Level 1", root["choice"]] = by_gain
    graded_quickly(task, work)
    assert named and [student for student in work if "earlier column" in str(mistakes(task, student))] == named


def test_finding_out_in_a_block_that_nothing_divides_it_costs_nothing(tmp_path):
    table = [["a", "b", "y"], *(list(record) for record in ["pxu", "pxv", "pxu", "qxv", "qzv", "qzu", "rxv", "rzv"])]
    xltree.assign(write_csv(tmp_path / "t.csv", table), tmp_path / "task", counts="countifs")
    task = Task(tmp_path / "task")
    cells, (root, _, spare, *_) = work_of(task, "").cells, task.form["blocks"]
    leaf, naming = ("Level 1", root["parts"][0]["rows"][0]["leaf"]), spare["naming"][0]
    assert cells[leaf] == ("", "u")
    cells |= {
        leaf: ("", "split again"),
        ("Level 2", naming["question"]): ("", "a"),
        ("Level 2", naming["answer"]): ("", "p"),
    }
    task.hand_in("", cells | {("Instructions", task.form["student"]): ("", "me")}, tmp_path / "work" / "me.xlsx")
    (row,) = xltree.grade(task.folder, tmp_path / "work", tmp_path / "out")
    assert row["score"] == 40 and "Not marked" not in row["notes"]


def test_one_wrong_pick_puts_nobody_in_review_whose_formulas_are_their_own(tmp_path):
    task, work = assigned(tmp_path, [f"s{number}" for number in range(40)], counts="countifs"), {}
    for number, student in enumerate(task.ids):
        cells = work_of(task, student, Habits(root_rank=number % 2)).cells
        work[student] = {cell: (formula and f"{number}*0+{formula}", value) for cell, (formula, value) in cells.items()}
    rows = graded_quickly(task, work)
    assert sum(row["splits"] < 6 for row in rows.values()) >= 15 and not any(row["review"] for row in rows.values())
