"""The largest table that xltree takes."""

MAX_RECORDS = 250_000
MAX_COLUMNS = 250
MAX_VALUES = 1_000
MAX_CLASSES = 100
MAX_UNPACKED_MB = 2_000
# Squares and sums of larger numbers would overflow in a spreadsheet.
MAX_MAGNITUDE = 1e90

TOO_MANY_RECORDS = f"has more than {MAX_RECORDS:,} records, the most that xltree takes. Use a sample of them."
TOO_MANY_COLUMNS = f"has more than {MAX_COLUMNS} columns, the most that xltree takes. Delete those you do not need."
