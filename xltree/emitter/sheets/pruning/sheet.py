"""Puts Pruning together: its point, the tree as grown, each pass over that tree, and the subtrees on the chart."""

from collections.abc import Iterator

from xltree.choices import Pruning
from xltree.emitter.book import Book
from xltree.emitter.budget import splits_to_open
from xltree.emitter.records import Records
from xltree.emitter.sheets.pruning.curve import write_curve
from xltree.emitter.sheets.pruning.decisions import write_decisions
from xltree.emitter.sheets.pruning.errors import Errors, PessimisticErrors, TrainingErrors, ValidationErrors
from xltree.emitter.sheets.pruning.grown_tree import write_grown_tree
from xltree.emitter.sheets.pruning.opening import Opening
from xltree.emitter.sheets.pruning.yardsticks import Yardsticks
from xltree.emitter.wording import HOW_PRUNED, RAISING
from xltree.planner.model import Model
from xltree.planner.pruning.bottom_up import Decision, Verdict
from xltree.planner.pruning.outcome import Fate
from xltree.planner.tree import Place, Tree
from xltree.words import plural
from xltree.xlsx.sheet import Sheet

_BOTTOM_UP = "The deepest splits are decided first. Each stands in bold, over its branches."
_TWO_SETS = "The counts are of training records, and give the prediction. The errors are on the validation records."


def write_pruning(book: Book, sheet: Sheet, model: Model, validation: Records | None) -> None:
    yardsticks, is_cut = Yardsticks(book, model, validation), model.tree.leaf_count < model.grown.leaf_count
    sheet.open("Pruning", _lead(book, model, is_cut))
    opening = Opening.reserve(sheet, yardsticks)
    if is_cut:
        write_grown_tree(book, sheet, model)
    if not book.live_depth:
        sheet.block("The decisions", "No level of working is written, so the decisions are not shown either.")
        book.watched_validation = validation
    elif model.grown.root.children:
        _write_passes(sheet, yardsticks)
    opening.finish(write_curve(sheet, yardsticks) if yardsticks.has_sequence else [])


def _lead(book: Book, model: Model, is_cut: bool) -> str:
    grown, kept = (plural(tree.leaf_count, "leaf", "leaves") for tree in (model.grown, model.tree))
    if not is_cut:
        return f"The tree was grown to {grown}, and nothing is cut."
    lead = f"The tree was grown to {grown}, and is cut back to {kept}."
    if book.hides_cut_nodes:
        return f"{lead} The Level sheets leave out the working of the splits that are cut; --levels all shows it."
    return lead


def _opened(book: Book, tree: Tree) -> set[int]:
    """The splits that decide the final tree's shape come first."""
    splits = [place for place in tree.places if place.children]
    return splits_to_open(book, sorted(splits, key=lambda place: book.fate(place) is Fate.CUT))


def _write_passes(sheet: Sheet, yardsticks: Yardsticks) -> None:
    book, model, validation = yardsticks.book, yardsticks.model, yardsticks.validation
    if model.collapsing:
        _write_collapsing(sheet, TrainingErrors(yardsticks), model.collapsing)
    if not model.collapsed.root.children:
        return
    if validation and book.problem.options.prune is Pruning.EARLY:
        _write_early(sheet, ValidationErrors(yardsticks, validation))
    if not model.pruning:
        return
    decisions, opened = {model.collapsed.root: model.pruning}, _opened(book, model.collapsed)
    if validation and book.problem.options.prune is Pruning.VALIDATION:
        about = HOW_PRUNED[Pruning.VALIDATION]
        sheet.block("Reduced-error pruning", f"{about} {_BOTTOM_UP} {_TWO_SETS}")
        write_decisions(sheet, ValidationErrors(yardsticks, validation), decisions, opened)
        return
    about = HOW_PRUNED[Pruning.PESSIMISTIC]
    if book.problem.algorithm.raises_subtrees:
        about += f" {RAISING}"
    sheet.block("Pessimistic pruning", f"{about} {_BOTTOM_UP}")
    write_decisions(sheet, PessimisticErrors.with_constants(yardsticks, sheet), decisions, opened)


def _write_early(sheet: Sheet, errors: ValidationErrors) -> None:
    early = errors.yardsticks.model.early
    about = f"{HOW_PRUNED[Pruning.EARLY]} Each decision stands in bold, over its branches."
    sheet.block("Stopping early", f"{about} {_TWO_SETS}")
    _write_as_many_as_fit(sheet, errors, early, splits_to_open(errors.book, list(early)))


def _write_collapsing(sheet: Sheet, errors: TrainingErrors, collapsing: Decision) -> None:
    book, grown = errors.book, errors.yardsticks.model.grown
    about = "J48 first undoes each split whose subtree makes no fewer training errors than a leaf would."
    if not book.hides_cut_nodes:
        sheet.block("Collapsing", f"{about} {_BOTTOM_UP}")
        write_decisions(sheet, errors, {grown.root: collapsing}, _opened(book, grown))
        return
    # Any edit of Data warns already, so the many splits that stay need no rows to watch them.
    sheet.block("Collapsing", f"{about} Only the subtrees that it undoes are shown.")
    undone = dict(_undone(grown.root, collapsing))
    if not undone:
        sheet.say("It undoes none.")
        return
    splits = [place for top in undone for place in top.walk() if place.children]
    _write_as_many_as_fit(sheet, errors, undone, splits_to_open(book, splits))


def _undone(place: Place, decision: Decision) -> Iterator[tuple[Place, Decision]]:
    """The highest nodes that become leaves."""
    if decision.verdict is Verdict.PRUNE:
        yield place, decision
        return
    for child, part in zip(place.children, decision.parts):
        yield from _undone(child, part)


def _write_as_many_as_fit(sheet: Sheet, errors: Errors, decisions: dict[Place, Decision], opened: set[int]) -> None:
    shown = {place: decision for place, decision in decisions.items() if place.node.serial in opened}
    if shown:
        write_decisions(sheet, errors, shown, opened)
    if len(shown) < len(decisions):
        sheet.say(f"There is room for {len(shown):,} of the {len(decisions):,} decisions.", "lead")
        errors.watch()
