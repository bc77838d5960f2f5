"""Dates and times on Data. To a formula they are numbers, and only their format tells them apart.

Programs differ in what they see of a format. So no cell holds that, but only the verdict, on which they mostly agree.
CELL is volatile in Excel, so nothing but the warning may depend on any of this.
"""

import string
from collections.abc import Callable

from xltree.live_workbook.choices import DAYS_OF_A_LIFETIME
from xltree.live_workbook.machinery.layout import Machinery
from xltree.live_workbook.tables import NUMBER, Working, highest, working
from xltree.xlsx.cells import Cell
from xltree.xlsx.formulas import added, first_that_holds, listed

_DATE_WORDS = ("date", "day", "dob", "born", "month", "datum", "fecha", "data", "日期")
_YEAR_1995 = 34_700
_DATE_SHAPES = ('"*/*"', '"*:*"', '"*.??.*"', '"*. *"', '"?*-*-*"')
# Dates may be mixed with plain numbers: a code for unknown, or labels of which only some turned into dates.
_SAMPLES = {
    "Smallest": "MIN({cells})",
    "Middle": "IFERROR(SMALL({cells},INT(COUNT({cells})/2)+1),0)",
    "Largest": "MAX({cells})",
}


def write_date_signs(machinery: Machinery) -> Callable[[int], str]:
    """Gives, for a column, the condition that it seems to hold dates or times, and Settings says nothing of it."""
    columns = machinery.columns
    table = working(machinery.choices.sheet, "Three numbers of each column, and whether they are dates", columns.rows)
    is_in_play = f"OR({columns.used[0]}=1,{machinery.totals.target:$}={columns.number[0]})"
    is_judged = f'IF(AND({is_in_play},{columns.role[0]}="",ISTEXT({columns.cut_at[0]})),1,0)'
    judged, recent, lifelong = table.column("Is judged"), table.column("Likely days"), table.column("Could be days")
    judged.fill_down(is_judged)
    lifelong.fill(lambda column: f"IF({_are_days_of_a_lifetime(machinery, column)},1,0)")
    recent.fill(lambda column: f"IF({_are_recent_or_named(machinery, column)},{lifelong[column]},0)")

    verdicts = []
    for name, sample in _SAMPLES.items():
        number, row = _write_sample(machinery, table, name, sample)
        cell = machinery.data.cell(row, columns.number[0])
        code = f'IFERROR(CELL("format",{cell}),"")'
        cases = [
            (f"{judged[0]}*{row}*{number}=0", "0"),
            (f'COUNTIF({cell},"*")=1', f"IF({_has_a_dates_shape(cell, number)},1,0)"),
            (f'LEFT({code},1)="D"', "1"),
            (f'{code}="G"', f"{recent[0]}"),  # a format that the program does not know passes for General
            (f'{code}=""', f"{lifelong[0]}"),
        ]
        verdicts.append(table.column("Is a date"))
        verdicts[-1].fill_down(first_that_holds(cases, "0"))
    return lambda column: f"{added(verdict[column] for verdict in verdicts)}>0"


def _write_sample(machinery: Machinery, table: Working, name: str, sample: str) -> tuple[Cell, Cell]:
    """One number of each column, and its row on Data or 0."""
    cells, numbers, rows = machinery.cells, table.column(name, NUMBER), table.column("Row")
    numbers.fill(lambda column: sample.format(cells=f"{cells.tidied[column]}"))
    rows.fill(lambda column: highest(f"({cells.tidied[column]}={numbers[column]})*{cells.row}"))
    return numbers[0], rows[0]


def _has_a_dates_shape(cell: str, number: Cell) -> str:
    """LibreOffice's CELL knows few date formats, but there a wildcard matches a number as it is shown."""
    shapes = added(f"COUNTIF({cell},{shape})" for shape in _DATE_SHAPES)
    # A dash is also a minus sign, or part of an exponent.
    with_dash = f'IF({number}<1,0,COUNTIF({cell},"*-*"))'
    with_year = f'IFERROR(COUNTIF({cell},"*"&YEAR({number})&"*")*ISERROR(FIND(YEAR({number}),{number})),0)'
    digits = added(f'COUNTIF({cell},"*{digit}*")' for digit in string.digits)  # a month or a weekday has none
    return f"OR({shapes}+{with_dash}+{with_year}>0,{digits}=0)"


def _are_days_of_a_lifetime(machinery: Machinery, column: int) -> str:
    values, is_cut = machinery.cells.values[column], f"{machinery.columns.is_number[column]}=1"
    return f"AND({is_cut},MIN({values})>={DAYS_OF_A_LIFETIME.start},MAX({values})<{DAYS_OF_A_LIFETIME.stop})"


def _are_recent_or_named(machinery: Machinery, column: int) -> str:
    values, words = machinery.cells.values[column], machinery.columns.words[column]
    is_named = listed(f'ISNUMBER(FIND(" {word} ",{words}))' for word in _DATE_WORDS)
    are_not_round = f"MOD(MIN({values}),10)+MOD(MAX({values}),10)>0"  # as sums of money are
    return f"OR({is_named},AND(MIN({values})>={_YEAR_1995},{are_not_round}))"
