"""One compact table a node."""

from xltree.emitter.book import Book
from xltree.emitter.sheets.level.layout import Entry, Layout, Ranking, bound_format
from xltree.emitter.target import GroupCells
from xltree.planner.conditions import Condition
from xltree.planner.explanation import Group
from xltree.planner.splits import ABOVE
from xltree.words import shorten
from xltree.xlsx.autofit import text_width
from xltree.xlsx.cells import Cell
from xltree.xlsx.formulas import Formula
from xltree.xlsx.sheet import Line, Sheet
from xltree.xlsx.theme import formatted

_COUNTS_COLUMN = 3
# A longer subset wraps, so that the sheet still prints upright, on half as many pages.
_WIDEST_LABEL = 30


class CountifsLayout(Layout):
    def __init__(self, book: Book, sheet: Sheet) -> None:
        super().__init__(book, sheet)
        self._has_headings = False

    def open(self, title: str, lead: str) -> None:
        self.sheet.open(title, lead)
        self.sheet.frozen = (1, 0)

    def table(self, entries: list[Entry], kind: str) -> Ranking:
        heading = self._headings(kind, "Value")
        heading.add(self._first_heading, "right")
        self.write_before()
        for entry in entries:
            self._entry(entry)
        return Ranking(entries, heading, self.sheet.row - 1)

    def add_column(self, ranking: Ranking, heading: str) -> int:
        return ranking.heading.add(heading, "centre").column

    def _title(self, title: str) -> Cell:
        self._has_headings = False
        return self.sheet.block(title)

    def _headings(self, over_names: str, over_values: str | None) -> Line:
        line = self.sheet.line("heading")
        line.add_all([over_names, over_values])
        self._head_group(line)
        self._has_headings = True
        return line

    def _before(self, group: Group) -> GroupCells:
        if not self._has_headings:
            self._headings("", None)
        line = self.sheet.line()
        line.add("Before the split", "italic")
        sources = self.target.add_sources(line.at(_COUNTS_COLUMN), group.tally)
        self.target.count(sources, self.data, self.tests, self._class_heads)
        return self._finish_group(line, sources, group)

    def _entry(self, entry: Entry) -> None:
        entry.line = self.sheet.line("rule")
        entry.name_cell = entry.line.add(entry.name, "bold left")
        if not entry.trial:
            return
        for branch, group in enumerate(entry.trial.branches):
            line = entry.line
            if branch > 0:
                line = self.sheet.line()
                line.add(entry.name, "unseen")  # lets one rule highlight all of the winner's rows
            self._branch(line, entry, branch, group)
        if entry.trial.known:
            entry.known = self._known(entry, entry.trial.known)
        entry.worked = entry.line.add(self._first_score(entry), self._first_style)
        entry.scores[self.formulas.first_score] = entry.worked

    def _branch(self, line: Line, entry: Entry, branch: int, group: Group) -> None:
        condition = group.condition
        assert condition
        label = self._label(line, entry, branch, condition)
        entry.labels.append(label)
        if text_width(str(label.value)) > _WIDEST_LABEL:
            self.sheet.widths[label.column] = _WIDEST_LABEL
        sources = self.target.add_sources(line, group.tally)
        if entry.search:
            self._repeat_best(entry.search, branch, sources)
        else:
            # A subset's label is only for reading.
            is_operand = condition.is_bound or not entry.candidate.search
            tests = self.data.condition(condition, f"{label:$c}" if is_operand else "")
            self.target.count(sources, self.data, [*self.tests, *tests], self._class_heads)
        entry.branches.append(self._finish_group(line, sources, group, entry))

    def _known(self, entry: Entry, group: Group) -> GroupCells:
        line = self.sheet.line()
        line.add(entry.name, "unseen")
        line.add("all known", "italic left")
        sources, is_known = self.target.add_sources(line, group.tally), self.data.is_known(entry.candidate.name)
        self.target.count(sources, self.data, [*self.tests, is_known], self._class_heads)
        return self._finish_group(line, sources, group)

    def _label(self, line: Line, entry: Entry, branch: int, condition: Condition) -> Cell:
        assert entry.trial
        if condition.is_bound:
            shape = self._cut_format(entry)
            style = formatted("left", bound_format(shape, branch == ABOVE, condition.missing))
            if entry.cut:
                return line.add(entry.cut.copy(), style)
            entry.cut = self._add_cut(line, entry, style)
            return entry.cut
        if entry.search and condition.labels:
            picked = entry.search.pick([trial.labels[branch] for trial in entry.search.entries])
            return line.add(Formula(picked, entry.search.best.labels[branch].stored), "left")
        if entry.candidate.search or len(condition.labels or ()) > 1:
            return line.add(shorten(condition.answer, 200), "left")
        return line.add(self.data.condition(condition)[0].value, "left")
