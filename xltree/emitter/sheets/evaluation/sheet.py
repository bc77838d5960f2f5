"""Puts Evaluation together, for the training and the test records side by side."""

from xltree.emitter.book import Book
from xltree.emitter.records import Records
from xltree.emitter.sheets.evaluation.curves import reserve_charts, write_curves
from xltree.emitter.sheets.evaluation.folds import write_folds
from xltree.emitter.sheets.evaluation.matrices import Side, write_each_class, write_matrices, write_measures
from xltree.emitter.sheets.evaluation.regression import write_regression
from xltree.emitter.sheets.evaluation.scores import Controls, Scores, TestScores, write_leaf_scores
from xltree.emitter.sheets.predict.routes import Routes
from xltree.emitter.sheets.rules.node_table import NodeTable
from xltree.emitter.sheets.test import TestColumns, write_test
from xltree.study import Study
from xltree.xlsx.cells import REST, across
from xltree.xlsx.formulas import Formula
from xltree.xlsx.sheet import Sheet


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
    controls = None if book.target.numeric else _write_controls(sheet, study, routes.nodes)
    test = None
    if tested and study.on_test:
        test = write_test(book, tested, routes, study.on_test, controls.position if controls else None)
    if controls:
        _write_classification(book, sheet, study, routes.nodes, controls, test)
    else:
        write_regression(book, sheet, study, routes.nodes, test)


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
    book: Book, sheet: Sheet, study: Study, nodes: NodeTable, controls: Controls, test: TestColumns | None
) -> None:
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
    charts_row = reserve_charts(sheet)

    # The tables above read the list of leaves, which stands here, so only now do they get their formulas.
    scores: list[Scores] = [write_leaf_scores(sheet, nodes, study.on_training, controls)]
    if test and study.on_test:
        scores.append(TestScores.on_sheet(test, study.on_test, controls))
    for side, scored in zip(sides, scores):
        side.count_from(scored)
    write_curves(sheet, nodes.tree, list(zip(sides, scores)), charts_row)
