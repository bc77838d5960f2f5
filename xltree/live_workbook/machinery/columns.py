"""Each column of Data: its name, what Settings says of it, its kind, and its labels."""

from xltree.choices import Thresholds
from xltree.live_workbook.choices import BETWEEN_LABELS, Role
from xltree.live_workbook.machinery.cell_text import GAP, GAP_KEY, LIKE_NAN, as_text, label_key
from xltree.live_workbook.machinery.identifiers import looks_like_identifier, words_in
from xltree.live_workbook.machinery.layout import Machinery
from xltree.live_workbook.pasted import Pasted
from xltree.live_workbook.settings import LAST_COLUMN
from xltree.live_workbook.tables import Column, highest
from xltree.table.statistics import DATE_DECIMALS, HAIR, SAFE_DIGITS
from xltree.xlsx.formulas import added, listed, literal

# In place of a first record's number, for a key that only records without a class have.
UNCOUNTED = '"no class"'
# In place of a serial number, for a value with more digits than its column's statistics keep.
LONG = '"long"'


def write_columns(machinery: Machinery) -> None:
    _write_totals(machinery)
    machinery.columns.number.count_up()
    for code, cell in enumerate(machinery.label_codes.cells(0), 1):
        cell.set(code)
    for column in range(machinery.capacity.columns):
        _write_name(machinery, column)
        _write_exception(machinery, column)
        _write_contents(machinery, column)
        _write_use(machinery, column)
        _write_labels(machinery, column)


def column_named(machinery: Machinery, cell: object) -> str:
    """0 for no column. MATCH would take ? and * in a name for wildcards."""
    columns = machinery.columns
    return f"SUMPRODUCT(({columns.name:$}={as_text(cell)})*{columns.filled:$})"


def heading(machinery: Machinery, pasted: Pasted, column: int) -> str:
    return f'IF({machinery.choices.header_rows:$}=0,"",IFERROR({as_text(pasted.cell(1, column + 1))},"#N/A"))'


def distinct_name(headings: Column, column: int) -> str:
    """A column's heading, or its number where that is empty or repeats an earlier one."""
    own = headings[column]
    is_repeat = f"SUMPRODUCT(({headings.part(range(column))}={own})*1)>0" if column else "FALSE"
    return f'IF(OR({own}="",{is_repeat}),"Column {column + 1}",{own})'


def said_to_be_labels(machinery: Machinery, column: int) -> str:
    role, ordered = machinery.columns.role[column], machinery.columns.ordered[column]
    return f'OR({role}="{Role.LABELS}",{role}="{Role.ALWAYS_LABELS}",{ordered}>0)'


def hair(is_dated: object) -> str:
    """To add to a threshold that is compared with a time, since the two may be rounded differently."""
    return f"{is_dated}*{literal(HAIR)}"


def magnitude(size: str) -> str:
    return f"IF({size}=0,0,INT(LOG({size},10)))"


def _write_totals(machinery: Machinery) -> None:
    totals, columns, records, chosen = machinery.totals, machinery.columns, machinery.records, machinery.settings.target
    totals.width.set_formula(f"MAX({columns.filled})")
    is_last = f'OR({chosen}="",{chosen}="{LAST_COLUMN}")'
    last = highest(f'{columns.filled}*({columns.role}<>"{Role.IGNORE}")')
    totals.target.set_formula(f"IF({is_last},{last},{column_named(machinery, chosen)})")
    totals.classes.set_formula(f"IF({totals.target}=0,0,{columns.different.pick(totals.target)})")
    totals.records.set_formula(f"SUM({records.counts})")
    totals.left_out.set_formula(f"SUM({records.filled})-{totals.records}")
    choices = machinery.class_choices
    choices[0].set(LAST_COLUMN)
    choices.fill_down(f"{columns.name[0]}", range(1, choices.rows))
    chosen.sheet.offer(chosen.area, choices.area)
    for code, cell in enumerate(machinery.class_names.cells(0), 1):
        cell.set_formula(f'IF({code}>{totals.classes:$},"",{columns.labels.pick(f"{totals.target:$}", code)})')


def _write_name(machinery: Machinery, column: int) -> None:
    columns, data = machinery.columns, machinery.data
    columns.heading[column].set_formula(heading(machinery, data, column))
    in_header = f"IF(ISBLANK({data.cell(1, column + 1)}),0,{machinery.choices.header_rows:$})"
    cells = columns.cells[column].set_formula(f'{in_header}+SUMPRODUCT(({machinery.cells.tidied[column]}<>"")*1)')
    filled = columns.filled[column].set_formula(f"IF({cells}>0,{columns.number[column]},0)")
    name = columns.name[column].set_formula(f'IF({filled}=0,"",{distinct_name(columns.heading, column)})')
    columns.words[column].set_formula(words_in(name))


def _write_exception(machinery: Machinery, column: int) -> None:
    def said(setting: Column) -> str:
        return f'IF({row}=0,"",IF(ISNUMBER({setting.pick(row)}),{setting.pick(row)},TRIM({setting.pick(row)}&"")))'

    columns, settings = machinery.columns, machinery.settings
    row = columns.exception[column].set_formula(f"IFERROR({machinery.excepted.area.find(column + 1)},0)")
    columns.role[column].set_formula(said(settings.exceptions.role))
    own_cut = said(settings.exceptions.cut_at)
    columns.cut_at[column].set_formula(f'IF({own_cut}="",{settings.cut_at:$}&"",{own_cut})')
    order = columns.order[column].set_formula(said(settings.exceptions.order))
    breaks = f'LEN({order})-LEN(SUBSTITUTE({order},"{BETWEEN_LABELS}",""))'
    ordered = columns.ordered[column].set_formula(f'IF({order}="",0,{breaks}+1)')
    fenced = f'"{BETWEEN_LABELS}"&{order:$}&"{BETWEEN_LABELS}"'
    for code, (label, key) in enumerate(
        zip(columns.ordered_labels.cells(column), columns.ordered_keys.cells(column)), 1
    ):
        start, end = (f'FIND("¦",SUBSTITUTE({fenced},"{BETWEEN_LABELS}","¦",{nth}))' for nth in (code, code + 1))
        label.set_formula(f'IF({code}>{ordered:$},"",TRIM(MID({fenced},{start}+1,{end}-{start}-1)))')
        key.set_formula(f'IF({code}>{ordered:$},"",{label_key(label)})')


