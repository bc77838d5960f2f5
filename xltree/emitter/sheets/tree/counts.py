"""The line in a box that says what records it has."""

from collections.abc import Sequence

from xltree.emitter.book import Book
from xltree.emitter.sheets.rules.node_table import NodeRow
from xltree.emitter.sheets.rules.sheet import NO_RECORDS
from xltree.emitter.styles import in_text
from xltree.planner.tree import Place
from xltree.words import amount, shorten
from xltree.xlsx.formulas import Formula, added, literal, not_a_warning, sentence

_MOST_CLASSES_LISTED = 6


def empty_counts(rows: Sequence[NodeRow]) -> Formula:
    """Of the empty leaves that share a box."""
    records = added(row.group.records for row in rows)
    return Formula(f'IF({records}=0,{literal(NO_RECORDS)},"n = "&FIXED({records},0,TRUE))', NO_RECORDS)


def node_counts(book: Book, row: NodeRow, place: Place) -> Formula:
    if book.target.numeric:
        formula = sentence("n = {records}", records=in_text(row.group.records))
        text = f"n = {amount(place.node.tally.records)}"
    elif len(book.target.classes) > _MOST_CLASSES_LISTED:
        formula, text = _majority(book, row, place)
    else:
        formula, text = _classes_present(book, row, place)
    if place.node.tally.records:
        return Formula(formula, text)
    return Formula(f"IF({row.group.records}=0,{literal(NO_RECORDS)},{formula})", NO_RECORDS)


def _majority(book: Book, row: NodeRow, place: Place) -> tuple[str, str]:
    tally, group = place.node.tally, row.group
    most = f"ROUND(MAX({group.counts}),2)" if book.problem.is_fractional else f"MAX({group.counts})"
    formula = f'{row.prediction}&": "&{most}&" of "&{in_text(group.records)}'
    return formula, f"{row.prediction.value}: {amount(max(tally.counts))} of {amount(tally.records)}"


def _classes_present(book: Book, row: NodeRow, place: Place) -> tuple[str, str]:
    """Each comes with a dot before it, and the first dot is dropped."""
    classes, dot = book.target.classes, " · "
    # After a class that ends in a digit, a colon keeps the count apart from it.
    gap = ": " if any(name[-1].isdigit() for name in classes) else " "
    labels = [dot + not_a_warning(shorten(name, 24)) + gap for name in classes]
    pieces = [f'IF({cell}=0,"",{literal(label)}&{in_text(cell)})' for label, cell in zip(labels, row.group.sources)]
    text = "".join(f"{label}{amount(count)}" for label, count in zip(labels, place.node.tally.counts) if count)
    return f"MID({'&'.join(pieces)},{len(dot) + 1},999)", text.removeprefix(dot)
