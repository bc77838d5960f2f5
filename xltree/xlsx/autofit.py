"""Column widths, row heights and page breaks, so that nothing is clipped on screen or on paper."""

import math
import re
import unicodedata
from dataclasses import dataclass, replace
from functools import lru_cache

from xltree.quantities import CELL_FORMATS, Precision, Quantity
from xltree.xlsx.cells import REST
from xltree.xlsx.formulas import Value, is_warning
from xltree.xlsx.sheet import CHART_WIDTH, Sheet
from xltree.xlsx.theme import look

_NARROWEST, _WIDEST, _PADDING = 6.5, 42.0, 1.8
_LINE_POINTS, _TALLEST = 15.0, 409.0
# A page's printable width in characters and height in points, on whichever is smaller of A4 and Letter.
_PORTRAIT, _LANDSCAPE = (96.0, 690.0), (130.0, 490.0)
_SMALLEST_PRINT = 0.42
_WARNING_WIDTH, _FOLD_FROM = 56, 19


@dataclass(frozen=True)
class Fit:
    widths: dict[int, float]
    heights: dict[int, float]
    landscape: bool
    pages_wide: int
    breaks: list[int]


@lru_cache(4096)
def text_width(text: str) -> float:
    """In the width of a digit."""
    if text.isascii():
        wide, narrow = sum(map(text.count, "mwMW@%")), sum(map(text.count, "iljtfr .,:;'()[]"))
        return len(text) + 0.6 * wide - 0.35 * narrow + 0.15 * sum(map(str.isupper, text))
    return sum(2.1 if unicodedata.east_asian_width(char) in "WF" else 1.05 for char in text)


def shown(value: Value, number_format: str) -> str:
    """As far as xltree's own formats go."""
    sections = number_format.split(";")
    section = sections[3 if isinstance(value, str) else 2 if value == 0 else 0] if len(sections) > 3 else sections[0]
    if not section or (value == 0 and sections[2:] == [""]):
        return ""
    words = "".join(re.findall('"([^"]*)"', section))
    if isinstance(value, str):
        return words + value if "@" in section else value
    if dated := date_format_in(section):
        quantity, precision = dated
        return words + quantity.spell(value, precision)
    digits = re.search(r"0(?:\.(?P<decimals>0+))?(?P<kind>%|E)?", re.sub('"[^"]*"', "", number_format))
    if not digits:
        return words + f"{value:.10g}"
    thousands = "," if "," in number_format else ""
    decimals, kind = len(digits["decimals"] or ""), digits["kind"] or "f"
    return words + f"{value:{thousands}.{decimals}{kind}}"


@lru_cache(256)
def date_format_in(number_format: str) -> tuple[Quantity, Precision] | None:
    return CELL_FORMATS.get(re.sub('"[^"]*"', "", number_format).split(";")[0])


def _needs(value: Value | None, style: str) -> float:
    appearance = look(style)
    if not isinstance(value, str) and date_format_in(appearance.format):
        value = 0  # as wide as any date that is typed there later
    if value is None or appearance.format == ";;;":
        return appearance.room
    scale = appearance.size / 11 * (1.07 if appearance.bold else 1)
    return text_width(shown(value, appearance.format)) * scale + _PADDING + 1.3 * appearance.indent


def fit_sheet(sheet: Sheet) -> Fit:
    """Also completes the sheet's cells: spans that run to the edge, styles that run across a row, warning colours."""
    last = max([sheet.last_column, *sheet.widths])
    widths = _column_widths(sheet, last)
    if (short := _shortfall(sheet, widths)) > 0:
        last += 1
        widths[last] = short
    _complete(sheet, last)
    heights = _row_heights(sheet, widths)
    total = sum(widths.values())
    if sheet.one_page:
        height = sum(heights.get(row, _LINE_POINTS) for row in range(1, sheet.row))
        upright, sideways = (min(1, wide / total, tall / height) for wide, tall in (_PORTRAIT, _LANDSCAPE))
        return Fit(widths, heights, sideways >= upright, 1, [])
    landscape = total * 0.72 > _PORTRAIT[0]
    page_width, page_height = _LANDSCAPE if landscape else _PORTRAIT
    pages_wide = math.ceil(total * _SMALLEST_PRINT / page_width)
    scale = min(1, page_width * pages_wide / total)
    return Fit(widths, heights, landscape, pages_wide, _page_breaks(sheet, heights, 0.95 * page_height / scale))


