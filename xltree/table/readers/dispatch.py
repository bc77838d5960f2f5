"""Chooses the reader for a source. A file's content decides, not its name."""

from collections.abc import Iterator
from typing import Any

from xltree.errors import InputError
from xltree.files.reading import InputFile, is_frame, is_in_memory, is_path, read_input
from xltree.options import Options
from xltree.table.grid import Grid
from xltree.table.readers.arff import is_arff, read_arff
from xltree.table.readers.decoding import is_unicode, opening_of, text_stream
from xltree.table.readers.frame import read_frame
from xltree.table.readers.text import read_delimited

_ZIP, _OLE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


def read_grids(source: Any, options: Options) -> Iterator[Grid]:
    """The grids that may hold the table, likeliest first. There is at least one."""
    if is_frame(source):
        yield read_frame(source)
        return
    file = _read_file(source)
    if file.content.startswith((_ZIP, _OLE)):
        # Imported here, so that reading a CSV does not wait for it.
        from xltree.table.readers.sheets import read_sheets

        yield from read_sheets(file.name, file.content, options.sheet)
    else:
        yield _read_text(file, options.encoding)


def _read_file(source: Any) -> InputFile:
    if not is_path(source) and not is_in_memory(source):
        kind = type(source).__name__
        raise InputError(f"Records cannot come as a {kind}. Give a DataFrame, or a file's path or bytes.")
    file = read_input(source)
    name = file.name
    if not file.content.strip():
        raise InputError(f"{name} is empty. Save the table in it and try again.")
    return file


def _read_text(file: InputFile, given_encoding: str | None) -> Grid:
    stream = text_stream(file.name, file.content, given_encoding)
    name, encoding = file.name, stream.encoding
    try:
        opening = opening_of(stream)
        grid = read_arff(name, stream) if is_arff(opening) else read_delimited(name, stream, opening)
    except UnicodeError:
        raise InputError(f"{name} is not {encoding} text. Name its encoding with --encoding.") from None
    if not given_encoding and not is_unicode(encoding):
        grid.notices.append(f"Read as {encoding} text. If letters look wrong, use --encoding.")
    return grid
