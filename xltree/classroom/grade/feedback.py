"""A student's feedback: the score, each mistake once, and their own sheets with every answer marked.

Their values go into a fresh worksheet. Their formulas are only quoted, so nothing of theirs can run.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby

from xltree.classroom.assignment import Assignment
from xltree.classroom.grade.entries import is_date_as_text, value_in
from xltree.classroom.grade.marks import NO_BLOCK, Mark, Verdict
from xltree.classroom.grade.pages import Page
from xltree.classroom.grade.papers import Paper
from xltree.classroom.grade.scoring import Loss, Score
from xltree.classroom.steps import STEP_TITLES
from xltree.table.spelling import tidy
from xltree.words import listing, number, rounded, shorten
from xltree.xlsx.addresses import coordinates
from xltree.xlsx.autofit import date_format_in
from xltree.xlsx.cells import REST, Cell
from xltree.xlsx.formulas import Value
from xltree.xlsx.reader import read_sheets
from xltree.xlsx.sheet import Sheet
from xltree.xlsx.theme import formatted, look, overlaid
from xltree.xlsx.writer import Template

_NAME = "Feedback"
_WIDTHS = {1: 15.0, 2: 9.0, 3: 15.0, 4: 15.0, 5: 72.0}
_POINTS = formatted("left", "0.00")
_LONGEST_ENTRY, _MOST_PLACES, _MOST_CELLS_LISTED = 200, 8, 60

# Each verdict's sign and style, and what they mean.
_LOOKS = {
    Verdict.RIGHT: ("✓", "good", "Right."),
    Verdict.FOLLOWED: (
        "→",
        "followed",
        "Not the true answer, but it follows from your earlier work. It earns its points.",
    ),
    Verdict.WRONG: ("✗", "mistake", "A mistake."),
    Verdict.UNEARNED: ("○", "unearned", "The true answer, but with no work of yours behind it. It earns nothing."),
}


@dataclass(frozen=True, eq=False)
class FeedbackWriter:
    assignment: Assignment
    blank: bytes

    @cached_property
    def _handed_out(self) -> list[Sheet]:
        return [sheet for sheet in read_sheets(self.blank) if sheet.name != self.assignment.form.front_sheet]

    @cached_property
    def _template(self) -> Template:
        front = Sheet(_NAME)
        front.open(_NAME)
        return Template.of([front, *self._handed_out])

    def write(self, whose: str, paper: Paper, marks: Sequence[Mark], score: Score, remarks: Sequence[str]) -> bytes:
        template, form = self._template, self.assignment.form
        sheets = {
            blank.name: _with_entries(blank, paper[blank.name], is_data=blank.name == form.data_sheet)
            for blank in self._handed_out
        }
        for mark in marks:
            if mark.address:
                _show_verdict(sheets[mark.sheet].cell(*coordinates(mark.address)), mark.verdict)
        front = Sheet(_NAME, widths=dict(_WIDTHS))
        front.open(f"Score: {number(score.total)} of {number(self.assignment.max_score)}", tidy(whose))
        front.least_width = 0
        _write_mistakes(front, score, remarks)
        self._write_steps(front, score)
        _write_cells(front, score, paper, sheets)
        return template.write_with(list(sheets.values()), replaced=[front])

    def _write_steps(self, sheet: Sheet, score: Score) -> None:
        sheet.block("Your points")
        sheet.headings(["Step", "Points", "Out of"])
        for step, points in score.points.items():
            line = sheet.labelled(STEP_TITLES[step])
            line.add(points, _POINTS)
            line.add(self.assignment.points[step], "left")
        sheet.block("The marks on your sheets")
        for sign, style, meaning in _LOOKS.values():
            line = sheet.line()
            line.add(sign, f"{style} centre")
            line.add(meaning, "indent spill")


def _with_entries(blank: Sheet, page: Page, is_data: bool) -> Sheet:
    """Data's rows are all the student's. Elsewhere, only the cells that the worksheet has are filled."""
    sheet = replace(blank, cells={}, highlights=[])
    for place, cell in blank.cells.items():
        value = _entry(page.values.get(cell.address))
        if (dated := date_format_in(look(cell.style).format)) and not is_date_as_text(value):
            value = value_in(value, dated[0]) or value
        sheet.cells[place] = Cell(sheet, cell.row, cell.column, value, "", cell.style, cell.span)
    for cell in blank.cells.values():
        for covered in range(cell.column + 1, cell.column + cell.span):
            sheet.cells.pop((cell.row, covered), None)
    for address, value in page.values.items() if is_data else ():
        row, column = coordinates(address)
        if column in blank.widths and (row, column) not in sheet.cells:
            sheet.put(row, column, _entry(value), "centre spill")
    return sheet


def _entry(value: Value | None) -> Value | None:
    return shorten(tidy(value), _LONGEST_ENTRY) if isinstance(value, str) else value


def _show_verdict(cell: Cell, verdict: Verdict) -> None:
    """The sign is in the number format, so that the cell keeps its value and reads the same in grey."""
    sign, style, _ = _LOOKS[verdict]
    shape = look(cell.style).format.split(";")[0]
    number_format = f'"{sign} "{shape};"{sign} -"{shape};"{sign} "{shape};"{sign} "@'
    cell.style = overlaid(cell.style, f"{style} shrink", number_format)


def _write_mistakes(sheet: Sheet, score: Score, remarks: Sequence[str]) -> None:
    sheet.block("Your mistakes")
    if score.losses:
        sheet.line("heading").add_all(["Mistake", "Cost", "What went wrong, and where"], "left spill")
    else:
        sheet.say("None. Every answer is right.")
    for position, loss in enumerate(score.losses, 1):
        line = sheet.labelled(f"No. {position}", "rule")
        line.add(loss.points, _POINTS)
        line.add(loss.mistake.advice, "sentence bold", REST)
        where = _places(loss)
        sheet.line().at(3).add(f"Charged once, for {where}." if loss.is_throughout else f"{where}.", "sentence", REST)
    for remark in remarks:
        sheet.say(remark, "lead")


def _places(loss: Loss) -> str:
    if loss.mistake == NO_BLOCK:
        return "; ".join(dict.fromkeys(f"{mark.sheet}, {shorten(mark.node, 200)}" for mark in loss.marks[:2000]))
    by_sheet = groupby(sorted(loss.marks, key=lambda mark: mark.sheet), lambda mark: mark.sheet)
    return "; ".join(
        f"{sheet}: {listing((mark.address for mark in marks), most=_MOST_PLACES)}" for sheet, marks in by_sheet
    )


def _write_cells(sheet: Sheet, score: Score, paper: Paper, sheets: dict[str, Sheet]) -> None:
    listed = [
        (position, mark)
        for position, loss in enumerate(score.losses, 1)
        for mark in [mark for mark in loss.marks if mark.verdict is Verdict.WRONG and mark.given is not None][
            :_MOST_CELLS_LISTED
        ]
    ]
    if not listed:
        return
    sheet.block("Cell by cell")
    sheet.headings(["Cell", "Mistake", "Yours", "True answer", "Your formula"])
    for position, mark in listed:
        line = sheet.line()
        line.add(f"{mark.sheet}!{mark.address}", "link").link = Cell(sheets[mark.sheet], *coordinates(mark.address))
        line.add(f"No. {position}")
        line.add_all(
            [rounded(value) if isinstance(value, float) else _entry(value) for value in (mark.given, mark.expected)],
            "left",
        )
        line.add(_entry(paper[mark.sheet].formula_as_seen(mark.address)), "sentence")
