"""Rules out nearly all of a number's cuts in a few steps, so that only the rest need be scored in full.

Gini and variance are both squared errors. For them, a cut's gain is Σd² / (records below × records above), where each d
is how far a sum below the cut lies from its even share of the node's. The shortlist decides nothing: it keeps every
cut that comes anywhere near the best.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from xltree.arrays import Array
from xltree.planner.algorithms import Cuts
from xltree.planner.criteria import GINI, VARIANCE
from xltree.planner.search.frontier import Frontier

# Far more than a tie and rounding together.
_NEAR = 1e-6


@dataclass(frozen=True, eq=False)
class Shortlist:
    """Its arrays have a place for the cut after each of the frontier's records, and serve every attribute."""

    frontier: Frontier

    @classmethod
    def if_possible(cls, frontier: Frontier) -> "Shortlist | None":
        """It knows of no weights, and of no rule on cuts but the least size of a branch."""
        problem = frontier.problem
        is_plain = frontier.flow.weights is None and frontier.sizes.all() and problem.algorithm.cuts == Cuts()
        return cls(frontier) if is_plain and problem.criterion in (GINI, VARIANCE) else None

    def among(self, is_cut: Array, running: Array) -> Array:
        """Which cuts stay. `running` has the frontier's running sums, in the number's order."""
        distances = running[self._compared, 1:] - self._even_sums
        distances *= distances
        gains = distances[0] if len(distances) == 1 else distances.sum(axis=0)
        gains *= self._scale
        gains *= is_cut
        least = np.maximum.reduceat(gains, self.frontier.starts) - _NEAR
        return np.asarray(is_cut & (gains >= least.repeat(self.frontier.sizes)))

    @property
    def _compared(self) -> slice:
        """Of moments, only the sum counts. Of two classes, one tells all, and gives half of the gain."""
        if self.frontier.problem.criterion.numeric:
            return slice(1, 2)
        return slice(1) if len(self.frontier.totals) == 2 else slice(None)

    @cached_property
    def _below(self) -> Array:
        return np.asarray(np.arange(1.0, len(self.frontier.rows) + 1) - self.frontier.starts.take(self.frontier.nodes))

    @cached_property
    def _even_sums(self) -> Array:
        """What the running sums would be, if all of a node's records were alike."""
        totals, sizes = self.frontier.totals[self._compared], self.frontier.sizes
        before_node = np.cumsum(totals, axis=1) - totals
        return np.asarray(before_node.repeat(sizes, axis=1) + (totals / sizes).repeat(sizes, axis=1) * self._below)

    @cached_property
    def _scale(self) -> Array:
        """0 for a cut that leaves too few records on a side."""
        below, above = self._below, self.frontier.sizes.take(self.frontier.nodes) - self._below
        return np.asarray((np.minimum(below, above) >= self.frontier.problem.min_leaf) / np.maximum(below * above, 1))
