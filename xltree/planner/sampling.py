"""Seeded, stratified shares of a table."""

import numpy as np

from xltree.arrays import Array
from xltree.errors import InputError
from xltree.table.model import Table


def _dealt(table: Table, seed: int) -> Array:
    """The rows class by class, shuffled within each, so that taking every nth keeps the classes' shares."""
    # NumPy keeps RandomState's stream the same in every release, unlike the newer generators'.
    shuffled = np.random.RandomState(seed % 2**32).permutation(len(table))
    return shuffled if table.target.numeric else shuffled[np.argsort(table.target.data[shuffled], kind="stable")]


def hold_out(table: Table, share: float, seed: int, option: str) -> tuple[Table, Table]:
    """The records that stay, and those set aside."""
    count = round(share * len(table))
    if not 0 < count < len(table):
        raise InputError(f"{option} {share:g} of {len(table)} records leaves one part empty. Choose another fraction.")
    aside = np.zeros(len(table), bool)
    evenly_spaced = ((np.arange(count) + 0.5) * len(table) / count).astype(int)
    aside[_dealt(table, seed)[evenly_spaced]] = True
    return table.take(~aside).compact(), table.take(aside)


def folds(table: Table, count: int, seed: int) -> Array:
    """Each record's fold."""
    if count > len(table):
        raise InputError(
            f"--folds {count} needs at least {count} records, and there are {len(table)}. Use fewer folds."
        )
    fold = np.empty(len(table), np.intp)
    fold[_dealt(table, seed)] = np.arange(len(table)) % count
    return fold
