"""Every option, declared once for the command line, lesson files and Python."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, fields, replace
from enum import Enum
from typing import Any

from xltree.choices import Among, Counting, DateReading, DecimalMark, Missing, Pruning, Statistic, Thresholds
from xltree.errors import InputError, suggest
from xltree.option_values import (
    AUTO,
    CellRange,
    Parser,
    Payoff,
    amount,
    cell_range,
    levels,
    names,
    pairs,
    payoffs,
    records,
    share,
    switch,
    text,
    whole,
)
from xltree.planner.algorithms import ALGORITHMS, CART, ID3, Algorithm
from xltree.planner.criteria import CRITERIA, Criterion


class Group(Enum):
    READING = "Reading"
    PREPARING = "Preparing"
    GROWING = "Growing"
    STOPPING = "Stopping"
    JUDGING = "Judging"
    WRITING = "Writing"
    ASSIGNING = "Assigning"
    ROSTER = "The class list"
    CAPACITY = "Capacity"


# The groups that only one command takes.
_COMMAND_OF = {Group.ASSIGNING: "assign", Group.ROSTER: "assign", Group.CAPACITY: "live"}


@dataclass(frozen=True)
class Option:
    group: Group
    about: str
    parser: Parser | None = None
    placeholder: str = ""  # for what the parser takes
    choices: Iterable[object] = ()  # in place of a parser; each is typed as its str()
    name: str = ""

    @property
    def flag(self) -> str:
        return flag(self.name)

    @property
    def takes(self) -> str:
        """Empty for a switch."""
        return self.placeholder or "|".join(map(str, self.choices))

    @property
    def repeats(self) -> bool:
        return self.parser in (names, pairs, payoffs)

    def parse(self, value: Any) -> Any:
        if self.parser:
            try:
                return self.parser(value)
            except ValueError as needed:
                typed = ", ".join(map(repr, value)) if self.repeats and isinstance(value, list) else repr(value)
                raise InputError(f"{self.flag} needs {needed}, not {typed}.") from None
        by_word = {str(choice): choice for choice in self.choices}
        word = str(value).lower().replace("_", "-")
        if word not in by_word:
            raise InputError(f"{self.flag} cannot be '{value}'. {suggest(str(value), by_word)}")
        return by_word[word]


def _option(group: Group, default: Any, parser: Parser, placeholder: str, about: str) -> Any:
    return field(default_factory=lambda: default, metadata={"option": Option(group, about, parser, placeholder)})


def _choice(group: Group, default: Any, choices: Iterable[object], about: str) -> Any:
    return field(default_factory=lambda: default, metadata={"option": Option(group, about, choices=choices)})


# fmt: off
@dataclass(frozen=True, eq=False)
class Options:
    target: str | None = _option(Group.READING, None, text, "COLUMN",
        "the column to predict, by name or number (default: the last)")
    ignore: tuple[str, ...] = _option(Group.READING, (), names, "COLUMNS", "columns never to split on")
    use: tuple[str, ...] = _option(Group.READING, (), names, "COLUMNS",
        "columns to split on although they look like identifiers")
    categorical: tuple[str, ...] = _option(Group.READING, (), names, "COLUMNS",
        "columns whose numbers or dates are labels")
    header: bool | None = _option(Group.READING, None, switch, "",
        "whether the table's first row names its columns (default: recognised)")
    sheet: str | None = _option(Group.READING, None, text, "SHEET",
        "the sheet to read, by name or number (default: the first with a table)")
    range: CellRange | None = _option(Group.READING, None, cell_range, "B4:F18",
        "the table's cells, with any header (default: recognised)")
    encoding: str | None = _option(Group.READING, None, text, "NAME",
        "the encoding of any text file that is not Unicode (default: guessed)")
    decimal: DecimalMark | None = _choice(Group.READING, None, DecimalMark, "the decimal mark (default: recognised)")
    dates: DateReading | None = _choice(Group.READING, None, DateReading,
        "what comes first in a date such as 3/4/24 (default: recognised), or that dates and times are labels")
    keep_case: bool = _option(Group.READING, False, switch, "", "keep labels apart that differ only in case")
    missing_marks: tuple[str, ...] = _option(Group.READING, (), names, "MARKS",
        "what else means a missing value, such as -,unknown")
    order: Mapping[str, str] = _option(Group.READING, {}, pairs, "COLUMN=LABELS",
        "the order of a column's labels, as in Essay=A,B,C,D (default: as they first appear)")
    weight: str | None = _option(Group.READING, None, text, "COLUMN",
        "the column that says how many records each row stands for")

    missing: Missing = _choice(Group.PREPARING, Missing.CATEGORY, Missing,
        "a missing value is a value of its own (default), leaves its record out, is filled in, or is shared among the "
        "branches (default under c45 and j48)")
    fill: Statistic = _choice(Group.PREPARING, Statistic.MEDIAN, Statistic,
        "what fills a missing number (default: median)")
    fill_by: str | None = _option(Group.PREPARING, None, text, "COLUMN", "fill from the records alike in this column")
    bins: Mapping[str, str] = _option(Group.PREPARING, {}, pairs, "COLUMN=CUTS[:NAMES]",
        "cut numbers into bins: at percentiles (25%,75%), at points (80,110), or into '3 widths' or '4 quantiles'")
    valid: Mapping[str, str] = _option(Group.PREPARING, {}, pairs, "COLUMN=LOW..HIGH",
        "a column's allowed range, or its allowed labels (A,B,C); other values count as missing")

    algorithm: Algorithm = _choice(Group.GROWING, ID3, ALGORITHMS, "the method (default: id3)")
    criterion: Criterion | None = _choice(Group.GROWING, None, CRITERIA,
        "how a split is scored (default: the algorithm's)")
    thresholds: Thresholds = _choice(Group.GROWING, Thresholds.BEST, Thresholds,
        "where a number is cut (default: best)")
    split: Mapping[str, str] = _option(Group.GROWING, {}, pairs, "NODE=ATTRIBUTE",
        "force a node's attribute, as in 1=Homeowner, or its threshold too, as in '1=Income<=97.5'")

    max_depth: int | None = _option(Group.STOPPING, None, whole(0), "N", "the most questions on a path")
    min_split: int = _option(Group.STOPPING, 2, whole(1), "N", "the fewest records that a node needs to be split")
    min_leaf: int = _option(Group.STOPPING, 1, whole(1), "N",
        "the fewest records in a branch that has any (default: 1; j48: 2; rpart: 7)")
    min_purity: float = _option(Group.STOPPING, 1.0, share, "SHARE", "stop once one class has this share")
    min_gain: float = _option(Group.STOPPING, 0.0, amount, "GAIN", "stop if the best split gains less")

    prune: Pruning = _choice(Group.JUDGING, Pruning.NONE, Pruning,
        "how to cut the grown tree back (default: none, and pessimistic under j48)")
    cp: float | None = _option(Group.JUDGING, None, amount, "SHARE",
        "keep only splits that mend over this share of the root's errors (default: 0.01 under rpart)")
    leaves: int | None = _option(Group.JUDGING, None, whole(1), "N", "prune to at most this many leaves")
    test: Any = _option(Group.JUDGING, None, records, "FILE|FRACTION", "records that only judge the tree")
    validation: Any = _option(Group.JUDGING, None, records, "FILE|FRACTION",
        "records that only prune the tree (default: 0.25 where pruning needs them)")
    folds: int | None = _option(Group.JUDGING, None, whole(2), "K", "cross-validate in K stratified folds")
    positive: str | None = _option(Group.JUDGING, None, text, "CLASS",
        "the class that the tree is to detect (default: yes, true or 1, else the rarest)")
    payoff: Payoff | None = _option(Group.JUDGING, None, payoffs, "TP=90,FP=-10",
        "what each of TP, FP, FN and TN is worth (0 if not named); adds the sheet Decisions")
    simplify: Among | None = _choice(Group.JUDGING, None, Among,
        "drop rules' conditions by chi-square, among the records that meet the other conditions or among all")
    seed: int = _option(Group.JUDGING, 0, whole(0), "N", "fixes every random choice (default: 0)")

    counts: Counting = _choice(Group.WRITING, Counting.COUNTIFS, Counting,
        "one compact table a node (default), or criteria blocks")
    levels: str | int = _option(Group.WRITING, AUTO, levels, "auto|all|N",
        "how many levels to show, to ask for, or in a live workbook to leave room for (default: as many as suit)")

    ask: tuple[str, ...] = _option(Group.ASSIGNING, (), names, "STEPS",
        "the steps to ask for: counts, impurities, scores, splits, leaves, predictions, confusion (default: these), "
        "and measures")
    points: Mapping[str, str] = _option(Group.ASSIGNING, {}, pairs, "STEP=POINTS", "what a step is worth in all")
    example: bool = _option(Group.ASSIGNING, False, switch, "", "leave the first attribute worked, as an example")
    practice: bool = _option(Group.ASSIGNING, False, switch, "", "add instant marks and hints; not for grading")
    one_file: bool = _option(Group.ASSIGNING, False, switch, "",
        "write one worksheet for the whole class, which shows each student's records once they type their id")
    paper: bool = _option(Group.ASSIGNING, False, switch, "",
        "write each variant as a question to print, with its solution, in place of worksheets")

    id_column: str | None = _option(Group.ROSTER, None, text, "COLUMN",
        "the roster's column of ids (default: id, or the course system's own)")
    name_column: tuple[str, ...] = _option(Group.ROSTER, (), names, "COLUMNS",
        "the roster's column or columns of names (default: name, or the course system's own)")

    records: int | None = _option(Group.CAPACITY, None, whole(2), "N", "room for records (default: 500)")
    columns: int | None = _option(Group.CAPACITY, None, whole(2), "N", "room for columns, with the class (default: 12)")
    values: int | None = _option(Group.CAPACITY, None, whole(3), "N", "room for each attribute's values (default: 12)")
    classes: int | None = _option(Group.CAPACITY, None, whole(2), "N", "room for classes (default: 5)")
    splits: int | None = _option(Group.CAPACITY, None, whole(1), "N", "room for splits on one level (default: 24)")

    @property
    def prunes(self) -> bool:
        return self.prune is not Pruning.NONE or self.algorithm.collapses or self.cp is not None or bool(self.leaves)
# fmt: on


OPTIONS: dict[str, Option] = {
    declared.name: replace(declared.metadata["option"], name=declared.name) for declared in fields(Options)
}


def flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def options_of(*own_groups: Group) -> list[Option]:
    """The options that every command with a source takes, and those of a command's own groups."""
    return [option for option in OPTIONS.values() if option.group not in _COMMAND_OF or option.group in own_groups]


