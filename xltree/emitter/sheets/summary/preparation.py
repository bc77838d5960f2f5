"""The preparation steps as formulas: their settings stand on Summary, and their results beside the raw columns."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np

from xltree.emitter.labels import MISSING_TEXT
from xltree.emitter.measures import first_largest
from xltree.emitter.records import Records
from xltree.planner.splits import Condition
from xltree.table.model import MISSING, Table
from xltree.table.prepare import Bins, Fill, Recipe, Step, Valid
from xltree.xlsx.cells import Area, Cell, Formula, Sheet, across, literal

_GAP = literal(MISSING_TEXT)
_DONE = {Valid: "checked", Fill: "filled", Bins: "binned"}

# Takes the addresses of one record's values, and gives the formula for a step's result.
StepFormula = Callable[[Mapping[str, str]], str]


@dataclass(frozen=True)
class Prepared:
    step: Step
    formula: StepFormula

    @property
    def heading(self) -> str:
        return f"{self.step.column} ({_DONE[type(self.step)]})"


def write_preparation(summary: Sheet, data: Records, recipe: Recipe) -> list[Prepared]:
    """Each step's settings are worked out from Data as it stands before that step."""
    steps = []
    stages = recipe.stages(data.table)
    if recipe.steps:
        summary.block("Preparing the columns")
    for step, before, after in zip(recipe.steps, stages, stages[1:]):
        if isinstance(step, Valid):
            formula = _valid(summary, data, step)
        elif isinstance(step, Fill):
            formula = _fill(summary, data, step, before)
        else:
            formula = _bins(summary, data, step)
        steps.append(Prepared(step, formula))
        add_step(data, steps[-1], before, after)
    return steps


def add_step(records: Records, prepared: Prepared, before: Table, after: Table) -> None:
    name = prepared.step.column
    if isinstance(prepared.step, Fill) and not before[name].missing.any():
        return
    here = {column: strip.here for column, strip in records.prepared.items()}
    formula = f'IF({here[name]}="","",{prepared.formula(here)})'
    strip = records.prepared[name] = records.add_column(prepared.heading, after[name], formula)
    if isinstance(prepared.step, Valid):
        raw = records.raw[name].area
        first, checked = (Cell(records.sheet, raw.top, column) for column in (raw.left, strip.head.column))
        records.sheet.highlight(raw, f"AND({checked}={_GAP},{first}<>{_GAP})", "warning")


def _valid(summary: Sheet, data: Records, step: Valid) -> StepFormula:
    name = step.column
    summary.say(f"{name} may be {step}. Other values are marked on Data, and count as missing.", "sentence bold")
    if step.labels:
        allowed = [literal(stored) for label, stored in data.legends[name].items() if label in step.labels]
        return lambda here: f"IF(OR({','.join(f'{here[name]}={label}' for label in allowed)}),{here[name]},{_GAP})"
    bounds = []
    for words, op, bound in (("Lowest allowed", ">=", step.low), ("Highest allowed", "<=", step.high)):
        if math.isfinite(bound):
            line = summary.line()
            line.add(words, "indent")
            bounds.append(f"{op}{line.add(bound, 'input'):$}")
    return lambda here: (
        f"IF(AND(ISNUMBER({here[name]}),{','.join(here[name] + bound for bound in bounds)}),{here[name]},{_GAP})"
    )


def _fill(summary: Sheet, data: Records, step: Fill, table: Table) -> StepFormula:
    name, column = step.column, table[step.column]
    among = f" among the records with the same {step.by}" if step.by else ""
    summary.say(f"A missing {name} is filled with the {step.kind}{among}.", "sentence bold")
    labels = [] if column.numeric else [data.legends[name][label] for label in column.labels if label != MISSING]

    def fill_cell(group: Condition | None, value: float | str) -> Cell:
        tests = data.condition(group) if group else []
        inside = group.mask(table[group.attribute]) if group else np.ones(len(table), bool)
        where = str(group) if group else "all records"
        line = summary.line()
        line.add(where[0].upper() + where[1:], "indent")
        if not isinstance(value, str):
            return line.add(Formula(data.statistic(step.kind, column, tests, inside, where, step.decimals), value))
        cell = line.add(None, "right")
        names, counts = [], []
        uses = dict(zip(column.labels, np.bincount(column.data[inside], minlength=len(column.labels)).tolist()))
        for label, stored in zip((label for label in column.labels if label != MISSING), labels):
            line = summary.line()
            names.append(line.add(stored, "quiet right"))
            own = data.condition(Condition(name, (label,)), f"{names[-1]}")
            counts.append(line.add(Formula(data.count([*tests, *own]), uses[label]), "count quiet"))
        return cell.set(Formula(first_largest(across(names), across(counts)), data.legends[name][value]))

    overall = fill_cell(None, step.overall)
    by = step.by or ""
    groups = {label: fill_cell(Condition(by, (label,)), value) for label, value in step.groups.items()}

    def formula(here: Mapping[str, str]) -> str:
        fill = f"{overall:$}"
        if groups:
            position = "+".join(f"({here[by]}={literal(data.legends[by][x])})*{n}" for n, x in enumerate(groups, 1))
            fill = f"CHOOSE(1+{position},{fill},{','.join(f'{cell:$}' for cell in groups.values())})"
        return f"IF({here[name]}={_GAP},{fill},{here[name]})"

    return formula


def _bins(summary: Sheet, data: Records, step: Bins) -> StepFormula:
    name, strip = step.column, data.prepared[step.column]
    how = {"percentiles": "at percentiles", "widths": "into equal widths", "points": "at given points"}[step.kind]
    summary.say(f"{name} is cut {how}. A value on a cut belongs to the lower bin.", "sentence bold")
    summary.headings(["Bin"], ["Up to", *([] if step.kind == "points" else ["Share"])])
    names, cuts = [], []
    for position, label in enumerate(step.names):
        line = summary.line()
        names.append(line.add(data.legends[name][label], "indent"))
        if position == len(step.cuts):
            line.add("no limit", "quiet right")
        elif step.kind == "points":
            cuts.append(line.add(step.cuts[position], "input"))
        else:
            cuts.append(line.add(None))
            share = line.add(step.shares[position], "input percent")
            exact = f"PERCENTILE({strip},{share})"
            if step.kind == "widths":
                exact = f"MIN({strip})+(MAX({strip})-MIN({strip}))*{share}"
            cuts[-1].set(Formula(f"ROUND({exact},{step.decimals})", step.cuts[position]))
    return _binning(name, across(names), across(cuts))


def _binning(name: str, names: Area, cuts: Area) -> StepFormula:
    return lambda here: f'IF(ISNUMBER({here[name]}),INDEX({names:$},1+COUNTIF({cuts:$},"<"&{here[name]})),{_GAP})'
