"""xlsx, xls and ods."""

import io
import re
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

import numpy as np
from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, PasswordError, SheetVisibleEnum

from xltree.errors import InputError
from xltree.table.grid import Grid, Raw, gather
from xltree.table.limits import MAX_COLUMNS, MAX_RECORDS
from xltree.table.spelling import find_name, raw_cell
from xltree.xlsx.archive import ARCHIVE_DAMAGE, WORKBOOK_PART, sheet_parts, unpacked_size, unpacks_too_far
from xltree.xlsx.ods import CONTENT_PART, ods_sheets

# Beyond column IZ or row 299,999. The reader allocates the whole rectangle up to such a cell.
FAR_CELL = re.compile(rb'<c r="((?:[A-Z]{3}|[J-Z][A-Z])\d+|[A-Z]+(?:\d{7}|[3-9]\d{5}))"[^>]*(?<!/)>')
# What reading a damaged archive, its XML or its cells can raise.
DAMAGE = (CalamineError, OverflowError, *ARCHIVE_DAMAGE)

_NO_RESULT = re.compile(rb"</f>(?:<v ?/>|<v></v>)?</c>")
_NEGATIVE_CELL = re.compile(rb'<c r="([A-Z]+\d+)"[^>]*>(?:<f[^>]*/>|<f[^<]*</f>)?<v>-')
_TIME, _MIDNIGHT = re.compile(r"\d\d:\d\d:\d\d"), "00:00:00"
_ENCRYPTED = "EncryptedPackage".encode("utf-16-le")
_ODS_MERGE = re.compile(rb'number-rows-spanned="(?!1")')
_ODS_REPEAT = re.compile(rb'number-(rows|columns)-repeated="(\d{3,})"')

# The row and column of its first and last cells, from 0.
_Merge = tuple[tuple[int, int], tuple[int, int]]


@contextmanager
def panic_as_damage() -> Iterator[None]:
    """The reader panics at a huge number that is shown as a date. That is no Exception, and cannot be imported."""
    try:
        yield
    except BaseException as error:
        if type(error).__name__ == "PanicException":
            raise OverflowError(error) from None
        raise


def read_sheets(name: str, content: bytes, wanted: str | None, most_values: float) -> Iterator[Grid]:
    """The wanted sheet, or else each visible one."""
    try:
        with panic_as_damage():
            yield from _read_sheets(name, content, wanted, most_values)
    except PasswordError:
        raise InputError(f"{name} is protected by a password. Save a copy without one.") from None
    except DAMAGE:
        raise InputError(f"{name} is damaged, cut short or not a spreadsheet. Save it again as xlsx or CSV.") from None


def _read_sheets(name: str, content: bytes, wanted: str | None, most_values: float) -> Iterator[Grid]:
    archive = _checked_archive(name, content)
    parts = archive.namelist() if archive else []
    book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    titles = [find_name(wanted, book.sheet_names, "sheet")] if wanted else _visible_sheets(name, book)
    ods = archive.read(CONTENT_PART) if archive and CONTENT_PART in parts else b""
    for title in titles:
        if archive and WORKBOOK_PART in parts:
            _check_xlsx_sheet(name, archive, title)
        sheet = book.get_sheet_by_name(title, load_merged_cells=not ods)
        merges = _ods_merges(ods, title) if ods else sheet.merged_cell_ranges or []
        grid = gather(name, _rows(sheet, merges), most_values)
        if archive and WORKBOOK_PART in parts and _has_times(grid):
            _check_for_old_dates(archive, title, grid)
        if not archive:
            _check_for_only_midnights(grid)
        if len(titles) > 1:
            grid.notices.append(f"Read the sheet '{title}'. Choose another with --sheet.")
        yield grid


def _visible_sheets(name: str, book: CalamineWorkbook) -> list[str]:
    """One called Data comes first."""
    titles = [sheet.name for sheet in book.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible]
    if not titles:
        raise InputError(f"{name} has no visible sheet. Name one with --sheet.")
    return sorted(titles, key=lambda title: title.casefold() != "data")


def _checked_archive(name: str, content: bytes) -> zipfile.ZipFile | None:
    """An xlsx or ods file is an archive. An xls file is not, and nor is one with a password."""
    if not content.startswith(b"PK"):
        if _ENCRYPTED in content:
            raise PasswordError
        return None
    archive = zipfile.ZipFile(io.BytesIO(content))
    if unpacks_too_far(archive, len(content)):
        megabytes = unpacked_size(archive) // 2**20
        raise InputError(f"{name} unpacks to {megabytes:,} MB, too much to read. Save the table as CSV.")
    if CONTENT_PART in archive.namelist() and _ods_reaches_far(archive.read(CONTENT_PART)):
        raise InputError(
            f"{name} has cells too far out, past {MAX_RECORDS:,} records or {MAX_COLUMNS} columns. Delete them."
        )
    return archive


