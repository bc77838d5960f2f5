"""Grows the tree, a level at a time."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from xltree.arrays import Array
from xltree.errors import InputError
from xltree.planner.criteria import TIE
from xltree.planner.search.contest import NONE, Contest
from xltree.planner.search.frontier import Frontier, Problem
from xltree.planner.splits import Router, Split
from xltree.planner.tree import Node, Place, Stop, Tally, Tree, tallies
from xltree.table.spelling import find_name

MAX_DEPTH, MAX_NODES = 300, 500_000
# The most numbers that one attribute's trials may hold at a time.
_BATCH = 4_000_000


@dataclass
class _Level:
    ids: list[str]
    tallies: list[Tally]
    predictions: list[float]
    candidate: Array  # node × attribute
    may_miss: Array  # likewise: whether a missing number can reach the node
    rows: Array
    nodes: Array
    stops: list[Stop | None] = field(default_factory=list)
    splits: list[Split | None] = field(default_factory=list)
    scores: dict[int, Array] = field(default_factory=dict)


def grow(problem: Problem) -> Tree:
    table = problem.table
    forced = forced_splits(problem)
    rows, nodes = np.arange(len(table)), np.zeros(len(table), np.intp)
    root = tallies(table.target, rows, nodes, 1)
    every = np.ones((1, len(table.attributes)), bool)
    levels = [_Level(["1"], root, [root[0].prediction()], every, every, rows, nodes)]
    while _decide(problem, levels[-1], len(levels) - 1, forced):
        size = sum(len(level.ids) for level in levels) + sum(split.branches for split in levels[-1].splits if split)
        if len(levels) > MAX_DEPTH or size > MAX_NODES:
            raise InputError(
                f"The tree grows past {MAX_DEPTH} levels or {MAX_NODES:,} nodes, the most that xltree takes. "
                "Limit it with --max-depth or --min-leaf."
            )
        levels.append(_next_level(problem, levels[-1]))
    for missed in forced:
        raise InputError(
            f"--split names node {missed}, which this tree does not have. See `xltree tree` for its nodes."
        )
    return Tree(Place(_assemble(levels), table))


def forced_splits(problem: Problem) -> dict[str, int]:
    names = problem.table.attribute_names
    return {
        "1" if node.lower() == "root" else node: names.index(find_name(typed, names, "attribute", numbered=False))
        for node, typed in problem.options.split.items()
    }


def stop_before_search(problem: Problem, tally: Tally, depth: int, has_candidate: bool) -> Stop | None:
    options = problem.options
    if not tally.records:
        return Stop.EMPTY
    if tally.pure:
        return Stop.PURE
    if not has_candidate:
        return Stop.NO_ATTRIBUTE
    if depth == options.max_depth:
        return Stop.MAX_DEPTH
    if tally.records < problem.min_split:
        return Stop.MIN_SPLIT
    if tally.counts and max(tally.counts) / tally.records >= options.min_purity - TIE:
        return Stop.MIN_PURITY
    return None


def batches(problem: Problem, rows: Array, nodes: Array, wanted: Array) -> Iterator[tuple[Array, Frontier]]:
    """Frontiers over the `wanted` nodes, each small enough to search in memory. `nodes` is sorted."""
    widest = max(2, *(len(column.labels) for column in problem.table.attributes))
    if problem.options.two_way:
        widest = max(2 * widest, 2 ** min(widest, 10))
    step = max(1, _BATCH // (widest * max(3, len(problem.table.target.labels))))
    for start in range(0, len(wanted), step):
        batch = wanted[start : start + step]
        position = np.full(nodes[-1] + 1, NONE)
        position[batch] = np.arange(len(batch))
        inside = position[nodes] != NONE
        yield batch, Frontier(problem, rows[inside], position[nodes[inside]], len(batch))


def _decide(problem: Problem, level: _Level, depth: int, forced: dict[str, int]) -> bool:
    """Give each node a split or a reason to stop, and say whether any is split. Takes used entries out of `forced`."""
    has_candidate = np.asarray(level.candidate.any(axis=1)).tolist()
    level.stops = [stop_before_search(problem, tally, depth, some) for tally, some in zip(level.tallies, has_candidate)]
    level.splits = [None] * len(level.ids)
    open_nodes = np.flatnonzero([stop is None for stop in level.stops])
    for batch, frontier in batches(problem, level.rows, level.nodes, open_nodes):
        contest = Contest(frontier, level.candidate[batch])
        level.scores |= zip(batch.tolist(), contest.scores())
        gains = contest.net_gain[np.arange(len(batch)), contest.winner]
        too_little = (gains + TIE) * frontier.unit < problem.options.min_gain
        for position, (node, winner) in enumerate(zip(batch.tolist(), contest.winner.tolist())):
            if level.ids[node] in forced:
                winner = forced.pop(level.ids[node])
                if not (contest.can_split & contest.candidate)[position, winner]:
                    name = problem.table.attribute_names[winner]
                    raise InputError(f"--split: {name} cannot divide node {level.ids[node]}. Choose another attribute.")
            elif winner == NONE or too_little[position]:
                level.stops[node] = Stop.NO_SPLIT if winner == NONE else Stop.MIN_GAIN
                continue
            split = contest.split(position, winner)
            level.splits[node] = split if level.may_miss[node, winner] else split.without_missing()
    for leaf in forced.keys() & level.ids:
        raise InputError(f"--split: node {leaf} is a leaf, being pure or stopped by an option. Choose another node.")
    return any(level.splits)


def _next_level(problem: Problem, level: _Level) -> _Level:
    router = Router(level.splits)
    going = router.branches[level.nodes] > 0
    rows, nodes = level.rows[going], level.nodes[going]
    first_child = np.cumsum(router.branches) - router.branches
    nodes = first_child[nodes] + router.route(problem.table.attributes, rows, nodes)
    order = np.argsort(nodes, kind="stable")
    parents = np.repeat(np.arange(len(level.ids)), router.branches)
    children, asked = np.arange(len(parents)), router.attribute[parents]
    candidate, may_miss = level.candidate[parents], level.may_miss[parents]
    may_miss[children, asked] &= children - first_child[parents] == router.missing_branch[parents]
    if not problem.options.two_way:
        candidate[children, asked] = np.array([column.numeric for column in problem.table.attributes])[asked]
    ids = [f"{own}.{child + 1}" for own, count in zip(level.ids, router.branches.tolist()) for child in range(count)]
    groups = tallies(problem.table.target, rows, nodes, len(parents))
    predictions = [tally.prediction(level.predictions[parent]) for tally, parent in zip(groups, parents.tolist())]
    level.rows = level.nodes = rows[:0].copy()
    return _Level(ids, groups, predictions, candidate, may_miss, rows[order], nodes[order])


def _assemble(levels: list[_Level]) -> Node:
    below: list[Node] = []
    serial = sum(len(level.ids) for level in levels)
    for level in reversed(levels):
        serial -= len(level.ids)
        nodes, taken = [], 0
        for position, split in enumerate(level.splits):
            children = tuple(below[taken : taken + split.branches]) if split else ()
            taken += len(children)
            tally, prediction, stop = level.tallies[position], level.predictions[position], level.stops[position]
            nodes.append(Node(tally, prediction, stop, split, children, level.scores.get(position), serial + position))
        below = nodes
    return below[0]
