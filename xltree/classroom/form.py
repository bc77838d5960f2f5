"""Where each answer stands in a worksheet. It is the same for every student, and is stored for grading."""

from dataclasses import dataclass, field, replace
from typing import Any

from xltree.xlsx.cells import Value

SPLIT_AGAIN = "split again"
LOW, HIGH = "at or below", "above"

# Each step with its points, unless the instructor gives others.
STEPS = {
    "thresholds": 4,
    "counts": 10,
    "impurities": 10,
    "scores": 10,
    "splits": 6,
    "leaves": 4,
    "predictions": 5,
    "confusion": 5,
}


@dataclass(frozen=True)
class Row:
    """A branch, or the node before its split. An address is empty where the criterion has no such cell."""

    sources: list[str]
    records: str
    terms: list[str]
    impurity: str
    share_term: str = ""
    leaf: str = ""

    @property
    def addresses(self) -> list[str]:
        return [*self.sources, self.records, *self.terms, self.impurity, self.share_term]


@dataclass(frozen=True)
class Part:
    """One question's cells in a block."""

    threshold: str
    rows: list[Row]
    impurity: str
    gain: str
    split_info: str
    ratio: str


@dataclass(frozen=True)
class Block:
    sheet: str
    naming: list[list[str]]  # for each turn on the way to the node: its question, answer and threshold
    before: Row
    parts: list[Part]
    choice: str


@dataclass(frozen=True)
class Form:
    student: str = ""
    name: str = ""
    blocks: list[Block] = field(default_factory=list)
    predictions: list[str] = field(default_factory=list)
    confusion: list[list[str]] = field(default_factory=list)
    answers: list[list[Value]] = field(default_factory=list)  # each question's branches, as a student picks them
    classes: list[Value] = field(default_factory=list)
    asked: dict[str, dict[str, str]] = field(default_factory=dict)  # sheet, address, step
    landmarks: dict[str, dict[str, str]] = field(default_factory=dict)  # sheet, address, the text that belongs there

    def stored(self, prediction: float) -> Value:
        """A prediction as a cell holds it: the class, or the number itself where there are no classes."""
        return self.classes[int(prediction)] if self.classes else prediction

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Form":
        def part(own: Any) -> Part:
            return replace(Part(**own), rows=[Row(**row) for row in own["rows"]])

        def block(own: Any) -> Block:
            return replace(Block(**own), before=Row(**own["before"]), parts=list(map(part, own["parts"])))

        return replace(cls(**data), blocks=list(map(block, data["blocks"])))
