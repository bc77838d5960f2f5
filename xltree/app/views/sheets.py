"""A workbook's sheets as HTML tables, in their own looks."""

import re
from collections import defaultdict
from dataclasses import dataclass
from functools import lru_cache

from xltree.app.markup import Html, Piece, button, joined, scrolling, tag
from xltree.app.state import State
from xltree.app.views.charts import chart_svg
from xltree.app.views.highlights import highlight_at
from xltree.xlsx.addresses import column_letters
from xltree.xlsx.autofit import shown
from xltree.xlsx.cells import Cell
from xltree.xlsx.reader import read_sheets
from xltree.xlsx.sheet import Sheet
from xltree.xlsx.theme import look, overlaid

_MOST_ROWS, _MOST_CELLS = 200, 8_000
_PIXELS_A_DIGIT, _PIXELS_A_POINT, _ROW_NUMBERS, _USUAL_WIDTH = 7.4, 4 / 3, 40, 9
_COLOUR = re.compile("[0-9A-Fa-f]{6}")


@dataclass(frozen=True, eq=False)
class Book:
    sheets: list[Sheet]  # with their widths and heights
    has_formulas: bool


@lru_cache(4)
def book_in(content: bytes) -> Book:
    return Book([sheet for sheet in read_sheets(content) if not sheet.hidden and sheet.cells], has_formulas=False)


def book_viewer(state: State, book: Book) -> Piece:
    sheet = next((sheet for sheet in book.sheets if sheet.name == state.sheet), book.sheets[0])
    tabs = [button(other.name, "sheet", other.name, aria_pressed=str(other is sheet).lower()) for other in book.sheets]
    bar = tag(
        "p.formula",
        tag("b", id="cell-address"),
        tag("code", "No cell is chosen.", id="cell-formula", tabindex=0),
        role="status",
    )
    size = max(20, min(_MOST_ROWS, _MOST_CELLS // max(1, len(sheet.strips))))
    rows = range(min(state.first_row, sheet.bottom), min(state.first_row + size, sheet.bottom + 1))
    turning = [
        button("Earlier rows", "rows", max(1, rows.start - size)) if rows.start > 1 else None,
        tag("span", f"Rows {rows.start:,} to {rows.stop - 1:,} of {sheet.bottom:,}"),
        button("Later rows", "rows", rows.stop) if rows.stop <= sheet.bottom else None,
    ]
    grid = tag("div", _table(sheet, rows), id=f"sheet-{id(sheet)}-{rows.start}")
    return [
        tag("div.tabs", tabs, role="group", aria_label="Sheets"),
        bar if book.has_formulas else None,
        scrolling(f"The sheet {sheet.name}. The arrow keys move among its cells", grid, "scroll.tall.sheet"),
        tag("p.row", turning) if len(rows) < sheet.bottom else None,
    ]


def _table(sheet: Sheet, rows: range) -> Html:
    by_row: defaultdict[int, list[Cell]] = defaultdict(list)
    for cell in [*sheet, *(cell for strip in sheet.strips for cell in strip.cells(rows))]:
        if cell.row in rows:
            by_row[cell.row].append(cell)
    columns = range(1, max([sheet.last_column, *sheet.widths]) + 1)
    widths = [_ROW_NUMBERS, *(round(sheet.widths.get(column, _USUAL_WIDTH) * _PIXELS_A_DIGIT) for column in columns)]
    letters = [tag("th", column_letters(column), scope="col") for column in columns]
    classes: dict[str, str] = {}
    lines = [_row(sheet, row, by_row[row], classes) for row in rows]
    rules = "".join(f".sheet .{name}{{{_css(style)}}}" for style, name in classes.items())
    return joined(
        tag("style", Html(rules)),
        tag(
            "table.ruled" if sheet.grid else "table",
            tag("colgroup", [tag("col", style=f"width:{width}px") for width in widths]),
            tag("thead", tag("tr", tag("td"), letters)),
            tag("tbody", lines),
            style=f"width:{sum(widths)}px",
        ),
    )


def _row(sheet: Sheet, row: int, cells: list[Cell], classes: dict[str, str]) -> Html:
    """Adds to `classes` one for each style that is new."""
    charts = [chart for chart in sheet.charts if chart.corner.row == row]
    areas = (area for area, _, _ in sheet.highlights if area.top <= row <= area.bottom)
    empty = [
        *(chart.corner.column for chart in charts),
        *(column for area in areas for column in range(area.left, area.right + 1)),
    ]
    by_column = {column: Cell(sheet, row, column) for column in empty} | {cell.column: cell for cell in cells}
    pieces, column = [tag("th", str(row), scope="row")], 1
    for _, cell in sorted(by_column.items()):
        if cell.column < column:
            continue  # under a merged cell
        if cell.column > column:
            pieces.append(tag("td", colspan=cell.column - column))
        style = overlaid(cell.style, highlight_at(cell))
        if isinstance(cell.value, int | float) and not look(style).align:
            style = overlaid(style, "right")
        text = shown(cell.value, look(style).format) if cell.value is not None else ""
        pieces.append(
            tag(
                f"td.{classes.setdefault(style, f'look{len(classes)}')}",
                [chart_svg(chart) for chart in charts if chart.corner.column == cell.column] or text,
                colspan=cell.span if cell.span > 1 else None,
                data_cell=cell.address if text else None,
                data_formula=f"={cell.formula}" if cell.formula else None,
            )
        )
        column = cell.column + max(1, cell.span)
    height = sheet.heights.get(row)
    return tag("tr", pieces, style=f"height:{height * _PIXELS_A_POINT:.0f}px" if height else None)


def _css(style: str) -> str:
    appearance = look(style)
    colours = {"color": appearance.colour, "background": appearance.fill}
    rules = [f"{name}:#{colour}" for name, colour in colours.items() if _COLOUR.fullmatch(colour)]
    if _COLOUR.fullmatch(appearance.edge):
        rules += [f"border-{edge}:1px solid #{appearance.edge}" for edge in sorted(appearance.edges)]
    switches = {
        "font-weight:bold": appearance.bold,
        "font-style:italic": appearance.italic,
        "white-space:normal": appearance.wrap,
        "padding-left:12px": appearance.indent,
        "text-align:right": appearance.align == "right",
        "text-align:center": appearance.align == "center",
    }
    return ";".join([f"font-size:{appearance.size:g}pt", *rules, *(rule for rule, is_on in switches.items() if is_on)])
