"""Node: the Level table of whichever node is picked."""

from collections.abc import Callable

import numpy as np

from xltree.emitter.measures import entropy_term, squared_share
from xltree.live_workbook.machinery.growing import node_key
from xltree.live_workbook.sheets.views import Views
from xltree.live_workbook.tables import Columns, work
from xltree.planner.explanation import Candidate, Group, score_group
from xltree.planner.given_splits import rank_splits
from xltree.planner.splits import Split
from xltree.planner.tree import Stop
from xltree.table.model import MISSING
from xltree.xlsx.cells import REST, Area, Cell, Value

_REASONS = {
    Stop.PURE: "it is pure",
    Stop.MAX_DEPTH: "it is at the maximum depth",
    Stop.MIN_SPLIT: "it is below the minimum size",
    Stop.NO_SPLIT: "no attribute can divide it",
}


class NodeView:
    def __init__(self, views: Views, names: Area) -> None:
        self.views, self.growing, self.capacity = views, views.growing, views.capacity
        self.problem, self.root = views.start.problem, views.start.tree.root
        sheet = self.sheet = views.open(
            "Node", "The working at one node", "The attribute with the best score wins; in a tie, the first column."
        )
        line = sheet.line()
        line.add("Show", "label")
        picked = line.add("Node 1", "input left|@")
        sheet.offer(picked.area, names, otherwise="")
        self._find(picked)
        splits = [Split(at, len(column.labels)) for at, column in enumerate(self.problem.table.attributes)]
        self.candidates = (
            rank_splits(self.problem, np.arange(len(self.problem.table)), splits) if self.root.children else []
        )
        sheet.skip()
        self._verdict(sheet.line("band").add(None, "band"), sheet.say(None, "sentence"))
        classes = self.capacity.classes
        scores = ["Impurity", "Gain", "Split info", "Gain ratio", "Best"]
        self.table = Columns(
            sheet,
            1 + self.growing.block,
            ["Attribute", "Value", ("Count", classes), "Records", ("Term", classes), "Measure", *scores],
        )
        self._table()
        sheet.frozen = (self.table.top - 1, 0)

    def _find(self, picked: Cell) -> None:
        """On the machinery's sheet: the node's row, its slot, and which value each row of the table shows."""
        growing, order, nodes = self.growing, self.views.order, self.growing.nodes
        found = Columns(order.sheet, 1, ["Node shown", "Its slot"])
        self.node, self.slot = (f"{found.cell(name, 0):$}" for name in found.heads)
        work(
            found.cell("Node shown", 0), f"{self.views.trusted}*IFERROR({nodes.down('Name').find(node_key(picked))},0)"
        )
        starts = ",".join(str(rows.start) for rows in growing.slot_rows)
        slot = f"CHOOSE(1+{nodes.pick('Depth', self.node)},{starts})+{nodes.pick('Slot', self.node)}"
        work(found.cell("Its slot", 0), f"IF({self.node}=0,0,IF({nodes.pick('Asks', self.node)}=0,0,{slot}))")
        facts, rows = self.views.reading.columns, range(growing.block)
        ends = facts.down("Rows to here")
        order.fill(
            "Column",
            lambda row: f'IF(OR({self.slot}=0,{row + 1}>MAX({ends:$})),0,COUNTIF({ends:$},"<{row + 1}")+1)',
            rows=rows,
        )
        order.fill("Value", lambda row: self._value_number(row, order.cell("Column", row)), rows=rows)

    def _value_number(self, row: int, column: Cell) -> str:
        facts = self.views.reading.columns
        return f"IF({column}=0,0,{row + 1}-{facts.pick('Rows to here', column)}+{facts.pick('Branches', column)})"

    def _verdict(self, title: Cell, verdict: Cell) -> None:
        nodes, slots, node, names = self.growing.nodes, self.growing.slots, self.node, self.views.reading.columns
        path = nodes.pick("Path", node)
        work(
            title,
            (
                f'IF({node}=0,"There is no such node to show",{nodes.pick("Name", node)}&'
                f'": "&IF({path}="","all records",{path}))'
            ),
            "Node 1: all records",
        )
        best, used = (names.pick("Name", slots.pick(name, self.slot)) for name in ("Best", "Column"))
        leaf = (
            f'"A leaf, because "&{nodes.pick("Why leaf", node)}&". It predicts "&'
            f'{self.views.class_name(nodes.pick("Class", node))}&"."'
        )
        split = f'"The best split is "&{best}&IF({best}={used},".",", but Settings overrides it with "&{used}&".")'
        if self.root.node.stop:
            words = f"A leaf, because {_REASONS[self.root.node.stop]}. It predicts {self.root.prediction}."
        else:
            winner = next(self._name(own) for own in self.candidates if own.entry and own.entry.top)
            words = f"The best split is {winner}" + (
                "." if winner == self.root.column.name else f", but Settings overrides it with {self.root.column.name}."
            )
        work(verdict, f'IF({node}=0,"",IF({self.slot}=0,{leaf},{split}))', words)
        verdict.span = REST

    def _name(self, candidate: Candidate) -> str:
        return self.problem.table.attribute_names[candidate.attribute]

    def _table(self) -> None:
        table, views, criterion, name = self.table, self.views, self.growing.criterion, self.problem.criterion.name
        views.class_heads(table.heads["Count"])
        term = {"gini": "p²: ", "error": "p: "}.get(name, "−p log₂p: ")
        views.class_heads(
            table.heads["Term"], f'CHOOSE(MAX(1,{criterion}),"−p log₂p: ","−p log₂p: ","p²: ","p: ")', term
        )
        measure = {"gini": "Gini", "error": "Error rate"}.get(name, "Entropy")
        work(table.heads["Measure"][0], f'CHOOSE(MAX(1,{criterion}),"Entropy","Entropy","Gini","Error rate")', measure)
        for heading in ("Records", "Measure", "Impurity", "Gain", "Split info", "Gain ratio", "Best"):
            table.heads[heading][0].style = "right"
            self.sheet.widths[table.heads[heading][0].column] = 12
        table.cell("Attribute", 0).set("Before the split").style = "italic"
        self._group(
            0,
            f"{self.node}=0",
            lambda code: self.growing.nodes.down("Count", code).item(self.node),
            score_group(self.problem.criterion, self.root.node.tally),
        )
        stored = [
            (own, at, group) for own in self.candidates if own.entry for at, group in enumerate(own.entry.branches)
        ]
        for row in range(self.growing.block):
            self._branch(row, *(stored[row] if row < len(stored) else (None, 0, None)))
        rows = table.down("Attribute", 0, range(1, table.rows))
        first = table.cell("Attribute", 1)
        whole = rows._replace(right=table.heads["Best"][0].column)
        self.sheet.highlight(whole, f'{table.cell("Best", 1):$c}="✓"', "winner")
        self.sheet.highlight(whole, f'{first:$c}<>""', "rule")
        self.sheet.widths |= {1: 22, 2: 18}

    def _group(self, row: int, idle: str, count: Callable[[int], str], group: Group | None) -> None:
        table, criterion = self.table, self.growing.criterion
        counts, terms, records = table.cells("Count", row), table.cells("Term", row), table.cell("Records", row)
        values: list[Value] = list(group.tally.counts) if group else []
        shares: list[Value] = (
            list(group.terms or [n / max(1, group.tally.records) for n in group.tally.counts]) if group else []
        )
        for code, (cell, term) in enumerate(zip(counts, terms)):
            work(
                cell,
                f'IF(OR({idle},{code}>={self.views.reading.class_count:$}),"",{count(code)})',
                values[code] if code < len(values) else "",
            ).style = "count"
            own = (
                f"IF({criterion}<3,{entropy_term(cell, f'{records:$c}')},IF({criterion}=3,"
                f"{squared_share(cell, f'{records:$c}')},{cell}/MAX(1,{records:$c})))"
            )
            work(term, f'IF({cell}="","",{own})', shares[code] if code < len(shares) else "").style = "term"
        work(
            records, f'IF({idle},"",SUM({table.along("Count", row)}))', group.tally.records if group else ""
        ).style = "count"
        every = table.along("Term", row)
        measure = (
            f'IF({idle},"",IF({records}=0,0,IF({criterion}<3,SUM({every}),'
            f"1-IF({criterion}=3,SUM({every}),MAX({every})))))"
        )
        work(table.cell("Measure", row), measure, group.impurity if group else "").style = "decimal"

    def _branch(self, position: int, candidate: Candidate | None, branch: int, group: Group | None) -> None:
        table, order, counts, facts = self.table, self.views.order, self.growing.counts, self.views.reading.columns
        column, value, row = f"{order.cell('Column', position):$c}", f"{order.cell('Value', position):$c}", position + 1
        source = f"({self.slot}-1)*{self.growing.block}+({column}-1)*{self.capacity.values}+{value}"
        self._group(row, f"{column}=0", lambda code: counts.down("Count", code).item(source), group)
        label = group.condition.labels[0] if group and group.condition and group.condition.labels else ""
        named = facts.pick("Label", column, value)
        work(
            table.cell("Value", row),
            f'IF({column}=0,"",IF({named}="{MISSING}","missing",{named}))',
            "missing" if label == MISSING else label,
        )
        trial = candidate.entry if candidate and not branch else None
        by_ratio, info, gain = f"{self.growing.criterion}=2", table.cell("Split info", row), table.cell("Gain", row)
        winner = next((own for own in self.candidates if own.entry and own.entry.top), None)
        is_ratio = self.problem.criterion.by_ratio
        mark = (
            f'IF({column}={self.growing.slots.pick("Best", self.slot)},"✓",'
            f'IF({counts.pick("Score", source)}="","cannot split",""))'
        )
        scores: dict[str, tuple[str, Value | None, str]] = {
            "Attribute": (facts.pick("Name", column), self._name(candidate) if candidate else "", "bold"),
            "Impurity": (counts.pick("Weighted", source), trial.impurity if trial else "", "score"),
            "Gain": (
                f"MAX(0,{table.cell('Measure', 0):$}-{table.cell('Impurity', row)})",
                trial.gain if trial else "",
                "score",
            ),
            "Split info": (
                f'IF({by_ratio},{counts.pick("Split info", source)},"")',
                trial.split_info if trial and is_ratio else "",
                "decimal",
            ),
            "Gain ratio": (
                f'IF({by_ratio},IF({info}=0,0,{gain}/{info}),"")',
                candidate.ratio if candidate and is_ratio else "",
                "score",
            ),
            "Best": (
                mark,
                "✓" if candidate is winner else "" if trial and trial.can_split else "cannot split",
                "right",
            ),
        }
        for name, (formula, stored, style) in scores.items():
            work(table.cell(name, row), f'IF({value}=1,{formula},"")', stored if trial else "").style = style
