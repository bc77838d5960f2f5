"""Checks a block's numbers, each against the truth and against the student's own numbers before it."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from xltree.classroom.assignment import Assignment
from xltree.classroom.exercise import Position
from xltree.classroom.form import Block, Part, Row
from xltree.classroom.grade.submissions import Submission
from xltree.planner.criteria import entropy_term
from xltree.planner.explanation import Candidate, Group, score_group
from xltree.planner.tree import Tally
from xltree.table.numbers import parse_number
from xltree.table.spelling import fold, tidy
from xltree.words import number, rounded
from xltree.xlsx.cells import Value

_BY_FORMULA = ("counts", "impurities", "scores", "confusion")


@dataclass(frozen=True)
class Mark:
    sheet: str
    address: str  # empty if the student has no block for the node
    step: str
    level: int
    node: str
    right: bool
    followed: bool  # right only given the student's own earlier numbers
    typed_in: bool
    given: Value | None
    expected: Value
    advice: str


def number_in(value: Value | None) -> float | None:
    """Text counts too, for a number typed with the other decimal mark."""
    readings = () if value is None else (parse_number(value, mark) for mark in ".,")
    return next((own for own in readings if math.isfinite(own)), None)


def is_near(given: float, expected: float, scale: float = 1) -> bool:
    """Allows rounding to two or more decimals, and the drift from having rounded earlier steps to three."""
    decimals = max(2, len(number(given).partition(".")[2])) if "e" not in number(given) else 15
    slack = max(0.505 * 10.0**-decimals, 0.0011) * min(1, scale)
    return abs(given - expected) <= max(slack, 1e-4 * min(abs(expected), scale))


def same_label(typed: Value | None, label: Value, rounded: bool = False) -> bool:
    if typed is None:
        return False
    if isinstance(label, float) and rounded:
        return (own := number_in(typed)) is not None and is_near(own, label, max(abs(label), 1e-9))
    return fold(tidy(typed)).strip("[]") == fold(tidy(label)).strip("[]")


@dataclass(frozen=True)
class Checker:
    """Reads one sheet's cells, and records a mark for each that was asked."""

    marks: list[Mark]
    asked: Mapping[str, str]
    submission: Submission
    sheet: str
    level: int
    node: str
    found: bool  # whether the student has a block for this node
    void: bool = False  # nothing but zeros, which earn nothing even where a zero is right
    sound: bool = True  # whether the counts were an attempt at this node, and so worth following through
    scale: float = 1

    def typed(self, address: str) -> Value | None:
        return self.submission.values[self.sheet].get(address) if self.found else None

    def judge(self, address: str, true: bool, follows: bool, expected: Value, advice: str) -> None:
        if address not in self.asked:
            return
        given, step = self.typed(address), self.asked[address]
        formula = re.sub(r'"[^"]*"|LOG10', "", self.submission.formulas[self.sheet].get(address, ""))
        typed_in = (
            step in _BY_FORMULA
            and given is not None
            and not re.search(r"[A-Za-z]\$?\d|[A-Z]:\$?[A-Z]|\(.*[A-Za-z_]{2}", formula)
        )
        if given is None or self.void:
            advice = (
                "Only zeros were entered here."
                if given is not None
                else "It is empty."
                if self.found
                else "This node has no block."
            )
        right = (true or follows) and not self.void
        place = address if self.found else ""
        self.marks.append(
            Mark(
                self.sheet,
                place,
                step,
                self.level,
                self.node,
                right,
                right and not true,
                typed_in,
                given,
                expected,
                advice,
            )
        )

    def number(
        self,
        address: str,
        truth: float,
        own: float | None = None,
        slips: Mapping[str, float] = {},
        exact: bool = False,
        also: float | None = None,
    ) -> float:
        """Marks a cell, and gives the number that later steps build on. `own` and `also` follow from earlier ones."""
        given = number_in(self.typed(address))
        own = truth if own is None or not math.isfinite(own) or not self.sound else own
        also = also if self.sound else None

        def fits(expected: float) -> bool:
            return given is not None and (
                abs(given - expected) < 1e-9 if exact else is_near(given, expected, self.scale)
            )

        usual = "Count these records again." if exact else f"Your own earlier numbers give {rounded(own)}."
        self.judge(
            address,
            fits(truth),
            fits(own) or (also is not None and fits(also)),
            truth,
            next((text for text, value in slips.items() if fits(value)), usual),
        )
        return own if given is None or abs(given) > 1e100 or not self.sound else given


