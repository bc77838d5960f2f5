"""Which column is the target, and which says how many records a row stands for."""

import re
from collections.abc import Sequence

import numpy as np

from xltree.errors import InputError
from xltree.table.columns import Typist
from xltree.table.grid import Role
from xltree.table.identifiers import is_identifier
from xltree.table.model import Column
from xltree.table.spelling import find_name
from xltree.words import listing

# What a record can be. Children or Rooms would rather be an attribute of one.
COUNTED = (
    "people|(case|record|row|observation|instance|example|sample|person|individual|respondent|participant|subject"
    "|passenger|student|pupil|patient|customer|applicant|voter)s"
)
COUNT_WORDS = r"counts?|freq(uency|\.)?|n|tally|how many|anzahl|频数|人数"
_COUNT_NAME = re.compile(rf"(?i){COUNT_WORDS}|((no\.?|n|num|number|count|total|#)[ _]?(of[ _])?)?({COUNTED})")
_MOST_LIKELY_CLASSES = 10
_MOST_COUNTED_ROWS = 1_000


def choose_weight(typist: Typist, settled: list[str]) -> str | None:
    """`settled` are the columns whose part an option has named already."""
    names, options = list(typist.raw), typist.options
    if options.weight:
        return find_name(options.weight, names)
    if declared := typist.with_role(Role.WEIGHT):
        return declared[0]
    for name in names:
        if name not in settled and _COUNT_NAME.fullmatch(name) and _counts_the_rows(typist, name):
            raise InputError(
                f"{name} seems to say how many records each row stands for. If so, add --weight '{name}'. "
                f"To split on it instead, add --use '{name}'."
            )
    return None


def report_possible_counts(typist: Typist, attributes: Sequence[Column], settled: list[str]) -> None:
    """A column with the shape of a count, but not the name, may as well be an age: so it only gets a notice."""
    numeric = [column for column in attributes if column.numeric]
    if len(numeric) != 1 or numeric[0].name in settled or len(typist.found.rows) > _MOST_COUNTED_ROWS:
        return
    name = numeric[0].name
    if np.all(numeric[0].data > 0) and _counts_the_rows(typist, name):
        typist.notices.append(
            f"{name} is an attribute. If it says how many records each row stands for, add --weight '{name}'."
        )


def _counts_the_rows(typist: Typist, name: str) -> bool:
    """Whole numbers, beside rows that all differ although their columns have few values."""
    column, others = typist.as_typed(name), [raw for raw in typist.raw.values() if raw.name != name]
    if not column.numeric or not np.all((column.data >= 0) & (column.data % 1 == 0)) or len(others) < 2:
        return False
    rows = len(column.data)
    has_few_values = all(len(raw.values) <= max(2, min(0.7 * rows, 20 if raw.marks else rows)) for raw in others)
    return has_few_values and len(set(zip(*(raw.codes.tolist() for raw in others)))) == rows


def read_weights(typist: Typist, name: str) -> Column:
    column = typist.numbers(name)
    is_wrong = ~(column.data >= 0)
    if is_wrong.any():
        place = typist.found.address(name, int(np.argmax(is_wrong)))
        raise InputError(f"{place}: {name} needs a weight of 0 or more in every row. Correct the cell.")
    if not column.data.any():
        raise InputError(f"Every weight in {name} is 0, so there are no records. Choose another column.")
    if column.data.max() < 1 < (least := typist.options.min_leaf):
        raise InputError(f"A branch needs {least} records, and every weight in {name} is below 1. Multiply them.")
    return column


def choose_target(typist: Typist, left_out: list[str]) -> str:
    """`left_out` are the columns that are ignored, and the weight."""
    names, given = list(typist.raw), typist.options.target
    usable = [name for name in names if name not in left_out] or names
    declared = [name for name in typist.with_role(Role.TARGET) if name in usable]
    target = find_name(given, names) if given else (declared or usable[::-1])[0]
    if typist.raw[target].is_empty:
        raise InputError(f"The target, {target}, is empty. Fill it in, or choose another column with --target.")
    if not given and not declared:
        _check_last_column(typist, target, usable[:-1])
        typist.notices.append(f"The target is the last column, {target}. Choose another with --target.")
    return target


def _check_last_column(typist: Typist, last: str, others: list[str]) -> None:
    if typist.raw[last].is_mostly_empty:
        fault = f"The last column, {last}, is mostly empty."
    elif len(typist.raw[last].known_values) == 1:
        fault = f"The last column, {last}, has only one value."
    elif is_identifier(typist.as_typed(last), typist.found.has_header):
        fault = f"The last column, {last}, only identifies a record."
    else:
        return
    most_classes = min(_MOST_LIKELY_CLASSES, len(typist.found.rows) - 1)
    classes = {name: len(typist.raw[name].known_values) for name in reversed(others)}
    likely = sorted((name for name in classes if 1 < classes[name] <= most_classes), key=classes.__getitem__)
    choices = listing(likely or others or [last], "or", most=8)
    advice = typist.found.range_advice if typist.raw[last].is_mostly_empty else ""
    raise InputError(f"{fault} Name the column to predict with --target, such as {choices}.{advice}")
