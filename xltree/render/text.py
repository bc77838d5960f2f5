"""A study as text, in the user's own labels."""

from collections.abc import Iterator
from functools import cache

from xltree.planner.conditions import ALL_RECORDS
from xltree.planner.rules import prediction_text
from xltree.planner.tally import Tally
from xltree.planner.tree import Tree
from xltree.study import Study
from xltree.words import amount, number, plural, rounded

# With more classes, a node lists only those that it has.
_MOST_CLASSES_LISTED = 4


def as_text(study: Study) -> str:
    tree = study.model.tree
    target = tree.table.target_name
    records, leaves = plural(tree.root.node.tally.records, "record"), plural(tree.leaf_count, "leaf", "leaves")
    lines = [f"{target}: {records}, {leaves}", *_node_lines(tree)]
    if simplified := study.simplified:
        rules = [*(final.rule for final in simplified.rules), simplified.default]
        lines += ["Simplified rules:", *(f"  {rule.sentence(target)}" for rule in rules)]
    return "\n".join(lines + _figures(study))


def _node_lines(tree: Tree) -> Iterator[str]:
    classes = tree.table.target.labels
    lists_all = len(classes) <= _MOST_CLASSES_LISTED

    @cache
    def counts(tally: Tally) -> str:
        each_class = (f"{label}: {amount(count)}" for label, count in zip(classes, tally.counts) if count or lists_all)
        return ", ".join(each_class) or amount(tally.records)

    for place in tree.root.walk():
        ending = f"split on {place.column.name}" if place.node.split else f"-> {prediction_text(place.prediction)}"
        yield f"{'  ' * place.depth}{place.id}  {place.branch or ALL_RECORDS}  [{counts(place.node.tally)}]  {ending}"


def _figures(study: Study) -> list[str]:
    numeric = study.model.problem.criterion.numeric
    measure = "RMSE" if numeric else "accuracy"
    lines = []
    if test := study.on_test:
        result, records = rounded(test.rmse if numeric else test.accuracy), plural(test.table.records, "record")
        lines.append(f"Test {measure}: {result} on {records}")
    if folds := study.cross_validation:
        mean, spread = rounded(folds.mean), rounded(folds.spread)
        lines.append(f"Cross-validated {measure}: {mean}, standard deviation {spread}")
    if decisions := study.decisions:
        side, judged = ("test", test) if test else ("training", study.on_training)
        cut_off, total = rounded(decisions.cut_off), decisions.total_at(decisions.cut_off, judged)
        lines.append(f"Best cut-off: {cut_off}, with a total of {number(total)} on the {side} records")
    return lines