def check_keywords(keywords: Collection[str], *own_groups: Group) -> None:
    """Refuse another command's options. A lesson file may hold them, since it serves every command."""
    for keyword in keywords:
        option = _find(keyword)
        if option not in options_of(*own_groups):
            command = _COMMAND_OF[option.group]
            raise InputError(f"Only `{command}` takes the option '{option.name}'. Leave it out here.")


def _find(keyword: str) -> Option:
    name = keyword.replace("-", "_")
    if name not in OPTIONS:
        raise InputError(f"There is no option '{name}'. {suggest(name, OPTIONS)}")
    return OPTIONS[name]


def parse_settings(settings: Mapping[str, Any]) -> dict[str, Any]:
    given = [(_find(keyword), value) for keyword, value in settings.items() if value is not None]
    return {option.name: option.parse(value) for option, value in given}


def resolve(*layers: Mapping[str, Any]) -> Options:
    """Merge settings, later layers over earlier ones. An algorithm stands for its options within its own layer."""
    merged: dict[str, Any] = _implied_by(ID3)
    for settings in map(parse_settings, layers):
        if "fill" in settings or "fill_by" in settings:
            merged["missing"] = Missing.FILL
        if "algorithm" in settings:
            merged |= _implied_by(settings["algorithm"])
        elif "criterion" in settings and settings["criterion"].two_way and not merged["algorithm"].two_way:
            merged |= _implied_by(CART)
        if "leaves" in settings:
            merged["prune"] = Pruning.NONE
        merged |= settings
    options = Options(**merged["algorithm"].defaults | merged)
    _check_together(options)
    return options


