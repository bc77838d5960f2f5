"""New records with the tree's predictions beside them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from xltree.arrays import Array
from xltree.planner.evaluation.judging import class_shares
from xltree.study import Study
from xltree.table.others import load_like
from xltree.table.spelling import distinct_names
from xltree.words import plural


@dataclass(frozen=True)
class Predictions:
    given: dict[str, list[Any]]  # the new records' columns, as they stand
    predicted: list[Any]
    leaves: list[str]
    shares: dict[str, list[float]]  # by class
    notices: list[str]

    @property
    def added(self) -> dict[str, list[Any]]:
        probabilities = {f"P({label})": shares for label, shares in self.shares.items()}
        return {"Predicted": self.predicted, "Leaf": self.leaves, **probabilities}

    @property
    def columns(self) -> dict[str, list[Any]]:
        """The added columns keep their names, and any of the user's that clash are numbered."""
        names = distinct_names([*self.added, *self.given])[len(self.added) :]
        return dict(zip(names, self.given.values())) | self.added


def predict_records(study: Study, new: Any) -> Predictions:
    model, tree = study.model, study.model.tree
    table, found, notices = load_like(new, model.training, study.options, labelled=False)
    nodes = tree.reach(model.recipe.apply(table))
    is_split = np.array([bool(place.children) for place in tree.places])
    if stopped := int(is_split[nodes].sum()):
        records = plural(stopped, "record")
        notices.append(f"{records} had a value with no branch, and got the prediction of the last node reached.")
    cells = {name: found.cells(name) for name in found.columns}
    classes = tree.table.target.labels
    shares = class_shares(tree).T.tolist() if classes else []
    return Predictions(
        given={name: _picked(column.values, column.codes) for name, column in cells.items()},
        predicted=_picked([place.prediction for place in tree.places], nodes),
        leaves=_picked([place.id for place in tree.places], nodes),
        shares={label: _picked(by_node, nodes) for label, by_node in zip(classes, shares)},
        notices=notices,
    )


def _picked(values: Sequence[Any], positions: Array) -> list[Any]:
    return list(np.array(values, object)[positions].tolist())
