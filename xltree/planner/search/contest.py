"""The attributes compete at each node, each with its best trial."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from xltree.arrays import Array
from xltree.planner.criteria import GAIN, Division, Score
from xltree.planner.search.frontier import NONE, Frontier
from xltree.planner.search.ranking import OUT, Ranks, first_in_group, rank
from xltree.planner.search.scoring import ScoredTrials, is_searched, try_attribute
from xltree.planner.search.screening import counts_towards_average
from xltree.planner.search.shortlist import Shortlist
from xltree.planner.search.thresholds import moved_to_observed
from xltree.planner.search.trials import Trials, given_trial
from xltree.planner.splits import Split


@dataclass(frozen=True, eq=False)
class Entry:
    """One attribute's best trial, at each node where it has one. Arrays follow those trials."""

    scored: ScoredTrials
    cuts: Array | None = None  # how many thresholds it was chosen from, where that choice has a cost

    @property
    def nodes(self) -> Array:
        return self.scored.trials.nodes

    @cached_property
    def mdl_cost(self) -> Array:
        if self.cuts is None:
            return np.zeros(len(self.nodes))
        return np.asarray(np.log2(self.cuts) / self.scored.division.all_records)

    @cached_property
    def net(self) -> Division:
        """Scores that build on the gain take it after the MDL cost."""
        division = self.scored.division
        return division if self.cuts is None else division.given({GAIN: division[GAIN] - self.mdl_cost})

    def score(self, score: Score) -> Any:
        """The gain itself is given before the MDL cost."""
        return self.scored.division[GAIN] if score is GAIN else self.net[score]

    def trial_at(self, node: int) -> int:
        """Its position among the trials, or NONE."""
        return int(self.trial_of_node[node])

    @cached_property
    def trial_of_node(self) -> Array:
        trials = np.full(self.scored.frontier.count, NONE)
        trials[self.nodes] = np.arange(len(self.nodes))
        return trials


