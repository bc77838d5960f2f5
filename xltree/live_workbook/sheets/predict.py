"""Predict: a new case, followed down whichever tree has grown."""

from xltree.live_workbook.machinery.reading import GAP, as_text
from xltree.live_workbook.node_names import node_name
from xltree.live_workbook.sheets.view import View
from xltree.live_workbook.tables import Column, Listing
from xltree.table.model import MISSING, Table
from xltree.xlsx.cells import REST, Cell
from xltree.xlsx.formulas import Formula, Value, added
from xltree.xlsx.sheet import Other, Sheet
from xltree.xlsx.theme import formatted


def write_predict(view: View) -> Sheet:
    """It starts with the first record for its case."""
    lead = "Pick or type a value beside each attribute. Leave it empty if it is not known."
    sheet = view.open("Predict", "Predict a new case", lead)
    node = _follow(view, _encode(view, _write_case(view, sheet)))
    _write_result(view, sheet, node)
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
    return values


def _first_value(table: Table, position: int) -> Value | None:
    if position >= len(table.columns) or table.columns[position].name not in table.attribute_names:
        return None
    column = table.columns[position]
    if column.missing[0]:
        return MISSING
    return float(column.data[0]) if column.numeric else column.labels[column.data[0]]


def _encode(view: View, values: Column) -> Column:
    """Among the machinery: each value's code, or 0 if it has no branch."""
    columns, table = view.machinery.columns, Listing(view.machinery.order.sheet, values.rows)
    texts, codes = table.column("Case's text"), table.column("Case's code")
    for row in range(table.rows):
        typed = f'TRIM({values[row]}&"")'
        text = texts[row].set_formula(f'IF(OR({typed}="",{typed}="NA",{typed}="N/A"),{GAP},{as_text(values[row])})')
        by_label = added(f"{code}*({label}={text})" for code, label in enumerate(columns.labels.cells(row), 1))
        by_number = f"IFERROR(IF(VALUE({text})<={columns.cut[row]},1,2),{by_label})"
        codes[row].set_formula(f"IF({columns.is_number[row]}=1,{by_number},{by_label})")
    return codes


def _follow(view: View, codes: Column) -> Cell:
    """Among the machinery: the case's node on each level. Gives the last."""
    nodes = view.machinery.nodes
    steps = Listing(view.machinery.order.sheet, view.machinery.capacity.levels + 1).column("Case's node")
    node = steps[0].set(1)
    for level in range(1, steps.rows):
        asks = nodes.asks.pick(node)
        code, first_child = codes.pick(asks), nodes.first_child.pick(node)
        node = steps[level].set_formula(
            f"IF({view.trusted}*{asks}=0,{node},IF({code}=0,{node},{first_child}+{code}-1))"
        )
    return node


def _write_result(view: View, sheet: Sheet, node: Cell) -> None:
    def add(label: str | None, formula: str, value: Value, style: str, span: int = 1) -> Cell:
        line = sheet.line()
        line.add(label, "label")
        return line.add(Formula(f'IF({view.trusted}=0,"",{formula})', value), style, span)

    nodes, place = view.machinery.nodes, view.start.tree.places[view.judged.nodes[0]]
    sheet.block("The prediction")
    add("Prediction", view.prediction(node), place.prediction, "winner bold")
    add("Confidence", view.confidence(node), view.confidence_at(place), "percent left")
    add("Node", nodes.name.pick(node), node_name(place.id), "left")
    rule = add("Rule", view.rule(node), view.rule_at(place), "sentence", REST)
    sheet.heights[rule.row] = 45
    stopped = f'IF({nodes.asks.pick(node)}=0,"","The case stops here, since its next value has no branch.")'
    add(None, stopped, "", "lead", REST)
