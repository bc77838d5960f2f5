"""From marks to points.

A step's points are shared equally among the levels of the student's own tree, and within a level among its cells.
A cell that is not earned costs its share. A misconception that runs through the work costs a fixed part of its step
instead, so that its price does not depend on how often a variant happens to show it.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from xltree.classroom.grade.marks import Mark, Mistake
from xltree.classroom.steps import Step

# A misconception runs through the work if it shows in this share of the cells where it could.
_THROUGHOUT = 3 / 4

TYPED = Mistake("These numbers were typed in, where a formula was asked for.")


@dataclass(frozen=True)
class Loss:
    mistake: Mistake
    marks: list[Mark]
    points: float
    is_throughout: bool = False


@dataclass(frozen=True)
class Score:
    points: dict[Step, float]
    losses: list[Loss]  # the dearest first

    @property
    def total(self) -> float:
        return round(sum(self.points.values()), 2)


def score_marks(marks: Sequence[Mark], worth: Mapping[Step, float], typed_credit: float) -> Score:
    shares = _shares(marks, worth)
    # What each cell would bring, were it earned.
    values = {mark: share * typed_credit if mark.is_typed else share for mark, share in shares.items()}
    by_mistake: defaultdict[Mistake, list[Mark]] = defaultdict(list)
    for mark in marks:
        if mark.mistake:
            by_mistake[mark.mistake].append(mark)
    attempted = dict.fromkeys(worth, 0.0)
    for mark in marks:
        if not mark.mistake or mark.mistake.is_misconception:
            attempted[mark.step] += values[mark]

    points, losses = dict(attempted), []
    for mistake, shown in by_mistake.items():
        if mistake.is_misconception:
            step = max(dict.fromkeys(mark.step for mark in shown), key=lambda step: worth[step])
            loss = _misconception(mistake, shown, marks, values, mistake.price * attempted[step])
            points[step] -= loss.points
        else:
            loss = Loss(mistake, shown, sum(shares[mark] for mark in shown))
        losses.append(loss)
    typed = [
        mark for mark in marks if values[mark] < shares[mark] and (not mark.mistake or mark.mistake.is_misconception)
    ]
    if typed:
        losses.append(Loss(TYPED, typed, sum(shares[mark] - values[mark] for mark in typed)))
    _fill_unmarked_steps(points, worth, marks)
    rounded = {step: round(max(0.0, earned), 4) for step, earned in points.items()}
    return Score(rounded, sorted(losses, key=lambda loss: -loss.points))


def _shares(marks: Sequence[Mark], worth: Mapping[Step, float]) -> dict[Mark, float]:
    cells = Counter((mark.step, mark.level) for mark in marks)
    levels = Counter(step for step, _ in cells)
    return {mark: worth[mark.step] / levels[mark.step] / cells[mark.step, mark.level] for mark in marks}


def _misconception(
    mistake: Mistake, shown: list[Mark], marks: Sequence[Mark], values: Mapping[Mark, float], price: float
) -> Loss:
    """Where it is only occasional, it costs its cells; but never more for being repeated than it would throughout."""
    chances = [mark for mark in marks if mark.mistake == mistake or (mistake in mark.could_show and mark.is_earned)]
    if len(shown) >= _THROUGHOUT * len(chances):
        return Loss(mistake, shown, price, is_throughout=True)
    cost = sum(values[mark] for mark in shown)
    return Loss(mistake, shown, min(cost, price) if len(shown) > 1 else cost)


def _fill_unmarked_steps(points: dict[Step, float], worth: Mapping[Step, float], marks: Sequence[Mark]) -> None:
    """A step that this student's table happens not to call for is worth what they made of the others."""
    marked = {mark.step for mark in marks}
    possible = sum(worth[step] for step in marked)
    share = sum(points[step] for step in marked) / possible if possible else 0
    for step in worth.keys() - marked:
        points[step] = worth[step] * share
