"""One worksheet for the whole class."""

import re
import shutil
import zipfile
from pathlib import Path

import openpyxl
import pytest
from support.classes import FRAMED, roster
from support.courses import COURSES, MORNING, people, zipped
from support.engines import ENGINES, formualizer, read_values, save_with_libreoffice

import xltree

CANVAS = COURSES["canvas"]


def signed(task, typed, path, solved_for=None):
    book = openpyxl.load_workbook(task / "students" / "worksheet.xlsx")
    ((sheet, address),) = book.defined_names["StudentId"].destinations
    book[sheet][address.replace("$", "")] = typed
    for sheet in openpyxl.load_workbook(task / "keys" / f"{solved_for}.xlsx").worksheets[2:] if solved_for else ():
        for cell in (cell for row in sheet for cell in row if cell.fill.fgColor.rgb == FRAMED):
            if cell.value is not None:
                book[sheet.title][cell.coordinate] = cell.value
    book.save(path)
    return path


def records(values):
    members = {re.sub(r"\d", "", cell) for (sheet, cell), value in values.items() if "In block" in str(value)}
    return {
        cell: value
        for (sheet, cell), value in values.items()
        if sheet == "Data" and value not in ("", None) and re.sub(r"\d", "", cell) not in members
    }


def keys_records(task, student):
    return records(read_values(task / "keys" / f"{student}.xlsx"))


@pytest.mark.parametrize("engine", ENGINES)
def test_an_id_brings_up_its_own_records_and_any_other_none(engine, tmp_path):
    ids, task = ["007", "7", "Núñez.A", "0099"], tmp_path / "task"
    xltree.assign("weather-numeric", task, roster(tmp_path, ids), one_file=True, levels=1)
    typed = {"007": "007", 7: "7", " núñEZ.a ": "Núñez.A", "0099x": None, "*": None}
    if engine is formualizer:
        typed |= {99: "0099", "07": None, "Núñez.A and more": None, None: None}
    paths = [signed(task, entry, tmp_path / f"{number}.xlsx") for number, entry in enumerate(typed)]
    for (entry, student), values in zip(typed.items(), engine(paths)):
        message = values["Instructions", "B5"]
        if student:
            assert records(values) == keys_records(task, student) and message.startswith("✓")
        else:
            assert len(records(values)) == 6 and message.startswith("⚠" if entry else "Type your student id")


def test_it_holds_no_name_no_id_and_no_answer(tmp_path):
    class_list = people(30)
    xltree.assign("loan", tmp_path, CANVAS.export(class_list), one_file=True, example=True)
    (path,) = (tmp_path / "students").iterdir()
    with zipfile.ZipFile(path) as archive:
        content = b"".join(map(archive.read, archive.namelist())).decode()
    for person in class_list:
        assert not re.search(rf"\b({person.last}|0*{person.internal}|{re.escape(person.username)})\b", content)
    stored = read_values(path)
    assert {value for (sheet, _), value in stored.items() if "Level" in sheet and not isinstance(value, str)} <= {1}


@pytest.mark.wide
def test_every_kind_of_task_is_marked_as_a_personal_file_is(tmp_path):
    settings = [
        ("loan", {}),
        ("rent", {}),
        ("admissions", {}),
        ("weather", {"algorithm": "cart", "ask": "splits,leaves"}),
        ("weather-numeric", {"algorithm": "id3", "thresholds": "median", "example": True, "ignore": "outlook"}),
    ]
    drafts = []
    for number, (lesson, options) in enumerate(settings):
        xltree.assign(lesson, tmp_path / str(number), roster(tmp_path, "ab"), one_file=True, **options)
        drafts += [signed(tmp_path / str(number), s, tmp_path / f"{number}{s}.xlsx", solved_for=s) for s in "ab"]
    saved = save_with_libreoffice(drafts, tmp_path / "saved")
    for number in range(len(settings)):
        download = zipped({path.name: path.read_bytes() for path in saved[2 * number : 2 * number + 2]})
        rows = xltree.grade(tmp_path / str(number), download, tmp_path / "out")
        assert [(row["score"], row["notes"]) for row in rows] == [(rows[0]["max_score"], "")] * 2, settings[number]
    assert "Variants" not in openpyxl.load_workbook(tmp_path / "out" / "feedback" / "a.xlsx").sheetnames


def test_the_marks_go_to_the_uploader_who_typed_their_own_id(tmp_path):
    class_list, task = people(5), tmp_path / "task"
    xltree.assign("weather", task, CANVAS.export(class_list), one_file=True, levels=1)
    first, second, *_ = class_list
    entries = [first.number, second.username, first.number, None, class_list[4].number]
    drafts = [
        signed(task, entry, tmp_path / CANVAS.path(person, MORNING, "w.xlsx"), solved_for=person.number)
        for person, entry in zip(class_list, entries)
    ]
    handed = [*save_with_libreoffice(drafts[:4], tmp_path / "saved", "ods"), drafts[4]]
    rows = xltree.grade(task, zipped({path.name: path.read_bytes() for path in handed}), tmp_path / "out")
    assert [row["status"] for row in rows] == ["graded", "graded", "not their own", "no id", "no stored values"]
    assert [row["score"] for row in rows[:2]] == [40, 40]


def test_a_late_student_needs_no_new_file_until_the_room_is_used_up(run, tmp_path):
    def assign(ids):
        return run("assign", "weather", "--one-file", "--roster", roster(tmp_path, ids), "-o", "task")[2]

    task, worksheet = Path("task"), Path("task/students/worksheet.xlsx")
    assign("ab")
    handed_out, earlier = worksheet.read_bytes(), shutil.copytree(task, "earlier")
    (code,) = re.findall(r"Tell Student c to type (\S+) in place", assign("abc"))
    assert worksheet.read_bytes() == handed_out
    old_copy = signed(task, code, tmp_path / "c.xlsx", solved_for="c")
    assert "attach it again" in assign("abcdefgh") and worksheet.read_bytes() != handed_out
    typed = {code: "c", "c": "c", "h": "h"}
    new_copies = [signed(task, entry, tmp_path / f"new {entry}.xlsx") for entry in typed]
    assert list(map(records, formualizer(new_copies))) == [keys_records(task, student) for student in typed.values()]
    save_with_libreoffice([old_copy], tmp_path / "saved")
    assert xltree.grade(task, tmp_path / "saved", "out")[2]["score"] == 40
    assert f"{code}, which is for a late student" in xltree.grade(earlier, tmp_path / "saved", "early")[-1]["notes"]


def test_the_worksheet_says_if_the_id_is_an_address(tmp_path):
    xltree.assign("weather", tmp_path / "task", b"id,name\nann@example.org,Ann\n", one_file=True)
    front = openpyxl.load_workbook(tmp_path / "task/students/worksheet.xlsx", data_only=True)["Instructions"]
    assert front["B5"].value.startswith("Type your e-mail address")


@pytest.mark.parametrize(
    ("ids", "options", "message"),
    [(None, {}, "needs the class list"), ("ab", {"practice": True}, "practice"), ("aA", {}, "more than capitals")],
)
def test_what_one_file_cannot_do(ids, options, message, tmp_path):
    with pytest.raises(xltree.InputError, match=message):
        xltree.assign("loan", tmp_path / "task", ids and roster(tmp_path, ids), one_file=True, **options)
    assert not (tmp_path / "task").exists()
