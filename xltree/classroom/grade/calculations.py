"""Marks a block's numbers, by carrying the student's own through the planner's arithmetic for the criterion."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from xltree.arrays import Array
from xltree.classroom.assignment import Assignment
from xltree.classroom.exercise import Position
from xltree.classroom.form import Block, Part, Row
from xltree.classroom.grade.entries import is_blank, is_error, number_in, value_in
from xltree.classroom.grade.footing import Lines, check_footing
from xltree.classroom.grade.marks import MISCOUNTED, NO_ZERO_GUARD, WHOLE_TABLE, Marker, Mistake
from xltree.classroom.grade.numbers import Expected, Number, Symptoms, mark_number, symptoms_of
from xltree.classroom.steps import CALCULATIONS, Step
from xltree.classroom.tolerance import EXACT
from xltree.emitter.criteria import FORMULAS, CriterionFormulas
from xltree.emitter.impurities import ByTerms
from xltree.emitter.slips import Inputs, Slip
from xltree.planner.criteria import TIE, Division, Score, divided
from xltree.planner.explain import score_group
from xltree.planner.explanation import Group, Trial
from xltree.planner.tally import Tally


@dataclass(frozen=True)
class Scored:
    """What a student's numbers say of one question."""

    tallies: Sequence[Tally | None]  # of its branches, where their counts make sense
    scores: dict[Score, float]
    shows_error: bool
    is_legible: bool  # whether each score's cell holds a number


@dataclass(frozen=True)
class Worked:
    """What a student's numbers say of a node, for the choices that come after them."""

    thresholds: dict[int, float]
    questions: dict[int, Scored]  # those that are worked, and worth following through

    def counted(self, question: int, branch: int) -> Tally | None:
        return self.questions[question].tallies[branch] if question in self.questions else None


@dataclass(eq=False)
class _Line:
    """One row, as the student has it."""

    counts: list[float]
    records: float
    impurity: float  # as its cell holds it
    tally: Tally | None
    has_error: bool  # of known cause
    numbers: list[Number] = field(default_factory=list)
    first_numbers: dict[Step, list[Number]] = field(default_factory=dict)  # those that would rest on no other answer
    terms: list[float] = field(default_factory=list)

    @property
    def inputs(self) -> Inputs:
        return Inputs(0, self.records)


def _rounded(shares: Array, decimals: int) -> Array:
    """Halves go up, as in a spreadsheet, though 23/40 is stored a hair under 0.575."""
    return np.asarray(np.floor(shares * 10**decimals + 0.5 + TIE) / 10**decimals)


def _does_not_follow(heading: str) -> Mistake:
    return Mistake(f"{heading}: this does not follow from your own earlier numbers.")


