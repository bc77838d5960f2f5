"""A confusion matrix and its accuracy, for the records on Data or those on Test."""

from dataclasses import dataclass
from functools import partial

from xltree.live_workbook.sheets.view import View
from xltree.live_workbook.tables import Column, Listing
from xltree.planner.evaluation.judging import Judged
from xltree.xlsx.formulas import Formula, Value, listed
from xltree.xlsx.sheet import Sheet

_ANOTHER_CLASS = "another class"


@dataclass(frozen=True)
class Outcomes:
    actual: Column  # each record's class, or 0
    predicted: Column
    is_shown: str  # 1 or 0
    judged: Judged | None  # the records that the workbook starts with
    other_class: int = 0  # the code of every class that Data lacks, where there can be such


def write_matrix(view: View, sheet: Sheet, outcomes: Outcomes) -> None:
    def count(predicted: int, row: int) -> str:
        actual = row + 1 if row < classes else outcomes.other_class
        counted = f"SUMPRODUCT(({outcomes.actual:$}={actual})*({outcomes.predicted:$}={predicted + 1}))"
        return f'IF(OR({names[row]:$c}="",{matrix[predicted].head:$r}=""),"",{counted})'

    def name(row: int) -> str:
        if row < classes:
            return f'IF({outcomes.is_shown}=0,"",{matrix[row].head})'
        return f'IF({outcomes.is_shown}=0,"",IF(MAX({outcomes.actual:$})={outcomes.other_class},"{_ANOTHER_CLASS}",""))'

    classes, judged = view.machinery.capacity.classes, outcomes.judged
    sheet.block("Confusion matrix")
    table = Listing(sheet, classes + bool(outcomes.other_class))
    names, matrix = table.column("Actual ↓  Predicted →"), table.columns("Class", classes)
    view.head_classes(matrix.heads)
    stored = _stored_rows(view, judged)
    names.show(name, [label for label, _ in stored], "bold")
    for code, column in enumerate(matrix):
        values = [counts[code] if code < len(counts) else "" for _, counts in stored]
        column.show(partial(count, code), values, "count")
        sheet.highlight(column[code].area, f"ISNUMBER({column[code]})", "good")
    diagonal = listed(column[code] for code, column in enumerate(matrix))
    accuracy = f'IF({outcomes.is_shown}=0,"",SUM({diagonal})/SUM({matrix.area}))'
    sheet.labelled("Accuracy", "total").add(Formula(accuracy, judged.accuracy if judged else ""), "percent bold")
    sheet.widths[1] = 26


def _stored_rows(view: View, judged: Judged | None) -> list[tuple[str, list[Value]]]:
    if not judged:
        return []
    known = len(view.classes)
    rows = list(zip(view.classes, judged.confusion[:known, :known].tolist()))
    if (others := judged.confusion[known:, :known]).any():
        rows += [("", [])] * (view.machinery.capacity.classes - known)
        rows.append((_ANOTHER_CLASS, others.sum(axis=0).tolist()))
    return rows
