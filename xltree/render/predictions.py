"""New records with the tree's predictions beside them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from xltree.arrays import Array
from xltree.planner.evaluation.judging import Judged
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
    warnings: list[str]  # the notices that say more than which cells were read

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
    judged = Judged(tree, model.recipe.apply(table))
    is_split = np.array([bool(place.children) for place in tree.places])
    if stopped := int(np.sum(is_split[judged.nodes] & ~judged.is_shared)):
        records = plural(stopped, "record")
        notices.append(f"{records} had a value with no branch, and got the prediction of the last node reached.")
    if shared := int(judged.is_shared.sum()):
        records = plural(shared, "record")
        notices.append(f"{records} lacked a value and went down every branch. Leaf gives the node where that was.")
    cells = {name: found.cells(name) for name in found.columns}
    classes = tree.table.target.labels
    return Predictions(
        given={name: _picked(column.values, column.codes) for name, column in cells.items()},
        predicted=_picked(classes, judged.predicted) if classes else judged.predicted.tolist(),
        leaves=_picked([place.id for place in tree.places], judged.nodes),
        shares=dict(zip(classes, judged.class_shares.T.tolist())) if classes else {},
        notices=notices,
        warnings=[notice for notice in notices if notice != f"{found.grid.name}: {found.range_notice}"],
    )


def _picked(values: Sequence[Any], positions: Array) -> list[Any]:
    return list(np.array(values, object)[positions].tolist())
