"""A study as text, in the user's own labels."""

from collections.abc import Iterator
from functools import cache

from xltree.planner.conditions import ALL_RECORDS, Condition
from xltree.planner.rules import prediction_text
from xltree.planner.splits import Split
from xltree.planner.tally import Tally
from xltree.planner.tree import ROOT_ID, Node, Tree, child_id
from xltree.study import Study
from xltree.words import amount, number, plural, rounded

# With more classes, a node lists only those that it has.
_MOST_CLASSES_LISTED = 4

# For each attribute, the last subset of its labels on the way to a node.
_Subsets = dict[str, Condition]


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
    classes, columns = tree.table.target.labels, tree.table.attributes
    lists_all = len(classes) <= _MOST_CLASSES_LISTED

    @cache
    def counts(tally: Tally) -> str:
        each_class = (f"{label}: {amount(count)}" for label, count in zip(classes, tally.counts) if count or lists_all)
        return ", ".join(each_class) or amount(tally.records)

    @cache
    def leaf_ending(prediction: float) -> str:
        return f"-> {prediction_text(classes[int(prediction)] if classes else prediction)}"

    @cache
    def halves(split: Split, earlier: Condition | None) -> list[tuple[str, Condition]]:
        conditions = split.conditions(columns[split.attribute], (earlier,) if earlier else ())
        return [(str(condition), condition) for condition in conditions]

    def branches(split: Split, above: _Subsets) -> list[tuple[str, _Subsets]]:
        column = columns[split.attribute]
        if not split.sides:
            return [(str(condition), above) for condition in split.conditions(column)]
        return [(text, above | {column.name: half}) for text, half in halves(split, above.get(column.name))]

    # It walks the nodes themselves, since making a Place of each would take most of the time on a large tree.
    waiting: list[tuple[Node, str, str, str, _Subsets]] = [(tree.root.node, "", ROOT_ID, ALL_RECORDS, {})]
    while waiting:
        node, indent, node_id, branch, subsets = waiting.pop()
        ending = f"split on {columns[node.split.attribute].name}" if node.split else leaf_ending(node.prediction)
        yield f"{indent}{node_id}  {branch}  [{counts(node.tally)}]  {ending}"
        if node.split:
            for position, (text, below) in reversed(list(enumerate(branches(node.split, subsets)))):
                waiting.append((node.children[position], indent + "  ", child_id(node_id, position), text, below))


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
