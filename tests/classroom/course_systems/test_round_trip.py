"""From each system's export to the files that go back to it."""

import csv
import io
import zipfile
from dataclasses import replace
from pathlib import Path

import pytest
from support.courses import AFTERNOON, COURSES, MORNING, NEXT_WEEK, as_csv, canvas_export, people, zipped
from support.shapes import rows as sheet_rows

import xltree
from xltree import InputError

each_course = pytest.mark.parametrize("course", COURSES.values(), ids=COURSES)
CANVAS, BRIGHTSPACE, WORKSHEET = COURSES["canvas"], COURSES["brightspace"], COURSES["moodle-worksheet"]


class Class:
    def __init__(self, folder, course, size, roster=None, **options):
        self.task, self.out, self.course, self.people = folder / "task", folder / "out", course, people(size)
        self.done = xltree.assign("weather", self.task, roster or course.export(self.people), levels=1, **options)

    def right(self, person):
        return (self.task / "keys" / f"{self.course.id(person)}.xlsx").read_bytes()

    def untouched(self, person):
        return (self.task / "students" / f"{self.course.id(person)}.xlsx").read_bytes()

    def path(self, person, time=MORNING, file="work.xlsx"):
        return self.course.path(person, time, file)

    def grade(self, files, **options):
        self.rows = xltree.grade(self.task, zipped(files), self.out, **options)
        return [(row["status"], row["score"]) for row in self.rows]

    def upload(self, **dialect):
        return list(csv.reader((self.out / "upload.csv").read_text("utf-8-sig").splitlines(), **dialect))


