"""How good the tree is: on the training records, on the test records, and in cross-validation."""

from collections.abc import Iterator, Sequence

from xltree.arrays import Array
from xltree.documents.maths import Fraction, Root, Text, added, count, count_text, decimal, decimal_text, row, share
from xltree.documents.model import Block, Heading, Paragraph, Table, equation, fitted, introduction, note
from xltree.documents.worth import worth
from xltree.planner.evaluation.confusion import Measure, TwoByTwo
from xltree.planner.evaluation.cross_validation import CrossValidation
from xltree.planner.evaluation.judging import Judged
from xltree.study import Study
from xltree.table.model import as_count
from xltree.words import plural, shorten

# Each measure's name, the cells that it adds up over the bar, and those under it.
_MEASURES = {
    Measure.SENSITIVITY: ("Sensitivity", ["tp"], ["tp", "fn"]),
    Measure.SPECIFICITY: ("Specificity", ["tn"], ["tn", "fp"]),
    Measure.PRECISION: ("Precision", ["tp"], ["tp", "fp"]),
}
_MOST_CLASSES, _MOST_FOLDS = 20, 20


def evaluation(study: Study) -> Iterator[Block]:
    yield Heading("How good the tree is")
    yield Heading("On the training records", 2)
    yield from _judged(study.on_training)
    yield note("The tree was grown from these records, so it is likely to do worse on new ones.")
    if study.on_test:
        yield Heading("On the test records", 2)
        yield from _judged(study.on_test)
    if study.cross_validation:
        yield from _folds(study.cross_validation, "RMSE" if study.model.problem.criterion.numeric else "Accuracy")
    if study.decisions:
        yield from worth(study.decisions)


def confusion_table(classes: Sequence[str], matrix: Array) -> list[Table]:
    names = [shorten(name, 60) for name in classes]
    rows = [[name, *(count_text(as_count(cell)) for cell in cells)] for name, cells in zip(names, matrix.tolist())]
    return fitted(Table(["Actual ↓  Predicted →", *names], rows, range(1, len(names) + 1)))


def accuracy(judged: Judged) -> Block:
    right = as_count(float(judged.confusion.trace()))
    in_letters = Fraction(Text("right"), Text("records"))
    return equation(Text("Accuracy"), [in_letters], [share(right, judged.table.records)], [decimal(judged.accuracy)])


def measures(positive: str, cells: TwoByTwo) -> Iterator[Block]:
    tp, fn, fp, tn = map(count_text, (cells.tp, cells.fn, cells.fp, cells.tn))
    yield introduction(f"With {positive} as the positive class, TP = {tp}, FN = {fn}, FP = {fp} and TN = {tn}.")
    for measure, (name, above, below) in _MEASURES.items():
        value = cells.measures[measure]
        in_letters = Fraction(*(row(*added(Text(cell.upper()) for cell in side)) for side in (above, below)))
        in_numbers = Fraction(*(row(*added(count(getattr(cells, cell)) for cell in side)) for side in (above, below)))
        if value is None:
            yield Paragraph(f"{name} is undefined, since there is nothing to divide by.")
        else:
            yield equation(Text(name), [in_letters], [in_numbers], [decimal(value)])


def _judged(judged: Judged) -> Iterator[Block]:
    if judged.table.target.numeric:
        in_letters = Root(Fraction(Text("sum of squared errors"), Text("records")))
        in_numbers = Root(Fraction(decimal(judged.total_squared_error), count(judged.table.records)))
        yield equation(Text("RMSE"), [in_letters], [in_numbers], [decimal(judged.rmse)])
        yield Paragraph(f"The naive rule, always the training mean, has an RMSE of {decimal_text(judged.naive_rmse)}.")
        return
    if len(judged.classes) <= _MOST_CLASSES:
        yield from confusion_table(judged.classes, judged.confusion)
    else:
        yield note(f"With {len(judged.classes)} classes, the confusion matrix is too large to show.")
    yield accuracy(judged)
    commonest, naive = judged.tree.root.prediction, decimal_text(judged.naive_accuracy)
    yield Paragraph(f"The naive rule, always {commonest}, has an accuracy of {naive}.")
    yield from measures(judged.classes[judged.positive], judged.against_rest(judged.positive))
    if judged.auc is not None:
        area, lift = decimal_text(judged.auc), decimal_text(judged.lifts[0])
        yield Paragraph(
            f"The area under the ROC curve is {area}. The tenth with the highest scores has a lift of {lift}."
        )


def _folds(validation: CrossValidation, measure: str) -> Iterator[Block]:
    yield Heading("In cross-validation", 2)
    yield introduction(
        f"Each of {plural(len(validation.folds), 'fold')} is predicted by a tree grown from the others. The results "
        f"have a mean of {decimal_text(validation.mean)} and a standard deviation of {decimal_text(validation.spread)}."
    )
    rows = [
        [str(position), count_text(fold.records), str(fold.leaves), decimal_text(fold.result)]
        for position, fold in enumerate(validation.folds[:_MOST_FOLDS], 1)
    ]
    yield Table(["Fold", "Records", "Leaves", measure], rows, range(4))
    if len(rows) < len(validation.folds):
        yield note(f"Only the first {len(rows)} folds are shown.")
