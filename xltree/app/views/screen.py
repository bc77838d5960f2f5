"""What a view works with. It shows as much as it can, whatever is wrong."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

from xltree.app.controls import OptionControls
from xltree.app.desk import Desk
from xltree.app.markup import Html, Piece, button, tag
from xltree.app.messages import problem_place
from xltree.app.state import Slot, State
from xltree.errors import OUT_OF_MEMORY, XltreeError
from xltree.options import Options
from xltree.study import Study

Result = TypeVar("Result")


@dataclass(eq=False)
class Screen:
    desk: Desk
    problem: str = ""  # the first error

    @property
    def state(self) -> State:
        return self.desk.state

    def attempt(self, work: Callable[[], Result]) -> Result | None:
        try:
            return work()
        except XltreeError as error:
            self.problem = self.problem or str(error)
        except MemoryError:
            self.problem = self.problem or OUT_OF_MEMORY
        return None

    @cached_property
    def study(self) -> Study | None:
        return self.attempt(lambda: self.desk.study)

    @cached_property
    def controls(self) -> OptionControls:
        return OptionControls(self.state, self.study.options if self.study else Options())

    def heading(self, about: Piece = None) -> Html:
        """The lesson's title, or else the table's name."""
        title = self.state.title or (self.study.title if self.study else self.state.files[Slot.TABLE]["name"])
        return tag("div.heading", tag("h1", title), tag("p", about) if about else None)


def waiting(what: str) -> Html:
    return tag("p.waiting", f"{what} once the error is put right.")


def download_button(label: str, name: str, about: str = "", is_main: bool = False) -> Html:
    pressed = button(label, "download", name=name, look="main" if is_main else "", id=f"download-{name}")
    return tag("div.download", pressed, tag("p.about", about) if about else None, problem_place(name))
