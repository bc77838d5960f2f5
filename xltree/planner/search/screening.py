"""An algorithm's rules on who may compete."""

import numpy as np

from xltree.arrays import Array
from xltree.planner.algorithms import SLIVER, AverageGain, LeastSide
from xltree.planner.criteria import TIE, Division
from xltree.planner.problem import Problem
from xltree.planner.search.trials import Trials
from xltree.planner.splits import MISSING_APART


def can_split(problem: Problem, trials: Trials, division: Division) -> Array:
    """Which trials divide their node into branches that are large enough."""
    algorithm, min_leaf, records = problem.algorithm, problem.min_leaf, division.records
    if trials.numeric and algorithm.cuts.least_side:
        least = least_on_a_side(problem, algorithm.cuts.least_side, division.node_records)
        return np.asarray(np.all(records[:MISSING_APART] >= least - SLIVER, axis=0))
    large_branches = (records >= min_leaf - SLIVER).sum(axis=0, dtype=np.int16)
    if algorithm.two_large_branches or min_leaf <= 1:
        return np.asarray(large_branches > 1)
    return np.asarray((large_branches > 1) & (large_branches == (records > TIE).sum(axis=0)))


def least_on_a_side(problem: Problem, rule: LeastSide, records: Array | float) -> Array:
    """The fewest that a threshold may leave on either side, of so many records."""
    min_leaf, share = problem.min_leaf, records / (rule.divisor * len(problem.table.target.labels))
    return np.where(share <= min_leaf, min_leaf, np.minimum(share, rule.cap))


def counts_towards_average(problem: Problem, rule: AverageGain) -> Array:
    """For each attribute. Those with very many labels do not, unless all are such."""
    labels = np.array([len(column.labels) for column in problem.table.attributes])
    labels[labels > 0] -= np.array(problem.has_unknown)[labels > 0]
    has_many = labels >= rule.many_labels * problem.table.records - problem.algorithm.tolerance
    return np.asarray(~has_many | has_many.all())
