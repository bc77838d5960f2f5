"""Records ranked by their score for the positive class: counts at a cut-off, and the ROC and gains curves."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from xltree.emitter.sheets.rules.node_table import FIXED, NodeTable
from xltree.emitter.sheets.test import Controls, TestColumns
from xltree.planner.evaluation.judging import SCORE_DECIMALS, CurvePoint, Judged, class_shares, node_scores
from xltree.planner.tree import Place
from xltree.xlsx.cells import Area, Cell, Chart, Content, Formula, Sheet, Value, across

UNDEFINED = "undefined"
# Rows for scores that only an edit would bring.
_SPARE_SCORES = 6


def share(part: object, whole: object, value: float | None) -> Formula:
    return Formula(f'IF({whole}=0,"{UNDEFINED}",{part}/{whole})', UNDEFINED if value is None else value)


class Scored(ABC):
    scores: str
    predicted: str

    def __init__(self, judged: Judged, controls: Controls) -> None:
        self.judged, self.controls = judged, controls

    @abstractmethod
    def count(self, is_positive: bool, criteria: str = "") -> str:
        """The truly positive or negative records that meet `criteria`, which are COUNTIFS arguments."""

    @abstractmethod
    def confusion(self, code: int, actual: Cell, predicted: Cell) -> str: ...

    @abstractmethod
    def distinct_scores(self) -> list[float]:
        """Highest first."""

    def called_positive(self, is_positive: bool) -> str:
        cut_off, own_class = f"{self.controls.cut_off:$}", f"{self.predicted},{self.controls.positive:$}"
        above = self.count(is_positive, f'{self.scores},">"&{cut_off}')
        level = self.count(is_positive, f"{self.scores},{cut_off},{own_class}")
        return f"IF(ISNUMBER({cut_off}),{above}+{level},{self.count(is_positive, own_class)})"


class TestScores(Scored):
    def __init__(self, columns: TestColumns, judged: Judged, controls: Controls) -> None:
        super().__init__(judged, controls)
        self.actual, self.scores, self.predicted = f"{columns.actual}", f"{columns.score}", f"{columns.predicted}"

    def count(self, is_positive: bool, criteria: str = "") -> str:
        positives = f"COUNTIFS({self.actual},{self.controls.positive:$}{',' * bool(criteria)}{criteria})"
        everyone = f"COUNTIFS({criteria})" if criteria else f"COUNTA({self.actual})"
        return positives if is_positive else f"({everyone}-{positives})"

    def confusion(self, code: int, actual: Cell, predicted: Cell) -> str:
        return f"COUNTIFS({self.actual},{actual:$c},{self.predicted},{predicted:$r})"

    def distinct_scores(self) -> list[float]:
        return list(np.unique(self.judged.scores)[::-1].tolist())


class TrainingScores(Scored):
    """The training records need not be followed down the tree again: its leaves have counted them."""

    def __init__(self, nodes: NodeTable, judged: Judged, controls: Controls) -> None:
        super().__init__(judged, controls)
        self.nodes = nodes
        self._scores = dict(zip(nodes.tree.places, node_scores(nodes.tree, judged.positive).tolist()))

    def write_leaves(self, sheet: Sheet) -> None:
        nodes, position = self.nodes, f"{self.controls.position:$}"
        sheet.block("The leaves' scores")
        sheet.say("A leaf's score is the share of its training records that are positive.", "lead")
        sheet.headings(
            ["Leaf"], ["Predicts", "Score", "Positive", "Negative", *(cell.copy().value for cell in nodes.classes)]
        )
        # Leaves below the live levels are merged where their class shares are equal, to keep the table short.
        groups: defaultdict[object, list[Place]] = defaultdict(list)
        for leaf in nodes.tree.leaves:
            counts = leaf.evidence.node.tally.counts
            groups[leaf if nodes.rows[leaf].live else tuple(n / sum(counts) for n in counts)].append(leaf)
        rows = []
        for first, *others in groups.values():
            row, line = nodes.rows[first], sheet.line()
            totals = np.sum([leaf.node.tally.counts for leaf in (first, *others)], axis=0).tolist()
            line.add(first.id if row.live else f"{len(others) + 1:,} deeper, {FIXED}", "" if row.live else "fixed")
            predicted = line.add(row.prediction.copy(), "right")
            score = Formula(f"ROUND({across(row.shares).item(position)},{SCORE_DECIMALS})", self._scores[first])
            cells = [predicted, line.add(score, "decimal"), line.add(None, "count"), line.add(None, "count")]
            contents: Sequence[Content] = [cell.copy() for cell in row.group.sources] if row.live else totals
            counts_cells = [line.add(content, "count quiet" + " fixed" * (not row.live)) for content in contents]
            positives = totals[self.judged.positive]
            cells[2].set(Formula(across(counts_cells).item(position), positives))
            cells[3].set(Formula(f"SUM({across(counts_cells)})-{cells[2]}", sum(totals) - positives))
            rows.append(cells + counts_cells)
        self.predicted, self.scores, self._positives, self._negatives, *self._counts = (
            f"{across(column):$}" for column in zip(*rows)
        )

    def count(self, is_positive: bool, criteria: str = "") -> str:
        column = self._positives if is_positive else self._negatives
        return f"SUMIFS({column},{criteria})" if criteria else f"SUM({column})"

    def confusion(self, code: int, actual: Cell, predicted: Cell) -> str:
        return f"SUMIFS({self._counts[code]},{self.predicted},{predicted:$r})"

    def distinct_scores(self) -> list[float]:
        return sorted({self._scores[leaf] for leaf in self.nodes.tree.leaves}, reverse=True)


def write_curves(
    sheet: Sheet, nodes: NodeTable, sides: Sequence[tuple[str, Scored]], areas: Sequence[Cell], training: TrainingScores
) -> None:
    """The charts, then the leaves, then each side's points, from which the charts and `areas` read."""
    sheet.block("ROC and gains curves")
    top = sheet.row + 1
    sheet.block_starts.append(top + 18)
    sheet.skip(38)
    training.write_leaves(sheet)
    most = max(len(np.unique(column)) for column in class_shares(nodes.tree).T)
    roc, gains = [], []
    for (name, scored), area in zip(sides, areas):
        reachable = len(nodes.tree.leaves if scored is training else nodes.tree.places)
        called, false_rate, true_rate = _points(sheet, name, scored, min(reachable, most + _SPARE_SCORES), area)
        roc.append((name, false_rate, true_rate))
        gains.append((name, called, true_rate))
    sheet.chart(
        Chart("ROC curve", Cell(sheet, top, 1), "False positive rate", "True positive rate", roc, unit_square=True)
    )
    x_title, y_title = "Share of records, highest scores first", "Share of positives found"
    sheet.chart(Chart("Gains curve", Cell(sheet, top + 18, 1), x_title, y_title, gains, unit_square=True))


