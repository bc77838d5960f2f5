"""The options and tables whose tree a live workbook would not reproduce."""

from xltree.emitter.criteria import FORMULAS
from xltree.errors import InputError
from xltree.live_workbook.choices import BETWEEN_LABELS, CUTS, LONGEST_KEY, OVERRIDES
from xltree.live_workbook.criteria import offered_criteria
from xltree.options import Options, flag
from xltree.planner.algorithms import ID3
from xltree.planner.problem import Problem
from xltree.planner.tree import Tree
from xltree.table.model import Column
from xltree.table.spelling import fold

_NOT_OFFERED = {"min_leaf": "1", "min_purity": "1", "min_gain": "0", "prune": "none"}  # each with its idle setting


def check_options(problem: Problem) -> None:
    options = problem.options
    if problem.table.target.numeric:
        raise InputError("A live workbook predicts a class, not a number. Use `xltree build`.")
    if problem.algorithm is not ID3:
        raise InputError(
            f"A live workbook cannot follow {problem.algorithm}'s own rules. "
            "Use --algorithm id3 with a --criterion, or `xltree build`."
        )
    if FORMULAS[problem.criterion] not in offered_criteria():
        raise InputError(f"A live workbook cannot score by {problem.criterion}. Choose another, or use `xltree build`.")
    if options.thresholds not in CUTS:
        raise InputError(
            f"A live workbook cannot cut numbers at their {options.thresholds}. Choose another with --thresholds."
        )
    for name, idle in _NOT_OFFERED.items():
        if getattr(options, name) != getattr(Options(), name):
            raise InputError(f"A live workbook has no {flag(name)}. Use {flag(name)} {idle}, or `xltree build`.")
    if options.leaves:
        raise InputError("A live workbook does not prune. Leave out --leaves, or use `xltree build`.")
    if problem.table.weight_name:
        raise InputError("A live workbook counts each row as one record, and takes no weights. Use `xltree build`.")
    if problem.shares_missing:
        raise InputError(
            "A live workbook keeps missing as a value of its own. Use --missing category, or `xltree build`."
        )
    if any(forced.threshold is not None for forced in problem.forced_splits.values()):
        raise InputError("A live workbook forces a node's attribute, but not its threshold. Leave that out of --split.")
    if len(options.split) > OVERRIDES:
        raise InputError(f"A live workbook holds {OVERRIDES} forced splits. Give fewer with --split.")


def check_labels(column: Column) -> None:
    name, labels = column.name, column.labels
    if len({fold(label) for label in labels}) < len(labels):
        raise InputError(f"Formulas cannot tell {name}'s labels apart by their capitals. Rename them.")
    if len({fold(label)[:LONGEST_KEY] for label in labels}) < len(labels):
        raise InputError(f"{name}'s labels differ only after {LONGEST_KEY} characters. Shorten them.")
    if any(BETWEEN_LABELS in label for label in labels[: column.declared]):
        raise InputError(f"A live workbook cannot order {name}'s labels, as one has a '{BETWEEN_LABELS}'. Rename it.")


def check_same_tree(live: Tree, wanted: Tree) -> None:
    """The last guard, against any option that the checks above do not know."""

    def outline(tree: Tree) -> list[object]:
        return [(place.id, place.branch, place.node.tally.counts, place.prediction) for place in tree.places]

    if outline(live) != outline(wanted):
        raise InputError("A live workbook would grow another tree than these options give. Use `xltree build`.")
