"""A1 addresses."""

from functools import cache


@cache
def column_letters(column: int) -> str:
    """A for 1, and AA for 27. openpyxl has this too, but reading a CSV should not wait for its import."""
    if column == 0:
        return ""
    leading, last = divmod(column - 1, 26)
    return column_letters(leading) + chr(ord("A") + last)
