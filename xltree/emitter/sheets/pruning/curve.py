"""The weakest-link sequence of trees, with the chart that shows overfitting."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from xltree.arrays import Array
from xltree.choices import Pruning
from xltree.emitter.book import Book
from xltree.emitter.records import Records
from xltree.emitter.sheets.pruning.errors import ValidationErrors
from xltree.planner.criteria import TIE
from xltree.planner.model import Model
from xltree.planner.tree import Place
from xltree.xlsx.cells import Area, Cell, across
from xltree.xlsx.formulas import Failure, Formula, added, literal
from xltree.xlsx.sheet import CHART_ROWS, Chart, Line, Series, Sheet
from xltree.xlsx.theme import formatted

_MOST_STEPS = 50


class _StepCells(NamedTuple):
    step: Cell
    leaves: Cell
    cost: Cell
    training_errors: Cell
    validation_errors: Cell
    training_rate: Cell
    validation_rate: Cell


class _NodeColumns(NamedTuple):
    """Of the table that has each node as a leaf."""

    leaf_from: Area
    gone_at: Area
    costs: Area
    training_errors: Area
    validation_errors: Area
    stopped: Area


def write_curve(book: Book, sheet: Sheet, model: Model, validation: Records) -> None:
    chooses, numeric = book.problem.options.prune is Pruning.COST, book.target.numeric
    _write_headings(sheet, chooses, numeric)
    lines = {step: sheet.line() for step in _steps_shown(model)}
    verdict = sheet.labelled("Step kept", "total") if chooses else None
    corner = Cell(sheet, sheet.row + 1, 1)
    sheet.skip(CHART_ROWS + 1)

    curve = _Curve(book, model, ValidationErrors(book, model, validation))
    rows = {step: curve.write_step(line, step) for step, line in lines.items()}
    for earlier, step in pairwise(rows):
        curve.write_alpha(rows[earlier], rows[step])
    if curve.is_live:
        nodes = curve.write_nodes(sheet)
        for row in rows.values():
            curve.total_over_leaves(row, nodes)
    if verdict:
        curve.write_choice(verdict, lines, rows)

    first, last = rows[min(rows)], rows[max(rows)]
    leaves = first.leaves.to(last.leaves)
    series = [
        Series("Training", leaves, first.training_rate.to(last.training_rate)),
        Series("Validation", leaves, first.validation_rate.to(last.validation_rate)),
    ]
    sheet.chart(Chart("Error against size", corner, "Leaves", "RMSE" if numeric else "Error rate", series))


def _write_headings(sheet: Sheet, chooses: bool, numeric: bool) -> None:
    about = (
        "Each step cuts the weakest link: the subtree that adds the least cost (weighted impurity) for each leaf "
        "removed, which is α. The order of the cuts was computed by xltree."
    )
    if chooses:
        sheet.block("Cost-complexity pruning", f"{about} The smallest tree with the least validation error is kept.")
    else:
        sheet.block("Error against the size of the tree", about)
    rates = ["Training RMSE", "Validation RMSE"] if numeric else ["Training error", "Validation error"]
    sheet.headings(["Step"], ["Leaves", "Cost", "α", "Training errors", "Validation errors", *rates])


def _steps_shown(model: Model) -> list[int]:
    """Of a long sequence, steps are picked more densely where the trees are small."""
    steps = model.subtrees.steps
    if steps <= _MOST_STEPS:
        return list(range(steps))
    from_the_end = np.geomspace(1, steps, _MOST_STEPS).round().astype(int)
    return sorted({*(steps - from_the_end).tolist(), model.best_step})


@dataclass(eq=False)
class _Curve:
    book: Book
    model: Model
    errors: ValidationErrors

    @cached_property
    def is_live(self) -> bool:
        return all(self.book.on_levels(place) for place in self.model.grown.places)

    @cached_property
    def _totals(self) -> list[Array]:
        """For each step: its leaves, cost, training errors and validation errors."""
        subtrees, places = self.model.subtrees, self.model.grown.places
        by_node = (np.ones(len(places)), subtrees.costs, np.array([place.node.tally.loss for place in places]))
        return [*map(subtrees.totals, by_node), self.model.validation_curve]

    def write_step(self, line: Line, step: int) -> _StepCells:
        """Its totals are values, until the table of nodes gives them formulas."""

        def add_total(total: Array, style: str) -> Cell:
            return line.add(max(0.0, float(total[step])), style if self.is_live else f"fixed {style}")

        leaves, costs, on_training, on_validation = self._totals
        number, size = line.add(step, "left"), add_total(leaves, "count")
        cost = add_total(costs, self.book.target.style("decimal"))
        line.at(line.column + 1)  # for α
        training, validation = add_total(on_training, self.errors.style), add_total(on_validation, self.errors.style)
        rates = self._add_rate(line, training, self.book.data), self._add_rate(line, validation, self.errors.records)
        return _StepCells(number, size, cost, training, validation, *rates)

    def _add_rate(self, line: Line, errors: Cell, records: Records) -> Cell:
        formula, rate = f"{errors}/COUNTA({records.target})", float(errors.stored) / len(records.table)
        if self.book.target.numeric:
            return line.add(Formula(f"SQRT({formula})", rate**0.5), self.errors.style)
        return line.add(Formula(formula, rate), "percent")

    def write_alpha(self, earlier: _StepCells, row: _StepCells) -> None:
        added_cost = float(row.cost.stored) - float(earlier.cost.stored)
        alpha = max(0.0, added_cost / (float(earlier.leaves.stored) - float(row.leaves.stored)))
        formula = f"MAX(0,{row.cost}-{earlier.cost})/({earlier.leaves}-{row.leaves})"
        style = formatted("right", self.book.target.number_format or "0.0000")
        row.cost.sheet.put(row.cost.row, row.cost.column + 1, Formula(formula, alpha), style)

    def write_nodes(self, sheet: Sheet) -> _NodeColumns:
        sheet.block("Each node as a leaf")
        steps, training = ["Leaf from step", "Cut off at step"], ["Cost", "Training errors"]
        sheet.headings(["Node"], [*steps, *training, "Predicts", "Validation errors", "Errors with no branch"])
        rows = [self._write_node(sheet.line(), place) for place in self.model.grown.places]
        return _NodeColumns(*(across(column) for column in zip(*rows)))

    def _write_node(self, line: Line, place: Place) -> list[Cell]:
        book, subtrees, validated, serial = self.book, self.model.subtrees, self.model.validated, place.node.serial
        group, all_records = book.nodes[serial].group, book.nodes[0].group.records
        mass = book.formulas.impurity.mass(group)
        loss = mass if book.target.numeric else f"{group.records}-MAX({group.counts})"
        line.add(place.id)
        cells = [
            *line.add_all([int(subtrees.leaf_from[serial]), int(subtrees.gone_at[serial])], "count fixed"),
            line.add(Formula(f"{mass}/{all_records:$}", float(subtrees.costs[serial])), book.target.style("decimal")),
            line.add(Formula(loss, float(place.node.tally.loss)), self.errors.style),
            self.errors.write(line, place, float(validated.as_leaf[serial])),
        ]
        strays = self.errors.stopped(place) if place.children else []
        stopped = Formula(added(strays), float(validated.stopped[serial])) if strays else 0
        return [*cells, line.add(stopped, self.errors.style)]

    def total_over_leaves(self, row: _StepCells, nodes: _NodeColumns) -> None:
        step = f"{row.step:$c}"
        is_leaf = f'{nodes.leaf_from:$},"<="&{step},{nodes.gone_at:$},">"&{step}'
        row.leaves.set_formula(f"COUNTIFS({is_leaf})")
        row.cost.set_formula(f"SUMIFS({nodes.costs:$},{is_leaf})")
        row.training_errors.set_formula(f"SUMIFS({nodes.training_errors:$},{is_leaf})")
        errors = [f"SUMIFS({nodes.validation_errors:$},{is_leaf})"]
        if self.model.validated.stopped.any():
            errors.append(f'SUMIFS({nodes.stopped:$},{nodes.leaf_from:$},">"&{step})')
        row.validation_errors.set_formula(added(errors))

    def write_choice(self, verdict: Line, lines: dict[int, Line], rows: dict[int, _StepCells]) -> None:
        errors, best_step = across([row.validation_errors for row in rows.values()]), self.model.best_step
        least = f"MIN({errors:$})"
        if self.book.target.numeric:
            least += f"+{literal(TIE)}*MAX({errors:$})"
        marks = []
        for step, row in rows.items():
            formula = f'IF({row.validation_errors}<={least},{row.step},"")'
            marks.append(lines[step].add(Formula(formula, step if step in self.model.best_steps else ""), "unseen"))
        kept = verdict.add(Formula(f"MAX({across(marks)})", best_step), "label right")
        changed = Failure(f"{kept}<>{best_step}", "Another step is now the best. Build again.")
        verdict.check([changed], "✓ Tree shows this step.")
        table = across(marks)._replace(left=1)
        verdict.sheet.highlight(table, f"{table.corner:$c}={kept:$}", "winner")
