"""What pruning has done: to each node of the grown tree, and to the tree's errors."""

from enum import Enum, auto

from xltree.planner.model import Model
from xltree.planner.pruning.pessimistic import pessimistic_errors
from xltree.planner.pruning.validation import node_errors
from xltree.planner.tree import Tree


class Fate(Enum):
    KEPT = auto()  # as it was grown, whether a split or a leaf
    MADE_A_LEAF = auto()
    REPLACED = auto()  # by one of its own branches, which J48 has raised
    CUT = auto()


class Yardstick(Enum):
    """A way to count a tree's errors."""

    TRAINING = auto()
    VALIDATION = auto()
    FOLDS = auto()
    PESSIMISTIC = auto()


def fates(model: Model) -> dict[int, Fate]:
    """By serial."""
    final = {node.serial: node for node in model.tree.nodes}
    found: dict[int, Fate] = {}
    for node in reversed(model.grown.nodes):
        if node.serial in final:
            fate = Fate.MADE_A_LEAF if node.children and not final[node.serial].children else Fate.KEPT
        else:
            fate = Fate.CUT if all(found[child.serial] is Fate.CUT for child in node.children) else Fate.REPLACED
        found[node.serial] = fate
    return found


def errors_of(model: Model, tree: Tree, yardstick: Yardstick) -> float | None:
    """Of the grown tree or the final one. None if the folds have not judged it."""
    leaves = {position: node.tally for position, node in enumerate(tree.nodes) if not node.children}
    if yardstick is Yardstick.TRAINING:
        return float(sum(tally.loss for tally in leaves.values()))
    if yardstick is Yardstick.PESSIMISTIC:
        return sum(map(pessimistic_errors, leaves.values()))
    if yardstick is Yardstick.VALIDATION:
        assert model.validation
        errors = model.validated if tree is model.grown else node_errors(tree, model.recipe.apply(model.validation))
        return float(errors.as_leaf[list(leaves)].sum() + errors.stopped.sum())
    steps = model.subtrees.leaves.tolist()
    return float(model.fold_errors.errors[steps.index(len(leaves))]) if len(leaves) in steps else None
