"""What the tree is worth under the payoffs, and which leaves to act on."""

from collections.abc import Iterator

from xltree.documents.maths import Fraction, Text, decimal, decimal_text
from xltree.documents.model import Block, Bullets, Heading, Paragraph, Table, equation, introduction, note
from xltree.planner.conditions import describe
from xltree.planner.evaluation.payoffs import EVERYBODY, NOBODY, Decisions, break_even
from xltree.words import money

_MOST_LEAVES = 30


def worth(decisions: Decisions) -> Iterator[Block]:
    payoff, training = decisions.payoff, decisions.training
    yield Heading("What the tree is worth")
    yield introduction(
        f"To act on a record is to call it {training.classes[training.positive]}. The payoffs are these."
    )
    rows = [["Negative", money(payoff.tn), money(payoff.fp)], ["Positive", money(payoff.fn), money(payoff.tp)]]
    yield Table(["Actual ↓  Decision →", "Leave", "Act"], rows, [1, 2])
    if (theory := break_even(payoff)) is not None:
        yield introduction("In theory, acting pays where a leaf's share of positives, its score, is above this.")
        loss, stake = payoff.tn - payoff.fp, payoff.tn - payoff.fp + payoff.tp - payoff.fn
        in_letters = Fraction(Text("TN − FP"), Text("TN − FP + TP − FN"))
        yield equation(Text("Cut-off"), [in_letters], [Fraction(decimal(loss), decimal(stake))], [decimal(theory)])
    chosen_on = "validation" if decisions.validation else "training"
    yield introduction(f"On the {chosen_on} records, the best cut-off is {decimal_text(decisions.cut_off)}.")
    yield _totals(decisions)
    if leaves := decisions.leaves_to_act_on:
        yield introduction("So these are the leaves to act on.")
        yield Bullets([describe(leaf.path) for leaf in leaves[:_MOST_LEAVES]])
        if len(leaves) > _MOST_LEAVES:
            yield note(f"Only {_MOST_LEAVES} of the {len(leaves):,} are listed.")
    else:
        yield Paragraph("So no leaf is worth acting on.")


def _totals(decisions: Decisions) -> Table:
    sides = decisions.sides

    def at(cut_off: float) -> list[str]:
        return [money(decisions.total_at(cut_off, judged)) for judged in sides.values()]

    rows = [
        ["Scores above the best cut-off", *at(decisions.cut_off)],
        ["The tree's own predictions", *(money(decisions.total_as_predicted(judged)) for judged in sides.values())],
        ["Everyone", *at(EVERYBODY)],
        ["No one", *at(NOBODY)],
    ]
    return Table(["Act on", *(f"Total on {name} records" for name in sides)], rows, range(1, len(sides) + 1), [0])
