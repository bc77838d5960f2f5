"""The verdict on one cell, and the mistakes that verdicts can name."""

from collections.abc import Collection
from dataclasses import dataclass, field
from enum import Enum, auto

from xltree.classroom.grade.pages import Page
from xltree.classroom.steps import Step
from xltree.xlsx.formulas import Value


class Verdict(Enum):
    RIGHT = auto()
    FOLLOWED = auto()  # not the true answer, but what the student's own earlier work gives
    WRONG = auto()
    UNEARNED = auto()  # true, but with no work of the student's own behind it


@dataclass(frozen=True)
class Mistake:
    advice: str
    is_misconception: bool = False  # one wrong idea, which shows wherever it is applied
    price: float = 1 / 4  # the share of its step that a misconception costs, if it runs through the work


EMPTY = Mistake("These cells are empty.")
NO_BLOCK = Mistake(
    "The next Level sheet has no block for these branches. Your Data splits them again, so each needed one, with its "
    "Attribute and Branch picked."
)
ERROR = Mistake("These formulas give an error.")
MISCOUNTED = Mistake("These counts are not those of your Data. Count again.")
NOT_FROM_DATA = Mistake(
    "The numbers that you began with here are far from what your Data gives, so the steps built on them earn nothing."
)
NO_ZERO_GUARD = Mistake(
    "Your formula fails where a count is zero. Guard it, as in IF(count=0,0,…): a class with no records adds 0.",
    is_misconception=True,
)
WHOLE_TABLE = Mistake(
    "You counted the whole table. Below Level 1, count only the records of the block's node.", is_misconception=True
)
# There are so few picks that a quarter of their step would be less than one slip costs.
WORST_SPLIT = Mistake(
    "You picked the worst score. The best split is the one that gains most.", is_misconception=True, price=1 / 2
)
BY_ANOTHER_SCORE = Mistake(
    "You picked by an earlier column. Instructions says which score decides.", is_misconception=True, price=1 / 2
)
BELOW_AVERAGE = Mistake(
    "Only attributes with at least the average gain compete, however high their ratio.",
    is_misconception=True,
    price=1 / 2,
)
ASKED_AGAIN = Mistake("This is already settled on the way to this node, so it cannot divide the node's records.")
NOT_THE_BEST = Mistake("This pick does not have the best score.")
AGAINST_OWN_NUMBERS = Mistake("By your own numbers, this pick does not have the best score.")
NOT_THE_CUT = Mistake("This is not where the instructions say to cut.")
STOPPED_EARLY = Mistake("These branches are mixed, and no rule on Instructions stops them. They are split again.")
WENT_ON = Mistake("By the first rule on Instructions, these branches are leaves. Give each one's prediction.")
WRONG_PREDICTION = Mistake("A leaf predicts the majority class, or the mean, of its own records.")
WRONG_LEAVES = (STOPPED_EARLY, WENT_ON, WRONG_PREDICTION)
OFF_THE_TREE = Mistake("Your tree gives these records another prediction. Follow each down from the root.")
NO_TREE = Mistake("Your Level sheets have no tree that leads to these predictions.")
COPIED_CLASSES = Mistake("These are the actual classes. A prediction comes from your tree, even where that is wrong.")
SWAPPED_MATRIX = Mistake("Rows are the actual classes, and columns the predicted ones.", is_misconception=True)
OTHER_MEASURE = Mistake(
    "This is another of the measures. Sensitivity and specificity divide by an actual class's records, and precision "
    "by those predicted positive.",
    is_misconception=True,
)
NOT_OF_THE_MATRIX = Mistake("This measure does not follow from your own confusion matrix.")
NO_MATRIX = Mistake("A measure earns its points only if at least half of your confusion matrix does.")
MISCOUNTED_MATRIX = Mistake("These are not the counts of your own predictions.")


@dataclass(eq=False, slots=True, kw_only=True)
class Mark:
    sheet: str
    address: str  # empty if the student has no block for the node
    step: Step
    level: int  # 0 on Test
    node: str
    given: Value | None
    expected: Value
    verdict: Verdict = Verdict.RIGHT
    mistake: Mistake | None = None
    could_show: Collection[Mistake] = ()  # the misconceptions that would give another answer here
    is_first: bool = False  # it rests on no other answer
    is_typed: bool = False  # a number in place of a formula

    @property
    def is_earned(self) -> bool:
        return self.verdict in (Verdict.RIGHT, Verdict.FOLLOWED)

    def withhold(self, mistake: Mistake) -> None:
        self.verdict = Verdict.UNEARNED if self.verdict is Verdict.RIGHT else Verdict.WRONG
        self.mistake = mistake


@dataclass(eq=False)
class Marker:
    """Reads the cells of one node or of Test, and keeps a mark for each that was asked."""

    page: Page
    asked: dict[str, Step]
    sheet: str
    level: int
    node: str
    has_block: bool = True
    marks: list[Mark] = field(default_factory=list)

    def entry(self, address: str) -> Value | None:
        return self.page.values.get(address) if self.has_block else None

    def mark(
        self, address: str, expected: Value, verdict: Verdict, mistake: Mistake, could_show: Collection[Mistake] = ()
    ) -> Mark | None:
        """`mistake` counts only if the verdict is WRONG."""
        if address not in self.asked:
            return None
        given, place = self.entry(address), address if self.has_block else ""
        mark = Mark(
            sheet=self.sheet,
            address=place,
            step=self.asked[address],
            level=self.level,
            node=self.node,
            given=given,
            expected=expected,
            verdict=verdict,
            could_show=could_show,
        )
        if not self.has_block:
            mark.verdict, mark.mistake = Verdict.WRONG, NO_BLOCK
        elif verdict is Verdict.WRONG:
            mark.mistake = EMPTY if given is None else mistake
        self.marks.append(mark)
        return mark


def verdict_of(is_right: bool, follows: bool) -> Verdict:
    if is_right:
        return Verdict.RIGHT
    return Verdict.FOLLOWED if follows else Verdict.WRONG
