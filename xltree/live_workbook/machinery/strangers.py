"""A first or last row that is no record, such as a second heading or a note, guessed from its values."""

from xltree.live_workbook.machinery.layout import Machinery
from xltree.live_workbook.machinery.spellings import matches
from xltree.live_workbook.tables import highest, working
from xltree.table.header import FEWEST_TO_JUDGE
from xltree.table.totals import STATISTIC_WORD
from xltree.xlsx.cells import Cell
from xltree.xlsx.formulas import added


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
