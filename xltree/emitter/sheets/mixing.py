"""Predictions for records that are shared among the branches: the leaves' class shares, mixed by the weight at each."""

import numpy as np

from xltree.emitter.book import Book
from xltree.emitter.records import Records
from xltree.emitter.sheets.rules.node_table import NodeTable
from xltree.planner.evaluation.judging import SCORE_DECIMALS, Judged
from xltree.xlsx.cells import Cell, Strip, across
from xltree.xlsx.formulas import added

# A formula has room for so many leaves, and a sheet stays quick with so many cells.
_MOST_LEAVES, _MOST_CELLS = 200, 100_000


def can_mix(nodes: NodeTable, judged: Judged) -> bool:
    """By formula. A record that finds no branch ends above the leaves, where the formulas do not look."""
    tree = nodes.tree
    is_split = np.array([bool(place.children) for place in judged.tree.places])
    all_reach_leaves = not any(is_split[flow.nodes[stays]].any() for flow, stays in judged.tree.flows(judged.table))
    fits = (
        len(tree.leaves) <= _MOST_LEAVES and len(judged.table) * (len(tree.places) + len(nodes.classes)) <= _MOST_CELLS
    )
    return fits and all_reach_leaves and all(row.live for row in nodes.rows.values())


def add_mixtures(book: Book, records: Records, nodes: NodeTable, judged: Judged, positive: Cell) -> tuple[Strip, Strip]:
    """Gives the columns of predictions and of scores. `positive` holds the positive class's position."""
    weights = book.weights_of(records, judged.table)
    at_leaves = {leaf: weights.column(leaf).here for leaf in nodes.tree.leaves}

    def if_filled(formula: str) -> str:
        return f'IF({records.target.here}="","",{formula})'

    shares = []
    for position, name in enumerate(nodes.classes):
        mixed = added(f"{weight}*{nodes.rows[leaf].shares[position]:$}" for leaf, weight in at_leaves.items())
        of_one_record = f"({mixed})/{records.weight.here}" if records.weight else mixed
        values = judged.class_shares[:, position].round(SCORE_DECIMALS)
        formula = if_filled(f"ROUND({of_one_record},{SCORE_DECIMALS})")
        shares.append(records.add_numbers(f"P({name.value})", values, "decimal", formula))
    row = f"{shares[0].here}:{shares[-1].here}"
    likeliest = across(nodes.classes).item(f"MATCH(MAX({row}),{row},0)")
    predicted = records.add(
        "Predicted", [name.stored for name in nodes.classes], judged.predicted, "", if_filled(likeliest)
    )
    return predicted, records.add_numbers("Score", judged.scores, "decimal", if_filled(f"INDEX({row},1,{positive:$})"))
