"""The ways to cut a number."""

from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from xltree.arrays import Array
from xltree.choices import Statistic
from xltree.planner.problem import Problem
from xltree.planner.search.frontier import Frontier
from xltree.planner.search.trials import Trials
from xltree.planner.splits import ABOVE, BELOW, MISSING_APART, NO_BRANCH, Split
from xltree.table.statistics import safe_decimals, statistic


@dataclass(frozen=True, eq=False)
class ThresholdTrials(Trials):
    low: Array  # the values on either side of the cut
    high: Array
    missing_branch: Array

    @property
    def numeric(self) -> bool:
        return True

    def take(self, chosen: Array) -> Self:
        trials = super().take(chosen)
        return replace(trials, low=self.low[chosen], high=self.high[chosen], missing_branch=self.missing_branch[chosen])

    def split(self, trial: int) -> Split:
        threshold = midpoint(self.low[trial].item(), self.high[trial].item())
        return Split(self.attribute, self.branches, threshold, self.missing_branch[trial].item())


class _Cuts(NamedTuple):
    nodes: Array
    ends: Array  # where, among the frontier's sorted records, the branch below each cut ends
    low: Array
    high: Array


def midpoint(low: float, high: float) -> float:
    """Halfway, in the 15 digits that survive in a COUNTIFS criterion."""
    middle = float(f"{(low + high) / 2:.15g}")
    return middle if low <= middle < high else low


def moved_to_observed(problem: Problem, split: Split) -> Split:
    """With its threshold moved down to a value that occurs in the training table."""
    values = problem.sorted_column(split.attribute).values
    return split._replace(threshold=float(values[values.searchsorted(split.threshold, "right") - 1]))


def threshold_trials(frontier: Frontier, attribute: int) -> ThresholdTrials:
    problem = frontier.problem
    column = problem.table.attributes[attribute]
    rows, values = frontier.in_order(attribute)
    has_missing = bool(column.missing.any())
    known = np.bincount(frontier.nodes, ~np.isnan(values)).astype(np.intp) if has_missing else frontier.records
    if kind := problem.options.thresholds.statistic:
        cuts = _cuts_at(kind, frontier, values, known, safe_decimals(column.data))
    else:
        cuts = _cuts_between_values(frontier, values, known)

    running = frontier.running_sums(rows)
    up_to_cut = running.take(cuts.ends, axis=1)
    up_to_missing = running[:, frontier.starts + known]
    sums = np.empty((len(running), 3 if has_missing else 2, len(cuts.nodes)))
    sums[:, BELOW] = up_to_cut - running[:, frontier.starts].take(cuts.nodes, axis=1)
    sums[:, ABOVE] = up_to_missing.take(cuts.nodes, axis=1) - up_to_cut
    if has_missing:
        sums[:, MISSING_APART] = (running[:, frontier.starts + frontier.records] - up_to_missing)[:, cuts.nodes]

    missing_branch = np.full(len(cuts.nodes), MISSING_APART if has_missing else NO_BRANCH, np.int8)
    trials = ThresholdTrials(attribute, cuts.nodes, sums, cuts.low, cuts.high, missing_branch)
    return _missing_to_a_side(problem, trials) if has_missing and problem.algorithm.two_way else trials


def _cuts_between_values(frontier: Frontier, values: Array, known: Array) -> _Cuts:
    rules = frontier.problem.algorithm.cuts
    # Added rather than subtracted, as Weka does: a gap of exactly the least then rounds the same way.
    is_last_below = np.append(values[:-1] + rules.least_gap < values[1:], False)
    is_last_below[frontier.starts[1:] - 1] = False
    if rules.known_against_missing:
        has_both = (known > 0) & (known < frontier.records)
        is_last_below[(frontier.starts + known)[has_both] - 1] = True
    lasts = np.flatnonzero(is_last_below)
    ends = lasts + 1
    return _Cuts(frontier.nodes[lasts], ends, values[lasts], values[ends])


def _cuts_at(kind: Statistic, frontier: Frontier, values: Array, known: Array, decimals: int) -> _Cuts:
    nodes = np.flatnonzero(known)
    starts = frontier.starts[nodes]
    spans = [values[start : start + size] for start, size in zip(starts, known[nodes])]
    thresholds = np.array([statistic(kind, span, decimals) for span in spans])
    below = [np.searchsorted(span, threshold, "right") for span, threshold in zip(spans, thresholds)]
    return _Cuts(nodes, starts + np.array(below, np.intp), thresholds, thresholds)


def _missing_to_a_side(problem: Problem, trials: ThresholdTrials) -> ThresholdTrials:
    """Try missing numbers above the cut, then below. Where a node has none, later ones will follow the larger side."""
    below, above, missing = problem.criterion.impurity.records(trials.sums)
    try_above = (missing > 0) | (above >= below)
    try_below = (missing > 0) | (above < below)
    originals, goes_below = np.nonzero(np.stack([try_above, try_below], axis=1))
    doubled = trials.take(originals)
    sums = doubled.sums[:, :MISSING_APART] + doubled.sums[:, MISSING_APART:] * np.array([goes_below, 1 - goes_below])
    return replace(doubled, sums=sums, missing_branch=np.where(goes_below, BELOW, ABOVE))
