"""On Node: the best few thresholds that were tried for one number."""

import numpy as np

from xltree.emitter.sheets.level.ranking import BEST
from xltree.live_workbook.machinery.picked import THRESHOLDS_SHOWN, BestThresholds, PickedNode, rank_thresholds
from xltree.live_workbook.settings import TEXT_INPUT
from xltree.live_workbook.sheets.view import View
from xltree.live_workbook.tables import Column, Listing
from xltree.planner.criteria import IMPURITY
from xltree.planner.explain import weigh_splits
from xltree.planner.explanation import Candidate, Explanation, Trial
from xltree.planner.problem import Problem
from xltree.planner.search.frontier import Frontier
from xltree.planner.search.scoring import try_attribute
from xltree.planner.splits import ABOVE, BELOW, Split
from xltree.xlsx.cells import REST
from xltree.xlsx.formulas import Expression, Formula, Value, sentence
from xltree.xlsx.sheet import Other, Sheet

_NONE = "No thresholds were tried here. They are for a number that is cut at its best."
_SOME = "The best of {column}'s thresholds, of {tried} tried.{lacking} Pick another number to see its own."
_LACKING = " Records that lack the number: {records}. Its highest value parts those from the rest."
_TIED_DECIMALS = 9


def write_thresholds(view: View, sheet: Sheet, picked: PickedNode, root: Explanation) -> None:
    def add(heading: str, source: Column, values: list[Value], style: str) -> Column:
        column = table.column(heading)
        column.show(lambda row: f'IF({best.threshold[row]}="","",{source[row]})', values, style)
        column.head.style = "left" if style == "left" else "right"
        return column

    sheet.start_block()
    line = sheet.line()
    line.add("Thresholds of", "section")
    named, columns = line.add(None, TEXT_INPUT), view.machinery.columns
    sheet.offer(named.area, columns.name.area, Other.TAKEN)
    view.inputs.append(named.area)
    best, number = rank_thresholds(view.machinery, picked, named), _number_at(root)
    tried, trials = _best_trials(view.start.problem, number.attribute) if number else (0, [])
    line.add(_lead(view, best, number, tried), "lead indent", REST)

    table = Listing(sheet, THRESHOLDS_SHOWN)
    thresholds = add("Threshold", best.shown, [_shown(view.start.problem, trial.split) for trial in trials], "left")
    add("Up to it", best.below, [trial.branches[BELOW].tally.records for trial in trials], "count")
    add("Above it", best.above, [trial.branches[ABOVE].tally.records for trial in trials], "count")
    add("Impurity", best.impurity, [trial.scores[IMPURITY] for trial in trials], "score")
    marks = table.column("Best")
    marks.head.style = marks[0].style = "right"
    marks[0].set(Formula(f'IF({thresholds[0]}="","","{BEST}")', BEST if trials else ""))
    sheet.highlight(thresholds[0].to(marks[0]), f'{marks[0]:$}<>""', "winner")


def _shown(problem: Problem, split: Split) -> Value:
    return problem.table.attributes[split.attribute].quantity.reported(split.threshold)


def _lead(view: View, best: BestThresholds, number: Candidate | None, tried: int) -> Formula:
    name = Expression(view.machinery.columns.name.pick(best.column))
    lacking = Expression(f'IF({best.lacking}=0,"",{sentence(_LACKING, records=Expression(best.lacking))})')
    some = sentence(_SOME, column=name, tried=Expression(best.tried), lacking=lacking)
    formula = f'IF({best.column}=0,"{_NONE}",{some})'
    if not number:
        return Formula(formula, _NONE)
    missing = int(view.start.table.by_name[number.name].missing.sum())
    remark = _LACKING.format(records=missing) if missing else ""
    return Formula(formula, _SOME.format(column=number.name, tried=tried, lacking=remark))


def _number_at(root: Explanation) -> Candidate | None:
    """The one that the root asks about, or else the first that has thresholds."""
    if not root.used:
        return None
    return next((candidate for candidate in (root.used, *root.candidates) if candidate.search), None)


def _best_trials(problem: Problem, attribute: int) -> tuple[int, list[Trial]]:
    """How many were tried at the root, and the best of them in order."""
    scored = try_attribute(Frontier.of_one_node(problem, problem.all_rows), attribute)
    tie_breaks = [] if scored.tie_breaks is None else [-scored.tie_breaks]
    ranked = np.lexsort([*tie_breaks, -scored.contenders.round(_TIED_DECIMALS)])
    splits = [scored.trials.split(trial) for trial in ranked[:THRESHOLDS_SHOWN].tolist()]
    return len(ranked), [each.entry for each in weigh_splits(problem, problem.all_rows, splits) if each.entry]
