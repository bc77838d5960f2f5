"""Each reason to stop, as a formula and in words. planner/stopping.py says when it applies."""

from collections.abc import Callable
from dataclasses import dataclass

from xltree.emitter.target import GroupCells, Target
from xltree.planner.algorithms import SLIVER
from xltree.planner.criteria import TIE
from xltree.planner.problem import Problem
from xltree.planner.tree import Stop
from xltree.words import number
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
    """Its sentences are whole. They may have the blanks of `limits`; `on_level` also has {branch} and {outcome}."""

    on_level: Callable[[Problem], str]
    as_rule: str = ""  # on a worksheet
    clause: str = ""  # a cell of the live workbook, if that has this reason
    condition: Callable[[NodeFacts], str] | None = None
    in_force: Callable[[Problem], bool] = lambda problem: True
    watched: bool = False  # whether a Level sheet tests the condition, since an edit can bring it about or end it
    when_ended: str = "This leaf might now be split. Build again."


def limits(problem: Problem) -> dict[str, object]:
    options = problem.options
    return {
        "max_depth": options.max_depth,
        "min_split": number(problem.min_split),
        "min_leaf": number(problem.min_leaf),
        "percent": number(round(100 * options.min_purity, 6)),
        "min_gain": number(options.min_gain),
    }


def _pure(problem: Problem) -> str:
    if problem.criterion.numeric:
        return "{branch}: all values equal, so it is a leaf that predicts {outcome}."
    return "{branch}: pure, so it is a leaf that predicts {outcome}."


def _no_split(problem: Problem) -> tuple[str, str]:
    """Said of a leaf, and under a table of attributes."""
    if problem.algorithm.needs_gain:
        return (
            "{branch}: mixed, but no attribute gives a valid split with some gain, so it is a leaf that predicts "
            "{outcome}.",
            "No attribute gives a valid split with some gain.",
        )
    if problem.limits_branches:
        return (
            "{branch}: mixed, but no attribute can divide these records with {min_leaf} or more in each branch, so it "
            "is a leaf that predicts {outcome}.",
            "No attribute can divide these records with {min_leaf} or more in each branch.",
        )
    return (
        "{branch}: mixed, but no attribute can divide these records, so it is a leaf that predicts {outcome}.",
        "No attribute can divide these records.",
    )


def no_split_sentence(problem: Problem) -> str:
    _, under_table = _no_split(problem)
    return under_table.format(**limits(problem))


# In the order in which they are tested.
STOPS = {
    Stop.EMPTY: StopFormulas(
        on_level=lambda problem: "{branch}: no records, so it is a leaf that predicts {outcome}.",
        as_rule="It is empty.",
        clause="it has no records",
        condition=lambda node: f"{node.records}=0",
        when_ended="This leaf now has records. Build again.",
    ),
    Stop.PURE: StopFormulas(
        on_level=_pure,
        as_rule="It is pure.",
        clause="it is pure",
        condition=lambda node: node.is_pure,
        watched=True,
        when_ended="This leaf is no longer pure. Build again.",
    ),
    Stop.NO_ATTRIBUTE: StopFormulas(
        on_level=lambda problem: "{branch}: mixed, but no attribute is left, so it is a leaf that predicts {outcome}."
    ),
    Stop.MAX_DEPTH: StopFormulas(
        on_level=lambda problem: (
            "{branch}: mixed, but at the greatest depth allowed ({max_depth}), so it is a leaf that predicts {outcome}."
        ),
        as_rule="It is a branch on Level {max_depth}, the last.",
        clause="it is at the maximum depth",
        condition=lambda node: f"{node.depth}>={node.max_depth}",
        in_force=lambda problem: problem.options.max_depth is not None,
    ),
    Stop.MIN_SPLIT: StopFormulas(
        on_level=lambda problem: (
            "{branch}: mixed, but with fewer than {min_split} records, so it is a leaf that predicts {outcome}."
        ),
        as_rule="It has fewer than {min_split} records.",
        clause="it is below the minimum size",
        condition=lambda node: f"{node.records}<{node.min_split}",
        in_force=lambda problem: problem.min_split > 2 or any(problem.has_unknown),
        watched=True,
    ),
    Stop.MIN_PURITY: StopFormulas(
        on_level=lambda problem: (
            "{branch}: one class has at least {percent}% of the records, so it is a leaf that predicts {outcome}."
        ),
        as_rule="One class has at least {percent}% of its records.",
        condition=lambda node: f"MAX({node.counts})>=({node.min_purity}-{literal(TIE)})*{node.records}",
        in_force=lambda problem: problem.options.min_purity < 1,
        watched=True,
    ),
    Stop.FEW_ERRORS: StopFormulas(
        on_level=lambda problem: (
            "{branch}: mixed, but with too few errors for any split to be worth cp, so it is a leaf that predicts "
            "{outcome}."
        ),
    ),
    Stop.NO_SPLIT: StopFormulas(
        on_level=lambda problem: _no_split(problem)[0],
        as_rule="No attribute can divide it.",
        clause="no attribute can divide it",
        condition=lambda node: node.is_indivisible,
    ),
    Stop.MIN_GAIN: StopFormulas(
        on_level=lambda problem: (
            "{branch}: mixed, but no split gains {min_gain}, so it is a leaf that predicts {outcome}."
        ),
        as_rule="No split gains {min_gain}.",
        in_force=lambda problem: problem.options.min_gain > 0,
    ),
}


def at_least(problem: Problem, records: float) -> str:
    """A least number of records, which a sum of fractions may miss by rounding."""
    return literal(records - SLIVER if problem.is_fractional else records)


def large_branches(problem: Problem, sizes: object) -> str:
    """A formula for how many of the sizes reach --min-leaf."""
    least = at_least(problem, problem.min_leaf)
    return f'COUNTIF({sizes},">="&{least})' if problem.is_fractional else f'COUNTIF({sizes},">={least}")'


def watched_stops(problem: Problem, target: Target, group: GroupCells) -> dict[Stop, str]:
    """The conditions under which a node is not split, as far as its own row shows them."""
    node = NodeFacts(
        group.records,
        group.counts,
        target.is_pure(group),
        at_least(problem, problem.min_split),
        literal(problem.options.min_purity),
    )
    return {
        stop: formulas.condition(node)
        for stop, formulas in STOPS.items()
        if formulas.watched and formulas.condition and formulas.in_force(problem)
    }
