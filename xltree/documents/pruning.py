"""What pruning made of the grown tree, and the numbers that decided it."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice

from xltree.choices import Pruning
from xltree.documents.attribute import BEST
from xltree.documents.maths import decimal_text
from xltree.documents.model import Block, Heading, Paragraph, Table, fitted, introduction, note
from xltree.emitter.wording import BY_SIZE, HOW_PRUNED, RAISING, VERDICTS, branch_name
from xltree.planner.model import Model
from xltree.planner.pruning.bottom_up import Decision, Verdict
from xltree.planner.tree import Place
from xltree.words import number, plural

_MOST_DECISIONS, _MOST_STEPS = 30, 21


def pruning(model: Model) -> Iterator[Block]:
    options, before, after = model.problem.options, model.grown.leaf_count, model.tree.leaf_count
    if not options.prunes or before == 1:
        return
    yield Heading("Pruning")
    if after == before:
        yield Paragraph(f"The grown tree has {before:,} leaves, and pruning keeps them all.")
    else:
        yield Paragraph(f"The grown tree has {before:,} leaves, and the pruned tree has {after:,}.")
    left = plural(model.collapsed.leaf_count, "leaf", "leaves")
    if options.cp is not None:
        yield Paragraph(
            f"A subtree stays only if each of its splits mends, on average, over {number(options.cp)} of the root's "
            f"errors (cp). After that, the tree has {left}."
        )
    elif model.collapsed.leaf_count < before:
        yield Paragraph(f"Each split that mends no training error is undone first. After that, the tree has {left}.")
    if model.problem.criterion.numeric:
        yield note("For a numeric target, the errors are sums of squared differences.")
    if model.step is not None:
        yield from _steps(model, model.step)
    elif options.prune is Pruning.EARLY:
        yield from _decisions(model, model.early.items())
    elif model.pruning:
        yield from _decisions(model, _from_the_top(model.collapsed.root, model.pruning))


def _from_the_top(root: Place, decision: Decision) -> Iterator[tuple[Place, Decision]]:
    """The decisions that shape the final tree. Those inside a subtree that is cut off no longer matter."""
    waiting = [(root, decision)]
    for place, decision in waiting:
        if decision.verdict:
            yield place, decision
        if decision.verdict is Verdict.KEEP:
            waiting += zip(place.children, decision.parts)
        elif decision.again and decision.raised:
            waiting.append((replace(place, node=decision.raised), decision.again))


def _decisions(model: Model, decisions: Iterable[tuple[Place, Decision]]) -> Iterator[Block]:
    shown = list(islice(decisions, _MOST_DECISIONS + 1))
    if not shown:
        return
    raises = any(decision.raised for _, decision in shown)
    rows = [
        [
            place.id,
            branch_name(place),
            decimal_text(decision.as_leaf),
            decimal_text(decision.as_subtree),
            *([decimal_text(decision.as_raised) if decision.raised else ""] if raises else []),
            VERDICTS[decision.verdict],
        ]
        for place, decision in shown[:_MOST_DECISIONS]
        if decision.verdict
    ]
    headings = ["Node", "Branch", "Errors as a leaf", "As a subtree", *(["Raised"] if raises else []), "Decision"]
    yield introduction(HOW_PRUNED[model.problem.options.prune])
    if raises:
        yield introduction(RAISING)
    yield from fitted(Table(headings, rows, range(2, len(headings) - 1)))
    if len(shown) > _MOST_DECISIONS:
        yield note(f"Only the {_MOST_DECISIONS} decisions nearest the root are shown.")


def _steps(model: Model, kept: int) -> Iterator[Block]:
    options, subtrees = model.problem.options, model.subtrees
    first = max(0, min(kept - _MOST_STEPS // 2, subtrees.steps - _MOST_STEPS))
    steps = range(subtrees.steps)[first : first + _MOST_STEPS]
    columns = {"Leaves": subtrees.leaves}
    if options.cp is None:
        columns["α"] = subtrees.alphas
        yield introduction("Each step cuts the subtree that adds the least impurity for each leaf removed, which is α.")
    else:
        yield introduction("Each step cuts the subtree that adds the fewest errors for each split removed.")
    if options.prune is Pruning.CV:
        columns |= {
            "Errors in the folds": model.fold_errors.errors,
            "Standard error": model.fold_errors.standard_errors,
        }
    elif options.prune is Pruning.COST:
        columns["Validation errors"] = model.validation_curve
    if options.leaves:
        yield introduction(BY_SIZE.format(leaves=plural(options.leaves, "leaf", "leaves")))
    else:
        yield introduction(HOW_PRUNED[options.prune])
    rows = [
        [str(step), *(decimal_text(float(values[step])) for values in columns.values()), BEST if step == kept else ""]
        for step in steps
    ]
    yield from fitted(Table(["Step", *columns, "Kept"], rows, range(len(columns) + 1), [steps.index(kept)]))
    if len(steps) < subtrees.steps:
        yield note(f"Of {subtrees.steps:,} steps, the {len(steps)} nearest the one that is kept are shown.")
