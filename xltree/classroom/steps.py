"""The steps that a worksheet can ask for."""

from enum import StrEnum, auto

from xltree.planner.evaluation.confusion import Measure


class Step(StrEnum):
    THRESHOLDS = auto()
    COUNTS = auto()
    IMPURITIES = auto()
    SCORES = auto()
    SPLITS = auto()
    LEAVES = auto()
    PREDICTIONS = auto()
    CONFUSION = auto()
    MEASURES = auto()


STEP_TITLES = {
    Step.THRESHOLDS: "Thresholds",
    Step.COUNTS: "Counts",
    Step.IMPURITIES: "Impurities",
    Step.SCORES: "Scores",
    Step.SPLITS: "Splits",
    Step.LEAVES: "Leaves",
    Step.PREDICTIONS: "Predictions",
    Step.CONFUSION: "Confusion",
    Step.MEASURES: "Measures",
}

TEST_STEPS = (Step.PREDICTIONS, Step.CONFUSION, Step.MEASURES)
USUAL_STEPS = [step for step in Step if step is not Step.MEASURES]

# Unless the instructor gives others.
USUAL_POINTS = {
    Step.THRESHOLDS: 4,
    Step.COUNTS: 10,
    Step.IMPURITIES: 10,
    Step.SCORES: 10,
    Step.SPLITS: 6,
    Step.LEAVES: 4,
    Step.PREDICTIONS: 5,
    Step.CONFUSION: 5,
    Step.MEASURES: 4,
}

# The steps of a block that are numbers, each worked out from those before it.
CALCULATIONS = (Step.COUNTS, Step.IMPURITIES, Step.SCORES)

# In the order of their cells, each with what it means.
MEASURES_ASKED = {
    Measure.ACCURACY: "The share of all records that are predicted rightly",
    Measure.SENSITIVITY: "The share of the positive records that are predicted positive",
    Measure.SPECIFICITY: "The share of the other records that are not predicted positive",
    Measure.PRECISION: "The share of those predicted positive that are positive",
}
