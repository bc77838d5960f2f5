"""Weka's ARFF."""

import re
from collections.abc import Iterable
from itertools import chain

from xltree.errors import InputError
from xltree.table.grid import Grid, gather
from xltree.table.spelling import raw_cell

_OPENING = re.compile(r"(\s*%.*\n)*\s*@relation\b", re.IGNORECASE)


def is_arff(opening: str) -> bool:
    return bool(_OPENING.match(opening.replace("\r", "\n")))


def read_arff(name: str, lines: Iterable[str]) -> Grid:
    import arff

    try:
        loaded = arff.load((line.replace("\t", " ").strip() for line in lines), return_type=arff.DENSE_GEN)
        header, types = zip(*loaded["attributes"])
        records = (list(map(raw_cell, record)) for record in loaded["data"])
        grid = gather(name, chain([header], records))
    except arff.ArffException as fault:
        raise InputError(f"{name} is not valid ARFF. {fault} Correct it, or save the table as CSV.") from None
    except ValueError:
        raise InputError(
            f"{name} is not valid ARFF. A declaration is incomplete, or garbled. Correct it, or save the table as CSV."
        ) from None
    return grid.declaring(map(_declared_labels, types))


def _declared_labels(attribute_type: str | list[str | None]) -> tuple[str, ...] | None:
    """A nominal attribute's type is the list of its labels."""
    if isinstance(attribute_type, str):
        return None
    return tuple(label.strip() for label in attribute_type if label)