@each_course
def test_a_class_of_120(course, tmp_path):
    room = Class(tmp_path, course, 120)
    _, _, _, damaged, absent, wordy, borrower, lender, twice, late, essayist, robbed, thief, *_ = room.people
    expected, files = {}, {}
    for number, person in enumerate(room.people):
        files |= dict.fromkeys(course.extras(person, MORNING) if person is not absent else [], "Dear professor")
        if person not in (absent, wordy, robbed):
            is_right = number % 5 != 1
            path = room.path(person, NEXT_WEEK if person is late else MORNING)
            files[path] = room.right(person) if is_right else room.untouched(person)
        expected[person] = ("missing", None) if person in (absent, wordy, robbed) else ("graded", 40 * is_right)
    files[room.path(damaged)], expected[damaged] = room.right(damaged)[:2000], ("corrupt", None)
    files[room.path(borrower)], expected[borrower] = room.right(lender), ("not their own", None)
    files[room.path(thief)], expected[thief] = room.right(robbed), ("not their own", None)
    files[room.path(essayist, AFTERNOON, "essay.pdf")] = "%PDF"
    files[room.path(twice, AFTERNOON, "again.xlsx")] = room.untouched(twice)
    expected[twice] = ("graded", 0) if course.tells_attempts else ("duplicate", None)

    out_of = 20 if course is COURSES["moodle-gradebook"] else None
    assert room.grade(files, item="week 3", out_of=out_of) == list(expected.values())
    assert [row["id"] for row in room.rows] == [course.id(person) for person in room.people]
    rows = dict(zip(room.people, room.rows))
    assert [person for person in rows if rows[person]["review"]] == [borrower, thief]
    assert f"({course.id(lender)}), and would score 40." in rows[borrower]["review"]
    assert "would score 40" in rows[twice]["notes"] and ("latest of 2" in rows[twice]["notes"]) == course.tells_attempts
    assert ("as late" in rows[late]["notes"]) == (course is CANVAS)

    scores = {person: score for person, (_, score) in expected.items() if score is not None}
    assert room.upload() == [course.header, *(course.row(person, str(score // 2)) for person, score in scores.items())]
    counted = {late: room.path(late, NEXT_WEEK), twice: room.path(twice, AFTERNOON, "again.xlsx")}
    with zipfile.ZipFile(room.out / "feedback.zip") as archive:
        assert archive.namelist() == [counted.get(person, room.path(person)) for person in scores]
        for person, name in zip(scores, archive.namelist()):
            assert archive.read(name) == (room.out / "feedback" / f"{course.id(person)}.xlsx").read_bytes()


@each_course
def test_a_plain_roster_still_tells_who_uploaded(course, tmp_path):
    """Its ids are the system's own numbers for other students."""
    roster = as_csv([["id", "name"], *([person.internal + 1, person.name] for person in people(9)[4:])])
    if course is COURSES["blackboard"]:
        roster = as_csv([["id", "name"], *([person.username, person.name] for person in people(9)[4:])])
    room = Class(tmp_path, course, 9, roster)
    keys = [(room.task / "keys" / f"{student}.xlsx").read_bytes() for student in room.done.written]
    handed = [keys[0], keys[0], b"PK damaged", keys[3]]
    outcomes = room.grade({room.path(person): file for person, file in zip(room.people[4:], handed)})
    assert [status for status, _ in outcomes] == ["graded", "not their own", "corrupt", "graded", "missing"]
    assert not (room.out / "upload.csv").exists() and (room.out / "feedback.zip").exists()


@pytest.mark.parametrize("course", [CANVAS, BRIGHTSPACE], ids=["by key", "by name"])
def test_a_stranger_earns_nobody_marks(course, tmp_path):
    room = Class(tmp_path, course, 6)
    *_, present, absent, one, other = people(8)
    files = {room.path(present): room.right(present), room.path(one): room.right(present)}
    outcomes = room.grade(files | {room.path(other): room.right(absent)})
    assert outcomes[4:] == [("graded", 40), ("missing", None), ("not their own", None), ("not their own", None)]
    assert all("not on the class list" in row["review"] and not row["id"] for row in room.rows[6:])


def test_namesakes_who_hand_in_one_worksheet_are_left_to_the_instructor(tmp_path):
    room = Class(tmp_path, BRIGHTSPACE, 4)
    first, second, third, fourth = room.people
    files = {room.path(first): room.right(first), room.path(second, AFTERNOON): room.right(first)}
    outcomes = room.grade(files | {room.path(third): b"PK", room.path(fourth): b"PK"})
    assert [status for status, _ in outcomes] == ["duplicate", "missing", "missing", "missing", "corrupt", "corrupt"]
    assert all("the same name" in room.rows[row]["review"] for row in (0, 4, 5))


def test_a_damaged_latest_attempt_gets_no_score_and_the_earlier_one_a_note(tmp_path):
    room = Class(tmp_path, COURSES["blackboard"], 4)
    person = room.people[0]
    assert room.grade({room.path(person): room.right(person), room.path(person, AFTERNOON): b"PK"})[0][0] == "corrupt"
    assert "would score 40" in room.rows[0]["notes"]


def test_anonymous_marking_goes_by_the_worksheets(tmp_path):
    room = Class(tmp_path, CANVAS, 4)
    names = ["anon_a1B2c_900_work.xlsx", "LATE_anon_04102_901_work.xlsx"]
    assert room.grade(dict(zip(names, map(room.right, room.people[2:]))))[2:] == [("graded", 40)] * 2
    assert zipfile.ZipFile(room.out / "feedback.zip").namelist() == names


def test_a_download_may_be_unpacked_or_hold_a_students_own_zip(tmp_path):
    room = Class(tmp_path, CANVAS, 4)
    first, second = room.people[:2]
    inner = {room.path(first, file="all.zip"): zipped({"a/work.xlsx": room.right(first)})}
    files = {f"export_2026_09_03/{name}": file for name, file in (inner | {room.path(second): b"PK"}).items()}
    assert room.grade(files)[:2] == [("graded", 40), ("corrupt", None)]
    assert zipfile.ZipFile(room.out / "feedback.zip").namelist() == [room.path(first, file="all.xlsx")]


def test_names_in_a_zip_that_does_not_say_it_is_utf_8(tmp_path):
    room = Class(tmp_path, BRIGHTSPACE, 5)
    name = room.path(room.people[4]).encode()
    download = zipped({"x" * len(name): b"PK"}).replace(b"x" * len(name), name)
    assert xltree.grade(room.task, download, room.out)[4]["status"] == "corrupt"


def test_without_an_item_the_columns_are_listed_and_no_upload_is_left(tmp_path):
    room = Class(tmp_path, CANVAS, 4)
    files = {room.path(person): room.right(person) for person in room.people}
    room.grade(files, item="Week 2 (550)")
    assert room.upload()[1][-1] == "10" and "holds marks already" in " ".join(room.rows.notices)
    room.grade(files)
    assert "'Week 2' or 'Week 3'" in room.rows.notices[0]
    assert sorted(path.name for path in room.out.glob("[!.]*")) == [
        "feedback",
        "feedback.zip",
        "grades.csv",
        "grades.xlsx",
    ]
    with pytest.raises(InputError, match="Did you mean 'Week 3'"):
        room.grade(files, item="Wek 3")


def test_a_newer_export_brings_the_column_and_its_way_of_writing_numbers(tmp_path):
    room = Class(tmp_path, CANVAS, 4, as_csv([["id"], *([person.number] for person in people(4))]))
    export = canvas_export(room.people[1:], points=("10,00", "7,50"), delimiter=";")
    room.grade({room.path(person): room.right(person) for person in room.people}, roster=export, item="Week 3")
    assert room.upload(delimiter=";")[1:] == [CANVAS.row(person, "7,5") for person in room.people[1:]]


def test_one_table_for_everybody_goes_to_its_uploaders(tmp_path):
    xltree.assign("weather", tmp_path / "task")
    key = (tmp_path / "task" / "keys" / "worksheet.xlsx").read_bytes()
    download = zipped({CANVAS.path(person, MORNING, "work.xlsx"): key for person in people(4)})
    rows = xltree.grade(tmp_path / "task", download, tmp_path / "out", roster=CANVAS.export(people(4)))
    assert [(row["id"], row["score"]) for row in rows] == [(person.number, 40) for person in people(4)]


def test_moodles_handout_gives_each_participant_their_worksheet(tmp_path):
    room = Class(tmp_path, WORKSHEET, 4)
    xltree.assign("weather", room.task, WORKSHEET.export(people(5)), levels=1)
    with zipfile.ZipFile(room.task / "handout.zip") as archive:
        for person, name in zip(people(5), archive.namelist(), strict=True):
            assert name.split("_", 4)[1:] == [str(person.internal), "assignsubmission", "file", "/worksheet.xlsx"]
            assert archive.read(name) == room.untouched(person)


def test_a_moodle_in_another_language(run, tmp_path):
    class_list = people(6)
    table = [[f"Teilnehmer/in{person.internal}", person.name, person.email, ""] for person in class_list]
    Path("bewertungen.csv").write_bytes(as_csv([["Kennung", "Vollständiger Name", "E-Mail", "Bewertung"], *table]))
    status, _, error = run("assign", "weather", "--roster", "bewertungen.csv", "-o", "task")
    assert status == 2 and "--id-column" in error and "Kennung" in error
    naming = ["--id-column", "E-Mail", "--name-column", "Vollständiger Name"]
    assert run("assign", "weather", "--roster", "bewertungen.csv", "-o", "task", *naming)[0] == 0
    key = Path("task/keys", f"{class_list[4].email}.xlsx")
    Path("all.zip").write_bytes(
        zipped({WORKSHEET.path(p, MORNING, "a.xlsx"): key.read_bytes() for p in class_list[4:]})
    )
    status, result, _ = run("grade", "task", "all.zip", "-o", "out", "--item", "Bewertung", "--out-of", 15)
    assert status == 0 and "1  not their own" in result
    assert Path("out/upload.csv").read_text().splitlines() == ["E-Mail,Bewertung", f"{class_list[4].email},15"]
    assert ["Name", class_list[4].name] in sheet_rows(key, "Instructions")


def test_an_unreadable_file_goes_by_the_id_in_its_name(tmp_path):
    xltree.assign("weather", tmp_path / "task", io.BytesIO(b"id\nj.doe\ndoe\n7\n17\n"), levels=1)
    rows = xltree.grade(tmp_path / "task", zipped({"hw j.doe (2).xlsx": b"PK", "17.xlsx": b"PK"}), tmp_path / "out")
    assert [row["status"] for row in rows] == ["corrupt", "missing", "missing", "corrupt"]


def test_a_whole_grading_worksheet_is_known_in_any_language(tmp_path):
    header = ["ID", "Vollständiger Name", "E-Mail-Adresse", "Status", "Bewertung", "Bestwertung", "Änderbar"]
    header += ["Zuletzt geändert (Abgabe)", "Zuletzt geändert (Bewertung)", "Feedback als Kommentar"]
    rest = ["", "", "7,50", "Ja", "Montag, 7. September 2026, 10:05", "-", ""]
    table = [[f"Teilnehmer/in{person.internal}", person.name, person.email, *rest] for person in people(4)]
    room = Class(tmp_path, WORKSHEET, 4, as_csv([header, *table]))
    first, namesake, *_ = room.people
    assert room.grade({room.path(person): room.right(first) for person in (first, namesake)})[:2] == [
        ("graded", 40),
        ("not their own", None),
    ]
    assert room.upload() == [[*header[:2], header[4], header[8]], [*table[0][:2], "7,5", "-"]]
    assert room.done.hand_out == "handout.zip"


def test_a_newer_plain_list_is_read_by_the_columns_named_before(tmp_path):
    export = as_csv([["ID", "Mail", "Wer"], *([p.number, p.email, p.name] for p in people(6)[4:])])
    room = Class(tmp_path, WORKSHEET, 6, export, id_column="Mail", name_column="Wer")
    outcomes = room.grade({room.path(room.people[4]): room.right(room.people[5])}, roster=export)
    assert outcomes == [("not their own", None), ("missing", None)]


def test_a_username_is_not_taken_for_the_end_of_another(tmp_path):
    room = Class(tmp_path, COURSES["blackboard"], 5)
    files = {room.path(person): room.right(person) for person in room.people}
    victim = room.people[0]
    files[room.path(replace(victim, username=f"a_{victim.username}"), AFTERNOON)] = room.untouched(victim)
    assert room.grade(files) == [("graded", 40)] * 5 + [("not their own", None)]


def test_an_excused_student_stays_excused_and_emailed_work_counts(tmp_path):
    export = CANVAS.export(people(4)).replace(b"A,9,,90", b"A,9,EX,90", 1)
    room = Class(tmp_path, CANVAS, 4, export)
    *uploaded, emailed = room.people
    download = zipped({room.path(person): room.right(person) for person in uploaded})
    room.grade({"submissions.zip": download, "week_3_2026_final.xlsx": room.right(emailed)}, item="Week 3")
    assert room.upload()[1:] == [CANVAS.row(person, "20") for person in room.people[1:]]


def test_a_grading_worksheet_with_another_assignments_numbers(tmp_path):
    room = Class(tmp_path, WORKSHEET, 6)
    person = room.people[5]
    outcomes = room.grade({room.path(replace(person, internal=person.internal - 1)): room.right(person)})
    assert outcomes[4:] == [("missing", None), ("graded", 40)]
    assert "another course's or assignment's" in " ".join(room.rows.notices)
