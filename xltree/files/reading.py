"""A file to read, given as a path, as bytes or as a binary stream."""

import os
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from xltree.errors import FileError, InputError

MAX_FILE_MB = 256
_MAX_FILE_BYTES = MAX_FILE_MB * 2**20


@dataclass(frozen=True)
class InputFile:
    given_name: str | None  # without its folder
    content: bytes

    @property
    def name(self) -> str:
        """For messages."""
        return self.given_name or "The file"


def as_path(given: "str | os.PathLike[str]") -> Path:
    """With ~ expanded. Path.expanduser would raise on a name such as Excel's ~$table.xlsx."""
    return Path(os.path.expanduser(given))  # noqa: PTH111


def is_path(given: object) -> bool:
    return isinstance(given, str | os.PathLike)


def paths_of(*given: object) -> list[Path]:
    """Of those that are files on disk, whether given by name or as open streams."""
    names = [source if is_path(source) else getattr(source, "name", None) for source in given if not is_frame(source)]
    return [as_path(name) for name in names if isinstance(name, str | os.PathLike)]


def is_in_memory(given: object) -> bool:
    return isinstance(given, InputFile | bytes | bytearray) or callable(getattr(given, "read", None))


def is_frame(given: object) -> bool:
    """Asks without importing pandas, which takes longer than most commands do."""
    return hasattr(given, "columns")


def read_input(given: Any) -> InputFile:
    """A stream is read to its end, and is known by its `name` if it has one."""
    if isinstance(given, InputFile):
        return given
    if is_path(given):
        path = as_path(given)
        return InputFile(path.name, read_bytes(path))
    if not is_in_memory(given):
        raise InputError(f"A file cannot come as a {type(given).__name__}. Give its path or its bytes.")
    file = InputFile(next((path.name for path in paths_of(given)), None), b"")
    try:
        content = given if isinstance(given, bytes | bytearray) else given.read()
    except (OSError, ValueError):
        raise FileError(f"{file.name} cannot be read from its stream. Open it with mode 'rb'.") from None
    if isinstance(content, str):
        raise InputError(f"{file.name} was opened as text. Open it with mode 'rb'.")
    if not content and hasattr(given, "tell") and given.tell():
        raise InputError(f"{file.name} comes as a stream that is at its end. Rewind it with seek(0).")
    check_size(file.name, len(content))
    return replace(file, content=bytes(content))


def read_bytes(path: Path) -> bytes:
    try:
        check_size(str(path), path.stat().st_size)
        return path.read_bytes()
    except OSError as error:
        raise FileError(f"Cannot read {path}: {error.strerror}. Check the name and the folder.") from None


def check_size(name: str, size: int) -> None:
    if size > _MAX_FILE_BYTES:
        raise InputError(f"{name} is larger than {MAX_FILE_MB} MB, the most that xltree reads. Use a sample of it.")
