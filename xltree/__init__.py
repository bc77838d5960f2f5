"""Turns a table into an Excel workbook that teaches how a decision tree is built."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from xltree.errors import FileError, InputError, XltreeError

if TYPE_CHECKING:
    from xltree.api import DecisionTree, build, predict, tree
    from xltree.classroom.assigning import assign
    from xltree.classroom.grading import grade
    from xltree.lesson_files import lessons
    from xltree.recalculate import verify
    from xltree.regrowing.workbook import live

__version__ = "0.1.0"
__all__ = [
    "DecisionTree",
    "FileError",
    "InputError",
    "XltreeError",
    "assign",
    "build",
    "grade",
    "lessons",
    "live",
    "predict",
    "tree",
    "verify",
]

_HOMES = {
    "verify": "recalculate",
    "lessons": "lesson_files",
    "live": "regrowing.workbook",
    "assign": "classroom.assigning",
    "grade": "classroom.grading",
}


def __getattr__(name: str) -> Any:
    """Names load on first use, so that `xltree --help` need not import NumPy."""
    if name not in __all__:
        raise AttributeError(f"module 'xltree' has no attribute '{name}'")
    return getattr(import_module(f"xltree.{_HOMES.get(name, 'api')}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
