"""Reads whatever is pasted on Data: each column's kind and values, and a code for every cell."""

from xltree.choices import Statistic
from xltree.live_workbook.machinery.layout import Machinery
from xltree.live_workbook.settings import LAST_COLUMN
from xltree.live_workbook.start import SHOWN_DECIMALS, Role
from xltree.table.identifiers import MEASURES
from xltree.table.statistics import SAFE_DIGITS
from xltree.xlsx.formulas import listed

GAP = '"?"'
# Keys start with a mark, so that no program reads one as a number, a date or a comparison.
_GAP_KEY = '":¿"'
_LOOK_ALIKES = {" ": "", "*": "∗", "?": "¿", "~": "∼"}


def write_reading(machinery: Machinery) -> None:
    _write_totals(machinery)
    for column in range(machinery.capacity.columns):
        for row in range(machinery.capacity.records):
            _write_cell(machinery, row, column)
        _write_contents(machinery, column)
        _write_kind(machinery, column)
        _write_values(machinery, column)
    for row in range(machinery.capacity.records):
        _write_record(machinery, row)


def as_text(cell: object) -> str:
    """A boolean would otherwise be spelt in the program's language, or as a number."""
    return f'IF(ISLOGICAL({cell}),IF({cell},"TRUE","FALSE"),TRIM({cell}&""))'


def column_named(machinery: Machinery, cell: object) -> str:
    """0 for no column. MATCH would take ? and * in a name for wildcards."""
    columns = machinery.columns
    return f"SUMPRODUCT(({columns.name:$}={as_text(cell)})*({columns.filled:$}>0)*{columns.number:$})"


def _magnitude(size: str) -> str:
    return f"IF({size}=0,0,INT(LOG({size},10)))"


def _write_totals(machinery: Machinery) -> None:
    totals, columns, records, chosen = machinery.totals, machinery.columns, machinery.records, machinery.settings.target
    totals.width.set_formula(f"MAX({columns.filled})")
    is_last = f'OR({chosen}="",{chosen}="{LAST_COLUMN}")'
    totals.target.set_formula(f"IF({is_last},{totals.width},{column_named(machinery, chosen)})")
    totals.classes.set_formula(f"IF({totals.target}=0,0,{columns.different.pick(totals.target)})")
    totals.records.set_formula(f"SUM({records.counts})")
    totals.left_out.set_formula(f"SUM({records.filled})-{totals.records}")
    choices = machinery.class_choices
    choices[0].set(LAST_COLUMN)
    choices.fill(lambda row: f"{columns.name[row - 1]}", range(1, choices.rows))
    chosen.sheet.offer(chosen.area, choices.area)
    for code, cell in enumerate(machinery.class_names.cells(0), 1):
        cell.set_formula(f'IF({code}>{totals.classes:$},"",{columns.labels.pick(f"{totals.target:$}", code)})')


def _write_cell(machinery: Machinery, row: int, column: int) -> None:
    """One cell of Data: tidied, as a key, whether it is the first with that key, and its code."""
    records, columns = machinery.records, machinery.columns
    number, keys = f"{records.number[row]:$c}", f"{records.keys[column]:$}"
    cell = records.cells[column][row].set_formula(_tidied(f"INDEX({machinery.pasted:$},{number}+1,{column + 1})"))

    safe = f"{cell}"
    for wildcard, look_alike in _LOOK_ALIKES.items():
        safe = f'SUBSTITUTE({safe},"{wildcard}","{look_alike}")'
    worded = f'IF({cell}="",{_GAP_KEY},":"&LEFT({safe},200))'
    is_unused = f"{columns.filled[column]:$}*{records.counts[row]:$c}=0"
    key = records.keys[column][row].set_formula(f'IF({is_unused},"",IF(ISNUMBER({cell}),{cell},{worded}))')

    first = f"MATCH({key},{keys},0)"
    repeat = f'IF(EXACT({key},INDEX({keys},{first})),"","case")'
    records.firsts[column][row].set_formula(f'IF({key}="","",IF({first}={number},{number},{repeat}))')

    by_number = f"IF(ISNUMBER({key}),IF({key}<={columns.cut[column]:$},1,2),3)"
    by_label = f"IFERROR(MATCH({key},{columns.keys.along(column):$},0),0)"
    records.codes[column][row].set_formula(f'IF({key}="",0,IF({columns.is_number[column]:$}=1,{by_number},{by_label}))')


