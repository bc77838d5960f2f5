"""The dropdowns with which a student names a block's node, and the column on Data that follows them."""

import numpy as np

from xltree.classroom.assign.instructions import Lists
from xltree.classroom.assign.slots import Aid, Slot, Use
from xltree.classroom.assignment import Assignment
from xltree.classroom.exercise import Turn
from xltree.classroom.form import Naming
from xltree.classroom.questions import Question
from xltree.emitter.labels import MISSING_TEXT
from xltree.emitter.records import Records
from xltree.emitter.sheets.level.layout import Layout
from xltree.quantities import FIRST_DAY_SHOWN, SECONDS_A_DAY
from xltree.table.model import Column
from xltree.xlsx.cells import Cell, Strip
from xltree.xlsx.formulas import Content, Value, added, listed, literal
from xltree.xlsx.theme import formatted

YES, NO = "yes", "no"
LOW, HIGH = "at or below", "above"


def box_format(column: Column) -> str:
    """For a threshold that a student works out. It is the same whatever the right one is."""
    if not column.cell_format:
        return "General"
    with_seconds = FIRST_DAY_SHOWN + 1 / SECONDS_A_DAY
    return column.quantity.cell_format(np.append(column.data, with_seconds))


def question_answers(assignment: Assignment) -> list[list[Value]]:
    return [_answers(assignment, question) for question in assignment.questions]


def _answers(assignment: Assignment, question: Question) -> list[Value]:
    if question.is_yes_or_no:
        return list((YES, NO, MISSING_TEXT)[: question.split.branches])
    if question.has_box:
        return list((LOW, HIGH, MISSING_TEXT)[: question.split.branches])
    column = assignment.table.attributes[question.split.attribute]
    return [assignment.legends[column.name][label] for label in column.labels]


def write_naming(
    layout: Layout,
    assignment: Assignment,
    path: tuple[Turn, ...],
    depth: int,
    member: Strip,
    lists: Lists,
    slots: list[Slot],
) -> list[Naming]:
    """`path` is empty in a spare block."""

    def add(label: str, level: int, content: Content) -> Cell:
        cell = layout.sheet.labelled(f"{label}, level {level}" if depth > 1 else label).add(content, "left", 3)
        slots.append(Slot(cell, Aid.NAMING, Use(needed=True)))
        return cell

    questions, naming, factors = assignment.questions, [], []
    for level in range(1, depth + 1):
        turn = path[level - 1] if path else None
        asked = add("Attribute", level, questions[turn.question].shown if turn else None)
        answer = add("Branch", level, _answers(assignment, questions[turn.question])[turn.branch] if turn else None)
        threshold = None
        if any(question.has_box for question in questions):
            threshold = add("Threshold, if a number", level, turn.threshold if turn else None)
            _show_dates(assignment, asked, threshold)
        layout.sheet.offer(asked.area, lists.questions)
        layout.sheet.offer(answer.area, lists.answers)
        naming.append(Naming(asked.address, answer.address, threshold.address if threshold else ""))
        takes_branch = (
            f"({asked:$}={literal(question.shown)})*({answer:$}={_records_answer(layout.data, question, threshold)})"
            for question in questions
        )
        factors.append(f"({added(takes_branch)})")
    member.formula = "*".join(factors)
    return naming


def _show_dates(assignment: Assignment, asked: Cell, threshold: Cell) -> None:
    """The attribute that is picked decides how its threshold is shown."""
    for position, question in enumerate(assignment.questions):
        if (column := assignment.column_of(position)).cell_format:
            is_picked = f"{asked:$}={literal(question.shown)}"
            threshold.sheet.highlight(threshold.area, is_picked, formatted("", box_format(column)))


def _records_answer(data: Records, question: Question, box: Cell | None) -> str:
    """For a row of Data."""
    column, split = data.table.attributes[question.split.attribute], question.split
    value = data.prepared[column.name].here
    if question.has_box:
        return f'IF(ISNUMBER({value}),IF({value}<={box:$},"{LOW}","{HIGH}"),{value})'
    if question.is_listed_cut:
        return f'IF(ISNUMBER({value}),IF({value}<={literal(split.threshold)},"{YES}","{NO}"),{value})'
    if split.sides:
        inside = (data.legends[column.name][label] for label, side in zip(column.labels, split.sides) if side == 0)
        return f'IF(OR({listed(f"{value}={literal(label)}" for label in inside)}),"{YES}","{NO}")'
    return value
