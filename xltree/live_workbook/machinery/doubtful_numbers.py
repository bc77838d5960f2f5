"""Columns that the formulas would take for labels, where `build` would read numbers or refuse.

Both tests err towards a warning, since Settings can always say that a column holds labels.
"""

from collections.abc import Callable
from string import digits, printable

from xltree.live_workbook.machinery.cell_text import GAP, has_leading_zero, is_one_of, substituted
from xltree.live_workbook.machinery.columns import said_to_be_labels
from xltree.live_workbook.machinery.layout import Machinery
from xltree.live_workbook.tables import WORD, working
from xltree.table.raw_column import FEWEST_NUMBERS, MOST_STRAYS
from xltree.xlsx.cells import Cell
from xltree.xlsx.formulas import first_that_holds

_FEWEST_WITH_A_UNIT = 6
_SIGNS = "$€£¥₹%"
_NO_NUMBER, _A_NUMBER = '"×"', '"#"'


def is_taken_for_labels(machinery: Machinery, column: int) -> str:
    columns = machinery.columns
    unasked = f"NOT({said_to_be_labels(machinery, column)})"
    return f"{columns.candidate[column]}=1,{columns.all_numbers[column]}=0,{unasked}"


def has_stray_text(machinery: Machinery, column: int) -> str:
    columns, cells = machinery.columns, machinery.cells
    different_numbers = f'COUNTIFS({cells.firsts[column]},">0",{cells.values[column]},"<1E+99")'
    strays = f"{columns.known[column]}-{columns.no_numbers[column]}-{columns.numbers[column]}"
    are_few = f"{strays}<={MOST_STRAYS}*SUM({machinery.records.filled})"
    return f"AND({is_taken_for_labels(machinery, column)},{different_numbers}>={FEWEST_NUMBERS},{are_few})"


def write_number_shapes(machinery: Machinery) -> Callable[[int], str]:
    """Gives, for a column, the condition that its labels are all numbers such as 1,5 or $20, or all such as 60K."""
    columns, count = machinery.columns, machinery.capacity.labels
    table = working(columns.sheet, "Labels that look like numbers", columns.rows)
    shapes, bare, units = (table.columns(heading, count, WORD) for heading in ("Shape", "Unsigned", "Unit"))
    for place, label in enumerate(columns.labels.cells(0)):
        text = bare[place].fill_down(f'SUBSTITUTE(IF(LEFT({label},1)="-",MID({label},2,99),{label})," ","")')
        unit = units[place].fill_down(substituted(text, ((char, "") for char in f"{digits}.,'")))
        shapes[place].fill_down(_shape(text, unit))

    def are_numbers(column: int) -> str:
        along, (first, second, *_) = shapes.along(column), shapes.cells(column)
        shape, known = f'IF({first}="",{second},{first})', f'SUMPRODUCT(({along}<>"")*1)'
        are_alike = f"{known}>0,{shape}<>{_NO_NUMBER},SUMPRODUCT(({along}={shape})*1)={known}"
        are_enough = f"OR({shape}={_A_NUMBER},{known}>=MIN({_FEWEST_WITH_A_UNIT},{count - 1}))"
        return f"AND({is_taken_for_labels(machinery, column)},{are_alike},{are_enough})"

    return are_numbers


def _shape(text: Cell, unit: Cell) -> str:
    """Empty for no label. A number gives its mark, and any unit after it."""
    plain_characters = "".join(char for char in printable if char.isprintable() and char not in _SIGNS)
    follows = f"AND(RIGHT({text},LEN({unit}))={unit},{is_one_of(f'LEFT({text},1)', digits)})"
    leads = f"AND(LEFT({text},1)={unit},NOT({is_one_of(f'{unit}', plain_characters)}))"
    cases = [
        (f'OR({text}="",{text}={GAP})', '""'),
        (f"OR({text}={unit},{has_leading_zero(text)},NOT(OR({follows},{leads})))", _NO_NUMBER),
        (is_one_of(f"{unit}", _SIGNS), _A_NUMBER),
    ]
    return first_that_holds(cases, f"{_A_NUMBER}&{unit}")
