"""The errors that users are meant to see: one sentence of cause, one of fix."""

from collections.abc import Iterable
from difflib import get_close_matches

from xltree.words import listing

OUT_OF_MEMORY = "This computer ran out of memory. Use fewer records or columns, or --max-depth."


class XltreeError(Exception):
    """Anything that xltree refuses to do."""


class InputError(XltreeError):
    """The table, the lesson or an option cannot be used."""


class FileError(XltreeError):
    """A file cannot be read or written."""


def suggest(typed: str, names: Iterable[str]) -> str:
    """Name the nearest of `names`, or list them when none is near."""
    folded = {name.casefold(): name for name in names}
    if near := get_close_matches(typed.casefold(), folded, n=1):
        return f"Did you mean '{folded[near[0]]}'?"
    return f"Choose from: {listing(folded.values(), 'or')}."
