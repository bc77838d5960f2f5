"""Marks one number: against the truth, against what the student's own earlier numbers give, and against known slips."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from xltree.classroom.grade.entries import is_blank, is_error, number_in
from xltree.classroom.grade.marks import ERROR, Mark, Marker, Mistake, Verdict, verdict_of
from xltree.classroom.tolerance import Tolerance
from xltree.emitter.slips import Inputs, Slip

# For each misconception, the results that would betray it.
Symptoms = Mapping[Mistake, Sequence[float]]


@dataclass(frozen=True)
class Expected:
    truth: float
    following: Sequence[float]  # what the student's own earlier numbers give; usually one
    tolerance: Tolerance
    unexplained: Mistake
    symptoms: Symptoms
    blank_is_zero: bool = False  # whether the student has gone on past this cell
    error_cause: Mistake | None = None  # what an error here would come from, if that is known
    inherits_error: bool = False  # whether an earlier cell that it reads holds an error of known cause


class Number(NamedTuple):
    value: float  # what later steps build on: the student's, or where they have none what they should have
    mark: Mark | None
    is_known_error: bool = False


@cache
def _mistake_of(slip: Slip) -> Mistake:
    return Mistake(slip.advice, is_misconception=True)


def symptoms_of(slips: Sequence[Slip], inputs: Inputs) -> Symptoms:
    return {_mistake_of(slip): slip.gives(inputs) for slip in slips}


def mark_number(marker: Marker, address: str, expected: Expected) -> Number:
    entry, should_be, accepts = marker.entry(address), expected.following[0], expected.tolerance.accepts
    is_live = marker.has_block and marker.page.is_live(address)
    if is_error(entry):
        return _mark_error(marker, address, expected, is_live)
    given = number_in(entry)
    # A formula may show nothing for 0, as IFERROR(…,"") does.
    if given is None and is_blank(entry) and (is_live or expected.blank_is_zero):
        given = 0.0
    is_right = given is not None and accepts(given, expected.truth)
    follows = given is not None and any(accepts(given, value) for value in expected.following)
    verdict, mistake = verdict_of(is_right, follows), expected.unexplained
    could_show = [expected.error_cause] if expected.error_cause else []
    for misconception, values in expected.symptoms.items():
        if not accepts(values[0], should_be) and not accepts(values[0], expected.truth):
            could_show.append(misconception)
        if mistake is expected.unexplained and given is not None and any(accepts(given, value) for value in values):
            mistake = misconception
    mark = marker.mark(address, expected.truth, verdict, mistake, could_show)
    if mark:
        mark.is_typed = not is_live and not is_blank(entry)
    # An empty cell is charged by itself, and is not followed through as a 0.
    is_entered = given is not None and (verdict is not Verdict.WRONG or not is_blank(entry))
    return Number(given if given is not None and is_entered else should_be, mark)


def _mark_error(marker: Marker, address: str, expected: Expected, is_live: bool) -> Number:
    """An error of known cause costs where it arises. The formulas that it passes through are taken on trust."""
    should_be = expected.following[0]
    if expected.inherits_error and is_live:
        return Number(should_be, marker.mark(address, expected.truth, Verdict.FOLLOWED, ERROR), is_known_error=True)
    cause = expected.error_cause
    mark = marker.mark(address, expected.truth, Verdict.WRONG, cause or ERROR, [cause] if cause else [])
    return Number(should_be, mark, is_known_error=cause is not None)
