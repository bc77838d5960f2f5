"""A tree read as rules."""

from collections import defaultdict
from dataclasses import dataclass
from functools import reduce
from operator import or_

from xltree.planner.conditions import Condition, Path, describe, narrowed
from xltree.planner.tree import Place, Tree
from xltree.words import rounded

# How a rule reads. Formulas that spell one out fill in the same blanks.
IF_THEN = "IF {conditions} THEN {outcome}"
ALWAYS = "ALWAYS {outcome}"
OTHERWISE = "OTHERWISE {outcome}"
OUTCOME = "{target} = {prediction}"


@dataclass(frozen=True)
class Rule:
    path: Path
    prediction: str | float
    is_default: bool = False  # it has no conditions, and takes whatever the rules before it leave

    def sentence(self, target: str) -> str:
        outcome = OUTCOME.format(target=target, prediction=prediction_text(self.prediction))
        if self.path:
            return IF_THEN.format(conditions=describe(self.path), outcome=outcome)
        return (OTHERWISE if self.is_default else ALWAYS).format(outcome=outcome)


def prediction_text(prediction: str | float) -> str:
    return prediction if isinstance(prediction, str) else rounded(prediction)


def leaf_rule(leaf: Place) -> Rule:
    return Rule(leaf.path, leaf.prediction)


def short_rules(tree: Tree) -> list[Rule]:
    """Siblings with one class are joined, and the last class needs no rules: it is what remains."""
    only_class = _only_classes(tree)
    if tree.root in only_class:
        return [Rule((), only_class[tree.root])]
    rules_of: dict[str | float, list[Rule]] = {label: [] for label in tree.table.target.labels}
    for place in tree.places:
        if place in only_class:
            continue
        siblings: defaultdict[str | float, list[Condition]] = defaultdict(list)
        for child in place.children:
            if child.branch and child in only_class:
                siblings[only_class[child]].append(child.branch)
        for label, branches in siblings.items():
            rules_of[label].append(Rule(narrowed(place.path, reduce(or_, branches)), label))
    *listed, last = [label for label, rules in rules_of.items() if rules]
    return [*(rule for label in listed for rule in rules_of[label]), Rule((), last, is_default=True)]


def _only_classes(tree: Tree) -> dict[Place, str | float]:
    """The nodes under which every leaf predicts the same, with that prediction."""
    only_class: dict[Place, str | float] = {}
    for place in reversed(tree.places):
        below = {only_class.get(child) for child in place.children} or {place.prediction}
        label = below.pop()
        if label is not None and not below:
            only_class[place] = label
    return only_class
