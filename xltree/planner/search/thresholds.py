"""The ways to cut a number."""

import math
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from xltree.arrays import Array
from xltree.choices import Statistic
from xltree.planner.criteria import TIE
from xltree.planner.problem import Problem
from xltree.planner.search.frontier import Frontier
from xltree.planner.search.shortlist import Shortlist
from xltree.planner.search.trials import Trials
from xltree.planner.splits import ABOVE, BELOW, MISSING_APART, NO_BRANCH, Split
from xltree.quantities import Quantity, to_the_millisecond
from xltree.table.statistics import NEARLY_HALF, SAFE_DIGITS, Rounding, cut_rounding, magnitude, statistic


@dataclass(frozen=True, eq=False)
class ThresholdTrials(Trials):
    low: Array  # the values on either side of the cut
    high: Array
    missing_branch: Array
    quantity: Quantity

    @property
    def numeric(self) -> bool:
        return True

    def take(self, chosen: Array) -> Self:
        trials = super().take(chosen)
        return replace(trials, low=self.low[chosen], high=self.high[chosen], missing_branch=self.missing_branch[chosen])

    def splits(self) -> list[Split]:
        attribute, branches = self.attribute, self.branches
        cuts = zip(self.low.tolist(), self.high.tolist(), self.missing_branch.tolist())
        return [Split(attribute, branches, midpoint(low, high, self.quantity), missing) for low, high, missing in cuts]


class _Cuts(NamedTuple):
    nodes: Array
    ends: Array  # where, among the frontier's sorted records, the branch below each cut ends
    low: Array
    high: Array


def halfway(low: float, high: float, quantity: Quantity) -> float:
    """In the 15 digits that survive in a COUNTIFS criterion."""
    middle = float(f"{(low + high) / 2:.15g}")
    if quantity is not Quantity.NUMBERS and math.isfinite(middle):
        middle = to_the_millisecond(middle)
    return middle if low <= middle < high else low


def midpoint(low: float, high: float, quantity: Quantity) -> float:
    """Halfway, rounded up to the digits that are free of noise, so that a value that is halfway on paper goes below.

    With all 15 digits, that value could be just above, where LibreOffice takes it for equal and Python does not.
    """
    if quantity is Quantity.NUMBERS and low < high:
        decimals = SAFE_DIGITS - magnitude(max(-low, high))
        raised = round((low + high) / 2 + NEARLY_HALF * 10.0**-decimals, decimals) + 0.0
        if low <= raised < high:
            return raised
    return halfway(low, high, quantity)


def moved_to_observed(problem: Problem, split: Split) -> Split:
    """With its threshold moved down to a value that occurs in the training table."""
    values = problem.sorted_column(split.attribute).values
    return split._replace(threshold=float(values[values.searchsorted(split.threshold, "right") - 1]))


def threshold_trials(frontier: Frontier, attribute: int, shortlist: Shortlist | None = None) -> ThresholdTrials:
    problem = frontier.problem
    column = problem.table.attributes[attribute]
    positions, values = frontier.in_order(attribute)
    has_missing = bool(column.missing.any())
    known = frontier.sizes
    if has_missing:
        known = known - np.bincount(frontier.nodes[np.isnan(values)], minlength=frontier.count)
    ordered, running = _Ordered(frontier, positions, values, known), frontier.running_sums(positions)
    if kind := problem.options.thresholds.statistic:
        cuts = ordered.cuts_at(ordered.statistics(kind, cut_rounding(column)))
    else:
        is_cut = ordered.is_last_below_a_cut()
        cuts = ordered.cuts_after(shortlist.among(is_cut, running) if shortlist and not has_missing else is_cut)
    forced = {node: cut for node, (of, cut) in frontier.forced.items() if of == attribute and cut is not None}
    if forced:
        cuts = _with_others(cuts, ordered.cuts_at(forced))

    up_to_cut = running.take(cuts.ends, axis=1)
    up_to_missing = running[:, frontier.starts + known]
    sums = np.empty((len(running), 3 if has_missing else 2, len(cuts.nodes)))
    np.subtract(up_to_cut, running[:, frontier.starts].take(cuts.nodes, axis=1), out=sums[:, BELOW])
    np.subtract(up_to_missing.take(cuts.nodes, axis=1), up_to_cut, out=sums[:, ABOVE])
    if has_missing:
        sums[:, MISSING_APART] = (running[:, frontier.starts + frontier.sizes] - up_to_missing).take(cuts.nodes, axis=1)

    missing_branch = np.full(len(cuts.nodes), MISSING_APART if has_missing else NO_BRANCH, np.int8)
    trials = ThresholdTrials(attribute, cuts.nodes, sums, cuts.low, cuts.high, missing_branch, column.quantity)
    return _missing_to_a_side(problem, trials) if has_missing and problem.algorithm.two_way else trials


