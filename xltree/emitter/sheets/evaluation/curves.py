"""The ROC and gains curves, and the tables of points that they are drawn from."""

from collections.abc import Sequence
from functools import partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from xltree.emitter.sheets.evaluation.lift import LiftTable
from xltree.emitter.sheets.evaluation.matrices import UNDEFINED, Side
from xltree.emitter.sheets.evaluation.scores import SPARE_SCORES, Scores, next_lower, write_spare_check
from xltree.planner.evaluation.judging import NOBODY_POSITIVE, CurvePoint, class_shares
from xltree.planner.tree import Tree
from xltree.xlsx.cells import Cell, across
from xltree.xlsx.formulas import Formula
from xltree.xlsx.sheet import CHART_ROWS, Chart, Line, Plot, Role, Series, Sheet

_SCALE = 0.9  # so that two fit across a page


class _PointCells(NamedTuple):
    score: Cell
    positives: Cell
    negatives: Cell
    called: Cell
    false_rate: Cell
    true_rate: Cell


def reserve_charts(sheet: Sheet) -> list[Cell]:
    """Gives the corners of their two rows."""
    sheet.block("ROC curve, gains curve and decile chart", "The diagonal is what guessing would give.")
    corners = []
    for row in range(2):
        if row:
            sheet.start_block(gap=0)
        corners.append(Cell(sheet, sheet.row + 1, 1))
        sheet.skip(1 + round(CHART_ROWS * _SCALE) + 1)
    return corners


def write_curves(
    sheet: Sheet, tree: Tree, sides: Sequence[tuple[Side, Scores]], corners: list[Cell], lift: LiftTable
) -> None:
    # Whichever class is made positive.
    most_scores = max(len(np.unique(shares)) for shares in class_shares(tree).T)
    roc, gains, deciles = [], [], []
    for side, scores in sides:
        points = _write_points(
            sheet, side, scores, min(scores.most_distinct, max(most_scores, len(scores.distinct)) + SPARE_SCORES)
        )
        first, last = points[0], points[-1]
        called, found = first.called.to(last.called), first.true_rate.to(last.true_rate)
        roc.append(Series(side.name, first.false_rate.to(last.false_rate), found))
        gains.append(Series(side.name, called, found))
        deciles.append(Series(side.name, lift.shares, lift.add(side.judged, called, found)))
    diagonal = Series("Guessing", called, called, Role.GUIDE)
    chart = partial(Chart, scale=_SCALE)
    x_title, y_title = "False positive rate", "True positive rate"
    sheet.chart(chart("ROC curve", corners[0], x_title, y_title, [*roc, diagonal], unit_square=True))
    x_title, y_title = "Share of records, highest scores first", "Share of positives found"
    sheet.chart(chart("Gains curve", corners[0], x_title, y_title, [*gains, diagonal], unit_square=True, beside=1))
    sheet.chart(chart("Decile chart", corners[1], x_title, "Lift of each tenth", deciles, Plot.COLUMNS))


def _write_points(sheet: Sheet, side: Side, scores: Scores, rows: int) -> list[_PointCells]:
    sheet.block(
        f"{side.name} records: the points of the curves",
        "Each row calls positive every record with at least that score. Tied records move together, in one slope.",
    )
    sheet.headings(["Score from"], ["TP", "FP", "Records", "FP rate", "TP rate", "Area"])
    spare = [scores.distinct[-1]] * (rows - len(scores.distinct))
    points = [NOBODY_POSITIVE, *side.judged.curve(scores.distinct + spare)]
    lines = [sheet.line() for _ in points]
    cells = [_add_point(line, point, points[-1], lines[-1].row) for line, point in zip(lines, points)]
    _count_points(cells, scores)

    pairs, slices = points[-1].positives * points[-1].negatives or 1, []
    for line, (earlier, point), (above, row) in zip(lines[1:], pairwise(points), pairwise(cells)):
        formula = f"({row.false_rate}-{above.false_rate})*({row.true_rate}+{above.true_rate})/2"
        slices.append(line.add(Formula(formula, point.area_since(earlier) / pairs), "decimal"))
    last, auc = cells[-1], side.judged.auc
    formula = f'IF({last.positives}*{last.negatives}=0,"{UNDEFINED}",SUM({across(slices)}))'
    side.auc.set(Formula(formula, UNDEFINED if auc is None else auc))

    write_spare_check([row.score for row in cells], scores.scores, slices[0].column)
    return cells


def _add_point(line: Line, point: CurvePoint, last: CurvePoint, last_row: int) -> _PointCells:
    """The last row calls everyone positive, so it has the totals."""

    def add_rate(part: object, whole: str, count: float, total: float) -> Cell:
        return line.add(Formula(f"IF({whole}=0,0,{part}/{whole})", count / (total or 1)), "decimal")

    score = line.add("above all" if point is NOBODY_POSITIVE else point.score, "decimal left")
    positives, negatives = line.add_all([point.positives, point.negatives], "count")
    all_positives, all_negatives = (f"{Cell(line.sheet, last_row, cell.column):$}" for cell in (positives, negatives))
    called = add_rate(f"({positives}+{negatives})", f"({all_positives}+{all_negatives})", point.records, last.records)
    false_rate = add_rate(negatives, all_negatives, point.negatives, last.negatives)
    true_rate = add_rate(positives, all_positives, point.positives, last.positives)
    return _PointCells(score, positives, negatives, called, false_rate, true_rate)


def _count_points(cells: list[_PointCells], scores: Scores) -> None:
    """Each row finds the next lower score, and counts the records that reach it."""
    column = scores.scores
    for above, row in pairwise(cells):
        row.score.set_formula(next_lower(column, None if above is cells[0] else above.score))
        reaches = f'{column},">="&{row.score:$c}'
        row.positives.set_formula(scores.count(True, reaches))
        row.negatives.set_formula(scores.count(False, reaches))
