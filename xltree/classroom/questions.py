"""The ways to split that a worksheet lists. They are the same at every node and for every student."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from xltree.emitter.labels import pickable
from xltree.planner.problem import Problem
from xltree.planner.search.subsets import subsets
from xltree.planner.search.thresholds import halfway
from xltree.planner.splits import MISSING_APART, NO_BRANCH, Split
from xltree.planner.tree import Tree
from xltree.table.model import Column, Table
from xltree.words import shorten

_CUTS, _CUTS_IF_MANY, _MANY_NUMBERS = 3, 2, 8
# An attribute with more labels has only some of its subsets listed.
_MOST_LABELS, _MOST_SUBSETS = 4, 7


@dataclass(frozen=True)
class Question:
    """A branch for each label; or a subset of labels; or a listed cut; or a number that the student cuts."""

    name: str
    split: Split
    has_box: bool = False  # for the threshold, which is then each node's own

    @property
    def is_listed_cut(self) -> bool:
        return self.split.numeric and not self.has_box

    @property
    def is_yes_or_no(self) -> bool:
        return self.is_listed_cut or bool(self.split.sides)

    @property
    def shown(self) -> str:
        return pickable(self.name)


def list_questions(problem: Problem, tree: Tree, lists_cuts: bool) -> list[Question]:
    """Of many cuts or subsets, those that the source's own `tree` uses are among the few that are listed."""
    table, questions = problem.table, []
    numbers = sum(column.numeric for column in table.attributes)
    for position, column in enumerate(table.attributes):
        splits = (place.node.split for place in tree.places)
        used = [split for split in splits if split and split.attribute == position]
        if not column.numeric:
            questions += _label_questions(column, position, problem.algorithm.two_way, used)
        elif lists_cuts:
            questions += _cut_questions(column, position, used, _CUTS if numbers <= _MANY_NUMBERS else _CUTS_IF_MANY)
        else:
            questions.append(Question(column.name, _cut(column, position, 0.0), has_box=True))
    return questions


def cuts_by_attribute(questions: Sequence[Question]) -> dict[int, list[int]]:
    """For each number that is listed with several cuts, the positions of those questions."""
    cuts: dict[int, list[int]] = {}
    for position, question in enumerate(questions):
        if question.is_listed_cut:
            cuts.setdefault(question.split.attribute, []).append(position)
    return {attribute: positions for attribute, positions in cuts.items() if len(positions) > 1}


def answers_table(table: Table, questions: Sequence[Question]) -> Table:
    """Each record's answer to each question, as a table that the planner can grow the worksheet's tree from."""
    columns = []
    for position, question in enumerate(questions):
        values, split = table.attributes[question.split.attribute].data, question.split
        if question.has_box:
            columns.append(Column(str(position), values, quantity=table.attributes[split.attribute].quantity))
        else:
            columns.append(Column(str(position), split.route(values).astype(np.intp), ("",) * split.branches))
    target = Column("", table.target.data, table.target.labels)
    names = tuple(column.name for column in columns)
    if table.weights is None:
        return Table((*columns, target), target.name, names)
    return Table((*columns, Column("weight", table.weights), target), target.name, names, "weight")


def _cut(column: Column, position: int, threshold: float) -> Split:
    if column.missing.any():
        return Split(position, 3, threshold, MISSING_APART)
    return Split(position, 2, threshold, NO_BRANCH)


def _cut_questions(column: Column, position: int, used: list[Split], count: int) -> list[Question]:
    """Besides those used, cuts that part the records evenly."""
    known = np.sort(column.data[~column.missing])
    distinct = np.unique(known)
    shares = [(step + 1) / (count + 1) for step in range(count)]
    even = known[[int(share * len(known)) for share in shares]].tolist()
    wanted = [*(split.threshold for split in used), *even, *distinct[:count].tolist()]
    # Each cut goes by the gap between values that it falls in.
    gaps = _first_distinct(
        (int(np.searchsorted(distinct, value, "right")) for value in wanted), range(1, len(distinct))
    )
    values, name, quantity = distinct.tolist(), shorten(column.name, 100), column.quantity
    # To all 15 digits, since a stored assignment is known by its cuts.
    thresholds = sorted(halfway(values[gap - 1], values[gap], quantity) for gap in gaps[:count]) or values[:1]
    return [Question(f"{name} <= {quantity.spell(cut)}", _cut(column, position, cut)) for cut in thresholds]


def _first_distinct(gaps: Iterable[int], possible: range) -> list[int]:
    return [gap for gap in dict.fromkeys(gaps) if gap in possible]


def _label_questions(column: Column, position: int, two_way: bool, used: list[Split]) -> list[Question]:
    labels = len(column.labels)
    if not two_way or labels <= 2:
        return [Question(column.name, Split(position, labels))]
    if labels <= _MOST_LABELS:
        all_sides = [tuple(0 if is_left else 1 for is_left in goes_left) for goes_left in subsets(labels)]
    else:
        commonest = np.argsort(-np.bincount(column.data, minlength=labels), kind="stable").tolist()
        alone = [tuple(int(label != single) for label in range(labels)) for single in commonest]
        all_sides = sorted(
            list(dict.fromkeys([*(_smaller_first(split.sides) for split in used), *alone]))[:_MOST_SUBSETS]
        )
    splits = [Split(position, 2, sides=sides) for sides in all_sides]
    return [Question(shorten(str(split.conditions(column)[0]), 120), split) for split in splits]


def _smaller_first(sides: tuple[int, ...]) -> tuple[int, ...]:
    return sides if 2 * sum(sides) >= len(sides) else tuple(1 - side for side in sides)
