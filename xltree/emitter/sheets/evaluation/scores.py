"""Counting records by their score for the positive class: test records one by one, and training records by leaf."""

from abc import ABC, abstractmethod
from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple

from xltree.emitter.records import Records
from xltree.emitter.sheets.rules.node_table import NodeRow, NodeTable
from xltree.emitter.sheets.test import TestColumns
from xltree.emitter.styles import COMPUTED
from xltree.planner.evaluation.judging import SCORE_DECIMALS, Judged, node_scores
from xltree.planner.tree import Place
from xltree.xlsx.cells import Area, Cell, across, set_formulas
from xltree.xlsx.formulas import Failure, Formula, listed
from xltree.xlsx.sheet import Line, Sheet

# Rows for scores that only an edit would bring.
SPARE_SCORES = 6


@dataclass(frozen=True)
class Controls:
    """The cells that a student may change, and the positive class's position."""

    positive: Cell
    position: Cell
    cut_off: Cell


@dataclass(frozen=True)
class Scores(ABC):
    controls: Controls
    distinct: list[float]  # highest first
    most_distinct: int  # however Data is edited
    scores: str  # a column
    predicted: str

    @abstractmethod
    def count(self, is_positive: bool, *criteria: str) -> str:
        """The truly positive or negative records that meet `criteria`, which are COUNTIFS arguments."""

    @abstractmethod
    def confusion(self, actual_class: int, actual: Cell, predicted: Cell) -> str:
        """The records of one actual and one predicted class, which the cells name."""

    @property
    def predicts_positive(self) -> str:
        """As a criterion for `count`."""
        return f"{self.predicted},{self.controls.positive:$}"

    def called_positive(self, is_positive: bool) -> str:
        cut_off, by_class = f"{self.controls.cut_off:$}", self.predicts_positive
        above = self.count(is_positive, f'{self.scores},">"&{cut_off}')
        level = self.count(is_positive, f"{self.scores},{cut_off}", by_class)
        return f"IF(ISNUMBER({cut_off}),{above}+{level},{self.count(is_positive, by_class)})"


@dataclass(frozen=True)
class TestScores(Scores):
    records: Records

    @classmethod
    def on_sheet(cls, columns: TestColumns, judged: Judged, controls: Controls) -> "TestScores":
        # A record may stop at any node, and one that is shared has a score of its own.
        most = len(judged.tree.places) + int(judged.is_shared.sum())
        return cls(controls, judged.distinct_scores, most, f"{columns.score}", f"{columns.predicted}", columns.records)

    def count(self, is_positive: bool, *criteria: str) -> str:
        positives = self._count(f"{self.records.target},{self.controls.positive:$}", *criteria)
        everyone = self._count(*criteria) if criteria else self.records.total
        return positives if is_positive else f"({everyone}-{positives})"

    def confusion(self, actual_class: int, actual: Cell, predicted: Cell) -> str:
        return self._count(f"{self.records.target},{actual:$c}", f"{self.predicted},{predicted:$r}")

    def _count(self, *criteria: str) -> str:
        weight = self.records.weight
        return f"SUMIFS({weight},{listed(criteria)})" if weight else f"COUNTIFS({listed(criteria)})"


@dataclass(frozen=True)
class LeafScores(Scores):
    """The training records need not be followed down the tree again: its leaves have counted them."""

    positives: str
    negatives: str
    counts: list[str]  # for each class

    def count(self, is_positive: bool, *criteria: str) -> str:
        column = self.positives if is_positive else self.negatives
        return f"SUMIFS({column},{listed(criteria)})" if criteria else f"SUM({column})"

    def confusion(self, actual_class: int, actual: Cell, predicted: Cell) -> str:
        return f"SUMIFS({self.counts[actual_class]},{self.predicted},{predicted:$r})"


class Scored(NamedTuple):
    name: str
    judged: Judged
    scores: Scores | None  # None where formulas cannot follow the records


