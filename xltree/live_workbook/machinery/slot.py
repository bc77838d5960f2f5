"""One slot: the node in it, every attribute's counts and score there, and the branches of the winner."""

from collections.abc import Sequence
from dataclasses import dataclass

from xltree.emitter.criteria import entropy_term
from xltree.live_workbook.machinery.layout import Machinery
from xltree.live_workbook.machinery.reading import GAP
from xltree.live_workbook.tables import Column
from xltree.planner.conditions import AND, IS_BOUNDED, IS_LABEL, IS_MISSING
from xltree.planner.criteria import CLEAN_BRANCH_WEIGHT, CLEANNESS, TIE
from xltree.xlsx.cells import Area, Cell
from xltree.xlsx.formulas import literal, sentence

# A rank is the tie-break times this, less the column's number, so the highest rank also says whose it is.
_COLUMN_ROOM = 1000


def majority(counts: Area) -> str:
    return counts.find(f"MAX({counts})", anchor="")


@dataclass(frozen=True)
class Slot:
    machinery: Machinery
    level: int
    row: int  # in the table of slots

    @property
    def number(self) -> int:
        """Within its level, from 1."""
        return self.row - self.machinery.slot_rows[self.level].start + 1

    def write(self) -> None:
        self._write_choice()
        for column in range(self.machinery.capacity.columns):
            self._write_attribute(column)
        for branch in range(self.machinery.capacity.values):
            self._write_branch(branch)

    def _of_node(self, column: Column) -> str:
        """What a column of the node table has for the node in this slot."""
        return column.part(self.machinery.node_rows[self.level]).item(self.machinery.slots.node[self.row])

    def _of_counts(self, column: Column) -> Area:
        return column.part(self.machinery.count_rows(self.row))

    def _impurity(self, counts: Sequence[object], records: Cell) -> str:
        return self.machinery.choices.criterion.switch(lambda impurity: impurity.in_one_cell(counts, records))

    def _write_choice(self) -> None:
        machinery, row = self.machinery, self.row
        slots, nodes, overrides, level_rows = machinery.slots, machinery.nodes, machinery.overrides, machinery.node_rows

        def unless_idle(cell: Cell, formula: str) -> Cell:
            return cell.set_formula(f"IF({slots.node[row]}=0,0,{formula})")

        slots.level[row].set(self.level + 1)
        number = slots.number[row].set(self.number)
        handed_out, numbers = nodes.slot.part(level_rows[self.level]), nodes.number.part(level_rows[self.level])
        slots.node[row].set_formula(f"SUMIF({handed_out:$},{number},{numbers:$})")
        records = unless_idle(slots.records[row], self._of_node(nodes.records))
        unless_idle(slots.before[row], self._impurity([self._of_node(count) for count in nodes.counts], records))
        best = unless_idle(slots.best[row], f"MOD(-MAX({self._of_counts(machinery.counts.rank)}),{_COLUMN_ROOM})")
        overriding = f"SUMIF({overrides.node:$},{self._of_node(nodes.name)},{overrides.attribute:$})"
        wanted = unless_idle(slots.wanted[row], overriding)
        score = self._of_counts(machinery.counts.score).item(f"({wanted}-1)*{machinery.capacity.values}+1")
        attribute = slots.attribute[row].set_formula(f"IF({wanted}=0,{best},IF(ISNUMBER({score}),{wanted},{best}))")
        slots.branches[row].set_formula(f"IF({attribute}=0,0,{machinery.columns.branches.pick(attribute)})")

    def _write_attribute(self, column: int) -> None:
        machinery, counts, records = self.machinery, self.machinery.counts, self.machinery.records
        top = machinery.count_rows(self.row).start + column * machinery.capacity.values
        rows, total = range(top, top + machinery.capacity.values), f"{machinery.slots.records[self.row]:$}"
        counts.slot[top].set(self.row + 1)
        counts.attribute[top].set(column + 1)
        branches = counts.branches[top].set_formula(f"IF({total}=0,0,{machinery.columns.branches[column]:$})")
        in_slot = f"{records.slots[self.level]:$},{self.number},{records.codes[column]:$}"
        classes = f"{records.actual:$}"
        for value, row in enumerate(rows, 1):
            counts.value[row].set(value)
            cells = counts.counts.cells(row)
            for code, cell in enumerate(cells, 1):
                cell.set_formula(f"IF({value}>{branches:$},0,COUNTIFS({in_slot},{value},{classes},{code}))")
            size = counts.records[row].set_formula(f"SUM({counts.counts.along(row)})")
            counts.impurity[row].set_formula(f"IF({size}=0,0,{self._impurity(cells, size)})")
            counts.share_term[row].set_formula(entropy_term(size, total))
        self._write_scores(column, rows, total)

    def _write_scores(self, column: int, rows: range, total: str) -> None:
        counts, criterion, top = self.machinery.counts, self.machinery.choices.criterion, rows[0]
        branches, sizes, impurities = counts.branches[top], counts.records.part(rows), counts.impurity.part(rows)
        weighted = counts.weighted[top].set_formula(f"IF({branches}=0,0,SUMPRODUCT({sizes},{impurities})/{total})")
        gain = counts.gain[top].set_formula(f"MAX(0,{self.machinery.slots.before[self.row]:$}-{weighted})")
        split_info = counts.split_info[top].set_formula(f"SUM({counts.share_term.part(rows)})")
        filled, mixed = f'COUNTIF({sizes},">0")', f'COUNTIF({impurities},">0")'
        deciding = f"IF({criterion.is_ratio},{gain}/{split_info},{gain})"
        score = counts.score[top].set_formula(f'IF({branches}=0,"",IF({filled}<2,"",{deciding}))')
        breaks_ties = criterion.is_one(lambda chosen: chosen.tie_break is CLEANNESS)
        rank = f"IF({breaks_ties},{CLEAN_BRANCH_WEIGHT}*({filled}-{mixed})-{mixed},0)*{_COLUMN_ROOM}-{column + 1}"
        is_tied = f"{score}>=MAX({self._of_counts(counts.score):$})-{literal(TIE)}"
        counts.rank[top].set_formula(f'IF({score}="","",IF({is_tied},{rank},""))')

    def _write_branch(self, branch: int) -> None:
        machinery, nodes, values = self.machinery, self.machinery.nodes, self.machinery.capacity.values
        node = machinery.node_rows[self.level + 1].start + (self.number - 1) * values + branch
        attribute, number = f"{machinery.slots.attribute[self.row]:$}", branch + 1

        def if_exists(cell: Cell, formula: str, otherwise: str) -> Cell:
            return cell.set_formula(f"IF({nodes.exists[node]:$c}=0,{otherwise},{formula})")

        nodes.exists[node].set_formula(f"IF({number}<={machinery.slots.branches[self.row]:$},1,0)")
        nodes.depth[node].set(self.level + 1)
        if_exists(nodes.name[node], f'{self._of_node(nodes.name)}&".{number}"', '""')
        condition = if_exists(nodes.branch[node], self._condition(attribute, number), '""')
        path = f"{self._of_node(nodes.path)}&{literal(AND)}&{condition}" if self.level else f"{condition}"
        if_exists(nodes.path[node], path, '""')
        for cell, counted in zip(nodes.counts.cells(node), machinery.counts.counts):
            if_exists(cell, self._of_counts(counted).item(f"({attribute}-1)*{values}+{number}"), "0")
        leading = f"IF({nodes.records[node]}=0,{self._of_node(nodes.majority)},{majority(nodes.counts.along(node))})"
        if_exists(nodes.majority[node], leading, "0")
        order = f"{nodes.order[node - 1]}+{nodes.size[node - 1]}" if branch else f"{self._of_node(nodes.order)}+1"
        if_exists(nodes.order[node], order, "0")

    def _condition(self, attribute: str, branch_number: int) -> str:
        """In each form of condition, the attribute comes first and the answer last."""
        columns = self.machinery.columns
        label = columns.labels.pick(attribute, branch_number)
        missing, bounded, equal = (
            sentence(form, attribute="", answer="") for form in (IS_MISSING, IS_BOUNDED, IS_LABEL)
        )
        rest = f"IF({label}={GAP},{missing},IF({columns.is_number.pick(attribute)}=1,{bounded},{equal})&{label})"
        return f"{columns.name.pick(attribute)}&{rest}"
