"""Every option, declared once for the command line, lesson files and Python."""

import math
import numbers
import os
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, fields
from typing import Any

from xltree.choices import Among, Counting, DecimalMark, Missing, Pruning, Statistic, Thresholds
from xltree.errors import InputError, suggest

Parser = Callable[[Any], Any]


def _text(value: Any) -> str:
    if not isinstance(value, str | numbers.Real) and type(value).__name__ != "bool":
        raise ValueError("a name or a number")
    return str(value).strip()


def _flag(value: Any) -> bool:
    if not isinstance(value, bool):
        raise ValueError("true or false")
    return value


def _names(value: Any) -> tuple[str, ...]:
    return tuple(map(_text, value if isinstance(value, Iterable) and not isinstance(value, str) else [value]))


def _pairs(value: Any) -> dict[str, str]:
    if isinstance(value, Mapping):
        return {_text(key): ",".join(_names(setting)) for key, setting in value.items()}
    parts = [item.partition("=") for item in _names(value)]
    if not all(key.strip() and setting.strip() for key, _, setting in parts):
        raise ValueError("a name, then '=', then its setting")
    return {key.strip(): setting.strip() for key, _, setting in parts}


def _float(value: Any) -> float:
    try:
        return float(_text(value))
    except ValueError:
        return math.nan


def _whole(least: int) -> Parser:
    def parse(value: Any) -> int:
        if not (_float(value).is_integer() and _float(value) >= least):
            raise ValueError(f"a whole number, {least} or more")
        return int(_float(value))

    return parse


def _between(least: float, most: float) -> Parser:
    def parse(value: Any) -> float:
        if not least <= _float(value) <= most or math.isinf(_float(value)):
            raise ValueError(f"a number from {least:g} " + ("up" if math.isinf(most) else f"to {most:g}"))
        return _float(value)

    return parse


def _levels(value: Any) -> str | int:
    if value in ("auto", "all"):
        return str(value)
    if not (_float(value).is_integer() and _float(value) >= 0):
        raise ValueError("auto, all or a number of levels")
    return int(_float(value))


def _records(value: Any) -> Any:
    """A share of the table, or the file or DataFrame that holds other records."""
    if isinstance(value, os.PathLike) or hasattr(value, "columns"):
        return value
    if _text(value).endswith("%"):
        value = _float(value[:-1]) / 100
    elif math.isnan(_float(value)):
        return _text(value)
    if not 0 < _float(value) < 1:
        raise ValueError("a file, or a fraction between 0 and 1 such as 0.3")
    return _float(value)


def _option(group: str, default: Any, kind: Parser | tuple[str, ...], value: str, about: str) -> Any:
    """Declare an option. `kind` is its parser or its choices; `value` names what it takes, empty for a switch."""
    repeats = kind in (_names, _pairs)
    metadata = {"group": group, "kind": kind, "value": value, "about": about, "repeats": repeats}
    return field(default_factory=lambda: default, metadata=metadata)


def _choice(group: str, choices: Iterable[str], about: str, default: str | None = None) -> Any:
    return _option(group, default, tuple(choices), "|".join(choices), about)


