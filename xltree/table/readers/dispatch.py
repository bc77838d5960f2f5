"""Chooses the reader for a source. A file's content decides, not its name; only C4.5's pair goes by its names."""

import math
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from xltree.errors import InputError
from xltree.files.reading import InputFile, as_path, is_frame, is_in_memory, is_path, read_input
from xltree.options import Options
from xltree.table.grid import Grid
from xltree.table.readers import c45
from xltree.table.readers.arff import is_arff, read_arff
from xltree.table.readers.decoding import is_unicode, opening_of, text_stream
from xltree.table.readers.foreign import refuse_foreign
from xltree.table.readers.frame import read_frame
from xltree.table.readers.markdown import is_markdown, read_markdown
from xltree.table.readers.orange import as_orange_declares
from xltree.table.readers.text import read_delimited, with_lines_split
from xltree.words import plural

_ZIP, _OLE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


def read_grids(
    source: Any, options: Options, most_values: float = math.inf, lone_names: Sequence[str] = ()
) -> Iterator[Grid]:
    """The grids that may hold the table, likeliest first. There is at least one.

    Any of `lone_names` may be the table's only column.
    """
    if is_frame(source):
        yield read_frame(source, most_values)
        return
    path = c45.records_file(as_path(source)) if is_path(source) else None
    file = _read_file(path or source)
    if file.content.startswith((_ZIP, _OLE)):
        # Imported here, so that reading a CSV does not wait for it.
        from xltree.table.readers.sheets import read_sheets

        grids = read_sheets(file.name, file.content, options.sheet, most_values)
    else:
        grids = iter([_read_text(file, path, options.encoding, most_values, lone_names)])
    for grid in grids:
        if not grid.bare:
            grid = as_orange_declares(with_lines_split(grid, most_values))
        if grid.bare:
            grid.notices.append(f"Read all {plural(len(grid) - 1, 'row')}, in the columns that are declared for them.")
        yield grid


def _read_file(source: Any) -> InputFile:
    if not is_path(source) and not is_in_memory(source):
        kind = type(source).__name__
        raise InputError(f"Records cannot come as a {kind}. Give a DataFrame, or a file's path or bytes.")
    file = read_input(source)
    if not file.content or file.content.isspace():
        raise InputError(f"{file.name} is empty. Save the table in it and try again.")
    refuse_foreign(file)
    return file


def _read_text(
    file: InputFile, path: Path | None, given_encoding: str | None, most_values: float, lone_names: Sequence[str]
) -> Grid:
    stream = text_stream(file.name, file.content, given_encoding)
    name, encoding = file.name, stream.encoding
    try:
        opening = opening_of(stream)
        if is_arff(opening):
            grid = read_arff(name, stream, most_values)
        elif is_markdown(opening):
            grid = read_markdown(name, stream, most_values)
        elif path and (declared := _declared_beside(path, given_encoding)):
            names_file, columns = declared
            grid = c45.read_records(name, stream, columns, most_values)
            grid.notices.append(f"The columns are as {names_file} declares them.")
        else:
            grid = read_delimited(name, stream, opening, most_values, lone_names)
    except UnicodeError:
        raise InputError(f"{name} is not {encoding} text. Name its encoding with --encoding.") from None
    if not given_encoding and not is_unicode(encoding):
        grid.notices.append(f"Read as {encoding} text. If letters look wrong, use --encoding.")
    return grid


def _declared_beside(path: Path, encoding: str | None) -> tuple[str, c45.Columns] | None:
    for file in map(read_input, c45.names_files(path)):
        if file.content and (columns := c45.declared_columns(text_stream(file.name, file.content, encoding).read())):
            return file.name, columns
    return None
