"""How much a live workbook has room for."""

from dataclasses import dataclass

from xltree.errors import InputError

_MOST_FORMULAS = 1_500_000


@dataclass(frozen=True)
class Capacity:
    records: int = 500
    columns: int = 12  # ten attributes, the class and an identifier
    values: int = 8
    classes: int = 4
    levels: int = 6
    splits: int = 24  # on any one level

    @property
    def slots(self) -> list[int]:
        """How many nodes each level can split."""
        return [min(self.splits, self.values**depth, max(1, self.records // 2)) for depth in range(self.levels)]

    @property
    def labels(self) -> int:
        return max(self.values, self.classes)

    @property
    def rows_a_slot(self) -> int:
        """One for each value of each column."""
        return self.columns * self.values

    def check_size(self) -> None:
        counting = sum(self.slots) * self.rows_a_slot * (self.classes + 3)
        reading = self.records * (4 * self.columns + 2 * self.levels + 10)
        formulas = counting + reading
        if formulas > _MOST_FORMULAS:
            raise InputError(
                f"That capacity takes about {formulas:,} formulas, and {_MOST_FORMULAS:,} is the most. "
                "Use a smaller table, --max-depth, or `xltree build`."
            )
