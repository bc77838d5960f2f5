"""How a split is scored. A criterion is one record here, and one in emitter/criteria.py.

A group of records is an array of sums. Its first axis holds the class counts or, for a numeric target, the count, the
sum and the sum of squares. Further axes run over branches and trials, so one function serves a node and a whole level.

The options read their choices from here, so this module must load without NumPy: `xltree --help` should not wait.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from xltree.arrays import Array

# Scores this close are tied.
TIE = 1e-9
# A gain or a divisor this small is what rounding has left of zero.
_NO_GAIN, _NO_DIVISOR = 1e-14, 1e-12
# One more error-free branch outweighs any number of branches with errors.
CLEAN_BRANCH_WEIGHT = 1000


def log2(values: Array) -> Any:
    """With 0 in place of log 0, which only ever gets multiplied by 0."""
    import numpy

    return numpy.log2(values, out=numpy.zeros(numpy.shape(values)), where=values > 0)


def divided(part: Any, whole: Any) -> Any:
    """0 where there is nothing to divide by."""
    import numpy

    has_divisor = abs(whole) > _NO_DIVISOR
    return part / numpy.where(has_divisor, whole, numpy.inf)


@dataclass(frozen=True, eq=False)
class Impurity:
    """How mixed one group of records is."""

    mass: Callable[[Array], Any]  # records × impurity, which adds up over branches
    # Where a student works it out class by class: what one class's share gives, and what those terms come to.
    term: Callable[[Array], Any] | None = None
    from_terms: Callable[[Array], Any] | None = None
    numeric: bool = False  # whether it is for a numeric target

    def records(self, sums: Array) -> Any:
        return sums[0] if self.numeric else sums.sum(axis=0)

    def of(self, sums: Array) -> Any:
        return divided(self.mass(sums).clip(0), self.records(sums))

    @cached_property
    def terms(self) -> Score:
        """By class and branch. A score that reads these builds on a student's own, when a worksheet is marked."""
        term = self.term
        assert term
        return Score("terms", lambda division: term(divided(division.sums, division.records)), reported=False)


def entropy_term(shares: Array) -> Any:
    return 0.0 - shares * log2(shares)


def _entropy_mass(counts: Array) -> Any:
    records = counts.sum(axis=0)
    return records * log2(records) - (counts * log2(counts)).sum(axis=0)


def _gini_mass(counts: Array) -> Any:
    records = counts.sum(axis=0)
    return records - divided((counts * counts).sum(axis=0), records)


def _errors(counts: Array) -> Any:
    return counts.sum(axis=0) - counts.max(axis=0)


def _squared_deviations(sums: Array) -> Any:
    records, total, squares = sums
    return squares - divided(total**2, records)


SHANNON = Impurity(_entropy_mass, term=entropy_term, from_terms=lambda terms: terms.sum(axis=0))
GINI_INDEX = Impurity(_gini_mass, term=lambda shares: shares**2, from_terms=lambda terms: 1 - terms.sum(axis=0))
ERROR_RATE = Impurity(_errors, term=lambda shares: shares, from_terms=lambda terms: 1 - terms.max(axis=0))
SPREAD = Impurity(_squared_deviations, numeric=True)


@dataclass(frozen=True, eq=False)
class Score:
    """One number in the working of a split."""

    key: str  # its name in the JSON and in an assignment's file
    work_out: Callable[[Division], Any]
    per_branch: bool = False
    reported: bool = True  # whether the JSON has it


@dataclass(frozen=True, eq=False)
class Division:
    """A node's records, divided among branches. `division[GAIN]` works a score out, from the scores before it."""

    sums: Array  # class × branch
    records: Array  # in each branch
    masses: Array  # each branch's records × impurity
    node_records: Any
    node_impurity: Any
    unit: float = 1  # what counts as a large impurity
    known: dict[Score, Any] = field(default_factory=dict)
    unknown: Any = None  # the records that lack the attribute, where those are shared; they are in none of the above
    is_sound: bool = True  # a student's numbers may not be, and then a score below 0 is more than rounding

    def __getitem__(self, score: Score) -> Any:
        if score not in self.known:
            self.known[score] = score.work_out(self)
        return self.known[score]

    @property
    def all_records(self) -> Any:
        return self.node_records if self.unknown is None else self.node_records + self.unknown

    def with_last_unknown(self, impurity: Impurity) -> Division:
        """The same division, where the last branch holds the records that lack the attribute."""
        sums = self.sums[:, :-1]
        known = sums.sum(axis=1)
        return Division(
            sums,
            self.records[:-1],
            self.masses[:-1],
            impurity.records(known),
            impurity.of(known),
            unknown=self.records[-1],
        )

    def given(self, known: dict[Score, Any]) -> Division:
        """The same division, in which later scores build on these values."""
        return replace(self, known=dict(known))


