"""C4.5's sharing on a sheet of records: a column for each node, with how much of each record is there."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from xltree.arrays import Array
from xltree.emitter.labels import MISSING_TEXT
from xltree.emitter.records import Records, Test
from xltree.planner.conditions import Condition, meeting
from xltree.planner.tree import Place
from xltree.table.model import Table
from xltree.xlsx.cells import Strip
from xltree.xlsx.formulas import listed, literal
from xltree.xlsx.theme import formatted

_STYLE = formatted("quiet centre", "0.000;;")


@dataclass(eq=False)
class NodeWeights:
    """A node's records are picked out by its path, unless some were shared on the way; then by its column."""

    records: Records
    table: Table  # the same records, prepared
    is_sharing: bool
    share: Callable[[Place], str]  # the formula for a node's share of a record that is shared above it
    _columns: dict[tuple[Condition, ...], tuple[Strip, Array]] = field(default_factory=dict)

    def has_pieces(self, place: Place) -> bool:
        return self.is_sharing and any(self.table[turn.attribute].missing.any() for turn in place.path)

    def tests(self, place: Place) -> list[Test]:
        if self.has_pieces(place):
            return [Test(self.column(place), ">", 0.0, weighs=True)]
        return self.records.tests(place.path)

    def weights(self, place: Place) -> Array:
        """Of every row."""
        if self.has_pieces(place):
            return self._column_and_weights(place)[1]
        return np.asarray(meeting(self.table, place.path) * self.table.amounts)

    def column(self, place: Place) -> Strip:
        """For any node but the root."""
        return self._column_and_weights(place)[0]

    def _column_and_weights(self, place: Place) -> tuple[Strip, Array]:
        if place.turns not in self._columns:
            self._columns[place.turns] = self._add(place)
        return self._columns[place.turns]

    def _add(self, place: Place) -> tuple[Strip, Array]:
        assert place.parent and place.branch
        records, column = self.records, self.table[place.branch.attribute]
        if place.parent.parent:
            parents_column, parents_weights = self._column_and_weights(place.parent)
            factor = f"{parents_column.here}*"
        else:
            parents_weights = self.weights(place.parent)
            factor = f"{records.weight.here}*" if records.weight else ""
        value = records.prepared[column.name].here
        part = part_taking_branch(records, place.branch, value, self.share(place))
        weights = parents_weights * np.where(column.missing, place.share, place.branch.mask(column))
        heading, formula = f"Weight at node {place.id}", f'IF({value}="","",{factor}{part})'
        strip = records.add_numbers(heading, weights, _STYLE, formula)
        records.close_database()
        return strip, weights


def part_taking_branch(records: Records, branch: Condition, value: str, share: str) -> str:
    """A formula for how much of a record with this value takes the branch."""
    comparisons = [comparison for test in records.condition(branch) for comparison in test.comparisons(value)]
    meets = comparisons[0] if len(comparisons) == 1 else f"AND({listed(comparisons)})"
    return f"IF({value}={literal(MISSING_TEXT)},{share},IF({meets},1,0))"
