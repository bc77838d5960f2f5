"""Summary's account of each column."""

from dataclasses import dataclass, field

import numpy as np

from xltree.emitter.labels import MISSING_TEXT
from xltree.emitter.records import Records
from xltree.quantities import Quantity
from xltree.table.model import MISSING, Column
from xltree.words import shorten
from xltree.xlsx.cells import Area, Cell, across
from xltree.xlsx.formulas import Formula, literal, not_a_warning
from xltree.xlsx.sheet import Line, Other, Sheet
from xltree.xlsx.theme import formatted

_FIRST_ROW_COLUMN = 8
_COUNTED_IN_DAYS = (
    "To a formula, dates and times are numbers of days: 2024-03-15 is 45366, and 18:00 is 0.75. "
    "So they are cut at thresholds, like any number."
)


@dataclass
class Profile:
    choices: dict[str, Area] = field(default_factory=dict)  # each column's labels as they stand on Data
    totals: list[str] = field(default_factory=list)  # for each column: how many records its known values cover
    first_rows: list[Cell] = field(default_factory=list)  # for each column: where the cells that formulas read begin


def write_profile(data: Records, sheet: Sheet) -> Profile:
    table, profile = data.table, Profile()
    roles = dict.fromkeys(table.attribute_names, "attribute") | {table.target_name: "target"}
    if table.weight_name:
        roles[table.weight_name] = "weight"
    sheet.block("The columns")
    sheet.headings(["Column", "Role", "Type"], ["Count", "Missing", "Minimum", "Maximum", "From row"])
    for column in table.columns:
        line = sheet.line("rule")
        line.add_all(
            [column.name, roles.get(column.name, "not used"), column.quantity.value if column.numeric else "labels"]
        )
        if column.name in roles:
            _add_figures(line, data, column, profile)
            strip = data.raw[column.name]
            first_row = Formula(f"ROW(INDEX({strip},1))", strip.area.top)
            profile.first_rows.append(line.at(_FIRST_ROW_COLUMN).add(first_row, "count quiet"))
        elif column.name in data.raw:
            line.add(Formula(f"COUNTA({data.raw[column.name]})", _filled_cells(column)), "count")
    if any(column.quantity is not Quantity.NUMBERS for column in table.columns):
        sheet.say(_COUNTED_IN_DAYS, "quiet sentence")
    if labelled := [column for column in (*table.attributes, table.target) if not column.numeric]:
        _head_values(data, sheet, labelled)
        for column in labelled:
            _write_values(data, sheet, column, profile)
    return profile


def _filled_cells(unused: Column) -> int:
    if unused.numeric:
        return int(np.count_nonzero(~unused.missing))
    is_filled = np.array([label != "" for label in unused.labels])
    return int(np.count_nonzero(is_filled[unused.data]))


def _add_figures(line: Line, data: Records, column: Column, profile: Profile) -> None:
    strip, missing = data.raw[column.name], int(column.missing.sum())
    gaps = f"COUNTIF({strip},{literal(MISSING_TEXT)})"
    known = f"COUNT({strip})" if column.numeric else f"COUNTA({strip})-{gaps}"
    counts = line.add_all([Formula(known, len(column.data) - missing), Formula(gaps, missing)], "count")
    if not column.numeric:
        return
    profile.totals.append(f"SUM({across(counts)})")
    if missing < len(column.data):
        style = formatted("right", column.cell_format)
        line.add(Formula(f"MIN({strip})", float(np.nanmin(column.data))), style)
        line.add(Formula(f"MAX({strip})", float(np.nanmax(column.data))), style)


def _head_values(data: Records, sheet: Sheet, columns: list[Column]) -> None:
    sheet.block("Their values")
    if any(data.legends[column.name][label] != label for column in columns for label in column.labels):
        sheet.say(
            "Spreadsheets miscount labels that look like numbers, dates, comparisons or wildcards, "
            "so Data holds each label in the form shown here.",
            "lead",
        )
    sheet.headings(["Column", "Value", "On Data"], ["Rows" if data.weight else "Records"])


def _write_values(data: Records, sheet: Sheet, column: Column, profile: Profile) -> None:
    strip, uses = data.raw[column.name], np.bincount(column.data, minlength=len(column.labels)).tolist()
    stored: list[Cell] = []
    counts: list[Cell] = []
    for label, records in zip(column.labels, uses):
        is_first = not counts
        line = sheet.line("rule" if is_first else "")
        line.add(column.name if is_first else None, "bold")
        if label == MISSING:
            line.add("missing", "italic")
        else:
            line.add(not_a_warning(shorten(label, 1000)))
        stored.append(line.add(data.legends[column.name][label], "left"))
        counts.append(line.add(Formula(f"COUNTIF({strip},{stored[-1]})", records), "count"))
    profile.choices[column.name] = across(stored)
    profile.totals.append(f"SUM({across(counts)})")
    data.sheet.offer(strip.area, across(stored), Other.QUERIED)