# fmt: off
@dataclass(frozen=True, eq=False)
class Options:
    target: str | None = _option("Reading", None, _text, "COLUMN",
        "the column to predict, by name or number (default: the last)")
    ignore: tuple[str, ...] = _option("Reading", (), _names, "COLUMNS", "columns never to split on")
    use: tuple[str, ...] = _option("Reading", (), _names, "COLUMNS",
        "columns to split on although they look like identifiers")
    categorical: tuple[str, ...] = _option("Reading", (), _names, "COLUMNS", "columns whose numbers are labels")
    header: bool | None = _option("Reading", None, _flag, "",
        "whether the table's first row names its columns (default: recognised)")
    sheet: str | None = _option("Reading", None, _text, "SHEET",
        "the sheet to read, by name or number (default: the first with a table)")
    encoding: str | None = _option("Reading", None, _text, "NAME", "a text file's encoding (default: recognised)")
    decimal: DecimalMark | None = _choice("Reading", DecimalMark, "the decimal mark (default: recognised)")
    keep_case: bool = _option("Reading", False, _flag, "", "keep labels apart that differ only in case")

    missing: Missing = _choice("Preparing", Missing,
        "a missing value is a value of its own (default), leaves its record out, or is filled in", Missing.CATEGORY)
    fill: Statistic = _choice("Preparing", Statistic, "what fills a missing number (default: median)", Statistic.MEDIAN)
    fill_by: str | None = _option("Preparing", None, _text, "COLUMN", "fill from the records alike in this column")
    bins: Mapping[str, str] = _option("Preparing", {}, _pairs, "COLUMN=CUTS[:NAMES]",
        "cut numbers into bins: at percentiles (25%,75%), at points (80,110), or into '3 widths' or '4 quantiles'")
    valid: Mapping[str, str] = _option("Preparing", {}, _pairs, "COLUMN=LOW..HIGH",
        "a column's allowed range, or its allowed labels (A,B,C); other values count as missing")

    algorithm: str = _choice("Growing", ["id3", "c45", "j48", "cart"], "the method (default: id3)", "id3")
    criterion: str | None = _choice("Growing", ["entropy", "gain-ratio", "gini", "error", "variance"],
        "how a split is scored (default: the algorithm's)")
    thresholds: str = _choice("Growing", Thresholds, "where a number is cut (default: best)", "best")
    split: Mapping[str, str] = _option("Growing", {}, _pairs, "NODE=ATTRIBUTE",
        "force a node's attribute, as in 1=Homeowner")

    max_depth: int | None = _option("Stopping", None, _whole(0), "N", "the most questions on a path")
    min_split: int = _option("Stopping", 2, _whole(1), "N", "the fewest records that a node needs to be split")
    min_leaf: int = _option("Stopping", 1, _whole(1), "N",
        "the fewest records in a branch that has any (default: 1, and 2 under j48)")
    min_purity: float = _option("Stopping", 1.0, _between(0, 1), "SHARE", "stop once one class has this share")
    min_gain: float = _option("Stopping", 0.0, _between(0, math.inf), "GAIN", "stop if the best split gains less")

    prune: str = _choice("Judging", Pruning,
        "how to cut the grown tree back (default: none, and pessimistic under j48)", "none")
    test: Any = _option("Judging", None, _records, "FILE|FRACTION", "records that only judge the tree")
    validation: Any = _option("Judging", None, _records, "FILE|FRACTION",
        "records that only prune the tree (default: 0.25 where pruning needs them)")
    folds: int | None = _option("Judging", None, _whole(2), "K", "cross-validate in K stratified folds")
    positive: str | None = _option("Judging", None, _text, "CLASS",
        "the positive class (default: yes, true or 1, else the rarest)")
    simplify: str | None = _choice("Judging", Among,
        "drop rules' conditions by chi-square, among the records that meet the other conditions or among all")
    seed: int = _option("Judging", 0, _whole(0), "N", "fixes every random choice (default: 0)")

    counts: str = _choice("Writing", Counting,
        "one compact table a node (default), or criteria blocks", "countifs")
    levels: str | int = _option("Writing", "auto", _levels, "auto|all|N",
        "how many levels to show, to ask for, or in a live workbook to leave room for (default: as many as suit)")

    ask: tuple[str, ...] = _option("Assigning", (), _names, "STEPS",
        "the steps to ask for: counts, impurities, scores, splits, leaves, predictions, confusion (default: all)")
    points: Mapping[str, str] = _option("Assigning", {}, _pairs, "STEP=POINTS", "what a step is worth in all")
    example: bool = _option("Assigning", False, _flag, "", "leave the first attribute worked, as an example")
    practice: bool = _option("Assigning", False, _flag, "", "add instant marks and hints; not for grading")

    records: int | None = _option("Capacity", None, _whole(2), "N", "room for records (default: 500)")
    columns: int | None = _option("Capacity", None, _whole(2), "N", "room for columns, with the class (default: 12)")
    values: int | None = _option("Capacity", None, _whole(3), "N", "room for each attribute's values (default: 8)")
    classes: int | None = _option("Capacity", None, _whole(2), "N", "room for classes (default: 4)")
    splits: int | None = _option("Capacity", None, _whole(1), "N", "room for splits on one level (default: 24)")
# fmt: on

    @property
    def weka_rules(self) -> bool:
        return self.algorithm == "j48"

    @property
    def two_way(self) -> bool:
        return self.algorithm == "cart"


OPTIONS = {option.name: option.metadata for option in fields(Options)}

# cart leaves the criterion open, because it depends on the target.
ALGORITHMS: dict[str, dict[str, Any]] = {
    "id3": {"criterion": "entropy", "thresholds": "best", "prune": "none"},
    "c45": {"criterion": "gain-ratio", "thresholds": "best", "prune": "none"},
    "j48": {"criterion": "gain-ratio", "thresholds": "best", "prune": "pessimistic"},
    "cart": {"criterion": None, "thresholds": "best", "prune": "none"},
}


def options_of(*own_groups: str) -> dict[str, Any]:
    """The options that every command with a source takes, and those of a command's own groups."""
    groups = ("Reading", "Preparing", "Growing", "Stopping", "Judging", "Writing", *own_groups)
    return {name: option for name, option in OPTIONS.items() if option["group"] in groups}


def flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def _parse(name: str, value: Any) -> Any:
    if name not in OPTIONS:
        raise InputError(f"There is no option '{name}'. {suggest(name, OPTIONS)}")
    kind = OPTIONS[name]["kind"]
    if isinstance(kind, tuple):
        choice = str(value).lower().replace("_", "-")
        if choice not in kind:
            raise InputError(f"{flag(name)} cannot be '{value}'. {suggest(str(value), kind)}")
        return kind[kind.index(choice)]
    try:
        return kind(value)
    except ValueError as needed:
        raise InputError(f"{flag(name)} needs {needed}, not {value!r}.") from None


def parse_settings(settings: Mapping[str, Any]) -> dict[str, Any]:
    named = {key.replace("-", "_"): value for key, value in settings.items() if value is not None}
    return {name: _parse(name, value) for name, value in named.items()}


def resolve(*layers: Mapping[str, Any]) -> Options:
    """Merge settings, later layers over earlier ones. An algorithm stands for its options within its own layer."""
    merged = dict(ALGORITHMS["id3"])
    for settings in map(parse_settings, layers):
        if "fill" in settings or "fill_by" in settings:
            merged["missing"] = Missing.FILL
        merged |= ALGORITHMS.get(settings.get("algorithm", ""), {}) | settings
    if merged.get("algorithm") == "j48":
        merged.setdefault("min_leaf", 2)
    options = Options(**merged)
    if options.weka_rules and (options.criterion, options.thresholds) != ("gain-ratio", "best"):
        raise InputError("j48 has its own criterion and thresholds. Use --algorithm c45 to choose others.")
    return options
