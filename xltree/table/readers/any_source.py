"""Turns any source into a Grid."""

import io
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from os import PathLike
from typing import Any

from xltree.errors import InputError
from xltree.files.reading import as_path, read_bytes
from xltree.options import Options
from xltree.table.grid import Grid, Raw, gather
from xltree.table.readers.text import read_delimited, text_stream
from xltree.table.spelling import raw_cell, tidy

_ZIP, _OLE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_ARFF = re.compile(r"(\s*%.*\n)*\s*@relation\b", re.IGNORECASE)


def read_grids(source: Any, options: Options) -> Iterator[Grid]:
    """The grids that may hold the table, likeliest first. A file's content decides how it is read, not its name."""
    if hasattr(source, "columns"):
        yield _read_frame(source)
        return
    if not isinstance(source, str | PathLike):
        raise InputError(f"Records cannot come as a {type(source).__name__}. Give a DataFrame or a file's path.")
    path = as_path(source)
    content = read_bytes(path)
    if not content.strip():
        raise InputError(f"{path.name} is empty. Save the table in it and try again.")
    if content.startswith((_ZIP, _OLE)):
        from xltree.table.readers.sheets import read_sheets

        yield from read_sheets(path.name, content, options.sheet)
        return
    stream = text_stream(path.name, content, options.encoding)
    try:
        opening = stream.read(200_000)
        stream.seek(0)
        is_arff = _ARFF.match(opening.replace("\r", "\n"))
        grid = _read_arff(path.name, stream) if is_arff else read_delimited(path.name, stream, opening)
    except UnicodeError:
        raise InputError(f"{path.name} is not {stream.encoding} text. Name its encoding with --encoding.") from None
    if not options.encoding and not stream.encoding.lower().startswith(("utf", "ascii")):
        grid.notices.append(f"Read as {stream.encoding} text. If letters look wrong, use --encoding.")
    yield grid


def _read_frame(frame: Any) -> Grid:
    if any(name is not None for name in frame.index.names):
        frame = frame.reset_index(allow_duplicates=True)
    header = [" ".join(map(str, name)) if isinstance(name, tuple) else str(name) for name in frame.columns]
    columns = [_frame_cells(column) for _, column in frame.items()]
    grid = gather("The DataFrame", chain([header], zip(*columns)))
    typed = [replace(cells, declared=_declared(kind)) for cells, kind in zip(grid.columns, frame.dtypes)]
    return replace(grid, columns=typed, bare=True)


def _declared(kind: Any) -> tuple[str, ...] | None:
    if kind.name != "category":
        return None
    return tuple(tidy(raw_cell(label)) for label in kind.categories) if kind.ordered else ()


def _frame_cells(column: Any) -> list[Raw]:
    codes, values = column.factorize()
    # By way of their own type, so that a float32 0.1 stays 0.1. Missing values have code -1.
    cells = [*map(raw_cell, values.to_numpy() if values.dtype.kind == "f" else values), ""]
    return [cells[code] for code in codes.tolist()]


def _read_arff(name: str, stream: io.TextIOWrapper) -> Grid:
    import arff

    try:
        lines = (line.replace("\t", " ").strip() for line in stream)
        loaded = arff.load(lines, return_type=arff.DENSE_GEN)
        names, kinds = zip(*loaded["attributes"])
        grid = gather(name, chain([names], (list(map(raw_cell, row)) for row in loaded["data"])))
    except (arff.ArffException, ValueError) as error:
        fault = error if isinstance(error, arff.ArffException) else "A declaration is incomplete, or garbled."
        raise InputError(f"{name} is not valid ARFF. {fault} Correct it, or save the table as CSV.") from None
    columns = [
        replace(cells, declared=tuple(value.strip() for value in kind if value)) if isinstance(kind, list) else cells
        for cells, kind in zip(grid.columns, kinds)
    ]
    return replace(grid, columns=columns, bare=True)
