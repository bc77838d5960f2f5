"""A sheet's rows as XML. openpyxl cannot store a formula together with its value, so this part is written here."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from operator import itemgetter

import numpy as np

from xltree.xlsx.addresses import column_letters
from xltree.xlsx.cells import ROW, FilledDown, Strip
from xltree.xlsx.formulas import ESCAPE_LIKE, Value
from xltree.xlsx.sheet import Sheet

_CHUNK = 2_000


def _escape(text: str) -> str:
    text = text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    return ESCAPE_LIKE.sub("_x005F_", text) if "_x" in text else text


def _after_address(value: Value | None, formula: str, style: int) -> str:
    """A cell's XML from the end of its address on."""
    start = f'" s="{style}"'
    tag = f"<f>{_escape(formula)}</f>" if formula else ""
    if value is None:
        return f"{start}>{tag}</c>" if tag else f"{start}/>"
    if not isinstance(value, str):
        return f"{start}>{tag}<v>{str(value).removesuffix('.0')}</v></c>"
    space = ' xml:space="preserve"' if value != value.strip() else ""
    if formula:
        return f'{start} t="str">{tag}<v{space}>{_escape(value)}</v></c>'
    return f'{start} t="inlineStr"><is><t{space}>{_escape(value)}</t></is></c>'


def _strip_cells(strip: Strip, style: int) -> Callable[[int, int], list[str]]:
    """For a range of rows, the strip's cells with ROW for the row's number."""
    start, formula = f'<c r="{column_letters(strip.head.column)}{ROW}', strip.head.sheet.resolve(strip.formula)
    first = strip.area.top

    def cell(value: Value | None) -> str:
        return start + _after_address(value, formula, style) if value is not None else ""

    # Few distinct values are written once; many are written as they are needed, to spare memory.
    written = np.array(list(map(cell, strip.values)), object) if len(strip.values) <= 5 * _CHUNK else None

    def cells(top: int, end: int) -> list[str]:
        codes = strip.codes[max(top - first, 0) : max(end - first, 0)]
        inside = [cell(strip.values[code]) for code in codes.tolist()] if written is None else written[codes].tolist()
        rows_above = min(max(first - top, 0), end - top)
        rows_below = end - top - rows_above - len(inside)
        return [""] * rows_above + inside + [""] * rows_below

    return cells


def _filled_cells(run: FilledDown, number: int, style: int) -> list[str]:
    """Each cell's XML from the end of its address on."""
    area = run.area
    if ROW in run.formula:
        cell = _after_address(None, run.formula, style)
        return [cell.replace(ROW, str(row)) for row in range(area.top, area.bottom + 1)]
    start = f'" s="{style}"><f t="shared" si="{number}"'
    first = f'{start} ref="{area.address()}">{_escape(run.formula)}</f></c>'
    return [first] + [f"{start}/></c>"] * (area.bottom - area.top)


def _single_cells(sheet: Sheet, style_id: Callable[[str], int]) -> dict[int, str]:
    """Each row's XML. A formula that is filled down takes the place of any cell in its way."""
    rows: defaultdict[int, dict[int, str]] = defaultdict(dict)
    for (row, column), cell in sorted(sheet.cells.items(), key=itemgetter(0)):
        rows[row][column] = _after_address(cell.value, cell.formula, style_id(cell.style))
    for number, run in enumerate(sheet.filled_down):
        for row, xml in enumerate(_filled_cells(run, number, style_id(run.style)), run.area.top):
            rows[row][run.area.left] = xml
    return {
        row: "".join(f'<c r="{column_letters(column)}{row}{cells[column]}' for column in sorted(cells))
        for row, cells in rows.items()
    }


def rows_xml(sheet: Sheet, heights: Mapping[int, float], style_id: Callable[[str], int]) -> Iterator[str]:
    """A row holds either strips or single cells."""
    singles = _single_cells(sheet, style_id)
    strips = [_strip_cells(strip, style_id(strip.style)) for strip in sheet.strips]
    bottom = max([sheet.bottom, *heights])
    for top in range(1, bottom + 1, _CHUNK):
        end = min(top + _CHUNK, bottom + 1)
        rows = []
        for row, *cells in zip(range(top, end), *(strip(top, end) for strip in strips)):
            content = singles.get(row) or "".join(cells).replace(ROW, str(row))
            if row in heights:
                rows.append(f'<row r="{row}" ht="{heights[row]:.1f}" customHeight="1">{content}</row>')
            elif content:
                rows.append(f'<row r="{row}">{content}</row>')
        yield "".join(rows)
