"""Every number behind a split, for the nodes whose working is shown."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from xltree.arrays import Array
from xltree.planner import weka
from xltree.planner.criteria import TIE, Criterion, entropy_term
from xltree.planner.grow import batches, forced_splits
from xltree.planner.search.contest import NONE, Contest, Scored, is_searched, top_scores
from xltree.planner.search.frontier import Frontier, Problem
from xltree.planner.search.trials import find_trials
from xltree.planner.splits import Condition, Path, Split
from xltree.planner.tree import Place, Tally, Tree, tallies

# A classroom table shows every threshold and subset; a larger one shows the best few.
CLASSROOM_RECORDS, MOST_SHOWN, BEST_FEW = 40, 40, 3


@dataclass(frozen=True)
class Group:
    """A branch, or the node before it is split."""

    condition: Condition | None
    tally: Tally
    terms: tuple[float, ...]
    impurity: float


@dataclass(frozen=True, eq=False)
class Trial:
    split: Split
    branches: tuple[Group, ...]
    impurity: float
    gain: float
    split_info: float
    clean_branches: int
    mixed_branches: int
    can_split: bool
    contender: float | None  # the score that it competes with, if it may
    tie_break: int | None  # if it ties for the best score, under `error`
    top: bool

    @property
    def share_terms(self) -> list[float]:
        """What each branch adds to the split info."""
        sizes = np.array([branch.tally.records for branch in self.branches])
        return list(entropy_term(sizes / max(1, sizes.sum())).tolist())


@dataclass(frozen=True, eq=False)
class Candidate:
    """An attribute at a node. `entry` is its best trial, ranked among the attributes; None if it has none."""

    attribute: int
    entry: Trial | None
    search: tuple[Trial, ...]  # the thresholds or subsets shown, ranked among themselves
    tried: int
    sorted_labels: bool  # whether there were too many subsets to try them all
    ratio: float
    # Under Weka's rules:
    cuts: int = 1
    penalty: float = 0
    net_gain: float = 0
    valid: bool = True
    averaged: bool = True

    @property
    def best(self) -> Trial:
        return next(trial for trial in self.search if trial.top)


@dataclass(frozen=True, eq=False)
class Working:
    place: Place
    before: Group
    candidates: tuple[Candidate, ...]
    winner: Candidate | None
    forced: bool
    average_gain: float | None
    least_side: float

    @property
    def used(self) -> Candidate | None:
        split = self.place.node.split
        return next((entry for entry in self.candidates if split and entry.attribute == split.attribute), None)


def without_search(problem: Problem, place: Place) -> Working:
    """For a root that is a leaf before any split is sought."""
    return Working(place, score_group(problem.criterion, place.node.tally), (), None, False, None, 0)


def most_shown(problem: Problem) -> int:
    return MOST_SHOWN if len(problem.table) <= CLASSROOM_RECORDS else BEST_FEW


def score_group(criterion: Criterion, tally: Tally, condition: Condition | None = None) -> Group:
    if criterion.numeric:
        return Group(condition, tally, (), tally.variance)
    counts = np.array(tally.counts, float)
    terms = criterion.term(counts / max(tally.records, 1)).tolist() if criterion.term else []
    return Group(condition, tally, tuple(terms), float(criterion.impurity(counts)))


def explain(problem: Problem, tree: Tree) -> Iterator[list[Working]]:
    """Level by level, the working of each node at which a split was sought."""
    forced = forced_splits(problem)
    for depth, nodes in enumerate(tree.trace(problem.table)):
        searched = {
            position: place.node.scores
            for position, place in enumerate(tree.places)
            if place.depth == depth and place.node.scores is not None
        }
        if not searched:
            return
        rows = np.argsort(nodes, kind="stable")
        workings = []
        for batch, frontier in batches(problem, rows, nodes[rows], np.array(list(searched))):
            places = [tree.places[position] for position in batch]
            contest = Contest(frontier, ~np.isnan([searched[position][:, 0] for position in batch]))
            columns = [_candidates(contest, places, attribute) for attribute in range(contest.candidate.shape[1])]
            least_sides = weka.least_side(frontier) if problem.options.weka_rules else np.zeros(len(batch))
            for node, place in enumerate(places):
                workings.append(
                    Working(
                        place,
                        score_group(problem.criterion, place.node.tally),
                        tuple(column[node] for column in columns if node in column),
                        columns[contest.winner[node]][node] if contest.winner[node] != NONE else None,
                        place.id in forced,
                        _finite(contest.average[node]),
                        float(least_sides[node]),
                    )
                )
        yield workings


def _finite(value: float) -> float | None:
    return float(value) if np.isfinite(value) else None


def _candidates(contest: Contest, places: list[Place], attribute: int) -> dict[int, Candidate]:
    frontier, problem = contest.frontier, contest.frontier.problem
    scored = Scored(frontier, find_trials(frontier, attribute))
    bounds = np.searchsorted(scored.trials.nodes, np.arange(frontier.count + 1))
    averaged = bool(weka.averaged(problem)[attribute])
    candidates = {}
    for node in np.flatnonzero(contest.candidate[:, attribute]).tolist():
        at, own = (node, attribute), np.arange(bounds[node], bounds[node + 1])
        search: tuple[Trial, ...] = ()
        if not is_searched(frontier, attribute):
            entry = _trial(scored, own[0], places[node]) if len(own) else None
        elif scored.best[node] == NONE:
            entry = None
        else:
            search = _search(scored, own, places[node])
            entry = next(trial for trial in search if trial.top)
            # One way to split two labels is no search. A lone threshold still is: it was read off the data.
            if len(own) == 1 and not problem.table.attributes[attribute].numeric:
                search = ()
        if entry:
            ties = contest.contender[at] >= contest.contender[node].max() - TIE and contest.eligible[at]
            tie_break = int(contest.tie_break[at]) if ties else None
            contender = _finite(contest.contender[at])
            entry = replace(entry, contender=contender, tie_break=tie_break, top=bool(contest.top[at]))
        candidates[node] = Candidate(
            attribute,
            entry,
            search,
            len(own),
            scored.trials.used_order(own),
            float(contest.ratio[at]),
            int(contest.cuts[at]),
            float(contest.penalty[at]),
            float(contest.net_gain[at]),
            bool(contest.valid[at]),
            averaged,
        )
    return candidates


def _search(scored: Scored, own: Array, place: Place) -> tuple[Trial, ...]:
    problem = scored.frontier.problem
    best = scored.best[scored.trials.nodes[own[0]]]
    tolerance = weka.EPSILON if problem.options.weka_rules else TIE
    if problem.options.weka_rules:
        # The sheet takes the first gain within the tolerance of the highest. Weka's scan can pass over such a one.
        own = own[(own >= best) | (scored.contender[own] < scored.contender[own].max() - tolerance)]
    if len(own) > most_shown(problem):
        leading = own[np.argsort(-scored.contender[own], kind="stable")]
        own = np.sort([best, *leading[leading != best][: BEST_FEW - 1]])
    groups = np.zeros(len(own), np.intp)
    ties = top_scores(scored.contender[own], groups, 1, tolerance, None)
    tie_break = None if scored.tie_break is None else scored.tie_break[own]
    tops = top_scores(scored.contender[own], groups, 1, tolerance, tie_break)
    return tuple(
        replace(
            _trial(scored, trial, place),
            tie_break=int(tie_break[position]) if tie_break is not None and ties[position] else None,
            top=bool(tops[position]),
        )
        for position, trial in enumerate(own)
    )


def _trial(scored: Scored, trial: int, place: Place) -> Trial:
    problem = scored.frontier.problem
    split = scored.trials.split(trial, problem)
    if any(own.attribute == problem.table.attribute_names[split.attribute] and not own.missing for own in place.path):
        split = split.without_missing()
    return spell_out(scored, trial, split, place.path)


def spell_out(scored: Scored, trial: int, split: Split, path: Path = ()) -> Trial:
    """A trial's numbers, before it is ranked against any other."""
    frontier, problem = scored.frontier, scored.frontier.problem
    node = scored.trials.nodes[trial]
    column = problem.table.attributes[split.attribute]
    rows = _rows_of(frontier, node)
    groups = tallies(problem.table.target, rows, split.route(column.data[rows]), split.branches)
    conditions = split.conditions(column, path)
    branches = tuple(score_group(problem.criterion, tally, condition) for tally, condition in zip(groups, conditions))
    return Trial(
        split,
        branches,
        sum(branch.tally.records * branch.impurity for branch in branches) / len(rows),
        float(scored.gain[trial] * frontier.unit[node]),
        float(scored.split_info[trial]),
        int(scored.clean_and_mixed[0][trial]),
        int(scored.clean_and_mixed[1][trial]),
        bool(scored.can_split[trial]),
        _finite(scored.contender[trial]),
        None,
        False,
    )


def _rows_of(frontier: Frontier, node: int) -> Array:
    return frontier.rows[frontier.starts[node] : frontier.starts[node] + frontier.records[node]]
