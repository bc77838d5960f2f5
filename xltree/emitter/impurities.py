"""The three ways in which a row goes on from its counts to its impurity. criteria.py says which a criterion takes."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from xltree.emitter.slips import Slip
from xltree.emitter.styles import in_text
from xltree.emitter.target import GroupCells
from xltree.planner.explanation import Group
from xltree.table.model import COUNT_DECIMALS
from xltree.words import amount
from xltree.xlsx.cells import Area, Cell, across, first_largest
from xltree.xlsx.formulas import Expression, Formula, Value, listed, sentence
from xltree.xlsx.sheet import Line


@dataclass(frozen=True)
class ImpurityColumns(ABC):
    heading: str
    task: str  # how a worksheet asks for it
    slips: Sequence[Slip]

    holds_mass = False  # whether its cell holds records × impurity

    @abstractmethod
    def headings(self, classes: Sequence[Value]) -> list[str]:
        """Over what follows the class counts."""

    @abstractmethod
    def write(self, line: Line, sources: list[Cell], heads: Sequence[Cell], group: Group, label: str) -> GroupCells:
        """Carry the row on. `heads` name the classes, and `label` the branch."""

    def total_mass(self, records: Area, impurities: Area) -> str:
        """Records × impurity, summed over branches."""
        return f"SUMPRODUCT({records},{impurities})"

    def mass(self, group: GroupCells) -> str:
        return f"{group.records}*{group.impurity}"

    def of_node(self, node: GroupCells) -> str:
        """On the scale of a split's weighted impurity."""
        return f"{node.impurity:$}"


@dataclass(frozen=True)
class ByTerms(ImpurityColumns):
    """A term for each class, and what they come to."""

    term_heading: str
    term: Callable[[object, object], str]  # of a class's count and the records
    of_terms: Callable[[object], str]
    from_one: bool = False  # whether the impurity is 1 minus that
    term_slips: Sequence[Slip] = ()

    def headings(self, classes: Sequence[Value]) -> list[str]:
        return ["Records", *(f"{self.term_heading}: {name}" for name in classes), self.heading]

    def write(self, line: Line, sources: list[Cell], heads: Sequence[Cell], group: Group, label: str) -> GroupCells:
        records = _add_records(line, sources, group)
        terms = [
            line.add(Formula(self.term(count, f"{records:$c}"), value), "term")
            for count, value in zip(sources, group.terms)
        ]
        impurity = line.add(Formula(self._from_terms(across(terms), records), group.impurity), "decimal")
        return GroupCells(sources, records, impurity, across(heads), terms)

    def in_one_cell(self, counts: Sequence[object], records: object) -> str:
        """The impurity without its steps, for tables that are not about those."""
        return self._from_terms(listed(self.term(count, records) for count in counts), records)

    def _from_terms(self, terms: object, records: object) -> str:
        return f"IF({records}=0,0,1-{self.of_terms(terms)})" if self.from_one else self.of_terms(terms)


@dataclass(frozen=True)
class ByErrors(ByTerms):
    """A Level sheet counts the errors, beside the rule that makes them. Only the live workbook shows the terms."""

    holds_mass = True

    def headings(self, classes: Sequence[Value]) -> list[str]:
        return ["Records", "Rule", "Errors"]

    def write(self, line: Line, sources: list[Cell], heads: Sequence[Cell], group: Group, label: str) -> GroupCells:
        tally, counts = group.tally, across(sources)
        records = _add_records(line, sources, group)
        rule = line.add(None, "right")
        others = f"{records}-MAX({counts})"
        if not isinstance(tally.records, int):
            others = f"ROUND({others},{COUNT_DECIMALS})"
        errors = line.add(Formula(others, tally.errors), "count")
        template = "{label} → {majority}, {errors}/{records}" if label else "→ {majority}, {errors}/{records}"
        majority = Expression(first_largest(across(heads), counts))
        formula = sentence(template, label=label, majority=majority, errors=in_text(errors), records=in_text(records))
        shown = template.format(
            label=label,
            majority=heads[tally.majority].value,
            errors=amount(tally.errors),
            records=amount(tally.records),
        )
        rule.set(Formula(f'IF({records}=0,"",{formula})', shown if tally.records else ""))
        return GroupCells(sources, records, errors, across(heads), rule=rule)

    def total_mass(self, records: Area, impurities: Area) -> str:
        return f"SUM({impurities})"

    def mass(self, group: GroupCells) -> str:
        return f"{group.impurity}"

    def of_node(self, node: GroupCells) -> str:
        return f"IF({node.records:$}=0,0,{node.impurity:$}/{node.records:$})"

    def in_one_cell(self, counts: Sequence[object], records: object) -> str:
        return f"IF({records}=0,0,1-MAX({listed(counts)})/{records})"


@dataclass(frozen=True)
class ByMoments(ImpurityColumns):
    """The variance is read from Data, beside the records and the mean."""

    def headings(self, classes: Sequence[Value]) -> list[str]:
        return ["Records", "Mean", self.heading]

    def write(self, line: Line, sources: list[Cell], heads: Sequence[Cell], group: Group, label: str) -> GroupCells:
        return GroupCells.of_moments(sources)


def _add_records(line: Line, counts: list[Cell], group: Group) -> Cell:
    return line.add(Formula(f"SUM({across(counts)})", group.tally.records), "count")
