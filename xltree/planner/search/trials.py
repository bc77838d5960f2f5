"""Every way of splitting some nodes on one attribute."""

import math
from dataclasses import dataclass, replace
from functools import cache
from itertools import combinations

import numpy as np

from xltree.arrays import Array
from xltree.planner.search.frontier import Frontier, Problem
from xltree.planner.splits import NO_BRANCH, Split
from xltree.table.statistics import safe_decimals, statistic

# With more labels in a node, only the cuts through their sorted order are tried.
MOST_LABELS_FOR_ALL_SUBSETS = 10
_WEKA_LEAST_GAP = 1e-5


@dataclass(frozen=True, eq=False)
class Trials:
    """Trials in the order of their nodes, and within a node in the order that settles ties."""

    attribute: int
    nodes: Array
    sums: Array  # class or moment × branch × trial
    # A number: the values either side of the cut, and the missing branch. A subset: how many labels, and which subset.
    details: tuple[Array, ...] = ()
    labels: Array | None = None  # for subsets: each node's labels, those that occur first

    def take(self, chosen: Array) -> "Trials":
        details = tuple(detail[chosen] for detail in self.details)
        return replace(self, nodes=self.nodes[chosen], sums=self.sums[:, :, chosen], details=details)

    def used_order(self, of_one_node: Array) -> bool:
        return self.labels is not None and bool(np.any(self.details[0][of_one_node] > MOST_LABELS_FOR_ALL_SUBSETS))

    def split(self, trial: int, problem: Problem) -> Split:
        if not self.details:
            return Split(self.attribute, self.sums.shape[1])
        if self.labels is None:
            low, high, missing_branch = (detail[trial].item() for detail in self.details)
            return Split(self.attribute, self.sums.shape[1], midpoint(low, high), missing_branch)
        present, subset = (int(detail[trial]) for detail in self.details)
        left, right = problem.criterion.records(self.sums[:, :, trial]).tolist()
        # A label that does not occur in this node goes with the larger branch.
        sides = [int(right >= left)] * self.labels.shape[1]
        for label, inside in zip(self.labels[self.nodes[trial]].tolist(), subsets(present)[subset].tolist()):
            sides[label] = int(not inside)
        return Split(self.attribute, 2, math.nan, NO_BRANCH, tuple(sides))


def midpoint(low: float, high: float) -> float:
    """Halfway, in the 15 digits that survive in a COUNTIFS criterion."""
    middle = float(f"{(low + high) / 2:.15g}")
    return middle if low <= middle < high else low


def find_trials(frontier: Frontier, attribute: int) -> Trials:
    problem = frontier.problem
    column = problem.table.attributes[attribute]
    if column.numeric:
        return _thresholds(frontier, attribute)
    width = len(column.labels)
    sums = frontier.sums(column.data[frontier.rows] * frontier.count + frontier.nodes, width * frontier.count)
    by_label = Trials(attribute, np.arange(frontier.count), sums.reshape(-1, width, frontier.count))
    return _two_way(frontier, by_label) if problem.options.two_way else by_label


