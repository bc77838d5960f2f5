"""Each criterion as formulas: from a group's counts to its impurity, and from a split's branches to theirs."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from xltree.emitter.labels import Legend
from xltree.emitter.records import Records, Test
from xltree.planner.criteria import TIE, Criterion
from xltree.planner.explanation import Group
from xltree.planner.search.frontier import Problem
from xltree.planner.tree import Stop, Tally
from xltree.table.model import Column
from xltree.xlsx.cells import Area, Cell, Formula, Line, Value, across, literal

NO_MEAN = "–"


def entropy_term(part: object, whole: object) -> str:
    return f"IF({part}=0,0,-({part}/{whole})*LOG({part}/{whole},2))"


def squared_share(part: object, whole: object) -> str:
    return f"IF({part}=0,0,({part}/{whole})^2)"


def _term(criterion: str, part: object, whole: object) -> str:
    return squared_share(part, whole) if criterion == "gini" else entropy_term(part, whole)


def _from_terms(criterion: str, terms: object, records: object) -> str:
    return f"IF({records}=0,0,1-SUM({terms}))" if criterion == "gini" else f"SUM({terms})"


def impurity_formula(criterion: str, counts: Sequence[object], records: object) -> str:
    """The impurity without its steps, for tables that are not about those."""
    if criterion == "error":
        return f"IF({records}=0,0,1-MAX({','.join(map(format, counts))})/{records})"
    return _from_terms(criterion, ",".join(_term(criterion, count, records) for count in counts), records)


def first_largest(names: Area, values: Area) -> str:
    return f"{names:$}" if names.single else names.item(values.find(f"MAX({values})", ""))


@dataclass(eq=False)
class GroupCells:
    sources: list[Cell]  # what is read from Data: a count for each class; or records, mean and variance
    records: Cell
    impurity: Cell  # under `error`, the number of errors
    classes: Area | None = None  # the headings over the counts
    share_term: Cell | None = None  # a branch's part of the split info
    terms: Sequence[Cell] = ()
    rule: Cell | None = None


@dataclass(frozen=True)
class _Words:
    branch: str
    term: str
    best: str


_WORDS = {
    "entropy": _Words("Entropy", "−p log₂p", "the lowest weighted entropy (the highest gain)"),
    "gain-ratio": _Words("Entropy", "−p log₂p", "the highest gain ratio"),
    "gini": _Words("Gini", "p²", "the lowest weighted Gini impurity"),
    "error": _Words("Errors", "", "the fewest errors"),
    "variance": _Words("Variance", "", "the lowest weighted variance"),
}


class Measure:
    def __init__(self, criterion: Criterion, target: Column, legends: dict[str, Legend]) -> None:
        self.criterion, self.words = criterion, _WORDS[criterion.name]
        self.classes = {label: legends[target.name][label] for label in target.labels}
        self.spread = float(target.data.var()) if target.numeric and np.ptp(target.data) else 1
        self.numeric, self.counts_errors = criterion.numeric, criterion.name == "error"
        self.impurity_heading = {"error": "Error rate", "variance": "Weighted variance"}.get(criterion.name, "Impurity")
        self.gain_heading = "Reduction" if self.numeric else "Gain"
        # Three decimals would show a small target's variances as 0.000.
        self.format = f"|0.{'0' * min(20, 2 - math.floor(math.log10(self.spread)))}" if 0 < self.spread < 0.1 else ""
        self.format = "|#,##0.000" if self.spread > 1e4 else self.format

    def headings(self, line: Line) -> list[Cell]:
        """Head a group's columns, and give the cells that name the classes."""
        if self.numeric:
            for text in ("Records", "Mean", "Variance"):
                line.add(text, "heading right")
            return []
        classes = [line.add(stored, "heading right") for stored in self.classes.values()]
        terms = [f"{self.words.term}: {stored}" for stored in self.classes.values()] if self.words.term else []
        for text in ("Records", *terms, *(["Rule"] if self.counts_errors else []), self.words.branch):
            line.add(text, "heading right")
        if self.criterion.by_ratio:
            line.add("−p log₂p: branch", "heading right")
        return classes

    def source_values(self, tally: Tally) -> list[Value]:
        if self.numeric:
            return [tally.records, tally.mean if tally.records else NO_MEAN, tally.variance]
        return list(tally.counts)

    def source_cells(self, line: Line, tally: Tally, style: str = "") -> list[Cell]:
        """With their values, and as yet no formulas."""
        styles = ["count", "decimal", "decimal"] if self.numeric else ["count"] * len(self.classes)
        formats = ["", self.format, self.format] if self.numeric else [""] * len(styles)
        return [line.add(v, f"{s} {style}{f}") for v, s, f in zip(self.source_values(tally), styles, formats)]

    def count(self, sources: Sequence[Cell], data: Records, tests: list[Test], classes: Sequence[Cell] = ()) -> None:
        """Make `sources` live, with COUNTIFS and its kin."""
        if self.numeric:
            records, mean, _ = sources
            formulas = self.moments(
                records, data.mean(data.target, tests), f"{data.squared_gaps(tests, f'{mean}')}/{records}"
            )
            set_formulas(sources, [data.count([*tests, data.has_target]), *formulas])
            return
        operands = [f"{cell:$r}" for cell in classes] or [""] * len(sources)
        set_formulas(sources, [data.count([*tests, data.is_class(*pair)]) for pair in zip(self.classes, operands)])

    def moments(self, records: Cell, mean: str, variance: str) -> list[str]:
        return [f'IF({records}=0,"{NO_MEAN}",{mean})', f"IF({records}=0,0,{variance})"]

    def group(
        self, line: Line, sources: list[Cell], group: Group, classes: Sequence[Cell], label: str = ""
    ) -> GroupCells:
        """Carry a row on from its counts to its impurity."""
        if self.numeric:
            return GroupCells(sources, sources[0], sources[2])
        tally, counts, names = group.tally, across(sources), across(classes)
        records = line.add(Formula(f"SUM({counts})", tally.records), "count")
        if self.counts_errors:
            rule, errors = line.add(None, "right"), line.add(Formula(f"{records}-MAX({counts})", tally.errors), "count")
            start = f"{label} → ".lstrip()
            text = f'{literal(start)}&{first_largest(names, counts)}&", "&{errors}&"/"&{records}'
            shown = f"{start}{classes[tally.majority].value}, {tally.errors}/{tally.records}" if tally.records else ""
            rule.set(Formula(f'IF({records}=0,"",{text})', shown))
            return GroupCells(sources, records, errors, names, rule=rule)
        terms = [
            line.add(Formula(_term(self.criterion.name, count, f"{records:$c}"), value), "term")
            for count, value in zip(sources, group.terms)
        ]
        impurity = line.add(
            Formula(_from_terms(self.criterion.name, across(terms), records), group.impurity), "decimal"
        )
        share_term = line.add(None, "term") if self.criterion.by_ratio else None
        return GroupCells(sources, records, impurity, names, share_term, terms)

    def weighted(self, branches: Sequence[GroupCells], may_be_empty: bool) -> str:
        records, impurities = across([b.records for b in branches]), across([b.impurity for b in branches])
        total = f"SUM({impurities})" if self.counts_errors else f"SUMPRODUCT({records},{impurities})"
        return f"IF(SUM({records})=0,0,{total}/SUM({records}))" if may_be_empty else f"{total}/SUM({records})"

    def before(self, node: GroupCells) -> str:
        """The node's impurity, on the scale of `weighted`."""
        return f"{node.impurity:$}/MAX(1,{node.records:$})" if self.counts_errors else f"{node.impurity:$}"

    def prediction(self, group: GroupCells, if_empty: Cell | None) -> str:
        own = first_largest(group.classes, across(group.sources)) if group.classes else f"{group.sources[1]}"
        return f"IF({group.records}=0,{if_empty},{own})" if if_empty else own

    def stops(self, group: GroupCells, problem: Problem) -> dict[Stop, str]:
        """The conditions under which a node is not split, as far as its counts show them."""
        stops = {Stop.PURE: self.is_pure(group)}
        if problem.min_split > 2:
            stops[Stop.MIN_SPLIT] = f"{group.records}<{problem.min_split}"
        if problem.options.min_purity < 1:
            share = f"({literal(problem.options.min_purity)}-{literal(TIE)})"
            stops[Stop.MIN_PURITY] = f"MAX({across(group.sources)})>={share}*{group.records}"
        return stops

    def is_pure(self, group: GroupCells) -> str:
        if self.numeric:
            # The mean of equal values can be off in its last digit.
            return f"SQRT({group.impurity})<=1E-15*ABS(SUM({group.sources[1]}))*SQRT({group.records})"
        return f"MAX({across(group.sources)})={group.records}"


def set_formulas(cells: Sequence[Cell], formulas: Sequence[str]) -> None:
    for cell, formula in zip(cells, formulas, strict=True):
        assert cell.value is not None
        cell.set(Formula(formula, cell.value))
