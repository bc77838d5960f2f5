"""The preparation steps as formulas: their settings stand on Summary, and their results beside the raw columns."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np

from xltree.emitter.labels import MISSING_TEXT
from xltree.emitter.records import Records
from xltree.emitter.statistics import Selection, rounded_by, statistic_formula, weighted_quantiles
from xltree.planner.conditions import ALL_RECORDS, Condition, Path, describe, meeting
from xltree.table.model import MISSING, Column, Table
from xltree.table.prepare import Bins, Cutting, Fill, Recipe, Step, Valid
from xltree.table.statistics import KEPT_DIGITS, magnitude
from xltree.words import capitalised
from xltree.xlsx.cells import Cell, across, first_largest
from xltree.xlsx.formulas import Formula, added, listed, literal
from xltree.xlsx.sheet import Line, Sheet
from xltree.xlsx.theme import formatted

_GAP = literal(MISSING_TEXT)
_HEADINGS = {Valid: "{column} (checked)", Fill: "{column} (filled)", Bins: "{column} (binned)"}
_HOW_CUT = {
    Cutting.PERCENTILES: "{column} is cut at percentiles. A value on a cut belongs to the lower bin.",
    Cutting.WIDTHS: "{column} is cut into equal widths. A value on a cut belongs to the lower bin.",
    Cutting.POINTS: "{column} is cut at given points. A value on a cut belongs to the lower bin.",
}

# Takes the addresses of one record's values, and gives the formula for a step's result.
StepFormula = Callable[[Mapping[str, str]], str]


@dataclass(frozen=True)
class Prepared:
    step: Step
    formula: StepFormula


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
            formula = _bins(summary, data, step, before)
        steps.append(Prepared(step, formula))
        add_step(data, steps[-1], before, after)
    return steps


def add_step(records: Records, prepared: Prepared, before: Table, after: Table) -> None:
    step, name = prepared.step, prepared.step.column
    if isinstance(step, Fill) and not before[name].missing.any():
        return
    record = {column: strip.here for column, strip in records.prepared.items()}
    formula = f'IF({record[name]}="","",{prepared.formula(record)})'
    strip = records.prepared[name] = records.add_column(_HEADINGS[type(step)].format(column=name), after[name], formula)
    if isinstance(step, Valid):
        raw = records.raw[name].area
        records.sheet.highlight(raw, f"AND({strip.area.corner}={_GAP},{raw.corner}<>{_GAP})", "warning")


def _valid(summary: Sheet, data: Records, step: Valid) -> StepFormula:
    name = step.column
    summary.say(f"{name} may be {step}. Other values are marked on Data, and count as missing.", "sentence bold")
    labels = [literal(stored) for label, stored in data.legends.get(name, {}).items() if label in step.labels]
    bounds = []
    for words, op, bound in (("Lowest allowed", ">=", step.low), ("Highest allowed", "<=", step.high)):
        if math.isfinite(bound):
            line = summary.line()
            line.add(words, "indent")
            bounds.append(f"{op}{line.add(bound, formatted('input', step.quantity.cell_format(bound))):$}")

    def formula(record: Mapping[str, str]) -> str:
        value = record[name]
        if step.labels:
            is_allowed = f"OR({listed(f'{value}={label}' for label in labels)})"
        else:
            is_allowed = f"AND(ISNUMBER({value}),{listed(value + bound for bound in bounds)})"
        return f"IF({is_allowed},{value},{_GAP})"

    return formula


def _fill(summary: Sheet, data: Records, step: Fill, table: Table) -> StepFormula:
    name, statistic, by = step.column, step.kind, step.by or ""
    if by:
        about = f"A missing {name} is filled with the {statistic} among the records with the same {by}."
    else:
        about = f"A missing {name} is filled with the {statistic}."
    summary.say(about, "sentence bold")

    def write_filling(path: Path, value: float | str) -> Cell:
        among = Selection(describe(path), data.tests(path), meeting(table, path) * table.amounts)
        line = summary.line()
        line.add(capitalised(among.name), "indent")
        if isinstance(value, str):
            return _commonest_label(line, data, table[name], among, value)
        formula = statistic_formula(data, statistic, table[name], among, step.rounding)
        if step.rounding.units > 1:  # dividing by them leaves more digits than the records have
            formula = f"ROUND({formula},{KEPT_DIGITS - 1 - magnitude(abs(value))})"
        return line.add(Formula(formula, value), formatted("", table[name].quantity.cell_format(value)))

    overall = write_filling((), step.overall)
    groups = {label: write_filling((Condition(by, (label,)),), value) for label, value in step.groups.items()}

    def formula(record: Mapping[str, str]) -> str:
        filling = f"{overall:$}"
        if groups:
            labels = [literal(data.legends[by][label]) for label in groups]
            position = added(f"({record[by]}={label})*{number}" for number, label in enumerate(labels, 1))
            filling = f"CHOOSE(1+{position},{filling},{listed(f'{cell:$}' for cell in groups.values())})"
        return f"IF({record[name]}={_GAP},{filling},{record[name]})"

    return formula


def _commonest_label(line: Line, data: Records, column: Column, among: Selection, commonest: str) -> Cell:
    """With each label's count in the rows below."""
    legend = data.legends[column.name]
    cell = line.add(legend[commonest], "right")
    uses = np.bincount(column.data, among.weights, len(column.labels)).tolist()
    names, counts = [], []
    for label, records in zip(column.labels, uses):
        if label != MISSING:
            line = line.sheet.line()
            names.append(line.add(legend[label], "quiet right"))
            has_label = data.condition(Condition(column.name, (label,)), f"{names[-1]}")
            counts.append(line.add(Formula(data.count([*among.tests, *has_label]), records), "count quiet"))
    return cell.set_formula(first_largest(across(names), across(counts)))


def _bins(summary: Sheet, data: Records, step: Bins, table: Table) -> StepFormula:
    name, is_given = step.column, step.kind is Cutting.POINTS
    summary.say(_HOW_CUT[step.kind].format(column=name), "sentence bold")
    summary.headings(["Bin"], ["Up to"] if is_given else ["Up to", "Share"])
    lines = [summary.line() for _ in step.names]
    bins = [line.add(data.legends[name][label], "indent") for line, label in zip(lines, step.names)]
    style = formatted("input" if is_given else "", table[name].quantity.cell_format(np.array(step.cuts)))
    cuts = [line.add(cut, style) for line, cut in zip(lines, step.cuts)]
    lines[-1].add("no limit", "quiet right")
    if not is_given:
        cut_at = _cuts(data, step, table)
        for line, cut, share in zip(lines, cuts, step.shares):
            cut.set_formula(rounded_by(step.rounding, cut_at(line.add(share, "input percent"))))

    def formula(record: Mapping[str, str]) -> str:
        value = record[name]
        return f'IF(ISNUMBER({value}),INDEX({across(bins):$},1+COUNTIF({across(cuts):$},"<"&{value})),{_GAP})'

    return formula


def _cuts(data: Records, step: Bins, table: Table) -> Callable[[Cell], str]:
    """Gives the formula for the cut at a share."""
    numbers = data.prepared[step.column]
    if step.kind is Cutting.WIDTHS:
        return lambda share: f"MIN({numbers})+(MAX({numbers})-MIN({numbers}))*{share}"
    if data.weight:
        return weighted_quantiles(data, table[step.column], Selection(ALL_RECORDS, [], table.amounts))
    return lambda share: f"PERCENTILE({numbers},{share})"
