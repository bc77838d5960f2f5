"""How good a tree's predictions are."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

import numpy as np

from xltree.arrays import Array
from xltree.planner.evaluation.confusion import TwoByTwo, confusion_matrix, ratio
from xltree.planner.tree import Tree
from xltree.table.model import Column, Table, as_count
from xltree.table.spelling import find_name, fold
from xltree.table.statistics import sheet_round

# Scores are rounded so that equal shares compare as equal after a spreadsheet has joined them to ">=".
SCORE_DECIMALS = 9
DECILES = [tenths / 10 for tenths in range(1, 11)]


def positive_class(table: Table, wanted: str | None) -> int:
    labels = table.target.labels
    if wanted:
        return labels.index(find_name(wanted, labels, "class", numbered=False))
    named = [code for code, label in enumerate(labels) if fold(label) in ("yes", "true", "1")]
    counts = np.bincount(table.target.data, table.weights, len(labels))
    return named[0] if named else int(np.argmin(np.where(counts > 0, counts, np.inf)))


def class_shares(tree: Tree) -> Array:
    """Node × class. An empty node has its parent's."""
    counts = np.array([place.evidence.node.tally.counts for place in tree.places], float)
    return np.asarray(counts / counts.sum(axis=1, keepdims=True))


def node_scores(tree: Tree, positive: int) -> Array:
    return _rounded(class_shares(tree)[:, positive])


def _rounded(shares: Array) -> Array:
    distinct, codes = np.unique(shares.ravel(), return_inverse=True)
    return np.array([sheet_round(share, SCORE_DECIMALS) for share in distinct.tolist()])[codes].reshape(shares.shape)


@dataclass(frozen=True)
class CurvePoint:
    """What calling every record positive from this score up would give."""

    score: float
    positives: float
    negatives: float

    @property
    def records(self) -> float:
        return self.positives + self.negatives

    def area_since(self, earlier: "CurvePoint") -> float:
        """Under the ROC curve, in pairs of a positive and a negative record."""
        return (self.negatives - earlier.negatives) * (self.positives + earlier.positives) / 2


NOBODY_POSITIVE = CurvePoint(math.inf, 0, 0)


def _at_least(scores: Array, weights: Array, levels: list[float]) -> list[float]:
    """How many records' scores reach each level."""
    order = np.argsort(-scores)
    reaching = np.searchsorted(-scores[order], -np.array(levels), "right")
    return list(map(as_count, np.append(0, np.cumsum(weights[order]))[reaching].tolist()))


