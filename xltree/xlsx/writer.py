"""The one module that hands cells to openpyxl."""

import io
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any, BinaryIO

from openpyxl import Workbook
from openpyxl.cell.cell import Cell as StyledCell
from openpyxl.drawing.spreadsheet_drawing import SpreadsheetDrawing
from openpyxl.formatting.rule import Rule
from openpyxl.packaging.custom import StringProperty
from openpyxl.styles import Alignment, Border, Font, PatternFill, Side
from openpyxl.styles.differential import DifferentialStyle
from openpyxl.worksheet._writer import WorksheetWriter
from openpyxl.worksheet.cell_range import MultiCellRange
from openpyxl.worksheet.datavalidation import DataValidation
from openpyxl.worksheet.hyperlink import Hyperlink
from openpyxl.worksheet.page import PageMargins
from openpyxl.worksheet.pagebreak import Break
from openpyxl.writer.excel import ExcelWriter

from xltree.files.seal import SealedArchive
from xltree.xlsx.addresses import column_letters
from xltree.xlsx.autofit import Fit, fit_sheet
from xltree.xlsx.cells import Area, Cell, Sheet
from xltree.xlsx.charts import native_chart
from xltree.xlsx.limits import enforce
from xltree.xlsx.rows_xml import rows_xml
from xltree.xlsx.theme import Look, look


def write_workbook(sheets: Sequence[Sheet], stream: BinaryIO, properties: Mapping[str, str] = {}) -> None:
    fits = [fit_sheet(sheet) for sheet in sheets]
    enforce(sheets)
    book: Any = Workbook()
    book.remove(book.active)
    book.properties.creator = "xltree"
    for name, value in properties.items():
        book.custom_doc_props.append(StringProperty(name, value))
    for sheet, fit in zip(sheets, fits):
        _set_up(book.create_sheet(sheet.name), sheet, fit)
    with SealedArchive(stream) as archive:
        _Writer(book, archive, {sheet.name: (sheet, fit) for sheet, fit in zip(sheets, fits)}).write_data()
        archive.seal()


def workbook_bytes(sheets: Sequence[Sheet]) -> bytes:
    write_workbook(sheets, stream := io.BytesIO())
    return stream.getvalue()


def _set_up(page: Any, sheet: Sheet, fit: Fit) -> None:
    for column, width in fit.widths.items():
        page.column_dimensions[column_letters(column)].width = round(width, 2)
    # Heights are worked out here, which spares the program measuring every row on opening.
    page.sheet_format.customHeight = True
    page.sheet_view.showGridLines = sheet.grid
    if any(sheet.frozen):
        page.freeze_panes = Cell(sheet, sheet.frozen[0] + 1, sheet.frozen[1] + 1).address
    merges = (Area(sheet, c.row, c.column, c.row, c.column + c.span - 1).address() for c in sheet if c.span > 1)
    page.merged_cells = MultiCellRange(" ".join(merges))
    for area, condition, style in sheet.highlights:
        appearance = look(style, base=False)
        font = Font(bold=appearance.bold or None, color=_colour(appearance.colour)) if appearance.colour else None
        fill = PatternFill(bgColor=_colour(appearance.fill)) if appearance.fill else None
        border = _border(appearance) if appearance.edges else None
        rule = Rule("expression", formula=[condition], dxf=DifferentialStyle(font=font, fill=fill, border=border))
        page.conditional_formatting.add(area.address(), rule)
    for area, source, otherwise in sheet.dropdowns:
        dropdown = DataValidation(
            "list", source, allow_blank=True, showErrorMessage=bool(otherwise), sqref=area.address()
        )
        dropdown.errorStyle = "warning" if otherwise == "warning" else "stop"
        dropdown.error = "That is not in the list. Pick a value with the arrow beside the cell."
        page.add_data_validation(dropdown)
    for chart in sheet.charts:
        page.add_chart(native_chart(chart), chart.corner.address)
    page.page_setup.orientation = "landscape" if fit.landscape else "portrait"
    page.sheet_properties.pageSetUpPr.fitToPage = True
    page.page_setup.fitToWidth, page.page_setup.fitToHeight = fit.pages_wide, 0
    page.page_margins = PageMargins(0.5, 0.5, 0.55, 0.65, 0.3, 0.3)
    page.oddFooter.center.text = "&A, page &P"
    if sheet.strips:
        page.print_title_rows = f"{sheet.strips[0].head.row}:{sheet.strips[0].head.row}"
    for row in fit.breaks:
        page.row_breaks.append(Break(row))


def _colour(code: str) -> str:
    return "FF" + code


def _border(appearance: Look) -> Border:
    sides: dict[str, Any] = {edge: Side("thin", _colour(appearance.edge)) for edge in appearance.edges}
    return Border(**sides)


def apply_look(cell: Any, appearance: Look) -> None:
    colour = _colour(appearance.colour)
    cell.font = Font(appearance.font, appearance.size, appearance.bold, appearance.italic, color=colour, family=2)
    if appearance.fill:
        cell.fill = PatternFill("solid", _colour(appearance.fill))
    cell.border = _border(appearance)
    cell.alignment = Alignment(
        appearance.align or None,
        "center",
        wrap_text=appearance.wrap,
        indent=appearance.indent,
        shrink_to_fit=appearance.shrink or None,
    )
    cell.number_format = appearance.format


class _Writer(ExcelWriter):
    """Lets openpyxl write each sheet without cells, and streams the rows into the gap."""

    def __init__(self, book: Any, archive: SealedArchive, sheets: Mapping[str, tuple[Sheet, Fit]]) -> None:
        super().__init__(book, archive)
        self.archive, self.sheets = archive, sheets

    def write_worksheet(self, ws: Any) -> None:
        sheet, fit = self.sheets[ws.title]

        @cache
        def style_id(style: str) -> int:
            apply_look(cell := StyledCell(ws, 1, 1), look(style))
            return cell.style_id

        bottom = max([row for row, _ in sheet.cells] + [strip.area.bottom for strip in sheet.strips])
        ws.calculate_dimension = Area(sheet, 1, 1, bottom, max(fit.widths)).address
        ws._drawing = SpreadsheetDrawing()
        ws._drawing.charts = ws._charts
        frame: Any = WorksheetWriter(ws, io.BytesIO())
        ws._hyperlinks = [
            Hyperlink(cell.address, f"{cell.link.sheet.quoted}!{cell.link.address}") for cell in sheet if cell.link
        ]
        frame.write_top()
        frame.write_tail()
        top, mark, tail = frame.read().partition(b"</cols>")
        ws._rels = frame._rels
        with self.archive.open(ws.path[1:], "w") as part:
            part.write(top + mark + b"<sheetData>")
            for rows in rows_xml(sheet, fit.heights, style_id):
                part.write(rows.encode())
            part.write(b"</sheetData>" + tail)
        self.manifest.append(ws)
