"""The slips that students typically make. A criterion's record says which belong to each of its steps."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from xltree.planner.criteria import Division, divided


class Inputs(NamedTuple):
    """What a step is worked out from, as the student has it."""

    right: float  # what follows from the student's own earlier numbers
    records: float = 0  # for a step in a row
    node_records: float = 0  # likewise
    of_class: float = 0  # for a class's term: its count
    term: Callable[[float], float] = float  # likewise: what a share gives
    root_impurity: float = 0  # for a split's score
    division: Division | None = None  # likewise
    impurities: Sequence[float] = ()  # likewise: each branch's, as its cell holds it


@dataclass(frozen=True, eq=False)
class Slip:
    advice: str
    gives: Callable[[Inputs], Sequence[float]]  # the results that betray it


def _unweighted(inputs: Inputs) -> list[float]:
    """The branches' mean, with or without the empty ones; or their sum."""
    assert inputs.division
    records = inputs.division.records.tolist()
    filled = [mass / size for mass, size in zip(inputs.division.masses.tolist(), records) if size]
    means = [sum(inputs.impurities) / len(records), sum(filled) / len(records), sum(filled) / max(1, len(filled))]
    return [*means, sum(filled), sum(inputs.impurities)]


def _undivided(inputs: Inputs) -> list[float]:
    assert inputs.division
    return [float(inputs.division.masses.sum())]


def _from_the_root(inputs: Inputs) -> list[float]:
    assert inputs.division
    return [inputs.right - inputs.division.node_impurity + inputs.root_impurity]


NATURAL_LOG = Slip(
    "You used the natural logarithm. Entropy needs base 2: LOG(p,2).", lambda inputs: [inputs.right * math.log(2)]
)
LOG_TEN = Slip(
    "You used the logarithm to base 10. Entropy needs base 2: LOG(p,2).", lambda inputs: [inputs.right * math.log10(2)]
)
NO_MINUS = Slip("The minus sign of −p log₂p is missing.", lambda inputs: [-inputs.right])
LOG_SLIPS = (NATURAL_LOG, LOG_TEN, NO_MINUS)
NO_SHARE = Slip(
    "Multiply the logarithm by p as well: the term is −p log₂p.",
    lambda inputs: [float(divided(inputs.right * inputs.records, inputs.of_class))],
)
SHARE_OF_NODE = Slip(
    "You divided by the node's records. A class's share p is of the records in its own row.",
    lambda inputs: [inputs.term(float(divided(inputs.of_class, inputs.node_records)))],
)

NOT_FROM_ONE = Slip("Subtract the sum of the squares from 1.", lambda inputs: [1 - inputs.right])
MAJORITY_FOR_ERRORS = Slip(
    "You counted the largest class. The errors are the other records.", lambda inputs: [inputs.records - inputs.right]
)
SAMPLE_VARIANCE = Slip(
    "You used the sample variance. Divide by n, not by n − 1.",
    lambda inputs: [float(divided(inputs.right * inputs.records, inputs.records - 1))],
)
STANDARD_DEVIATION = Slip(
    "You gave the standard deviation. The variance is its square.", lambda inputs: [abs(inputs.right) ** 0.5]
)

UNWEIGHTED = Slip("You did not weight the branches. Each counts in proportion to its records.", _unweighted)
UNDIVIDED = Slip("Divide the total over the branches by the node's records.", _undivided)
SUBTRACTED_BACKWARDS = Slip(
    "Subtract the other way round: before the split, less after it.", lambda inputs: [-inputs.right]
)
FROM_THE_ROOT = Slip(
    "You subtracted from Level 1's impurity. Each block starts from its own row 'Before the split'.", _from_the_root
)
DIVIDED_BACKWARDS = Slip(
    "Divide the other way round: the gain by the split info.", lambda inputs: [float(divided(1, inputs.right))]
)
