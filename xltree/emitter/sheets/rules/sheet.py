"""A sentence for each leaf, the short form, and how much each attribute matters."""

from xltree.emitter.book import Book
from xltree.emitter.sheets.rules.node_table import NodeTable, write_node_table
from xltree.emitter.styles import COMPUTED, add_derived
from xltree.planner.evaluation.importance import Importance, importance
from xltree.planner.rules import Rule, leaf_rule, short_rules
from xltree.planner.tree import Place, Stop, Tree
from xltree.words import shorten
from xltree.xlsx.cells import REST, Cell, across
from xltree.xlsx.formulas import Formula
from xltree.xlsx.limits import MAX_TEXT
from xltree.xlsx.sheet import Chart, Line, Plot, Series, Sheet

NO_RECORDS = "no records"
_CUT_SHORT = (
    "Only the first {listed:,} of the tree's {nodes:,} nodes are listed, and there is no short form or importance. "
    "`xltree tree` prints them all."
)
_GOES_ON = "The tree goes on under node {node}, where this workbook has no room for it. Use `xltree predict`."

# A longer list is no short form.
_MOST_SHORT_RULES = 500
# Lines between more rules than this would only slow the sheet.
_MOST_RULED = 2_000
_SENTENCE_WIDTH, _MOST_BARS = 62, 15


def write_rules(book: Book, sheet: Sheet, whole: Tree, tree: Tree) -> NodeTable:
    """`tree` is as much of the `whole` one as is listed.

    The node table comes last on the sheet, so the rows above it are filled in once it stands.
    """
    sheet.open(f"Rules for {book.target.name}")
    if tree is not whole:
        sheet.say(_CUT_SHORT.format(listed=len(tree.places), nodes=len(whole.places)), "sentence bold")
    sheet.widths[2], sheet.frozen = _SENTENCE_WIDTH, (1, 0)
    weights = importance(tree, book.problem.criterion)
    leaf_lines = _reserve_leaf_rules(book, sheet, tree)
    removed = {}
    if tree.root.children and tree is whole:
        if not book.target.numeric:
            _write_short_form(book, sheet, tree)
        removed = _write_importance(book, sheet, weights)
    nodes = write_node_table(book, sheet, tree, weights)

    for leaf, line in zip(tree.leaves, leaf_lines):
        _write_leaf_rule(book, nodes, leaf, line)
    questions, amounts = nodes.column(nodes.root.asks_number), nodes.column(nodes.root.removed)
    for name, cell in removed.items():
        cell.set_formula(f"SUMIF({questions:$},{tree.asked.index(name) + 1},{amounts:$})")
    return nodes


def _text(book: Book, rule: Rule) -> str:
    return shorten(rule.sentence(book.target.name), MAX_TEXT // 2)


def _reserve_leaf_rules(book: Book, sheet: Sheet, tree: Tree) -> list[Line]:
    sheet.block("One rule for each leaf")
    if book.target.numeric:
        figures = ["Mean", "RMSE"]
    else:
        figures = ["Confidence", *(f"P({name})" for name in book.target.classes.values())]
    sheet.headings(["Rule", "Sentence", "Node"], ["Records", "Coverage", *figures])
    return [sheet.line("rule" if len(tree.leaves) < _MOST_RULED else "") for _ in tree.leaves]


def _write_leaf_rule(book: Book, nodes: NodeTable, leaf: Place, line: Line) -> None:
    row = nodes.rows[leaf]
    line.add(row.rule.value, "left")
    is_unlisted = leaf.node.stop is Stop.UNLISTED
    nodes.sentences[leaf] = line.add(_GOES_ON.format(node=leaf.id) if is_unlisted else _text(book, leaf_rule(leaf)))
    name = line.add(leaf.id)
    if is_unlisted:
        return
    for (formula, value), style in _figures(book, nodes, leaf):
        add_derived(line, formula if row.live else "", value, style)
    if row.live:
        name.style, name.link = "link", row.number
    else:
        line.add(COMPUTED, "quiet fixed")


def _figures(book: Book, nodes: NodeTable, leaf: Place) -> list[tuple[Formula, str]]:
    row, tally = nodes.rows[leaf], leaf.node.tally
    records = row.group.records
    coverage = Formula(f"{records}/{nodes.root.group.records:$}", tally.records / nodes.tree.root.node.tally.records)
    size = [(records.copy(), "count"), (coverage, "percent")]
    if book.target.numeric:
        rmse, style = Formula(f"SQRT({row.group.impurity})", tally.variance**0.5), book.target.style("decimal")
        return [*size, (row.prediction.copy(), style), (rmse, style)]
    confidence = Formula(
        f'IF({records}=0,"{NO_RECORDS}",MAX({row.group.counts})/{records})',
        max(tally.counts) / tally.records if tally.records else NO_RECORDS,
    )
    return [*size, (confidence, "percent"), *((share.copy(), "decimal") for share in row.shares)]


def _write_short_form(book: Book, sheet: Sheet, tree: Tree) -> None:
    rules = short_rules(tree)
    if len(rules) > _MOST_SHORT_RULES:
        sheet.block("The short form", f"It is left out, since it would have {len(rules):,} rules.")
        return
    sheet.block(
        "The short form",
        "Branches of one node with the same class are joined, and the last class takes every other known case.",
    )
    for number, rule in enumerate(rules, 1):
        line = sheet.line()
        line.add(number, "left")
        line.add(_text(book, rule), "sentence", REST)


def _write_importance(book: Book, sheet: Sheet, weights: Importance) -> dict[str, Cell]:
    """Gives each attribute's cell for the impurity removed, as yet without its formula."""
    lead = "Each split removes some impurity, weighted by its share of the records. This adds it up by attribute."
    sheet.block("Which attributes matter most", " ".join(filter(None, [lead, book.formulas.importance])))
    last_heading = sheet.headings(["", "Attribute"], ["Removed", "Share"])[-1]
    lines = {name: sheet.line().at(2) for name in weights.by_attribute}
    names = [line.add(name) for name, line in lines.items()]
    removed = {name: line.add(weights.by_attribute[name], book.target.style("decimal")) for name, line in lines.items()}
    total = f"SUM({across(list(removed.values())):$})"
    shares = [
        lines[name].add(Formula(f"IF({total}<1E-300,0,{removed[name]}/{total})", share), "percent")
        for name, share in weights.shares.items()
    ]
    title = "Attribute importance" if len(names) <= _MOST_BARS else f"The {_MOST_BARS} most important attributes"
    bars = Series("Share", across(names[:_MOST_BARS]), across(shares[:_MOST_BARS]))
    corner = Cell(sheet, last_heading.row, last_heading.column + 2)
    sheet.chart(Chart(title, corner, "", "Share of the impurity removed", [bars], Plot.BARS))
    return removed
