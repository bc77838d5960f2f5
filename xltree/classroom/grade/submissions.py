"""Finds the files that students handed in, and reads their cells. No formula is run and no link is followed."""

import io
import re
import zipfile
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Any
from xml.etree import ElementTree

from python_calamine import CalamineWorkbook

from xltree.errors import FileError
from xltree.table.grid import Raw
from xltree.table.readers.sheets import DAMAGE, FAR_CELL, sheet_parts
from xltree.table.spelling import raw_cell
from xltree.xlsx.addresses import column_letters

MAX_MB, MAX_UNPACKED_MB = 10, 60
CORRUPT, OVERSIZED, FOREIGN = "corrupt", "oversized", "foreign"

_ODS = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_FAR_ROW, _FAR_COLUMN = 20_000, 300
# What operating systems and editors leave beside a file. The steps ./ and ../ of a path are not hidden names.
_LITTER = re.compile(r"(^|/)(__MACOSX/|\.(?!\.?/)|~\$|Thumbs\.db$|desktop\.ini$)")


class Unreadable(Exception):
    def __init__(self, status: str, reason: str) -> None:
        self.status, self.reason = status, reason


@dataclass(frozen=True)
class Handed:
    name: str
    size: int
    read: Callable[[], bytes]


@dataclass(frozen=True)
class Submission:
    values: dict[str, dict[str, Raw]]  # sheet, address
    formulas: dict[str, dict[str, str]]
    uncalculated: dict[str, set[str]]  # formulas saved without a result


def find_files(source: Path, skip: Collection[Path]) -> Iterator[Handed]:
    """Every file in a folder or a zip, and in the zips directly inside it."""
    if source.is_dir():
        paths = (path for path in sorted(source.rglob("*")) if path.is_file() and not path.is_symlink())
        inside = (path for path in paths if not any(path.resolve().is_relative_to(own.resolve()) for own in skip))
        files = [Handed(path.relative_to(source).as_posix(), path.stat().st_size, path.read_bytes) for path in inside]
    elif source.suffix.lower() in (".xlsx", ".ods") and source.is_file():
        files = [Handed(source.name, source.stat().st_size, source.read_bytes)]
    else:
        try:
            files = _members(source, "")
        except DAMAGE:
            raise FileError(
                f"{source} is neither a folder nor a readable zip. Give the students' files as one of those."
            ) from None
    for file in files:
        try:
            nested = file.name.lower().endswith(".zip") and file.size <= 100 * MAX_MB * 2**20
            found = _members(io.BytesIO(file.read()), f"{file.name}/") if nested else [file]
        except DAMAGE:
            found = [file]
        yield from (own for own in found if not _LITTER.search(own.name))


def _members(source: Path | io.BytesIO, prefix: str) -> list[Handed]:
    archive = zipfile.ZipFile(source)

    def handed(member: zipfile.ZipInfo) -> Handed:
        return Handed(prefix + member.filename, member.file_size, lambda: archive.read(member))

    return [handed(member) for member in archive.infolist() if not member.is_dir()]


def read_submission(file: Handed, sheets: Collection[str]) -> Submission:
    if file.size > MAX_MB * 2**20:
        raise Unreadable(OVERSIZED, f"larger than {MAX_MB} MB")
    try:
        content = file.read()
        if not content.startswith(b"PK") and PurePosixPath(file.name).suffix.lower() not in (".xlsx", ".ods"):
            raise Unreadable(FOREIGN, "not an xlsx or ods workbook")
        archive = zipfile.ZipFile(io.BytesIO(content))
        if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_MB * 2**20:
            raise Unreadable(OVERSIZED, f"unpacks to more than {MAX_UNPACKED_MB} MB")
        if "xl/workbook.xml" in archive.namelist():
            found = _xlsx_formulas(archive, sheets)
        elif "content.xml" in archive.namelist() and b"spreadsheet" in archive.read("mimetype"):
            found = _ods_formulas(archive)
        else:
            raise Unreadable(FOREIGN, "not an xlsx or ods workbook")
        formulas: dict[str, dict[str, str]] = {name: {} for name in sheets}
        uncalculated: dict[str, set[str]] = {name: set() for name in sheets}
        for sheet, address, formula, has_result in found:
            formulas.setdefault(sheet, {})[address] = formula
            if not has_result:
                uncalculated.setdefault(sheet, set()).add(address)
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        return Submission(
            {name: _values(book, name) for name in book.sheet_names if name in sheets}, formulas, uncalculated
        )
    except DAMAGE:
        raise Unreadable(CORRUPT, "damaged, cut short or protected by a password") from None


def _values(book: CalamineWorkbook, name: str) -> dict[str, Raw]:
    rows: Any = book.get_sheet_by_name(name, load_merged_cells=False).to_python(False, preserve_errors=True)
    return {
        f"{column_letters(column)}{row}": raw_cell(value)
        for row, cells in enumerate(rows, 1)
        for column, value in enumerate(cells, 1)
        if value != ""
    }


def _xlsx_formulas(archive: zipfile.ZipFile, sheets: Collection[str]) -> Iterator[tuple[str, str, str, bool]]:
    for sheet, part in sheet_parts(archive).items():
        if sheet not in sheets:
            continue
        xml = archive.read(part)
        shared: dict[str | None, str] = {}
        if FAR_CELL.search(xml):
            raise Unreadable(OVERSIZED, f"{sheet} has cells far outside the worksheet")
        for cell in ElementTree.fromstring(xml).iterfind(".//{*}c"):
            if len(cell) and (formula := cell.find("{*}f")) is not None:
                # A formula that was filled across is stored once.
                text = shared.setdefault(formula.get("si"), formula.text or "") if formula.get("si") else formula.text
                yield sheet, cell.get("r", ""), text or "", bool(cell.findtext("{*}v")) or cell.get("t") == "str"


def _ods_formulas(archive: zipfile.ZipFile) -> Iterator[tuple[str, str, str, bool]]:
    for table in ElementTree.fromstring(archive.read("content.xml")).iter(f"{_ODS}table"):
        row = 1
        for line in table.iter(f"{_ODS}table-row"):
            column, rows = 1, int(line.get(f"{_ODS}number-rows-repeated", 1))
            for cell in line:
                columns = int(cell.get(f"{_ODS}number-columns-repeated", 1))
                has_value = any(key.endswith("}value-type") for key in cell.attrib)
                if has_value and (row + rows > _FAR_ROW or column + columns > _FAR_COLUMN):
                    raise Unreadable(OVERSIZED, "it has cells far outside the worksheet")
                if formula := cell.get(f"{_ODS}formula"):
                    text = re.sub(r"\[\$?([^\]]*)\]", r"\1", formula.partition("=")[2])
                    yield (
                        table.get(f"{_ODS}name", ""),
                        f"{column_letters(column)}{row}",
                        text,
                        has_value or len(cell) > 0,
                    )
                column += columns
            row += rows
