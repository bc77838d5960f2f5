"""Test: each test record followed down the tree, beside its prediction."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from xltree.emitter.book import Book
from xltree.emitter.records import Records
from xltree.emitter.sheets.predict.routes import Routes
from xltree.emitter.sheets.rules.node_table import FIXED
from xltree.planner.evaluation.judging import SCORE_DECIMALS, Judged
from xltree.xlsx.cells import Area, Cell, Strip, Value

# Past either, the node where each record ends is written as a value.
_MOST_STEP_CELLS, _MOST_LOOKUPS = 60_000, 3e7
# RANK reads the whole column for every record.
_MOST_RANKED = 2_000


@dataclass(frozen=True)
class Controls:
    """The cells on Evaluation that a student may change, and the positive class's position."""

    positive: Cell
    position: Cell
    cut_off: Cell


@dataclass(frozen=True)
class TestColumns:
    actual: Strip
    predicted: Strip
    score: Strip | None = None
    squared_error: Strip | None = None


def write_test(book: Book, records: Records, routes: Routes, judged: Judged, controls: Controls | None) -> TestColumns:
    """The results come first, beside the record, and the steps that lead to them after."""
    nodes, places, root = routes.nodes, routes.nodes.tree.places, routes.nodes.root
    reached, rows = np.unique(judged.nodes, return_inverse=True)

    def result(name: str, values: list[Value], style: str = "") -> Strip:
        return records.add(name, [values[at] for at in reached.tolist()], rows, style, "pending")

    leaf = result("Leaf", [place.id for place in places])
    number_style = "decimal" + book.measure.format
    predicted = result("Predicted", [book.stored_prediction(p) for p in places], number_style * book.measure.numeric)
    actual = records.target
    if not controls:
        formula = f"({actual.here}-{predicted.here})^2"
        columns = TestColumns(
            actual,
            predicted,
            None,
            records.add_numbers("Squared error", judged.squared_errors, None, number_style, formula),
        )
    else:
        formula = f'IF({predicted.here}={actual.here},"✓","✗ wrong")'
        mark = records.add("Right?", ["✗ wrong", "✓"], (judged.actual == judged.predicted) * 1, "", formula)
        first = Cell(records.sheet, mark.area.top, mark.head.column)
        records.sheet.highlight(
            Area(records.sheet, first.row, 1, mark.area.bottom, first.column), f'{first:$c}<>"✓"', "mistake"
        )
        score = records.add_numbers("Score", judged.scores, None, "decimal", "pending")
        columns = TestColumns(actual, predicted, score)
        if len(judged.table) <= _MOST_RANKED:
            records.add_numbers("Rank", judged.ranks * 1.0, None, "count", f"RANK({score.here},{score})")
        else:
            records.add_numbers(f"Rank ({FIXED})", judged.ranks * 1.0, None, "count fixed")
    end = _walk(book, records, routes, judged)
    leaf.formula, predicted.formula = routes.look_up(root.name, end), routes.look_up(root.prediction, end)
    if controls and columns.score:
        shares = root.shares[0].to(nodes.rows[places[-1]].shares[-1])
        own = f"{shares:$}" if shares.single else f"INDEX({shares:$},{end},{controls.position:$})"
        columns.score.formula = f"ROUND({own},{SCORE_DECIMALS})"
    return columns


def _walk(book: Book, records: Records, routes: Routes, judged: Judged) -> str:
    """Two columns a step: the answer to the node's question, and the node that it leads to."""
    tree, table = judged.tree, judged.table
    cells = 2 * len(table) * tree.depth
    if cells > _MOST_STEP_CELLS or cells * routes.count > _MOST_LOOKUPS:
        return records.add_numbers(f"Node no. ({FIXED})", judged.nodes + 1.0, None, "count fixed").here
    here = {name: strip.here for name, strip in records.prepared.items()}
    node, trace = "1", list(tree.trace(table))
    stored = {name: records.values(table[name]) for name in routes.nodes.asked}
    for step, (before, after) in enumerate(pairwise(trace), 1):
        places = (tree.places[at] for at in before.tolist())
        answers = [stored[place.column.name][row] if place.children else "" for row, place in enumerate(places)]
        answer = records.add(
            f"Answer {step}", answers, np.arange(len(table)), "quiet centre", routes.answer(node, here)
        )
        node = records.add_numbers(
            f"Node no. {step}", after + 1.0, None, "quiet centre", routes.next_node(node, answer.here)
        ).here
    return node
