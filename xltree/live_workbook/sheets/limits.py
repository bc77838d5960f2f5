"""The checks on Settings that the pasted table can be read, and is within the workbook's room."""

from xltree.live_workbook.choices import CUTS, LONGEST_KEY, FirstRow, Role
from xltree.live_workbook.machinery.cell_text import GAP
from xltree.live_workbook.machinery.doubtful_numbers import has_stray_text, write_number_shapes
from xltree.live_workbook.machinery.layout import Machinery
from xltree.live_workbook.machinery.reading import OTHER_CASE, OTHER_ENDING
from xltree.live_workbook.settings import LAST_COLUMN, NO_LIMIT, Limit
from xltree.live_workbook.sheets.checks import Check, column_failure, harmful_edits, more_room, show_checks
from xltree.live_workbook.tables import Working, working
from xltree.xlsx.formulas import Failure, listed, literal

_SEPARATORS = ('","', '";"', '"|"', "CHAR(9)")


def write_limits(machinery: Machinery) -> None:
    faults = working(machinery.choices.sheet, "Each column's number, where it has a fault", machinery.capacity.columns)
    checks = {
        Limit.DATA: Check("✓ Data can be read.", harmful_edits(machinery.data)),
        Limit.RECORDS: _records(machinery),
        Limit.COLUMNS: _columns(machinery),
        Limit.CLASS: _class_column(machinery),
        Limit.CLASSES: _classes(machinery),
        Limit.NUMBERS: _numbers(machinery, faults),
        Limit.VALUES: _values(machinery, faults),
        Limit.SPELLING: _spelling(machinery, faults),
        Limit.CHOICES: _choices(machinery, faults),
        Limit.WORKING: _working(machinery),
    }
    show_checks(machinery, checks)


def _records(machinery: Machinery) -> Check:
    data = machinery.data
    overflows = f"AND(COUNTA({data.area})>SUM({machinery.columns.cells}),NOT({data.is_too_wide}))"
    remedy = f"Delete some rows, or {more_room('records')}."
    message = f"Data goes beyond the limit of {data.records:,} records, or has a stray cell. {remedy}"
    return Check(f"✓ At most {data.records:,} records.", [Failure(overflows, message)])


def _columns(machinery: Machinery) -> Check:
    most = machinery.capacity.columns
    message = f"Data goes beyond the limit of {most} columns. Delete some, or {more_room('columns')}."
    return Check(f"✓ At most {most} columns.", [Failure(machinery.data.is_too_wide, message)])


def _class_column(machinery: Machinery) -> Check:
    totals, columns, chosen = machinery.totals, machinery.columns, machinery.settings.target
    has_header = f"{machinery.choices.header_rows}=1"
    is_guessed = f'OR({chosen}="",{chosen}="{LAST_COLUMN}")'
    has_separator = listed(f"ISNUMBER(FIND({mark},{machinery.cells.tidied[0][0]}))" for mark in _SEPARATORS)
    failures = [
        Failure(f"{totals.width}=0", "Data is empty. Paste a table at A1."),
        Failure(
            f"AND({totals.width}=1,OR({has_separator}))",
            "Each record is all in column A of Data. Select that column, and split it with Text to Columns.",
        ),
        Failure(f"{totals.target}=0", "Data has no such class column. Pick one on Settings."),
        Failure(
            f'AND({has_header},SUMPRODUCT(({columns.heading}<>"")*1)=0)',
            "Row 1 of Data is empty. Paste the table at A1.",
        ),
        Failure(
            f"OR({totals.records}=0,AND({is_guessed},{totals.left_out}>{totals.records}))",
            "Most records have no class. Pick another class column.",
        ),
        Failure(
            f'AND({has_header},{columns.heading.pick(totals.target)}="")', "The class column has no heading in row 1."
        ),
        Failure(f"SUM({columns.used})=0", "There is nothing to predict the class from. Data needs another column."),
    ]
    return Check("✓ The class column is on Data.", failures)


def _classes(machinery: Machinery) -> Check:
    most = machinery.capacity.classes
    remedy = f"Pick another on Settings, or {more_room('classes')}."
    message = f"The class column goes beyond the limit of {most} classes. {remedy}"
    return Check(f"✓ At most {most} classes.", [Failure(f"{machinery.totals.classes}>{most}", message)])


