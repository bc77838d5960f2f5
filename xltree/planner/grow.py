"""Grows the tree, a level at a time. textbook.py is the same method, a node at a time, written to be read."""

from dataclasses import dataclass, field
from functools import cache
from itertools import count, islice
from typing import NamedTuple

import numpy as np

from xltree.arrays import Array
from xltree.errors import InputError
from xltree.planner.flow import Flow, flow_on
from xltree.planner.problem import Problem
from xltree.planner.search.contest import Contest, attribute_contest
from xltree.planner.search.frontier import NONE, batches
from xltree.planner.splits import Router, Split
from xltree.planner.stopping import stop_after_search, stop_before_search
from xltree.planner.tally import Tally, tallies
from xltree.planner.tree import ROOT_ID, Node, Place, Stop, Tree, child_id

MAX_DEPTH, MAX_NODES = 300, 500_000
_MOST_PIECES = 10_000_000


@dataclass(eq=False)
class _Level:
    """Nodes whose children are not known yet. Lists follow the nodes."""

    tallies: list[Tally]
    predictions: list[float]
    ids: list[str]  # only where --split needs them
    stops: list[Stop | None] = field(default_factory=list)
    splits: list[Split | None] = field(default_factory=list)
    scores: list[Array | None] = field(default_factory=list)


class _Arrivals(NamedTuple):
    """What a level's nodes get from those above."""

    candidate: Array  # node × attribute: whether it may be asked
    may_miss: Array  # likewise: whether a missing number can reach the node
    flow: Flow  # the records, in the order of their nodes


def grow(problem: Problem) -> Tree:
    (root,) = grow_each(problem, np.zeros(len(problem.table), np.intp))
    return Tree(Place(root, problem.table))


def grow_each(problem: Problem, trees: Array) -> list[Node]:
    """Grow many trees at once, and give their roots. `trees` says which of them each record is for, in rising order."""
    level, arrivals = _roots(problem, trees)
    grown: list[_Level] = []
    while True:
        _decide(problem, level, arrivals, depth=len(grown))
        grown.append(level)
        if not any(level.splits):
            break
        router = Router(level.splits)
        _check_size(grown, coming=int(router.branches.sum()))
        arrivals = _passed_on(problem, arrivals, router)
        level = _children(problem, level, router, arrivals.flow)
    _check_forced_nodes_exist(problem, grown)
    return _assemble(grown)


def _roots(problem: Problem, trees: Array) -> tuple[_Level, _Arrivals]:
    flow = problem.everyone._replace(nodes=trees)
    roots = tallies(problem.table.target, flow, int(trees[-1]) + 1)
    every_attribute = np.ones((len(roots), len(problem.table.attributes)), bool)
    ids = [ROOT_ID] * len(roots) if problem.forced_splits else []
    predictions = [tally.prediction() for tally in roots]
    return _Level(roots, predictions, ids), _Arrivals(every_attribute, every_attribute, flow)


def _decide(problem: Problem, level: _Level, arrivals: _Arrivals, depth: int) -> None:
    """Give each node a split or a reason to stop."""
    # Most nodes of a large tree are small, and have the same few counts.
    stop_for = cache(lambda tally, can_ask: stop_before_search(problem, tally, depth, can_ask))
    has_attribute = np.asarray(arrivals.candidate.any(axis=1)).tolist()
    level.stops = list(map(stop_for, level.tallies, has_attribute))
    level.splits, level.scores = [None] * len(level.stops), [None] * len(level.stops)
    forced = problem.forced_among(enumerate(level.ids))
    for node in forced:
        if level.stops[node]:
            raise InputError(
                f"--split: node {level.ids[node]} is a leaf, being pure or stopped by an option. Choose another node."
            )
    still_open = np.flatnonzero([stop is None for stop in level.stops])
    for batch, frontier in batches(problem, arrivals.flow, still_open, forced):
        contest = attribute_contest(frontier, arrivals.candidate[batch])
        for node, scores in zip(batch.tolist(), contest.reported_scores()):
            level.scores[node] = scores
        _take_splits(level, batch, contest, _winners(level, batch, contest), arrivals.may_miss)