def _write_contents(machinery: Machinery, column: int) -> None:
    """As in `build`, records without a class have their say in a column's kind."""
    columns, cells = machinery.columns, machinery.cells
    tidied, keys = cells.tidied[column], cells.keys[column]
    known = columns.known[column].set_formula(f'SUMPRODUCT(({tidied}<>"")*({tidied}<>{GAP}))')
    numbers = columns.numbers[column].set_formula(f"COUNT({cells.values[column]})")
    like_nan = added(f"({tidied}={literal(mark)})*1" for mark in sorted({mark.lower() for mark in LIKE_NAN}))
    no_numbers = columns.no_numbers[column].set_formula(f"SUMPRODUCT({like_nan})")
    are_labels = said_to_be_labels(machinery, column)
    columns.all_numbers[column].set_formula(f"IF(OR({numbers}=0,{numbers}+{no_numbers}<{known},{are_labels}),0,1)")
    columns.different[column].set_formula(f"{columns.ordered[column]}+COUNT({cells.firsts[column]})")
    columns.has_gaps[column].set_formula(f"MIN(1,SUMPRODUCT(({keys}={GAP_KEY})*{machinery.records.counts}))")
    least = columns.least[column].set_formula(f"MIN({cells.values[column]})")
    most = columns.most[column].set_formula(f"MAX({cells.values[column]})")
    largest = f"MAX({most},-{least})"
    role = columns.role[column]
    is_dated = columns.is_dated[column].set_formula(f'IF(OR({role}="{Role.DATES}",{role}="{Role.TIMES}"),1,0)')
    decimals = f"IF({is_dated}=1,{DATE_DECIMALS},{SAFE_DIGITS}-{magnitude(largest)})"
    columns.decimals[column].set_formula(f"IF({numbers}=0,0,{decimals})")
    last_digit = f"IF(COUNTIF({cells.serials[column]},{LONG})>0,10^-{columns.decimals[column]},0)"
    columns.lift[column].set_formula(f"IF({is_dated}=1,{literal(HAIR)},{last_digit})")


def _write_use(machinery: Machinery, column: int) -> None:
    """Whether a column is split on, and how."""
    columns, role = machinery.columns, machinery.columns.role[column]
    is_class = f"{columns.number[column]}={machinery.totals.target:$}"
    is_number = columns.is_number[column].set_formula(f"IF({is_class},0,{columns.all_numbers[column]})")
    is_empty = f"AND({columns.known[column]}={columns.no_numbers[column]},{columns.ordered[column]}=0)"
    candidate = columns.candidate[column].set_formula(f'IF(OR({is_empty},{is_class},{role}="{Role.IGNORE}"),0,1)')

    firsts, keys = machinery.cells.firsts[column], machinery.cells.keys[column]
    distinct = f"(COUNT({firsts})+COUNTIF({firsts},{UNCOUNTED})-MIN(1,COUNTIF({keys},{GAP_KEY})))"
    is_used = listed(f'{role}="{use}"' for use in (Role.USE, Role.ALWAYS_LABELS, Role.DATES, Role.TIMES))
    is_wanted = f"OR({is_used},ISNUMBER({columns.cut_at[column]}))"
    is_judged = f"AND({candidate}=1,{columns.ordered[column]}=0,NOT({is_wanted}))"
    identifier = columns.identifier[column]
    identifier.set_formula(f"IF({is_judged},IF({looks_like_identifier(machinery, column, distinct)},1,0),0)")
    from_here_on = columns.candidate.part(range(column, columns.rows))
    is_all_there_is = f"AND(SUM({columns.candidate:$})=SUM({columns.identifier:$}),SUM({from_here_on})=1)"
    used = columns.used[column].set_formula(f"IF(OR({identifier}=0,{is_all_there_is}),{candidate},0)")
    columns.tried[column].set_formula(f'IF(OR({is_number}=0,{columns.cut_at[column]}="{Thresholds.BEST}"),{used},0)')


def _write_labels(machinery: Machinery, column: int) -> None:
    """Those that Settings orders, then the others as they first appear."""
    columns, cells = machinery.columns, machinery.cells
    ordered = f"{columns.ordered[column]:$}"
    for place, (key, label) in enumerate(zip(columns.keys.cells(column), columns.labels.cells(column))):
        code, is_idle = place + 1, f"OR({columns.is_number[column]:$}=1,{place}>={columns.different[column]:$})"
        first_row = f"SMALL({cells.firsts[column]:$},{code}-{ordered})"
        found = cells.keys[column].pick(first_row)
        key.set_formula(f'IF({is_idle},"",IF({code}>{ordered},{found},{columns.ordered_keys[place][column]}))')
        spelt = f'IF(ISNUMBER({key}),{key},{cells.tidied[column].pick(first_row)})&""'
        text = f"IF({code}>{ordered},{spelt},{columns.ordered_labels[place][column]})"
        label.set_formula(f'IF({key}="","",IF({key}={GAP_KEY},{GAP},{text}))')
