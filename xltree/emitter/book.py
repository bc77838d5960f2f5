"""What the sheets of one workbook share while they are being described."""

from dataclasses import dataclass, field

from xltree.emitter.measures import GroupCells, Measure
from xltree.emitter.records import Records
from xltree.planner.search.frontier import Problem
from xltree.planner.tree import Place
from xltree.xlsx.cells import Cell, Value, literal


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
    measure: Measure
    live_depth: int  # nodes down to this depth are counted by formula
    nodes: dict[int, NodeCells] = field(default_factory=dict)
    # Columns in which any change needs a warning, because some working that reads them is not on the sheets.
    watched: set[str] = field(default_factory=set)

    def watch(self, target: bool) -> None:
        table = self.problem.table
        self.watched.update(table.attribute_names, [table.target_name] if target else [])

    def on_levels(self, place: Place) -> NodeCells | None:
        """The cells of this node, unless pruning has given it other records or its level is not written."""
        cells = self.nodes.get(place.node.serial)
        return cells if cells and cells.place.path == place.path else None

    def other_prediction(self, leaf: Place, prediction: Cell) -> tuple[str, str]:
        """The failure that a leaf no longer predicts what its rule says."""
        built = self.stored_prediction(leaf)
        if not self.measure.numeric:
            return f"{prediction}<>{literal(built)}", f'"This leaf now predicts "&{prediction}&". Build again."'
        slack = 1e-12 * abs(float(built)) + 1e-9 * self.measure.spread**0.5
        return f"ABS({prediction}-{literal(built)})>{slack:.1G}", (
            '"The mean in this leaf\'s rule has moved. Build again."'
        )

    def stored_prediction(self, place: Place) -> Value:
        prediction = place.prediction
        return (
            self.data.legends[self.problem.table.target_name][prediction] if isinstance(prediction, str) else prediction
        )
