"""Picks one of a tree's subtrees by cross-validation, so that no records need be held out."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from xltree.arrays import Array
from xltree.errors import InputError
from xltree.planner.criteria import TIE
from xltree.planner.grow import grow
from xltree.planner.problem import Problem, for_a_fold
from xltree.planner.pruning.cost_complexity import Subtrees
from xltree.planner.pruning.validation import node_errors
from xltree.planner.sampling import folds, most_folds
from xltree.planner.tree import Tree

FOLDS = 10


@dataclass(frozen=True, eq=False)
class FoldErrors:
    """Arrays follow the steps. For a numeric target, errors are squared differences."""

    folds: int
    errors: Array  # over all folds
    standard_errors: Array

    @property
    def least_step(self) -> int:
        return int(np.argmin(self.errors))

    @property
    def limit(self) -> float:
        """The fewest errors, and one standard error more."""
        return float(self.errors[self.least_step] + self.standard_errors[self.least_step])

    @property
    def best_step(self) -> int:
        """The smallest tree within the limit."""
        return int(np.flatnonzero(self.errors <= self.limit * (1 + TIE))[-1])


def fold_errors(problem: Problem, subtrees: Subtrees, sequence_of: Callable[[Tree], Subtrees]) -> FoldErrors:
    """Each fold's own tree is cut as hard as each step is: at the geometric mean of its α and the next."""
    count = min(FOLDS, most_folds(problem.table))
    if count < 2:
        raise InputError("--prune cv needs at least 2 records. Leave it out.")
    alphas = np.append(np.sqrt(subtrees.alphas[:-1].clip(0) * subtrees.alphas[1:].clip(0)), np.inf)
    errors, squares = np.zeros(subtrees.steps), np.zeros(subtrees.steps)
    for training, held_out in folds(problem.table, count, problem.options.seed):
        try:
            tree = grow(Problem(training.coded_like(problem.table), for_a_fold(problem.options)))
        except InputError as error:
            raise InputError(f"In a fold of --prune cv: {error}") from None
        sequence = sequence_of(tree)
        steps = np.searchsorted(sequence.alphas[1:], alphas, "right")
        of_fold = sequence.errors(node_errors(tree, held_out))[steps]
        errors += of_fold
        squares += (
            sequence.errors(node_errors(tree, held_out, power=2))[steps] if problem.criterion.numeric else of_fold
        )
    # Weights that are not whole have any scale, and it is their rows that were drawn.
    records_a_draw = problem.table.records / most_folds(problem.table)
    variances = (squares - errors**2 / problem.table.records).clip(0) * records_a_draw
    return FoldErrors(count, errors, np.sqrt(variances))
