"""C4.5's pair of files: a .names that declares the columns of the .data or .test beside it."""

import re
from collections.abc import Iterable
from itertools import chain
from pathlib import Path

from xltree.errors import InputError
from xltree.table.grid import Declared, Grid, Role, gather
from xltree.table.spelling import distinct_names

_NAMES_SUFFIXES, _RECORDS_SUFFIXES = (".names", ".c45-names"), (".data", ".test", ".cases")
_COMMENT, _COMMA, _COLON = (re.compile(rf"(?<!\\){mark}") for mark in (r"\|.*", ",", ":"))
# An entry ends at a full stop before a space, or with its line unless a comma carries it on.
_END = re.compile(r"(?<!\\)\.(?:\s+|$)|(?<=[^,\s])[ \t]*\n\s*")

Columns = dict[str, Declared]


def records_file(path: Path) -> Path:
    """The .data, if the .names was given."""
    data = path.with_suffix(".data")
    return data if path.suffix.lower() in _NAMES_SUFFIXES and data.is_file() else path


def names_files(path: Path) -> list[Path]:
    beside = [path.with_suffix(suffix) for suffix in _NAMES_SUFFIXES if path.suffix.lower() in _RECORDS_SUFFIXES]
    return [names for names in beside if names.is_file()]


def declared_columns(text: str) -> Columns | None:
    """None for prose, which is what most .names files in public collections hold."""
    text = _COMMENT.sub("", text.replace("\r\n", "\n").replace("\r", "\n")).strip()
    first, *entries = [entry for entry in _END.split(text) if entry.strip()] or [""]
    pairs = [_COLON.split(entry) for entry in entries]
    if _COLON.search(first) or not pairs or any(len(pair) != 2 for pair in pairs):
        return None
    columns, classes = {_unescaped(name): _declared(_values(kind)) for name, kind in pairs}, _values(first)
    # In C5.0 the first entry may name the target instead.
    if len(classes) == 1 and classes[0] in columns:
        return columns | {classes[0]: columns[classes[0]]._replace(role=Role.TARGET)}
    return columns | {distinct_names([*columns, "Class"])[-1]: Declared(tuple(classes), role=Role.TARGET)}


def read_records(name: str, lines: Iterable[str], columns: Columns, most_values: float) -> Grid:
    def record(number: int, line: str) -> list[str]:
        values = _values(_COMMENT.sub("", line).strip().removesuffix("."))
        if values != [""] and len(values) != len(columns):
            raise InputError(
                f"{name}, line {number}: {len(values)} values, where its .names file declares {len(columns)}. "
                "Correct one of them, or move the .names file away."
            )
        return values

    records = (record(number, line) for number, line in enumerate(lines, 1))
    return gather(name, chain([list(columns)], records), most_values).declaring(columns.values())


def _declared(values: list[str]) -> Declared:
    match " ".join(values).lower().split():
        case ["continuous"]:
            return Declared(is_number=True)
        case ["ignore" | "label"]:
            return Declared(role=Role.IGNORED)
        case ["date" | "time" | "timestamp"]:
            return Declared((), is_date=True)
        case ["discrete", _]:
            return Declared(())
    return Declared(tuple(value.removeprefix("[ordered]").strip() for value in values))


def _values(text: str) -> list[str]:
    return [_unescaped(value) for value in _COMMA.split(text)]


def _unescaped(text: str) -> str:
    return re.sub(r"\\(.)", r"\1", text.strip())
