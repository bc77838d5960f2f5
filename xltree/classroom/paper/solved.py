"""An Exercise's solution as a tree and its Explanations, which is what the documents put into words."""

from dataclasses import dataclass, replace
from functools import cached_property

from xltree.classroom.exercise import Exercise, Position
from xltree.planner.explain import average_gain, score_group, victory
from xltree.planner.explanation import Explanation
from xltree.planner.tree import Node, Place, Tree


@dataclass(frozen=True, eq=False)
class Solved:
    exercise: Exercise

    @cached_property
    def tree(self) -> Tree:
        return Tree(Place(_node(self.exercise.root), self.exercise.problem.table))

    @cached_property
    def explanations(self) -> list[Explanation]:
        """Of the nodes that are split, level by level. Each listed cut or subset is a candidate of its own."""
        places = (place for place in self.tree.places if place.children)
        return [self._explanation(place, position) for place, position in zip(places, self.exercise.solution)]

    def _explanation(self, place: Place, position: Position) -> Explanation:
        problem, questions = self.exercise.problem, self.exercise.questions
        candidates = [
            replace(position.candidates[question], name=questions[question].name)
            for question in position.open_questions
        ]
        won = victory(problem, candidates)
        assert won
        # A cut that loses to another of its own attribute is not kept out by any rule of the algorithm.
        barred = tuple((rival, why) for rival, why in won.barred if rival.screening and rival.screening.valid)
        before = score_group(problem.criterion, position.tally)
        return Explanation(
            place, before, tuple(candidates), replace(won, barred=barred), average_gain=average_gain(candidates)
        )


def _node(position: Position) -> Node:
    prediction = position.evidence.prediction()
    if position.stop:
        return Node(position.tally, prediction, position.stop)
    children = tuple(map(_node, position.children(position.winner)))
    return Node(position.tally, prediction, split=position.split(position.winner), children=children)
