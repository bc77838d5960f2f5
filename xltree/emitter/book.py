"""What the sheets of one workbook share while they are being described."""

from dataclasses import dataclass, field
from functools import cached_property

from xltree.emitter.criteria import FORMULAS, CriterionFormulas
from xltree.emitter.records import Records
from xltree.emitter.target import GroupCells, Target, target_of
from xltree.planner.problem import Problem
from xltree.planner.tree import Place
from xltree.xlsx.cells import Cell, set_formulas


@dataclass(eq=False)
class NodeCells:
    """Where the Level sheets deal with a node of the grown tree."""

    place: Place
    group: GroupCells
    prediction: Cell
    home: Cell  # where a link to the node leads
    checks: list[Cell] = field(default_factory=list)


@dataclass(eq=False)
class Book:
    problem: Problem
    data: Records
    live_depth: int  # nodes down to this depth are counted by formula
    nodes: dict[int, NodeCells] = field(default_factory=dict)  # by the node's serial
    # Columns in which any change needs a warning, because some working that reads them is not on the sheets.
    watched: set[str] = field(default_factory=set)

    @cached_property
    def target(self) -> Target:
        return target_of(self.problem.table.target, self.data.legends)

    @property
    def formulas(self) -> CriterionFormulas:
        return FORMULAS[self.problem.criterion]

    def watch_attributes(self) -> None:
        self.watched.update(self.problem.table.attribute_names)

    def watch_everything(self) -> None:
        self.watch_attributes()
        self.watched.add(self.target.name)

    def on_levels(self, place: Place) -> NodeCells | None:
        """The cells of this node, unless pruning has given it other records or its level is not written."""
        cells = self.nodes.get(place.node.serial)
        return cells if cells and cells.place.path == place.path else None

    def count_node(self, sources: list[Cell], place: Place, heads: list[Cell]) -> None:
        """Make a node's sources live: from its Level sheet if it is on one, and else from Data."""
        if cells := self.on_levels(place):
            set_formulas(sources, cells.group.sources)
        else:
            self.target.count(sources, self.data, self.data.tests(place.path), heads)
