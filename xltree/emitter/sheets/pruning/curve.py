"""The sequence of ever smaller trees, whose errors show overfitting. Under --cp it is rpart's CP table."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from xltree.arrays import Array
from xltree.choices import Pruning
from xltree.emitter.book import Book
from xltree.emitter.budget import splits_to_open
from xltree.emitter.sheets.pruning.choosing import StepRow, how_chosen, write_choice
from xltree.emitter.sheets.pruning.counts import HEADING, NAME_SPAN, add_name, path_name
from xltree.emitter.sheets.pruning.step_nodes import NodeColumns, write_step_nodes
from xltree.emitter.sheets.pruning.yardsticks import NAMES, Yardsticks
from xltree.planner.model import Model
from xltree.planner.pruning.outcome import Yardstick
from xltree.xlsx.cells import Cell
from xltree.xlsx.formulas import Formula, added
from xltree.xlsx.sheet import Line, Series, Sheet
from xltree.xlsx.theme import formatted

_MOST_STEPS = 50

_WEAKEST_LINKS = (
    "Each step cuts the weakest link: the subtree that adds the least cost (weighted impurity) for each leaf "
    "removed, which is α."
)
_CP_TABLE = (
    "Relative error is a tree's training errors over the root's. CP is how much that rises for each split that the "
    "step cuts."
)
_COMPUTED = "The order of the cuts, and the numbers in italics, were computed by xltree."


class _StepCells(NamedTuple):
    row: StepRow
    cost: Cell  # under --cp, the relative error
    price: Cell  # α, or CP
    training_errors: Cell
    rates: list[Cell]  # on the training records, then on any others


def write_curve(sheet: Sheet, yardsticks: Yardsticks) -> list[Series]:
    """Gives each rate of error against the leaves."""
    book, model = yardsticks.book, yardsticks.model
    curve, steps = _Curve(book, model, yardsticks), _steps_shown(model)
    curve.write_title(sheet, len(steps))
    limit = sheet.labelled("Limit") if Yardstick.FOLDS in yardsticks.used else None
    verdict = sheet.labelled("Step kept") if model.step is not None else None
    curve.write_headings(sheet)
    rows = {step: curve.write_step(sheet.line(), step, earlier) for earlier, step in pairwise([-1, *steps])}

    first, last = rows[steps[0]], rows[steps[-1]]
    for earlier, step in pairwise(steps):
        curve.write_price(rows[earlier], rows[step], step)
    nodes = write_step_nodes(sheet, yardsticks, curve.first_live) if book.live_depth else None
    for step, cells in rows.items():
        curve.write_totals(cells, nodes if step >= curve.first_live else None, last)
    if verdict:
        write_choice(book, model, limit, verdict, {step: cells.row for step, cells in rows.items()})
    if book.problem.options.prune is Pruning.COST and (curve.first_live or len(steps) < model.subtrees.steps):
        book.watched_validation = yardsticks.validation

    leaves, ends = first.row.leaves.to(last.row.leaves), zip(yardsticks.used, first.rates, last.rates)
    return [Series(NAMES[yardstick], leaves, top.to(bottom)) for yardstick, top, bottom in ends]


def _steps_shown(model: Model) -> list[int]:
    """Of a long sequence, steps are picked more densely where the trees are small."""
    steps = model.subtrees.steps
    if steps <= _MOST_STEPS:
        return list(range(steps))
    from_the_end = np.geomspace(1, steps, _MOST_STEPS).round().astype(int)
    deciding = [model.step or 0, *(model.best_steps[-1:] if model.validation else [])]
    if model.problem.options.prune is Pruning.CV:
        deciding.append(model.fold_errors.least_step)
    return sorted({*(steps - from_the_end).tolist(), *deciding})


@dataclass(eq=False)
class _Curve:
    book: Book
    model: Model
    yardsticks: Yardsticks

    @cached_property
    def first_live(self) -> int:
        """The step from which on the trees are small enough to be added up by formula."""
        subtrees = self.model.subtrees
        if not self.book.live_depth:
            return subtrees.steps
        last_cut_first = np.argsort(-subtrees.leaf_from, kind="stable")[: np.count_nonzero(subtrees.leaf_from)]
        splits = [self.model.grown.places[serial] for serial in last_cut_first]
        opened = splits_to_open(self.book, splits)
        closed = (place.node.serial for place in splits if place.node.serial not in opened)
        return next((int(subtrees.leaf_from[serial]) for serial in closed), 0)

    @property
    def _by_cp(self) -> bool:
        return self.book.problem.options.cp is not None

    @cached_property
    def _training_errors(self) -> Array:
        losses = np.array([node.tally.loss for node in self.model.grown.nodes], float)
        return self.model.subtrees.totals(losses).clip(0)

    @cached_property
    def _costs(self) -> Array:
        if self._by_cp:
            return np.asarray(self._training_errors / (self._training_errors[-1] or 1))
        return self.model.subtrees.totals(self.model.subtrees.costs).clip(0)

    def write_title(self, sheet: Sheet, shown: int) -> None:
        lead = [_CP_TABLE if self._by_cp else _WEAKEST_LINKS, how_chosen(self.model), _COMPUTED]
        if shown < self.model.subtrees.steps:
            lead.append(f"Only {shown} of the {self.model.subtrees.steps:,} steps are listed.")
        title = "Cost-complexity pruning" if self.model.step is not None else "The subtrees on the chart"
        sheet.block("The CP table" if self._by_cp else title, " ".join(filter(None, lead)))

    def write_headings(self, sheet: Sheet) -> None:
        line, yardsticks = sheet.line(), self.yardsticks
        line.add("Step", "heading left")
        line.add("Made a leaf", "heading left", NAME_SPAN)
        costs = ["Splits", "Relative error", "CP"] if self._by_cp else ["Cost", "α"]
        spread = ["Standard error"] if Yardstick.FOLDS in yardsticks.used else []
        line.add_all(["Leaves", *costs, *yardsticks.error_headings, *spread, *yardsticks.rate_headings], HEADING)

    def write_step(self, line: Line, step: int, earlier: int) -> _StepCells:
        """Its totals are values, until the table of nodes gives them formulas."""
        book, model, fixed = self.book, self.model, "" if step >= self.first_live else "fixed "
        style, used = self.yardsticks.style(Yardstick.TRAINING), self.yardsticks.used
        number = line.add(step, "left")
        add_name(line, self._what_is_cut(earlier, step), "small")
        leaves = line.add(float(model.subtrees.leaves[step]), f"{fixed}count")
        if self._by_cp:
            line.add(Formula(f"{leaves}-1", float(leaves.stored) - 1), "count")
            cost = line.add(float(self._costs[step]), formatted("right", "0.000000"))
            price = line.add(book.problem.options.cp if step == 0 else None, formatted("right", "0.000000"))
        else:
            cost = line.add(float(self._costs[step]), book.target.style(f"{fixed}decimal"))
            price = line.add(None, formatted("right", book.target.number_format or "0.0000"))
        training = line.add(float(self._training_errors[step]), fixed + style)
        held_out, spread = None, None
        if Yardstick.FOLDS in used:
            held_out = line.add(float(model.fold_errors.errors[step]), f"fixed {style}")
            spread = line.add(float(model.fold_errors.standard_errors[step]), book.target.style("fixed decimal"))
        elif Yardstick.VALIDATION in used:
            held_out = line.add(max(0.0, float(model.validation_curve[step])), fixed + style)
        counted = zip(filter(None, [training, held_out]), used)
        rates = [self.yardsticks.add_rate(line, errors, yardstick) for errors, yardstick in counted]
        return _StepCells(StepRow(line, number, leaves, held_out, spread), cost, price, training, rates)

    def _what_is_cut(self, earlier: int, step: int) -> str:
        if step == 0:
            return "(the tree that cp leaves)" if self._by_cp else "(the tree as grown)"
        subtrees = self.model.subtrees
        is_new_leaf = (subtrees.leaf_from > earlier) & (subtrees.leaf_from <= step) & (subtrees.gone_at > step)
        first, *others = np.flatnonzero(is_new_leaf).tolist()
        name = path_name(self.model.grown.places[first])
        return f"{name} (and {len(others):,} more)" if others else name

    def write_price(self, earlier: _StepCells, cells: _StepCells, step: int) -> None:
        added_cost = float(cells.cost.stored) - float(earlier.cost.stored)
        price = max(0.0, added_cost / (float(earlier.row.leaves.stored) - float(cells.row.leaves.stored)))
        cells.price.set(Formula(f"MAX(0,{cells.cost}-{earlier.cost})/({earlier.row.leaves}-{cells.row.leaves})", price))
        subtrees = self.model.subtrees
        # rpart's own figure is an estimate, which now and then differs.
        if self._by_cp and abs((estimate := float(subtrees.alphas[step] / subtrees.costs[0])) - price) > 1e-9:
            cells.price.set(estimate).style = f"fixed {cells.price.style}"

    def write_totals(self, cells: _StepCells, nodes: NodeColumns | None, root_alone: _StepCells) -> None:
        if self._by_cp:
            roots = f"{root_alone.training_errors:$}"
            cells.cost.set_formula(f"IF({roots}=0,0,{cells.training_errors}/{roots})")
        if not nodes:
            return
        step = f"{cells.row.step:$c}"
        is_leaf = f'{nodes.leaf_from:$},"<="&{step},{nodes.gone_at:$},">"&{step}'
        cells.row.leaves.set_formula(f"COUNTIFS({is_leaf})")
        cells.training_errors.set_formula(f"SUMIFS({nodes.training_errors:$},{is_leaf})")
        if not self._by_cp:
            cells.cost.set_formula(f"SUMIFS({nodes.costs:$},{is_leaf})")
        if nodes.validation_errors and cells.row.held_out_errors:
            errors = [f"SUMIFS({nodes.validation_errors:$},{is_leaf})"]
            if nodes.stopped:
                errors.append(f'SUMIFS({nodes.stopped:$},{nodes.leaf_from:$},">"&{step})')
            cells.row.held_out_errors.set_formula(added(errors))
