"""What the sheets of one workbook share while they are being described."""

from dataclasses import dataclass, field
from functools import cached_property

from xltree.emitter.criteria import FORMULAS, CriterionFormulas
from xltree.emitter.labels import MISSING_TEXT
from xltree.emitter.records import Records, Test
from xltree.emitter.sharing import NodeWeights
from xltree.emitter.target import GroupCells, Target, target_of
from xltree.planner.problem import Problem
from xltree.planner.pruning.outcome import Fate
from xltree.planner.tree import Place
from xltree.table.model import Table
from xltree.xlsx.cells import Cell, set_formulas


@dataclass(eq=False)
class NodeCells:
    """Where the Level sheets deal with a node of the grown tree."""

    place: Place
    group: GroupCells
    prediction: Cell
    home: Cell  # where a link to the node leads
    checks: list[Cell] = field(default_factory=list)
    share: Cell | None = None  # of a record that its parent shares


@dataclass(eq=False)
class Book:
    problem: Problem
    data: Records
    live_depth: int  # nodes down to this depth are counted by formula
    worked: set[int] = field(default_factory=set)  # the serials of the nodes whose working the Level sheets show
    fates: dict[int, Fate] = field(default_factory=dict)  # by serial, where there is pruning
    nodes: dict[int, NodeCells] = field(default_factory=dict)  # by the node's serial
    # Columns in which any change needs a warning, because some working that reads them is not on the sheets.
    watched: set[str] = field(default_factory=set)
    watched_validation: Records | None = None  # likewise, if pruning read them in working that is not shown
    _weights: dict[Records, NodeWeights] = field(default_factory=dict)

    @cached_property
    def target(self) -> Target:
        return target_of(self.problem.table.target, self.data.legends)

    @property
    def formulas(self) -> CriterionFormulas:
        return FORMULAS[self.problem.criterion]

    @property
    def weights(self) -> NodeWeights:
        """Those of Data."""
        return self.weights_of(self.data, self.problem.table)

    def weights_of(self, records: Records, prepared: Table) -> NodeWeights:
        if records not in self._weights:
            self._weights[records] = NodeWeights(records, prepared, self.problem.shares_missing, self._share)
        return self._weights[records]

    def _share(self, place: Place) -> str:
        assert place.parent and place.branch
        if (cells := self.on_levels(place)) and cells.share:
            return f"{cells.share:$}"
        data, above = self.data, self.weights.tests(place.parent)
        column = data.prepared[place.branch.attribute]
        known = f"({data.count(above)}-{data.count([*above, Test(column, '=', MISSING_TEXT)])})"
        in_branch = data.count([*above, *data.condition(place.branch)])
        return f"IF({known}=0,1/{len(place.parent.children)},{in_branch}/{known})"

    def fate(self, place: Place) -> Fate:
        return self.fates.get(place.node.serial, Fate.KEPT)

    @property
    def hides_cut_nodes(self) -> bool:
        """Whether some node is left out of the Level sheets because pruning makes it a leaf."""
        return any(fate is Fate.MADE_A_LEAF and serial not in self.worked for serial, fate in self.fates.items())

    def watch_attributes(self) -> None:
        self.watched.update(self.problem.table.attribute_names)

    def watch_everything(self) -> None:
        self.watched.update(self.columns_read)

    @property
    def columns_read(self) -> set[str]:
        table = self.problem.table
        return {*table.attribute_names, *filter(None, [self.target.name, table.weight_name])}

    def on_levels(self, place: Place) -> NodeCells | None:
        """The cells of this node, unless pruning has given it other records or its level is not written."""
        cells = self.nodes.get(place.node.serial)
        if cells and self.weights.has_pieces(place) and cells.place.turns != place.turns:
            return None
        return cells if cells and cells.place.path == place.path else None

    def count_node(self, sources: list[Cell], place: Place, heads: list[Cell]) -> None:
        """Make a node's sources live: from its Level sheet if it is on one, and else from Data."""
        if cells := self.on_levels(place):
            set_formulas(sources, cells.group.sources)
        else:
            self.target.count(sources, self.data, self.weights.tests(place), heads)
