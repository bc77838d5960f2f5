"""What the two layouts of a Level sheet have in common."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field

from xltree.emitter.book import Book
from xltree.emitter.criteria import SplitCells
from xltree.emitter.records import Test
from xltree.emitter.target import GroupCells
from xltree.planner.criteria import Score
from xltree.planner.explain import score_group
from xltree.planner.explanation import Candidate, Group, Trial
from xltree.planner.tree import Place
from xltree.table.model import COUNT_DECIMALS, Column
from xltree.words import number, shorten
from xltree.xlsx.cells import Cell, set_formulas
from xltree.xlsx.formulas import Formula, Value
from xltree.xlsx.sheet import Line, Sheet


@dataclass(eq=False)
class Entry:
    """One competitor in a table: an attribute, or one of an attribute's thresholds or subsets."""

    name: Value
    title: str
    candidate: Candidate
    trial: Trial | None
    live_cut: str = ""  # the threshold's formula, if it is a statistic
    search: "Ranking | None" = None  # the table whose best trial this entry repeats

    # Filled in by the layout:
    branches: list[GroupCells] = field(default_factory=list)
    known: GroupCells | None = None  # where the last of those is the missing values to share
    labels: list[Cell] = field(default_factory=list)
    cut: Cell | None = None
    name_cell: Cell = field(init=False)
    worked: Cell = field(init=False)  # where its first score is worked out
    line: Line = field(init=False)  # where its scores go

    # Filled in as it is ranked:
    scores: dict[Score, Cell] = field(default_factory=dict)
    net_gain: Cell | None = None  # after the MDL cost
    if_large_enough: Cell | None = None
    screening: list[Cell] = field(default_factory=list)  # whether it may compete, and what it adds to the average
    mark: Cell | None = None  # whether it is the best

    @property
    def is_forced_cut(self) -> bool:
        return self.candidate.search is not None and self.candidate.search.is_forced

    @property
    def counted(self) -> "Entry":
        """The entry whose rows count the records: its search's best trial, or itself."""
        return self.search.best if self.search else self


@dataclass(eq=False)
class Ranking:
    """A table of entries, and the cells that say which of them is best."""

    entries: list[Entry]
    heading: Line
    last_row: int
    least_side: Cell | None = None  # the fewest records that a threshold may leave on either side
    average: Cell | None = None  # of the gains
    winner: Cell = field(init=False)
    verdict: Line = field(init=False)
    contenders: dict[Entry, Cell] = field(default_factory=dict)  # the scores that are compared

    @property
    def tried(self) -> list[Entry]:
        """Those that have a trial, and so rows and scores."""
        return [entry for entry in self.entries if entry.trial]

    @property
    def best(self) -> Entry:
        return next(entry for entry in self.entries if entry.trial and entry.trial.standing.top)

    def entry_of(self, candidate: Candidate | None) -> Entry | None:
        return next((entry for entry in self.entries if entry.candidate is candidate), None)

    def pick(self, cells: Sequence[Cell]) -> str:
        """From one cell of each entry, evenly spaced, the winner's."""
        if len(cells) == 1:
            return f"{cells[0]}"
        step = cells[1].row - cells[0].row
        return f"INDEX({cells[0].to(cells[-1]):$r},{step}*{self.winner:$}-{step - 1})"


