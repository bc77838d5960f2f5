"""Rules: a sentence for each leaf, the short form, and how much each attribute matters."""

from collections.abc import Callable

from xltree.emitter.book import Book
from xltree.emitter.sheets.rules.node_table import FIXED, NodeTable
from xltree.planner.rules import Importance, importance, leaf_rule, short_rules
from xltree.planner.tree import Place, Tree
from xltree.words import shorten
from xltree.xlsx.cells import REST, Cell, Chart, Content, Formula, Sheet, across
from xltree.xlsx.limits import MAX_TEXT

# A longer list is no short form.
_MOST_SHORT_RULES = 500
_SENTENCE_WIDTH = 62


def write_rules(book: Book, sheet: Sheet, tree: Tree) -> NodeTable:
    """The node table comes last on the sheet, so the rows above it are filled in once it stands."""
    sheet.open(f"Rules for {book.problem.table.target_name}")
    sheet.widths[2], sheet.frozen = _SENTENCE_WIDTH, (1, 0)
    weights = importance(tree, book.problem.criterion)
    finishers = [_leaf_rules(book, sheet, tree)]
    if not book.measure.numeric:
        _short_form(book, sheet, tree)
    if tree.root.children:
        finishers.append(_importance(book, sheet, weights))
    nodes = NodeTable(book, sheet, tree, weights)
    for finish in finishers:
        finish(nodes)
    return nodes


def _leaf_rules(book: Book, sheet: Sheet, tree: Tree) -> Callable[[NodeTable], None]:
    measure = book.measure
    sheet.block("One rule for each leaf")
    figures = ["Mean", "RMSE"] if measure.numeric else ["Confidence", *(f"P({x})" for x in measure.classes.values())]
    sheet.headings(["Rule", "Sentence", "Node"], ["Records", "Coverage", *figures])
    lines = {leaf: sheet.line("rule" if len(tree.leaves) < 2000 else "") for leaf in tree.leaves}

    def finish(nodes: NodeTable) -> None:
        for position, (leaf, line) in enumerate(lines.items(), 1):
            row = nodes.rows[leaf]
            line.add(position, "left")
            sentence = line.add(shorten(leaf_rule(leaf).sentence(book.problem.table.target_name), MAX_TEXT // 2))
            nodes.sentences[leaf] = sentence
            line.add(leaf.id, "link" if row.live else "").link = row.number if row.live else None
            for content, style in _figures(book, nodes, leaf):
                line.add(
                    content if row.live or not isinstance(content, Formula) else content.value,
                    style if row.live else f"fixed {style}",
                )
            if not row.live:
                line.add(FIXED, "quiet fixed")

    return finish


def _figures(book: Book, nodes: NodeTable, leaf: Place) -> list[tuple[Content, str]]:
    row, tally, total = nodes.rows[leaf], leaf.node.tally, nodes.root.group.records
    records = row.group.records
    coverage = Formula(f"{records}/{total:$}", tally.records / nodes.tree.root.node.tally.records)
    figures: list[tuple[Content, str]] = [(records.copy(), "count"), (coverage, "percent")]
    if book.measure.numeric:
        style = "decimal" + book.measure.format
        return [
            *figures,
            (row.prediction.copy(), style),
            (Formula(f"SQRT({row.group.impurity})", tally.variance**0.5), style),
        ]
    confidence = Formula(
        f'IF({records}=0,"no records",MAX({across(row.group.sources)})/{records})',
        max(tally.counts) / tally.records if tally.records else "no records",
    )
    return [*figures, (confidence, "percent"), *((share.copy(), "decimal") for share in row.shares)]


def _short_form(book: Book, sheet: Sheet, tree: Tree) -> None:
    rules = short_rules(tree)
    if len(rules) > _MOST_SHORT_RULES or not tree.root.children:
        return
    sheet.block("The short form")
    sheet.say(
        "Branches of one node with the same class are joined, and the last class takes every other known case.", "lead"
    )
    for position, rule in enumerate(rules, 1):
        line = sheet.line()
        line.add(position, "left")
        ending = "OTHERWISE" if position > 1 else "ALWAYS"
        line.add(shorten(rule.sentence(book.problem.table.target_name, ending), MAX_TEXT // 2), "sentence", REST)


def _importance(book: Book, sheet: Sheet, weights: Importance) -> Callable[[NodeTable], None]:
    sheet.block("Which attributes matter most")
    sheet.say(
        "Each split removes some impurity, weighted by its share of the records. This adds it up by attribute.", "lead"
    )
    top = sheet.headings(["", "Attribute"], ["Removed", "Share"])[-1]
    used = [name for name in weights.by_attribute if any(place.column.name == name for place in weights.removed)]
    lines = {name: sheet.line().at(2) for name in used}
    names = [line.add(name) for name, line in lines.items()]
    removed = [line.add(None, "decimal" + book.measure.format) for line in lines.values()]
    shares = [
        line.add(
            Formula(f"IF(SUM({across(removed):$})<1E-300,0,{cell}/SUM({across(removed):$}))", weights.shares[name]),
            "percent",
        )
        for (name, line), cell in zip(lines.items(), removed)
    ]
    bars = [("Share", across(names[:15]), across(shares[:15]))]
    sheet.chart(
        Chart(
            "Attribute importance",
            Cell(sheet, top.row, top.column + 2),
            "",
            "Share of the impurity removed",
            bars,
            "bars",
        )
    )

    def finish(nodes: NodeTable) -> None:
        questions, amounts = nodes.column(nodes.root.asks_number), nodes.column(nodes.root.removed)
        for name, cell in zip(used, removed):
            cell.set(
                Formula(f"SUMIF({questions:$},{nodes.asked.index(name) + 1},{amounts:$})", weights.by_attribute[name])
            )

    return finish
