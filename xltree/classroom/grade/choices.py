"""Marks what a student chose at a node: thresholds, the split, and what becomes of each branch."""

import statistics
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from xltree.classroom.assignment import Assignment
from xltree.classroom.exercise import Position
from xltree.classroom.form import SPLIT_AGAIN, Block
from xltree.classroom.grade.calculations import Worked
from xltree.classroom.grade.entries import is_among, position_of, same_label
from xltree.classroom.grade.marks import (
    AGAINST_OWN_NUMBERS,
    ASKED_AGAIN,
    BELOW_AVERAGE,
    BY_ANOTHER_SCORE,
    NOT_THE_BEST,
    NOT_THE_CUT,
    STOPPED_EARLY,
    WENT_ON,
    WORST_SPLIT,
    WRONG_PREDICTION,
    Marker,
    Mistake,
    verdict_of,
)
from xltree.classroom.questions import cuts_by_attribute
from xltree.classroom.tolerance import Tolerance
from xltree.planner.criteria import GAIN, TIE, Score
from xltree.planner.stopping import FOUND_BY_SEARCH
from xltree.planner.tally import Tally
from xltree.quantities import SECONDS_A_DAY, Quantity
from xltree.xlsx.formulas import Value

# A mean or median may be given to the day, or to the minute.
_ROUGHEST = {Quantity.DATES: 1, Quantity.TIMES: 60 / SECONDS_A_DAY}
_ROUNDED_TO_THE_SECOND = 0.501 / SECONDS_A_DAY


def _is_near(typed: float, truth: float, quantity: Quantity, divides_alike: bool) -> bool:
    if quantity is Quantity.NUMBERS:
        return Tolerance(1 if divides_alike else abs(truth)).accepts(typed, truth)
    return abs(typed - truth) < (_ROUGHEST[quantity] if divides_alike else _ROUNDED_TO_THE_SECOND)


