"""Dates and times that stand on Data as text, which `build` reads and the formulas would take for labels.

A formula cannot know whether 3/4/2024 is in March, so it only warns. It errs towards that, as doubtful_numbers.py does.
"""

from collections.abc import Callable
from string import digits

from xltree.live_workbook.machinery.cell_text import GAP, is_one_of, substituted
from xltree.live_workbook.machinery.doubtful_numbers import is_taken_for_labels
from xltree.live_workbook.machinery.identifiers import has_one_of, words_in
from xltree.live_workbook.machinery.layout import Machinery
from xltree.live_workbook.machinery.search import lowest_or_zero
from xltree.live_workbook.tables import PHRASE, highest, working
from xltree.table.dates import MONTHS
from xltree.xlsx.cells import Cell
from xltree.xlsx.formulas import listed

# In a text's shape, a run of one or two digits is 9 and one of four is Y; and points and slashes are dashes.
_TO_SHAPE = [*((digit, "9") for digit in digits[:-1]), ("9999", "Y"), ("99", "9"), (".", "-"), ("/", "-")]
_DATE_SHAPES = ("Y-9-9", "9-9-Y")
_TIME_SHAPES = ("9:9", "99:9", "Y:9:", "-9:9")


def write_text_date_signs(machinery: Machinery) -> Callable[[int], str]:
    """Gives, for a column, the condition that its first or last text is a date, and Settings says nothing of it."""
    cells, columns = machinery.cells, machinery.columns
    table = working(machinery.choices.sheet, "The first and last text of each column", columns.rows)

    def are_texts(column: int) -> str:
        tidied = cells.tidied[column]
        is_known = f'({tidied}<>"")*({tidied}<>{GAP})*(1-{machinery.text.is_like_nan(tidied)})'
        return f'({cells.values[column]}="")*{is_known}'

    firsts, lasts = table.column("First"), table.column("Last")
    beyond = machinery.capacity.gap_code
    firsts.fill(lambda column: lowest_or_zero(f"{cells.number}", are_texts(column), beyond))
    lasts.fill(lambda column: highest(f"{are_texts(column)}*{cells.number}"))
    verdicts = []
    for records in (firsts, lasts):
        text = table.column("Text", PHRASE).fill_down(
            f'IF({records[0]}=0,"",LOWER({cells.tidied.pick(records[0], columns.number[0])}))'
        )
        shape = table.column("Shape", PHRASE).fill_down(substituted(text, _TO_SHAPE))
        words = table.column("Words", PHRASE).fill_down(words_in(text))
        verdicts.append(table.column("Is a date"))
        verdicts[-1].fill_down(f"IF({_is_a_date(text, shape, words)},1,0)")
    first, last = verdicts
    return lambda column: f"AND({is_taken_for_labels(machinery, column)},{first[column]}+{last[column]}>0)"


def _is_a_date(text: Cell, shape: Cell, words: Cell) -> str:
    def has(part: str) -> str:
        return f'ISNUMBER(FIND("{part}",{shape}))'

    before_the_time = f'LEFT({shape},FIND(" ",SUBSTITUTE(SUBSTITUTE({shape},"t"," "),","," ")&" ")-1)'
    has_three_pairs = listed(is_one_of(f'MID({text}&"       ",{place},1)', digits) for place in (2, 5, 8))
    is_no_version = f'OR(ISNUMBER(FIND("/",{text})),AND({has_three_pairs}))'
    with_a_year = listed(f'{before_the_time}="{date}"' for date in _DATE_SHAPES)
    in_numbers = f'{with_a_year},AND({before_the_time}="9-9-9",{is_no_version})'
    is_time = listed(f'LEFT({shape},{len(time)})="{time}"' for time in _TIME_SHAPES)
    has_minutes = f'ISNUMBER(VALUE(MID({text}&"x",FIND(":",{text}&":")+2,1)))'  # unlike 2:1
    is_a_span = listed(f'ISNUMBER(FIND("{mark}",MID({text},2,99)))' for mark in ("-", "–", "/", "to"))
    is_one_time = f"AND(OR({is_time}),{has_minutes},NOT(OR({is_a_span},{has(' 9:9')},{has(':99')})))"
    has_two_numbers = f"LEN({shape})-LEN({substituted(shape, [('9', ''), ('Y', '')])})>1"
    with_a_month = f"AND({has_two_numbers},{has_one_of(words, MONTHS)})"
    with_days = f"AND({has('9 day')},{has('9:9:9')})"  # a duration from Python
    has_a_zone = (
        f'OR({has("9+")},{has(" +Y")},{has("t+")},NOT(OR(RIGHT({shape},1)="9",RIGHT({shape},1)="Y",{has("m")})))'
    )
    return f"AND(OR({in_numbers},{is_one_time},{with_a_month},{with_days}),NOT({has_a_zone}))"
