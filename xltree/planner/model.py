"""Everything that is learned from records: the preparation, the grown tree and its pruning."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from xltree.arrays import Array
from xltree.errors import InputError
from xltree.options import Options
from xltree.planner.criteria import TIE
from xltree.planner.grow import grow
from xltree.planner.pruning.bottom_up import Decision, prune_by, prune_pessimistically
from xltree.planner.pruning.cost_complexity import Sequence, weakest_links
from xltree.planner.pruning.validation import NodeErrors, node_errors
from xltree.planner.sampling import hold_out
from xltree.planner.search.frontier import Problem
from xltree.planner.tree import Place, Tree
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
    def collapsing(self) -> Decision | None:
        """Weka first undoes every split that mends no training error, even when it does not prune."""
        if not self.problem.options.weka_rules:
            return None
        return prune_by(self.grown.root.node, lambda node: (node.tally.errors, 0))

    @cached_property
    def collapsed(self) -> Tree:
        return Tree(Place(self.collapsing.result, self.problem.table)) if self.collapsing else self.grown

    @cached_property
    def pruning(self) -> Decision | None:
        options, table, root = self.problem.options, self.problem.table, self.collapsed.root.node
        if options.prune == "pessimistic":
            return prune_pessimistically(root, table, np.arange(len(table)), raising=options.weka_rules)
        if options.prune == "validation":
            as_leaf, stopped = self.validated.as_leaf.tolist(), self.validated.stopped.tolist()
            return prune_by(root, lambda node: (as_leaf[node.serial], stopped[node.serial]))
        return None

    @cached_property
    def validated(self) -> NodeErrors:
        assert self.validation
        return node_errors(self.grown, self.recipe.apply(self.validation))

    @cached_property
    def sequence(self) -> Sequence:
        return weakest_links(self.grown, self.problem.criterion)

    @cached_property
    def validation_curve(self) -> Array:
        """The validation errors of each tree in the sequence."""
        return self.sequence.totals(self.validated.as_leaf) + self.sequence.split_totals(self.validated.stopped)

    @cached_property
    def best_step(self) -> int:
        """The smallest tree among those with the fewest validation errors."""
        curve = self.validation_curve
        return int(np.flatnonzero(curve <= curve.min() + TIE * curve.max())[-1])

    @cached_property
    def tree(self) -> Tree:
        if self.problem.options.prune == "cost":
            return Tree(Place(self.sequence.at(self.best_step), self.problem.table))
        return Tree(Place(self.pruning.result, self.problem.table)) if self.pruning else self.collapsed


def fit(table: Table, options: Options, validation: Table | None, notices: list[str]) -> Model:
    needs_validation = options.prune in ("validation", "cost")
    if validation is None and (needs_validation or options.validation is not None):
        share = VALIDATION_SHARE if options.validation is None else options.validation
        table, validation = hold_out(table, share, options.seed, "--validation")
        notices.append(f"Set {plural(len(validation), 'record')} aside for validation, with seed {options.seed}.")
    recipe, training = learn_recipe(table, options, notices)
    problem = Problem(recipe.apply(training), options)
    if problem.criterion.numeric and (options.prune == "pessimistic" or options.min_purity < 1):
        raise InputError(
            "Pessimistic pruning and --min-purity need classes. For a numeric target use --prune cost or --min-gain."
        )
    if options.weka_rules and any(column.missing.any() for column in problem.table.attributes):
        notices.append(
            "xltree gives missing values a branch of their own, where Weka spreads them over the other branches, "
            "so this tree can differ from Weka's."
        )
    return Model(training, validation, recipe, problem, grow(problem))
