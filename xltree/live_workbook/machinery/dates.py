"""Dates and times on Data. To a formula they are numbers, and only their format tells them apart."""

import string
from collections.abc import Callable
from typing import NamedTuple

from xltree.live_workbook.choices import DAYS_OF_A_LIFETIME
from xltree.live_workbook.machinery.layout import Machinery
from xltree.live_workbook.tables import NUMBER, WORD, Column, highest, working
from xltree.xlsx.cells import Cell
from xltree.xlsx.formulas import added, first_that_holds, listed

_DATE_WORDS = ("date", "day", "dob", "born", "month", "datum", "fecha", "data", "日期")
_YEAR_1995 = 34_700
_DATE_SHAPES = ('"*/*"', '"*:*"', '"*.??.*"', '"*. *"', '"?*-*-*"')


class _Probe(NamedTuple):
    """What one cell of each column shows."""

    is_date: Column
    code: Column  # CELL's for its format, or empty text in a program that has none
    is_seen: Column  # 1 where wildcards match the number as it is shown


def write_date_signs(machinery: Machinery) -> Callable[[int], str]:
    """Gives, for a column, the condition that it seems to hold dates or times, and Settings says nothing of it."""
    columns = machinery.columns
    # Dates may be mixed with plain numbers, such as a code for unknown, or labels of which only some became dates.
    probes = [
        _write_probe(machinery, "smallest", lambda cells: f"MIN({cells})"),
        _write_probe(machinery, "middle", lambda cells: f"IFERROR(SMALL({cells},INT(COUNT({cells})/2)+1),0)"),
        largest := _write_probe(machinery, "largest", lambda cells: f"MAX({cells})"),
    ]

    def seem_dates(column: int) -> str:
        is_shown_so = f"{added(probe.is_date[column] for probe in probes)}>0"
        code = largest.code[column]
        is_in_doubt = f'{largest.is_seen[column]}=0,OR({code}="",{code}="G")'
        is_guessed = f"AND({is_in_doubt},{_are_days(machinery, column, code)})"
        is_in_play = f"OR({columns.used[column]}=1,{machinery.totals.target}={column + 1})"
        is_unsettled = f'{columns.role[column]}="",ISTEXT({columns.cut_at[column]})'
        return f"AND({is_in_play},{is_unsettled},OR({is_shown_so},{is_guessed}))"

    return seem_dates


def _write_probe(machinery: Machinery, which: str, pick: Callable[[Column], str]) -> _Probe:
    columns, cells = machinery.columns, machinery.cells
    table = working(machinery.choices.sheet, f"How each column's {which} number is shown", columns.rows)
    numbers, rows = table.column("Number", NUMBER), table.column("Row")
    numbers.fill(lambda column: pick(cells.tidied[column]))
    rows.fill(lambda column: highest(f"({cells.tidied[column]}={numbers[column]})*{cells.row}"))
    on_data = machinery.data.cell(f"MAX(1,{rows[0]})", columns.number[0])
    codes, are_seen, are_dates = table.column("Format", WORD), table.column("Is seen"), table.column("Is a date")
    # CELL is volatile in Excel, so nothing but the warning may depend on it.
    code = codes.fill_down(f'IFERROR(CELL("format",{on_data}),"")')
    is_seen = are_seen.fill_down(f'IF({rows[0]}=0,0,COUNTIF({on_data},"*"))')
    cases = [(f"{rows[0]}*{numbers[0]}=0", "0"), (f'LEFT({code},1)="D"', "1"), (f"{is_seen}=0", "0")]
    are_dates.fill_down(first_that_holds(cases, f"IF({_has_a_dates_shape(on_data, numbers[0])},1,0)"))
    return _Probe(are_dates, codes, are_seen)


def _has_a_dates_shape(cell: str, number: Cell) -> str:
    """LibreOffice's CELL knows few date formats, but there a wildcard matches a number as it is shown."""
    shapes = added(f"COUNTIF({cell},{shape})" for shape in _DATE_SHAPES)
    # A dash is also a minus sign, or part of an exponent.
    with_dash = f'IF({number}<1,0,COUNTIF({cell},"*-*"))'
    with_year = f'IFERROR(COUNTIF({cell},"*"&YEAR({number})&"*")*ISERROR(FIND(YEAR({number}),{number})),0)'
    digits = added(f'COUNTIF({cell},"*{digit}*")' for digit in string.digits)  # a month or a weekday has none
    return f"OR({shapes}+{with_dash}+{with_year}>0,{digits}=0)"


def _are_days(machinery: Machinery, column: int, code: Cell) -> str:
    """A format may pass for General. So days of recent years warn, and with further cause those of a lifetime."""
    columns, values = machinery.columns, machinery.cells.values[column]
    is_named = listed(f'ISNUMBER(FIND(" {word} ",{columns.words[column]}))' for word in _DATE_WORDS)
    are_not_round = f"MOD(MIN({values}),10)+MOD(MAX({values}),10)>0"  # as sums of money are
    are_recent = f"AND(MIN({values})>={_YEAR_1995},{are_not_round})"
    are_in_a_lifetime = f"MIN({values})>={DAYS_OF_A_LIFETIME.start},MAX({values})<{DAYS_OF_A_LIFETIME.stop}"
    is_cut = f"{columns.is_number[column]}=1"
    return f'AND({is_cut},{are_in_a_lifetime},OR({code}="",{is_named},{are_recent}))'