@dataclass(frozen=True, eq=False)
class Contest:
    """Arrays are node × competitor, in the frontier's unit."""

    frontier: Frontier
    candidate: Array  # who takes part
    entries: Mapping[int, Entry]
    # Where several competitors are cuts or subsets of one attribute, each competitor's attribute.
    attributes: Sequence[int] = ()

    @cached_property
    def can_split(self) -> Array:
        return np.asarray(self._by_competitor(lambda entry: entry.scored.can_split, False) & self.candidate)

    @cached_property
    def net_gain(self) -> Array:
        return self._by_competitor(lambda entry: entry.net[GAIN], 0.0)

    @cached_property
    def valid(self) -> Array:
        """A threshold that is charged for must have some gain left."""
        is_charged = self._by_competitor(lambda entry: entry.cuts is not None, False)
        has_gain = self.net_gain > self.frontier.problem.algorithm.tolerance
        return np.asarray(self.can_split & (has_gain | ~is_charged))

    @cached_property
    def finalists(self) -> Array:
        """Of an attribute's several cuts or subsets, only the best goes on, if another score then decides."""
        criterion = self.frontier.problem.criterion
        has_heats = self.attributes and criterion.picks_trial is not criterion.picks_attribute
        return np.asarray(self.valid & self._best_of_attribute) if has_heats else self.valid

    @cached_property
    def is_averaged(self) -> Array:
        """Who would count towards the average gain. An attribute with several cuts counts once, by its best."""
        problem, (nodes, competitors) = self.frontier.problem, self.candidate.shape
        if not problem.average_gain:
            return np.zeros((nodes, competitors), bool)
        if not self.attributes:
            return np.tile(counts_towards_average(problem, problem.average_gain), (nodes, 1))
        firsts = first_in_group(self._best_of_attribute.ravel(), self._heats.ravel(), int(self._heats.max()) + 1)
        return np.isin(np.arange(nodes * competitors), firsts).reshape(nodes, competitors)

    @cached_property
    def average_gain(self) -> Array:
        """For each node; NaN where there is nothing to average, or no such rule."""
        problem = self.frontier.problem
        if not problem.average_gain:
            return np.full(self.frontier.count, np.nan)
        counted = self.valid & self.is_averaged
        total = (self.net_gain * counted).sum(axis=1)
        return np.where(counted.any(axis=1), total / np.maximum(counted.sum(axis=1), 1), np.nan)

    @cached_property
    def contenders(self) -> Array:
        """The score that each competes with."""
        problem = self.frontier.problem
        scores, may_compete = self.score(problem.criterion.picks_attribute), self.finalists
        if rule := problem.average_gain:
            may_compete = may_compete & (self.net_gain >= self.average_gain[:, None] - rule.slack)
        if problem.algorithm.needs_gain:
            may_compete = may_compete & (scores > problem.algorithm.tolerance)
        return np.where(may_compete, scores, OUT)

    @cached_property
    def ranks(self) -> Ranks:
        problem, (nodes, competitors) = self.frontier.problem, self.candidate.shape
        tie_break = problem.criterion.tie_break
        tie_breaks = self.score(tie_break).ravel() if tie_break else None
        groups = np.repeat(np.arange(nodes), competitors)
        tied, top = rank(self.contenders.ravel(), groups, nodes, problem.algorithm.tolerance, tie_breaks)
        return Ranks(tied.reshape(nodes, competitors), top.reshape(nodes, competitors))

    @cached_property
    def winners(self) -> Array:
        """For each node: the first of the top competitors, or NONE."""
        return np.where(self.ranks.top.any(axis=1), np.argmax(self.ranks.top, axis=1), NONE)

    def score(self, score: Score) -> Array:
        """A competitor with no trial scores as a split that divides nothing."""
        return self._by_competitor(lambda entry: entry.score(score), self._undivided[score][:, None])

    def reported_scores(self) -> Array:
        """Node.scores, for every node."""
        scores = np.stack([self.score(score) for score in self.frontier.problem.criterion.reported], axis=2)
        return np.where(self.candidate[:, :, None], scores * self.frontier.unit[:, None, None], np.nan)

    def splits(self, nodes: Array, competitor: int) -> list[Split]:
        """A competitor's split at each of some nodes."""
        problem, entry = self.frontier.problem, self.entries[competitor]
        splits = entry.scored.trials.take(entry.trial_of_node[nodes]).splits()
        if entry.scored.trials.numeric and problem.algorithm.cuts.moves_to_observed:
            given = {node for node, forced in self.frontier.forced.items() if forced.threshold is not None}
            splits = [
                split if node in given else moved_to_observed(problem, split)
                for node, split in zip(nodes.tolist(), splits)
            ]
        return [split.sharing(entry.scored.has_unknown) for split in splits] if problem.shares_missing else splits

    @cached_property
    def _heats(self) -> Array:
        """A number for each node's each attribute."""
        return np.asarray(np.arange(self.frontier.count)[:, None] * (max(self.attributes) + 1) + self.attributes)

    @cached_property
    def _best_of_attribute(self) -> Array:
        problem, heats = self.frontier.problem, self._heats.ravel()
        scores = np.where(self.valid, self.score(problem.criterion.picks_trial), OUT)
        ranks = rank(scores.ravel(), heats, int(heats.max()) + 1, problem.algorithm.tolerance, None)
        return ranks.tied.reshape(scores.shape)

    @cached_property
    def _undivided(self) -> Division:
        totals = self.frontier.totals
        everything_one_way = np.stack([totals, np.zeros_like(totals)], axis=1)
        return ScoredTrials(self.frontier, Trials(NONE, np.arange(self.frontier.count), everything_one_way)).division

    def _by_competitor(self, values_of: Callable[[Entry], Any], otherwise: Any) -> Array:
        values = np.full(self.candidate.shape, otherwise)
        for competitor, entry in self.entries.items():
            values[entry.nodes, competitor] = values_of(entry)
        return values


def best_entry(scored: ScoredTrials) -> Entry:
    problem, trials = scored.frontier.problem, scored.trials
    if not is_searched(problem, trials.attribute):
        return Entry(scored)
    best = scored.take(scored.best[scored.best != NONE])
    if trials.numeric and problem.algorithm.cuts.mdl_cost:
        allowed_cuts = np.bincount(trials.nodes, scored.can_split)
        return Entry(best, allowed_cuts[best.trials.nodes])
    return Entry(best)


def attribute_contest(frontier: Frontier, candidate: Array) -> Contest:
    """`candidate` is node × attribute."""
    tried = np.flatnonzero(candidate.any(axis=0)).tolist()
    shortlist = Shortlist.if_possible(frontier)
    entries = {attribute: best_entry(try_attribute(frontier, attribute, shortlist)) for attribute in tried}
    return Contest(frontier, candidate, entries, frontier.problem.made_from)


def given_contest(frontier: Frontier, splits: Sequence[Split]) -> Contest:
    """Among splits that somebody else has chosen, at a frontier's only node."""
    entries = [Entry(ScoredTrials(frontier, given_trial(frontier, split))) for split in splits]
    attributes = [split.attribute for split in splits]
    return Contest(frontier, np.ones((1, len(splits)), bool), dict(enumerate(entries)), attributes)
