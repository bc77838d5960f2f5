"""How good a tree's predictions are."""

import math
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from xltree.arrays import Array
from xltree.planner.tree import Tree
from xltree.table.model import Table
from xltree.table.spelling import find_name, fold
from xltree.table.statistics import sheet_round

# Scores are rounded so that equal shares compare as equal after a spreadsheet has joined them to ">=".
SCORE_DECIMALS = 12


def positive_class(table: Table, wanted: str | None) -> int:
    labels = table.target.labels
    if wanted:
        return labels.index(find_name(wanted, labels, "class", numbered=False))
    named = [code for code, label in enumerate(labels) if fold(label) in ("yes", "true", "1")]
    counts = np.bincount(table.target.data, minlength=len(labels))
    return named[0] if named else int(np.argmin(np.where(counts > 0, counts, np.inf)))


def class_shares(tree: Tree) -> Array:
    """Node × class. An empty node has its parent's."""
    counts = np.array([place.evidence.node.tally.counts for place in tree.places])
    return np.asarray(counts / counts.sum(axis=1, keepdims=True))


def node_scores(tree: Tree, positive: int) -> Array:
    distinct, codes = np.unique(class_shares(tree)[:, positive], return_inverse=True)
    return np.array([sheet_round(share, SCORE_DECIMALS) for share in distinct.tolist()])[codes]


def _ratio(part: float, whole: float) -> float | None:
    return part / whole if whole else None


@dataclass(frozen=True)
class TwoByTwo:
    """One class against the rest. A measure with nothing to divide by is None."""

    tn: int
    fp: int
    fn: int
    tp: int

    @property
    def measures(self) -> dict[str, float | None]:
        tn, fp, fn, tp = self.tn, self.fp, self.fn, self.tp
        return {
            "accuracy": _ratio(tp + tn, tn + fp + fn + tp),
            "error_rate": _ratio(fp + fn, tn + fp + fn + tp),
            "sensitivity": _ratio(tp, tp + fn),
            "specificity": _ratio(tn, tn + fp),
            "false_positive_rate": _ratio(fp, tn + fp),
            "false_negative_rate": _ratio(fn, tp + fn),
            "precision": _ratio(tp, tp + fp),
            "f_measure": _ratio(2 * tp, 2 * tp + fp + fn),
        }


@dataclass(frozen=True)
class CurvePoint:
    """What calling every record positive from this score up would give."""

    score: float
    positives: int
    negatives: int


@dataclass(frozen=True, eq=False)
class Judged:
    """A tree's predictions for prepared records."""

    tree: Tree
    table: Table
    positive: int = 0

    @cached_property
    def classes(self) -> tuple[str, ...]:
        """The training classes, then any that only these records have."""
        return self.table.coded_like(self.tree.root.table).target.labels

    @cached_property
    def actual(self) -> Array:
        return self.table.coded_like(self.tree.root.table).target.data

    @cached_property
    def nodes(self) -> Array:
        return self.tree.reach(self.table)

    @cached_property
    def predicted(self) -> Array:
        return np.array([place.node.prediction for place in self.tree.places])[self.nodes]

    @cached_property
    def confusion(self) -> Array:
        """Actual × predicted."""
        size = len(self.classes)
        return np.bincount(self.actual * size + self.predicted, minlength=size * size).reshape(size, size)

    @property
    def accuracy(self) -> float:
        return float(np.trace(self.confusion) / len(self.table))

    def against_rest(self, code: int) -> TwoByTwo:
        tp, actual, predicted = (
            int(n) for n in (self.confusion[code, code], *(self.confusion.sum(axis=a)[code] for a in (1, 0)))
        )
        return TwoByTwo(len(self.table) - actual - predicted + tp, predicted - tp, actual - tp, tp)

    @cached_property
    def scores(self) -> Array:
        return np.asarray(node_scores(self.tree, self.positive)[self.nodes])

    @cached_property
    def ranks(self) -> Array:
        """1 for the highest score; tied records share a rank."""
        return 1 + np.searchsorted(np.sort(-self.scores), -self.scores)

    def curve(self, scores: list[float]) -> list[CurvePoint]:
        is_positive = self.actual == self.positive
        positives, negatives = (np.sort(-self.scores[chosen]) for chosen in (is_positive, ~is_positive))
        return [
            CurvePoint(s, *(int(np.searchsorted(own, -s, "right")) for own in (positives, negatives))) for s in scores
        ]

    @cached_property
    def auc(self) -> float | None:
        """Trapezoids between distinct scores, which gives a tie half the credit."""
        points = [CurvePoint(1, 0, 0), *self.curve(np.unique(self.scores)[::-1].tolist())]
        area = sum((b.negatives - a.negatives) * (a.positives + b.positives) / 2 for a, b in pairwise(points))
        return _ratio(area, points[-1].positives * points[-1].negatives)

    @cached_property
    def squared_errors(self) -> Array:
        return np.asarray((self.actual - self.predicted) ** 2)

    @property
    def rmse(self) -> float:
        return math.sqrt(self.squared_errors.mean())
