"""One column of Data on one level: its trials among the records, and its threshold and score in each slot."""

from dataclasses import dataclass

from xltree.choices import Thresholds
from xltree.live_workbook.machinery.columns import hair, magnitude
from xltree.live_workbook.machinery.layout import Machinery
from xltree.live_workbook.machinery.packing import mass, mass_if_any, size, size_term
from xltree.live_workbook.tables import Column, Columns, highest
from xltree.table.statistics import KEPT_DIGITS, NEARLY_HALF, SAFE_DIGITS
from xltree.xlsx.cells import Cell
from xltree.xlsx.formulas import added

_UP_TO = '"<="'
# Above the mass of any one record.
_MOST_IMPURITY = 8


def midpoint(low: str, high: str, is_dated: object) -> str:
    """As the planner's: halfway, rounded up to 13 digits if that stays between the two, and else to 15."""
    middle = f"({low}+{high})/2"
    rounded = f"ROUND({middle},{KEPT_DIGITS - 1}-{magnitude(f'ABS({middle})')})"
    decimals = f"({SAFE_DIGITS}-{magnitude(f'MAX(-{low},{high})')})"
    raised = f"ROUND({middle}+{NEARLY_HALF}*10^-{decimals},{decimals})"
    return f"IF(AND({is_dated}=0,{raised}>={low},{raised}<{high}),{raised},IF({rounded}<{high},{rounded},{low}))"


def lowest(values: str, among: str, ceiling: int) -> str:
    """MINIFS, from classic functions. It gives `ceiling` if there is none."""
    return f"({ceiling}-{highest(f'{among}*({ceiling}-{values})')})"


def lowest_or_zero(values: str, among: str, ceiling: int) -> str:
    return f"MOD({lowest(values, among, ceiling)},{ceiling})"


