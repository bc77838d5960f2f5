"""Puts Pruning together: each pass over the tree, then the curve of error against size."""

from xltree.choices import Pruning
from xltree.emitter.book import Book
from xltree.emitter.records import Records
from xltree.emitter.sheets.pruning.curve import write_curve
from xltree.emitter.sheets.pruning.decisions import write_decisions
from xltree.emitter.sheets.pruning.errors import PessimisticErrors, TrainingErrors, ValidationErrors
from xltree.planner.model import Model
from xltree.planner.pruning.pessimistic import MARGIN
from xltree.xlsx.sheet import Sheet


def write_pruning(book: Book, sheet: Sheet, model: Model, validation: Records | None) -> None:
    sheet.open("Pruning")
    if book.live_depth:
        _write_passes(book, sheet, model, validation)
    else:
        sheet.say("No level of working is written, so the decisions are not shown either.")
    if validation or model.step is not None or book.problem.options.cp is not None:
        write_curve(book, sheet, model, validation)


def _write_passes(book: Book, sheet: Sheet, model: Model, validation: Records | None) -> None:
    if model.collapsing:
        sheet.block(
            "Collapsing", "J48 first undoes each split whose subtree makes no fewer training errors than a leaf would."
        )
        write_decisions(sheet, TrainingErrors(book), {model.grown.root: model.collapsing})
    if validation and book.problem.options.prune is Pruning.EARLY:
        sheet.block(
            "Stopping early",
            "From the root down, a node is split only if its branches, as leaves, make fewer validation errors. Each "
            "decision stands under the rows of its branches.",
        )
        shown = {place: decision for place, decision in model.early.items() if place.depth < book.live_depth}
        write_decisions(sheet, ValidationErrors(book, model, validation), shown)
        if len(shown) < len(model.early):
            sheet.say("The decisions below the levels of working are not shown.", "lead")
    if not model.pruning:
        return
    if validation and book.problem.options.prune is Pruning.VALIDATION:
        sheet.block(
            "Reduced-error pruning",
            "A node becomes a leaf if that does no worse on the validation records than its subtree.",
        )
        write_decisions(sheet, ValidationErrors(book, model, validation), {model.collapsed.root: model.pruning})
        return
    about = (
        "Each leaf is charged the upper confidence limit of its errors. A node becomes a leaf unless its subtree "
        f"is better by more than {MARGIN}."
    )
    if book.problem.algorithm.raises_subtrees:
        about += " J48 also tries raising the largest branch into the node's place, with all of the node's records."
    sheet.block("Pessimistic pruning", about)
    write_decisions(sheet, PessimisticErrors.with_constants(book, sheet), {model.collapsed.root: model.pruning})
