"""Helper columns that somebody has made from the class, such as IsYes. They would make a tree of one split."""

import re
from collections.abc import Sequence

from xltree.errors import InputError
from xltree.table.model import Column, Table

_FEWEST_RECORDS = 8
_WORD = re.compile(r"[A-Z]?[^\W\dA-Z_]+|[A-Z]+(?![a-z])")


def check_for_leaks(table: Table, settled: Sequence[str], target_is_named: bool) -> None:
    """`settled` are the columns whose part an option has named already."""
    target = table.target
    for column in reversed(table.attributes):
        if column.name in settled or len(table) < _FEWEST_RECORDS:
            continue
        if _is_made_from(column, target):
            raise InputError(
                f"{column.name} seems to be made from {target.name}, and gives it away. "
                f"Leave it out with --ignore '{column.name}', or keep it with --use '{column.name}'."
            )
        if not target_is_named and _is_made_from(target, column):
            raise InputError(
                f"The last column, {target.name}, seems to be made from {column.name}. "
                f"Name the column to predict, as in --target '{column.name}'."
            )


def _is_made_from(helper: Column, source: Column) -> bool:
    """It is named after the source or one of its labels, and its few values each go with one label."""
    words = _words(helper.name)
    if source.numeric or not any(_words(name) and _words(name) <= words for name in (source.name, *source.labels)):
        return False
    values = helper.data[~helper.missing].tolist()
    pairs = set(zip(values, source.data[~helper.missing].tolist()))
    return 1 < len(pairs) == len(set(values)) <= len(values) / 2


def _words(name: str) -> set[str]:
    return {word.lower() for word in _WORD.findall(name)}
