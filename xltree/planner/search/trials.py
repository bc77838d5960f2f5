"""A trial is one way to split one node. An attribute's trials at all of a frontier's nodes are held together."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from xltree.arrays import Array
from xltree.planner.search.frontier import Frontier
from xltree.planner.splits import Split


@dataclass(frozen=True, eq=False)
class Trials:
    """In the order of their nodes, and within a node in the order that settles ties. As it stands: a branch a label."""

    attribute: int
    nodes: Array
    sums: Array  # class or moment × branch × trial

    @property
    def branches(self) -> int:
        return int(self.sums.shape[1])

    @property
    def numeric(self) -> bool:
        return False

    def take(self, chosen: Array) -> Self:
        return replace(self, nodes=self.nodes[chosen], sums=self.sums.take(chosen, axis=2))

    def splits(self) -> list[Split]:
        return [Split(self.attribute, self.branches)] * len(self.nodes)

    def split(self, trial: int) -> Split:
        return self.take(np.array([trial])).splits()[0]

    def sorted_labels(self, trial: int) -> bool:
        """Whether the trial's node had too many subsets to try them all."""
        return False


@dataclass(frozen=True, eq=False)
class GivenTrial(Trials):
    """A split that somebody else has chosen, such as a student, at a frontier's only node."""

    given: Split

    @property
    def numeric(self) -> bool:
        return self.given.numeric

    def splits(self) -> list[Split]:
        return [self.given]


def label_trials(frontier: Frontier, attribute: int) -> Trials:
    problem = frontier.problem
    labels = problem.narrow_labels[attribute].take(frontier.rows)
    sums = frontier.sums(labels, len(problem.table.attributes[attribute].labels))
    return Trials(attribute, np.arange(frontier.count), sums)


def given_trial(frontier: Frontier, split: Split) -> GivenTrial:
    values = frontier.problem.table.attributes[split.attribute].data[frontier.rows]
    sums = frontier.sums(split.route(values), split.branches)
    return GivenTrial(split.attribute, np.zeros(1, np.intp), sums, split)
