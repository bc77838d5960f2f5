"""The options that take one of a few words. A member's value is the word as it is typed and stored."""

from enum import StrEnum


class DecimalMark(StrEnum):
    POINT = "point"
    COMMA = "comma"


class DateReading(StrEnum):
    DAY_FIRST = "day-first"
    MONTH_FIRST = "month-first"
    YEAR_FIRST = "year-first"
    LABELS = "labels"


class Missing(StrEnum):
    CATEGORY = "category"
    DROP = "drop"
    FILL = "fill"
    SHARE = "share"


class Statistic(StrEnum):
    MEDIAN = "median"
    MEAN = "mean"
    MODE = "mode"


class Thresholds(StrEnum):
    BEST = "best"
    MEAN = "mean"
    MEDIAN = "median"
    MODE = "mode"

    @property
    def statistic(self) -> Statistic | None:
        return None if self is Thresholds.BEST else Statistic(self.value)


class Pruning(StrEnum):
    NONE = "none"
    VALIDATION = "validation"
    PESSIMISTIC = "pessimistic"
    COST = "cost"
    CV = "cv"
    EARLY = "early"


class Among(StrEnum):
    """The records among which a rule's condition is tested."""

    WITHIN = "within"
    WHOLE = "whole"


class Counting(StrEnum):
    COUNTIFS = "countifs"
    DCOUNT = "dcount"
