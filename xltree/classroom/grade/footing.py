"""Follow-through needs a footing: the first numbers of a block must come from the student's own Data.

Without one, made-up or borrowed numbers would earn nearly everything, by agreeing with one another.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from xltree.classroom.grade.entries import number_in
from xltree.classroom.grade.marks import EMPTY, NO_BLOCK, NOT_FROM_DATA, Mark, Marker, Verdict
from xltree.classroom.grade.numbers import Number

_ENOUGH = 2 / 3
# One record in the wrong cell changes two counts by 1.
_ONE_RECORD = 2
# Counting by hand may misread one record; a second in a node of 10 or more; and one more for each 25 beyond.
_SECOND_MISREAD_FROM, _RECORDS_FOR_A_MISREAD = 10, 25


class _Row(NamedTuple):
    firsts: list[Mark]  # those that rest on no other answer
    marks: list[Mark]


@dataclass(frozen=True)
class Lines:
    """The marks of one question: its rows, and last its scores."""

    rows: list[_Row]
    are_counts: bool

    @classmethod
    def of(cls, rows: Sequence[tuple[list[Number], list[Number]]], are_counts: bool) -> "Lines":
        def marks(numbers: list[Number]) -> list[Mark]:
            return [number.mark for number in numbers if number.mark]

        lines = cls([_Row(marks(firsts), marks(numbers)) for firsts, numbers in rows], are_counts)
        for mark in lines.firsts:
            mark.is_first = True
        return lines

    @property
    def firsts(self) -> list[Mark]:
        return [mark for row in self.rows for mark in row.firsts]

    @property
    def is_zeroed(self) -> bool:
        """Whether it has only zeros where there was more to find."""
        firsts = self.firsts
        return any(mark.expected for mark in firsts) and not any(number_in(mark.given) for mark in firsts)

    def is_nearly_counted(self, records: float) -> bool:
        misreads = 2 + (records - _SECOND_MISREAD_FROM) // _RECORDS_FOR_A_MISREAD
        gaps = [abs((number_in(mark.given) or 0) - float(mark.expected)) for mark in self.firsts]
        return self.are_counts and sum(gaps) <= misreads * _ONE_RECORD and not self.is_zeroed


def check_footing(questions: Mapping[int | None, Lines], marker: Marker, records: float) -> set[int | None]:
    """Gives the questions that are followed through. In the others, only true work is left its marks."""
    entered = [mark for lines in questions.values() for mark in lines.firsts if mark.given is not None]
    is_filler = len({mark.given for mark in entered}) == 1 and not all(mark.is_earned for mark in entered)
    has_footing = not is_filler and _has_footing(list(questions.values()), entered, marker, records)
    followed = set()
    for question, lines in questions.items():
        if has_footing and not lines.is_zeroed:
            followed.add(question)
        else:
            _keep_only_true_work(lines, is_filler)
    return followed


def _has_footing(questions: list[Lines], entered: list[Mark], marker: Marker, records: float) -> bool:
    """Most of what was entered is right or has a known cause; or formulas read it; or few records are misread."""
    telling = [mark for mark in entered if mark.expected or number_in(mark.given)]
    if not telling:
        return not any(lines.firsts for lines in questions)
    explained = sum(mark.is_earned or bool(mark.mistake and mark.mistake.is_misconception) for mark in telling)
    if explained >= _ENOUGH * len(telling):
        return True
    is_live = sum(marker.page.is_live(mark.address) for mark in entered) >= _ENOUGH * len(entered)
    return is_live or all(lines.is_nearly_counted(records) for lines in questions)


def _keep_only_true_work(lines: Lines, is_filler: bool) -> None:
    """A number can be right by chance beside wrong ones, a 0 anywhere, and so can one number put in every cell."""
    for row in lines.rows:
        firsts = lines.firsts if row is lines.rows[-1] else row.firsts
        unsure = [mark for mark in firsts if mark.verdict is not Verdict.RIGHT]
        has_wrong_start = is_filler or any(mark.given is not None for mark in unsure)
        for mark in row.marks:
            if mark.mistake in (EMPTY, NO_BLOCK):
                continue
            is_chance_zero = not number_in(mark.given) and bool(unsure)
            if has_wrong_start or is_chance_zero or mark.verdict is Verdict.FOLLOWED:
                mark.withhold(NOT_FROM_DATA)
