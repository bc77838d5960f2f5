"""Turns a table into an Excel workbook that teaches how a decision tree is built."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from xltree.errors import FileError, InputError, XltreeError

if TYPE_CHECKING:
    from xltree.api import DecisionTree, build, explain, predict, tree
    from xltree.classroom.assign.assigning import assign
    from xltree.classroom.grade.grading import grade
    from xltree.lesson_files import lessons
    from xltree.live_workbook.workbook import live
    from xltree.progress import Progress
    from xltree.xlsx.verification import verify

__version__ = "0.4.0"
__all__ = [
    "DecisionTree",
    "FileError",
    "InputError",
    "Progress",
    "XltreeError",
    "assign",
    "build",
    "explain",
    "grade",
    "lessons",
    "live",
    "predict",
    "tree",
    "verify",
]

_HOMES = {
    "verify": "xlsx.verification",
    "lessons": "lesson_files",
    "Progress": "progress",
    "live": "live_workbook.workbook",
    "assign": "classroom.assign.assigning",
    "grade": "classroom.grade.grading",
}


def __getattr__(name: str) -> Any:
    """Names load on first use, so that `xltree --help` need not import NumPy."""
    if name not in __all__:
        raise AttributeError(f"module 'xltree' has no attribute '{name}'")
    return getattr(import_module(f"xltree.{_HOMES.get(name, 'api')}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
