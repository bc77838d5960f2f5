"""What every screen has: the steps across the top, and an error beside its cause."""

from collections.abc import Callable

from xltree.app.desk import Desk
from xltree.app.markup import Html, Piece, button, joined, tag
from xltree.app.messages import controls_named, problem_place, with_problem
from xltree.app.state import View
from xltree.app.views.homework import homework_view
from xltree.app.views.marking import marking_view
from xltree.app.views.screen import Screen
from xltree.app.views.table import table_view
from xltree.app.views.tree import tree_view
from xltree.app.views.workbook import workbook_view

_VIEWS: dict[View, tuple[str, Callable[[Screen], Piece]]] = {
    View.TABLE: ("Table", table_view),
    View.TREE: ("Tree", tree_view),
    View.WORKBOOK: ("Workbook", workbook_view),
    View.HOMEWORK: ("Homework", homework_view),
    View.MARKING: ("Marking", marking_view),
}
_TOP = "page"


def page(desk: Desk, problem: str) -> Html:
    """`problem` is the action's error, if it had one."""
    state, screen = desk.state, Screen(desk, problem)
    steps = [
        button(title, "go", view, aria_current="step" if view == state.view else None, id=f"go-{view}")
        for view, (title, _) in _VIEWS.items()
    ]
    header = tag("header", tag("span.brand", "xltree"), tag("nav", steps, aria_label="Steps"))
    content = _VIEWS[View(state.view)][1](screen)
    whole = joined(header, tag("main", problem_place(_TOP), content, id=f"view-{state.view}"))
    if not screen.problem:
        state.cause = ""
        return whole
    named = controls_named(screen.problem)
    if not state.cause or state.changed in named:
        state.cause = state.changed
    return with_problem(whole, screen.problem, [state.cause, *named, _TOP])