@dataclass(frozen=True, eq=False)
class Calculations:
    assignment: Assignment
    position: Position
    marker: Marker

    @cached_property
    def _formulas(self) -> CriterionFormulas:
        return FORMULAS[self.position.problem.criterion]

    @cached_property
    def _unmarked(self) -> Marker:
        """For cells that may be skipped. What stands there is still followed."""
        return replace(self.marker, asked={})

    @cached_property
    def _first_step(self) -> Step | None:
        return next((step for step in CALCULATIONS if step in self.assignment.points), None)

    def mark(self, block: Block, counted_above: Tally | None) -> Worked:
        """`counted_above` is what the student counted for this node on the level above."""
        position, root = self.position, self.position.exercise.root
        typed = {
            question: value_in(
                self.marker.entry(block.parts[question].threshold), self.assignment.column_of(question).quantity
            )
            for question in position.thresholds
        }
        thresholds = {question: threshold for question, threshold in typed.items() if threshold is not None}
        candidates = position.weigh(thresholds) if thresholds else position.candidates
        before_group = score_group(position.problem.criterion, position.tally)
        before = self._line(self.marker, block.before, before_group, root.tally, counted_above)
        # The node's own row goes under None.
        footing: dict[int | None, Lines] = {None: self._footing([before], [])}
        questions = {}
        for question in position.open_questions:
            trial, part = candidates[question].entry, block.parts[question]
            assert trial
            marker = self.marker if question in position.dividing else self._unmarked
            whole_table = root.trial(question).branches
            lines = [
                self._line(marker if group.tally.records else self._unmarked, row, group, everyone.tally, None)
                for row, group, everyone in zip(part.rows, trial.branches, whole_table)
            ]
            scores, numbers = self._scores(marker, part, trial, before, lines)
            footing[question] = self._footing(lines, numbers)
            if self._is_started(part):
                shows_error = any(number.is_known_error for number in numbers)
                is_legible = all(number_in(marker.entry(address)) is not None for address in part.scores.values())
                questions[question] = Scored([line.tally for line in lines], scores, shows_error, is_legible)
        followed = check_footing(footing, self.marker, position.tally.records)
        return Worked(thresholds, {question: questions[question] for question in questions if question in followed})

    def _is_started(self, part: Part) -> bool:
        addresses = [*part.scores.values(), *(address for row in part.rows for address in row.sources)]
        return any(self.marker.entry(address) is not None for address in addresses)

    def _footing(self, lines: list[_Line], scores: list[Number]) -> Lines:
        step = self._first_step
        rows = [(line.first_numbers.get(step, []) if step else [], line.numbers) for line in lines]
        first_score = [number for number in scores if number.mark][:1] if step is Step.SCORES else []
        return Lines.of([*rows, (first_score, scores)], are_counts=step is Step.COUNTS)

    def _line(self, marker: Marker, row: Row, group: Group, whole_table: Tally, counted_above: Tally | None) -> _Line:
        if self.position.problem.criterion.numeric:
            line = self._moments(marker, row, group.tally, whole_table, counted_above or group.tally)
        else:
            line = self._counts(marker, row, group.tally, whole_table, counted_above or group.tally)
            self._impurity(marker, row, group, line)
        if not group.tally.records:
            # Dividing by no records is the same lapse as taking the logarithm of none. It costs nothing here.
            line.has_error = any(is_error(marker.entry(address)) for address in (*row.terms, row.impurity))
        return line

    def _count(
        self, marker: Marker, address: str, truth: float, everyone: float, above: float, goes_on: bool
    ) -> Number:
        symptoms: Symptoms = {WHOLE_TABLE: [everyone]} if self.position.path else {}
        return mark_number(marker, address, Expected(truth, [above], EXACT, MISCOUNTED, symptoms, goes_on))

    def _counts(self, marker: Marker, row: Row, tally: Tally, whole_table: Tally, above: Tally) -> _Line:
        goes_on = any(number_in(marker.entry(address)) for address in row.sources)
        cells = zip(row.sources, tally.counts, whole_table.counts, above.counts)
        counts = [self._count(marker, *cell, goes_on) for cell in cells]
        values = [count.value for count in counts]
        total = Expected(tally.records, [sum(values)], EXACT, _does_not_follow("Records"), {})
        records = mark_number(marker, row.records, total)
        make_sense = all(value >= 0 and value % 1 == 0 for value in values)
        own_tally = Tally(int(sum(values)), tuple(map(int, values))) if make_sense else None
        return _Line(values, records.value, 0, own_tally, False, [*counts, records], {Step.COUNTS: counts})

    def _impurity(self, marker: Marker, row: Row, group: Group, line: _Line) -> None:
        impurity, columns = self.position.problem.criterion.impurity, self._formulas.impurity
        has_zero, counts, terms = 0 in line.counts, np.array(line.counts), []
        if impurity.term and impurity.from_terms and not columns.holds_mass:
            assert isinstance(columns, ByTerms)
            shares = counts / line.records if line.records else counts * 0
            # By hand, a share is often rounded before its term is taken.
            following, *rounded = impurity.term(np.array([shares, _rounded(shares, 2), _rounded(shares, 3)]))
            goes_on = not is_blank(marker.entry(row.impurity)) or marker.page.is_live(row.impurity)
            for address, truth, count, *values in zip(row.terms, group.terms, line.counts, following, *rounded):
                inputs = line.inputs._replace(of_class=count, node_records=self.position.tally.records, term=self._term)
                expected = self._expected(columns.term_heading, truth, values, columns.term_slips, inputs)
                cause = NO_ZERO_GUARD if count == 0 else None
                terms.append(mark_number(marker, address, replace(expected, blank_is_zero=goes_on, error_cause=cause)))
            from_terms = [impurity.from_terms(np.array([term.value for term in terms])), impurity.from_terms(following)]
            values = [float(value) for value in from_terms] if line.records else [0.0]
        else:
            values = [float(impurity.mass(counts) if columns.holds_mass else impurity.of(counts))]
        truth = group.impurity * group.tally.records if columns.holds_mass else group.impurity
        expected = replace(
            self._expected(columns.heading, truth, values, columns.slips, line.inputs),
            error_cause=NO_ZERO_GUARD if has_zero and is_error(marker.entry(row.impurity)) else None,
            inherits_error=any(term.is_known_error for term in terms),
        )
        result = mark_number(marker, row.impurity, expected)
        line.impurity, line.has_error = result.value, result.is_known_error
        line.terms = [term.value for term in terms]
        line.numbers += [*terms, result]
        line.first_numbers[Step.IMPURITIES] = terms or [result]

    def _term(self, share: float) -> float:
        term = self.position.problem.criterion.impurity.term
        assert term
        return float(term(np.array(share)))

    def _moments(self, marker: Marker, row: Row, tally: Tally, whole_table: Tally, above: Tally) -> _Line:
        def from_data(address: str, heading: str, truth: float, of_all: float, slips: Sequence[Slip]) -> Number:
            tolerances = self.assignment.tolerances
            symptoms = dict(symptoms_of(slips, Inputs(truth, tally.records)))
            if self.position.path:
                symptoms[WHOLE_TABLE] = [of_all]
            tolerance = tolerances.impurity if slips else tolerances.mean
            unexplained = Mistake(f"{heading}: this is not that of the row's records on your Data.")
            # A sample variance divides by zero where there is one record.
            cause = next(iter(symptoms)) if slips and tally.records == 1 and is_error(marker.entry(address)) else None
            return mark_number(
                marker, address, Expected(truth, [truth], tolerance, unexplained, symptoms, False, cause)
            )

        columns, (_, mean_address, _) = self._formulas.impurity, row.sources
        records = self._count(marker, row.records, tally.records, whole_table.records, above.records, goes_on=False)
        mean = from_data(mean_address, "Mean", tally.mean, whole_table.mean, ())
        variance = from_data(row.impurity, columns.heading, tally.variance, whole_table.variance, columns.slips)
        own_tally = Tally(int(records.value), (), mean.value, variance.value)
        firsts = {Step.COUNTS: [records], Step.IMPURITIES: [mean, variance]}
        return _Line(
            [], records.value, variance.value, own_tally, variance.is_known_error, [records, mean, variance], firsts
        )

    def _expected(
        self, heading: str, truth: float, following: list[float], slips: Sequence[Slip], inputs: Inputs
    ) -> Expected:
        symptoms = symptoms_of(slips, inputs._replace(right=following[0]))
        return Expected(truth, following, self.assignment.tolerances.impurity, _does_not_follow(heading), symptoms)

    def _divisions(self, before: _Line, lines: list[_Line]) -> list[Division]:
        """The branches may be weighted by their own total, or by the node's records."""
        records, impurities = np.array([line.records for line in lines]), np.array([line.impurity for line in lines])
        counts = np.array([line.counts for line in lines]).T
        if self._formulas.impurity.holds_mass:
            masses, node_impurity = impurities, divided(before.impurity, before.records)
        else:
            masses, node_impurity = records * impurities, before.impurity
        totals = dict.fromkeys([float(records.sum()), before.records])
        divisions = [Division(counts, records, masses, total, node_impurity, is_sound=False) for total in totals]
        if not before.terms:
            return divisions
        own_terms = {self.position.problem.criterion.impurity.terms: np.array([line.terms for line in lines]).T}
        return [division.given(own_terms) for division in divisions]

    def _scores(
        self, marker: Marker, part: Part, trial: Trial, before: _Line, lines: list[_Line]
    ) -> tuple[dict[Score, float], list[Number]]:
        """Each score in turn, from the student's own values of those before it."""
        divisions, numbers, scores = self._divisions(before, lines), [], {}
        root_impurity = score_group(self.position.problem.criterion, self.position.exercise.root.tally).impurity
        impurities = [line.impurity for line in lines]
        inputs = Inputs(0, root_impurity=root_impurity, division=divisions[0], impurities=impurities)
        has_error = before.has_error or any(line.has_error for line in lines)
        for score in self.position.problem.criterion.scores:
            if score.per_branch:
                values: object = np.array(self._branch_scores(marker, part, trial, score, divisions[0], lines))
                has_error = has_error or any(line.has_error for line in lines)
            elif score.key in part.scores:
                column, following = self._formulas.columns[score], self._following(score, divisions)
                expected = self._expected(column.heading, trial.scores[score], following, column.slips, inputs)
                numbers.append(mark_number(marker, part.scores[score.key], replace(expected, inherits_error=has_error)))
                values = scores[score] = numbers[-1].value
            else:
                continue
            for division in divisions:
                division.known[score] = np.asarray(values)
        return scores, numbers

    def _following(self, score: Score, divisions: list[Division]) -> list[float]:
        values = [float(score.work_out(division)) for division in divisions]
        # After a slip a score may be below 0, and a formula may then show 0, as the key's does.
        return [*values, max(0, values[0])]

    def _branch_scores(
        self, marker: Marker, part: Part, trial: Trial, score: Score, division: Division, lines: list[_Line]
    ) -> list[float]:
        column, values = self._formulas.branch_columns[score], []
        for row, line, group, truth, value in zip(
            part.rows, lines, trial.branches, trial.scores[score], division[score]
        ):
            expected = self._expected(column.heading, truth, [float(value)], column.slips, line.inputs)
            has_records = group.tally.records > 0
            expected = replace(expected, error_cause=None if has_records else NO_ZERO_GUARD)
            number = mark_number(marker if has_records else self._unmarked, row.scores[score.key], expected)
            line.numbers.append(number)
            line.has_error = line.has_error or number.is_known_error
            values.append(number.value)
        return values
