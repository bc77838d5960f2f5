"""What the tree is worth under the payoffs, and which leaves to act on."""

from collections.abc import Iterator

from xltree.documents.maths import TIMES, Fraction, Text, added, count, count_text, decimal, decimal_text, row
from xltree.documents.model import Block, Heading, Table, equation, introduction, note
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
    yield from _leaves(decisions)
    chosen_on, judged = "validation" if decisions.validation else "training", decisions.choosing
    yield introduction(
        f"On the {chosen_on} records the total is highest at a cut-off of {decimal_text(decisions.cut_off)}. "
        "Any other between the same two scores acts on the same leaves."
    )
    (counts,) = judged.above([decisions.cut_off])
    cells = [cell for cell in ("tp", "fp", "fn", "tn") if getattr(payoff, cell)] or ["tp"]
    products = [row(count(getattr(counts, cell)), TIMES, _amount(getattr(payoff, cell))) for cell in cells]
    yield equation(Text("Total"), added(products), [Text(money(decisions.total_at(decisions.cut_off, judged)))])
    yield _totals(decisions)


def _amount(worth: float) -> Text:
    return Text(f"({money(worth)})" if worth < 0 else money(worth))


def _leaves(decisions: Decisions) -> Iterator[Block]:
    ranked = sorted(decisions.score_of.items(), key=lambda scored: -scored[1])
    rows = [
        [
            describe(leaf.path),
            count_text(leaf.node.tally.records),
            decimal_text(score),
            "act" if decisions.acts_on(leaf) else "leave",
        ]
        for leaf, score in ranked[:_MOST_LEAVES]
    ]
    yield Table(
        ["Leaf", "Records", "Score", "Decision"], rows, [1, 2], range(len(rows))[: len(decisions.leaves_to_act_on)]
    )
    if len(ranked) > _MOST_LEAVES:
        yield note(f"Only the {_MOST_LEAVES} leaves with the highest scores are listed.")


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
