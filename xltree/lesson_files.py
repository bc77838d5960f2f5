"""Lesson files: a TOML file of options that names its table."""

import re
import tomllib
from dataclasses import dataclass, field
from importlib.resources import files
from pathlib import Path
from typing import Any

from xltree.errors import FileError, InputError, suggest
from xltree.files.reading import as_path, is_frame, is_in_memory, is_path, read_bytes, read_input
from xltree.files.writing import Output
from xltree.options import parse_settings

FORMAT = 1
_NOT_OPTIONS = ("data", "title", "about")
_NAMES_A_TABLE = re.compile(rb"(?m)^data *= *['\"]")
TEMPLATES = Path(str(files("xltree.templates")))


@dataclass(frozen=True, eq=False)
class Lesson:
    name: str
    data: Any  # a path, an InputFile or a DataFrame
    title: str = ""
    about: str = ""
    settings: dict[str, Any] = field(default_factory=dict)
    path: Path | None = None

    @property
    def is_built_in(self) -> bool:
        return self.path is not None and self.path.parent == TEMPLATES

    @property
    def files(self) -> list[Path]:
        used = [self.path, self.data, self.settings.get("test"), self.settings.get("validation")]
        return [path for path in used if isinstance(path, Path)]


def built_in() -> dict[str, Path]:
    paths = sorted(TEMPLATES.glob("*.toml"), key=lambda path: path.stem)
    return {path.stem: path for path in paths if path.stem != "theme"}


def built_in_files() -> dict[str, Path]:
    """Their tables, by name."""
    return {path.name: path for path in TEMPLATES.glob("*.csv")}


def lessons() -> dict[str, str]:
    """The built-in lessons' names and titles."""
    return {name: read_lesson(path).title for name, path in built_in().items()}


def open_lesson(source: Any) -> Lesson:
    """Take a DataFrame, a data file or its bytes, a lesson file or a built-in lesson's name."""
    if isinstance(source, Lesson):
        return source
    if is_frame(source):
        return Lesson("table", source)
    if is_in_memory(source):
        file = read_input(source)
        if _NAMES_A_TABLE.search(file.content[:10_000]):
            raise InputError(f"{file.name} is a lesson file, which finds its table by a path. Give its own path.")
        return Lesson(Path(file.given_name or "table").stem, file)
    if not is_path(source):
        kind = type(source).__name__
        raise InputError(f"The source is a {kind}. Give a DataFrame, a path, a file's bytes or a lesson's name.")
    path = as_path(source)
    if not path.is_file():
        if str(source) in built_in():
            return read_lesson(built_in()[str(source)])
        if not path.suffix and not path.is_dir():
            raise FileError(f"There is no file or built-in lesson '{source}'. {suggest(str(source), built_in())}")
    return read_lesson(path) if path.suffix.lower() == ".toml" else Lesson(path.stem, path)


def lesson_entries(name: object, content: bytes) -> dict[str, Any]:
    """As they are written, but for the format's number. The options are checked."""
    try:
        entries = tomllib.loads(content.decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise InputError(f"{name} is not UTF-8 text. Save it again as UTF-8.") from None
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{name} is not valid TOML: {error}. Put text and paths in 'single quotes'.") from None
    version = entries.pop("format", FORMAT)
    if version != FORMAT:
        raise InputError(f"{name} has format {version!r}, and this xltree reads format {FORMAT}. Upgrade xltree.")
    if not entries.get("data") or not isinstance(entries["data"], str):
        raise InputError(f"{name} names no table. Add a line such as: data = 'table.csv'")
    try:
        parse_settings({key: value for key, value in entries.items() if key not in _NOT_OPTIONS})
    except InputError as error:
        raise InputError(f"{name}: {error}") from None
    return entries


def read_lesson(path: Path) -> Lesson:
    entries = lesson_entries(path, read_bytes(path))
    data, title, about = (entries.pop(key, "") for key in _NOT_OPTIONS)
    settings = parse_settings(entries)
    for key in ("test", "validation"):
        if isinstance(settings.get(key), str):
            settings[key] = path.parent / settings[key]
    return Lesson(path.stem, path.parent / data, str(title), str(about).strip(), settings, path)


def copy_lesson(name: str, folder: Path, force: bool) -> list[Path]:
    if name not in built_in():
        raise InputError(f"There is no built-in lesson '{name}'. {suggest(name, built_in())}")
    copies = {path.name: path.read_bytes() for path in read_lesson(built_in()[name]).files}
    Output(folder, force).write_folder(copies)
    return [folder / file_name for file_name in copies]
