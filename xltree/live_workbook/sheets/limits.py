"""The checks on Settings that the pasted table, and its tree, are within the workbook's room."""

from collections.abc import Callable
from typing import NamedTuple

from xltree.choices import Statistic
from xltree.live_workbook.machinery.layout import Machinery
from xltree.live_workbook.settings import NO_LIMIT, Limit
from xltree.live_workbook.start import Role
from xltree.live_workbook.tables import Column, Listing
from xltree.words import plural
from xltree.xlsx.formulas import Expression, Failure, Formula, guarded, listed, literal, sentence

_DAMAGED = "Data can no longer be read. Undo, and clear its cells rather than delete them."


class _Check(NamedTuple):
    fine: str
    failures: list[Failure]


def write_limits(machinery: Machinery) -> None:
    faults = Listing(machinery.slots.sheet, machinery.capacity.columns)
    checks = {
        Limit.RECORDS: _records(machinery),
        Limit.COLUMNS: _columns(machinery),
        Limit.CLASS: _class_column(machinery),
        Limit.CLASSES: _classes(machinery),
        Limit.VALUES: _values(machinery, faults.column("Too many values")),
        Limit.NUMBERS: _numbers(machinery, faults.column("Stray text")),
        Limit.SPELLING: _spelling(machinery, faults.column("Capitals only")),
        Limit.CHOICES: _choices(machinery),
        Limit.SPLITS: _splits(machinery),
        Limit.LEVELS: _levels(machinery),
    }
    for limit, (fine, failures) in checks.items():
        machinery.settings.limits[limit].set(Formula(guarded(failures, literal(fine), _DAMAGED), fine))


def _failure(condition: str, message: str, **blanks: object) -> Failure:
    return Failure(condition, "{message}", {"message": Expression(sentence(message, **blanks))})


def _column_failure(machinery: Machinery, faults: Column, is_faulty: Callable[[int], str], message: str) -> Failure:
    """The message names a column of Data that has the fault."""
    faults.fill(lambda column: f"IF({is_faulty(column)},{column + 1},0)")
    last = f"MAX({faults})"
    return _failure(f"{last}>0", message, column=Expression(machinery.columns.name.pick(last)))


def _nothing_beside(machinery: Machinery) -> str:
    return listed(f"ISBLANK(INDEX({machinery.pasted:$},{row},{machinery.capacity.columns + 1}))" for row in (1, 2))


def _records(machinery: Machinery) -> _Check:
    pasted, room = f"{machinery.pasted:$}", machinery.capacity
    has_shrunk = f"OR(ROWS({pasted})<{room.records + 2},COLUMNS({pasted})<{room.columns + 1})"
    overflows = f"AND(COUNTA({pasted})>SUM({machinery.columns.cells}),{_nothing_beside(machinery)})"
    return _Check(
        f"✓ At most {room.records:,} records.",
        [
            _failure(has_shrunk, "{error}", error=Expression("NA()")),  # which brings the warning for damage
            _failure(overflows, f"Data goes beyond the limit of {room.records:,} records, or has a stray cell."),
        ],
    )


def _columns(machinery: Machinery) -> _Check:
    most = machinery.capacity.columns
    too_wide = _failure(f"NOT(AND({_nothing_beside(machinery)}))", f"Data goes beyond the limit of {most} columns.")
    return _Check(f"✓ At most {most} columns.", [too_wide])


def _class_column(machinery: Machinery) -> _Check:
    def has_no_heading(column: object) -> str:
        return f"ISBLANK(INDEX({machinery.pasted:$},1,{column}))"

    totals = machinery.totals
    headless = listed(map(has_no_heading, range(1, machinery.capacity.columns + 1)))
    return _Check(
        "✓ The class column is on Data.",
        [
            _failure(f"{totals.width}=0", "Data is empty. Paste a table at A1."),
            _failure(f"{totals.target}=0", "Data has no such class column. Pick one on Settings."),
            _failure(f"AND({headless})", "Row 1 of Data is empty. Paste the table at A1."),
            _failure(f"{totals.left_out}>={totals.records}", "Most records have no class. Pick another class column."),
            _failure(has_no_heading(totals.target), "The class column has no heading in row 1."),
        ],
    )


