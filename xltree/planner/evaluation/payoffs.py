"""What a tree is worth when each outcome has a payoff, and the cut-off that makes the most of it."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from xltree.option_values import Payoff
from xltree.planner.evaluation.confusion import TwoByTwo
from xltree.planner.evaluation.judging import SCORE_DECIMALS, Judged, node_scores
from xltree.planner.tree import Place

# A record is acted on if its score is above the cut-off. So these take nobody, and everybody.
NOBODY, EVERYBODY = 1.0, -0.01
# Totals are compared after rounding, so that a tie is one in every spreadsheet.
TOTAL_DECIMALS = 6
REWARDS_A_MISTAKE = "These payoffs pay more for a mistake than for the right answer. A cost needs a minus sign."


def total(payoff: Payoff, counts: TwoByTwo) -> float:
    worth = counts.tp * payoff.tp + counts.fp * payoff.fp + counts.fn * payoff.fn + counts.tn * payoff.tn
    return round(worth, TOTAL_DECIMALS)


def break_even(payoff: Payoff) -> float | None:
    """The score above which acting pays. There is none if acting is worth less on positives than on negatives."""
    loss_on_negative, gain_on_positive = payoff.tn - payoff.fp, payoff.tp - payoff.fn
    stake = loss_on_negative + gain_on_positive
    return round(loss_on_negative / stake, SCORE_DECIMALS) if stake > 0 else None


@dataclass(frozen=True, eq=False)
class Decisions:
    payoff: Payoff
    training: Judged
    validation: Judged | None
    test: Judged | None

    @property
    def sides(self) -> dict[str, Judged]:
        sides = {"training": self.training, "validation": self.validation, "test": self.test}
        return {name: judged for name, judged in sides.items() if judged}

    @property
    def choosing(self) -> Judged:
        """The records on which the cut-off is chosen: never the test records, which judge it."""
        return self.validation or self.training

    @cached_property
    def score_of(self) -> dict[Place, float]:
        tree = self.training.tree
        scores = dict(zip(tree.places, node_scores(tree, self.training.positive).tolist()))
        return {leaf: scores[leaf] for leaf in tree.leaves}

    @cached_property
    def scores(self) -> list[float]:
        """Highest first. A record that is shared, or stops above the leaves, has a score that may be no leaf's."""
        return sorted({*self.score_of.values(), *self.choosing.distinct_scores}, reverse=True)

    @cached_property
    def cut_offs(self) -> list[float]:
        """One that takes nobody; then, for each score, one that takes the records down to it."""
        between = [(higher + lower) / 2 for higher, lower in pairwise(self.scores)]
        return [NOBODY, *between, 0.0 if self.scores[-1] > 0 else EVERYBODY]

    @cached_property
    def cut_off(self) -> float:
        """Of those with the highest total, the one that acts on the fewest."""
        totals = [total(self.payoff, counts) for counts in self.choosing.above(self.cut_offs)]
        return self.cut_offs[int(np.argmax(totals))]

    @property
    def leaves_to_act_on(self) -> list[Place]:
        return [leaf for leaf in self.score_of if self.acts_on(leaf)]

    def acts_on(self, leaf: Place) -> bool:
        return self.score_of[leaf] > self.cut_off

    def total_at(self, cut_off: float, judged: Judged) -> float:
        return total(self.payoff, judged.above([cut_off])[0])

    def total_as_predicted(self, judged: Judged) -> float:
        """From acting where the tree predicts the positive class, which is the most accurate rule."""
        return total(self.payoff, judged.against_rest(judged.positive))
