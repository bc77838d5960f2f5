"""Pastes tables into a live workbook, and compares its tree with the one that `xltree tree` gives."""

import csv
import io
import re
import shutil
from string import ascii_uppercase
from xml.sax.saxutils import escape

from pytest import approx

import xltree
from support.dated import days_of
from support.engines import rewrite_part
from support.shapes import beside, nodes
from xltree.xlsx import recalculation

SMALL = {"records": 15, "columns": 5, "values": 3, "classes": 2, "levels": 2, "splits": 2}
MEDIUM = {"records": 40, "columns": 5, "values": 5, "classes": 3, "levels": 5, "splits": 8}
TARGET, CRITERION, MAX_DEPTH, MIN_SIZE, CUT_AT, FIRST_ROW = (f"B{row}" for row in range(6, 12))
STATUS = ("Settings", "A3")

_SHEETS = {"Settings": 1, "Data": 2, "Node": 5, "Predict": 7, "Test": 10}
_ERROR = re.compile(r"#(REF!|VALUE!|NUM!|NAME\?|DIV/0!|N/A)|Err:.*")
_BRANCH = re.compile(r"(?:│ +)*(?P<attribute>.*?) (?:is (?P<missing>missing)$|(?P<op>=|<=|>) (?P<value>.*))")


def exception(room, number, column, use="", cut_at="", order=""):
    """The cells of a row under Exceptions."""
    row = 19 + room["columns"] + number
    return dict(zip((f"{letter}{row}" for letter in "ABCD"), (column, use, cut_at, order)))


def override(room, number, node, attribute):
    row = 23 + 2 * room["columns"] + number
    return {f"A{row}": node, f"B{row}": attribute}


def _cell_xml(address, value):
    if isinstance(value, bool):
        return f'<c r="{address}" t="b"><v>{value:d}</v></c>'
    if value == "#DIV/0!":
        return f'<c r="{address}" t="e"><f>1/0</f><v>{value}</v></c>'
    if isinstance(value, str):
        text = f'<is><t xml:space="preserve">{escape(value)}</t></is>'
        return f'<c r="{address}" t="inlineStr">{text}</c>' if value else ""
    return f'<c r="{address}"><v>{value}</v></c>'


def _row_xml(number, values):
    cells = "".join(_cell_xml(f"{letter}{number}", value) for letter, value in zip(ascii_uppercase, values))
    return f'<row r="{number}">{cells}</row>'


def _changed(xml, change):
    if not isinstance(change, dict):
        body = "".join(_row_xml(number, values) for number, values in enumerate(change, 1))
        return re.sub("(?<=<sheetData>).*(?=</sheetData>)", lambda _: body, xml)
    for address, value in change.items():
        xml, found = re.subn(f'<c r="{address}"[^>]*?(/>|>.*?</c>)', _cell_xml(address, value), xml, count=1)
        assert found, address
    return xml


def pasted(original, path, **sheets):
    """A copy in which each sheet is given rows, which replace all it held, or cells by address."""
    shutil.copy(original, path)
    for name, change in sheets.items():
        rewrite_part(path, f"xl/worksheets/sheet{_SHEETS[name]}.xml", lambda xml, change=change: _changed(xml, change))
    return path


def quickly(path):
    """The top of each sheet that people read, by formualizer."""
    sizes = {"Settings": 80, "Tree": 520, "Rules": 520, "Paths": 510, "Evaluation": 14, "Predict": 30, "Node": 50}
    cells = [
        (sheet, f"{letter}{row}")
        for sheet, rows in (sizes | {"Test results": 40}).items()
        for row in range(1, rows)
        for letter in "ABCDEFGHIJKLMNO"
    ]
    results = recalculation.recalculate(path.read_bytes(), cells)
    return {cell: value for cell, value in results.items() if value not in ("", None)}


def as_typed(text):
    """The cell that a spreadsheet makes of pasted text."""
    if re.fullmatch(r"-?\d+(\.\d+)?", text.strip()):
        return float(text)
    return {"TRUE": True, "FALSE": False}.get(text.upper(), text)


def rows_of(text, separator=","):
    return [list(map(as_typed, row)) for row in csv.reader(text.splitlines(), delimiter=separator) if row]


def as_csv(rows):
    stream = io.StringIO()
    csv.writer(stream).writerows(rows)
    return stream.getvalue().encode()


def column(values, sheet, letter, top):
    """Down to its last cell that is not empty."""
    cells = {int(cell[1:]): value for (name, cell), value in values.items() if (name, cell[0]) == (sheet, letter)
             if cell[1].isdigit()}  # fmt: skip
    return [cells.get(row, "") for row in range(top, max(cells, default=0) + 1)]


def _folded(label):
    return "".join(str(label).split()).casefold().rstrip(".")


def _threshold(text):
    """A date or time is taken as its number of days, since the workbook may show either."""
    return days_of(text) if re.match(r"\d{4}-|\d\d:", text) else float(text.replace(",", "."))


def shown_tree(values, classes):
    """Each node: its name, its branch's sign and value, its question or else its prediction, and its counts."""
    tree = []
    for row, name in enumerate(column(values, "Tree", "A", 5), 5):
        text, question, prediction = (values.get(("Tree", f"{letter}{row}"), "") for letter in "BCD")
        branch = _BRANCH.fullmatch(text)
        op, value = ("=", "?") if branch and branch["missing"] else branch.group("op", "value") if branch else ("", "")
        counts = [values["Tree", f"{letter}{row}"] for letter in ascii_uppercase[5 : 5 + classes]]
        value = _folded(value) if op in ("", "=") else _threshold(value)
        tree.append((name, op, value, _folded(question), _folded(prediction), counts))
    return tree


def _about(threshold):
    """A date or time is given to the millisecond."""
    is_dated = isinstance(threshold, str)
    return approx(days_of(threshold), abs=3e-8) if is_dated else approx(threshold, rel=1e-12, abs=0)


def planned_tree(root):
    tree = []
    for node in nodes(root):
        op, value = (node["branch"]["op"], node["branch"]["value"]) if "branch" in node else ("", "")
        value = _folded(value) if op in ("", "=") else _about(value)
        question, prediction = node.get("attribute", ""), "" if node["children"] else node["prediction"]
        tree.append(
            (f"Node {node['id']}", op, value, _folded(question), _folded(prediction), [*node["counts"].values()])
        )
    return tree


def assert_is_planned(values, source, status="✓", **options):
    """Node for node. `source` is rows, or whatever `xltree tree` reads."""
    if isinstance(source, list):
        source, options = as_csv(source), {"header": True} | options
    data = xltree.tree(source, **options).to_dict()
    assert values[STATUS].startswith(status), values[STATUS]
    assert not [cell for cell, value in values.items() if cell[0] != "Data" and _ERROR.fullmatch(str(value))]
    root, leaves = data["tree"], [node for node in nodes(data["tree"]) if not node["children"]]
    assert shown_tree(values, len(root["counts"])) == planned_tree(root)
    assert column(values, "Rules", "A", 5) == [f"Node {leaf['id']}" for leaf in leaves]
    reached = sorted(filter(None, column(values, "Paths", "A", 2)))
    assert reached == sorted(leaf["id"] for leaf in leaves for _ in range(leaf["records"]))
    assert beside(values, "Evaluation", "Accuracy") == approx(data["training"]["accuracy"])
    return data
