"""The target, summed up over groups of records."""

from typing import NamedTuple

import numpy as np

from xltree.arrays import Array
from xltree.planner.criteria import Impurity
from xltree.table.model import Column


class Tally(NamedTuple):
    """Class counts, or a mean and a variance."""

    records: int
    counts: tuple[int, ...] = ()
    mean: float = 0.0
    variance: float = 0.0

    @property
    def majority(self) -> int:
        """In a tie, the first class."""
        return self.counts.index(max(self.counts))

    @property
    def has_tied_majority(self) -> bool:
        return bool(self.counts) and self.counts.count(max(self.counts)) > 1

    @property
    def errors(self) -> int:
        return self.records - max(self.counts)

    @property
    def loss(self) -> float:
        """What a leaf here gets wrong: its errors, or for a numeric target its squared errors."""
        return self.errors if self.counts else self.records * self.variance

    @property
    def pure(self) -> bool:
        return self.errors == 0 if self.counts else self.variance == 0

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


def tallies(target: Column, rows: Array, groups: Array, group_count: int) -> list[Tally]:
    """One tally for each group. `groups` says which of them each row is in."""
    values = target.data[rows]
    if target.numeric:
        records, means, variances, _ = moments(values, groups, group_count)
        each_group = zip(records.tolist(), means.tolist(), variances.tolist())
        return [Tally(size, (), mean, variance) for size, mean, variance in each_group]
    classes = len(target.labels)
    counts = np.bincount(groups * classes + values, minlength=group_count * classes).reshape(group_count, classes)
    return [Tally(sum(row), tuple(row)) for row in counts.tolist()]


def tally_of(target: Column, rows: Array) -> Tally:
    return tallies(target, rows, np.zeros(len(rows), np.intp), 1)[0]


def moments(values: Array, groups: Array, group_count: int) -> Moments:
    """Sums run over differences from one of the group's values, so 1e9 ± 1 keeps its digits and equal values give 0."""
    records = np.bincount(groups, minlength=group_count)
    origins = np.zeros(group_count)
    origins[groups] = values
    offsets = values - origins[groups]
    shifts = np.bincount(groups, offsets, group_count) / np.maximum(records, 1)
    deviations = offsets - shifts[groups]
    variances = np.bincount(groups, deviations**2, group_count) / np.maximum(records, 1)
    return Moments(records, origins + shifts, variances, deviations)
