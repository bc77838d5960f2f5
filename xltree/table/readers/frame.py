"""A pandas DataFrame."""

from itertools import chain
from typing import Any

from xltree.table.grid import Declared, Grid, Raw, gather
from xltree.table.spelling import raw_cell, tidy


def read_frame(frame: Any, most_values: float) -> Grid:
    has_named_index = any(name is not None for name in frame.index.names)
    if has_named_index:
        frame = frame.reset_index(allow_duplicates=True)
    header = [_heading(name) for name in frame.columns]
    columns = [_cells(column) for _, column in frame.items()]
    grid = gather("The DataFrame", chain([header], zip(*columns)), most_values)
    return grid.declaring(Declared(_declared_labels(dtype)) for dtype in frame.dtypes)


def _heading(name: object) -> str:
    """Under a MultiIndex, a name is a tuple of its levels."""
    return " ".join(map(str, name)) if isinstance(name, tuple) else str(name)


def _cells(column: Any) -> list[Raw]:
    codes, values = column.factorize()
    if values.dtype.kind == "f":
        values = values.to_numpy()  # keeps their own type, so that a float32 0.1 stays 0.1
    cells = [*map(raw_cell, values), ""]  # a missing value has the code -1, and so takes the last
    return [cells[code] for code in codes.tolist()]


def _declared_labels(dtype: Any) -> tuple[str, ...] | None:
    if dtype.name != "category":
        return None
    if not dtype.ordered:
        return ()
    return tuple(tidy(raw_cell(label)) for label in dtype.categories)
