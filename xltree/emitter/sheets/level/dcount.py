"""Criteria blocks for DCOUNT, as in Ataman, Kulick and Sim (2011)."""

from collections import Counter
from collections.abc import Iterable, Sequence

from xltree.emitter.book import Book
from xltree.emitter.measures import GroupCells, set_formulas
from xltree.emitter.records import FAR, Test
from xltree.emitter.sheets.level.layout import Entry, Layout, Ranking, is_bound, threshold_format
from xltree.planner.explanation import Group
from xltree.words import number, shorten
from xltree.xlsx.cells import REST, Area, Cell, Content, Formula, Line, Sheet, Strip, literal

# With more attributes than this, a block lists only the columns that it tests.
_MOST_LISTED = 8


class DcountLayout(Layout):
    def __init__(self, book: Book, sheet: Sheet, criteria: Iterable[Sequence[Test]]) -> None:
        """`criteria` are all the rows that the sheet will have, so that its counts can line up."""
        super().__init__(book, sheet)
        names = book.problem.table.attribute_names
        self._listed = [self.data.prepared[name] for name in names] if len(names) <= _MOST_LISTED else []
        self._width = max([1, len(self._listed), *(len(self._columns(tests)) for tests in criteria)])
        # With two classes one criteria row serves both: the range slides right, from one class column to the other.
        self._sliding = len(self.measure.classes) == 2
        self._counts_column = self._width + 2 + self._sliding
        self._classes: list[Cell] = []
        self._lead = ""
        self._heads: dict[Entry, Line] = {}
        self._head: Line

    def open(self, title: str, lead: str) -> None:
        """The paper's first block starts in row 2, so the sheet's sentence shares row 1 with the first title."""
        self._lead, self.sheet.least_width = lead, 105

    def _title(self, title: str) -> Cell:
        if self.sheet.row > 1:
            self.sheet.skip(2)
            self.sheet.block_starts.append(self.sheet.row)
        line = self.sheet.line()
        if line.row > 1:
            return line.add(title, "title sentence", REST)
        if len(title) > 30:
            return line.add(f"{title}. {self._lead}", "section sentence", REST)
        cell = line.add(title, "title sentence", 3)
        line.add(self._lead, "lead", REST)
        return cell

    def _columns(self, tests: Sequence[Test]) -> list[Strip]:
        """A column that is tested twice is listed twice."""
        return self._listed + list((Counter(test.strip for test in tests) - Counter(self._listed)).elements())

    def _criteria(self, tests: list[Test], own: int, targets: list[Test], head: bool) -> tuple[list[Area], Line]:
        """A heading row and a criteria row. The last `own` tests are the branch's, the others the node's."""
        strips = self._columns(tests)
        strips += [self.data.ids] * (self._width - len(strips))
        top, bottom = self.sheet.line("criteria-heading"), self.sheet.line()
        waiting = dict(enumerate(tests))
        heads, values = [], []
        for strip in (self.data.target, *strips, *([self.data.target] if self._sliding else [])):
            heads.append(top.add(strip.head.value))
            if strip is self.data.target:
                values.append(bottom.add(_criterion(targets[len(heads) > 1]), "left"))
            elif (found := next((at for at, test in waiting.items() if test.strip is strip), None)) is not None:
                values.append(
                    bottom.add(_criterion(waiting.pop(found)), "left" + " bold" * (found >= len(tests) - own))
                )
            else:
                values.append(bottom.add(None))
        if head:
            self._head, self._classes = top, self.measure.headings(top)
        areas = [heads[0].to(values[-2]), heads[1].to(values[-1])] if self._sliding else [heads[0].to(values[-1])]
        return areas, bottom

    def _counted(self, group: Group, own: list[Test], head: bool, label: str = "") -> GroupCells:
        tests, database = [*self.tests, *own], f"{self.data.database:$}"
        targets = [self.data.is_class(name) for name in self.measure.classes] or [self.data.has_target]
        areas, line = self._criteria(tests, len(own), targets, head)
        for target in targets[len(areas) :]:
            areas += self._criteria(tests, len(own), [target], False)[0]
        sources = self.measure.source_cells(line, group.tally)
        formulas = [f"DCOUNT({database},{_field(self.data.ids)},{area})" for area in areas]
        if self.measure.numeric:
            arguments = f"({database},{_field(self.data.target)},{areas[0]})"
            formulas += self.measure.moments(sources[0], "DAVERAGE" + arguments, "DVARP" + arguments)
        set_formulas(sources, formulas)
        return self.measure.group(line, sources, group, self._classes, label)

    def _band(self) -> Line:
        if self.sheet.row > 2:
            self.sheet.block_starts.append(self.sheet.row)
        return self.sheet.line("band")

    def _before(self, group: Group) -> GroupCells:
        self._band().add("Before the split")
        cells = self._counted(group, [], True)
        self.sheet.skip()
        return cells

    def table(self, entries: list[Entry], kind: str) -> Ranking:
        blocks = {entry: self._block(entry) for entry in entries if entry.trial}
        self.write_before()
        self._band().add("Comparing them")
        heading = self.sheet.line("heading")
        heading.add(kind)
        heading.add(self.measure.impurity_heading, "right")
        for entry in entries:
            entry.line = self.sheet.line("rule")
            entry.name_cell = entry.line.add(entry.name, "bold left")
            if entry in blocks:
                entry.impurity = entry.line.add(blocks[entry].copy(), "score" + self.measure.format)
                entry.name_cell.link = entry.worked = blocks[entry]
        return Ranking(entries, heading, self.sheet.row - 1)

    def add_column(self, ranking: Ranking, heading: str) -> int:
        return max(self._heads[entry].add(heading, "heading centre").column for entry in ranking.entries)

    def _block(self, entry: Entry) -> Cell:
        assert entry.trial
        band = self._band()
        band.add(self.measure.impurity_heading, "nospill")
        impurity = band.add(None, "score" + self.measure.format)
        band.add(entry.title, "indent")
        if entry.trial.branches[0].condition and is_bound(entry.trial.branches[0].condition):
            line = self.sheet.line()
            line.add("Threshold", "label")
            entry.cut = self._cut(line, entry, "right" + threshold_format(entry.trial.split.threshold))
        for position, group in enumerate(entry.trial.branches):
            assert group.condition
            if entry.search:
                entry.branches.append(self._repeated(entry.search, position, group))
            else:
                own = self.data.condition(group.condition, f"{entry.cut:$}" if is_bound(group.condition) else "")
                rule = "" if entry.cut else shorten(group.condition.answer, 20)
                entry.branches.append(self._counted(group, own, position == 0, rule))
        self._heads[entry] = self._head
        self.sheet.skip()
        return impurity.set(self._weighted(entry))

    def _repeated(self, search: Ranking, position: int, group: Group) -> GroupCells:
        if position == 0:
            self._classes = self.measure.headings(self.sheet.line("criteria-heading").at(self._counts_column))
        line = self.sheet.line()
        line.add(f"Branch {position + 1} of the best trial", "spill")
        sources = self.measure.source_cells(line.at(self._counts_column), group.tally)
        self._repeat_best(search, position, sources)
        return self.measure.group(line, sources, group, self._classes)


def _field(strip: Strip) -> str:
    return literal(str(strip.head.value))


def _criterion(test: Test) -> Content:
    """Text is written ="=High", because a bare High would match Highest too."""
    if test.op == "=":
        return Formula(literal(f"={test.value}"), f"={test.value}") if isinstance(test.value, str) else test.value
    if test.value == -FAR:
        return f"{test.op}{literal(test.value)}"
    shown = number(test.value).upper() if isinstance(test.value, float) else test.value
    return Formula(test.criterion, f"{test.op}{shown}")
