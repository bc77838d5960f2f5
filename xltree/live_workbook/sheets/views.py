"""The sheets that people read. Each stores the planner's values, and shows nothing while a limit is exceeded."""

from collections.abc import Callable, Sequence

from xltree.live_workbook.machinery.growing import Growing
from xltree.live_workbook.start import Start
from xltree.live_workbook.tables import Columns, work
from xltree.planner.evaluation.judging import Judged
from xltree.planner.tree import Place
from xltree.table.model import MISSING
from xltree.xlsx.cells import REST, WARNING, Area, Cell, Sheet, Value
from xltree.xlsx.theme import class_style

_INDENT = "│    "


class Views:
    def __init__(self, growing: Growing, start: Start, trusted: Cell) -> None:
        self.growing, self.reading, self.nodes, self.start = growing, growing.reading, growing.nodes, start
        self.capacity, self.trusted = growing.capacity, f"{trusted:$}"
        self.labels = start.problem.table.target.labels
        self.judged = Judged(start.tree, start.problem.table)
        sheet = Sheet("Machinery - order")
        sheet.open(
            "Machinery: the order of rows",
            "Which node each row of Tree and of Rules shows, and which value each row of Node.",
        )
        self.order = order = Columns(
            sheet, self.nodes.rows, ["Node", "Is leaf", "Leaves so far", "Rule's node", "Column", "Value"]
        )
        total = f"{self.trusted}*{self.nodes.cell('Size', 0):$}"
        order.fill("Node", lambda row: f"IF({row + 1}>{total},0,{self.nodes.down('Order').find(row + 1)})")
        order.fill("Is leaf", self._is_leaf)
        # A sum, since a chain of hundreds of cells, each adding to the last, makes LibreOffice's lookups miss.
        order.fill("Leaves so far", lambda row: f"SUM({order.cell('Is leaf', 0):$}:{order.cell('Is leaf', row)})")
        leaves = order.cell("Leaves so far", order.rows - 1)
        order.fill(
            "Rule's node",
            lambda row: f"IF({row + 1}>{leaves:$},0,{order.pick('Node', order.down('Leaves so far').find(row + 1))})",
        )

    def _is_leaf(self, row: int) -> str:
        node = self.order.cell("Node", row)
        return f"IF({node}=0,0,IF({self.nodes.pick('Asks', node)}=0,1,0))"

    def open(self, name: str, title: str, lead: str) -> Sheet:
        sheet, status = Sheet(name), self.growing.settings.status
        sheet.open(title, lead)
        sheet.checks.append(work(sheet.say(None, "check"), f"{status}", status.value))
        return sheet

    def class_name(self, code: object) -> str:
        return self.reading.classes.along("Class", 0).item(code)

    def class_heads(self, heads: Sequence[Cell], before: str = "", words: str = "") -> None:
        """`before` is a formula for what precedes each class's name, and `words` its value."""
        for code, (head, name) in enumerate(zip(heads, self.reading.classes.cells("Class", 0))):
            formula = f'IF({self.trusted}*{self.reading.class_count:$}>{code},{before}{"&" * bool(before)}{name:$},"")'
            work(head, formula, words + self.labels[code] if code < len(self.labels) else "").style = "right"
            head.sheet.widths[head.column] = max(12 + len(words), len(str(head.value)) + 3)

    def branch(self, place: Place) -> str:
        if not place.branch or not place.branch.labels:
            return "All records"
        name, (label,) = place.branch.attribute, place.branch.labels
        return f"{name} is missing" if label == MISSING else f"{name}{' ' if name in self.start.cuts else ' = '}{label}"

    def path(self, place: Place) -> str:
        return (
            f"{self.path(place.parent)} and {self.branch(place)}"
            if place.parent and place.parent.parent
            else self.branch(place)
        )

    def _listing(self, table: Columns, source: str, places: Sequence[Place]) -> Callable[..., None]:
        """Gives a way to fill a column from each row's node, which the machinery's column `source` names."""

        def fill(
            name: str, formula: Callable[[str], str], value: Callable[[Place], Value], style: str = "", number: int = 0
        ) -> None:
            def of_row(row: int) -> str:
                node = f"{self.order.cell(source, row):$c}"
                return f'IF({node}=0,"",{formula(node)})'

            table.fill(name, of_row, number, values=list(map(value, places)), style=style)

        return fill

    def _colour(self, table: Columns, name: str, classes: Sequence[Cell]) -> None:
        first = table.cell(name, 0)
        for code, head in enumerate(classes):
            table.sheet.highlight(table.down(name), f'AND({first}<>"",{first}={head:$})', class_style(code))

    def _counts(self, table: Columns, fill: Callable[..., None]) -> None:
        self.class_heads(table.heads["Count"])
        table.heads["Records"][0].style = "right"
        fill("Records", lambda node: self.nodes.pick("Records", node), lambda place: place.node.tally.records, "count")
        for code in range(self.capacity.classes):

            def count(node: str, code: int = code) -> str:
                return f'IF({code}<{self.reading.class_count:$},{self.nodes.down("Count", code).item(node)},"")'

            fill(
                "Count",
                count,
                lambda place, code=code: [*place.node.tally.counts, *[""] * code, ""][code],
                "count",
                code,
            )
        self._colour(table, "Predicts", table.heads["Count"])

    def tree(self) -> tuple[Sheet, Area]:
        """Also gives the nodes' names, for dropdowns."""
        sheet = self.open("Tree", "The tree", "Each node, indented under its parent. Settings can override any split.")
        table = Columns(
            sheet,
            self.nodes.rows,
            ["Node", "Branch", "Splits on", "Predicts", "Records", ("Count", self.capacity.classes)],
        )
        nodes, fill = self.nodes, self._listing(table, "Node", list(self.start.tree.root.walk()))
        fill("Node", lambda node: nodes.pick("Name", node), lambda place: f"Node {place.id}", "quiet")
        fill(
            "Branch",
            lambda node: f'REPT("{_INDENT}",{nodes.pick("Depth", node)})&{nodes.pick("Branch", node)}',
            lambda place: _INDENT * place.depth + self.branch(place),
        )
        names = self.reading.columns
        fill(
            "Splits on",
            lambda node: f'IF({nodes.pick("Asks", node)}=0,"",{names.pick("Name", nodes.pick("Asks", node))})',
            lambda place: place.column.name if place.children else "",
            "label",
        )
        fill(
            "Predicts",
            lambda node: f'IF({nodes.pick("Asks", node)}=0,{self.class_name(nodes.pick("Class", node))},"")',
            lambda place: "" if place.children else place.prediction,
            "bold",
        )
        self._counts(table, fill)
        sheet.widths |= {1: 19, 2: 50, 3: 22, 4: 18}
        sheet.frozen = (table.top - 1, 0)
        return sheet, table.down("Node")

    def sentence(self, node: object) -> str:
        path, target = self.nodes.pick("Path", node), self.reading.columns.pick("Name", f"{self.reading.target:$}")
        return (
            f'IF({path}="","ALWAYS ","IF "&{path}&" THEN ")&{target}&" = "&'
            f"{self.class_name(self.nodes.pick('Class', node))}"
        )

    def sentence_value(self, place: Place) -> str:
        return (
            f"{f'IF {self.path(place)} THEN' if place.parent else 'ALWAYS'} "
            f"{self.start.table.target_name} = {place.prediction}"
        )

    def rules(self) -> Sheet:
        sheet = self.open("Rules", "Rules", "Each path from the root to a leaf, read as a sentence.")
        rows = self.nodes.rows - self.growing.slots.rows
        table = Columns(
            sheet, rows, ["Node", "Rule", "Predicts", "Confidence", "Records", ("Count", self.capacity.classes)]
        )
        nodes, fill = self.nodes, self._listing(table, "Rule's node", self.start.tree.leaves)

        def confidence(node: str) -> str:
            right = nodes.pick("Count", node, nodes.pick("Class", node))
            return f'IF({nodes.pick("Records", node)}=0,"no records",{right}/{nodes.pick("Records", node)})'

        def share(place: Place) -> Value:
            return max(place.node.tally.counts) / place.node.tally.records if place.node.tally.records else "no records"

        fill("Node", lambda node: nodes.pick("Name", node), lambda place: f"Node {place.id}", "quiet")
        fill("Rule", self.sentence, self.sentence_value, "shrink")
        fill(
            "Predicts", lambda node: self.class_name(nodes.pick("Class", node)), lambda place: place.prediction, "bold"
        )
        fill("Confidence", confidence, share, "percent")
        self._counts(table, fill)
        sheet.widths |= {1: 19, 2: 105, 3: 16, 4: 12}
        sheet.frozen = (table.top - 1, 0)
        return sheet

    def evaluation(self) -> Sheet:
        sheet = self.open(
            "Evaluation",
            "Evaluation",
            "These figures come from the records that the tree was grown from, so they flatter it.",
        )
        sheet.block("Confusion matrix")
        size, records, known = self.capacity.classes, self.reading.records, len(self.labels)
        table = Columns(sheet, size, ["Actual ↓  Predicted →", ("Class", size)])
        self.class_heads(table.heads["Class"])
        table.fill(
            "Actual ↓  Predicted →", lambda row: f"{table.heads['Class'][row]}", values=self.labels, style="bold"
        )
        for code in range(size):

            def count(row: int, code: int = code) -> str:
                counted = f"COUNTIFS({records.down('Class'):$},{row + 1},{records.down('Predicted'):$},{code + 1})"
                return f'IF({self.trusted}*{self.reading.class_count:$}>{max(row, code)},{counted},"")'

            table.fill(
                "Class",
                count,
                code,
                values=self.judged.confusion[:, code].tolist() if code < known else [],
                style="count",
            )
            diagonal = table.cell("Class", code, code)
            sheet.highlight(diagonal.area, f"ISNUMBER({diagonal})", "good")
        line = sheet.line("total")
        line.add("Accuracy", "label")
        right = ",".join(f"{table.cell('Class', code, code)}" for code in range(size))
        work(
            line.add(None, "percent bold"),
            f'IF({self.trusted}=0,"",SUM({right})/{self.reading.count})',
            self.judged.accuracy,
        )
        sheet.widths[1] = 26
        return sheet

    def paths(self) -> Sheet:
        """Its header is in row 1, so that each record is on its own row of Data."""
        sheet, records, places = Sheet("Paths", frozen=(1, 0)), self.reading.records, self.start.tree.places
        table = Columns(sheet, records.rows, ["Leaf", "Predicted", "Actual", "Right?"])
        reached = [places[at] for at in self.judged.nodes.tolist()]
        actual = [self.labels[code] for code in self.judged.actual.tolist()]

        def fill(name: str, formula: Callable[[int], str], values: Sequence[Value]) -> None:
            table.fill(
                name,
                lambda row: f'IF({records.cell("Counts", row)}=0,"",IF({self.trusted}=0,"{WARNING}",{formula(row)}))',
                values=values,
            )

        fill(
            "Leaf",
            lambda row: f"MID({self.nodes.pick('Name', records.cell('Leaf', row))},6,999)",
            [place.id for place in reached],
        )
        fill(
            "Predicted",
            lambda row: self.class_name(records.cell("Predicted", row)),
            [place.prediction for place in reached],
        )
        fill("Actual", lambda row: self.class_name(records.cell("Class", row)), actual)
        marks = ["✓" if place.prediction == label else "✗ wrong" for place, label in zip(reached, actual)]
        fill(
            "Right?",
            lambda row: f'IF({records.cell("Predicted", row)}={records.cell("Class", row)},"✓","✗ wrong")',
            marks,
        )
        sheet.put(1, 5, "Each row follows the same row of Data.", "lead indent", REST)
        sheet.highlight(table.down("Leaf")._replace(right=4), f'LEFT({table.cell("Right?", 0):$c},1)="✗"', "mistake")
        sheet.widths |= {1: 16, 2: 18, 3: 18, 4: 10}
        return sheet
