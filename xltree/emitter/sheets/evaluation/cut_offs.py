"""The table on Decisions that has the total at every cut-off."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from xltree.emitter.sheets.evaluation.matrices import UNDEFINED
from xltree.emitter.sheets.evaluation.scores import SPARE_SCORES, Scores, TestScores, next_lower, write_spare_check
from xltree.emitter.styles import add_derived
from xltree.option_values import Payoff
from xltree.planner.evaluation.judging import Judged
from xltree.planner.evaluation.payoffs import EVERYBODY, NOBODY, TOTAL_DECIMALS, Decisions, total
from xltree.xlsx.cells import Area, Cell, across
from xltree.xlsx.formulas import Content, Formula, Value, listed, literal
from xltree.xlsx.sheet import Line, Series, Sheet

_MOST_FIXED_ROWS = 200


@dataclass(frozen=True)
class PayoffCells:
    tn: Cell
    fp: Cell
    fn: Cell
    tp: Cell
    values: Payoff

    @property
    def style(self) -> str:
        return "money" if any(value % 1 for value in vars(self.values).values()) else "whole-money"


@dataclass(frozen=True, eq=False)
class Totals:
    """What the training, the validation or the test records come to."""

    name: str
    judged: Judged
    scores: Scores | None  # None where formulas cannot count them
    payoffs: PayoffCells

    def formula(self, acted_positives: object, acted_negatives: object, positives: object, negatives: object) -> str:
        payoffs = self.payoffs
        acted = f"{acted_positives}*{payoffs.tp:$}+{acted_negatives}*{payoffs.fp:$}"
        left = f"({positives}-{acted_positives})*{payoffs.fn:$}+({negatives}-{acted_negatives})*{payoffs.tn:$}"
        return f"ROUND({acted}+{left},{TOTAL_DECIMALS})"

    def count_above(self, is_positive: bool, cut_off: Cell) -> str:
        return self.scores.count(is_positive, f'{self.scores.scores},">"&{cut_off:$c}') if self.scores else ""

    def add_at(self, line: Line, cut_off: Cell, value: Value) -> None:
        formula = ""
        if scores := self.scores:
            acted = self.count_above(True, cut_off), self.count_above(False, cut_off)
            at_cut_off = self.formula(*acted, scores.count(True), scores.count(False))
            formula = f'IF(ISNUMBER({cut_off:$c}),{at_cut_off},"{UNDEFINED}")'
        add_derived(line, formula, value, self.payoffs.style)

    def add_as_predicted(self, line: Line, value: float) -> None:
        formula = ""
        if scores := self.scores:
            acted = scores.count(True, scores.predicts_positive), scores.count(False, scores.predicts_positive)
            formula = self.formula(*acted, scores.count(True), scores.count(False))
        add_derived(line, formula, value, self.payoffs.style)


@dataclass(frozen=True)
class CutOffTable:
    lowest: list[Cell]  # the lowest score that each row acts on
    cut_offs: Area
    totals: dict[Totals, Area]
    choosing: Totals


def write_cut_offs(sheet: Sheet, decisions: Decisions, sides: list[Totals], leaf_scores: Area | None) -> CutOffTable:
    """Without `leaf_scores`, the counts are values."""
    sheet.block(
        "The total at every cut-off",
        "Each row acts on the next lower score as well. Any cut-off between that score and the one under it does the "
        "same, so the row takes the one halfway.",
    )
    choosing, rows = next(side for side in sides if side.judged is decisions.choosing), len(decisions.cut_offs)
    columns = [f"{leaf_scores:$}"] if leaf_scores else []
    most_scores = leaf_scores.bottom - leaf_scores.top + 1 if leaf_scores else 0
    if isinstance(choosing.scores, TestScores):
        columns, most_scores = [*columns, choosing.scores.scores], choosing.scores.most_distinct
    shown = [*range(rows), *[rows - 1] * min(SPARE_SCORES, most_scores - len(decisions.scores))]
    if not columns and rows > _MOST_FIXED_ROWS:
        evenly = np.linspace(0, rows - 1, _MOST_FIXED_ROWS).astype(int).tolist()
        shown = sorted({*evenly, decisions.cut_offs.index(decisions.cut_off)})
        sheet.say(f"Only {len(shown)} of the {rows:,} cut-offs are listed, the best among them.", "lead")

    headings = [f"{side.name} {column}" for side in sides for column in ("TP", "FP", "total")]
    sheet.headings(["Lowest score acted on"], ["Cut-off", *headings])
    lines, values = [sheet.line() for _ in shown], [decisions.cut_offs[row] for row in shown]
    lowest = [line.add(decisions.scores[row - 1] if row else "none", "decimal left") for line, row in zip(lines, shown)]
    cut_offs = [line.add(value, "decimal") for line, value in zip(lines, values)]
    totals = {side: _add_totals(lines, cut_offs, values, side) for side in sides}
    if columns:
        _follow_scores(lowest, cut_offs, columns)
        write_spare_check(lowest, listed(columns), lines[-1].column - 1)
    return CutOffTable(lowest, across(cut_offs), totals, choosing)


def write_steps(sheet: Sheet, table: CutOffTable) -> list[Series]:
    """The total changes only where the cut-off passes a score, so each row is a level stretch with two ends."""
    sheet.block("The corners of the curve")
    sheet.headings(["Cut-off"], [side.name for side in table.totals])
    ends: list[Content] = [NOBODY, *(cell.copy() for cell in table.lowest[1:]), 0]
    rows = []
    for position, stretch in enumerate(pairwise(ends)):
        for end in stretch:
            line = sheet.line("quiet")
            totals = (sheet.cell(area.top + position, area.left) for area in table.totals.values())
            rows.append([line.add(end, "decimal left"), *(line.add(total.copy(), "whole-money") for total in totals)])
    cut_offs, *columns = (across(column) for column in zip(*rows))
    return [Series(side.name, cut_offs, column) for side, column in zip(table.totals, columns)]


def _add_totals(lines: list[Line], cut_offs: list[Cell], values: list[float], side: Totals) -> Area:
    """The last row acts on everyone, so it has all the positives and negatives."""
    each_row = side.judged.above(values)
    positives = [
        add_derived(line, side.count_above(True, cut_off), counts.tp, "count")
        for line, cut_off, counts in zip(lines, cut_offs, each_row)
    ]
    negatives = [
        add_derived(line, side.count_above(False, cut_off), counts.fp, "count")
        for line, cut_off, counts in zip(lines, cut_offs, each_row)
    ]
    totals = []
    for line, tp, fp, counts in zip(lines, positives, negatives, each_row):
        formula = side.formula(tp, fp, f"{positives[-1]:$}", f"{negatives[-1]:$}")
        totals.append(line.add(Formula(formula, total(side.payoffs.values, counts)), f"{side.payoffs.style} bold"))
    return across(totals)


def _follow_scores(lowest: list[Cell], cut_offs: list[Cell], columns: list[str]) -> None:
    lowest[1].set_formula(f"MAX({listed(columns)})")
    for above, cell in pairwise(lowest[1:]):
        if len(columns) == 1:
            cell.set_formula(next_lower(columns[0], above))
        else:
            lower = (f"IF(MIN({column})<{above},{next_lower(column, above)},0)" for column in columns)
            cell.set_formula(f"MAX(MIN({listed(columns)}),{listed(lower)})")
    for cell, below, cut_off in zip(lowest[1:], [*lowest[2:], lowest[-1]], cut_offs[1:]):
        under_all = f"IF({cell}>0,0,{literal(EVERYBODY)})"
        cut_off.set_formula(under_all if below is cell else f"IF({below}<{cell},({cell}+{below})/2,{under_all})")