@dataclass(frozen=True, eq=False)
class Judged:
    """A tree's predictions for prepared records."""

    tree: Tree
    table: Table
    positive: int = 0

    @cached_property
    def classes(self) -> tuple[str, ...]:
        """The training classes, then any that only these records have."""
        return self._target.labels

    @cached_property
    def actual(self) -> Array:
        return self._target.data

    @cached_property
    def _target(self) -> Column:
        return self.table.coded_like(self.tree.table).target

    @cached_property
    def nodes(self) -> Array:
        return self.tree.reach(self.table)

    @cached_property
    def predicted(self) -> Array:
        predicted = np.array([node.prediction for node in self.tree.nodes])[self.nodes]
        if self.is_shared.any():
            predicted[self.is_shared] = self.mixtures.argmax(axis=1)
        return np.asarray(predicted)

    @cached_property
    def is_shared(self) -> Array:
        """Which records lack a value that the tree asks for, and so reach several leaves."""
        return (
            self.tree.is_shared(self.table, self.nodes) if self.tree.shares_missing else np.zeros(len(self.table), bool)
        )

    @cached_property
    def mixtures(self) -> Array:
        """Shared record × class: the class shares of the nodes where it ends, mixed by how much of it ends there."""
        shared, shares = replace(self.table.take(self.is_shared), weight_name=None), class_shares(self.tree)
        mixtures = np.zeros((len(shared), shares.shape[1]))
        for flow, stays in self.tree.flows(shared):
            ended = flow.take(stays)
            np.add.at(mixtures, ended.rows, ended.amounts[:, None] * shares[ended.nodes])
        return _rounded(mixtures)

    @cached_property
    def class_shares(self) -> Array:
        """Record × class."""
        shares = class_shares(self.tree)[self.nodes]
        shares[self.is_shared] = self.mixtures
        return np.asarray(shares)

    @cached_property
    def confusion(self) -> Array:
        """Actual × predicted."""
        return confusion_matrix(self.actual, self.predicted, len(self.classes), self.table.weights)

    @property
    def accuracy(self) -> float:
        return float(np.trace(self.confusion) / self.table.records)

    def against_rest(self, code: int) -> TwoByTwo:
        return TwoByTwo.against_rest(self.confusion, code)

    @cached_property
    def scores(self) -> Array:
        scores = node_scores(self.tree, self.positive)[self.nodes]
        scores[self.is_shared] = self.mixtures[:, self.positive]
        return np.asarray(scores)

    @cached_property
    def ranks(self) -> Array:
        """1 for the highest score; tied records share a rank."""
        return 1 + np.searchsorted(np.sort(-self.scores), -self.scores)

    def curve(self, scores: list[float]) -> list[CurvePoint]:
        is_positive = self.actual == self.positive
        positives = _at_least(self.scores[is_positive], self.table.amounts[is_positive], scores)
        negatives = _at_least(self.scores[~is_positive], self.table.amounts[~is_positive], scores)
        return list(map(CurvePoint, scores, positives, negatives))

    def above(self, cut_offs: list[float]) -> list[TwoByTwo]:
        """For each cut-off, what calling positive the records with a higher score gives."""
        *points, everyone = self.curve([*np.nextafter(cut_offs, math.inf).tolist(), -math.inf])
        return [
            TwoByTwo(
                tn=as_count(everyone.negatives - point.negatives),
                fp=point.negatives,
                fn=as_count(everyone.positives - point.positives),
                tp=point.positives,
            )
            for point in points
        ]

    @cached_property
    def found_by_decile(self) -> list[float]:
        """The share of the positives among the first tenth of the records by score, the first two, and so on."""
        points = [NOBODY_POSITIVE, *self.curve(self.distinct_scores)]
        called = [point.records / points[-1].records for point in points]
        found = [point.positives / (points[-1].positives or 1) for point in points]
        return list(np.interp(DECILES, called, found).tolist())

    @property
    def lifts(self) -> list[float]:
        return [found / share for found, share in zip(self.found_by_decile, DECILES)]

    @property
    def decile_lifts(self) -> list[float]:
        """Of each tenth by itself."""
        return [(found - before) * len(DECILES) for before, found in pairwise([0, *self.found_by_decile])]

    @property
    def naive_accuracy(self) -> float:
        """Of predicting the training records' commonest class for every record."""
        return self.table.count(self.actual == self.tree.root.node.prediction) / self.table.records

    @property
    def naive_rmse(self) -> float:
        """Of predicting the training records' mean for every record."""
        squares = (self.actual - self.tree.root.node.prediction) ** 2
        return math.sqrt(float(np.average(squares, weights=self.table.weights)))

    @cached_property
    def distinct_scores(self) -> list[float]:
        """Highest first."""
        return list(np.unique(self.scores)[::-1].tolist())

    @cached_property
    def auc(self) -> float | None:
        """Trapezoids between distinct scores, which gives a tie half the credit."""
        points = [NOBODY_POSITIVE, *self.curve(self.distinct_scores)]
        area = sum(point.area_since(earlier) for earlier, point in pairwise(points))
        return ratio(area, points[-1].positives * points[-1].negatives)

    @cached_property
    def squared_errors(self) -> Array:
        return np.asarray((self.actual - self.predicted) ** 2)

    @property
    def total_squared_error(self) -> float:
        return float((self.squared_errors * self.table.amounts).sum())

    @property
    def rmse(self) -> float:
        return math.sqrt(self.total_squared_error / self.table.records)