def _classes(machinery: Machinery) -> _Check:
    most = machinery.capacity.classes
    message = f"The class column goes beyond the limit of {most} classes."
    return _Check(f"✓ At most {most} classes.", [_failure(f"{machinery.totals.classes}>{most}", message)])


def _values(machinery: Machinery, faults: Column) -> _Check:
    most = machinery.capacity.values
    message = f"{{column}} goes beyond the limit of {most} values. Ignore it on Settings."
    failure = _column_failure(machinery, faults, lambda column: f"{machinery.columns.branches[column]}>{most}", message)
    return _Check(f"✓ At most {most} values an attribute.", [failure])


def _numbers(machinery: Machinery, faults: Column) -> _Check:
    def has_stray_text(column: int) -> str:
        columns = machinery.columns
        numbers, known = columns.numbers[column], columns.known[column]
        errors = f'SUMPRODUCT(({machinery.records.cells[column]}="#N/A")*1)'
        mostly = f"OR({numbers}+{errors}={known},AND({numbers}>=0.8*{known},{columns.different[column]}>5))"
        automatic = f'{machinery.settings.columns.role[column]}="{Role.AUTOMATIC}"'
        return f"AND({columns.candidate[column]}=1,{numbers}>0,{numbers}<{known},{mostly},{automatic})"

    message = "{column} has text among its numbers. Correct it, or use it as labels."
    return _Check("✓ No text stands among numbers.", [_column_failure(machinery, faults, has_stray_text, message)])


def _spelling(machinery: Machinery, faults: Column) -> _Check:
    def differs_only_in_case(column: int) -> str:
        columns, totals = machinery.columns, machinery.totals
        in_play = f"OR({columns.used[column]}=1,{totals.target}={column + 1})"
        has_one_label = f"{columns.different[column]}-({columns.known[column]}<{totals.records})=1"
        return f'AND({in_play},{has_one_label},COUNTIF({machinery.records.firsts[column]},"case")>0)'

    message = "{column} has labels that differ only in capitals. Rename them."
    failure = _column_failure(machinery, faults, differs_only_in_case, message)
    return _Check("✓ No column's labels differ in capitals alone.", [failure])


def _choices(machinery: Machinery) -> _Check:
    settings = machinery.settings
    cuts = [settings.columns.cut_at[column] for column in range(machinery.capacity.columns)]
    faults = [
        f"{machinery.choices.criterion.number:$}=0",
        f'AND(ISTEXT({settings.max_depth}),{settings.max_depth}<>"{NO_LIMIT}")',
        f"ISTEXT({settings.min_size})",
        *(f'AND(ISTEXT({cut}),{cut}<>"{Statistic.MEAN}",{cut}<>"{Statistic.MEDIAN}")' for cut in cuts),
    ]
    failure = _failure(f"OR({listed(faults)})", "A setting is not one of its choices, nor a number.")
    return _Check("✓ The settings are understood.", [failure])


def _splits(machinery: Machinery) -> _Check:
    capacity, slots = machinery.capacity, machinery.nodes.slot
    crowded = listed(f"MAX({slots.part(rows)})>{room}" for rows, room in zip(machinery.node_rows, capacity.slots))
    message = f"The tree goes beyond the limit of {capacity.splits} splits on a level. Lower the maximum depth."
    return _Check(f"✓ At most {capacity.splits} splits on a level.", [_failure(f"OR({crowded})", message)])


def _levels(machinery: Machinery) -> _Check:
    nodes, most = machinery.nodes, machinery.capacity.levels
    too_deep = f"MAX({nodes.slot.part(machinery.node_rows[-1])})>0"
    unfinished = f'COUNTIF({nodes.slot},">0")<>COUNTIF({nodes.asks},">0")'
    return _Check(
        f"✓ At most {plural(most, 'level')}.",
        [
            _failure(too_deep, f"The tree goes beyond the limit of {most} levels. Set a maximum depth."),
            _failure(unfinished, "The tree is not fully worked out. Recalculate the whole workbook."),
        ],
    )
