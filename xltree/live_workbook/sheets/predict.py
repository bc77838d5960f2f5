"""Predict: a new case, followed down whichever tree has grown."""

import numpy as np

from xltree.live_workbook.machinery.reading import GAP, as_text
from xltree.live_workbook.sheets.views import Views
from xltree.live_workbook.tables import Columns, work
from xltree.table.model import MISSING
from xltree.xlsx.cells import REST, Sheet, Value


def predict_view(views: Views) -> Sheet:
    start, facts, nodes, capacity = views.start, views.reading.columns, views.nodes, views.capacity
    sheet = views.open(
        "Predict",
        "Predict a new case",
        "Pick or type a value beside each attribute. Leave it empty if it is not known.",
    )
    sheet.block("The case")
    case = Columns(sheet, capacity.columns, ["Attribute", "Your value"])
    used = [name if name in start.table.attribute_names else "" for name in start.table.by_name]
    case.fill(
        "Attribute",
        lambda row: f'IF({facts.cell("Used", row)}=1,{facts.cell("Name", row)},"")',
        values=used,
        style="bold",
    )
    machinery = views.order.sheet
    codes = Columns(machinery, capacity.columns, ["Case's text", "Case's code"])
    for row in range(capacity.columns):
        typed = case.cell("Your value", row)
        # As text, so that a label such as 10-14 does not turn into a date when it is picked.
        typed.value, typed.style = _first_value(views, row), "left|@"
        sheet.highlight(typed.area, f'{case.cell("Attribute", row)}<>""', "input")
        sheet.offer(typed.area, facts.along("Label", row), otherwise="")
        text = work(
            codes.cell("Case's text", row),
            f'IF(OR(TRIM({typed}&"")="",TRIM({typed}&"")="NA",TRIM({typed}&"")="N/A"),{GAP},{as_text(typed)})',
        )
        labelled = "+".join(f"{code}*({label}={text})" for code, label in enumerate(facts.cells("Label", row), 1))
        by_number = f"IFERROR(IF(VALUE({text})<={facts.cell('Cut', row)},1,2),{labelled})"
        work(codes.cell("Case's code", row), f"IF({facts.cell('Is number', row)}=1,{by_number},{labelled})")
    steps = Columns(machinery, capacity.levels + 1, ["Case's node"])
    node = steps.cell("Case's node", 0).set(1)
    for level in range(1, steps.rows):
        asks = nodes.pick("Asks", node)
        code = codes.pick("Case's code", asks)
        node = work(
            steps.cell("Case's node", level),
            f"IF({views.trusted}*{asks}=0,{node},IF({code}=0,{node},{nodes.pick('First child', node)}+{code}-1))",
        )
    place = start.tree.places[start.tree.reach(start.problem.table.take(np.array([0])))[0]]
    records, right = nodes.pick("Records", node), nodes.pick("Count", node, nodes.pick("Class", node))
    stopped = f'IF({nodes.pick("Asks", node)}=0,"","The case stops here, since its next value has no branch.")'
    results: dict[str, tuple[str, Value, str]] = {
        "Prediction": (views.class_name(nodes.pick("Class", node)), place.prediction, "winner bold"),
        "Confidence": (
            f'IF({records}=0,"no records",{right}/{records})',
            max(place.node.tally.counts) / place.node.tally.records,
            "percent left",
        ),
        "Node": (nodes.pick("Name", node), f"Node {place.id}", ""),
        "Rule": (views.sentence(node), views.sentence_value(place), "sentence"),
        "": (stopped, "", "lead"),
    }
    sheet.block("The prediction")
    for name, (formula, value, style) in results.items():
        line = sheet.line()
        line.add(name or None, "label")
        work(
            line.add(None, style or "left", REST if style in ("sentence", "lead") else 1),
            f'IF({views.trusted}=0,"",{formula})',
            value,
        )
    sheet.heights[sheet.row - 2] = 45
    sheet.widths |= {1: 26, 2: 22}
    return sheet


def _first_value(views: Views, position: int) -> Value | None:
    table = views.start.table
    if position >= len(table.columns) or (column := table.columns[position]).name not in table.attribute_names:
        return None
    if column.missing[0]:
        return MISSING
    return float(column.data[0]) if column.numeric else column.labels[column.data[0]]
