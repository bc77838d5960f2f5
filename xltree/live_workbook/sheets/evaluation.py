"""Evaluation and Paths: how the records on Data fare, together and one by one."""

from collections.abc import Callable, Sequence
from functools import partial

from xltree.emitter.sheets.test import RIGHT, WRONG
from xltree.live_workbook.node_names import id_in
from xltree.live_workbook.sheets.view import View
from xltree.live_workbook.tables import Column, Listing
from xltree.xlsx.cells import REST
from xltree.xlsx.formulas import WARNING, Formula, Value, listed
from xltree.xlsx.sheet import Sheet


def write_evaluation(view: View) -> Sheet:
    def count(predicted: int, actual: int) -> str:
        counted = f"COUNTIFS({records.actual:$},{actual + 1},{records.predicted:$},{predicted + 1})"
        return f'IF({view.trusted}*{view.class_count}>{max(actual, predicted)},{counted},"")'

    lead = "These figures come from the records that the tree was grown from, so they flatter it."
    sheet, records = view.open("Evaluation", "Evaluation", lead), view.machinery.records
    sheet.block("Confusion matrix")
    table = Listing(sheet, view.machinery.capacity.classes)
    names, matrix = table.column("Actual ↓  Predicted →"), table.columns("Class", table.rows)
    view.head_classes(matrix.heads)
    names.show(lambda row: f"{matrix[row].head}", view.classes, "bold")
    stored, diagonal = view.judged.confusion.T.tolist(), []
    for code, column in enumerate(matrix):
        column.show(partial(count, code), stored[code] if code < len(stored) else [], "count")
        diagonal.append(column[code])
        sheet.highlight(column[code].area, f"ISNUMBER({column[code]})", "good")
    accuracy = f'IF({view.trusted}=0,"",SUM({listed(diagonal)})/{view.machinery.totals.records})'
    sheet.labelled("Accuracy", "total").add(Formula(accuracy, view.judged.accuracy), "percent bold")
    sheet.widths[1] = 26
    return sheet


def write_paths(view: View) -> Sheet:
    """Its header is in row 1, so that each record is on its own row of Data."""

    def add(heading: str, formula: Callable[[int], str], values: Sequence[Value]) -> Column:
        column = table.column(heading)
        column.show(
            lambda row: f'IF({records.counts[row]}=0,"",IF({view.trusted}=0,"{WARNING}",{formula(row)}))', values
        )
        return column

    sheet, records, names = Sheet("Paths", frozen=(1, 0)), view.machinery.records, view.machinery.nodes.name
    table = Listing(sheet, records.rows)
    leaves = [view.start.tree.places[node] for node in view.judged.nodes.tolist()]
    predicted = [leaf.prediction for leaf in leaves]
    actual = [view.classes[code] for code in view.judged.actual.tolist()]
    add("Leaf", lambda row: id_in(names.pick(records.leaf[row])), [leaf.id for leaf in leaves])
    add("Predicted", lambda row: view.class_name(records.predicted[row]), predicted)
    add("Actual", lambda row: view.class_name(records.actual[row]), actual)
    marks = add(
        "Right?",
        lambda row: f'IF({records.predicted[row]}={records.actual[row]},"{RIGHT}","{WRONG}")',
        [RIGHT if prediction == label else WRONG for prediction, label in zip(predicted, actual)],
    )
    sheet.put(1, marks.head.column + 1, "Each row follows the same row of Data.", "lead indent", REST)
    sheet.highlight(marks.area._replace(left=1), f'LEFT({marks[0]:$c},1)="{WRONG[0]}"', "mistake")
    sheet.widths |= {1: 16, 2: 18, 3: 18, 4: 10}
    return sheet
