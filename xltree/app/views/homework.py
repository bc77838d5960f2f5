"""Homework: the class list, what is asked, and the files that come of them."""

from xltree.app.controls import file_box, tick
from xltree.app.downloads import HAND_OUT, HAS_WORD, KEEP
from xltree.app.homework import HOMEWORK_GROUPS, Kept, asked_steps, kept_on
from xltree.app.markup import Html, Piece, button, card, tag
from xltree.app.messages import notice_list, problem_place
from xltree.app.state import Slot
from xltree.app.views.screen import Screen, download_button
from xltree.app.views.sheets import book_in, book_viewer
from xltree.classroom.assign.assigning import paths_by_student, to_hand_out
from xltree.classroom.steps import STEP_TITLES, TEST_STEPS, Step
from xltree.words import name_and_id, number, plural

_ROSTER = (
    "As Canvas, Moodle, Blackboard or Brightspace exports it; or any table with id and name. "
    "Without one, all get the same worksheet."
)
_MORE = ("levels", "counts", "points", "positive", "seed", "id_column", "name_column")


def homework_view(screen: Screen) -> Piece:
    about = (
        "Each student gets a table of their own: records drawn from this one, with some cells changed so that the "
        "trees differ. The method is the one that you chose under Tree."
    )
    heading, kept = screen.heading(about), screen.attempt(lambda: kept_on(screen.desk))
    made = [_made(screen, kept), _preview(screen, kept)] if kept else tag("p.waiting", "The homework will show here.")
    return [
        heading,
        tag("div.columns.side-first", tag("div.side", _choices(screen)), tag("div.wide", made, _late(screen, kept))),
    ]


def _choices(screen: Screen) -> Html:
    controls, has_test = screen.controls, bool(screen.study and screen.study.test)
    asked = screen.attempt(lambda: asked_steps(screen.desk)) or set()
    offered = [step for step in Step if step is not Step.THRESHOLDS and (has_test or step not in TEST_STEPS)]
    steps = [tick(f"ask-{step}", STEP_TITLES[step], step in asked, "ask") for step in offered]
    switches = ["one_file", "example", "practice", *(["paper"] if HAS_WORD else [])]
    return card(
        "What to set",
        file_box(screen.state, Slot.ROSTER, "Class list", _ROSTER),
        tag("fieldset", tag("legend", "What is asked"), tag("div.pair", steps), problem_place("ask"), id="control-ask"),
        controls.of("test", is_brief=True),
        [controls.of(name, is_brief=name != "one_file") for name in switches],
        tag("details", tag("summary", "More options"), map(controls.of, _MORE), id="more-homework"),
        button("Make the homework", "make", name="make", look="main", id="make"),
        problem_place("make"),
    )


def _made(screen: Screen, kept: Kept) -> Html:
    state, assignment = screen.state, kept.assignment
    is_stale = state.made_from != screen.desk.summary(*HOMEWORK_GROUPS)
    stale = (
        "The table or the options have changed since this was made. Make the homework again to use them."
        if state.made_from
        else f"This is the homework in {kept.file.name}. The table and the choices on this page have no part in it."
    )
    students = (
        plural(len(assignment.students), "student") if assignment.roster.members else "One worksheet for everyone"
    )
    keep = "It holds the answers, and marking needs it. " + (
        "Not yet downloaded." if state.is_unsaved else "Never hand it out."
    )
    return card(
        assignment.title,
        tag("p.caution", stale) if is_stale else None,
        tag("p", f"{students}, out of {number(assignment.max_score)} points."),
        tag(
            "div.pair",
            download_button("Download what to hand out", HAND_OUT, _how_to_hand_out(kept), is_main=True),
            download_button("Download the file to keep", KEEP, keep, is_main=True),
        ),
        notice_list(state.homework_notices),
    )


def _how_to_hand_out(kept: Kept) -> str:
    options = kept.assignment.options
    if options.paper:
        return "Every question, to print. The solutions are in the file to keep."
    if options.one_file:
        return "Attach it to the assignment. Each student types their id into it."
    return "A worksheet for each student." if kept.assignment.roster.members else "Each student types their id into it."


def _preview(screen: Screen, kept: Kept) -> Html | None:
    student = kept.assignment.students[0]
    key, *own = paths_by_student(kept.assignment)[student.id]
    books = {"The worksheet": own[0] if own else to_hand_out(kept.assignment), "Its answer key": key}
    if kept.assignment.options.paper or not all(path in kept.contents for path in books.values()):
        return None
    path = screen.state.book if screen.state.book in books.values() else books["The worksheet"]
    book = screen.attempt(lambda: book_in(kept.contents[path]))
    switch = [button(name, "book", its, aria_pressed=str(its == path).lower()) for name, its in books.items()]
    title = f"What {name_and_id(student.name, student.id)} gets" if student.id else "What a student gets"
    is_shared = kept.assignment.options.one_file and path != key
    empty = tag("p.about", "Data is empty until the student types their id. The answer key shows their records.")
    return card(
        title,
        tag("div.tabs.switch", switch),
        empty if is_shared else None,
        book_viewer(screen.state, book) if book else None,
    )


def _late(screen: Screen, kept: Kept | None) -> Html:
    newer = file_box(screen.state, Slot.LATE_ROSTER, "The newer class list", "Everyone else keeps their worksheet.")
    boxes = tag("div.pair", file_box(screen.state, Slot.KEPT, "The file that you kept"), newer if kept else None)
    return tag("details.card", tag("summary", "Add a late student to homework that is set"), boxes, id="late")
