"""Confusion matrices, and the measures that come from them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from xltree.emitter.labels import Legend
from xltree.emitter.sheets.evaluation.scores import Scores
from xltree.planner.evaluation.confusion import Measure, TwoByTwo
from xltree.planner.evaluation.judging import Judged
from xltree.xlsx.cells import Cell, across
from xltree.xlsx.formulas import Formula, Value, added, sentence
from xltree.xlsx.sheet import Line, Sheet

UNDEFINED = "undefined"
_NAIVE = "The naive rule: always {commonest}"
_CORNER = "Actual ↓   Predicted →"


class _Definition(NamedTuple):
    name: str
    part: str
    whole: str


_MEASURES = {
    Measure.ACCURACY: _Definition("Accuracy", "({tp}+{tn})", "({tn}+{fp}+{fn}+{tp})"),
    Measure.ERROR_RATE: _Definition("Error rate", "({fp}+{fn})", "({tn}+{fp}+{fn}+{tp})"),
    Measure.SENSITIVITY: _Definition("Sensitivity (recall)", "{tp}", "({tp}+{fn})"),
    Measure.SPECIFICITY: _Definition("Specificity", "{tn}", "({tn}+{fp})"),
    Measure.FALSE_POSITIVE_RATE: _Definition("False positive rate (Type I error)", "{fp}", "({tn}+{fp})"),
    Measure.FALSE_NEGATIVE_RATE: _Definition("False negative rate (Type II error)", "{fn}", "({tp}+{fn})"),
    Measure.PRECISION: _Definition("Precision", "{tp}", "({tp}+{fp})"),
    Measure.F_MEASURE: _Definition("F-measure", "2*{tp}", "(2*{tp}+{fp}+{fn})"),
}


class _FourCells(NamedTuple):
    tn: Cell
    fp: Cell
    fn: Cell
    tp: Cell


@dataclass(eq=False)
class Side:
    """The training or the test records, and their tables, which start in the column `left`."""

    name: str
    judged: Judged
    left: int
    actual_heads: list[Cell] = field(default_factory=list)
    predicted_heads: list[Cell] = field(default_factory=list)
    matrix: list[list[Cell]] = field(default_factory=list)
    four: _FourCells = field(init=False)
    auc: Cell = field(init=False)

    @property
    def two_by_two(self) -> TwoByTwo:
        return self.judged.against_rest(self.judged.positive)

    def count_from(self, scores: Scores) -> None:
        """Give the counts their formulas."""
        for actual_class, (actual, cells) in enumerate(zip(self.actual_heads, self.matrix)):
            for predicted, cell in zip(self.predicted_heads, cells):
                cell.set_formula(scores.confusion(actual_class, actual, predicted))
        for is_positive, called, missed in ((True, self.four.tp, self.four.fn), (False, self.four.fp, self.four.tn)):
            called.set_formula(scores.called_positive(is_positive))
            missed.set_formula(f"{scores.count(is_positive)}-{called}")


def share(part: object, whole: object, value: float | None) -> Formula:
    return Formula(f'IF({whole}=0,"{UNDEFINED}",{part}/{whole})', UNDEFINED if value is None else value)


def write_matrices(sheet: Sheet, sides: Sequence[Side], legend: Legend, commonest: Cell) -> None:
    """Test records may have classes that no training record has, and that so are never predicted."""
    sheet.block("Confusion matrices: actual classes in rows, the tree's predictions in columns")
    predictable = [legend[label] for label in sides[0].judged.classes]
    title, heading = sheet.line(), sheet.line("heading")
    heading.add(_CORNER)
    lines = [sheet.line() for _ in sides[-1].judged.classes]
    actual_heads = [line.add(legend[label], "bold left") for line, label in zip(lines, sides[-1].judged.classes)]
    total, naive = sheet.labelled("Accuracy", "total"), sheet.line()
    naive.add(Formula(sentence(_NAIVE, commonest=commonest), _NAIVE.format(commonest=commonest.value)))
    for side in sides:
        title.at(side.left).add(f"{side.name} records", "label spill")
        side.actual_heads, side.predicted_heads = actual_heads, heading.at(side.left).add_all(predictable, "right")
        for line, counts in zip(lines, side.judged.confusion.tolist()):
            side.matrix.append(line.at(side.left).add_all(counts[: len(predictable)], "count"))
        diagonal = [side.matrix[position][position] for position in range(len(predictable))]
        for cell in diagonal:
            cell.style = "count good"
        everyone = f"SUM({side.matrix[0][0].to(side.matrix[-1][-1])})"
        total.at(side.left).add(share(f"({added(diagonal)})", everyone, side.judged.accuracy), "percent bold")
        counts = side.matrix[0][0].to(side.matrix[-1][-1])
        of_commonest = f"SUMPRODUCT(({across(actual_heads):$}={commonest:$})*{counts})"
        naive.at(side.left).add(share(of_commonest, everyone, side.judged.naive_accuracy), "percent")


def write_measures(sheet: Sheet, sides: Sequence[Side]) -> None:
    """The area under the ROC curve is left for the curve to fill in."""
    _write_two_by_two(sheet, sides)
    sheet.skip()
    heading = sheet.line("heading")
    heading.add("Measures of that table")
    for side in sides:
        heading.at(side.left).add(side.name, "right")
    for measure, (name, part, whole) in _MEASURES.items():
        line = sheet.line()
        line.add(name)
        for side in sides:
            cells, value = side.four._asdict(), side.two_by_two.measures[measure]
            line.at(side.left).add(share(part.format(**cells), whole.format(**cells), value), "decimal")
        in_letters = f"{part} / {whole}".format(tn="TN", fp="FP", fn="FN", tp="TP").replace("*", "·")
        line.add(in_letters, "quiet indent spill")
    line = sheet.line()
    line.add("Area under the ROC curve (AUC)")
    for side in sides:
        side.auc = line.at(side.left).add(None, "decimal")


def _write_two_by_two(sheet: Sheet, sides: Sequence[Side]) -> None:
    sheet.block("The positive class against the rest, at the cut-off")
    heading, negative, positive = sheet.line("heading"), sheet.line(), sheet.line()
    heading.add(_CORNER)
    negative.add("Negative: TN, FP", "bold")
    positive.add("Positive: FN, TP", "bold")
    for side in sides:
        counts = side.two_by_two
        heading.at(side.left).add_all(["Negative", "Positive"], "right")
        side.four = _FourCells(
            tn=negative.at(side.left).add(counts.tn, "count good"),
            fp=negative.add(counts.fp, "count"),
            fn=positive.at(side.left).add(counts.fn, "count"),
            tp=positive.add(counts.tp, "count good"),
        )


def write_each_class(sheet: Sheet, sides: Sequence[Side], classes: Sequence[Value]) -> None:
    sheet.block("Each class against the rest")
    heading = sheet.line("heading")
    heading.add("Class")
    for side in sides:
        heading.at(side.left).add_all(["Recall", "Precision", "F-measure"], "right")
    for position, name in enumerate(classes):
        line = sheet.line()
        line.add(name, "bold left")
        for side in sides:
            _add_class_measures(line.at(side.left), side, position)


def _add_class_measures(line: Line, side: Side, position: int) -> None:
    matrix, measures = side.matrix, side.judged.against_rest(position).measures
    hits = matrix[position][position]
    actual = f"SUM({across(matrix[position])})"
    predicted = f"SUM({matrix[0][position].to(matrix[-1][position])})"
    line.add(share(hits, actual, measures[Measure.SENSITIVITY]), "decimal")
    line.add(share(hits, predicted, measures[Measure.PRECISION]), "decimal")
    line.add(share(f"2*{hits}", f"({actual}+{predicted})", measures[Measure.F_MEASURE]), "decimal")
