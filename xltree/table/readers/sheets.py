"""xlsx, xls and ods."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from xml.etree import ElementTree

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, PasswordError, SheetVisibleEnum

from xltree.errors import InputError
from xltree.table import limits
from xltree.table.grid import Grid, Raw, gather
from xltree.table.spelling import find_name, raw_cell

# Beyond column IZ or row 299,999. The reader allocates the whole rectangle up to such a cell.
FAR_CELL = re.compile(rb'<c r="((?:[A-Z]{3}|[J-Z][A-Z])\d+|[A-Z]+(?:\d{7}|[3-9]\d{5}))"[^>]*(?<!/)>')
_NO_RESULT = re.compile(rb"</f>(?:<v ?/>|<v></v>)?</c>")
# What reading a damaged archive, its XML or its cells can raise.
DAMAGE = (
    CalamineError,
    zipfile.BadZipFile,
    zlib.error,
    ElementTree.ParseError,
    LookupError,
    ValueError,
    EOFError,
    OSError,
    RuntimeError,
)
_ENCRYPTED = "EncryptedPackage".encode("utf-16-le")


def read_sheets(name: str, content: bytes, wanted: str | None) -> Iterator[Grid]:
    try:
        archive = zipfile.ZipFile(io.BytesIO(content)) if content.startswith(b"PK") else None
        if archive:
            _check_inflation(name, archive, len(content))
            if "content.xml" in archive.namelist() and ods_reaches_far(archive.read("content.xml")):
                raise InputError(
                    f"{name} has cells too far out, past {limits.MAX_RECORDS:,} "
                    f"records or {limits.MAX_COLUMNS} columns. Delete them."
                )
        elif _ENCRYPTED in content:
            raise PasswordError
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        visible = [sheet.name for sheet in book.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible]
        names = [find_name(wanted, book.sheet_names, "sheet")] if wanted else visible
        for title in sorted(names, key=lambda title: title.casefold() != "data"):
            if archive and "xl/workbook.xml" in archive.namelist():
                _check_cells(name, archive, title)
            merges = not archive or "content.xml" not in archive.namelist()  # the reader has none for ods
            grid = gather(name, _rows(book.get_sheet_by_name(title, load_merged_cells=merges), merges))
            if len(names) > 1:
                grid.notices.append(f"Read the sheet '{title}'. Choose another with --sheet.")
            yield grid
    except PasswordError:
        raise InputError(f"{name} is protected by a password. Save a copy without one.") from None
    except DAMAGE:
        raise InputError(f"{name} is damaged, cut short or not a spreadsheet. Save it again as xlsx or CSV.") from None


def _check_inflation(name: str, archive: zipfile.ZipFile, packed: int) -> None:
    unpacked = sum(member.file_size for member in archive.infolist())
    if unpacked > min(limits.MAX_UNPACKED_MB * 2**20, max(50 * 2**20, 200 * packed)):
        raise InputError(f"{name} unpacks to {unpacked // 2**20:,} MB, too much to read. Save the table as CSV.")


def ods_reaches_far(xml: bytes) -> bool:
    """A row or a cell can repeat a million times, which is harmless only if no value comes with or after it."""
    for repeat in re.finditer(rb'number-(rows|columns)-repeated="(\d{3,})"', xml):
        is_rows = repeat[1] == b"rows"
        if int(repeat[2]) > (limits.MAX_RECORDS if is_rows else limits.MAX_COLUMNS):
            end = xml.find(b"</table:table>" if is_rows else b"</table:table-row>", repeat.end())
            start = xml.rfind(b"<", 0, repeat.start())
            if not xml.startswith(b"<table:table-column", start) and xml.find(b"value-type=", start, end) >= 0:
                return True
    return False


def sheet_parts(archive: zipfile.ZipFile) -> dict[str, str]:
    """Where in an xlsx file each sheet is."""
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    targets = {link.attrib["Id"]: link.attrib["Target"] for link in links}
    sheets = ElementTree.fromstring(archive.read("xl/workbook.xml")).findall(".//{*}sheet")
    parts = {
        sheet.attrib["name"]: targets[link] for sheet in sheets for key, link in sheet.items() if key.endswith("}id")
    }
    return {name: part[1:] if part.startswith("/") else f"xl/{part}" for name, part in parts.items()}


def _check_cells(name: str, archive: zipfile.ZipFile, title: str) -> None:
    with archive.open(sheet_parts(archive)[title]) as stream:
        tail = b""
        while piece := stream.read(2**20):
            xml, tail = tail + piece, piece[-200:]
            if far := FAR_CELL.search(xml):
                raise InputError(
                    f"{name} reaches cell {far[1].decode()}, and xltree takes at most {limits.MAX_RECORDS:,} "
                    f"records and {limits.MAX_COLUMNS} columns. Delete what lies that far out."
                )
            for found in _NO_RESULT.finditer(xml):
                start = xml.rfind(b"<c ", 0, found.start())
                if start >= 0 and b't="str"' not in xml[start : found.start()]:
                    raise InputError(
                        f"{name} has formulas with no stored results. Open it in Excel or LibreOffice and save it."
                    )


def _rows(sheet: CalamineSheet, merges: bool) -> Iterator[list[Raw]]:
    if not sheet.start:
        return
    margin: list[Raw] = [""] * sheet.start[1]
    # A cell merged down several records holds their common value.
    merged = {
        (row, left): top
        for (top, left), (bottom, right) in (merges and sheet.merged_cell_ranges) or []
        if left == right
        for row in range(top, min(bottom, sheet.height + sheet.start[0]) + 1)
    }
    merged_columns = {column for _, column in merged}
    held: dict[int, Raw] = {}
    rows: Iterator[Sequence[object]] = sheet.iter_rows(preserve_errors=True)
    for number, cells in enumerate(rows):
        row = margin + [cell if isinstance(cell, str | float) else raw_cell(cell) for cell in cells]
        for column in merged_columns:
            if (number, column) in merged and column < len(row):
                held[column] = row[column] = row[column] if merged[number, column] == number else held.get(column, "")
        yield row
