"""How much each attribute contributes to a tree."""

from dataclasses import dataclass

from xltree.planner.criteria import Criterion
from xltree.planner.tree import Place, Tree


@dataclass(frozen=True, eq=False)
class Importance:
    impurity: dict[Place, float]
    removed: dict[Place, float]  # by each split, weighted by its share of the records
    by_attribute: dict[str, float]  # those that are asked, the largest first

    @property
    def shares(self) -> dict[str, float]:
        total = sum(self.by_attribute.values())
        return {name: removed / total if total else 0.0 for name, removed in self.by_attribute.items()}


def importance(tree: Tree, criterion: Criterion) -> Importance:
    # A large tree has few distinct tallies.
    by_tally = {tally: tally.impurity(criterion.impurity) for tally in {place.node.tally for place in tree.places}}
    impurity = {place: by_tally[place.node.tally] for place in tree.places}

    def mass(place: Place) -> float:
        return impurity[place] * place.node.tally.records

    removed = {}
    totals = dict.fromkeys(tree.asked, 0.0)
    for place in tree.places:
        if place.children:
            before, after = mass(place), sum(map(mass, place.children))
            is_gain = before > after * (1 + 1e-12)
            removed[place] = (before - after) / tree.root.node.tally.records if is_gain else 0.0
            totals[place.column.name] += removed[place]
    largest_first = sorted(totals, key=lambda name: -totals[name])
    return Importance(impurity, removed, {name: totals[name] for name in largest_first})
