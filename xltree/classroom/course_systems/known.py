"""The course systems, as their documentation and source describe their files. To add one, list it in SYSTEMS."""

import re
from collections.abc import Sequence
from datetime import datetime

from dateutil import parser

from xltree.classroom.course_systems.system import KEYS, SCORES, Cells, Download, System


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
    download=Download(
        name=r"(?:(?:LATE_)?anon_[a-z0-9]+|(?P<name>.*?)(?P<late>_LATE)?_(?P<key>\d+))_(?:\d+_.+|(?:text|link)\.html)",
        extras=r".*_(text|link)\.html",
    ),
    upload=["Student", "ID", "Section", SCORES],
    stand_ins={"Student": "{name}", "Section": ""},
    next_step="In Canvas, import upload.csv under Grades, and give feedback.zip to Re-Upload Submissions.",
)

_MOODLE_DOWNLOAD = Download(
    name=r"(?:Participant|(?P<name>.*?))_(?P<key>\d+)_assignsubmission_.+",
    extras=r".*_\d+_assignsubmission_(?!file).*",
)
_MOODLE_IDS = {"ID number": "ID number", "Email address": "email address", "Username": "username"}

MOODLE_WORKSHEET = System(
    code="moodle-worksheet",
    export="a Moodle grading worksheet",
    signs=["Identifier", "Grade", r"Last modified \(grade\)"],
    ids={**_MOODLE_IDS, "Identifier": "participant number"},
    key="Identifier",
    id_prefix="Participant ",
    names=[["Full name"]],
    item="(?P<title>Grade)",
    maximum=lambda rows, heading: rows[0].get("Maximum grade", ""),
    is_one_item=True,
    download=_MOODLE_DOWNLOAD,
    upload=["Identifier", "Full name", SCORES, "Last modified (grade)"],
    # Versions before 4.1 need the last underscore, and later ones allow it.
    folder="{name}_{key}_assignsubmission_file_",
    next_step="In Moodle, upload upload.csv as the grading worksheet, and feedback.zip as multiple feedback files.",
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
    next_step="In Moodle, import upload.csv under Grades, and upload feedback.zip as multiple feedback files.",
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
        name=rf".+?_(?P<key>{KEYS}|[^_]+)_attempt_(?P<attempt>\d{{4}}(?:-\d\d){{5}}).*",
        extras=r".*_attempt_\d{4}(-\d\d){5}\.txt",
        read_attempt=lambda text: datetime.strptime(text, "%Y-%m-%d-%H-%M-%S"),
    ),
    upload=["Last Name", "First Name", "Username", SCORES],
    encoding="utf-8-sig",
    next_step="In Blackboard, upload upload.csv under Work Offline. It takes no zip of feedback, so attach each file.",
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
    id_prefix="#",
    names=[["First Name", "Last Name"]],
    item=r"(?P<title>.+) Points Grade <Numeric MaxPoints:(?P<maximum>[\d.,]+).*>",
    download=Download(
        name=r"(?P<key>\d+)-\d+ - (?P<name>.+?) - (?P<attempt>(?:(?! - ).)*\b20\d\d\b.*?)(?: - .*)?",
        extras=r"(.*/)?index\.html",
        read_attempt=_brightspace_time,
    ),
    upload=["OrgDefinedId", "Username", SCORES, "End-of-Line Indicator"],
    next_step="In Brightspace, import upload.csv under Grades, and give feedback.zip to Add Feedback Files.",
)

# Where a file fits two, the earlier wins. So Canvas, whose names are the least distinctive, comes last.
SYSTEMS = [BRIGHTSPACE, MOODLE_WORKSHEET, MOODLE_GRADEBOOK, BLACKBOARD, CANVAS]
