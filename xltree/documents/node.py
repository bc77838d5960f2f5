"""One node's whole working, from its counts to what becomes of each branch."""

import math
from collections.abc import Collection, Iterator

from xltree.documents.attribute import Working, divides
from xltree.documents.comparison import comparison
from xltree.documents.maths import count_text, decimal_text
from xltree.documents.model import Block, Bullets, Heading, Paragraph, introduction, note
from xltree.emitter.wording import CLASSES_TIE, branch_name, why_a_leaf
from xltree.planner.conditions import describe
from xltree.planner.explanation import Candidate, Explanation
from xltree.planner.problem import Problem
from xltree.planner.rules import prediction_text
from xltree.planner.tree import Place, Stop
from xltree.words import listing, shorten

# With more attributes, only the best are worked. All of them are compared.
_MOST_WORKED = 12


def node_heading(place: Place) -> Heading:
    return Heading(shorten(f"Node {place.id}: {describe(place.path)}", 300), 2)


def node_working(
    problem: Problem, explanation: Explanation, pruned: Collection[str] = (), most_worked: int | None = _MOST_WORKED
) -> Iterator[Block]:
    """`pruned` has the ids of the nodes that pruning makes into leaves."""
    place, working = explanation.place, Working(problem, explanation)
    yield node_heading(place)
    yield from working.before_the_split()
    rivals = [candidate for candidate in explanation.candidates if divides(explanation, candidate)]
    worked = sorted(rivals, key=lambda rival: _prominence(explanation, rival), reverse=True)[:most_worked]
    if len(worked) < len(rivals):
        yield note(f"The best {len(worked)} of {len(rivals):,} attributes are worked here, and all are compared.")
    for candidate in rivals:
        if candidate in worked:
            yield from working.of_attribute(candidate)
    if explanation.candidates:
        yield from comparison(problem, explanation)
    if not place.children:
        yield Paragraph(outcome(problem, place))
        return
    yield from _the_split(problem, explanation)
    yield Bullets([f"Node {child.id}, {outcome(problem, child, child.id in pruned)}" for child in place.children])


def outcome(problem: Problem, place: Place, is_pruned: bool = False) -> str:
    """What becomes of a branch, and why."""
    if is_pruned or place.node.stop is Stop.PRUNED:
        prediction = shorten(prediction_text(place.prediction), 250)
        return f"{branch_name(place)}: after pruning, it is a leaf that predicts {prediction}."
    if place.children:
        return f"{branch_name(place)}: mixed, so it is split again."
    sentences = [why_a_leaf(problem, place)]
    if problem.criterion.numeric:
        sentences.append(f"That is {decimal_text(place.node.prediction)}.")
    elif place.evidence.node.tally.has_tied_majority:
        sentences.append(CLASSES_TIE)
    return " ".join(sentences)


def _prominence(explanation: Explanation, candidate: Candidate) -> tuple[bool, float]:
    contender = candidate.entry.standing.contender if candidate.entry else None
    return candidate is _used(explanation), -math.inf if contender is None else contender


def _used(explanation: Explanation) -> Candidate | None:
    """An attribute may stand with several cuts, so the tree's attribute alone does not tell which one won."""
    return explanation.victory.winner if explanation.victory and not explanation.forced else explanation.used


def _the_split(problem: Problem, explanation: Explanation) -> Iterator[Block]:
    place, used = explanation.place, _used(explanation)
    assert used and used.entry and place.node.split
    trial, threshold = used.entry, place.node.split.threshold
    if trial.split.numeric and threshold != trial.split.threshold:
        value = place.column.quantity.spell(threshold)
        yield Paragraph(f"J48 moves the midpoint down to the nearest value in the table, {value}.")
    if trial.known:
        known = count_text(trial.known.tally.records)
        shares = listing(
            f"{count_text(branch.tally.records)}/{known} to node {child.id}"
            for branch, child in zip(trial.branches, place.children)
        )
        if trial.branches[-1].tally.records:
            yield Paragraph(f"A record that lacks {used.name} goes down every branch in proportion: {shares}.")
    if explanation.forced:
        yield introduction(f"The split on {used.name} was chosen in advance, whatever the scores. It gives:")
    else:
        yield introduction(f"Splitting on {used.name} gives:")
