"""The rules by which Weka's J48 departs from the highest gain ratio."""

import numpy as np

from xltree.arrays import Array
from xltree.planner.search.frontier import Frontier, Problem
from xltree.planner.splits import Split

EPSILON = 1e-6
AVERAGE_SLACK = 1e-3
SIDE_DIVISOR, SIDE_CAP = 10, 25
MANY_LABELS = 0.3


def least_side(frontier: Frontier) -> Array:
    """The fewest records that a threshold may leave on either side."""
    problem = frontier.problem
    share = frontier.records / (SIDE_DIVISOR * len(problem.table.target.labels))
    return np.where(share <= problem.options.min_leaf, problem.options.min_leaf, np.minimum(share, SIDE_CAP))


def scan(gains: Array, nodes: Array, count: int) -> Array:
    """Each node's best trial, or -1. Going up, a trial must beat the one held by more than EPSILON."""
    # Only a trial that beats all before it can beat the one held. Gains are far below the offset between nodes.
    lifted = np.maximum(gains, -1) + 100.0 * nodes
    rising = np.flatnonzero((lifted >= np.maximum.accumulate(lifted)) & (gains > -np.inf))
    best, held = [-1] * count, [-np.inf] * count
    for trial, node, gain in zip(rising.tolist(), nodes[rising].tolist(), gains[rising].tolist()):
        if gain > held[node] + EPSILON:
            best[node], held[node] = trial, gain
    return np.array(best)


def averaged(problem: Problem) -> Array:
    """Which attributes count towards the average gain: not those with very many labels, unless all are such."""
    many = np.array([len(column.labels) for column in problem.table.attributes]) >= (
        MANY_LABELS * len(problem.table) - EPSILON
    )
    return np.asarray(~many | many.all())


def screen(problem: Problem, can_split: Array, gain: Array, ratio: Array) -> tuple[Array, Array, Array]:
    """Which attributes are valid, their average gain, and which of them may win."""
    numeric = np.array([column.numeric for column in problem.table.attributes])
    valid = can_split & (~numeric | (gain > EPSILON))
    counted = valid & averaged(problem)
    average = np.where(counted.any(axis=1), (gain * counted).sum(axis=1) / np.maximum(counted.sum(axis=1), 1), np.nan)
    return valid, average, valid & (gain >= average[:, None] - AVERAGE_SLACK) & (ratio > EPSILON)


def observed(problem: Problem, split: Split) -> Split:
    """Move a threshold down to a value that occurs in the training table."""
    _, values, _ = problem.order(split.attribute)
    return split._replace(threshold=float(values[values.searchsorted(split.threshold, "right") - 1]))
