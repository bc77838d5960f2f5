"""Pruning: each decision between a leaf and a subtree."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from xltree.emitter.book import Book
from xltree.emitter.measures import set_formulas
from xltree.emitter.records import Records
from xltree.emitter.sheets.rules.node_table import FIXED
from xltree.planner.criteria import TIE
from xltree.planner.model import Model
from xltree.planner.pruning import bottom_up as pruning
from xltree.planner.pruning.bottom_up import Decision
from xltree.planner.splits import Condition, describe
from xltree.planner.tree import Place, Tree
from xltree.planner.weka import EPSILON
from xltree.words import shorten
from xltree.xlsx.cells import Cell, Formula, Line, Sheet, Value, across, literal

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
        _Decisions(book, sheet, training_errors(book), model.collapsing, model.grown.root)
    if not model.pruning:
        return
    if validation and book.problem.options.prune == "validation":
        sheet.block("Reduced-error pruning")
        sheet.say("A node becomes a leaf if that does no worse on the validation records than its subtree.", "lead")
        _Decisions(book, sheet, validation_errors(book, model, validation), model.pruning, model.collapsed.root)
        return
    sheet.block("Pessimistic pruning")
    about = (
        "Each leaf is charged the upper confidence limit of its errors. A node becomes a leaf unless its subtree "
        f"is better by more than {pruning.PESSIMISTIC_MARGIN}."
    )
    if book.problem.options.weka_rules:
        about += " J48 also tries raising the largest branch into the node's place, with all of the node's records."
    sheet.say(about, "lead")
    _Decisions(book, sheet, _pessimistic_errors(book, sheet), model.pruning, model.collapsed.root)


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
        f = line.add(Formula(f"IF({n}=0,0,({errors}+0.5)/{n})", pruning.corrected_rate(tally)), "term")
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

    def __init__(self, book: Book, sheet: Sheet, errors: Errors, decision: Decision, root: Place) -> None:
        self.book, self.sheet, self.errors = book, sheet, errors
        self.raising = book.problem.options.weka_rules and errors.margin > 0
        others = ["As a subtree", *(["Raised"] if self.raising else []), "Decision", "Errors after"]
        sheet.headings(["Node", "Branch"], [*errors.headings, *others])
        self._write(decision, root)

    def _write(self, decision: Decision, place: Place, again: str = "") -> Cell:
        """Gives the cell with the errors that are left."""
        # Below the levels that are written, only the totals are given.
        live = place.depth < self.book.live_depth
        parts = [self._write(*pair, again) for pair in zip(decision.parts, place.children)] if live else []
        moved = replace(place, node=decision.raised) if decision.raised else None
        raised = self._raised_leaves(moved) if moved and live else []
        line = self.sheet.line()
        line.add(place.id + again, "bold" if decision.parts else "")
        line.add(shorten(str(place.branch or "All records"), 300))
        as_leaf = self.errors.write(line, place, decision.as_leaf)
        if not decision.verdict:
            return as_leaf
        total = "+".join(map(format, parts)) + self.errors.stopped(place) if live else ""
        as_subtree = self._total(line, total, decision.as_subtree)
        as_raised = self._total(line, f"SUM({across(raised)})" if raised else "", decision.as_raised) if moved else None
        word = _WORDS[decision.verdict]
        formula = Formula(self._verdict(as_leaf, as_subtree, as_raised), word)
        verdict = line.at(as_subtree.column + 1 + self.raising).add(formula, "bold right")
        after = line.add(None, self.errors.style)
        changed = f"{verdict}<>{literal(word)}", '"The decision has changed. Build again."'
        all_live = live and bool(raised) == bool(moved)
        line.check([changed], "" if all_live else f"Totals in italics were {FIXED}.", "quiet sentence")
        kept = f"{as_subtree}"
        if decision.again and moved:
            kept = f"{self._write(decision.again, moved, ' after raising')}" if live else literal(decision.errors)
        return after.set(Formula(f'IF({verdict}="{_WORDS["prune"]}",{as_leaf},{kept})', decision.errors))

    def _total(self, line: Line, formula: str, value: float) -> Cell:
        style = self.errors.style
        return line.add(Formula(formula, value), style) if formula else line.add(value, f"fixed {style}")

    def _raised_leaves(self, moved: Place) -> list[Cell]:
        """A row for each leaf that raising would give, unless some lie too deep to be counted here."""
        leaves, cells = Tree(moved).leaves, []
        for leaf in leaves if all(leaf.depth <= self.book.live_depth for leaf in leaves) else ():
            line = self.sheet.line("quiet italic")
            line.add(f"{leaf.id} if raised")
            line.add(shorten(describe(leaf.path[-2:]), 300))
            cells.append(self.errors.write(line, leaf, pruning.pessimistic_errors(leaf.node.tally)))
        return cells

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
