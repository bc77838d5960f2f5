"""Everything that is learned from records: the preparation, the grown tree and its pruning."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from xltree.arrays import Array
from xltree.choices import Pruning
from xltree.errors import InputError
from xltree.options import Options
from xltree.planner.criteria import TIE
from xltree.planner.grow import grow
from xltree.planner.problem import Problem
from xltree.planner.pruning.bottom_up import Decision, prune_by
from xltree.planner.pruning.cost_complexity import Subtrees, weakest_links
from xltree.planner.pruning.pessimistic import prune_pessimistically
from xltree.planner.pruning.validation import NodeErrors, node_errors
from xltree.planner.sampling import hold_out
from xltree.planner.tree import Node, Place, Tree
from xltree.table.model import Table
from xltree.table.prepare import Recipe, learn_recipe
from xltree.words import plural

VALIDATION_SHARE = 0.25


@dataclass(frozen=True, eq=False)
class Model:
    training: Table  # as read; `problem.table` is the same records, prepared
    validation: Table | None  # as read
    recipe: Recipe
    problem: Problem
    grown: Tree

    @cached_property
    def tree(self) -> Tree:
        """The final one."""
        if self.problem.options.prune is Pruning.COST:
            return self._tree_of(self.subtrees.at(self.best_step))
        return self._tree_of(self.pruning.result) if self.pruning else self.collapsed

    @cached_property
    def collapsing(self) -> Decision | None:
        """Undoes every split that mends no training error."""
        if not self.problem.algorithm.collapses:
            return None
        return prune_by(self.grown.root.node, lambda node: node.tally.errors)

    @cached_property
    def collapsed(self) -> Tree:
        return self._tree_of(self.collapsing.result) if self.collapsing else self.grown

    @cached_property
    def pruning(self) -> Decision | None:
        """For the kinds that decide node by node."""
        problem, root = self.problem, self.collapsed.root.node
        if problem.options.prune is Pruning.PESSIMISTIC:
            return prune_pessimistically(problem, root, problem.all_rows)
        if problem.options.prune is Pruning.VALIDATION:
            as_leaf, stopped = self.validated.as_leaf.tolist(), self.validated.stopped.tolist()
            return prune_by(root, lambda node: as_leaf[node.serial], lambda node: stopped[node.serial])
        return None

    @cached_property
    def validated(self) -> NodeErrors:
        assert self.validation
        return node_errors(self.grown, self.recipe.apply(self.validation))

    @cached_property
    def subtrees(self) -> Subtrees:
        return weakest_links(self.grown, self.problem.criterion)

    @cached_property
    def validation_curve(self) -> Array:
        """The validation errors of each of the subtrees."""
        return self.subtrees.totals(self.validated.as_leaf) + self.subtrees.split_totals(self.validated.stopped)

    @cached_property
    def best_steps(self) -> list[int]:
        """Those with the fewest validation errors."""
        curve = self.validation_curve
        return list(np.flatnonzero(curve <= curve.min() + TIE * curve.max()).tolist())

    @property
    def best_step(self) -> int:
        """The smallest tree among them."""
        return self.best_steps[-1]

    def _tree_of(self, root: Node) -> Tree:
        return Tree(Place(root, self.problem.table))


def fit(table: Table, options: Options, validation: Table | None, notices: list[str]) -> Model:
    needs_validation = options.prune in (Pruning.VALIDATION, Pruning.COST)
    if validation is None and (needs_validation or options.validation is not None):
        share = VALIDATION_SHARE if options.validation is None else options.validation
        table, validation = hold_out(table, share, options.seed, "--validation")
        notices.append(f"Set {plural(len(validation), 'record')} aside for validation, with seed {options.seed}.")
    recipe, training = learn_recipe(table, options, notices)
    problem = Problem(recipe.apply(training), options)
    if problem.criterion.numeric and (options.prune is Pruning.PESSIMISTIC or options.min_purity < 1):
        raise InputError(
            "Pessimistic pruning and --min-purity need classes. For a numeric target use --prune cost or --min-gain."
        )
    if options.algorithm.original_shares_missing and any(column.missing.any() for column in problem.table.attributes):
        notices.append(
            "xltree gives missing values a branch of their own, where Weka spreads them over the other branches, "
            "so this tree can differ from Weka's."
        )
    return Model(training, validation, recipe, problem, grow(problem))
