"""Each criterion as equations: in letters, and with a split's numbers put in. Its names are emitter/criteria.py's."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass

from xltree.documents.maths import (
    MINUS,
    ONE,
    TIMES,
    TWO,
    Brackets,
    Fraction,
    Maths,
    Root,
    Subscript,
    Sum,
    Terms,
    Text,
    Variable,
    added,
    decimal,
    log2,
    named,
    operand,
    row,
    share,
    squared,
    subtracted,
)
from xltree.planner import criteria as planner
from xltree.planner.criteria import Criterion, Score
from xltree.planner.explanation import Group, Trial
from xltree.planner.tally import Tally


@dataclass(frozen=True)
class SplitNumbers:
    """What a score's equation is made from. `split[GAIN]` is an earlier score."""

    node: Group
    trial: Trial
    net_gain: float | None = None  # where the gain is charged for the choice of a threshold

    def __getitem__(self, score: Score) -> Maths:
        return decimal(self.trial.scores[score])

    @property
    def known(self) -> Group:
        """The records that have a value."""
        return self.trial.known or self.node

    @property
    def branches(self) -> list[Group]:
        """Those that have records, without any missing values that are shared."""
        branches = self.trial.branches[:-1] if self.trial.known else self.trial.branches
        return [branch for branch in branches if branch.tally.records]

    def share_of(self, branch: Group) -> Maths:
        return share(branch.tally.records, self.known.tally.records)


@dataclass(frozen=True)
class ImpurityEquation:
    in_letters: Terms
    # From a group's tally and, if they are few enough to list, its values of a numeric target.
    in_numbers: Callable[[Tally, Sequence[float]], Terms]


@dataclass(frozen=True)
class ScoreEquation:
    in_letters: Terms
    in_numbers: Callable[[SplitNumbers], Terms]


@dataclass(frozen=True)
class CriterionEquations:
    impurity: ImpurityEquation | None  # None if no score that is written builds on it
    scores: Mapping[Score, ScoreEquation]  # those that a teacher would write, in order
    letters: str  # what they stand for


_P, _SHARE = Variable("p"), Fraction(Variable("n"), Variable("N"))
_CLASSES, _BRANCHES = Text("classes"), Text("branches")
_P_LEFT, _P_RIGHT, _LEFT, _RIGHT = (Subscript(Variable(letter), Text(side)) for letter in "pP" for side in "LR")
_SIZES = "A node has N records, and a branch has n of them."


def _information(counts: Iterable[float], records: float) -> Terms:
    return subtracted(row(share(part, records), log2(share(part, records))) for part in counts if part)


def _gini(tally: Tally, _: Sequence[float]) -> Terms:
    return [ONE, *subtracted(squared(share(part, tally.records)) for part in tally.counts if part)]


def _variance(tally: Tally, values: Sequence[float]) -> Terms:
    records = decimal(tally.records)
    if not values:
        return [Fraction(decimal(tally.loss), records)]
    return added(Fraction(squared(row(decimal(value), MINUS, operand(tally.mean))), records) for value in values)


def _weighted(name: str) -> ScoreEquation:
    return ScoreEquation(
        [Sum(_BRANCHES, row(_SHARE, TIMES, named(name, "branch")))],
        lambda split: added(row(split.share_of(branch), TIMES, decimal(branch.impurity)) for branch in split.branches),
    )


def _gain(name: str, weighted: str = "Impurity") -> ScoreEquation:
    def in_numbers(split: SplitNumbers) -> Terms:
        fall = row(decimal(split.known.impurity), MINUS, split[planner.IMPURITY])
        if not split.trial.known:
            return [fall]
        return [row(share(split.known.tally.records, split.node.tally.records), TIMES, Brackets(fall))]

    return ScoreEquation([row(named(name, "node"), MINUS, Text(weighted))], in_numbers)


def _split_info(split: SplitNumbers) -> Terms:
    """Missing values that are shared count as one more branch."""
    return _information((branch.tally.records for branch in split.trial.branches), split.node.tally.records)


def _ratio(split: SplitNumbers) -> Terms:
    gain = split[planner.GAIN] if split.net_gain is None else decimal(split.net_gain)
    return [Fraction(gain, split[planner.SPLIT_INFO])]


