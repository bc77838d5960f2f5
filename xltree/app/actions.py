"""What each control does to the state. An action has the control's name, and a value."""

from collections.abc import Callable
from typing import Any

from xltree.app import desk as files
from xltree.app.controls import as_lines
from xltree.app.desk import Desk
from xltree.app.downloads import download
from xltree.app.homework import add_late_students, asked_steps, forget_marking, make_homework
from xltree.app.labels import view_of
from xltree.app.lessons import forget_table, open_built_in, open_files
from xltree.app.presets import METHOD, PRESETS
from xltree.app.reading import find, give_part
from xltree.app.state import Slot, View
from xltree.classroom.steps import Step
from xltree.errors import InputError, XltreeError
from xltree.files.reading import InputFile
from xltree.files.seal import sealed_zip
from xltree.option_values import pairs
from xltree.options import OPTIONS, SET_BY_ALGORITHM
from xltree.planner.problem import node_id

Action = Callable[[Desk, str, Any], None]


def _go(desk: Desk, _: str, view: str) -> None:
    state = desk.state
    state.view, state.book, state.sheet, state.first_row = View(view), "", "", 1


def _show(desk: Desk, control: str, _: str) -> None:
    is_on_homework_too = desk.state.view == View.HOMEWORK and control in ("levels", "counts", "test", "positive")
    is_on_marking_too = desk.state.view == View.MARKING and control in (Slot.ROSTER, "id_column", "name_column")
    if not is_on_homework_too and not is_on_marking_too:
        _go(desk, control, view_of(control))


def _set(desk: Desk, name: str, typed: str | bool) -> None:
    settings = desk.state.settings
    value: Any = typed.strip() if isinstance(typed, str) else typed
    if not value:
        settings.pop(name, None)
    elif name == "header":
        settings[name] = value == "yes"
    elif OPTIONS[name].parser is pairs:
        settings[name] = [line.strip() for line in value.splitlines() if line.strip()]
    else:
        settings[name] = value
    # As on the command line, a method brings its own way of scoring and pruning.
    for implied in {"algorithm": SET_BY_ALGORITHM, "leaves": ("prune",)}.get(name, ()):
        settings.pop(implied, None)


def _add(desk: Desk, name: str, value: str) -> None:
    desk.state.settings[name] = [*as_lines(desk.state.settings.get(name)), value]


def _preset(desk: Desk, _: str, preset: str) -> None:
    if preset:
        others = {name: value for name, value in desk.state.settings.items() if name not in METHOD}
        desk.state.settings = others | PRESETS[preset]


def _force_split(desk: Desk, _control: str, split: str) -> None:
    """At the open node. What was forced below it would mean something else now."""
    node = desk.state.node
    forced = {node_id(at): typed for at, typed in pairs(desk.state.settings.get("split", [])).items()}
    kept = [f"{at}={typed}" for at, typed in forced.items() if not f"{at}.".startswith(f"{node}.")]
    earlier = dict(desk.state.settings)
    _set(desk, "split", "\n".join([*kept, f"{node}={split}" if split else ""]))
    try:
        _ = desk.study.model
    except XltreeError:
        # The box to type in again is beside the tree, so the tree must stay.
        desk.state.settings = earlier
        raise


def _take_files(desk: Desk, name: str, given: list[dict[str, str]]) -> None:
    slot, chosen = Slot(name), [files.read(file) for file in given]
    if slot is Slot.KEPT and slot in desk.state.files:
        forget_marking(desk.state)
    if slot is Slot.TABLE:
        open_files(desk, chosen)
    elif slot is Slot.LATE_ROSTER:
        add_late_students(desk, chosen[0])
    elif len(chosen) > 1:
        # A folder for each keeps apart those that share a name.
        names = [file.name for file in chosen]
        paths = [name if names.count(name) == 1 else f"{place}/{name}" for place, name in enumerate(names, 1)]
        together = sealed_zip({path: file.content for path, file in zip(paths, chosen)})
        desk.put(slot, InputFile(f"{len(chosen)} files.zip", together))
    else:
        desk.state.files[slot] = given[0]
        desk.state.settings.pop(slot, None)
    if slot is Slot.KEPT:
        desk.state.is_unsaved = desk.state.is_handed_out = False
        desk.state.made_from, desk.state.homework_notices = "", []
    desk.state.book = ""


def _remove_file(desk: Desk, name: str, _: str) -> None:
    desk.state.files.pop(name, None)


def _paste(desk: Desk, _: str, cells: str) -> None:
    if not cells.strip():
        raise InputError("Copy the table's cells in your spreadsheet, with their headings, and paste them here.")
    forget_table(desk.state)
    desk.put(Slot.TABLE, InputFile("pasted.txt", cells.encode(errors="replace")))


def _open_lesson(desk: Desk, _: str, name: str) -> None:
    if name:
        open_built_in(desk.state, name)


def _give_part(desk: Desk, control: str, part: str) -> None:
    columns = list(find(desk).columns)
    give_part(desk.state.settings, columns, columns[int(control.removeprefix("column-"))], part)


def _ask(desk: Desk, control: str, is_asked: bool) -> None:
    step, asked = Step(control.removeprefix("ask-")), asked_steps(desk)
    steps = [str(other) for other in Step if (is_asked if other is step else other in asked)]
    if not set(steps) - {Step.THRESHOLDS}:
        raise InputError("Ask for at least one step.")
    desk.state.settings["ask"] = steps


def _set_marking(desk: Desk, name: str, typed: str) -> None:
    desk.state.marking[name] = typed.strip()


def _open_node(desk: Desk, _: str, node: str) -> None:
    desk.state.node = node


def _fit(desk: Desk, _: str, is_fitted: bool) -> None:
    desk.state.is_fitted = is_fitted


def _open_book(desk: Desk, _: str, book: str) -> None:
    desk.state.book, desk.state.first_row = book, 1


def _open_sheet(desk: Desk, _: str, sheet: str) -> None:
    desk.state.sheet, desk.state.first_row = sheet, 1


def _turn_to_row(desk: Desk, _: str, row: str) -> None:
    desk.state.first_row = int(row)


ACTIONS: dict[str, Action] = {
    "go": _go,
    "show": _show,
    "set": _set,
    "add": _add,
    "preset": _preset,
    "force": _force_split,
    "file": _take_files,
    "remove": _remove_file,
    "paste": _paste,
    "lesson": _open_lesson,
    "part": _give_part,
    "ask": _ask,
    "marking": _set_marking,
    "node": _open_node,
    "fit": _fit,
    "book": _open_book,
    "sheet": _open_sheet,
    "rows": _turn_to_row,
    "make": lambda desk, _name, _value: make_homework(desk),
    "download": lambda desk, name, _value: download(desk, name),
}
