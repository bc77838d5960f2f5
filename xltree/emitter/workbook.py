"""Which sheets a workbook has, and the order in which they are described."""

from itertools import islice

from xltree.emitter.book import Book
from xltree.emitter.budget import levels_needed, levels_to_write
from xltree.emitter.labels import legends
from xltree.emitter.measures import Measure
from xltree.emitter.records import SPARE_ROWS, Records
from xltree.emitter.sheets.evaluation.sheet import write_evaluation
from xltree.emitter.sheets.level.sheet import write_level
from xltree.emitter.sheets.predict.sheet import write_predict
from xltree.emitter.sheets.pruning.curve import write_curve
from xltree.emitter.sheets.pruning.decisions import write_decisions
from xltree.emitter.sheets.rules.sheet import write_rules
from xltree.emitter.sheets.simplify.sheet import write_simplify
from xltree.emitter.sheets.summary.preparation import Prepared, add_step, write_preparation
from xltree.emitter.sheets.summary.profile import write_checks, write_profile
from xltree.emitter.sheets.summary.top import DATA_ABOUT, SummaryTop
from xltree.emitter.sheets.tree import write_tree
from xltree.planner.explanation import explain, without_search
from xltree.study import Study
from xltree.table.model import Table
from xltree.words import plural
from xltree.xlsx.cells import Sheet


def describe_workbook(study: Study) -> tuple[list[Sheet], list[str]]:
    """The sheets, and notices about what they leave out."""
    model, problem = study.model, study.model.problem
    levels = levels_to_write(problem, model.grown)
    notices = _size_notices(study, levels)
    sheets = _blank_sheets(study, levels)
    summary = Sheet("Summary", "How the tree was grown, what was assumed, and whether the tree still holds.")
    others = [table for table in (model.validation, study.test) if table]
    stored = legends(stage for table in (model.training, *others) for stage in model.recipe.stages(table))
    measure = Measure(problem.criterion, problem.table.target, stored)
    top = SummaryTop(summary, study, measure, list(sheets.values()), [*study.notices, *notices])
    data = Records(sheets["Data"], model.training, stored, SPARE_ROWS)
    book = Book(problem, data, measure, levels)
    profile = write_profile(book, summary)
    steps = write_preparation(summary, data, model.recipe)
    _finish_records(study, data)

    def other_records(name: str, table: Table) -> Records:
        return _other_records(study, sheets[name], table, data, steps)

    if levels < levels_needed(model.grown) or study.options.prune == "cost" or study.options.folds:
        book.watch(target=True)
    workings = list(islice(explain(problem, model.grown), levels)) or [[without_search(problem, model.grown.root)]]
    for level, own in enumerate(workings[:levels], 1):
        write_level(book, sheets[f"Level {level}"], own)
    validation = other_records("Validation", model.validation) if model.validation else None
    if "Pruning" in sheets:
        sheets["Pruning"].open("Pruning")
        if levels:
            write_decisions(book, sheets["Pruning"], model, validation)
        else:
            sheets["Pruning"].say("No level of working is written, so the decisions are not shown either.")
        if validation:
            write_curve(book, sheets["Pruning"], model, validation)
    nodes = write_rules(book, sheets["Rules"], model.tree)
    write_tree(book, sheets["Tree"], nodes)
    if study.options.simplify:
        write_simplify(book, sheets["Simplify"], study, nodes)
    routes = write_predict(book, sheets["Predict"], model, nodes, steps, profile)
    tested = other_records("Test", study.test) if study.test else None
    write_evaluation(book, sheets["Evaluation"], study, nodes, routes, tested)
    write_checks(book, summary, profile, nodes.root.group.records)
    top.finish()
    return [summary, *sheets.values()], notices


def _blank_sheets(study: Study, levels: int) -> dict[str, Sheet]:
    model, options = study.model, study.options
    pruned = options.prune != "none" or options.weka_rules
    first, deeper = "The working behind the first split.", "The working behind each split at depth {}."
    wanted = [
        ("Data", DATA_ABOUT, True),
        *((f"Level {n}", deeper.format(n) if n > 1 else first, True) for n in range(1, levels + 1)),
        ("Pruning", "The Level sheets show the tree as it was grown. Here it is cut back.", pruned or model.validation),
        ("Validation", "The records that guide the pruning, and never the growing.", model.validation),
        ("Tree", f"The {'pruned ' * pruned}tree, with live counts. Click a node's number to see its working.", True),
        ("Rules", "Each path from the root to a leaf, read as a sentence.", True),
        ("Simplify", "A chi-square test of whether each condition of each rule is needed.", options.simplify),
        ("Predict", "Describe a new case, and follow it down the tree.", True),
        ("Test", "Records that the tree has never seen, each followed down to its prediction.", study.test),
        ("Evaluation", "How good the tree's predictions are.", True),
    ]
    return {name: Sheet(name, about) for name, about, has_content in wanted if has_content}


def _size_notices(study: Study, levels: int) -> list[str]:
    needed = levels_needed(study.model.grown)
    if levels == needed:
        return []
    return [
        f"The workbook shows the working of {levels} of the tree's {plural(needed, 'level')}. Deeper nodes are in the "
        "rules and predictions, with counts computed by xltree. For a tree that fits whole, use --max-depth or "
        "--prune; for more working, --levels."
    ]


def _other_records(study: Study, sheet: Sheet, table: Table, data: Records, steps: list[Prepared]) -> Records:
    sheet.open(f"{sheet.name} records")
    sheet.skip()
    records, stages = Records(sheet, table, data.legends), study.model.recipe.stages(table)
    for step, before, after in zip(steps, stages, stages[1:]):
        add_step(records, step, before, after)
    if sheet.name == "Validation":
        _finish_records(study, records)
    return records


def _finish_records(study: Study, records: Records) -> None:
    if study.options.two_way:
        prepared = study.model.recipe.apply(records.table)
        for column in study.model.problem.table.attributes:
            if column.numeric and column.missing.any():
                records.add_missing_sides(prepared[column.name])
    records.close_database()
