"""Test results: a prediction for each record on Test, and the confusion matrix of those that have a class."""

from collections.abc import Callable, Sequence

from xltree.emitter.sheets.test import RIGHT, WRONG
from xltree.live_workbook.machinery.testing import Testing, write_testing
from xltree.live_workbook.node_names import id_in
from xltree.live_workbook.pasted import Pasted
from xltree.live_workbook.sheets.checks import DAMAGED, harmful_edits
from xltree.live_workbook.sheets.matrix import Outcomes, write_matrix
from xltree.live_workbook.sheets.report import forced_remark
from xltree.live_workbook.sheets.view import View
from xltree.live_workbook.tables import Column, Listing
from xltree.planner.evaluation.judging import Judged
from xltree.xlsx.formulas import Expression, Failure, Formula, Value, first_that_holds, guarded, is_warning, sentence
from xltree.xlsx.sheet import Sheet

_EMPTY = "Test is empty. Paste records there at A1, under the same headings as on Data."
_PREDICTED = "✓ Records predicted: {records}. With a class to compare: {judged}."
_STOPPED = " Stopped early, at a value with no branch: {records}."


def write_test_results(view: View, test: Pasted) -> tuple[Sheet, Sheet]:
    """Also gives its sheet of machinery."""
    testing = write_testing(view.machinery, test)
    judged = Judged(view.start.tree, view.start.test) if view.start.test else None
    lead = "The records on Test, followed down the tree. Their columns may be in any order, and may lack the class."
    sheet = view.open("Test results", "Test results", lead, _status(view, test, testing, judged))
    is_sound = f"IF({is_warning(f'{testing.fault:$}')},0,{view.trusted})"
    is_shown = testing.is_shown.set_formula(f"IFERROR({is_sound},0)")
    has_classes = testing.has_classes.set_formula(f"IF({is_shown}=0,0,MIN(1,MAX({testing.actual})))")
    outcomes = Outcomes(testing.actual, testing.predicted, f"{has_classes:$}", judged, testing.other_class)
    write_matrix(view, sheet, outcomes)
    _write_predictions(view, sheet, testing, judged)
    return sheet, testing.actual.head.sheet


def _status(view: View, test: Pasted, testing: Testing, judged: Judged | None) -> Formula:
    machinery, counted = view.machinery, f"SUM({testing.filled})"
    lacking, stray = f"MAX({testing.lacking})", testing.walk.is_stray.area.find(1)
    is_short = f"ISBLANK({test.cell(1, machinery.totals.width)})"
    failures = [
        *harmful_edits(test),
        Failure(test.is_too_wide, f"Test goes beyond the limit of {test.columns} columns."),
        Failure(
            f"COUNTA({test.area})>{counted}+{testing.header_cells}",
            f"Test goes beyond the limit of {test.records:,} records, or has a stray cell.",
        ),
        Failure(
            f"{counted}*{lacking}>0",
            "Test has no column {column}, which the tree asks about.",
            {"column": Expression(machinery.columns.name.pick(lacking))},
        ),
        Failure(
            f"AND({counted}>0,{machinery.choices.header_rows}=0,{machinery.totals.target}<{machinery.totals.width},{is_short})",
            "With no header, Test needs all of Data's columns, in the same order.",
        ),
        Failure(
            f"MAX({testing.walk.is_stray})>0",
            "Row {row} of Test has text where the tree asks for a number, or a date or time unlike Data's. Correct it.",
            {"row": Expression(f"({stray}+{machinery.choices.header_rows})")},
        ),
    ]
    fault = testing.fault.set_formula(guarded(failures, '""', DAMAGED.format(sheet=test.sheet.name)))
    status, fine = machinery.settings.status, _summary(view, testing, judged)
    warnings = [(f"{view.trusted}=0", f"{status}"), (f'{fault}<>""', f"{fault}"), (is_warning(status), f"{status}")]
    return Formula(first_that_holds(warnings, fine.text), fine.value)


def _summary(view: View, testing: Testing, judged: Judged | None) -> Formula:
    records, with_class, stopped = (
        Expression(f'COUNTIF({column},">0")') for column in (testing.filled, testing.actual, testing.walk.stops_early)
    )
    predicted, forced = (
        sentence(_PREDICTED, records=records, judged=with_class),
        forced_remark(view.machinery, view.start),
    )
    early = f'IF({stopped}=0,"",{sentence(_STOPPED, records=stopped)})'
    formula = f'IF({records}=0,"{_EMPTY}",{predicted}&{early}&{forced.text})'
    if not judged:
        return Formula(formula, _EMPTY)
    stored = _PREDICTED.format(records=len(judged.table), judged=len(judged.table))
    if inside := sum(bool(view.start.tree.places[node].children) for node in judged.nodes.tolist()):
        stored += _STOPPED.format(records=inside)
    return Formula(formula, f"{stored}{forced.value}")


def _write_predictions(view: View, sheet: Sheet, testing: Testing, judged: Judged | None) -> None:
    def add(heading: str, formula: Callable[[int], str], values: Sequence[Value], style: str = "left") -> Column:
        column = table.column(heading)
        column.show(lambda row: f'IF({testing.is_shown:$}=0,"",IF({nodes[row]}=0,"",{formula(row)}))', values, style)
        return column

    sheet.block("Each record")
    table, nodes = Listing(sheet, testing.actual.rows), testing.walk.node
    places = [view.start.tree.places[node] for node in judged.nodes.tolist()] if judged else []
    predicted = [place.prediction for place in places]
    actual = [judged.classes[code] for code in judged.actual.tolist()] if judged else []
    header_rows, names = f"{view.machinery.choices.header_rows:$}", view.machinery.nodes.name
    add("Row of Test", lambda row: f"{row + 1}+{header_rows}", range(2, len(places) + 2), "left quiet")
    add("Predicted", lambda row: view.class_name(testing.predicted[row]), predicted, "bold shrink")
    add("Actual", lambda row: f"{testing.label[row]}", actual, "shrink")
    marks = add(
        "Right?",
        lambda row: (
            f'IF({testing.actual[row]}=0,"",IF({testing.actual[row]}={testing.predicted[row]},"{RIGHT}","{WRONG}"))'
        ),
        [RIGHT if prediction == label else WRONG for prediction, label in zip(predicted, actual)],
    )
    ids = [place.id for place in places]
    add("Node", lambda row: view.marked(nodes[row], id_in(names.pick(nodes[row]))), ids, "left spill")
    sheet.highlight(marks.area._replace(left=1), f'LEFT({marks[0]:$c},1)="{WRONG[0]}"', "mistake")
