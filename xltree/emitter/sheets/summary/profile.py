"""Summary's account of each column, and the checks that Data is still what the tree was laid out for."""

import math
from dataclasses import dataclass, field

import numpy as np

from xltree.emitter.book import Book
from xltree.emitter.labels import MISSING_TEXT
from xltree.emitter.records import FAR, SPARE_ROWS, Records, Test
from xltree.table.model import MISSING, Column
from xltree.words import shorten
from xltree.xlsx.cells import Area, Cell, Formula, Line, Sheet, Strip, Value, across, literal

# How far under the spare rows a stray record is looked for.
_ROWS_BELOW = 5_000


@dataclass
class Profile:
    choices: dict[str, Area] = field(default_factory=dict)  # each column's labels as they stand on Data
    totals: dict[str, str] = field(default_factory=dict)  # a formula for how many records its known values cover


def write_profile(book: Book, sheet: Sheet) -> Profile:
    data, profile = book.data, Profile()
    table = data.table
    sheet.block("The columns")
    sheet.headings(["Column", "Role", "Type"], ["Count", "Missing", "Minimum", "Maximum"])
    for column in table.columns:
        role = (
            "target" if column is table.target else "attribute" if column.name in table.attribute_names else "not used"
        )
        line = sheet.line("rule")
        for text in (column.name, role, "numbers" if column.numeric else "labels"):
            line.add(text)
        if role != "not used":
            _figures(line, data, column, profile)
        elif column.name in data.raw:
            filled = (
                len(column.data) - column.missing.sum()
                if column.numeric
                else np.array(list(map(bool, column.labels)))[column.data].sum()
            )
            line.add(Formula(f"COUNTA({data.raw[column.name]})", int(filled)), "count")
    labelled = [column for column in (*table.attributes, table.target) if not column.numeric]
    if labelled:
        _values(book, sheet, labelled, profile)
    return profile


def _figures(line: Line, data: Records, column: Column, profile: Profile) -> None:
    strip, missing = data.raw[column.name], int(column.missing.sum())
    gaps = f"COUNTIF({strip},{literal(MISSING_TEXT)})"
    known = f"COUNT({strip})" if column.numeric else f"COUNTA({strip})-{gaps}"
    cells = [line.add(Formula(known, len(column.data) - missing), "count"), line.add(Formula(gaps, missing), "count")]
    if column.numeric:
        profile.totals[column.name] = f"SUM({across(cells)})"
        if missing < len(column.data):
            line.add(Formula(f"MIN({strip})", float(np.nanmin(column.data))), "right")
            line.add(Formula(f"MAX({strip})", float(np.nanmax(column.data))), "right")


def _values(book: Book, sheet: Sheet, columns: list[Column], profile: Profile) -> None:
    data = book.data
    sheet.block("Their values")
    if any(stored != label for column in columns for label, stored in _stored(data, column).items()):
        sheet.say(
            "Spreadsheets miscount labels that look like numbers, dates, comparisons or wildcards, "
            "so Data holds each label in the form shown here.",
            "lead",
        )
    sheet.headings(["Column", "Value", "On Data"], ["Records"])
    for column in columns:
        strip, stored_cells = data.raw[column.name], []
        counts: list[Cell] = []
        uses = np.bincount(column.data, minlength=len(column.labels)).tolist()
        for (label, stored), used in zip(_stored(data, column).items(), uses):
            line = sheet.line("" if counts else "rule")
            line.add(None if counts else column.name, "bold")
            line.add("missing" if label == MISSING else shorten(label, 1000), "italic" if label == MISSING else "")
            stored_cells.append(line.add(stored, "left"))
            counts.append(line.add(Formula(f"COUNTIF({strip},{stored_cells[-1]})", used), "count"))
        profile.choices[column.name], profile.totals[column.name] = across(stored_cells), f"SUM({across(counts)})"
        data.sheet.offer(strip.area, across(stored_cells), otherwise="warning")


def _stored(data: Records, column: Column) -> dict[str, Value]:
    return {label: data.legends[column.name][label] for label in column.labels}


def write_checks(book: Book, sheet: Sheet, profile: Profile, counted: Cell) -> None:
    """`counted` is the root's number of records."""
    data = book.data
    target, last = data.raw[data.table.target_name], data.ids.area.bottom
    sheet.block("Checks on Data")

    def check(name: str, failures: list[tuple[str, str]], fine: str) -> None:
        line = sheet.line()
        line.add(name, "label")
        line.check(failures, f"✓ {fine}")

    line = sheet.line()
    line.add("Records", "label")
    records = line.add(Formula(f"COUNTA({target})", len(data.table)), "count left")
    below = Area(data.sheet, last + 1, target.head.column, last + _ROWS_BELOW, target.head.column)
    check(
        "Room",
        [(f"COUNTA({below:$})>0", f'"A record lies below row {last} of Data, where no formula looks. Build again."')],
        f"No record lies below the {SPARE_ROWS} spare rows, which end at row {last}.",
    )
    unknown = "+".join(f"({total}<>{records:$})" for total in profile.totals.values())
    check(
        "Values",
        [(f"{unknown}>0", '"A cell on Data is empty, or holds a value that the tree has never seen."')],
        "Every record is complete, with values that the tree knows.",
    )
    check(
        "Count",
        [(f"{counted}<>{records}", '"The tree does not count every record. Build again."')],
        "The tree counts every record.",
    )
    if book.watched:
        line = sheet.line()
        line.add("Unshown working", "label")
        changed = _fingerprints(book, sheet)
        fine = "✓ Data is as it was when xltree did the working that these sheets do not show."
        line.check([(changed, '"Data has changed under working that is not shown. Build again."')], fine)


def _fingerprints(book: Book, sheet: Sheet) -> str:
    """Sums that move when any cell of a watched column does. Gives the condition that one has moved."""
    data = book.data
    sheet.say(
        "To notice a change, each value below adds up the IDs of its records, and each number is weighted by its ID.",
        "lead",
    )
    sheet.headings(["Column", "Value"], ["Now", "When built", "Changed"])
    flags = []
    for column in (own for own in data.table.columns if own.name in book.watched):
        for label, formula, value, slack in _sums(data, data.raw[column.name], column):
            line = sheet.line()
            line.add(column.name, "quiet")
            line.add(label, "quiet left")
            now, built = line.add(Formula(formula, value), "quiet right"), line.add(value, "quiet right")
            flags.append(line.add(Formula(f"IF(ABS({now}-{built})>{slack:.1G},1,0)", 0), "count quiet"))
    return f"SUM({across(flags)})>0"


def _sums(data: Records, strip: Strip, column: Column) -> list[tuple[Value, str, float, float]]:
    """A label, a formula, its value, and the rounding that it may suffer."""
    if column.numeric:
        products = (data.numbers * column.data)[~column.missing]
        slack = 2e-15 * math.sqrt(len(products)) * float(np.abs(products).sum())
        known = float(data.numbers[~column.missing].sum())
        return [
            ("its numbers", f"SUMPRODUCT({data.ids},{strip})", math.fsum(products.tolist()), slack),
            ("known", f"SUMIF({strip},{Test(strip, '>', -FAR).criterion},{data.ids})", known, 0),
        ]
    sums = np.bincount(column.data, data.numbers, len(column.labels)).tolist()
    stored = _stored(data, column).values()
    return [(own, f"SUMIF({strip},{literal(own)},{data.ids})", total, 0) for own, total in zip(stored, sums)]