def _values(machinery: Machinery, faults: Working) -> Check:
    def has_too_many(column: int) -> str:
        return f"{columns.used[column]}*(1-{columns.is_number[column]})*{columns.different[column]}>{most}"

    columns, most = machinery.columns, machinery.capacity.values
    message = f"{{column}} goes beyond the limit of {most} values. Ignore it on Settings, or {more_room('values')}."
    failure = column_failure(machinery, faults.column("Too many values"), has_too_many, message)
    return Check(f"✓ At most {most} values an attribute.", [failure])


def _numbers(machinery: Machinery, faults: Working) -> Check:
    stray = column_failure(
        machinery,
        faults.column("Stray text"),
        lambda column: has_stray_text(machinery, column),
        "{column} has text among its numbers. Correct it, delete any row of units, or use it as labels.",
    )
    written = column_failure(
        machinery,
        faults.column("Numbers as text"),
        write_number_shapes(machinery),
        "{column} holds numbers as text, with a unit or commas. Make them plain numbers, or use it as labels.",
    )
    return Check("✓ Numbers and labels can be told apart.", [stray, written])


def _spelling(machinery: Machinery, faults: Working) -> Check:
    columns, firsts = machinery.columns, machinery.cells.firsts

    def has(column: int, mark: str) -> str:
        in_play = f"OR({columns.candidate[column]}=1,{machinery.totals.target}={column + 1})"
        return f"AND({in_play},COUNTIF({firsts[column]},{mark})>0)"

    def differs_only_in_case(column: int) -> str:
        """Where `build` would keep them apart: if nothing else does, and in genotypes such as Aa and BB."""
        first, second, *_ = columns.labels.cells(column)
        label = f"IF({first}={GAP},{second},{first})"
        is_pair = f"AND(MOD(LEN({label}),2)=0,LEFT({label},1)=MID({label},2,1))"
        return f"AND({has(column, OTHER_CASE)},OR({columns.different[column]}-{columns.has_gaps[column]}=1,{is_pair}))"

    capitals = "{column} has labels that differ only in capitals. Rename them."
    endings = f"{{column}} has labels that differ only after {LONGEST_KEY} characters. Shorten them."
    failures = [
        column_failure(machinery, faults.column("Capitals only"), differs_only_in_case, capitals),
        column_failure(machinery, faults.column("Endings only"), lambda column: has(column, OTHER_ENDING), endings),
    ]
    return Check("✓ Each column's labels can be told apart.", failures)


def _choices(machinery: Machinery, faults: Working) -> Check:
    def is_none_of(cell: object, choices: list[str]) -> str:
        return f"AND({listed(f'{cell}<>{literal(choice)}' for choice in choices)})"

    def is_misset(column: int) -> str:
        cut_at, role = machinery.columns.cut_at[column], machinery.columns.role[column]
        return f"OR(AND(ISTEXT({cut_at}),{is_none_of(cut_at, list(CUTS))}),{is_none_of(role, ['', *Role])})"

    def is_cut_outside(column: int) -> str:
        columns, cut_at = machinery.columns, machinery.columns.cut_at[column]
        is_outside = f"OR({cut_at}<{columns.least[column]},{cut_at}>{columns.most[column]})"
        return f"AND({columns.is_dated[column]}=1,ISNUMBER({cut_at}),{is_outside})"

    settings = machinery.settings
    outside = "The cut for {column} lies outside its values. Write a date as 2024-03-15, and a time as 09:30."
    general = [
        f"{machinery.choices.criterion.number:$}=0",
        f'AND(ISTEXT({settings.max_depth}),{settings.max_depth}<>"{NO_LIMIT}")',
        f"ISTEXT({settings.min_size})",
        is_none_of(settings.cut_at, list(CUTS)),
        is_none_of(settings.first_row, list(FirstRow)),
    ]
    message = "The exception for {column} is not one of its choices, nor a number."
    failures = [
        Failure(f"OR({listed(general)})", "A setting is not one of its choices, nor a number."),
        column_failure(machinery, faults.column("Not a choice"), is_misset, message),
        column_failure(machinery, faults.column("Cut outside"), is_cut_outside, outside),
    ]
    return Check("✓ The settings are understood.", failures)


def _working(machinery: Machinery) -> Check:
    nodes = machinery.nodes
    is_lost = f"SUMIF({nodes.asks},0,{nodes.records})<>{machinery.totals.records}"
    is_whole = f"{nodes.size[0]}=SUM({nodes.exists})"
    message = "The tree is not fully worked out. Recalculate the whole workbook."
    return Check("✓ Every record reaches a leaf.", [Failure(f"IFERROR(OR({is_lost},NOT({is_whole})),TRUE)", message)])
