"""What became of a student's submission. Only GRADED has a score."""

from enum import StrEnum


class Status(StrEnum):
    GRADED = "graded"
    MISSING = "missing"
    DUPLICATE = "duplicate"
    CORRUPT = "corrupt"
    OVERSIZED = "oversized"
    FOREIGN = "foreign"
    CHANGED_DATA = "changed data"
    MOVED_CELLS = "moved cells"
    NO_STORED_VALUES = "no stored values"
    NO_ID = "no id"
    NOT_THEIRS = "not their own"


class Ungradable(Exception):
    def __init__(self, status: Status, reason: str) -> None:
        self.status, self.reason = status, reason
