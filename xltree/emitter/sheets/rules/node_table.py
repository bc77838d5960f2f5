"""The final tree with one row a node. Rules, the drawing, predictions and the evaluation all read it."""

from dataclasses import dataclass, field
from functools import cached_property

from xltree.emitter.book import Book
from xltree.emitter.impurities import ByTerms
from xltree.emitter.styles import COMPUTED, add_derived
from xltree.emitter.target import GroupCells
from xltree.emitter.wording import branch_name
from xltree.planner.evaluation.importance import Importance
from xltree.planner.tree import Place, Stop, Tree
from xltree.xlsx.cells import Area, Cell, across
from xltree.xlsx.sheet import Line, Sheet

# In place of the prediction at a split whose branches are left out.
NOT_LISTED = "[not listed]"


@dataclass(eq=False)
class NodeRow:
    live: bool  # whether its figures are formulas
    number: Cell
    name: Cell
    asks: Cell
    asks_number: Cell  # the attribute's place among those asked; 0 at a leaf
    rule: Cell  # its number; 0 at a split
    group: GroupCells
    prediction: Cell
    shares: list[Cell]
    removed: Cell
    checks: list[Cell]


@dataclass(eq=False)
class NodeTable:
    tree: Tree
    classes: list[Cell]  # the headings over the counts
    rows: dict[Place, NodeRow]
    sentences: dict[Place, Cell] = field(default_factory=dict)  # each leaf's rule, higher on the same sheet

    @cached_property
    def is_whole(self) -> bool:
        """Of a very large tree, only the upper part is listed."""
        return not any(leaf.node.stop is Stop.UNLISTED for leaf in self.tree.leaves)

    @property
    def root(self) -> NodeRow:
        return self.rows[self.tree.root]

    def column(self, of_root: Cell) -> Area:
        """The whole column that holds one of the root's cells."""
        return of_root.area._replace(bottom=of_root.row + len(self.rows) - 1)

    def look_up(self, of_root: Cell, number: object) -> str:
        """A formula for what that column has for the node of this number."""
        return self.column(of_root).item(number)


def write_node_table(book: Book, sheet: Sheet, tree: Tree, importance: Importance) -> NodeTable:
    sheet.block(
        "Every node of the tree", "The rules, the drawing and the predictions read their numbers from this table."
    )
    line = sheet.line("heading")
    line.add_all(["No.", "Branch", "Node", "Splits on", "Question no.", "Rule no."])
    classes = line.add_all(list(book.target.classes.values()), "right")
    if book.target.numeric:
        line.add_all(["Records", "Mean", "Variance", "Predicts", "Removed"], "right")
    else:
        line.add_all(["Records", "Predicts", *(f"P({cell.value})" for cell in classes), "Impurity", "Removed"], "right")
    nodes = NodeTable(tree, classes, {})
    writer = _RowWriter(book, nodes, importance)
    for place in tree.places:
        nodes.rows[place] = writer.write(sheet.line(), place)
    for place, removed in importance.removed.items():
        _set_removed(nodes, place, removed)
    return nodes


def _set_removed(nodes: NodeTable, place: Place, removed: float) -> None:
    row, children = nodes.rows[place], [nodes.rows[child] for child in place.children]
    row.removed.set(removed)
    if all(child.live for child in children):
        records = across([child.group.records for child in children])
        impurities = across([child.group.impurity for child in children])
        before, after = f"{row.group.records}*{row.group.impurity}", f"SUMPRODUCT({records},{impurities})"
        row.removed.set_formula(f"MAX(0,{before}-{after})/{nodes.root.group.records:$}")


