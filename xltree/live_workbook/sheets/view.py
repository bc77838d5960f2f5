"""What the sheets that people read share. Each stores the planner's values, and is empty while a limit is exceeded."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from xltree.emitter.sheets.rules.sheet import NO_RECORDS
from xltree.live_workbook.machinery.layout import Machinery
from xltree.live_workbook.machinery.nodes import ROOT_BRANCH
from xltree.live_workbook.settings import STATUS_HEIGHT
from xltree.live_workbook.start import Start
from xltree.planner.conditions import AND
from xltree.planner.evaluation.judging import Judged
from xltree.planner.rules import ALWAYS, IF_THEN, OUTCOME
from xltree.planner.tree import Place
from xltree.xlsx.cells import Area, Cell
from xltree.xlsx.formulas import WARNING, Expression, Formula, Value, sentence
from xltree.xlsx.sheet import Sheet

UNFINISHED = f"{WARNING} unfinished"


@dataclass(frozen=True, eq=False)
class View:
    """A method that takes a `node` gives a formula, for the node in that row of the machinery. Its twin, which takes
    a `place`, gives the value to store."""

    machinery: Machinery
    start: Start
    inputs: list[Area] = field(default_factory=list)  # the cells on these sheets that the user fills in

    @property
    def trusted(self) -> str:
        return self.machinery.trusted

    @cached_property
    def judged(self) -> Judged:
        return Judged(self.start.tree, self.start.problem.table)

    @property
    def classes(self) -> tuple[str, ...]:
        return self.start.problem.table.target.labels

    @property
    def class_count(self) -> str:
        return f"{self.machinery.totals.classes:$}"

    def open(self, name: str, title: str, lead: str, status: Formula | None = None) -> Sheet:
        sheet = Sheet(name)
        sheet.open(title, lead)
        sheet.checks.append(sheet.say(status or self.machinery.settings.status.copy(), "check"))
        sheet.heights[sheet.row - 1] = STATUS_HEIGHT
        return sheet

    def head_classes(self, heads: Sequence[Cell], prefix: Formula | None = None) -> None:
        words = str(prefix.value) if prefix else ""
        for code, (head, name) in enumerate(zip(heads, self.machinery.class_names.cells(0))):
            text = f"{prefix.text}&{name:$}" if prefix else f"{name:$}"
            value = words + self.classes[code] if code < len(self.classes) else ""
            head.set(Formula(f'IF({self.trusted}*{self.class_count}>{code},{text},"")', value)).style = "right shrink"
            head.sheet.widths[head.column] = max(12, len(value) + 3)

    def class_name(self, code: object) -> str:
        return self.machinery.class_names.along(0).item(code)

    def prediction(self, node: object) -> str:
        return self.class_name(self.machinery.nodes.majority.pick(node))

    def confidence(self, node: object) -> str:
        nodes = self.machinery.nodes
        records, right = nodes.records.pick(node), nodes.counts.pick(node, nodes.majority.pick(node))
        return f'IF({records}=0,"{NO_RECORDS}",{right}/{records})'

    def confidence_at(self, place: Place) -> Value:
        tally = place.node.tally
        return max(tally.counts) / tally.records if tally.records else NO_RECORDS

    def rule(self, node: object) -> str:
        machinery = self.machinery
        path, target = machinery.nodes.path.pick(node), machinery.columns.name.pick(f"{machinery.totals.target:$}")
        always, if_then = sentence(ALWAYS, outcome=""), sentence(IF_THEN, conditions=Expression(path), outcome="")
        outcome = sentence(OUTCOME, target=Expression(target), prediction=Expression(self.prediction(node)))
        return f'IF({path}="",{always},{if_then})&{outcome}'

    def rule_at(self, place: Place) -> str:
        outcome = OUTCOME.format(target=self.start.table.target_name, prediction=place.prediction)
        branches: list[str] = []
        while place.parent:
            branches.insert(0, self.branch_at(place))
            place = place.parent
        if not branches:
            return ALWAYS.format(outcome=outcome)
        return IF_THEN.format(conditions=AND.join(branches), outcome=outcome)

    def branch_at(self, place: Place) -> str:
        return str(place.branch or ROOT_BRANCH)

    def unless_unfinished(self, node: object, formula: str) -> str:
        return f'IF({self.machinery.nodes.unfinished.pick(node)}=1,"{UNFINISHED}",{formula})'

    def marked(self, node: object, text: str) -> str:
        """The text, after a warning if the node is unfinished."""
        return f'IF({self.machinery.nodes.unfinished.pick(node)}=1,"{UNFINISHED}: ","")&{text}'
