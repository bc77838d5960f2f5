"""The page's logic, against the commands that it stands for."""

import io
import random
import re
import zipfile
from pathlib import Path

import pytest
from support.classes import solved
from support.engines import save_with_libreoffice, stored_results
from support.requests import Client, Controls
from support.tables import CASES

import xltree
from xltree.app import desk
from xltree.app.presets import PRESETS
from xltree.app.state import View
from xltree.options import OPTIONS, Group

STUDENTS = b"id,name\n001,Ann\n002,Bo\n"
SCORES = b"ID,Hours,Room,Passed\n" + b"".join(
    b"%d,%d,%d,%s\n" % (n + 1, n * 7 % 11, n % 3, b"no" if n * 7 % 11 < 5 else b"yes") for n in range(12)
)


def unzip(content, folder):
    zipfile.ZipFile(io.BytesIO(content)).extractall(folder)
    return folder


@pytest.mark.parametrize("lesson", xltree.lessons())
def test_each_lesson_gives_the_commands_workbook_and_no_screen_names_a_flag(lesson, tmp_path):
    client = Client().do("lesson", "lesson", lesson)
    for view in set(View) - {View.WORKBOOK}:
        assert not client.do("go", "", view).problems and not re.search(r"--[a-z]", client.text)
    (tmp_path / "page.xlsx").write_bytes(client.download("workbook.xlsx"))
    assert stored_results(tmp_path / "page.xlsx") == stored_results(xltree.build(lesson, tmp_path / "built.xlsx").path)


def test_every_option_has_a_control():
    client = Client()
    names = {control.get("name") for view in View for control in client.do("go", "", view).controls}
    wanted = {name for name, option in OPTIONS.items() if option.group is not Group.CAPACITY}
    assert wanted - names == {"ask"} and "ask-counts" in names


def test_the_presets_are_the_manuals():
    manual = (Path(__file__).parents[2] / "docs" / "other-tools.md").read_text()
    for preset in PRESETS.values():
        assert " ".join(f"{OPTIONS[name].flag} {value}" for name, value in preset.items()) in manual


def test_a_downloaded_lesson_repeats_it_all_here_and_on_the_command_line(tmp_path):
    client = Client().give("table", marks_csv=SCORES).do("preset", "preset", "scikit-learn").give("test", t_csv=SCORES)
    client.do("part", "column-2", "labels").do("node", "", "1").do("force", "force", "Room").do("set", "max_depth", "2")
    lesson, picture = client.download("lesson.zip"), client.download("tree.svg")
    expected = xltree.tree(SCORES, algorithm="cart", categorical="Room", split="1=Room", max_depth=2, test=SCORES)
    assert picture == expected.to_picture() == Client().give("table", lesson_zip=lesson).download("tree.svg")
    assert repr(xltree.tree(unzip(lesson, tmp_path) / "lesson.toml")) == repr(expected)


@pytest.mark.parametrize(
    ("column", "part", "options"),
    [
        (0, "numbers", {"use": "ID"}),
        (1, "ignored", {"ignore": "Hours"}),
        (2, "target", {"target": "Room"}),
        (1, "weight", {"weight": "Hours"}),
    ],
)
def test_a_columns_part_can_be_corrected(column, part, options):
    client = Client().do("go", "", "table").give("table", marks_csv=SCORES).do("part", f"column-{column}", part)
    assert f'<th class="{part}"' in client.page
    assert client.download("solution.html") == xltree.tree(SCORES, **options).to_html()


def test_an_error_stands_beside_its_cause_and_offers_its_fix():
    client = Client().do("set", "max_depth", "lots")
    assert client.problems == {"max_depth": "Most questions on a path needs a whole number, 0 or more, not 'lots'."}
    assert list(client.do("set", "prune", "cost").problems) == ["max_depth"]
    client.do("go", "", "table").give("table", t_csv=b"a,y,Freq\np,x,9\np,z,1\nq,x,1\nq,z,9\n")
    assert list(client.problems) == ["table-file"]
    (fix,) = [control for control in client.controls if control["tag"] == "button" and control["name"] == "weight"]
    assert not client.do(fix["data-do"], fix["name"], fix["value"]).problems
    assert "Records 20" in " ".join(client.do("go", "", "tree").text.split())


def test_no_path_is_ever_read():
    path = str(CASES / "tie.csv")
    assert "needs a share of the records" in Client().do("set", "test", path).problems["test"]
    client = Client().do("go", "", "table").give("table", lesson_toml=f"data = '{path}'".encode())
    assert "needs its table, tie.csv" in client.problems["table-file"]


def test_a_file_that_python_has_lost_is_sent_again():
    client = Client().do("paste", "paste", "a\ty\np\tx\nq\tz\n")
    desk._HELD.clear()
    assert b">z<" in client.download("tree.svg")


def test_users_text_stays_text_on_every_screen():
    evil = "<marquee onx=1>'\"&amp;</p>"
    table = f"{evil},y\n".replace(evil, '"' + evil.replace('"', '""') + '"') + "<blink>,<b>x\n--force,<i>z\n" * 4
    client = Client().give("table", **{"<marquee>_csv": table.encode()}).give("roster", r_csv=b"id,name\n1,<marquee>\n")
    client.do("node", "", "1").do("make")
    client.give("submissions", **{"<marquee>_zip": client.download("hand-out")})
    for view, sheet in [
        *((view, "") for view in View),
        *((View.WORKBOOK, name) for name in ("Data", "Level 1", "Rules")),
    ]:
        client.do("go", "", view).do("sheet", "", sheet)
        assert not Controls(client.page).tags & {"marquee", "blink", "i"} and "<marquee" in client.text


