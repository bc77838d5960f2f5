"""A student's work with each mistake marked and explained."""

import io
from collections.abc import Sequence
from copy import copy
from itertools import groupby
from typing import Any

import openpyxl
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE, MergedCell
from openpyxl.styles import PatternFill
from openpyxl.worksheet.hyperlink import Hyperlink

from xltree.classroom.grade.follow_through import Mark
from xltree.classroom.grade.submissions import Submission
from xltree.words import plural, rounded, shorten
from xltree.xlsx.cells import Value
from xltree.xlsx.theme import PALETTE, look
from xltree.xlsx.writer import apply_look

_WIDTHS = {"A": 16, "B": 14, "C": 14, "D": 14, "E": 70, "F": 80}


def write_feedback(blank: bytes, submission: Submission, marks: Sequence[Mark], summary: Sequence[str]) -> bytes:
    """The student's values go into a fresh worksheet. Their formulas are only quoted, so nothing of theirs can run."""
    book = openpyxl.load_workbook(io.BytesIO(blank))
    for sheet in book.worksheets:
        for row in sheet.iter_rows():
            for cell in row:
                if cell.data_type == "f":
                    cell.value = None
        for address, value in submission.values.get(sheet.title, {}).items():
            if not isinstance(sheet[address], MergedCell):
                _put(sheet[address], value)
        sheet.sheet_view.tabSelected = False
    for mark in marks:
        if mark.address and (mark.followed or not mark.right):
            cell, sign = book[mark.sheet][mark.address], "✓ " if mark.right else "✗ "
            cell.fill = PatternFill("solid", PALETTE["class2" if mark.right else "rose"])
            shape = cell.number_format.split(";")[0]
            cell.number_format = f'"{sign}"{shape};"{sign}-"{shape};"{sign}"{shape};"{sign}"@'
    _list_mistakes(book.create_sheet("Feedback", 0), submission, marks, summary)
    book.active = 0
    book.save(stream := io.BytesIO())
    return stream.getvalue()


def _put(cell: Any, value: Value | None) -> None:
    cell.value = ILLEGAL_CHARACTERS_RE.sub("", value) if isinstance(value, str) else value
    if isinstance(value, str):
        cell.data_type = "s"


def _list_mistakes(sheet: Any, submission: Submission, marks: Sequence[Mark], summary: Sequence[str]) -> None:
    styles: dict[str, Any] = {}

    def add(values: Sequence[Value | None], style: str) -> Any:
        row = sheet.max_row + 1 if styles else 1
        for column, value in enumerate(values, 1):
            _put(cell := sheet.cell(row, column), value)
            if style not in styles:
                apply_look(cell, look(style))
                styles[style] = cell._style
            cell._style = copy(styles[style])
        return sheet.cell(row, 1)

    add([summary[0]], "title")
    for sentence in (
        *summary[1:],
        "✗ marks a mistake. ✓ marks a step that follows from an earlier one, and earns its points.",
        "",
    ):
        add([sentence], "quiet")
    add(["Cell", "Step", "Yours", "Right", "Why", "Your formula"], "heading")
    for (node, has_block), group in groupby(
        (own for own in marks if not own.right), lambda own: (own.node, bool(own.address))
    ):
        wrong = list(group)
        if not has_block:
            why = f"The node {node} needs a block, and none names it ({plural(len(wrong), 'cell')})."
            add([wrong[0].sheet, None, None, None, why], "sentence left")
        for mark in wrong if has_block else ():
            given, expected = (rounded(own) if isinstance(own, float) else own for own in (mark.given, mark.expected))
            formula = submission.formulas[mark.sheet].get(mark.address)
            quoted = shorten(f"={formula}", 90) if formula else None
            first = add(
                [f"{mark.sheet}!{mark.address}", mark.step, given, expected, mark.advice, quoted], "sentence left"
            )
            first.hyperlink = Hyperlink(first.coordinate, f"'{mark.sheet}'!{mark.address}")
    for column, width in _WIDTHS.items():
        sheet.column_dimensions[column].width = width
    sheet.sheet_view.showGridLines, sheet.page_setup.orientation = False, "landscape"
    sheet.sheet_properties.pageSetUpPr.fitToPage, sheet.page_setup.fitToHeight = True, 0
