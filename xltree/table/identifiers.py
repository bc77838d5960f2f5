"""Columns that only tell records apart. The live workbook builds its formulas from the same constants."""

from string import ascii_lowercase

import numpy as np

from xltree.arrays import Array
from xltree.table.model import Column, first_seen

# What parts a name's words.
WORD_BREAKS = "_.-()[]/,:"
ID_WORDS = ("id", "rid", "no", "nr", "#", "index", "编号", "序号")  # as a name's last word, in any case
ID_ENDINGS, BEFORE_ID_ENDING = ("ID", "Id"), ascii_lowercase  # as in CustomerID
# What pandas' index is called once it has been saved.
UNNAMED = ("Column 1", "Unnamed: 0")
MEASURES = ("age", "hours", "temperature", "temp", "weight", "height", "income", "score", "size", "price")

FEWEST_NUMBERS, FEWEST_SHUFFLED, FEWEST_LABELS = 3, 6, 6
DISTINCT_SHARE = 0.9  # of labels
FIRST_NUMBERS = (0, 1)  # of a shuffled count


def is_identifier(column: Column, has_header: bool) -> bool:
    known = column.data[~column.missing]
    if column.declared:
        return False
    if not column.numeric:
        return len(known) >= FEWEST_LABELS and len(first_seen(known)) >= DISTINCT_SHARE * len(known)
    if len(known) < FEWEST_NUMBERS or np.any(known % 1) or len(np.unique(known)) < len(known):
        return False
    if _names_an_id(column.name) or (has_header and column.name in UNNAMED):
        return True
    return _numbers_the_records(known) and set(_words(column.name)).isdisjoint(MEASURES)


def _words(name: str) -> list[str]:
    return name.lower().translate(dict.fromkeys(map(ord, WORD_BREAKS), " ")).split()


def _names_an_id(name: str) -> bool:
    has_ending = len(name) > 2 and name[-2:] in ID_ENDINGS and name[-3] in BEFORE_ID_ENDING
    return has_ending or not set(_words(name)[-1:]).isdisjoint(ID_WORDS)


def _numbers_the_records(distinct: Array) -> bool:
    counts_up = np.all(np.diff(distinct) == 1)
    is_count = distinct.min() in FIRST_NUMBERS and np.ptp(distinct) == len(distinct) - 1
    return bool(counts_up or (len(distinct) >= FEWEST_SHUFFLED and is_count))