@dataclass(frozen=True, eq=False)
class _Ordered:
    """A frontier's records, by node and then by rising value."""

    frontier: Frontier
    positions: Array
    values: Array
    known: Array  # for each node: how many have a value

    def is_last_below_a_cut(self) -> Array:
        frontier, values, problem = self.frontier, self.values, self.frontier.problem
        rules = problem.algorithm.cuts
        # Added rather than subtracted, as Weka does: a gap of exactly the least then rounds the same way.
        is_last_below = np.append(
            (values[:-1] + rules.least_gap if rules.least_gap else values[:-1]) < values[1:], False
        )
        is_last_below[frontier.starts[1:] - 1] = False
        if rules.known_against_missing and not problem.shares_missing:
            has_both = (self.known > 0) & (self.known < frontier.sizes)
            is_last_below[(frontier.starts + self.known)[has_both] - 1] = True
        return is_last_below

    def cuts_after(self, is_last_below: Array) -> _Cuts:
        lasts = np.flatnonzero(is_last_below)
        ends = lasts + 1
        return _Cuts(self.frontier.nodes.take(lasts), ends, self.values.take(lasts), self.values.take(ends))

    def cuts_at(self, thresholds: dict[int, float]) -> _Cuts:
        """`thresholds` go by node."""
        nodes, cuts = np.array(list(thresholds), np.intp), np.array(list(thresholds.values()))
        below = [np.searchsorted(self.values[self._span(node)], cut, "right") for node, cut in thresholds.items()]
        return _Cuts(nodes, self.frontier.starts[nodes] + np.array(below, np.intp), cuts, cuts)

    def statistics(self, kind: Statistic, rounding: Rounding) -> dict[int, float]:
        weights, thresholds = self.frontier.flow.weights, {}
        for node in np.flatnonzero(self.known).tolist():
            span = self._span(node)
            of_span = None if weights is None else weights[self.positions[span]]
            thresholds[node] = statistic(kind, self.values[span], of_span, rounding)
        return thresholds

    def _span(self, node: int) -> slice:
        return slice(self.frontier.starts[node], self.frontier.starts[node] + self.known[node])


def _with_others(cuts: _Cuts, others: _Cuts) -> _Cuts:
    """At the nodes of `others`, just those."""
    stays = ~np.isin(cuts.nodes, others.nodes)
    joined = _Cuts(*(np.concatenate([part[stays], other]) for part, other in zip(cuts, others)))
    order = np.argsort(joined.nodes, kind="stable")
    return _Cuts(*(part[order] for part in joined))


def _missing_to_a_side(problem: Problem, trials: ThresholdTrials) -> ThresholdTrials:
    """Try missing numbers above the cut, then below. Where a node has none, later ones will follow the larger side."""
    below, above, missing = problem.criterion.impurity.records(trials.sums)
    try_above = (missing > TIE) | (above >= below)
    try_below = (missing > TIE) | (above < below)
    originals, goes_below = np.nonzero(np.stack([try_above, try_below], axis=1))
    doubled = trials.take(originals)
    sums = doubled.sums[:, :MISSING_APART] + doubled.sums[:, MISSING_APART:] * np.array([goes_below, 1 - goes_below])
    return replace(doubled, sums=sums, missing_branch=np.where(goes_below, BELOW, ABOVE))
