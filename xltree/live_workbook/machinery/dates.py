"""Dates and times on Data. To a formula they are numbers, and only their format tells them apart."""

from collections.abc import Callable

from xltree.live_workbook.choices import DAYS_OF_A_LIFETIME
from xltree.live_workbook.machinery.layout import Machinery
from xltree.live_workbook.tables import NUMBER, WORD, highest, working
from xltree.xlsx.cells import Cell
from xltree.xlsx.formulas import added, listed

_DATE_WORDS = ("date", "day", "dob", "born", "month", "datum", "fecha", "data", "日期")
_YEAR_1995 = 34_700
_DATE_SHAPES = ('"*/*"', '"*-*"', '"*.??.*"', '"*. *"')


def write_date_signs(machinery: Machinery) -> Callable[[int], str]:
    """Gives, for a column, the condition that it seems to hold dates or times, and Settings says nothing of it."""
    columns, cells = machinery.columns, machinery.cells
    table = working(machinery.choices.sheet, "How each column's largest number is shown", columns.rows)
    # The largest, since that is the date among labels such as 1, 2 and 3-5 which were pasted as numbers and dates.
    largest, rows = table.column("Number", NUMBER), table.column("Row")
    largest.fill(lambda column: f"MAX({cells.tidied[column]})")
    rows.fill(lambda column: f"MAX(1,{highest(f'({cells.tidied[column]}={largest[column]})*{cells.row}')})")
    on_data, formats, shapes = (
        machinery.data.cell(rows[0], columns.number[0]),
        table.column("Format", WORD),
        table.column("Like a date"),
    )
    # CELL is volatile in Excel, so nothing but the warning may depend on it.
    formats.fill_down(f'IFERROR(CELL("format",{on_data}),"")')
    shapes.fill_down(f"IFERROR({_date_shapes(on_data, largest[0])},0)")

    def seem_dates(column: int) -> str:
        is_shown_so = f'OR(LEFT({formats[column]},1)="D",{shapes[column]}>0)'
        is_guessed = _are_days(machinery, column, is_format_unknown=f'{formats[column]}=""')
        is_in_play = f"OR({columns.used[column]}=1,{machinery.totals.target}={column + 1})"
        is_unsettled = f'{columns.role[column]}="",ISTEXT({columns.cut_at[column]})'
        return f"AND({is_in_play},{is_unsettled},{largest[column]}>0,OR({is_shown_so},{is_guessed}))"

    return seem_dates


def _date_shapes(cell: str, number: Cell) -> str:
    """LibreOffice's CELL knows few date formats, but there a wildcard matches a number as it is shown."""
    as_date = added(f"COUNTIF({cell},{shape})" for shape in (*_DATE_SHAPES, f'"*"&YEAR({number})&"*"'))
    return f'COUNTIF({cell},"*:*")+IF({number}<1,0,{as_date})'


def _are_days(machinery: Machinery, column: int, is_format_unknown: str) -> str:
    """For a format that neither way recognises: days of recent years, or with further cause those of a lifetime."""
    columns, values = machinery.columns, machinery.cells.values[column]
    is_named = listed(f'ISNUMBER(FIND(" {word} ",{columns.words[column]}))' for word in _DATE_WORDS)
    are_not_round = f"MOD(MIN({values}),10)+MOD(MAX({values}),10)>0"  # as sums of money are
    are_recent = f"AND(MIN({values})>={_YEAR_1995},{are_not_round})"
    are_in_a_lifetime = f"MIN({values})>={DAYS_OF_A_LIFETIME.start},MAX({values})<{DAYS_OF_A_LIFETIME.stop}"
    is_cut = f"{columns.is_number[column]}=1"
    return f"AND({is_cut},{are_in_a_lifetime},OR({is_format_unknown},{is_named},{are_recent}))"