def _check_together(options: Options) -> None:
    algorithm = options.algorithm
    if algorithm.fixed_scoring and (options.criterion, options.thresholds) != (algorithm.criterion, Thresholds.BEST):
        raise InputError(
            f"{algorithm} has its own criterion and thresholds. Use --algorithm {algorithm.by_hand} to choose others."
        )
    if options.criterion and options.criterion.two_way and not algorithm.two_way:
        raise InputError(f"{options.criterion} compares two branches. Use --algorithm cart.")
    if options.cp is not None and not algorithm.two_way:
        raise InputError("--cp needs two branches at every split. Use --algorithm rpart or --algorithm cart.")
    if options.missing is Missing.SHARE and algorithm.two_way:
        raise InputError(f"--missing share is C4.5's, and {algorithm} sends missing values one way. Leave it out.")
    if options.leaves and options.prune is not Pruning.NONE:
        raise InputError("--leaves and --prune each choose the tree's size. Give one of them.")


def _implied_by(algorithm: Algorithm) -> dict[str, Any]:
    return {
        "algorithm": algorithm,
        "criterion": algorithm.criterion,
        "thresholds": Thresholds.BEST,
        "prune": algorithm.pruning,
    }


SET_BY_ALGORITHM = [name for name in _implied_by(ID3) if name != "algorithm"]
