"""The Test sheet of a worksheet: records to predict, their confusion matrix, and its measures."""

import numpy as np

from xltree.arrays import Array
from xltree.classroom.assign.instructions import Lists
from xltree.classroom.assign.slots import Slot, Use
from xltree.classroom.exercise import Exercise
from xltree.classroom.form import Form
from xltree.classroom.steps import MEASURES_ASKED, Step
from xltree.classroom.tolerance import EXACT, SHARE, Tolerances
from xltree.emitter.records import Records
from xltree.emitter.sheets.evaluation.matrices import share
from xltree.planner.evaluation.confusion import Measure, confusion_matrix, measures_of
from xltree.table.model import Table
from xltree.words import capitalised, shorten
from xltree.xlsx.cells import Cell, across
from xltree.xlsx.formulas import Formula, added
from xltree.xlsx.sheet import Sheet
from xltree.xlsx.theme import formatted


def write_test_sheet(
    test: Table, exercise: Exercise, data: Records, form: Form, lists: Lists, slots: list[Slot]
) -> Sheet:
    """Adds its cells to `form` and `slots`."""
    sheet, numeric = Sheet(form.test_sheet), test.target.numeric
    sheet.open("Test records", "These records played no part in growing the tree.")
    sheet.skip()
    sheet.headings([*(column.name for column in test.columns), "Predicted"])
    predictions = exercise.root.predictions(test)
    actual: list[Cell] = []
    predicted: list[Cell] = []
    weights: list[Cell] = []  # if the table has them, they stand just before the class
    styles = [formatted("left", column.cell_format) for column in test.columns]
    for record, prediction in zip(zip(*map(data.values, test.columns)), predictions):
        line = sheet.line()
        *_, weight, answer = map(line.add, record, styles)
        weights.append(weight)
        actual.append(answer)
        predicted.append(line.add(form.stored(prediction), "decimal left" if numeric else "left"))
    tolerance = Tolerances.for_table(data.table).mean if numeric else EXACT
    slots += [Slot(cell, Step.PREDICTIONS, Use(needed=True), tolerance) for cell in predicted]
    form.predictions.extend(cell.address for cell in predicted)
    if numeric:
        return sheet

    sheet.offer(across(predicted), lists.classes)
    sheet.block("Confusion matrix")
    _, *heads = sheet.headings(["Actual ↓  Predicted →"], form.classes)
    matrix = confusion_matrix(test.target.data, np.array(predictions, np.intp), len(test.target.labels), test.weights)
    count_of = f"SUMIFS({across(weights):$}," if test.weight_name else "COUNTIFS("
    rows = []
    for label, counts in zip(test.target.labels, matrix.tolist()):
        line = sheet.line()
        name = line.add(data.legends[test.target_name][label], "bold left")
        cells = [
            line.add(
                Formula(f"{count_of}{across(actual):$},{name:$c},{across(predicted):$},{head:$r})", count), "count"
            )
            for head, count in zip(heads, counts)
        ]
        slots += [Slot(cell, Step.CONFUSION, Use(needed=True)) for cell in cells]
        form.confusion.append([cell.address for cell in cells])
        rows.append(cells)
    if positive := exercise.problem.options.positive:
        measures = _write_measures(sheet, rows, matrix, test.target.labels.index(positive), positive)
        slots += [Slot(cell, Step.MEASURES, Use(needed=True), SHARE) for cell in measures]
    return sheet


def _write_measures(sheet: Sheet, rows: list[list[Cell]], matrix: Array, positive: int, name: str) -> list[Cell]:
    everyone, hits = f"SUM({rows[0][0].to(rows[-1][-1])})", rows[positive][positive]
    positives, called = f"SUM({across(rows[positive])})", f"SUM({rows[0][positive].to(rows[-1][positive])})"
    negatives, diagonal = (
        f"({everyone}-{positives})",
        added(row[place] for place, row in zip(range(len(rows[0])), rows)),
    )
    fractions = {
        Measure.ACCURACY: (f"({diagonal})", everyone),
        Measure.SENSITIVITY: (f"{hits}", positives),
        Measure.SPECIFICITY: (f"({negatives}-{called}+{hits})", negatives),
        Measure.PRECISION: (f"{hits}", called),
    }
    sheet.block("Measures", f"The positive class is {shorten(name, 200)}. Skip a measure that would divide by 0.")
    values, cells = measures_of(matrix, positive), []
    for measure, meaning in MEASURES_ASKED.items():
        line = sheet.labelled(capitalised(measure))
        cells.append(line.add(share(*fractions[measure], values[measure]), "decimal"))
        line.add(meaning, "quiet indent spill")
    return cells
