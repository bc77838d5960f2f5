"""What becomes of each branch: its prediction, and whether it is split or why not."""

from xltree.choices import Pruning
from xltree.emitter.book import Book, NodeCells
from xltree.emitter.sheets.level.layout import Layout
from xltree.emitter.stopping import STOPS, watched_stops
from xltree.emitter.target import GroupCells
from xltree.emitter.wording import CLASSES_TIE, branch_name, why_a_leaf
from xltree.planner.pruning.outcome import Fate
from xltree.planner.tree import Place, Stop
from xltree.xlsx.cells import Cell
from xltree.xlsx.formulas import Failure, Formula, constant, listed, literal


def head_outcomes(layout: Layout) -> None:
    headings = ["Node", "Mean" if layout.target.numeric else "Majority", "What becomes of it"]
    layout.sheet.line("heading").add_all(headings, "spill")


def write_outcome(layout: Layout, place: Place, group: GroupCells) -> None:
    book, target, line = layout.book, layout.target, layout.sheet.line()
    has_working = place.node.serial in book.worked
    name = line.add(f"Node {place.id}", "link" if has_working and place.parent else "")
    parents_prediction = book.nodes[place.parent.node.serial].prediction if place.parent else None
    formula = Formula(target.prediction_or(group, parents_prediction), target.stored_prediction(place))
    prediction = line.add(formula, target.style("decimal left") if target.numeric else "left")
    if place.node.stop:
        failures = _leaf_failures(book, place, group, prediction)
        sentence = _leaf_sentence(book, place, layout.before if place.node.stop is Stop.EMPTY else group)
    else:
        stops = listed(watched_stops(book.problem, target, group).values())
        failures = [Failure(f"OR({stops})", "This node should now be a leaf. Build again.")]
        sentence = constant(_split_sentence(book, place, has_working))
    check = line.check(failures, sentence, "quiet sentence")
    book.nodes[place.node.serial] = NodeCells(place, group, prediction, name, [check])


def _split_sentence(book: Book, place: Place, has_working: bool) -> str:
    branch, level = branch_name(place), place.depth + 1
    fate, is_early = book.fate(place), book.problem.options.prune is Pruning.EARLY
    if fate is Fate.MADE_A_LEAF and is_early:
        return f"{branch}: mixed, but a split does not lower the validation errors, so it stays a leaf. See Pruning."
    if not place.parent:
        return f"{branch}: mixed, so they are split as above."
    if has_working:
        return f"{branch}: mixed, so it is split again on Level {level}."
    if fate is Fate.MADE_A_LEAF:
        return f"{branch}: mixed, so it was split again, but pruning makes it a leaf. See Pruning."
    if fate is Fate.CUT:
        return f"{branch}: mixed, but pruning cuts this branch. See Pruning."
    return f"{branch}: mixed, so it is split again; that working is not shown."


def _leaf_sentence(book: Book, leaf: Place, evidence: GroupCells) -> Formula:
    words = why_a_leaf(book.problem, leaf)
    if not leaf.evidence.node.tally.has_tied_majority:
        return constant(words)
    still_tied = f"COUNTIF({evidence.counts},MAX({evidence.counts}))>1"
    return Formula(f'{literal(words)}&IF({still_tied}," {CLASSES_TIE}","")', f"{words} {CLASSES_TIE}")


def _leaf_failures(book: Book, leaf: Place, group: GroupCells, prediction: Cell) -> list[Failure]:
    stop, stops = leaf.node.stop, watched_stops(book.problem, book.target, group)
    assert stop
    failures = [book.target.other_prediction(leaf, prediction)]
    if stop is Stop.EMPTY:
        failures.append(Failure(f"{group.records}>0", STOPS[stop].when_ended))
    elif stop is not Stop.PURE:
        failures.append(Failure(stops[Stop.PURE], "This leaf is now pure. Build again."))
    if stop in stops:
        failures.append(Failure(f"NOT({stops[stop]})", STOPS[stop].when_ended))
    return failures
