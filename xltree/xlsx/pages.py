"""Tells openpyxl all about a sheet but its cells: view, rules, charts, printing, and what each style looks like."""

from typing import Any

from openpyxl.drawing.spreadsheet_drawing import AnchorMarker, OneCellAnchor
from openpyxl.drawing.xdr import XDRPositiveSize2D
from openpyxl.formatting.rule import Rule
from openpyxl.styles import Alignment, Border, Font, PatternFill, Side
from openpyxl.styles.differential import DifferentialStyle
from openpyxl.styles.numbers import NumberFormat
from openpyxl.workbook.defined_name import DefinedName
from openpyxl.worksheet.cell_range import MultiCellRange
from openpyxl.worksheet.datavalidation import DataValidation
from openpyxl.worksheet.page import PageMargins
from openpyxl.worksheet.pagebreak import Break

from xltree.quantities import CELL_FORMATS
from xltree.xlsx.addresses import address, column_letters
from xltree.xlsx.autofit import Fit
from xltree.xlsx.charts import native_chart
from xltree.xlsx.sheet import CHART_WIDTH, Chart, Other, Sheet
from xltree.xlsx.theme import Look, look

# In the unit that drawings are measured in.
_A_CENTIMETRE, _A_DIGIT = 360_000, 66_675
# Numbered well past the formats that cells have.
_RULE_FORMATS = {code: NumberFormat(number, code) for number, code in enumerate(CELL_FORMATS, 300)}


def set_up_page(page: Any, sheet: Sheet, fit: Fit) -> None:
    _set_view(page, sheet, fit)
    for name, area in sheet.names.items():
        page.parent.defined_names.add(DefinedName(name, attr_text=f"{sheet.quoted}!{area.address('$')}"))
    _add_rules(page, sheet)
    _set_printing(page, sheet, fit)


def _set_view(page: Any, sheet: Sheet, fit: Fit) -> None:
    for column, width in fit.widths.items():
        page.column_dimensions[column_letters(column)].width = round(width, 2)
    # Heights are worked out here, which spares the program measuring every row on opening.
    page.sheet_format.customHeight = True
    page.sheet_state = "hidden" if sheet.hidden else "visible"
    page.sheet_view.showGridLines = sheet.grid
    if any(sheet.frozen):
        rows, columns = sheet.frozen
        page.freeze_panes = address(rows + 1, columns + 1)
    merged = (cell.area._replace(right=cell.column + cell.span - 1) for cell in sheet if cell.span > 1)
    page.merged_cells = MultiCellRange(" ".join(area.address() for area in merged))
    for chart in sheet.charts:
        drawn = native_chart(chart)
        drawn.anchor = _anchor(
            chart, fit, XDRPositiveSize2D(*(round(side * _A_CENTIMETRE) for side in (drawn.width, drawn.height)))
        )
        page.add_chart(drawn)


def _anchor(chart: Chart, fit: Fit, size: XDRPositiveSize2D) -> OneCellAnchor:
    """A chart beside another starts part of the way into whichever column lies there."""
    column, digits = chart.corner.column, chart.beside * CHART_WIDTH * chart.scale
    while digits >= fit.widths[column]:
        column, digits = column + 1, digits - fit.widths[column]
    return OneCellAnchor(AnchorMarker(column - 1, round(digits * _A_DIGIT), chart.corner.row - 1), size)


def _add_rules(page: Any, sheet: Sheet) -> None:
    for area, condition, style in sheet.highlights:
        appearance = look(style, base=False)
        font = Font(bold=appearance.bold or None, color=_colour(appearance.colour)) if appearance.colour else None
        fill = PatternFill(bgColor=_colour(appearance.fill)) if appearance.fill else None
        border = _border(appearance) if appearance.edges else None
        number_format = _RULE_FORMATS.get(appearance.format)
        changes = DifferentialStyle(font=font, numFmt=number_format, fill=fill, border=border)
        rule = Rule("expression", formula=[condition], dxf=changes)
        page.conditional_formatting.add(area.address(), rule)
    for area, source, other in sheet.dropdowns:
        objects = other is not Other.TAKEN
        dropdown = DataValidation("list", source, allow_blank=True, showErrorMessage=objects, sqref=area.address())
        dropdown.errorStyle = "warning" if other is Other.QUERIED else "stop"
        dropdown.error = "That is not in the list. Pick a value with the arrow beside the cell."
        page.add_data_validation(dropdown)


def _set_printing(page: Any, sheet: Sheet, fit: Fit) -> None:
    page.page_setup.orientation = "landscape" if fit.landscape else "portrait"
    page.sheet_properties.pageSetUpPr.fitToPage = True
    page.page_setup.fitToWidth, page.page_setup.fitToHeight = fit.pages_wide, int(sheet.one_page)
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
        indent=int(appearance.indent),
        shrink_to_fit=appearance.shrink or None,
    )
    cell.number_format = appearance.format
