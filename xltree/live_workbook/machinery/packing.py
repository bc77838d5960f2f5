"""Class counts packed into one number, and the mass (records × impurity) that they come to.

A record of class k stands for base^(k-1), so one SUMIFS counts every class, each in a digit of its own. Classes that
do not fit in a number go into further packs. The mass then comes from tables with a row for each count. With t(x) for
the criterion's term, it is Σt(count) − t(n) for entropy, and n − n·Σt(count)/t(n) for an impurity like Gini's.
"""

from collections.abc import Sequence

from xltree.live_workbook.capacity import Capacity
from xltree.live_workbook.criteria import impurity_of
from xltree.live_workbook.machinery.layout import Machinery
from xltree.live_workbook.tables import DECIMAL, Kind, working
from xltree.xlsx.formulas import added, listed, literal

# Defined names, which keep the commonest formula short enough to read.
_BY_ERRORS, _TERM, _OFFSET, _FACTOR, _ERRORS = "ByErrors", "CountTerm", "SizeOffset", "SizeFactor", "ErrorMass"
_SIZE_TERM = "SizeTerm"
_FINE = Kind("decimal|0.00000", 12)


def write_mass_tables(machinery: Machinery) -> None:
    chosen, capacity, sheet = machinery.choices.criterion, machinery.capacity, machinery.choices.sheet
    table = working(sheet, "From counts to mass", capacity.records + 1)
    counts = table.column("Count")
    terms, offsets = table.column(_TERM, Kind(DECIMAL.style, 13)), table.column(_OFFSET, DECIMAL)
    factors, errors = table.column(_FACTOR, _FINE), table.column(_ERRORS, _FINE)
    for row in range(table.rows):
        counts[row].set(row)
    count = counts[0]
    term = terms.fill_down(chosen.switch(lambda impurity: impurity.term(count, 1)))
    from_one = chosen.is_one(lambda criterion: impurity_of(criterion).from_one)
    offsets.fill_down(f"IF({from_one},{count},-{term})")
    factors.fill_down(f"IF({from_one},IF({count}=0,0,-{count}/{term}),1)")
    # The tie-break among errors rides on them as a fraction: an error-free branch outweighs all that have errors,
    # and a split's branches together stay under half an error.
    step = 1 / (4 * capacity.values * (capacity.values + 1))
    errors.fill_down(f"{count}+{literal(step)}*IF({count}=0,-{capacity.values + 1},1)")
    size_terms = table.column(_SIZE_TERM, Kind(DECIMAL.style, 13))
    size_terms.fill_down(f"{count}*LOG(MAX(1,{count}),2)")
    named = {_SIZE_TERM: size_terms, _TERM: terms, _OFFSET: offsets, _FACTOR: factors, _ERRORS: errors}
    sheet.names |= {name: column.area for name, column in named.items()}
    sheet.names[_BY_ERRORS] = machinery.choices.by_errors.area


def packed_class(capacity: Capacity, code: object, pack: int) -> str:
    first = pack * capacity.classes_a_pack + 1
    last = min(capacity.classes, first + capacity.classes_a_pack - 1)
    return f"IF(AND({code}>={first},{code}<={last}),{capacity.base}^({code}-{first}),0)"


def size(capacity: Capacity, packs: Sequence[object]) -> str:
    """The sum of the digits, by casting out nines."""
    total = added(f"MOD({pack},{capacity.base - 1})" for pack in packs)
    return f"({total})" if len(packs) > 1 else total


def mass(capacity: Capacity, packs: Sequence[object]) -> str:
    """Of one record or more. LibreOffice takes time to load each word of this formula."""
    counts = [_count(capacity, packs, code) for code in range(capacity.classes)]
    return mass_of_counts(counts, size(capacity, packs))


def mass_if_any(capacity: Capacity, packs: Sequence[object]) -> str:
    return f"IF({added(packs)},{mass(capacity, packs)},0)"


def mass_of_counts(counts: Sequence[object], records: object) -> str:
    terms = added(f"INDEX({_TERM},{count}+1)" for count in counts)
    by_terms = f"INDEX({_OFFSET},{records}+1)+INDEX({_FACTOR},{records}+1)*({terms})"
    return f"IF({_BY_ERRORS}=1,INDEX({_ERRORS},{records}-INT(MAX({listed(counts)}))+1),{by_terms})"


def plain_mass(mass: object) -> str:
    """Without the tie-break."""
    return f"MAX(0,IF({_BY_ERRORS}=1,ROUND({mass},0),{mass}))"


def size_term(records: str) -> str:
    """n log₂n, from which the split info follows."""
    return f"INDEX({_SIZE_TERM},{records}+1)"


def _count(capacity: Capacity, packs: Sequence[object], code: int) -> str:
    """With a fraction that the lower digits leave, which INDEX ignores."""
    pack, digit = divmod(code, capacity.classes_a_pack)
    shifted = f"{packs[pack]}/{capacity.base**digit}" if digit else f"{packs[pack]}"
    is_highest = digit == capacity.classes_a_pack - 1 or code == capacity.classes - 1
    return shifted if is_highest else f"MOD({shifted},{capacity.base})"
