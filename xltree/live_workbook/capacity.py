"""How much a live workbook has room for."""

from dataclasses import dataclass

from xltree.errors import InputError

# A level has room for this many branches a split, on average.
BRANCHES_A_SPLIT = 5

_MOST_FORMULAS = 1_500_000
_MOST_TERMS_WRITTEN_OUT = 250_000
# With more, the formula that scores a threshold is longer than Excel allows.
_MOST_CLASSES = 20
# Every program adds and divides whole numbers exactly up to here.
_LARGEST_PACK = 2**45
# Excel's MOD fails once the quotient passes about 2**40.
_LEAST_BASE = 64


@dataclass(frozen=True)
class Capacity:
    records: int = 500
    columns: int = 12  # ten attributes, the class and an identifier
    values: int = 12
    classes: int = 5
    levels: int = 6
    splits: int = 24  # on any one level
    test_records: int = 200

    @property
    def slots(self) -> list[int]:
        """How many nodes each level can split."""
        return [min(self.splits, self.values**depth, max(1, self.records // 2)) for depth in range(self.levels)]

    @property
    def branches(self) -> list[int]:
        """How many branches each level's splits can have between them."""
        return [min(slots * self.values, max(self.values, BRANCHES_A_SPLIT * self.splits)) for slots in self.slots]

    @property
    def labels(self) -> int:
        return max(self.values, self.classes)

    @property
    def gap_code(self) -> int:
        """The code of a missing number, which is above every rank and every label's code."""
        return max(self.records, self.labels) + 1

    @property
    def base(self) -> int:
        """Class counts are packed into one number, as its digits in this base. Their sum stays below base - 1."""
        return max(self.records + 2, _LEAST_BASE)

    @property
    def classes_a_pack(self) -> int:
        return max(digits for digits in range(1, self.classes + 1) if self.base**digits <= _LARGEST_PACK)

    @property
    def packs(self) -> int:
        """How many numbers it takes to hold every class's count."""
        return -(-self.classes // self.classes_a_pack)

    @property
    def writes_masses_out(self) -> bool:
        """LibreOffice reads so long a formula in each cell sooner than it copies a shared one, but the file grows."""
        return self.records * self.columns * self.levels * self.classes <= _MOST_TERMS_WRITTEN_OUT

    def check_size(self) -> None:
        if self.classes > _MOST_CLASSES:
            raise InputError(f"A live workbook holds at most {_MOST_CLASSES} classes. Use `xltree build`.")
        trials = self.records * self.columns * (self.levels * (2 * self.packs + 1) + 7)
        nodes = sum(self.slots) * self.columns * (4 * self.packs + 10) + sum(self.branches) * (3 * self.classes + 35)
        formulas = trials + nodes + self.columns * self.values * (2 * self.classes + 16)
        formulas += self.test_records * (5 * self.levels + 10)
        if formulas > _MOST_FORMULAS:
            raise InputError(
                f"That capacity takes about {formulas:,} formulas, and {_MOST_FORMULAS:,} is the most. "
                "Use a smaller table, --max-depth, or `xltree build`."
            )