def _ods_reaches_far(xml: bytes) -> bool:
    """A row or a cell can repeat a million times, which is harmless only if no value comes with or after it."""
    for repeat in _ODS_REPEAT.finditer(xml):
        if repeat[1] == b"rows":
            most, closing_tag = MAX_RECORDS, b"</table:table>"
        else:
            most, closing_tag = MAX_COLUMNS, b"</table:table-row>"
        if int(repeat[2]) <= most:
            continue
        start, end = xml.rfind(b"<", 0, repeat.start()), xml.find(closing_tag, repeat.end())
        only_styles_columns = xml.startswith(b"<table:table-column", start)
        if not only_styles_columns and xml.find(b"value-type=", start, end) >= 0:
            return True
    return False


def _check_xlsx_sheet(name: str, archive: zipfile.ZipFile, title: str) -> None:
    for xml in _overlapping_pieces(archive, sheet_parts(archive)[title]):
        if far := FAR_CELL.search(xml):
            address = far[1].decode()
            raise InputError(
                f"{name} reaches cell {address}, and xltree takes at most {MAX_RECORDS:,} "
                f"records and {MAX_COLUMNS} columns. Delete what lies that far out."
            )
        if _has_formula_without_result(xml):
            raise InputError(
                f"{name} has formulas with no stored results. Open it in Excel or LibreOffice and save it."
            )


def _has_times(grid: Grid) -> bool:
    return any(_is_time(value) for column in grid.columns for value in column.values)


def _is_time(value: Raw) -> bool:
    return isinstance(value, str) and bool(_TIME.match(value))


def _check_for_old_dates(archive: zipfile.ZipFile, title: str, grid: Grid) -> None:
    """LibreOffice saves a date before 1900 as a negative number, of which the reader keeps only the time of day."""
    times = {
        grid.address(row, place)
        for place, column in enumerate(grid.columns)
        for row in np.flatnonzero(np.array(list(map(_is_time, column.values)))[column.codes]).tolist()
    }
    for xml in _overlapping_pieces(archive, sheet_parts(archive)[title]):
        for negative in _NEGATIVE_CELL.finditer(xml):
            if (cell := f"cell {negative[1].decode()}") in times:
                raise InputError(
                    f"{grid.name}, {cell}: a date before 1900 cannot be read from xlsx. Save the table as CSV or ods."
                )


def _check_for_only_midnights(grid: Grid) -> None:
    """The same fault in an xls file, whose numbers cannot be looked at."""
    for place, column in enumerate(grid.columns):
        if list(filter(_is_time, column.values)) == [_MIDNIGHT]:
            cell = grid.address(int(np.argmax(column.codes == column.values.index(_MIDNIGHT))), place)
            raise InputError(f"{grid.name}, {cell} seems to be a date before 1900. Save the table as CSV or ods.")


def _overlapping_pieces(archive: zipfile.ZipFile, part: str) -> Iterator[bytes]:
    """Each starts with the end of the one before, so that a cell on the boundary is seen whole."""
    with archive.open(part) as stream:
        tail = b""
        while piece := stream.read(2**20):
            yield tail + piece
            tail = piece[-200:]


def _has_formula_without_result(xml: bytes) -> bool:
    for found in _NO_RESULT.finditer(xml):
        cell_start = xml.rfind(b"<c ", 0, found.start())
        # A text cell with an empty result holds the empty text.
        if cell_start >= 0 and b't="str"' not in xml[cell_start : found.start()]:
            return True
    return False


def _ods_merges(content: bytes, title: str) -> Iterator[_Merge]:
    for cell in ods_sheets(content)[title] if _ODS_MERGE.search(content) else ():
        rows, columns = (int(cell.get(f"number-{lines}-spanned") or 1) for lines in ("rows", "columns"))
        top, left = cell.rows.start - 1, cell.columns.start - 1
        if rows > 1:
            yield (top, left), (top + rows - 1, left + columns - 1)


def _rows(sheet: CalamineSheet, merges: Iterable[_Merge]) -> Iterator[list[Raw]]:
    if not sheet.start:
        return iter(())
    first_row, first_column = sheet.start
    margin: list[Raw] = [""] * first_column
    rows = (
        margin + [cell if isinstance(cell, str | float) else raw_cell(cell) for cell in cells]
        for cells in sheet.iter_rows(preserve_errors=True)
    )
    return _filled_down(rows, _merge_tops(merges, first_row + sheet.height))


def _merge_tops(merges: Iterable[_Merge], last_row: int) -> dict[tuple[int, int], int]:
    """For each row and column in a cell that is merged downwards, the row where that cell starts."""
    tops = {}
    for (top, left), (bottom, right) in merges:
        if left == right:
            tops.update({(row, left): top for row in range(top, min(bottom, last_row) + 1)})
    return tops


def _filled_down(rows: Iterator[list[Raw]], merge_tops: dict[tuple[int, int], int]) -> Iterator[list[Raw]]:
    """A cell merged down several records holds their common value."""
    merged_columns = {column for _, column in merge_tops}
    common_values: dict[int, Raw] = {}
    for number, row in enumerate(rows):
        for column in merged_columns:
            if (number, column) not in merge_tops or column >= len(row):
                continue
            if merge_tops[number, column] == number:
                common_values[column] = row[column]
            else:
                row[column] = common_values.get(column, "")
        yield row
