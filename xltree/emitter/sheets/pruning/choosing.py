"""Which step of the sequence is kept: by validation records, by cross-validation, by its size, or by cp alone."""

from dataclasses import dataclass

from xltree.choices import Pruning
from xltree.emitter.book import Book
from xltree.emitter.wording import BY_SIZE, HOW_PRUNED
from xltree.planner.criteria import TIE
from xltree.planner.model import Model
from xltree.words import plural
from xltree.xlsx.cells import Cell, across
from xltree.xlsx.formulas import Failure, Formula, literal
from xltree.xlsx.sheet import Line


@dataclass(frozen=True)
class StepRow:
    line: Line
    step: Cell
    leaves: Cell
    held_out_errors: Cell | None  # on the validation records, or over the folds
    standard_error: Cell | None


def how_chosen(model: Model) -> str:
    options = model.problem.options
    if options.leaves:
        return BY_SIZE.format(leaves=plural(options.leaves, "leaf", "leaves"))
    if options.prune is Pruning.CV:
        return (
            f"Each step's errors in {model.fold_errors.folds} folds were computed by xltree. {HOW_PRUNED[Pruning.CV]}"
        )
    return HOW_PRUNED[Pruning.COST] if options.prune is Pruning.COST else ""


def write_choice(book: Book, model: Model, limit: Line | None, verdict: Line, rows: dict[int, StepRow]) -> None:
    """Each step that qualifies is marked with its number, unseen."""
    assert model.step is not None
    test, qualifying = _qualifying(book, model, limit, rows)
    marks = [
        row.line.add(
            Formula(f'IF({test.format(**vars(row))},{row.step},"")', step if step in qualifying else ""), "unseen"
        )
        for step, row in rows.items()
    ]
    pick = "MIN" if model.problem.options.leaves else "MAX"
    kept = verdict.add(Formula(f"{pick}({across(marks)})", model.step), "label left")
    changed = Failure(f"{kept}<>{model.step}", "Another step is now the best. Build again.")
    verdict.check([changed], "✓ Tree shows this step.")
    table = across(marks)._replace(left=1)
    verdict.sheet.highlight(table, f"{table.corner:$c}={kept:$}", "winner")


def _qualifying(book: Book, model: Model, limit_line: Line | None, rows: dict[int, StepRow]) -> tuple[str, list[int]]:
    """A row's test, with its cells as blanks; and the steps that pass it."""
    options = model.problem.options
    if options.leaves:
        return f"{{leaves}}<={options.leaves}", [step for step in rows if model.subtrees.leaves[step] <= options.leaves]
    errors = across([row.held_out_errors for row in rows.values() if row.held_out_errors])
    limit = f"MIN({errors:$})"
    if options.prune is Pruning.COST:
        if book.target.numeric or book.problem.is_fractional:
            limit += f"+{literal(TIE)}*MAX({errors:$})"
        return f"{{held_out_errors}}<={limit}", model.best_steps
    spreads = across([row.standard_error for row in rows.values() if row.standard_error])
    assert limit_line
    with_spread = Formula(f"{limit}+{spreads.item(errors.find(limit))}", model.fold_errors.limit)
    limit = f"{limit_line.add(with_spread, book.target.style('decimal left')):$}*(1+{literal(TIE)})"
    limit_line.add("The fewest errors, plus their standard error.", "quiet spill")
    within = model.fold_errors.errors <= model.fold_errors.limit * (1 + TIE)
    return f"{{held_out_errors}}<={limit}", [step for step in rows if within[step]]
