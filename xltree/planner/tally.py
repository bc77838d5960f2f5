"""The target, summed up over groups of records."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from xltree.arrays import Array
from xltree.planner.criteria import Impurity
from xltree.planner.flow import Flow
from xltree.table.model import Column, Table, as_count

# What rounding may leave of a count of none.
_NO_RECORDS = 1e-13


class Tally(NamedTuple):
    """Class counts, or a mean and a variance. Whole counts are ints."""

    records: float
    counts: tuple[float, ...] = ()
    mean: float = 0.0
    variance: float = 0.0

    @classmethod
    def of_weights(cls, totals: Sequence[float]) -> "Tally":
        counts = tuple(map(as_count, totals))
        return cls(as_count(sum(counts)), counts)

    @property
    def majority(self) -> int:
        """In a tie, the first class."""
        return self.counts.index(max(self.counts))

    @property
    def has_tied_majority(self) -> bool:
        return bool(self.counts) and self.counts.count(max(self.counts)) > 1

    @property
    def errors(self) -> float:
        return as_count(self.records - max(self.counts))

    @property
    def loss(self) -> float:
        """What a leaf here gets wrong: its errors, or for a numeric target its squared errors."""
        return self.errors if self.counts else self.records * self.variance

    @property
    def pure(self) -> bool:
        return self.records - max(self.counts) <= _NO_RECORDS if self.counts else self.variance == 0

    @property
    def unit(self) -> float:
        """What counts as a large impurity here, so that ties do not depend on a numeric target's scale."""
        return 1.0 if self.counts else self.variance

    def impurity(self, impurity: Impurity) -> float:
        return self.variance if impurity.numeric else float(impurity.of(np.array(self.counts, float)))

    def prediction(self, if_empty: float = 0) -> float:
        """The position of the majority class, or the mean."""
        if not self.records:
            return if_empty
        return self.majority if self.counts else self.mean


class Moments(NamedTuple):
    records: Array
    means: Array
    variances: Array
    deviations: Array  # of each value from its group's mean


def tallies(target: Column, flow: Flow, group_count: int) -> list[Tally]:
    """One tally for each of the flow's nodes."""
    values, groups, weights = target.data.take(flow.rows), flow.nodes, flow.weights
    if target.numeric:
        records, means, variances, _ = moments(values, groups, weights, group_count)
        each_group = zip(records.tolist(), means.tolist(), variances.tolist())
        return [Tally(as_count(size), (), mean, variance) for size, mean, variance in each_group]
    classes = len(target.labels)
    counts = np.bincount(groups * classes + values, weights, group_count * classes).reshape(group_count, classes)
    rows = list(map(tuple, counts.tolist()))
    distinct = {row: Tally(sum(row), row) if weights is None else Tally.of_weights(row) for row in set(rows)}
    return [distinct[row] for row in rows]


def tally_of(table: Table, rows: Array) -> Tally:
    weights = table.weights
    return tallies(table.target, Flow.at_one_node(rows, None if weights is None else weights[rows]), 1)[0]


def moments(values: Array, groups: Array, weights: Array | None, group_count: int) -> Moments:
    """Sums run over differences from one of the group's values, so 1e9 ± 1 keeps its digits and equal values give 0."""

    def means(of: Array) -> Array:
        totals = np.bincount(groups, of if weights is None else of * weights, group_count)
        return np.asarray(totals / np.where(records > 0, records, 1))

    records = np.bincount(groups, weights, group_count)
    origins = np.zeros(group_count)
    origins[groups] = values
    offsets = values - origins[groups]
    shifts = means(offsets)
    deviations = offsets - shifts[groups]
    return Moments(records, origins + shifts, means(deviations**2), deviations)
