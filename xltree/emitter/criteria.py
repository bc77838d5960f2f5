"""Each criterion as formulas and in words. Its other record, the arithmetic, is in planner/criteria.py."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from xltree.emitter import slips
from xltree.emitter.impurities import ByErrors, ByMoments, ByTerms, ImpurityColumns
from xltree.emitter.slips import Slip
from xltree.emitter.target import GroupCells
from xltree.planner import criteria as planner
from xltree.planner.criteria import CLEAN_BRANCH_WEIGHT, Criterion, Score
from xltree.words import listing
from xltree.xlsx.cells import Area, Cell, across
from xltree.xlsx.formulas import added


@dataclass(frozen=True, eq=False)
class SplitCells:
    """What a score's formula is made from. `split[GAIN]` is the cell of an earlier score."""

    impurity: ImpurityColumns
    rows: list[GroupCells]  # the branches, and last the missing values if those are shared
    known: GroupCells | None  # in that case, the branches together
    node: GroupCells | None  # None for the first score, which may stand above the node's own row
    may_be_empty: bool  # whether an edit can leave the node with no records
    cells: dict[Score, Cell] = field(default_factory=dict)

    def __getitem__(self, score: Score) -> Cell:
        return self.cells[score]

    @property
    def branches(self) -> list[GroupCells]:
        return self.rows[:-1] if self.known else self.rows

    @property
    def all_records(self) -> Area:
        return across([row.records for row in self.rows])

    @property
    def records(self) -> Area:
        return across([branch.records for branch in self.branches])

    @property
    def impurities(self) -> Area:
        return across([branch.impurity for branch in self.branches])

    def down_branches(self, score: Score) -> Area:
        return across([row.scores[score] for row in self.rows])


@dataclass(frozen=True)
class ScoreColumn:
    heading: str
    formula: Callable[[SplitCells], str]
    style: str = "decimal"
    task: str = ""  # how a worksheet asks for it; without one it is scratch work
    slips: Sequence[Slip] = ()


@dataclass(frozen=True)
class BranchColumn:
    """For a score that each branch has."""

    heading: str
    formula: Callable[[SplitCells, GroupCells], str]
    slips: Sequence[Slip] = ()


@dataclass(frozen=True)
class CriterionFormulas:
    criterion: Criterion
    title: str
    best: str  # what the winner has, such as "the fewest errors"
    impurity: ImpurityColumns
    columns: Mapping[Score, ScoreColumn]
    branch_columns: Mapping[Score, BranchColumn] = field(default_factory=dict)
    tie_break: str = ""  # the sentence for a win by it, with the blanks {tied}, {best} and {winner}
    legend: str = ""  # at the top of a Level sheet, for headings that do not explain themselves
    importance: str = ""  # on Rules, if the impurity that it adds up is not the one that chose the splits

    def __post_init__(self) -> None:
        """Where the two records disagreed, a sheet would be wrong without a word."""
        criterion, impurity = self.criterion, self.criterion.impurity
        needs = {
            "a column for each score, in order": [
                [score for score in criterion.scores if score.per_branch is per_branch] for per_branch in (False, True)
            ]
            == [list(self.columns), list(self.branch_columns)],
            "a sentence for its tie-break": bool(self.tie_break) == bool(criterion.tie_break),
            "terms on both sides": isinstance(self.impurity, ByTerms) == bool(impurity.term and impurity.from_terms),
            "the variance, for a numeric target": isinstance(self.impurity, ByMoments) == (impurity is planner.SPREAD),
        }
        if lacking := [need for need, is_met in needs.items() if not is_met]:
            raise ValueError(f"The criterion {criterion} needs {listing(lacking)}.")

    @property
    def first_score(self) -> Score:
        """It is worked out beside the branches; the others stand where the splits are compared."""
        return next(iter(self.columns))


def entropy_term(part: object, whole: object) -> str:
    return f"IF({part}=0,0,-({part}/{whole})*LOG({part}/{whole},2))"


def _weighted(split: SplitCells) -> str:
    records = f"SUM({split.records})"
    formula = f"{split.impurity.total_mass(split.records, split.impurities)}/{records}"
    return f"IF({records}=0,0,{formula})" if split.may_be_empty or split.known else formula