@dataclass(frozen=True)
class Search:
    machinery: Machinery
    level: int
    column: int

    def write(self) -> None:
        self._write_trials()
        self._write_masses()
        self._write_threshold()
        self._write_score()

    @property
    def _slots(self) -> str:
        """Each record's."""
        return f"{self.machinery.records.slots[self.level]:$}"

    @property
    def _codes(self) -> str:
        return f"{self.machinery.records.codes[self.column]:$}"

    @property
    def _rows(self) -> range:
        return self.machinery.slot_rows[self.level]

    @property
    def _slot(self) -> Cell:
        return self.machinery.slots.number[self._rows.start]

    def _fact(self, facts: Column) -> str:
        return f"{facts[self.column]:$}"

    def _of_trials(self, columns: Columns) -> Column:
        return columns[self.level * self.machinery.capacity.columns + self.column]

    def _of_slot(self, packs: list[Columns]) -> list[Cell]:
        return [pack[self.column][self._rows.start] for pack in packs]

    def _fill(self, columns: Columns, when: str, formula: str, otherwise: str = "0") -> Cell:
        """In each of the level's slots that has a node."""
        is_idle = f"{self.machinery.slots.node[self._rows.start]}*{when}=0"
        return columns[self.column].fill_down(f"IF({is_idle},{otherwise},{formula})", self._rows)

    def _sum(self, packed: Column, slot: Cell, criterion: str) -> str:
        return f"SUMIFS({packed:$},{self._slots},{slot},{self._codes},{criterion})"

    def _of_records(self, columns: Columns) -> str:
        """A number's trials."""
        return f"{self._of_trials(columns).part(range(self.machinery.capacity.records)):$}"

    def _write_trials(self) -> None:
        """These are most of the workbook's formulas, so they take any number but 0 for true, to be short."""
        machinery, capacity, columns = self.machinery, self.machinery.capacity, self.machinery.columns
        records, trials, is_number = machinery.records, machinery.trials, self._fact(columns.is_number)
        slot, code = records.slots[self.level][0], records.codes[self.column][0]
        labels_slot, has_label = trials.slot[0], f"({trials.label[0]}<={self._fact(columns.different)})"
        is_worked = f"{machinery.levels.slots[self.level]:$}*{self._fact(columns.tried)}"
        has_number = f"{slot}*({code}-{capacity.gap_code})"
        has_slot = f"({labels_slot}<={machinery.levels.used[self.level]:$})"

        def counts(packed: Column) -> str:
            up_to_number = f"IF({has_number},{self._sum(packed, slot, f'{_UP_TO}&{code}')},0)"
            with_label = f"IF({has_slot}*{has_label},{self._sum(packed, labels_slot, f'{trials.label[0]}')},0)"
            return f"IF({is_worked},IF({is_number},{up_to_number},{with_label}),0)"

        branch = [
            self._of_trials(pack).fill_down(counts(packed)) for pack, packed in zip(trials.branches, records.packed)
        ]
        for number, (pack, known, below) in enumerate(zip(trials.rests, machinery.slots.known, branch)):
            above = f"{known[self.column].part(self._rows).item(slot)}-{below}"
            of_label = "0" if number else size_term(size(capacity, branch))
            self._of_trials(pack).fill_down(f"IF({added(branch)},IF({is_number},{above},{of_label}),0)")

    def _write_masses(self) -> None:
        def in_the_row(packs: list[Columns]) -> list[str]:
            return [
                column.in_each_row if capacity.writes_masses_out else f"{column[0]}"
                for column in map(self._of_trials, packs)
            ]

        trials, capacity = self.machinery.trials, self.machinery.capacity
        branch, rest = in_the_row(trials.branches), in_the_row(trials.rests)
        of_rest = f"IF({self._fact(self.machinery.columns.is_number)}*({added(rest)}),{mass(capacity, rest)},0)"
        self._of_trials(trials.masses).fill_down(f"IF({added(branch)},{mass(capacity, branch)}+{of_rest},0)")

    def _write_threshold(self) -> None:
        """A cut is the highest rank that goes below the threshold."""
        machinery, slots, columns = self.machinery, self.machinery.slots, self.machinery.columns
        gap, slot, keys = machinery.capacity.gap_code, self._slot, f"{machinery.cells.keys[self.column]:$}"
        is_cut = f"{self._fact(columns.used)}*{self._fact(columns.is_number)}"
        for packed, known, missing in zip(machinery.records.packed, slots.known, slots.missing):
            self._fill(known, is_cut, self._sum(packed, slot, f'"<{gap}"'))
            self._fill(missing, is_cut, self._sum(packed, slot, f"{gap}"))

        tried, in_slot = self._fact(columns.tried), f"({self._slots}={slot})"
        is_searched, is_fixed = f"{is_cut}*{tried}", f"{is_cut}*(1-{tried})*({added(self._of_slot(slots.known))})"
        fixed = self._fill(slots.statistics, is_fixed, self._fixed_threshold(), '""')
        best = self._best_cut(is_searched)
        cut = self._fill(slots.cuts, is_cut, f'IF({tried}=1,{best},IF({fixed}="",0,SUMPRODUCT(({keys}<={fixed})*1)))')
        after = self._fill(
            slots.nexts, f"{is_searched}*{cut}", lowest(self._codes, f"{in_slot}*({self._codes}>{cut})", gap)
        )
        low = f"SMALL({keys},{cut})"
        middle = midpoint(low, f"SMALL({keys},{after})", self._fact(columns.is_dated))
        between = f"IF({after}={gap},{low},{middle})"
        self._fill(slots.thresholds, is_cut, f"IF({after}=0,{fixed},{between})", '""')
        for pack, (packed, both) in enumerate(zip(machinery.records.packed, self._of_slot(slots.known))):
            below = self._fill(slots.below[pack], f"{cut}", self._sum(packed, slot, f"{_UP_TO}&{cut}"))
            self._fill(slots.above[pack], is_cut, f"{both}-{below}")

    def _best_cut(self, is_searched: str) -> str:
        """The lowest of those tied for the least mass, or 0. The highest value divides only known from missing."""
        slots, trials, capacity = self.machinery.slots, self.machinery.trials, self.machinery.capacity
        masses, missing = self._of_records(trials.masses), added(self._of_slot(slots.missing))
        divides = (
            f"({self._slots}={self._slot})*({added(map(self._of_records, trials.branches))}>0)"
            f"*({added(map(self._of_records, trials.rests))}+{missing}>0)"
        )
        least = self._fill(slots.least, is_searched, lowest(masses, divides, _MOST_IMPURITY * capacity.records))
        is_tied = f"{divides}*({masses}<={least}+{slots.tolerance[self._rows.start]})"
        return lowest_or_zero(self._codes, is_tied, capacity.gap_code)

    def _fixed_threshold(self) -> str:
        machinery, columns = self.machinery, self.machinery.columns
        cut_at, values = self._fact(columns.cut_at), f"{machinery.cells.values[self.column]:$}"
        known = size(machinery.capacity, self._of_slot(machinery.slots.known))
        ranks = f"({self._slots}={self._slot})*({self._codes}<{machinery.capacity.gap_code})*{self._codes}"
        middle = added(f"SMALL({values},SUMPRODUCT(LARGE({ranks},INT(({known}+{step})/2))))" for step in (1, 2))
        mean = f"SUMIF({self._slots},{self._slot},{values})/{known}"
        statistic = f'IF({cut_at}="{Thresholds.MEDIAN}",({middle})/2,{mean})'
        rounded = f"ROUND({statistic}+{self._fact(columns.lift)},{self._fact(columns.decimals)})"
        return f"IF(ISNUMBER({cut_at}),{cut_at}+{hair(self._fact(columns.is_dated))},{rounded})"

    def _write_score(self) -> None:
        def either(of_number: str, of_labels: str) -> str:
            return f"IF({self._fact(machinery.columns.is_number)}=1,{of_number},{of_labels})"

        def over_labels(columns: Columns) -> str:
            return f"SUMIF({trials.slot:$},{self._slot},{self._of_trials(columns):$})"

        machinery, capacity, row = self.machinery, self.machinery.capacity, self._rows.start
        slots, trials, used = machinery.slots, machinery.trials, self._fact(machinery.columns.used)
        sides, records = (
            [self._of_slot(packs) for packs in (slots.below, slots.above, slots.missing)],
            slots.records[row],
        )
        masses = either(added(mass_if_any(capacity, side) for side in sides), over_labels(trials.masses))
        total = self._fill(slots.masses, used, masses)
        packed = added(f"{self._of_trials(pack):$}" for pack in trials.branches)
        labels = f"SUMPRODUCT(({trials.slot:$}={self._slot})*({packed}>0))"
        filled = self._fill(slots.filled, used, either(added(f"MIN(1,{added(side)})" for side in sides), labels))
        terms = either(added(size_term(size(capacity, side)) for side in sides), over_labels(trials.rests[0]))
        info = self._fill(slots.split_infos, used, f"IF({filled}<2,0,LOG({records},2)-{terms}/{records})")
        gain = f"({slots.before[row]}-{total})/{records}"
        deciding = f"IF({machinery.choices.criterion.is_ratio},{gain}/{info},{gain})"
        score = self._fill(slots.scores, f"MAX(0,{filled}-1)", deciding, '""')
        is_tied = f"{score}>=MAX({slots.scores.along(row)})-{slots.tolerance[row]}/{records}"
        slots.leading[self.column].fill_down(f'IF({score}="","",IF({is_tied},{self.column + 1},""))', self._rows)
