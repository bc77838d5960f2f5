"""The ways to count a tree's errors: in words, as rates, and as sums of the cells that stand on the sheet."""

from dataclasses import dataclass, field

from xltree.choices import Pruning
from xltree.emitter.book import Book
from xltree.emitter.records import Records
from xltree.planner.conditions import Condition
from xltree.planner.model import Model
from xltree.planner.pruning.outcome import Yardstick
from xltree.planner.tree import Place, Tree
from xltree.xlsx.cells import Cell
from xltree.xlsx.formulas import Formula, added
from xltree.xlsx.sheet import Line

NAMES = {
    Yardstick.TRAINING: "Training",
    Yardstick.VALIDATION: "Validation",
    Yardstick.FOLDS: "Cross-validation",
    Yardstick.PESSIMISTIC: "Pessimistic",
}
# A longer sum cannot be read.
_MOST_ADDED = 60


@dataclass(eq=False)
class Yardsticks:
    book: Book
    model: Model
    validation: Records | None
    _as_leaf: dict[tuple[Yardstick, tuple[Condition, ...]], Cell] = field(default_factory=dict)

    @property
    def has_sequence(self) -> bool:
        """Whether there are ever smaller subtrees to judge."""
        return bool(self.validation) or self.model.step is not None or self.book.problem.options.cp is not None

    @property
    def used(self) -> list[Yardstick]:
        """The training records, then whatever else judges the tree."""
        prune = self.book.problem.options.prune
        if prune is Pruning.CV:
            return [Yardstick.TRAINING, Yardstick.FOLDS]
        if self.validation:
            return [Yardstick.TRAINING, Yardstick.VALIDATION]
        if prune is Pruning.PESSIMISTIC and not self.has_sequence:
            return [Yardstick.TRAINING, Yardstick.PESSIMISTIC]
        return [Yardstick.TRAINING]

    @property
    def error_headings(self) -> list[str]:
        heading = "{name} squared error" if self.book.target.numeric else "{name} errors"
        return [heading.format(name=NAMES[yardstick]) for yardstick in self.used]

    @property
    def rate_headings(self) -> list[str]:
        heading = "{name} RMSE" if self.book.target.numeric else "{name} error rate"
        return [heading.format(name=NAMES[yardstick]) for yardstick in self.used]

    def style(self, yardstick: Yardstick) -> str:
        if self.book.target.numeric:
            return self.book.target.style("decimal")
        return "decimal" if yardstick is Yardstick.PESSIMISTIC else "count"

    def add_rate(self, line: Line, errors: Cell, yardstick: Yardstick) -> Cell:
        records = self.validation if self.validation and yardstick is Yardstick.VALIDATION else self.book.data
        formula, rate = f"{errors}/{records.total}", float(errors.stored) / records.table.records
        if self.book.target.numeric:
            return line.add(Formula(f"SQRT({formula})", rate**0.5), self.style(yardstick))
        return line.add(Formula(formula, rate), "percent")

    def note(self, yardstick: Yardstick, place: Place, as_leaf: Cell) -> Cell:
        """Remembers where a node's errors as a leaf stand."""
        self._as_leaf.setdefault((yardstick, place.turns), as_leaf)
        return as_leaf

    def total(self, yardstick: Yardstick, tree: Tree) -> str:
        """A formula for the tree's errors, if the rows of its leaves have them all."""
        if tree.leaf_count > _MOST_ADDED or (yardstick is Yardstick.VALIDATION and self.model.validated.stopped.any()):
            return ""
        cells = [self._as_leaf.get((yardstick, leaf.turns)) for leaf in tree.leaves]
        return added(cells) if all(cells) else ""
