"""Which sheets a workbook has, and the order in which they are described."""

from dataclasses import dataclass

from xltree.emitter.book import Book
from xltree.emitter.budget import levels_needed, levels_to_write, most_nodes_listed, worth_working
from xltree.emitter.labels import legends
from xltree.emitter.records import SPARE_ROWS, Records
from xltree.emitter.sheets.data import add_columns_for_counting, write_held_out
from xltree.emitter.sheets.evaluation.decisions import write_decisions
from xltree.emitter.sheets.evaluation.sheet import write_evaluation
from xltree.emitter.sheets.level.sheet import level_name, write_level
from xltree.emitter.sheets.predict.sheet import write_predict
from xltree.emitter.sheets.pruning.sheet import write_pruning
from xltree.emitter.sheets.rules.sheet import write_rules
from xltree.emitter.sheets.simplify.sheet import write_simplify
from xltree.emitter.sheets.summary.checks import write_checks
from xltree.emitter.sheets.summary.preparation import write_preparation
from xltree.emitter.sheets.summary.profile import write_profile
from xltree.emitter.sheets.summary.top import write_top
from xltree.emitter.sheets.tree.sheet import write_tree
from xltree.emitter.styles import show_fractions
from xltree.planner.explain import explain
from xltree.planner.pruning.outcome import Fate, fates
from xltree.planner.tree import Place, Tree
from xltree.study import Study
from xltree.words import plural
from xltree.xlsx.sheet import Sheet


@dataclass(frozen=True)
class _Sheets:
    """None for a sheet that this workbook does without."""

    summary: Sheet
    data: Sheet
    levels: list[Sheet]
    pruning: Sheet | None
    validation: Sheet | None
    tree: Sheet
    rules: Sheet
    simplify: Sheet | None
    predict: Sheet
    test: Sheet | None
    evaluation: Sheet
    decisions: Sheet | None

    @property
    def after_summary(self) -> list[Sheet]:
        growing = [self.data, *self.levels, self.pruning, self.validation]
        using = [self.tree, self.rules, self.simplify, self.predict, self.test, self.evaluation, self.decisions]
        return [sheet for sheet in growing + using if sheet]


def describe_workbook(study: Study) -> tuple[list[Sheet], tuple[str, ...]]:
    """The sheets; and the study's notices, with those about what the sheets leave out.

    A sheet is described after those that its formulas read.
    """
    model = study.model
    node_fates = fates(model) if study.options.prunes else {}
    wanted = worth_working(model.problem, model.grown, node_fates)
    levels, needed = levels_to_write(model.problem, wanted), levels_needed(wanted)
    listed = model.tree.upper_part(most_nodes_listed(model.problem, model.tree, levels))
    notices = (*study.notices, *_size_notices(study, levels, needed, listed))
    sheets = _blank_sheets(study, levels)
    top = write_top(sheets.summary, study, sheets.after_summary, notices)
    book = _open_book(study, sheets.data, levels, wanted, node_fates)
    profile = write_profile(book.data, sheets.summary)
    steps = write_preparation(sheets.summary, book.data, model.recipe)
    add_columns_for_counting(book.data, model)
    for sheet, explanations in zip(sheets.levels, explain(model.problem, model.grown, book.worked)):
        write_level(book, sheet, explanations)
        if levels == needed:
            _add_weights_in_order(book, [explanation.place for explanation in explanations])

    validation = None
    if sheets.validation and model.validation:
        validation = write_held_out(book, sheets.validation, model.validation, model.recipe, steps)
        add_columns_for_counting(validation, model)
    if sheets.pruning:
        write_pruning(book, sheets.pruning, model, validation)
    nodes = write_rules(book, sheets.rules, model.tree, listed)
    write_tree(book, sheets.tree, nodes)
    if sheets.simplify:
        write_simplify(book, sheets.simplify, study, nodes)
    routes = write_predict(book, sheets.predict, model, nodes, steps, profile)
    tested = write_held_out(book, sheets.test, study.test, model.recipe, steps) if sheets.test and study.test else None
    evaluated = write_evaluation(book, sheets.evaluation, study, routes, tested, validation)
    if sheets.decisions and study.decisions and evaluated:
        write_decisions(sheets.decisions, study.decisions, evaluated)

    write_checks(book, sheets.summary, profile, nodes.root.group.records)
    top.finish()
    if model.problem.is_fractional or study.options.weight or model.problem.shares_missing:
        for sheet in sheets.after_summary:
            show_fractions(sheet)
    return [sheets.summary, *sheets.after_summary], notices


