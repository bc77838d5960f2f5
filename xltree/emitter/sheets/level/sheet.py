"""Puts a Level sheet together, node by node."""

from collections.abc import Iterable, Iterator, Sequence

from xltree.choices import Counting, Pruning
from xltree.emitter.book import Book
from xltree.emitter.records import Test
from xltree.emitter.sheets.level.countifs import CountifsLayout
from xltree.emitter.sheets.level.dcount import DcountLayout
from xltree.emitter.sheets.level.layout import Entry, Layout, Ranking
from xltree.emitter.sheets.level.outcomes import head_outcomes, write_outcome
from xltree.emitter.sheets.level.ranking import Ranker
from xltree.emitter.sheets.level.verdict import Verdict
from xltree.emitter.statistics import Selection, statistic_formula
from xltree.emitter.target import GroupCells
from xltree.emitter.wording import KNOWN_SHARE, SHARING, how_searched, search_title
from xltree.planner.conditions import describe
from xltree.planner.explanation import Candidate, Explanation
from xltree.planner.tree import Place
from xltree.table.model import MISSING
from xltree.table.statistics import cut_rounding
from xltree.words import shorten
from xltree.xlsx.cells import REST, Cell
from xltree.xlsx.formulas import Formula, literal
from xltree.xlsx.sheet import Sheet


def level_name(level: int) -> str:
    return f"Level {level}"


def new_layout(book: Book, sheet: Sheet, criteria: Iterable[Sequence[Test]]) -> Layout:
    if book.problem.options.counts is Counting.DCOUNT:
        return DcountLayout(book, sheet, criteria)
    return CountifsLayout(book, sheet)


def write_level(book: Book, sheet: Sheet, explanations: Sequence[Explanation]) -> None:
    layout = new_layout(book, sheet, _all_criteria(book, explanations))
    if explanations[0].place.parent:
        title = f"{sheet.name}: splitting the branches that are still mixed"
    else:
        title = f"{sheet.name}: choosing the first split"
    lead = [
        f"The attribute with {book.formulas.best} wins.",
        book.formulas.legend,
        *([] if explanations[0].place.parent else _first_notes(book)),
        "Click any number to see its formula.",
    ]
    layout.open(title, " ".join(filter(None, lead)))
    for explanation in explanations:
        _write_node(layout, explanation)


def _first_notes(book: Book) -> Iterator[str]:
    """What a reader needs to be told once."""
    table = book.problem.table
    if table.weight_name:
        yield f"Each row of Data stands for as many records as its {table.weight_name} says, so counts add that column."
    if book.problem.options.prune is Pruning.EARLY:
        yield "The winner is used only if it lowers the errors on the validation records, which Pruning works out."
    legends = (book.data.legends[name] for name in table.attribute_names if name in book.data.legends)
    if any(stored == f"[{label}]" for legend in legends for label, stored in legend.items() if label != MISSING):
        yield "Square brackets keep a spreadsheet from misreading a label."


def _all_criteria(book: Book, explanations: Sequence[Explanation]) -> Iterator[list[Test]]:
    for explanation in explanations:
        node_tests = book.weights.tests(explanation.place)
        yield node_tests
        for candidate in explanation.candidates:
            for trial in candidate.trials:
                conditions = (branch.condition for branch in trial.branches if branch.condition)
                yield from (node_tests + book.data.condition(condition) for condition in conditions)


def _write_node(layout: Layout, explanation: Explanation) -> None:
    book, place = layout.book, explanation.place
    title = shorten(f"Node {place.id}: {describe(place.path)}", 1000)
    home = layout.start(title, book.weights.tests(place), explanation.before)
    used, checks = None, []
    if explanation.candidates:
        ranking = _write_tables(layout, explanation)
        used, checks = ranking.entry_of(explanation.used), Verdict(layout, explanation, ranking).write()
        if any(entry.known for entry in ranking.entries):
            layout.sheet.say(KNOWN_SHARE, "quiet sentence")
    else:
        layout.write_before()

    shares: list[Cell | None] = [None] * len(place.children)
    groups = used.counted.branches if used else []
    if used and used.known:
        layout.sheet.say(SHARING, "quiet sentence")
        shares, groups = map(list, zip(*layout.write_shared(used.counted, place.children)))
    if used or not place.parent:
        head_outcomes(layout)
    if not place.parent:
        write_outcome(layout, place, layout.before)
    cells = book.nodes[place.node.serial]
    # Its name among its parent's branches leads here, and from now on so does every link to it.
    cells.home.link = home
    cells.home = home
    cells.checks += checks
    for child, group, share in zip(place.children, groups, shares):
        write_outcome(layout, child, group)
        book.nodes[child.node.serial].share = share


