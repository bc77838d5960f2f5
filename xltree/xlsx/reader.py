"""Reads a workbook that xltree wrote back into sheets: their texts, numbers and looks, without formulas or rules."""

import datetime
import io
from typing import Any

import openpyxl
from openpyxl.utils.datetime import to_excel

from xltree.xlsx.sheet import Sheet
from xltree.xlsx.theme import formatted

_EDGES = ("left", "right", "top", "bottom")


def read_sheets(content: bytes) -> list[Sheet]:
    return [_sheet(page) for page in openpyxl.load_workbook(io.BytesIO(content), data_only=True).worksheets]


def _sheet(page: Any) -> Sheet:
    sheet = Sheet(page.title, grid=bool(page.sheet_view.showGridLines), row=page.max_row + 1)
    sheet.hidden = page.sheet_state != "visible"
    styles: dict[int, str] = {}
    for row in page.iter_rows():
        for cell in row:
            if cell.has_style:
                if cell.style_id not in styles:
                    styles[cell.style_id] = _style(cell)
                sheet.put(cell.row, cell.column, _value(cell), styles[cell.style_id])
    for merged in page.merged_cells.ranges:
        sheet.cell(merged.min_row, merged.min_col).span = merged.max_col - merged.min_col + 1
    for columns in page.column_dimensions.values():
        sheet.widths |= dict.fromkeys(range(columns.min, columns.max + 1), columns.width)
    sheet.heights = {row: dimension.height for row, dimension in page.row_dimensions.items() if dimension.height}
    sheet.block_starts = [page_break.id + 1 for page_break in page.row_breaks.brk]
    return sheet


def _value(cell: Any) -> Any:
    """openpyxl turns a number into a date if it is shown as one."""
    is_dated = isinstance(cell.value, datetime.date | datetime.time | datetime.timedelta)
    return to_excel(cell.value) if is_dated else cell.value  # type: ignore[no-untyped-call]


def _style(cell: Any) -> str:
    font, alignment = cell.font, cell.alignment
    words = [f"size={font.size:g}", f"indent={alignment.indent:g}", "sentence" if alignment.wrap_text else "spill"]
    if font.color is not None and font.color.type == "rgb":
        words.append(f"colour={_colour(font.color)}")
    if font.bold:
        words.append("bold")
    if font.italic:
        words.append("italic")
    if cell.fill.fill_type:
        words.append(f"fill={_colour(cell.fill.fgColor)}")
    if alignment.horizontal:
        words.append(f"align={alignment.horizontal}")
    for edge in _EDGES:
        side = getattr(cell.border, edge)
        if side is not None and side.style:
            words += [f"edges={edge}", f"edge={_colour(side.color)}"]
    return formatted(" ".join(words), cell.number_format)


def _colour(colour: Any) -> str:
    return str(colour.rgb)[-6:]