def _balance(split: SplitNumbers) -> Terms:
    left, right = (share(branch.tally.records, split.node.tally.records) for branch in split.trial.branches[:2])
    return [row(TWO, TIMES, left, TIMES, right)]


def _contrast(split: SplitNumbers) -> Terms:
    def class_share(part: float, tally: Tally) -> Maths:
        return share(part, tally.records) if tally.records else decimal(0)

    left, right = (branch.tally for branch in split.trial.branches[:2])
    pairs = ((one, other) for one, other in zip(left.counts, right.counts) if one or other)
    return added(Brackets(row(class_share(one, left), MINUS, class_share(other, right)), "||") for one, other in pairs)


ENTROPY = CriterionEquations(
    ImpurityEquation(
        [row(MINUS, Sum(_CLASSES, row(_P, log2(_P))))], lambda tally, _: _information(tally.counts, tally.records)
    ),
    {planner.IMPURITY: _weighted("Entropy"), planner.GAIN: _gain("Entropy")},
    f"Here p is a class's share of the records, and a class with none adds nothing. {_SIZES}",
)
GAIN_RATIO = CriterionEquations(
    ENTROPY.impurity,
    {
        **ENTROPY.scores,
        planner.SPLIT_INFO: ScoreEquation([row(MINUS, Sum(_BRANCHES, row(_SHARE, log2(_SHARE))))], _split_info),
        planner.RATIO: ScoreEquation([Fraction(Text("Gain"), Text("Split info"))], _ratio),
    },
    ENTROPY.letters,
)
GINI = CriterionEquations(
    ImpurityEquation([row(ONE, MINUS, Sum(_CLASSES, squared(_P)))], _gini),
    {planner.IMPURITY: _weighted("Gini"), planner.GAIN: _gain("Gini")},
    f"Here p is a class's share of the records. {_SIZES}",
)
ERROR = CriterionEquations(
    ImpurityEquation(
        [Fraction(Text("errors"), Text("records"))], lambda tally, _: [share(tally.errors, tally.records)]
    ),
    {
        planner.IMPURITY: ScoreEquation(
            [Sum(_BRANCHES, Fraction(Text("errors"), Variable("N")))],
            lambda split: added(share(branch.tally.errors, split.known.tally.records) for branch in split.branches),
        ),
        planner.GAIN: ScoreEquation(
            [row(named("Error rate", "node"), MINUS, named("Error rate", "split"))],
            _gain("Error rate").in_numbers,
        ),
    },
    "The errors of a node or a branch are its records outside its largest class. A node has N records.",
)
VARIANCE = CriterionEquations(
    ImpurityEquation(
        [Sum(Text("records"), Fraction(squared(row(Variable("y"), MINUS, Text("mean"))), Variable("n")))], _variance
    ),
    {
        planner.IMPURITY: _weighted("Variance"),
        planner.RMSE: ScoreEquation([Root(Text("Weighted variance"))], lambda split: [Root(split[planner.IMPURITY])]),
        planner.GAIN: _gain("Variance", "Weighted variance"),
    },
    f"Here y is a record's value of the target. {_SIZES}",
)
GOODNESS = CriterionEquations(
    None,
    {
        planner.BALANCE: ScoreEquation([row(TWO, TIMES, _LEFT, TIMES, _RIGHT)], _balance),
        planner.CONTRAST: ScoreEquation([Sum(_CLASSES, Brackets(row(_P_LEFT, MINUS, _P_RIGHT), "||"))], _contrast),
        planner.PHI: ScoreEquation(
            [row(TWO, TIMES, _LEFT, TIMES, _RIGHT, TIMES, Text("Q"))],
            lambda split: [row(split[planner.BALANCE], TIMES, split[planner.CONTRAST])],
        ),
    },
    "Here P is the left or the right branch's share of the node's records, and p is a class's share of that branch.",
)

EQUATIONS: dict[Criterion, CriterionEquations] = {
    planner.ENTROPY: ENTROPY,
    planner.GAIN_RATIO: GAIN_RATIO,
    planner.GINI: GINI,
    planner.ERROR: ERROR,
    planner.VARIANCE: VARIANCE,
    planner.GOODNESS: GOODNESS,
}
