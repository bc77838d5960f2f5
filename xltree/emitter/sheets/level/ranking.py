"""The score columns of a table, and the formulas that pick its winner."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

from xltree.emitter.criteria import SplitCells
from xltree.emitter.sheets.level.layout import Entry, Layout, Ranking
from xltree.emitter.stopping import large_branches
from xltree.planner.algorithms import SLIVER, AverageGain
from xltree.planner.criteria import GAIN, TIE, Score
from xltree.planner.explanation import Screening, Trial
from xltree.planner.problem import Problem
from xltree.xlsx.cells import Area, Cell, across
from xltree.xlsx.formulas import Content, Formula, Value, literal

BEST, NOBODY, CANNOT, NO_GAIN = "✓", "none", "cannot split", "no gain"

Column = dict[Entry, Cell]


@dataclass(frozen=True)
class _Contenders:
    """The column that is compared."""

    cells: Column
    screened: bool = False  # whether an entry that may not compete has text in it already


@dataclass(eq=False)
class Ranker:
    """Adds columns to the right of the first score, each from those before it."""

    layout: Layout
    ranking: Ranking
    _written: set[Score] = field(default_factory=set)

    @property
    def problem(self) -> Problem:
        return self.layout.book.problem

    def rank_trials(self) -> None:
        scores = self._add_scores_up_to(self.problem.criterion.picks_trial)
        has_sizes = self.problem.limits_branches or self.ranking.least_side is not None
        self._mark_best(self._screened(scores) if has_sizes else _Contenders(scores))
        self._name_winner("Best trial", otherwise=1)

    def rank_attributes(self, average_gain: float | None = None) -> None:
        self.mark_best_attribute(average_gain)
        self.name_best_attribute()

    def name_best_attribute(self) -> None:
        self._name_winner("Best split", otherwise=NOBODY)

    def mark_best_attribute(self, average_gain: float | None = None) -> None:
        for entry in self.ranking.entries:
            if not entry.trial:
                entry.line.add(CANNOT, "quiet italic spill")
        algorithm = self.problem.algorithm
        if algorithm.cuts.mdl_cost and any(entry.cut for entry in self.ranking.tried):
            self._add_scores_up_to(GAIN)
            self._add_mdl_cost()
        scores = self._add_scores_up_to(self.problem.criterion.picks_attribute)
        if self.problem.average_gain:
            contenders = self._with_average_gain(scores, self.problem.average_gain, average_gain)
        elif algorithm.needs_gain:
            contenders = self._with_some_gain(scores)
        elif self._has_heats():
            contenders = self._best_of_each_attribute(scores)
        elif self.problem.limits_branches:
            contenders = self._screened(scores)
        else:
            contenders = _Contenders(scores)
        self._mark_best(contenders)
        self.ranking.contenders = contenders.cells

    def _add_column(
        self, heading: str, style: str, content: Callable[[Entry], Content], align: str = "right"
    ) -> Column:
        self.ranking.heading.add(heading, align)
        return {entry: entry.line.add(content(entry), style) for entry in self.ranking.tried}

    def _whole(self, cells: Column) -> Area:
        """A column from the first entry's row to the last row of the table."""
        column = next(iter(cells.values())).column
        return Area(self.layout.sheet, self.ranking.entries[0].line.row, column, self.ranking.last_row, column)

    def _split(self, entry: Entry) -> SplitCells:
        split = self.layout.split_cells(entry, self.layout.before)
        if entry.net_gain:
            split.cells[GAIN] = entry.net_gain
        return split

    def _add_scores_up_to(self, last: Score) -> Column:
        """Those of the criterion's columns that do not stand yet."""
        scores = list(self.layout.formulas.columns)
        for score in scores[1 : scores.index(last) + 1]:
            if score not in self._written:
                self._add_score(score)
        return {entry: entry.scores[last] for entry in self.ranking.tried}

    def _add_score(self, score: Score) -> None:
        column = self.layout.formulas.columns[score]
        cells = self._add_column(
            column.heading,
            self.layout.target.style(column.style),
            lambda entry: Formula(column.formula(self._split(entry)), _trial(entry).scores[score]),
        )
        self._keep(score, cells)

    def _keep(self, score: Score, cells: Column) -> None:
        self._written.add(score)
        for entry, cell in cells.items():
            entry.scores[score] = cell

    def _can_split(self, entry: Entry) -> str:
        least_side, problem = (entry.search or self.ranking).least_side, self.problem
        if least_side and entry.cut:
            below, above, *_ = entry.branches
            sliver = f"-{literal(SLIVER)}" if problem.is_fractional else ""
            return f"MIN({below.records},{above.records})>={least_side:$}{sliver}"
        sizes, least = self._split(entry).records, problem.options.min_leaf
        filled, large = f'COUNTIF({sizes},">0")', large_branches(problem, sizes)
        if not problem.limits_branches:
            return f"{filled}>1"
        return (
            f"{large}>1" if problem.algorithm.two_large_branches or least == 1 else f"AND({large}>1,{large}={filled})"
        )

    def _tolerance(self) -> str:
        tolerance = literal(self.problem.algorithm.tolerance)
        return f"{tolerance}*{self.layout.before.impurity:$}" if self.problem.criterion.numeric else tolerance

    def _with_some_gain(self, scores: Column) -> _Contenders:
        def competes_with(entry: Entry) -> Formula:
            standing, score = _trial(entry).standing, scores[entry]
            formula = f'IF({self._can_split(entry)},IF({score}>{self._tolerance()},{score},"{NO_GAIN}"),"{CANNOT}")'
            excuse = NO_GAIN if standing.can_split else CANNOT
            return Formula(formula, excuse if standing.contender is None else score.stored)

        return _Contenders(
            self._add_column("Competes with", self.layout.target.style("score"), competes_with), screened=True
        )

    def _screened(self, scores: Column) -> _Contenders:
        def if_large_enough(entry: Entry) -> Formula:
            value = scores[entry].stored if _trial(entry).standing.can_split else CANNOT
            return Formula(f'IF({self._can_split(entry)},{scores[entry]},"{CANNOT}")', value)

        cells = self._add_column("If large enough", self.layout.target.style("decimal"), if_large_enough)
        for entry, cell in cells.items():
            entry.if_large_enough = cell
        return _Contenders(cells, screened=True)

    def _has_heats(self) -> bool:
        """Whether an attribute stands with several cuts or subsets, which are compared by another score first."""
        criterion, entries = self.problem.criterion, self.ranking.tried
        attributes = {entry.candidate.attribute for entry in entries}
        return len(attributes) < len(entries) and criterion.picks_trial is not criterion.picks_attribute

    @cached_property
    def _heats(self) -> Column:
        """The score by which an attribute's cuts or subsets are compared."""
        score = self.problem.criterion.picks_trial
        return self._screened({entry: entry.scores[score] for entry in self.ranking.tried}).cells

    def _rivals_in_heat(self, entry: Entry) -> list[Entry]:
        return [rival for rival in self.ranking.tried if rival.candidate.attribute == entry.candidate.attribute]

    def _wins_heat(self, entry: Entry) -> str:
        heat, rivals = self._heats[entry], across([self._heats[rival] for rival in self._rivals_in_heat(entry)])
        return f"IF(ISNUMBER({heat}),{heat}>=MAX({rivals:$})-{self._tolerance()},FALSE)"

    def _best_of_each_attribute(self, scores: Column) -> _Contenders:
        wins = {entry: self._wins_heat(entry) for entry in scores}

        def competes_with(entry: Entry) -> Formula:
            value = "" if _trial(entry).standing.contender is None else scores[entry].stored
            return Formula(f'IF({wins[entry]},{scores[entry]},"")', value)

        return _Contenders(self._add_column("Competes with", "score", competes_with), screened=True)

    def _add_mdl_cost(self) -> None:
        def cost(entry: Entry) -> Content:
            formula = f"LOG(MAX(1,{cuts[entry]}),2)/MAX(1,{self.layout.before.records:$})"
            return Formula(formula, _screening(entry).mdl_cost) if entry.cut else None

        def net_gain(entry: Entry) -> Formula:
            gain = entry.scores[GAIN]
            return Formula(f"{gain}-{costs[entry]}" if entry.cut else f"{gain}", _screening(entry).net_gain)

        cuts = self._add_column("Cuts allowed", "count", _allowed_cuts)
        costs = self._add_column("MDL cost", "decimal", cost)
        for entry, cell in self._add_column("Net gain", "score", net_gain).items():
            entry.net_gain = cell

    def _with_average_gain(self, scores: Column, rule: AverageGain, average_gain: float | None) -> _Contenders:
        tolerance = literal(self.problem.algorithm.tolerance)
        gains = {entry: self._split(entry)[GAIN] for entry in self.ranking.tried}
        tests = {entry: self._wins_heat(entry) if self._has_heats() else self._can_split(entry) for entry in gains}

        def is_valid(entry: Entry) -> Formula:
            test = tests[entry]
            if entry.cut and entry.net_gain:
                test = f"AND({test},{entry.net_gain}>{tolerance})"
            return Formula(f'IF({test},"yes","no")', "yes" if _screening(entry).valid else "no")

        def to_average(entry: Entry) -> Content:
            screening = _screening(entry)
            rivals, test = self._rivals_in_heat(entry), f'{valid[entry]}="yes"'
            if earlier := [valid[rival] for rival in rivals[: rivals.index(entry)]]:
                test = f'AND({test},COUNTIF({across(earlier)},"yes")=0)'  # an attribute counts once
            if not screening.averaged and math.isfinite(rule.many_labels):
                return "many labels"
            is_counted = screening.valid and screening.averaged
            return Formula(f'IF({test},{gains[entry]},"")', screening.net_gain if is_counted else "")

        def competes_with(entry: Entry) -> Formula:
            has_average = f'AND({valid[entry]}="yes",ISNUMBER({average:$}))'
            enough = f"{gains[entry]}>={average:$}-{literal(rule.slack)}"
            if self.problem.algorithm.needs_gain:
                enough = f"AND({enough},{scores[entry]}>{tolerance})"
            contender = _trial(entry).standing.contender
            excuse = "low gain" if _screening(entry).valid and average_gain is not None else ""
            formula = f'IF({has_average},IF({enough},{scores[entry]},"low gain"),"")'
            return Formula(formula, excuse if contender is None else contender)

        valid = self._add_column("Valid", "centre", is_valid, align="centre")
        averaged = self._add_column("To average", "decimal", to_average)
        average = self.ranking.average = self._add_average(averaged, rule, average_gain)
        for entry in gains:
            entry.screening = [valid[entry], averaged[entry]]
        return _Contenders(self._add_column("Competes with", "score", competes_with), screened=True)

    def _add_average(self, gains: Column, rule: AverageGain, average_gain: float | None) -> Cell:
        line = self.layout.sheet.labelled("Average gain", "total")
        formula = f'IFERROR(AVERAGE({self._whole(gains)}),"{NOBODY}")' if gains else literal(NOBODY)
        average = line.add(Formula(formula, NOBODY if average_gain is None else average_gain), "decimal left")
        if rule.slack > TIE:
            line.add(f"To compete, a valid attribute needs at least this gain, less {rule.slack}.", "quiet spill")
        else:
            line.add("To compete, a valid attribute needs at least this gain.", "quiet spill")
        return average

    def _mark_best(self, contenders: _Contenders) -> None:
        def mark(entry: Entry) -> Formula:
            if not tie_breaks:
                return self._if_tied(contenders, entry, literal(BEST), BEST)
            formula = f'IF({tie_breaks[entry]}=MAX({self._whole(tie_breaks):$}),"{BEST}","")'
            return Formula(formula, BEST if _trial(entry).standing.top else "")

        tie_break = self.problem.criterion.tie_break
        tie_breaks = self._add_tie_break(tie_break, contenders) if tie_break else None
        for entry, cell in self._add_column("Best", "centre", mark, align="centre").items():
            entry.mark = cell

    def _add_tie_break(self, tie_break: Score, contenders: _Contenders) -> Column:
        """The columns that lead up to it are filled for every entry, and its own only for those that tie."""
        columns = self.layout.formulas.columns
        scores = list(columns)
        for score in scores[scores.index(self.problem.criterion.picks_attribute) + 1 : scores.index(tie_break)]:
            self._add_score(score)
        column = columns[tie_break]

        def if_tied(entry: Entry) -> Formula:
            return self._if_tied(contenders, entry, column.formula(self._split(entry)), _trial(entry).scores[tie_break])

        cells = self._add_column(column.heading, column.style, if_tied)
        self._keep(tie_break, cells)
        return cells

    def _if_tied(self, contenders: _Contenders, entry: Entry, formula: str, value: Value) -> Formula:
        """`formula`, for an entry that has the best score."""
        score, standing = contenders.cells[entry], _trial(entry).standing
        competes, barred = (f"ISNUMBER({score})", "") if contenders.screened else (self._can_split(entry), CANNOT)
        is_tied = f"{score}>=MAX({self._whole(contenders.cells):$})-{self._tolerance()}"
        if not standing.tied:
            value = "" if standing.can_split else barred
        return Formula(f'IF({competes},IF({is_tied},{formula},""),"{barred}")', value)

    def _name_winner(self, label: str, otherwise: Value) -> None:
        ranking, sheet = self.ranking, self.layout.sheet
        marks = {entry: entry.mark for entry in ranking.entries if entry.mark}
        ranking.verdict = sheet.labelled(label, "total")
        if not marks:
            ranking.winner = ranking.verdict.add(otherwise, "label left")
            return
        first = ranking.entries[0].name_cell
        names = Area(sheet, first.row, first.column, ranking.last_row, first.column)
        winner = next((entry.name for entry in marks if _trial(entry).standing.top), otherwise)
        formula = f"IFERROR({names.item(self._whole(marks).find(literal(BEST)))},{literal(otherwise)})"
        ranking.winner = ranking.verdict.add(Formula(formula, winner), "label left")
        rows = Area(sheet, first.row, 1, ranking.last_row, ranking.heading.column - 1)
        sheet.highlight(rows, f"{first:$c}={ranking.winner:$}", "winner")


def _trial(entry: Entry) -> Trial:
    assert entry.trial
    return entry.trial


def _screening(entry: Entry) -> Screening:
    assert entry.candidate.screening
    return entry.candidate.screening


def _allowed_cuts(entry: Entry) -> Content:
    """Counted on the sheet where every threshold is shown, and by xltree where only the best few are."""
    if not entry.search or not entry.candidate.search:
        return None
    if not entry.candidate.search.is_complete:
        return _screening(entry).cuts
    gains = [trial.if_large_enough for trial in entry.search.entries if trial.if_large_enough]
    return Formula(f"COUNT({across(gains)})", _screening(entry).cuts)
