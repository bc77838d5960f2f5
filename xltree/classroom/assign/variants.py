"""A table for each student: different from all others, and as hard as the original."""

import hashlib
from dataclasses import replace

import numpy as np

from xltree.arrays import Array
from xltree.classroom.exercise import Exercise
from xltree.errors import InputError
from xltree.planner.search.frontier import Problem
from xltree.table.model import Table

_TRIES = 1_500
# How far a variant's number of cells may be from the original's.
_SIZE_SLACK = 0.2
# Scores this close could swap places when a student rounds them.
_CLEAR_LEAD = 0.002
_SMALL_TABLE = 40


def signature(table: Table) -> bytes:
    """The same for two tables that have the same records in any order."""
    cells = np.array([column.data for column in table.columns], float)
    return hashlib.sha256(cells[:, np.lexsort(cells)].tobytes()).digest()


def difficulty(exercise: Exercise) -> tuple[int, int]:
    """The depth of the solution, and the rows of counts that it takes."""
    positions = list(exercise.solution())
    rows = sum(1 + sum(own.split(at).branches for at in own.open_questions) for own in positions)
    return max((len(own.path) + 1 for own in positions), default=0), rows


def variant(original: Exercise, seed: int, student: str, taken: set[bytes]) -> Exercise:
    """Depends on nobody else's, unless it comes out the same as one in `taken`, to which it is added."""
    table, (depth, rows) = original.problem.table, difficulty(original)
    digest = hashlib.sha256(f"{seed}:{student}".encode()).digest()
    random = np.random.RandomState(np.frombuffer(digest, "<u4"))
    for _ in range(_TRIES):
        varied = _vary(table, random)
        exercise = Exercise(Problem(varied, original.problem.options), original.questions)
        if signature(varied) in taken or not _keeps_every_value(table, varied) or not _is_clear(exercise):
            continue
        own_depth, own_rows = difficulty(exercise)
        if own_depth == depth and abs(own_rows - rows) <= _SIZE_SLACK * rows:
            taken.add(signature(varied))
            return exercise
    raise InputError(
        f"There are not enough distinct variants of this table that are equally hard and free of ties: none was left "
        f"for {student or 'the worksheet'}, after {len(taken) - 1} others. Use a larger table, or fewer --levels."
    )


def _vary(table: Table, random: np.random.RandomState) -> Table:
    """Shuffle the records, repeat some in place of others, and give some cells another record's value."""
    count = len(table)
    rows = random.permutation(count)
    repeated = random.rand(count) < random.uniform(0, 0.3 if count <= _SMALL_TABLE else 0.8)
    rows[repeated] = random.randint(count, size=int(repeated.sum()))
    columns: list[Array] = [column.data[rows] for column in table.columns]
    # In a large table, changed cells would only add noise, and so nodes.
    for _ in range(random.randint(2, 3 + count * len(columns) // 3) if count <= _SMALL_TABLE else 0):
        column = random.randint(len(columns))
        columns[column][random.randint(count)] = table.columns[column].data[random.randint(count)]
    return table.with_columns(replace(old, data=new) for old, new in zip(table.columns, columns))


def _keeps_every_value(table: Table, varied: Table) -> bool:
    if len(table) > _SMALL_TABLE:
        return True
    return all(
        old.numeric or set(old.data.tolist()) == set(new.data.tolist())
        for old, new in zip(table.columns, varied.columns)
    )


def _is_clear(exercise: Exercise) -> bool:
    """No tie for a split or for a leaf's class."""
    for position in exercise.solution():
        best = position.trial(position.winner)
        children = position.children(position.winner)
        groups = {frozenset(child.rows.tolist()) for child in children} - {frozenset()}
        for at in position.open_questions:
            score = position.trial(at).contender
            if at == position.winner or score is None or score < (best.contender or 0) - _CLEAR_LEAD:
                continue
            # Two subsets of one attribute that divide this node alike are the same answer.
            same_attribute = position.split(at).attribute == best.split.attribute
            if (
                not same_attribute
                or {frozenset(child.rows.tolist()) for child in position.children(at)} - {frozenset()} != groups
            ):
                return False
        for child in children:
            counts = (child if len(child.rows) else position).tally.counts
            if child.stop and counts and counts.count(max(counts)) > 1:
                return False
    return True
