"""A tree read as rules, and how much each attribute contributes to it."""

from dataclasses import dataclass
from functools import reduce
from operator import or_

from xltree.planner.criteria import Criterion
from xltree.planner.explanation import score_group
from xltree.planner.splits import Condition, Path, describe, narrowed
from xltree.planner.tree import Place, Tree
from xltree.words import rounded


@dataclass(frozen=True)
class Rule:
    path: Path
    prediction: str | float

    def sentence(self, target: str, if_unconditional: str = "ALWAYS") -> str:
        outcome = f"{target} = {self.prediction if isinstance(self.prediction, str) else rounded(self.prediction)}"
        return f"IF {describe(self.path)} THEN {outcome}" if self.path else f"{if_unconditional} {outcome}"


def leaf_rule(leaf: Place) -> Rule:
    return Rule(leaf.path, leaf.prediction)


def short_rules(tree: Tree) -> list[Rule]:
    """Siblings with one class are joined, and the last class needs no rules: it is what remains."""
    only_class: dict[Place, str | float | None] = {}
    for place in reversed(tree.places):
        below = {only_class[child] for child in place.children} or {place.prediction}
        only_class[place] = below.pop() if len(below) == 1 else None
    rules: dict[str | float | None, list[Rule]] = {label: [] for label in tree.root.table.target.labels}
    for place in tree.places:
        siblings: dict[str | float, list[Condition]] = {}
        for child in place.children if only_class[place] is None else ():
            if child.branch and (label := only_class[child]) is not None:
                siblings.setdefault(label, []).append(child.branch)
        for label, branches in siblings.items():
            rules[label].append(Rule(narrowed(place.path, reduce(or_, branches)), label))
    *kept, last = [own for own in rules.values() if own] or [[leaf_rule(tree.leaves[0])]]
    return [*(rule for own in kept for rule in own), Rule((), last[0].prediction)]


@dataclass(frozen=True, eq=False)
class Importance:
    impurity: dict[Place, float]
    removed: dict[Place, float]  # by each split, weighted by its share of the records
    by_attribute: dict[str, float]  # the largest first

    @property
    def shares(self) -> dict[str, float]:
        total = sum(self.by_attribute.values())
        return {name: removed / total if total else 0.0 for name, removed in self.by_attribute.items()}


def importance(tree: Tree, criterion: Criterion) -> Importance:
    by_tally = {tally: score_group(criterion, tally).impurity for tally in {p.node.tally for p in tree.places}}
    impurity = {place: by_tally[place.node.tally] for place in tree.places}
    removed, totals = {}, dict.fromkeys(tree.root.table.attribute_names, 0.0)
    for place in tree.places:
        if place.children:
            own, *below = (impurity[node] * node.node.tally.records for node in (place, *place.children))
            removed[place] = (
                (own - sum(below)) / tree.root.node.tally.records if own > sum(below) * (1 + 1e-12) else 0.0
            )
            totals[place.column.name] += removed[place]
    return Importance(impurity, removed, dict(sorted(totals.items(), key=lambda item: -item[1])))
