"""Judges the whole method, preparation and pruning included, on records that each fold's tree never saw."""

import statistics
from dataclasses import dataclass

from xltree.errors import InputError
from xltree.options import Options
from xltree.planner.evaluation.judging import Judged
from xltree.planner.model import fit
from xltree.planner.problem import for_a_fold
from xltree.planner.sampling import folds
from xltree.progress import OnProgress, counted
from xltree.table.model import Table


@dataclass(frozen=True)
class Fold:
    records: float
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
    parts, results = folds(table, options.folds, options.seed), []
    for fold, (training, held_out) in zip(counted(range(options.folds), "Cross-validating", progress), parts):
        try:
            model = fit(training, for_a_fold(options), validation, notices=[])
        except InputError as error:
            raise InputError(f"In fold {fold + 1} of --folds: {error}") from None
        judged = Judged(model.tree, model.recipe.apply(held_out))
        records, leaves = held_out.records, model.tree.leaf_count
        if model.problem.criterion.numeric:
            results.append(Fold(records, leaves, judged.total_squared_error, judged.rmse))
        else:
            results.append(Fold(records, leaves, float(judged.confusion.trace()), judged.accuracy))
    return CrossValidation(tuple(results))
