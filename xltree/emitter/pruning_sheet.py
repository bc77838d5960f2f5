"""Pruning: each decision between a leaf and a subtree."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from xltree.emitter.book import Book
from xltree.emitter.cells import Cell, Content, Formula, Line, Sheet, Value, across, literal
from xltree.emitter.measures import set_formulas
from xltree.emitter.node_table import FIXED
from xltree.emitter.records import Records
from xltree.planner import pruning
from xltree.planner.criteria import TIE
from xltree.planner.model import Model
from xltree.planner.pruning import Decision
from xltree.planner.splits import Condition, describe
from xltree.planner.tree import Place
from xltree.planner.weka import EPSILON
from xltree.words import shorten

_WORDS = {"keep": "keep", "prune": "make a leaf", "raise": "raise"}


@dataclass(frozen=True)
class Errors:
    """How one kind of pruning counts a node's errors as a leaf."""

    headings: list[Value]
    write: Callable[[Line, Place, float], Cell]
    style: str = "count"
    margin: float = 0
    stopped: Callable[[Place], str] = lambda place: ""


def write_decisions(book: Book, sheet: Sheet, model: Model, validation: Records | None) -> None:
    if model.collapsing:
        sheet.block("Collapsing")
        sheet.say("J48 first undoes each split whose subtree makes no fewer training errors than a leaf would.", "lead")
        _Decisions(book, sheet, training_errors(book), model.collapsing)
    if not model.pruning:
        return
    if validation and book.problem.options.prune == "validation":
        sheet.block("Reduced-error pruning")
        sheet.say("A node becomes a leaf if that does no worse on the validation records than its subtree.", "lead")
        _Decisions(book, sheet, validation_errors(book, model, validation), model.pruning)
        return
    sheet.block("Pessimistic pruning")
    about = (
        "Each leaf is charged the upper confidence limit of its errors. A node becomes a leaf unless its subtree "
        f"is better by more than {pruning.PESSIMISTIC_MARGIN}."
    )
    if book.problem.options.weka_rules:
        about += " J48 also tries raising the largest branch into the node's place, with all of the node's records."
    sheet.say(about, "lead")
    _Decisions(book, sheet, _pessimistic_errors(book, sheet), model.pruning)


def _counts(book: Book, line: Line, place: Place) -> list[Cell]:
    sources = book.measure.source_cells(line, place.node.tally)
    if cells := book.on_levels(place):
        set_formulas(sources, [f"{cell}" for cell in cells.group.sources])
    else:
        book.measure.count(sources, book.data, book.data.tests(place.path))
    return sources


def training_errors(book: Book) -> Errors:
    def write(line: Line, place: Place, errors: float) -> Cell:
        counts = across(_counts(book, line, place))
        return line.add(Formula(f"SUM({counts})-MAX({counts})", errors), "count")

    return Errors([*book.measure.classes.values(), "As a leaf"], write)


def _pessimistic_errors(book: Book, sheet: Sheet) -> Errors:
    line = sheet.line()
    line.add("Confidence", "label")
    confidence = f"{line.add(pruning.CONFIDENCE, 'left'):$}"
    line = sheet.line()
    line.add("z", "label")
    z = f"{line.add(Formula(f'NORMSINV(1-{confidence})', pruning.Z), 'decimal left'):$}"

    def write(line: Line, place: Place, estimate: float) -> Cell:
        counts, tally = across(_counts(book, line, place)), place.node.tally
        n = line.add(Formula(f"SUM({counts})", tally.records), "count")
        errors = line.add(Formula(f"{n}-MAX({counts})", tally.errors), "count")
        f = line.add(
            Formula(f"IF({n}=0,0,({errors}+0.5)/{n})", pruning.corrected_rate(tally.records, tally.errors)), "term"
        )
        limit = f"({f}+{z}^2/(2*{n})+{z}*SQRT({f}*(1-{f})/{n}+{z}^2/(4*{n}^2)))/(1+{z}^2/{n})"
        return line.add(Formula(f"IF({n}=0,0,{n}*IF({errors}=0,1-{confidence}^(1/{n}),{limit}))", estimate), "decimal")

    headings: list[Value] = [*book.measure.classes.values(), "Records", "Errors", "(Errors + ½) / n", "As a leaf"]
    return Errors(headings, write, "decimal", pruning.PESSIMISTIC_MARGIN + EPSILON)


