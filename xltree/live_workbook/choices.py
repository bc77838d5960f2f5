"""What can be said on Settings."""

from enum import StrEnum

from xltree.choices import Thresholds

CUTS = (Thresholds.BEST, Thresholds.MEAN, Thresholds.MEDIAN)
OVERRIDES = 10
BETWEEN_LABELS = ";"  # in a column's order
# Formulas tell labels apart by this many characters.
LONGEST_KEY = 200
# 1920 to 2039, as a spreadsheet numbers the days.
DAYS_OF_A_LIFETIME = range(7_306, 51_136)


class Role(StrEnum):
    IGNORE = "ignore"
    USE = "use"
    LABELS = "use as labels"  # unless they only identify a record
    ALWAYS_LABELS = "always use as labels"
    # Like USE, and their thresholds are shown so.
    DATES = "use as dates"
    TIMES = "use as times"


class FirstRow(StrEnum):
    HEADER = "a header"
    RECORD = "a record"
    SURELY_HEADER = "surely a header"  # however it looks
