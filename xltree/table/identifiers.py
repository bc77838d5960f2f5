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
# As the whole name, each of these says when the record was made. So it does as the last word, over times of day.
STAMP_WORDS = (
    *("date", "day", "time", "datetime", "timestamp", "at", "on", "submitted", "startdate", "enddate", "recordeddate"),
    *("datum", "zeitstempel", "horodateur", "fecha", "temporal", "日期", "时间", "时间戳记"),
)
# The live workbook cannot tell a date from a number, so that rule goes by the values' size: days from 2000 to 2039.
RECENT_DAYS = range(36_526, 51_136)

FEWEST_NUMBERS, FEWEST_SHUFFLED, FEWEST_LABELS = 3, 6, 6
DISTINCT_SHARE = 0.9  # of labels, and of dates that stamp the records
FIRST_NUMBERS = (0, 1)  # of a shuffled count


def is_identifier(column: Column, has_header: bool) -> bool:
    known = column.data[~column.missing]
    if column.declared:
        return False
    if not column.numeric:
        return _nearly_all_differ(len(first_seen(known)), len(known))
    if _stamps_the_records(column.name, known) and _nearly_all_differ(len(np.unique(known)), len(known)):
        return True
    if len(known) < FEWEST_NUMBERS or np.any(known % 1) or len(np.unique(known)) < len(known):
        return False
    if _names_an_id(column.name) or (has_header and column.name in UNNAMED):
        return True
    return _numbers_the_records(known) and set(_words(column.name)).isdisjoint(MEASURES)


def _nearly_all_differ(distinct: int, known: int) -> bool:
    return known >= FEWEST_LABELS and distinct >= DISTINCT_SHARE * known


def _stamps_the_records(name: str, known: Array) -> bool:
    """As Date or Completion time does, but not Hire date."""
    words = _words(name)
    if set(words[-1:]).isdisjoint(STAMP_WORDS):
        return False
    are_days = np.all((known >= RECENT_DAYS.start) & (known < RECENT_DAYS.stop))
    return bool(are_days and (len(words) == 1 or np.any(known % 1)))


def _words(name: str) -> list[str]:
    return name.lower().translate(dict.fromkeys(map(ord, WORD_BREAKS), " ")).split()


def _names_an_id(name: str) -> bool:
    has_ending = len(name) > 2 and name[-2:] in ID_ENDINGS and name[-3] in BEFORE_ID_ENDING
    return has_ending or not set(_words(name)[-1:]).isdisjoint(ID_WORDS)


def _numbers_the_records(distinct: Array) -> bool:
    counts_up = np.all(np.diff(distinct) == 1)
    is_count = distinct.min() in FIRST_NUMBERS and np.ptp(distinct) == len(distinct) - 1
    return bool(counts_up or (len(distinct) >= FEWEST_SHUFFLED and is_count))
