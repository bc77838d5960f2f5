"""Node: the Level table of whichever node is picked. It starts with the root."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from xltree.emitter.sheets.level.ranking import BEST, CANNOT
from xltree.emitter.stopping import STOPS
from xltree.live_workbook.criteria import impurity_of
from xltree.live_workbook.node_names import as_name, node_name
from xltree.live_workbook.settings import TEXT_INPUT
from xltree.live_workbook.sheets.view import View
from xltree.live_workbook.tables import Column, Listing
from xltree.planner.conditions import ALL_RECORDS
from xltree.planner.criteria import GAIN, IMPURITY, RATIO, SPLIT_INFO, Score
from xltree.planner.explain import score_group, victory, weigh_splits
from xltree.planner.explanation import Candidate, Group
from xltree.planner.splits import Split
from xltree.planner.tree import Stop
from xltree.table.model import MISSING
from xltree.xlsx.cells import Area, Cell
from xltree.xlsx.formulas import Expression, Formula, Value, listed, sentence
from xltree.xlsx.sheet import Other, Sheet

_IS_LEAF = "A leaf, because {reason}. It predicts {prediction}."
_BEST_SPLIT = "The best split is {best}{ending}"
_OVERRIDDEN = ", but Settings overrides it with {used}."


class _Table(Listing):
    """The node's own row, then one for each value of each attribute."""

    def __init__(self, sheet: Sheet, rows: int, classes: int) -> None:
        super().__init__(sheet, rows)
        self.attribute = self.column("Attribute")
        self.value = self.column("Value")
        self.counts = self.columns("Count", classes)
        self.records = self.column("Records")
        self.terms = self.columns("Term", classes)
        self.impurity = self.column("Measure")
        self.weighted = self.column("Impurity")
        self.gain = self.column("Gain")
        self.split_info = self.column("Split info")
        self.ratio = self.column("Gain ratio")
        self.best = self.column("Best")


def write_node(view: View, names: Area) -> Sheet:
    lead = "The attribute with the best score wins; in a tie, the first column."
    sheet, capacity = view.open("Node", "The working at one node", lead), view.machinery.capacity
    picked = sheet.labelled("Show").add(node_name("1"), TEXT_INPUT)
    sheet.offer(picked.area, names, Other.TAKEN)
    node, slot = _find(view, picked)
    _list_values(view, slot)
    sheet.skip()
    title, verdict = sheet.line("band").add(None, "band"), sheet.say(None)
    table = _Table(sheet, 1 + capacity.rows_a_slot, capacity.classes)
    working = _Working(view, table, node, slot, _root_candidates(view))
    title.set(working.title())
    verdict.set(working.verdict())
    working.write_table()
    table.freeze_headings()
    sheet.widths |= {1: 22, 2: 18}
    return sheet


def _root_candidates(view: View) -> list[Candidate]:
    problem = view.start.problem
    splits = [Split(position, len(column.labels)) for position, column in enumerate(problem.table.attributes)]
    return weigh_splits(problem, problem.all_rows, splits) if view.start.tree.root.children else []


def _find(view: View, picked: Cell) -> tuple[str, str]:
    """Among the machinery: the picked node's row, and its slot's."""
    nodes, table = view.machinery.nodes, Listing(view.machinery.order.sheet, 1)
    node, slot = table.column("Node shown")[0], table.column("Its slot")[0]
    node.set_formula(f"{view.trusted}*IFERROR({nodes.name.area.find(as_name(picked))},0)")
    row, starts = f"{node:$}", listed(rows.start for rows in view.machinery.slot_rows)
    slot_row = f"CHOOSE(1+{nodes.depth.pick(row)},{starts})+{nodes.slot.pick(row)}"
    slot.set_formula(f"IF({row}=0,0,IF({nodes.asks.pick(row)}=0,0,{slot_row}))")
    return row, f"{slot:$}"


