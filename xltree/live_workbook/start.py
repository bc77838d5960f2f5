"""The table that a live workbook starts with, and the planner's tree for it, whose values the sheets store."""

import re
from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

from xltree.errors import InputError
from xltree.live_workbook.capacity import BRANCHES_A_SPLIT, Capacity
from xltree.live_workbook.choices import BETWEEN_LABELS, DAYS_OF_A_LIFETIME, FirstRow, Role
from xltree.live_workbook.refusals import check_labels, check_options, check_same_tree
from xltree.options import Options, flag
from xltree.planner.grow import grow
from xltree.planner.problem import Problem
from xltree.planner.tree import Place, Stop, Tree
from xltree.quantities import Quantity
from xltree.study import Study
from xltree.table.dates import read_date
from xltree.table.identifiers import is_identifier
from xltree.table.model import Column, Table
from xltree.table.numbers import is_number
from xltree.table.roles import COUNT_WORDS, COUNTED
from xltree.table.spelling import MISSING_MARKS, fold, match_name
from xltree.words import listing

# Any words may come before what is counted, since a formula cannot list all that `build` allows there.
COUNT_NAME = re.compile(rf"(?i){COUNT_WORDS}|(.*( |_))?({COUNTED})")
# They leave the tree as it is.
_WITHOUT_A_SHEET = ("folds", "simplify")


class Treatment(NamedTuple):
    """What Settings must say of a column, for the formulas to take it as the planner has."""

    role: Role | None = None
    order: str = ""


@dataclass(frozen=True, eq=False)
class Start:
    problem: Problem
    tree: Tree
    test: Table | None
    first_row: FirstRow
    exceptions: dict[str, Treatment]

    @property
    def table(self) -> Table:
        """As it stands on Data."""
        return self.problem.table


def make_start(study: Study, notices: list[str]) -> Start:
    given, table = study.options, study.model.problem.table
    check_options(study.model.problem)
    for column in (*table.attributes, table.target):
        check_labels(column)
    options = Options(
        criterion=given.criterion,
        thresholds=given.thresholds,
        max_depth=given.max_depth,
        min_split=given.min_split,
        split=given.split,
    )
    # Only what the formulas know of the table and the options, so that anything else shows as another tree.
    problem = Problem(Table(table.columns, table.target_name, table.attribute_names), options)
    tree = grow(problem)
    check_same_tree(tree, study.model.tree)
    if left_out := listing(flag(name) for name in _WITHOUT_A_SHEET if getattr(given, name)):
        notices.append(f"A live workbook does without {left_out}.")
    if study.model.recipe.steps:
        notices.append("Data holds the records as prepared. What is pasted later is not checked, filled or binned.")
    treatments = {column.name: _treatment(table, column) for column in table.columns}
    return Start(
        problem=problem,
        tree=tree,
        test=study.on_test.table if study.on_test else None,
        first_row=FirstRow.SURELY_HEADER if any(map(_name_could_be_a_value, table.columns)) else FirstRow.HEADER,
        exceptions={name: treatment for name, treatment in treatments.items() if any(treatment)},
    )


def is_empty(column: Column) -> bool:
    return bool(column.missing.all()) if column.numeric else MISSING_MARKS.issuperset(column.labels)


def _name_could_be_a_value(column: Column) -> bool:
    return is_number(column.name) or column.name in MISSING_MARKS or bool(match_name(column.name, column.labels))


def _treatment(table: Table, column: Column) -> Treatment:
    identifies = column is not table.target and is_identifier(column, has_header=True)
    could_be_counts = column.numeric and bool(COUNT_NAME.fullmatch(column.name))
    if column is not table.target and column.name not in table.attribute_names:
        are_words = all(label[:1].isalpha() and not read_date(label) for label in column.labels)
        is_plain = column.numeric or not _has_digits(column) or are_words
        has_one_spelling = len({fold(label) for label in column.labels}) == len(column.labels)
        is_left_out_anyway = is_plain and has_one_spelling and identifies and not could_be_counts
        return Treatment(None if is_left_out_anyway or is_empty(column) else Role.IGNORE)
    if column.declared:
        return Treatment(order=f"{BETWEEN_LABELS} ".join(column.labels[: column.declared]))
    if column.quantity is not Quantity.NUMBERS:
        return Treatment(Role.DATES if column.quantity is Quantity.DATES else Role.TIMES)
    if _has_digits(column):
        return Treatment(Role.ALWAYS_LABELS if identifies else Role.LABELS)
    could_be_dates = column.numeric and all(int(value) in DAYS_OF_A_LIFETIME for value in column.data[~column.missing])
    return Treatment(Role.USE if identifies or could_be_counts or could_be_dates else None)


def _has_digits(column: Column) -> bool:
    """Whether the formulas might take its labels for numbers or dates, or for slips among numbers."""
    return any(any(map(str.isdigit, label[:3])) or read_date(label) for label in column.labels)


def fitting_capacity(start: Start, options: Options) -> Capacity:
    """The default, enlarged to hold the starting table, unless an option sets it."""

    def room(name: str, needed: int) -> int:
        asked, needed = getattr(options, name), max(needed, 1)
        if not isinstance(asked, int):
            return max(needed, int(getattr(Capacity(), name)))
        if asked < needed:
            raise InputError(f"{flag(name)} {asked} is too little for this table and its tree, which need {needed}.")
        return asked

    table, places = start.table, start.tree.places
    slots = Counter(place.depth for place in places if _takes_a_slot(start, place))
    values = room("values", max(len(column.labels) for column in table.attributes))
    branches = max(Counter(place.depth for place in places).values())
    splits_for_branches = -(-branches // BRANCHES_A_SPLIT) if branches > values else 1
    records = room("records", len(table))
    capacity = Capacity(
        records=records,
        columns=room("columns", len(table.columns)),
        values=values,
        classes=room("classes", len(table.target.labels)),
        levels=room("levels", max(slots, default=0) + 1),
        splits=room("splits", max([splits_for_branches, *slots.values()])),
        test_records=max(len(start.test or ()), min(records, Capacity().test_records)),
    )
    capacity.check_size()
    return capacity


def _takes_a_slot(start: Start, place: Place) -> bool:
    """Only a slot can show that a statistic divides nothing, though the records differ."""
    cuts_at_statistic = start.problem.options.thresholds.statistic is not None
    return bool(place.children) or (cuts_at_statistic and place.node.stop is Stop.NO_SPLIT)
