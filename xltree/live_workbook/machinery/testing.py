"""Reads Test: which of its columns is which of Data's, and each record's way down and its class."""

from dataclasses import dataclass

from xltree.live_workbook.machinery.cell_text import GAP_KEY
from xltree.live_workbook.machinery.columns import distinct_name, heading
from xltree.live_workbook.machinery.layout import Machinery, machinery_sheet
from xltree.live_workbook.machinery.walking import Walk, follow, key_in, label_code
from xltree.live_workbook.pasted import Pasted
from xltree.live_workbook.tables import NUMBER, PHRASE, WORD, Column, Working, highest, working
from xltree.xlsx.cells import Cell
from xltree.xlsx.formulas import added


@dataclass(frozen=True)
class Testing:
    # Test results gives these three their formulas.
    is_shown: Cell
    has_classes: Cell
    fault: Cell
    header_cells: Cell
    lacking: Column  # the number of each column of Data that the tree asks about and Test lacks
    filled: Column  # how many cells each record has
    walk: Walk
    predicted: Column
    label: Column
    actual: Column  # 0 for no class
    other_class: int  # the code of any class that Data lacks


def write_testing(machinery: Machinery, test: Pasted) -> Testing:
    def cells_in(row: object) -> str:
        return added(f"IF(ISBLANK({test.cell(row, column + 1)}),0,1)" for column in range(test.columns))

    def raw(column: object) -> str:
        return test.cell(row, f"MAX(1,{positions.pick(column)})")

    sheet = machinery_sheet("test", "Where each column of Data stands on Test, and each test record's way down.")
    totals, header_rows = Working(sheet, 1), f"{machinery.choices.header_rows:$}"
    is_shown, has_classes, header_cells = (totals.column(name)[0] for name in ("Shown", "Has classes", "Headings"))
    header_cells.set_formula(f"{header_rows}*({cells_in(1)})")
    positions, lacking = _match_columns(machinery, test, working(sheet, "The columns", test.columns))

    table = working(sheet, "The records", test.records)
    row = f"{table.column('No.').count_up()}+{header_rows}"
    filled = table.column("Cells")
    start = table.column("Node 0").fill_down(f"MIN({machinery.trusted},{filled.fill_down(cells_in(row))})")
    walk, predicted = follow(machinery, table, start, raw), table.column("Predicted")
    predicted.fill_down(f"IF({start}=0,0,{machinery.nodes.majority.pick(walk.node[0])})")

    target, other_class = f"{machinery.totals.target:$}", machinery.capacity.gap_code
    has_column = f"IF({start}=0,0,{positions.pick(target)})>0"
    tidied = table.column("Class cell", WORD).fill_down(f'IF({has_column},{machinery.text.tidied(raw(target))},"")')
    as_key = key_in(machinery, target, tidied, table.column("As a number", NUMBER))
    key = table.column("Class key", WORD).fill_down(f'IF({tidied}="",{GAP_KEY},{as_key})')
    code = table.column("Class code").fill_down(f"IF({key}={GAP_KEY},0,{label_code(machinery, target, key)})")
    actual, label = table.column("Class"), table.column("Class label", WORD)
    actual.fill_down(f"IF({key}={GAP_KEY},0,IF({code}=0,{other_class},{code}))")
    label.fill_down(f'IF({code}>0,{machinery.columns.labels.pick(target, code)},IF({key}={GAP_KEY},"",{tidied}&""))')
    fault = totals.column("Fault", PHRASE)[0]
    return Testing(
        is_shown=is_shown,
        has_classes=has_classes,
        fault=fault,
        header_cells=header_cells,
        lacking=lacking,
        filled=filled,
        walk=walk,
        predicted=predicted,
        label=label,
        actual=actual,
        other_class=other_class,
    )


def _match_columns(machinery: Machinery, test: Pasted, table: Working) -> tuple[Column, Column]:
    columns, number = machinery.columns, machinery.columns.number[0]
    headings, names = table.column("Test's heading", WORD), table.column("Test's name", WORD)
    headings.fill(lambda column: heading(machinery, test, column))
    names.fill(lambda column: distinct_name(headings, column))
    positions, lacking = table.column("Data's is at"), table.column("Lacking")
    position = positions.fill_down(highest(f"({names:$}={columns.name[0]})*{columns.number:$}"))
    lacking.fill_down(f"IF(AND({position}=0,COUNTIF({machinery.nodes.asks:$},{number})>0),{number},0)")
    return positions, lacking
