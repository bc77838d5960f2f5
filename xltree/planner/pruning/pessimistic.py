"""C4.5's pruning, which charges each leaf the upper confidence limit of its errors."""

import math
from functools import cache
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


def prune_pessimistically(problem: Problem, node: Node, flow: Flow) -> Decision:
    """`flow` has the node's records, which only raising needs."""
    as_leaf = pessimistic_errors(node.tally)
    if not node.split:
        return Decision.of_leaf(node, as_leaf)
    # Raising a leaf is the same as becoming one, so the records need not be followed to the last level.
    may_raise = problem.algorithm.raises_subtrees and any(child.split for child in node.children)
    flows = _divided(problem, node.split, flow) if may_raise else [flow] * len(node.children)
    parts = [prune_pessimistically(problem, child, below) for child, below in zip(node.children, flows)]
    decision = Decision.to_keep(node, as_leaf, parts)
    # Under a split that takes the missing numbers aside, other splits have no branch for them.
    if may_raise and node.split.missing_branch != MISSING_APART:
        decision = _try_raising(problem, decision, flow)

    if as_leaf <= min(decision.as_subtree, decision.as_raised) + MARGIN_WITH_TOLERANCE:
        return decision.pruned()
    if decision.raised and decision.as_raised <= decision.as_subtree + MARGIN_WITH_TOLERANCE:
        again = prune_pessimistically(problem, decision.raised, flow)
        return decision._replace(result=again.result, errors=again.errors, verdict=Verdict.RAISE, again=again)
    return decision


def _try_raising(problem: Problem, decision: Decision, flow: Flow) -> Decision:
    """Give the largest branch all of the node's records. Of equally large ones, the last."""
    node = decision.result
    most = max(child.tally.records for child in node.children)
    *_, largest = (child for child in node.children if child.tally.records >= most - WEKA_EPSILON)
    if not largest.split:
        return decision
    raised = _with_records(problem, largest, flow)
    return decision._replace(raised=raised, as_raised=_errors_of_leaves(raised))


def _divided(problem: Problem, split: Split, flow: Flow) -> list[Flow]:
    below, _ = flow_on(Flow.at_one_node(flow.rows, flow.weights), Router([split]), problem.table.attributes)
    return [below.where(below.nodes == branch) for branch in range(split.branches)]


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
