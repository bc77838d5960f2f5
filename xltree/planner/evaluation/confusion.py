"""Predictions counted against the actual classes."""

from dataclasses import dataclass
from enum import StrEnum, auto

import numpy as np

from xltree.arrays import Array


def confusion_matrix(actual: Array, predicted: Array, classes: int) -> Array:
    """Actual × predicted, from each record's two class numbers."""
    return np.bincount(actual * classes + predicted, minlength=classes * classes).reshape(classes, classes)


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

    tn: int
    fp: int
    fn: int
    tp: int

    @classmethod
    def against_rest(cls, matrix: Array, positive: int) -> "TwoByTwo":
        tp = int(matrix[positive, positive])
        fn = int(matrix[positive].sum()) - tp
        fp = int(matrix[:, positive].sum()) - tp
        return cls(int(matrix.sum()) - tp - fn - fp, fp, fn, tp)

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