def _add_weights_in_order(book: Book, level: list[Place]) -> None:
    """A node's column on Data is otherwise added when some formula first needs it."""
    for place in level:
        if book.fate(place) is Fate.KEPT:
            for child in filter(book.weights.has_pieces, place.children):
                book.weights.column(child)


def _open_book(study: Study, data_sheet: Sheet, levels: int, wanted: list[Place], node_fates: dict[int, Fate]) -> Book:
    model = study.model
    tables = [table for table in (model.training, model.validation, study.test) if table]
    stored = legends(stage for table in tables for stage in model.recipe.stages(table))
    worked = {place.node.serial for place in wanted if place.depth < levels}
    book = Book(
        model.problem, Records.write(data_sheet, model.training, stored, SPARE_ROWS), levels, worked, node_fates
    )
    is_computed = model.step is not None or study.options.cp is not None or study.options.folds
    if not levels or len(worked) < sum(node.searched for node in model.grown.nodes) or is_computed:
        book.watch_everything()
    return book


def _blank_sheets(study: Study, levels: int) -> _Sheets:
    def if_wanted(wanted: object, name: str, about: str) -> Sheet | None:
        return Sheet(name, about) if wanted else None

    options, validation = study.options, study.model.validation
    is_pruned = options.prunes
    if is_pruned:
        about_tree = "The pruned tree, with live counts. Click a node's number to see its working."
    else:
        about_tree = "The tree, with live counts. Click a node's number to see its working."
    return _Sheets(
        summary=Sheet("Summary", "How the tree was grown, what was assumed, and whether the tree still holds."),
        data=Sheet(
            "Data", f"The records. Edit one, or add one in the {SPARE_ROWS} numbered spare rows, and the counts follow."
        ),
        levels=[_level_sheet(level) for level in range(1, levels + 1)],
        pruning=if_wanted(
            is_pruned or validation, "Pruning", "Error against size, and how the grown tree is cut back."
        ),
        validation=if_wanted(validation, "Validation", "The records that guide the pruning, and never the growing."),
        tree=Sheet("Tree", about_tree),
        rules=Sheet("Rules", "Each path from the root to a leaf, read as a sentence."),
        simplify=if_wanted(
            options.simplify, "Simplify", "A chi-square test of whether each condition of each rule is needed."
        ),
        predict=Sheet("Predict", "Describe a new case, and follow it down the tree."),
        test=if_wanted(
            study.test, "Test", "Records that the tree has never seen, each followed down to its prediction."
        ),
        evaluation=Sheet("Evaluation", "How good the tree's predictions are."),
        decisions=if_wanted(options.payoff, "Decisions", "What the tree is worth, and which leaves to act on."),
    )


def _level_sheet(level: int) -> Sheet:
    if level == 1:
        return Sheet(level_name(level), "The working behind the first split.")
    return Sheet(level_name(level), f"The working behind each split at depth {level}.")


def _size_notices(study: Study, shown: int, needed: int, listed: Tree) -> list[str]:
    nodes = len(study.model.tree.places)
    if len(listed.places) < nodes:
        return [
            f"The tree has {nodes:,} nodes, and the workbook lists the first {len(listed.places):,}. `xltree tree` and "
            "`xltree predict` use them all. For a tree that fits whole, use --max-depth or --prune."
        ]
    if shown == needed:
        return []
    levels = plural(needed, "level")
    return [
        f"The workbook shows the working of {shown} of the tree's {levels}. Deeper nodes are in the rules and "
        "predictions, with counts computed by xltree. For a tree that fits whole, use --max-depth or --prune; for "
        "more working, --levels."
    ]