def _tidied(raw: str) -> str:
    # Text that spells a number exactly is that number, but 007 and 10-14 stay text.
    text = f'IF(IFERROR(VALUE({raw})*1&""={raw},FALSE),VALUE({raw}),TRIM(SUBSTITUTE({raw},"\xa0"," ")))'
    known = f'IF(OR(TRIM({raw})="",EXACT(TRIM({raw}),"NA"),TRIM({raw})="N/A"),{GAP},{text})'
    tidy = f'IF(ISLOGICAL({raw}),IF({raw},"TRUE","FALSE"),IF(ISNUMBER({raw}),{raw},{known}))'
    return f'IF(ISBLANK({raw}),"",IFERROR({tidy},"#N/A"))'


def _header_cell(machinery: Machinery, column: int) -> str:
    return f"INDEX({machinery.pasted:$},1,{machinery.columns.number[column]})"


def _heading(machinery: Machinery, column: int) -> str:
    return f'IFERROR({as_text(_header_cell(machinery, column))},"#N/A")'


def _gaps(machinery: Machinery, column: int) -> str:
    return f"COUNTIF({machinery.records.keys[column]},{_GAP_KEY})"


def _write_contents(machinery: Machinery, column: int) -> None:
    """A column's name, and how much it holds."""
    columns, records, heading = machinery.columns, machinery.records, _heading(machinery, column)
    number = columns.number[column].set(column + 1)
    below = f'SUMPRODUCT(({records.cells[column]}<>"")*1)'
    cells = columns.cells[column].set_formula(f"IF(ISBLANK({_header_cell(machinery, column)}),0,1)+{below}")
    filled = columns.filled[column].set_formula(f"IF({cells}>0,{number},0)")
    is_repeat = f"SUMPRODUCT(({columns.name.part(range(column))}={heading})*1)>0" if column else "FALSE"
    columns.name[column].set_formula(f'IF({filled}=0,"",IF(OR({heading}="",{is_repeat}),"Column "&{number},{heading}))')
    columns.known[column].set_formula(f"IF({filled}=0,0,{machinery.totals.records:$}-{_gaps(machinery, column)})")
    columns.numbers[column].set_formula(f"COUNT({records.keys[column]})")
    columns.different[column].set_formula(f"COUNT({records.firsts[column]})")


def _write_kind(machinery: Machinery, column: int) -> None:
    """Whether a column is split on, and into how many branches."""
    columns, known, role = machinery.columns, machinery.columns.known[column], machinery.settings.columns.role[column]
    is_class = f"{columns.number[column]}={machinery.totals.target:$}"
    is_labels = f'OR({known}=0,{columns.numbers[column]}<{known},{is_class},{role}="{Role.LABELS}")'
    is_number = columns.is_number[column].set_formula(f"IF({is_labels},0,1)")
    candidate = columns.candidate[column].set_formula(f'IF(OR({known}=0,{is_class},{role}="{Role.IGNORE}"),0,1)')

    is_judged = f'AND({candidate}=1,OR({role}="",{role}="{Role.AUTOMATIC}"))'
    identifier = columns.identifier[column]
    identifier.set_formula(f"IF({is_judged},IF({_looks_like_identifier(machinery, column)},1,0),0)")
    from_here_on = columns.candidate.part(range(column, columns.rows))
    is_all_there_is = f"AND(SUM({columns.candidate:$})=SUM({columns.identifier:$}),SUM({from_here_on})=1)"
    used = columns.used[column].set_formula(f"IF(OR({identifier}=0,{is_all_there_is}),{candidate},0)")

    keys, cut_at = machinery.records.keys[column], machinery.settings.columns.cut_at[column]
    decimals = f"{SAFE_DIGITS}-{_magnitude(f'MAX(MAX({keys}),-MIN({keys}))')}"
    statistic = f'ROUND(IF({cut_at}="{Statistic.MEDIAN}",MEDIAN({keys}),AVERAGE({keys})),{decimals})'
    columns.cut[column].set_formula(f'IF({is_number}=0,"",IF(ISNUMBER({cut_at}),{cut_at},{statistic}))')
    branches = f"IF({is_number}=1,2+({_gaps(machinery, column)}>0),{columns.different[column]})"
    columns.branches[column].set_formula(f"{used}*{branches}")
    columns.rows_to_here[column].set_formula(f"SUM({columns.branches.part(range(column + 1))})")


