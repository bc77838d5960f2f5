"""Finds the files that students handed in."""

import io
import re
import zipfile
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from xltree.errors import FileError
from xltree.files.reading import as_path, is_path, read_input
from xltree.xlsx.archive import ARCHIVE_DAMAGE

WORKBOOK_SUFFIXES = (".xlsx", ".ods")

_LARGEST_INNER_ZIP = 1_000 * 2**20
# What operating systems and editors leave beside a file. The steps ./ and ../ of a path are not hidden names.
_LITTER = re.compile(r"(^|/)(__MACOSX/|\.(?!\.?/)|~\$|Thumbs\.db$|desktop\.ini$)")


@dataclass(frozen=True)
class Handed:
    name: str  # its path within the folder or zip
    size: int
    read: Callable[[], bytes]


def find_files(given: Any, skip: Collection[Path]) -> list[Handed]:
    """Every file in a folder or a zip, and in the zips directly inside it; or one workbook."""
    if is_path(given) and as_path(given).is_dir():
        name, files = str(given), list(_in_folder(as_path(given), skip))
    elif is_path(given):
        path = as_path(given)
        name, files = str(path), _in_file(path.name, _read(path))
    else:
        file = read_input(given)
        name, files = file.name, _in_file(file.name, file.content)
    found = [inner for file in files for inner in _unpacked(file) if not _LITTER.search(inner.name)]
    if not found:
        raise FileError(f"{name} holds no files. Give the folder or zip with the students' workbooks.")
    return found


def _read(path: Path) -> bytes:
    """A file that cannot be opened says nothing about its student, so grading stops rather than blame them."""
    try:
        return path.read_bytes()
    except PermissionError:
        raise FileError(f"Cannot read {path}. If it is open in Excel, close it and grade again.") from None
    except OSError as error:
        raise FileError(f"Cannot read {path}: {error.strerror}. Check the name and the disk.") from None


def _in_folder(folder: Path, skip: Collection[Path]) -> Iterator[Handed]:
    skipped = [path.resolve() for path in skip]
    for path in sorted(folder.rglob("*")):
        if path.is_file() and not path.is_symlink() and not any(map(path.resolve().is_relative_to, skipped)):
            yield Handed(path.relative_to(folder).as_posix(), path.stat().st_size, partial(_read, path))


def _in_file(name: str, content: bytes) -> list[Handed]:
    itself = [Handed(name, len(content), lambda: content)]
    if name.lower().endswith(WORKBOOK_SUFFIXES):
        return itself
    try:
        members = _members(content, "")
    except ARCHIVE_DAMAGE:
        raise FileError(
            f"{name} is neither a folder nor a readable zip. Give the students' files as one of those."
        ) from None
    is_workbook = any(member.name in ("[Content_Types].xml", "mimetype") for member in members)
    return itself if is_workbook else members


def _unpacked(file: Handed) -> list[Handed]:
    if not file.name.lower().endswith(".zip") or file.size > _LARGEST_INNER_ZIP:
        return [file]
    try:
        return _members(file.read(), f"{file.name}/")
    except ARCHIVE_DAMAGE:
        return [file]


def _members(content: bytes, prefix: str) -> list[Handed]:
    archive = zipfile.ZipFile(io.BytesIO(content))
    members = (member for member in archive.infolist() if not member.is_dir())
    return [Handed(prefix + _path_of(member), member.file_size, partial(archive.read, member)) for member in members]


def _path_of(member: zipfile.ZipInfo) -> str:
    """Many programs write names in UTF-8 without saying so, and some on Windows part them with backslashes."""
    path = member.filename.replace("\\", "/")
    with suppress(UnicodeError):
        return path.encode("cp437").decode()
    return path
