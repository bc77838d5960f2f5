"""An algorithm's rules on who may compete."""

import numpy as np

from xltree.arrays import Array
from xltree.planner.algorithms import AverageGain, LeastSide
from xltree.planner.problem import Problem
from xltree.planner.search.frontier import Frontier
from xltree.planner.search.trials import Trials
from xltree.planner.splits import MISSING_APART


def can_split(frontier: Frontier, trials: Trials, records: Array) -> Array:
    """Which trials divide their node into branches that are large enough. `records` is branch × trial."""
    algorithm, min_leaf = frontier.problem.algorithm, frontier.problem.options.min_leaf
    if trials.numeric and algorithm.cuts.least_side:
        least = least_on_a_side(frontier, algorithm.cuts.least_side)[trials.nodes]
        return np.asarray(np.all(records[:MISSING_APART] >= least, axis=0))
    large_branches = np.count_nonzero(records >= min_leaf, axis=0)
    if algorithm.two_large_branches or min_leaf == 1:
        return np.asarray(large_branches > 1)
    return np.asarray((large_branches > 1) & (large_branches == np.count_nonzero(records, axis=0)))


def least_on_a_side(frontier: Frontier, rule: LeastSide) -> Array:
    """For each node, the fewest records that a threshold may leave on either side."""
    min_leaf = frontier.problem.options.min_leaf
    share = frontier.records / (rule.divisor * len(frontier.problem.table.target.labels))
    return np.where(share <= min_leaf, min_leaf, np.minimum(share, rule.cap))


def counts_towards_average(problem: Problem, rule: AverageGain) -> Array:
    """For each attribute. Those with very many labels do not, unless all are such."""
    labels = np.array([len(column.labels) for column in problem.table.attributes])
    has_many = labels >= rule.many_labels * len(problem.table) - problem.algorithm.tolerance
    return np.asarray(~has_many | has_many.all())
