"""The files that the page offers, each by its button's name."""

import io
from collections.abc import Callable
from importlib.util import find_spec

from xltree.api import DecisionTree
from xltree.app.desk import Desk, unzipped
from xltree.app.homework import kept_on
from xltree.app.lessons import lesson_zip
from xltree.app.marks import marks_on
from xltree.files.reading import InputFile
from xltree.options import Group

# Neither can be installed in a browser.
HAS_WORD, HAS_PNG = find_spec("docx") is not None, find_spec("resvg_py") is not None

KEEP, HAND_OUT, ALL_MARKS = "keep", "hand-out", "marks.zip"


def _live(desk: Desk) -> bytes:
    from xltree.live_workbook.workbook import live

    stream = io.BytesIO()
    live(desk.lesson, stream, progress=desk.progress, **desk.settings(Group.CAPACITY))
    return stream.getvalue()


# By how the file's name ends.
_OF_THE_TREE: dict[str, Callable[[Desk], bytes]] = {
    "workbook.xlsx": lambda desk: DecisionTree(desk.study).to_xlsx(progress=desk.progress),
    "solution.html": lambda desk: DecisionTree(desk.study).to_html(),
    "solution.docx": lambda desk: DecisionTree(desk.study).to_docx(),
    "tree.svg": lambda desk: DecisionTree(desk.study).to_picture("svg"),
    "tree.png": lambda desk: DecisionTree(desk.study).to_picture("png"),
    "live.xlsx": _live,
    "lesson.zip": lesson_zip,
}


def download(desk: Desk, name: str) -> None:
    if name in _OF_THE_TREE:
        desk.download = InputFile(f"{desk.lesson.name}-{name}", _OF_THE_TREE[name](desk))
    elif name in (KEEP, HAND_OUT) and (kept := kept_on(desk)):
        desk.download = kept.file if name == KEEP else kept.hand_out
        desk.state.is_unsaved &= name != KEEP
        desk.state.is_handed_out |= name == HAND_OUT
    elif marks := marks_on(desk):
        desk.download = marks.file if name == ALL_MARKS else InputFile(name, unzipped(marks.file)[name])