def _points(sheet: Sheet, name: str, scored: Scored, rows: int, area: Cell) -> list[Area]:
    sheet.block(f"{name} records: the points of the curves")
    sheet.say(
        "Each row calls positive every record with at least that score. Tied records move together, in one slope.",
        "lead",
    )
    sheet.headings(["Score from"], ["TP", "FP", "Records", "FP rate", "TP rate", "Area"])
    distinct = scored.distinct_scores()
    points = [CurvePoint(np.inf, 0, 0), *scored.judged.curve(distinct + distinct[-1:] * (rows - len(distinct)))]
    lines = [sheet.line() for _ in points]
    last, all_positives, all_negatives = points[-1], Cell(sheet, lines[-1].row, 2), Cell(sheet, lines[-1].row, 3)
    table: list[list[Cell]] = []
    for line, point, before in zip(lines, points, [points[0], *points]):
        score: Value | Formula = "above all"
        if table:
            above = f'COUNTIF({scored.scores},">="&{table[-1][0]})' if len(table) > 1 else "0"
            score = Formula(f"LARGE({scored.scores},MIN(COUNT({scored.scores}),{above}+1))", point.score)
        cells = [line.add(score, "decimal left")]
        for is_positive, count in ((True, point.positives), (False, point.negatives)):
            formula = scored.count(is_positive, f'{scored.scores},">="&{cells[0]:$c}')
            cells.append(line.add(Formula(formula, count) if table else 0, "count"))
        rates = (
            (
                f"({cells[1]}+{cells[2]})",
                f"({all_positives:$}+{all_negatives:$})",
                point.positives + point.negatives,
                len(scored.judged.table),
            ),
            (f"{cells[2]}", f"{all_negatives:$}", point.negatives, last.negatives),
            (f"{cells[1]}", f"{all_positives:$}", point.positives, last.positives),
        )
        cells += [
            line.add(Formula(f"{part}/MAX(1,{whole})", n / max(1, total)), "decimal") for part, whole, n, total in rates
        ]
        if table:
            slice_area = (point.negatives - before.negatives) * (point.positives + before.positives) / 2
            formula = f"({cells[4]}-{table[-1][4]})*({cells[5]}+{table[-1][5]})/2"
            cells.append(line.add(Formula(formula, slice_area / max(1, last.positives * last.negatives)), "decimal"))
        table.append(cells)
    if len(table) > 2:
        repeats = Area(sheet, table[2][0].row, 1, sheet.row - 1, 7)
        sheet.highlight(repeats, f"{table[2][0]:$c}={table[1][0]:$c}", "faint")
    unreached = f"{table[-1][0]}>MIN({scored.scores})", '"There are now more scores than rows here. Build again."'
    sheet.line().check([unreached], "Rows that repeat the last point are spare.", "quiet sentence")
    auc = scored.judged.auc
    total = f'IF({all_positives}*{all_negatives}=0,"{UNDEFINED}",SUM({table[1][6].to(table[-1][6])}))'
    area.set(Formula(total, UNDEFINED if auc is None else auc))
    return [table[0][column].to(table[-1][column]) for column in (3, 4, 5)]
