"""Node: the Level table of whichever node is picked. It starts with the root."""

from collections.abc import Callable
from dataclasses import dataclass

from xltree.emitter.sheets.level.ranking import BEST, CANNOT
from xltree.emitter.stopping import STOPS
from xltree.live_workbook.criteria import impurity_of
from xltree.live_workbook.machinery.nodes import TO_SPLIT, answer
from xltree.live_workbook.machinery.picked import BranchRows, find_node, list_branches
from xltree.live_workbook.node_names import node_name
from xltree.live_workbook.settings import NAME_WIDTH, TEXT_INPUT
from xltree.live_workbook.sheets.thresholds import write_thresholds
from xltree.live_workbook.sheets.view import View
from xltree.live_workbook.tables import Column, Listing
from xltree.planner.conditions import ALL_RECORDS
from xltree.planner.criteria import GAIN, IMPURITY, RATIO, SPLIT_INFO, Score
from xltree.planner.explain import explain
from xltree.planner.explanation import Candidate, Explanation, Group
from xltree.planner.tree import ROOT_ID, Stop
from xltree.xlsx.cells import Area, Cell
from xltree.xlsx.formulas import WARNING, Expression, Formula, Value, sentence
from xltree.xlsx.sheet import Other, Sheet

_IS_LEAF = "A leaf, because {reason}. It predicts {prediction}."
_UNFINISHED = f"{WARNING} Unfinished: this node should be split, but the workbook has no room for that."
_ANY_VALUE = "any"  # of a number that has no threshold at the node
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
        self.impurity = self.column("Measure")
        self.weighted = self.column("Impurity")
        self.gain = self.column("Gain")
        self.split_info = self.column("Split info")
        self.ratio = self.column("Gain ratio")
        self.best = self.column("Best")
        self.terms = self.columns("Term", classes)


def write_node(view: View, names: Area) -> Sheet:
    lead = "The attribute with the best score wins; in a tie, the first column, and the lowest threshold."
    sheet, machinery = view.open("Node", "The working at one node", lead), view.machinery
    named = sheet.labelled("Show").add(node_name(ROOT_ID), TEXT_INPUT)
    sheet.offer(named.area, names, Other.TAKEN)
    view.inputs.append(named.area)
    picked = find_node(machinery, named)
    sheet.skip()
    title, verdict = sheet.line("band").add(None, "band"), sheet.say(None)
    root = next(explain(view.start.problem, view.start.tree))[0]
    write_thresholds(view, sheet, picked, root)
    sheet.section("Each attribute's split")
    rows = list_branches(machinery, picked)
    table = _Table(sheet, 1 + rows.attribute.rows, machinery.capacity.classes)
    working = _Working(view, table, picked.node, picked.slot, rows, root)
    title.set(working.title())
    verdict.set(working.verdict())
    working.write_table()
    sheet.widths |= {1: NAME_WIDTH, 2: 27}
    return sheet


