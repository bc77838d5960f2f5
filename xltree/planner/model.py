"""Everything that is learned from records: the preparation, the grown tree and its pruning."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from xltree.arrays import Array
from xltree.choices import Missing, Pruning
from xltree.errors import InputError
from xltree.options import Options
from xltree.planner.criteria import TIE
from xltree.planner.grow import grow
from xltree.planner.problem import Problem
from xltree.planner.pruning.bottom_up import Decision, prune_by
from xltree.planner.pruning.by_folds import FoldErrors, fold_errors
from xltree.planner.pruning.complexity import by_complexity
from xltree.planner.pruning.cost_complexity import Subtrees, weakest_links
from xltree.planner.pruning.early import decide_early, stopped_early
from xltree.planner.pruning.pessimistic import prune_pessimistically
from xltree.planner.pruning.validation import NodeErrors, node_errors
from xltree.planner.sampling import hold_out
from xltree.planner.tree import Node, Place, Tree
from xltree.table.model import MISSING, Column, Table
from xltree.table.numbers import is_number, parse_number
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
        if self.step is not None:
            return self._tree_of(self.subtrees.at(self.step))
        if self.problem.options.prune is Pruning.EARLY:
            return self._tree_of(stopped_early(self.collapsed.root, self.early))
        return self._tree_of(self.pruning.result) if self.pruning else self.collapsed

    @cached_property
    def step(self) -> int | None:
        """For the kinds of pruning that pick one of the subtrees."""
        options = self.problem.options
        if options.leaves:
            return int(np.argmax(self.subtrees.leaves <= options.leaves))
        if options.prune is Pruning.CV:
            return self.fold_errors.best_step
        return self.best_steps[-1] if options.prune is Pruning.COST else None

    @cached_property
    def collapsing(self) -> Decision | None:
        """Undoes every split that mends no training error."""
        if not self.problem.algorithm.collapses:
            return None
        return prune_by(self.grown.root.node, lambda node: node.tally.errors)

    @cached_property
    def collapsed(self) -> Tree:
        """What pruning starts from."""
        if self.problem.options.cp is not None:
            return self._tree_of(self.subtrees.at(0))
        return self._tree_of(self.collapsing.result) if self.collapsing else self.grown

    @cached_property
    def pruning(self) -> Decision | None:
        """For the kinds that decide node by node."""
        problem, root = self.problem, self.collapsed.root.node
        if problem.options.prune is Pruning.PESSIMISTIC:
            return prune_pessimistically(problem, root)
        if problem.options.prune is Pruning.VALIDATION:
            as_leaf, stopped = self.validated.as_leaf.tolist(), self.validated.stopped.tolist()
            return prune_by(root, lambda node: as_leaf[node.serial], lambda node: stopped[node.serial])
        return None

    @cached_property
    def early(self) -> dict[Place, Decision]:
        return decide_early(self.collapsed, self.validated)

    @cached_property
    def fold_errors(self) -> FoldErrors:
        return fold_errors(self.problem, self.subtrees, self._subtrees_of)

    @cached_property
    def validated(self) -> NodeErrors:
        assert self.validation
        return node_errors(self.grown, self.recipe.apply(self.validation))

    @cached_property
    def subtrees(self) -> Subtrees:
        return self._subtrees_of(self.grown)

    @cached_property
    def validation_curve(self) -> Array:
        """The validation errors of each of the subtrees."""
        return self.subtrees.errors(self.validated)

    @cached_property
    def best_steps(self) -> list[int]:
        """Those with the fewest validation errors."""
        curve = self.validation_curve
        return list(np.flatnonzero(curve <= curve.min() + TIE * curve.max()).tolist())

    def _subtrees_of(self, tree: Tree) -> Subtrees:
        cp = self.problem.options.cp
        return weakest_links(tree, self.problem.criterion) if cp is None else by_complexity(tree, cp)

    def _tree_of(self, root: Node) -> Tree:
        return Tree(Place(root, self.problem.table))


def fit(table: Table, options: Options, validation: Table | None, notices: list[str]) -> Model:
    needs_validation = options.prune in (Pruning.VALIDATION, Pruning.COST, Pruning.EARLY)
    if validation is None and (needs_validation or options.validation is not None):
        share = VALIDATION_SHARE if options.validation is None else options.validation
        table, validation = hold_out(table, share, options.seed, "--validation")
        notices.append(f"Set {plural(validation.records, 'record')} aside for validation, with seed {options.seed}.")
    recipe, training = learn_recipe(table, options, notices)
    problem = Problem(_in_order(recipe.apply(training), options), options)
    if problem.criterion.numeric and (options.prune is Pruning.PESSIMISTIC or options.min_purity < 1):
        raise InputError(
            "Pessimistic pruning and --min-purity need classes. For a numeric target use --prune cost or --min-gain."
        )
    if any(column.missing.any() for column in problem.table.attributes):
        if options.missing is Missing.SHARE and not problem.shares_missing:
            raise InputError(
                "Sharing missing values needs classes. For a numeric target use --missing category or fill."
            )
        notices += filter(None, [options.algorithm.unlike_on_missing])
    return Model(training, validation, recipe, problem, grow(problem))


def _in_order(table: Table, options: Options) -> Table:
    """With the labels in the order that the algorithm needs."""
    labelled = [column for column in (*table.attributes, table.target) if not column.numeric]
    if options.algorithm.orders_as_r:
        return table.with_columns(_sorted(column) for column in labelled if not column.declared)
    if options.missing is Missing.SHARE:
        gapped = (column for column in labelled if MISSING in column.labels)
        return table.with_columns(
            column.relabel([label for label in column.labels if label != MISSING]) for column in gapped
        )
    return table


def _sorted(column: Column) -> Column:
    if all(map(is_number, column.labels)):
        return column.relabel(sorted(column.labels, key=lambda label: parse_number(label, ".")))
    return column.relabel(sorted(column.labels, key=lambda label: (label.casefold(), label.swapcase())))
