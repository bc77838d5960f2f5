"""C4.5's pruning, which charges each leaf the upper confidence limit of its errors."""

import math
from dataclasses import dataclass, replace
from functools import cache
from itertools import pairwise
from statistics import NormalDist

from xltree.planner.algorithms import WEKA_EPSILON
from xltree.planner.flow import Flow, flow_on
from xltree.planner.problem import Problem
from xltree.planner.pruning.bottom_up import Decision, Verdict
from xltree.planner.splits import MISSING_APART, Router, Split
from xltree.planner.tally import Tally, tallies
from xltree.planner.tree import Node, Stop

CONFIDENCE = 0.25
Z = NormalDist().inv_cdf(1 - CONFIDENCE)
# The smaller tree is preferred unless the larger is better by more than this.
MARGIN = 0.1
MARGIN_WITH_TOLERANCE = MARGIN + WEKA_EPSILON


def corrected_rate(tally: Tally) -> float:
    return (tally.errors + 0.5) / tally.records if tally.records else 0.0


@cache
def pessimistic_errors(tally: Tally) -> float:
    records, errors = tally.records, tally.errors
    if not records:
        return 0.0
    if errors >= 1:
        return _upper_limit(records, errors)
    # The normal limit does not hold near no errors, so part of one error costs that part of the way from 0 to 1.
    without_errors = records * (1 - CONFIDENCE ** (1 / records))
    return float(without_errors + errors * (_upper_limit(records, 1) - without_errors))


def _upper_limit(records: float, errors: float) -> float:
    if errors + 0.5 >= records:
        return max(records, errors)
    rate = (errors + 0.5) / records
    spread = Z * math.sqrt(rate * (1 - rate) / records + Z * Z / (4 * records * records))
    return records * (rate + Z * Z / (2 * records) + spread) / (1 + Z * Z / records)


@dataclass(eq=False)
class _Records:
    """The records at one node. Only raising needs them, which few nodes try, so they are found when asked for."""

    problem: Problem
    parent: "_Records | None" = None
    branch: int = 0
    split: Split | None = None  # the node's own
    found: Flow | None = None  # once they have been asked for
    divided: Flow | None = None  # the same, numbered by the branch that each takes

    def flow(self) -> Flow:
        # A loop, since a deep tree leaves no room for more recursion.
        way_up = [self]
        while way_up[-1].found is None and way_up[-1].parent:
            way_up.append(way_up[-1].parent)
        for above, records in pairwise(reversed(way_up)):
            records.found = above.of_branch(records.branch)
        assert self.found
        return self.found

    def of_branch(self, branch: int) -> Flow:
        if self.divided is None:
            assert self.found
            flow = Flow.at_one_node(self.found.rows, self.found.weights)
            self.divided, _ = flow_on(flow, Router([self.split]), self.problem.table.attributes)
        return self.divided.where(self.divided.nodes == branch)


def prune_pessimistically(problem: Problem, root: Node) -> Decision:
    return _pruned(problem, root, _Records(problem, split=root.split, found=problem.everyone))


def _pruned(problem: Problem, node: Node, records: _Records) -> Decision:
    as_leaf = pessimistic_errors(node.tally)
    if not node.split:
        return Decision.of_leaf(node, as_leaf)
    parts = [
        _pruned(problem, child, _Records(problem, records, branch, child.split))
        for branch, child in enumerate(node.children)
    ]
    decision = Decision.to_keep(node, as_leaf, parts)
    # Under a split that takes the missing numbers aside, other splits have no branch for them.
    if problem.algorithm.raises_subtrees and node.split.missing_branch != MISSING_APART:
        decision = _try_raising(problem, decision, records)

    if as_leaf <= min(decision.as_subtree, decision.as_raised) + MARGIN_WITH_TOLERANCE:
        return decision.pruned()
    if decision.raised and decision.as_raised <= decision.as_subtree + MARGIN_WITH_TOLERANCE:
        again = _pruned(problem, decision.raised, replace(records, split=decision.raised.split, divided=None))
        return decision._replace(result=again.result, errors=again.errors, verdict=Verdict.RAISE, again=again)
    return decision


def _try_raising(problem: Problem, decision: Decision, records: _Records) -> Decision:
    """Give the largest branch all of the node's records. Of equally large ones, the last."""
    node = decision.result
    most = max(child.tally.records for child in node.children)
    *_, largest = (child for child in node.children if child.tally.records >= most - WEKA_EPSILON)
    if not largest.split:  # raising a leaf is the same as becoming one
        return decision
    raised = _with_records(problem, largest, records.flow())
    return decision._replace(raised=raised, as_raised=_errors_of_leaves(raised))


def _errors_of_leaves(node: Node) -> float:
    return sum(map(_errors_of_leaves, node.children)) if node.children else pessimistic_errors(node.tally)


def _with_records(problem: Problem, top: Node, flow: Flow) -> Node:
    """The same questions, asked of these records, a level at a time."""
    levels, nodes, flow = [], [top], Flow.at_one_node(flow.rows, flow.weights)
    while nodes:
        levels.append(iter(tallies(problem.table.target, flow, len(nodes))))
        router, nodes = Router([node.split for node in nodes]), [child for node in nodes for child in node.children]
        if nodes:
            flow, _ = flow_on(flow, router, problem.table.attributes)

    def recounted(node: Node, depth: int, parents_majority: float) -> Node:
        tally = next(levels[depth])
        majority = tally.prediction(if_empty=parents_majority)
        children = tuple([recounted(child, depth + 1, majority) for child in node.children])
        stop = node.stop if children or tally == node.tally else Stop.PRUNED
        return Node(tally, majority, stop, node.split, children, node.scores, node.serial)

    return recounted(top, 0, top.prediction)