@dataclass(frozen=True)
class _Working:
    view: View
    table: _Table
    node: str
    slot: str
    rows: BranchRows
    root: Explanation

    @property
    def _winner(self) -> Candidate | None:
        return self.root.victory.winner if self.root.victory else None

    def title(self) -> Formula:
        nodes = self.view.machinery.nodes
        name, path = nodes.name.pick(self.node), nodes.path.pick(self.node)
        formula = f'IF({self.node}=0,"There is no such node to show",{name}&": "&IF({path}="","{ALL_RECORDS}",{path}))'
        return Formula(formula, f"{node_name(ROOT_ID)}: {ALL_RECORDS}")

    def verdict(self) -> Formula:
        machinery = self.view.machinery
        why, prediction = machinery.nodes.why_leaf.pick(self.node), self.view.prediction(self.node)
        reason = f'IF({why}={TO_SPLIT},"{STOPS[Stop.NO_SPLIT].clause}",{why})'
        best = machinery.columns.name.pick(machinery.slots.best.pick(self.slot))
        used = machinery.columns.name.pick(machinery.slots.attribute.pick(self.slot))
        leaf = sentence(_IS_LEAF, reason=Expression(reason), prediction=Expression(prediction))
        leaf = f'IF({machinery.nodes.unfinished.pick(self.node)}=1,"{_UNFINISHED}",{leaf})'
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
        before = self.root.before
        self._write_group(0, f"{self.node}=0", lambda code: view.machinery.nodes.counts[code].pick(self.node), before)
        stored: list[tuple[Candidate | None, Group | None]] = []
        for candidate in self.root.candidates if self._winner else ():
            first, *others = candidate.entry.branches if candidate.entry else [before]
            stored += [(candidate, first), *((None, group) for group in others)]
        for position in range(table.rows - 1):
            self._write_branch(position, *(stored[position] if position < len(stored) else (None, None)))
        rows = table.attribute.part(range(1, table.rows))._replace(right=table.terms.area.right)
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
            table.sheet.widths[column.head.column] = 11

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
        machinery, rows, row = self.view.machinery, self.rows, position + 1
        attribute, branch = f"{rows.attribute[position]:$c}", f"{rows.branch[position]:$c}"
        self._write_group(row, f"{attribute}=0", lambda code: f"{rows.counts[code][position]}", group)
        threshold = machinery.slots.thresholds.pick(self.slot, attribute)
        is_uncut = f'AND({machinery.columns.is_number.pick(attribute)}=1,{threshold}="")'
        said = answer(machinery, attribute, branch, threshold, rows.as_dates.pick(attribute))
        formula = f'IF({attribute}=0,"",IF({is_uncut},"{_ANY_VALUE}",{said}))'
        stored = "" if not group else group.condition.answer if group.condition else _ANY_VALUE
        self.table.value[row].set(Formula(formula, stored))
        self._write_scores(row, attribute, branch, candidate)

    def _write_scores(self, row: int, attribute: str, branch: str, candidate: Candidate | None) -> None:
        def put(column: Column, formula: str, stored: Value, style: str) -> Cell:
            cell = column[row].set(Formula(f'IF({branch}=1,{formula},"")', stored))
            cell.style = style
            return cell

        def score(wanted: Score) -> Value:
            if not candidate or wanted not in self.view.start.problem.criterion.scores:
                return ""
            if candidate.entry:
                return float(candidate.entry.scores[wanted])
            return self.root.before.impurity if wanted is IMPURITY else 0

        machinery, table = self.view.machinery, self.table
        slots, is_ratio = machinery.slots, machinery.choices.criterion.is_ratio
        put(table.attribute, machinery.columns.name.pick(attribute), candidate.name if candidate else "", "bold shrink")
        first, last = row, min(row + machinery.capacity.values, table.rows) - 1
        is_own = f"({self.rows.attribute.part(range(first - 1, last))}={attribute})*1"
        sizes, impurities = (column.part(range(first, last + 1)) for column in (table.records, table.impurity))
        mean = f"SUMPRODUCT({is_own},{sizes},{impurities})/{table.records[0]:$}"
        weighted = put(table.weighted, mean, score(IMPURITY), "score")
        gain = put(table.gain, f"MAX(0,{table.impurity[0]:$}-{weighted})", score(GAIN), "score")
        split_info = f'IF({is_ratio},{slots.split_infos.pick(self.slot, attribute)},"")'
        info = put(table.split_info, split_info, score(SPLIT_INFO), "decimal")
        put(table.ratio, f'IF({is_ratio},IF({info}=0,0,{gain}/{info}),"")', score(RATIO), "score")
        is_best = f"{attribute}={slots.best.pick(self.slot)}"
        mark = f'IF({is_best},"{BEST}",IF({slots.scores.pick(self.slot, attribute)}="","{CANNOT}",""))'
        put(table.best, mark, self._mark(candidate), "right")

    def _mark(self, candidate: Candidate | None) -> str:
        if not candidate:
            return ""
        if candidate is self._winner:
            return BEST
        return "" if candidate.entry and candidate.entry.standing.can_split else CANNOT