def _write_tables(layout: Layout, explanation: Explanation) -> Ranking:
    """A table for each attribute that has thresholds or subsets to try, then one in which the attributes compete."""
    candidates = explanation.candidates
    _watch_what_was_read_off(layout.book, candidates)
    searched = [candidate for candidate in candidates if candidate.search]
    least_side = None
    if searched:
        layout.write_before()
        least_side = _write_least_side(layout, layout.before, explanation.least_side)
    cuts = {candidate: _live_cut(layout.book, explanation.place, candidate) for candidate in candidates}
    searches = {candidate: _write_search(layout, candidate, cuts[candidate], least_side) for candidate in searched}
    if searched:
        layout.sheet.section("The attributes, each with its best split")
    entries = [attribute_entry(candidate, cuts[candidate], searches.get(candidate)) for candidate in candidates]
    ranking = layout.table(entries, "Attribute")
    Ranker(layout, ranking).rank_attributes(explanation.average_gain)
    return ranking


def attribute_entry(candidate: Candidate, live_cut: str, search: Ranking | None = None) -> Entry:
    return Entry(candidate.name, f"Split on {candidate.name}", candidate, candidate.entry, live_cut, search)


def _watch_what_was_read_off(book: Book, candidates: Sequence[Candidate]) -> None:
    """Which thresholds and subsets there are was read off the attributes; which are the best few, off the class too."""
    searches = [candidate.search for candidate in candidates if candidate.search]
    if not all(search.is_complete for search in searches):
        book.watch_everything()
    elif searches or book.problem.algorithm.two_way or not all(candidate.entry for candidate in candidates):
        book.watch_attributes()


def _write_least_side(layout: Layout, group: GroupCells, value: float | None) -> Cell | None:
    rule, least = layout.book.problem.algorithm.cuts.least_side, layout.book.problem.min_leaf
    if not rule or value is None:
        return None
    share = f"{group.records}/({rule.divisor}*{len(layout.target.classes)})"
    line = layout.sheet.labelled("Least on a side")
    cell = line.add(Formula(f"IF({share}<={literal(least)},{literal(least)},MIN({rule.cap},{share}))", value), "left")
    about = f"Each side of a cut needs a tenth of the records per class: at least {least}, at most {rule.cap}."
    line.add(about, "quiet sentence", REST)
    return cell


def _live_cut(book: Book, place: Place, candidate: Candidate) -> str:
    table, kind = book.problem.table, book.problem.options.thresholds.statistic
    column = table.attributes[candidate.attribute]
    forced = book.problem.forced_splits.get(place.id)
    is_given = forced and forced.attribute == candidate.attribute and forced.threshold is not None
    if not kind or not column.numeric or not candidate.entry or is_given:
        return ""
    node = Selection(f"node {place.id}", book.weights.tests(place), book.weights.weights(place))
    return statistic_formula(book.data, kind, column, node, cut_rounding(column))


def _write_search(layout: Layout, candidate: Candidate, live_cut: str, least_side: Cell | None) -> Ranking:
    assert candidate.search
    layout.sheet.section(search_title(candidate.name, candidate.search))
    entries = [
        Entry(number, shorten(f"Trial {number}: {trial.branches[0].condition}", 120), candidate, trial, live_cut)
        for number, trial in enumerate(candidate.search.shown, 1)
    ]
    ranking = layout.table(entries, "Trial")
    known = entries[0].known
    ranking.least_side = _write_least_side(layout, known, candidate.search.least_side) if known else least_side
    Ranker(layout, ranking).rank_trials()
    ranking.verdict.add(how_searched(layout.book.problem, candidate.search), "quiet sentence", REST)
    return ranking
