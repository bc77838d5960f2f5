"""Marking: the marks, what needs the instructor's eye, the common mistakes, and what goes back."""

from collections import Counter
from statistics import fmean
from typing import Any

from xltree.app.controls import field, file_box, select, text_box
from xltree.app.desk import unzipped
from xltree.app.downloads import ALL_MARKS
from xltree.app.homework import Kept, kept_on
from xltree.app.marks import Marks, marks_on
from xltree.app.markup import Html, Piece, button, card, figure_list, scrolling, tag
from xltree.app.messages import notice_list
from xltree.app.state import Slot
from xltree.app.views.screen import Screen, download_button
from xltree.app.views.sheets import book_in, book_viewer
from xltree.classroom.course_systems.returns import UPLOAD, item_names
from xltree.classroom.grade.grading import FEEDBACK_ZIP, WORKBOOK
from xltree.classroom.grade.statuses import Status
from xltree.words import capitalised, name_and_id, number

_DOWNLOADS = {
    UPLOAD: ("The marks, to upload", "In your course system's own format."),
    FEEDBACK_ZIP: ("The feedback, to upload", "Each file has the name that your course system expects."),
    WORKBOOK: ("The gradebook", "Each step's points, and all notes."),
}
_MOST_MISTAKES = 8
_STATUS_WORDS = {Status.FOREIGN: "wrong file"}  # beside a name, "foreign" would seem to describe the student


def marking_view(screen: Screen) -> Piece:
    kept = screen.attempt(lambda: kept_on(screen.desk))
    marks = screen.attempt(lambda: marks_on(screen.desk))
    main: Piece = tag("p.waiting", "The marks will show here, once you have given both files.")
    if marks:
        main = _feedback(screen, marks) or [_overview(marks), _to_review(marks), _mistakes(marks), _table(marks)]
    about = "A wrong number costs once: what follows from it still earns its points."
    side = tag("div.side", _files(screen, kept), _going_back(marks) if marks else None)
    return [
        tag("div.heading", tag("h1", "Mark the homework"), tag("p", about)),
        tag("div.columns.side-first", side, tag("div.wide", main)),
    ]


def _files(screen: Screen, kept: Kept | None) -> Html:
    state = screen.state

    def box(name: str, placeholder: str, about: str) -> Html:
        return field(name, text_box(name, state.marking.get(name, ""), placeholder, "marking"), about)

    items = item_names(kept.assignment.roster.items) if kept and Slot.NEWER_ROSTER not in state.files else []
    if len(items) > 1:
        choices = {"": "Choose one"} | {name: name for name in items}
        item = field("item", select("item", choices, state.marking.get("item", ""), "marking"))
    else:
        item = box("item", "", "Where the scores go in your course system, if it has several columns.")
    more = [
        box("out_of", "as in the class list", "That column's maximum."),
        box("typed_credit", "1", "The share of its points that a right number earns without a formula."),
        file_box(state, Slot.NEWER_ROSTER, "A newer class list", "If you made the gradebook column later."),
        [screen.controls.of(name) for name in ("id_column", "name_column") if Slot.NEWER_ROSTER in state.files],
    ]
    return card(
        "The two files",
        file_box(state, Slot.KEPT, "The file that you kept"),
        file_box(
            state, Slot.SUBMISSIONS, "The submissions", "Your course system's zip, or the workbooks.", several=True
        ),
        item,
        tag("details", tag("summary", "More options"), more, id="more-marking"),
    )


def _going_back(marks: Marks) -> Html:
    offered = [name for name in _DOWNLOADS if name in marks.grades.written]
    buttons = [download_button(_DOWNLOADS[name][0], name, _DOWNLOADS[name][1], name == offered[0]) for name in offered]
    on_the_upload = notice_list(notice for notice in marks.grades.notices if UPLOAD in notice)
    return card(
        "Download", on_the_upload, buttons, download_button("Everything", ALL_MARKS, "With each student's feedback.")
    )


def _overview(marks: Marks) -> Html:
    rows = marks.grades
    figures = {capitalised(status): str(count) for status, count in Counter(map(_status, rows)).most_common()}
    if scores := [row["score"] for row in rows if row["score"] is not None]:
        figures["Mean"] = f"{fmean(scores):.1f} of {number(rows[0]['max_score'])}"
    notices = notice_list(notice for notice in rows.notices if UPLOAD not in notice)
    return tag("section.card", figure_list(figures), notices, aria_label="Overview")


def _to_review(marks: Marks) -> Html:
    def needs_an_eye(row: dict[str, Any]) -> bool:
        return (
            bool(row["review"])
            or row["id"] in marks.grades.doubtful
            or row["status"] not in (Status.GRADED, Status.MISSING)
        )

    items = [
        tag("li", tag("b", _who(row)), " ", row["review"], " ", row["notes"], " ", _opener(marks, row))
        for row in filter(needs_an_eye, marks.grades)
    ]
    lead = "This is evidence for you to weigh. It has changed no mark." if items else "Nothing."
    return card("To review", tag("p.about", lead), tag("ul.notices", items) if items else None)


def _status(row: dict[str, Any]) -> str:
    return _STATUS_WORDS.get(row["status"], str(row["status"]))


def _who(row: dict[str, Any]) -> str:
    return name_and_id(row["name"], row["id"]) or row["file"]


def _opener(marks: Marks, row: dict[str, Any]) -> Html | None:
    path = marks.grades.feedback.get(row["id"]) if row["score"] is not None else None
    return button("Feedback", "book", path, look="inline", aria_label=f"Feedback for {_who(row)}") if path else None


def _mistakes(marks: Marks) -> Html | None:
    commonest = marks.grades.mistakes[:_MOST_MISTAKES]
    rows = [tag("tr", tag("td.number", str(students)), tag("td", advice)) for advice, students in commonest]
    return card("The commonest mistakes", _listing(["Students", "Mistake"], rows)) if rows else None


def _table(marks: Marks) -> Html:
    rows = [
        tag(
            "tr",
            tag("td", _who(row), dir="auto"),
            tag("td.number", "" if row["score"] is None else number(row["score"])),
            tag("td", _status(row), tag("p.about", row["notes"]) if row["notes"] else None),
            tag("td", _opener(marks, row)),
        )
        for row in marks.grades
    ]
    return card("The marks", scrolling("The marks", _listing(["Student", "Score", "Status", "Feedback"], rows)))


def _listing(headings: list[str], rows: list[Html]) -> Html:
    heads = tag("thead", tag("tr", [tag("th", heading, scope="col") for heading in headings]))
    return tag("table.listing", heads, tag("tbody", rows))


def _feedback(screen: Screen, marks: Marks) -> Html | None:
    row = next((row for row in marks.grades if marks.grades.feedback.get(row["id"]) == screen.state.book), None)
    if not row:
        return None
    title = tag("div.row", tag("h2", f"Feedback for {_who(row)}"), button("Back to the marks", "book"))
    viewer = book_viewer(screen.state, book_in(unzipped(marks.file)[screen.state.book]))
    return tag("section.card", title, viewer, id="feedback")
