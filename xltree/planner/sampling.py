"""Seeded, stratified shares of a table. With whole weights, it is the records that are dealt, and not the rows."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from xltree.arrays import Array
from xltree.errors import InputError
from xltree.table.model import Table

_MOST_DEALT = 20_000_000


def _deals_records(table: Table) -> bool:
    return table.weights is not None and table.has_whole_weights and table.records <= _MOST_DEALT


def dealing_notices(table: Table) -> list[str]:
    if not _deals_records(table):
        return []
    return [
        f"The records that {table.weight_name} counts are held out one by one, so a row can be on both sides. If the "
        "weights mean importance instead, the held-out figures flatter the tree: give weights that are not whole."
    ]


def _dealt(table: Table, seed: int) -> Array:
    """Each record's row, class by class and shuffled within each, so that every nth keeps the classes' shares."""
    rows = np.arange(len(table))
    if table.weights is not None and _deals_records(table):
        rows = np.repeat(rows, table.weights.astype(np.intp))
    # NumPy keeps RandomState's stream the same in every release, unlike the newer generators'.
    shuffled = rows[np.random.RandomState(seed % 2**32).permutation(len(rows))]
    return shuffled if table.target.numeric else shuffled[np.argsort(table.target.data[shuffled], kind="stable")]


def _parted(table: Table, aside: Array) -> tuple[Table, Table]:
    """`aside` holds the row of each record that is set aside."""
    taken = np.bincount(aside, minlength=len(table))
    if table.weights is None or not table.weight_name or not _deals_records(table):
        return table.take(taken == 0).compact(), table.take(taken > 0)
    column = table[table.weight_name]
    staying, leaving = (
        table.with_columns([replace(column, data=weights)]).take(weights > 0)
        for weights in (table.weights - taken, taken.astype(float))
    )
    return staying.compact(), leaving


def hold_out(table: Table, share: float, seed: int, option: str) -> tuple[Table, Table]:
    """The records that stay, and those set aside."""
    dealt = _dealt(table, seed)
    count = round(share * len(dealt))
    if not 0 < count < len(dealt):
        raise InputError(f"{option} {share:g} of {len(dealt)} records leaves one part empty. Choose another fraction.")
    evenly_spaced = ((np.arange(count) + 0.5) * len(dealt) / count).astype(int)
    return _parted(table, dealt[evenly_spaced])


def most_folds(table: Table) -> int:
    return int(table.records) if _deals_records(table) else len(table)


def folds(table: Table, count: int, seed: int) -> Iterator[tuple[Table, Table]]:
    """For each fold: the other records, and its own."""
    if count > most_folds(table):
        raise InputError(
            f"--folds {count} needs at least {count} records, and there are {most_folds(table)}. Use fewer folds."
        )
    dealt = _dealt(table, seed)
    return (_parted(table, dealt[fold::count]) for fold in range(count))
