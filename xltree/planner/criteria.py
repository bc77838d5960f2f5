"""How mixed a group of records is.

Groups are arrays whose first axis holds the class counts or, for a numeric target, the count, sum and sum of squares.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from xltree.arrays import Array

TIE = 1e-9
# Under `error`, one more error-free branch outweighs any number of branches with errors.
CLEAN_BRANCH_WEIGHT = 1000


def _x_log_x(counts: Array) -> Array:
    return np.asarray(counts * np.log2(np.maximum(counts, 1)))


def entropy_mass(counts: Array) -> Array:
    return np.asarray(_x_log_x(counts.sum(axis=0)) - _x_log_x(counts).sum(axis=0))


def _gini_mass(counts: Array) -> Array:
    records = counts.sum(axis=0)
    return np.asarray(records - (counts * counts).sum(axis=0) / np.maximum(records, 1))


def _errors(counts: Array) -> Array:
    return np.asarray(counts.sum(axis=0) - counts.max(axis=0))


def _squared_deviations(sums: Array) -> Array:
    return np.asarray(sums[2] - sums[1] ** 2 / np.maximum(sums[0], 1))


@dataclass(frozen=True)
class Criterion:
    name: str
    mass: Callable[[Array], Array]  # records × impurity, which adds up over branches
    term: Callable[[Array], Array] | None = None  # what one class's share contributes, where a student works that out

    @property
    def numeric(self) -> bool:
        return self.name == "variance"

    @property
    def by_ratio(self) -> bool:
        return self.name == "gain-ratio"

    def records(self, groups: Array) -> Array:
        return np.asarray(groups[0] if self.numeric else groups.sum(axis=0))

    def impurity(self, groups: Array) -> Array:
        return np.asarray(np.maximum(self.mass(groups), 0) / np.maximum(self.records(groups), 1))


def entropy_term(shares: Array) -> Array:
    return np.asarray(0.0 - shares * np.log2(np.where(shares > 0, shares, 1)))


CRITERIA = {
    criterion.name: criterion
    for criterion in (
        Criterion("entropy", entropy_mass, entropy_term),
        Criterion("gain-ratio", entropy_mass, entropy_term),
        Criterion("gini", _gini_mass, np.square),
        Criterion("error", _errors),
        Criterion("variance", _squared_deviations),
    )
}
