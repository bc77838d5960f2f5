"""From a lesson file to the page's state, and back."""

from pathlib import PurePosixPath
from typing import Any

import tomli_w

from xltree.app.desk import BUILT_IN, Desk, unzipped
from xltree.app.state import Slot, State
from xltree.classroom.storage import MANIFEST
from xltree.errors import InputError
from xltree.files.reading import InputFile
from xltree.files.seal import sealed_zip
from xltree.lesson_files import FORMAT, built_in, lesson_entries
from xltree.options import OPTIONS, Group

FIRST_LESSON = "weather"
_FILE_KEYS = {Slot.TABLE: "data", Slot.TEST: "test", Slot.VALIDATION: "validation"}


def forget_table(state: State) -> None:
    """The options go too, since they name its columns; but not those of the class list."""
    state.lesson = state.title = state.about = state.node = state.sheet = ""
    state.settings = {name: value for name, value in state.settings.items() if OPTIONS[name].group is Group.ROSTER}
    state.files = {slot: file for slot, file in state.files.items() if slot not in _FILE_KEYS}


def open_built_in(state: State, name: str) -> None:
    path = built_in()[name]
    entries = lesson_entries(path.name, path.read_bytes())
    names = _file_names(entries)
    _take_entries(state, entries, names)
    state.lesson = name
    state.files |= {slot: {"id": BUILT_IN + file_name, "name": file_name} for slot, file_name in names.items()}


def open_files(desk: Desk, files: list[InputFile]) -> None:
    """A table; or a lesson file with its tables, loose or in a zip."""
    if len(files) == 1 and files[0].name.lower().endswith(".zip"):
        inside = [InputFile(PurePosixPath(name).name, content) for name, content in unzipped(files[0]).items()]
        if any(path.endswith(MANIFEST) for path in unzipped(files[0])):
            raise InputError(f"{files[0].name} is homework that you kept. Give it under Marking.")
        files = [file for file in inside if not file.name.startswith(".")]  # a Mac adds such
    lesson = next((file for file in files if file.name.lower().endswith(".toml")), None)
    if not lesson:
        if len(files) != 1:
            raise InputError("Give one table, or a lesson file together with its tables.")
        forget_table(desk.state)
        desk.put(Slot.TABLE, files[0])
        return
    entries, by_name = lesson_entries(lesson.name, lesson.content), {file.name: file for file in files}
    names = _file_names(entries)
    if len(by_name) < len(files) or len({entries[_FILE_KEYS[slot]] for slot in names}) > len(set(names.values())):
        raise InputError(f"Two of the tables that go with {lesson.name} have one name. Rename one, there too.")
    for name in names.values():
        if name not in by_name:
            raise InputError(f"{lesson.name} needs its table, {name}. Choose both files together.")
    _take_entries(desk.state, entries, names)
    for slot, name in names.items():
        desk.put(slot, by_name[name])


def _file_names(entries: dict[str, Any]) -> dict[Slot, str]:
    """Without their folders. A share of the records is no file."""
    given = {slot: entries[key] for slot, key in _FILE_KEYS.items() if key in entries}
    paths = {
        slot: path for slot, path in given.items() if slot is Slot.TABLE or isinstance(OPTIONS[slot].parse(path), str)
    }
    return {slot: PurePosixPath(path.replace("\\", "/")).name for slot, path in paths.items()}


def _take_entries(state: State, entries: dict[str, Any], file_names: dict[Slot, str]) -> None:
    forget_table(state)
    state.title, state.about = str(entries.get("title", "")), str(entries.get("about", "")).strip()
    settings = {key.replace("-", "_"): value for key, value in entries.items()}
    state.settings |= {name: value for name, value in settings.items() if name in OPTIONS and name not in file_names}


def lesson_zip(desk: Desk) -> bytes:
    """A lesson file, with the tables that it names."""
    state, contents = desk.state, dict[str, bytes]()
    entries: dict[str, Any] = {"format": FORMAT, "title": desk.study.title, "about": state.about}
    for slot, key in _FILE_KEYS.items():
        if file := desk.file(slot):
            suffix = PurePosixPath(file.name).suffix
            entries[key] = f"{slot}{suffix if suffix[1:].isalnum() else '.csv'}"
            contents[entries[key]] = file.content
    entries |= {name.replace("_", "-"): value for name, value in state.settings.items()}
    return sealed_zip({"lesson.toml": tomli_w.dumps(entries).encode(), **contents})