def _weighted(division: Division) -> Any:
    mass = division.masses.sum(axis=0)
    return divided(mass.clip(0) if division.is_sound else mass, division.node_records)


def _gain(division: Division) -> Any:
    import numpy

    gain = division.node_impurity - division[IMPURITY]
    if division.unknown is not None:
        gain = gain * divided(division.node_records, division.all_records)
    return numpy.where(gain > _NO_GAIN * division.unit, gain, 0.0) if division.is_sound else gain


def _branch_terms(division: Division) -> Any:
    """The records that lack the attribute count as one more branch."""
    import numpy

    records = division.records if division.unknown is None else numpy.array([*division.records, division.unknown])
    return entropy_term(divided(records, records.sum(axis=0)))


def _balance(division: Division) -> Any:
    return 2 * divided(division.records[0] * division.records[1], division.node_records**2)


def _contrast(division: Division) -> Any:
    shares = division[ERROR_RATE.terms]
    return abs(shares[:, 0] - shares[:, 1]).sum(axis=0)


def _clean_branches(division: Division) -> Any:
    return ((division.records > TIE) & (division.masses <= TIE)).sum(axis=0)


IMPURITY = Score("impurity", _weighted)
GAIN = Score("gain", _gain)
RMSE = Score("rmse", lambda division: abs(division[IMPURITY]) ** 0.5, reported=False)
BRANCH_TERM = Score("branch_term", _branch_terms, per_branch=True, reported=False)
SPLIT_INFO = Score("split_info", lambda division: division[BRANCH_TERM].sum(axis=0))
RATIO = Score("gain_ratio", lambda division: divided(division[GAIN], division[SPLIT_INFO]))
BALANCE = Score("balance", _balance, reported=False)
CONTRAST = Score("contrast", _contrast, reported=False)
PHI = Score("goodness", lambda division: division[BALANCE] * division[CONTRAST])
CLEAN_BRANCHES = Score("clean_branches", _clean_branches, reported=False)
MIXED_BRANCHES = Score("mixed_branches", lambda division: (division.masses > TIE).sum(axis=0), reported=False)
CLEANNESS = Score(
    "cleanness",
    lambda division: CLEAN_BRANCH_WEIGHT * division[CLEAN_BRANCHES] - division[MIXED_BRANCHES],
    reported=False,
)


@dataclass(frozen=True, eq=False)
class Criterion:
    name: str
    impurity: Impurity
    scores: tuple[Score, ...]  # every step of the working, in order
    picks_attribute: Score  # the highest wins
    picks_trial: Score  # among one attribute's thresholds or subsets
    tie_break: Score | None = None
    two_way: bool = False  # whether it needs two branches at every split

    def __post_init__(self) -> None:
        if self.scores[0] is not IMPURITY or GAIN not in self.scores:
            raise ValueError(f"The scores of {self} must start with IMPURITY and hold GAIN, which --min-gain reads.")
        if self.numeric and self.impurity is not SPREAD:
            raise ValueError(f"{self} needs SPREAD as its impurity: a node keeps only its mean and its variance.")

    @property
    def numeric(self) -> bool:
        return self.impurity.numeric

    @property
    def reported(self) -> list[Score]:
        return [score for score in self.scores if score.reported]

    def __str__(self) -> str:
        return self.name


ENTROPY = Criterion("entropy", SHANNON, (IMPURITY, GAIN), picks_attribute=GAIN, picks_trial=GAIN)
GAIN_RATIO = Criterion(
    "gain-ratio", SHANNON, (IMPURITY, GAIN, BRANCH_TERM, SPLIT_INFO, RATIO), picks_attribute=RATIO, picks_trial=GAIN
)
GINI = Criterion("gini", GINI_INDEX, (IMPURITY, GAIN), picks_attribute=GAIN, picks_trial=GAIN)
ERROR = Criterion(
    "error",
    ERROR_RATE,
    (IMPURITY, GAIN, CLEAN_BRANCHES, MIXED_BRANCHES, CLEANNESS),
    picks_attribute=GAIN,
    picks_trial=GAIN,
    tie_break=CLEANNESS,
)
VARIANCE = Criterion("variance", SPREAD, (IMPURITY, RMSE, GAIN), picks_attribute=GAIN, picks_trial=GAIN)
GOODNESS = Criterion("goodness", ERROR_RATE, (IMPURITY, GAIN, BALANCE, CONTRAST, PHI), PHI, PHI, two_way=True)

CRITERIA = [ENTROPY, GAIN_RATIO, GINI, ERROR, VARIANCE, GOODNESS]
