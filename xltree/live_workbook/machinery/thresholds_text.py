"""A threshold as it is shown: as a number, or as a date or time where Settings says that its column holds those."""

from xltree.live_workbook.choices import Role
from xltree.live_workbook.machinery.columns import magnitude
from xltree.live_workbook.machinery.layout import Machinery
from xltree.live_workbook.tables import NUMBER, PHRASE, WORD, Column, Working
from xltree.quantities import FIRST_DAY_SHOWN, Precision
from xltree.xlsx.cells import Cell


def spelt(number: object, as_date: object) -> str:
    """`as_date` is a cell from `write_as_dates`.

    Each program writes a very small number in its own way, so this writes it as Python does: 4.5e-05.
    """
    power = magnitude(f"ABS({number})")
    small = f'ROUND({number}/10^{power},14)&IF({power}>-10,"e-0","e-")&ABS({power})'
    return f'IF({as_date}<>"",{as_date},IF({power}<-4,{small},{number}))'


def write_as_dates(machinery: Machinery, table: Working, column: object, number: object) -> Column:
    """Each row's number as `Quantity.spell` gives it, or else empty text. `column` and `number` are the first row's."""
    role = table.column("Shown", WORD).fill_down(f'IF(ISNUMBER({number}),{machinery.columns.role.pick(column)},"")')
    is_date = f'IF({role}="{Role.DATES}",{number}>={FIRST_DAY_SHOWN},FALSE)'
    in_full = f"ROUND(ABS({number})*{Precision.DAY},0)"
    total = table.column("Milliseconds", WORD).fill_down(f'IF(OR({is_date},{role}="{Role.TIMES}"),{in_full},"")')
    days = f'IF({role}="{Role.DATES}",INT({total}/{Precision.DAY}),0)'
    day = table.column("Day", NUMBER).fill_down(f'IF({total}="","",{days})')
    rest = table.column("Less the day", NUMBER).fill_down(f'IF({total}="","",{total}-{day}*{Precision.DAY})')
    date = f'YEAR({day})&"-"&{_padded(f"MONTH({day})")}&"-"&{_padded(f"DAY({day})")}'
    before_clock = f'IF({day}>0,{date}&" ",IF({number}<0,"-",""))'
    texts = table.column("As a date", PHRASE)
    texts.fill_down(f'IF({total}="","",IF(AND({day}>0,{rest}=0),{date},{before_clock}&{_clock(rest)}))')
    return texts


def _clock(milliseconds: Cell) -> str:
    hours = f"INT({milliseconds}/{60 * Precision.MINUTE})"
    minutes, seconds = (f"MOD(INT({milliseconds}/{unit}),60)" for unit in (Precision.MINUTE, Precision.SECOND))
    thousandths = f"MOD({milliseconds},{Precision.SECOND})"
    fraction = f'IF({thousandths}=0,"","."&{_padded(thousandths, 3)})'
    finer = f'IF({seconds}+{thousandths}=0,"",":"&{_padded(seconds)}&{fraction})'
    return f'IF({hours}<10,"0","")&{hours}&":"&{_padded(minutes)}&{finer}'


def _padded(whole: str, digits: int = 2) -> str:
    return f'RIGHT("00"&{whole},{digits})'
