"""What a student is asked to work out, and its solution at any node that they may name."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from xltree.arrays import Array
from xltree.classroom.questions import Question
from xltree.emitter.records import FAR
from xltree.planner.criteria import GAIN
from xltree.planner.explain import best_threshold, weigh_splits
from xltree.planner.explanation import Candidate, Trial
from xltree.planner.problem import Problem
from xltree.planner.splits import NO_BRANCH, Router, Split
from xltree.planner.stopping import stop_after_search, stop_before_search
from xltree.planner.tally import Tally, tally_of
from xltree.planner.tree import Stop
from xltree.table.model import Table


@dataclass(frozen=True)
class Turn:
    """One step of a path: a question, by its position, and the branch taken."""

    question: int
    branch: int
    threshold: float | None = None  # for a question with a box


@dataclass(frozen=True, eq=False)
class Exercise:
    problem: Problem
    questions: list[Question]

    @cached_property
    def root(self) -> "Position":
        return Position(self, self.problem.all_rows, (), None)

    @cached_property
    def solution(self) -> list["Position"]:
        """The nodes that are split, level by level."""
        return list(self._split_nodes())

    def _split_nodes(self) -> Iterator["Position"]:
        positions = [self.root]
        for position in positions:
            if not position.stop:
                yield position
                positions += position.children(position.winner)


@dataclass(frozen=True, eq=False)
class Position:
    """A node that a student may reach, on the best tree or off it. Questions go by their position."""

    exercise: Exercise
    rows: Array
    path: tuple[Turn, ...]
    parent: "Position | None"
    _children: dict[Turn, "Position"] = field(default_factory=dict)

    @property
    def problem(self) -> Problem:
        return self.exercise.problem

    @cached_property
    def tally(self) -> Tally:
        return tally_of(self.problem.table, self.rows)

    @property
    def evidence(self) -> Tally:
        """What decides its prediction: its own records, or if it has none its parent's."""
        return self.parent.evidence if self.parent and not len(self.rows) else self.tally

    @cached_property
    def thresholds(self) -> dict[int, float]:
        """For each question with a box that can divide this node."""
        thresholds = {}
        for position, question in enumerate(self.exercise.questions):
            threshold = best_threshold(self.problem, self.rows, question.split.attribute) if question.has_box else None
            if threshold is not None:
                thresholds[position] = threshold
        return thresholds

    @cached_property
    def open_questions(self) -> list[int]:
        """Those that may be worked here. A number with a box can be cut again."""
        asked = {turn.question for turn in self.path}
        return [
            position
            for position, question in enumerate(self.exercise.questions)
            if (position in self.thresholds if question.has_box else position not in asked)
        ]

    @cached_property
    def dividing(self) -> list[int]:
        """Those that must be worked here, since they send records more than one way."""
        return [
            question
            for question in self.open_questions
            if sum(branch.tally.records > 0 for branch in self.trial(question).branches) > 1
        ]

    def split(self, question: int, threshold: float | None = None) -> Split:
        listed = self.exercise.questions[question]
        if not listed.has_box:
            return listed.split
        # A threshold above every value divides nothing.
        return listed.split._replace(threshold=self.thresholds.get(question, FAR) if threshold is None else threshold)

    @cached_property
    def candidates(self) -> list[Candidate]:
        return self.weigh({})

    def weigh(self, thresholds: Mapping[int, float]) -> list[Candidate]:
        """Every question, with some thresholds given in place of the best."""
        splits = [self.split(question, thresholds.get(question)) for question in range(len(self.exercise.questions))]
        return weigh_splits(self.problem, self.rows, splits)

    def trial(self, question: int) -> Trial:
        entry = self.candidates[question].entry
        assert entry
        return entry

    @cached_property
    def tied(self) -> list[int]:
        """The questions with the best score, before any tie is broken."""
        return [question for question in self.open_questions if self.candidates[question].tied]

    @property
    def winner(self) -> int:
        return next(question for question in self.tied if self.candidates[question].top)

    def best_cuts(self, cuts: list[int]) -> list[int]:
        """Of one number's listed cuts, those that tie for the best."""
        score = self.problem.criterion.picks_trial
        scores = {cut: self.trial(cut).scores[score] for cut in cuts if self.trial(cut).standing.can_split}
        least = max(scores.values(), default=0) - self.problem.algorithm.tolerance * self.tally.unit
        return [cut for cut in scores if scores[cut] >= least]

    def would_stop_with(self, tally: Tally) -> Stop | None:
        return stop_before_search(self.problem, tally, len(self.path))

    @cached_property
    def stop(self) -> Stop | None:
        if stop := self.would_stop_with(self.tally):
            return stop
        best_gain = self.trial(self.winner).scores[GAIN] if self.tied else None
        return stop_after_search(self.problem, self.tally, best_gain)

    def child(self, turn: Turn) -> "Position":
        split = self.split(turn.question, turn.threshold)
        turn = Turn(
            turn.question, turn.branch, split.threshold if self.exercise.questions[turn.question].has_box else None
        )
        if turn not in self._children:
            branches = split.route(self.problem.table.attributes[split.attribute].data[self.rows])
            self._children[turn] = Position(self.exercise, self.rows[branches == turn.branch], (*self.path, turn), self)
        return self._children[turn]

    def children(self, question: int, threshold: float | None = None) -> list["Position"]:
        return [self.child(Turn(question, branch, threshold)) for branch in range(self.split(question).branches)]

    def predictions(self, test: Table) -> list[float]:
        """What the best tree from here down makes of each record."""
        predictions = [self.evidence.prediction()] * len(test)
        if not self.stop:
            below = [child.predictions(test) for child in self.children(self.winner)]
            for record, branch in enumerate(branches_taken(self.split(self.winner), test)):
                if branch != NO_BRANCH:
                    predictions[record] = below[branch][record]
        return predictions


def branches_taken(split: Split, test: Table) -> list[int]:
    """For records that may have values with no branch."""
    return list(Router([split]).route(test.attributes, np.arange(len(test)), np.zeros(len(test), np.intp)).tolist())
