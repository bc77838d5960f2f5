"""The final tree with one row a node. Rules, the drawing, predictions and the evaluation all read it."""

from dataclasses import dataclass

from xltree.emitter.book import Book
from xltree.emitter.measures import GroupCells, impurity_formula, set_formulas
from xltree.planner.rules import Importance
from xltree.planner.tree import Place, Tree
from xltree.words import shorten
from xltree.xlsx.cells import Area, Cell, Content, Formula, Line, Sheet, Value, across

FIXED, LEAF = "computed by xltree", "(a leaf)"


@dataclass(eq=False)
class NodeRow:
    number: Cell
    name: Cell
    asks: Cell
    asks_number: Cell
    rule: Cell
    group: GroupCells
    prediction: Cell
    shares: list[Cell]
    removed: Cell
    live: bool
    checks: list[Cell]


class NodeTable:
    def __init__(self, book: Book, sheet: Sheet, tree: Tree, importance: Importance) -> None:
        self.book, self.sheet, self.tree, self.measure = book, sheet, tree, book.measure
        asked = {place.column.name for place in tree.places if place.children}
        self.asked = [name for name in book.problem.table.attribute_names if name in asked]
        self.rows: dict[Place, NodeRow] = {}
        self.sentences: dict[Place, Cell] = {}  # each leaf's rule, higher on the same sheet
        self._rules = {leaf: position for position, leaf in enumerate(tree.leaves, 1)}
        sheet.block("Every node of the tree")
        sheet.say("The rules, the drawing and the predictions read their numbers from this table.", "lead")
        line = sheet.line("heading")
        for text in ("No.", "Branch", "Node", "Splits on", "Question no.", "Rule no."):
            line.add(text)
        self.classes = [line.add(stored, "right") for stored in self.measure.classes.values()]
        shares = [f"P({cell.value})" for cell in self.classes]
        middle = ["Records", "Predicts", *shares, "Impurity"] if shares else ["Records", "Mean", "Variance", "Predicts"]
        for text in (*middle, "Removed"):
            line.add(text, "right")
        for place in tree.places:
            self.rows[place] = self._row(sheet.line(), place, importance)
        total = self.rows[tree.root].group.records
        for place, removed in importance.removed.items():
            row, below = self.rows[place], [self.rows[child] for child in place.children]
            after = f"{across([own.group.records for own in below])},{across([own.group.impurity for own in below])}"
            formula = f"MAX(0,{row.group.records}*{row.group.impurity}-SUMPRODUCT({after}))/{total:$}"
            row.removed.set(Formula(formula, removed) if below[0].live else removed)

    def _row(self, line: Line, place: Place, importance: Importance) -> NodeRow:
        book, measure, tally = self.book, self.measure, place.node.tally
        live = place.depth <= book.live_depth and book.live_depth > 0
        style = "" if live else " fixed"
        parent = self.rows[place.parent] if place.parent else None

        def derived(formula: str, value: Value) -> Content:
            return Formula(formula, value) if live else value

        number = line.add(len(self.rows) + 1, "left quiet")
        line.add(shorten(str(place.branch), 200) if place.branch else "All records")
        name = line.add(place.id)
        asks = line.add(place.column.name if place.children else LEAF)
        asks_number = line.add(self.asked.index(place.column.name) + 1 if place.children else 0, "left quiet")
        rule = line.add(self._rules.get(place, 0), "left quiet")
        sources = measure.source_cells(line, tally, style)
        cells = book.on_levels(place)
        if live and cells:
            set_formulas(sources, [f"{cell}" for cell in cells.group.sources])
        elif live:
            measure.count(sources, book.data, book.data.tests(place.path), self.classes)
        if measure.numeric:
            group = GroupCells(sources, sources[0], sources[2])
        else:
            records = line.add(derived(f"SUM({across(sources)})", tally.records), "count" + style)
            group = GroupCells(sources, records, records, across(self.classes))
        predicted = book.stored_prediction(place)
        formula = measure.prediction(group, parent.prediction if parent else None) if live else ""
        prediction = line.add(
            derived(formula, predicted), "decimal" + style + measure.format if measure.numeric else "right" + style
        )
        shares = []
        evidence = place.evidence.node.tally
        for position, count in enumerate(evidence.counts):
            own = f"{sources[position]}/{group.records:$c}" if live else ""
            formula = f"IF({group.records:$c}=0,{parent.shares[position]},{own})" if parent and live else own
            shares.append(line.add(derived(formula, count / evidence.records), "decimal" + style))
        if not measure.numeric:
            formula = impurity_formula(measure.criterion.name, sources, group.records) if live else ""
            group.impurity = line.add(derived(formula, importance.impurity[place]), "decimal" + style)
        removed = line.add(None, "decimal" + style + measure.format)
        grown = book.nodes.get(place.node.serial)
        checks = list(grown.checks) if grown else []
        if not live:
            line.add(FIXED, "quiet fixed")
        elif not place.children and (not cells or cells.place.children):
            checks = [line.check([book.other_prediction(place, prediction)], "A leaf after pruning", "quiet sentence")]
        return NodeRow(number, name, asks, asks_number, rule, group, prediction, shares, removed, live, checks)

    def column(self, of_root: Cell) -> Area:
        """The whole column that holds one of the root's cells."""
        return Area(self.sheet, of_root.row, of_root.column, of_root.row + len(self.rows) - 1, of_root.column)

    @property
    def root(self) -> NodeRow:
        return self.rows[self.tree.root]
