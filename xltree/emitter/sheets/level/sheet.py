"""A Level sheet: the working of every split at one depth."""

from collections.abc import Iterable, Iterator, Sequence

from xltree.emitter.book import Book
from xltree.emitter.records import Test
from xltree.emitter.sheets.level.countifs import CountifsLayout
from xltree.emitter.sheets.level.dcount import DcountLayout
from xltree.emitter.sheets.level.layout import Entry, Layout, Ranking
from xltree.emitter.sheets.level.ranking import Ranker
from xltree.emitter.sheets.level.verdict import Verdict
from xltree.planner import weka
from xltree.planner.explanation import Candidate, Working
from xltree.planner.search.trials import MOST_LABELS_FOR_ALL_SUBSETS
from xltree.planner.splits import describe, meeting
from xltree.planner.tree import Place
from xltree.table.statistics import safe_decimals
from xltree.words import shorten
from xltree.xlsx.cells import REST, Cell, Formula, Sheet


def new_layout(book: Book, sheet: Sheet, criteria: Iterable[Sequence[Test]]) -> Layout:
    if book.problem.options.counts == "dcount":
        return DcountLayout(book, sheet, criteria)
    return CountifsLayout(book, sheet)


def _criteria(book: Book, workings: Sequence[Working]) -> Iterator[list[Test]]:
    for working in workings:
        yield (tests := book.data.tests(working.place.path))
        trials = (trial for candidate in working.candidates for trial in candidate.search or [candidate.entry])
        for branch in (branch for trial in trials if trial for branch in trial.branches):
            yield tests + book.data.condition(branch.condition) if branch.condition else tests


def write_level(book: Book, sheet: Sheet, workings: Sequence[Working]) -> None:
    layout = new_layout(book, sheet, _criteria(book, workings))
    depth = workings[0].place.depth
    title = f"{sheet.name}: " + ("splitting the branches that are still mixed" if depth else "choosing the first split")
    layout.open(title, f"The attribute with {book.measure.words.best} wins. Click any number to see its formula.")
    for working in workings:
        place = working.place
        title = shorten(f"Node {place.id}: {describe(place.path)}", 1000)
        home = layout.start(title, book.data.tests(place.path), working.before)
        ranking = write_tables(layout, working) if working.candidates else None
        layout.write_before()
        Verdict(layout, working, home).write(ranking)


def write_tables(layout: Layout, working: Working) -> Ranking:
    """A table for each attribute that has thresholds or subsets to try, then one in which the attributes compete."""
    book, sheet = layout.book, layout.sheet
    options, attributes = book.problem.options, book.problem.table.attributes
    searched = [candidate for candidate in working.candidates if candidate.search]
    if searched or options.two_way or not all(candidate.entry for candidate in working.candidates):
        # Which thresholds and subsets there are to try was read off the records.
        book.watch(target=any(len(candidate.search) < candidate.tried for candidate in searched))
    least_side = None
    if searched:
        layout.write_before()
        least_side = _least_side(layout, working) if options.weka_rules else None
    cuts = {candidate: _live_cut(book, working.place, candidate) for candidate in working.candidates}
    searches = {candidate: _search(layout, candidate, cuts[candidate], least_side) for candidate in searched}
    if searched:
        sheet.block("The attributes, each with its best split", "section")
    entries = []
    for candidate in working.candidates:
        name = attributes[candidate.attribute].name
        entries.append(
            Entry(name, f"Split on {name}", candidate, candidate.entry, cuts[candidate], searches.get(candidate))
        )
    ranking = layout.table(entries, "Attribute")
    Ranker(layout, ranking, least_side).rank_attributes(working.average_gain)
    return ranking


def _least_side(layout: Layout, working: Working) -> Cell:
    least, classes = layout.book.problem.options.min_leaf, len(layout.measure.classes)
    share = f"{layout.before.records}/({weka.SIDE_DIVISOR}*{classes})"
    line = layout.sheet.line()
    line.add("Least on a side", "label")
    formula = Formula(f"IF({share}<={least},{least},MIN({weka.SIDE_CAP},{share}))", working.least_side)
    cell = line.add(formula, "left")
    about = f"Each side of a cut needs a tenth of the records per class: at least {least}, at most {weka.SIDE_CAP}."
    line.add(about, "quiet sentence", REST)
    return cell


def _live_cut(book: Book, place: Place, candidate: Candidate) -> str:
    table, kind = book.problem.table, book.problem.options.thresholds
    column = table.attributes[candidate.attribute]
    if kind == "best" or not column.numeric or not candidate.entry:
        return ""
    inside = meeting(table, place.path)
    tests = book.data.tests(place.path)
    return book.data.statistic(kind, column, tests, inside, f"node {place.id}", safe_decimals(column.data))


def _search(layout: Layout, candidate: Candidate, live_cut: str, least_side: Cell | None) -> Ranking:
    column = layout.book.problem.table.attributes[candidate.attribute]
    kind = "thresholds" if column.numeric else "subsets"
    shown = len(candidate.search)
    which = f"the best {shown} of {candidate.tried:,} {kind} tried" if shown < candidate.tried else f"the {kind} tried"
    layout.sheet.block(f"{column.name}: {which}", "section")
    entries = [
        Entry(position, shorten(f"Trial {position}: {trial.branches[0].condition}", 120), candidate, trial, live_cut)
        for position, trial in enumerate(candidate.search, 1)
    ]
    ranking = layout.table(entries, "Trial")
    Ranker(layout, ranking, least_side).rank_trials()
    if column.numeric:
        about = "Each threshold is halfway between neighbouring values. In a tie, the lowest wins."
        about = "Missing values are tried on each side." if live_cut else about
    elif candidate.sorted_labels:
        about = _SORTED
    else:
        about = "In a tie, the first wins."
    ranking.verdict.add(about, "quiet sentence", REST)
    return ranking


_SORTED = (
    f"With more than {MOST_LABELS_FOR_ALL_SUBSETS} values there are too many subsets, so the values were sorted "
    "(by their mean, or by their share of the largest class) and only cuts in that order were tried."
)
