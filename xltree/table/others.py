"""Tables that go with the training table: test records, new cases, a roster."""

from dataclasses import replace
from typing import Any

import numpy as np

from xltree.errors import InputError, suggest
from xltree.options import Options
from xltree.quantities import Quantity
from xltree.table.columns import Typist
from xltree.table.date_columns import read_dates_like
from xltree.table.labels import numbers_as_labels
from xltree.table.load import with_classes
from xltree.table.locate import Located, Sought, find_table
from xltree.table.model import MISSING, Column, Table
from xltree.table.roles import read_weights
from xltree.table.spelling import match_name
from xltree.words import listing


def load_as_typed(source: Any, options: Options, names: list[str]) -> Located:
    """A table whose cells are wanted just as they stand. Of the options, only the encoding holds for it too."""
    return find_table(source, Options(encoding=options.encoding), Sought(names, is_training=False))


def load_like(source: Any, training: Table, options: Options, labelled: bool) -> tuple[Table, Located, list[str]]:
    """Other records of the same kind, whatever the order of their columns. Also gives where they stand."""
    found = load_as_typed(source, options, list(training.by_name))
    needed = [*training.attribute_names, training.target_name] if labelled else list(training.attribute_names)
    headings = _match_columns(found, training, needed)
    _check_present(found, headings, needed, training.target_name)
    if not labelled:
        headings.pop(training.target_name, None)
    notices = list(found.notices)
    typist = Typist(found, options, notices)
    table = _typed_like(training, typist, headings, needed)
    typist.report_errors(headings[name] for name in needed)
    if labelled and training.weight_name:
        table = _with_weights(table, training.weight_name, typist, headings)
    if labelled:
        table = with_classes(table, notices)
    for name in needed:
        _report_unseen(table[name], training[name], notices)
    file = found.grid.name
    return table, found, [f"{file}: {notice}" for notice in notices]


def _with_weights(table: Table, name: str, typist: Typist, headings: dict[str, str]) -> Table:
    if name in headings:
        weights = read_weights(typist, headings[name]).data
    else:
        weights = np.ones(len(table))
        typist.notices.append(f"There is no column {name}, so each row is one record.")
    return replace(table.with_columns([Column(name, weights)]), weight_name=name)


def _match_columns(found: Located, training: Table, needed: list[str]) -> dict[str, str]:
    """For each training column that is there, what it is called there."""
    names, headings = list(training.by_name), list(found.columns)
    if found.has_header:
        return {name: heading for name in names if (heading := match_name(name, headings))}
    # With no names to go by, the number of columns shows which have been left out.
    without_unneeded_target = [name for name in names if name != training.target_name or name in needed]
    for order in (names, without_unneeded_target, needed):
        if len(order) == len(headings):
            return dict(zip(order, headings))
    return {}


def _check_present(found: Located, headings: dict[str, str], needed: list[str], target: str) -> None:
    absent = [name for name in needed if name not in headings]
    if not absent:
        return
    file, name = found.grid.name, absent[0]
    if name == target:
        raise InputError(f"{file} has no column '{name}'. For records without a class, use `xltree predict`.")
    if found.has_header:
        suggestion = suggest(name, found.columns)
        raise InputError(f"{file} has no column '{name}'. {suggestion}")
    names = listing(needed)
    raise InputError(f"{file} has no column '{name}'. Add a header that names {names}.")


def _typed_like(training: Table, typist: Typist, headings: dict[str, str], needed: list[str]) -> Table:
    columns = []
    for trained in training.columns:
        if trained.name not in headings:
            column = _all_missing(trained, len(typist.found.rows))
        elif trained.name in needed:
            column = _read_like(trained, typist, headings[trained.name])
        else:
            column = typist.as_typed(headings[trained.name])
        columns.append(Column(trained.name, column.data, column.labels, quantity=column.quantity))
    return Table(tuple(columns), training.target_name, training.attribute_names)


def _all_missing(trained: Column, records: int) -> Column:
    if trained.numeric:
        return Column(trained.name, np.full(records, np.nan))
    return Column(trained.name, np.zeros(records, int), (MISSING,))


def _read_like(trained: Column, typist: Typist, heading: str) -> Column:
    if trained.quantity is not Quantity.NUMBERS:
        return read_dates_like(typist, heading, trained)
    if trained.numeric:
        return typist.numbers(heading, trained)
    raw = typist.raw[heading]
    if raw.marks and not any(match_name(str(value), trained.labels) for value in raw.values):
        return numbers_as_labels(typist.numbers(heading))  # 1.0 here for the label 1
    return typist.labels(heading, trained.labels)


def _report_unseen(column: Column, trained: Column, notices: list[str]) -> None:
    name, known = column.name, {MISSING, *trained.labels}
    if unseen := listing((repr(label) for label in column.compact().labels if label not in known), most=6):
        notices.append(f"{name} has {unseen}, which no training record has.")
