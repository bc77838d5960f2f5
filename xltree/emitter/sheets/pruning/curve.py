"""The weakest-link sequence of trees, with the chart that shows overfitting."""

import numpy as np

from xltree.arrays import Array
from xltree.emitter.book import Book
from xltree.emitter.records import Records
from xltree.emitter.sheets.pruning.decisions import validation_errors
from xltree.emitter.sheets.rules.node_table import FIXED
from xltree.planner.criteria import TIE
from xltree.planner.model import Model
from xltree.planner.tree import Place
from xltree.xlsx.cells import Area, Cell, Chart, Content, Formula, Sheet, across, literal

_MOST_STEPS = 50


def write_curve(book: Book, sheet: Sheet, model: Model, validation: Records) -> None:
    chooses, numeric = book.problem.options.prune == "cost", book.measure.numeric
    sheet.block("Cost-complexity pruning" if chooses else "Error against the size of the tree")
    sheet.say(
        "Each step cuts the weakest link: the subtree that adds the least cost (weighted impurity) for each leaf "
        f"removed, which is α. The order of the cuts was {FIXED}."
        + " The smallest tree with the least validation error is kept."
        * chooses,
        "lead",
    )
    sequence, places = model.sequence, model.grown.places
    # Of a long sequence, steps are picked more densely where the trees are small.
    spaced = sequence.steps - np.unique(np.geomspace(1, sequence.steps, _MOST_STEPS).round().astype(int))
    steps = sorted({*(spaced.tolist() if sequence.steps > _MOST_STEPS else range(sequence.steps)), model.best_step})
    kind = "RMSE" if numeric else "error"
    sheet.headings(
        ["Step"],
        ["Leaves", "Cost", "α", "Training errors", "Validation errors", f"Training {kind}", f"Validation {kind}"],
    )
    lines = [sheet.line() for _ in steps]
    verdict = sheet.line("total") if chooses else None
    corner = Cell(sheet, sheet.row + 1, 1)
    sheet.skip(19)
    training = np.array([_training_errors(place) for place in places])
    whole = all(book.on_levels(place) for place in places)
    formulas = _node_table(book, sheet, model, validation, training) if whole else None
    totals = [sequence.totals(values) for values in (np.ones(len(places)), sequence.costs, training)] + [
        model.validation_curve
    ]
    amount = "decimal" + book.measure.format if numeric else "count"
    records = (
        (f"COUNTA({book.data.target})", len(book.data.table)),
        (f"COUNTA({validation.target})", len(validation.table)),
    )
    rows: list[list[Cell]] = []
    for line, step, earlier in zip(lines, steps, [0, *steps]):
        number = line.add(step, "left")
        cells = []
        for position, (values, style) in enumerate(
            zip(totals, ("count", "decimal" + book.measure.format, amount, amount))
        ):
            value = max(0.0, float(values[step]))
            content: Content = Formula(formulas[position].replace("#", f"{number:$c}"), value) if formulas else value
            cells.append(line.at(position + 2 + (position > 1)).add(content, style if formulas else f"fixed {style}"))
        if rows:
            alpha = (totals[1][step] - totals[1][earlier]) / (totals[0][earlier] - totals[0][step])
            formula = f"MAX(0,{cells[1]}-{rows[-1][1]})/({rows[-1][0]}-{cells[0]})"
            sheet.put(
                line.row, 4, Formula(formula, max(0.0, float(alpha))), "right" + (book.measure.format or "|0.0000")
            )
        for errors, (count, size) in zip(cells[2:], records):
            rate = float(errors.copy().value) / size
            cells.append(
                line.add(
                    Formula(f"SQRT({errors}/{count})", rate**0.5) if numeric else Formula(f"{errors}/{count}", rate),
                    amount if numeric else "percent",
                )
            )
        rows.append([*cells, number])
    leaves, _, _, errors_column, training_rate, validation_rate, numbers = (across(column) for column in zip(*rows))
    if verdict:
        curve = model.validation_curve
        least = f"MIN({errors_column:$})" + f"+{literal(TIE)}*MAX({errors_column:$})" * numeric
        marks = [
            line.add(
                Formula(
                    f'IF({row[3]}<={least},{row[-1]},"")',
                    step if curve[step] <= curve.min() + TIE * curve.max() else "",
                ),
                "unseen",
            )
            for line, row, step in zip(lines, rows, steps)
        ]
        verdict.add("Step kept", "label")
        kept = verdict.add(Formula(f"MAX({across(marks)})", model.best_step), "label right")
        verdict.check(
            [(f"{kept}<>{model.best_step}", '"Another step is now the best. Build again."')], "✓ Tree shows this step."
        )
        sheet.highlight(
            Area(sheet, numbers.top, 1, numbers.bottom, marks[0].column), f"{rows[0][-1]:$c}={kept:$}", "winner"
        )
    series = [("Training", leaves, training_rate), ("Validation", leaves, validation_rate)]
    sheet.chart(Chart("Error against size", corner, "Leaves", "RMSE" if numeric else "Error rate", series))


def _training_errors(place: Place) -> float:
    tally = place.node.tally
    return tally.errors if tally.counts else tally.records * tally.variance


def _node_table(book: Book, sheet: Sheet, model: Model, validation: Records, training: Array) -> list[str]:
    """Each node as a leaf. Gives the formulas for a step's leaves, cost and errors, with # for the step."""
    sequence, measure, errors = model.sequence, book.measure, validation_errors(book, model, validation)
    sheet.block("Each node as a leaf")
    sheet.headings(
        ["Node"],
        [
            "Leaf from step",
            "Cut off at step",
            "Cost",
            "Training errors",
            "Predicts",
            "Validation errors",
            "Errors with no branch",
        ],
    )
    total, rows = book.nodes[0].group.records, []
    for at, place in enumerate(model.grown.places):
        line, group = sheet.line(), book.nodes[at].group
        line.add(place.id)
        cells = [line.add(int(steps[at]), "count fixed") for steps in (sequence.leaf_from, sequence.gone_at)]
        mass = f"{group.impurity}" if measure.counts_errors else f"{group.records}*{group.impurity}"
        cells.append(line.add(Formula(f"{mass}/{total:$}", float(sequence.costs[at])), "decimal" + measure.format))
        wrong = mass if measure.numeric else f"{group.records}-MAX({across(group.sources)})"
        cells.append(line.add(Formula(wrong, float(training[at])), errors.style))
        cells.append(errors.write(line, place, float(model.validated.as_leaf[at])))
        strays = errors.stopped(place) if place.children else ""
        cells.append(line.add(Formula(strays[1:], float(model.validated.stopped[at])) if strays else 0, errors.style))
        rows.append(cells)
    starts, ends, costs, on_training, on_validation, stopped = (f"{across(column):$}" for column in zip(*rows))
    is_leaf = f'{starts},"<="&#,{ends},">"&#'
    strays = f'+SUMIFS({stopped},{starts},">"&#)' if model.validated.stopped.any() else ""
    return [
        f"COUNTIFS({is_leaf})",
        f"SUMIFS({costs},{is_leaf})",
        f"SUMIFS({on_training},{is_leaf})",
        f"SUMIFS({on_validation},{is_leaf}){strays}",
    ]
