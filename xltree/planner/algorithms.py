"""An algorithm is a value that holds its rules. Like criteria.py, this module loads without NumPy."""

import math
from dataclasses import dataclass

from xltree.choices import Missing, Pruning
from xltree.planner.criteria import ENTROPY, GAIN_RATIO, GINI, TIE, VARIANCE, Criterion

# Weka takes numbers this close for equal.
WEKA_EPSILON = 1e-6
# A sum of weights may fall this far short of a least number of records, and still reach it.
SLIVER = 1e-6


@dataclass(frozen=True)
class LeastSide:
    """A threshold must leave the node's records per class, over `divisor`, on each side; but never more than `cap`."""

    divisor: int
    cap: int


@dataclass(frozen=True)
class Cuts:
    """Where a number may be cut."""

    least_gap: float = 0  # between the values on either side
    least_side: LeastSide | None = None
    known_against_missing: bool = True  # whether a cut may lie above every known value
    must_beat_held: bool = False  # going up, a cut replaces the one held only if better by more than the tolerance
    mdl_cost: bool = False  # whether the gain is charged for the choice among the cuts
    moves_to_observed: bool = False  # whether the midpoint moves down to a value in the training table


@dataclass(frozen=True)
class AverageGain:
    """Only attributes with at least the average gain, less `slack`, compete."""

    slack: float
    many_labels: float  # with this many labels for each training record, an attribute is left out of the average


@dataclass(frozen=True, eq=False)
class Algorithm:
    name: str
    about: str

    # What it stands for, unless an option says otherwise:
    criterion: Criterion | None  # None: Gini for classes, and variance for numbers
    pruning: Pruning = Pruning.NONE
    missing: Missing = Missing.CATEGORY
    min_leaf: int = 1
    min_split: int = 2
    max_depth: int | None = None
    cp: float | None = None
    fixed_scoring: bool = False  # whether it refuses another criterion or other thresholds

    two_way: bool = False  # whether labels are split into two subsets, rather than a branch each
    two_large_branches: bool = False  # whether --min-leaf binds just two branches, rather than all that have records
    tolerance: float = TIE
    cuts: Cuts = Cuts()
    average_gain: AverageGain | None = None
    needs_gain: bool = False  # whether a split that gains nothing is refused
    # As R does: labels and classes go by the alphabet, and subsets are tried in its order. It settles ties.
    orders_as_r: bool = False

    collapses: bool = False  # whether splits that mend no training error are undone, even without pruning
    raises_subtrees: bool = False

    unlike_on_missing: str = ""  # a notice, where the program that it follows treats missing values otherwise
    by_hand: "Algorithm | None" = None  # the plainer one that stands in for it, where its own rules cannot be had

    def __str__(self) -> str:
        return self.name

    @property
    def defaults(self) -> dict[str, object]:
        """Those of its options that another algorithm on the command line does not reset."""
        limits = {"min_leaf": self.min_leaf, "min_split": self.min_split, "max_depth": self.max_depth}
        return {"missing": self.missing, "cp": self.cp, **limits}


ID3 = Algorithm("id3", "ID3: a branch for each value", ENTROPY)
C45 = Algorithm(
    "c45",
    "C4.5 as it is worked by hand: a branch for each value, among the attributes with at least average gain",
    GAIN_RATIO,
    missing=Missing.SHARE,
    average_gain=AverageGain(slack=TIE, many_labels=math.inf),
)
J48 = Algorithm(
    "j48",
    "J48, Weka's C4.5: a branch for each value, among the attributes with at least average gain",
    GAIN_RATIO,
    pruning=Pruning.PESSIMISTIC,
    missing=Missing.SHARE,
    min_leaf=2,
    needs_gain=True,
    fixed_scoring=True,
    two_large_branches=True,
    tolerance=WEKA_EPSILON,
    cuts=Cuts(
        least_gap=1e-5,
        least_side=LeastSide(divisor=10, cap=25),
        known_against_missing=False,
        must_beat_held=True,
        mdl_cost=True,
        moves_to_observed=True,
    ),
    average_gain=AverageGain(slack=1e-3, many_labels=0.3),
    collapses=True,
    raises_subtrees=True,
    by_hand=C45,
)
CART = Algorithm("cart", "CART: two branches at every split", None, two_way=True)
RPART = Algorithm(
    "rpart",
    "rpart, R's CART: two branches at every split, kept only where they mend enough errors",
    None,
    min_leaf=7,
    min_split=20,
    max_depth=30,
    cp=0.01,
    two_way=True,
    needs_gain=True,
    orders_as_r=True,
    unlike_on_missing="R sends missing values down by other attributes, and xltree does not, so its tree can differ.",
    by_hand=CART,
)

ALGORITHMS = [ID3, C45, J48, CART, RPART]


def criterion_for(numeric_target: bool) -> Criterion:
    """Where neither the algorithm nor an option names one."""
    return VARIANCE if numeric_target else GINI