def test_homework_goes_round_with_a_late_student_and_the_kept_file_serves_grade(tmp_path):
    client = (
        Client().do("go", "", "homework").give("roster", class_csv=STUDENTS).do("ask", "ask-leaves", False).do("make")
    )
    assert client.reply["state"]["is_unsaved"]
    early = zipfile.ZipFile(io.BytesIO(client.download("hand-out")))
    later = Client().do("go", "", "homework").give("kept", kept_zip=client.download("keep"))
    assert not client.reply["state"]["is_unsaved"]
    handed_out = zipfile.ZipFile(
        io.BytesIO(later.give("late_roster", class_csv=STUDENTS + b"003,Cy\n").download("hand-out"))
    )
    assert sorted(handed_out.namelist()) == [*early.namelist(), "003.xlsx"] and handed_out.read(
        "001.xlsx"
    ) == early.read("001.xlsx")

    (tmp_path / "kept.zip").write_bytes(later.download("keep"))
    solved(unzip(later.download("keep"), tmp_path / "task"), "003").save(tmp_path / "003.xlsx")
    save_with_libreoffice([tmp_path / "003.xlsx"], tmp_path / "in")
    (tmp_path / "in" / "001.xlsx").write_bytes(early.read("001.xlsx"))
    rows = xltree.grade(tmp_path / "kept.zip", tmp_path / "in", tmp_path / "out")
    assert [row["score"] for row in rows] == [0, None, 36]
    later.do("go", "", "marking").give(
        "submissions", **{path.name: path.read_bytes() for path in (tmp_path / "in").iterdir()}
    )
    marks = zipfile.ZipFile(io.BytesIO(later.download("marks.zip")))
    assert marks.read("grades.csv") == (tmp_path / "out" / "grades.csv").read_bytes()
    assert "Score: 36 of 36" in later.do("book", "", "feedback/003.xlsx").text


def test_nothing_of_one_homework_is_lost_or_passed_on_to_the_next():
    client = Client().do("go", "", "homework").give("roster", class_csv=STUDENTS).do("make")
    client.give("late_roster", class_csv=STUDENTS + b"003,Cy\n")
    client.give("submissions", work_zip=client.download("hand-out")).do("marking", "out_of", "7")
    assert "Download the file to keep first" in client.do("make", "make").problems["make"]
    client.download("keep")
    assert client.reply["download"]["name"].endswith("-class-of-3-keep.zip")
    assert "3 students" in client.do("make").text and "can be marked only with weather-" in client.questions[0]
    assert not client.reply["state"]["marking"] and "submissions" not in client.reply["state"]["files"]


def test_homework_from_a_kept_file_is_not_taken_for_that_of_the_table():
    kept = Client().do("lesson", "lesson", "loan").do("make").download("keep")
    client = Client().do("go", "", "homework").do("make").give("kept", old_zip=kept)
    assert "This is the homework in old.zip" in client.text and "not yet downloaded" in client.questions[0]
    assert "Give it under Marking" in client.do("go", "", "table").give("table", old_zip=kept).problems["table-file"]


def test_a_mistyped_threshold_leaves_the_tree_and_its_box():
    client = Client().give("table", t_csv=SCORES).do("node", "", "1")
    before = client.download("tree.svg")
    assert "Give a number" in client.do("force", "threshold", "Hours<=abc").problems["threshold"]
    assert client.download("tree.svg") == before


def test_a_lessons_tables_are_not_taken_for_one_another():
    lesson = b"data = 'train/t.csv'\ntest = 'test/t.csv'"
    assert (
        "have one name"
        in Client().do("go", "", "table").give("table", l_toml=lesson, t_csv=SCORES).problems["table-file"]
    )


TYPED = ["", "", "", "1", "2", "3", "0.3", "-1", "x", "TP=5,FP=-9", "outlook", "1=windy", "A1:C9"]
FILES = [SCORES, STUDENTS, b"", b"PK\x03\x04broken", b"\xff\xfe\x00"]


@pytest.mark.parametrize("seed", [*range(3), *(pytest.param(seed, marks=pytest.mark.wide) for seed in range(3, 20))])
def test_no_use_of_the_controls_breaks_the_page_or_hides_an_error(seed):
    rng, client = random.Random(seed), Client()
    for _ in range(50):
        control = rng.choice([control for control in client.controls if control.get("name") != "live.xlsx"])
        if "data-node" in control:
            client.do("node", "", control["data-node"])
        elif control.get("type") == "file":
            client.give(control["name"], file_csv=rng.choice(FILES))
        elif control["tag"] == "button":
            client.do(control["data-do"], control["name"], control["value"])
        else:
            values = [True, False] if control.get("type") == "checkbox" else control["choices"] or TYPED
            client.do(control["data-do"], control["name"], rng.choice(values))
        assert len(client.problems) <= 1 and not re.search(r"--[a-z]", " ".join(client.problems.values()))
        assert client.problems or "once the error is put right" not in client.text
        if client.problems and rng.random() < 0.5:
            client.do("lesson", "lesson", rng.choice(list(xltree.lessons())))
