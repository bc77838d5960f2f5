"""The score columns of a table, and the formulas that pick its winner."""

from collections.abc import Callable

from xltree.emitter.sheets.level.layout import Entry, Layout, Ranking
from xltree.planner import weka
from xltree.planner.criteria import CLEAN_BRANCH_WEIGHT, TIE
from xltree.planner.explanation import Trial
from xltree.xlsx.cells import Area, Cell, Content, Formula, across, literal

BEST, NOBODY, CANNOT = "✓", "none", "cannot split"


class Ranker:
    """Adds columns to the right of the impurities, each from those before it."""

    def __init__(self, layout: Layout, ranking: Ranking, least_side: Cell | None) -> None:
        self.layout, self.ranking, self.least_side = layout, ranking, least_side
        self.sheet, self.measure, self.problem = layout.sheet, layout.measure, layout.book.problem
        self.options = self.problem.options
        self.trials = {entry: entry.trial for entry in ranking.entries if entry.trial}
        for entry in ranking.entries:
            if not entry.trial:
                entry.line.add(CANNOT, "quiet italic spill")

    def column(self, heading: str, style: str, content: Callable[[Entry, Trial], Content]) -> dict[Entry, Cell]:
        self.ranking.heading.add(heading, "centre" if "centre" in style else "right")
        cells = {entry: entry.line.add(content(entry, trial), style) for entry, trial in self.trials.items()}
        self.ranking.scores[heading] = cells
        return cells

    def whole(self, cells: dict[Entry, Cell]) -> Area:
        """A column from the first entry's row to the last row of the table."""
        column = next(iter(cells.values())).column
        return Area(self.sheet, self.ranking.entries[0].line.row, column, self.ranking.last_row, column)

    def rank_trials(self) -> None:
        """Thresholds and subsets compete by gain, under every criterion."""
        gains = self._gains()
        if self.options.weka_rules or self.options.min_leaf > 1:
            self._finish(self._screened(gains), None)
        else:
            self._finish(gains, self._can_split)
        self._winner("Best trial", 1)

    def rank_attributes(self, average_gain: float | None = None) -> None:
        scores = self._gains()
        if self.options.weka_rules:
            self._finish(self._weka_scores(scores, average_gain), None)
        else:
            scores = self._ratios(scores) if self.problem.criterion.by_ratio else scores
            if self.options.min_leaf > 1:
                self._finish(self._screened(scores), None)
            else:
                self._finish(scores, self._can_split)
        self._winner("Best split", NOBODY)

    def _gains(self) -> dict[Entry, Cell]:
        measure = self.measure
        if measure.numeric:
            self.column(
                "RMSE", "decimal" + measure.format, lambda e, t: Formula(f"SQRT({e.impurity})", t.impurity**0.5)
            )
        before = measure.before(self.layout.before)
        gain = "score" + measure.format
        return self.column(measure.gain_heading, gain, lambda e, t: Formula(f"MAX(0,{before}-{e.impurity})", t.gain))

    def _ratios(self, gains: dict[Entry, Cell]) -> dict[Entry, Cell]:
        infos = self.column(
            "Split info",
            "decimal",
            lambda e, t: Formula(f"SUM({across([b.share_term for b in e.branches if b.share_term])})", t.split_info),
        )
        return self.column(
            "Gain ratio",
            "score",
            lambda e, _: Formula(f"IF({infos[e]}=0,0,{gains[e]}/{infos[e]})", e.candidate.ratio),
        )

    def _can_split(self, entry: Entry) -> str:
        sizes, least = _sizes(entry), self.options.min_leaf
        if self.least_side and entry.cut:
            return f"MIN({entry.branches[0].records},{entry.branches[1].records})>={self.least_side:$}"
        if least == 1:
            return f'COUNTIF({sizes},">0")>1'
        large = f'COUNTIF({sizes},">={least}")'
        return f"{large}>1" if self.options.weka_rules else f'AND({large}>1,{large}=COUNTIF({sizes},">0"))'

    def _screened(self, scores: dict[Entry, Cell]) -> dict[Entry, Cell]:
        def score(entry: Entry, trial: Trial) -> Formula:
            value = scores[entry].copy().value if trial.can_split else CANNOT
            return Formula(f'IF({self._can_split(entry)},{scores[entry]},"{CANNOT}")', value)

        return self.column("If large enough", "decimal" + self.measure.format, score)

    def _weka_scores(self, gains: dict[Entry, Cell], average_gain: float | None) -> dict[Entry, Cell]:
        epsilon = literal(weka.EPSILON)
        if any(entry.cut for entry in self.trials):
            records = f"{self.layout.before.records:$}"
            cuts = self.column("Cuts allowed", "count", lambda e, _: self._cuts(e))
            costs = self.column(
                "MDL cost",
                "decimal",
                lambda e, _: (
                    Formula(f"LOG(MAX(1,{cuts[e]}),2)/MAX(1,{records})", e.candidate.penalty) if e.cut else None
                ),
            )
            plain = gains
            gains = self.column(
                "Net gain",
                "score",
                lambda e, _: Formula(f"{plain[e]}-{costs[e]}" if e.cut else f"{plain[e]}", e.candidate.net_gain),
            )
        ratios = self._ratios(gains)

        def valid(entry: Entry, _: Trial) -> Formula:
            test = f"AND({self._can_split(entry)},{gains[entry]}>{epsilon})" if entry.cut else self._can_split(entry)
            return Formula(f'IF({test},"yes","no")', "yes" if entry.candidate.valid else "no")

        def to_average(entry: Entry, _: Trial) -> Content:
            if not entry.candidate.averaged:
                return "many labels"
            return Formula(
                f'IF({valids[entry]}="yes",{gains[entry]},"")',
                entry.candidate.net_gain if entry.candidate.valid else "",
            )

        valids = self.column("Valid", "centre", valid)
        averaged = self.column("To average", "decimal", to_average)
        line = self.sheet.line("total")
        line.add("Average gain", "label")
        mean = f'IFERROR(AVERAGE({self.whole(averaged)}),"{NOBODY}")' if averaged else literal(NOBODY)
        average = line.add(Formula(mean, NOBODY if average_gain is None else average_gain), "decimal left")
        line.add(f"To compete, a valid attribute needs at least this gain, less {weka.AVERAGE_SLACK}.", "quiet spill")

        def competing(entry: Entry, trial: Trial) -> Formula:
            enough = f"AND({gains[entry]}>={average:$}-{weka.AVERAGE_SLACK},{ratios[entry]}>{epsilon})"
            text = f'IF(AND({valids[entry]}="yes",ISNUMBER({average:$})),IF({enough},{ratios[entry]},"low gain"),"")'
            passed = "low gain" if entry.candidate.valid and average_gain is not None else ""
            return Formula(text, passed if trial.contender is None else trial.contender)

        return self.column("Competes with", "score", competing)

    def _cuts(self, entry: Entry) -> Content:
        """Counted on the sheet where every threshold is shown, and by xltree where only the best few are."""
        search = entry.search
        if not search:
            return None
        if len(search.entries) < entry.candidate.tried:
            return entry.candidate.cuts
        return Formula(f"COUNT({across(list(search.scores['If large enough'].values()))})", entry.candidate.cuts)

    def _finish(self, scores: dict[Entry, Cell], can_split: Callable[[Entry], str] | None) -> None:
        """Mark the best. Without `can_split`, an entry that may not compete has text for its score."""
        tolerance = literal(weka.EPSILON if self.options.weka_rules else TIE)
        if self.measure.numeric and scores:
            tolerance += f"*{self.layout.before.impurity:$}"

        def if_tied(entry: Entry, trial: Trial, then: str, value: str | int | None) -> Formula:
            test = can_split(entry) if can_split else f"ISNUMBER({scores[entry]})"
            barred = CANNOT if can_split else ""
            text = f'IF({test},IF({scores[entry]}>=MAX({self.whole(scores):$})-{tolerance},{then},""),"{barred}")'
            return Formula(text, barred if not trial.can_split else "" if value is None else value)

        if not self.measure.counts_errors:
            self.column("Best", "centre", lambda e, t: if_tied(e, t, f'"{BEST}"', BEST if t.top else None))
            return
        clean = self.column(
            "Error-free branches",
            "count",
            lambda e, t: Formula(f'COUNTIF({_sizes(e)},">0")-COUNTIF({_errors(e)},">0")', t.clean_branches),
        )
        mixed = self.column(
            "With errors", "count", lambda e, t: Formula(f'COUNTIF({_errors(e)},">0")', t.mixed_branches)
        )
        breaks = self.column(
            "Tie-break",
            "count",
            lambda e, t: if_tied(e, t, f"{CLEAN_BRANCH_WEIGHT}*{clean[e]}-{mixed[e]}", t.tie_break),
        )
        self.column(
            "Best",
            "centre",
            lambda e, t: Formula(f'IF({breaks[e]}=MAX({self.whole(breaks):$}),"{BEST}","")', BEST if t.top else ""),
        )

    def _winner(self, words: str, otherwise: str | int) -> None:
        ranking, marks = self.ranking, self.ranking.scores["Best"]
        line = ranking.verdict = self.sheet.line("total")
        line.add(words, "label")
        if not marks:
            ranking.winner = line.add(otherwise, "label left")
            return
        first = ranking.entries[0].name_cell
        names = Area(self.sheet, first.row, first.column, ranking.last_row, first.column)
        winner = next((entry.name for entry, trial in self.trials.items() if trial.top), otherwise)
        text = f"IFERROR({names.item(self.whole(marks).find(literal(BEST)))},{literal(otherwise)})"
        ranking.winner = line.add(Formula(text, winner), "label left")
        rows = Area(self.sheet, first.row, 1, ranking.last_row, ranking.heading.column - 1)
        self.sheet.highlight(rows, f"{first:$c}={ranking.winner:$}", "winner")


def _sizes(entry: Entry) -> Area:
    return across([branch.records for branch in entry.branches])


def _errors(entry: Entry) -> Area:
    return across([branch.impurity for branch in entry.branches])
