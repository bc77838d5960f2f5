"""Evidence that a paper owes something to a classmate's. It is for the instructor to weigh, and changes no mark."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from xltree.classroom.assignment import Assignment, Student
from xltree.classroom.exercise import Exercise
from xltree.classroom.form import SPLIT_AGAIN
from xltree.classroom.grade.calculations import Calculations
from xltree.classroom.grade.entries import is_among, number_in, position_of
from xltree.classroom.grade.marking import Marked, NodeKey, node_key
from xltree.classroom.grade.marks import AGAINST_OWN_NUMBERS, BY_ANOTHER_SCORE, WORST_SPLIT, WRONG_LEAVES, Mark, Marker
from xltree.classroom.grade.pages import Page
from xltree.classroom.grade.papers import Paper
from xltree.classroom.grade.scoring import Score
from xltree.classroom.steps import Step
from xltree.words import listing, name_and_id
from xltree.xlsx.formulas import Value

# Numbers fit a table if this share of them do, and this many of them do not fit the student's own.
_FIT, _LEAST_MISFITS = 0.9, 3
# Formulas this much alike may have been copied.
_ALIKE = 0.9
_WRONG_PICKS = (AGAINST_OWN_NUMBERS, WORST_SPLIT, BY_ANOTHER_SCORE)


@dataclass(frozen=True)
class _Decision:
    """What was chosen at one node."""

    question: int | None
    leaves: Sequence[Value | None]  # None where nothing was picked by hand


@dataclass(frozen=True, eq=False)
class Evidence:
    """As much of a marked paper as a review needs."""

    student: Student
    first_numbers: list[Mark]  # of Level 1, where they were typed
    decisions: dict[NodeKey, _Decision]
    wrong_picks: int  # against the paper's own numbers
    wrong_leaves: int
    needless_blocks: int
    formulas: dict[tuple[str, str], str]

    @property
    def contradictions(self) -> int:
        return self.wrong_picks + self.wrong_leaves + self.needless_blocks

    @classmethod
    def of(cls, assignment: Assignment, student: Student, paper: Paper, marked: Marked, score: Score) -> "Evidence":
        wrong_leaves = sum(len(loss.marks) for loss in score.losses if loss.mistake in WRONG_LEAVES)
        # A misconception explains its picks, but not leaves that go against the numbers as well.
        is_unexplained = bool(wrong_leaves or marked.needless)
        wrong_picks = sum(
            mark.step is Step.SPLITS
            for loss in score.losses
            if loss.mistake in _WRONG_PICKS and (is_unexplained or not loss.is_throughout)
            for mark in loss.marks
        )
        firsts = [mark for mark in marked.marks if mark.is_first and mark.level == 1 and mark.is_typed]
        formulas = {
            (sheet, address): formula
            for sheet, asked in assignment.form.asked.items()
            for address, formula in paper[sheet].formulas.items()
            if address in asked and address not in paper[sheet].filled_from
        }
        counts = wrong_picks, wrong_leaves, len(marked.needless)
        return cls(student, firsts, _decisions(assignment, paper, marked), *counts, formulas)


def _decisions(assignment: Assignment, paper: Paper, marked: Marked) -> dict[NodeKey, _Decision]:
    decisions = {}
    for key, named in marked.named.items():
        page, block = paper[named.block.sheet], named.block
        question = position_of(page.values.get(block.choice), (listed.shown for listed in assignment.questions))
        rows = [] if question is None else block.parts[question].rows
        leaves = [None if page.is_live(row.leaf) else page.values.get(row.leaf) for row in rows]
        decisions[key] = _Decision(question, leaves)
    return decisions


@dataclass(eq=False)
class Reviewer:
    assignment: Assignment
    exercises: dict[Student, Exercise]
    papers: Sequence[Evidence]
    _first_numbers: dict[Student, dict[str, float]] = field(default_factory=dict)

    def review(self, paper: Evidence) -> str:
        return self._of_numbers(paper) or self._of_choices(paper)

    def _of_numbers(self, paper: Evidence) -> str:
        """Only typed numbers can be another table's: a formula works on whichever table it is pasted beside."""
        entered = {mark.address: number_in(mark.given) for mark in paper.first_numbers}
        numbers = {address: number for address, number in entered.items() if number is not None}
        misfits = len(numbers) - self._fitting(numbers, paper.student)
        if misfits < _LEAST_MISFITS:
            return ""
        fits = {other: self._fitting(numbers, other) for other in self.exercises if other is not paper.student}
        best = max(fits.values(), default=0)
        if best < _FIT * len(numbers) or best - (len(numbers) - misfits) < _LEAST_MISFITS:
            return ""
        whose = _names([other for other, fitting in fits.items() if fitting == best])
        return (
            f"Of {len(numbers)} numbers typed on Level 1, {best} fit the table of {whose}, "
            f"and {len(numbers) - misfits} fit this student's."
        )

    def _fitting(self, numbers: dict[str, float], student: Student) -> int:
        if not numbers:
            return 0
        if student not in self._first_numbers:
            self._first_numbers[student] = self._true_first_numbers(self.exercises[student])
        truth, accepts = self._first_numbers[student], self.assignment.tolerances.impurity.accepts
        return sum(accepts(number, truth.get(address, 0)) for address, number in numbers.items())

    def _true_first_numbers(self, exercise: Exercise) -> dict[str, float]:
        """They are what marking an empty sheet expects."""
        block = self.assignment.form.blocks[0]
        marker = Marker(Page(), self.assignment.form.asked.get(block.sheet, {}), block.sheet, 1, "")
        Calculations(self.assignment, exercise.root, marker).mark(block, counted_above=None)
        return {mark.address: float(mark.expected) for mark in marker.marks}

    def _of_choices(self, paper: Evidence) -> str:
        """A tree that the paper's own numbers contradict, and that is wholly a classmate's."""
        if not paper.wrong_picks and not paper.needless_blocks and paper.wrong_leaves < 2:
            return ""
        owners = [other for other in self.exercises if self._has_tree(other, paper)]
        if not owners or paper.student in owners:
            return ""
        if paper.contradictions > 1:
            choices, whose = paper.contradictions, _names(owners)
            return f"This tree fits the table of {whose}. The student's own numbers go against {choices} choices in it."
        # One wrong pick can lead anybody to somebody's tree, so it takes more than that.
        alike = [other for other in owners if self._has_same_formulas(other, paper)]
        if not alike:
            return ""
        return (
            f"This tree and its formulas are those that {_names(alike)} handed in. The student's own numbers go "
            "against one choice in it, which a slip could also explain."
        )

    @cached_property
    def _papers_of(self) -> dict[Student, list[Evidence]]:
        papers = defaultdict(list)
        for paper in self.papers:
            papers[paper.student].append(paper)
        return papers

    @cached_property
    def _solutions(self) -> dict[Student, dict[NodeKey, _Decision]]:
        solutions: dict[Student, dict[NodeKey, _Decision]] = {}
        for student, exercise in self.exercises.items():
            solutions[student] = {}
            for position in exercise.solution:
                children = position.children(position.winner)
                stored = self.assignment.form.stored
                leaves = [stored(child.evidence.prediction()) if child.stop else SPLIT_AGAIN for child in children]
                solutions[student][node_key(position.path)] = _Decision(position.winner, leaves)
        return solutions

    def _has_tree(self, other: Student, paper: Evidence) -> bool:
        """As their solution, or as what they handed in, if that agrees with their own numbers."""
        handed_in = [theirs.decisions for theirs in self._papers_of[other] if not theirs.contradictions]
        return any(self._agree(paper.decisions, tree) for tree in (self._solutions[other], *handed_in))

    def _agree(self, tree: dict[NodeKey, _Decision], other: dict[NodeKey, _Decision]) -> bool:
        if tree.keys() != other.keys() or any(tree[key].question != other[key].question for key in tree):
            return False
        pairs = (pair for key in tree for pair in zip(tree[key].leaves, other[key].leaves))
        tolerance = self.assignment.tolerances.mean
        return all(leaf is None or theirs is None or is_among(leaf, [theirs], tolerance) for leaf, theirs in pairs)

    def _has_same_formulas(self, other: Student, paper: Evidence) -> bool:
        for theirs in self._papers_of[other]:
            common = paper.formulas.keys() & theirs.formulas.keys()
            if sum(paper.formulas[cell] == theirs.formulas[cell] for cell in common) > _ALIKE * len(common):
                return True
        return False


def _names(students: Sequence[Student]) -> str:
    names = [name_and_id(student.name, student.id) for student in students]
    return listing(names, "or", most=len(names))
