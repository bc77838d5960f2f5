"""Drops the conditions of a rule that are independent of its class, by chi-square."""

from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from xltree.arrays import Array
from xltree.errors import InputError
from xltree.planner.rules import Rule
from xltree.planner.splits import Condition, Path, meeting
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
        return np.asarray(np.outer(self.observed.sum(axis=1), self.observed.sum(axis=0)) / max(1, self.observed.sum()))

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
    right: int  # how many of those have its class
    conflicts: tuple[int, ...] = ()  # the positions of rules with another class that some case meets too


@dataclass(frozen=True, eq=False)
class Simplified:
    tested: tuple[TestedRule, ...]
    rules: tuple[FinalRule, ...]  # in the order in which they are tried
    fired: Array  # each record's first matching rule; len(rules) for none
    default: str
    right: Array  # which records the list predicts rightly


def simplify(tree: Tree, mode: str) -> Simplified:
    table = tree.root.table
    if table.target.numeric:
        raise InputError("--simplify tests rules against classes, and this target is a number. Leave it out.")
    leaves = [leaf for leaf in tree.leaves if leaf.node.tally.records]
    if len(leaves) > MOST_RULES:
        raise InputError(
            f"--simplify takes at most {MOST_RULES} rules, and this tree has {len(leaves):,}. "
            "Use --max-depth or --prune."
        )
    tested = tuple(_test_rule(table, leaf, mode == "within") for leaf in leaves)
    distinct = {(frozenset(own.simplified.path), own.leaf.prediction): own.simplified for own in tested}
    rules = _ordered(table, [rule for rule in distinct.values() if rule.path])
    fired = np.argmax([*(rule.matches for rule in rules), np.ones(len(table), bool)], axis=0)
    unmatched = table.target.data[fired == len(rules)]
    default = table.target.labels[np.argmax(np.bincount(unmatched if len(unmatched) else table.target.data))]
    labels = [*(rule.rule.prediction for rule in rules), default]
    predicted = np.array([table.target.labels.index(str(label)) for label in labels])[fired]
    return Simplified(tested, rules, fired, default, predicted == table.target.data)


def _test_rule(table: Table, leaf: Place, within: bool) -> TestedRule:
    has_class, tests = table.target.data == leaf.node.prediction, []
    for condition in leaf.path:
        others = tuple(other for other in leaf.path if within and other != condition)
        among, meets = meeting(table, others), meeting(table, (condition,))
        observed = np.bincount(2 * ~meets[among] + ~has_class[among], minlength=4).reshape(2, 2)
        tests.append(ConditionTest(condition, others, observed))
    return TestedRule(leaf, tuple(tests))


def _ordered(table: Table, rules: list[Rule]) -> tuple[FinalRule, ...]:
    """The most reliable first, and of equally reliable rules the one that covers more."""
    scored = []
    for rule in rules:
        matches = meeting(table, rule.path)
        right = int(np.sum(table.target.data[matches] == table.target.labels.index(str(rule.prediction))))
        scored.append((rule, matches, right))
    scored.sort(key=lambda own: (-own[2] / own[1].sum(), -own[1].sum()))
    return tuple(
        FinalRule(rule, matches, right, tuple(at for at, (other, _, _) in enumerate(scored) if _conflict(rule, other)))
        for rule, matches, right in scored
    )


def _conflict(one: Rule, other: Rule) -> bool:
    both = (a & b for a in one.path for b in other.path if a.attribute == b.attribute)
    return one.prediction != other.prediction and all(
        bool(own.labels) if own.labels is not None else own.low < own.high or own.missing for own in both
    )
