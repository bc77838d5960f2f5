"""When a node is not split. Each reason is stated here, and in emitter/stopping.py as a formula and in words."""

from xltree.planner.algorithms import SLIVER
from xltree.planner.criteria import TIE
from xltree.planner.problem import Problem
from xltree.planner.tally import Tally
from xltree.planner.tree import Stop

# The reasons that a node's own counts cannot show.
FOUND_BY_SEARCH = (Stop.NO_SPLIT, Stop.MIN_GAIN)


def stop_before_search(problem: Problem, tally: Tally, depth: int, has_attribute: bool = True) -> Stop | None:
    """The reasons that a node's own counts give."""
    options = problem.options
    if not tally.records:
        return Stop.EMPTY
    if tally.pure:
        return Stop.PURE
    if not has_attribute:
        return Stop.NO_ATTRIBUTE
    if depth == options.max_depth:
        return Stop.MAX_DEPTH
    if tally.records < problem.min_split - SLIVER:
        return Stop.MIN_SPLIT
    if tally.counts and max(tally.counts) / tally.records >= options.min_purity - TIE:
        return Stop.MIN_PURITY
    if options.cp is not None and tally.loss <= problem.least_loss:
        return Stop.FEW_ERRORS
    return None


def stop_after_search(problem: Problem, tally: Tally, best_gain: float | None) -> Stop | None:
    """`best_gain` is the winning attribute's, or None if no attribute can divide the node."""
    if best_gain is None:
        return Stop.NO_SPLIT
    if best_gain + TIE * tally.unit < problem.options.min_gain:
        return Stop.MIN_GAIN
    return None
