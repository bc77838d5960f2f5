"""The steps that a worksheet can ask for."""

from enum import StrEnum, auto


class Step(StrEnum):
    THRESHOLDS = auto()
    COUNTS = auto()
    IMPURITIES = auto()
    SCORES = auto()
    SPLITS = auto()
    LEAVES = auto()
    PREDICTIONS = auto()
    CONFUSION = auto()


STEP_TITLES = {
    Step.THRESHOLDS: "Thresholds",
    Step.COUNTS: "Counts",
    Step.IMPURITIES: "Impurities",
    Step.SCORES: "Scores",
    Step.SPLITS: "Splits",
    Step.LEAVES: "Leaves",
    Step.PREDICTIONS: "Predictions",
    Step.CONFUSION: "Confusion",
}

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
}

# The steps of a block that are numbers, each worked out from those before it.
CALCULATIONS = (Step.COUNTS, Step.IMPURITIES, Step.SCORES)
