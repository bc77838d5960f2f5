"""Evaluation: confusion matrices and their measures, for the training and the test records side by side."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from xltree.emitter.book import Book
from xltree.emitter.records import Records
from xltree.emitter.sheets.evaluation.scores import Scored, TestScores, TrainingScores, share, write_curves
from xltree.emitter.sheets.predict.routes import Routes
from xltree.emitter.sheets.rules.node_table import FIXED, NodeTable
from xltree.emitter.sheets.test import Controls, TestColumns, write_test
from xltree.planner.evaluation.cross_validation import CrossValidation
from xltree.planner.evaluation.judging import TwoByTwo
from xltree.study import Study
from xltree.xlsx.cells import REST, Cell, Chart, Formula, Line, Sheet, across

# Each measure's key, name and definition.
_MEASURES = (
    ("accuracy", "Accuracy", "TP+TN", "TN+FP+FN+TP"),
    ("error_rate", "Error rate", "FP+FN", "TN+FP+FN+TP"),
    ("sensitivity", "Sensitivity (recall)", "TP", "TP+FN"),
    ("specificity", "Specificity", "TN", "TN+FP"),
    ("false_positive_rate", "False positive rate (Type I error)", "FP", "TN+FP"),
    ("false_negative_rate", "False negative rate (Type II error)", "FN", "TP+FN"),
    ("precision", "Precision", "TP", "TP+FP"),
    ("f_measure", "F-measure", "2*TP", "2*TP+FP+FN"),
)
_MOST_POINTS = 5_000


def write_evaluation(
    book: Book, sheet: Sheet, study: Study, nodes: NodeTable, routes: Routes, tested: Records | None
) -> None:
    untested = (
        "These figures come from the training records, so they flatter the tree. Use --test or --folds for a fair one."
    )
    sheet.open(
        "Evaluation",
        "The tree was grown from the training records, and never saw the test records." if tested else untested,
    )
    sheet.frozen = (1, 0)
    controls = None if book.measure.numeric else _controls(book, sheet, study, nodes)
    columns = write_test(book, tested, routes, study.on_test, controls) if tested and study.on_test else None
    if controls:
        _Classification(book, sheet, study, nodes, controls, columns)
    else:
        _regression(book, sheet, study, nodes, columns)


def _controls(book: Book, sheet: Sheet, study: Study, nodes: NodeTable) -> Controls:
    sheet.skip()
    names, line = across(nodes.classes), sheet.line()
    line.add("Positive class", "label")
    positive = line.add(nodes.classes[study.positive].value, "input centre")
    sheet.offer(positive.area, names)
    line.add("Class no.", "quiet right")
    position = line.add(Formula(names.find(positive), study.positive + 1), "quiet left")
    line = sheet.line()
    line.add("Cut-off", "label")
    cut_off = line.add(0.5 if len(nodes.classes) == 2 else None, "input centre")
    about = "A score above it counts as positive. At the cut-off, or with the cell empty, the leaf's own class decides."
    line.add(about, "lead indent", REST)
    return Controls(positive, position, cut_off)


@dataclass
class _Side:
    """The training or the test records, and the column where their tables start."""

    name: str
    scores: Scored
    left: int
    matrix: list[list[Cell]]


class _Classification:
    def __init__(
        self, book: Book, sheet: Sheet, study: Study, nodes: NodeTable, controls: Controls, test: TestColumns | None
    ) -> None:
        self.sheet, self.controls, self.study = sheet, controls, study
        self.stored = book.data.legends[book.problem.table.target_name]
        training = TrainingScores(nodes, study.on_training, controls)
        self.sides = [_Side("Training", training, 2, [])]
        if test and study.on_test:
            self.sides.append(
                _Side("Test", TestScores(test, study.on_test, controls), max(5, len(nodes.classes) + 4), [])
            )
        # The tables read the list of leaves, which stands last, so their formulas are made once it does.
        matrices, counts = self._matrices(), self._two_by_two()
        areas = self._measures(counts)
        if len(nodes.classes) > 2:
            self._each_class()
        if study.cross_validation:
            _folds(sheet, study.cross_validation, numeric=False)
        write_curves(sheet, nodes, [(side.name, side.scores) for side in self.sides], areas, training)
        for side, heads, own in zip(self.sides, matrices, counts):
            self._fill(side, heads, own)

    def _matrices(self) -> list[tuple[list[Cell], list[Cell]]]:
        sheet = self.sheet
        sheet.block("Confusion matrices: actual classes in rows, the tree's predictions in columns")
        title, heading = sheet.line(), sheet.line("heading")
        heading.add("Actual ↓   Predicted →")
        classes = self.sides[-1].scores.judged.classes
        lines = [sheet.line() for _ in classes]
        actual = [line.add(self.stored[label], "bold left") for line, label in zip(lines, classes)]
        total = sheet.line("total")
        total.add("Accuracy", "label")
        heads = []
        for side in self.sides:
            judged, known = side.scores.judged, self.sides[0].scores.judged.classes
            title.at(side.left).add(f"{side.name} records", "label spill")
            heads.append(
                ([heading.at(side.left + at).add(self.stored[x], "right") for at, x in enumerate(known)], actual)
            )
            for row, (line, counts) in enumerate(zip(lines, judged.confusion.tolist())):
                line.at(side.left)
                side.matrix.append(
                    [line.add(n, "count" + " good" * (at == row)) for at, n in enumerate(counts[: len(known)])]
                )
            right = "+".join(f"{side.matrix[at][at]}" for at in range(len(known)))
            everyone = f"SUM({side.matrix[0][0].to(side.matrix[-1][-1])})"
            total.at(side.left).add(share(f"({right})", everyone, judged.accuracy), "percent bold")
        return heads

    def _two_by_two(self) -> list[dict[str, Cell]]:
        sheet = self.sheet
        sheet.block("The positive class against the rest, at the cut-off")
        heading, negative, positive = sheet.line("heading"), sheet.line(), sheet.line()
        heading.add("Actual ↓   Predicted →")
        negative.add("Negative: TN, FP", "bold")
        positive.add("Positive: FN, TP", "bold")
        cells = []
        for side in self.sides:
            for line in (heading, negative, positive):
                line.at(side.left)
            for text in ("Negative", "Positive"):
                heading.add(text, "right")
            counts = side.scores.judged.against_rest(self.study.positive)
            values = (
                ("TN", negative, counts.tn),
                ("FP", negative, counts.fp),
                ("FN", positive, counts.fn),
                ("TP", positive, counts.tp),
            )
            cells.append({name: line.add(n, "count" + " good" * name.startswith("T")) for name, line, n in values})
        return cells

    def _measures(self, counts: list[dict[str, Cell]]) -> list[Cell]:
        """Gives the cells that are to hold the areas under the ROC curves."""
        self.sheet.skip()
        heading = self.sheet.line("heading")
        heading.add("Measures of that table")
        for side in self.sides:
            heading.at(side.left).add(side.name, "right")
        for key, name, part, whole in _MEASURES:
            line = self.sheet.line()
            line.add(name)
            for side, cells in zip(self.sides, counts):
                value = side.scores.judged.against_rest(self.study.positive).measures[key]
                line.at(side.left).add(share(_spelt(part, cells), _spelt(whole, cells), value), "decimal")
            line.add(f"{_spelt(part, {})} / {_spelt(whole, {})}".replace("*", "·"), "quiet indent spill")
        line = self.sheet.line()
        line.add("Area under the ROC curve (AUC)")
        return [line.at(side.left).add(None, "decimal") for side in self.sides]

    def _each_class(self) -> None:
        self.sheet.block("Each class against the rest")
        heading = self.sheet.line("heading")
        heading.add("Class")
        known = self.sides[0].scores.judged.classes
        lines = [self.sheet.line() for _ in known]
        for line, label in zip(lines, known):
            line.add(self.stored[label], "bold left")
        for side in self.sides:
            heading.at(side.left)
            for text in ("Recall", "Precision", "F-measure"):
                heading.add(text, "right")
            for code, line in enumerate(lines):
                _class_measures(line.at(side.left), side.matrix, code, side.scores.judged.against_rest(code))

    def _fill(self, side: _Side, heads: tuple[list[Cell], list[Cell]], counts: dict[str, Cell]) -> None:
        for row, (cells, actual) in enumerate(zip(side.matrix, heads[1])):
            for cell, predicted in zip(cells, heads[0]):
                cell.set(Formula(side.scores.confusion(row, actual, predicted), cell.copy().value))
        for is_positive, called, missed in ((True, "TP", "FN"), (False, "FP", "TN")):
            counts[called].set(Formula(side.scores.called_positive(is_positive), counts[called].copy().value))
            rest = f"{side.scores.count(is_positive)}-{counts[called]}"
            counts[missed].set(Formula(rest, counts[missed].copy().value))


def _spelt(expression: str, cells: dict[str, Cell]) -> str:
    text = f"({expression})" if "+" in expression else expression
    return re.sub("[TF][PN]", lambda name: format(cells.get(name[0], name[0])), text)


def _class_measures(line: Line, matrix: Sequence[Sequence[Cell]], code: int, counts: TwoByTwo) -> None:
    hits, actual = matrix[code][code], f"SUM({across(matrix[code])})"
    predicted = f"SUM({matrix[0][code].to(matrix[-1][code])})"
    line.add(share(hits, actual, counts.measures["sensitivity"]), "decimal")
    line.add(share(hits, predicted, counts.measures["precision"]), "decimal")
    line.add(share(f"2*{hits}", f"({actual}+{predicted})", counts.measures["f_measure"]), "decimal")


def _regression(book: Book, sheet: Sheet, study: Study, nodes: NodeTable, test: TestColumns | None) -> None:
    style, root = "decimal" + book.measure.format, nodes.root
    sheet.block("Root mean squared error")
    sheet.headings(["Records"], ["Count", "Squared errors", "RMSE"])
    asks, sizes, variances = [
        nodes.column(cell) for cell in (root.asks_number, root.group.records, root.group.impurity)
    ]
    sides = [
        ("Training", study.on_training, f"{root.group.records}", f"SUMPRODUCT(({asks:$}=0)*1,{sizes:$},{variances:$})")
    ]
    if test and study.on_test:
        sides.append(("Test", study.on_test, f"COUNT({test.actual})", f"SUM({test.squared_error})"))
    for name, judged, count, squares in sides:
        line = sheet.line()
        line.add(name, "bold")
        records = line.add(Formula(count, len(judged.table)), "count")
        total = line.add(Formula(squares, float(judged.squared_errors.sum())), style)
        line.add(Formula(f"SQRT({total}/{records})", judged.rmse), "bold " + style)
    if study.cross_validation:
        _folds(sheet, study.cross_validation, numeric=True)
    sheet.block("Predicted against actual")
    if test:
        actual, predicted = test.actual, test.predicted
    else:
        # The chart needs a prediction beside each training record: the mean of the leaf that it was in when built.
        judged, actual = study.on_training, book.data.target
        book.data.add_numbers(f"Node no. ({FIXED})", judged.nodes + 1.0, None, "count fixed")
        node = book.data.sheet.strips[-1].here
        formula = f'IF({node}="","",{nodes.column(root.prediction).item(node)})'
        predicted = book.data.add_numbers("Predicted", judged.predicted, None, style, formula)
    last = actual.area.top + min(_MOST_POINTS, len(judged.table)) - 1
    points = [(f"{name} records", actual.area._replace(bottom=last), predicted.area._replace(bottom=last))]
    sheet.chart(Chart(points[0][0], Cell(sheet, sheet.row + 1, 1), "Actual", "Predicted", points, "points"))


def _folds(sheet: Sheet, validation: CrossValidation, numeric: bool) -> None:
    sheet.block(f"Cross-validation in {len(validation.folds)} folds")
    sheet.say(
        f"Each fold is predicted by a tree prepared, grown and pruned without it. Counts in italics were {FIXED}.",
        "lead",
    )
    sheet.headings(["Fold"], ["Records", "Leaves", *(["Squared errors", "RMSE"] if numeric else ["Right", "Accuracy"])])
    results = []
    for position, fold in enumerate(validation.folds, 1):
        line = sheet.line()
        line.add(position, "left")
        records = line.add(fold.records, "count fixed")
        line.add(fold.leaves, "count fixed")
        total = line.add(fold.total, "decimal fixed" if numeric else "count fixed")
        results.append(
            line.add(Formula(f"SQRT({total}/{records})" if numeric else f"{total}/{records}", fold.result), "decimal")
        )
    for name, function, value in (
        ("Mean", "AVERAGE", validation.mean),
        ("Standard deviation", "STDEV", validation.spread),
    ):
        line = sheet.line("total" if function == "AVERAGE" else "")
        line.add(name, "label")
        line.at(results[0].column).add(Formula(f"{function}({across(results)})", value), "score")
