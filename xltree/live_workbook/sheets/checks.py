"""What the checks on Settings are made of."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from xltree.live_workbook.machinery.layout import Machinery
from xltree.live_workbook.pasted import Pasted
from xltree.live_workbook.settings import Caution, Limit
from xltree.live_workbook.tables import Column
from xltree.options import flag
from xltree.xlsx.formulas import Expression, Failure, Formula, guarded, literal

DAMAGED = "{sheet} can no longer be read. Undo, and clear its cells rather than delete them."

_MOVED = "A row or column was put before the first one of {sheet}, or that was moved. Undo, and insert further in."


class Check(NamedTuple):
    fine: str
    failures: list[Failure]


def show_checks(machinery: Machinery, checks: Mapping[Limit, Check] | Mapping[Caution, Check]) -> None:
    damaged = DAMAGED.format(sheet=machinery.data.sheet.name)
    for subject, (fine, failures) in checks.items():
        machinery.settings.checks[subject].set(Formula(guarded(failures, literal(fine), damaged), fine))


def more_room(option: str) -> str:
    """The remedy that every limit has."""
    return f"make a larger workbook with `xltree live {flag(option)} N`"


def harmful_edits(pasted: Pasted) -> list[Failure]:
    sheet = {"sheet": pasted.sheet.name}
    return [Failure(pasted.has_shrunk, DAMAGED, sheet), Failure(pasted.has_moved, _MOVED, sheet)]


def column_failure(machinery: Machinery, faults: Column, is_faulty: Callable[[int], str], message: str) -> Failure:
    """The message names a column of Data that has the fault."""
    faults.fill(lambda column: f"IF({is_faulty(column)},{column + 1},0)")
    last = f"MAX({faults})"
    return Failure(f"{last}>0", message, {"column": Expression(machinery.columns.name.pick(last))})
