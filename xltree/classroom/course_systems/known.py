"""The course systems, as their documentation and source describe their files. To add one, list it in SYSTEMS."""

import re
from collections.abc import Sequence
from datetime import datetime

from dateutil import parser

from xltree.classroom.course_systems.system import KEY, SCORES, TITLE, Cells, Download, System


def _is_canvas_test_student(cells: Cells) -> bool:
    """In another language it has another name, but its login is always a long hash."""
    if cells.get("SIS User ID"):
        return False
    name = cells.get("Student") or f"{cells.get('LastName')}, {cells.get('FirstName')}"
    return name in ("Student, Test", "Test Student") or bool(
        re.fullmatch("[0-9a-f]{40}", cells.get("SIS Login ID", ""))
    )


def _points_possible(rows: Sequence[Cells], heading: str) -> str:
    """The last of the rows above the students."""
    above = [row[heading] for row in rows if not row["ID"]]
    return above[-1] if above else ""


CANVAS = System(
    code="canvas",
    export="a Canvas gradebook",
    signs=["Student|LastName", "ID", "Section"],
    ids={"SIS User ID": "student number", "SIS Login ID": "login", "ID": "Canvas id"},
    key="ID",
    names=[["Student"], ["FirstName", "LastName"]],
    has_rows_above=True,
    is_pretend=_is_canvas_test_student,
    item=r"(?P<title>.+) \(\d+\)",
    maximum=_points_possible,
    is_exempt=lambda cells, item: cells[item] in ("EX", "N/A"),
    download=Download(
        name=r"(?:(?:LATE_)?anon_[a-z0-9]+|(?P<name>.*?)(?P<late>_LATE)?_(?P<key>\d+))_(?:\d+_.+|(?:text|link)\.html)",
        extras=r".*_(text|link)\.html",
        is_distinctive=False,
    ),
    upload=["Student", "ID", "Section", SCORES],
    stand_ins={"Student": "{name}", "Section": ""},
    marks_step="In Canvas, import upload.csv under Grades.",
    feedback_step="Give feedback.zip to the assignment's Re-Upload Submissions.",
)

_MOODLE_DOWNLOAD = Download(
    name=r"(?:Participant|(?P<name>.*?))_(?P<key>\d+)_assignsubmission_.+",
    extras=r".*_\d+_assignsubmission_(?!file).*",
)
_MOODLE_IDS = {"ID number": "ID number", "Email address": "email address", "Username": "username"}
_MOODLE_FEEDBACK = "Give feedback.zip to the assignment's Upload multiple feedback files in a zip."


def _translated_worksheet(headings: Sequence[str], rows: Sequence[Sequence[str]]) -> dict[str, str]:
    """In any language it starts with numbered participants, and has the grade just before its maximum."""

    def columns_like(pattern: str) -> list[int]:
        return [
            column
            for column in range(len(headings))
            if all(re.fullmatch(pattern, row[column]) for row in rows) and headings[column]
        ]

    maxima, dates = columns_like(r"\d+[.,]\d\d"), columns_like(r"-|.*20\d\d.*\d[:.]\d\d.*")
    if len(dates) < 2 or not maxima or 0 not in columns_like(r"\D{3,}\d+"):
        return {}
    english = {
        "Identifier": 0,
        "Grade": maxima[-1] - 1,
        "Maximum grade": maxima[-1],
        "Last modified (grade)": dates[-1],
    }
    if emails := columns_like(".+@.+"):  # under blind marking there are none, and no names
        english |= {"Full name": 1, "Email address": emails[0]}
    return {name: headings[column] for name, column in english.items()}


MOODLE_WORKSHEET = System(
    code="moodle-worksheet",
    export="a Moodle grading worksheet",
    signs=["Identifier", "Grade", r"Last modified \(grade\)"],
    ids={**_MOODLE_IDS, "Identifier": "participant number"},
    key="Identifier",
    prefixes={"Identifier": r"\D*"},
    translate=_translated_worksheet,
    names=[["Full name"]],
    item="(?P<title>Grade)",
    maximum=lambda rows, heading: rows[0].get("Maximum grade", ""),
    is_one_item=True,
    is_exempt=lambda cells, item: cells.get("Grade can be changed") == "No",
    download=_MOODLE_DOWNLOAD,
    upload=["Identifier", "Full name", SCORES, "Last modified (grade)"],
    # Versions before 4.1 need the last underscore, and later ones allow it.
    folder="{name}_{key}_assignsubmission_file_",
    marks_step="In Moodle, give upload.csv to the assignment's Upload grading worksheet.",
    feedback_step=_MOODLE_FEEDBACK,
)

