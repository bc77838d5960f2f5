"""New records with the tree's predictions beside them."""

import csv
import io
from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any

import numpy as np

from xltree.planner.evaluation.judging import class_shares
from xltree.study import Study
from xltree.table.numbers import is_number
from xltree.table.others import load_like
from xltree.table.spelling import distinct_names
from xltree.words import number, plural


def predict_columns(study: Study, new: Any) -> tuple[dict[str, list[Any]], list[str]]:
    """The columns of `new` as they stand, then `Predicted`, `Leaf` and a probability for each class; and notices."""
    model, tree = study.model, study.model.tree
    table, found, notices = load_like(new, model.training, study.options, labelled=False)
    nodes = tree.reach(model.recipe.apply(table))
    added: dict[str, Any] = {
        "Predicted": [place.prediction for place in tree.places],
        "Leaf": [place.id for place in tree.places],
    }
    if labels := tree.root.table.target.labels:
        added |= {f"P({label})": shares for label, shares in zip(labels, class_shares(tree).T.tolist())}
    if stopped := int(np.array([bool(place.children) for place in tree.places])[nodes].sum()):
        notices.append(
            f"{plural(stopped, 'record')} had a value with no branch, and got the prediction of the last node reached."
        )
    # The added columns keep their names, and any of the user's that clash are numbered.
    names = distinct_names([*added, *found.columns])[len(added) :]
    cells = map(found.cells, found.columns)
    columns = {name: np.array(own.values, object)[own.codes].tolist() for name, own in zip(names, cells)}
    return columns | {name: np.array(values, object)[nodes].tolist() for name, values in added.items()}, notices


def as_csv(header: Sequence[str], rows: Iterable[Sequence[Any]]) -> bytes:
    """With a byte-order mark, so that Excel reads it as UTF-8."""
    text = io.StringIO()
    writer = csv.writer(text)
    inert = cache(_inert)
    writer.writerow(map(inert, header))
    writer.writerows(map(inert, row) for row in rows)
    return text.getvalue().encode("utf-8-sig")


def _inert(value: Any) -> Any:
    """An apostrophe stops a spreadsheet from running text as a formula."""
    if isinstance(value, float):
        return number(value)
    runs = isinstance(value, str) and value.startswith(("=", "+", "-", "@", "\t", "\r")) and len(value) > 1
    return f"'{value}" if runs and not is_number(value) else value
