"""Tables that go with the training table: test records, new cases, a roster."""

from typing import Any

import numpy as np

from xltree.errors import InputError, suggest
from xltree.options import Options
from xltree.table.columns import Typist, numbers_as_labels
from xltree.table.load import find_table, with_classes
from xltree.table.locate import Located
from xltree.table.model import MISSING, Column, Table
from xltree.table.spelling import match_name
from xltree.words import listing


def load_like(source: Any, training: Table, options: Options, labelled: bool) -> tuple[Table, Located, list[str]]:
    """Other records of the same kind, whatever the order of their columns. Also gives where they stand."""
    names = [column.name for column in training.columns]
    found = find_table(source, Options(encoding=options.encoding, decimal=options.decimal), names, narrowest=1)
    theirs = list(found.columns)
    needed = [*training.attribute_names, *([training.target_name] if labelled else [])]
    if found.has_header:
        matches = {name: match_name(name, theirs) for name in names}
    else:
        orders = (names, [name for name in names if labelled or name != training.target_name], needed)
        matches = dict(zip(next((order for order in orders if len(order) == len(theirs)), []), theirs))
    for name in needed:
        if not matches.get(name):
            hint = suggest(name, theirs) if found.has_header else f"Add a header that names {listing(needed)}."
            hint = "For records without a class, use `xltree predict`." if name == training.target_name else hint
            raise InputError(f"{found.grid.name} has no column '{name}'. {hint}")
    typist = Typist(found, options)

    def read(like: Column) -> Column:
        name = matches.get(like.name)
        if not name or (like.name == training.target_name and not labelled):
            absent = np.full(len(found.rows), np.nan if like.numeric else 0)
            return Column(like.name, absent, () if like.numeric else (MISSING,))
        if like.name not in needed:
            column = typist.as_typed(name)
        elif like.numeric:
            column = typist.numbers(name)
        elif typist.raw[name].marks and not any(match_name(str(v), like.labels) for v in typist.raw[name].values):
            column = numbers_as_labels(typist.numbers(name))  # 1.0 here for the label 1
        else:
            column = typist.labels(name, like.labels)
        return Column(like.name, column.data, column.labels)

    table = Table(tuple(map(read, training.columns)), training.target_name, training.attribute_names)
    notices = [notice for notice in found.notices if not notice.endswith("names the columns.")] + typist.notices
    if labelled:
        table = with_classes(table, notices)
    for name in needed:
        known = {MISSING, *training[name].labels}
        if unseen := [repr(label) for label in table[name].compact().labels if label not in known]:
            notices.append(f"{name} has {listing(unseen, most=6)}, which no training record has.")
    return table, found, [f"{found.grid.name}: {notice}" for notice in notices]


def load_as_typed(source: Any, options: Options, names: list[str]) -> Located:
    """A table whose cells are wanted just as they stand."""
    return find_table(source, Options(encoding=options.encoding), names, narrowest=1)
