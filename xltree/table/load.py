"""From a source to a Table: which column is the class, which are attributes, and what was assumed."""

from typing import Any

import numpy as np

from xltree.errors import InputError
from xltree.options import Options
from xltree.table import limits
from xltree.table.columns import Typist, numbers_as_labels
from xltree.table.identifiers import is_identifier
from xltree.table.locate import Located, NoTable, locate
from xltree.table.model import Column, Table
from xltree.table.readers.any_source import read_grids
from xltree.table.spelling import find_name, find_names
from xltree.words import listing, plural


def load_table(source: Any, options: Options) -> tuple[Table, list[str]]:
    found = find_table(source, options, [options.target] if options.target else [])
    typist, notices = Typist(found, options), list(found.notices)
    names = list(found.columns)
    empty = [name for name in names if not typist.raw[name].known.any() and not typist.raw[name].declared]
    if len(empty) == len(names):
        raise InputError(f"{found.grid.name} holds only missing values. Fill in the records.")
    ignored, used, categorical = (
        find_names(typed, names) for typed in (options.ignore, options.use, options.categorical)
    )
    binned = [find_name(typed, names) for typed in options.bins]
    usable = [name for name in names if name not in ignored]
    target = find_name(options.target, names) if options.target else (usable or names)[-1]
    if target in ignored:
        raise InputError(f"{target} is the target, so it cannot be ignored. Choose another with --target.")
    if target in empty:
        raise InputError(f"The target, {target}, is empty. Fill it in, or choose another column with --target.")
    if not options.target:
        if np.mean(typist.raw[target].known[typist.raw[target].codes]) < 0.5:
            raise InputError(f"The last column, {target}, is mostly empty. Name the column to predict with --target.")
        notices.append(f"The target is the last column, {target}. Choose another with --target.")
    candidates = [name for name in usable if name != target and name not in empty]
    if not candidates:
        raise InputError(f"There is nothing to predict {target} from. The table needs at least one other column.")

    def read(name: str) -> Column:
        if name not in categorical:
            return typist.numbers(name) if name in binned else typist.typed(name)
        return typist.labels(name)

    columns = {name: read(name) for name in (*candidates, target)}
    wanted = {*used, *binned}
    identifiers = [name for name in candidates if name not in wanted and is_identifier(columns[name], found.has_header)]
    if identifiers == candidates:
        identifiers.pop()
    attributes = tuple(name for name in candidates if name not in identifiers)
    if target not in binned:
        columns[target] = _class_or_number(columns[target], options)
    kept = (columns[name] if name in (*attributes, target) else typist.as_typed(name) for name in names)
    table = Table(tuple(kept), target, attributes)
    notices += typist.notices
    if identifiers:
        notices.append(f"Not split on, as it only identifies a record: {listing(identifiers)}. --use overrides that.")
    if unused := [name for name in empty if name not in ignored]:
        notices.append(f"Not split on, as it is empty: {listing(unused)}.")
    table = with_classes(table, notices).compact()
    _check_values(table, target in (*categorical, *binned), notices)
    return table, notices


def with_classes(table: Table, notices: list[str]) -> Table:
    missing = table.target.missing
    if missing.all():
        raise InputError(f"No record has a value for {table.target_name}. Fill it in, or choose another --target.")
    if not missing.any():
        return table
    notices.append(f"Left out {plural(int(missing.sum()), 'record')} with no value for {table.target_name}.")
    return table.take(~missing)


def find_table(source: Any, options: Options, known_names: list[str], narrowest: int = 2) -> Located:
    refusals = []
    for grid in read_grids(source, options):
        try:
            return locate(grid, options.header, known_names, narrowest)
        except NoTable as refusal:
            refusals.append(refusal)
    raise refusals[0] if refusals else InputError(f"{source} has no visible sheet. Name one with --sheet.")


def _class_or_number(target: Column, options: Options) -> Column:
    if options.criterion == "variance" and not target.numeric:
        raise InputError(f"Variance needs a numeric target, and {target.name} holds labels. Use --criterion gini.")
    if not target.numeric or options.criterion == "variance":
        return target
    values = np.unique(target.data[~target.missing])
    if len(values) <= max(5, min(10, len(target.data) // 2)) and not np.any(values % 1):
        return numbers_as_labels(target)
    if options.criterion is None:
        return target
    cart = "--algorithm cart" + " and no --criterion" * options.two_way
    raise InputError(
        f"The target, {target.name}, holds {len(values):,} different numbers. Predict them with {cart}, "
        f"cut them into classes with --bins '{target.name}=3 quantiles', or take them as labels with --categorical."
    )


def _check_values(table: Table, target_is_meant: bool, notices: list[str]) -> None:
    if not target_is_meant and len(table.target.labels) >= max(10, 0.9 * len(table)):
        raise InputError(
            f"The target, {table.target_name}, differs for nearly every record, so there is nothing to learn. "
            "Choose another column with --target."
        )
    if many := [own.name for own in table.attributes if len(own.labels) > max(20, len(table) / 5)]:
        notices.append(f"{listing(many)}: so many labels can win a split by chance. Consider --ignore.")
    if len(table.target.labels) > limits.MAX_CLASSES:
        raise InputError(
            f"The target, {table.target_name}, has {len(table.target.labels):,} classes, and xltree takes at most "
            f"{limits.MAX_CLASSES}. Choose another column with --target."
        )
    for column in table.attributes:
        if len(column.labels) > limits.MAX_VALUES:
            raise InputError(
                f"The column {column.name} has {len(column.labels):,} different labels, and xltree takes at most "
                f"{limits.MAX_VALUES:,}. Leave it out with --ignore '{column.name}'."
            )
