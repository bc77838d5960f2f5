"""Follows records that the tree was not grown from: the case on Predict, and those on Test."""

from collections.abc import Callable
from typing import NamedTuple

from xltree.live_workbook.choices import Role
from xltree.live_workbook.machinery.cell_text import GAP, GAP_KEY, label_key
from xltree.live_workbook.machinery.columns import hair
from xltree.live_workbook.machinery.layout import Machinery
from xltree.live_workbook.machinery.search import lowest_or_zero
from xltree.live_workbook.tables import NUMBER, WORD, Column, Working
from xltree.planner.splits import ABOVE, BELOW, MISSING_APART
from xltree.xlsx.cells import Cell
from xltree.xlsx.formulas import first_that_holds

_FAR = 10  # times the longest time on Data, or that much under the first date
# The key of text that stands where a number should, or of a number that is no date or time where one should.
STRAY = '"no number"'


class Walk(NamedTuple):
    node: Column  # where each record stops, or 0
    stops_early: Column  # 1 if that is no leaf, since its value there has no branch
    is_stray: Column  # 1 if it stops at text where a number is asked for


def key_in(machinery: Machinery, column: object, tidied: Cell, numbers: Column) -> str:
    """The key that a cell would have in that column of Data. Its working goes in `numbers`."""
    number = numbers.fill_down(machinery.text.number(tidied))
    is_gap = f'OR({tidied}="",{tidied}={GAP},{machinery.text.is_like_nan(tidied)})'
    if_it_fits = f"IF({_is_no_date(machinery, column, number)},{STRAY},{number})"
    as_number = f'IF({is_gap},{GAP_KEY},IF({number}="",{STRAY},{if_it_fits}))'
    return f"IF({machinery.columns.all_numbers.pick(column)}=1,{as_number},{label_key(tidied)})"


def _is_no_date(machinery: Machinery, column: object, number: Cell) -> str:
    """Where a date or time should be: 2023 for a date, a bare 8 for a time of day, or hours for minutes."""
    columns = machinery.columns
    role, least, most = (fact.pick(column) for fact in (columns.role, columns.least, columns.most))
    no_time = f"OR({number}>{_FAR}*ABS({most}),AND({most}<1,{number}>=1,{number}=INT({number})))"
    no_date = f"AND({number}>=0,{number}*{_FAR}<{least})"
    return f'IF({role}="{Role.TIMES}",{no_time},IF({role}="{Role.DATES}",{no_date},FALSE))'


def label_code(machinery: Machinery, column: object, key: Cell) -> str:
    """0 for a label that no record on Data has."""
    columns, keys = machinery.columns, machinery.columns.keys.area
    places = f"{machinery.label_codes.area:$}"
    return lowest_or_zero(places, f"({keys:$}={key})*({columns.number:$}={column})", machinery.capacity.gap_code)


def follow(machinery: Machinery, table: Working, start: Cell, raw: Callable[[Cell], str]) -> Walk:
    """`start` is 1 for a record to follow, which is the root's row too. `raw` gives its cell for a column of Data."""
    nodes, node = machinery.nodes, start
    for level in range(1, machinery.capacity.levels + 1):
        asks = table.column(f"Asks {level}").fill_down(f"IF({node}=0,0,{nodes.asks.pick(node)})")
        tidied = table.column(f"Cell {level}", WORD).fill_down(f'IF({asks}=0,"",{machinery.text.tidied(raw(asks))})')
        as_key = key_in(machinery, asks, tidied, table.column(f"Number {level}", NUMBER))
        key = table.column(f"Key {level}", WORD).fill_down(f'IF({asks}=0,"",{as_key})')
        threshold = f"{nodes.threshold.pick(node)}+{hair(machinery.columns.is_dated.pick(asks))}"
        cases = [
            (f"{asks}=0", "0"),
            (f"{machinery.columns.is_number.pick(asks)}=0", label_code(machinery, asks, key)),
            (f"ISNUMBER({key})", f"IF({key}<={threshold},{BELOW + 1},{ABOVE + 1})"),
            (f"AND({key}={GAP_KEY},{nodes.branches.pick(node)}>{MISSING_APART})", f"{MISSING_APART + 1}"),
        ]
        branch = table.column(f"Branch {level}").fill_down(first_that_holds(cases, "0"))
        reached = table.column(f"Node {level}")
        node = reached.fill_down(f"IF({branch}=0,{node},{nodes.first_child.pick(node)}+{branch}-1)")
    # A record that stops is asked the same question on every later level.
    stops_early = table.column("Stops early")
    stops_early.fill_down(f"IF(AND({asks}>0,{branch}=0),1,0)")
    is_stray = table.column("No number")
    is_stray.fill_down(f"IF({key}={STRAY},1,0)")
    return Walk(reached, stops_early, is_stray)
