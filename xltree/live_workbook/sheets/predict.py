"""Predict: a new case, followed down whichever tree has grown."""

from xltree.live_workbook.machinery.cell_text import as_text
from xltree.live_workbook.machinery.walking import Walk, follow
from xltree.live_workbook.node_names import node_name
from xltree.live_workbook.sheets.view import View
from xltree.live_workbook.tables import WORD, Column, Listing, working
from xltree.table.model import MISSING, Table
from xltree.xlsx.cells import REST, Cell
from xltree.xlsx.formulas import WARNING, Formula, Value
from xltree.xlsx.sheet import Other, Sheet
from xltree.xlsx.theme import formatted

_NO_BRANCH = "The case stops here, since its next value has no branch."
_NO_NUMBER = f"{WARNING} The case stops here, since its next value should be a plain number."


def write_predict(view: View) -> Sheet:
    """It starts with the first record for its case."""
    lead = "Pick or type a value beside each attribute. Leave it empty if it is not known."
    sheet = view.open("Predict", "Predict a new case", lead)
    _write_result(view, sheet, _follow(view, _write_case(view, sheet)))
    sheet.widths |= {1: 26, 2: 22}
    return sheet


def _write_case(view: View, sheet: Sheet) -> Column:
    table, columns = view.start.table, view.machinery.columns
    sheet.block("The case")
    case = Listing(sheet, columns.rows)
    attributes, values = case.column("Attribute"), case.column("Your value")
    used = [name if name in table.attribute_names else "" for name in table.by_name]
    attributes.show(lambda row: f'IF({columns.used[row]}=1,{columns.name[row]},"")', used, "bold")
    for row in range(case.rows):
        # As text, so that a label such as 10-14 does not turn into a date when it is picked.
        values[row].set(_first_value(table, row)).style = formatted("left", "@")
        sheet.highlight(values[row].area, f'{attributes[row]}<>""', "input")
        sheet.offer(values[row].area, columns.labels.along(row), Other.TAKEN)
    view.inputs.append(values.area)
    return values


def _first_value(table: Table, position: int) -> Value | None:
    if position >= len(table.columns) or table.columns[position].name not in table.attribute_names:
        return None
    column = table.columns[position]
    if column.missing[0]:
        return MISSING
    return float(column.data[0]) if column.numeric else column.labels[column.data[0]]


def _follow(view: View, values: Column) -> Walk:
    machinery = view.machinery
    # The case's cells hold text, so a number has the decimal mark that was typed.
    typed = working(machinery.views, "The case on Predict", values.rows).column("Value", WORD)
    with_point = f'SUBSTITUTE({values[0]}&"",{machinery.text.decimal_mark:$},".")'
    typed.fill_down(f"IF({machinery.columns.is_number[0]}=1,{with_point},{as_text(values[0])})")
    table = working(machinery.views, "Its way down", 1)
    return follow(machinery, table, table.column("Node 0").fill_down(view.trusted), typed.pick)


def _write_result(view: View, sheet: Sheet, walk: Walk) -> None:
    def add(label: str | None, formula: str, value: Value, style: str, span: int = 1) -> Cell:
        line = sheet.line()
        line.add(label, "label")
        return line.add(Formula(f'IF({view.trusted}=0,"",{formula})', value), style, span)

    node = walk.node[0]
    nodes, place = view.machinery.nodes, view.start.tree.places[view.judged.nodes[0]]
    sheet.block("The prediction")
    add("Prediction", view.prediction(node), place.prediction, "winner bold")
    add("Confidence", view.confidence(node), view.confidence_at(place), "percent left")
    add("Node", nodes.name.pick(node), node_name(place.id), "left")
    rule = add("Rule", view.marked(node, view.rule(node)), view.rule_at(place), "sentence", REST)
    sheet.heights[rule.row] = 45
    stopped = f'IF({nodes.asks.pick(node)}=0,"",IF({walk.is_stray[0]}=1,"{_NO_NUMBER}","{_NO_BRANCH}"))'
    add(None, stopped, "", "lead", REST)
