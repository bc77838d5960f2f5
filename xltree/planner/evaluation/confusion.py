"""Predictions counted against the actual classes."""

from dataclasses import dataclass
from enum import StrEnum, auto

import numpy as np

from xltree.arrays import Array
from xltree.table.model import as_count


def confusion_matrix(actual: Array, predicted: Array, classes: int, weights: Array | None = None) -> Array:
    """Actual × predicted, from each record's two class numbers."""
    return np.bincount(actual * classes + predicted, weights, classes * classes).reshape(classes, classes)


def ratio(part: float, whole: float) -> float | None:
    return part / whole if whole else None


class Measure(StrEnum):
    """The values are the JSON's keys."""

    ACCURACY = auto()
    ERROR_RATE = auto()
    SENSITIVITY = auto()
    SPECIFICITY = auto()
    FALSE_POSITIVE_RATE = auto()
    FALSE_NEGATIVE_RATE = auto()
    PRECISION = auto()
    F_MEASURE = auto()


@dataclass(frozen=True)
class TwoByTwo:
    """One class against the rest."""

    tn: float
    fp: float
    fn: float
    tp: float

    @classmethod
    def against_rest(cls, matrix: Array, positive: int) -> "TwoByTwo":
        is_positive = np.arange(len(matrix)) == positive
        sides = (~is_positive, is_positive)
        return cls(*(as_count(float(matrix[actual][:, called].sum())) for actual in sides for called in sides))

    @property
    def measures(self) -> dict[Measure, float | None]:
        """A measure with nothing to divide by is None."""
        tn, fp, fn, tp = self.tn, self.fp, self.fn, self.tp
        return {
            Measure.ACCURACY: ratio(tp + tn, tn + fp + fn + tp),
            Measure.ERROR_RATE: ratio(fp + fn, tn + fp + fn + tp),
            Measure.SENSITIVITY: ratio(tp, tp + fn),
            Measure.SPECIFICITY: ratio(tn, tn + fp),
            Measure.FALSE_POSITIVE_RATE: ratio(fp, tn + fp),
            Measure.FALSE_NEGATIVE_RATE: ratio(fn, tp + fn),
            Measure.PRECISION: ratio(tp, tp + fp),
            Measure.F_MEASURE: ratio(2 * tp, 2 * tp + fp + fn),
        }


def measures_of(matrix: Array, positive: int) -> dict[Measure, float | None]:
    """Of the positive class against the rest; but the accuracy counts every class."""
    accuracy = ratio(float(np.trace(matrix)), float(matrix.sum()))
    return TwoByTwo.against_rest(matrix, positive).measures | {Measure.ACCURACY: accuracy}
