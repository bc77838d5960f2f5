"""From a source to a Table: which column is the class, which are attributes, and what was assumed."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from xltree.errors import InputError
from xltree.options import Options
from xltree.quantities import Quantity
from xltree.table.columns import Typist
from xltree.table.date_columns import holds_dates, read_dates, settle_dates
from xltree.table.grid import Role
from xltree.table.identifiers import is_identifier
from xltree.table.labels import in_order, numbers_as_labels
from xltree.table.leaks import check_for_leaks
from xltree.table.limits import MAX_CLASSES, MAX_VALUES, MAX_WORKBOOK_VALUES
from xltree.table.locate import Located, Sought, find_table
from xltree.table.model import Column, Table
from xltree.table.roles import choose_target, choose_weight, read_weights, report_possible_counts
from xltree.table.spelling import find_name, find_names
from xltree.words import listing, plural


@dataclass(frozen=True)
class _Named:
    """The columns that each option names, spelt as the table spells them."""

    ignored: list[str]
    used: list[str]
    categorical: list[str]
    binned: list[str]
    orders: dict[str, str]

    @classmethod
    def among(cls, typist: Typist) -> "_Named":
        names, options = list(typist.raw), typist.options
        wanted = [*find_names(options.use, names), *([find_name(options.target, names)] if options.target else [])]
        declared = [name for name in typist.with_role(Role.IGNORED) if name not in wanted]
        return cls(
            ignored=[*find_names(options.ignore, names), *declared],
            used=wanted,
            categorical=find_names(options.categorical, names),
            binned=[find_name(typed, names) for typed in options.bins],
            orders={find_name(typed, names): labels for typed, labels in options.order.items()},
        )


def find_training_table(source: Any, options: Options, for_workbook: bool) -> Located:
    most_values = MAX_WORKBOOK_VALUES if for_workbook else math.inf
    return find_table(source, options, Sought([options.target] if options.target else [], True, most_values))


def load_table(source: Any, options: Options, for_workbook: bool = False) -> tuple[Table, list[str]]:
    """The table, and notices of what was assumed. `source` is a DataFrame, or a file's path, bytes or stream."""
    found = find_training_table(source, options, for_workbook)
    notices = list(found.notices)
    typist = Typist(found, options, notices)
    if all(raw.is_empty for raw in typist.raw.values()):
        raise InputError(f"{found.grid.name} holds only missing values. Fill in the records.")
    named = _Named.among(typist)
    settled = [*named.ignored, *named.used, *named.categorical, *named.binned]
    weight = choose_weight(typist, settled)
    target = choose_target(typist, [*named.ignored, *([weight] if weight else [])])
    if target in named.ignored or target == weight:
        raise InputError(f"{target} is the target, so it cannot be ignored or the weight. Choose another --target.")
    table = _typed_table(typist, named, target, weight)
    if not weight and not table.target.numeric:
        report_possible_counts(typist, table.attributes, settled)
    typist.report_errors([*table.attribute_names, target])
    table = with_classes(table, notices).compact()
    _check_classes(table, target_is_meant=target in (*named.categorical, *named.binned))
    _check_labels(table, notices)
    check_for_leaks(table, settled, target_is_named=bool(options.target or typist.with_role(Role.TARGET)))
    return table, notices


def _typed_table(typist: Typist, named: _Named, target: str, weight: str | None) -> Table:
    notices = typist.notices
    others = [raw for name, raw in typist.raw.items() if name not in (target, weight, *named.ignored)]
    candidates = [_read_column(typist, named, raw.name) for raw in others if not raw.is_empty]
    if not candidates:
        raise InputError(f"There is nothing to predict {target} from. The table needs at least one other column.")
    target_column = _read_column(typist, named, target, is_class=target not in named.binned)
    if target not in named.binned:
        target_column = _classes_or_numbers(target_column, typist.options)
    attributes = _without_identifiers(candidates, named, typist.found.has_header, notices)
    if empty := listing(raw.name for raw in others if raw.is_empty):
        notices.append(f"Not split on, as it is empty: {empty}.")
    typed = {column.name: column for column in (*attributes, target_column)}
    for column in typed.values():
        if column.quantity is not Quantity.NUMBERS:
            settle_dates(typist, column)
    if weight:
        typed[weight] = read_weights(typist, weight)
        notices.append(f"Each row stands for as many records as {weight} says.")
    columns = tuple(typed[name] if name in typed else typist.as_typed(name) for name in typist.raw)
    return Table(columns, target, tuple(column.name for column in attributes), weight)


