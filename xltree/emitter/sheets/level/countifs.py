"""One compact table a node."""

from xltree.emitter.measures import GroupCells
from xltree.emitter.sheets.level.layout import Entry, Layout, Ranking, is_bound, threshold_format
from xltree.planner.explanation import Group
from xltree.words import shorten
from xltree.xlsx.cells import Cell, Formula, Line

_COUNTS_COLUMN = 3


class CountifsLayout(Layout):
    _classes: list[Cell]
    _heading: Line | None = None

    def open(self, title: str, lead: str) -> None:
        self.sheet.open(title, lead)
        self.sheet.frozen = (1, 0)

    def _title(self, title: str) -> Cell:
        self._heading = None
        return self.sheet.block(title)

    def _headings(self, kind: str) -> Line:
        line = self._heading = self.sheet.line("heading")
        line.add(kind)
        line.add("Value" if kind else None)
        self._classes = self.measure.headings(line)
        return line

    def _before(self, group: Group) -> GroupCells:
        if not self._heading:
            self._headings("")
        line = self.sheet.line()
        line.add("Before the split", "italic")
        sources = self.measure.source_cells(line.at(_COUNTS_COLUMN), group.tally)
        self.measure.count(sources, self.data, self.tests, self._classes)
        return self.measure.group(line, sources, group, self._classes)

    def table(self, entries: list[Entry], kind: str) -> Ranking:
        heading = self._headings(kind)
        heading.add(self.measure.impurity_heading, "right")
        self.write_before()
        for entry in entries:
            entry.line = self.sheet.line("rule")
            entry.name_cell = entry.line.add(entry.name, "bold left")
            for position, group in enumerate(entry.trial.branches if entry.trial else ()):
                line = self.sheet.line() if position else entry.line
                if position:
                    line.add(entry.name, "unseen")  # lets one rule highlight all of the winner's rows
                self._branch(line, entry, position, group)
            if entry.trial:
                entry.impurity = entry.worked = entry.line.add(self._weighted(entry), "score" + self.measure.format)
        return Ranking(entries, heading, self.sheet.row - 1)

    def add_column(self, ranking: Ranking, heading: str) -> int:
        return ranking.heading.add(heading, "centre").column

    def _branch(self, line: Line, entry: Entry, position: int, group: Group) -> None:
        condition = group.condition
        assert condition and entry.trial
        if is_bound(condition):
            sign = "> " if position else "<= "
            style = "left" + threshold_format(entry.trial.split.threshold, sign, " or missing" * condition.missing)
            label = line.add(entry.cut.copy(), style) if entry.cut else self._cut(line, entry, style)
            entry.cut = entry.cut or label
        elif entry.search and condition.labels:
            pick = entry.search.pick([own.labels[position] for own in entry.search.entries])
            label = line.add(Formula(pick, entry.search.best.labels[position].copy().value), "left")
        elif len(condition.labels or "") > 1 or entry.candidate.search:
            label = line.add(shorten(condition.answer, 200), "left")
        else:
            label = line.add(self.data.condition(condition)[0].value, "left")
        entry.labels.append(label)
        sources = self.measure.source_cells(line, group.tally)
        if entry.search:
            self._repeat_best(entry.search, position, sources)
        else:
            operand = "" if entry.candidate.search and not is_bound(condition) else f"{label:$c}"
            tests = [*self.tests, *self.data.condition(condition, operand)]
            self.measure.count(sources, self.data, tests, self._classes)
        rule = "" if entry.search or entry.cut else shorten(condition.answer, 20)
        entry.branches.append(self.measure.group(line, sources, group, self._classes, rule))
