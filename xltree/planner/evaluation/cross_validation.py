"""Judges the whole method, preparation and pruning included, on records that each fold's tree never saw."""

import statistics
from dataclasses import dataclass, replace

from xltree.errors import InputError
from xltree.options import Options
from xltree.planner.evaluation.judging import Judged
from xltree.planner.model import fit
from xltree.planner.problem import node_id
from xltree.planner.sampling import folds
from xltree.planner.tree import ROOT_ID
from xltree.progress import OnProgress, counted
from xltree.table.model import Table


@dataclass(frozen=True)
class Fold:
    records: int
    leaves: int
    total: float  # the right predictions, or for a numeric target the squared errors
    result: float  # the accuracy, or the RMSE


@dataclass(frozen=True)
class CrossValidation:
    folds: tuple[Fold, ...]

    @property
    def mean(self) -> float:
        return statistics.fmean(fold.result for fold in self.folds)

    @property
    def spread(self) -> float:
        """The sample standard deviation."""
        return statistics.stdev(fold.result for fold in self.folds)


def cross_validate(table: Table, options: Options, validation: Table | None, progress: OnProgress) -> CrossValidation:
    assert options.folds
    membership = folds(table, options.folds, options.seed)
    # Node numbers below the root mean something else in each fold's tree.
    at_root = {node: name for node, name in options.split.items() if node_id(node) == ROOT_ID}
    fold_options = replace(options, split=at_root)
    results = []
    for fold in counted(range(options.folds), "Cross-validating", progress):
        try:
            model = fit(table.take(membership != fold).compact(), fold_options, validation, notices=[])
        except InputError as error:
            raise InputError(f"In fold {fold + 1} of --folds: {error}") from None
        judged = Judged(model.tree, model.recipe.apply(table.take(membership == fold)))
        records, leaves = len(judged.table), len(model.tree.leaves)
        if model.problem.criterion.numeric:
            results.append(Fold(records, leaves, float(judged.squared_errors.sum()), judged.rmse))
        else:
            results.append(Fold(records, leaves, float(judged.confusion.trace()), judged.accuracy))
    return CrossValidation(tuple(results))
