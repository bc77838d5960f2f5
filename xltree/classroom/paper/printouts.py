"""The Word files of an assignment on paper: each student's question and solution, and all the questions together."""

from collections.abc import Iterator
from dataclasses import dataclass

from xltree.classroom.assignment import NOBODY, Assignment, Student
from xltree.classroom.paper.question import question, whose
from xltree.classroom.paper.solved import Solved
from xltree.classroom.steps import STEP_TITLES, Step
from xltree.documents.evaluation import accuracy, confusion_table, measures
from xltree.documents.formats import word_writer
from xltree.documents.method import columns_used, records_table
from xltree.documents.model import Block, Document, Heading, Paragraph, note
from xltree.documents.node import node_working
from xltree.documents.solution import ROUNDING, tree_and_rules
from xltree.planner.evaluation.judging import Judged
from xltree.planner.rules import prediction_text
from xltree.words import listing, number, shorten


@dataclass(frozen=True, eq=False)
class Printouts:
    assignment: Assignment

    def key_and_worksheet(self, student: Student) -> list[bytes]:
        """The solution, and the question."""
        title = self.assignment.title
        return [
            _word(Document(f"Solution: {title}", list(self._solution(student)))),
            _word(Document(title, list(question(self.assignment, student)))),
        ]

    def all_questions(self) -> bytes:
        """Each starts a page. The pile is dealt out, so its pages have no numbers."""
        questions = (
            question(self.assignment, student, new_page=position > 0)
            for position, student in enumerate(self.assignment.students)
        )
        blocks = [block for one in questions for block in one]
        return _word(Document(self.assignment.title, blocks, has_page_numbers=False))

    def _solution(self, student: Student) -> Iterator[Block]:
        assignment, solved = self.assignment, Solved(self.assignment.exercise(student.table))
        yield Heading(shorten(f"Solution: {assignment.title}", 200), 0)
        if student.id != NOBODY:
            yield Paragraph(whose(student))
        points = listing(f"{STEP_TITLES[step]} {number(points)}" for step, points in assignment.points.items())
        yield Paragraph(f"{points}, which is {number(assignment.max_score)} in all.", lead="Points:")
        yield from records_table(columns_used(student.table))
        yield note(f"{ROUNDING} In a tie, this solution takes the first, and a student may take either.")
        yield Heading("Growing the tree")
        for explanation in solved.explanations:
            yield from node_working(solved.exercise.problem, explanation, most_worked=None)
        yield from tree_and_rules(solved.tree)
        if assignment.test:
            yield from self._tested(Judged(solved.tree, assignment.test))

    def _tested(self, judged: Judged) -> Iterator[Block]:
        yield Heading("The test records")
        predicted = [prediction_text(judged.tree.places[node].prediction) for node in judged.nodes]
        yield from records_table(columns_used(judged.table), predicted)
        if Step.CONFUSION in self.assignment.points:
            yield from confusion_table(judged.classes, judged.confusion)
            yield accuracy(judged)
        if positive := self.assignment.options.positive:
            yield from measures(positive, judged.against_rest(judged.classes.index(positive)))


def _word(document: Document) -> bytes:
    return word_writer(instead="Leave --paper out, or run xltree where that can be installed.")(document)