@dataclass(frozen=True)
class Evaluated:
    """What Decisions reads of Evaluation."""

    nodes: NodeTable
    positive: Cell
    controls: Controls | None
    sides: list[Scored]


def score_formula(row: NodeRow, controls: Controls) -> str:
    return f"ROUND({across(row.shares).item(f'{controls.position:$}')},{SCORE_DECIMALS})"


def next_lower(scores: str, above: Cell | None) -> str:
    """A formula for the highest of the scores that is below a cell's. Past the lowest, that one again."""
    passed = f'COUNTIF({scores},">="&{above})' if above else "0"
    return f"LARGE({scores},MIN(COUNT({scores}),{passed}+1))"


def write_spare_check(falling: list[Cell], scores: str, last_column: int) -> None:
    """Under a table whose first column steps down through the scores, from a first row that has none."""
    sheet = falling[0].sheet
    if len(falling) > 2:
        repeats = Area(sheet, falling[2].row, 1, falling[-1].row, last_column)
        sheet.highlight(repeats, f"{falling[2]:$c}={falling[1]:$c}", "faint")
    unreached = Failure(f"{falling[-1]}>MIN({scores})", "There are now more scores than rows here. Build again.")
    has_spare = falling[-1].value == falling[-2].value
    sheet.line().check([unreached], "Rows that repeat the one above are spare." if has_spare else "", "quiet sentence")


def write_leaf_scores(sheet: Sheet, nodes: NodeTable, judged: Judged, controls: Controls) -> LeafScores:
    tree = nodes.tree
    sheet.block("The leaves' scores", "A leaf's score is the share of its training records that are positive.")
    sheet.headings(["Leaf"], ["Predicts", "Score", "Positive", "Negative", *(cell.stored for cell in nodes.classes)])
    score_of = dict(zip(tree.places, node_scores(tree, judged.positive).tolist()))
    rows = [
        _write_leaves(sheet.line(), nodes, leaves, score_of[leaves[0]], judged.positive, controls)
        for leaves in leaves_by_row(nodes)
    ]
    predicted, scores, positives, negatives, *counts = (f"{across(column):$}" for column in zip(*rows))
    distinct = sorted({score_of[leaf] for leaf in tree.leaves}, reverse=True)
    return LeafScores(controls, distinct, len(tree.leaves), scores, predicted, positives, negatives, counts)


def leaves_by_row(nodes: NodeTable) -> list[list[Place]]:
    """Leaves below the live levels are merged where their class shares are equal, to keep the table short."""
    rows: defaultdict[object, list[Place]] = defaultdict(list)
    for leaf in nodes.tree.leaves:
        tally = leaf.evidence.node.tally
        shares = tuple(count / tally.records for count in tally.counts)
        rows[leaf if nodes.rows[leaf].live else shares].append(leaf)
    return list(rows.values())


def _write_leaves(
    line: Line, nodes: NodeTable, leaves: list[Place], score: float, positive: int, controls: Controls
) -> list[Cell]:
    row, position = nodes.rows[leaves[0]], f"{controls.position:$}"
    totals = [sum(counts) for counts in zip(*(leaf.node.tally.counts for leaf in leaves))]
    if row.live:
        line.add(leaves[0].id)
    else:
        line.add(f"{len(leaves):,} deeper, {COMPUTED}", "fixed")
    predicted = line.add(row.prediction.copy(), "right")
    rounded = line.add(Formula(score_formula(row, controls), score), "decimal")
    positives, negatives = line.add_all([totals[positive], sum(totals) - totals[positive]], "count")
    counts = line.add_all(totals, "count quiet" if row.live else "count quiet fixed")
    if row.live:
        set_formulas(counts, row.group.sources)
    positives.set_formula(across(counts).item(position))
    negatives.set_formula(f"SUM({across(counts)})-{positives}")
    return [predicted, rounded, positives, negatives, *counts]
