"""What the controls are called. An option that is not listed here goes by its own name."""

from xltree.app.state import Slot, View
from xltree.choices import Counting, DateReading, Missing, Pruning, Thresholds
from xltree.options import OPTIONS, Group
from xltree.words import capitalised

_LABELS: dict[str, str] = {
    "target": "Column to predict",
    "ignore": "Columns to leave out",
    "use": "Columns to use anyway",
    "categorical": "Columns of labels",
    "header": "First row names the columns",
    "range": "Cells",
    "decimal": "Decimal mark",
    "dates": "Dates such as 3/4/24",
    "order": "Order of labels",
    "weight": "Column of counts",
    "missing": "Missing values",
    "valid": "Valid values",
    "algorithm": "Method",
    "criterion": "Score a split by",
    "thresholds": "Cut numbers at",
    "split": "Forced splits",
    "max_depth": "Most questions on a path",
    "min_split": "Fewest records to split",
    "min_leaf": "Fewest records in a branch",
    "min_purity": "Pure enough",
    "min_gain": "Least gain",
    "prune": "Pruning",
    "cp": "Complexity (cp)",
    "leaves": "Most leaves",
    "test": "Test records",
    "validation": "Validation records",
    "positive": "Positive class",
    "payoff": "Payoffs",
    "simplify": "Simplify the rules",
    "counts": "Count with",
    "levels": "Levels of working",
    "ask": "What is asked",
    "example": "Work the first attribute as an example",
    "practice": "For practice, with instant marks",
    "one_file": "One file for the whole class",
    "paper": "On paper, as Word files",
    "id_column": "Column of ids",
    "name_column": "Columns of names",
    "item": "Gradebook column",
    "out_of": "Out of",
    "typed_credit": "Credit for a typed number",
    Slot.ROSTER: "Class list",
}

CHOICE_WORDS: dict[str, dict[str, str]] = {
    "algorithm": {
        "id3": "ID3: a branch for each value",
        "c45": "C4.5",
        "j48": "J48, Weka's C4.5",
        "cart": "CART: two branches",
        "rpart": "rpart, R's CART",
    },
    "criterion": {
        "entropy": "Information gain",
        "gain-ratio": "Gain ratio",
        "gini": "Gini index",
        "error": "Errors",
        "variance": "Variance, to predict a number",
    },
    "dates": {
        DateReading.DAY_FIRST: "Day first",
        DateReading.MONTH_FIRST: "Month first",
        DateReading.YEAR_FIRST: "Year first",
        DateReading.LABELS: "All dates and times are labels",
    },
    "thresholds": {Thresholds.BEST: "The best threshold"},
    "prune": {
        Pruning.VALIDATION: "Reduced error",
        Pruning.PESSIMISTIC: "Pessimistic, as in C4.5",
        Pruning.COST: "Cost-complexity",
        Pruning.CV: "By cross-validation",
        Pruning.EARLY: "Stop early",
    },
    "missing": {
        Missing.CATEGORY: "A value of its own",
        Missing.DROP: "Leave the record out",
        Missing.FILL: "Fill it in",
        Missing.SHARE: "Share it among the branches",
    },
    "counts": {counting: counting.upper() for counting in Counting},
}

_VIEW_OF_GROUP = {
    Group.READING: View.TABLE,
    Group.WRITING: View.WORKBOOK,
    Group.ASSIGNING: View.HOMEWORK,
    Group.ROSTER: View.HOMEWORK,
}


def label_of(control: str) -> str:
    return _LABELS.get(control) or capitalised(control.replace("_", " "))


def is_control(name: str) -> bool:
    return name in _LABELS or (name in OPTIONS and OPTIONS[name].group is not Group.CAPACITY)


def view_of(control: str) -> View:
    if control in OPTIONS:
        return _VIEW_OF_GROUP.get(OPTIONS[control].group, View.TREE)
    return View.HOMEWORK if control == Slot.ROSTER else View.MARKING
