"""Rows of totals and columns of counts, spotted by the words and rules that `build` goes by."""

from xltree.live_workbook.machinery.layout import Machinery
from xltree.live_workbook.machinery.spellings import matches
from xltree.live_workbook.settings import LAST_COLUMN
from xltree.live_workbook.start import COUNT_NAME
from xltree.live_workbook.tables import NUMBER, PHRASE, WORD, Column, highest, working
from xltree.table.identifiers import DISTINCT_SHARE
from xltree.table.totals import STATISTIC_WORD, TOTAL_WORD
from xltree.xlsx.cells import Cell
from xltree.xlsx.formulas import first_that_holds, literal

_FEWEST_SUMMED = 4


def find_totals(machinery: Machinery) -> Cell:
    """The number of the last record that is a row of totals or statistics, or 0."""
    sheet, cells, records = machinery.choices.sheet, machinery.cells, machinery.records
    found = working(sheet, "A row of totals", 1)
    last = found.column("Last record")[0].set_formula(highest(f"{records.filled}*{records.number}"))

    table, number = working(sheet, "Records with one word, and otherwise numbers", records.rows), records.number[0]
    word = table.column("Word", WORD).fill_down(_only_word(machinery))
    is_unique = f"SUMPRODUCT(({cells.tidied.area:$}={word})*1)=1"
    has_gaps = f"COUNT({cells.values.along(0)})+1<{machinery.totals.width:$}"
    statistics, totals = table.column("Statistic"), table.column("Total")
    is_at_the_foot = f'AND({word}<>"",{number}>={last:$}-1)'
    statistics.fill_down(f"IF({is_at_the_foot},IF(AND({matches(STATISTIC_WORD, word)},{is_unique}),1,0),0)")
    # One full row such as Average is taken for a record, since that is an ordinary label too.
    cases = [
        (f'{word}=""', "0"),
        (matches(TOTAL_WORD, word), f"IF(OR({is_unique},{has_gaps}),{number},0)"),
        (f"AND({statistics[0]}=1,{number}={last:$})", f"IF(OR({has_gaps},SUM({statistics:$})>1),{number},0)"),
    ]
    totals.fill_down(first_that_holds(cases, "0"))
    unlabelled = f"IF(AND({last}>{_FEWEST_SUMMED},MIN({_write_sums(machinery, last)})=1),{last},0)"
    return found.column("Found")[0].set_formula(f"MAX(MAX({totals}),{unlabelled})")


def _only_word(machinery: Machinery) -> str:
    """Empty text unless just one of the record's cells holds something other than a number."""
    tidied, values = machinery.cells.tidied, machinery.cells.values
    words = f'SUMPRODUCT(({tidied.along(0)}<>"")*1)-COUNT({values.along(0)})'
    joined = "&".join(f'IF({value}="",{cell},"")' for cell, value in zip(tidied.cells(0), values.cells(0)))
    return f'IF({machinery.records.filled[0]}=0,"",IF({words}=1,{joined},""))'


def _write_sums(machinery: Machinery, last: Cell) -> Column:
    """For each column: 1 if its last cell is empty, or is the sum of those above and far larger than any."""
    cells, table = machinery.cells, working(machinery.choices.sheet, "The last record", machinery.capacity.columns)
    feet, sums = table.column("Cell", NUMBER), table.column("Could be a sum")
    feet.fill(lambda column: cells.tidied[column].pick(f"MAX(1,{last})"))

    def could_be_a_sum(column: int) -> str:
        foot, values = feet[column], cells.values[column]
        adds_up = f"AND({foot}>2*LARGE({values},2),ABS(SUM({values})-2*{foot})<={foot}/10^6)"
        cases = [(f'{foot}=""', "1"), (f"OR(ISTEXT({foot}),COUNT({values})<2)", "0"), (adds_up, "1")]
        return first_that_holds(cases, "0")

    sums.fill(could_be_a_sum)
    return sums


def find_counts(machinery: Machinery) -> Cell:
    """The number of a column that seems to say how many records each row stands for, or 0."""
    sheet, cells, records = machinery.choices.sheet, machinery.cells, machinery.records
    suspects, found = _write_suspects(machinery), working(sheet, "A column of counts", 1)
    suspect = found.column("Suspect")[0].set_formula(f"MAX({suspects})")
    table = working(sheet, "Each record without that column", records.rows)
    others, repeats = table.column("Keys", PHRASE), table.column("Repeats")
    keys = "&".join(f'"¦"&IF({suspect:$}={column},"",{key})' for column, key in enumerate(cells.keys.cells(0), 1))
    own = others.fill_down(f'IF({suspect:$}=0,"",IF({records.filled[0]}=0,"",{keys}))')
    repeats.fill_down(f'IF({own}="",0,SUMPRODUCT(({others:$}={own})*1)-1)')
    return found.column("Found")[0].set_formula(f"IF(SUM({repeats})=0,{suspect},0)")


def _write_suspects(machinery: Machinery) -> Column:
    """Whole numbers under a name such as Count, beside columns whose values repeat. Settings can clear any of them."""
    sheet, columns, totals = machinery.choices.sheet, machinery.columns, machinery.totals
    rows = f"SUM({machinery.records.filled})"
    suspects = working(sheet, "Columns that could be counts", columns.rows).column("Column")

    def suspect(column: int) -> str:
        number, chosen = column + 1, machinery.settings.target
        is_picked = f'AND({totals.target}={number},{chosen}<>"",{chosen}<>"{LAST_COLUMN}")'
        is_settled = f'OR({columns.role[column]}<>"",ISNUMBER({columns.cut_at[column]}),{is_picked})'
        are_whole = f"COUNT({machinery.cells.serials[column]})={rows},{columns.least[column]}>=0"
        most_values = f"MAX(2,{literal(DISTINCT_SHARE)}*{rows})"
        others_repeat = f"{highest(f'{columns.different}*({columns.number}<>{number})')}<={most_values}"
        fits = f"AND(NOT({is_settled}),{totals.width}>2,{are_whole},{others_repeat})"
        return f"IF({matches(COUNT_NAME, columns.name[column])},IF({fits},{number},0),0)"

    suspects.fill(suspect)
    return suspects
