"""Drops the conditions of a rule that are independent of its class, by chi-square."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import reduce
from statistics import NormalDist

import numpy as np

from xltree.arrays import Array
from xltree.choices import Among
from xltree.errors import InputError
from xltree.planner.conditions import Condition, Path, meeting, narrowed
from xltree.planner.evaluation.confusion import confusion_matrix
from xltree.planner.rules import Rule
from xltree.planner.tally import tally_of
from xltree.planner.tree import Place, Tree
from xltree.table.model import Table

SIGNIFICANCE = 0.05
# With one degree of freedom, chi-square is a squared normal.
CRITICAL = NormalDist().inv_cdf(1 - SIGNIFICANCE / 2) ** 2
LEAST_EXPECTED = 5
MOST_RULES = 150


@dataclass(frozen=True, eq=False)
class ConditionTest:
    condition: Condition
    among: Path  # the records tested are those that meet these
    observed: Array  # meets the condition or not × has the rule's class or not

    @property
    def expected(self) -> Array:
        return np.asarray(np.outer(self.observed.sum(axis=1), self.observed.sum(axis=0)) / (self.observed.sum() or 1))

    @property
    def parts(self) -> Array:
        """What each cell adds to chi-square; nothing where no record is expected."""
        return np.asarray((self.observed - self.expected) ** 2 / np.where(self.expected > 0, self.expected, 1))

    @property
    def chi_square(self) -> float:
        return float(self.parts.sum())

    @property
    def kept(self) -> bool:
        return self.chi_square > CRITICAL


@dataclass(frozen=True, eq=False)
class TestedRule:
    leaf: Place
    tests: tuple[ConditionTest, ...]

    @property
    def simplified(self) -> Rule:
        return Rule(tuple(test.condition for test in self.tests if test.kept), self.leaf.prediction)


@dataclass(frozen=True, eq=False)
class FinalRule:
    rule: Rule
    matches: Array  # which records meet it
    covers: float  # how many those are
    right: float  # and how many of them have its class
    conflicts: tuple[int, ...] = ()  # the positions of rules with another class that some case meets too

    @property
    def confidence(self) -> float:
        return self.right / self.covers if self.covers else 0


@dataclass(frozen=True, eq=False)
class Simplified:
    tested: tuple[TestedRule, ...]
    rules: tuple[FinalRule, ...]  # in the order in which they are tried
    fired: Array  # each record's first matching rule; len(rules) for none
    default: Rule
    right: Array  # which records the list predicts rightly
    accuracy: float


def simplify(tree: Tree, among: Among) -> Simplified:
    table = tree.table
    if table.target.numeric:
        raise InputError("--simplify tests rules against classes, and this target is a number. Leave it out.")
    leaves = [leaf for leaf in tree.leaves if leaf.node.tally.records]
    if len(leaves) > MOST_RULES:
        raise InputError(
            f"--simplify takes at most {MOST_RULES} rules, and this tree has {len(leaves):,}. "
            "Use --max-depth or --prune."
        )
    tested = tuple(_test_rule(table, leaf, among) for leaf in leaves)
    shortened = [rule.simplified for rule in tested if rule.simplified.path]
    distinct = {(frozenset(rule.path), rule.prediction): rule for rule in shortened}
    rules = _ordered(table, list(distinct.values()))
    fired = first_match(rules, len(table))
    unmatched = np.flatnonzero(fired == len(rules))
    default = tally_of(table, unmatched if len(unmatched) else np.arange(len(table))).majority
    predicted = np.array([*(_class_of(table, final.rule) for final in rules), default])[fired]
    right, otherwise = predicted == table.target.data, Rule((), table.target.labels[default], is_default=True)
    return Simplified(tested, rules, fired, otherwise, right, table.count(right) / table.records)


def first_match(rules: Sequence[FinalRule], records: int) -> Array:
    """For each record, the position of the first rule that it meets; or the number of rules."""
    return np.asarray(np.argmax([*(final.matches for final in rules), np.ones(records, bool)], axis=0))


def _test_rule(table: Table, leaf: Place, among: Among) -> TestedRule:
    has_class = table.target.data == leaf.node.prediction
    tests = []
    for condition in leaf.path:
        others = tuple(other for other in leaf.path if other != condition) if among is Among.WITHIN else ()
        tested, meets = meeting(table, others), meeting(table, (condition,))
        observed = confusion_matrix(
            ~meets[tested], ~has_class[tested], 2, None if table.weights is None else table.weights[tested]
        )
        tests.append(ConditionTest(condition, others, observed))
    return TestedRule(leaf, tuple(tests))


def _class_of(table: Table, rule: Rule) -> int:
    return table.target.labels.index(str(rule.prediction))


def _ordered(table: Table, rules: list[Rule]) -> tuple[FinalRule, ...]:
    """The most reliable first, and of equally reliable rules the one that covers more."""
    finals = []
    for rule in rules:
        matches = meeting(table, rule.path)
        is_right = matches & (table.target.data == _class_of(table, rule))
        finals.append(FinalRule(rule, matches, table.count(matches), table.count(is_right)))
    finals.sort(key=lambda final: (-final.confidence, -final.covers))

    def conflicts(rule: Rule) -> tuple[int, ...]:
        return tuple(position for position, other in enumerate(finals) if _conflict(rule, other.rule))

    return tuple(replace(final, conflicts=conflicts(final.rule)) for final in finals)


def _conflict(rule: Rule, other: Rule) -> bool:
    if rule.prediction == other.prediction:
        return False
    return all(condition.is_possible for condition in reduce(narrowed, other.path, rule.path))
