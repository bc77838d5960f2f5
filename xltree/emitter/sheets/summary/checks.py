"""The checks that Data is still what the tree was laid out for."""

import math
from typing import NamedTuple

import numpy as np

from xltree.emitter.book import Book
from xltree.emitter.records import FAR, SPARE_ROWS, Records, Test
from xltree.emitter.sheets.summary.profile import Profile
from xltree.planner.algorithms import SLIVER
from xltree.table.model import Column
from xltree.xlsx.cells import Area, Cell, across
from xltree.xlsx.formulas import Failure, Formula, Value, added, literal
from xltree.xlsx.sheet import Sheet

# How far under the spare rows a stray record is looked for.
_ROWS_BELOW = 5_000


class _Fingerprint(NamedTuple):
    """A sum that moves when any cell of a column does."""

    label: Value
    formula: str
    value: float
    rounding: float = 0  # how far it may be off


def write_checks(book: Book, sheet: Sheet, profile: Profile, counted: Cell) -> None:
    """`counted` is the root's number of records."""
    data = book.data
    target, last = data.raw[data.table.target_name], data.ids.area.bottom
    sheet.block("Checks on Data")
    rows = Formula(f"COUNTA({target})", len(data.table))
    records = sheet.labelled("Rows" if data.weight else "Records").add(rows, "count left")

    # From the heading down, so that a row inserted at either end of the records falls within it.
    around = Area(data.sheet, target.head.row, target.head.column, last + _ROWS_BELOW, target.head.column)
    first_rows, top = across(profile.first_rows), target.area.top
    edits = [
        Failure(
            f"OR(MIN({first_rows})<>{top},MAX({first_rows})<>{top})",
            "Cells were inserted or moved above the first record on Data, where no formula looks. Undo that, and add "
            "records in the spare rows.",
        ),
        Failure(
            f"COUNTA({around:$})-1>{records}",
            "A record lies below the spare rows of Data, where no formula looks. Move it up, or build again.",
        ),
        Failure(
            f"COUNTA({data.sheet.prefix}$1:$1)<>{len(data.sheet.strips)}",
            "Data has gained or lost a column's heading. The tree knows only the columns that it was built with.",
        ),
    ]
    sheet.labelled("Room").check(
        edits, f"✓ Data's columns are in place, and no record lies beyond its {SPARE_ROWS} spare rows."
    )

    short_columns = added(f"({total}<>{records:$})" for total in profile.totals)
    unknown = Failure(f"{short_columns}>0", "A cell on Data is empty, or holds a value that the tree has never seen.")
    faults = [unknown]
    if data.weight:
        faults.append(Failure(f"MIN({data.weight})<0", "A weight on Data is below 0."))
    sheet.labelled("Values").check(faults, "✓ Every record is complete, with values that the tree knows.")

    differs = f"ABS({counted}-{data.total})>{literal(SLIVER)}" if data.weight else f"{counted}<>{records}"
    uncounted = Failure(differs, "The tree does not count every record. Build again.")
    sheet.labelled("Count").check([uncounted], "✓ The tree counts every record.")

    if book.watched or book.watched_validation:
        line = sheet.labelled("Unshown working")
        changes = [
            Failure(
                f"SUM({flags})>0", "{name} has changed under working that is not shown. Build again.", {"name": name}
            )
            for name, flags in _write_fingerprints(book, sheet).items()
        ]
        line.check(changes, "✓ Data is as it was when xltree did the working that these sheets do not show.")


def _write_fingerprints(book: Book, sheet: Sheet) -> dict[str, Area]:
    """Gives, for each sheet's name, the cells that hold 1 where one has moved."""
    sheet.say(
        "To notice a change, each value below adds up the IDs of its records, and each number is weighted by its ID.",
        "lead",
    )
    flags = {}
    for records, names in ((book.data, book.watched), (book.watched_validation, book.columns_read)):
        if records and names:
            sheet.headings([f"Column of {records.sheet.name}", "Value"], ["Now", "When built", "Changed"])
            flags[records.sheet.name] = _write_columns(sheet, records, names)
    return flags


def _write_columns(sheet: Sheet, records: Records, names: set[str]) -> Area:
    flags = []
    for column in records.table.columns:
        for label, formula, value, rounding in _fingerprints(records, column) if column.name in names else ():
            line = sheet.line()
            line.add(column.name, "quiet")
            line.add(label, "quiet left")
            now, built = line.add_all([Formula(formula, value), value], "quiet right")
            flags.append(line.add(Formula(f"IF(ABS({now}-{built})>{rounding:.1G},1,0)", 0), "count quiet"))
    return across(flags)


def _fingerprints(data: Records, column: Column) -> list[_Fingerprint]:
    strip = data.raw[column.name]
    if not column.numeric:
        sums = np.bincount(column.data, data.numbers, len(column.labels)).tolist()
        labels = [data.legends[column.name][label] for label in column.labels]
        return [
            _Fingerprint(label, f"SUMIF({strip},{literal(label)},{data.ids})", total)
            for label, total in zip(labels, sums)
        ]
    products = (data.numbers * column.data)[~column.missing]
    rounding = 2e-15 * math.sqrt(len(products)) * float(np.abs(products).sum())
    is_number = Test(strip, ">", -FAR).criterion
    return [
        _Fingerprint("its numbers", f"SUMPRODUCT({data.ids},{strip})", math.fsum(products.tolist()), rounding),
        _Fingerprint("known", f"SUMIF({strip},{is_number},{data.ids})", float(data.numbers[~column.missing].sum())),
    ]
