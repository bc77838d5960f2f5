"""Lays out the answer key, in one shape whichever attribute wins. The worksheet is the same cells, emptied."""

import math
from dataclasses import dataclass, field, replace

import numpy as np

from xltree.classroom.assign.instructions import write_instructions
from xltree.classroom.assignment import Assignment, Student
from xltree.classroom.exercise import Exercise, Position
from xltree.classroom.form import HIGH, LOW, SPLIT_AGAIN, Block, Form, Part, Row
from xltree.emitter.book import Book
from xltree.emitter.labels import MISSING_TEXT, legends
from xltree.emitter.measures import GroupCells, Measure
from xltree.emitter.records import Records, Test
from xltree.emitter.sheets.level.layout import Entry, Layout, threshold_format
from xltree.emitter.sheets.level.ranking import Ranker
from xltree.emitter.sheets.level.sheet import new_layout
from xltree.planner.explanation import score_group
from xltree.planner.tree import Stop
from xltree.table.statistics import safe_decimals
from xltree.xlsx.cells import Cell, Content, Formula, Sheet, Strip, Value, literal

# Cells that are not steps: those that name a block's node, and those that only help to find the best split.
NAMING, SCRATCH = "naming", "scratch"


@dataclass(eq=False)
class Slot:
    """A cell that holds part of the solution."""

    cell: Cell
    step: str
    needed: bool  # by this solution; the key leaves the others empty
    example: bool = False
    public: bool = False  # it follows from Data alone, with no earlier answer


