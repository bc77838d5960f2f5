"""The rules that remain, in the order in which they are tried."""

from xltree.emitter.book import Book
from xltree.emitter.records import Test, row_meets
from xltree.emitter.sheets.rules.node_table import NodeTable
from xltree.planner.rules import Rule
from xltree.planner.simplify import FinalRule, Simplified, first_match
from xltree.study import Study
from xltree.words import listing, shorten
from xltree.xlsx.cells import Cell, Strip, across
from xltree.xlsx.formulas import Formula, added, literal
from xltree.xlsx.sheet import Line, Sheet

_DECIDES_COLUMN, _FLAG_COLUMN = 6, 9
# For one column on Data.
_MOST_RULES, _LONGEST_FORMULA = 20, 3000


def write_final_rules(book: Book, sheet: Sheet, study: Study, nodes: NodeTable, verdicts: list[Cell]) -> None:
    simplified = study.simplified
    assert simplified
    sheet.block(
        "The simplified rules",
        "Duplicates are gone. Rules may now overlap, so they are tried in order, the most reliable first.",
    )
    if verdicts:
        _note_changed_verdicts(sheet, verdicts)
    sheet.headings(["Rule"], ["Order", "Covers", "Right", "Confidence", "Decides", "Decides rightly"])
    fired, rightly = _add_first_rule_columns(book, simplified), []
    for position, final in enumerate(simplified.rules):
        line = sheet.line("rule")
        rightly.append(_write_rule(book, line, final.rule, position, simplified, fired))
        _add_reliability(book, line.at(3), final)
        if later := [other + 1 for other in final.conflicts if other > position]:
            sheet.say(f"Conflicts with no. {listing(later)} in this order; where both apply, this wins.", "lead indent")
    rightly.append(_write_rule(book, sheet.line("rule"), simplified.default, len(simplified.rules), simplified, fired))

    records = nodes.root.group.records
    in_leaves = sum(max(leaf.node.tally.counts) for leaf in nodes.tree.leaves)
    before = Formula(f"({_right_in_leaves(nodes)})/{records}", in_leaves / book.problem.table.records)
    sheet.labelled("Training accuracy before", "total").add(before, "percent bold")
    after = Formula(f"SUM({across(rightly)})/{records}", simplified.accuracy)
    sheet.labelled("Training accuracy after").add(after, "percent bold")


def _note_changed_verdicts(sheet: Sheet, verdicts: list[Cell]) -> None:
    flags = [
        sheet.put(verdict.row, _FLAG_COLUMN, Formula(f'IF({verdict}="{verdict.value}",0,1)', 0), "unseen")
        for verdict in verdicts
    ]
    stale = "A verdict above has changed. Each rule's own result follows it, but this list is still the one built."
    note = sheet.say(Formula(f'IF(SUM({across(flags)})>0,"{stale}","")', ""), "sentence bold")
    sheet.highlight(note.area, f'{note}<>""', "winner")


def _write_rule(book: Book, line: Line, rule: Rule, position: int, simplified: Simplified, fired: Strip) -> Cell:
    """Gives the cell that counts the records that it decides rightly."""
    line.add(shorten(rule.sentence(book.target.name), 3000), "bold")
    order, decided = line.add(position + 1, "count"), simplified.fired == position
    data, is_first = book.data, Test(fired, "=", position + 1, f"{order}")
    line.at(_DECIDES_COLUMN).add(Formula(data.count([is_first]), data.table.count(decided)), "count")
    formula = data.count([is_first, data.is_class(str(rule.prediction))])
    return line.add(Formula(formula, data.table.count(decided & simplified.right)), "count")


def _add_reliability(book: Book, line: Line, final: FinalRule) -> None:
    data, tests = book.data, book.data.tests(final.rule.path)
    by_class = {label: data.count([*tests, data.is_class(label)]) for label in book.target.classes}
    covers = line.add(Formula(added(by_class.values()), final.covers), "count")
    right = line.add(Formula(by_class[str(final.rule.prediction)], final.right), "count")
    line.add(Formula(f"IF({covers}=0,0,{right}/{covers})", final.confidence), "percent")


def _right_in_leaves(nodes: NodeTable) -> str:
    root = nodes.root
    questions, predictions = nodes.column(root.asks_number), nodes.column(root.prediction)
    return added(
        f"SUMIFS({nodes.column(count):$},{questions:$},0,{predictions:$},{name:$})"
        for count, name in zip(root.group.sources, nodes.classes)
    )


def _add_first_rule_columns(book: Book, simplified: Simplified) -> Strip:
    """On Data, the first rule that each record meets.

    To keep formulas short, a column takes only a few rules, from the last up, and leaves the rest to the one before.
    """
    data, rules = book.data, simplified.rules
    start, otherwise = len(rules), literal(len(rules) + 1)
    while True:
        formula, end = otherwise, start
        while start > 0 and end - start < _MOST_RULES and len(formula) < _LONGEST_FORMULA:
            start -= 1
            formula = f"IF({row_meets(data.tests(rules[start].rule.path))},{start + 1},{formula})"
        name = f"First simplified rule from {start + 1} on" if start else "Simplified rule"
        numbers = start + 1 + first_match(rules[start:], len(data.table))
        column = data.add_numbers(name, numbers, "quiet centre", f'IF({data.target.here}="","",{formula})')
        if start == 0:
            return column
        otherwise = column.here