def validation_errors(book: Book, model: Model, records: Records) -> Errors:
    measure, prepared = book.measure, model.recipe.apply(records.table)
    style = "decimal" + measure.format if measure.numeric else "count"
    predictions: dict[Place, Cell] = {}

    def errors_among(place: Place, extra: tuple[Condition, ...] = ()) -> str:
        tests, prediction = records.tests((*place.path, *extra)), predictions[place]
        if measure.numeric:
            return records.squared_gaps(tests, f"{prediction}")
        everyone = records.count(tests) if tests else f"COUNTA({records.target})"
        return f"{everyone}-{records.count([*tests, records.is_class(str(place.prediction), f'{prediction}')])}"

    def write(line: Line, place: Place, errors: float) -> Cell:
        predictions[place] = line.add(
            book.nodes[place.node.serial].prediction.copy(), style if measure.numeric else "right"
        )
        return line.add(Formula(errors_among(place), errors), style)

    def stopped(place: Place) -> str:
        """Records whose value has no branch get this node's prediction."""
        column, theirs = place.column, prepared[place.column.name]
        strays = [Condition(column.name, (label,)) for label in theirs.labels if label not in column.labels]
        if column.numeric and theirs.missing.any() and not column.missing.any():
            strays = [Condition(column.name, None, np.inf, np.inf, True)]
        return "".join(f"+{errors_among(place, (stray,))}" for stray in strays)

    return Errors(["Predicts", "As a leaf"], write, style, stopped=stopped)


class _Decisions:
    """A table from the bottom of the tree up, so that each row uses only rows above it."""

    def __init__(self, book: Book, sheet: Sheet, errors: Errors, root: Decision) -> None:
        self.book, self.sheet, self.errors = book, sheet, errors
        self.raising = book.problem.options.weka_rules and errors.margin > 0
        others = ["As a subtree", *(["Raised"] if self.raising else []), "Decision", "Errors after"]
        sheet.headings(["Node", "Branch"], [*errors.headings, *others])
        self._write(root)

    def _start(self, decision: Decision, name: str, branch: str, style: str) -> tuple[Line, Cell]:
        line = self.sheet.line(style)
        line.add(name, "bold" if decision.parts else "")
        line.add(shorten(branch, 300))
        return line, self.errors.write(line, decision.place, decision.as_leaf)

    def _write(self, decision: Decision, again: str = "") -> Cell:
        place, style = decision.place, self.errors.style
        # Below the levels that are written, only the totals are given.
        live = place.depth < self.book.live_depth
        parts = [self._write(part, again) for part in decision.parts] if live else []
        raised = [
            self._start(leaf, f"{leaf.place.id} if raised", describe(leaf.place.path[-2:]), "quiet italic")[1]
            for leaf in (decision.raised if live and self._fits(decision) else ())
        ]
        line, as_leaf = self._start(decision, place.id + again, str(place.branch or "All records"), "")
        if not decision.verdict:
            return as_leaf
        total = f"SUM({','.join(map(format, parts))})" if len(parts) < 250 else "+".join(map(format, parts))
        as_subtree = line.add(
            Formula(total + self.errors.stopped(place), decision.as_subtree) if live else decision.as_subtree,
            style if live else f"fixed {style}",
        )
        content: Content = Formula(f"SUM({across(raised)})", decision.as_raised) if raised else decision.as_raised
        as_raised = (
            line.add(content if decision.raised else None, style if raised else f"fixed {style}")
            if self.raising
            else None
        )
        verdict = line.add(
            Formula(
                self._verdict(as_leaf, as_subtree, as_raised if decision.raised else None), _WORDS[decision.verdict]
            ),
            "bold right",
        )
        after = line.add(None, style)
        changed = f"{verdict}<>{literal(_WORDS[decision.verdict])}", '"The decision has changed. Build again."'
        line.check(
            [changed],
            "" if live and len(raised) == len(decision.raised) else f"Totals in italics were {FIXED}.",
            "quiet sentence",
        )
        kept = f"{as_subtree}"
        if decision.again:
            kept = f"{self._write(decision.again, ' after raising')}" if live else literal(decision.errors)
        return after.set(Formula(f'IF({verdict}="{_WORDS["prune"]}",{as_leaf},{kept})', decision.errors))

    def _fits(self, decision: Decision) -> bool:
        return all(leaf.place.depth <= self.book.live_depth for leaf in decision.raised)

    def _verdict(self, as_leaf: Cell, as_subtree: Cell, as_raised: Cell | None) -> str:
        slack = (
            f"+{literal(self.errors.margin)}"
            if self.errors.margin
            else f"*(1+{literal(TIE)})" * self.book.measure.numeric
        )
        prune, keep, lift = (literal(_WORDS[key]) for key in ("prune", "keep", "raise"))
        if not as_raised:
            return f"IF({as_leaf}<={as_subtree}{slack},{prune},{keep})"
        otherwise = f"IF({as_raised}<={as_subtree}{slack},{lift},{keep})"
        return f"IF({as_leaf}<=MIN({as_subtree},{as_raised}){slack},{prune},{otherwise})"
