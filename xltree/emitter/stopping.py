"""Each reason to stop, as a formula and in words. planner/stopping.py says when it applies."""

from collections.abc import Callable
from dataclasses import dataclass

from xltree.emitter.target import GroupCells, Target
from xltree.planner.criteria import TIE
from xltree.planner.problem import Problem
from xltree.planner.tree import Stop
from xltree.words import capitalised, number, plural
from xltree.xlsx.formulas import literal


@dataclass(frozen=True)
class NodeFacts:
    """A node and its limits, as pieces of formulas. A sheet leaves out what it does not know."""

    records: object
    counts: object
    is_pure: str
    min_split: object
    min_purity: object = ""
    depth: object = ""
    max_depth: object = ""
    is_indivisible: str = ""


@dataclass(frozen=True)
class StopFormulas:
    on_level: Callable[[Problem], str]  # completes "Node 1.2: …, so it is a leaf"
    clause: str = ""  # completes "A leaf, because …" in the live workbook, if that has this reason
    as_rule: Callable[[Problem], str] | None = None  # completes "A branch is a leaf if …" on a worksheet
    condition: Callable[[NodeFacts], str] | None = None
    in_force: Callable[[Problem], bool] = lambda problem: True
    watched: bool = False  # whether a Level sheet tests the condition, since an edit can bring it about or end it


def _no_split(problem: Problem) -> str:
    least = problem.options.min_leaf
    if problem.algorithm.average_gain:
        return "no attribute gives a valid split with some gain"
    if least > 1:
        return f"no attribute can divide these records with {least} or more in each branch"
    return "no attribute can divide these records"


def no_split_sentence(problem: Problem) -> str:
    return f"{capitalised(_no_split(problem))}."


def _percent(share: float) -> str:
    return number(round(100 * share, 6))


# In the order in which they are tested.
STOPS = {
    Stop.EMPTY: StopFormulas(
        on_level=lambda problem: "no records",
        clause="it has no records",
        as_rule=lambda problem: "it is empty",
        condition=lambda node: f"{node.records}=0",
    ),
    Stop.PURE: StopFormulas(
        on_level=lambda problem: "all values equal" if problem.criterion.numeric else "pure",
        clause="it is pure",
        as_rule=lambda problem: "it is pure",
        condition=lambda node: node.is_pure,
        watched=True,
    ),
    Stop.NO_ATTRIBUTE: StopFormulas(on_level=lambda problem: "mixed, but no attribute is left"),
    Stop.MAX_DEPTH: StopFormulas(
        on_level=lambda problem: f"mixed, but at the greatest depth allowed ({problem.options.max_depth})",
        clause="it is at the maximum depth",
        as_rule=lambda problem: f"it is {plural(problem.options.max_depth or 0, 'question')} deep",
        condition=lambda node: f"{node.depth}>={node.max_depth}",
        in_force=lambda problem: problem.options.max_depth is not None,
    ),
    Stop.MIN_SPLIT: StopFormulas(
        on_level=lambda problem: f"mixed, but with fewer than {problem.min_split} records",
        clause="it is below the minimum size",
        as_rule=lambda problem: f"it has fewer than {problem.min_split} records",
        condition=lambda node: f"{node.records}<{node.min_split}",
        in_force=lambda problem: problem.min_split > 2,
        watched=True,
    ),
    Stop.MIN_PURITY: StopFormulas(
        on_level=lambda problem: f"one class has at least {_percent(problem.options.min_purity)}% of the records",
        as_rule=lambda problem: f"one class has a share of {number(problem.options.min_purity)} or more",
        condition=lambda node: f"MAX({node.counts})>=({node.min_purity}-{literal(TIE)})*{node.records}",
        in_force=lambda problem: problem.options.min_purity < 1,
        watched=True,
    ),
    Stop.NO_SPLIT: StopFormulas(
        on_level=lambda problem: f"mixed, but {_no_split(problem)}",
        clause="no attribute can divide it",
        as_rule=lambda problem: "no attribute can divide it",
        condition=lambda node: node.is_indivisible,
    ),
    Stop.MIN_GAIN: StopFormulas(
        on_level=lambda problem: f"mixed, but no split gains {number(problem.options.min_gain)}",
        as_rule=lambda problem: f"no split gains {number(problem.options.min_gain)}",
        in_force=lambda problem: problem.options.min_gain > 0,
    ),
}


def watched_stops(problem: Problem, target: Target, group: GroupCells) -> dict[Stop, str]:
    """The conditions under which a node is not split, as far as its own row shows them."""
    node = NodeFacts(
        group.records, group.counts, target.is_pure(group), problem.min_split, literal(problem.options.min_purity)
    )
    return {
        stop: formulas.condition(node)
        for stop, formulas in STOPS.items()
        if formulas.watched and formulas.condition and formulas.in_force(problem)
    }
