"""Lays out the answer key, in one shape whichever attribute wins. The worksheet is the same cells, emptied."""

from dataclasses import dataclass

import numpy as np

from xltree.classroom.assign.blocks import BlockWriter
from xltree.classroom.assign.instructions import Front, write_front, write_instructions, write_lists
from xltree.classroom.assign.naming import question_answers, write_naming
from xltree.classroom.assign.slots import Slot
from xltree.classroom.assign.test_sheet import write_test_sheet
from xltree.classroom.assignment import Assignment, Student
from xltree.classroom.exercise import Exercise, Position
from xltree.classroom.form import Form
from xltree.emitter.book import Book
from xltree.emitter.records import PENDING, Records, Test
from xltree.emitter.sheets.level.layout import Layout
from xltree.emitter.sheets.level.sheet import level_name, new_layout
from xltree.planner.explain import score_group
from xltree.xlsx.cells import Strip
from xltree.xlsx.sheet import Sheet
from xltree.xlsx.theme import formatted


@dataclass(frozen=True, eq=False)
class AnswerKey:
    front: Front
    data: Sheet
    working: list[Sheet]  # the Level sheets, and Test
    slots: list[Slot]
    members: list[Strip]  # on Data: which records are in each named node
    form: Form  # as yet without what is asked, and without its landmarks

    @property
    def sheets(self) -> list[Sheet]:
        return [self.front.sheet, self.data, *self.working]


@dataclass(frozen=True, eq=False)
class _PlannedBlock:
    title: str
    position: Position
    member: Strip | None  # None at the root


def lay_out_key(assignment: Assignment, student: Student, spare: Position) -> AnswerKey:
    """`spare` is a node with no records, which stands in each block that this student does not need."""
    exercise, room = assignment.exercise(student.table), assignment.sizes[-1]
    data = Records.write(Sheet("Data"), student.table, assignment.legends, room - len(student.table), numbered=False)
    book = Book(exercise.problem, data, live_depth=0)
    levels = [
        _plan_level(exercise, data, depth, count, spare) for depth, count in enumerate(assignment.blocks_by_level)
    ]
    data.close_database()

    answers = question_answers(assignment)
    front = write_front(assignment, student)
    write_instructions(front.sheet, assignment, book)
    lists = write_lists(front.sheet, assignment, book, answers)
    form = Form(
        front_sheet=front.sheet.name,
        data_sheet=data.sheet.name,
        test_sheet="Test",
        student=front.student.address,
        name=front.name.address,
        answers=answers,
    )
    form.classes.extend(book.target.classes.values())

    slots: list[Slot] = []
    working = []
    for level, blocks in enumerate(levels, 1):
        layout = _open_level(assignment, book, level, blocks[0].member)
        working.append(layout.sheet)
        for block in blocks:
            before = score_group(exercise.problem.criterion, block.position.tally)
            layout.start(block.title, _node_tests(assignment, data, block.member), before)
            naming = []
            if block.member:
                naming = write_naming(layout, assignment, block.position.path, level - 1, block.member, lists, slots)
            form.blocks.append(BlockWriter(layout, assignment, block.position, level, lists, slots).write(naming))
    if assignment.test:
        working.append(write_test_sheet(assignment.test, exercise, data, form, lists, slots))
    members = [block.member for blocks in levels for block in blocks if block.member]
    return AnswerKey(front, data.sheet, working, slots, members, form)


def spare_position(assignment: Assignment) -> Position:
    return Position(assignment.exercise(assignment.table), np.zeros(0, np.intp), (), None)


def _plan_level(exercise: Exercise, data: Records, depth: int, count: int, spare: Position) -> list[_PlannedBlock]:
    if depth == 0:
        return [_PlannedBlock("All records", exercise.root, None)]
    positions = [position for position in exercise.solution if len(position.path) == depth]
    blocks = []
    for number, position in enumerate(positions + [spare] * (count - len(positions)), 1):
        is_inside = np.zeros(len(data.table), np.intp)
        is_inside[position.rows] = 1
        member = data.add(
            f"In block {depth + 1}-{number}", [0, 1], is_inside, formatted("quiet centre", "0;;"), PENDING
        )
        blocks.append(_PlannedBlock(f"Block {depth + 1}-{number}", position, member))
    return blocks


def _node_tests(assignment: Assignment, data: Records, member: Strip | None) -> list[Test]:
    if member:
        return [Test(member, "=", 1)]
    if assignment.table.target.numeric and len(assignment.sizes) > 1:
        # Ranges reach past a smaller table's end, where a student's row of totals would pass for a record.
        return [Test(data.ids, ">", 0)]
    return []


def _open_level(assignment: Assignment, book: Book, level: int, member: Strip | None) -> Layout:
    node_tests, attributes = _node_tests(assignment, book.data, member), assignment.table.attributes
    splits = [question.split for question in assignment.questions]
    conditions = (condition for split in splits for condition in split.conditions(attributes[split.attribute]))
    criteria = (node_tests + book.data.condition(condition) for condition in conditions)
    layout = new_layout(book, Sheet(level_name(level)), criteria)
    if member:
        layout.open(layout.sheet.name, "Name each node that is split again, and work it. Leave spare blocks empty.")
    else:
        layout.open(layout.sheet.name, "Fill in the framed cells. Instructions shows how to count.")
    return layout
