"""An invented class, and each course system's files for it. Nothing here uses xltree's descriptions of them."""

import csv
import io
import re
import zipfile
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime

FIRST_NAMES = [
    "Zoë",
    "José",
    "Mei",
    "Ann-Marie",
    "Łukasz",
    "Nguyễn Văn",
    "Olu",
    "Søren",
    "Priya",
    "明",
    "D'Arcy",
    "Sam",
]
LAST_NAMES = ["Núñez", "O'Neil", "van der Berg", "Müller", "Li", "Smith-Jones", "Şahin", "Okoro", "Dvořák", "Silva"]


@dataclass(frozen=True)
class Person:
    first: str
    last: str
    number: str
    username: str
    internal: int  # the system's own number for them

    @property
    def name(self):
        return f"{self.first} {self.last}"

    @property
    def email(self):
        return f"{self.username}@example.edu"


def people(count):
    """Two pairs are namesakes. Each one's internal number is the next one's student number, less its zeros."""
    names = [(first, last) for last in LAST_NAMES for first in FIRST_NAMES][:count]
    names[1], names[3] = names[0], names[2]
    usernames = [["s.", "s_", "x_s_"][n % 3] + str(n // 3) for n in range(count)]
    return [Person(*names[n], f"00{4100 + n}", usernames[n], 4101 + n) for n in range(count)]


def as_csv(rows, encoding="utf-8", **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue().encode(encoding)


def zipped(files):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return stream.getvalue()


@dataclass(frozen=True)
class Course:
    export: Callable  # of some people, as bytes
    id: Callable  # the one that xltree should take for a person
    path: Callable  # in the zip, for a person, a time and a file's name
    extras: Callable  # what the system adds for a person and a time
    header: list  # of the import
    row: Callable  # of the import, for a person and a score out of 20
    tells_attempts: bool = False


def canvas_export(class_list, points=("10.00", "20.00"), **dialect):
    header = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Week 2 (550)", "Week 3 (551)", "Final Score"]
    rows = [[f"{p.last}, {p.first}", p.internal, p.number, p.username, "A", "9", "", "90"] for p in class_list]
    above = [[""] * 6 + ["Manual Posting", ""], ["    Points Possible", "", "", "", "", *points, "(read only)"]]
    return as_csv([header, *above, *rows, ["Student, Test", 4999, "", "8a7f3e", "A", "", "", ""]], **dialect)


def canvas_path(person, time, file):
    late = "_LATE" if time.day > 10 else ""
    # The attachment's number is a classmate's id.
    return (
        re.sub(r"\W", "", person.last + person.first).lower() + f"{late}_{person.internal}_{person.internal + 1}_{file}"
    )


def worksheet_export(class_list):
    header = ["Identifier", "Full name", "Email address", "Status", "Grade", "Maximum Grade", "Grade can be changed"]
    header += ["Last modified (submission)", "Last modified (grade)", "Feedback comments"]
    rows = [
        [f"Participant {p.internal}", p.name, p.email, "", "", "20.00", "Yes", "-", "-", "Keep"] for p in class_list
    ]
    return as_csv([header, *rows], "utf-8-sig")


def gradebook_export(class_list):
    header = [
        "First name",
        "Last name",
        "ID number",
        "Email address",
        "Quiz: Week 2 (Real)",
        "Assignment: Week 3 (Real)",
    ]
    rows = [
        [p.first, p.last, p.number if n % 7 else "", p.email, "9.00", "-", "9.00"] for n, p in enumerate(class_list)
    ]
    return as_csv([[*header, "Course total (Real)"], *rows])


def moodle_path(person, time, file):
    return f"{person.name}_{person.internal}_assignsubmission_file/{file}"


def moodle_extras(person, time):
    return [f"{person.name}_{person.internal}_assignsubmission_onlinetext/onlinetext.html"]


def blackboard_export(class_list):
    header = ["Last Name", "First Name", "Username", "Student ID", "Total [Total Pts: up to 30 Score] |1"]
    header += ["Week 2 [Total Pts: 10 Score] |534282", "Week 3 [Total Pts: 20 Score] |534283"]
    rows = [[p.last, p.first, p.username, p.number, "9", "9", "Needs Grading"] for p in class_list]
    return as_csv([header, *rows], "utf-16", delimiter="\t", quoting=csv.QUOTE_ALL)


def blackboard_stem(person, time):
    return f"Week_3_{person.username}_attempt_{time:%Y-%m-%d-%H-%M-%S}"


def brightspace_export(class_list):
    header = ["OrgDefinedId", "Username", "Last Name", "First Name", "Week 2 Points Grade <Numeric MaxPoints:10>"]
    header += ["Week 3 Points Grade <Numeric MaxPoints:20 Weight:5>", "End-of-Line Indicator"]
    return as_csv([header, *([f"#{p.number}", f"#{p.username}", p.last, p.first, "9", "", "#"] for p in class_list)])


def brightspace_path(person, time, file):
    when = f"{time:%b} {time.day}, {time.year} {time.hour % 12 or 12}{time:%M %p}"
    return f"{person.internal}-88 - {person.name} - {when}{' - ' if person.internal % 2 else '/'}{file}"


COURSES = {
    "canvas": Course(
        canvas_export,
        lambda p: p.number,
        canvas_path,
        lambda p, time: [canvas_path(p, time, "text.html")],
        ["Student", "ID", "Section", "Week 3 (551)"],
        lambda p, score: [f"{p.last}, {p.first}", str(p.internal), "A", score],
    ),
    "moodle-worksheet": Course(
        worksheet_export,
        lambda p: p.email,
        moodle_path,
        moodle_extras,
        ["Identifier", "Full name", "Grade", "Last modified (grade)"],
        lambda p, score: [f"Participant {p.internal}", p.name, score, "-"],
    ),
    "moodle-gradebook": Course(
        gradebook_export,
        lambda p: p.email,
        moodle_path,
        moodle_extras,
        ["Email address", "Assignment: Week 3 (Real)"],
        lambda p, score: [p.email, score],
    ),
    "blackboard": Course(
        blackboard_export,
        lambda p: p.username,
        lambda p, time, file: f"{blackboard_stem(p, time)}_{file}",
        lambda p, time: [f"{blackboard_stem(p, time)}.txt"],
        ["Last Name", "First Name", "Username", "Week 3 [Total Pts: 20 Score] |534283"],
        lambda p, score: [p.last, p.first, p.username, score],
        tells_attempts=True,
    ),
    "brightspace": Course(
        brightspace_export,
        lambda p: p.number,
        brightspace_path,
        lambda p, time: ["index.html"],
        ["OrgDefinedId", "Username", "Week 3 Points Grade <Numeric MaxPoints:20 Weight:5>", "End-of-Line Indicator"],
        lambda p, score: [f"#{p.number}", f"#{p.username}", score, "#"],
        tells_attempts=True,
    ),
}

# As text, the earlier would sort last.
MORNING, AFTERNOON, NEXT_WEEK = datetime(2026, 9, 3, 10, 5), datetime(2026, 9, 3, 13, 5), datetime(2026, 9, 11, 9, 0)