def fit_like(sheet: Sheet, fit: Fit) -> Fit:
    """For a sheet that keeps the columns and pages of another."""
    _complete(sheet, max(fit.widths))
    return replace(fit, heights=_row_heights(sheet, fit.widths))


def _column_widths(sheet: Sheet, last: int) -> dict[int, float]:
    widths = dict.fromkeys(range(1, last + 1), _NARROWEST)
    contents = {
        (cell.column, cell.value, f"{sheet.row_styles.get(cell.row, '')} {cell.style}")
        for cell in sheet
        if cell.span == 1
    }
    for strip in sheet.strips:
        sample = strip.values if len(strip.values) < 2000 else [*strip.values[:1000], *strip.values[-1000:]]
        contents.update((strip.head.column, value, strip.style) for value in sample)
    for column, value, style in contents:
        appearance = look(style)
        if not isinstance(value, str):
            widths[column] = max(widths[column], _needs(value, style))
        elif not (appearance.spill or appearance.wrap):
            needs = _needs(value, style)
            if appearance.fold and needs > _FOLD_FROM:
                needs = _folded(value, style)
            widths[column] = max(widths[column], min(_WIDEST, needs))
    return widths | sheet.widths


def _folded(text: str, style: str) -> float:
    """The width of the text on two lines, broken at the best space."""
    spaces = [position for position, char in enumerate(text[:80]) if char == " "]
    longer_lines = [max(_needs(text[:space], style), _needs(text[space:], style)) for space in spaces]
    return min(_needs(text, style), _WIDEST, *longer_lines) + 1


def _shortfall(sheet: Sheet, widths: dict[int, float]) -> float:
    """How much wider the sheet must be for its sentences and charts."""
    wanted = [
        (1, sheet.least_width),
        *((chart.corner.column, CHART_WIDTH * chart.scale * (chart.beside + 1) + 2) for chart in sheet.charts),
    ]
    wanted += [(column, _WARNING_WIDTH + 1) for column in {cell.column for cell in sheet if cell.span == REST}]
    return max(room - sum(width for column, width in widths.items() if column >= start) for start, room in wanted)


def _complete(sheet: Sheet, last: int) -> None:
    for row, style in sheet.row_styles.items():
        for column in range(1, last + 1):
            cell = sheet.cell(row, column)
            cell.style = f"{style} {cell.style}"
    for cell in sheet:
        if cell.span == REST:
            cell.span = last - cell.column + 1
    # Programs take a merged cell's frame from its first cell or from each of them.
    for cell in [cell for cell in sheet if cell.span > 1 and "right" in look(cell.style).edges]:
        for column in range(cell.column + 1, cell.column + cell.span):
            sheet.cell(cell.row, column).style = cell.style
    for area in sheet.check_areas:
        sheet.highlight(area, is_warning(area.corner), "warning")


def _row_heights(sheet: Sheet, widths: dict[int, float]) -> dict[int, float]:
    heights: dict[int, float] = {}
    checks = set(sheet.checks)
    for cell in sheet:
        if not isinstance(cell.value, str):
            continue
        appearance = look(cell.style)
        room = sum(widths[cell.column + step] for step in range(cell.span))
        lines = 1
        # A check leaves room for the warning that it may turn into.
        if not appearance.spill and (len(cell.value) * 2.5 + 4 > room or cell in checks):
            needs = max(_needs(cell.value, cell.style), _WARNING_WIDTH if cell in checks else 0)
            lines = 1 if needs <= room + 0.01 else math.ceil(needs * 1.04 / (room - _PADDING))
            if lines > 1 and not appearance.wrap:
                cell.style = f"sentence {cell.style}"
        height = min(_TALLEST, lines * _LINE_POINTS * max(1, appearance.size / 11))
        if height > heights.get(cell.row, _LINE_POINTS):
            heights[cell.row] = height
    return heights | sheet.heights


def _page_breaks(sheet: Sheet, heights: dict[int, float], page: float) -> list[int]:
    """The rows after which a page ends: before each block that would otherwise straddle two."""
    breaks, used = [], 0.0
    for start, end in zip([1, *sheet.block_starts], [*sheet.block_starts, sheet.row]):
        height = sum(heights.get(row, _LINE_POINTS) for row in range(start, end))
        if used + height > page and used > page / 4 and height <= page:
            breaks.append(start - 1)
            used = 0
        used = (used + height) % page
    return breaks[:1000]
