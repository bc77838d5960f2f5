"""Tree and Rules, which list nodes: all of them in outline, and the leaves as sentences."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from xltree.emitter.styles import class_style
from xltree.live_workbook.node_names import node_name
from xltree.live_workbook.settings import NAME_WIDTH
from xltree.live_workbook.sheets.view import UNFINISHED, View
from xltree.live_workbook.tables import Column, Listing
from xltree.planner.tree import Place
from xltree.xlsx.cells import Area
from xltree.xlsx.formulas import Value
from xltree.xlsx.sheet import Sheet

_INDENT = "│    "


@dataclass(frozen=True)
class _NodeList:
    view: View
    table: Listing
    nodes: Column  # of the machinery: which node each row shows
    places: Sequence[Place]  # those that they show at first

    def add(
        self, heading: str, formula: Callable[[str], str], value: Callable[[Place], Value], style: str = ""
    ) -> Column:
        column = self.table.column(heading)
        self._fill(column, formula, value, style)
        return column

    def add_names(self) -> Column:
        return self.add("Node", self.view.machinery.nodes.name.pick, lambda place: node_name(place.id), "quiet")

    def add_counts(self, predictions: Column) -> None:
        """Also gives each prediction its class's colour."""
        view, nodes = self.view, self.view.machinery.nodes
        self.add("Records", nodes.records.pick, lambda place: place.node.tally.records, "count").head.style = "right"
        counts = self.table.columns("Count", view.machinery.capacity.classes)
        view.head_classes(counts.heads)
        first = predictions[0]
        for code, column in enumerate(counts):
            self._fill_count(column, code)
            self.table.sheet.highlight(predictions.area, f'AND({first}<>"",{first}={column.head:$})', class_style(code))

    def _fill_count(self, column: Column, code: int) -> None:
        view = self.view
        self._fill(
            column,
            lambda node: f'IF({code}<{view.class_count},{view.machinery.nodes.counts[code].pick(node)},"")',
            lambda place: place.node.tally.counts[code] if code < len(view.classes) else "",
            "count",
        )

    def _fill(self, column: Column, formula: Callable[[str], str], value: Callable[[Place], Value], style: str) -> None:
        def of_row(row: int) -> str:
            node = f"{self.nodes[row]:$c}"
            return f'IF({node}=0,"",{formula(node)})'

        column.show(of_row, [value(place) for place in self.places], style)


def write_tree(view: View, shown: Column) -> tuple[Sheet, Area]:
    """Also gives the nodes' names, for dropdowns."""
    sheet = view.open("Tree", "The tree", "Each node, indented under its parent. Settings can override any split.")
    nodes, attributes = view.machinery.nodes, view.machinery.columns.name
    rows = _NodeList(view, Listing(sheet, shown.rows), shown, list(view.start.tree.root.walk()))
    names = rows.add_names()
    rows.add(
        "Branch",
        lambda node: f'REPT("{_INDENT}",{nodes.depth.pick(node)})&{nodes.branch.pick(node)}',
        lambda place: _INDENT * place.depth + view.branch_at(place),
        "shrink",
    )
    questions = rows.add(
        "Splits on",
        lambda node: view.unless_unfinished(
            node, f'IF({nodes.asks.pick(node)}=0,"",{attributes.pick(nodes.asks.pick(node))})'
        ),
        lambda place: place.column.name if place.children else "",
        "label shrink",
    )
    predictions = rows.add(
        "Predicts",
        lambda node: f'IF({nodes.asks.pick(node)}=0,{view.prediction(node)},"")',
        lambda place: "" if place.children else place.prediction,
        "bold shrink",
    )
    sheet.highlight(questions.area, f'{questions[0]}="{UNFINISHED}"', "warning")
    rows.add_counts(predictions)
    rows.table.freeze_headings()
    sheet.widths |= {1: 19, 2: 2 * NAME_WIDTH, 3: NAME_WIDTH, 4: 18}
    return sheet, names.area


def write_rules(view: View, shown: Column) -> Sheet:
    sheet = view.open("Rules", "Rules", "Each path from the root to a leaf, read as a sentence.")
    table = Listing(sheet, shown.rows)
    rows = _NodeList(view, table, shown, view.start.tree.leaves)
    rows.add_names()
    rows.add("Rule", lambda node: view.marked(node, view.rule(node)), view.rule_at, "shrink")
    predictions = rows.add("Predicts", view.prediction, lambda place: place.prediction, "bold")
    rows.add("Confidence", view.confidence, view.confidence_at, "percent")
    rows.add_counts(predictions)
    table.freeze_headings()
    sheet.widths |= {1: 19, 2: 105, 3: 16, 4: 12}
    return sheet
