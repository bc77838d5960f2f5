"""A table for each student: as hard as the original, and with other things to decide than the neighbour's."""

import hashlib
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from xltree.arrays import Array
from xltree.classroom.assignment import Assignment
from xltree.classroom.questions import answers_table
from xltree.errors import InputError
from xltree.planner.grow import grow_each
from xltree.planner.problem import Problem
from xltree.planner.tree import Node
from xltree.table.model import Table

# Tables are drawn, and their trees grown, a batch at a time.
_BATCH, _ROUNDS_FOR_THE_ROOT, _ROUNDS_FOR_A_FLAWLESS_ONE, _MOST_ROUNDS = 32, 2, 5, 40
_LARGEST_SHARE = 1 / 3
# How far a variant's number of blocks may be from the original's.
_WORK_SLACK = 0.25
# Scores this close could swap places when a student rounds them.
_CLEAR_LEAD = 0.002
# In a larger table, changed cells would only add noise, and so nodes.
_SMALL_TABLE = 40

# Which questions a tree asks where. A leaf is None.
Shape = tuple[int, tuple["Shape", ...]] | None


class _Flaws(NamedTuple):
    """What speaks against a table, the worst first. All are 0 or False in a flawless one."""

    other_depth: int
    over_share: int  # how far its tree would exceed its share of the class
    has_close_call: bool
    other_work: int
    has_tied_leaf: bool
    lacks_a_label: bool
    other_root: bool

    @property
    def are_serious(self) -> bool:
        return bool(self.other_depth or self.over_share)


