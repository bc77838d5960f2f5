"""Dates and times on Data. To a formula they are numbers, and only their format tells them apart.

Programs differ in what they see of a format. So no cell holds that, but only the verdict, on which they mostly agree.
CELL is volatile in Excel, so nothing but the warning may depend on any of this.
"""

from dataclasses import dataclass

from xltree.live_workbook.choices import DAYS_OF_A_LIFETIME, Role
from xltree.live_workbook.machinery.identifiers import has_one_of
from xltree.live_workbook.machinery.layout import Machinery
from xltree.live_workbook.tables import NUMBER, Column, Working, highest, working
from xltree.xlsx.cells import Cell
from xltree.xlsx.formulas import added, first_that_holds, literal

_DATE_WORDS = ("date", "day", "dob", "born", "month", "datum", "fecha", "data", "日期")
_YEAR_1995 = 34_700
# A smaller number is less than a year of days, and a larger one is past the year 9999.
_FEWEST_DAYS, _MOST_DAYS = 367, 2_958_465
_TIME_SHAPES = ("*?:??*", "* AM", "* PM", "*?h??", "*/*/*", "?*-*-*", "??.??.??*")
_UNITS_IN_A_DAY = (24, 1_440, 86_400)  # a duration can be shown as just its hours, minutes or seconds
# Dates may be mixed with plain numbers: a code for unknown, or labels of which only some turned into dates.
_SAMPLES = {
    "Smallest": "MIN({cells})",
    "Middle": "IFERROR(SMALL({cells},INT(COUNT({cells})/2)+1),0)",
    "Last day": f'IFERROR(SMALL({{cells}},COUNTIF({{cells}},"<{DAYS_OF_A_LIFETIME.stop}")),0)',
    "Largest": "MAX({cells})",
}


@dataclass(frozen=True)
class DateSigns:
    """Each method gives a condition on a column."""

    machinery: Machinery
    samples: Column  # how many of its sampled numbers could be judged
    dates: Column  # and how many of those are shown as dates or times

    def are_unannounced(self, column: int) -> str:
        return f'AND({self.dates[column]}>0,{self.machinery.columns.role[column]}="")'

    def are_the_classes(self, column: int) -> str:
        return f"AND({self.dates[column]}>0,{self.machinery.totals.target}={column + 1})"

    def are_not_as_announced(self, column: int) -> str:
        """As with 2024 among dates, or 5 among times, which `build` refuses."""
        columns, values = self.machinery.columns, self.machinery.cells.values[column]
        are_mixed = f"AND({self.dates[column]}>0,{self.dates[column]}<{self.samples[column]})"
        has_a_time = f'COUNTIFS({values},">=0",{values},"<1")>0'
        has_a_date = f"{columns.most[column]}>={DAYS_OF_A_LIFETIME.start}"
        is_other = f'IF({columns.role[column]}="{Role.DATES}",{has_a_time},{has_a_date})'
        return f"AND({columns.is_dated[column]}*{columns.is_number[column]}=1,OR({are_mixed},{is_other}))"


