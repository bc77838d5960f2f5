"""Each decision between a leaf and a subtree, from the bottom of the tree up, so that a row reads only rows above."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from xltree.emitter.sheets.pruning.errors import Errors
from xltree.emitter.styles import add_derived
from xltree.emitter.wording import branch_name
from xltree.planner.conditions import describe
from xltree.planner.pruning.bottom_up import Decision, Verdict
from xltree.planner.pruning.pessimistic import pessimistic_errors
from xltree.planner.tree import Place, Tree
from xltree.words import shorten
from xltree.xlsx.cells import Cell, across
from xltree.xlsx.formulas import Failure, Formula, added, first_that_holds, literal
from xltree.xlsx.sheet import Line, Sheet

_WORDS = {Verdict.KEEP: "keep", Verdict.PRUNE: "make a leaf", Verdict.RAISE: "raise"}
_KEEP, _PRUNE, _RAISE = (literal(_WORDS[verdict]) for verdict in (Verdict.KEEP, Verdict.PRUNE, Verdict.RAISE))


def write_decisions(sheet: Sheet, errors: Errors, decisions: Mapping[Place, Decision]) -> None:
    alternatives = ["As a subtree", "Raised"] if errors.tries_raising else ["As a subtree"]
    sheet.headings(["Node", "Branch"], [*errors.headings, *alternatives, "Decision", "Errors after"])
    for place, decision in decisions.items():
        _Table(sheet, errors).write(decision, place)


@dataclass(frozen=True)
class _Table:
    sheet: Sheet
    errors: Errors
    node_name: str = "{id}"

    def write(self, decision: Decision, place: Place) -> Cell:
        """Gives the cell with the errors that are left. Below the levels that are written, only totals are given."""
        live = place.depth < self.errors.book.live_depth
        parts = [self.write(part, child) for part, child in zip(decision.parts, place.children)] if live else []
        raised = replace(place, node=decision.raised) if decision.raised else None
        raised_leaves = self._write_raised_leaves(raised) if raised and live else []
        line = self.sheet.line()
        line.add(self.node_name.format(id=place.id), "bold" if decision.parts else "")
        line.add(branch_name(place, 300))
        as_leaf = self.errors.write(line, place, decision.as_leaf)
        if not decision.verdict:
            return as_leaf

        total = added([*parts, *self.errors.stopped(place)]) if live else ""
        as_subtree = add_derived(line, total, decision.as_subtree, self.errors.style)
        as_raised = self._add_raised(line, decision, raised_leaves)
        word = _WORDS[decision.verdict]
        verdict = line.add(Formula(self._verdict(as_leaf, as_subtree, as_raised), word), "bold right")
        after = line.add(decision.errors, self.errors.style)
        changed = Failure(f"{verdict}<>{literal(word)}", "The decision has changed. Build again.")
        is_all_live = live and (not raised or bool(raised_leaves))
        line.check([changed], "" if is_all_live else "Totals in italics were computed by xltree.", "quiet sentence")

        kept = f"{as_subtree}"
        if decision.again and raised:
            again = replace(self, node_name="{id} after raising")
            kept = f"{again.write(decision.again, raised)}" if live else literal(decision.errors)
        return after.set_formula(f"IF({verdict}={_PRUNE},{as_leaf},{kept})")

    def _add_raised(self, line: Line, decision: Decision, leaves: list[Cell]) -> Cell | None:
        if decision.raised:
            return add_derived(line, f"SUM({across(leaves)})" if leaves else "", decision.as_raised, self.errors.style)
        if self.errors.tries_raising:
            line.at(line.column + 1)
        return None

    def _write_raised_leaves(self, raised: Place) -> list[Cell]:
        """A row for each leaf that raising would give, unless some lie too deep to be counted here."""
        leaves = Tree(raised).leaves
        if any(leaf.depth > self.errors.book.live_depth for leaf in leaves):
            return []
        cells = []
        for leaf in leaves:
            line = self.sheet.line("quiet italic")
            line.add(f"{leaf.id} if raised")
            line.add(shorten(describe(leaf.path[-2:]), 300))
            cells.append(self.errors.write(line, leaf, pessimistic_errors(leaf.node.tally)))
        return cells

    def _verdict(self, as_leaf: Cell, as_subtree: Cell, as_raised: Cell | None) -> str:
        with_slack = self.errors.with_slack
        if not as_raised:
            return f"IF({as_leaf}<={with_slack(as_subtree)},{_PRUNE},{_KEEP})"
        cases = [
            (f"{as_leaf}<={with_slack(f'MIN({as_subtree},{as_raised})')}", _PRUNE),
            (f"{as_raised}<={with_slack(as_subtree)}", _RAISE),
        ]
        return first_that_holds(cases, otherwise=_KEEP)