@dataclass(frozen=True, eq=False)
class Choices:
    assignment: Assignment
    position: Position
    block: Block
    marker: Marker
    worked: Worked

    @cached_property
    def picked(self) -> int | None:
        return self._question_in(self.block.choice)

    def mark_thresholds(self) -> None:
        for question in self.position.thresholds:
            self._mark_box(question)
        score = self.position.problem.criterion.picks_trial
        for address, cuts in zip(self.block.best_cuts, cuts_by_attribute(self.assignment.questions).values()):
            rivals = [cut for cut in cuts if cut in self.position.dividing]
            if len(rivals) > 1 and (best := self.position.best_cuts(cuts)):
                self._mark_pick(address, best, score, cuts)

    def mark_split(self) -> None:
        """Of a number's listed cuts, the one that the student took for its best may compete in place of the others."""
        position, score = self.position, self.position.problem.criterion.picks_attribute
        beaten: set[int] = set()
        for address, cuts in zip(self.block.best_cuts, cuts_by_attribute(self.assignment.questions).values()):
            best_cut = self._question_in(address)
            beaten.update(cut for cut in cuts if best_cut in cuts and cut != best_cut)
        finalists = [question for question in position.open_questions if question not in beaten]
        self._mark_pick(self.block.choice, [position.winner, *position.tied], score, finalists)

    def mark_leaves(self, question: int) -> list[Value | None]:
        """Gives what the student predicts for each branch that they ended."""
        children = self.position.children(question, self.worked.thresholds.get(question))
        tolerance, predictions = self.assignment.tolerances.mean, []
        for branch, (row, child) in enumerate(zip(self.block.parts[question].rows, children)):
            entry, counted = self.marker.entry(row.leaf), self.worked.counted(question, branch)
            right = self.outcomes(child.tally) if child.stop else [SPLIT_AGAIN]
            # That nothing divides a mixed branch may only come out once its block is worked.
            following: list[Value] = [SPLIT_AGAIN] if child.stop in FOUND_BY_SEARCH else []
            if counted and counted != child.tally:
                following += self.outcomes(counted) if child.would_stop_with(counted) else [SPLIT_AGAIN]
            verdict = verdict_of(is_among(entry, right, tolerance), is_among(entry, following, tolerance))
            goes_on = same_label(entry, SPLIT_AGAIN)
            at_leaf = WENT_ON if goes_on else WRONG_PREDICTION
            self.marker.mark(row.leaf, right[0], verdict, at_leaf if child.stop else STOPPED_EARLY)
            predictions.append(None if goes_on else entry)
        return predictions

    def outcomes(self, branch: Tally) -> list[Value]:
        """What a leaf may predict: either side of a tied majority."""
        tally = branch if branch.records else self.position.tally
        if not tally.counts:
            return [tally.mean]
        return [name for name, count in zip(self.assignment.form.classes, tally.counts) if count == max(tally.counts)]

    def _question_in(self, address: str) -> int | None:
        return position_of(self.marker.entry(address), (question.shown for question in self.assignment.questions))

    def _mark_box(self, question: int) -> None:
        position, typed = self.position, self.worked.thresholds.get(question)
        truth, is_right, quantity = position.thresholds[question], False, self.assignment.column_of(question).quantity
        if typed is not None:
            best, trial = position.trial(question), position.weigh({question: typed})[question].entry
            assert trial
            if self.assignment.options.thresholds.statistic:
                divides_alike = trial.branches[0].tally == best.branches[0].tally
                is_right = _is_near(typed, truth, quantity, divides_alike)
            else:
                score = position.problem.criterion.picks_trial
                is_right = (
                    trial.standing.can_split and trial.scores[score] >= best.scores[score] - TIE * position.tally.unit
                )
        shown = quantity.reported(truth)
        self.marker.mark(self.block.parts[question].threshold, shown, verdict_of(is_right, False), NOT_THE_CUT)

    def _mark_pick(self, address: str, best: Sequence[int], score: Score, rivals: Sequence[int]) -> None:
        """It follows if it leads by the student's own numbers, whether or not they weighed what cannot divide."""
        position, picked = self.position, self._question_in(address)
        scored = {rival: self.worked.questions[rival] for rival in rivals if rival in self.worked.questions}
        own_scores = {rival: numbers.scores[score] for rival, numbers in scored.items() if score in numbers.scores}
        contenders = [rival for rival in rivals if position.trial(rival).standing.can_split]
        legible = [rival for rival in contenders if rival in scored and not scored[rival].shows_error]
        is_compared = all(rival in own_scores for rival in contenders)
        fields: Sequence[Sequence[int]] = (contenders, list(own_scores), legible) if is_compared else ()
        if position.problem.average_gain and address == self.block.choice:
            fields = tuple(self._with_average_gain(field) for field in fields)
        follows = any(picked in _leaders(own_scores, field) for field in fields)

        symptoms = self._symptoms(score, rivals, contenders, best)
        mistake = NOT_THE_BEST
        if picked is not None and picked not in position.open_questions:
            mistake = ASKED_AGAIN
        elif is_compared:
            contradicts = all(scored[rival].is_legible for rival in contenders)
            named = (misconception for misconception, picks in symptoms.items() if picked in picks)
            mistake = next(named, AGAINST_OWN_NUMBERS if contradicts else NOT_THE_BEST)
        could_show = [misconception for misconception, picks in symptoms.items() if picks & set(contenders)]
        expected = self.assignment.questions[best[0]].shown
        self.marker.mark(address, expected, verdict_of(picked in best, follows), mistake, could_show)

    def _with_average_gain(self, field: Sequence[int]) -> list[int]:
        """By the student's own gains."""
        gains = {rival: self.worked.questions[rival].scores.get(GAIN, 0) for rival in field}
        return [rival for rival in field if gains[rival] >= statistics.fmean(gains.values()) - TIE]

    def _symptoms(
        self, score: Score, rivals: Sequence[int], contenders: Sequence[int], best: Sequence[int]
    ) -> dict[Mistake, set[int]]:
        """For each misconception, the wrong picks that would betray it."""
        symptoms = {}
        earlier = self.position.problem.criterion.picks_trial
        if earlier is not score:
            scores = {rival: self.position.trial(rival).scores[earlier] for rival in contenders}
            symptoms[BY_ANOTHER_SCORE] = set(_leaders(scores, contenders)) - set(best)
            if self.position.problem.average_gain:
                deciding = {rival: self.position.trial(rival).scores[score] for rival in contenders}
                symptoms[BELOW_AVERAGE] = set(_leaders(deciding, contenders)) - set(best)
        # The best ratio may have the worst gain, and then it was picked for its ratio.
        worst = self._worst(score, rivals) - set(best) - symptoms.get(BELOW_AVERAGE, set())
        return {WORST_SPLIT: worst, **symptoms}

    def _worst(self, score: Score, rivals: Sequence[int]) -> set[int]:
        """Those that score no better than the last of the ones that divide the node."""
        position, worst = self.position, set()
        for measure in {score, position.problem.criterion.picks_trial}:
            scores = {rival: position.trial(rival).scores[measure] for rival in rivals}
            lowest = min((scores[rival] for rival in rivals if rival in position.dividing), default=0)
            worst |= {rival for rival in rivals if scores[rival] <= lowest + TIE * position.tally.unit}
        return worst


def _leaders(scores: Mapping[int, float], field: Sequence[int]) -> list[int]:
    highest = max((scores[rival] for rival in field), default=0)
    return [rival for rival in field if scores[rival] >= highest - TIE * abs(highest)]
