"""rpart's cp. A split stays only if it, with those under it, mends more than cp times the root's errors for each split.

rpart estimates what each split is worth while it grows the tree, depth first. Its estimates can differ from the exact
weakest links, so they are followed here step for step.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from xltree.planner.pruning.cost_complexity import Subtrees, subtrees_of
from xltree.planner.tree import Node, Tree


class _Subtree(NamedTuple):
    loss: float
    splits: int
    worth: float  # the loss that it mends for each split


@dataclass(frozen=True)
class _Weighing:
    least: float  # the worth at or below which a split goes
    worths: list[float]  # by serial

    def weigh(self, node: Node, ceiling: float) -> _Subtree:
        """`ceiling` is the most that the node can be worth, given what is known of those above it."""
        loss = node.tally.loss
        as_leaf, most = _Subtree(loss, 0, self.least), min(loss, ceiling)
        if not node.children or most <= self.least:
            return as_leaf
        first, second = sorted(node.children, key=_mean)
        left = self.weigh(first, most - self.least)
        most = min(ceiling, max((loss - left.loss) / (left.splits + 1), loss - first.tally.loss))
        parts = {first.serial: left, second.serial: self.weigh(second, most - self.least)}
        # A child that is worth less than this node would be cut before it, and so counts as a leaf.
        for child in sorted((second, first), key=lambda child: parts[child.serial].worth):
            if _joined(loss, *parts.values()).worth <= parts[child.serial].worth:
                break
            parts[child.serial] = _Subtree(child.tally.loss, 0, 0)
        subtree = _joined(loss, *parts.values())
        if subtree.worth <= self.least:
            return as_leaf._replace(worth=subtree.worth)
        self.worths[node.serial] = subtree.worth
        return subtree


def _joined(loss: float, *parts: _Subtree) -> _Subtree:
    left, splits = sum(part.loss for part in parts), 1 + sum(part.splits for part in parts)
    return _Subtree(left, splits, (loss - left) / splits)


def _mean(node: Node) -> float:
    """Of the target, or of the classes' numbers. rpart grows the lower side first."""
    tally = node.tally
    return sum(code * count for code, count in enumerate(tally.counts)) / tally.records if tally.counts else tally.mean


def by_complexity(tree: Tree, cp: float) -> Subtrees:
    """Step 0 is the tree that cp leaves."""
    root = tree.root.node
    weighing = _Weighing(cp * root.tally.loss, [-np.inf] * len(tree.nodes))
    weighing.weigh(root, root.tally.loss)
    costs = np.array([node.tally.loss for node in tree.nodes], float) / root.tally.records
    return subtrees_of(tree, costs, np.array(weighing.worths) / root.tally.records, cp * costs[0])