def _winners(level: _Level, batch: Array, contest: Contest) -> Array:
    """For each node of the batch: the attribute to split on; or NONE, and then the level is told why."""
    frontier, problem, winners = contest.frontier, contest.frontier.problem, contest.winners.copy()
    gains = contest.net_gain[np.arange(len(batch)), winners] * frontier.unit
    for position, (node, winner, gain) in enumerate(zip(batch.tolist(), winners.tolist(), gains.tolist())):
        if position in frontier.forced:
            winners[position] = attribute = frontier.forced[position].attribute
            if not contest.can_split[position, attribute]:
                name = problem.table.attribute_names[attribute]
                raise InputError(
                    f"--split: {name} cannot divide node {level.ids[node]} so, since too few of its records would "
                    "part from the rest. Choose another split."
                )
        elif stop := stop_after_search(problem, level.tallies[node], None if winner == NONE else gain):
            level.stops[node], winners[position] = stop, NONE
    return winners


def _take_splits(level: _Level, batch: Array, contest: Contest, winners: Array, may_miss: Array) -> None:
    for attribute in set(winners.tolist()) - {NONE}:
        positions = np.flatnonzero(winners == attribute)
        nodes = batch[positions]
        keeps_missing = (may_miss[nodes, attribute] | contest.frontier.problem.shares_missing).tolist()
        for node, split, keeps in zip(nodes.tolist(), contest.splits(positions, attribute), keeps_missing):
            level.splits[node] = split if keeps else split.without_missing()


def _passed_on(problem: Problem, arrivals: _Arrivals, router: Router) -> _Arrivals:
    attributes, parents = problem.table.attributes, router.parents
    flow, _ = flow_on(arrivals.flow.take((router.branches > 0).take(arrivals.flow.nodes)), router, attributes)
    if len(flow.rows) > _MOST_PIECES:
        raise InputError(
            "Sharing the missing values makes too many pieces of records. Use --max-depth or --missing fill."
        )
    children, asked = np.arange(len(parents)), router.attribute[parents]
    candidate, may_miss = arrivals.candidate[parents], arrivals.may_miss[parents]
    may_miss[children, asked] &= children - router.first_child[parents] == router.missing_branch[parents]
    if not problem.algorithm.two_way:
        # With a branch for each label, there is nothing left to ask of them. A number can be cut again.
        candidate[children, asked] = np.array([column.numeric for column in attributes])[asked]
    return _Arrivals(candidate, may_miss, flow.by_node())


def _children(problem: Problem, level: _Level, router: Router, flow: Flow) -> _Level:
    child_tallies = tallies(problem.table.target, flow, len(router.parents))
    inherited = [level.predictions[parent] for parent in router.parents.tolist()]
    predictions = list(map(cache(Tally.prediction), child_tallies, inherited))
    ids = []
    if problem.forced_splits:
        ids = [child_id(parent, branch) for parent, size in zip(level.ids, router.branches) for branch in range(size)]
    return _Level(child_tallies, predictions, ids)


def _check_size(grown: list[_Level], coming: int) -> None:
    if len(grown) > MAX_DEPTH or sum(len(level.tallies) for level in grown) + coming > MAX_NODES:
        raise InputError(
            f"The tree grows past {MAX_DEPTH} levels or {MAX_NODES:,} nodes, the most that xltree takes. "
            "Limit it with --max-depth or --min-leaf."
        )


def _check_forced_nodes_exist(problem: Problem, grown: list[_Level]) -> None:
    for node_id in problem.forced_splits:
        if not any(node_id in level.ids for level in grown):
            raise InputError(
                f"--split names node {node_id}, which this tree does not have. See `xltree tree` for its nodes."
            )


def _assemble(grown: list[_Level]) -> list[Node]:
    """From the deepest level up, since a node holds its children."""
    nodes: list[Node] = []
    first_serial = sum(len(level.tallies) for level in grown)
    for level in reversed(grown):
        first_serial -= len(level.tallies)
        below = iter(nodes)
        children = [tuple(islice(below, split.branches)) if split else () for split in level.splits]
        facts = zip(
            level.tallies, level.predictions, level.stops, level.splits, children, level.scores, count(first_serial)
        )
        nodes = list(map(Node._make, facts))
    return nodes
