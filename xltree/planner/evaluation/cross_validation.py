"""Judges the whole method, preparation and pruning included, on records that each fold's tree never saw."""

import statistics
from dataclasses import dataclass, replace

from xltree.errors import InputError
from xltree.options import Options
from xltree.planner.evaluation.judging import Judged
from xltree.planner.model import fit
from xltree.planner.sampling import folds
from xltree.progress import steps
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


def cross_validate(table: Table, options: Options, validation: Table | None) -> CrossValidation:
    assert options.folds
    count, results = options.folds, []
    membership = folds(table, count, options.seed)
    # Node numbers below the root mean something else in each fold's tree.
    options = replace(options, split={node: name for node, name in options.split.items() if "." not in node})
    for fold in steps(range(count), "Cross-validating"):
        try:
            model = fit(table.take(membership != fold).compact(), options, validation, [])
        except InputError as error:
            raise InputError(f"In fold {fold + 1} of --folds: {error}") from None
        judged = Judged(model.tree, model.recipe.apply(table.take(membership == fold)))
        if model.problem.criterion.numeric:
            figures = float(judged.squared_errors.sum()), judged.rmse
        else:
            figures = float(judged.confusion.trace()), judged.accuracy
        results.append(Fold(len(judged.table), len(model.tree.leaves), *figures))
    return CrossValidation(tuple(results))
