"""Test: each test record followed down the tree, beside its prediction."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from xltree.emitter.book import Book
from xltree.emitter.records import PENDING, Records
from xltree.emitter.sheets.mixing import add_mixtures
from xltree.emitter.sheets.predict.routes import Routes
from xltree.emitter.sheets.rules.node_table import NodeTable
from xltree.emitter.styles import COMPUTED
from xltree.planner.evaluation.judging import SCORE_DECIMALS, Judged
from xltree.xlsx.cells import Cell, Strip
from xltree.xlsx.formulas import Value

RIGHT, WRONG = "✓", "✗ wrong"

# Past either, the node where each record ends is written as a value.
_MOST_STEP_CELLS, _MOST_LOOKUPS = 60_000, 3e7
# RANK reads the whole column for every record.
_MOST_RANKED = 2_000


@dataclass(frozen=True)
class TestColumns:
    records: Records
    predicted: Strip
    score: Strip | None = None
    squared_error: Strip | None = None

    @property
    def actual(self) -> Strip:
        return self.records.target


def write_fixed(book: Book, records: Records, judged: Judged) -> TestColumns:
    """With the predictions as values, where formulas cannot follow the records down the tree."""
    heading, target = f"Predicted ({COMPUTED})", book.target
    if target.numeric:
        predicted = records.add_numbers(heading, judged.predicted, target.style("decimal fixed"))
        return TestColumns(records, predicted, squared_error=_add_squared_errors(book, records, predicted, judged))
    predicted = records.add(heading, list(target.classes.values()), judged.predicted, "centre fixed")
    _add_marks(records, predicted, judged)
    return TestColumns(records, predicted, records.add_numbers(f"Score ({COMPUTED})", judged.scores, "decimal fixed"))


def write_mixed(book: Book, records: Records, nodes: NodeTable, judged: Judged, positive: Cell) -> TestColumns:
    """For records of which some are shared."""
    predicted, score = add_mixtures(book, records, nodes, judged, positive)
    if records is not book.data:
        _add_marks(records, predicted, judged)
    return TestColumns(records, predicted, score)


def write_test(book: Book, records: Records, routes: Routes, judged: Judged, positive: Cell | None) -> TestColumns:
    """The results come first, beside the record, and the steps that lead to them after.

    `positive` holds the positive class's position, if there are classes.
    """
    nodes, target = routes.nodes, book.target
    reached, codes = np.unique(judged.nodes, return_inverse=True)
    places = [nodes.tree.places[node] for node in reached.tolist()]
    style = target.style("decimal") if target.numeric else ""
    leaf = records.add("Leaf", [place.id for place in places], codes, formula=PENDING)
    predicted = records.add("Predicted", [target.stored_prediction(place) for place in places], codes, style, PENDING)
    if positive:
        _add_marks(records, predicted, judged)
        columns = TestColumns(records, predicted, score=_add_scores(records, judged))
    else:
        columns = TestColumns(records, predicted, squared_error=_add_squared_errors(book, records, predicted, judged))

    end = _add_steps(records, routes, judged)
    leaf.formula = nodes.look_up(nodes.root.name, end)
    predicted.formula = nodes.look_up(nodes.root.prediction, end)
    if positive and columns.score:
        shares = nodes.root.shares[0].to(nodes.rows[nodes.tree.places[-1]].shares[-1])
        share = f"{shares:$}" if shares.single else f"INDEX({shares:$},{end},{positive:$})"
        columns.score.formula = f"ROUND({share},{SCORE_DECIMALS})"
    return columns


def add_node_numbers(records: Records, judged: Judged) -> Strip:
    """Where each record ends, as a value."""
    return records.add_numbers(f"Node no. ({COMPUTED})", judged.nodes + 1, "count fixed")


def _add_squared_errors(book: Book, records: Records, predicted: Strip, judged: Judged) -> Strip:
    formula = f"({records.target.here}-{predicted.here})^2"
    return records.add_numbers("Squared error", judged.squared_errors, book.target.style("decimal"), formula)


def _add_marks(records: Records, predicted: Strip, judged: Judged) -> None:
    formula = f'IF({predicted.here}={records.target.here},"{RIGHT}","{WRONG}")'
    is_right = (judged.actual == judged.predicted).astype(int)
    marks = records.add("Right?", [WRONG, RIGHT], is_right, formula=formula).area
    records.sheet.highlight(marks._replace(left=1), f'{marks.corner:$c}<>"{RIGHT}"', "mistake")


def _add_scores(records: Records, judged: Judged) -> Strip:
    scores = records.add_numbers("Score", judged.scores, "decimal", PENDING)
    if len(judged.table) <= _MOST_RANKED:
        records.add_numbers("Rank", judged.ranks, "count", f"RANK({scores.here},{scores})")
    else:
        records.add_numbers(f"Rank ({COMPUTED})", judged.ranks, "count fixed")
    return scores


def _add_steps(records: Records, routes: Routes, judged: Judged) -> str:
    """Two columns a step: the answer to the node's question, and the node that it leads to. Gives the last node."""
    tree, table = judged.tree, judged.table
    cells = 2 * len(table) * tree.depth
    if cells > _MOST_STEP_CELLS or cells * routes.count > _MOST_LOOKUPS:
        return add_node_numbers(records, judged).here
    addresses = {name: strip.here for name, strip in records.prepared.items()}
    values = {name: records.values(table[name]) for name in tree.asked}
    node = "1"
    for step, (before, after) in enumerate(pairwise(tree.trace(table)), 1):
        answers: list[Value] = []
        for record, position in enumerate(before.tolist()):
            place = tree.places[position]
            answers.append(values[place.column.name][record] if place.children else "")
        formula = routes.answer(node, addresses)
        answer = records.add(f"Answer {step}", answers, np.arange(len(table)), "quiet centre", formula)
        for name in tree.asked:
            records.show_dates(answer, table[name])
        formula = routes.next_node(node, answer.here)
        node = records.add_numbers(f"Node no. {step}", after + 1, "quiet centre", formula).here
    return node
