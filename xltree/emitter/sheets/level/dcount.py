"""Criteria blocks for DCOUNT, as in Ataman, Kulick and Sim (2011)."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from xltree.emitter.book import Book
from xltree.emitter.records import FAR, Test
from xltree.emitter.sheets.level.layout import Entry, Layout, Ranking
from xltree.emitter.target import GroupCells, set_moments
from xltree.planner.explanation import Group
from xltree.words import number, shorten
from xltree.xlsx.addresses import column_letters
from xltree.xlsx.cells import REST, Area, Cell, Strip, set_formulas
from xltree.xlsx.formulas import Content, Formula, constant, literal
from xltree.xlsx.sheet import PAGE_WIDTH, Line, Sheet
from xltree.xlsx.theme import formatted

# With more attributes than this, a block lists only the columns that it tests.
_MOST_LISTED = 8
_LONGEST_TITLE_BESIDE_LEAD = 30
_TWO_CLASSES = (
    "{target} stands at both ends of the criteria so that one formula counts both classes: the count of {first} reads "
    "columns A to {last}, and copied one cell right it reads B to {next}, and so counts {second}."
)


class _Criteria(NamedTuple):
    """A row of headings over a row of criteria."""

    top: Line
    bottom: Line
    ranges: list[Area]  # one for each class that it serves


class DcountLayout(Layout):
    def __init__(self, book: Book, sheet: Sheet, criteria: Iterable[Sequence[Test]]) -> None:
        """`criteria` are all the rows that the sheet will have, so that its counts can line up."""
        super().__init__(book, sheet)
        names = book.problem.table.attribute_names
        self._listed = [self.data.prepared[name] for name in names] if len(names) <= _MOST_LISTED else []
        self._width = max([1, len(self._listed), *(len(self._columns(tests)) for tests in criteria)])
        # With two classes one criteria row serves both: the range slides right, from one class column to the other.
        self._classes_in_a_row = 2 if len(self.target.classes) == 2 else 1
        self._lead = ""
        self._heading_lines: dict[Entry | None, Line] = {}

    def open(self, title: str, lead: str) -> None:
        """The paper's first block starts in row 2, so the sheet's sentence shares row 1 with the first title."""
        self._lead, self.sheet.least_width = lead, PAGE_WIDTH

    def table(self, entries: list[Entry], kind: str) -> Ranking:
        for entry in entries:
            if entry.trial:
                self._block(entry)
        self.write_before()
        self._band().add("Comparing them")
        heading = self.sheet.line("heading")
        heading.add(kind)
        heading.add(self._first_heading, "right")
        for entry in entries:
            entry.line = self.sheet.line("rule")
            entry.name_cell = entry.line.add(entry.name, "bold left")
            if entry.trial:
                entry.scores[self.formulas.first_score] = entry.line.add(entry.worked.copy(), self._first_style)
                entry.name_cell.link = entry.worked
        return Ranking(entries, heading, self.sheet.row - 1)

    def add_column(self, ranking: Ranking, heading: str) -> int:
        cells = [self._heading_lines[entry].add(heading, "heading centre") for entry in ranking.entries]
        return cells[0].column

    def _title(self, title: str) -> Cell:
        if self.sheet.row > 1:
            self.sheet.start_block(gap=2)
            return self.sheet.say(title, "title sentence")
        if len(title) > _LONGEST_TITLE_BESIDE_LEAD:
            return self.sheet.say(f"{title}. {self._lead}", "section sentence")
        line = self.sheet.line()
        cell = line.add(title, "title sentence", 3)
        is_root = not self.tests
        line.add(f"{self._lead} {self._about_classes}" if is_root and self.target.classes else self._lead, "lead", REST)
        return cell

    @property
    def _about_classes(self) -> str:
        if self._classes_in_a_row == 1:
            return "Each class has its own pair of criteria rows, in the order of the counts."
        target, first, second = (shorten(name, 40) for name in (self.target.name, *self.target.classes))
        return _TWO_CLASSES.format(
            target=target,
            first=first,
            second=second,
            last=column_letters(self._width + 1),
            next=column_letters(self._width + 2),
        )

    def _band(self) -> Line:
        if self.sheet.row > 2:
            self.sheet.start_block(gap=0)
        return self.sheet.line("band")

    def _before(self, group: Group) -> GroupCells:
        self._band().add("Before the split")
        cells = self._counted(group, [], entry=None)
        self.sheet.skip()
        return cells

    def _block(self, entry: Entry) -> None:
        assert entry.trial
        band = self._band()
        band.add(self._first_heading, "nospill")
        entry.worked = band.add(None, self._first_style)
        band.add(entry.title, "indent")
        if entry.trial.split.numeric:
            style = formatted("right", self._cut_format(entry))
            entry.cut = self._add_cut(self.sheet.labelled("Threshold"), entry, style)
        for group in entry.trial.branches:
            assert group.condition
            if entry.search:
                entry.branches.append(self._repeated(entry.search, len(entry.branches), group))
            else:
                operand = f"{entry.cut:$}" if group.condition.is_bound else ""
                entry.branches.append(self._counted(group, self.data.condition(group.condition, operand), entry))
        if entry.trial.known:
            entry.known = self._counted(entry.trial.known, [self.data.is_known(entry.candidate.name)], entry)
        self.sheet.skip()
        entry.worked.set(self._first_score(entry))

    def _repeated(self, search: Ranking, branch: int, group: Group) -> GroupCells:
        counts_column = self._width + self._classes_in_a_row + 1
        if branch == 0:
            self._head_group(self.sheet.line("criteria-heading").at(counts_column))
        line = self.sheet.line()
        line.add(f"Branch {branch + 1} of the best trial", "spill")
        sources = self.target.add_sources(line.at(counts_column), group.tally)
        self._repeat_best(search, branch, sources)
        return self._finish_group(line, sources, group)

    def _counted(self, group: Group, branch_tests: list[Test], entry: Entry | None) -> GroupCells:
        """The counts stand beside the first of the group's criteria rows."""
        targets = [self.data.is_class(name) for name in self.target.classes] or [self.data.has_target]
        first = self._criteria(branch_tests, targets[: self._classes_in_a_row])
        if not entry or not entry.branches:
            self._head_group(first.top)
            self._heading_lines[entry] = first.top
        ranges = list(first.ranges)
        for target in targets[self._classes_in_a_row :]:
            ranges += self._criteria(branch_tests, [target]).ranges
        sources = self.target.add_sources(first.bottom, group.tally)
        counts = [self._count(criteria) for criteria in ranges]
        if self.target.numeric and self.data.weight:
            # No database function weights a mean.
            self.target.count(sources, self.data, [*self.tests, *branch_tests])
            sources[0].set_formula(counts[0])
        elif self.target.numeric:
            mean, variance = (self._database(name, self.data.target, ranges[0]) for name in ("DAVERAGE", "DVARP"))
            set_moments(sources, counts[0], mean, variance)
        else:
            set_formulas(sources, counts)
        return self._finish_group(first.bottom, sources, group, entry)

    def _count(self, criteria: Area) -> str:
        if weight := self.data.weight_in(self.tests):
            return self.data.rounded(self._database("DSUM", weight, criteria), self.tests)
        return self._database("DCOUNT", self.data.ids, criteria)

    def _database(self, function: str, field: Strip, criteria: Area) -> str:
        return f"{function}({self.data.database:$},{literal(str(field.head.value))},{criteria})"

    def _columns(self, tests: Sequence[Test]) -> list[Strip]:
        """A column that is tested twice is listed twice."""
        unlisted = Counter(test.strip for test in tests) - Counter(self._listed)
        return self._listed + list(unlisted.elements())

    def _criteria(self, branch_tests: list[Test], targets: list[Test]) -> _Criteria:
        """The first target stands on the left, and any second on the right. The branch's own tests are bold."""
        top, bottom = self.sheet.line("criteria-heading"), self.sheet.line()

        def add(strip: Strip, test: Test | None, style: str) -> None:
            top.add(strip.head.value)
            bottom.add(_criterion(test) if test else None, style)

        strips = self._columns([*self.tests, *branch_tests])
        strips += [self.data.ids] * (self._width - len(strips))
        waiting = [(test, "left") for test in self.tests] + [(test, "left bold") for test in branch_tests]
        add(self.data.target, targets[0], "left")
        for strip in strips:
            position = next((position for position, (test, _) in enumerate(waiting) if test.strip is strip), None)
            test, style = (None, "") if position is None else waiting.pop(position)
            add(strip, test, style)
        for target in targets[1:]:
            add(self.data.target, target, "left")
        lefts = range(1, len(targets) + 1)
        return _Criteria(
            top, bottom, [Area(self.sheet, top.row, left, bottom.row, left + self._width) for left in lefts]
        )


def _criterion(test: Test) -> Content:
    """Text is written ="=High", because a bare High would match Highest too."""
    if test.op == "=":
        return constant(f"={test.value}") if isinstance(test.value, str) else test.value
    if test.value == -FAR:
        return f"{test.op}{literal(test.value)}"
    shown = number(test.value).upper() if isinstance(test.value, float) else test.value
    return Formula(test.criterion, f"{test.op}{shown}")
