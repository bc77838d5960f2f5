"""What a branch lets through. The same conditions become a mask, a rule's text and a count's criteria."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from xltree.arrays import Array
from xltree.quantities import Quantity
from xltree.table.model import MISSING, Column, Table
from xltree.words import listing

# How conditions read. Formulas that spell out a rule fill in the same blanks.
IS_MISSING = "{attribute} is missing"
IS_LABEL = "{attribute} = {answer}"
IS_BOUNDED = "{attribute} {answer}"
AND = " and "
ALL_RECORDS = "all records"
_IS_KNOWN = {Quantity.NUMBERS: "is a number", Quantity.DATES: "is a date", Quantity.TIMES: "is a time"}


class Condition(NamedTuple):
    """The values of one attribute that are let through: some labels, or the numbers in (low, high]."""

    attribute: str
    labels: tuple[str, ...] | None = None
    low: float = -math.inf
    high: float = math.inf
    missing: bool = False  # whether a missing number is let through too
    quantity: Quantity = Quantity.NUMBERS

    @classmethod
    def missing_number(cls, attribute: str) -> "Condition":
        return cls(attribute, None, math.inf, math.inf, missing=True)

    @property
    def only_missing(self) -> bool:
        return self.low >= self.high and self.missing

    @property
    def is_bound(self) -> bool:
        """Whether it compares a number with a threshold."""
        return self.labels is None and not self.only_missing

    @property
    def is_possible(self) -> bool:
        if self.labels is not None:
            return bool(self.labels)
        return self.low < self.high or self.missing

    def __and__(self, other: "Condition") -> "Condition":
        if self.labels is not None and other.labels is not None:
            allowed = set(other.labels)
            return Condition(self.attribute, tuple(label for label in self.labels if label in allowed))
        low, high = max(self.low, other.low), min(self.high, other.high)
        quantity = self.quantity if self.is_bound else other.quantity
        return Condition(self.attribute, None, low, high, self.missing and other.missing, quantity)

    def __or__(self, sibling: "Condition") -> "Condition":
        if self.labels is not None and sibling.labels is not None:
            return Condition(self.attribute, self.labels + sibling.labels)
        bounds = [condition for condition in (self, sibling) if condition.is_bound]
        low, high = min(bound.low for bound in bounds), max(bound.high for bound in bounds)
        return Condition(self.attribute, None, low, high, self.missing or sibling.missing, bounds[0].quantity)

    def mask(self, column: Column) -> Array:
        if self.labels is not None:
            return np.array([label in self.labels for label in column.labels])[column.data]
        in_range = (column.data > self.low) & (column.data <= self.high)
        return np.asarray(in_range | (column.missing & self.missing))

    @property
    def answer(self) -> str:
        """The branch's label, without the attribute's name."""
        if self.labels is not None:
            shown = ["missing" if label == MISSING else label for label in self.labels]
            return listing(shown, "or", most=len(shown))
        if self.only_missing:
            return "missing"
        bounds = []
        if math.isfinite(self.low):
            bounds.append(f"> {self.quantity.spell(self.low)}")
        if math.isfinite(self.high):
            bounds.append(f"<= {self.quantity.spell(self.high)}")
        return self._or_missing(AND.join(bounds) or _IS_KNOWN[self.quantity])

    def __str__(self) -> str:
        if self.labels == (MISSING,) or self.only_missing:
            return IS_MISSING.format(attribute=self.attribute)
        if self.labels is not None:
            return IS_LABEL.format(attribute=self.attribute, answer=self.answer)
        if math.isfinite(self.low) and math.isfinite(self.high):
            low, high = map(self.quantity.spell, (self.low, self.high))
            return self._or_missing(f"{low} < {self.attribute} <= {high}")
        return IS_BOUNDED.format(attribute=self.attribute, answer=self.answer)

    def _or_missing(self, bounds: str) -> str:
        return f"{bounds} or missing" if self.missing else bounds


# At most one condition an attribute, in the order in which they were first asked.
Path = tuple[Condition, ...]


def narrowed(path: Path, condition: Condition) -> Path:
    by_attribute = {earlier.attribute: earlier for earlier in path}
    if condition.attribute in by_attribute:
        condition = by_attribute[condition.attribute] & condition
    by_attribute[condition.attribute] = condition
    return tuple(by_attribute.values())


def condition_on(path: Path, attribute: str) -> Condition | None:
    return next((condition for condition in path if condition.attribute == attribute), None)


def meeting(table: Table, path: Path) -> Array:
    """Which records meet every condition."""
    meets = np.ones(len(table), bool)
    for condition in path:
        meets &= condition.mask(table[condition.attribute])
    return meets


def among_others(text: str) -> str:
    """A condition's text, with brackets that keep an "or" in it apart from the "and" between conditions.

    It goes by the text, since a label such as "Divorced or widowed" reads the same way as two labels do.
    """
    return f"({text})" if " or " in text else text


def joined(texts: Sequence[str]) -> str:
    if len(texts) == 1:
        return texts[0]
    return AND.join(map(among_others, texts))


def describe(path: Path) -> str:
    return joined([str(condition) for condition in path]) if path else ALL_RECORDS
