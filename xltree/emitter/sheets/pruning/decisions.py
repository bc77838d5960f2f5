"""Each decision between a leaf and a subtree: a row for the node, and under it a row for each of its branches."""

from collections.abc import Container, Mapping
from dataclasses import replace

from xltree.emitter.sheets.pruning.counts import HEADING, Counts, add_name, path_name
from xltree.emitter.sheets.pruning.errors import Errors
from xltree.emitter.styles import add_derived
from xltree.emitter.wording import VERDICTS, branch_name
from xltree.planner.conditions import describe
from xltree.planner.pruning.bottom_up import Decision, Verdict
from xltree.planner.pruning.pessimistic import pessimistic_errors
from xltree.planner.tree import Place, Tree
from xltree.words import shorten
from xltree.xlsx.cells import Cell, across
from xltree.xlsx.formulas import Failure, Formula, added, first_that_holds, literal
from xltree.xlsx.sheet import Line, Sheet

_KEEP, _PRUNE, _RAISE = (literal(VERDICTS[verdict]) for verdict in (Verdict.KEEP, Verdict.PRUNE, Verdict.RAISE))
_AFTER_RAISING = "{path}, after raising"
# Then they are repeated, so that each page and screen has them.
_ROWS_UNDER_HEADINGS = 24
_NOT_ALL_LIVE = "Totals in italics were computed by xltree, since the rows that they add up are not shown."


def write_decisions(sheet: Sheet, errors: Errors, decisions: Mapping[Place, Decision], opened: Container[int]) -> None:
    """`opened` has the serials of the splits whose branches get rows."""
    status, table = sheet.line(), _Table(sheet, errors, opened)
    for place, decision in decisions.items():
        table.decide(decision, place)

    changes = across(table.changes)
    changed = Failure(f"SUM({changes})>0", "A decision has changed, and is marked below. Build again.")
    status.check([changed], "✓ The tree follows these decisions.")
    sheet.highlight(changes._replace(left=1), f"{changes.corner:$c}=1", "warning")
    if table.has_values:
        sheet.say(_NOT_ALL_LIVE, "lead")
        errors.watch()


class _Table:
    def __init__(self, sheet: Sheet, errors: Errors, opened: Container[int]) -> None:
        self.sheet, self.errors, self.opened = sheet, errors, opened
        self.changes: list[Cell] = []  # for each decision, an unseen 1 if it is no longer as built
        self.has_values = False  # in place of some totals' formulas
        self._write_headings()

    def _write_headings(self) -> None:
        line = self.sheet.line()
        self.counts = Counts.headed(self.errors.book, line)
        alternatives = ["As a subtree", "Raised"] if self.errors.tries_raising else ["As a subtree"]
        headings = [*self.errors.headings, "Errors as a leaf", *alternatives, "Decision", "Errors after"]
        self.last_heading = line.add_all(headings, HEADING)[-1]

    def decide(self, decision: Decision, place: Place, name: str = "{path}") -> Cell:
        """Writes the decisions under this one first. Gives the cell with the errors that are left."""
        parts = dict(zip(place.children, decision.parts)) if place.node.serial in self.opened else {}
        decided = {child: self.decide(part, child, name) for child, part in parts.items() if part.verdict}
        if self.sheet.row - self.last_heading.row > _ROWS_UNDER_HEADINGS:
            self.sheet.start_block()
            self._write_headings()
        line = self.sheet.line("rule")
        add_name(line, name.format(path=path_name(place)), "bold")
        as_leaf = self._add_as_leaf(line, place, decision.as_leaf)
        branches = [self._write_branch(child, part, decided.get(child)) for child, part in parts.items()]
        total = added([f"SUM({across(branches)})", *self.errors.stopped(place)]) if branches else ""
        as_subtree = self._add_total(line, total, decision.as_subtree)
        raised = replace(place, node=decision.raised) if decision.raised else None
        as_raised = self._add_total(line, self._write_raised(raised), decision.as_raised) if raised else None

        assert decision.verdict
        word = VERDICTS[decision.verdict]
        line.at(self.last_heading.column - 1)
        verdict = line.add(Formula(self._verdict(as_leaf, as_subtree, as_raised), word), "bold right")
        after = line.add(decision.errors, self.errors.style)
        self.changes.append(line.add(Formula(f"IF({verdict}={literal(word)},0,1)", 0), "unseen"))

        kept = f"{as_subtree}"
        if decision.again and raised:
            kept = f"{self.decide(decision.again, raised, _AFTER_RAISING)}" if parts else literal(decision.errors)
        return after.set_formula(f"IF({verdict}={_PRUNE},{as_leaf},{kept})")

    def _add_as_leaf(self, line: Line, place: Place, errors: float) -> Cell:
        return self.errors.write(line, place, self.counts.add(line, place), errors)

    def _add_total(self, line: Line, formula: str, errors: float) -> Cell:
        self.has_values |= not formula
        return add_derived(line, formula, errors, self.errors.style)

    def _write_branch(self, place: Place, part: Decision, decided: Cell | None) -> Cell:
        line = self.sheet.line()
        add_name(line, branch_name(place), "indent")
        if decided:
            line.add(place.id, "quiet small")
            line.add("as decided above", "quiet italic spill")
        errors = decided or self._add_as_leaf(line, place, part.as_leaf)
        return line.at(self.last_heading.column).add(errors.copy(), self.errors.style)

    def _write_raised(self, raised: Place) -> str:
        """A row for each leaf that raising would give, if they can all be counted here. Gives their total's formula."""
        tree = Tree(raised)
        if not all(node.serial in self.opened for node in tree.nodes if node.children):
            return ""
        cells = []
        for leaf in tree.leaves:
            line = self.sheet.line("quiet")
            add_name(line, f"If raised: {shorten(describe(leaf.turns[raised.depth :][-2:]), 200)}", "indent")
            cells.append(self._add_as_leaf(line, leaf, pessimistic_errors(leaf.node.tally)))
        return f"SUM({across(cells)})"

    def _verdict(self, as_leaf: Cell, as_subtree: Cell, as_raised: Cell | None) -> str:
        with_slack = self.errors.with_slack
        if not as_raised:
            return f"IF({as_leaf}<={with_slack(as_subtree)},{_PRUNE},{_KEEP})"
        cases = [
            (f"{as_leaf}<={with_slack(f'MIN({as_subtree},{as_raised})')}", _PRUNE),
            (f"{as_raised}<={with_slack(as_subtree)}", _RAISE),
        ]
        return first_that_holds(cases, otherwise=_KEEP)
