"""The table that a live workbook starts with, and the planner's tree for it, whose values the sheets store."""

from collections import Counter
from dataclasses import dataclass

from xltree.errors import InputError
from xltree.live_workbook.capacity import Capacity
from xltree.options import Options, flag
from xltree.planner.grow import forced_splits, grow
from xltree.planner.search.frontier import Problem
from xltree.planner.tree import Tree
from xltree.study import Study
from xltree.table.model import Table
from xltree.table.numbers import is_number
from xltree.table.prepare import Bins
from xltree.table.spelling import find_names, fold
from xltree.table.statistics import magnitude, safe_decimals, sheet_round, statistic
from xltree.words import listing, number

CRITERIA = {"entropy": "entropy", "gain-ratio": "gain ratio", "gini": "Gini", "error": "error"}
AUTOMATIC, IGNORE, USE, LABELS = "automatic", "ignore", "use", "use as labels"
LAST, NO_LIMIT = "(the last column)", "no limit"
SHOWN_DECIMALS = 4

_WITHOUT_EFFECT = ("min_leaf", "min_purity", "min_gain", "prune", "folds", "simplify")


@dataclass(frozen=True, eq=False)
class Start:
    table: Table  # as it stands on Data
    options: Options
    roles: list[str]
    statistic: str
    cuts: dict[str, float]
    problem: Problem  # with the numbers cut
    tree: Tree

    @property
    def target_choice(self) -> str:
        return LAST if self.table.target is self.table.columns[-1] else self.table.target_name

    @property
    def overrides(self) -> dict[str, str]:
        return {node: self.table.attribute_names[at] for node, at in forced_splits(self.problem).items()}


def make_start(study: Study, notices: list[str]) -> Start:
    given, table = study.options, study.model.problem.table
    if table.target.numeric or given.two_way:
        raise InputError(
            "A live workbook gives each value a branch and predicts a class. Leave out cart, or use `xltree build`."
        )
    if given.thresholds == "mode":
        raise InputError("A live workbook cuts numbers at their mean or their median. Choose one with --thresholds.")
    for column in (*table.attributes, table.target):
        if len({fold(label) for label in column.labels}) < len(column.labels):
            raise InputError(f"Formulas cannot tell {column.name}'s labels apart by their capitals. Rename them.")
    options = Options(
        criterion=given.criterion, max_depth=given.max_depth, min_split=given.min_split, split=given.split
    )
    left_out = [flag(name) for name in _WITHOUT_EFFECT if getattr(given, name) != getattr(options, name)]
    if left_out := left_out + ["j48's own rules"] * given.weka_rules:
        notices.append(f"A live workbook does without {listing(left_out)}.")
    kind = "median" if given.thresholds == "median" else "mean"
    cuts = {
        own.name: statistic(kind, own.data[~own.missing], safe_decimals(own.data))
        for own in table.attributes
        if own.numeric
    }
    if cuts:
        notices.append(f"A live workbook cuts each number once, at its column's {kind}.")
    bins = (Bins(name, "points", (), 0, (cut,), _sides(cut)) for name, cut in cuts.items())
    problem = Problem(table.with_columns(own.apply(table) for own in bins), options)
    return Start(table, options, _roles(table, given), kind, cuts, problem, grow(problem))


def _sides(cut: float) -> tuple[str, str]:
    shown = number(sheet_round(cut, SHOWN_DECIMALS - min(0, magnitude(abs(cut)))))
    return f"<= {shown}", f"> {shown}"


def _roles(table: Table, options: Options) -> list[str]:
    """A role stays with its column's position when another table is pasted, so only what was asked for is set."""
    ignored, used = (find_names(typed, list(table.by_name)) for typed in (options.ignore, options.use))
    roles = []
    for column in table.columns:
        as_labels = column.name in table.attribute_names and any(map(is_number, column.labels))
        as_labels = as_labels and sum(map(is_number, column.labels)) + 3 >= len(column.labels)
        roles.append(
            IGNORE if column.name in ignored else LABELS if as_labels else USE if column.name in used else AUTOMATIC
        )
    return roles


def fitting_capacity(start: Start, options: Options) -> Capacity:
    """The default, enlarged to hold the starting table, unless an option sets it."""
    table, splits = start.problem.table, Counter(place.depth for place in start.tree.places if place.children)
    needed = {
        "records": len(table),
        "columns": len(table.columns),
        "values": max(len(column.labels) for column in table.attributes),
        "classes": len(table.target.labels),
        "levels": start.tree.depth,
        "splits": max(splits.values(), default=0),
    }
    sizes = {}
    for name, least in needed.items():
        asked = getattr(options, name)
        if isinstance(asked, int) and asked < max(least, 1):
            raise InputError(
                f"{flag(name)} {asked} is too little for this table and its tree, which need {max(least, 1)}."
            )
        sizes[name] = asked if isinstance(asked, int) else max(least, getattr(Capacity(), name))
    capacity = Capacity(**sizes)
    capacity.check_size()
    return capacity
