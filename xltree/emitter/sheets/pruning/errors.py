"""How each kind of pruning counts a node's errors as a leaf."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from functools import cached_property

from xltree.emitter.book import Book
from xltree.emitter.records import Records, Test
from xltree.planner.conditions import Condition
from xltree.planner.criteria import TIE
from xltree.planner.model import Model
from xltree.planner.pruning import pessimistic
from xltree.planner.tree import Place
from xltree.table.model import MISSING, Table
from xltree.xlsx.cells import Area, Cell, across
from xltree.xlsx.formulas import Formula, Value, literal
from xltree.xlsx.sheet import Line, Sheet


@dataclass(eq=False)
class Errors(ABC):
    book: Book

    @property
    @abstractmethod
    def headings(self) -> list[Value]: ...

    @abstractmethod
    def write(self, line: Line, place: Place, errors: float) -> Cell:
        """Carry a row on to the node's errors as a leaf."""

    @property
    def style(self) -> str:
        return "count"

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

    def _add_counts(self, line: Line, place: Place) -> Area:
        counts = self.book.target.add_sources(line, place.node.tally)
        self.book.count_node(counts, place, heads=[])
        return across(counts)


class TrainingErrors(Errors):
    @property
    def headings(self) -> list[Value]:
        return [*self.book.target.classes.values(), "As a leaf"]

    def write(self, line: Line, place: Place, errors: float) -> Cell:
        counts = self._add_counts(line, place)
        return line.add(Formula(f"SUM({counts})-MAX({counts})", errors), self.style)


@dataclass(eq=False)
class PessimisticErrors(Errors):
    confidence: Cell
    z: Cell

    @classmethod
    def with_constants(cls, book: Book, sheet: Sheet) -> "PessimisticErrors":
        confidence = sheet.labelled("Confidence").add(pessimistic.CONFIDENCE, "left")
        z = sheet.labelled("z").add(Formula(f"NORMSINV(1-{confidence:$})", pessimistic.Z), "decimal left")
        return cls(book, confidence, z)

    @property
    def headings(self) -> list[Value]:
        return [*self.book.target.classes.values(), "Records", "Errors", "(Errors + ½) / n", "As a leaf"]

    @property
    def style(self) -> str:
        return "decimal"

    @property
    def tries_raising(self) -> bool:
        return self.book.problem.algorithm.raises_subtrees

    def with_slack(self, errors: object) -> str:
        return f"{errors}+{literal(pessimistic.MARGIN_WITH_TOLERANCE)}"

    def write(self, line: Line, place: Place, errors: float) -> Cell:
        counts, tally, z = self._add_counts(line, place), place.node.tally, f"{self.z:$}"
        n = line.add(Formula(f"SUM({counts})", tally.records), "count")
        seen = line.add(Formula(f"{n}-MAX({counts})", tally.errors), "count")
        f = line.add(Formula(f"IF({n}=0,0,({seen}+0.5)/{n})", pessimistic.corrected_rate(tally)), "term")

        def limit(f: object) -> str:
            return f"({f}+{z}^2/(2*{n})+{z}*SQRT({f}*(1-{f})/{n}+{z}^2/(4*{n}^2)))/(1+{z}^2/{n})"

        without_errors = f"1-{self.confidence:$}^(1/{n})"
        rate = f"IF({seen}=0,{without_errors},{limit(f)})"
        if self.book.problem.is_fractional:
            # Part of one error costs that part of the way from no errors to one.
            with_one = f"IF({n}<=1.5,MAX(1,1/{n}),{limit(f'(1.5/{n})')})"
            rate = f"IF({seen}<1,(1-{seen})*({without_errors})+{seen}*{with_one},IF({f}>=1,1,{limit(f)}))"
        return line.add(Formula(f"IF({n}=0,0,{n}*{rate})", errors), self.style)


@dataclass(eq=False)
class ValidationErrors(Errors):
    model: Model
    records: Records
    _predictions: dict[Place, Cell] = field(default_factory=dict)

    @property
    def headings(self) -> list[Value]:
        return ["Predicts", "As a leaf"]

    @property
    def style(self) -> str:
        return self.book.target.style("decimal") if self.book.target.numeric else "count"

    def with_slack(self, errors: object) -> str:
        has_pieces = self.book.problem.shares_missing or not self.records.table.has_whole_weights
        return f"{errors}*(1+{literal(TIE)})" if has_pieces else super().with_slack(errors)

    def write(self, line: Line, place: Place, errors: float) -> Cell:
        prediction = self.book.nodes[place.node.serial].prediction.copy()
        self._predictions[place] = line.add(prediction, self.style if self.book.target.numeric else "right")
        return line.add(Formula(self._errors_among(place, []), errors), self.style)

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
        return self.model.recipe.apply(self.records.table)

    def _errors_among(self, place: Place, more: list[Test]) -> str:
        records, prediction = self.records, f"{self._predictions[place]}"
        tests = [*self.book.weights_of(records, self._prepared).tests(place), *more]
        if self.book.target.numeric:
            return records.squared_gaps(tests, prediction)
        return f"{records.count(tests)}-{records.count([*tests, records.is_class(str(place.prediction), prediction)])}"