def _gain(split: SplitCells) -> str:
    assert split.node
    gain = f"MAX(0,{split.impurity.of_node(split.known or split.node)}-{split[planner.IMPURITY]})"
    if not split.known:
        return gain
    return f"IF({split.known.records}=0,0,{split.known.records}/{split.node.records:$}*{gain})"


def _ratio(split: SplitCells) -> str:
    return f"IF({split[planner.SPLIT_INFO]}=0,0,{split[planner.GAIN]}/{split[planner.SPLIT_INFO]})"


def _above_zero(cells: Area) -> str:
    return f'COUNTIF({cells},">0")'


_SHANNON = ByTerms(
    heading="Entropy",
    task="Work out −p log₂p for each class's share p, with 0 for an empty class, and add them up to the entropy.",
    slips=slips.LOG_SLIPS,
    term_slips=[*slips.LOG_SLIPS, slips.NO_SHARE, slips.SHARE_OF_NODE],
    term_heading="−p log₂p",
    term=entropy_term,
    of_terms=lambda terms: f"SUM({terms})",
)
WEIGHTED = ScoreColumn(
    "Impurity",
    _weighted,
    "score",
    "An attribute's Impurity is the mean over its rows, weighted by their records: "
    "SUMPRODUCT(records, values)/SUM(records).",
    [slips.UNWEIGHTED, slips.UNDIVIDED],
)
GAIN = ScoreColumn(
    "Gain",
    _gain,
    "score",
    "The gain is how much lower that is than before the split.",
    [slips.SUBTRACTED_BACKWARDS, slips.FROM_THE_ROOT],
)

ENTROPY = CriterionFormulas(
    planner.ENTROPY,
    title="entropy",
    best="the lowest weighted entropy (the highest gain)",
    impurity=_SHANNON,
    columns={planner.IMPURITY: WEIGHTED, planner.GAIN: GAIN},
)

GAIN_RATIO = CriterionFormulas(
    planner.GAIN_RATIO,
    title="gain ratio",
    best="the highest gain ratio",
    impurity=_SHANNON,
    columns={
        planner.IMPURITY: WEIGHTED,
        planner.GAIN: GAIN,
        planner.SPLIT_INFO: ScoreColumn(
            "Split info",
            lambda split: f"SUM({split.down_branches(planner.BRANCH_TERM)})",
            task="Split info is the sum of −p log₂p over the branches' shares.",
            slips=slips.LOG_SLIPS,
        ),
        planner.RATIO: ScoreColumn(
            "Gain ratio", _ratio, "score", "The gain ratio is the gain divided by it.", [slips.DIVIDED_BACKWARDS]
        ),
    },
    branch_columns={
        planner.BRANCH_TERM: BranchColumn(
            "−p log₂p: branch",
            lambda split, branch: entropy_term(branch.records, f"SUM({split.all_records:$})"),
            slips.LOG_SLIPS,
        )
    },
)

GINI = CriterionFormulas(
    planner.GINI,
    title="Gini",
    best="the lowest weighted Gini impurity",
    impurity=ByTerms(
        heading="Gini",
        task="Square each class's share p. The Gini impurity is 1 minus their sum, and 0 for an empty row.",
        slips=[slips.NOT_FROM_ONE],
        term_slips=[slips.SHARE_OF_NODE],
        term_heading="p²",
        term=lambda count, records: f"IF({count}=0,0,({count}/{records})^2)",
        of_terms=lambda terms: f"SUM({terms})",
        from_one=True,
    ),
    columns={planner.IMPURITY: WEIGHTED, planner.GAIN: GAIN},
)

