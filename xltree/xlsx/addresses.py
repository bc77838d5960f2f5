"""A1 addresses."""

from functools import cache


@cache
def column_letters(column: int) -> str:
    """A for 1, and AA for 27. openpyxl has this too, but reading a CSV should not wait for its import."""
    if column == 0:
        return ""
    leading, last = divmod(column - 1, 26)
    return column_letters(leading) + chr(ord("A") + last)


_ANCHORS = {"": ("", ""), "$": ("$", "$"), "$c": ("$", ""), "$r": ("", "$")}


def address(row: int | str, column: int, anchor: str = "") -> str:
    """`anchor` is "$" for both coordinates, "$c" for the column and "$r" for the row."""
    on_column, on_row = _ANCHORS[anchor]
    return f"{on_column}{column_letters(column)}{on_row}{row}"


@cache
def coordinates(plain_address: str) -> tuple[int, int]:
    """The row and the column of an address such as B7."""
    letters = plain_address.rstrip("0123456789")
    column = 0
    for letter in letters:
        column = 26 * column + ord(letter) - ord("A") + 1
    return int(plain_address.removeprefix(letters)), column
