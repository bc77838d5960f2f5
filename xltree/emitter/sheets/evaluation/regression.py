"""How near a numeric target's predictions come."""

from xltree.emitter.book import Book
from xltree.emitter.sheets.evaluation.folds import write_folds
from xltree.emitter.sheets.rules.node_table import NodeTable
from xltree.emitter.sheets.test import TestColumns, add_node_numbers
from xltree.emitter.styles import COMPUTED, add_derived
from xltree.planner.evaluation.judging import Judged
from xltree.study import Study
from xltree.xlsx.cells import Cell, Strip
from xltree.xlsx.formulas import Formula
from xltree.xlsx.sheet import Chart, Line, Plot, Series, Sheet

_MOST_POINTS = 5_000


def write_regression(book: Book, sheet: Sheet, study: Study, nodes: NodeTable, test: TestColumns | None) -> None:
    root = nodes.root
    sheet.block("Root mean squared error")
    sheet.headings(["Records"], ["Count", "Squared errors", "RMSE", "Naive rule (always the mean)"])
    questions, sizes, variances = map(nodes.column, (root.asks_number, root.group.records, root.group.impurity))
    over_leaves = f"SUMPRODUCT(({questions:$}=0)*1,{sizes:$},{variances:$})"
    training, style = study.on_training, book.target.style("decimal")
    line = _write_rmse(
        book, sheet, "Training", training, f"{root.group.records}", over_leaves if nodes.is_whole else ""
    )
    line.add(Formula(f"SQRT({root.group.impurity})", training.naive_rmse), style)
    if test and study.on_test:
        weight = test.records.weight
        total = f"SUMPRODUCT({weight},{test.squared_error})" if weight else f"SUM({test.squared_error})"
        line = _write_rmse(book, sheet, "Test", study.on_test, test.records.total, total)
        naive = f"SQRT({test.records.squared_gaps([], f'{root.prediction}')}/{test.records.total})"
        line.add(Formula(naive, study.on_test.naive_rmse), style)
    if study.cross_validation:
        write_folds(sheet, study.cross_validation, numeric=True)

    sheet.block("Predicted against actual")
    if test and study.on_test:
        _draw(sheet, "Test records", test.actual, test.predicted, len(study.on_test.table))
    else:
        predicted = _add_training_predictions(book, nodes, study.on_training)
        _draw(sheet, "Training records", book.data.target, predicted, len(book.data.table))


def _write_rmse(book: Book, sheet: Sheet, name: str, judged: Judged, count: str, squared_errors: str) -> Line:
    line = sheet.line()
    line.add(name, "bold")
    records = line.add(Formula(count, judged.table.records), "count")
    total = add_derived(line, squared_errors, judged.total_squared_error, book.target.style("decimal"))
    line.add(Formula(f"SQRT({total}/{records})", judged.rmse), book.target.style("bold decimal"))
    return line


def _add_training_predictions(book: Book, nodes: NodeTable, judged: Judged) -> Strip:
    """The chart needs a prediction beside each record on Data: the mean of the leaf that it was in when built."""
    if not nodes.is_whole:
        return book.data.add_numbers(f"Predicted ({COMPUTED})", judged.predicted, book.target.style("decimal fixed"))
    node = add_node_numbers(book.data, judged).here
    formula = f'IF({node}="","",{nodes.look_up(nodes.root.prediction, node)})'
    return book.data.add_numbers("Predicted", judged.predicted, book.target.style("decimal"), formula)


def _draw(sheet: Sheet, title: str, actual: Strip, predicted: Strip, records: int) -> None:
    if records > _MOST_POINTS:
        sheet.say(f"The chart has the first {_MOST_POINTS:,} of the {records:,} rows.", "lead")
    last = actual.area.top + min(_MOST_POINTS, records) - 1
    points = Series(title, actual.area._replace(bottom=last), predicted.area._replace(bottom=last))
    sheet.chart(Chart(title, Cell(sheet, sheet.row + 1, 1), "Actual", "Predicted", [points], Plot.POINTS))
