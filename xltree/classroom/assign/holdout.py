"""The Test sheet of a worksheet: records to predict, and their confusion matrix."""

from xltree.classroom.assign.answer_key import AnswerKey, Slot
from xltree.classroom.exercise import Position, Turn
from xltree.table.model import Table
from xltree.xlsx.cells import Formula, Sheet, across

NAME = "Test"


def predict(position: Position, test: Table, record: int) -> float:
    if position.stop or (branch := position.reached_by(test, record, position.winner, None)) is None:
        return position.prediction
    return predict(position.child(Turn(position.winner, branch)), test, record)


def add_test(key: AnswerKey, test: Table) -> None:
    sheet = Sheet(NAME)
    key.sheets.append(sheet)
    sheet.open("Test records", "These records played no part in growing the tree.")
    sheet.skip()
    sheet.headings([*(column.name for column in test.columns), "Predicted"])
    stored = [key.data.values(column) for column in test.columns]
    predictions = [key.form.stored(predict(key.exercise.root, test, record)) for record in range(len(test))]
    actual, predicted = [], []
    for *values, prediction in zip(*stored, predictions):
        line = sheet.line()
        actual.append([line.add(value, "left") for value in values][-1])
        predicted.append(line.add(prediction, "decimal left" if key.measure.numeric else "left"))
    key.slots += (Slot(cell, "predictions", True) for cell in predicted)
    key.form.predictions.extend(cell.address for cell in predicted)
    if key.measure.numeric:
        return
    sheet.offer(across(predicted), key.lists.leaves._replace(bottom=key.lists.leaves.bottom - 1))
    sheet.block("Confusion matrix")
    heads = sheet.headings(["Actual ↓  Predicted →"], key.form.classes)[1:]
    for label in test.target.labels:
        line = sheet.line()
        name = line.add(key.data.legends[test.target_name][label], "bold left")
        cells = []
        for head in heads:
            count = sum(pair == (name.value, head.value) for pair in zip(stored[-1], predictions))
            cells.append(
                line.add(
                    Formula(f"COUNTIFS({across(actual):$},{name:$c},{across(predicted):$},{head:$r})", count), "count"
                )
            )
        key.slots += (Slot(cell, "confusion", True) for cell in cells)
        key.form.confusion.append([cell.address for cell in cells])