@dataclass(eq=False)
class Variants:
    """A student's table follows from the seed and their id. Only if a classmate has that table already, or its tree has
    reached its share of the class, do they get another."""

    assignment: Assignment
    class_size: int
    _tables: set[bytes] = field(default_factory=set)
    _trees: Counter[Shape] = field(default_factory=Counter)

    def reserve(self, table: Table) -> None:
        """For a table that a student has from before."""
        self._take(table, self._grow(table, len(table))[0])

    def draw(self, student: str) -> Table:
        digest = hashlib.sha256(f"{self.assignment.options.seed}:{student}".encode()).digest()
        # NumPy keeps RandomState's stream the same in every release, unlike the newer generators'.
        random = np.random.RandomState(np.frombuffer(digest, "<u4"))
        size = int(random.choice(self.assignment.sizes))
        wanted_root = int(random.choice([question.split.attribute for question in self.assignment.questions]))
        best: tuple[_Flaws, Table, Node] | None = None
        for rounds in range(1, _MOST_ROUNDS + 1):
            best = self._best_in_batch(random, size, wanted_root, best)
            if best and _will_do(best[0], rounds):
                break
            if not best:  # A tiny table may have no more variants of this size.
                size = int(random.choice(self.assignment.sizes))
        if not best:
            raise InputError(
                f"There are not enough distinct variants of this table: none was left after {len(self._tables)}. "
                "Use a larger table."
            )
        _, table, root = best
        self._take(table, root)
        return table

    def _take(self, table: Table, root: Node) -> None:
        self._tables.add(_signature(table))
        self._trees[_shape(root)] += 1

    def _best_in_batch(
        self, random: np.random.RandomState, size: int, wanted_root: int, best: tuple[_Flaws, Table, Node] | None
    ) -> tuple[_Flaws, Table, Node] | None:
        batch = self._vary(random, size)
        lacks_a_label = _lacks_a_label(batch, size)
        for position, root in enumerate(self._grow(batch, size)):
            if not root.split:
                continue
            flaws = self._flaws(root, wanted_root, lacks_a_label[position])
            if best and best[0] <= flaws:
                continue
            table = batch.take(np.arange(position * size, (position + 1) * size))
            signature = _signature(table)
            if signature not in self._tables and signature != self._original_signature:
                best = flaws, table, root
                if not any(flaws):
                    break
        return best

    def _vary(self, random: np.random.RandomState, size: int) -> Table:
        """A batch of tables, one after another. Each is a sample that leans towards some kinds of record."""
        table = self.assignment.table
        rows = np.concatenate([self._sample(random, size) for _ in range(_BATCH // 4)])
        columns = [column.data[rows] for column in table.columns]
        if len(table) <= _SMALL_TABLE:
            # Some cells take another record's value.
            shares = np.repeat(random.uniform(0, 0.5, _BATCH), size)
            for values, column in zip(columns, table.columns):
                changed = random.rand(len(rows)) < shares
                values[changed] = random.choice(column.data, int(changed.sum()))
        return table.with_columns(replace(column, data=values) for column, values in zip(table.columns, columns))

    def _sample(self, random: np.random.RandomState, size: int) -> Array:
        """The rows of four tables that lean the same way."""
        kinds = self._kinds[random.randint(len(self._kinds))]
        weights = np.exp(random.normal(0, random.uniform(0, 1.5), kinds.max() + 1))[kinds]
        ends = np.cumsum(weights)
        return np.asarray(np.searchsorted(ends, random.rand(4 * size) * ends[-1]))

    @cached_property
    def _kinds(self) -> list[Array]:
        """For each attribute, a number for each record that tells apart its values, or their halves, and its class."""
        table = self.assignment.table
        *attributes, classes = [
            (column.data > np.nanmedian(column.data)).astype(np.intp) if column.numeric else column.data
            for column in table.columns
        ]
        return [codes * (classes.max() + 1) + classes for codes in attributes]

    def _grow(self, tables: Table, size: int) -> list[Node]:
        questions = self.assignment.questions
        attributes = [question.split.attribute for question in questions]
        # The answers are labels already, with a branch each.
        options = self.assignment.options
        options = replace(options, algorithm=replace(options.algorithm, two_way=False))
        problem = Problem(answers_table(tables, questions), options, attributes)
        return grow_each(problem, np.arange(len(tables)) // size)

    @cached_property
    def _original(self) -> list[list[Node]]:
        table = self.assignment.table
        return list(_split_nodes(self._grow(table, len(table))[0]))

    @cached_property
    def _original_signature(self) -> bytes:
        return _signature(self.assignment.table)

    def _flaws(self, root: Node, wanted_root: int, lacks_a_label: bool) -> _Flaws:
        assert root.split
        levels = list(_split_nodes(root))
        nodes, blocks = [node for level in levels for node in level], sum(map(len, self._original))
        most = max(1, int(_LARGEST_SHARE * self.class_size))
        return _Flaws(
            other_depth=abs(len(levels) - len(self._original)),
            over_share=max(0, self._trees[_shape(root)] + 1 - most),
            has_close_call=any(map(self._is_close_call, nodes)),
            other_work=max(0, abs(len(nodes) - blocks) - int(_WORK_SLACK * blocks)),
            has_tied_leaf=any(_has_tied_leaf(node) for node in nodes),
            lacks_a_label=lacks_a_label,
            other_root=self.assignment.questions[root.split.attribute].split.attribute != wanted_root,
        )

    def _is_close_call(self, node: Node) -> bool:
        """Two cuts or subsets of one attribute may tie, since they often divide a node alike."""
        assert node.split and node.scores is not None and self.assignment.options.criterion
        criterion, questions = self.assignment.options.criterion, self.assignment.questions
        scores = node.scores[:, criterion.reported.index(criterion.picks_attribute)].tolist()
        winner, least = questions[node.split.attribute], scores[node.split.attribute] - _CLEAR_LEAD * node.tally.unit
        return any(
            score >= least and rival.split.attribute != winner.split.attribute
            for rival, score in zip(questions, scores)
        )


def _will_do(flaws: _Flaws, rounds: int) -> bool:
    """The longer the search, the more is put up with."""
    if rounds >= _ROUNDS_FOR_A_FLAWLESS_ONE:
        return not flaws.are_serious
    if rounds >= _ROUNDS_FOR_THE_ROOT:
        flaws = flaws._replace(other_root=False)
    return not any(flaws)


def _signature(table: Table) -> bytes:
    """The same for two tables that have the same records in any order."""
    cells = np.array([column.data for column in table.columns], float)
    return hashlib.sha256(cells[:, np.lexsort(cells)].tobytes()).digest()


def _shape(node: Node) -> Shape:
    return (node.split.attribute, tuple([_shape(child) for child in node.children])) if node.split else None


def _split_nodes(root: Node) -> Iterator[list[Node]]:
    level = [root] if root.split else []
    while level:
        yield level
        level = [child for node in level for child in node.children if child.split]


def _has_tied_leaf(node: Node) -> bool:
    leaves = (child for child in node.children if not child.split)
    return any((leaf.tally if leaf.tally.records else node.tally).has_tied_majority for leaf in leaves)


def _lacks_a_label(batch: Table, size: int) -> list[bool]:
    """For each table of a batch. A sample of many labels cannot be expected to have them all."""
    lacks, tables = np.zeros(_BATCH, bool), np.arange(len(batch)) // size
    for column in batch.columns:
        labels = len(column.labels)
        if 0 < labels <= size // 3:
            uses = np.bincount(tables * labels + column.data, minlength=_BATCH * labels).reshape(_BATCH, labels)
            lacks |= ((uses == 0) & uses.any(axis=0)).any(axis=1)
    return list(lacks.tolist())
