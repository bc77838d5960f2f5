"""Evaluation and Paths: how the records on Data fare, together and one by one."""

from collections.abc import Callable, Sequence

from xltree.emitter.sheets.test import RIGHT, WRONG
from xltree.live_workbook.node_names import id_in
from xltree.live_workbook.sheets.matrix import Outcomes, write_matrix
from xltree.live_workbook.sheets.view import View
from xltree.live_workbook.tables import Column, Listing
from xltree.xlsx.cells import REST
from xltree.xlsx.formulas import WARNING, Formula, Value
from xltree.xlsx.sheet import Sheet

_SAME_ROW, _ROW_ABOVE = "Each row follows the same row of Data.", "Each row follows the row above it on Data."


def write_evaluation(view: View) -> Sheet:
    lead = "These figures come from the records that the tree was grown from, so they flatter it."
    sheet, records = view.open("Evaluation", "Evaluation", lead), view.machinery.records
    write_matrix(view, sheet, Outcomes(records.actual, records.predicted, view.trusted, view.judged))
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
    ids = [leaf.id for leaf in leaves]
    add("Leaf", lambda row: view.marked(records.leaf[row], id_in(names.pick(records.leaf[row]))), ids)
    add("Predicted", lambda row: view.class_name(records.predicted[row]), predicted)
    add("Actual", lambda row: view.class_name(records.actual[row]), actual)
    marks = add(
        "Right?",
        lambda row: f'IF({records.predicted[row]}={records.actual[row]},"{RIGHT}","{WRONG}")',
        [RIGHT if prediction == label else WRONG for prediction, label in zip(predicted, actual)],
    )
    note = f'IF({view.machinery.choices.header_rows:$}=1,"{_SAME_ROW}","{_ROW_ABOVE}")'
    sheet.put(1, marks.head.column + 1, Formula(note, _SAME_ROW), "lead indent", REST)
    sheet.highlight(marks.area._replace(left=1), f'LEFT({marks[0]:$c},1)="{WRONG[0]}"', "mistake")
    sheet.widths |= {1: 26, 2: 18, 3: 18, 4: 10}
    return sheet