class Layout(ABC):
    """Lays out the branches' counts and impurities; scores and verdicts are the same in both layouts."""

    def __init__(self, book: Book, sheet: Sheet) -> None:
        self.book, self.sheet = book, sheet
        self.data, self.target, self.formulas = book.data, book.target, book.formulas
        self.tests: list[Test] = []  # pick out the node's records
        self.before: GroupCells
        self._unwritten: Group | None = None
        self._class_heads: list[Cell] = []

    def start(self, title: str, tests: list[Test], before: Group) -> Cell:
        self.tests, self._unwritten = tests, before
        return self._title(title)

    def write_before(self) -> None:
        """The node's own row, once: on its own if asked for, else wherever the first table has room for it."""
        if self._unwritten:
            group, self._unwritten = self._unwritten, None
            self.before = self._before(group)

    def split_cells(self, entry: Entry, node: GroupCells | None) -> SplitCells:
        return SplitCells(
            self.formulas.impurity, entry.branches, entry.known, node, bool(self.tests), dict(entry.scores)
        )

    def write_shared(self, entry: Entry, children: Sequence[Place]) -> list[tuple[Cell, GroupCells]]:
        """Each child's share of the missing values, and its counts with them."""
        assert entry.known
        *branches, missing = entry.branches
        heading, classes, shared = self.sheet.line("heading"), list(self.target.classes.values()), []
        heading.add_all(["Shared out", "Share"], "spill")
        heads = heading.add_all(classes, "right")
        heading.add_all(self.formulas.impurity.headings(classes), "right")
        for child, branch in zip(children, branches):
            line, known = self.sheet.line(), f"{entry.known.records:$}"
            line.add(f"Node {child.id}")
            share = line.add(
                Formula(f"IF({known}=0,1/{len(branches)},{branch.records}/{known})", child.share), "decimal left"
            )
            sources = self.target.add_sources(line, child.node.tally)
            for cell, with_value, without in zip(sources, branch.sources, missing.sources):
                cell.set_formula(f"ROUND({with_value}+{share:$c}*{without:$r},{COUNT_DECIMALS})")
            group = score_group(self.book.problem.criterion, child.node.tally)
            shared.append((share, self.formulas.impurity.write(line, sources, heads, group, "")))
        return shared

    @abstractmethod
    def open(self, title: str, lead: str) -> None: ...

    @abstractmethod
    def table(self, entries: list[Entry], kind: str) -> Ranking:
        """`kind` heads the entries' names."""

    @abstractmethod
    def add_column(self, ranking: Ranking, heading: str) -> int:
        """Head one more column beside the branches of the last table, and give its number."""

    @abstractmethod
    def _title(self, title: str) -> Cell: ...

    @abstractmethod
    def _before(self, group: Group) -> GroupCells: ...

    @property
    def _first_heading(self) -> str:
        return self.formulas.columns[self.formulas.first_score].heading

    @property
    def _first_style(self) -> str:
        return self.target.style(self.formulas.columns[self.formulas.first_score].style)

    def _head_group(self, line: Line) -> None:
        classes = list(self.target.classes.values())
        self._class_heads = line.add_all(classes, "heading right")
        line.add_all(self.formulas.impurity.headings(classes), "heading right")
        line.add_all([column.heading for column in self.formulas.branch_columns.values()], "heading right")

    def _finish_group(self, line: Line, sources: list[Cell], group: Group, entry: Entry | None = None) -> GroupCells:
        """Carry a row on from its counts. A branch's own scores stay empty until all the branches stand."""
        has_label = entry and group.condition and not entry.search and not entry.cut
        label = shorten(group.condition.answer, 20) if has_label and group.condition else ""
        cells = self.formulas.impurity.write(line, sources, self._class_heads, group, label)
        cells.scores = {score: line.add(None, "term") for score in self.formulas.branch_columns}
        return cells

    def _first_score(self, entry: Entry) -> Formula:
        """Also fills in the branches' own scores."""
        assert entry.trial
        split, first = self.split_cells(entry, node=None), self.formulas.first_score
        for score, column in self.formulas.branch_columns.items():
            for branch, value in zip(entry.branches, entry.trial.scores[score]):
                branch.scores[score].set(Formula(column.formula(split, branch), value))
        return Formula(self.formulas.columns[first].formula(split), entry.trial.scores[first])

    def _repeat_best(self, search: Ranking, branch: int, sources: list[Cell]) -> None:
        columns = zip(*(entry.branches[branch].sources for entry in search.entries))
        set_formulas(sources, [search.pick(column) for column in columns])

    def _cut_format(self, entry: Entry) -> str:
        assert entry.trial
        split = entry.trial.split
        return threshold_format(split.threshold, self.book.problem.table.attributes[split.attribute])

    def _add_cut(self, line: Line, entry: Entry, style: str) -> Cell:
        assert entry.trial
        threshold, formula = entry.trial.split.threshold, entry.live_cut
        if entry.search:
            formula = entry.search.pick([trial.cut for trial in entry.search.entries if trial.cut])
        return line.add(Formula(formula, threshold) if formula else threshold, style)


def threshold_format(threshold: float, column: Column) -> str:
    """Shows all of its digits, unless it has too many."""
    if column.cell_format:
        return column.quantity.cell_format(threshold) or "General"
    digits = number(threshold)
    if len(digits) <= 10 or "e" in digits:
        return "General"
    decimals = len(digits.partition(".")[2])
    if decimals == 0:
        return "0"
    return "0." + "0" * (decimals if decimals <= 6 else 3)


def bound_format(shape: str, is_above: bool, or_missing: bool = False) -> str:
    """Words around a threshold, so that its cell reads as a branch and stays a number that formulas can use."""
    sign = "> " if is_above else "<= "
    tail = '" or missing"' if or_missing else ""
    return f'"{sign}"{shape}{tail};"{sign}-"{shape}{tail}'
