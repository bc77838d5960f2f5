"""Class lists."""

from pathlib import Path

import pandas
import pytest
from support.courses import COURSES, as_csv, people
from support.shapes import rows

import xltree
from xltree.classroom.course_systems.exports import read_roster
from xltree.classroom.course_systems.roster import Roster
from xltree.options import Options

EXPORTS = Path(__file__).parent / "exports"
NUMBERS, USERNAMES = ["0012345", "0012346", "0012347"], ["s.one", "s.two", "s_three"]
EMAILS = [f"{username}@example.edu" for username in USERNAMES]


def read(source, earlier=None, **options):
    return read_roster(source, Options(**options), earlier or Roster(), [])


@pytest.mark.parametrize(
    ("file", "said", "ids", "name", "maxima"),
    [
        ("canvas", "Canvas gradebook of 3 students, with ids from 'SIS User ID'", NUMBERS, "Twö, Student", [10, 20]),
        ("moodle_gradebook", "gradebook of 3 students, with ids from 'Email address'", EMAILS, "Student Twö", []),
        ("moodle_grading_worksheet", "grading worksheet of 3 students", EMAILS, "Student Twö", [20]),
        ("blackboard", "'Username' and names from 'First Name' and 'Last Name'", USERNAMES, "Student Twö", [20]),
        ("brightspace", "Brightspace export of 3 students, with ids from 'Org", NUMBERS, "Student Twö", [20]),
    ],
)
def test_each_export_as_downloaded(run, file, said, ids, name, maxima):
    status, _, notices = run("assign", "weather", "--roster", EXPORTS / f"{file}.csv", "-o", "task")
    assert status == 0 and said in notices
    assert sorted(path.stem for path in Path("task/students").iterdir()) == ids
    assert rows(Path("task/students", f"{ids[1]}.xlsx"), "Instructions")[3:5] == [
        ["Student id", ids[1]],
        ["Name", name],
    ]
    assert [item.maximum for item in read(EXPORTS / f"{file}.csv").items] == maxima
    assert "7.5" not in Path("task/grading/assignment.json").read_text()


def test_canvas_with_two_name_columns_and_a_test_student_in_another_language():
    header = ["LastName", "FirstName", "ID", "SIS User ID", "SIS Login ID", "Section"]
    table = [["Student", "Test", 1, "07", "real", "A"], ["Schüler", "Test", 2, "", "8a7f3e21" * 5, "A"]]
    assert [(member.id, member.name) for member in read(as_csv([header, *table])).members] == [("07", "Test Student")]


def test_another_column_may_be_the_id_and_the_system_is_still_known():
    roster = read(EXPORTS / "canvas.csv", id_column="id")
    assert [member.id for member in roster.members] == ["4101", "4102", "4103"] and len(roster.items) == 2


def test_any_table_with_named_columns():
    frame = pandas.DataFrame({"Matrikel": ["007", "7"], "Vorname": ["Ana", "Bo"], "Nachname": ["Ruiz", "Li"]})
    roster = read(frame, id_column="matrikel", name_column=("Vorname,Nachname",))
    assert [(member.id, member.name) for member in roster.members] == [("007", "Ana Ruiz"), ("7", "Bo Li")]


def test_a_late_student_without_a_number_changes_nobody_elses_id():
    *early, late = people(5)
    export = COURSES["canvas"].export([*early, late]).replace(late.number.encode(), b"")
    assert [member.id for member in read(export).members] == [person.username for person in (*early, late)]
    later = read(export, earlier=read(COURSES["canvas"].export(early)))
    assert [member.id for member in later.members] == [*(person.number for person in early), late.username]


def test_a_guessed_encoding_is_said_and_can_be_corrected(run):
    Path("roster.csv").write_bytes("id,name\n1,Núñez\n".encode("cp1252"))
    Path("table.csv").write_text("Año,y\n" + "sí,a\nno,b\n" * 5, "utf-8")
    notices = run("assign", "table.csv", "--roster", "roster.csv", "-o", "task")[2]
    assert "roster.csv: Read as" in notices and "Check these names: Nú" in notices
    assert (
        "Read as" not in run("assign", "table.csv", "--roster", "roster.csv", "-o", "task", "--encoding", "cp1252")[2]
    )
    assert ["Name", "Núñez"] in rows(Path("task/students/1.xlsx"), "Instructions")
    assert rows(Path("task/students/1.xlsx"), "Data")[0][1] == "Año"
    assert xltree.grade("task", "task/keys", "out")[0]["name"] == "Núñez"
