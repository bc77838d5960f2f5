"""Scores the trials, and picks the best of each attribute and then the best attribute."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from xltree.arrays import Array
from xltree.planner import weka
from xltree.planner.criteria import CLEAN_BRANCH_WEIGHT, TIE, entropy_mass
from xltree.planner.search.frontier import Frontier
from xltree.planner.search.trials import Trials, find_trials
from xltree.planner.splits import Split

NONE = -1


@dataclass(frozen=True, eq=False)
class Scored:
    """One attribute's trials. Scores are in the frontier's unit."""

    frontier: Frontier
    trials: Trials

    @cached_property
    def records(self) -> Array:
        return self.frontier.problem.criterion.records(self.trials.sums)

    @cached_property
    def impurity(self) -> Array:
        mass = self.frontier.problem.criterion.mass(self.trials.sums).sum(axis=0)
        return np.asarray(np.maximum(mass, 0) / self.frontier.records[self.trials.nodes])

    @cached_property
    def gain(self) -> Array:
        gain = self.frontier.impurity[self.trials.nodes] - self.impurity
        return np.where(gain > 1e-14, gain, 0.0)

    @cached_property
    def split_info(self) -> Array:
        return np.asarray(entropy_mass(self.records) / self.frontier.records[self.trials.nodes])

    @cached_property
    def can_split(self) -> Array:
        problem = self.frontier.problem
        least = problem.options.min_leaf
        if problem.options.weka_rules and self.trials.details:
            return np.asarray(np.all(self.records[:2] >= weka.least_side(self.frontier)[self.trials.nodes], axis=0))
        large = np.count_nonzero(self.records >= least, axis=0)
        if problem.options.weka_rules or least == 1:
            return np.asarray(large > 1)
        return np.asarray((large > 1) & (large == np.count_nonzero(self.records, axis=0)))

    @cached_property
    def clean_and_mixed(self) -> tuple[Array, Array]:
        """How many branches have records and no errors, and how many have errors."""
        mixed = self.frontier.problem.criterion.mass(self.trials.sums) > 0
        return np.count_nonzero((self.records > 0) & ~mixed, axis=0), np.count_nonzero(mixed, axis=0)

    @cached_property
    def tie_break(self) -> Array | None:
        if self.frontier.problem.criterion.name != "error":
            return None
        clean, mixed = self.clean_and_mixed
        return np.asarray(CLEAN_BRANCH_WEIGHT * clean - mixed)

    @cached_property
    def contender(self) -> Array:
        return np.where(self.can_split, self.gain, -np.inf)

    @cached_property
    def best(self) -> Array:
        """Each node's best trial, or NONE."""
        nodes, count = self.trials.nodes, self.frontier.count
        if self.frontier.problem.options.weka_rules:
            return weka.scan(self.contender, nodes, count)
        tops = np.flatnonzero(top_scores(self.contender, nodes, count, TIE, self.tie_break))[::-1]
        best = np.full(count, NONE)
        best[nodes[tops]] = tops
        return best


def top_scores(scores: Array, groups: Array, count: int, tolerance: float, tie_break: Array | None) -> Array:
    """Which scores tie for the highest of their group, and then for the highest tie-break. Minus infinity is out."""
    highest = np.full(count, -np.inf)
    np.maximum.at(highest, groups, scores)
    top = (scores >= highest[groups] - tolerance) & (scores > -np.inf)
    if tie_break is None:
        return np.asarray(top)
    return top_scores(np.where(top, tie_break, -np.inf), groups, count, 0, None)


class Contest:
    """The attributes' best trials at some nodes. Arrays are node × attribute."""

    def __init__(self, frontier: Frontier, candidate: Array) -> None:
        self.frontier, self.candidate = frontier, candidate
        problem, shape = frontier.problem, candidate.shape
        self.impurity = np.repeat(frontier.impurity[:, None], shape[1], axis=1)
        self.gain, self.split_info, self.tie_break = np.zeros(shape), np.zeros(shape), np.zeros(shape)
        self.can_split, self.cuts = np.zeros(shape, bool), np.ones(shape)
        self._best: dict[int, tuple[Trials, Array]] = {}
        for attribute in np.flatnonzero(candidate.any(axis=0)).tolist():
            self._enter(attribute, Scored(frontier, find_trials(frontier, attribute)))
        self.penalty = np.log2(self.cuts) / frontier.records[:, None]
        self.net_gain = self.gain - self.penalty
        self.ratio = np.divide(self.net_gain, self.split_info, out=np.zeros(shape), where=self.split_info > 1e-12)
        self.eligible = self.valid = self.can_split & candidate
        self.average = np.full(frontier.count, np.nan)
        tolerance = TIE
        if problem.options.weka_rules:
            self.valid, self.average, self.eligible = weka.screen(problem, self.valid, self.net_gain, self.ratio)
            tolerance = weka.EPSILON
        self.contender = np.where(self.eligible, self.ratio if problem.criterion.by_ratio else self.gain, -np.inf)
        groups = np.repeat(np.arange(frontier.count), shape[1])
        tie_break = self.tie_break.ravel() if problem.criterion.name == "error" else None
        self.top = top_scores(self.contender.ravel(), groups, frontier.count, tolerance, tie_break).reshape(shape)
        self.winner = np.where(self.top.any(axis=1), np.argmax(self.top, axis=1), NONE)

    def _enter(self, attribute: int, scored: Scored) -> None:
        problem, trials = self.frontier.problem, scored.trials
        searched = is_searched(self.frontier, attribute)
        chosen = scored.best[scored.best != NONE] if searched else np.arange(len(trials.nodes))
        best = Scored(self.frontier, trials.take(chosen))
        at = best.trials.nodes, attribute
        self.impurity[at], self.gain[at], self.can_split[at] = best.impurity, best.gain, best.can_split
        if problem.criterion.by_ratio:
            self.split_info[at] = best.split_info
        if best.tie_break is not None:
            self.tie_break[at] = best.tie_break
        if problem.options.weka_rules and searched:
            self.cuts[at] = np.bincount(trials.nodes, scored.can_split)[best.trials.nodes]
        position = np.full(self.frontier.count, NONE)
        position[best.trials.nodes] = np.arange(len(chosen))
        self._best[attribute] = best.trials, position

    def split(self, node: int, attribute: int) -> Split:
        problem = self.frontier.problem
        trials, position = self._best[attribute]
        split = trials.split(position[node], problem)
        return weka.observed(problem, split) if problem.options.weka_rules and trials.details else split

    def scores(self) -> Array:
        """In the form of Node.scores, for every node."""
        unit = self.frontier.unit[:, None]
        scores = np.stack([self.impurity * unit, self.gain * unit, self.split_info, self.ratio], axis=2)
        return np.where(self.candidate[:, :, None], scores, np.nan)


def is_searched(frontier: Frontier, attribute: int) -> bool:
    """Whether the attribute has a choice of thresholds or subsets, rather than one way to split."""
    options, column = frontier.problem.options, frontier.problem.table.attributes[attribute]
    if not column.numeric:
        return options.two_way
    return options.thresholds == "best" or (options.two_way and bool(column.missing.any()))
