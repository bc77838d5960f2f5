"""How each kind of pruning counts a node's errors as a leaf."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from functools import cached_property
from typing import ClassVar

from xltree.emitter.book import Book
from xltree.emitter.records import Records, Test
from xltree.emitter.sheets.pruning.yardsticks import Yardsticks
from xltree.emitter.target import GroupCells
from xltree.planner.conditions import Condition
from xltree.planner.criteria import TIE
from xltree.planner.pruning import pessimistic
from xltree.planner.pruning.outcome import Yardstick
from xltree.planner.tree import Place
from xltree.table.model import MISSING, Table
from xltree.xlsx.cells import Cell
from xltree.xlsx.formulas import Formula, literal
from xltree.xlsx.sheet import Line, Sheet


@dataclass(eq=False)
class Errors(ABC):
    yardsticks: Yardsticks
    yardstick: ClassVar[Yardstick]
    headings: ClassVar[list[str]]  # of the steps between a node's counts and its errors

    def write(self, line: Line, place: Place, group: GroupCells, errors: float) -> Cell:
        """Carry a row on from its counts to the node's errors as a leaf."""
        formula = self._work_out(line, place, group)
        return self.yardsticks.note(self.yardstick, place, line.add(Formula(formula, errors), self.style))

    @abstractmethod
    def _work_out(self, line: Line, place: Place, group: GroupCells) -> str:
        """Adds the steps, and gives the formula for the errors."""

    @property
    def book(self) -> Book:
        return self.yardsticks.book

    @property
    def style(self) -> str:
        return self.yardsticks.style(self.yardstick)

    @property
    def tries_raising(self) -> bool:
        return False

    def with_slack(self, errors: object) -> str:
        """The most errors that still count as no worse than these."""
        is_whole = not self.book.target.numeric and not self.book.problem.is_fractional
        return f"{errors}" if is_whole else f"{errors}*(1+{literal(TIE)})"

    def stopped(self, place: Place) -> list[str]:
        """Formulas for the errors on records that find no branch at this node."""
        return []

    def watch(self) -> None:
        """Some of the working is not shown, so any change to the records that it reads must warn."""
        self.book.watch_everything()
        if self.yardstick is Yardstick.VALIDATION:
            self.book.watched_validation = self.yardsticks.validation

    def _training_errors(self, group: GroupCells) -> str:
        if self.book.target.numeric:
            return self.book.formulas.impurity.mass(group)
        return f"{group.records}-MAX({group.counts})"


class TrainingErrors(Errors):
    yardstick = Yardstick.TRAINING
    headings: ClassVar[list[str]] = []

    def _work_out(self, line: Line, place: Place, group: GroupCells) -> str:
        return self._training_errors(group)


@dataclass(eq=False)
class PessimisticErrors(Errors):
    confidence: Cell
    z: Cell
    yardstick = Yardstick.PESSIMISTIC
    headings: ClassVar[list[str]] = ["Errors", "(Errors + ½) / n"]

    @classmethod
    def with_constants(cls, yardsticks: Yardsticks, sheet: Sheet) -> "PessimisticErrors":
        confidence = sheet.labelled("Confidence").add(pessimistic.CONFIDENCE, "left")
        z = sheet.labelled("z").add(Formula(f"NORMSINV(1-{confidence:$})", pessimistic.Z), "decimal left")
        return cls(yardsticks, confidence, z)

    @property
    def tries_raising(self) -> bool:
        return self.book.problem.algorithm.raises_subtrees

    def with_slack(self, errors: object) -> str:
        return f"{errors}+{literal(pessimistic.MARGIN_WITH_TOLERANCE)}"

    def _work_out(self, line: Line, place: Place, group: GroupCells) -> str:
        n, tally, z = group.records, place.node.tally, f"{self.z:$}"
        seen = line.add(Formula(self._training_errors(group), tally.errors), "count")
        self.yardsticks.note(Yardstick.TRAINING, place, seen)
        f = line.add(Formula(f"IF({n}=0,0,({seen}+0.5)/{n})", pessimistic.corrected_rate(tally)), "term")

        def limit(f: object) -> str:
            return f"({f}+{z}^2/(2*{n})+{z}*SQRT({f}*(1-{f})/{n}+{z}^2/(4*{n}^2)))/(1+{z}^2/{n})"

        without_errors = f"1-{self.confidence:$}^(1/{n})"
        rate = f"IF({seen}=0,{without_errors},{limit(f)})"
        if self.book.problem.is_fractional:
            # Part of one error costs that part of the way from no errors to one.
            with_one = f"IF({n}<=1.5,MAX(1,1/{n}),{limit(f'(1.5/{n})')})"
            rate = f"IF({seen}<1,(1-{seen})*({without_errors})+{seen}*{with_one},IF({f}>=1,1,{limit(f)}))"
        return f"IF({n}=0,0,{n}*{rate})"


@dataclass(eq=False)
class ValidationErrors(Errors):
    records: Records
    _predictions: dict[Place, Cell] = field(default_factory=dict)
    yardstick = Yardstick.VALIDATION
    headings: ClassVar[list[str]] = ["Predicts"]

    def with_slack(self, errors: object) -> str:
        has_pieces = self.book.problem.shares_missing or not self.records.table.has_whole_weights
        return f"{errors}*(1+{literal(TIE)})" if has_pieces else super().with_slack(errors)

    def _work_out(self, line: Line, place: Place, group: GroupCells) -> str:
        target, on_levels = self.book.target, self.book.on_levels(place)
        stored = target.stored_prediction(place)
        # Off the Level sheets any edit of Data warns, so an empty node need not follow its parent.
        formula = f"{on_levels.prediction}" if on_levels else target.prediction_or(group, literal(stored))
        self._predictions[place] = line.add(Formula(formula, stored), self.style if target.numeric else "right")
        return self._errors_among(place, [])

    def stopped(self, place: Place) -> list[str]:
        trained, held_out = place.column, self._prepared[place.column.name]
        strays = [Condition(trained.name, (label,)) for label in held_out.labels if label not in trained.labels]
        if trained.numeric and held_out.missing.any() and not trained.missing.any():
            strays.append(Condition.missing_number(trained.name))
        if self.book.problem.shares_missing:
            strays = [stray for stray in strays if not stray.only_missing and stray.labels != (MISSING,)]
        return [self._errors_among(place, self.records.condition(stray)) for stray in strays]

    @cached_property
    def _prepared(self) -> Table:
        return self.yardsticks.model.recipe.apply(self.records.table)

    def _errors_among(self, place: Place, more: list[Test]) -> str:
        records, prediction = self.records, f"{self._predictions[place]}"
        tests = [*self.book.weights_of(records, self._prepared).tests(place), *more]
        if self.book.target.numeric:
            return records.squared_gaps(tests, prediction)
        return f"{records.count(tests)}-{records.count([*tests, records.is_class(str(place.prediction), prediction)])}"