def _read_column(typist: Typist, named: _Named, name: str, is_class: bool = False) -> Column:
    if name in named.orders:
        if name in named.binned:
            raise InputError(f"{name} is cut into bins, which have their order. Leave it out of --order.")
        return in_order(typist.labels(name), named.orders[name], typist.notices)
    if name in named.categorical:
        return typist.labels(name)
    if not is_class and holds_dates(typist, name):
        return read_dates(typist, name)
    if name in named.binned:
        return typist.numbers(name)
    return typist.typed(name)


def _without_identifiers(candidates: list[Column], named: _Named, has_header: bool, notices: list[str]) -> list[Column]:
    wanted = {*named.used, *named.binned}
    identifiers = [column for column in candidates if column.name not in wanted and is_identifier(column, has_header)]
    if identifiers == candidates:
        identifiers.pop()  # something must be left to split on
    if names := listing(column.name for column in identifiers):
        notices.append(f"Not split on, as it only identifies a record: {names}. --use overrides that.")
    return [column for column in candidates if column not in identifiers]


def _classes_or_numbers(target: Column, options: Options) -> Column:
    """A few whole numbers are classes. Other numbers are for a regression tree."""
    name = target.name
    if options.criterion and options.criterion.numeric:
        if not target.numeric:
            raise InputError(f"Variance needs a numeric target, and {name} holds labels. Use --criterion gini.")
        return target
    if not target.numeric:
        return target
    values = np.unique(target.data[~target.missing])
    most_classes = max(5, min(10, len(target.data) // 2))
    if len(values) <= most_classes and not np.any(values % 1):
        return numbers_as_labels(target)
    if options.criterion is not None:
        raise _needs_regression(name, len(values), options)
    return target


def _needs_regression(name: str, count: int, options: Options) -> InputError:
    if options.algorithm.criterion is None:
        return InputError(
            f"The target, {name}, holds {count:,} different numbers. "
            "Predict them with --algorithm cart and no --criterion, "
            f"cut them into classes with --bins '{name}=3 quantiles', or take them as labels with --categorical."
        )
    return InputError(
        f"The target, {name}, holds {count:,} different numbers. Predict them with --algorithm cart, "
        f"cut them into classes with --bins '{name}=3 quantiles', or take them as labels with --categorical."
    )


def with_classes(table: Table, notices: list[str]) -> Table:
    """The records that have a value for the target. A row that stands for none is no record."""
    if table.weights is not None and not table.weights.all():
        notices.append(f"Left out {plural(int(np.sum(table.weights == 0)), 'row')} with a weight of 0.")
        table = table.take(table.weights > 0)
    target, missing = table.target_name, table.target.missing
    if missing.all():
        raise InputError(f"No record has a value for {target}. Fill it in, or choose another --target.")
    if not missing.any():
        return table
    records = plural(int(missing.sum()), "record")
    notices.append(f"Left out {records} with no value for {target}.")
    return table.take(~missing)


def _check_classes(table: Table, target_is_meant: bool) -> None:
    target, classes = table.target_name, len(table.target.labels)
    if not target_is_meant and classes >= max(10, 0.9 * max(len(table), table.records)):
        raise InputError(
            f"The target, {target}, differs for nearly every record, so there is nothing to learn. "
            "Choose another column with --target."
        )
    if classes > MAX_CLASSES:
        raise InputError(
            f"The target, {target}, has {classes:,} classes, and xltree takes at most {MAX_CLASSES}. "
            "Choose another column with --target."
        )


def _check_labels(table: Table, notices: list[str]) -> None:
    for column in table.attributes:
        name, labels = column.name, len(column.labels)
        if labels > MAX_VALUES:
            raise InputError(
                f"The column {name} has {labels:,} different labels, and xltree takes at most {MAX_VALUES:,}. "
                f"Leave it out with --ignore '{name}'."
            )
    many = max(20, table.records / 5)
    if names := listing(column.name for column in table.attributes if len(column.labels) > many):
        notices.append(f"{names}: so many labels can win a split by chance. Consider --ignore.")