def _list_values(view: View, slot: str) -> None:
    """Among the machinery: which attribute and value each row of the table shows."""
    order, columns = view.machinery.order, view.machinery.columns
    ends = columns.rows_to_here
    for row in range(view.machinery.capacity.rows_a_slot):
        position, attribute = row + 1, order.attribute[row]
        attribute.set_formula(f'IF(OR({slot}=0,{position}>MAX({ends:$})),0,COUNTIF({ends:$},"<{position}")+1)')
        value = f"{position}-{ends.pick(attribute)}+{columns.branches.pick(attribute)}"
        order.value[row].set_formula(f"IF({attribute}=0,0,{value})")


@dataclass(frozen=True)
class _Working:
    view: View
    table: _Table
    node: str
    slot: str
    candidates: Sequence[Candidate]

    @property
    def _winner(self) -> Candidate | None:
        won = victory(self.view.start.problem, self.candidates)
        return won.winner if won else None

    def title(self) -> Formula:
        nodes = self.view.machinery.nodes
        name, path = nodes.name.pick(self.node), nodes.path.pick(self.node)
        formula = f'IF({self.node}=0,"There is no such node to show",{name}&": "&IF({path}="","{ALL_RECORDS}",{path}))'
        return Formula(formula, f"{node_name('1')}: {ALL_RECORDS}")

    def verdict(self) -> Formula:
        machinery = self.view.machinery
        reason, prediction = machinery.nodes.why_leaf.pick(self.node), self.view.prediction(self.node)
        best = machinery.columns.name.pick(machinery.slots.best.pick(self.slot))
        used = machinery.columns.name.pick(machinery.slots.attribute.pick(self.slot))
        leaf = sentence(_IS_LEAF, reason=Expression(reason), prediction=Expression(prediction))
        ending = f'IF({best}={used},".",{sentence(_OVERRIDDEN, used=Expression(used))})'
        split = sentence(_BEST_SPLIT, best=Expression(best), ending=Expression(ending))
        return Formula(f'IF({self.node}=0,"",IF({self.slot}=0,{leaf},{split}))', self._roots_verdict())

    def _roots_verdict(self) -> str:
        root, winner = self.view.start.tree.root, self._winner
        if not winner:
            return _IS_LEAF.format(reason=STOPS[root.node.stop or Stop.NO_SPLIT].clause, prediction=root.prediction)
        used = root.column.name
        return _BEST_SPLIT.format(
            best=winner.name, ending="." if winner.name == used else _OVERRIDDEN.format(used=used)
        )

    def write_table(self) -> None:
        table, view = self.table, self.view
        self._write_headings()
        table.attribute[0].set("Before the split").style = "italic"
        before = score_group(view.start.problem.criterion, view.start.tree.root.node.tally)
        self._write_group(0, f"{self.node}=0", lambda code: view.machinery.nodes.counts[code].pick(self.node), before)
        stored: list[tuple[Candidate | None, Group | None]] = []
        for candidate in self.candidates:
            assert candidate.entry
            first, *others = candidate.entry.branches
            stored += [(candidate, first), *((None, group) for group in others)]
        for position in range(table.rows - 1):
            self._write_branch(position, *(stored[position] if position < len(stored) else (None, None)))
        rows = table.attribute.part(range(1, table.rows))._replace(right=table.best.head.column)
        table.sheet.highlight(rows, f'{table.best[1]:$c}="{BEST}"', "winner")
        table.sheet.highlight(rows, f'{table.attribute[1]:$c}<>""', "rule")

    def _write_headings(self) -> None:
        table, chosen = self.table, self.view.machinery.choices.criterion
        at_first = impurity_of(self.view.start.problem.criterion)
        self.view.head_classes(table.counts.heads)
        prefix = Formula(chosen.choose(lambda impurity: f"{impurity.term_heading}: "), f"{at_first.term_heading}: ")
        self.view.head_classes(table.terms.heads, prefix)
        table.impurity.head.set(Formula(chosen.choose(lambda impurity: impurity.heading), at_first.heading))
        figures = (table.records, table.impurity, table.weighted, table.gain, table.split_info, table.ratio, table.best)
        for column in figures:
            column.head.style = "right"
            table.sheet.widths[column.head.column] = 12

    def _write_group(self, row: int, is_idle: str, count: Callable[[int], str], group: Group | None) -> None:
        table, chosen, records = self.table, self.view.machinery.choices.criterion, self.table.records[row]
        counts = group.tally.counts if group else ()
        terms = group.terms if group else ()
        for code, (count_cell, term_cell) in enumerate(zip(table.counts.cells(row), table.terms.cells(row))):
            formula = f'IF(OR({is_idle},{code}>={self.view.class_count}),"",{count(code)})'
            count_cell.set(Formula(formula, counts[code] if code < len(counts) else "")).style = "count"
            formula = f'IF({count_cell}="","",{self._term(count_cell, records)})'
            term_cell.set(Formula(formula, terms[code] if code < len(terms) else "")).style = "term"
        formula = f'IF({is_idle},"",SUM({table.counts.along(row)}))'
        records.set(Formula(formula, group.tally.records if group else "")).style = "count"

        all_terms = table.terms.along(row)
        is_direct = chosen.is_one(lambda criterion: not impurity_of(criterion).from_one)
        direct = chosen.switch(lambda impurity: impurity.of_terms(all_terms), lambda impurity: not impurity.from_one)
        from_one = chosen.switch(lambda impurity: impurity.of_terms(all_terms), lambda impurity: impurity.from_one)
        formula = f'IF({is_idle},"",IF({records}=0,0,IF({is_direct},{direct},1-{from_one})))'
        table.impurity[row].set(Formula(formula, group.impurity if group else "")).style = "decimal"

    def _term(self, count: Cell, records: Cell) -> str:
        return self.view.machinery.choices.criterion.switch(lambda impurity: impurity.term(count, f"{records:$c}"))

    def _write_branch(self, position: int, candidate: Candidate | None, group: Group | None) -> None:
        """`candidate` is given for an attribute's first branch, where its scores stand."""
        machinery, capacity, row = self.view.machinery, self.view.machinery.capacity, position + 1
        attribute, value = f"{machinery.order.attribute[position]:$c}", f"{machinery.order.value[position]:$c}"
        source = f"({self.slot}-1)*{capacity.rows_a_slot}+({attribute}-1)*{capacity.values}+{value}"
        self._write_group(row, f"{attribute}=0", lambda code: machinery.counts.counts[code].pick(source), group)
        label = machinery.columns.labels.pick(attribute, value)
        formula = f'IF({attribute}=0,"",IF({label}="{MISSING}","missing",{label}))'
        self.table.value[row].set(Formula(formula, group.condition.answer if group and group.condition else ""))
        self._write_scores(row, attribute, value, source, candidate)

    def _write_scores(self, row: int, attribute: str, value: str, source: str, candidate: Candidate | None) -> None:
        def put(column: Column, formula: str, stored: Value, style: str) -> Cell:
            cell = column[row].set(Formula(f'IF({value}=1,{formula},"")', stored))
            cell.style = style
            return cell

        def score(wanted: Score) -> Value:
            return candidate.entry.scores.get(wanted, "") if candidate and candidate.entry else ""

        machinery, table = self.view.machinery, self.table
        counts, is_ratio = machinery.counts, machinery.choices.criterion.is_ratio
        put(table.attribute, machinery.columns.name.pick(attribute), candidate.name if candidate else "", "bold")
        weighted = put(table.weighted, counts.weighted.pick(source), score(IMPURITY), "score")
        gain = put(table.gain, f"MAX(0,{table.impurity[0]:$}-{weighted})", score(GAIN), "score")
        info = put(
            table.split_info, f'IF({is_ratio},{counts.split_info.pick(source)},"")', score(SPLIT_INFO), "decimal"
        )
        put(table.ratio, f'IF({is_ratio},IF({info}=0,0,{gain}/{info}),"")', score(RATIO), "score")
        is_best = f"{attribute}={machinery.slots.best.pick(self.slot)}"
        mark = f'IF({is_best},"{BEST}",IF({counts.score.pick(source)}="","{CANNOT}",""))'
        put(table.best, mark, self._mark(candidate), "right")

    def _mark(self, candidate: Candidate | None) -> str:
        if not candidate or not candidate.entry:
            return ""
        if candidate is self._winner:
            return BEST
        return "" if candidate.entry.standing.can_split else CANNOT
