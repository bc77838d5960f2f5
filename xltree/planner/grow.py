"""Grows the tree, a level at a time. textbook.py is the same method, a node at a time, written to be read."""

from dataclasses import dataclass
from functools import cache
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


@dataclass(slots=True)
class _Bud:
    """A node whose children are not known yet."""

    id: str
    tally: Tally
    prediction: float
    stop: Stop | None = None
    split: Split | None = None
    scores: Array | None = None


class _Level(NamedTuple):
    depth: int
    buds: list[_Bud]
    candidate: Array  # bud × attribute: whether it may be asked
    may_miss: Array  # likewise: whether a missing number can reach the bud
    flow: Flow  # the records, in the order of their buds


def grow(problem: Problem) -> Tree:
    (root,) = grow_each(problem, np.zeros(len(problem.table), np.intp))
    return Tree(Place(root, problem.table))


def grow_each(problem: Problem, trees: Array) -> list[Node]:
    """Grow many trees at once, and give their roots. `trees` says which of them each record is for, in rising order."""
    level = _root_level(problem, trees)
    grown: list[list[_Bud]] = []
    while True:
        _decide(problem, level)
        grown.append(level.buds)
        if not any(bud.split for bud in level.buds):
            break
        _check_size(grown)
        level = _next_level(problem, level)
    _check_forced_nodes_exist(problem, grown)
    return _assemble(grown)


def _root_level(problem: Problem, trees: Array) -> _Level:
    flow = problem.everyone._replace(nodes=trees)
    roots = tallies(problem.table.target, flow, int(trees[-1]) + 1)
    every_attribute = np.ones((len(roots), len(problem.table.attributes)), bool)
    buds = [_Bud(ROOT_ID, tally, tally.prediction()) for tally in roots]
    return _Level(0, buds, every_attribute, every_attribute, flow)


def _decide(problem: Problem, level: _Level) -> None:
    """Give each bud a split or a reason to stop."""
    has_attribute = np.asarray(level.candidate.any(axis=1)).tolist()
    # Most nodes of a large tree are small, and have the same few counts.
    stop_for = cache(lambda tally, can_ask: stop_before_search(problem, tally, level.depth, can_ask))
    for bud, can_ask in zip(level.buds, has_attribute):
        bud.stop = stop_for(bud.tally, can_ask)
        if bud.stop and bud.id in problem.forced_splits:
            raise InputError(
                f"--split: node {bud.id} is a leaf, being pure or stopped by an option. Choose another node."
            )
    still_open = np.flatnonzero([bud.stop is None for bud in level.buds])
    ids = [bud.id for bud in level.buds if bud.stop is None]
    for batch, frontier in batches(problem, level.flow, still_open, ids):
        contest = attribute_contest(frontier, level.candidate[batch])
        _take_winners(contest, [level.buds[position] for position in batch.tolist()], level.may_miss[batch])


def _take_winners(contest: Contest, buds: list[_Bud], may_miss: Array) -> None:
    problem, scores = contest.frontier.problem, contest.reported_scores()
    gains = contest.net_gain[np.arange(len(buds)), contest.winners] * contest.frontier.unit
    winners = contest.winners.copy()
    for node, (bud, winner, gain) in enumerate(zip(buds, winners.tolist(), gains.tolist())):
        bud.scores = scores[node]
        if bud.id in problem.forced_splits:
            winners[node] = winner = problem.forced_splits[bud.id].attribute
            if not contest.can_split[node, winner]:
                name = problem.table.attribute_names[winner]
                raise InputError(
                    f"--split: {name} cannot divide node {bud.id} so, since too few of its records would part from "
                    "the rest. Choose another split."
                )
        elif stop := stop_after_search(problem, bud.tally, None if winner == NONE else gain):
            bud.stop, winners[node] = stop, NONE
    for winner in set(winners.tolist()) - {NONE}:
        nodes = np.flatnonzero(winners == winner)
        keeps_missing = (may_miss[nodes, winner] | problem.shares_missing).tolist()
        for node, split, keeps in zip(nodes.tolist(), contest.splits(nodes, winner), keeps_missing):
            buds[node].split = split if keeps else split.without_missing()


def _next_level(problem: Problem, level: _Level) -> _Level:
    table, router = problem.table, Router([bud.split for bud in level.buds])
    flow, _ = flow_on(level.flow.take(router.branches[level.flow.nodes] > 0), router, table.attributes)
    if len(flow.rows) > _MOST_PIECES:
        raise InputError(
            "Sharing the missing values makes too many pieces of records. Use --max-depth or --missing fill."
        )

    parents = np.repeat(np.arange(len(level.buds)), router.branches)
    children = np.arange(len(parents))
    branches, asked = children - router.first_child[parents], router.attribute[parents]
    candidate, may_miss = level.candidate[parents], level.may_miss[parents]
    may_miss[children, asked] &= branches == router.missing_branch[parents]
    if not problem.algorithm.two_way:
        # With a branch for each label, there is nothing left to ask of them. A number can be cut again.
        candidate[children, asked] = np.array([column.numeric for column in table.attributes])[asked]

    buds = []
    child_tallies = tallies(table.target, flow, len(children))
    for position, branch, tally in zip(parents.tolist(), branches.tolist(), child_tallies):
        parent = level.buds[position]
        buds.append(_Bud(child_id(parent.id, branch), tally, tally.prediction(if_empty=parent.prediction)))
    return _Level(level.depth + 1, buds, candidate, may_miss, flow.by_node())


def _check_size(grown: list[list[_Bud]]) -> None:
    coming = sum(bud.split.branches for bud in grown[-1] if bud.split)
    if len(grown) > MAX_DEPTH or sum(map(len, grown)) + coming > MAX_NODES:
        raise InputError(
            f"The tree grows past {MAX_DEPTH} levels or {MAX_NODES:,} nodes, the most that xltree takes. "
            "Limit it with --max-depth or --min-leaf."
        )


def _check_forced_nodes_exist(problem: Problem, grown: list[list[_Bud]]) -> None:
    for node_id in problem.forced_splits:
        if not any(bud.id == node_id for buds in grown for bud in buds):
            raise InputError(
                f"--split names node {node_id}, which this tree does not have. See `xltree tree` for its nodes."
            )


def _assemble(grown: list[list[_Bud]]) -> list[Node]:
    """From the deepest level up, since a node holds its children."""
    below: list[Node] = []
    first_serial = sum(map(len, grown))
    for buds in reversed(grown):
        first_serial -= len(buds)
        nodes, taken = [], 0
        for serial, bud in enumerate(buds, first_serial):
            children = tuple(below[taken : taken + bud.split.branches]) if bud.split else ()
            taken += len(children)
            nodes.append(Node(bud.tally, bud.prediction, bud.stop, bud.split, children, bud.scores, serial))
        below = nodes
    return below
