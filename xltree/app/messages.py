"""The commands' errors and notices, with the page's controls in place of flags."""

import re
from collections.abc import Iterable

from xltree.app.labels import CHOICE_WORDS, is_control, label_of
from xltree.app.markup import Html, Piece, button, joined, tag
from xltree.options import OPTIONS

# With its value, where that is plainly one: in quotes, a range of cells, or a word that may be one of its choices.
_FLAG = re.compile(
    r"(?<![\w'-])--(?P<no>no-)?(?P<name>[a-z][a-z-]*)(?: (?:'(?P<quoted>.+?)'(?!\w)|(?P<word>[\w:-]+)))?"
)
_CELLS = re.compile(r"[A-Z]+\d+:[A-Z]+\d+")
_COMMAND = re.compile(r"`xltree (\w+)[^`]*`")
_COMMANDS = {"assign": "Homework", "build": "the ordinary workbook"}


def controls_named(message: str) -> list[str]:
    return [found["name"].replace("-", "_") for found in _FLAG.finditer(message)]


def worded(message: str) -> Html:
    """A flag becomes a button that leads to its control; or that sets it, if the message gives the value."""
    message = _COMMAND.sub(lambda found: _COMMANDS.get(found[1], "the command line"), message)
    pieces: list[Piece] = []
    done = 0
    for found in _FLAG.finditer(message):
        name = found["name"].replace("-", "_")
        if is_control(name):
            piece, end = _in_place_of(name, found)
            pieces += [message[done : found.start()], piece]
            done = end
    return joined(*pieces, message[done:])


def _in_place_of(name: str, found: re.Match[str]) -> tuple[Html, int]:
    """Also gives where the text goes on."""
    label, word, option = label_of(name), found["word"] or "", OPTIONS.get(name)
    if name == "header":
        answer = "no" if found["no"] else "yes"
        return button(f"{label}: {answer}", "set", answer, name, "inline"), found.end("name")
    is_value = option and (word in map(str, option.choices) or _CELLS.fullmatch(word))
    if option and (value := found["quoted"] or (word if is_value else "")):
        shown = CHOICE_WORDS.get(name, {}).get(value, value)
        return button(f"{label}: {shown}", "add" if option.repeats else "set", value, name, "inline"), found.end()
    return button(label, "show", name=name, look="inline"), found.end("name")


def notice_list(notices: Iterable[str]) -> Html | None:
    items = [tag("li", worded(notice)) for notice in notices]
    return tag("ul.notices", items) if items else None


def problem_place(control: str) -> Html:
    """Where an error about this control would stand."""
    return tag("p.problem", id=f"problem-{control}", role="alert")


def with_problem(page: Html, message: str, controls: Iterable[str]) -> Html:
    """The message goes beside the first of the controls that the page has."""
    for control in controls:
        if (place := problem_place(control)) in page:
            return Html(page.replace(place, place.replace("</p>", f"{worded(message)}</p>"), 1))
    return page