@dataclass(eq=False)
class _RowWriter:
    """A large tree has many rows that are not live, so their formulas are not even made."""

    book: Book
    nodes: NodeTable
    importance: Importance

    @cached_property
    def _rule_numbers(self) -> dict[Place, int]:
        return {leaf: number for number, leaf in enumerate(self.nodes.tree.leaves, 1)}

    def write(self, line: Line, place: Place) -> NodeRow:
        target, asked = self.book.target, self.nodes.tree.asked
        live = self.book.live_depth > 0 and place.depth <= self.book.live_depth and place.node.stop is not Stop.UNLISTED
        number = line.add(len(self.nodes.rows) + 1, "left quiet")
        line.add(branch_name(place))
        name = line.add(place.id)
        asks = line.add(place.column.name if place.children else "(a leaf)")
        asks_number = line.add(asked.index(place.column.name) + 1 if place.children else 0, "left quiet")
        rule = line.add(self._rule_numbers.get(place, 0), "left quiet")
        group = self._add_group(line, place, live)
        prediction = self._add_prediction(line, place, group, live)
        shares = []
        if not target.numeric:
            shares = self._add_shares(line, place, group, live)
            group.impurity = self._add_impurity(line, place, group, live)
        removed = line.add(None, target.style("decimal" if live else "fixed decimal"))
        checks = self._add_checks(line, place, prediction, live)
        return NodeRow(
            live=live,
            number=number,
            name=name,
            asks=asks,
            asks_number=asks_number,
            rule=rule,
            group=group,
            prediction=prediction,
            shares=shares,
            removed=removed,
            checks=checks,
        )

    def _add_group(self, line: Line, place: Place, live: bool) -> GroupCells:
        sources = self.book.target.add_sources(line, place.node.tally, "" if live else "fixed")
        if live:
            self.book.count_node(sources, place, self.nodes.classes)
        if self.book.target.numeric:
            return GroupCells.of_moments(sources)
        records = add_derived(line, f"SUM({across(sources)})" if live else "", place.node.tally.records, "count")
        # Its impurity stands further along the row.
        return GroupCells(sources, records, impurity=records, classes=across(self.nodes.classes))

    def _add_prediction(self, line: Line, place: Place, group: GroupCells, live: bool) -> Cell:
        target = self.book.target
        if place.node.stop is Stop.UNLISTED:
            return line.add(NOT_LISTED, "right")
        parents = self.nodes.rows[place.parent].prediction if place.parent else None
        formula = target.prediction_or(group, parents) if live else ""
        style = target.style("decimal") if target.numeric else "right"
        return add_derived(line, formula, target.stored_prediction(place), style)

    def _add_shares(self, line: Line, place: Place, group: GroupCells, live: bool) -> list[Cell]:
        if place.node.stop is Stop.UNLISTED:
            return line.add_all(["–"] * len(self.nodes.classes), "right")
        evidence, shares = place.evidence.node.tally, []
        for position, count in enumerate(evidence.counts):
            formula = f"{group.sources[position]}/{group.records:$c}" if live else ""
            if live and place.parent:
                formula = f"IF({group.records:$c}=0,{self.nodes.rows[place.parent].shares[position]},{formula})"
            shares.append(add_derived(line, formula, count / evidence.records, "decimal"))
        return shares

    def _add_impurity(self, line: Line, place: Place, group: GroupCells, live: bool) -> Cell:
        impurity = self.book.formulas.impurity
        assert isinstance(impurity, ByTerms)
        formula = impurity.in_one_cell(group.sources, group.records) if live else ""
        return add_derived(line, formula, self.importance.impurity[place], "decimal")

    def _add_checks(self, line: Line, place: Place, prediction: Cell, live: bool) -> list[Cell]:
        """Those of its Level sheet serve, unless pruning has made it a leaf or given it other records."""
        on_levels = self.book.on_levels(place)
        if live and not place.children and (not on_levels or on_levels.place.children):
            changed = self.book.target.other_prediction(place, prediction)
            return [line.check([changed], "A leaf after pruning", "quiet sentence")]
        if not live:
            line.add(COMPUTED, "quiet fixed")
        grown = self.book.nodes.get(place.node.serial)
        return list(grown.checks) if grown else []
