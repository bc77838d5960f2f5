"""Puts Evaluation together, for the training and the test records side by side."""

from xltree.emitter.book import Book
from xltree.emitter.records import Records
from xltree.emitter.sheets.evaluation.curves import reserve_charts, write_curves
from xltree.emitter.sheets.evaluation.folds import write_folds
from xltree.emitter.sheets.evaluation.lift import LiftTable
from xltree.emitter.sheets.evaluation.matrices import UNDEFINED, Side, write_each_class, write_matrices, write_measures
from xltree.emitter.sheets.evaluation.regression import write_regression
from xltree.emitter.sheets.evaluation.scores import Controls, Evaluated, Scored, Scores, TestScores, write_leaf_scores
from xltree.emitter.sheets.mixing import can_mix
from xltree.emitter.sheets.predict.routes import Routes
from xltree.emitter.sheets.rules.node_table import NodeTable
from xltree.emitter.sheets.test import TestColumns, write_fixed, write_mixed, write_test
from xltree.planner.evaluation.judging import Judged
from xltree.study import Study
from xltree.xlsx.cells import REST, across
from xltree.xlsx.formulas import Formula
from xltree.xlsx.sheet import Sheet

_FIXED = (
    "Formulas cannot follow so many records through this tree. So the predictions and their counts were computed by "
    "xltree, and there is no cut-off to change and no curve."
)


def write_evaluation(
    book: Book, sheet: Sheet, study: Study, routes: Routes, tested: Records | None, validation: Records | None
) -> Evaluated | None:
    """`validation` is followed down the tree too, if a cut-off is to be chosen on it. A numeric target gives None."""
    if tested:
        lead = "The tree was grown from the training records, and never saw the test records."
    else:
        lead = (
            "These figures come from the training records, so they flatter the tree. "
            "Use --test or --folds for a fair one."
        )
    sheet.open("Evaluation", lead)
    sheet.frozen = (1, 0)
    nodes, on_validation = routes.nodes, study.on_validation if study.decisions else None
    judged = [side for side in (study.on_training, on_validation, study.on_test) if side]
    is_live = nodes.is_whole and all(can_mix(nodes, side) for side in judged if side.is_shared.any())
    if not is_live:
        book.watch_everything()
        sheet.say(_FIXED, "sentence bold")
    controls = _write_controls(sheet, study, nodes) if is_live and not book.target.numeric else None

    def follow(records: Records, side: Judged) -> TestColumns:
        if not is_live:
            return write_fixed(book, records, side)
        if controls and side.is_shared.any():
            return write_mixed(book, records, nodes, side, controls.position)
        return write_test(book, records, routes, side, controls.position if controls else None)

    test = follow(tested, study.on_test) if tested and study.on_test else None
    if book.target.numeric:
        write_regression(book, sheet, study, nodes, test)
        return None
    evaluated = _write_classification(book, sheet, study, nodes, controls, test)
    if validation and on_validation:
        columns = follow(validation, on_validation)
        scores = TestScores.on_sheet(columns, on_validation, controls) if controls else None
        evaluated.sides.insert(1, Scored("Validation", on_validation, scores))
    return evaluated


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
) -> Evaluated:
    """Without `controls`, the counts stay values."""
    if controls:
        positive = controls.positive
    else:
        positive = sheet.labelled("Positive class").add(nodes.classes[study.positive].value, "centre")
    sides = [Side("Training", study.on_training, left=2)]
    if study.on_test:
        sides.append(Side("Test", study.on_test, left=max(5, len(nodes.classes) + 4)))
    legend = book.data.legends[book.target.name]
    write_matrices(sheet, sides, legend, nodes.root.prediction)
    write_measures(sheet, sides)
    if len(nodes.classes) > 2:
        write_each_class(sheet, sides, list(book.target.classes.values()))
    if study.cross_validation:
        write_folds(sheet, study.cross_validation, numeric=False)
    if not controls:
        for side in sides:
            side.auc.set(UNDEFINED if side.judged.auc is None else side.judged.auc).style = "decimal fixed"
        return Evaluated(nodes, positive, None, [Scored(side.name, side.judged, None) for side in sides])
    corners = reserve_charts(sheet)
    lift = LiftTable(sheet, [side.name for side in sides])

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
    write_curves(sheet, nodes.tree, list(zip(sides, scores)), corners, lift)
    scored_sides = [Scored(side.name, side.judged, scored) for side, scored in zip(sides, scores)]
    return Evaluated(nodes, positive, controls, scored_sides)
