"""Where each answer stands in a worksheet. It is the same for every student, and is stored for grading."""

from dataclasses import dataclass, field

from xltree.classroom.steps import Step
from xltree.xlsx.formulas import Value

SPLIT_AGAIN = "split again"


@dataclass(frozen=True)
class Row:
    """A branch, or the node before its split."""

    sources: list[str]  # a count for each class; or records, mean and variance
    records: str
    terms: list[str]
    impurity: str
    scores: dict[str, str]  # those that each branch has, by the score's key
    leaf: str = ""


@dataclass(frozen=True)
class Part:
    """One question's cells in a block."""

    threshold: str  # empty unless it has a box
    rows: list[Row]
    scores: dict[str, str]  # by the score's key


@dataclass(frozen=True)
class Naming:
    """The cells that name one turn on the way to a block's node."""

    question: str
    answer: str
    threshold: str = ""


@dataclass(frozen=True)
class Block:
    sheet: str
    naming: list[Naming]
    before: Row
    parts: list[Part]
    best_cuts: list[str]  # one for each number that is listed with several cuts
    choice: str

    @property
    def level(self) -> int:
        return len(self.naming) + 1


@dataclass(frozen=True)
class Form:
    front_sheet: str = ""
    data_sheet: str = ""
    test_sheet: str = ""
    key_mark: str = "Answer key: "  # stands before the title on a key
    student: str = ""
    name: str = ""
    blocks: list[Block] = field(default_factory=list)
    predictions: list[str] = field(default_factory=list)
    confusion: list[list[str]] = field(default_factory=list)
    answers: list[list[Value]] = field(default_factory=list)  # each question's branches, as a student picks them
    classes: list[Value] = field(default_factory=list)
    asked: dict[str, dict[str, Step]] = field(default_factory=dict)  # by sheet and address
    landmarks: dict[str, dict[str, str]] = field(default_factory=dict)  # likewise, the text that belongs there

    def stored(self, prediction: float) -> Value:
        """A prediction as a cell holds it: the class, or the number itself where there are no classes."""
        return self.classes[int(prediction)] if self.classes else prediction

    def has_cells_of(self, other: "Form") -> bool:
        def cells(form: Form) -> tuple[object, ...]:
            return form.student, form.name, form.blocks, form.predictions, form.confusion, form.answers, form.asked

        return cells(self) == cells(other)
