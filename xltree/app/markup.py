"""HTML from pieces. Any plain string is escaped, so that users' text stays text."""

from collections.abc import Iterable
from typing import Union

from xltree.render.markup import escaped

_VOID = ("input", "col", "br")


class Html(str):
    """Markup, to be taken as it stands."""


Piece = Union[str, None, Iterable["Piece"]]  # noqa: UP007 (a name in quotes cannot follow a |)


def joined(*pieces: Piece) -> Html:
    return Html("".join(map(_markup, pieces)))


def _markup(piece: Piece) -> str:
    if isinstance(piece, str):
        return piece if isinstance(piece, Html) else escaped(piece)
    return "" if piece is None else joined(*piece)


def tag(name: str, /, *content: Piece, **attributes: object) -> Html:
    """`name` may end in classes, as in p.note. An attribute's _ stands for -, and None or False leaves it out."""
    element, *classes = name.split(".")
    given = ({"class": " ".join(classes)} if classes else {}) | attributes
    written = "".join(
        f' {key.strip("_").replace("_", "-")}="{"" if value is True else escaped(str(value))}"'
        for key, value in given.items()
        if value is not None and value is not False
    )
    opening = f"<{element}{written}>"
    return Html(opening if element in _VOID else f"{opening}{joined(*content)}</{element}>")


def button(label: Piece, do: str, value: object = "", name: str = "", look: str = "", **more: object) -> Html:
    """A click sends the action `do`, with the name and the value."""
    return tag(f"button.{look}" if look else "button", label, type="button", data_do=do, name=name, value=value, **more)


def card(title: str, *content: Piece, look: str = "card") -> Html:
    return tag(f"section.{look}", tag("h2", title), *content)


def figure_list(figures: dict[str, str]) -> Html:
    return tag("dl.figures", [tag("div", tag("dt", name), tag("dd", figure)) for name, figure in figures.items()])


def scrolling(label: str, content: Piece, look: str = "scroll") -> Html:
    """For what may be wider than the screen. It takes the focus, so that the arrow keys move it."""
    return tag(f"div.{look}", content, tabindex=0, role="group", aria_label=label)
