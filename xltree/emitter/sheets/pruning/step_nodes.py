"""The table that the steps add up: each node as a leaf, and the steps at which it is one."""

from typing import NamedTuple

from xltree.emitter.impurities import ByTerms
from xltree.emitter.sheets.pruning.counts import HEADING, Counts, add_name
from xltree.emitter.sheets.pruning.errors import TrainingErrors, ValidationErrors
from xltree.emitter.sheets.pruning.yardsticks import Yardsticks
from xltree.emitter.wording import branch_name
from xltree.planner.pruning.outcome import Yardstick
from xltree.planner.tree import Place
from xltree.xlsx.cells import Area, Cell, across
from xltree.xlsx.formulas import Formula, added
from xltree.xlsx.sheet import Line, Sheet

_DEEPEST_INDENT = 10


class NodeColumns(NamedTuple):
    leaf_from: Area
    gone_at: Area
    costs: Area
    training_errors: Area
    validation_errors: Area | None = None
    stopped: Area | None = None


def write_step_nodes(sheet: Sheet, yardsticks: Yardsticks, first_step: int) -> NodeColumns:
    """The nodes of the trees from that step on."""
    book, model, records = yardsticks.book, yardsticks.model, yardsticks.validation
    validation = ValidationErrors(yardsticks, records) if records and Yardstick.VALIDATION in yardsticks.used else None
    sheet.block(
        "Each node as a leaf",
        "The steps add up these rows. A node is a leaf from the first of its two steps until the second. Its counts "
        "are of training records.",
    )
    heading = sheet.line()
    counts = Counts.headed(book, heading)
    training, *held_out = yardsticks.error_headings
    headings = [*([] if book.target.numeric else ["Impurity"]), training, "Cost", "Leaf from step", "Until step"]
    if validation:
        headings += [*validation.headings, *held_out]
        headings += ["Errors with no branch"] if model.validated.stopped.any() else []
    heading.add_all(headings, HEADING)

    rows, waiting = [], [model.grown.root]
    while waiting:
        place = waiting.pop()
        rows.append(_write_node(sheet.line(), place, counts, TrainingErrors(yardsticks), validation))
        if model.subtrees.leaf_from[place.node.serial] > first_step:
            waiting += reversed(place.children)
    return NodeColumns(*(across(column) for column in zip(*rows)))


def _write_node(
    line: Line, place: Place, counts: Counts, training: TrainingErrors, validation: ValidationErrors | None
) -> list[Cell]:
    book, model, tally, serial = counts.book, training.yardsticks.model, place.node.tally, place.node.serial
    add_name(line, branch_name(place), f"indent={min(place.depth, _DEEPEST_INDENT)}")
    group, impurity = counts.add(line, place), book.formulas.impurity
    if isinstance(impurity, ByTerms):
        value = tally.impurity(book.problem.criterion.impurity)
        group.impurity = line.add(Formula(impurity.in_one_cell(group.sources, group.records), value), "decimal")
    errors = training.write(line, place, group, float(tally.loss))
    mass = f"{group.records}*{group.impurity}" if book.problem.options.cp is None else f"{errors}"
    cost = Formula(f"{mass}/{book.nodes[0].group.records:$}", float(model.subtrees.costs[serial]))
    cost_cell = line.add(cost, book.target.style("decimal"))
    steps = line.add_all([int(model.subtrees.leaf_from[serial]), int(model.subtrees.gone_at[serial])], "count fixed")
    cells = [*steps, cost_cell, errors]
    if validation:
        cells.append(validation.write(line, place, group, float(model.validated.as_leaf[serial])))
    if validation and model.validated.stopped.any():
        strays = validation.stopped(place) if place.children else []
        stopped = Formula(added(strays), float(model.validated.stopped[serial])) if strays else 0
        cells.append(line.add(stopped, validation.style))
    return cells
