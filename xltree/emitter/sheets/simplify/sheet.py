"""Puts Simplify together: a chi-square test for each condition of each rule, and what the rule becomes."""

from xltree.choices import Among
from xltree.emitter.book import Book
from xltree.emitter.sheets.rules.node_table import NodeTable
from xltree.emitter.sheets.simplify.chi_square import KEEP, write_chi_square
from xltree.emitter.sheets.simplify.final_rules import write_final_rules
from xltree.planner.conditions import AND, among_others
from xltree.planner.rules import IF_THEN, OUTCOME, leaf_rule
from xltree.planner.simplify import CRITICAL, SIGNIFICANCE, TestedRule
from xltree.study import Study
from xltree.words import shorten
from xltree.xlsx.cells import REST, Cell, across
from xltree.xlsx.formulas import Expression, Formula, literal, sentence
from xltree.xlsx.sheet import Sheet

_LEADS = {
    Among.WITHIN: "A condition is dropped if it is independent of the rule's class among the records that meet the "
    "rule's other conditions.",
    Among.WHOLE: "A condition is dropped if it is independent of the rule's class among all records.",
}
_NOTHING_LEFT = "No condition is left, so the default rule takes over."


def write_simplify(book: Book, sheet: Sheet, study: Study, nodes: NodeTable) -> None:
    assert study.simplified and study.options.simplify
    sheet.open("Simplifying the rules", _LEADS[study.options.simplify])
    sheet.frozen = (1, 0)
    sheet.skip()
    significance = sheet.labelled("Significance").add(SIGNIFICANCE, "input")
    formula = Formula(f"CHIINV({significance},1)", CRITICAL)
    critical = sheet.labelled("Critical χ², 1 degree of freedom").add(formula, "decimal")
    all_verdicts = []
    for tested in study.simplified.tested:
        leaf = tested.leaf
        sheet.block(f"Rule {nodes.rows[leaf].rule.value}")
        sheet.say(shorten(leaf_rule(leaf).sentence(book.target.name), 3000), "sentence bold")
        verdicts = [write_chi_square(book, sheet, test, str(leaf.prediction), critical) for test in tested.tests]
        if verdicts:
            sheet.labelled("It becomes", "total").add(_what_is_left(book, tested, verdicts), "sentence bold", REST)
        all_verdicts += verdicts
    write_final_rules(book, sheet, study, nodes, all_verdicts)


def _what_is_left(book: Book, tested: TestedRule, verdicts: list[Cell]) -> Formula:
    """Each kept condition comes with an "and" before it, and the first "and" is then cut off."""
    texts = [AND + among_others(shorten(str(test.condition), 100)) for test in tested.tests]
    outcome = OUTCOME.format(target=book.target.name, prediction=shorten(str(tested.leaf.prediction), 200))
    kept = "&".join(f'IF({verdict}="{KEEP}",{literal(text)},"")' for verdict, text in zip(verdicts, texts))
    rule = sentence(IF_THEN, conditions=Expression(f"MID({kept},{len(AND) + 1},9999)"), outcome=outcome)
    formula = f'IF(COUNTIF({across(verdicts)},"{KEEP}")=0,{literal(_NOTHING_LEFT)},{rule})'
    conditions = "".join(text for text, test in zip(texts, tested.tests) if test.kept).removeprefix(AND)
    return Formula(formula, IF_THEN.format(conditions=conditions, outcome=outcome) if conditions else _NOTHING_LEFT)
