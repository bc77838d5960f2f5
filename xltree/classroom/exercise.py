"""What a student is asked to work out, and its solution at any node that they may name."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from xltree.arrays import Array
from xltree.errors import InputError
from xltree.options import Options
from xltree.planner.criteria import TIE
from xltree.planner.explanation import Candidate, Trial
from xltree.planner.given_splits import best_threshold, rank_splits
from xltree.planner.grow import stop_before_search
from xltree.planner.search.frontier import Problem
from xltree.planner.search.trials import subsets
from xltree.planner.splits import NO_BRANCH, Split
from xltree.planner.tree import Stop, Tally, tallies
from xltree.table.model import Table
from xltree.words import shorten

_MOST_LABELS_IN_SUBSETS = 4


@dataclass(frozen=True)
class Question:
    """One way to split, the same at every node but for its threshold. Under cart each subset is a question."""

    name: str
    split: Split

    @property
    def numeric(self) -> bool:
        return not math.isnan(self.split.threshold)


def list_questions(table: Table, options: Options) -> list[Question]:
    questions = []
    for position, column in enumerate(table.attributes):
        labels, missing = len(column.labels), bool(column.missing.any())
        if column.numeric and missing and options.two_way:
            raise InputError(
                f"{column.name} has missing numbers, which a cart worksheet cannot ask about. Use --missing fill."
            )
        if column.numeric:
            questions.append(Question(column.name, Split(position, 2 + missing, 0.0, 2 if missing else NO_BRANCH)))
        elif not options.two_way or labels <= 2:
            questions.append(Question(column.name, Split(position, labels)))
        elif labels > _MOST_LABELS_IN_SUBSETS:
            raise InputError(
                f"{column.name} has {labels} values, too many subsets to work by hand. "
                f"A cart worksheet takes at most {_MOST_LABELS_IN_SUBSETS}; use --ignore or another algorithm."
            )
        else:
            for inside in subsets(labels):
                split = Split(position, 2, sides=tuple((1 * ~inside).tolist()))
                questions.append(Question(shorten(str(split.conditions(column)[0]), 120), split))
    return questions


@dataclass(frozen=True)
class Turn:
    """One step of a path: a question, by its position, and the branch taken."""

    question: int
    branch: int
    threshold: float | None = None


@dataclass(frozen=True, eq=False)
class Exercise:
    problem: Problem
    questions: list[Question]

    @cached_property
    def root(self) -> "Position":
        return Position(self, np.arange(len(self.problem.table)), (), None)

    def solution(self) -> Iterator["Position"]:
        """The nodes that are split, level by level."""
        positions = [self.root]
        for position in positions:
            if not position.stop:
                yield position
                positions += position.children(position.winner)


@dataclass(frozen=True, eq=False)
class Position:
    """A node that a student may reach, on the best tree or off it."""

    exercise: Exercise
    rows: Array
    path: tuple[Turn, ...]
    parent: "Position | None"

    @cached_property
    def tally(self) -> Tally:
        return tallies(self.exercise.problem.table.target, self.rows, np.zeros(len(self.rows), np.intp), 1)[0]

    @property
    def prediction(self) -> float:
        return self.tally.prediction(self.parent.prediction if self.parent and not len(self.rows) else 0)

    @cached_property
    def thresholds(self) -> dict[int, float]:
        """For each numeric question that can divide this node."""
        problem = self.exercise.problem
        numeric = ((at, own) for at, own in enumerate(self.exercise.questions) if own.numeric)
        found = {at: best_threshold(problem, self.rows, own.split.attribute) for at, own in numeric}
        return {at: threshold for at, threshold in found.items() if threshold is not None}

    @cached_property
    def open_questions(self) -> list[int]:
        """Those to be worked here: not yet asked on the way, or numeric and able to divide."""
        asked = {turn.question for turn in self.path}
        return [
            at
            for at, own in enumerate(self.exercise.questions)
            if (at in self.thresholds if own.numeric else at not in asked)
        ]

    def split(self, question: int, threshold: float | None = None) -> Split:
        own = self.exercise.questions[question]
        if not own.numeric:
            return own.split
        # A threshold above every value divides nothing.
        return own.split._replace(threshold=self.thresholds.get(question, 1e99) if threshold is None else threshold)

    def ranked(self, thresholds: Mapping[int, float]) -> list[Candidate]:
        splits = [self.split(at, thresholds.get(at)) for at in range(len(self.exercise.questions))]
        return rank_splits(self.exercise.problem, self.rows, splits)

    @cached_property
    def candidates(self) -> list[Candidate]:
        return self.ranked({})

    def trial(self, question: int) -> Trial:
        entry = self.candidates[question].entry
        assert entry
        return entry

    @cached_property
    def tied(self) -> list[int]:
        """The questions with the best score, before any tie is broken."""
        return [at for at in self.open_questions if self.trial(at).tie_break is not None]

    @property
    def winner(self) -> int:
        return next(at for at in self.tied if self.trial(at).top)

    @cached_property
    def stop(self) -> Stop | None:
        problem = self.exercise.problem
        if stop := stop_before_search(problem, self.tally, len(self.path), True):
            return stop
        if not self.tied:
            return Stop.NO_SPLIT
        slack = TIE * (self.tally.variance if problem.criterion.numeric else 1)
        return Stop.MIN_GAIN if self.trial(self.winner).gain + slack < problem.options.min_gain else None

    def child(self, turn: Turn) -> "Position":
        split = self.split(turn.question, turn.threshold)
        inside = split.route(self.exercise.problem.table.attributes[split.attribute].data[self.rows]) == turn.branch
        exact = Turn(
            turn.question, turn.branch, split.threshold if self.exercise.questions[turn.question].numeric else None
        )
        return Position(self.exercise, self.rows[inside], (*self.path, exact), self)

    def children(self, question: int, threshold: float | None = None) -> list["Position"]:
        return [self.child(Turn(question, branch, threshold)) for branch in range(self.split(question).branches)]

    def reached_by(self, table: Table, record: int, question: int, threshold: float | None) -> int | None:
        """The branch that another table's record takes here, if it has one."""
        split = self.split(question, threshold)
        column = table.attributes[split.attribute]
        value = column.data[record : record + 1]
        has_branch = (
            not column.missing[record] or split.branches == 3
            if column.numeric
            else value[0] < (len(split.sides) or split.branches)
        )
        return int(split.route(value)[0]) if has_branch else None