def _thresholds(frontier: Frontier, attribute: int) -> Trials:
    options = frontier.problem.options
    rows, values = frontier.in_order(attribute)
    has_missing = bool(frontier.problem.table.attributes[attribute].missing.any())
    known = np.bincount(frontier.nodes, ~np.isnan(values)).astype(np.intp) if has_missing else frontier.records
    known_ends = frontier.starts + known
    if options.thresholds == "best":
        # Added rather than subtracted, as Weka does: a gap of exactly 0.00001 then rounds the same way.
        is_cut = np.append(values[:-1] + (_WEKA_LEAST_GAP if options.weka_rules else 0) < values[1:], False)
        is_cut[frontier.starts[1:] - 1] = False
        if has_missing and not options.weka_rules:
            is_cut[known_ends[(known > 0) & (known < frontier.records)] - 1] = True  # known against missing
        lasts = np.flatnonzero(is_cut)
        nodes, ends = frontier.nodes[lasts], lasts + 1
        low, high = values[lasts], values[ends]
    else:
        nodes = np.flatnonzero(known)
        decimals = safe_decimals(frontier.problem.table.attributes[attribute].data)
        spans = [values[start:end] for start, end in zip(frontier.starts[nodes], known_ends[nodes])]
        low = high = np.array([statistic(options.thresholds, span, decimals) for span in spans])
        below = [np.searchsorted(span, cut, "right") for span, cut in zip(spans, low)]
        ends = frontier.starts[nodes] + np.array(below, np.intp)
    running = frontier.running_sums(rows)
    sums = np.empty((len(running), 2 + has_missing, len(nodes)))
    at_cut = running.take(ends, axis=1)
    sums[:, 0] = at_cut - running[:, frontier.starts].take(nodes, axis=1)
    sums[:, 1] = running[:, known_ends].take(nodes, axis=1) - at_cut
    trials = Trials(attribute, nodes, sums, (low, high, np.full(len(nodes), 2 if has_missing else NO_BRANCH, np.int8)))
    if not has_missing:
        return trials
    sums[:, 2] = (running[:, frontier.starts + frontier.records] - running[:, known_ends])[:, nodes]
    return _missing_to_a_side(frontier, trials) if options.two_way else trials


def _missing_to_a_side(frontier: Frontier, trials: Trials) -> Trials:
    """Try missing numbers on each side. Where a node has none, later ones will follow the larger side."""
    left, right, missing = frontier.problem.criterion.records(trials.sums)
    wanted = np.stack([(missing > 0) | (right >= left), (missing > 0) | (right < left)], axis=1)
    source, to_left = np.nonzero(wanted)
    both = trials.take(source)
    sums = both.sums[:, :2] + both.sums[:, 2:] * np.array([to_left, 1 - to_left])
    return replace(both, sums=sums, details=(*both.details[:2], 1 - to_left))


@cache
def subsets(labels: int) -> Array:
    """Which labels go left in each trial: every way to halve them, or every cut through their order."""
    if labels > MOST_LABELS_FOR_ALL_SUBSETS:
        return np.tri(labels - 1, labels, dtype=bool)
    picks = [
        pick
        for size in range(1, labels // 2 + 1)
        for pick in combinations(range(labels), size)
        if 2 * size < labels or pick[0] == 0
    ]
    return np.array([[label in pick for label in range(labels)] for pick in picks], bool).reshape(-1, labels)


def _two_way(frontier: Frontier, by_label: Trials) -> Trials:
    criterion = frontier.problem.criterion
    sums = by_label.sums.transpose(0, 2, 1)
    records = criterion.records(sums)
    present = np.count_nonzero(records, axis=1)
    # Sorting by the mean, or by the share of the node's largest class, puts the best subset among the cuts
    # whenever there are two classes or a numeric target.
    leading = sums[1] if criterion.numeric else sums[np.argmax(frontier.totals, axis=0), np.arange(frontier.count)]
    keys = np.where(present[:, None] > MOST_LABELS_FOR_ALL_SUBSETS, leading / np.maximum(records, 1), 0)
    labels = np.argsort(np.where(records > 0, keys, np.inf), axis=1, kind="stable")
    sums = np.take_along_axis(sums, labels[None], axis=2)
    counts = np.where(present > MOST_LABELS_FOR_ALL_SUBSETS, present - 1, 2 ** (present - 1) - 1)
    nodes = np.repeat(np.arange(frontier.count), counts)
    halves = np.empty((len(sums), 2, len(nodes)))
    for size in np.unique(present[present > 1]).tolist():
        left = sums[:, present == size, :size] @ subsets(size).T.astype(float)
        halves[:, 0, present[nodes] == size] = left.reshape(len(sums), -1)
    halves[:, 1] = frontier.totals[:, nodes] - halves[:, 0]
    subset = np.arange(len(nodes)) - (np.cumsum(counts) - counts)[nodes]
    return Trials(by_label.attribute, nodes, halves, (present[nodes], subset), labels)