MOODLE_GRADEBOOK = System(
    code="moodle-gradebook",
    export="a Moodle gradebook",
    signs=["First name", "Last name|Surname", "ID number|Last downloaded from this course"],
    ids=_MOODLE_IDS,
    names=[["First name", "Last name"], ["First name", "Surname"]],
    item=r"(?:\w+: )?(?P<title>.+)(?<! total) \(Real\)",
    download=_MOODLE_DOWNLOAD,
    upload=[*_MOODLE_IDS, SCORES],
    is_mapped_by_hand=True,
    marks_step="In Moodle, import upload.csv under Grades.",
    feedback_step=_MOODLE_FEEDBACK,
)

BLACKBOARD = System(
    code="blackboard",
    export="a Blackboard Grade Center",
    signs=["Last Name", "First Name", "Username"],
    ids={"Username": "username", "Student ID": "student number"},
    key="Username",
    names=[["First Name", "Last Name"]],
    is_pretend=lambda cells: cells["Username"].endswith("_previewuser"),
    item=r"(?P<title>.+) \[Total Pts: (?P<maximum>[\d.,]+) Score\] ?\|\d+",
    download=Download(
        name=rf"(?P<title>{TITLE})_(?P<key>{KEY})_attempt_(?P<attempt>\d{{4}}(?:-\d\d){{5}}).*",
        extras=r".*_attempt_\d{4}(-\d\d){5}\.txt",
        read_attempt=lambda text: datetime.strptime(text, "%Y-%m-%d-%H-%M-%S"),
    ),
    upload=["Last Name", "First Name", "Username", SCORES],
    encoding="utf-8-sig",
    marks_step="In Blackboard, give upload.csv to Upload, under Work Offline.",
    feedback_step="Blackboard takes no zip, so attach each file of feedback.zip to its attempt.",
)


def _brightspace_time(text: str) -> datetime:
    """Such as `Sep 3, 2026 105 PM`, since a file's name cannot hold the colon."""
    if re.match(r"\d\d?\W\d\d?\W", text):
        raise ValueError("the day and the month may be either way round")
    return parser.parse(
        re.sub(r" (\d\d?)[_.]?(\d\d)( ?[AP]M)?$", r" \1:\2\3", text, flags=re.IGNORECASE), ignoretz=True
    )


BRIGHTSPACE = System(
    code="brightspace",
    export="a Brightspace export",
    signs=["OrgDefinedId|Username", "End-of-Line Indicator"],
    ids={"OrgDefinedId": "student number", "Username": "username", "Email": "email address"},
    prefixes={"OrgDefinedId": "#?", "Username": "#?"},
    names=[["First Name", "Last Name"]],
    item=r"(?P<title>.+) Points Grade <Numeric MaxPoints:(?P<maximum>[\d.,]+).*>",
    download=Download(
        name=r"(?P<key>\d+)-\d+ - (?P<name>.+?) - (?P<attempt>(?:(?! - ).)*\b20\d\d\b.*?)(?: - .*)?",
        extras=r"(.*/)?index\.html",
        read_attempt=_brightspace_time,
    ),
    upload=["OrgDefinedId", "Username", SCORES, "End-of-Line Indicator"],
    marks_step="In Brightspace, import upload.csv under Grades.",
    feedback_step="Give feedback.zip to the assignment's Add Feedback Files.",
)

# Where a file fits two, the earlier wins. So Canvas, whose names are the least distinctive, comes last.
SYSTEMS = [BRIGHTSPACE, MOODLE_WORKSHEET, MOODLE_GRADEBOOK, BLACKBOARD, CANVAS]
