"""The criteria that a live workbook offers, and formulas that follow whichever is chosen."""

import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from xltree.emitter.criteria import FORMULAS, CriterionFormulas
from xltree.emitter.impurities import ByErrors, ByTerms
from xltree.planner.criteria import CLEANNESS, GAIN, RATIO, Criterion
from xltree.xlsx.cells import Cell
from xltree.xlsx.formulas import first_that_holds, listed, literal


def offered_criteria() -> list[CriterionFormulas]:
    """The machinery picks thresholds by the gain, and attributes by it or its ratio. Only errors have a tie-break."""
    return [
        formulas
        for criterion, formulas in FORMULAS.items()
        if isinstance(formulas.impurity, ByTerms)
        and criterion.picks_trial is GAIN
        and criterion.picks_attribute in (GAIN, RATIO)
        and criterion.tie_break is (CLEANNESS if counts_errors(criterion) else None)
        and (counts_errors(criterion) or _follows_from_counts(criterion))
    ]


def counts_errors(criterion: Criterion) -> bool:
    return isinstance(FORMULAS[criterion].impurity, ByErrors)


def _follows_from_counts(criterion: Criterion) -> bool:
    """Whether a term of each count, rather than of its share, gives the impurity as machinery/packing.py has it."""
    counts, term = np.array([2.0, 3.0, 7.0]), criterion.impurity.term
    assert term
    records = counts.sum()
    terms, whole = term(counts).sum(), term(records)
    mass = records * (1 - terms / whole) if impurity_of(criterion).from_one else terms - whole
    return math.isclose(mass, criterion.impurity.mass(counts))


def impurity_of(criterion: Criterion) -> ByTerms:
    impurity = FORMULAS[criterion].impurity
    assert isinstance(impurity, ByTerms)
    return impurity


@dataclass(frozen=True)
class ChosenCriterion:
    number: Cell  # its place among those offered, from 1
    offered: Sequence[Criterion]

    def is_one(self, test: Callable[[Criterion], bool]) -> str:
        """The condition that the chosen criterion passes the test."""
        return self._is_among([criterion for criterion in self.offered if test(criterion)])

    @property
    def is_ratio(self) -> str:
        return self.is_one(lambda criterion: criterion.picks_attribute is RATIO)

    def switch(self, formula: Callable[[ByTerms], str], among: Callable[[ByTerms], bool] = lambda _: True) -> str:
        """The formula for the chosen criterion's impurity."""
        criteria_with = defaultdict(list)
        for criterion in self.offered:
            if among(impurity_of(criterion)):
                criteria_with[formula(impurity_of(criterion))].append(criterion)
        *earlier, last = criteria_with
        return first_that_holds(((self._is_among(criteria_with[text]), text) for text in earlier), otherwise=last)

    def choose(self, words: Callable[[ByTerms], str]) -> str:
        choices = listed(literal(words(impurity_of(criterion))) for criterion in self.offered)
        return f"CHOOSE(MAX(1,{self.number:$}),{choices})"

    def _is_among(self, criteria: list[Criterion]) -> str:
        numbers = [self.offered.index(criterion) + 1 for criterion in criteria]
        if len(numbers) == 1:
            return f"{self.number:$}={numbers[0]}"
        if numbers == list(range(1, len(numbers) + 1)):
            return f"{self.number:$}<{len(numbers) + 1}"
        return f"OR({listed(f'{self.number:$}={number}' for number in numbers)})"
