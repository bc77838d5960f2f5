"""The cells of a worksheet that hold part of the solution."""

from dataclasses import dataclass
from enum import Enum, auto

from xltree.classroom.steps import Step
from xltree.classroom.tolerance import EXACT, Tolerance
from xltree.xlsx.cells import Area, Cell


class Aid(Enum):
    """Cells that earn no points."""

    NAMING = auto()  # they name a block's node
    SCRATCH = auto()  # they only help to find the best split


@dataclass(frozen=True)
class Use:
    """What a group of cells is to this student."""

    needed: bool  # by their solution; the key leaves the others empty
    example: bool = False
    public: bool = False  # they follow from Data alone, with no earlier answer


@dataclass(frozen=True)
class Pick:
    """How to tell by formula that a picked name is among the best."""

    names: list[Cell]
    scores: list[Cell]
    slack: str


@dataclass(eq=False)
class Slot:
    cell: Cell
    step: Step | Aid
    use: Use
    tolerance: Tolerance = EXACT
    pick: Pick | None = None
    counts: Area | None = None  # for a leaf: its branch's, which show whether classes tie
    classes: Area | None = None
