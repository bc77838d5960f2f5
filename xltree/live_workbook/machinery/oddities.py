"""What `build` can see and formulas cannot: a row that is no record, and dates. Both are guessed from the values."""

from xltree.live_workbook.machinery.layout import Machinery
from xltree.live_workbook.machinery.spellings import matches
from xltree.live_workbook.tables import highest, working
from xltree.table.header import FEWEST_TO_JUDGE
from xltree.table.totals import STATISTIC_WORD
from xltree.xlsx.cells import Cell
from xltree.xlsx.formulas import added, listed

_DATE_WORDS = ("date", "day", "dob", "born", "month", "datum", "fecha", "data", "日期")
# As a spreadsheet numbers the days.
_YEAR_1920, _YEAR_1995, _YEAR_2040 = 7_306, 34_700, 51_136


def find_stranger(machinery: Machinery) -> Cell:
    """The number of a first or last record that has a class of its own, and nothing else of a record's; or 0."""
    sheet, cells, records = machinery.choices.sheet, machinery.cells, machinery.records
    table, target = working(sheet, "The first record and the last two", 3), f"{machinery.totals.target:$}"
    numbers, shared, strangers = table.column("Record"), table.column("Like others"), table.column("Is odd")
    last = highest(f"{records.counts:$}*{records.number:$}")
    for row, formula in enumerate(["1", f"MAX(1,{last}-1)", f"MAX(1,{last})"]):
        numbers[row].set_formula(formula)
    number = numbers[0]

    def is_like_others(column: int) -> str:
        cell, is_repeated = (
            cells.tidied[column].pick(number),
            f"{cells.keys[column]:$}={cells.keys[column].pick(number)}",
        )
        could_be_usual = f"OR(ISNUMBER({cells.values[column].pick(number)}),SUMPRODUCT(({is_repeated})*1)>1)"
        return f'IF(OR({cell}="",{target}={column + 1}),0,IF({could_be_usual},1,0))'

    alike = shared.fill_down(added(map(is_like_others, range(machinery.capacity.columns))))
    is_alone = f"SUMPRODUCT(({records.actual:$}={records.actual.pick(number)})*1)=1"
    value = cells.values.pick(number, target)
    is_a_mean = f"IF(ISNUMBER({value}),{value}<>INT({value}),FALSE)"
    is_unlike = f"AND({machinery.totals.records:$}>{FEWEST_TO_JUDGE},OR({alike}=0,{is_a_mean}))"
    is_named = f"AND({number}>1,{matches(STATISTIC_WORD, cells.tidied.pick(number, target))})"
    is_judged = f"AND({records.counts.pick(number)}=1,{is_alone})"
    strangers.fill_down(f"IF({is_judged},IF(OR({is_unlike},{is_named}),{number},0),0)")
    return working(sheet, "A row that is no record", 1).column("Found")[0].set_formula(f"MAX({strangers})")


def may_hold_dates(machinery: Machinery, column: int) -> str:
    """Numbers that are all days of recent years; or of a lifetime, under a name such as Date. Settings can clear it."""
    columns, values = machinery.columns, machinery.cells.values[column]
    is_named = listed(f'ISNUMBER(FIND(" {word} ",{columns.words[column]}))' for word in _DATE_WORDS)
    are_not_round = f"MOD(MIN({values}),10)+MOD(MAX({values}),10)>0"  # as sums of money are
    are_recent = f"AND(MIN({values})>={_YEAR_1995},{are_not_round})"
    are_days = f"IF(OR({is_named}),MIN({values})>={_YEAR_1920},{are_recent}),MAX({values})<{_YEAR_2040}"
    is_settled = f'OR({columns.role[column]}<>"",ISNUMBER({columns.cut_at[column]}))'
    return f"AND({columns.used[column]}*{columns.is_number[column]}=1,NOT({is_settled}),{are_days})"
