"""The largest table that xltree takes."""

from xltree.errors import InputError

MAX_RECORDS = 250_000
MAX_COLUMNS = 250
MAX_WORKBOOK_VALUES = 10_000_000
MAX_VALUES = 1_000
MAX_CLASSES = 100
# Squares and sums of larger numbers would overflow in a spreadsheet.
MAX_MAGNITUDE = 1e90


def too_many_records(name: str) -> InputError:
    return InputError(
        f"{name} has more than {MAX_RECORDS:,} records, the most that xltree takes. Use a sample of them."
    )


def too_many_values(name: str) -> InputError:
    return InputError(
        f"{name} has more than {MAX_WORKBOOK_VALUES:,} values, the most that a workbook holds. "
        "Delete columns or use a sample. `xltree tree` takes the table as it is."
    )


def too_many_columns(name: str) -> InputError:
    return InputError(
        f"{name} has more than {MAX_COLUMNS} columns, the most that xltree takes. Delete those you do not need."
    )
