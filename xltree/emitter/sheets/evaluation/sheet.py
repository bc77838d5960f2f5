"""Puts Evaluation together, for the training and the test records side by side."""

from xltree.emitter.book import Book
from xltree.emitter.records import Records
from xltree.emitter.sheets.evaluation.curves import reserve_charts, write_curves
from xltree.emitter.sheets.evaluation.folds import write_folds
from xltree.emitter.sheets.evaluation.matrices import UNDEFINED, Side, write_each_class, write_matrices, write_measures
from xltree.emitter.sheets.evaluation.regression import write_regression
from xltree.emitter.sheets.evaluation.scores import Controls, Scores, TestScores, write_leaf_scores
from xltree.emitter.sheets.mixing import can_mix
from xltree.emitter.sheets.predict.routes import Routes
from xltree.emitter.sheets.rules.node_table import NodeTable
from xltree.emitter.sheets.test import TestColumns, write_fixed, write_mixed, write_test
from xltree.study import Study
from xltree.xlsx.cells import REST, across
from xltree.xlsx.formulas import Formula
from xltree.xlsx.sheet import Sheet

_FIXED = (
    "Formulas cannot follow so many records through this tree. So the predictions and their counts were computed by "
    "xltree, and there is no cut-off to change and no curve."
)


def write_evaluation(book: Book, sheet: Sheet, study: Study, routes: Routes, tested: Records | None) -> None:
    if tested:
        lead = "The tree was grown from the training records, and never saw the test records."
    else:
        lead = (
            "These figures come from the training records, so they flatter the tree. "
            "Use --test or --folds for a fair one."
        )
    sheet.open("Evaluation", lead)
    sheet.frozen = (1, 0)
    nodes, judged = routes.nodes, [side for side in (study.on_training, study.on_test) if side]
    is_live = nodes.is_whole and all(can_mix(nodes, side) for side in judged if side.is_shared.any())
    if not is_live:
        book.watch_everything()
        sheet.say(_FIXED, "sentence bold")
    controls = _write_controls(sheet, study, nodes) if is_live and not book.target.numeric else None
    test = None
    if tested and study.on_test:
        if not is_live:
            test = write_fixed(book, tested, study.on_test)
        elif controls and study.on_test.is_shared.any():
            test = write_mixed(book, tested, nodes, study.on_test, controls.position)
        else:
            test = write_test(book, tested, routes, study.on_test, controls.position if controls else None)
    if book.target.numeric:
        write_regression(book, sheet, study, nodes, test)
    else:
        _write_classification(book, sheet, study, nodes, controls, test)


def _write_controls(sheet: Sheet, study: Study, nodes: NodeTable) -> Controls:
    sheet.skip()
    classes, line = across(nodes.classes), sheet.labelled("Positive class")
    positive = line.add(nodes.classes[study.positive].value, "input centre")
    sheet.offer(positive.area, classes)
    line.add("Class no.", "quiet right")
    position = line.add(Formula(classes.find(positive), study.positive + 1), "quiet left")
    line = sheet.labelled("Cut-off")
    cut_off = line.add(0.5 if len(nodes.classes) == 2 else None, "input centre")
    about = "A score above it counts as positive. At the cut-off, or with the cell empty, the leaf's own class decides."
    line.add(about, "lead indent", REST)
    return Controls(positive, position, cut_off)


def _write_classification(
    book: Book, sheet: Sheet, study: Study, nodes: NodeTable, controls: Controls | None, test: TestColumns | None
) -> None:
    """Without `controls`, the counts stay values."""
    if not controls:
        sheet.labelled("Positive class").add(nodes.classes[study.positive].value, "centre")
    sides = [Side("Training", study.on_training, left=2)]
    if study.on_test:
        sides.append(Side("Test", study.on_test, left=max(5, len(nodes.classes) + 4)))
    legend = book.data.legends[book.target.name]
    write_matrices(sheet, sides, legend)
    write_measures(sheet, sides)
    if len(nodes.classes) > 2:
        write_each_class(sheet, sides, list(book.target.classes.values()))
    if study.cross_validation:
        write_folds(sheet, study.cross_validation, numeric=False)
    if not controls:
        for side in sides:
            side.auc.set(UNDEFINED if side.judged.auc is None else side.judged.auc).style = "decimal fixed"
        return
    charts_row = reserve_charts(sheet)

    # The tables above read the list of leaves, which stands here, so only now do they get their formulas.
    training, scores = study.on_training, list[Scores]()
    if training.is_shared.any():
        columns = write_mixed(book, book.data, nodes, training, controls.position)
        scores.append(TestScores.on_sheet(columns, training, controls))
    else:
        scores.append(write_leaf_scores(sheet, nodes, training, controls))
    if test and study.on_test:
        scores.append(TestScores.on_sheet(test, study.on_test, controls))
    for side, scored in zip(sides, scores):
        side.count_from(scored)
    write_curves(sheet, nodes.tree, list(zip(sides, scores)), charts_row)
