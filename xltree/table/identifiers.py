"""Columns that only tell records apart."""

import re

import numpy as np

from xltree.arrays import Array
from xltree.table.model import Column

_ID_NAME = re.compile(r"(?i:(.*[ _.-])?(r?id|no\.?|nr\.?|#|index)|编号|序号)|.*[a-z]I[Dd]")
# What pandas' index is called once it has been saved.
_UNNAMED = re.compile(r"Column 1|Unnamed: 0")
MEASURES = ("age", "hours", "temperature", "temp", "weight", "height", "income", "score", "size", "price")
_MEASURE = re.compile(rf"(?i)\b({'|'.join(MEASURES)})\b")


def is_identifier(column: Column, has_header: bool) -> bool:
    known = column.data[~column.missing]
    if len(known) < 3 or column.declared:
        return False
    if not column.numeric:
        return len(known) >= 6 and len(np.unique(known)) >= 0.9 * len(known)
    if np.any(known % 1) or len(np.unique(known)) < len(known):
        return False
    if _ID_NAME.fullmatch(column.name) or (has_header and _UNNAMED.fullmatch(column.name)):
        return True
    return _numbers_the_records(known) and not _MEASURE.search(column.name)


def _numbers_the_records(distinct: Array) -> bool:
    counts_up = np.all(np.diff(distinct) == 1)
    is_shuffled_count = len(distinct) >= 6 and distinct.min() in (0, 1) and np.ptp(distinct) == len(distinct) - 1
    return bool(counts_up or is_shuffled_count)
