"""The ways to divide an attribute's labels in two."""

from dataclasses import dataclass, replace
from functools import cache
from itertools import combinations
from typing import Self

import numpy as np

from xltree.arrays import Array
from xltree.planner.problem import Problem
from xltree.planner.search.frontier import Frontier
from xltree.planner.search.trials import Trials, label_trials
from xltree.planner.splits import Split

_LEFT, _RIGHT = 0, 1


@dataclass(frozen=True, eq=False)
class SubsetTrials(Trials):
    problem: Problem
    labels: Array  # for each node: its labels, those that occur first
    present: Array  # for each node: how many occur
    subset: Array  # for each trial: its row among the ways to halve those

    def take(self, chosen: Array) -> Self:
        return replace(super().take(chosen), subset=self.subset[chosen])

    def splits(self) -> list[Split]:
        left, right = self.problem.criterion.impurity.records(self.sums)
        labels, present = self.labels[self.nodes], self.present[self.nodes]
        # A label that does not occur in the node goes with the larger branch.
        sides = np.repeat(np.where(right >= left, _RIGHT, _LEFT)[:, None], labels.shape[1], axis=1)
        for size in set(present.tolist()):
            trials = np.flatnonzero(present == size)
            goes_left = _ways(self.problem, size)[self.subset[trials]]
            sides[trials[:, None], labels[trials, :size]] = np.where(goes_left, _LEFT, _RIGHT)
        return [Split(self.attribute, 2, sides=tuple(row)) for row in sides.tolist()]

    def sorted_labels(self, trial: int) -> bool:
        return bool(self.present[self.nodes[trial]] > self.problem.most_labels_for_all_subsets)


def _ways(problem: Problem, labels: int) -> Array:
    """Trial × label: which labels go left."""
    if labels > problem.most_labels_for_all_subsets:
        return _cuts_through(labels)
    return _one_move_at_a_time(labels) if problem.algorithm.orders_as_r else subsets(labels)


@cache
def _cuts_through(labels: int) -> Array:
    return np.tri(labels - 1, labels, dtype=bool)


@cache
def _one_move_at_a_time(labels: int) -> Array:
    """Every way to halve them, in the order of a Gray code."""
    numbers = np.arange(1, 2 ** (labels - 1))
    return np.asarray((numbers ^ numbers >> 1)[:, None] >> np.arange(labels) & 1, bool)


@cache
def subsets(labels: int) -> Array:
    """Every way to halve them, the smallest subsets first."""
    picks = []
    for size in range(1, labels // 2 + 1):
        # Of two halves of equal size, only the one with the first label is listed.
        picks += [pick for pick in combinations(range(labels), size) if 2 * size < labels or pick[0] == 0]
    return np.array([[label in pick for label in range(labels)] for pick in picks], bool).reshape(-1, labels)


def subset_trials(frontier: Frontier, attribute: int) -> SubsetTrials:
    problem, impurity = frontier.problem, frontier.problem.criterion.impurity
    by_label = label_trials(frontier, attribute).sums.transpose(0, 2, 1)  # class × node × label
    present = np.count_nonzero(impurity.records(by_label), axis=1)
    labels = _label_order(frontier, by_label, present)
    by_label = np.take_along_axis(by_label, labels[None], axis=2)

    trial_counts = np.where(present > problem.most_labels_for_all_subsets, present - 1, 2 ** (present - 1) - 1)
    nodes = np.repeat(np.arange(frontier.count), trial_counts)
    sums = np.empty((len(by_label), 2, len(nodes)))
    first_trials = np.cumsum(trial_counts) - trial_counts
    for size in (2 + np.flatnonzero(np.bincount(present)[2:])).tolist():
        alike, ways = np.flatnonzero(present == size), _ways(problem, size)
        left = by_label.take(alike, axis=1)[:, :, :size] @ ways.T.astype(float)
        places = (first_trials[alike, None] + np.arange(len(ways))).ravel()
        for part, values in zip(sums, left):
            part[_LEFT][places] = values.ravel()
    sums[:, _RIGHT] = frontier.totals.take(nodes, axis=1) - sums[:, _LEFT]
    return SubsetTrials(attribute, nodes, sums, problem, labels, present, np.arange(len(nodes)) - first_trials[nodes])


def _label_order(frontier: Frontier, by_label: Array, present: Array) -> Array:
    """Each node's labels, those that occur first. Many are sorted by their mean, or by the share of the node's largest
    class, which puts the best subset among the cuts whenever there are two classes or a numeric target."""
    impurity = frontier.problem.criterion.impurity
    records = impurity.records(by_label)
    is_sorted = present[:, None] > frontier.problem.most_labels_for_all_subsets
    if not is_sorted.any():
        return np.argsort(records <= 0, axis=1, kind="stable")
    if impurity.numeric:
        totals = by_label[1]
    elif frontier.problem.algorithm.orders_as_r:
        totals = by_label[0]
    else:
        totals = by_label[np.argmax(frontier.totals, axis=0), np.arange(frontier.count)]
    keys = np.where(is_sorted, totals / np.where(records > 0, records, 1), 0)
    return np.argsort(np.where(records > 0, keys, np.inf), axis=1, kind="stable")
