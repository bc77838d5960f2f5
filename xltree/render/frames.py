"""Predictions as a DataFrame."""

from dataclasses import replace
from typing import Any

import pandas

from xltree.errors import InputError
from xltree.files.reading import is_frame
from xltree.render.predictions import Predictions
from xltree.study import Study
from xltree.table.spelling import raw_cell, tidy


def as_frame(study: Study, predictions: Predictions, new: pandas.DataFrame | None) -> pandas.DataFrame:
    """If the `new` records came as a DataFrame, they keep their index and types."""
    classes = _classes_as_given(study)
    predictions = replace(predictions, predicted=[classes.get(label, label) for label in predictions.predicted])
    if new is None:
        return pandas.DataFrame(predictions.columns)
    if len(predictions.predicted) < len(new):
        raise InputError("The DataFrame has rows with no value at all. Drop them with dropna(how='all').")
    added = pandas.DataFrame(predictions.added, index=new.index)
    return pandas.concat([new.drop(columns=added.columns, errors="ignore"), added], axis=1)


def _classes_as_given(study: Study) -> dict[str, Any]:
    """As a source DataFrame holds them, so that predictions equal its numbers or booleans."""
    source, target = study.lesson.data, study.model.tree.table.target_name
    classes: dict[str, Any] = {}
    for name, column in source.items() if is_frame(source) else ():
        if tidy(str(name)) == target:
            values = column.dropna().unique()
            classes |= {tidy(raw_cell(value)): value for value in values if not isinstance(value, str)}
    return classes
