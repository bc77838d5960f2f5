"""The one writer of workbooks.

openpyxl cannot store a formula with its value. So it writes everything but the rows, and rows_xml.py streams those.
"""

import io
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, cast

from openpyxl import Workbook
from openpyxl.cell.cell import Cell as StyledCell
from openpyxl.drawing.spreadsheet_drawing import SpreadsheetDrawing
from openpyxl.styles.stylesheet import write_stylesheet
from openpyxl.worksheet._writer import WorksheetWriter
from openpyxl.worksheet.hyperlink import Hyperlink
from openpyxl.worksheet.worksheet import Worksheet
from openpyxl.writer.excel import ExcelWriter
from openpyxl.xml.constants import ARC_STYLE
from openpyxl.xml.functions import tostring

from xltree.files.seal import PROPERTIES, seal
from xltree.xlsx.autofit import Fit, fit_like, fit_sheet
from xltree.xlsx.cells import Area
from xltree.xlsx.limits import enforce
from xltree.xlsx.pages import apply_look, set_up_page
from xltree.xlsx.rows_xml import rows_xml
from xltree.xlsx.sheet import Sheet
from xltree.xlsx.theme import look

# Stands for a sheet's extent, until its rows are known.
_EXTENT = "EXTENT"


def workbook_bytes(sheets: Sequence[Sheet]) -> bytes:
    return Template.of(sheets).write()


class _Page(NamedTuple):
    sheet: Sheet
    fit: Fit
    part: str  # its name in the archive
    top: bytes  # its XML before the rows
    tail: bytes


@dataclass(eq=False)
class Template:
    """A workbook with all but its rows written, so that many that differ only in their cells come quickly."""

    book: Any
    pages: dict[str, _Page]
    other_parts: dict[str, bytes]
    _style_ids: dict[str, int] = field(default_factory=dict)
    _styles_written: int = 0
    _rows_written: dict[str, bytes] = field(default_factory=dict)

    @classmethod
    def of(cls, sheets: Sequence[Sheet]) -> "Template":
        fits = [fit_sheet(sheet) for sheet in sheets]
        enforce(sheets)
        book: Any = Workbook()
        book.remove(book.active)
        book.properties.creator = "xltree"
        for sheet, fit in zip(sheets, fits):
            set_up_page(book.create_sheet(sheet.name), sheet, fit)
        writer = _WriterWithoutRows(book, dict(zip(book.worksheets, zip(sheets, fits))))
        writer.write_data()
        return cls(book, writer.pages, writer.parts)

    def write(self) -> bytes:
        return self._zipped({page.part: self._xml(page) for page in self.pages.values()})

    def write_with(self, refilled: Sequence[Sheet], replaced: Sequence[Sheet] = ()) -> bytes:
        """Each sheet takes the place of its namesake.

        A `refilled` one brings only its cells. A `replaced` one is set up afresh, and may have no chart.
        """
        pages = {}
        for sheet in refilled:
            page = self.pages[sheet.name]
            pages[sheet.name] = page._replace(sheet=sheet, fit=fit_like(sheet, page.fit))
        for sheet in replaced:
            fit, worksheet = fit_sheet(sheet), Worksheet(self.book)
            set_up_page(worksheet, sheet, fit)
            pages[sheet.name] = _page(worksheet, sheet, fit, self.pages[sheet.name].part)
        enforce([*refilled, *replaced])
        return self._zipped(
            {
                page.part: self._xml(pages[name]) if name in pages else [self._unchanged_xml(page)]
                for name, page in self.pages.items()
            }
        )

    def _zipped(self, sheets: dict[str, Iterable[bytes]]) -> bytes:
        stream = io.BytesIO()
        with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED, compresslevel=3) as archive:
            for name, chunks in sheets.items():
                with archive.open(name, "w") as part:
                    for chunk in chunks:
                        part.write(chunk)
            # Only now are all the styles known.
            if self._styles_written < len(self._style_ids):
                self.other_parts[ARC_STYLE] = tostring(write_stylesheet(self.book))
                self._styles_written = len(self._style_ids)
            for name, content in self.other_parts.items():
                if name != PROPERTIES:
                    archive.writestr(name, content)
            seal(archive, self.other_parts[PROPERTIES])
        return stream.getvalue()

    def _xml(self, page: _Page) -> Iterator[bytes]:
        extent = Area(page.sheet, 1, 1, page.sheet.bottom, max(page.fit.widths)).address()
        yield page.top.replace(_EXTENT.encode(), extent.encode(), 1) + b"<sheetData>"
        for rows in rows_xml(page.sheet, page.fit.heights, self._style_id):
            yield rows.encode()
        yield b"</sheetData>" + page.tail

    def _unchanged_xml(self, page: _Page) -> bytes:
        if page.part not in self._rows_written:
            self._rows_written[page.part] = b"".join(self._xml(page))
        return self._rows_written[page.part]

    def _style_id(self, style: str) -> int:
        if style not in self._style_ids:
            cell = StyledCell(self.book.active, 1, 1)
            apply_look(cell, look(style))
            self._style_ids[style] = cell.style_id
        return self._style_ids[style]


def _page(worksheet: Any, sheet: Sheet, fit: Fit, part: str) -> _Page:
    """Lets openpyxl write the sheet without cells, and cuts its XML where the rows belong."""
    worksheet.calculate_dimension = lambda: _EXTENT
    writer: Any = WorksheetWriter(worksheet, io.BytesIO())
    worksheet._hyperlinks = [
        Hyperlink(cell.address, f"{cell.link.sheet.quoted}!{cell.link.address}") for cell in sheet if cell.link
    ]
    writer.write_top()
    writer.write_tail()
    worksheet._rels = writer._rels
    top, end_of_columns, tail = writer.read().partition(b"</cols>")
    return _Page(sheet, fit, part, top + end_of_columns, tail)


class _Parts(dict[str, bytes]):
    """As much of a zip archive as openpyxl writes to."""

    def writestr(self, name: str, content: str | bytes) -> None:
        self[name] = content.encode() if isinstance(content, str) else content

    def namelist(self) -> list[str]:
        return list(self)


class _WriterWithoutRows(ExcelWriter):
    def __init__(self, book: Any, described: dict[Any, tuple[Sheet, Fit]]) -> None:
        self.parts = _Parts()
        super().__init__(book, cast(Any, self.parts))
        self.described = described
        self.pages: dict[str, _Page] = {}

    def write_worksheet(self, ws: Any) -> None:
        sheet, fit = self.described[ws]
        ws._drawing = SpreadsheetDrawing()
        ws._drawing.charts = ws._charts
        self.pages[sheet.name] = _page(ws, sheet, fit, ws.path.removeprefix("/"))
        self.manifest.append(ws)