@dataclass
class Worked:
    """What the student's numbers say, for the steps that come after them."""

    thresholds: dict[int, float] = field(default_factory=dict)
    tallies: dict[int, list[Tally | None]] = field(default_factory=dict)
    best: list[int] = field(default_factory=list)


@dataclass(frozen=True)
class _Line:
    records: float
    impurity: float
    tally: Tally | None


def _log_slips(value: float) -> dict[str, float]:
    return {
        "This uses the natural logarithm. Entropy needs base 2: LOG(p,2).": value * math.log(2),
        "This uses the logarithm to base 10. Entropy needs base 2: LOG(p,2).": value * math.log10(2),
        "The minus sign is missing.": -value,
    }


def _share(part: float, whole: float) -> float:
    return part / whole if whole else 0.0


class Calculator:
    def __init__(self, checker: Checker, assignment: Assignment, position: Position) -> None:
        self.position, self.options = position, assignment.options
        self.criterion = position.exercise.problem.criterion
        self.checker = replace(checker, scale=position.tally.variance) if self.criterion.numeric else checker

    def block(self, block: Block, inherited: Tally | None) -> Worked:
        """`inherited` is what the student counted for this node on the level above."""
        position, worked = self.position, Worked()
        for at in position.thresholds:
            if (typed := number_in(self.checker.typed(block.parts[at].threshold))) is not None:
                worked.thresholds[at] = typed
        candidates = position.ranked(worked.thresholds) if worked.thresholds else position.candidates
        sound = self._sound(block, {at: candidates[at] for at in position.open_questions})
        checker = replace(self._for([block.before], []), sound=bool(sound))
        before = self._line(checker, block.before, score_group(self.criterion, position.tally), inherited)
        scores = {}
        for at in position.open_questions:
            part, candidate = block.parts[at], candidates[at]
            assert candidate.entry
            if at in position.thresholds:
                self._threshold(part, at, candidate, worked.thresholds.get(at))
            checker = replace(self._for(part.rows, [part.impurity, part.gain]), sound=at in sound)
            # A row with no records may be left empty.
            idle = (row for row, group in zip(part.rows, candidate.entry.branches) if not group.tally.records)
            skipped = {own for row in idle for own in row.addresses if checker.typed(own) is None}
            if skipped:
                checker = replace(
                    checker, asked={own: step for own, step in checker.asked.items() if own not in skipped}
                )
            lines = [self._line(checker, row, group) for row, group in zip(part.rows, candidate.entry.branches)]
            worked.tallies[at] = [None if checker.void else line.tally for line in lines]
            score = self._scores(checker, part, candidate, before, lines)
            started = any(checker.typed(address) is not None for address in (part.impurity, part.gain, part.ratio))
            scores[at] = score if started and not checker.void else None
        # Only a comparison of all the attributes, not all alike, can justify another choice.
        known = {at: score for at, score in scores.items() if score is not None}
        if len(known) == len(scores) and len(set(known.values())) > 1:
            allowed = {at: own for at, own in known.items() if (entry := candidates[at].entry) and entry.can_split}
            worked.best = [at for at, own in allowed.items() if own >= max(allowed.values()) - 1e-9]
        return worked

    def _sound(self, block: Block, candidates: Mapping[int, Candidate]) -> set[int]:
        """The questions whose counts are a real attempt: most in the block are right, or theirs add up."""
        counted = slice(1 if self.criterion.numeric else None)
        pairs = {
            at: [
                (number_in(self.checker.typed(address)) if address in self.checker.asked else count, count)
                for row, group in zip(block.parts[at].rows, candidate.entry.branches if candidate.entry else ())
                for address, count in zip(row.sources[counted], group.tally.counts or [group.tally.records])
            ]
            for at, candidate in candidates.items()
        }
        hits = [typed == count for own in pairs.values() for typed, count in own if count]
        if len({typed for own in pairs.values() for typed, _ in own}) == 1 and not all(hits):
            return set()
        if 3 * sum(hits) >= 2 * len(hits):
            return set(pairs)
        # The node as the student counted it, which is the whole table if they forgot its condition.
        sizes = {self.position.tally.records, len(self.position.exercise.problem.table)}
        return {at for at, own in pairs.items() if sum(typed or 0 for typed, _ in own) in sizes}

    def _for(self, rows: Sequence[Row], others: Sequence[str]) -> Checker:
        """A checker that knows whether these cells hold nothing but zeros where more was to be found."""
        counts = [own for row in rows for own in (*row.sources, row.records) if own in self.checker.asked]
        later = [own for row in rows for own in (*row.terms, row.impurity) if own in self.checker.asked]
        entered = [
            number_in(self.checker.typed(own)) for own in (*counts, *later, *others) if own in self.checker.asked
        ]
        if counts:
            return replace(self.checker, void=not any(entered))
        # With the counts given, zeros may be a pure split's true impurities, so look at the whole sheet.
        return replace(self.checker, void=not any(number_in(self.checker.typed(own)) for own in self.checker.asked))

    def _threshold(self, part: Part, at: int, candidate: Candidate, typed: float | None) -> None:
        truth, best = self.position.thresholds[at], self.position.trial(at)
        assert candidate.entry
        if self.options.thresholds == "best":
            right = (
                typed is not None
                and candidate.entry.can_split
                and candidate.entry.gain >= best.gain - 1e-9 * self.checker.scale
            )
        else:
            alike = candidate.entry.branches[0].tally == best.branches[0].tally
            right = typed is not None and is_near(typed, truth, 1 if alike else max(abs(truth), 1e-9))
        advice = (
            "Another threshold scores better."
            if self.options.thresholds == "best"
            else f"This is not the node's {self.options.thresholds}."
        )
        self.checker.judge(part.threshold, right, False, truth, advice)

    def _line(self, checker: Checker, row: Row, group: Group, inherited: Tally | None = None) -> _Line:
        earlier = inherited or group.tally
        tally, name = group.tally, self.criterion.name
        if self.criterion.numeric:
            records = checker.number(row.records, tally.records, earlier.records, exact=True)
            mean = (
                replace(checker, scale=math.sqrt(checker.scale)).number(row.sources[1], tally.mean)
                if tally.records
                else 0
            )
            sample = {
                "This is the sample variance. Divide by n, not n − 1.": _share(tally.variance * records, records - 1)
            }
            variance = checker.number(row.impurity, tally.variance, slips=sample)
            return _Line(records, variance, Tally(int(records), (), mean, variance))
        counts = [checker.number(*cell, exact=True) for cell in zip(row.sources, tally.counts, earlier.counts)]
        records = checker.number(row.records, tally.records, sum(counts), exact=True)
        whole = all(count >= 0 and count % 1 == 0 for count in counts)
        own_tally = Tally(int(sum(counts)), tuple(map(int, counts))) if whole else None
        if not self.criterion.term:
            return _Line(
                records, checker.number(row.impurity, tally.errors, records - max(counts), exact=True), own_tally
            )
        own_terms = self.criterion.term(np.array([_share(count, records) for count in counts])).tolist()
        terms = [
            checker.number(address, truth, own, {} if name == "gini" else _log_slips(own))
            for address, truth, own in zip(row.terms, group.terms, own_terms)
        ]
        if name == "gini":
            own, slips = (1 - sum(terms)) * bool(records), {"Subtract the sum of the squares from 1.": sum(terms)}
        else:
            own, slips = sum(terms), _log_slips(sum(own_terms))
        return _Line(records, checker.number(row.impurity, group.impurity, own, slips), own_tally)

    def _scores(self, checker: Checker, part: Part, candidate: Candidate, before: _Line, lines: list[_Line]) -> float:
        """Gives the score that the student would compare; higher is better."""
        trial, by_errors = candidate.entry, self.criterion.name == "error"
        assert trial
        total, impurities = sum(line.records for line in lines), [line.impurity for line in lines]
        mass = sum(line.impurity * (1 if by_errors else line.records) for line in lines)
        slips = {
            "This is the plain average of the branches. Weight each by its records.": sum(impurities) / len(lines),
            "Divide by the node's records.": mass,
            "This adds the branches up. Weight each by its share of the records.": sum(impurities),
        }
        impurity = checker.number(
            part.impurity, trial.impurity, _share(mass, total), slips, also=_share(mass, before.records)
        )
        own = (_share(before.impurity, before.records) if by_errors else before.impurity) - impurity
        clipped = own < 0 and number_in(checker.typed(part.gain)) == 0
        gain = checker.number(part.gain, trial.gain, 0 if clipped else own, {"Subtract the other way round.": -own})
        if not self.criterion.by_ratio:
            return own if clipped else gain
        own_terms, other_terms = (
            entropy_term(np.array([_share(line.records, whole) for line in lines])).tolist()
            for whole in (total, before.records)
        )
        terms = [
            checker.number(row.share_term, truth, own, _log_slips(own), also=other)
            for row, truth, own, other in zip(part.rows, trial.share_terms, own_terms, other_terms)
        ]
        info = checker.number(part.split_info, trial.split_info, sum(terms), _log_slips(sum(own_terms)))
        return checker.number(
            part.ratio, candidate.ratio, _share(gain, info), {"Divide the other way round.": _share(info, gain)}
        )