def blocks_by_level(assignment: Assignment) -> list[int]:
    """Enough for whichever question wins, and never more than there can be mixed nodes."""
    widths = sorted(
        (own.split.branches for own in assignment.questions for _ in range(9 if own.numeric else 1)), reverse=True
    )
    levels = range(assignment.options.max_depth or 0)
    return [max(1, min(math.prod(widths[:depth]), len(assignment.table) // 2)) for depth in levels]


@dataclass(eq=False)
class AnswerKey:
    assignment: Assignment
    student: Student
    code: str
    sheets: list[Sheet] = field(default_factory=list)
    slots: list[Slot] = field(default_factory=list)
    members: list[Strip] = field(default_factory=list)  # on Data: which records are in each named node

    def __post_init__(self) -> None:
        assignment, table = self.assignment, self.student.table
        self.exercise: Exercise = assignment.exercise(table)
        stored = legends([table, *([assignment.test] if assignment.test else [])])
        self.measure = Measure(self.exercise.problem.criterion, assignment.table.target, stored)
        self.data = Records(Sheet("Data"), table, stored)
        self.book = Book(self.exercise.problem, self.data, self.measure, 0)
        self.answers = [self._answers(at) for at in range(len(assignment.questions))]
        self.front, self.lists = write_instructions(assignment, self.student, self.code, self.measure, self.answers)
        self.sheets += [self.front.sheet, self.data.sheet]
        self.form = Form(
            self.front.student.address,
            self.front.name.address,
            answers=self.answers,
            classes=list(self.measure.classes.values()),
        )
        solution = list(self.exercise.solution())
        nobody = Position(self.exercise, np.zeros(0, np.intp), (), None)
        levels = []
        for depth, count in enumerate(blocks_by_level(assignment)):
            positions = [own for own in solution if len(own.path) == depth]
            positions += [nobody] * (count - len(positions))
            levels.append([(own, self._member(depth, number, own)) for number, own in enumerate(positions, 1)])
        self.data.close_database()
        for depth, blocks in enumerate(levels):
            self._level(depth, blocks)

    def _answers(self, at: int) -> list[Value]:
        question = self.assignment.questions[at]
        column = self.assignment.table.attributes[question.split.attribute]
        if question.numeric:
            return [*(LOW, HIGH, MISSING_TEXT)[: question.split.branches]]
        return ["yes", "no"] if question.split.sides else [self.data.legends[column.name][own] for own in column.labels]

    def _member(self, depth: int, number: int, position: Position) -> Strip | None:
        if not depth:
            return None
        inside = np.isin(np.arange(len(self.student.table)), position.rows) * 1
        self.members.append(
            self.data.add(f"In block {depth + 1}-{number}", [0, 1], inside, "quiet centre|0;;", "pending")
        )
        return self.members[-1]

    def _level(self, depth: int, blocks: list[tuple[Position, Strip | None]]) -> None:
        sheet, table = Sheet(f"Level {depth + 1}"), self.student.table
        self.sheets.append(sheet)
        in_block = [Test(blocks[0][1], "=", 1)] if blocks[0][1] else []
        conditions = (
            own for q in self.assignment.questions for own in q.split.conditions(table.attributes[q.split.attribute])
        )
        layout = new_layout(self.book, sheet, (in_block + self.data.condition(own) for own in conditions))
        lead = (
            "Name each node that is split again, and work it. Leave spare blocks empty."
            if depth
            else "Fill in the framed cells."
        )
        layout.open(sheet.name, lead)
        for number, (position, member) in enumerate(blocks, 1):
            before = score_group(self.measure.criterion, position.tally)
            layout.start(
                f"Block {depth + 1}-{number}" if depth else "All records",
                [Test(member, "=", 1)] if member else [],
                before,
            )
            naming = self._naming(sheet, depth, position, member) if member else []
            self.form.blocks.append(self._block(layout, position, naming))

    def _naming(self, sheet: Sheet, depth: int, position: Position, member: Strip) -> list[list[str]]:
        questions, addresses, factors = self.assignment.questions, [], []
        for step in range(depth):
            turn = position.path[step] if position.path else None
            contents: dict[str, Content] = {
                "Attribute": questions[turn.question].name if turn else None,
                "Branch": self.answers[turn.question][turn.branch] if turn else None,
            }
            if any(own.numeric for own in questions):
                contents["Threshold, if a number"] = turn.threshold if turn else None
            cells = []
            for name, content in contents.items():
                line = sheet.line()
                line.add(f"{name}, level {step + 1}" if depth > 1 else name, "label")
                cells.append(line.add(content, "left", 3))
                self.slots.append(Slot(cells[-1], NAMING, True))
            sheet.offer(cells[0].area, self.lists.questions)
            sheet.offer(cells[1].area, self.lists.answers)
            addresses.append([cell.address for cell in cells])
            factors.append(
                "+".join(
                    f"({cells[0]:$}={literal(own.name)})*{self._meets(at, cells)}" for at, own in enumerate(questions)
                )
            )
        member.formula = "*".join(f"({factor})" for factor in factors)
        return addresses

    def _meets(self, at: int, naming: list[Cell]) -> str:
        """For a row of Data: whether it takes the named branch of this question."""
        question, answer = self.assignment.questions[at], f"{naming[1]:$}"
        column = self.student.table.attributes[question.split.attribute]
        value = self.data.prepared[column.name].here
        if question.numeric:
            return f'({answer}=IF(ISNUMBER({value}),IF({value}<={naming[2]:$},"{LOW}","{HIGH}"),{value}))'
        if not question.split.sides:
            return f"({answer}={value})"
        inside = (
            self.data.legends[column.name][own] for own, side in zip(column.labels, question.split.sides) if not side
        )
        return f'({answer}=IF(OR({",".join(f"{value}={literal(own)}" for own in inside)}),"yes","no"))'

    def _block(self, layout: Layout, position: Position, naming: list[list[str]]) -> Block:
        used, is_root = bool(len(position.rows)), not naming
        entries = [
            Entry(own.name, f"Split on {own.name}", candidate, candidate.entry, self._live_cut(layout, at, position))
            for at, (own, candidate) in enumerate(zip(self.assignment.questions, position.candidates))
        ]
        ranking = layout.table(entries, "Attribute")
        Ranker(layout, ranking, None).rank_attributes()
        leaf_column = layout.add_column(ranking, "Leaf")
        example = is_root and self.assignment.options.example
        before = self._row(layout.before, Slot(ranking.winner, "", used, example, is_root))
        parts = []
        for at, entry in enumerate(entries):
            like = Slot(
                ranking.winner,
                "",
                used and at in position.open_questions,
                example and not at,
                is_root and not entry.cut,
            )
            rows = [self._row(group, like) for group in entry.branches]
            children = position.children(at) if used else [position] * len(rows)
            for branch, (group, child) in enumerate(zip(entry.branches, children)):
                cell = layout.sheet.put(group.records.row, leaf_column, None, "centre")
                content = self._leaf(group, layout.before, child, len(naming) + 1)
                wins = used and at == position.winner
                self.slots.append(Slot(cell.set(content), "leaves", wins))
                if not self.measure.numeric:
                    layout.sheet.offer(cell.area, self.lists.leaves)
                rows[branch] = replace(rows[branch], leaf=cell.address)
            scores = {heading: cells[entry] for heading, cells in ranking.scores.items()}
            named = [scores.pop(heading, None) for heading in (self.measure.gain_heading, "Split info", "Gain ratio")]
            addresses = [self._slot(cell, "scores", like) for cell in (entry.worked, *named)]
            for cell in scores.values():
                self._slot(cell, SCRATCH, replace(like, example=False, public=False))
            for cell, sign in (
                zip([entry.cut] if not entry.labels else entry.labels, ("<= ", "> ")) if entry.cut else ()
            ):
                # The usual format shows as many digits as the threshold has, which would be a hint.
                assert cell
                cell.style = "left" + threshold_format(0, sign * bool(entry.labels))
            if entry.cut and entry.labels:
                entry.labels[1].formula = f'IF({entry.cut.address}="","above it",{entry.cut.address})'
            parts.append(Part(self._slot(entry.cut, "thresholds", like), rows, *addresses))
        ranking.winner.span = 3
        layout.sheet.offer(ranking.winner.area, self.lists.questions)
        return Block(
            layout.sheet.name,
            naming,
            before,
            parts,
            self._slot(ranking.winner, "splits", Slot(ranking.winner, "", used)),
        )

    def _live_cut(self, layout: Layout, at: int, position: Position) -> str:
        if self.assignment.options.thresholds != "mean" or at not in position.thresholds:
            return ""
        column = self.student.table.attributes[self.assignment.questions[at].split.attribute]
        return self.data.statistic("mean", column, layout.tests, position.rows, "", safe_decimals(column.data))

    def _slot(self, cell: Cell | None, step: str, like: Slot) -> str:
        if not cell:
            return ""
        self.slots.append(replace(like, cell=cell, step=step))
        return cell.address

    def _row(self, group: GroupCells, like: Slot) -> Row:
        if self.measure.numeric:
            sources = [
                self._slot(cell, "impurities" if at else "counts", like) for at, cell in enumerate(group.sources)
            ]
            return Row(sources, sources[0], [], sources[2])
        self._slot(group.rule, SCRATCH, like)
        return Row(
            [self._slot(cell, "counts", like) for cell in group.sources],
            self._slot(group.records, "counts", like),
            [self._slot(cell, "impurities", like) for cell in group.terms],
            self._slot(group.impurity, "impurities", like),
            self._slot(group.share_term, "scores", like),
        )

    def _leaf(self, group: GroupCells, before: GroupCells, child: Position, depth: int) -> Content:
        """Its class, or that it is split again; as a formula wherever its counts are enough to tell."""
        measure, problem = self.measure, self.exercise.problem
        value = self.form.stored(child.prediction) if child.stop else SPLIT_AGAIN
        if child.stop in (Stop.NO_SPLIT, Stop.MIN_GAIN):
            return value
        prediction = f"IF({group.records}=0,{measure.prediction(before, None)},{measure.prediction(group, None)})"
        if depth == problem.options.max_depth:
            return Formula(prediction, value)
        stops = ",".join(measure.stops(group, problem).values())
        return Formula(f'IF(OR({stops}),{prediction},"{SPLIT_AGAIN}")', value)