def _looks_like_identifier(machinery: Machinery, column: int) -> str:
    columns, records = machinery.columns, machinery.records
    name, known, keys = columns.name[column], columns.known[column], records.keys[column]
    distinct = f"({columns.different[column]}-({_gaps(machinery, column)}>0))"
    whole_run = f"AND(MAX({keys})-MIN({keys})={known}-1,SUM({keys})={known}*(MIN({keys})+MAX({keys}))/2)"
    numbers = records.number
    in_order = f"SUMPRODUCT({keys},{numbers})=SUMPRODUCT({records.counts},{numbers},{numbers}+MIN({keys})-1)"
    is_named = f'OR(RIGHT(" "&{name},3)=" ID",{name}="No",{name}="#",{_heading(machinery, column)}="")'
    is_measure = listed(f'{name}="{word}"' for word in MEASURES)
    counts_up = f"AND({whole_run},OR({in_order},AND({known}>=6,MIN({keys})<=1)),NOT(OR({is_measure})))"
    as_numbers = f"AND({known}>=3,{distinct}={known},OR({is_named},{counts_up}))"
    as_labels = f"AND({known}>=6,{distinct}>=0.9*{known})"
    return f"IF({columns.is_number[column]}=1,{as_numbers},{as_labels})"


def _write_values(machinery: Machinery, column: int) -> None:
    columns, records = machinery.columns, machinery.records
    cut, different = columns.cut[column], columns.different[column]
    shown = f"ROUND({cut},{SHOWN_DECIMALS}-MIN(0,{_magnitude(f'ABS({cut})')}))"
    missing = f'IF({columns.known[column]}<{machinery.totals.records:$},{GAP},"")'
    sides = [f'"<= "&{shown}', f'"> "&{shown}', missing]
    for code, (key, label) in enumerate(zip(columns.keys.cells(column), columns.labels.cells(column)), 1):
        first_row = f"SMALL({records.firsts[column]:$},{code})"
        key.set_formula(f'IF({code}>{different:$},"",{records.keys[column].pick(first_row)})')
        side = sides[code - 1] if code <= len(sides) else '""'
        text = f'IF({key}={_GAP_KEY},{GAP},{records.cells[column].pick(first_row)}&"")'
        label.set_formula(f'IF({columns.is_number[column]:$}=1,{side},IF({code}>{different:$},"",{text}))')


def _write_record(machinery: Machinery, row: int) -> None:
    records, used, target = machinery.records, machinery.columns.used, f"{machinery.totals.target:$}"
    records.number[row].set(row + 1)
    records.filled[row].set_formula(f'IF(SUMPRODUCT(({records.cells.along(row)}<>"")*1)>0,1,0)')
    label = records.cells.along(row).item(target)
    counts = records.counts[row].set_formula(f'IF({target}=0,0,IF(OR({label}="",{label}={GAP}),0,1))')
    records.actual[row].set_formula(f"IF({counts}=0,0,{records.codes.along(row).item(target)})")
    joined = "&".join(f'":"&{used[column]:$}*{code}' for column, code in enumerate(records.codes.cells(row)))
    all_codes = records.all_codes[row].set_formula(f'IF({counts}=0,"",{joined})')
    # Records that agree on every attribute share a pattern. A node with only one pattern cannot be divided.
    pattern = records.pattern[row].set_formula(f"IF({counts}=0,0,MATCH({all_codes},{records.all_codes:$},0))")
    records.pattern_squared[row].set_formula(f"{pattern}^2")
