"""Workbook: its sheets, and all that can be downloaded of the tree."""

from functools import lru_cache

from xltree.app.downloads import HAS_PNG, HAS_WORD
from xltree.app.markup import Piece, card, tag
from xltree.app.views.screen import Screen, download_button, waiting
from xltree.app.views.sheets import Book, book_viewer
from xltree.emitter.workbook import describe_workbook
from xltree.progress import Progress
from xltree.study import Study
from xltree.xlsx.autofit import fit_sheet


def workbook_view(screen: Screen) -> Piece:
    study, book = screen.study, None
    if study:
        screen.desk.progress(Progress("Laying out the sheets"))
        book = screen.attempt(lambda: _book(study))
    downloads = [
        download_button("The workbook", "workbook.xlsx", "For Excel or LibreOffice.", is_main=True),
        download_button("The solution, for Word", "solution.docx", "Equations can be edited.") if HAS_WORD else None,
        download_button("The solution, as a page", "solution.html", "To project or print."),
        download_button("The picture, as SVG", "tree.svg"),
        download_button("The picture, as PNG", "tree.png") if HAS_PNG else None,
        download_button("The live workbook", "live.xlsx", "It regrows the tree of any table that is pasted in."),
        download_button("The lesson", "lesson.zip", "Your table and options. Drop it under Table to repeat it all."),
    ]
    layout = card("Layout", screen.controls.of("counts"), screen.controls.of("levels"))
    sheets = tag("div.card", book_viewer(screen.state, book)) if book else waiting("The sheets will show here")
    side = tag("div.side", card("Download", downloads) if study else None, layout)
    about = "Every count and score is a formula. Choose a cell to see it."
    return [screen.heading(about), tag("div.columns", tag("div.wide", sheets), side)]


@lru_cache(1)
def _book(study: Study) -> Book:
    sheets, _ = describe_workbook(study)
    fits = {sheet: fit_sheet(sheet) for sheet in sheets}
    for sheet, fit in fits.items():
        sheet.widths, sheet.heights = fit.widths, fit.heights
    return Book(sheets, has_formulas=True)
