"""A file to read, given as a path, as bytes or as a binary stream."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from xltree.errors import FileError, InputError

MAX_FILE_MB = 256
_MAX_FILE_BYTES = MAX_FILE_MB * 2**20
UNNAMED = "The file"


@dataclass(frozen=True)
class InputFile:
    name: str  # without its folder, for messages
    content: bytes


def as_path(given: "str | os.PathLike[str]") -> Path:
    """With ~ expanded. Path.expanduser would raise on a name such as Excel's ~$table.xlsx."""
    return Path(os.path.expanduser(given))  # noqa: PTH111


def is_path(given: object) -> bool:
    return isinstance(given, str | os.PathLike)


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
    name = getattr(given, "name", None)
    name = Path(name).name if isinstance(name, str) else UNNAMED
    content = given if isinstance(given, bytes | bytearray) else given.read()
    if isinstance(content, str):
        raise InputError(f"{name} was opened as text. Open it with mode 'rb'.")
    _check_size(name, len(content))
    return InputFile(name, bytes(content))


def read_bytes(path: Path) -> bytes:
    try:
        _check_size(str(path), path.stat().st_size)
        return path.read_bytes()
    except OSError as error:
        raise FileError(f"Cannot read {path}: {error.strerror}. Check the name and the folder.") from None


def _check_size(name: str, size: int) -> None:
    if size > _MAX_FILE_BYTES:
        raise InputError(f"{name} is larger than {MAX_FILE_MB} MB, the most that xltree reads. Use a sample of it.")