def write_date_signs(machinery: Machinery) -> DateSigns:
    """A column is judged unless Settings says that it holds numbers or labels."""
    columns = machinery.columns
    table = working(machinery.choices.sheet, "Some numbers of each column, and whether they are dates", columns.rows)
    is_in_play = f"OR({columns.used[0]}=1,{machinery.totals.target:$}={columns.number[0]})"
    is_judged = f'IF(AND({is_in_play},OR({columns.role[0]}="",{columns.is_dated[0]}=1)),1,0)'
    judged, recent, lifelong = table.column("Is judged"), table.column("Likely days"), table.column("Could be days")
    judged.fill_down(is_judged)
    lifelong.fill(lambda column: f"IF({_are_days_of_a_lifetime(machinery, column)},1,0)")
    recent.fill(lambda column: f"IF({_are_recent_or_named(machinery, column)},{lifelong[column]},0)")

    verdicts, are_sampled = [], []
    for name, sample in _SAMPLES.items():
        number, row = _write_sample(machinery, table, name, sample)
        cell = machinery.data.cell(row, columns.number[0])
        code = f'IFERROR(CELL("format",{cell}),"")'
        cases = [
            (f"{judged[0]}*{row}*{number}=0", "0"),
            (f'LEFT({code},1)="D"', "1"),
            (f'COUNTIF({cell},"*")=1', f"IF({_looks_like_a_date(cell, number)},1,0)"),
            (f'{code}="G"', f"{recent[0]}"),  # a format that the program does not know passes for General
            (f'{code}=""', f"{lifelong[0]}"),
        ]
        are_sampled.append(f"IF({row}*{number}=0,0,1)")
        verdicts.append(table.column("Is a date"))
        verdicts[-1].fill_down(first_that_holds(cases, "0"))
    signs = DateSigns(machinery, table.column("Sampled"), table.column("Dates"))
    signs.samples.fill_down(added(are_sampled))
    signs.dates.fill_down(added(verdict[0] for verdict in verdicts))
    return signs


def _write_sample(machinery: Machinery, table: Working, name: str, sample: str) -> tuple[Cell, Cell]:
    """One number of each column, and its row on Data or 0."""
    cells, numbers, rows = machinery.cells, table.column(name, NUMBER), table.column("Row")
    numbers.fill(lambda column: sample.format(cells=f"{cells.tidied[column]}"))
    rows.fill(lambda column: highest(f"({cells.tidied[column]}={numbers[column]})*{cells.row}"))
    return numbers[0], rows[0]


def _looks_like_a_date(cell: str, number: Cell) -> str:
    """LibreOffice's CELL knows few date formats, but there a wildcard matches a number as it is shown."""

    def shows(pattern: str) -> str:
        return f"COUNTIF({cell},{pattern})"

    def starts_with(text: str) -> str:
        return shows(f'{text}&"*"')

    def digits_of(whole: str) -> str:
        """In order, with anything between them."""
        return "&".join(['"*"', *(f'MID({whole},{place + 1},1)&"*"' for place in range(len(str(_MOST_DAYS))))])

    size = f"ABS({number})"
    # In whatever format, a date shows the digits of its number of days only by chance.
    as_itself = added(map(shows, [digits_of(f"INT({size})"), digits_of(f"ROUND({size},0)"), '"*E+*"']))
    # Some countries write a time as 13.00, which no fraction of 1 looks like.
    with_a_point = added(shows(f'"{tens}?{mark}??"') for tens in range(3) for mark in ".,")
    durations = (f"ROUND({size}*{units},0)" for units in _UNITS_IN_A_DAY)
    in_one_unit = [f"({duration}>1)*{starts_with(duration)}" for duration in durations]
    as_a_time = added([*map(shows, map(literal, _TIME_SHAPES)), f"({size}<1)*({with_a_point})", *in_one_unit])
    return f"IF({size}<{_FEWEST_DAYS},{as_a_time}>0,AND({size}<={_MOST_DAYS},{as_itself}=0))"


def _are_days_of_a_lifetime(machinery: Machinery, column: int) -> str:
    columns, days = machinery.columns, DAYS_OF_A_LIFETIME
    return (
        f"AND({columns.is_number[column]}=1,{columns.least[column]}>={days.start},{columns.most[column]}<{days.stop})"
    )


def _are_recent_or_named(machinery: Machinery, column: int) -> str:
    least, most = machinery.columns.least[column], machinery.columns.most[column]
    is_named = has_one_of(machinery.columns.words[column], _DATE_WORDS)
    are_not_round = f"MOD({least},10)+MOD({most},10)>0"  # as sums of money are
    return f"OR({is_named},AND({least}>={_YEAR_1995},{are_not_round}))"
