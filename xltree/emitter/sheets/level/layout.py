"""What the two layouts of a Level sheet have in common."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field

from xltree.emitter.book import Book
from xltree.emitter.measures import GroupCells, entropy_term, set_formulas
from xltree.emitter.records import Test
from xltree.planner.explanation import Candidate, Group, Trial
from xltree.planner.splits import Condition
from xltree.words import number
from xltree.xlsx.cells import Cell, Formula, Line, Sheet, Value, across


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
    labels: list[Cell] = field(default_factory=list)
    cut: Cell | None = None
    name_cell: Cell = field(init=False)
    impurity: Cell = field(init=False)  # beside its scores
    worked: Cell = field(init=False)  # where that impurity is worked out
    line: Line = field(init=False)  # where its scores go


@dataclass(eq=False)
class Ranking:
    """A table of entries, and the cells that say which of them is best."""

    entries: list[Entry]
    heading: Line
    last_row: int
    scores: dict[str, dict[Entry, Cell]] = field(default_factory=dict)
    winner: Cell = field(init=False)
    verdict: Line = field(init=False)

    @property
    def best(self) -> Entry:
        return next(entry for entry in self.entries if entry.trial and entry.trial.top)

    def pick(self, cells: Sequence[Cell]) -> str:
        """From one cell of each entry, evenly spaced, the winner's."""
        if len(cells) == 1:
            return f"{cells[0]}"
        step = cells[1].row - cells[0].row
        return f"INDEX({cells[0].to(cells[-1]):$r},{step}*{self.winner:$}-{step - 1})"


class Layout(ABC):
    """Lays out the branches' counts and impurities; scores and verdicts are the same in both layouts."""

    def __init__(self, book: Book, sheet: Sheet) -> None:
        self.book, self.sheet, self.measure, self.data = book, sheet, book.measure, book.data
        self.tests: list[Test] = []  # pick out the node's records
        self.before: GroupCells
        self._unwritten: Group | None = None

    def start(self, title: str, tests: list[Test], before: Group) -> Cell:
        self.tests, self._unwritten = tests, before
        return self._title(title)

    def write_before(self) -> None:
        """The node's own row, once: on its own if asked for, else wherever the first table has room for it."""
        if self._unwritten:
            group, self._unwritten = self._unwritten, None
            self.before = self._before(group)

    @abstractmethod
    def open(self, title: str, lead: str) -> None: ...

    @abstractmethod
    def _title(self, title: str) -> Cell: ...

    @abstractmethod
    def _before(self, group: Group) -> GroupCells: ...

    @abstractmethod
    def table(self, entries: list[Entry], kind: str) -> Ranking: ...

    @abstractmethod
    def add_column(self, ranking: Ranking, heading: str) -> int:
        """Head one more column beside the branches of the last table, and give its number."""

    def _weighted(self, entry: Entry) -> Formula:
        """The entry's impurity. Also fills in what each branch adds to the split info, now that all are known."""
        assert entry.trial
        total = f"SUM({across([branch.records for branch in entry.branches]):$})"
        for branch, term in zip(entry.branches, entry.trial.share_terms):
            if branch.share_term:
                branch.share_term.set(Formula(entropy_term(branch.records, total), term))
        return Formula(self.measure.weighted(entry.branches, may_be_empty=bool(self.tests)), entry.trial.impurity)

    def _repeat_best(self, search: Ranking, branch: int, sources: list[Cell]) -> None:
        columns = zip(*(entry.branches[branch].sources for entry in search.entries))
        set_formulas(sources, [search.pick(column) for column in columns])

    def _cut(self, line: Line, entry: Entry, style: str) -> Cell:
        assert entry.trial
        threshold = entry.trial.split.threshold
        formula = (
            entry.search.pick([own.cut for own in entry.search.entries if own.cut]) if entry.search else entry.live_cut
        )
        return line.add(Formula(formula, threshold) if formula else threshold, style)


def is_bound(condition: Condition) -> bool:
    return condition.labels is None and not condition.only_missing


def threshold_format(threshold: float, before: str = "", after: str = "") -> str:
    """Words around the number, so that the cell stays a number that formulas can use."""
    digits = number(threshold)
    decimals = len(digits.partition(".")[2])
    shape = "General" if len(digits) <= 10 or "e" in digits else "0." + "0" * (decimals if decimals <= 6 else 3)
    shape, tail = shape.rstrip("."), f'"{after}"' if after else ""
    return f'|"{before}"{shape}{tail};"{before}-"{shape}{tail}' if before else f"|{shape}"
