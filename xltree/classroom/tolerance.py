"""How near a student's number must be. Grading and the marks on a practice worksheet both ask here."""

from dataclasses import dataclass

from xltree.table.model import Table
from xltree.xlsx.formulas import literal

# For a number given to two decimals; and for any other, which leaves room for earlier steps rounded to three.
_TWO_DECIMALS, _THREE_DECIMALS = 0.00505, 0.0011
_RELATIVE = 1e-4


@dataclass(frozen=True)
class Tolerance:
    scale: float  # the size of a typical number of this kind

    def accepts(self, given: float, expected: float) -> bool:
        rounding = _TWO_DECIMALS if abs(given - round(given, 2)) < 1e-12 else _THREE_DECIMALS
        return abs(given - expected) <= max(rounding * min(1, self.scale), _RELATIVE * min(abs(expected), self.scale))

    def formula(self, given: object, expected: object) -> str:
        """The same test, of two cells."""
        rounding = f"IF(ABS({given}-ROUND({given},2))<1E-12,{_TWO_DECIMALS},{_THREE_DECIMALS})"
        relative = f"{literal(_RELATIVE)}*MIN(ABS({expected}),{literal(self.scale)})"
        return f"ABS({given}-{expected})<=MAX({rounding}*{literal(min(1, self.scale))},{relative})"


EXACT, SHARE = Tolerance(1e-9), Tolerance(1)


@dataclass(frozen=True)
class Tolerances:
    impurity: Tolerance  # and every score
    mean: Tolerance

    @classmethod
    def for_table(cls, table: Table) -> "Tolerances":
        variance = float(table.target.data.var()) if table.target.numeric else 1.0
        return cls(Tolerance(variance), Tolerance(variance**0.5))
