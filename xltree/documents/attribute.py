"""One attribute's working at a node: what it tried, its counts, and each formula with the numbers put in."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from xltree.documents.equations import EQUATIONS, SplitNumbers
from xltree.documents.maths import MINUS, Fraction, count, count_text, decimal, decimal_text, log2, named, row
from xltree.documents.model import Block, Heading, Paragraph, Table, equation, fitted, introduction, note
from xltree.emitter.criteria import FORMULAS
from xltree.emitter.wording import KNOWN_SHARE, how_searched, search_title
from xltree.planner.conditions import ALL_RECORDS, meeting
from xltree.planner.criteria import GAIN, Score
from xltree.planner.explanation import Candidate, Explanation, Group, Search, Trial
from xltree.planner.problem import Problem
from xltree.planner.tally import Tally
from xltree.words import shorten

BEST, CANNOT_SPLIT = "✓", "cannot split"
# With more than these, the classes and the branches that have no records at a node are left out.
_MOST_CLASSES, _MOST_BRANCHES = 4, 8
# A variance of more values than this is not written out term by term.
_MOST_VALUES = 12


def divides(explanation: Explanation, candidate: Candidate) -> bool:
    """Whether it has any working: it sends the records more than one way."""
    return candidate.entry is not None and len(SplitNumbers(explanation.before, candidate.entry).branches) > 1


def is_charged(problem: Problem, candidate: Candidate) -> bool:
    return problem.algorithm.cuts.mdl_cost and candidate.entry is not None and candidate.entry.split.numeric


@dataclass(frozen=True)
class Working:
    problem: Problem
    explanation: Explanation

    def before_the_split(self) -> Iterator[Block]:
        place = self.explanation.place
        name = f"node {place.id}" if place.parent else ALL_RECORDS
        yield from self._counts("Before the split", [(name, self.explanation.before.tally)])
        yield from self._impurity(name, self.explanation.before)

    def of_attribute(self, candidate: Candidate) -> Iterator[Block]:
        trial = candidate.entry
        assert trial
        yield Heading(shorten(candidate.name, 200), 3)
        statistic = self.problem.options.thresholds.statistic
        if statistic and trial.split.numeric and not self._is_forced_cut(candidate):
            threshold = self.problem.table[candidate.name].quantity.spell(trial.split.threshold)
            yield introduction(f"The threshold is the {statistic} of the node's values, {threshold}.")
        if candidate.search and (len(candidate.search.shown) > 1 or not statistic):
            yield from self._search(candidate.name, candidate.search)
        groups = [(_answer(branch), branch.tally) for branch in trial.branches]
        if len(groups) > _MOST_BRANCHES:
            groups = [(name, tally) for name, tally in groups if tally.records]
        if trial.known:
            groups.append(("known", trial.known.tally))
        yield from self._counts(shorten(candidate.name, 200), groups)
        for branch in SplitNumbers(self.explanation.before, trial).branches:
            yield from self._impurity(_answer(branch), branch)
        if trial.known:
            yield from self._impurity("known", trial.known)
        yield from self._scores(candidate, trial)
        if trial.known:
            yield note(KNOWN_SHARE)

    def _is_forced_cut(self, candidate: Candidate) -> bool:
        forced = self.problem.forced_splits.get(self.explanation.place.id)
        return forced is not None and forced.attribute == candidate.attribute and forced.threshold is not None

    def _counts(self, corner: str, groups: Sequence[tuple[str, Tally]]) -> list[Table]:
        labels, at_node = self.problem.table.target.labels, self.explanation.before.tally.counts
        classes = [code for code, records in enumerate(at_node) if records or len(labels) <= _MOST_CLASSES]
        headings = [corner, *(shorten(labels[code], 60) for code in classes), "Records"]
        rows = [
            [name, *(count_text(tally.counts[code]) for code in classes), count_text(tally.records)]
            for name, tally in groups
        ]
        if self.problem.criterion.numeric:
            headings += ["Mean", "Σ(y − mean)²"]
            for cells, (_, tally) in zip(rows, groups):
                cells += [decimal_text(tally.mean), decimal_text(tally.loss)] if tally.records else ["", ""]
        return fitted(Table(headings, rows, range(1, len(headings))))

    def _impurity(self, subject: str, group: Group) -> Iterator[Block]:
        criterion = self.problem.criterion
        if written := EQUATIONS[criterion].impurity:
            name = named(FORMULAS[criterion].impurity.heading, subject)
            yield equation(name, written.in_numbers(group.tally, self._values(group)), [decimal(group.impurity)])

    def _values(self, group: Group) -> list[float]:
        """Of a numeric target, if a teacher would write them all out."""
        table = self.problem.table
        if not table.target.numeric or table.weight_name or group.tally.records > _MOST_VALUES:
            return []
        path = (*self.explanation.place.path, *filter(None, [group.condition]))
        return list(table.target.data[meeting(table, path)].tolist())

    def _scores(self, candidate: Candidate, trial: Trial) -> Iterator[Block]:
        criterion, node = self.problem.criterion, self.explanation.before
        charge = candidate.screening if is_charged(self.problem, candidate) else None
        split = SplitNumbers(node, trial, charge.net_gain if charge else None)
        for score, written in EQUATIONS[criterion].scores.items():
            yield equation(named(self._heading(score), candidate.name), written.in_numbers(split), [split[score]])
            if score is GAIN and charge:
                cost = Fraction(log2(count(max(1, charge.cuts))), count(node.tally.records))
                yield equation(named("MDL cost", candidate.name), [cost], [decimal(charge.mdl_cost)])
                net = row(split[GAIN], MINUS, decimal(charge.mdl_cost))
                yield equation(named("Net gain", candidate.name), [net], [decimal(charge.net_gain)])

    def _heading(self, score: Score) -> str:
        return FORMULAS[self.problem.criterion].columns[score].heading

    def _search(self, name: str, search: Search) -> Iterator[Block]:
        criterion, least_side = self.problem.criterion, search.least_side or self.explanation.least_side
        scores = list(EQUATIONS[criterion].scores)
        scores = scores[: scores.index(criterion.picks_trial) + 1]
        best = next((position for position, trial in enumerate(search.shown) if trial.standing.top), None)
        rows = [
            [
                shorten(_answer(trial.branches[0]), 200),
                *(self._summary(branch.tally) for branch in trial.branches[:2]),
                *(decimal_text(trial.scores[score]) for score in scores),
                BEST if position == best else "" if trial.standing.can_split else CANNOT_SPLIT,
            ]
            for position, trial in enumerate(search.shown)
        ]
        headings = ["The first branch takes", "Its records", "The others", *map(self._heading, scores), "Best"]
        sentences = [how_searched(self.problem, search)]
        if least_side and search.shown[0].split.numeric:
            sentences.append(f"Each side needs at least {decimal_text(least_side)} records.")
        if self._lists_classes:
            sentences.append(f"Counts are in the order {' : '.join(self.problem.table.target.labels)}.")
        yield Paragraph(" ".join(sentences), lead=f"{search_title(name, search)}.", introduces=True)
        yield from fitted(Table(headings, rows, range(1, len(headings) - 1), [] if best is None else [best]))

    @property
    def _lists_classes(self) -> bool:
        return 0 < len(self.problem.table.target.labels) <= _MOST_CLASSES

    def _summary(self, tally: Tally) -> str:
        return " : ".join(map(count_text, tally.counts)) if self._lists_classes else count_text(tally.records)


def _answer(branch: Group) -> str:
    assert branch.condition
    return shorten(branch.condition.answer, 200)
