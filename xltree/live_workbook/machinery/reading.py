"""Reads Settings, and each cell and record that is pasted on Data."""

from xltree.emitter.criteria import FORMULAS
from xltree.live_workbook.choices import LONGEST_KEY, FirstRow
from xltree.live_workbook.criteria import counts_errors
from xltree.live_workbook.machinery.cell_text import GAP_KEY, label_key
from xltree.live_workbook.machinery.columns import LONG, UNCOUNTED, column_named
from xltree.live_workbook.machinery.layout import Machinery
from xltree.live_workbook.machinery.packing import packed_class
from xltree.live_workbook.node_names import as_name
from xltree.live_workbook.tables import highest
from xltree.table.statistics import FINEST_PART
from xltree.xlsx.formulas import added, first_that_holds

# In place of a first record's number, where a key repeats but its label differs:
OTHER_CASE, OTHER_ENDING = '"case"', '"long"'

_NO_MAX_DEPTH = 999


def write_reading(machinery: Machinery) -> None:
    _write_choices(machinery)
    machinery.cells.row.fill_down(f"{machinery.cells.number.count_up()}+{machinery.choices.header_rows:$}")
    for column in range(machinery.capacity.columns):
        _write_cells(machinery, column)
        _write_firsts(machinery, column)
        _write_codes(machinery, column)
    _write_records(machinery)


def _write_choices(machinery: Machinery) -> None:
    settings, choices, overrides = machinery.settings, machinery.choices, machinery.overrides
    typed = f'SUBSTITUTE({settings.criterion},"-"," ")'
    titles = [FORMULAS[criterion].title for criterion in choices.criterion.offered]
    choices.criterion.number.set_formula(
        added(f'{number}*({typed}="{title}")' for number, title in enumerate(titles, 1))
    )
    choices.by_errors.set_formula(f"IF({choices.criterion.is_one(counts_errors)},1,0)")
    choices.max_depth.set_formula(f"IF(ISNUMBER({settings.max_depth}),{settings.max_depth},{_NO_MAX_DEPTH})")
    choices.min_size.set_formula(f"IF(ISNUMBER({settings.min_size}),{settings.min_size},2)")
    choices.header_rows.set_formula(f'IF({settings.first_row}="{FirstRow.RECORD}",0,1)')
    machinery.excepted.fill_down(column_named(machinery, settings.exceptions.name[0]))
    key = overrides.node.fill_down(as_name(settings.overrides.node[0]))
    # Only a node's first override counts.
    column = column_named(machinery, settings.overrides.attribute[0])
    overrides.attribute.fill_down(f"IF(COUNTIF({overrides.node.so_far(0)},{key})>1,0,{column})")


def _write_cells(machinery: Machinery, column: int) -> None:
    cells, columns, text = machinery.cells, machinery.columns, machinery.text
    raw = machinery.data.cell(cells.row[0], column + 1)
    tidied = cells.tidied[column].fill_down(text.tidied(raw))
    value = cells.values[column].fill_down(text.number(tidied))
    key = f'IF({columns.all_numbers[column]:$}=1,IF({value}="",{GAP_KEY},{value}),{label_key(tidied)})'
    cells.keys[column].fill_down(f'IF({columns.filled[column]:$}*{machinery.records.filled[0]}=0,"",{key})')
    # Whole numbers that count up all give the same here.
    decimals = f"{columns.decimals[column]:$}"
    is_long = f"ABS({value}-ROUND({value},{decimals}))*{FINEST_PART}>=10^-{decimals}"
    serial = f'IF({value}=INT({value}),{value}-COUNT({cells.values[column].so_far(0)}),IF({is_long},{LONG},""))'
    cells.serials[column].fill_down(f'IF({value}="","",{serial})')


def _write_firsts(machinery: Machinery, column: int) -> None:
    """A record's own number, if it is the first that counts to have its key, and Settings has not placed that key."""
    cells, columns, counts = machinery.cells, machinery.columns, machinery.records.counts
    keys, tidied, number = cells.keys[column], cells.tidied[column], cells.number[0]
    key, first = keys[0], keys.area.find(keys[0])
    counted = f"({keys:$}={key})*{counts:$}"
    is_ordered = f"ISNUMBER({columns.ordered_keys.along(column).find(key)})"
    cases = [
        (f'{key}=""', '""'),
        (f"IF({columns.ordered[column]:$}=0,FALSE,{is_ordered})", '""'),
        (f"{counts[0]}=0", f'IF({first}={number},IF(SUMPRODUCT({counted})=0,{UNCOUNTED},""),"")'),
        (f"{first}={number}", f"{number}"),
        (f"IF({counts.pick(first)}=1,FALSE,SUMPRODUCT({counted}*({cells.number:$}<{number}))=0)", f"{number}"),
        (f"ISNUMBER({key})", '""'),
        (f"LEN({tidied[0]})>{LONGEST_KEY}", f'IF({tidied[0]}={tidied.pick(first)},"",{OTHER_ENDING})'),
        (f"EXACT({key},{keys.pick(first)})", '""'),
    ]
    cells.firsts[column].fill_down(first_that_holds(cases, OTHER_CASE))


def _write_codes(machinery: Machinery, column: int) -> None:
    columns, keys = machinery.columns, machinery.cells.keys[column]
    by_rank = f"IF(ISNUMBER({keys[0]}),RANK({keys[0]},{keys:$},1),{machinery.capacity.gap_code})"
    by_label = f"IFERROR({columns.keys.along(column).find(keys[0])},0)"
    is_idle = f"{machinery.records.counts[0]}*({columns.used[column]:$}+({machinery.totals.target:$}={column + 1}))=0"
    machinery.records.codes[column].fill_down(
        f"IF({is_idle},0,IF({columns.is_number[column]:$}=1,{by_rank},{by_label}))"
    )


def _write_records(machinery: Machinery) -> None:
    records, cells, used = machinery.records, machinery.cells, machinery.columns.used
    target = f"{machinery.totals.target:$}"
    records.number.count_up()
    filled = records.filled.fill_down(f'IF(SUMPRODUCT(({cells.tidied.along(0)}<>"")*1)>0,1,0)')
    has_class = f"IF({cells.keys.pick_along(0, target)}={GAP_KEY},0,1)"
    counts = records.counts.fill_down(f"IF({filled}*{target}=0,0,{has_class})")
    actual = records.actual.fill_down(f"IF({counts}=0,0,{records.codes.pick_along(0, target)})")
    for pack, column in enumerate(records.packed):
        column.fill_down(packed_class(machinery.capacity, actual, pack))
    joined = "&".join(f'":"&{used[column]:$}*{code}' for column, code in enumerate(records.codes.cells(0)))
    all_codes = records.all_codes.fill_down(f'IF({counts}=0,"",{joined})')
    # Records that agree on every attribute share a pattern. A node with only one pattern cannot be divided.
    # MATCH takes no long text, so a wide table's codes are compared one by one.
    matches = f"({records.all_codes:$}={all_codes})*{records.number:$}"
    first = f"IF(LEN({all_codes})<256,{records.all_codes.area.find(all_codes)},{highest(matches)})"
    pattern = records.pattern.fill_down(f"IF({counts}=0,0,{first})")
    records.pattern_squared.fill_down(f"{pattern}^2")