ERROR = CriterionFormulas(
    planner.ERROR,
    title="error",
    best="the fewest errors",
    legend=f"In a tie, Tie-break decides: {CLEAN_BRANCH_WEIGHT} × error-free branches − branches with errors.",
    impurity=ByErrors(
        heading="Error rate",
        task="Count each row's errors: the records outside its largest class.",
        slips=[slips.MAJORITY_FOR_ERRORS],
        term_heading="p",
        term=lambda count, records: f"{count}/MAX(1,{records})",
        of_terms=lambda terms: f"MAX({terms})",
        from_one=True,
    ),
    columns={
        planner.IMPURITY: replace(
            WEIGHTED,
            heading="Error rate",
            task="Add up the errors and divide by the node's records.",
            slips=[slips.UNDIVIDED, slips.UNWEIGHTED],
        ),
        planner.GAIN: GAIN,
        planner.CLEAN_BRANCHES: ScoreColumn(
            "Error-free branches",
            lambda split: f"{_above_zero(split.records)}-{_above_zero(split.impurities)}",
            "count",
        ),
        planner.MIXED_BRANCHES: ScoreColumn("With errors", lambda split: _above_zero(split.impurities), "count"),
        planner.CLEANNESS: ScoreColumn(
            "Tie-break",
            lambda split: f"{CLEAN_BRANCH_WEIGHT}*{split[planner.CLEAN_BRANCHES]}-{split[planner.MIXED_BRANCHES]}",
            "count",
        ),
    },
    tie_break=(
        "{tied} tie with {best}. {winner} wins the tie-break: most error-free branches, then fewest branches with "
        f"errors, then the first column. (Tie-break = {CLEAN_BRANCH_WEIGHT} × error-free − with errors.)"
    ),
)

VARIANCE = CriterionFormulas(
    planner.VARIANCE,
    title="variance",
    best="the lowest weighted variance",
    impurity=ByMoments(
        heading="Variance",
        task="Work out each row's mean and population variance. An empty row has variance 0 and no mean.",
        slips=[slips.SAMPLE_VARIANCE, slips.STANDARD_DEVIATION],
    ),
    columns={
        planner.IMPURITY: replace(
            WEIGHTED,
            heading="Weighted variance",
            task="Weight an attribute's variances by their records: SUMPRODUCT(records, variances)/SUM(records).",
        ),
        planner.RMSE: ScoreColumn("RMSE", lambda split: f"SQRT({split[planner.IMPURITY]})"),
        planner.GAIN: replace(
            GAIN, heading="Reduction", task="The reduction is how much lower that is than before the split."
        ),
    },
)


def _balance(split: SplitCells) -> str:
    left, right, *_ = (branch.records for branch in split.branches)
    return f"IF({left}*{right}=0,0,2*{left}*{right}/SUM({split.records})^2)"


def _contrast(split: SplitCells) -> str:
    left, right, *_ = split.branches
    return added(f"ABS({one}-{other})" for one, other in zip(left.terms, right.terms))


GOODNESS = CriterionFormulas(
    planner.GOODNESS,
    title="goodness",
    best="the highest goodness",
    legend=(
        "Goodness is 2·PL·PR × Q. PL and PR are the two branches' shares of the records, p is a class's share of a "
        "branch, and Q adds up each class's gap between its two p. Impurity and Gain, from the error rate, do not "
        "choose the split."
    ),
    importance="Goodness is no impurity, so the impurity here is the error rate.",
    impurity=ByTerms(
        heading="Error rate",
        task="Work out each class's share p. The error rate is 1 minus the largest, and 0 for an empty row.",
        slips=[],
        term_heading="p",
        term=lambda count, records: f"IF({count}=0,0,{count}/{records})",
        of_terms=lambda terms: f"MAX({terms})",
        from_one=True,
        term_slips=[slips.SHARE_OF_NODE],
    ),
    columns={
        planner.IMPURITY: WEIGHTED,
        planner.GAIN: GAIN,
        planner.BALANCE: ScoreColumn("2·PL·PR", _balance, task="PL and PR are the branches' shares of the records."),
        planner.CONTRAST: ScoreColumn("Q", _contrast, task="Q adds up, over the classes, the gap between the two p."),
        planner.PHI: ScoreColumn(
            "Goodness",
            lambda split: f"{split[planner.BALANCE]}*{split[planner.CONTRAST]}",
            "score",
            "The goodness is 2·PL·PR times Q.",
        ),
    },
)

FORMULAS = {formulas.criterion: formulas for formulas in (ENTROPY, GAIN_RATIO, GINI, ERROR, VARIANCE, GOODNESS)}
