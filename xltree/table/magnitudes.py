"""New numbers beside the training records' numbers: a slip of scale puts them far outside."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from xltree.arrays import Array

_FAR, _VERY_FAR = 3, 10  # times the largest size, or that much under the smallest
_WIDEST_SPREAD = 50
# Percentages for shares, and thousands for ones, either way round.
_SLIPS = {100.0: "100 times", 1000.0: "1,000 times", 0.01: "a hundredth of", 0.001: "a thousandth of"}
# Hours and minutes, for minutes and seconds.
SLIPS_OF_TIMES = {60.0: "60 times", 1 / 60: "a sixtieth of"}


class Sizes(NamedTuple):
    """The range of the training numbers, without their signs."""

    smallest: float
    largest: float
    are_scores: bool  # whole numbers, mostly of two digits or more

    @classmethod
    def of(cls, trained: Array) -> "Sizes | None":
        """None if the numbers are all alike, and so show no scale."""
        sizes = np.abs(trained[~np.isnan(trained)])
        if not len(sizes) or not np.ptp(sizes):
            return None
        return cls(float(sizes.min()), float(sizes.max()), bool(np.median(sizes) >= 10 and not np.any(sizes % 1)))

    def outside(self, values: Array, times: float = _VERY_FAR) -> Array:
        """Zero is the same on every scale. Where some training numbers are near it, only a share is too small."""
        sizes = np.abs(values)
        is_too_small = (sizes > 0) & (sizes * times < self.smallest) & (self.smallest * _WIDEST_SPREAD > self.largest)
        is_share = self.are_scores & (sizes > 0) & (sizes < 1)
        return np.asarray(is_too_small | is_share | (sizes > times * self.largest))

    def slip(self, values: Array, slips: Mapping[float, str] = _SLIPS) -> str:
        """At what size the values would be like the training numbers, if none of them is so now."""
        sizes = np.abs(values[(np.abs(values) > 0) & (values != 1)])  # 1 may be a whole share
        if not self.outside(sizes).any() or not self.outside(sizes, _FAR).all():
            return ""
        for factor, words in slips.items():
            if np.mean((sizes * factor >= self.smallest) & (sizes * factor <= self.largest)) >= 0.5:
                return words
        return ""
