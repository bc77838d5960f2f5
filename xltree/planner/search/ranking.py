"""Which of some competitors is the best. Trials, attributes and a student's splits are all ranked here."""

from typing import NamedTuple

import numpy as np

from xltree.arrays import Array
from xltree.planner.search.frontier import NONE

# The score of one that may not compete.
OUT = -np.inf


class Ranks(NamedTuple):
    tied: Array  # has the highest score of its group
    top: Array  # and, of those, the highest tie-break


def rank(scores: Array, groups: Array, group_count: int, tolerance: float, tie_breaks: Array | None) -> Ranks:
    tied = _highest(scores, groups, group_count, tolerance)
    if tie_breaks is None:
        return Ranks(tied, tied)
    return Ranks(tied, _highest(np.where(tied, tie_breaks, OUT), groups, group_count, 0))


def first_in_group(chosen: Array, groups: Array, group_count: int) -> Array:
    """The position of each group's first chosen member, or NONE."""
    # Written backwards, so that the first is written last.
    positions = np.flatnonzero(chosen)[::-1]
    firsts = np.full(group_count, NONE)
    firsts[groups[positions]] = positions
    return firsts


def scan(scores: Array, groups: Array, group_count: int, tolerance: float) -> Array:
    """Each group's best as Weka finds it, or NONE. Going up, a score must beat the one held by over the tolerance."""
    # Only a score that beats all before it can beat the one held. Scores are far below the offset between groups.
    lifted = np.maximum(scores, -1) + 100.0 * groups
    rising = np.flatnonzero((lifted >= np.maximum.accumulate(lifted)) & (scores > OUT))
    best, held = [NONE] * group_count, [OUT] * group_count
    for position, group, score in zip(rising.tolist(), groups[rising].tolist(), scores[rising].tolist()):
        if score > held[group] + tolerance:
            best[group], held[group] = position, score
    return np.array(best)


def _highest(scores: Array, groups: Array, group_count: int, tolerance: float) -> Array:
    highest = np.full(group_count, OUT)
    np.maximum.at(highest, groups, scores)
    return np.asarray((scores >= highest[groups] - tolerance) & (scores > OUT))
