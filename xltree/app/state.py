"""Everything that the page knows. It travels with each request, so the handler need remember nothing."""

from dataclasses import dataclass, field
from enum import StrEnum, auto
from typing import Any


class View(StrEnum):
    TABLE = auto()
    TREE = auto()
    WORKBOOK = auto()
    HOMEWORK = auto()
    MARKING = auto()


class Slot(StrEnum):
    """The parts that a file can play. Two have the names of their options."""

    TABLE = auto()
    TEST = auto()
    VALIDATION = auto()
    ROSTER = auto()
    KEPT = auto()  # an assignment's folder, zipped
    LATE_ROSTER = auto()
    SUBMISSIONS = auto()
    NEWER_ROSTER = auto()


@dataclass
class State:
    view: str = View.TREE
    lesson: str = ""  # the built-in one that was opened, if any
    title: str = ""
    about: str = ""
    files: dict[str, dict[str, str]] = field(default_factory=dict)  # by slot, each file's id and name
    settings: dict[str, Any] = field(default_factory=dict)  # options, as a lesson file holds them
    marking: dict[str, str] = field(default_factory=dict)  # those of `grade`
    node: str = ""  # whose working is open
    is_fitted: bool = False  # whether a wide tree is shrunk to show whole
    book: str = ""  # the file, within the assignment or the marks, that is open
    sheet: str = ""
    first_row: int = 1
    made_from: str = ""  # a digest of what the homework was made from
    is_unsaved: bool = False  # whether the file to keep has yet to be downloaded
    is_handed_out: bool = False  # whether what goes with it has been
    homework_notices: list[str] = field(default_factory=list)
    changed: str = ""  # the control that was used last
    cause: str = ""  # the one that brought on the error that is showing
