"""Why a node is split as it is, as data. Sheets and documents only put it into words. explain.py works it out."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any

from xltree.planner.conditions import Condition
from xltree.planner.criteria import Score
from xltree.planner.splits import Split
from xltree.planner.tally import Tally
from xltree.planner.tree import Place


@dataclass(frozen=True)
class Group:
    """A branch, or the node before it is split."""

    condition: Condition | None
    tally: Tally
    terms: tuple[float, ...]  # one for each class, where the impurity has terms
    impurity: float


@dataclass(frozen=True)
class Standing:
    """How a trial fared against its rivals."""

    can_split: bool
    contender: float | None  # the score that it competes with, if it may
    tied: bool  # whether that is the best score
    top: bool  # and no tie-break goes against it


@dataclass(frozen=True, eq=False)
class Trial:
    split: Split
    branches: tuple[Group, ...]
    scores: Mapping[Score, Any]  # the criterion's: a number, or a list with one for each branch
    standing: Standing
    known: Group | None = None  # where the last branch is the missing values to share: the others together


@dataclass(frozen=True)
class Screening:
    """What an algorithm's own rules make of an attribute."""

    cuts: int  # the thresholds that it was allowed
    mdl_cost: float
    net_gain: float
    valid: bool
    averaged: bool  # whether its gain would count towards the average
    plain_score: float  # what it would compete with, but for these rules


@dataclass(frozen=True, eq=False)
class Search:
    """An attribute's thresholds or subsets at a node."""

    shown: tuple[Trial, ...]  # ranked among themselves
    tried: int
    sorted_labels: bool  # whether only the cuts through their sorted order were tried
    is_forced: bool = False  # whether --split gave its threshold
    least_side: float | None = None  # the fewest records that a threshold may leave on either side

    @property
    def is_complete(self) -> bool:
        return len(self.shown) == self.tried


@dataclass(frozen=True, eq=False)
class Candidate:
    """An attribute at a node."""

    attribute: int
    name: str
    entry: Trial | None = None  # its best trial, ranked among the attributes; None if it has none
    screening: Screening | None = None  # with an entry
    search: Search | None = None  # where it had a choice

    @property
    def trials(self) -> tuple[Trial, ...]:
        """All that are shown."""
        if self.search:
            return self.search.shown
        return (self.entry,) if self.entry else ()

    @property
    def tied(self) -> bool:
        return self.entry is not None and self.entry.standing.tied

    @property
    def top(self) -> bool:
        return self.entry is not None and self.entry.standing.top


class Won(Enum):
    OUTRIGHT = auto()
    BY_TIE_BREAK = auto()
    AS_FIRST_COLUMN = auto()


class Barred(Enum):
    """Why an attribute lost, although its plain score is higher than the winner's."""

    SMALL_BRANCHES = auto()
    MDL_COST = auto()
    BELOW_AVERAGE_GAIN = auto()


@dataclass(frozen=True, eq=False)
class Victory:
    winner: Candidate
    how: Won
    tied: tuple[Candidate, ...]  # all that have the best score, the winner among them
    top: tuple[Candidate, ...]  # those of them that no tie-break goes against
    barred: tuple[tuple[Candidate, Barred], ...]


@dataclass(frozen=True, eq=False)
class Explanation:
    """Why a child is a leaf, and what it predicts, is in its own node."""

    place: Place
    before: Group
    candidates: tuple[Candidate, ...] = ()  # none, if the node stopped before a split was sought
    victory: Victory | None = None
    forced: bool = False  # whether --split chose the attribute, whoever won
    average_gain: float | None = None
    least_side: float | None = None

    @property
    def used(self) -> Candidate | None:
        """The attribute that the tree splits on."""
        split = self.place.node.split
        if not split:
            return None
        return next(candidate for candidate in self.candidates if candidate.attribute == split.attribute)
