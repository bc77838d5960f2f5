"""The sequence of ever smaller trees, with the chart that shows overfitting. Under --cp it is rpart's CP table."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from xltree.arrays import Array
from xltree.choices import Pruning
from xltree.emitter.book import Book
from xltree.emitter.records import Records
from xltree.emitter.sheets.pruning.choosing import StepRow, how_chosen, write_choice
from xltree.emitter.sheets.pruning.errors import ValidationErrors
from xltree.planner.model import Model
from xltree.planner.tree import Place
from xltree.xlsx.cells import Area, Cell, across
from xltree.xlsx.formulas import Formula, added
from xltree.xlsx.sheet import CHART_ROWS, Chart, Line, Series, Sheet
from xltree.xlsx.theme import formatted

_MOST_STEPS = 50

_WEAKEST_LINKS = (
    "Each step cuts the weakest link: the subtree that adds the least cost (weighted impurity) for each leaf "
    "removed, which is α. The order of the cuts was computed by xltree."
)
_CP_TABLE = (
    "Relative error is a tree's training errors over the root's. CP is how much that rises for each split that the "
    "step cuts, and step 0 is what cp leaves. The order of the cuts was computed by xltree."
)


class _StepCells(NamedTuple):
    row: StepRow
    cost: Cell  # under --cp, the relative error
    price: Cell  # α, or CP
    training_errors: Cell
    rates: list[Cell]  # on the training records, then on any others


class _NodeColumns(NamedTuple):
    """Of the table that has each node as a leaf."""

    leaf_from: Area
    gone_at: Area
    costs: Area
    training_errors: Area
    validation_errors: Area | None = None
    stopped: Area | None = None


def write_curve(book: Book, sheet: Sheet, model: Model, validation: Records | None) -> None:
    is_by_folds = book.problem.options.prune is Pruning.CV
    errors = ValidationErrors(book, model, validation) if validation and not is_by_folds else None
    curve, steps = _Curve(book, model, errors, is_by_folds), _steps_shown(model)
    curve.write_headings(sheet, len(steps))
    rows = {step: curve.write_step(sheet.line(), step) for step in steps}
    limit = sheet.labelled("Limit") if is_by_folds else None
    verdict = sheet.labelled("Step kept", "total") if model.step is not None else None
    corner = Cell(sheet, sheet.row + 1, 1)
    sheet.skip(CHART_ROWS + 1)

    first, last = rows[steps[0]], rows[steps[-1]]
    for earlier, step in pairwise(steps):
        curve.write_price(rows[earlier], rows[step], step)
    nodes = curve.write_nodes(sheet) if curve.is_live else None
    for cells in rows.values():
        curve.write_totals(cells, nodes, last)
    if verdict:
        write_choice(book, model, limit, verdict, {step: cells.row for step, cells in rows.items()})

    leaves = first.row.leaves.to(last.row.leaves)
    series = [Series(name, leaves, top.to(bottom)) for name, top, bottom in zip(curve.sides, first.rates, last.rates)]
    sheet.chart(Chart("Error against size", corner, "Leaves", "RMSE" if book.target.numeric else "Error rate", series))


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
    validation: ValidationErrors | None
    is_by_folds: bool

    @cached_property
    def is_live(self) -> bool:
        return all(self.book.on_levels(place) for place in self._places)

    @cached_property
    def _places(self) -> list[Place]:
        """Those that are in some step's tree."""
        return [place for place in self.model.grown.places if self.model.subtrees.gone_at[place.node.serial] > 0]

    @property
    def _by_cp(self) -> bool:
        return self.book.problem.options.cp is not None

    @property
    def _style(self) -> str:
        return self.book.target.style("decimal") if self.book.target.numeric else "count"

    @property
    def sides(self) -> list[str]:
        return ["Training", *(["Cross-validation"] if self.is_by_folds else ["Validation"] if self.validation else [])]

    @cached_property
    def _training_errors(self) -> Array:
        losses = np.array([place.node.tally.loss for place in self.model.grown.places], float)
        return self.model.subtrees.totals(losses).clip(0)

    @cached_property
    def _costs(self) -> Array:
        if self._by_cp:
            return np.asarray(self._training_errors / (self._training_errors[-1] or 1))
        return self.model.subtrees.totals(self.model.subtrees.costs).clip(0)

    def write_headings(self, sheet: Sheet, shown: int) -> None:
        lead = [_CP_TABLE if self._by_cp else _WEAKEST_LINKS, how_chosen(self.model)]
        if shown < self.model.subtrees.steps:
            lead.append(f"Only {shown} of the {self.model.subtrees.steps:,} steps are listed.")
        title = "Cost-complexity pruning" if self.model.step is not None else "Error against the size of the tree"
        sheet.block("The CP table" if self._by_cp else title, " ".join(filter(None, lead)))
        costs = ["Splits", "Relative error", "CP"] if self._by_cp else ["Cost", "α"]
        errors = [f"{side} squared error" if self.book.target.numeric else f"{side} errors" for side in self.sides]
        errors += ["Standard error"] if self.is_by_folds else []
        rates = [f"{side} RMSE" if self.book.target.numeric else f"{side} error rate" for side in self.sides]
        sheet.headings(["Step"], ["Leaves", *costs, *errors, *rates])

    def write_step(self, line: Line, step: int) -> _StepCells:
        """Its totals are values, until the table of nodes gives them formulas."""
        book, model, fixed = self.book, self.model, "" if self.is_live else "fixed "
        number, leaves = line.add(step, "left"), line.add(float(model.subtrees.leaves[step]), f"{fixed}count")
        if self._by_cp:
            line.add(Formula(f"{leaves}-1", float(leaves.stored) - 1), "count")
            cost = line.add(float(self._costs[step]), formatted("right", "0.000000"))
            price = line.add(book.problem.options.cp if step == 0 else None, formatted("right", "0.000000"))
        else:
            cost = line.add(float(self._costs[step]), book.target.style(f"{fixed}decimal"))
            price = line.add(None, formatted("right", book.target.number_format or "0.0000"))
        training = line.add(float(self._training_errors[step]), fixed + self._style)
        held_out, spread, counted = None, None, {training: book.data}
        if self.is_by_folds:
            held_out = line.add(float(model.fold_errors.errors[step]), f"fixed {self._style}")
            spread = line.add(float(model.fold_errors.standard_errors[step]), book.target.style("fixed decimal"))
            counted[held_out] = book.data
        elif self.validation:
            held_out = line.add(max(0.0, float(model.validation_curve[step])), fixed + self._style)
            counted[held_out] = self.validation.records
        rates = [self._add_rate(line, errors, records) for errors, records in counted.items()]
        return _StepCells(StepRow(line, number, leaves, held_out, spread), cost, price, training, rates)

    def _add_rate(self, line: Line, errors: Cell, records: Records) -> Cell:
        formula, rate = f"{errors}/{records.total}", float(errors.stored) / records.table.records
        if self.book.target.numeric:
            return line.add(Formula(f"SQRT({formula})", rate**0.5), self._style)
        return line.add(Formula(formula, rate), "percent")

    def write_price(self, earlier: _StepCells, cells: _StepCells, step: int) -> None:
        added_cost = float(cells.cost.stored) - float(earlier.cost.stored)
        price = max(0.0, added_cost / (float(earlier.row.leaves.stored) - float(cells.row.leaves.stored)))
        cells.price.set(Formula(f"MAX(0,{cells.cost}-{earlier.cost})/({earlier.row.leaves}-{cells.row.leaves})", price))
        subtrees = self.model.subtrees
        # rpart's own figure is an estimate, which now and then differs.
        if self._by_cp and abs((estimate := float(subtrees.alphas[step] / subtrees.costs[0])) - price) > 1e-9:
            cells.price.set(estimate).style = f"fixed {cells.price.style}"

    def write_nodes(self, sheet: Sheet) -> _NodeColumns:
        sheet.block("Each node as a leaf", "A node is a leaf from the first of its two steps until the second.")
        steps, training = ["Leaf from step", "Until step"], ["Cost", "Training errors"]
        held_out = ["Predicts", "Validation errors", "Errors with no branch"] if self.validation else []
        sheet.headings(["Node"], [*steps, *training, *held_out])
        rows = [self._write_node(sheet.line(), place) for place in self._places]
        return _NodeColumns(*(across(column) for column in zip(*rows)))

    def _write_node(self, line: Line, place: Place) -> list[Cell]:
        book, subtrees, serial = self.book, self.model.subtrees, place.node.serial
        group, all_records = book.nodes[serial].group, book.nodes[0].group.records
        mass = book.formulas.impurity.mass(group)
        loss = mass if book.target.numeric else f"{group.records}-MAX({group.counts})"
        cost = Formula(f"{f'({loss})' if self._by_cp else mass}/{all_records:$}", float(subtrees.costs[serial]))
        line.add(place.id)
        cells = [
            *line.add_all([int(subtrees.leaf_from[serial]), int(subtrees.gone_at[serial])], "count fixed"),
            line.add(cost, book.target.style("decimal")),
            line.add(Formula(loss, float(place.node.tally.loss)), self._style),
        ]
        if not self.validation:
            return cells
        validated = self.model.validated
        cells.append(self.validation.write(line, place, float(validated.as_leaf[serial])))
        strays = self.validation.stopped(place) if place.children else []
        stopped = Formula(added(strays), float(validated.stopped[serial])) if strays else 0
        return [*cells, line.add(stopped, self._style)]

    def write_totals(self, cells: _StepCells, nodes: _NodeColumns | None, root_alone: _StepCells) -> None:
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
        if self.validation and cells.row.held_out_errors:
            errors = [f"SUMIFS({nodes.validation_errors:$},{is_leaf})"]
            if self.model.validated.stopped.any():
                errors.append(f'SUMIFS({nodes.stopped:$},{nodes.leaf_from:$},">"&{step})')
            cells.row.held_out_errors.set_formula(added(errors))
