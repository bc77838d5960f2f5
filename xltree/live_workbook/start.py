"""The table that a live workbook starts with, and the planner's tree for it, whose values the sheets store."""

from collections import Counter
from dataclasses import dataclass, replace
from enum import StrEnum

from xltree.choices import Statistic
from xltree.emitter.criteria import FORMULAS
from xltree.errors import InputError
from xltree.live_workbook.capacity import Capacity
from xltree.live_workbook.criteria import offered_criteria
from xltree.options import Options, flag
from xltree.planner.grow import grow
from xltree.planner.problem import Problem
from xltree.planner.tree import Tree
from xltree.study import Study
from xltree.table.model import Column, Table
from xltree.table.numbers import is_number
from xltree.table.prepare import Bins, Cutting
from xltree.table.spelling import find_names, fold
from xltree.table.statistics import magnitude, safe_decimals, sheet_round, statistic
from xltree.words import listing, number

SHOWN_DECIMALS = 4

_WITHOUT_EFFECT = ("min_leaf", "min_purity", "min_gain", "prune", "folds", "simplify")


class Role(StrEnum):
    """What Settings can say of a column."""

    AUTOMATIC = "automatic"
    IGNORE = "ignore"
    USE = "use"
    LABELS = "use as labels"


@dataclass(frozen=True, eq=False)
class Start:
    table: Table  # as it stands on Data
    roles: list[Role]
    statistic: Statistic
    cuts: dict[str, float]
    problem: Problem  # with the numbers cut
    tree: Tree


def make_start(study: Study, notices: list[str]) -> Start:
    given, table = study.options, study.model.problem.table
    _check(study.model.problem)
    # Formulas know no declared order: they take labels as they first appear.
    table = table.with_columns(replace(column, declared=0) for column in table.columns).compact()
    options = Options(
        criterion=given.criterion, max_depth=given.max_depth, min_split=given.min_split, split=given.split
    )
    left_out = [flag(name) for name in _WITHOUT_EFFECT if getattr(given, name) != getattr(options, name)]
    if given.algorithm.by_hand:
        left_out.append(f"{given.algorithm}'s own rules")
    if left_out:
        notices.append(f"A live workbook does without {listing(left_out)}.")

    kind = given.thresholds.statistic or Statistic.MEAN
    numbers = [column for column in table.attributes if column.numeric]
    cuts = {
        column.name: statistic(kind, column.data[~column.missing], None, safe_decimals(column.data))
        for column in numbers
    }
    if cuts:
        notices.append(f"A live workbook cuts each number once, at its column's {kind}.")
    halves = [Bins(name, Cutting.POINTS, (), 0, (cut,), _sides(cut)).apply(table) for name, cut in cuts.items()]
    problem = Problem(table.with_columns(halves), options)
    return Start(table, _roles(table, given), kind, cuts, problem, grow(problem))


def _check(problem: Problem) -> None:
    table = problem.table
    if table.target.numeric or problem.algorithm.two_way:
        raise InputError(
            "A live workbook gives each value a branch and predicts a class. Leave out cart, or use `xltree build`."
        )
    if FORMULAS[problem.criterion] not in offered_criteria():
        raise InputError(f"A live workbook cannot score by {problem.criterion}. Choose another, or use `xltree build`.")
    if problem.options.thresholds.statistic is Statistic.MODE:
        raise InputError("A live workbook cuts numbers at their mean or their median. Choose one with --thresholds.")
    for column in (*table.attributes, table.target):
        if len({fold(label) for label in column.labels}) < len(column.labels):
            raise InputError(f"Formulas cannot tell {column.name}'s labels apart by their capitals. Rename them.")


def _sides(cut: float) -> tuple[str, str]:
    shown = number(sheet_round(cut, SHOWN_DECIMALS - min(0, magnitude(abs(cut)))))
    return f"<= {shown}", f"> {shown}"


def _roles(table: Table, options: Options) -> list[Role]:
    """A role stays with its column's position when another table is pasted, so only what was asked for is set."""
    names = list(table.by_name)
    ignored, used = find_names(options.ignore, names), find_names(options.use, names)

    def role(column: Column) -> Role:
        if column.name in ignored:
            return Role.IGNORE
        numbers = sum(map(is_number, column.labels))
        if column.name in table.attribute_names and numbers and numbers + 3 >= len(column.labels):
            return Role.LABELS
        return Role.USE if column.name in used else Role.AUTOMATIC

    return [role(column) for column in table.columns]


def fitting_capacity(start: Start, options: Options) -> Capacity:
    """The default, enlarged to hold the starting table, unless an option sets it."""

    def room(name: str, needed: int) -> int:
        asked, needed = getattr(options, name), max(needed, 1)
        if not isinstance(asked, int):
            return max(needed, int(getattr(Capacity(), name)))
        if asked < needed:
            raise InputError(f"{flag(name)} {asked} is too little for this table and its tree, which need {needed}.")
        return asked

    table, splits = start.problem.table, Counter(place.depth for place in start.tree.places if place.children)
    capacity = Capacity(
        records=room("records", len(table)),
        columns=room("columns", len(table.columns)),
        values=room("values", max(len(column.labels) for column in table.attributes)),
        classes=room("classes", len(table.target.labels)),
        levels=room("levels", start.tree.depth),
        splits=room("splits", max(splits.values(), default=0)),
    )
    capacity.check_size()
    return capacity
