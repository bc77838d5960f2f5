"""One attribute's trials with their scores, and the best of them at each node."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from xltree.arrays import Array
from xltree.planner.criteria import Division
from xltree.planner.problem import Problem
from xltree.planner.search import screening
from xltree.planner.search.frontier import NONE, Frontier
from xltree.planner.search.ranking import OUT, Ranks, first_in_group, rank, scan
from xltree.planner.search.shortlist import Shortlist
from xltree.planner.search.subsets import subset_trials
from xltree.planner.search.thresholds import threshold_trials
from xltree.planner.search.trials import Trials, label_trials


@dataclass(frozen=True, eq=False)
class ScoredTrials:
    """Arrays follow the trials. Scores are in the frontier's unit."""

    frontier: Frontier
    trials: Trials

    @cached_property
    def division(self) -> Division:
        frontier, sums, nodes = self.frontier, self.trials.sums, self.trials.nodes
        impurity = frontier.problem.criterion.impurity
        if not self.has_unknown:
            return Division(
                sums, impurity.records(sums), impurity.mass(sums), frontier.records[nodes], frontier.impurity[nodes]
            )
        # The records that have a value are the same in all of a node's trials, so those are summed up once.
        is_first = np.diff(nodes, prepend=NONE) > 0
        known, unknown = sums[:, :-1], impurity.records(sums[:, -1])
        totals, group = known[:, :, is_first].sum(axis=1), np.cumsum(is_first) - 1
        of_known = impurity.records(totals).take(group), impurity.of(totals).take(group)
        return Division(known, impurity.records(known), impurity.mass(known), *of_known, unknown=unknown)

    @property
    def has_unknown(self) -> bool:
        return self.trials.attribute != NONE and self.frontier.problem.has_unknown[self.trials.attribute]

    @cached_property
    def can_split(self) -> Array:
        return screening.can_split(self.frontier.problem, self.trials, self.division)

    @cached_property
    def contenders(self) -> Array:
        """The score that each trial competes with."""
        return np.where(self.can_split, self.division[self.frontier.problem.criterion.picks_trial], OUT)

    @property
    def tie_breaks(self) -> Array | None:
        tie_break = self.frontier.problem.criterion.tie_break
        return self.division[tie_break] if tie_break else None

    @cached_property
    def ranks(self) -> Ranks:
        tolerance = self.frontier.problem.algorithm.tolerance
        return rank(self.contenders, self.trials.nodes, self.frontier.count, tolerance, self.tie_breaks)

    @cached_property
    def best(self) -> Array:
        """Each node's best trial, or NONE."""
        algorithm, nodes = self.frontier.problem.algorithm, self.trials.nodes
        if algorithm.cuts.must_beat_held:
            return scan(self.contenders, nodes, self.frontier.count, algorithm.tolerance)
        return first_in_group(self.ranks.top, nodes, self.frontier.count)

    def take(self, chosen: Array) -> "ScoredTrials":
        return ScoredTrials(self.frontier, self.trials.take(chosen))


def try_attribute(frontier: Frontier, attribute: int, shortlist: Shortlist | None = None) -> ScoredTrials:
    """All of its trials; or with a shortlist, enough of them to find the best."""
    problem = frontier.problem
    if problem.table.attributes[attribute].numeric:
        return ScoredTrials(frontier, threshold_trials(frontier, attribute, shortlist))
    if problem.algorithm.two_way:
        return ScoredTrials(frontier, subset_trials(frontier, attribute))
    return ScoredTrials(frontier, label_trials(frontier, attribute))


def is_searched(problem: Problem, attribute: int) -> bool:
    """Whether the attribute has a choice of thresholds or subsets, rather than one way to split."""
    column, two_way = problem.table.attributes[attribute], problem.algorithm.two_way
    if not column.numeric:
        return two_way
    return not problem.options.thresholds.statistic or (two_way and bool(column.missing.any()))
